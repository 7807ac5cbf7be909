"""Reads one line, and holds the reading against its ink.

The network can drop a minus sign, read a footnote's number as part of a figure, or read parts of a ½ twice,
and be certain of it all. The marks show it. Sizes here are in heights of the line's capitals.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.pixels import networks
from refapp.importers.pictures.pixels.ink import Ink, window
from refapp.importers.pictures.pixels.networks import Character
from refapp.importers.pictures.words import SUPERSCRIPTS

UNACCOUNTED = 0.45  # the confidence of a character beside ink that nothing was read from
GUESSED = 0.4  # that of a sign which only stands in for such ink
BY_SHAPE = 0.93  # that of a sign which is known by its shape
MAX_WIDTH = 1.25  # of a letter other than M or W, in a broad face
DIGIT_WIDTH = 0.65  # a narrow 1 takes as much room as any other digit
MIN_SPACE = 0.25  # beyond the usual gap between letters. The space of a narrow face adds 0.3
FOOTNOTE_SIGNS = "*†‡°★⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ"
QUOTES = "'\"‘’“”`′″^"
FRACTIONS = {"¾": "34", "¼": "14", "⅔": "23", "⅓": "13", "½": "12"}  # with the digits that each has

_ORDINAL_OR_BRACKETED = re.compile(r"st|nd|rd|th|[(\[]\w[)\]]")


class Lettering:
    def __init__(self, ink: Ink, marks: Sequence[Box], line: Box, letter_gap: float) -> None:
        self.ink = ink
        self.letter_gap = letter_gap
        self.line = line
        self.size = line.height
        # An underline would join the signs above it, and so hide a minus that the network dropped.
        letters = [mark for mark in marks if not self._is_underline(mark, marks)]
        self.glyphs = [part for glyph in _glyphs(letters) for part in self._parted(glyph)]

    def _is_underline(self, mark: Box, marks: Sequence[Box]) -> bool:
        if mark.height >= 0.25 * self.size or mark.width <= 0.8 * self.size:
            return False
        above = [other for other in marks if other.bottom <= mark.top and other.shared_width(mark) > 0]
        return len(above) > 1

    def _parted(self, glyph: Box) -> list[Box]:
        """A raised number may touch the figure before it. Unlike the arm of a 7 or an F, it stands higher."""
        inked = self.ink.letters[window(glyph)]
        feet = np.flatnonzero(inked[-round(0.3 * self.size) :].any(axis=0))
        if glyph.height < self.size or not feet.size or glyph.width - feet[-1] < 0.4 * self.size:
            return [glyph]
        cut = int(feet[-1]) + 1
        body, raised = (np.flatnonzero(part.any(axis=1)) for part in (inked[:, :cut], inked[:, cut + 1 :]))
        if cut < 0.3 * self.size or not raised.size or raised[0] >= body[0]:
            return [glyph]
        return [
            Box(glyph.left, glyph.top + body[0], glyph.left + cut, glyph.bottom),
            Box(glyph.left + cut + 1, glyph.top, glyph.right, glyph.top + raised[-1] + 1),
        ]

    def read(self, strip: Box, stretch: float) -> list[Character]:
        """The characters in a strip around the line, each with its place on the sheet."""
        reach = self.line.grown(0.35 * self.size)  # beyond it lie frames and the next cells
        characters = [c for c in self._read(strip, stretch) if reach.left < c.place < reach.right]
        apart: dict[Box, Character] = {}  # what is hidden from the network, and read by itself
        for glyph in self.glyphs:
            if self._is_fraction(glyph, characters):
                apart[glyph] = self._fraction(glyph, characters)
        if apart:
            characters = self._read(strip, stretch, list(apart))
        for run in self._raised_runs():
            after = [c for c in characters if c.place > run[-1].right][:1]
            if self._is_read_as_raised(run, characters) or any(c.text.islower() for c in after):
                continue
            if "/" in _text(self._near(bounds(run), characters, 0.1)):
                continue  # the upper part of a thin slash
            without = self._read(strip, stretch, [*apart, bounds(run)])
            others = characters if _text(without) == _text(characters) else without
            is_within_word = any(c.text.isalnum() for c in [c for c in others if c.place > run[0].left][:1])
            if is_within_word or not _is_part_of(without, characters):
                continue  # it was a piece of a letter
            footnote = self._footnote(run)
            quotes = [c for c in self._near(bounds(run), characters, 0.4) if c.text in QUOTES]
            if quotes and footnote.confidence < 0.8:
                footnote = replace(quotes[0], confidence=UNACCOUNTED)
            own = self._near(bounds(run), characters, 0.2)
            if len(_text(characters)) - len(_text(without)) <= len(own):  # no letter beside it was lost
                characters = without
            apart[bounds(run)] = footnote
        kept = [c for c in characters if c.text == " " or not any(b.left < c.place < b.right for b in apart)]
        characters = _in_order([*kept, *apart.values()])
        return self._spaced(self._fitted(characters)) if characters else []

    def _read(self, box: Box, stretch: float, hidden: Sequence[Box] = ()) -> list[Character]:
        rows, columns = window(box)
        strip = self.ink.plain[rows, columns].copy()
        if not strip.size:
            return []
        paper = np.median(strip)
        for left, top, right, bottom in (part.grown(1) for part in hidden):
            across, down = columns.start, rows.start
            strip[window(Box(left - across, top - down, right - across, bottom - down))] = paper
        if hidden and all(any(part.holds(glyph) for part in hidden) for glyph in self.glyphs):
            return []
        width = strip.shape[1]
        strip = np.asarray(cv2.normalize(strip, strip, 0, 255, cv2.NORM_MINMAX))
        if np.median(strip) < 110:
            strip = 255 - strip
        wide = cv2.resize(strip, None, fx=stretch, fy=1) if stretch != 1 else strip
        characters = networks.read_strip(np.asarray(cv2.cvtColor(wide, cv2.COLOR_GRAY2RGB)))
        return [Character(c.text, columns.start + c.place * width, c.confidence) for c in characters]

    def _read_alone(self, box: Box) -> list[Character]:
        others = [glyph for glyph in self.glyphs if not box.holds(glyph)]
        return self._read(box.grown(0.5 * box.height, 0.35 * box.height), 1, others)

    def _near(self, box: Box, characters: list[Character], slack: float) -> list[Character]:
        reach = box.grown(slack * self.size)
        return [c for c in characters if reach.left < c.place < reach.right and c.text != " "]

    def _is_fraction(self, glyph: Box, characters: list[Character]) -> bool:
        """Its digits are small, so there is room under the first and over the last, unlike in "K/3"."""
        is_square = 0.75 < glyph.width / self.size < 1.5 and glyph.height > 0.8 * self.size
        if not is_square or not set(_text(self._near(glyph, characters, 0.2))) & {"/", *FRACTIONS}:
            return False
        inked = self.ink.letters[window(glyph)]
        height, width = inked.shape
        left, right = inked[:, : round(0.3 * width)].max(axis=1), inked[:, -width // 5 :].max(axis=1)
        has_digits = left[: height // 3].any() and right[-height // 4 :].any()
        under_first, over_last = left[height * 4 // 9 : height * 7 // 9], right[height // 6 : height * 4 // 9]
        return bool(has_digits and under_first.mean() < 0.8 and over_last.mean() < 0.5)

    def _fraction(self, glyph: Box, characters: list[Character]) -> Character:
        seen = _text([c for c in characters if glyph.left < c.place < glyph.right] + self._read_alone(glyph))
        digits = set("".join(FRACTIONS.get(sign, sign) for sign in seen)) & set("23456789")
        fitting = [sign for sign, own in FRACTIONS.items() if digits == set(own) - {"1"}]
        return Character(fitting[0], glyph.x, BY_SHAPE) if fitting else Character("½", glyph.x, UNACCOUNTED)

    def _raised_runs(self) -> list[list[Box]]:
        """The runs of small glyphs that stand high after a letter."""
        runs: list[list[Box]] = [[]]
        letters: list[Box] = []
        for glyph in self.glyphs:
            if letters and self._is_raised(glyph, letters[-3:]):
                runs[-1].append(glyph)
                continue
            runs.append([])
            if glyph.height > 0.55 * self.size:
                letters.append(glyph)
        return [run for run in runs if run]

    def _is_raised(self, glyph: Box, letters: list[Box]) -> bool:
        size = self.size
        baseline = min(median(letter.bottom for letter in letters), self.line.bottom)
        return (
            0.27 * size < glyph.height < 0.85 * size
            and glyph.width > 0.1 * size
            and glyph.bottom < baseline - 0.27 * size
            and glyph.top < min(baseline - 0.88 * size, min(letter.top for letter in letters) + 0.12 * size)
        )

    def _is_read_as_raised(self, run: list[Box], characters: list[Character]) -> bool:
        """Whether the characters already have a footnote's sign, a quote or an ordinal's ending for a run."""
        box = bounds(run)
        near = _text([c for c in self._near(box, characters, 0.4) if c.confidence > 0.6])
        quotes = sum(character.text in QUOTES for character in characters)
        could_be_digit = quotes == 1 and run[-1] is self.glyphs[-1]
        if set(near) & set(QUOTES) and not could_be_digit:
            return True
        signs = sum(sign in FOOTNOTE_SIGNS for sign in near)
        return signs in (len(run), _count(run)) or near.endswith(("st", "nd", "rd", "th"))

    def _footnote(self, run: list[Box]) -> Character:
        box = bounds(run)
        read = self._read_alone(box)
        text = _text(read)
        confidence = min((character.confidence for character in read), default=0)
        is_round = all(glyph.width > 0.8 * glyph.height for glyph in run)
        if is_round and set(text) <= set("*★☆xX×•+"):
            return Character("*" * _count(run), box.x, BY_SHAPE)
        raised = "†" if text in ("+", "t") else text.translate(SUPERSCRIPTS)
        if raised and set(raised) <= {*FOOTNOTE_SIGNS, ","}:
            return Character(raised, box.x, confidence)
        if _ORDINAL_OR_BRACKETED.fullmatch(text):
            return Character(text, box.x, confidence)
        return Character("*", box.x, GUESSED)

    def _fitted(self, characters: list[Character]) -> list[Character]:
        """With the signs that only the ink shows, and less sure wherever ink is left over."""
        if self._is_dash_with_footnote(characters):
            return [Character(c.text.translate(SUPERSCRIPTS), c.place, UNACCOUNTED) for c in characters]
        for glyph in self.glyphs:
            own = self._near(glyph, characters, 0.1)
            if _text(own) == "+" and glyph.height > max(1.45 * glyph.width, 0.7 * self.size):
                characters = [replace(c, text="†") if c in own else c for c in characters]
            elif _text(own) in ("<", ">") and self._has_bar(glyph):
                characters = [
                    replace(c, text="≤" if c.text == "<" else "≥") if c in own else c for c in characters
                ]
            elif arrow := self._arrow(glyph) or self._arrow_before_digit(glyph, own):
                others = [c for c in characters if c not in own or c.text.isdigit()]
                characters = _in_order([*others, Character(arrow, glyph.left, BY_SHAPE)])
            elif self._is_lost_minus(glyph, characters):
                place = min(glyph.x, characters[0].place - 1) if glyph is self.glyphs[0] else glyph.x
                characters = _in_order([*characters, Character("-", place, BY_SHAPE)])
            elif self._is_lost_slash(glyph, characters):
                characters = _in_order([*characters, Character("/", glyph.right - 0.15 * self.size, 0.8)])
            elif self._is_unread(glyph, characters):
                nearest = min(characters, key=lambda c: (c.text == " ", abs(c.place - glyph.x)))
                unsure = replace(nearest, confidence=min(nearest.confidence, UNACCOUNTED))
                characters = [unsure if c is nearest else c for c in characters]
        return characters

    def _spaced(self, characters: list[Character]) -> list[Character]:
        """With the spaces that the network drops from a list of numbers, such as "8 9"."""
        if not re.fullmatch(r"-?\d\d+\+?", _text(characters)) or len(_text(characters)) != len(self.glyphs):
            return characters
        printed = [character for character in characters if character.text != " "]
        spaces = []
        for (left, before), (right, after) in pairwise(zip(self.glyphs, printed, strict=True)):
            widths = max(left.width, DIGIT_WIDTH * self.size) + max(right.width, DIGIT_WIDTH * self.size)
            gap = (right.x - left.x - widths / 2) / self.size
            if (before.text + after.text).isdecimal() and gap > self.letter_gap + MIN_SPACE:
                spaces.append(Character(" ", (before.place + after.place) / 2, BY_SHAPE))
        return _in_order([*characters, *spaces])

    def _arrow(self, glyph: Box) -> str | None:
        """A solid arrow, as marks a shift: it widens from a point, and then narrows to an even shaft."""
        if not (0.6 < glyph.height / self.size < 1.4 and 1 <= glyph.width / glyph.height < 2):
            return None
        inked = self.ink.letters[window(glyph)]
        if inked.mean() < 0.45 or np.mean(inked != inked[::-1]) > 0.2 or inked[len(inked) // 2].mean() < 0.9:
            return None
        for sign, heights in (("←", inked.mean(axis=0)), ("→", inked.mean(axis=0)[::-1])):
            widest = int(heights.argmax())
            head, shaft = heights[: widest + 1], heights[-len(heights) // 4 : -1]
            is_pointed = widest > len(heights) / 4 and head[0] < 0.35 and np.diff(head).max() < 0.3
            if is_pointed and shaft.size and 0.25 < shaft.min() <= shaft.max() < 0.7:
                return sign
        return None

    def _arrow_before_digit(self, glyph: Box, own: list[Character]) -> str | None:
        """An arrow may touch its number."""
        if not _text(own).isdigit() or glyph.width < 1.5 * self.size:
            return None
        rows = np.flatnonzero(
            self.ink.letters[window(glyph._replace(right=glyph.left + self.size))].max(axis=1)
        )
        start = Box(glyph.left, glyph.top + rows[0], glyph.right - 0.65 * self.size, glyph.top + rows[-1] + 1)
        return self._arrow(start)

    def _is_dash_with_footnote(self, characters: list[Character]) -> bool:
        """A minus is level with the middle of its number. A dash is level with the foot of a raised one."""
        if len(self.glyphs) < 2 or not re.fullmatch(r"[-–—_]\d\d?", _text(characters)):
            return False
        dash, number = self.glyphs[0], bounds(self.glyphs[1:])
        return number.height < 0.8 * self.ink.letter_height and dash.y > number.bottom - 0.15 * number.height

    def _has_bar(self, glyph: Box) -> bool:
        """Whether a stroke runs along the whole of its foot, as in ≤."""
        inked = self.ink.letters[window(glyph)]
        return bool(inked[-max(2, len(inked) // 8) :].mean(axis=1).max() > 0.8)

    def _is_lost_slash(self, glyph: Box, characters: list[Character]) -> bool:
        """One straight stroke that leans further than italics do. A dash may touch it."""
        if _text(self._near(glyph, characters, 0.1)).strip("-") or "/" in _text(
            self._near(glyph, characters, 0.5)
        ):
            return False
        if glyph.height < 0.85 * self.size or glyph.width > 1.1 * self.size:
            return False
        inked = self.ink.letters[window(glyph)]
        rows = np.flatnonzero((inked.sum(axis=1) > 0) & (inked.sum(axis=1) < 0.3 * self.size))
        if len(rows) < 0.75 * len(inked):
            return False
        middles = inked[rows] @ np.arange(inked.shape[1]) / inked[rows].sum(axis=1)
        slope, start = np.polyfit(rows, middles, 1)
        is_straight = np.abs(middles - slope * rows - start).max() < 0.06 * self.size
        return bool(is_straight and slope < -0.31 and rows[0] == 0 and rows[-1] == len(inked) - 1)

    def _is_unread(self, glyph: Box, characters: list[Character]) -> bool:
        """Letters that touch make one glyph, which must be no wider than what was read from it."""
        is_comma = glyph.top > self.line.bottom - 0.4 * self.size
        if glyph.height < 0.5 * self.size or is_comma:
            return False
        own = self._near(glyph, characters, 0.15) or self._near(glyph, characters, 0.4)
        if all(character.text in "-–—.," for character in own):
            return True
        room = sum(MAX_WIDTH if c.text.isalnum() and c.text not in "MWmw½¼¾" else 1.7 for c in own)
        return glyph.width > room * self.size + 2

    def _is_lost_minus(self, glyph: Box, characters: list[Character]) -> bool:
        size = self.size
        is_dash = glyph.height < 0.3 * size and glyph.width > max(0.28 * size, 1.4 * glyph.height)
        if not is_dash or not 0.2 < (self.line.bottom - glyph.y) / size < 0.65:
            return False
        if any(other is not glyph and other.shared_width(glyph) > -0.04 * size for other in self.glyphs):
            return False  # a piece of a letter
        return all(character.text.isalnum() for character in self._near(glyph, characters, 0.6))


def _glyphs(marks: Sequence[Box]) -> list[Box]:
    """From the left. Marks that stand one over another, as those of an i or a ½ do, are one."""
    glyphs: list[Box] = []
    for mark in sorted(marks):
        if glyphs and glyphs[-1].shared_width(mark) > 0.25 * min(mark.width, glyphs[-1].width):
            glyphs[-1] = bounds([glyphs[-1], mark])
        else:
            glyphs.append(mark)
    return glyphs


def _count(run: list[Box]) -> int:
    """Stars that touch are as wide as several."""
    return sum(max(1, int(glyph.width / glyph.height + 0.3)) for glyph in run)


def _text(characters: list[Character]) -> str:
    return "".join(character.text for character in characters if character.text != " ")


def _in_order(characters: list[Character]) -> list[Character]:
    return sorted(characters, key=lambda character: character.place)


def _is_part_of(fewer: list[Character], characters: list[Character]) -> bool:
    """Whether the characters hold the others, in their order."""
    remaining = iter(_text(characters).casefold())
    return all(sign in remaining for sign in _text(fewer).casefold())
