"""Edits of a whole calculator: a new chart, a combat in which both sides fire, its text, and removing it."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

from pydantic import Field
from yaml import YAMLError

from refapp.editing.charts.cells import UNREAD, TypedRows
from refapp.editing.charts.document import Document, file_name
from refapp.editing.charts.grids import aligned
from refapp.editing.charts.modifiers import fire_by_side
from refapp.editing.edit import (
    Edit,
    Line,
    Text,
    Version,
    as_list,
    require_version,
    version_of,
    without_empty_lines,
)
from refapp.editing.entry_files import change_entry, folder_for, free_id, section_of
from refapp.editing.game import Draft, GameFiles
from refapp.editing.tables import without_first_table
from refapp.editing.yaml_text import Data, read, updated
from refapp.engine.charts.grid import split_grid
from refapp.errors import BadInput
from refapp.importers.chart_text import assumptions
from refapp.importers.draft import ImportRefused
from refapp.importers.job import Job, Options
from refapp.importers.names import file_stem
from refapp.packs.markdown.document import parse
from refapp.packs.overlays.calculators import fingerprint

_FILL_IN = f'Type what is printed in each cell that says "{UNREAD}", or empty it.'
_CELL_NAME = re.compile(r'([Cc]ell) [A-Z]+\d+ \((".*?")\)')  # as a spreadsheet has it, but the form does not


def _new_id(game: GameFiles, title: str) -> str:
    return free_id(game, "", file_stem(title))


def _with_rules(game: GameFiles, text: str) -> str:
    """The calculator with what the game's rules say of its dice, rounding and edges."""
    others = [file.node.plain() for file in game.now.calculators.values()]
    rules = assumptions.sentences_of(game.now.sections.values())
    return assumptions.with_rules(text, read(text), rules, others)[0]


def _with_printed_key(game: GameFiles, entry: str, data: Data) -> Data:
    """The calculator with the meanings of its results, from the text of the sheet that it was on."""
    from refapp.importers.charts.footnotes import read_footnotes

    sheet = section_of(game, entry).parent or entry
    sections = [one for id, one in game.now.sections.items() if id in (entry, sheet) or one.parent == sheet]
    lines = [block.text for one in sections for block in parse(one.text).blocks if not block.cells]
    rows = [cells for _, cells in split_grid(data.get("grid", ""))][1:]
    results = {cell for row in rows for cell in (row[:1] if "rows" in data else row[1:])}
    legend = read_footnotes((), results, prose=lines).legend | (data.get("legend") or {})
    return data | {"legend": legend} if legend else data


class AddChart(Edit):
    """A chart that is typed or pasted. Its dice and columns are recognised as in an import."""

    do: Literal["add chart"] = "add chart"
    title: Line = Field(min_length=1)
    rows: TypedRows = Field([])
    pasted: Text = Field("", description="In place of rows: text from a spreadsheet, a PDF or a web page.")
    roll: Line = ""
    columns: Literal["", "odds", "difference", "percentage", "firepower", "choice", "outputs"] = ""
    blank: Line = Field("", description="What an empty cell means.")
    entry: str = Field("", description="The entry that it was typed from, whose first table it replaces.")

    def draft(self, game: GameFiles) -> Draft:
        from refapp.importers.charts import import_charts

        rows = without_empty_lines(self.rows)
        if not self.pasted.strip() and (len(rows) < 2 or len(rows[0]) < 2):
            raise BadInput({"rows": "Type the headings and the results, or paste the chart."})
        options = Options(
            title=self.title, roll=self.roll or None, columns=self.columns or None, blank=self.blank or None
        )
        id = _new_id(game, self.title)
        with TemporaryDirectory() as scratch:
            path = Path(scratch) / "chart.txt"
            path.write_text(self.pasted if self.pasted.strip() else aligned(rows), "utf-8")
            try:
                files = import_charts(Job(path, id, options)).files
            except ImportRefused as refusal:
                if any(UNREAD in row for row in rows):  # the likeliest cause
                    raise BadInput({"rows": _FILL_IN}) from refusal
                errors = {"rows": _CELL_NAME.sub(r"\1 \2", str(refusal).replace(str(path), "The chart"))}
                if refusal.question:
                    errors["question"] = f"{refusal.question.text} Say so in the form, or correct the cells."
                raise BadInput(errors) from refusal
        texts = {name: text for name, text in files.items() if isinstance(text, str)}
        draft = Draft(game.top, f"Added {self.title}", calculator=id, texts=texts)
        if file_name(id) in texts:
            texts[file_name(id)] = _with_rules(game, texts[file_name(id)])
        if self.entry and file_name(id) in texts:
            text = texts[file_name(id)]
            if any(UNREAD in cells for _, cells in split_grid(read(text).get("grid", ""))):
                raise BadInput({"rows": _FILL_IN})
            keys = _with_printed_key(game, self.entry, read(text))
            texts[file_name(id)] = updated(text, keys | {"entry": self.entry})
            section = section_of(game, self.entry)
            # The doubts of a chart are about its cells, which the owner has now typed.
            settled: Data = (
                {"doubts": []} if section.details.kind == "chart" and section.details.doubts else {}
            )
            if folder_for(game, self.entry) is draft.folder:
                change_entry(game, draft, self.entry, settled, text=without_first_table(section.text))
        return draft


