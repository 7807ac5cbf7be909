"""The lines of a table with each cell in its column, and the rulings and stripes between them."""

from itertools import groupby, pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.page_layout.model import Drawing, Shape, merged_spans
from refapp.importers.rulebooks.page_layout.tables.text.cells import CELL_GAP, Cell, TableLine, is_marker
from refapp.importers.rulebooks.page_layout.tables.text.columns import (
    ALIGNED,
    CENTRED,
    FEW_ROWS,
    MOST,
    Columns,
)

MIN_FLOOR = 0.8  # the share of the values' width that a line between rows covers; an underline covers less

Placed = dict[int, Cell]  # a line's cells by column; one that spans several stands in each


class TextGrid:
    def __init__(self, lines: list[TableLine], drawings: list[Drawing]) -> None:
        self.lines = lines
        self.box = bounds(line.box for line in lines)
        continued = {line: line.goes_on_with(above) for above, line in pairwise(lines)}
        rests = {line: cell for line, cell in continued.items() if cell}
        self.columns = Columns([line for line in lines if line not in rests])
        self.is_doubtful = False  # some cell has no clear place
        self.floors = self._floors(drawings) if len(self.columns) > 1 else {}
        rulings = [box for shape, box in drawings if shape is Shape.RULING and box.touches(self.box)]
        self.walls = [box for box in rulings if box.width < box.height]
        self.titles = {index for index in range(1, len(lines) - 1) if self._names_group(index)}
        self.placed: list[Placed] = []
        for index, line in enumerate(lines):
            if line in rests:
                self.placed.append({self.columns.covered(rests[line])[0]: line.cells[0]})
            elif index in self.titles:
                self.placed.append({0: line.cells[0]})
            else:
                self.placed.append(self.place(self.columns.cells_of(line)))

    @property
    def is_headed(self) -> bool:
        return self.lines[0].is_emphasised and not all(line.is_emphasised for line in self.lines[1:])

    @property
    def has_results(self) -> bool:
        return any(column.has_results for column in self.columns.all)

    @property
    def is_banded(self) -> bool:
        """Whether lines or stripes part its rows, and do not only mark off its headings."""
        return len(self.floors) >= FEW_ROWS - 1

    @property
    def is_full(self) -> bool:
        """Whether most of its lines have a cell in every column."""
        return sum(len(line) == len(self.columns) for line in self.placed) > MOST * len(self.placed)

    @property
    def is_stored_by_column(self) -> bool:
        """As lists side by side and the labels of a diagram are. A table is nearly always stored by row."""
        places = {cell: column for line in self.placed for column, cell in line.items()}
        in_order = [places[cell] for cell in sorted(places, key=lambda cell: cell.fragments[0].order)]
        visits = [column for column, _ in groupby(in_order)]
        return len(visits) == len(set(visits))

    @property
    def lines_up(self) -> bool:
        """The wide spaces of justified lines are no columns: only their last words line up, at the margin."""
        *inner, last = self.columns.all[1:]
        in_line = [one.stop or one.middle or one.end or one.has_results for one in inner]
        is_marked = bool(self.floors) or (self.is_headed and any(line.has_leader for line in self.lines))
        in_line.append(last.stop or last.middle or last.has_results or bool(last.end and is_marked))
        is_estimated = not self.lines[0].fragments[0].face  # with no typeface, widths are not known
        is_regular = len(self.lines) >= FEW_ROWS and self.is_full
        return sum(map(bool, in_line)) >= len(in_line) / 2 or (is_estimated and is_regular)

    def _names_group(self, index: int) -> bool:
        """Whether a line is the title of the rows under it: in its own type, and too wide or centred."""
        line, below = self.lines[index : index + 2]
        cell = line.cells[0]
        is_marked = line.is_emphasised or cell.text.endswith(":")
        if len(line.cells) > 1 or not is_marked or below.is_emphasised or cell.goes_on:
            return False
        if self.lines[index - 1].is_stored_among(line) or line.is_stored_among(below):
            return False
        covered = self.columns.covered(cell)
        is_in_line = self.columns[covered[0]].is_in_line(cell)
        is_centred = abs(cell.centre - self.box.x) < cell.size and not is_in_line
        return is_centred or covered[:2] == range(2)

    def _floors(self, drawings: list[Drawing]) -> dict[int, Shape]:
        """The lines that have a ruling or the edge of a stripe above them, each with which it is."""
        values = self.box._replace(left=self.columns[1].left)
        floors = {}
        for kind in (Shape.FILL, Shape.RULING):
            boxes = [box for shape, box in drawings if shape is kind and box.touches(values)]
            for index, (above, line) in enumerate(pairwise(self.lines) if boxes else (), 1):
                gap = values._replace(top=above.printed[-1][0].baseline, bottom=line.box.top + line.size / 3)
                if _has_edge_across(gap, boxes):
                    floors[index] = kind
        return floors

    def place(self, cells: list[Cell]) -> Placed:
        if self.columns.are_filled_by(cells):
            return dict(enumerate(cells))
        covered = [self.columns.covered(cell) for cell in cells]
        ends = [columns.start for columns in covered[1:]] + [len(self.columns)]
        placed: Placed = {}
        for cell, columns, end in zip(cells, covered, ends, strict=True):
            # A long cell may run on into the columns of its neighbours. A label never stands for a value.
            free = [column for column in columns if column not in placed and column < end] or [columns[0]]
            if free[0] == 0 or self._only_sticks_out(cell, free):
                free = free[:1]
            if len(free) > 1 and not cell.fragments[0].face:
                self.is_doubtful = True  # its width is only an estimate
            if before := placed.get(free[0]):
                is_apart = cell.left - before.right > 3 * CELL_GAP * cell.size
                are_results = before.is_result and cell.is_result and not is_marker(before.text)
                self.is_doubtful |= is_apart or are_results
                cell = Cell.of(before.fragments + cell.fragments)
            placed |= dict.fromkeys(free, cell)
        return placed

    def _only_sticks_out(self, cell: Cell, columns: list[int]) -> bool:
        """Whether it starts as its column's other cells do, and barely reaches the next."""
        own, last = self.columns[columns[0]], self.columns[columns[-1]]
        is_set_left = own.stop is not None and abs(cell.left - own.stop) < ALIGNED * cell.size
        return (
            len(columns) == 2 and is_set_left and not last.has_results and cell.right < last.left + cell.size
        )

    def free_columns(self, line: Placed, cell: Cell) -> range:
        """Its own, and the empty columns of values on both sides of it."""
        own = _columns_of(line, cell)
        first = max((column + 1 for column in line if column < own.start), default=1)
        end = min((column for column in line if column >= own.stop), default=len(self.columns))
        return range(min(first, own.start), end)

    def starts_column(self, line: Placed, cell: Cell) -> bool:
        column = self.columns[_columns_of(line, cell).start]
        return column.stop is not None and abs(cell.left - column.left) < ALIGNED * cell.size

    def spread(self, line: Placed, cell: Cell, free: range) -> range:
        """The columns that a merged cell stands for: those from where it starts, or that it is centred on."""
        own = _columns_of(line, cell)
        start = self.columns[own.start]
        is_set_left = self.starts_column(line, cell)
        if is_set_left and len(own) > 1:
            return range(own.start, free.stop)
        if is_set_left and start.middle is None and not start.has_results:
            return own
        centred = [
            range(first, last + 1)
            for first in range(free.start, own.start + 1)
            for last in range(own.stop - 1, free.stop)
            if abs((self.columns[first].left + self.columns[last].right) / 2 - cell.centre)
            < CENTRED * cell.size
        ]
        return max(centred, key=len, default=own)


def _columns_of(line: Placed, cell: Cell) -> range:
    own = [column for column, one in line.items() if one is cell]
    return range(min(own), max(own) + 1)


def _has_edge_across(gap: Box, boxes: list[Box]) -> bool:
    spans = [
        (max(box.left, gap.left), min(box.right, gap.right))
        for box in boxes
        if gap.top < box.top < gap.bottom or gap.top < box.bottom < gap.bottom
    ]
    return sum(right - left for left, right in merged_spans(spans)) > MIN_FLOOR * gap.width
