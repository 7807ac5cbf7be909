"""Joins the lines of a table into rows.

Rulings count most, then the order in which the file stores the cells, then their spacing and their words.
Where all leave a doubt, a line stays a row of its own, as it is printed.
"""

import re
from itertools import accumulate, pairwise

from refapp.importers.rulebooks.characters import ICON
from refapp.importers.rulebooks.heading_rows import has_heading_row
from refapp.importers.rulebooks.page_layout.model import Fragment, Shape
from refapp.importers.rulebooks.page_layout.tables.text.cells import LETTER, MAX_WRAP_STEP, Cell, is_result
from refapp.importers.rulebooks.page_layout.tables.text.grid import Placed, TextGrid
from refapp.importers.rulebooks.page_layout.tables.text.headings import heading_depth, headings
from refapp.importers.rulebooks.paragraphs import BULLET, ends_sentence
from refapp.importers.rulebooks.styled_text import join, substitute

# In ems.
MAX_LEADING = 1.35  # between the lines of a cell
ROW_SPACE = 0.25  # rows that are so much further apart than wrapped lines are told by that

MIN_WRAPPED_WORDS = 3  # a cell with fewer had room for more

_LAST_DOTS = re.compile(r" ?\.(?: ?\.)+$", re.MULTILINE)


def rows_of(grid: TextGrid) -> tuple[list[list[str]], list[list[list[Fragment]]]]:
    """The text of all its rows, and the fragments of those under the headings.

    It marks the grid as doubtful if cells or rows seem to have run together.
    """
    depth = heading_depth(grid)
    starts = _RowFinder(grid, depth).starts()
    held = [_cells(grid, grid.placed[start:end]) for start, end in pairwise([*starts, len(grid.lines)])]
    rows = [[join("\n", (line.text for line in cell)) for cell in row] for row in held]
    fragments = {id(cell): [one for line in cell for one in line.fragments] for row in held for cell in row}
    cells = [[fragments[id(cell)] for cell in row] for row in held]
    if any(line.has_leader for line in grid.lines):  # two or three dots are too few to be known for a leader
        rows = [[substitute(_LAST_DOTS, lambda _: "", cell) for cell in row] for row in rows]
    body = rows if depth else rows[1:]
    lacks_labels = len(body) > 1 and not body[0][0] and sum(not row[0] for row in body) > len(body) / 3
    has_centred_labels = lacks_labels and (depth > 0 or has_heading_row(rows))
    grid.is_doubtful |= any(_are_stacked_results(cell) for row in body for cell in row) or has_centred_labels
    return [headings(grid, depth), *rows] if depth else rows, cells


def _are_stacked_results(text: str) -> bool:
    lines = [line for line in text.split("\n") if line and not ICON.fullmatch(line)]
    return len(lines) > 1 and all(is_result(one) and one[0] != "(" and one[-1] not in ",/-" for one in lines)


def _cells(grid: TextGrid, lines: list[Placed]) -> list[list[Cell]]:
    """The lines of each cell of one row."""
    held: dict[int, list[Cell]] = {}  # the columns of a merged cell share one list
    for line in lines:
        for column, cell in line.items():
            if column not in held:
                held[column] = held[column - 1] if line.get(column - 1) is cell else []
            if cell not in held[column]:
                held[column].append(cell)
    tops = {column: cells[0] for column, cells in held.items()}
    for column, cell in tops.items():
        if column and tops.get(column - 1) is not cell:
            held |= dict.fromkeys(_merged_columns(grid, tops, column), held[column])
    return [held.get(column, []) for column in range(len(grid.columns))]


def _merged_columns(grid: TextGrid, row: Placed, column: int) -> range:
    """The columns that a value also stands for, if it is wide, out of line, or a remark among results."""
    cell = row[column]
    is_only_value = len(set(row.values())) == 2
    is_wide = row.get(column + 1) is cell or not grid.columns[column].is_in_line(cell)
    free = grid.free_columns(row, cell)
    is_among_results = all(grid.columns[one].has_results for one in free if one not in row)
    is_remark = is_among_results and (is_only_value or free.start < column < free.stop - 1)
    if cell.is_result or not (is_wide or is_remark):
        return range(0)
    fills_row = is_only_value and (is_remark or not grid.starts_column(row, cell))
    spread = free if fills_row else grid.spread(row, cell, free)
    # In a column with many empty cells, one more is no sign of a merged cell.
    return spread if all(grid.columns.is_dense(one) for one in spread if one not in row) else range(0)


