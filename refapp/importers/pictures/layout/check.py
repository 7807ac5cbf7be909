"""Holds a table against the page, whichever way it was found. No test here knows a kind of table."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median

from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.grid import Cell, Grid, band_of
from refapp.importers.pictures.layout.lines import (
    TITLE_SIZE,
    are_level,
    box_of,
    heads_rolls,
    is_list_mark,
    is_modifier,
    is_roll,
    is_ruled_between,
    is_wordy,
    levels,
    mostly,
)
from refapp.importers.pictures.words import Line, Page

# In heights of a letter:
WIDE_GAP = 1.6  # no space between words is as wide
MAX_OVERHANG = 0.6  # of text past the side of its cell
MAX_WRAP = 1.95  # from the baseline of a cell's line to that of its next


def misplaced_cells(grid: Grid, page: Page) -> set[Cell]:
    """The cells that may hold too much, too little, or another cell's text."""
    body = [cell for row in grid.rows[1:] for cell in row if cell.phrases]
    cells = [cell for cell in dict.fromkeys(grid.cells) if cell.phrases]
    return {
        *(cell for cell in cells if _has_gap(cell, page) or (grid.is_ruled and _overhangs(cell, page))),
        *(cell for cell in body if _has_line(cell, page)),
        *_torn_phrases(grid, page),
        *_across_rows(grid),
        *(cell for row in grid.rows[1:] if _holds_rows(row) for cell in row),
        *_cut_in_two(grid, page),
        *_holds_first_row(grid),
        *_without_figures(grid, page),
        *_neighbours(grid),
    }


def holds_another(grid: Grid, page: Page) -> bool:
    """Whether most of a column's cells have columns of their own, as when it lies over a neighbour."""
    columns = zip(*grid.rows, strict=True)
    return any(
        sum(len(c.phrases) > 2 and _has_gap(c, page) for c in column) > 0.4 * len(column)
        for column in columns
    )


def agreement(grids: Iterable[Grid], place: Box, page: Page) -> int:
    """How many words of a place these tables put right, less those that they may have misplaced."""
    total = 0
    for grid in (grid for grid in grids if grid.box.overlaps(place)):
        misplaced = misplaced_cells(grid, page)
        for cell in dict.fromkeys(grid.cells):
            count = sum(len(phrase.words) for phrase in cell.phrases)
            if cell in misplaced:
                total -= count
            elif place.holds(cell.box):
                total += count
    return total


def _has_gap(cell: Cell, page: Page) -> bool:
    """Whether its text stands in columns."""
    return any(
        after.box.left - before.box.right > WIDE_GAP * max(page.letter_height, before.box.height)
        and not is_list_mark(before.text)
        for line in levels(cell.phrases)
        for before, after in pairwise(line)
    )


def _overhangs(cell: Cell, page: Page) -> bool:
    return not cell.box.contains(box_of(cell.phrases), MAX_OVERHANG * page.letter_height)


def _has_line(cell: Cell, page: Page) -> bool:
    """Whether a line runs right across it, with text on both sides."""
    inside = cell.box.grown(-page.letter_height)
    level = [line for line in page.horizontals if line.left < inside.left and inside.right < line.right]
    return any(
        is_ruled_between(box_of(upper), box_of(lower), level)
        for upper, lower in pairwise(levels(cell.phrases))
    )


def _torn_phrases(grid: Grid, page: Page) -> Iterator[Cell]:
    """Those with the start or the end of a phrase whose other words are outside the table."""
    inside = {word for phrase in grid.phrases for word in phrase.words}
    torn = {word for p in page.phrases if not inside.issuperset(p.words) for word in p.words}
    return (cell for cell in grid.cells if any(phrase.words[0] in torn for phrase in cell.phrases))


def _across_rows(grid: Grid) -> Iterator[Cell]:
    """A merged cell with figures in several of its rows, or a name in each of many, has lost its lines."""
    for cell in dict.fromkeys(grid.cells):
        bands = [band_of(row) for row in grid.rows[1:] if cell in row]
        used = [band for band in bands if any(band.top < p.box.y < band.bottom for p in cell.phrases)]
        texts = [phrase.text for phrase in cell.phrases]
        has_figures = len(used) > 1 and any(is_roll(text) or is_modifier(text) for text in texts)
        if has_figures or (len(used) == len(bands) > 2 and not any(text[0].islower() for text in texts)):
            yield cell


