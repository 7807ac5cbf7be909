"""Finds the blocks of phrases that stand in rows and columns.

Every run of level phrases is tried as a row of a table. It is grown up and down for as long as the gaps
between its columns stay open, and cut where it has run into a neighbour. The fullest blocks win.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from refapp.importers.charts.words import names_dice
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.lines import (
    Level,
    baseline,
    box_of,
    is_list_mark,
    is_loose_sentence,
    is_modifier,
    is_roll,
    is_ruled_between,
    is_sentence,
    is_wordy,
    levels,
    mostly,
    names_table,
)
from refapp.importers.pictures.words import Line, Page

MAX_GAP = 5.5  # between two lines of a table, in letter heights
MAX_RULED_GAP = 9
MAX_SPANNING_LINES = 3  # in a row, within a table


@dataclass(frozen=True, eq=False)
class Block:
    lines: list[Level]
    columns: list[Box]

    @cached_property
    def box(self) -> Box:
        return box_of(self.phrases)

    @cached_property
    def phrases(self) -> list[Line]:
        return [phrase for line in self.lines for phrase in line]

    @cached_property
    def tiers(self) -> list[list[Line]]:
        """The lines, with those joined that overlap: a cell of one line may be centred beside one of two."""
        tiers = [list(self.lines[0])]
        for upper, lower in pairwise(self.lines):
            size = median(phrase.box.height for phrase in upper + lower)
            has_two_names = sum(self.under(phrase) == [0] for phrase in [*tiers[-1], lower[0]]) > 1
            if baseline(lower) - baseline(upper) >= 1.1 * size or (has_two_names and self._is_row(lower)):
                tiers.append([])
            tiers[-1] += lower
        return tiers

    def _is_row(self, line: Level) -> bool:
        return self.under(line[0]) == [0] and (
            is_roll(line[0].text) or len(line) > max(2, len(self.columns) / 2)
        )

    def filled(self, phrases: list[Line]) -> set[int]:
        return {at for phrase in phrases for at in self.under(phrase)}

    def under(self, phrase: Line) -> list[int]:
        return columns_under(phrase.box, self.columns)

    @cached_property
    def by_column(self) -> list[list[Line]]:
        """The phrases that lie within each column, from the top down."""
        columns: list[list[Line]] = [[] for _ in self.columns]
        for phrase in self.phrases:
            if len(under := self.under(phrase)) == 1:
                columns[under[0]].append(phrase)
        return columns


def columns_under(box: Box, columns: Sequence[Box]) -> list[int]:
    """Those that the box reaches into, other than any that it only grazes."""
    reached = [at for at, column in enumerate(columns) if column.right > box.left and column.left < box.right]
    if len(reached) < 2:
        return reached
    shared = {at: columns[at].shared_width(box) for at in reached}
    deepest = max(reached, key=lambda at: shared[at] / columns[at].width)
    return [
        at for at in reached if at == deepest or shared[at] > min(0.25 * columns[at].width, 4 * box.height)
    ]


def grow(seed: Level, phrases: Sequence[Line], page: Page) -> Block:
    reach = box_of(seed).grown(page.letter_height / 2, 0)
    lines = levels(phrase for phrase in phrases if phrase.box.shared_width(reach) > 0)
    word = seed[0].words[0]  # a seed may hold parts of the phrases
    start = next(at for at, line in enumerate(lines) if any(word in phrase.words for phrase in line))
    growth = _Growth([phrase.box for phrase in seed], page)
    below = growth.extend(seed, lines[start + 1 :])
    above = growth.extend(seed, lines[:start][::-1])
    found = [*above[::-1], [part for phrase in lines[start] for part in growth.parted(phrase)], *below]
    return Block(found, _without_slivers(growth.columns, found))


class _Growth:
    def __init__(self, columns: list[Box], page: Page) -> None:
        self.seed = list(columns)
        self.columns = columns
        self.page = page
        self.gaps: list[float] = []

    def extend(self, seed: Level, lines: list[Level]) -> list[Level]:
        """Those of the lines, which lead away from the seed, that belong to the table."""
        taken: list[Level] = []
        waiting: list[Level] = []  # lines that count only if an ordinary row follows
        last = box_of(seed)
        for line in lines:
            box = box_of(line)
            gap = -box.shared_height(last)
            if (
                gap > self._max_gap(box, last)
                or self._is_title(line, gap)
                or len(waiting) > MAX_SPANNING_LINES
            ):
                break
            if is_loose_sentence(line) and not mostly((is_wordy(phrase.text) for phrase in seed), 0.3):
                break
            parted = [part for phrase in line for part in self.parted(phrase)]
            if self._fits(parted) and (len(parted) > 1 or not waiting):
                self._widen(parted)
                self.gaps.append(gap)
                taken += [*waiting, parted]
                waiting = []
            elif not waiting and self._is_merged_row(line, box.y > last.y, gap):
                taken.append(line)
            elif self._fits(parted) or self._may_span(line):
                waiting.append(line)
            else:
                break
            last = box
        return taken

    def _is_merged_row(self, line: Level, is_below: bool, gap: float) -> bool:
        """A row that is in step with the others and has a merged cell, such as "Sea | Prohibited"."""
        spans = [columns_under(phrase.box, self.columns) for phrase in line]
        if (
            len(line) < 2
            or sum(len(span) > 1 for span in spans) != 1
            or any(a == b for a, b in pairwise(spans))
        ):
            return False
        if not is_below:
            return len(line) > 2 and spans[0] == [0, 1]
        name = line[0].text
        unit = self.page.letter_height
        is_in_step = (
            bool(self.gaps) and gap < median(self.gaps) + unit / 2 and line[0].box.height < 1.4 * unit
        )
        is_note = (
            is_list_mark(name) or is_modifier(name) or name.endswith((":", "=")) or line[1].text[0] == "="
        )
        is_named = spans[0] in ([0], [1]) and (is_wordy(name) or name[0].isdigit()) and not is_note
        return (
            is_in_step and is_named and line[-1].box.right < self.columns[-1].right + 2 * line[-1].box.height
        )

    def _max_gap(self, one: Box, other: Box) -> float:
        unit = self.page.letter_height
        upper, lower = sorted((one, other), key=lambda box: box.y)
        if is_ruled_between(upper, lower, (line for line in self.page.horizontals if line.height > unit)):
            return 2 * unit  # so broad a line is the side of a frame
        if is_ruled_between(upper, lower, self.page.horizontals):
            return MAX_RULED_GAP * unit
        if len(self.gaps) < 3:
            return MAX_GAP * unit
        return min(MAX_GAP * unit, max(self.gaps) * 1.5 + 2 * unit)

    def _is_title(self, line: Level, gap: float) -> bool:
        size = max(self.page.letter_height, median(box.height for box in self.seed))
        if len(line) > 2 and self._fits(line) and not any(names_table(phrase.text) for phrase in line):
            return False  # headings may be large too
        if len(line) > 1:
            size = max(size, *(box.height for box in self.seed))
            return any(p.box.height > 1.35 * size and is_wordy(p.text) and " " in p.text for p in line)
        is_large = line[0].box.height > 1.35 * size and len(line[0].text) > 6
        is_first = columns_under(line[0].box, self.columns)[:1] == [0]
        stands_out = is_first or line[0].text.isupper() or gap > 2 * self.page.letter_height
        return is_large or (names_table(line[0].text) and stands_out)

    def _fits(self, line: Level) -> bool:
        """Each phrase is in one column, and has it to itself unless it is only a wide space from the next."""
        under = [columns_under(phrase.box, self.columns) for phrase in line]
        if any(len(columns) > 1 for columns in under):
            return False
        return not any(
            under[at]
            and under[at] == under[at + 1]
            and after.box.left - before.box.right > 2.2 * before.box.height
            for at, (before, after) in enumerate(pairwise(line))
        )

    def _may_span(self, line: Level) -> bool:
        """A row with a merged cell still has its own heading at the left."""
        if any(names_table(phrase.text) for phrase in line):
            return False
        return len(line) > 1 and columns_under(line[0].box, self.columns) == [0] and len(self.columns) > 2

    def parted(self, phrase: Line) -> list[Line]:
        """Cells that are set tight are read as one phrase. They are parted if each then has a column."""
        columns = [self.columns[at] for at in columns_under(phrase.box, self.columns)]
        words = phrase.words
        if not 2 <= len(columns) <= len(words):
            return [phrase]
        if (
            len(columns) == 2
            and is_modifier(words[-1].text)
            and abs(words[-1].box.x - columns[1].x) < phrase.box.height
        ):
            return [Line(words[:-1]), Line(words[-1:])]
        gaps = {
            at: (before.box.right, after.box.left) for at, (before, after) in enumerate(pairwise(words), 1)
        }
        widths = {at: end - start for at, (start, end) in gaps.items()}
        cuts = []
        for left, right in pairwise(columns):
            fitting = [at for at, (start, end) in gaps.items() if end > left.right and start < right.left]
            cuts.append(max(fitting, key=lambda at: widths[at], default=0))
        if 0 in cuts or len(set(cuts)) < len(cuts):
            return [phrase]
        parts = [Line(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]
        space = median([width for at, width in widths.items() if at not in cuts] or [0])
        is_spaced = min(widths[cut] for cut in cuts) > max(0.6 * phrase.box.height, 1.25 * space)
        are_figures = not is_wordy(phrase.text) and not any(part.text.endswith(",") for part in parts)
        return parts if is_spaced or are_figures else [phrase]

    def _is_merged(self, phrase: Line) -> bool:
        """Whether it lies across a line that is ruled between the other rows' cells."""
        box, table = phrase.box, bounds(self.columns)
        return any(
            box.left < line.x < box.right
            and line.shared_height(table) > 0.8 * table.height
            and line.height > 4 * box.height
            for line in self.page.verticals
        )

    def _widen(self, line: Level) -> None:
        columns = self.columns
        for phrase in line:
            box = phrase.box
            reached = [
                at for at, column in enumerate(columns) if column.right > box.left and column.left < box.right
            ]
            if not reached:
                columns.insert(bisect_left([column.x for column in columns], box.x), box)
            elif len(reached) == 1:
                column = columns[reached[0]]
                if box.width < column.width + box.height or not self._is_merged(phrase):
                    columns[reached[0]] = bounds([column, box])


