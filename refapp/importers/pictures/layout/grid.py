"""A table as rows of cells, and the cells that a block's rows make."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.blocks import Block, columns_under
from refapp.importers.pictures.layout.lines import (
    are_level,
    box_of,
    in_reading_order,
    is_roll,
    is_sentence,
    is_wordy,
    mostly,
    text_of,
)
from refapp.importers.pictures.layout.rows import rows_of
from refapp.importers.pictures.words import Line, Page


@dataclass(eq=False)
class Cell:
    box: Box  # its whole place in the grid
    phrases: list[Line] = field(default_factory=list)
    text: str = ""
    confidence: float = 1.0
    is_doubtful: bool = False
    is_misplaced: bool = False  # it may be several cells
    # Of a heading: those that stand over it and its neighbours.
    upper: list[Line] = field(default_factory=list)

    @property
    def is_typed(self) -> bool:
        return bool(self.phrases) and all(phrase.is_typed for phrase in self.phrases)


@dataclass(eq=False)
class Grid:
    rows: list[list[Cell]]  # the first holds the headings; a merged cell is one object in several places
    columns: list[Box]  # around each one's text
    title: str = ""
    caption: str = ""  # says what the columns stand for
    is_ruled: bool = False  # every cell is marked out by lines
    is_list: bool = False  # of pairs, printed without headings
    is_partial: bool = False  # text that is in step with it was left out
    notes: list[str] = field(default_factory=list)
    surroundings: list[Line] = field(default_factory=list)  # the phrases of those three

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row]

    def drop_column(self, at: int) -> None:
        self.surroundings += phrases_in(row[at] for row in self.rows)
        self.rows = [row[:at] + row[at + 1 :] for row in self.rows]
        del self.columns[at]

    @property
    def place(self) -> Box:
        return bounds(cell.box for cell in self.cells)

    @property
    def places(self) -> list[Box]:
        """For each column, a cell's box that has its width."""
        columns = zip(*self.rows, strict=True)
        return [min((cell.box for cell in column), key=lambda box: box.width) for column in columns]

    @property
    def starts_with_results(self) -> bool:
        """Whether its first row is no row of headings: most of its cells come again below.

        Headings may be numbers too, so a number counts only in its own column.
        """
        codes = {cell.text for row in self.rows[1:] for cell in row[1:] if cell.text.isalpha()}
        is_rolled = is_roll(self.rows[0][0].text)
        return mostly(
            (
                top.text in {cell.text for cell in rest} or (is_rolled and top.text in codes)
                for top, *rest in list(zip(*self.rows, strict=True))[1:]
                if top.text
            ),
            0.6,
        )

    @property
    def phrases(self) -> list[Line]:
        return [*(phrase for cell in self.cells for phrase in cell.upper + cell.phrases), *self.surroundings]

    @property
    def box(self) -> Box:
        return box_of(self.phrases)


def phrases_in(cells: Iterable[Cell]) -> list[Line]:
    return [phrase for cell in dict.fromkeys(cells) for phrase in cell.phrases]


def cell_of(box: Box, phrases: Iterable[Line]) -> Cell:
    ordered = in_reading_order(phrases)
    return Cell(box, ordered, text_of(ordered))


def band_of(row: list[Cell]) -> Box:
    """A cell's box that has the row's own height, as one that is merged over several rows has not."""
    return min((cell.box for cell in row), key=lambda box: box.height)


def is_like(text: str, column: Iterable[Cell]) -> bool:
    """Among a few recurring words it must be one of them. Elsewhere it need only be words or figures too."""
    texts = [cell.text for cell in column if cell.text]
    if _kind(text) == "words" and len(set(texts)) < len(texts) / 2:
        return text in texts
    return mostly((_kind(other) == _kind(text) for other in texts), 0.25)


def _kind(text: str) -> str:
    if is_wordy(text) and text.lstrip("(")[0].isalpha():
        return "words"
    return "code" if text.isalpha() else "figure"


def make_grid(block: Block, page: Page) -> Grid | None:
    rows = rows_of(block, page)
    phrases = [phrase for row in rows for phrase in row]
    within = [
        [p for p in phrases if column.grown(1, 0).shared_width(p.box) >= p.box.width]
        for column in block.columns
    ]
    columns = [box_of(column) for column in within if column]
    if len(rows) < 2 or len(columns) < 2:
        return None
    boxes = [box_of(row) for row in rows]
    table = bounds(boxes).grown(0.7 * page.letter_height, 0.5 * page.letter_height)
    sides = [table.left, *((a.right + b.left) / 2 for a, b in pairwise(columns)), table.right]
    floors = [table.top, *((a.bottom + b.top) / 2 for a, b in pairwise(boxes)), table.bottom]
    grid = Grid([], columns)
    for row, (top, bottom) in zip(rows, pairwise(floors), strict=True):
        cells = [Cell(Box(left, top, right, bottom)) for left, right in pairwise(sides)]
        _fill(cells, row, columns)
        grid.rows.append(cells)
    _spread_remarks(grid)
    return grid


