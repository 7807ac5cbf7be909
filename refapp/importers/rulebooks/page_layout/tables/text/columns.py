"""The columns of a table that no rulings mark, from the gaps that its lines share."""

from bisect import bisect
from enum import Enum, auto
from itertools import pairwise
from statistics import median

from refapp.importers.rulebooks.page_layout.model import Span
from refapp.importers.rulebooks.page_layout.tables.text.cells import (
    CLEAR_GAP,
    NARROW_GAP,
    TAB_SLACK,
    Cell,
    TableLine,
    is_marker,
    is_result,
)

MAX_COLUMNS = 60
FEW_ROWS = 4  # fewer may line up by chance
ALIGNED = 0.3  # in ems
CENTRED = 1.5  # in ems, since the text of columns is not quite as wide as they are
MOST = 0.6  # the share of a column's cells that must agree; headings are often set otherwise


class Cuts(Enum):
    """At which of its spaces a cell that reaches into the next column is cut."""

    WIDE = auto()  # a caption over several columns stays whole
    LIKELY = auto()  # also where both parts line up with their columns
    ANY = auto()  # headings are wider than their cells, and may be a plain space apart


class Column:
    def __init__(self, cells: list[Cell]) -> None:
        """`cells` are those that lie in it alone."""
        self.count = len(cells)
        self.left, self.right = min(cell.left for cell in cells), max(cell.right for cell in cells)
        self.centre = median(cell.centre for cell in cells)
        self.widest = max(cell.right - cell.left for cell in cells)
        self.has_results = sum(cell.is_result for cell in cells) >= MOST * len(cells)
        # Where most cells start, have their middle and end, if they agree.
        slack = ALIGNED * cells[0].size
        self.stop = _shared_place([cell.left for cell in cells], slack)
        self.middle = _shared_place([cell.centre for cell in cells], slack)
        self.end = _shared_place([cell.right for cell in cells], slack)

    def is_in_line(self, cell: Cell) -> bool:
        places = (self.stop, cell.left), (self.middle, cell.centre), (self.end, cell.right)
        return any(
            anchor is not None and abs(anchor - place) < ALIGNED * cell.size for anchor, place in places
        )


