"""Paragraphs from formats that mark their own paragraphs and tables: HTML, Markdown and DOCX."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from refapp.importers.rulebooks.characters import tidy
from refapp.importers.rulebooks.heading_rows import with_one_heading_row
from refapp.importers.rulebooks.numbers import is_bare_number, opening, opens_rule
from refapp.importers.rulebooks.paragraphs import (
    BOLD_LINE,
    LARGE_TYPE,
    Paragraph,
    as_item,
    body_size,
    could_be_title,
    is_bold_line,
    table,
)
from refapp.importers.rulebooks.styled_text import BOLD, PLAIN, join, styled

Row = list[list[Paragraph]]  # each cell's paragraphs
MAX_CELL_CHARS = 1000  # a table with a longer cell only lays the page out
MAX_MERGED_COLUMNS = 50  # merged cells are filled out as far as this column
MAX_REPEATS = 100  # a cell that covers more places is written once
WRAP = "\u2028"  # in a run: a line end that may be no more than wrapping


class Run(NamedTuple):
    """A stretch of a paragraph that is in one type."""

    text: str  # a newline is a line break
    style: int = PLAIN
    size: float = 0
    struck: bool = False
    is_label: bool = False  # of a list item: it takes the style of the words after it


@dataclass
class Grid:
    """A table's rows. A merged cell is the same list in each place that it covers."""

    rows: list[Row] = field(default_factory=list)
    # Tall cells and their last rows.
    above: dict[int, tuple[int, list[Paragraph]]] = field(default_factory=dict)

    def add(self, cell: list[Paragraph], columns: int = 1, rows: int = 1) -> None:
        row = self._filled_row()
        columns = max(min(columns, MAX_MERGED_COLUMNS - len(row)), 1)
        for place in range(columns):
            if len(row) < MAX_MERGED_COLUMNS:
                self.above[len(row)] = (
                    len(self.rows) + rows - 1,
                    cell if columns * rows <= MAX_REPEATS else [],
                )
            row.append(cell if not place or columns * rows <= MAX_REPEATS else [])
        self._filled_row()

    def cell_above(self) -> list[Paragraph]:
        """Above the next place in the last row."""
        return self.above.get(len(self.rows[-1]), (0, []))[1]

    def _filled_row(self) -> Row:
        """The last row, with the tall cells from above that come next in it."""
        row = self.rows[-1]
        while len(row) in self.above and self.above[len(row)][0] >= len(self.rows):
            row.append(self.above[len(row)][1])
        return row


def from_runs(runs: list[Run], like: Paragraph, by_line: bool = False) -> list[Paragraph]:
    """A paragraph for each line that ends in a line break. `like` has what they all share."""
    lines: list[list[Run]] = [[]]
    for struck, group in groupby(runs, key=lambda run: run.struck):
        pieces = list(group)
        if struck and (words := tidy("".join(run.text for run in pieces))):
            pieces = [Run(f" [struck out: {words}] ")]
        for run in pieces:
            first, *others = re.split(f"\n|(?={WRAP})", run.text)
            lines[-1].append(run._replace(text=first))
            lines += [[run._replace(text=other)] for other in others]
    paragraphs: list[Paragraph] = []
    for line in lines:
        if not (paragraph := _paragraph(line, like)):
            continue
        if paragraphs and not by_line:
            last = paragraphs[-1]
            if like.prominence or (paragraph.text[0].islower() and not re.match(r"\w[.)]", paragraph.text)):
                last.absorb(paragraph)
                continue
            paragraph.runs_on = line[0].text.startswith(WRAP)
            paragraph.depth = 0 if paragraph.depth == like.depth else paragraph.depth
        paragraphs.append(paragraph)
    return paragraphs


def _paragraph(runs: list[Run], like: Paragraph) -> Paragraph | None:
    worded = [run for run in runs if run.text.strip() and not run.is_label]
    label_style = worded[0].style if worded else PLAIN
    text = tidy(join("", (styled(run.text, label_style if run.is_label else run.style) for run in runs)))
    if not text:
        return None
    size = min((run.size for run in worded if run.size), default=0)
    paragraph = replace(like, text=text, size=size)
    if not like.prominence and not like.depth and is_bold_line(text) and could_be_title(text):
        paragraph.prominence = BOLD_LINE
    return as_item(paragraph)


def from_rows(rows: list[Row], page: str | None) -> list[Paragraph]:
    """A table, or its cells' paragraphs in turn where it only lays the page out."""
    unique = _without_repeats(rows)
    cells = [cell for row in unique for cell in row if cell]
    texts = [[join(" ", (paragraph.words for paragraph in cell)) for cell in row] for row in rows]
    is_one_column = all(sum(map(bool, row)) <= 1 for row in unique)
    has_long_cell = any(len(text) > MAX_CELL_CHARS for row in texts for text in row)
    has_heading = any(part.prominence > BOLD_LINE and opening(part.text) for cell in cells for part in cell)
    rules = sum(opens_rule(cell[0].text) for cell in cells)
    is_list_of_rules = rules >= len(rows) / 2 and all(len(row) <= 2 for row in unique) and _has_prose(texts)
    if len(cells) == 1:
        for place, paragraph in enumerate(cells[0], 1):
            paragraph.box = paragraph.box or place
    if is_one_column or has_long_cell or has_heading or is_list_of_rules:
        return [paragraph for row in unique for paragraph in _row_as_paragraphs(row)]
    # A cell as wide as the table is its title or a footnote, or else names a group of rows.
    is_wide = [len(row) > 1 and all(cell is row[0] for cell in row) for row in rows]
    first, end = is_wide.index(False), len(rows) - is_wide[::-1].index(False)
    body = [
        [row[0]] + [""] * (len(row) - 1) if wide else row for row, wide in zip(texts, is_wide, strict=True)
    ]
    titles = [paragraph for row in rows[:first] for paragraph in row[0]]
    notes = [paragraph for row in rows[end:] for paragraph in row[0]]
    return titles + table(with_one_heading_row([row for row in body[first:end] if row]), page) + notes


def _without_repeats(rows: list[Row]) -> list[Row]:
    seen: set[int] = set()
    unique: list[Row] = []
    for row in rows:
        unique.append(list({id(cell): cell for cell in row if id(cell) not in seen}.values()))
        seen.update(map(id, row))
    return unique


def _row_as_paragraphs(row: Row) -> list[Paragraph]:
    """A number in a cell of its own belongs to the words beside it."""
    paragraphs = [paragraph for cell in row for paragraph in cell]
    if len(paragraphs) > 1 and len(row[0]) == 1 and paragraphs[1].text and is_bare_number(paragraphs[0].text):
        number, words = paragraphs.pop(0), paragraphs[0]
        words.text = join(" ", (styled(number.text, BOLD) if words.lead else number.text, words.text))
    return paragraphs


def _has_prose(texts: list[list[str]]) -> bool:
    return any(len(text) > 40 for row in texts for text in row)


def mark_large_type(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Short paragraphs in larger type than the body's are headings."""
    body = body_size((paragraph.size, paragraph.text) for paragraph in paragraphs)
    for paragraph in paragraphs:
        larger = body and paragraph.size > LARGE_TYPE * body
        if larger and paragraph.prominence <= BOLD_LINE and could_be_title(paragraph.text):
            paragraph.prominence = paragraph.size / body
    return paragraphs