def _holds_rows(row: list[Cell]) -> bool:
    """Whether the lines of a row's cells are rows themselves: level across the table, and each complete."""
    cells = [levels(cell.phrases) for cell in dict.fromkeys(row) if cell.text]
    if len(cells) < 2 or len(cells[0]) < 2:
        return False
    names = [line[0] for line in cells[0]]
    in_step = [
        [line[0].text for line in lines]
        for lines in cells
        if sum(any(are_level(name.box, line[0].box) for line in lines) for name in names) >= 2
    ]
    has_figures = any(map(_are_like_figures, in_step))
    are_names = len(names) > 3 and not any(name.text[0].islower() for name in names)
    return len(in_step) > max(1, len(cells) / 2) and (has_figures or are_names)


def _holds_first_row(grid: Grid) -> list[Cell]:
    """The headings, if the last line of their corner is a roll like those under it."""
    corner, *names = (row[0] for row in grid.rows)
    is_joined = len(levels(corner.phrases)) > 1 and any(
        test(corner.phrases[-1].text) for test in (is_roll, is_modifier)
    )
    return grid.rows[0] if is_joined and mostly(is_roll(name.text) for name in names) else []


def _are_like_figures(texts: list[str]) -> bool:
    """Unlike a figure with a remark under it."""
    lengths = [len(text) for text in texts]
    is_even = max(lengths) <= 2 * min(lengths) + 1
    return is_even and not any(is_wordy(text) or text[0] == "(" for text in texts)


def _cut_in_two(grid: Grid, page: Page) -> Iterator[Cell]:
    """A cell that starts in the middle of a sentence, right under another's last line, may be its rest."""
    for column in zip(*grid.rows[1:], strict=True):
        cells = [cell for cell in dict.fromkeys(column) if cell.phrases]
        if mostly((cell.text[0].islower() for cell in cells), 0.4):
            continue
        for upper, lower in pairwise(cells):
            is_rest = lower.text[0].islower() and is_wordy(lower.text) and " " in upper.text
            if is_rest and wraps(upper.phrases[-1], lower.phrases[0], page):
                yield from (upper, lower)


def _without_figures(grid: Grid, page: Page) -> Iterator[Cell]:
    """A row of words alone, where the others have figures, may be the rest of the row above."""
    rows = grid.rows[1:]
    figures = [
        at
        for at in range(1, len(grid.columns))
        if mostly((bool(row[at].text) and not is_wordy(row[at].text) for row in rows), 0.7)
    ]
    for upper, lower in pairwise(rows if figures else []):
        pairs = [pair for pair in zip(upper, lower, strict=True) if pair[1].phrases]
        is_wrapped = all(
            above.phrases and wraps(above.phrases[-1], cell.phrases[0], page) for above, cell in pairs
        )
        is_unnamed = not lower[0].text and any(cell.text[0].islower() for _, cell in pairs)
        if (is_wrapped or is_unnamed) and len(pairs) > 1 and not any(lower[at].text for at in figures):
            yield from (cell for pair in pairs for cell in pair)


def wraps(upper: Line, lower: Line, page: Page) -> bool:
    """Whether one phrase stands under another as the lines of a cell do."""
    size = max(page.letter_height, upper.box.height)
    is_close = 0.8 < (lower.box.bottom - upper.box.bottom) / size < MAX_WRAP
    is_under = is_close and lower.box.shared_width(upper.box) > 0
    return is_under and not is_ruled_between(upper.box, lower.box, page.horizontals)


def _neighbours(grid: Grid) -> Iterator[Cell]:
    """Among the rows, a large title or a heading over rolls starts another table, which lies under it."""
    usual = median([phrase.box.height for cell in grid.cells for phrase in cell.phrases] or [0])
    for number, row in enumerate(grid.rows[2:], 2):
        for at, cell in enumerate(row):
            under = [other[at] for other in grid.rows[number:]]
            is_large = bool(cell.phrases) and box_of(cell.phrases[:1]).height > TITLE_SIZE * usual
            is_title = is_large and is_wordy(cell.text) and row.count(cell) > 1 and cell is not row[0]
            is_heading = at > 1 and is_roll(row[0].text) and heads_rolls(cell.text)
            if is_title or (is_heading and mostly(is_roll(other.text) for other in under[1:])):
                yield from under


def beside_free_text(grid: Grid, free: list[Line], page: Page) -> Iterator[Cell]:
    """The cells that text in no table may belong to: it lies within them, or reads as their next line."""
    table = grid.place
    near = [phrase for phrase in free if table.grown(0, 2 * page.letter_height).holds(phrase.box)]
    for phrase in near:
        yield from (cell for cell in grid.cells if cell.box.holds(phrase.box))
        for cell in grid.rows[0][1:]:
            is_within = cell.box.left < phrase.box.left and phrase.box.right < cell.box.right
            if is_within and cell.phrases and wraps(phrase, [*cell.upper, *cell.phrases][0], page):
                yield cell