def _shared_place(places: list[float], slack: float) -> float | None:
    middle = sorted(places)[len(places) // 2]
    near = sum(abs(place - middle) <= slack for place in places)
    return middle if near >= max(2, MOST * len(places)) else None


class Columns:
    def __init__(self, lines: list[TableLine]) -> None:
        self.edges = _edges(lines)
        while len(held := self._held(lines)) <= len(self.edges):
            empty = min(set(range(len(self.edges) + 1)) - set(held))
            del self.edges[min(empty, len(self.edges) - 1)]
            if not self.edges:
                held = {0: [cell for line in lines for cell in line.cells]}
                break
        self.all = [Column(held[index]) for index in sorted(held)]

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Column:
        return self.all[index]

    def _held(self, lines: list[TableLine]) -> dict[int, list[Cell]]:
        held: dict[int, list[Cell]] = {}
        for cell in (cell for line in lines for cell in line.cells):
            pieces = [cell]
            for edge in self.edges[bisect(self.edges, cell.left) : bisect(self.edges, cell.right)]:
                if any(left < edge < right for left, right in _narrow_gaps(cell)):
                    pieces[-1:] = pieces[-1].parted(edge)
            for piece in pieces:
                if len(covered := self.touched(piece)) == 1:
                    held.setdefault(covered[0], []).append(piece)
        return held

    def touched(self, cell: Cell) -> range:
        return range(bisect(self.edges, cell.left), bisect(self.edges, cell.right) + 1)

    def covered(self, cell: Cell) -> range:
        """The columns that it stands in. It may stick out of one without reaching the text of the next."""
        touched = self.touched(cell)
        within = [at for at in touched if cell.left < self[at].right and self[at].left < cell.right]
        if len(within) > 1:  # a cell that is no wider than the others of its column is only out of line
            main = bisect(self.edges, cell.centre)
            is_centred = len(within) == 2 and abs(self[main].centre - cell.centre) < ALIGNED * cell.size
            within = (
                within
                if cell.right - cell.left > self[main].widest + cell.size / 2 and not is_centred
                else []
            )
        if len(touched) == 1 or not within:
            within = [bisect(self.edges, cell.centre)]
        return range(within[0], within[-1] + 1)

    def are_filled_by(self, cells: list[Cell]) -> bool:
        """Whether there is one for each, in it or just beside it."""
        return len(cells) == len(self) and all(
            column.left - cell.size < cell.right and cell.left < column.right + cell.size
            for cell, column in zip(cells, self.all, strict=True)
        )

    def is_dense(self, index: int) -> bool:
        """Whether few rows lack a cell in a column."""
        return self[index].count > MOST * max(column.count for column in self.all)

    def cells_of(self, line: TableLine, cuts: Cuts = Cuts.LIKELY) -> list[Cell]:
        """The line's cells, where those that only a narrow space parts are cut as the columns say."""
        if self.are_filled_by(line.cells):
            return self._with_word_given_back(line.cells)
        cells = []
        for cell in line.cells:
            for index in self.touched(cell)[1:]:
                *before, cell = self._cut(cell, index, cuts)
                cells += before
            cells.append(cell)
        return cells

    def _with_word_given_back(self, cells: list[Cell]) -> list[Cell]:
        """A justified label may end so near its value that the two seem to be one cell."""
        if len(cells) < 2 or (stop := self[1].stop) is None:
            return cells
        label, value, *others = cells
        words = value.words
        if len(words) > 1 and words[0].text.islower() and abs(words[1].left - stop) < TAB_SLACK * value.size:
            end, value = value.parted(words[1].left)
            return [Cell.of(label.fragments + end.fragments), value, *others]
        return cells

    def _cut(self, cell: Cell, index: int, cuts: Cuts) -> list[Cell]:
        """`index` is that of the column after the cut."""
        before, column, edge = self[index - 1], self[index], self.edges[index - 1]
        if cell.right <= column.left or before.right <= cell.left:
            return [cell]  # it only sticks out
        starts_column = cell.left < before.left + 2 * cell.size
        pieces = (
            cell.tabbed(column.stop, True) if cuts is not Cuts.WIDE and column.stop and starts_column else []
        )
        if len(pieces) > 1 and (index == 1 or not pieces[1].goes_on):
            return pieces
        gaps = [
            (word.right, after.left)
            for word, after in pairwise(cell.words)
            if not after.attached and before.centre < after.left and word.right < column.centre
        ]
        wide = [gap for gap in gaps if gap in _narrow_gaps(cell)]
        if index == 1 and not wide and cuts is Cuts.LIKELY:
            wide = [
                (word.right, after.left) for word, after in pairwise(cell.words) if word.type != after.type
            ]
            wide = [gap for gap in wide if gap in gaps]
        if not (wide or (gaps and cuts is not Cuts.WIDE)):
            return [cell]
        target = column.left if index == 1 else column.stop or edge
        left, right = min(wide or gaps, key=lambda gap: abs(gap[1] - target))
        pieces = cell.parted((left + right) / 2)
        is_word_each = len(cell.words) == len(self.covered(cell)) and before.is_in_line(pieces[0])
        are_results = column.has_results and (
            is_word_each or all(is_result(word.text) for word in cell.words)
        )
        is_in_line = (
            before.is_in_line(pieces[0]) and column.is_in_line(pieces[-1]) and len(self.covered(cell)) == 2
        )
        # Labels are not merged with values, so one that reaches the next column has run into its cell.
        is_label = index == 1 and abs(right - column.left) < cell.size and self.is_dense(1)
        are_results |= before.has_results and pieces[0].is_result and before.is_in_line(pieces[0])
        is_likely = (are_results or is_in_line or is_label) and not pieces[-1].goes_on
        return pieces if wide or cuts is Cuts.ANY or is_likely else [cell]


def _narrow_gaps(cell: Cell) -> list[Span]:
    """Spaces that are wider than a plain one and than its others, which those of a justified line are not."""
    if "\n" in cell.text:
        return []
    pairs = [(word, after) for word, after in pairwise(cell.words) if not after.attached]
    least = NARROW_GAP * cell.size
    if len(pairs) > 1 and not all(is_result(word.text) for word in cell.words):
        tightest = min(after.left - word.right for word, after in pairs)
        are_words = any(word.text.islower() for word in cell.words)
        least = max(least, 1.5 * tightest if are_words else min(1.5 * tightest, CLEAR_GAP * cell.size))
    return [
        (word.right, after.left)
        for word, after in pairs
        if after.left - word.right > least and not is_marker(word.text)
    ]


class _Spans:
    """Counts the spans that hold a place."""

    def __init__(self, spans: list[Span]) -> None:
        self.lefts, self.rights = sorted(left for left, _ in spans), sorted(right for _, right in spans)

    def at(self, place: float) -> int:
        return bisect(self.lefts, place) - bisect(self.rights, place)


def _edges(lines: list[TableLine]) -> list[float]:
    """Each edge in turn is put where it lies in the most gaps that have none yet, and cuts the least text."""
    wide = [(before.right, cell.left) for line in lines for before, cell in pairwise(line.cells)]
    cells = [cell for line in lines for cell in line.cells]
    narrow = [gap for cell in cells for gap in _narrow_gaps(cell)]
    text, in_narrow = _Spans([(cell.left, cell.right) for cell in cells]), _Spans(narrow)
    sides = sorted({side for gap in wide + narrow for side in gap})
    places = {(left + right) / 2: right - left for left, right in pairwise(sides)}
    crossed = {place: text.at(place) - in_narrow.at(place) for place in places}
    rows = sum(len(line.cells) > 1 for line in lines)
    edges: list[float] = []
    while (wide or narrow) and len(edges) < MAX_COLUMNS:
        open_wide, open_narrow = _Spans(wide), _Spans(narrow)
        gains = {}
        for place in places:
            gaps = open_wide.at(place) + open_narrow.at(place)
            least = FEW_ROWS - 1 if not crossed[place] else max(FEW_ROWS - 1, rows / 3)
            runs_down = gaps >= least and crossed[place] <= gaps / 10
            if gaps > crossed[place] and (open_wide.at(place) or runs_down):
                gains[place] = gaps - crossed[place], places[place]
        if not gains:
            break
        edges.append(max(gains, key=gains.__getitem__))
        wide = [(left, right) for left, right in wide if not left < edges[-1] < right]
        narrow = [(left, right) for left, right in narrow if not left < edges[-1] < right]
    return sorted(edges)
