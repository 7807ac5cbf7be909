"""Headings in tiers: which columns each phrase above a table's rows stands for."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.blocks import columns_under
from refapp.importers.pictures.layout.grid import nearest_column
from refapp.importers.pictures.layout.lines import (
    Level,
    box_of,
    heads_rolls,
    in_reading_order,
    is_ruled_between,
    is_wordy,
    mostly,
    text_of,
)
from refapp.importers.pictures.words import Line, Page

# In heights of a letter:
MAX_LEADING = 1.3  # between the lines of one heading
MAX_MISFIT = 1.5  # a heading that is further off the middle of its columns may be meant for others
BARE_COLUMN = 2  # as bad a misfit as it is to leave a column out of a tier


@dataclass(eq=False)
class Heading:
    phrases: list[Line]
    columns: range
    is_sure: bool = True  # of its columns

    @property
    def text(self) -> str:
        return text_of(in_reading_order(self.phrases))

    @property
    def box(self) -> Box:
        return box_of(self.phrases)


class Tiers:
    """Takes lines from the lowest up. `places` are the columns' whole widths, and `columns` their text's."""

    def __init__(self, places: list[Box], columns: list[Box], page: Page) -> None:
        self.places = places
        self.columns = list(columns)
        self.page = page
        self.unit = page.letter_height
        self.stacks: list[list[Heading]] = [[] for _ in columns]  # over each column, from its own upwards

    def add_own(self, line: Level) -> Level:
        """Takes the phrases that start a column's heading or go on with one, and gives the others."""
        line = [part for phrase in line for part in self._parted(phrase, line)]
        continued = {phrase: self.continued_by(phrase, line) for phrase in line}
        others = []
        for phrase, heading in continued.items():
            under = self.under(phrase)
            drawn = self.drawn_span(phrase)
            reach = drawn if drawn and len(line) < len(self.stacks) / 2 else under
            level = [stack[-1] for stack in self.stacks[reach.start : reach.stop] if stack]
            if heading:
                heading.phrases.append(phrase)
            elif not level:
                self.add(Heading([phrase], under, is_sure=len(under) == 1 or under == drawn))
            elif len(reach) == 1 and level[0].box.shared_height(phrase.box) > phrase.box.height / 2:
                level[0].phrases.append(phrase)
            else:
                others.append(phrase)
        return others

    def add(self, heading: Heading) -> None:
        for at in heading.columns:
            if len(heading.columns) == 1 and not self.stacks[at]:
                self.columns[at] = bounds([self.columns[at], heading.box])
            self.stacks[at].append(heading)

    def under(self, phrase: Line) -> range:
        under = columns_under(phrase.box, self.columns) or [nearest_column(phrase.box, self.places)]
        return range(under[0], under[-1] + 1)

    def _parted(self, phrase: Line, line: Level) -> list[Line]:
        """Headings that are set tight are read as one phrase. Each is then in line with its own column."""
        under = self.under(phrase)
        groups = groupby(phrase.words, key=lambda word: nearest_column(word.box, self.places))
        parts = {at: Line(tuple(words)) for at, words in groups}
        if len(under) == 1 or list(parts) != list(under):
            return [phrase]
        if not is_wordy(phrase.text):
            return list(parts.values())
        if len(line) == 1 or self.drawn_span(phrase) == under or any(self.stacks[at] for at in under):
            return [phrase]
        gap = min(after.box.left - before.box.right for before, after in pairwise(parts.values()))
        spaces = [b.box.left - a.box.right for part in parts.values() for a, b in pairwise(part.words)]
        is_spaced = gap > 1.3 * max(spaces, default=self.unit)
        are_centred = all(self.is_centred(part, range(at, at + 1)) for at, part in parts.items())
        return list(parts.values()) if len(parts) > 2 or is_spaced or are_centred else [phrase]

    def continued_by(self, phrase: Line, line: Level) -> Heading | None:
        """The heading whose line above this phrase is, unless it looks like a tier of its own."""
        stack = self.stacks[nearest_column(phrase.box, self.places)]
        if not stack:
            return None
        heading = stack[-1]
        box, below = phrase.box, heading.phrases[-1].box
        if self.drawn_span(phrase) == heading.columns == self.drawn_span(heading.phrases[-1]):
            return heading
        offset = min(abs(box.x - below.x), abs(box.left - below.left), abs(box.right - below.right))
        is_close = below.top - box.bottom < MAX_LEADING * max(self.unit, box.height)
        is_within = set(self.under(phrase)) <= set(heading.columns)
        if not (is_close and is_within) or is_ruled_between(box, below, self.page.horizontals):
            return None
        if heading.columns.start == 0 or heads_rolls(heading.text):
            return heading
        return heading if offset < self.unit and not self._needs_wider(heading, phrase, line) else None

    def _needs_wider(self, heading: Heading, phrase: Line, line: Level) -> bool:
        """Whether the columns that this line leaves bare need the phrase as much as the one under it does."""
        covered = {at for other in line for at in self.under(other)}
        bare = {
            at: self._name(at) for at, stack in enumerate(self.stacks) if at and stack and at not in covered
        }
        if max(Counter(bare.values()).values(), default=0) > 1:
            return True  # they could not be told apart
        beside = [bare.get(at) for at in (heading.columns.start - 1, heading.columns.stop)]
        if not all(beside):
            return False
        room = self.columns[heading.columns.stop].left - self.columns[heading.columns.start - 1].right
        is_crowding = room - phrase.box.width < min(0.3 * (room - heading.box.width), 2 * self.unit)
        are_codes = not any(_is_word(name or "") for name in [*beside, heading.text])
        return is_crowding or (are_codes and is_wordy(phrase.text))

    def _name(self, at: int) -> str:
        return " ".join(heading.text for heading in self.stacks[at])

    def spread(self, line: Level) -> list[Heading]:
        """The tier that these phrases make: the runs of columns that fit them best, and leave fewest out."""
        drawn = [self.drawn_span(phrase) for phrase in line]
        free = [at for at in range(len(self.stacks)) if self._is_free(at, box_of(line))]
        spans = [range(start, stop) for start, stop in combinations(range(len(self.stacks) + 1), 2)]
        spans = [span for span in spans if set(span) <= set(free) and self._is_whole(span)]
        names = Counter(self._name(at) for at in free)
        bare_cost = BARE_COLUMN * self.unit if len(line) > 1 else 0

        def cost(at: int, span: range) -> float:
            """Less for each column that it covers, above all for one that has no name of its own."""
            repeats = len(span) - len({self._name(column) for column in span})
            is_narrow = len(span) == 1 and (len(line) == 1 or names[self._name(span.start)] > 1)
            faults = repeats + is_narrow
            if heads_rolls(line[at].text) and span.start == 0:
                faults += len(span) - 1  # it is the first line of the corner
            covered = sum(1 if names[self._name(column)] > 1 else 0.2 for column in span if column > 0)
            return self._misfit(line[at], span) + faults * BARE_COLUMN * self.unit - covered * bare_cost

        # ways[n] is the cheapest way to give the phrases so far columns that end before the nth.
        ways: dict[int, tuple[float, list[range]]] = {0: (0, [])}
        for at, phrase in enumerate(line):
            reached = [span for span in spans if set(self.under(phrase)) & set(span)]
            reached = [span for span in reached if self._misfit(phrase, span) < 3 * MAX_MISFIT * self.unit]
            following: dict[int, tuple[float, list[range]]] = {}
            for span in [span for span in reached if span == drawn[at]] or reached:
                if before := [way for stop, way in ways.items() if stop <= span.start]:
                    total, given = min(before, key=lambda way: way[0])
                    total += cost(at, span)
                    if span.stop not in following or total < following[span.stop][0]:
                        following[span.stop] = total, [*given, span]
            ways = following
        if not ways:
            return [Heading([phrase], self.under(phrase), is_sure=False) for phrase in line]
        best = min(ways.values(), key=lambda way: way[0])[1]
        return [
            Heading([phrase], span, span == own or self._is_only_fit(phrase, span, spans, len(line)))
            for phrase, span, own in zip(line, best, drawn, strict=True)
        ]

    def _is_only_fit(self, phrase: Line, span: range, spans: list[range], count: int) -> bool:
        """In a tier of several, the neighbours bound each other. One alone may cover more like columns."""
        misfit = self._misfit(phrase, span)
        if misfit > MAX_MISFIT * self.unit or (
            span.start == 0 and len(span) > 1 and heads_rolls(self._name(0))
        ):
            return False
        names = [self._name(at) for at in range(len(self.stacks))]
        are_distinct = all(names.count(names[at]) == 1 for at in span)
        if len(span) > len(self.under(phrase)) == 1 and are_distinct:
            return False  # it would do as well for the one column
        widest = max(column.width for column in self.columns[span.start : span.stop])
        wider = [range(span.start - 1, span.stop), range(span.start, span.stop + 1)]
        rivals = [other for other in wider if other in spans and other.start > 0]
        return count > 1 or all(
            self.columns[at].width > 2 * widest for other in rivals for at in other if at not in span
        )

    def _is_free(self, at: int, level: Box) -> bool:
        """A column whose heading reaches up to a tier, or that holds the rolls, is not under that tier."""
        stack = self.stacks[at]
        is_dice = at > 0 and self._name(at).upper() in ("DIE", "DICE")
        return not is_dice and not (stack and stack[-1].box.top < level.bottom - level.height / 8)

    def _is_whole(self, span: range) -> bool:
        """It cuts through no heading that already stands over several columns."""
        return not any(
            0 < at < len(self.stacks) and set(self.stacks[at]) & set(self.stacks[at - 1])
            for at in (span.start, span.stop)
        )

    def is_over_all(self, phrase: Line) -> bool:
        """Whether it is centred over all the results, or over the whole table."""
        middles = [bounds(boxes[start:]).x for boxes in (self.columns, self.places) for start in (0, 1)]
        is_centred = any(abs(middle - phrase.box.x) < MAX_MISFIT * self.unit for middle in middles)
        return is_centred and not any(
            stack[-1].box.top < phrase.box.bottom for stack in self.stacks[1:] if stack
        )

    def is_centred(self, phrase: Line, span: range) -> bool:
        return self._misfit(phrase, span) < MAX_MISFIT * self.unit

    def _misfit(self, phrase: Line, span: range) -> float:
        """How far a heading is from the middle of its columns, or from their left side."""
        text, place = (bounds(boxes[span.start : span.stop]) for boxes in (self.columns, self.places))
        box = phrase.box
        return min(abs(text.x - box.x), abs(place.x - box.x), abs(text.left - box.left) + 0.8 * self.unit)

    def drawn_span(self, phrase: Line) -> range | None:
        """The columns between the upright lines at its sides, or else those of the line under it."""
        box, table = phrase.box, bounds(self.places).grown(2 * self.unit, 0)
        walls = sorted(line.x for line in self.page.verticals if line.top < box.y < line.bottom)
        sides = [(left, right) for left, right in pairwise(walls) if left < box.x < right]
        sides += [
            (line.left, line.right)
            for line in self.page.horizontals
            if 0 < line.y - box.bottom < MAX_LEADING * self.unit
            and line.left < box.left - self.unit
            and box.right + self.unit < line.right
        ]
        for left, right in sides:
            inside = [at for at, column in enumerate(self.columns) if left < column.x < right]
            if inside and table.left < left and right < table.right:
                span = range(inside[0], inside[-1] + 1)
                is_filled = abs((left + right) / 2 - box.x) < self.unit or box.width > 0.6 * (right - left)
                if len(span) == 1 or (span.start > 0 and is_filled):
                    return span
        return None

    def are_figures(self, span: range) -> bool:
        """Whether the headings of these columns are a scale, such as odds."""
        return mostly(bool(self.stacks[at]) and not _is_word(self._name(at)) for at in span if at)


def _is_word(text: str) -> bool:
    return is_wordy(text) or (text.isalpha() and len(text) > 1)
