"""A picture or a PDF of a player aid into calculators, tables to read and searchable text."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PIL import Image

from refapp.importers.charts.tables import Table, TextBlock, import_sheet_of_tables
from refapp.importers.draft import Draft, ImportRefused, Note
from refapp.importers.geometry import Box
from refapp.importers.job import Job
from refapp.importers.markup import entry_markdown, escape, escape_start
from refapp.importers.names import file_stem, title_of
from refapp.importers.phrases import shorten
from refapp.importers.pictures import pdf
from refapp.importers.pictures.layout.grid import Grid
from refapp.importers.pictures.layout.lines import box_of
from refapp.importers.pictures.picture_file import open_picture
from refapp.importers.pictures.sheet import Sheet, read_sheet, read_sideways
from refapp.importers.sheets.cells import clean
from refapp.packs.files.folders import SOURCES

MAX_SOURCE_SIDE = 3000  # pixels
MAX_TITLE_CHARS = 90

Area = Callable[[Box], str]  # a box of a sheet, as packs write places

_RULE_NUMBER = re.compile(r"^[\[(]?\d+\.\d[\d.]*[a-z]?[\])]?\s+")


def import_aid(job: Job) -> Draft:
    writer = _Writer(job)
    if job.path.suffix.lower() == ".pdf":
        _read_pdf(job, writer)
    else:
        _read_picture(job, writer)
    return writer.finish()


def _read_picture(job: Job, writer: "_Writer") -> None:
    """The picture is kept straight, and without what a camera records, such as where it was."""
    picture = open_picture(job.path)
    job.progress(0, 1)
    sheet = read_sheet(picture)
    job.progress(1, 1)
    if sheet is None or not (sheet.tables or sheet.passages):
        raise ImportRefused(f"No text was found in {job.path.name}. Use a sharper or a closer picture.")
    turned = read_sideways(picture, sheet)
    is_straightened = sheet.straight.is_better and turned is None
    kept = Image.fromarray(sheet.straight.pixels) if is_straightened else picture.copy()
    on_kept = partial(_area, 1, width=kept.width, height=kept.height)
    kept.thumbnail((MAX_SOURCE_SIDE, MAX_SOURCE_SIDE))
    data = io.BytesIO()
    kept.save(data, "WEBP", quality=88, method=1, exif=b"", xmp=b"")
    writer.keep_source("webp", data.getvalue())
    for part in _with_turned(sheet, turned):
        writer.add_sheet(part, None, on_kept if is_straightened else _areas_on_page(1, part, picture))


def _read_pdf(job: Job, writer: "_Writer") -> None:
    with pdf.open_pdf(job.path) as document:
        if len(document) > pdf.MAX_PAGES:
            raise ImportRefused(
                f"It has {len(document)} pages, and an aid has at most {pdf.MAX_PAGES}. "
                "Import it as a rulebook, whose dice tables become calculators too: add --as rules."
            )
        writer.keep_source("pdf", job.path.read_bytes())
        for index, page in enumerate(document):
            job.progress(index, len(document))
            picture, characters = pdf.render(page)
            if sheet := read_sheet(picture, characters):
                label = str(index + 1) if len(document) > 1 else None
                for part in _with_turned(sheet, read_sideways(picture, sheet)):
                    writer.add_sheet(part, label, _areas_on_page(index + 1, part, picture))
        job.progress(len(document), len(document))


def _with_turned(sheet: Sheet, turned: Sheet | None) -> list[Sheet]:
    """What could not be read upright is not reported, if it was read on its side."""
    if turned is None:
        return [sheet]
    words = {word for table in turned.tables for word in table.title.split()}
    unread = [title for title in sheet.unread if len(words.intersection(title.split())) < 2]
    return [replace(sheet, unread=unread), turned]


def _areas_on_page(number: int, sheet: Sheet, picture: Image.Image) -> Area:
    width, height = picture.size
    return lambda box: _area(number, sheet.straight.original_place(box), width, height)


def _area(number: int, box: Box, width: int, height: int) -> str:
    sides = (box.left / width, box.top / height, box.right / width, box.bottom / height)
    return " ".join([str(number), *(f"{min(max(side, 0), 1):.4f}" for side in sides)])


class _Writer:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.title = job.options.title or title_of(clean(job.path.stem))
        self.draft = Draft()
        self.source = ""
        self.ids: set[str] = set()
        self.tables: list[Table] = []
        self.blocks: list[TextBlock] = []
        self.text: list[str] = []  # paragraphs of Markdown, under no heading
        self.sections: list[str] = []

    def keep_source(self, suffix: str, data: bytes) -> None:
        self.source = f"{SOURCES}/{self.job.id}.{suffix}"
        self.draft.files[self.source] = data

    def add_sheet(self, sheet: Sheet, page: str | None, area: Area) -> None:
        self.tables += [self._table(grid, page, area) for grid in sheet.tables]
        for title in sheet.unread:
            text = f'"{shorten(title, MAX_TITLE_CHARS)}" could not be read as a table. Use the picture.'
            self.draft.add(Draft(worth_a_look=[Note(text, entry=self.job.id)]))
        for grid in sheet.tables:
            if grid.is_partial:
                name = shorten(grid.title or grid.rows[1][0].text, MAX_TITLE_CHARS)
                text = f'Text beside "{name}" may be one of its columns. Compare it with the picture.'
                self.draft.add(Draft(worth_a_look=[Note(text, entry=self.job.id)]))
        for passage in sheet.passages:
            lines = [text for text in (passage.heading, *passage.paragraphs) if text]
            self.blocks.append(TextBlock(lines, area(passage.box)))
            paragraphs = [_markdown(paragraph) for paragraph in passage.paragraphs]
            if passage.heading is None:
                self.text += paragraphs
                continue
            details = self._details(self._new_id(f"{self.job.id} {passage.heading}"), [area(passage.box)])
            self.sections.append(entry_markdown(passage.heading, details, "\n\n".join(paragraphs), depth=2))

    def _table(self, grid: Grid, page: str | None, area: Area) -> Table:
        rows = [[cell.text for cell in row] for row in grid.rows]
        if grid.caption:
            rows[0][0] = f"{rows[0][0]} \\ {grid.caption}".strip()
        unchecked = {
            (row, column): area(cell.box)
            for row, cells in enumerate(grid.rows)
            for column, cell in enumerate(cells)
            if cell.is_doubtful
        }
        title = shorten(_RULE_NUMBER.sub("", grid.title), MAX_TITLE_CHARS)
        bottom = max(cell.box.bottom for cell in grid.rows[-1])
        under = [line for line in grid.surroundings if line.box.y > bottom]
        notes_area = area(box_of(under)) if under else None
        place = area(grid.box.grown(8, 8))
        table = Table(title, rows, grid.notes, page, self.source, place, unchecked, notes_area)
        number = _RULE_NUMBER.match(grid.title)
        return replace(table, rule_number=number[0].strip("[]() .") if number else None)

    def _new_id(self, name: str) -> str:
        id, count = file_stem(name), 1
        while id in self.ids:
            count += 1
            id = file_stem(f"{name} {count}")
        self.ids.add(id)
        return id

    def _details(self, id: str, areas: list[str]) -> dict[str, object]:
        source = {"file": self.source} | ({"areas": areas} if areas else {})
        return {"id": id, "kind": "chart", "autolink": "no", "source": source}

    def finish(self) -> Draft:
        if not (self.tables or self.text or self.sections):
            raise ImportRefused(f"No text was found in {self.job.path.name}.")
        tables = self._tables_by_id()
        id, title = self.job.id, self.title
        if id in tables or title.casefold() in (table.title.casefold() for table in tables.values()):
            id, title = self._new_id(f"{id} sheet"), f"{title} (whole sheet)"
        tables = {name: replace(table, parent=id) for name, table in tables.items()}
        self.draft.add(import_sheet_of_tables(tables, self.blocks, self.job.options))
        text = entry_markdown(title, self._details(id, []), "\n\n".join(self.text))
        self.draft.files[f"{self.job.id}.md"] = "\n".join([text, *self.sections])
        self.draft.found.append(f'The sheet itself, with its other text, as "{title}".')
        if not self.tables:
            self.draft.add(Draft(worth_a_look=[Note("No table was found on it.", entry=self.job.id)]))
        return self.draft

    def _tables_by_id(self) -> dict[str, Table]:
        tables = {}
        for number, table in enumerate(self.tables, 1):
            if len(self.tables) == 1:
                title = name = self.job.options.title or table.title or self.title
            else:
                title = table.title or f"{self.title}, table {number}"
                name = title.split("(")[0] or title
            tables[self._new_id(name)] = replace(table, title=title)
        return tables


def _markdown(paragraph: str) -> str:
    if paragraph.startswith("•"):
        return "- " + escape_start(escape(paragraph[1:].strip()))
    return escape_start(escape(paragraph))
