"""Reads a straight sheet as phrases: runs of words with no wide gap or ruled line between them.

The network that outlines text joins neighbouring cells, and misses lone digits and dashes. So its outlines
only say which marks belong on one line. The ink decides where a phrase starts and ends.
"""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.lines import is_wordy, phrases_of
from refapp.importers.pictures.layout.spacing import with_wide_spaces
from refapp.importers.pictures.pixels import networks
from refapp.importers.pictures.pixels.dice_faces import find_dice_faces
from refapp.importers.pictures.pixels.drawings import find_icons, is_text, without_false_lines
from refapp.importers.pictures.pixels.ink import Ink, Mark, window
from refapp.importers.pictures.pixels.lettering import GUESSED, Lettering
from refapp.importers.pictures.pixels.networks import Character, Pixels
from refapp.importers.pictures.pixels.runs import gaps_in, joined_runs, line_box, without_specks, words_of
from refapp.importers.pictures.words import Line, Page, Word

MIN_STRAY_CONTRAST = 0.27  # as a share of the sheet's usual contrast; fainter marks are background
# For marks that the detector missed, in heights of a letter:
ABOVE_LINE = 0.1  # how far above its line a mark's middle may lie
ADJOINING_GAP = 0.45  # the widest gap between a mark and the run that it belongs to
ADJOINING_HEIGHT = 1.3  # a taller mark is a rule or a drawing
LONE_MARK_GAP = 0.6  # marks nearer to each other than this make one run
MAX_LETTER_GAP = 0.5  # a wider one lies between words or cells
MAX_STRAY_MARKS = 1500
MIN_CONFIDENCE = GUESSED  # a figure is kept though its footnote sign is a guess
SURE_STRAY = 0.8  # of what lies outside every outline


@dataclass(frozen=True)
class Margins:
    """Around a phrase when it is read, in letter heights."""

    across: float
    down: float


USUAL_MARGINS = Margins(0.45, 0.42)


