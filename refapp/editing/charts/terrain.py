"""Giving a combat its terrain: a terrain chart that the game has, or one typed in."""

from typing import Literal

from pydantic import Field

from refapp.editing import entry_files
from refapp.editing.charts.document import Document
from refapp.editing.edit import (
    MAX_ROWS,
    Edit,
    Form,
    Line,
    Version,
    require_version,
    set_keys,
    version_of,
    without_empty_lines,
)
from refapp.editing.game import Draft, GameFiles
from refapp.editing.markdown_text import WrittenEntry
from refapp.editing.tables import first_table
from refapp.editing.yaml_text import Data
from refapp.errors import BadInput
from refapp.importers.markup import table_markdown
from refapp.packs.markdown.document import plain_text

TITLE = "Terrain Effects"


class TerrainTable(Form):
    """An entry whose table may be the terrain chart."""

    entry: str
    title: str
    headings: list[str]


def terrain_tables(game: GameFiles) -> list[TerrainTable]:
    tables = []
    for id, section in game.now.sections.items():
        rows = first_table(section.text) if "|" in section.text else []
        if rows and (section.details.terrain_chart or "terrain" in f"{section.title} {rows[0]}".lower()):
            headings = [plain_text(heading) for heading in rows[0][1:]]
            tables.append(TerrainTable(entry=id, title=section.shown_title, headings=headings))
    return tables


def _terrain(data: Data) -> Data:
    written = data.get("terrain") or {}
    return {"chart": written} if isinstance(written, str) else written


class ChangeTerrain(Edit):
    do: Literal["change terrain"] = "change terrain"
    calculator: str
    version: Version
    chart: str = Field("", description="The id of the entry with the terrain chart. Blank for none.")
    column: Line = Field("", description="The heading of its combat column, where that is not plain.")
    take: Literal["all", "largest", "highest", "lowest", "unknown"] = "all"
    doubt: str = Field("", description="Only to read: what the rules say, while `take` is unknown.")
    typed: list[list[Line]] = Field([], max_length=MAX_ROWS, description="A new chart: name and effect.")

    @classmethod
    def of(cls, document: Document) -> "ChangeTerrain":
        terrain = _terrain(document.data)
        return cls.model_construct(calculator=document.id, version=version_of(terrain), **terrain)

    def draft(self, game: GameFiles) -> Draft:
        typed = without_empty_lines(self.typed)
        chart, details = self.chart, self._details(game) if self.chart and not typed else {}
        level = entry_files.first_level(game, chart) if chart else 0
        document = Document(game, self.calculator, game.level(game.top) if typed or details else level)
        document.require_one_step()
        require_version(self.version, _terrain(document.data))
        if typed:
            chart = entry_files.free_id(game, "", TITLE)
        terrain = {"chart": chart, "take": self.take} if chart and self.take != "all" else chart
        before = _terrain(document.data)
        if (before.get("chart", ""), before.get("take", "all")) != (chart, self.take):
            set_keys(document.data, {"terrain": terrain})
        draft = document.draft("terrain")
        if typed:
            if len(typed[0]) != 2 or not all(name for name, _ in typed):
                raise BadInput({"typed": "Give each terrain a name, and its effect if it has one."})
            text = table_markdown([["Terrain", "Combat effect"], *typed])
            new = {"id": chart, "kind": "chart", "terrain_chart": "yes"}
            entry_files.add_entry(draft, WrittenEntry(TITLE, (), new, text))
        elif details:
            entry_files.change_entry(game, draft, chart, details)
        return draft

    def _details(self, game: GameFiles) -> Data:
        """What the entry still needs to be a terrain chart."""
        marked = entry_files.section_of(game, self.chart).details.terrain_chart
        if self.column:
            return {} if marked == (self.column,) else {"terrain_chart": [self.column]}
        return {} if marked else {"terrain_chart": "yes"}
