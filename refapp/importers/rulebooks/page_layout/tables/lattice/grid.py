"""The cells that the lines of a table make, and what each holds."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise, takewhile

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.page_layout.fragments import split_at
from refapp.importers.rulebooks.page_layout.model import Fragment, rows
from refapp.importers.rulebooks.page_layout.tables.lattice.frames import SNAP, Frame, positions

MAX_ENTRY_CHARS = 45  # longer lines in a cell with no floors are one note
MAX_CELLS = 5000  # with more, it is a map

Place = tuple[int, int]  # row and column


class Grid:
    def __init__(self, frame: Frame, fragments: list[Fragment]) -> None:
        """`fragments` are those within the frame."""
        self.frame, self.fragments = frame, fragments
        left, top, right, bottom = frame.box
        self.xs = positions([left, right, *(edge.x for edge in frame.uprights)])
        self.ys = positions([top, bottom, *(edge.y for edge in frame.levels)])
        self.levels = frame.levels + self._lines_over_headings()
        self.ys = positions([top, bottom, *(edge.y for edge in self.levels)])
        is_grid = len(self.xs) > 2 and 0 < (len(self.xs) - 1) * (len(self.ys) - 1) <= MAX_CELLS
        self.merged = self._merged_cells() if is_grid else {}
        self.contents: dict[Place, list[Fragment]] = defaultdict(list)
        self.cut = 0  # how many fragments have a word that a line runs through
        for fragment in fragments if is_grid else ():
            self._add(fragment)
        self.columns = self._columns()

    def _lines_over_headings(self) -> list[Box]:
        """Where a title and the headings of the columns share a band, a line to part them."""
        left, _, right, _ = self.frame.box
        inner = [edge for edge in self.frame.uprights if left + SNAP < edge.x < right - SNAP]
        found = []
        for top, bottom in pairwise(self.ys) if inner else ():
            if any(edge.top < (top + bottom) / 2 < edge.bottom for edge in inner):
                continue
            lines = rows([fragment for fragment in self.fragments if top < fragment.box.y < bottom])
            titles = len(list(takewhile(lambda line: len(line) == 1, lines)))
            if 0 < titles < len(lines) <= titles + 3:
                y = (lines[titles - 1][0].box.bottom + lines[titles][0].box.top) / 2
                found.append(Box(left, y, right, y))
        return found

    def place_of(self, box: Box) -> Place:
        row, column = bisect(self.ys, box.y) - 1, bisect(self.xs, box.x) - 1
        return min(max(row, 0), len(self.ys) - 2), min(max(column, 0), len(self.xs) - 2)

    def _add(self, fragment: Fragment) -> None:
        row = self.place_of(fragment.box)[0]
        walls = [x for at, x in enumerate(self.xs[1:-1]) if self.merged[row, at] != self.merged[row, at + 1]]
        if any(word.left + 2 < x < word.right - SNAP for word in fragment.words for x in walls):
            self.cut += 1
        for piece in split_at(fragment, walls):
            self.contents[self.cell_of(piece.box)].append(piece)

    def add_icon(self, icon: Fragment, box: Box) -> None:
        """It is read with the first line of its cell that is level with it, if one is."""
        held = self.contents[self.cell_of(box)]
        level = [one.baseline for one in held if one.box.shared_height(box) > min(one.size, box.height) / 3]
        icon.baseline = min(level, default=box.y)
        words = [one for one in held if one.words]
        if level and words and box.left > max(one.right for one in words) + icon.size / 2:
            icon.baseline = max(one.baseline for one in words)  # so that it cuts no sentence
        held.append(icon)
        self.columns = self._columns()

    def cell_of(self, box: Box) -> Place:
        return self.merged[self.place_of(box)]

    def is_in_one_cell(self, box: Box) -> bool:
        """A picture may overlap the lines round it a little."""
        left, top, right, bottom = box.grown(-box.width / 4, -box.height / 4)
        corners = Box(left, top, left, top), Box(right, bottom, right, bottom)
        return len({self.cell_of(corner) for corner in corners}) == 1

    def _merged_cells(self) -> dict[Place, Place]:
        """For each place in the grid, the top left one of those that no line parts it from."""
        walls, floors = set(), set()
        for edge in self.frame.uprights:
            column = bisect(self.xs, edge.x + 0.01) - 1
            walls |= {(row, column) for row in _covered(self.ys, edge.top, edge.bottom)}
        for edge in self.levels:
            row = bisect(self.ys, edge.y + 0.01) - 1
            floors |= {(row, column) for column in _covered(self.xs, edge.left, edge.right)}
        held: dict[Place, list[Fragment]] = defaultdict(list)
        for fragment in self.fragments:
            held[self.place_of(fragment.box)].append(fragment)
        walls |= self._unmarked_walls(held, walls)
        merged: dict[Place, Place] = {}
        so_far: dict[Place, list[Fragment]] = defaultdict(list)  # what each merged cell holds
        for row in range(len(self.ys) - 1):
            starts = [column for column in range(len(self.xs) - 1) if not column or (row, column) in walls]
            for start, end in pairwise([*starts, len(self.xs) - 1]):
                columns = range(start, end)
                own = [fragment for column in columns for fragment in held.get((row, column), [])]
                has_floor = not row or any((row, column) in floors for column in columns)
                is_parted = has_floor or _both_whole(so_far[merged[row - 1, start]], own)
                cell = (row, start) if is_parted else merged[row - 1, start]
                so_far[cell] += own
                merged |= {(row, column): cell for column in columns}
        return merged

    def _unmarked_walls(self, held: dict[Place, list[Fragment]], walls: set[Place]) -> set[Place]:
        """Those of rows that have no upright lines, as headings often have none, but keep to the columns."""
        by_row: dict[int, list[Fragment]] = defaultdict(list)
        for (row, _), fragments in held.items():
            by_row[row] += fragments
        inner = range(1, len(self.xs) - 1)
        found = set()
        for row, fragments in by_row.items():
            if any((row, column) in walls for column in inner):
                continue
            # The headings of a narrow table stand so close that they make one fragment.
            words = [word for fragment in fragments for word in fragment.words]
            for parts, least in (
                (fragments, max(2, len(self.xs) // 2 + 1) if len(self.xs) > 4 else 2),
                (words, max(4, len(self.xs) - 2)),
            ):
                sides = [(bisect(self.xs, part.left + 1), bisect(self.xs, part.right - 1)) for part in parts]
                if all(left >= right for left, right in sides) and len(set(sides)) >= least:
                    found |= {(row, column) for column in inner}
        return found

    def is_full_width(self, row: int) -> bool:
        return self.merged[row, self.columns[0]] == self.merged[row, self.columns[-1]]

    def _columns(self) -> list[int]:
        """The fewest that show every cell. The strips between double lines, and padding, are no columns."""
        spans = defaultdict(set)
        for (_, column), cell in self.merged.items():
            if cell in self.contents:
                spans[cell].add(column)
        chosen: set[int] = set()
        for span in sorted(spans.values(), key=len):
            if not span & chosen:
                chosen.add(max(span, key=lambda column: self.xs[column + 1] - self.xs[column]))
        return sorted(chosen)


def _covered(lines: list[float], start: float, end: float) -> list[int]:
    """The intervals between the lines whose middles lie from `start` to `end`."""
    return [at for at, (low, high) in enumerate(pairwise(lines)) if start <= (low + high) / 2 <= end]


def _both_whole(above: list[Fragment], below: list[Fragment]) -> bool:
    """Whether two cells with no line between them each hold an entry of their own."""
    if not above or not below or any(len(one.text) > MAX_ENTRY_CHARS for one in above + below):
        return False
    last, first = above[-1], below[0]
    return not first.text[0].islower() and first.baseline - last.baseline > 1.25 * first.size