def _without_slivers(columns: list[Box], lines: list[Level]) -> list[Box]:
    """A "column" that is never filled beside its neighbour is that neighbour's heading, off-centre."""
    columns = list(columns)
    while len(columns) > 2:
        rows = [
            {at for at, line in enumerate(lines) if any(p.box.shared_width(c) > 0 for p in line)}
            for c in columns
        ]
        pairs = [
            at
            for at in range(len(columns) - 1)
            if min(len(rows[at]), len(rows[at + 1])) <= 2 < len(lines) - 1
            and not rows[at] & rows[at + 1]
            and columns[at + 1].left - columns[at].right < 3 * lines[0][0].box.height
        ]
        if not pairs:
            break
        at = min(pairs, key=lambda at: columns[at + 1].left - columns[at].right)
        columns[at : at + 2] = [bounds(columns[at : at + 2])]
    return columns


def is_table(block: Block, page: Page) -> bool:
    """As opposed to a list with marks, paragraphs or titles side by side, or labels strewn over a map."""
    rows = [tier for tier in block.tiers if len(block.filled(tier)) >= max(2, len(block.columns) / 2)]
    columns = [[phrase.text for phrase in column] for column in block.by_column if len(column) >= 2]
    if len(columns) < 2 or len(rows) < 2:
        return False
    are_figures = len(block.columns) > 3 and not any(is_wordy(phrase.text) for phrase in rows[-1][1:])
    if len(rows) == 2 and not (len(columns) > 3 or are_figures or names_dice(columns[0][0])):
        return False
    if sum(any(map(names_table, column[:2])) for column in columns) == len(columns):
        return False
    corner = rows[0][0].text
    is_unheaded = is_modifier(corner) or not (is_wordy(corner) or names_dice(corner))
    if len(columns) == 2 and is_unheaded and mostly(is_modifier(t) or is_list_mark(t) for t in columns[0]):
        return False
    ruled = sum(is_ruled_between(box_of(a), box_of(b), page.horizontals) for a, b in pairwise(block.tiers))
    if ruled >= max(2, 0.2 * len(block.tiers)):
        return True
    has_short_column = any(
        mostly(len(text) <= 18 and (text == "-" or not is_list_mark(text)) for text in column)
        for column in columns
    )
    has_headings = not any(is_sentence(phrase.text) for phrase in rows[0])
    has_figures = any(len(column) > 3 and not mostly(map(is_wordy, column), 0.3) for column in columns[1:])
    is_dense = len(rows) >= 0.35 * len(block.tiers) or (has_figures and len(columns) > 2 and len(rows) > 3)
    is_roll_list = len(columns) == 2 and all(map(is_roll, columns[0]))
    return has_short_column and (has_headings or is_roll_list) and is_dense