class SheetReader:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        side = round(max(pixels.shape[:2]) * 0.7)
        corners = networks.find_outlines(pixels, side)
        self.outlines = [Box(*c.min(axis=0).tolist(), *c.max(axis=0).tolist()) for c in corners]
        self.ink = Ink(pixels, self.outlines or [Box(0, 0, 36, 36)])
        self.unit = self.ink.letter_height
        self._middles = np.array([(mark.box.x, mark.box.y) for mark in self.ink.marks]).reshape(-1, 2)

    @cached_property
    def usual_contrast(self) -> float:
        return median([mark.contrast for box in self.outlines for mark in self.marks_in(box)] or [255])

    @cached_property
    def letter_gap(self) -> float:
        """The usual one, in heights of a letter."""
        lines = filter(None, map(self.marks_in, self.outlines))
        gaps = [(end - start) / self.unit for marks in lines for start, end in gaps_in(marks)]
        return median([gap for gap in gaps if gap < MAX_LETTER_GAP] or [MAX_LETTER_GAP])

    def read(self, typed: Sequence[Line] = ()) -> Page:
        """`typed` are the phrases that a PDF states. Only the rest of the sheet is read."""
        side_labels = list(filter(None, map(self._side_label, self.outlines)))
        faces = find_dice_faces(self.pixels, self.unit)
        exact = [*typed, *self._rolls(faces)]
        known = [*faces, *(phrase.box.grown(self.unit / 2, self.unit / 2) for phrase in exact)]
        taken = {
            mark for box in [*known, *(label.box for label in side_labels)] for mark in self.marks_in(box)
        }
        taken |= self._dashes_of_lines()
        runs = self._outlined_runs(taken)
        strays = self._stray_runs(runs, taken, [phrase.box for phrase in exact])
        letters = [*known, *(line_box(run) for run in runs if not self.shape(run))]
        read = [
            *(
                line
                for line in self._read_runs(runs, letters)
                if line.confidence >= MIN_CONFIDENCE or is_wordy(line.text)
            ),
            *(line for line in self._read_runs(strays, letters) if line.confidence >= SURE_STRAY),
        ]
        if len(read) < len(typed) / 3:  # the odd letters that a typed page does not state are parts of icons
            read = [line for line in read if line.text in ("-", "•") or len(line.text) > 10]
        return self._page([*exact, *_without_echoes(read, self.unit)], side_labels)

    def _page(self, lines: list[Line], side_labels: list[Word]) -> Page:
        unit = self.unit
        labels = [Line((label,)) for label in side_labels]
        icons = find_icons(self.ink, lines + labels, self.usual_contrast)
        lines = [line for line in lines if not _is_on_icon(line, icons, unit)]
        words = [word.box for line in lines for word in line.words if word.confidence > SURE_STRAY]
        horizontals = without_false_lines(self.ink.horizontals, words, icons, unit, margin=-1)
        turned = without_false_lines(
            _turned(self.ink.verticals), _turned(words), _turned(icons), unit, margin=unit / 4
        )
        verticals = _turned(turned)
        phrases = [phrase for line in lines for phrase in phrases_of(line.words, verticals)]
        phrases = with_wide_spaces(phrases, verticals, unit)
        return Page(phrases, unit, horizontals, verticals, side_labels, icons, self.ink.frames)

    def _dashes_of_lines(self) -> set[Mark]:
        """The pieces of dashed upright lines, which would be read as ones."""
        lines = [line for line in self.ink.verticals if line.height > 6 * self.unit]
        return {
            mark
            for line in lines
            for mark in self.marks_in(line)
            if mark.box.width < 0.25 * self.unit and abs(mark.box.x - line.x) < 0.12 * self.unit
        }

    def _read_runs(self, runs: list[list[Mark]], letters: list[Box]) -> list[Line]:
        return list(
            filter(None, (self.read_marks(run) for run in runs if not self._is_remnant(run, letters)))
        )

    def _rolls(self, faces: dict[Box, int]) -> list[Line]:
        """Faces that nearly touch are one heading, such as "1,2"."""
        words: list[Word] = []
        for face in sorted(faces, key=lambda face: face.left):
            word = Word(str(faces[face]), face.grown(0, (self.unit - face.height) / 2), is_typed=True)
            for at, before in enumerate(words):
                if before.box.grown(0.4 * self.unit, 0).overlaps(word.box):
                    words[at] = Word(
                        f"{before.text},{word.text}", bounds([before.box, word.box]), is_typed=True
                    )
                    break
            else:
                words.append(word)
        return [Line((word,)) for word in words]

    def marks_in(self, box: Box) -> list[Mark]:
        x, y = self._middles.T
        inside = (x >= box.left) & (x <= box.right) & (y >= box.top) & (y <= box.bottom)
        return [self.ink.marks[index] for index in np.flatnonzero(inside)]

    def _side_label(self, box: Box) -> Word | None:
        if box.height < 1.3 * box.width or box.height < 2.2 * self.unit:
            return None
        turned = (np.ascontiguousarray(np.rot90(self.pixels[window(box)], turns)) for turns in (1, 3))
        readings = [networks.read_strip(strip) for strip in turned]
        best = max(readings, key=lambda characters: sum(c.confidence**4 for c in characters))
        letters = {c.text for c in best if c.text.isalpha() and c.confidence > 0.9}
        return (
            Word("".join(c.text for c in best).strip(), box, min(c.confidence for c in best))
            if len(letters) >= 3
            else None
        )

    def _outlined_runs(self, taken: set[Mark]) -> list[list[Mark]]:
        """The marks within the outlines. Where two overlap, a mark goes to the one it is more level with."""
        owners: dict[Mark, Box] = {}
        for box in self.outlines:
            if box.height > 2.8 * self.unit and box.height > 1.6 * box.width:
                continue  # a column of digits, which are found as strays
            for mark in self.marks_in(box.grown(0, -0.12 * box.height)):
                is_nearer = mark not in owners or abs(box.y - mark.box.y) < abs(owners[mark].y - mark.box.y)
                if mark not in taken and is_nearer and mark.box.height < 1.15 * box.height:
                    owners[mark] = box
        by_outline: dict[Box, list[Mark]] = {}
        for mark, box in owners.items():
            by_outline.setdefault(box, []).append(mark)
        taken.update(owners)
        runs = [run for marks in by_outline.values() for run in self._runs(self._in_line(marks))]
        joined = joined_runs([run for run in runs if not self._is_speck(run)], self.unit)
        return [part for run in joined for part in self._parted_at_lines(run) if not self._is_speck(part)]

    def _parted_at_lines(self, marks: list[Mark]) -> list[list[Mark]]:
        box = bounds(mark.box for mark in marks)
        crossing = [
            line.x
            for line in self.ink.verticals
            if line.top < box.top and line.bottom > box.bottom and box.left < line.x < box.right
        ]
        spaces = [(start, end) for start, end in gaps_in(marks) if end - start > 0.35 * self.unit]
        cuts = sorted(x for x in crossing if any(start <= x <= end for start, end in spaces))
        parts: dict[int, list[Mark]] = {}
        for mark in marks:
            parts.setdefault(bisect(cuts, mark.box.x), []).append(mark)
        return list(parts.values())

    def _in_line(self, marks: list[Mark]) -> list[Mark]:
        """Without specks, and without underlines or slivers of shading, which would join its words."""
        marks = without_specks(marks)
        letters = [mark for mark in marks if mark.box.height > 0.5 * self.unit]
        if not letters:
            return marks
        line = line_box(letters)
        return [
            mark
            for mark in marks
            if mark in letters or mark.box.width < 0.8 * line.height or line.top < mark.box.y < line.bottom
        ]

    def _runs(self, marks: list[Mark]) -> list[list[Mark]]:
        """The marks of one line, parted at wide gaps."""
        size = max(self.unit, line_box(marks).height)
        runs: list[list[Mark]] = []
        right = -np.inf
        for mark in sorted(marks, key=lambda mark: mark.box.left):
            if mark.box.left - right > 1.1 * size:
                runs.append([])
            runs[-1].append(mark)
            right = max(right, mark.box.right)
        return runs

    def _is_speck(self, marks: list[Mark]) -> bool:
        box = bounds(mark.box for mark in marks)
        return max(box.width, box.height) < 0.22 * self.unit

    def _is_remnant(self, marks: list[Mark], letters: list[Box]) -> bool:
        """A "dash" that is the end of a ruled line, or the tail or underline of a letter."""
        box = bounds(mark.box for mark in marks)
        if box.height > 0.45 * self.unit:
            return False
        near = box.grown(0, 0.45 * self.unit)
        lines = [line.grown(self.unit, 0) for line in self.ink.horizontals if line.height < self.unit]
        is_tail = any(near.overlaps(other) and not other.holds(box) for other in letters)
        return is_tail or any(line.holds(box) for line in lines)

    def _stray_runs(self, runs: list[list[Mark]], taken: set[Mark], typed: list[Box]) -> list[list[Mark]]:
        """Marks outside every outline. One that adjoins a run, as a minus sign may, is added to that run."""
        unit = self.unit
        strays = [
            mark
            for mark in self.ink.marks
            if mark not in taken
            and mark.contrast > MIN_STRAY_CONTRAST * self.usual_contrast
            and self._could_be_character(mark)
        ]
        boxes = [line_box(run) for run in runs]
        lone = []
        for mark in sorted(strays, key=lambda mark: -mark.contrast)[:MAX_STRAY_MARKS]:
            level = [
                at for at, box in enumerate(boxes) if box.top - ABOVE_LINE * unit < mark.box.y < box.bottom
            ]
            beside = [at for at in level if boxes[at].shared_width(mark.box) > -ADJOINING_GAP * unit]
            if beside:
                if mark.box.height < ADJOINING_HEIGHT * max(boxes[beside[0]].height, unit):
                    runs[beside[0]].append(mark)
            elif level or any(box.top < mark.box.y < box.bottom for box in typed):
                lone.append([mark])
        return [run for run in joined_runs(lone, LONE_MARK_GAP * unit) if self._stands_clear(run)]

    def _could_be_character(self, mark: Mark) -> bool:
        box = mark.box
        return box.height < 1.7 * self.unit and 0.22 * self.unit < max(box.width, box.height) < 4 * self.unit

    def _stands_clear(self, run: list[Mark]) -> bool:
        """A character has plain background around it, and a piece of a drawing does not."""
        box = bounds(mark.box for mark in run)
        near = self.ink.contrast[window(box.grown(0.4 * self.unit, 0.25 * self.unit))]
        rim = np.concatenate([near[0], near[-1], near[:, 0], near[:, -1]])
        return bool(np.percentile(rim, 90) < 0.3 * max(mark.contrast for mark in run))

    def read_marks(self, marks: list[Mark]) -> Line | None:
        """The words that the marks of one line spell."""
        box = line_box(marks)
        if shape := self.shape(marks):
            return Line((Word(shape, box.grown(0, (self.unit - box.height) / 2)),))
        if box.height < 0.4 * self.unit and len(marks) == 1:
            return None
        characters = self.read_box(box, USUAL_MARGINS)
        words = words_of(characters, marks, box)
        return Line(tuple(words)) if words else None

    def shape(self, marks: list[Mark]) -> str | None:
        """A lone dash or dot, which the network cannot read without letters beside it."""
        box = bounds(mark.box for mark in marks)
        is_solid = sum(mark.fill * mark.box.width for mark in marks) > 0.55 * box.width
        is_flat = (
            is_solid and box.height < 0.42 * self.unit and box.width > 1.25 * box.height and len(marks) <= 3
        )
        is_round = len(marks) == 1 and 0.75 < box.width / box.height < 1.33 and marks[0].fill > 0.68
        if len(marks) == 2 and marks[0].box.shared_width(marks[1].box) > 0.6 * box.width:
            return None  # an equals sign
        if not (is_flat or (is_round and box.height < 0.75 * self.unit)):
            return None
        # The rest of a faint digit would show above or below.
        strength = self.ink.contrast[window(box.grown(0, 0.55 * self.unit - box.height / 2))].max(axis=1)
        if (
            np.count_nonzero(strength > 0.45 * max(mark.contrast for mark in marks))
            > box.height + 0.15 * self.unit
        ):
            return None
        return "-" if is_flat else "•"

    def read_box(self, box: Box, margins: Margins, stretch: float = 1.0) -> list[Character]:
        """The characters in a box, each with its place on the sheet."""
        size = max(box.height, 0.85 * self.unit)
        area = Box(box.left, box.bottom - size, box.right, box.bottom)
        marks = without_specks(self.marks_in(area.grown(0, 0.15 * size)))
        strip = area.grown(margins.across * size, margins.down * size)
        return Lettering(self.ink, [mark.box for mark in marks], area, self.letter_gap).read(strip, stretch)


def _turned(boxes: list[Box]) -> list[Box]:
    return [box.transposed() for box in boxes]


def _without_echoes(lines: list[Line], unit: float) -> list[Line]:
    """Loose pieces of a line's letters may be read a second time, as a shorter line within it."""
    reaches = [line.box.grown(0.2 * unit) for line in lines]
    return [
        line
        for line in lines
        if not any(reach.contains(line.box, 0) and reach.width > line.box.width + unit for reach in reaches)
    ]


def _is_on_icon(line: Line, icons: list[Box], unit: float) -> bool:
    """Such as the factors on a counter, which say nothing by themselves."""
    is_label = is_wordy(line.text) and is_text(line)
    return not is_label and any(icon.contains(line.box, unit / 4) for icon in icons)
