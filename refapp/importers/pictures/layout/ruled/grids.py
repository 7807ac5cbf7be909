"""Tables whose every cell is marked out by lines or shading. A cell may be empty, merged or long."""

from dataclasses import replace
from itertools import pairwise

from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.grid import Cell, Grid, phrases_in
from refapp.importers.pictures.layout.lines import (
    box_of,
    is_sentence,
    is_wordy,
    mostly,
    names_table,
)
from refapp.importers.pictures.layout.parts import parted
from refapp.importers.pictures.layout.ruled.lattice import find_lattices
from refapp.importers.pictures.layout.ruled.lattice_text import (
    Rows,
    filled_rows,
    is_fragment,
    with_headings,
)
from refapp.importers.pictures.words import Page

MAX_HEADING_ROWS = 3
MAX_HEADING_CHARS = 90


def find_ruled_grids(page: Page) -> list[Grid]:
    parts: list[Rows] = []
    seen: list[Box] = []
    for lattice in find_lattices(page):
        is_within_another = any(lattice.box.grown(-page.letter_height).overlaps(box) for box in seen)
        seen.append(lattice.box)
        if is_within_another or is_fragment(lattice, page):
            continue
        rows = _trimmed(_without_blanks(filled_rows(with_headings(lattice, seen[:-1], page), page)))
        if _is_table(rows):
            parts.append(rows)
    grids = [part for rows in parts for part in parted(_grid(rows), page)]
    tables = [(_without_blanks(grid.rows), grid.surroundings) for grid in grids]
    return [replace(_grid(rows), surroundings=taken) for rows, taken in tables if _is_table(rows)]


def _trimmed(rows: Rows) -> Rows:
    """Without the notes that share the table's lines, at its right and at its foot."""
    while len(rows) > MAX_HEADING_ROWS and rows[0] and _is_beside(rows):
        rows = _without_blanks([row[:-1] for row in rows])
    while rows and len(rows[-1]) > 2 and rows[-1][0] is rows[-1][1]:
        if not all(is_sentence(cell.text) for cell in rows[-1] if cell.text):
            break
        rows = rows[:-1]
    return rows


def _is_beside(rows: Rows) -> bool:
    """Whether the last column is other matter: it has no heading, and is not in step with the rows."""
    last = [row[-1] for row in rows]
    if last[0] is last[MAX_HEADING_ROWS] and is_sentence(last[0].text):
        return True
    if len(rows[0]) < 3 or not mostly((is_wordy(cell.text) for cell in last if cell.text), 0.7):
        return False
    is_prose = is_sentence(last[0].text) and sum(cell.text[:1].islower() for cell in last) > 1
    if is_prose and not mostly((is_wordy(row[-2].text) for row in rows), 0.2):
        return len(rows[0]) > 3  # prose beside a chart of figures
    is_heading = 0 < len(last[0].text) < MAX_HEADING_CHARS
    is_out_of_step = mostly((upper[0] is lower[0] for upper, lower in pairwise(rows)), 0.2)
    return not is_heading and (is_out_of_step or last[0] is last[1])


def _without_blanks(rows: Rows) -> Rows:
    """Without the rows and columns that a stray line has split off, and that have no text of their own."""
    for _ in ("rows", "columns"):
        kept: Rows = []
        for row in rows:
            if kept and _is_split(kept[-1], row):
                kept[-1] = [
                    first if first.text not in ("", "•") or not second.text else second
                    for first, second in zip(kept[-1], row, strict=True)
                ]
            elif any(cell.text for cell in row) and [cell.text for cell in row if cell.text] != ["-"]:
                kept.append(row)
        rows = [list(column) for column in zip(*kept, strict=True)]
    return rows


def _is_split(one: list[Cell], other: list[Cell]) -> bool:
    """Whether two rows or columns share a cell, and nowhere say two things."""
    pairs = [(first, second) for first, second in zip(one, other, strict=True) if first.text and second.text]
    unlike = [(first.text, second.text) for first, second in pairs if first is not second]
    is_speck = len(unlike) == 1 and unlike[0][0] == "•" and len(pairs) > 4
    return bool(pairs) and (not unlike or is_speck)


def _is_table(rows: Rows) -> bool:
    """As opposed to boxes of prose side by side, or a track."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    full_rows = sum(len({cell for cell in row if cell.text}) >= 2 for row in rows)
    has_headings = not any(is_sentence(cell.text) or names_table(cell.text) for cell in rows[0])
    return full_rows >= 3 or (full_rows == 2 and has_headings and len(rows[0]) > 2)


def _grid(rows: Rows) -> Grid:
    grid = Grid(rows, [], is_ruled=True)
    for column in zip(*rows, strict=True):
        narrowest = min(cell.box.width for cell in column)
        own = [cell for cell in column if cell.box.width == narrowest]
        phrases = phrases_in(own)
        grid.columns.append(box_of(phrases) if phrases else own[0].box)
    return grid
