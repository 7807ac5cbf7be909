"""Phrases that stand side by side, and those among them that are one phrase with wide spaces."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.lines import (
    Level,
    are_level,
    is_wordy,
)
from refapp.importers.pictures.words import Line, Word

GUTTER_DEPTH = 9  # in heights of a letter: three rows, even if they are far apart


def level_runs(phrases: Sequence[Line]) -> Iterator[Level]:
    """Each phrase with the nearest level one to its right, and so on."""
    by_height = sorted(phrases, key=lambda phrase: phrase.box.y)
    heights = [phrase.box.y for phrase in by_height]
    following: dict[Line, Line] = {}
    for phrase in phrases:
        box = phrase.box
        near = by_height[bisect_left(heights, box.top) : bisect_left(heights, box.bottom)]
        right = [other for other in near if other.box.left >= box.right and are_level(box, other.box)]
        if right:
            following[phrase] = min(right, key=lambda other: other.box.left)
    followers = set(following.values())
    for phrase in following:
        if phrase not in followers:
            run = [phrase]
            while run[-1] in following:
                run.append(following[run[-1]])
            yield run


def with_wide_spaces(phrases: list[Line], verticals: Sequence[Box], letter_height: float) -> list[Line]:
    """Joins the words that a typewriter's space parts, which is as wide as the gap between some columns."""
    words = [
        word for phrase in phrases for word in phrase.words if word.text.islower() and is_wordy(word.text)
    ]
    if len(words) < 3 or median(map(_pitch, words)) < 0.76 * letter_height:
        return phrases

    def is_space(before: Line, after: Line) -> bool:
        gap = Box(before.box.right, before.box.top, after.box.left, before.box.bottom)
        pair = before.words[-1], after.words[0]
        prose = [
            word for word in pair if word.text.islower() or (is_wordy(word.text) and not word.text.isupper())
        ]
        is_near = (
            bool(prose)
            and not before.text.endswith(":")
            and gap.width < 1.9 * max(0.8 * letter_height, *map(_pitch, prose))
        )
        return is_near and not any(map(gap.overlaps, verticals)) and not _heads_gutter(gap, phrases)

    return joined_where(is_space, phrases)


def _heads_gutter(gap: Box, phrases: list[Line]) -> bool:
    """Whether a gap goes on down between two columns, as a space in running text would not."""
    reach = gap._replace(top=gap.bottom + gap.height / 2, bottom=gap.bottom + GUTTER_DEPTH * gap.height)
    below = [phrase.box for phrase in phrases if reach.grown(4 * gap.height, 0).overlaps(phrase.box)]
    left = [box for box in below if box.right < gap.x]
    right = [box for box in below if box.left > gap.x]
    return len(left) + len(right) == len(below) and min(len(left), len(right)) >= 3


def _pitch(word: Word) -> float:
    return word.box.width / len(word.text)


def joined_where(is_one: Callable[[Line, Line], bool], phrases: list[Line]) -> list[Line]:
    """Makes one phrase of level neighbours for which the test holds."""
    joined = {phrase: phrase for phrase in phrases}
    for run in level_runs(phrases):
        first = run[0]
        for before, after in pairwise(run):
            if first in joined and after in joined and is_one(before, after):
                joined[first] = Line(joined[first].words + joined.pop(after).words)
            else:
                first = after
    return list(joined.values())
