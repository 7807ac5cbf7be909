"""Cuts lines of text into cells: at wide gaps, at rows of dots and at upright rulings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.characters import ICON, LEADER
from refapp.importers.rulebooks.heading_rows import is_emphasised
from refapp.importers.rulebooks.page_layout.fragments import fragment_of, split_at
from refapp.importers.rulebooks.page_layout.model import TERSE_CELL, Fragment, Word, wrapped_text
from refapp.importers.rulebooks.styled_text import cut

# In ems.
CELL_GAP = 1.0  # justified prose seldom has a wider space
CLEAR_GAP = 0.65  # wider than two plain spaces
NARROW_GAP = 0.38  # wider than a plain space; it parts cells only where other lines agree
MAX_WRAP_STEP = 1.6  # from one baseline of a cell to the next
LEVEL_STEP = 0.8  # lines that are closer overlap, so they are not under each other but side by side
LETTER, DOT = 0.48, 0.25  # usual widths
TAB_SLACK = 0.05  # text at one tab stop starts at one place

_LEADER = re.compile(rf"{LEADER.strip()}|\w\.{{4}}")
_DOTS = re.compile(r"[.·…⋯]{3,}|[…⋯]+|^[.·]+")
_SHORT_RESULT = re.compile(r"[AD][a-z]\d?\*?|[Yy]es|[Nn]o|n/a")
_MARKER = re.compile(r"[•●◦▪■►]|\(?[a-z][.)]")


@dataclass(slots=True, eq=False)
class Cell:
    fragments: list[Fragment]
    text: str
    left: float
    right: float

    @classmethod
    def of(cls, fragments: list[Fragment]) -> "Cell":
        text = fragments[0].text if len(fragments) == 1 else wrapped_text(fragments)
        return cls(fragments, text, min(one.left for one in fragments), max(one.right for one in fragments))

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def size(self) -> float:
        return self.fragments[0].size

    @property
    def baseline(self) -> float:
        return self.fragments[0].baseline

    @property
    def words(self) -> list[Word]:
        return [word for fragment in self.fragments for word in fragment.words]

    @property
    def is_result(self) -> bool:
        return is_result(self.text)

    @property
    def goes_on(self) -> bool:
        """Whether it starts as the second line of a cell does."""
        return (self.text[0].islower() or self.text[0] in "(&") and not self.is_result

    def parted(self, edge: float) -> list["Cell"]:
        """Its words on each side of an edge. It stays whole if the source does not place each word."""
        pieces = [piece for fragment in self.fragments for piece in split_at(fragment, [edge])]
        sides = [one for one in pieces if one.box.x <= edge], [one for one in pieces if one.box.x > edge]
        return [Cell.of(side) for side in sides if side]

    def tabbed(self, stop: float, is_among_rows: bool) -> list["Cell"]:
        """Two cells if it is a label that all but fills its column, and a value at the tab stop after it.

        In prose a word may start there by chance, so away from other rows the label must be set off.
        """
        words = self.words
        gaps = sorted(word.left - before.right for before, word in pairwise(words) if not word.attached) or [
            0
        ]
        is_tight = len(gaps) == 1 or gaps[0] < NARROW_GAP * self.size  # so it is not justified
        for count, (before, word) in enumerate(pairwise(words), 1):
            is_clear = word.left - before.right > CLEAR_GAP * self.size and is_tight
            if is_clear and before.right < stop:
                return self.parted(word.left)
            if abs(word.left - stop) < TAB_SLACK * self.size:
                is_code = not any(letter.islower() for one in words[:count] for letter in one.text)
                is_set_off = word.left - before.right > NARROW_GAP * self.size or word.type != before.type
                if is_among_rows or is_code or is_set_off or before.text.endswith(":"):
                    return self.parted(word.left)
        # A label that overruns the stop has its value straight after it.
        colon = self.text.find(":") + 1
        colon_place = self.left + (self.right - self.left) * colon / len(self.text)
        if is_among_rows and re.match(r"[^:]*[^\W\d]:.", self.text) and abs(colon_place - stop) < self.size:
            first = replace(self.fragments[0], words=[])
            label = replace(first, text=cut(self.text, 0, colon), right=stop - self.size)
            value = replace(first, text=cut(self.text, colon), left=stop, right=self.right)
            return [Cell.of([label]), Cell.of([value])]
        return [self]

    def overlaps(self, other: "Cell") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(slots=True, eq=False)
class TableLine:
    """A printed line, or several that overlap in height, as those of centred cells do."""

    cells: list[Cell]
    printed: list[list[Fragment]]
    has_leader: bool

    @property
    def fragments(self) -> list[Fragment]:
        return [fragment for line in self.printed for fragment in line]

    @property
    def box(self) -> Box:
        return bounds(fragment.box for fragment in self.fragments)

    @property
    def size(self) -> float:
        return max(self.cells, key=lambda cell: len(cell.text)).size

    @property
    def is_emphasised(self) -> bool:
        return is_emphasised([cell.text for cell in self.cells])

    def step_to(self, below: "TableLine") -> float:
        """Between their nearest baselines, in ems."""
        return (below.printed[0][0].baseline - self.printed[-1][0].baseline) / below.size

    def goes_on_with(self, above: "TableLine") -> Cell | None:
        """The cell above that ends in a comma, if this line is the rest of it, however far it sticks out."""
        unfinished = [cell for cell in above.cells[1:] if cell.text.endswith(",")]
        if len(self.cells) > 1 or len(unfinished) != 1 or above.step_to(self) > MAX_WRAP_STEP:
            return None
        return unfinished[0] if unfinished[0].overlaps(self.cells[0]) else None

    def is_stored_among(self, below: "TableLine") -> bool:
        """Whether the file comes back up to this line, as it does after the first wrapped cell of a row."""
        own, others = [one.order for one in self.fragments], [one.order for one in below.fragments]
        return max(own) > min(others) and max(others) > min(own)


def is_result(text: str) -> bool:
    """A number, a range, or a result such as DR."""
    if not text.isascii() and any(letter.isalpha() and not letter.isupper() for letter in text):
        return False  # a word in another alphabet
    return bool(TERSE_CELL.fullmatch(text.replace(" ", "")) or _SHORT_RESULT.fullmatch(text))


def table_lines(printed: list[list[Fragment]], uprights: Sequence[Box] = ()) -> list[TableLine]:
    groups: list[list[list[Fragment]]] = []
    for line in printed:
        if groups and _are_level(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_table_line(group, uprights) for group in groups]


def _are_level(above: list[Fragment], below: list[Fragment]) -> bool:
    step = below[0].baseline - above[0].baseline
    height = max(fragment.rise or LEVEL_STEP * min(fragment.size, above[0].size) for fragment in below)
    return step < height


def _table_line(printed: list[list[Fragment]], uprights: Sequence[Box]) -> TableLine:
    cells: list[Cell] = []
    pieces = [piece for line in printed for piece in _cells_in(line, uprights)]
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if len(printed) > 1 and cells and piece.left < cells[-1].right + DOT * piece.size:
            cells[-1] = Cell.of(cells[-1].fragments + piece.fragments)
        else:
            cells.append(piece)
    has_leader = any(LEADER.strip() in fragment.text for line in printed for fragment in line)
    return TableLine(cells or [Cell.of(printed[0])], printed, has_leader)


def _cells_in(line: list[Fragment], uprights: Sequence[Box]) -> list[Cell]:
    walls = [edge.x for edge in uprights if edge.top <= line[0].box.y <= edge.bottom]
    groups: list[list[Fragment]] = []
    for fragment in line:
        parts = _between_dots(fragment) if _LEADER.search(fragment.text) else [fragment]
        for part in parts:
            for piece in split_at(part, walls):
                is_after_dots = part is not parts[0]
                if groups and not is_after_dots and _adjoins(groups[-1][-1], piece, walls, len(groups) == 1):
                    groups[-1].append(piece)
                else:
                    groups.append([piece])
    return [Cell.of(group) for group in groups]


def _adjoins(before: Fragment, fragment: Fragment, walls: list[float], is_first: bool) -> bool:
    if before.rise or fragment.rise or any(before.box.x < wall < fragment.box.x for wall in walls):
        return False
    gap = (fragment.left - before.right) / before.size
    if is_marker(before.text) and (is_first or " " in fragment.text) and not is_marker(fragment.text):
        return gap < 2 * CELL_GAP
    if is_result(before.text) and is_result(fragment.text):
        return gap < NARROW_GAP
    # Where the words are a plain space apart, the line is not justified, and a smaller gap tells.
    spaces = [after.left - word.right for word, after in pairwise(fragment.words[:2])]
    is_tight = bool(spaces) and 0 < spaces[0] < NARROW_GAP * fragment.size
    return gap <= (CLEAR_GAP if is_tight else CELL_GAP)


def is_marker(text: str) -> bool:
    """A bullet, an icon or the letter of a list's item, which belongs to the words after it."""
    return bool(_MARKER.fullmatch(text) or ICON.fullmatch(text))


