"""Puts the text into a lattice and corrects it: faint lines are missed, and stains pass for lines."""

from bisect import bisect
from dataclasses import replace
from itertools import groupby, pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.grid import Cell, cell_of
from refapp.importers.pictures.layout.lines import (
    Level,
    box_of,
    heads_rolls,
    is_roll,
    is_wordy,
    levels,
    names_table,
    text_of,
)
from refapp.importers.pictures.layout.ruled.lattice import Lattice
from refapp.importers.pictures.words import Line, Page, Word

Rows = list[list[Cell]]


def filled_rows(lattice: Lattice, page: Page) -> Rows:
    lattice = _with_unruled_rows(lattice, page)
    cells = [cell for cell in lattice.cells if not _is_several(cell, lattice, page)]
    places = _joined_by_phrases(replace(lattice, cells=cells), page).places()

    def place_of(word: Word) -> Box | None:
        row, column = bisect(lattice.floors, word.box.y) - 1, bisect(lattice.sides, word.box.x) - 1
        return places[row][column] if 0 <= row < len(places) and 0 <= column < len(places[0]) else None

    held: dict[Box, list[Line]] = {place: [] for row in places for place in row}
    for phrase in page.phrases:
        for place, group in groupby(phrase.words, key=place_of):
            words = tuple(group)
            if place:
                held[place].append(phrase if words == phrase.words else Line(words))
    filled = {place: cell_of(place, phrases) for place, phrases in held.items()}
    return [[filled[place] for place in row] for row in places]


def with_headings(lattice: Lattice, others: list[Box], page: Page) -> Lattice:
    """The headings may stand above the lines, each over its own column."""
    unit = page.letter_height
    box = lattice.box
    above = box._replace(top=box.top - 7 * unit, bottom=box.top)
    phrases = [
        p for p in page.phrases if above.holds(p.box) and not any(other.holds(p.box) for other in others)
    ]
    top = box.top
    columns: set[int | None] = set()
    for line in levels(phrases)[::-1]:
        own = [_column_of(phrase, lattice, unit) for phrase in line]
        is_close = top - box_of(line).bottom < (1.1 if columns else 2) * unit
        is_caption = len(line) == 1 and own != [0] and len(columns) == len(lattice.sides) - 1
        if None in own or not is_close or is_caption or any(names_table(phrase.text) for phrase in line):
            break
        top = box_of(line).top
        columns.update(own)
    if len(columns) < max(2, 0.7 * (len(lattice.sides) - 1)):
        return lattice
    return replace(lattice, floors=[top - unit / 4, *lattice.floors])


def _column_of(phrase: Line, lattice: Lattice, unit: float) -> int | None:
    """None if it reaches over several."""
    left, right = phrase.box.left + unit / 2, phrase.box.right - unit / 2
    first, last = bisect(lattice.sides, left), bisect(lattice.sides, right)
    return bisect(lattice.sides, phrase.box.x) - 1 if first >= last else None


def _with_unruled_rows(lattice: Lattice, page: Page) -> Lattice:
    """Each roll in the first column starts a row, though the line above it is missing or too faint to see."""
    first = lattice.box._replace(right=lattice.sides[1])
    names = levels(phrase for phrase in page.phrases if first.holds(phrase.box))
    floors = [
        (upper[0].box.bottom + lower[0].box.top) / 2
        for upper, lower in pairwise(names)
        if (is_roll(text_of(upper)) or heads_rolls(text_of(upper)))
        and is_roll(text_of(lower))
        and bisect(lattice.floors, upper[0].box.y) == bisect(lattice.floors, lower[0].box.y)
    ]
    inside = [phrase.box for phrase in page.phrases if lattice.box.holds(phrase.box)]
    clear = [y for y in floors if not any(box.top < y < box.bottom for box in inside)]
    return replace(lattice, floors=sorted(lattice.floors + clear))


def _joined_by_phrases(lattice: Lattice, page: Page) -> Lattice:
    """Where words run on across the side of a cell, it is only the edge of an icon or a stain."""
    places = {place for row in lattice.places() for place in row}
    cells = lattice.cells
    for phrase in page.phrases:
        if is_wordy(phrase.text) and len(phrase.words) > 1 and lattice.box.holds(phrase.box):
            torn = [place for place in places if any(place.holds(word.box) for word in phrase.words)]
            if len(torn) > 1:
                whole = bounds(torn)
                cells = [*(cell for cell in cells if not whole.holds(cell)), whole]
    return replace(lattice, cells=cells)


def _is_several(merged: Box, lattice: Lattice, page: Page) -> bool:
    """Whether a faint line was missed: the text of a merged cell keeps to its places, with room between."""
    unit = page.letter_height
    sides = [x for x in lattice.sides if merged.left + unit < x < merged.right - unit]
    floors = [y for y in lattice.floors if merged.top + unit < y < merged.bottom - unit]
    if not sides and not floors:
        return False
    phrases = [phrase for phrase in page.phrases if merged.holds(phrase.box)]
    inside = merged.grown(-unit, 0)
    if any(
        abs(line.y - y) < unit / 2 and line.shared_width(inside) > 2 * unit
        for y in floors
        for line in page.horizontals
    ):
        return True
    used = {(bisect(sides, phrase.box.x), bisect(floors, phrase.box.y)) for phrase in phrases}
    if sum(is_roll(phrase.text) or phrase.text == "-" for phrase in phrases) > max(2, len(phrases) / 2):
        return True
    are_figures = bool(phrases) and not sides and not any(is_wordy(phrase.text) for phrase in phrases)
    if are_figures and len(floors) > 2 and (len(used) > 1 or box_of(phrases).y > merged.y + 2 * unit):
        return True  # a column of blanks, with a few results
    is_full = len(used) > 0.75 * (max(len(sides), len(floors)) + 1)
    is_one_name = len(used) < len(phrases) and not any(is_roll(phrase.text) for phrase in phrases)
    goes_on = any(phrase.text[0].islower() and is_wordy(phrase.text) for phrase in phrases)
    if not is_full or is_one_name or goes_on:
        return False
    if any(phrase.box.left < x < phrase.box.right for phrase in phrases for x in sides):
        return False
    room = 0.4 * unit if any(len(phrase.text) > 6 for phrase in phrases) else 0
    return not any(phrase.box.top - room < y < phrase.box.bottom + room for phrase in phrases for y in floors)


def is_fragment(lattice: Lattice, page: Page) -> bool:
    """Whether rows go on below the lattice, or above it past a line of headings."""
    unit = page.letter_height
    box = lattice.box
    pitch = min(lower - upper for upper, lower in pairwise(lattice.floors))

    def rows_in(top: float, bottom: float) -> list[Level]:
        area = Box(box.left, top, box.right, bottom)
        rows = []
        for line in levels(phrase for phrase in page.phrases if area.holds(phrase.box)):
            own = {_column_of(phrase, lattice, unit) for phrase in line}
            is_full = None not in own and len(own) >= max(2, 0.7 * (len(lattice.sides) - 1))
            if is_full and not heads_rolls(line[0].text):
                rows.append(line)
        return rows

    above = rows_in(box.top - 2 * pitch, box.top)
    is_roll_above = any(
        is_roll(line[0].text) and len(line) == len(lattice.sides) - 1 and not _is_scale(line)
        for line in above
    )
    return bool(rows_in(box.bottom, box.bottom + pitch)) or len(above) > 1 or is_roll_above


def _is_scale(line: Level) -> bool:
    return len({phrase.text for phrase in line}) == len(line) > 3