class _RowFinder:
    def __init__(self, grid: TextGrid, first: int) -> None:
        """`first` is the first line under the headings."""
        self.grid, self.first = grid, first
        self.others = range(first + 1, len(grid.lines))
        steps = {index: grid.lines[index - 1].step_to(grid.lines[index]) for index in self.others}
        least = min(steps.values(), default=0)
        self.close = {index for index in steps if steps[index] < min(least + ROW_SPACE, MAX_WRAP_STEP)}
        self.is_spaced = len(self.close) < len(steps) and least < MAX_LEADING
        self.tied = self._tied_by_order()

    def starts(self) -> list[int]:
        """The first line of each row."""
        starts, row = [self.first], self.grid.placed[self.first]
        for index in self.others:
            if index not in self.tied and self._starts_row(index, row):
                starts.append(index)
                row = {}
            row = row | self.grid.placed[index]
        return starts

    def _tied_by_order(self) -> set[int]:
        """The lines that the file puts into the row above, by storing that row cell after cell."""
        grid = self.grid
        orders = [[fragment.order for fragment in line.fragments] for line in grid.lines[self.first :]]
        latest_above = accumulate(map(max, orders), max)
        earliest_below = list(accumulate(map(min, reversed(orders)), min))[::-1][1:]
        pairs = zip(self.others, latest_above, earliest_below, strict=False)
        tied = {index for index, latest, earliest in pairs if latest > earliest}
        # A bold term after a wide step starts a row, and so does a bullet, wherever the file has put them.
        tied -= {index for index in tied if self._is_far_row(index)}
        is_ruled_otherwise = any(grid.floors.get(index) is Shape.RULING for index in tied)
        are_rows = sum(map(self._is_like_a_row, tied)) > max(1, len(tied) / 5)
        return set() if grid.is_stored_by_column or is_ruled_otherwise or are_rows else tied

    def _is_far_row(self, index: int) -> bool:
        above, line = self.grid.lines[index - 1 : index + 1]
        cells = self.grid.placed[index]
        is_new = 0 in cells and len(cells) > 1 and not line.cells[-1].goes_on
        is_term = is_new and bool(cells[0].fragments[0].lead) and not line.cells[-1].fragments[0].lead
        return (is_term and above.step_to(line) > MAX_WRAP_STEP) or (
            is_new and bool(BULLET.match(cells[0].text))
        )

    def _is_like_a_row(self, index: int) -> bool:
        above, line = self.grid.placed[index - 1 : index + 1]
        is_full = len(line) == len(above) == len(self.grid.columns)
        is_own = all(map(_is_short, above.values())) and not any(cell.goes_on for cell in line.values())
        return (is_full and is_own) or self._repeats_results(above, line)

    def _repeats_results(self, row: Placed, line: Placed) -> bool:
        return any(line[at].is_result and self.grid.columns[at].has_results for at in line.keys() & row)

    def _starts_row(self, index: int, row: Placed) -> bool:
        """`row` has the last line so far of each cell in the row above."""
        grid = self.grid
        line, floor = grid.placed[index], grid.floors.get(index)
        starts_tall_row = index + 1 in self.tied and (floor is not None or not grid.is_banded)
        is_by_title = index in grid.titles or index - 1 in grid.titles
        if floor is Shape.RULING or is_by_title or starts_tall_row or self._repeats_results(row, line):
            return True
        if 0 not in line:
            return self._starts_unlabelled_row(index, row)
        return index not in self.close or not self._label_wraps(index, row)

    def _starts_unlabelled_row(self, index: int, row: Placed) -> bool:
        line = self.grid.placed[index]
        is_under_cells = line.keys() <= row.keys()
        is_set_apart = is_under_cells and index not in self.close and all(_is_short(row[at]) for at in line)
        has_own_cells = len(line) > 1 and not any(cell.goes_on for cell in line.values())
        is_listed = all(
            _is_short(cell) and cell.text.endswith(".") for cell in (*row.values(), *line.values())
        )
        if is_listed:
            return True  # the longer of two lists
        if has_own_cells and (is_set_apart or index in self.grid.floors):
            return True
        # A cell that starts below the first line of its row may be the top of the next row.
        self.grid.is_doubtful |= not is_under_cells and 0 in row and len(row) > 1
        return False

    def _label_wraps(self, index: int, row: Placed) -> bool:
        """Whether what a line has in the first column is more of the label above."""
        grid = self.grid
        line = grid.placed[index]
        label = line[0]
        wraps = any(self._wraps(row[at], line[at], at) for at in line.keys() & row)
        if index in grid.floors:  # word processors shade each line of a cell by itself
            return label.goes_on and wraps
        if (
            list(row) == [0]
            and not grid.lines[index - 1].is_emphasised
            and (label.goes_on or self.is_spaced or grid.is_banded)
        ):
            return True  # its values stand by the last line of its label
        if len(line) == 1:
            is_title = grid.lines[index].is_emphasised and not (0 in row and row[0].fragments[0].lead)
            fits = label.right < grid.columns[1].left
            return fits and not is_title and (label.goes_on or self.is_spaced or grid.is_banded)
        if label.is_result or label.text.endswith(":"):
            return False
        return wraps or (grid.is_banded and len(line) < len(row))

    def _wraps(self, above: Cell, cell: Cell, column: int) -> bool:
        """Whether it goes on with a sentence that filled the line above it."""
        if not cell.goes_on or ends_sentence(above.text):
            return False
        needed = LETTER * cell.size * (len(cell.text.partition(" ")[0]) + 2)
        is_filled = above.right - above.left + needed > self.grid.columns[column].widest
        return above.text.endswith("-") or (
            is_filled and not _is_short(above) and not above.text[0].islower()
        )


def _is_short(cell: Cell) -> bool:
    return len(cell.text.split()) < MIN_WRAPPED_WORDS