def _between_dots(fragment: Fragment) -> list[Fragment]:
    """The stretches of text that rows of dots part. Their places within one word are estimates."""
    if not fragment.words:
        stretches = _stretches(fragment.text, fragment.left, fragment.right, fragment.size)
        return [
            replace(fragment, text=text, left=left, right=right) for text, left, right in stretches if text
        ]
    groups: list[list[Word]] = [[]]
    for word in fragment.words:
        for index, (text, left, right) in enumerate(
            _stretches(word.text, word.left, word.right, word.type.size)
        ):
            if index:
                groups.append([])
            if text:
                groups[-1].append(replace(word, text=text, left=left, right=right))
    return [fragment_of(group) for group in groups if group]


def _stretches(text: str, left: float, right: float, size: float) -> list[tuple[str, float, float]]:
    """The text before, between and after rows of dots, each with its sides. The dots share the room left."""
    runs = [dots.span() for dots in _DOTS.finditer(text)]
    if not runs:
        return [(text, left, right)]
    dots = sum(end - start for start, end in runs)
    letter = min(LETTER * size, (right - left) / len(text) * LETTER / DOT)
    dot = max(right - left - letter * (len(text) - dots), 0) / dots
    found = []
    for (dots_start, start), (end, _) in pairwise([(0, 0), *runs, (len(text), 0)]):
        left += dot * (start - dots_start)
        found.append((cut(text, start, end), left, left + letter * (end - start)))
        left += letter * (end - start)
    return found