def _spread_remarks(grid: Grid) -> None:
    """Among figures, words such as "No effect" in the middle of empty places stand for all of them."""
    if not mostly((not is_wordy(cell.text) for row in grid.rows[1:] for cell in row[1:] if cell.text), 0.6):
        return
    for row in grid.rows[1:]:
        for cell in dict.fromkeys(row[1:]):
            own = [at for at, other in enumerate(row) if other is cell]
            if not is_wordy(cell.text) or not own or own[0] == 0:
                continue
            first, last = own[0], own[-1]
            while first > 1 and not row[first - 1].text:
                first -= 1
            while last + 1 < len(row) and not row[last + 1].text:
                last += 1
            text, run = box_of(cell.phrases), bounds(grid.columns[first : last + 1])
            are_usually_filled = all(
                mostly((bool(other[at].text) for other in grid.rows[1:]), 0.7)
                for at in range(first, last + 1)
            )
            if (" " in cell.text or are_usually_filled) and abs(text.x - run.x) < 1.2 * text.height:
                cell.box = bounds(other.box for other in row[first : last + 1])
                row[first : last + 1] = [cell] * (last + 1 - first)


def row_of(phrases: list[Line], grid: Grid) -> list[Cell]:
    """The cells that phrases above or below a table make in its columns."""
    box = box_of(phrases).grown(phrases[0].box.height / 3)
    cells = [Cell(place._replace(top=box.top, bottom=box.bottom)) for place in grid.places]
    _fill(cells, phrases, grid.columns)
    return cells


def _one_word_a_column(phrase: Line, columns: list[Box]) -> list[Line]:
    """Results that are set so tight that they were read as one phrase."""
    under = columns_under(phrase.box, columns)
    is_a_row = len(under) > 1 and under == [nearest_column(word.box, columns) for word in phrase.words]
    return [Line((word,)) for word in phrase.words] if is_a_row and not is_wordy(phrase.text) else [phrase]


def _fill(cells: list[Cell], row: list[Line], columns: list[Box]) -> None:
    """A phrase that reaches into empty places makes one cell of them."""
    row = [part for phrase in row for part in _one_word_a_column(phrase, columns)]
    spans = {
        phrase: columns_under(phrase.box, columns) or [nearest_column(phrase.box, columns)] for phrase in row
    }
    for phrase, span in spans.items():
        if len(span) > 1 and any(
            own == span[:1] and are_level(p.box, phrase.box) for p, own in spans.items()
        ):
            del span[0]  # it is only wider than its column
        reach = phrase.box.grown(-2 * phrase.box.height, 0)
        if (
            is_sentence(phrase.text)
            and span[-1] + 1 < len(cells)
            and reach.right > cells[span[-1] + 1].box.left
        ):
            span.append(span[-1] + 1)
        cells[span[0]].phrases.append(phrase)
    for first, *others in spans.values():
        cell = cells[first]
        cell.text = text_of(in_reading_order(cell.phrases))
        for at in others:
            if not cells[at].phrases:
                cell.box = bounds([cell.box, cells[at].box])
                cells[at] = cell


def nearest_column(box: Box, columns: list[Box]) -> int:
    return max(range(len(columns)), key=lambda at: columns[at].shared_width(box))


def merge_ruled_cells(grid: Grid, page: Page) -> None:
    """In a ruled table, a filled cell also covers the empty places that no line parts from it."""
    rows = grid.rows
    middles = [row[0].box.y for row in rows]
    for column in range(len(grid.columns) - 1):
        pairs = [(row[column], row[column + 1]) for row in rows]
        gap = grid.columns[column].right, grid.columns[column + 1].left
        lines = [line for line in page.verticals if gap[0] < line.x < gap[1]]
        parted = [any(line.top < y < line.bottom for line in lines) for y in middles]
        _merge(grid, pairs[1:], parted[1:])  # lines often stop short of the headings
    width = range(len(grid.columns))
    downwards = range(1, len(rows) - 1)  # a heading never stands for a result under it
    for at in [*downwards, *reversed(downwards)]:
        pairs = [(rows[at][column], rows[at + 1][column]) for column in width]
        top, bottom = middles[at : at + 2]
        lines = [line for line in page.horizontals if top < line.y < bottom]
        parted = [any(line.left < column.x < line.right for line in lines) for column in grid.columns]
        _merge(grid, pairs, parted)


def _merge(grid: Grid, pairs: list[tuple[Cell, Cell]], parted: list[bool]) -> None:
    both_filled = [
        is_parted for (a, b), is_parted in zip(pairs, parted, strict=True) if a.text and b.text and a is not b
    ]
    if not any(parted) or not all(both_filled):
        return
    for (one, other), is_parted in zip(pairs, parted, strict=True):
        if not is_parted and bool(one.text) != bool(other.text):
            filled, empty = (one, other) if one.text else (other, one)
            filled.box = bounds([filled.box, empty.box])
            for row in grid.rows:
                row[:] = [filled if cell is empty else cell for cell in row]