def _tables(data: Data) -> Data:
    return {side: as_list(fire["table"]) for side, fire in fire_by_side(data).items()}


class BothFire(Edit):
    """A combat in which each side fires on a table. With several tables, the player picks one."""

    do: Literal["both fire"] = "both fire"
    calculator: str | None = Field(None, description="Leave it out for a new one.")
    version: Version = ""
    title: Line = "Combat"
    attacker: list[str] = Field([])
    defender: list[str] = Field([])

    @classmethod
    def of(cls, document: Document) -> Self:
        tables = _tables(document.data)
        return cls(
            calculator=document.id, version=version_of(tables), title=document.calculator.title, **tables
        )

    def draft(self, game: GameFiles) -> Draft:
        if not (self.attacker and self.defender):
            raise BadInput({"tables": "Tick at least one table for each side."})
        tables: Data = {"attacker": self.attacker, "defender": self.defender}
        short = self.attacker if self.attacker == self.defender else tables
        title = self.title or "Combat"
        if not self.calculator:
            id = _new_id(game, title)
            text = updated("", {"title": title, "both_fire": short})
            return Draft(game.top, f"Added {title}", calculator=id, texts={file_name(id): text})
        document = Document(game, self.calculator, game.level(game.top))
        if "both_fire" not in document.data:
            raise BadInput({"calculator": "This is a table by itself. Make a new combat that uses it."})
        require_version(self.version, _tables(document.data))
        if tables != _tables(document.data):
            sides = {
                side: fire | {"table": tables[side]} for side, fire in fire_by_side(document.data).items()
            }
            document.data["both_fire"] = (
                sides if any("modifiers" in fire for fire in sides.values()) else short
            )
        document.data["title"] = title
        return document.draft("tables")


class ChangeCalculator(Edit):
    """The whole calculator as text. Of a bundled or imported one, it saves a copy in the overlay."""

    do: Literal["change calculator"] = "change calculator"
    calculator: str
    version: Version
    text: Text = Field(min_length=1)

    @classmethod
    def of(cls, document: Document) -> "ChangeCalculator":
        text = document.whole_text()
        return cls.model_construct(calculator=document.id, version=version_of(text), text=text)

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        require_version(self.version, document.whole_text())
        draft = Draft(document.folder, f"{document.calculator.title}: edited as text", calculator=document.id)
        if self.text.strip() != document.whole_text().strip():
            draft.texts[document.name] = self.text
            with suppress(YAMLError):  # which the checker reports by line
                if isinstance(typed := read(self.text), dict) and typed:
                    draft.texts[document.name] = updated(self.text, typed | document.basis(typed))
        return draft


class RestoreCalculator(Edit):
    """Drops all your changes to a calculator that came with the game or an import."""

    do: Literal["restore calculator"] = "restore calculator"
    calculator: str
    version: Version

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        require_version(self.version, document.whole_text())
        if not (document.text and document.original):
            raise BadInput({"calculator": "You have not changed it, or it has no original."})
        label = f"Put back the original {document.calculator.title}"
        return Draft(document.folder, label, calculator=document.id, texts={document.name: ""})


class RemoveCalculator(Edit):
    """One that came with the game or an import stays away through upgrades and new imports."""

    do: Literal["remove calculator"] = "remove calculator"
    calculator: str
    version: Version

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        require_version(self.version, document.whole_text())
        for other in game.pack.calculators.values():
            if document.id in other.spec.used_calculators():
                raise BadInput({"calculator": f"{other.title} rolls on it. Change or remove that first."})
        text = ""
        if document.original:
            keys = {"removed": "yes"}
            text = updated(document.text, keys | {"based_on": fingerprint(document.original.node, keys)})
        label = f"Removed {document.calculator.title}"
        return Draft(document.folder, label, calculator=document.id, texts={document.name: text})
