"""The second look at a table: each short or empty cell is read again by itself, and the readings vote."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.grid import Cell, Grid, nearest_column
from refapp.importers.pictures.layout.lines import (
    box_of,
    is_wordy,
    join_lines,
    levels,
    text_of,
    with_plain_words,
)
from refapp.importers.pictures.pixels.ink import MIN_CONTRAST, Mark, window
from refapp.importers.pictures.pixels.lettering import UNACCOUNTED
from refapp.importers.pictures.pixels.phrases import USUAL_MARGINS, Margins, SheetReader
from refapp.importers.pictures.words import Line, Page

MAX_SHORT_CHARS = 14
SURE = 0.9
FAIRLY_SURE = 0.6
UNREADABLE = "?"
# The margins and the stretch of each further look. The first is always taken, the rest only in doubt.
LOOKS = ((Margins(0.7, 0.28), 1.25), (Margins(0.3, 0.6), 1.0), (Margins(0.55, 0.2), 0.85))
# Wider, because in a sentence the network loses narrow letters that stand close.
LONG_LOOKS = ((Margins(0.5, 0.3), 1.3), (Margins(0.5, 0.45), 1.7))

_PLAIN = str.maketrans(dict.fromkeys("–—‑_", "-") | {"Ⅰ": "I", "Ⅱ": "II", "Ⅲ": "III", "Ⅳ": "IV", "Ⅴ": "V"})
_SLASH = re.compile(r"(?<=[-\w])[1Il√](?=[-\w])")
_SMALL_CAPITALS = re.compile(r"[A-Z][a-z]+[A-Z]")  # as they are read
_TAILLESS_Y = re.compile(r"(?<=[^\W\daeiouAEIOU])v(?![aeiouy])")
_WORDS = ("II", "III", "No", "no", "or", "El", "All")
_AS_DIGITS = str.maketrans("Il|!iOo", "1111100")
_SAME_SHAPE_IN_BOTH_CASES = str.maketrans("cosuvwxz×", "COSUVWXZX")


@dataclass(frozen=True)
class Reading:
    text: str
    confidence: float


@dataclass(frozen=True)
class Vocabulary:
    """What a table's cells hold, going by those on which the looks agree."""

    spellings: Counter[str]
    patterns: Counter[str]
    has_pairs: bool  # results such as 1/2

    @staticmethod
    def of(cells: list[list[Reading]]) -> "Vocabulary":
        agreed = [_spelling(readings[0].text) for readings in cells if _agree(readings, FAIRLY_SURE)]
        texts = ["".join(reading.text for reading in readings) for readings in cells]
        has_pairs = sum("/" in text for text in texts) >= max(5, 0.3 * len(cells))
        return Vocabulary(Counter(agreed), Counter(map(pattern, agreed)), has_pairs)

    def corrected(self, reading: Reading) -> str:
        """Reads I, l and O as digits where other cells have digits, and 1 as the slash of a pair."""
        text = with_plain_words(reading.text)
        code = re.sub("[lIi]", "1", text)
        if len(text) > 1 and self.spellings[_spelling(code)] > self.spellings[_spelling(text)] + 1:
            return code
        code = text.replace("l", "1")
        if not re.search("[aeiouy]", text) and text not in _WORDS and pattern(code) in self.patterns:
            text = code
        if is_wordy(text) or text in _WORDS or " or " in text:
            return text
        pair = _SLASH.sub("/", text, count=1)
        is_like_others = pattern(pair) in self.patterns or text.startswith("-") or text.endswith("-")
        if self.has_pairs and "/" not in text and not text.isalnum() and is_like_others:
            text = pair
        digits = text.translate(_AS_DIGITS)
        if len(text) > 1 and (reading.confidence > SURE or "o" in text):
            return digits if self.spellings[_spelling(digits)] > self.spellings[_spelling(text)] else text
        return digits if pattern(digits) in self.patterns else text

    def likeness(self, spelling: str) -> float:
        return 1 + 0.5 * min(self.patterns[pattern(spelling)], 1) + 0.5 * min(self.spellings[spelling], 1)


def look_again(grid: Grid, page: Page, reader: SheetReader) -> None:
    """Settles the text of each cell that was read from pixels, and marks it if it stays in doubt."""
    if not grid.is_ruled:
        for row in grid.rows:
            grid.surroundings += _part_tight_cells(row, grid.columns, reader)
    readings = {}
    for cell in dict.fromkeys(grid.cells):
        _drop_stray_dashes(cell, grid, reader.unit)
        if not cell.text:
            _fill_empty(cell, grid, reader)
        if cell.is_typed or not cell.phrases:
            continue
        if any(word in page.side_labels for word in cell.phrases[0].words):
            cell.is_doubtful = cell.phrases[0].confidence < SURE
            continue
        if len(cell.text) <= MAX_SHORT_CHARS and len(levels(cell.phrases)) == 1:
            readings[cell] = _readings(cell, reader)
        else:
            _settle_long(cell, reader)
    vocabulary = Vocabulary.of(list(readings.values()))
    for cell, found in readings.items():
        _vote(cell, found, vocabulary)
        _lower_small_letter(cell, reader.unit)
    _spell_alike(list(readings))
    for cell in grid.cells:
        _check_tails(cell, page)


def _part_tight_cells(row: list[Cell], columns: list[Box], reader: SheetReader) -> list[Line]:
    """Parts figures that reach over several columns where their ink has gaps. Gives the phrases replaced."""
    replaced = []
    for cell in dict.fromkeys(row):
        own = [at for at, other in enumerate(row) if other is cell]
        if (
            len(own) < 2
            or cell.is_typed
            or len(cell.phrases) != 1
            or re.search("[a-z]{2}|[A-Z]{4}", cell.text)
        ):
            continue
        marks = _main_marks(reader.marks_in(cell.phrases[0].box.grown(0, 0.2 * reader.unit)), reader)
        parts = [[mark for mark in marks if nearest_column(mark.box, columns) == at] for at in own]
        boxes = [bounds(mark.box for mark in part) for part in parts if part]
        are_apart = all(after.left - before.right > 0.3 * reader.unit for before, after in pairwise(boxes))
        lines = [line for line in map(reader.read_marks, parts) if line] if all(parts) and are_apart else []
        if len(lines) < len(own):
            cell.is_misplaced = True
            continue
        for at, line in zip(own, lines, strict=True):
            place = cell.box._replace(
                left=line.box.left - reader.unit / 3, right=line.box.right + reader.unit / 3
            )
            row[at] = Cell(place, [line], line.text, upper=cell.upper)
        replaced += cell.phrases
    return replaced


def _drop_stray_dashes(cell: Cell, grid: Grid, unit: float) -> None:
    """A dash at the rim of a cell that has other text is a piece of a line."""
    inside = cell.box.grown(-0.45 * unit)
    kept = [p for p in cell.phrases if p.text != "-" or p.is_typed or inside.holds(p.box)]
    if 0 < len(kept) < len(cell.phrases) and grid.is_ruled:
        grid.surroundings += cell.phrases
        cell.phrases, cell.text = kept, text_of(kept)


def _settle_long(cell: Cell, reader: SheetReader) -> None:
    settled = [_settled_line(phrase, reader) for line in levels(cell.phrases) for phrase in line]
    cell.text = with_plain_words(join_lines(reading.text for reading in settled))
    cell.is_doubtful = any(reading.confidence < FAIRLY_SURE for reading in settled)


def _settled_line(phrase: Line, reader: SheetReader) -> Reading:
    """A line with an unsure letter is read again, until two looks agree on its wording."""
    found = [Reading(phrase.text, min(word.confidence for word in phrase.words))]
    if phrase.is_typed or found[0].confidence > SURE:
        return found[0]
    if phrase.text in ("-", "•"):
        return Reading(phrase.text, 1)
    if any(_SMALL_CAPITALS.search(word.text) and word.confidence < FAIRLY_SURE for word in phrase.words):
        return found[0]  # every look would misread them alike
    for margins, stretch in LONG_LOOKS:
        found.append(_read(reader, phrase.box, margins, stretch))
        alike = [reading for reading in found if _wording(reading.text) == _wording(found[-1].text)]
        best = max(alike, key=lambda reading: reading.confidence)
        # Two looks may share a mistake, but seldom if neither is outdone by a much surer one.
        is_outdone = best.confidence < max(reading.confidence for reading in found) - 0.2
        is_unanimous = len(alike) > len(LONG_LOOKS) and best.confidence >= UNACCOUNTED
        if is_unanimous or (len(alike) > 1 and best.confidence > UNACCOUNTED and not is_outdone):
            return Reading(best.text, SURE)
    surest = max(found, key=lambda reading: reading.confidence)
    return Reading(surest.text, surest.confidence if surest.confidence > SURE else 0)


def _wording(text: str) -> str:
    """Without what a reader does not notice: spaces, capitals, and stops that are not within a figure."""
    return re.sub(r"[\s'\"‘’“”•]|[.,:;](?!\d)", "", with_plain_words(_tidy(text))).casefold()


def _fill_empty(cell: Cell, grid: Grid, reader: SheetReader) -> None:
    """Looks for marks that were passed over, and among short cells also for print too faint to leave any."""
    unit = reader.unit
    row = next(row for row in grid.rows if cell in row)
    phrases = [phrase for other in row for phrase in other.phrases]
    if not phrases:
        return
    level = box_of(phrases)
    if level.height > 1.6 * unit:  # some cells have two lines, so the nearest one says where to look
        nearest = min(
            (other for other in row if other.phrases), key=lambda other: abs(other.box.x - cell.box.x)
        )
        level = box_of(nearest.phrases)
    column = grid.columns[row.index(cell)]
    place = Box(cell.box.left, level.top, cell.box.right, level.bottom).grown(-0.2 * unit, 0.1 * unit)
    marks = _main_marks(reader.marks_in(place), reader)
    is_icon = any(mark.box.height > 1.7 * unit for mark in marks)
    is_blank = not marks and reader.ink.contrast[window(place)].max(initial=0) <= MIN_CONTRAST * 0.7
    if is_icon or is_blank or any(phrase.box.overlaps(place) for phrase in grid.phrases):
        return
    is_among_short = column.width < 5 * unit and level.height < 1.6 * unit
    line = reader.read_marks(marks) if marks else None
    if line and (line.confidence > SURE or (is_among_short and line.confidence > FAIRLY_SURE)):
        cell.phrases, cell.text = [line], line.text
    elif is_among_short:
        place = Box(column.left, level.top, column.right, level.bottom)
        if marks or reader.ink.contrast[window(place)].max(initial=0) > MIN_CONTRAST * 0.7:
            guess = _read(reader, place, USUAL_MARGINS)
            if marks or guess.confidence > FAIRLY_SURE:
                cell.text, cell.is_doubtful = guess.text or UNREADABLE, True


def _read(reader: SheetReader, box: Box, margins: Margins, stretch: float = 1) -> Reading:
    characters = reader.read_box(box, margins, stretch)
    confidence = min((c.confidence for c in characters if c.text != " "), default=0.0)
    return Reading(_tidy("".join(character.text for character in characters)), confidence)


def _main_marks(marks: list[Mark], reader: SheetReader) -> list[Mark]:
    """Without specks, and without what is faint beside the rest."""
    large = [mark for mark in marks if max(mark.box.width, mark.box.height) > 0.22 * reader.unit]
    floor = max([0.2 * reader.usual_contrast, *(0.5 * mark.contrast for mark in large)])
    return [mark for mark in large if mark.contrast >= floor]


def _readings(cell: Cell, reader: SheetReader) -> list[Reading]:
    found = [
        Reading(_tidy(cell.text), min(word.confidence for phrase in cell.phrases for word in phrase.words))
    ]
    box = box_of(cell.phrases)
    marks = _main_marks(reader.marks_in(box.grown(0.55 * reader.unit, 0.15 * reader.unit)), reader)
    marks = [
        mark
        for mark in marks
        if cell.box.holds(mark.box) and mark.box.height < 1.6 * max(box.height, reader.unit)
    ]
    shape = reader.shape(marks) if marks else None
    if shape == "•" and marks[0].box.height > 0.5 * reader.unit:  # so is an x, once it is blurred
        letters = _read(reader, marks[0].box, USUAL_MARGINS).text
        shape = None if letters in ("x", "X", "×", "*", "+") else shape
        found = [Reading(letters, FAIRLY_SURE)] if shape is None else found
    if shape:
        is_disputed = found[0].text.isalnum() and found[0].confidence > SURE
        return [found[0] if is_disputed else Reading(shape, 1), Reading(shape, 1)]
    if marks:  # a sign or a star may have been left out
        ink = bounds(mark.box for mark in marks)
        box = Box(min(box.left, ink.left), box.top, max(box.right, ink.right), box.bottom)
    for margins, stretch in LOOKS:
        found.append(_read(reader, box, margins, stretch))
        if _agree(found, SURE):
            break
    return found


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"[.…]{2,}|…", "...", text.translate(_PLAIN)).split())


def _spelling(text: str) -> str:
    """Equal for readings that differ in nothing that matters."""
    if text.replace(" ", "").isalpha() and len(text) > 4:
        return text.replace(" ", "").upper()
    return re.sub(r"(?<!\d) | (?!\d)", "", text).translate(_SAME_SHAPE_IN_BOTH_CASES)


def pattern(text: str) -> str:
    """ "2(3)" and "10(4)" are both "9(9)"."""
    return re.sub(r"[^\W\d]+", "A", re.sub(r"\d+", "9", _spelling(text)))


def _agree(readings: list[Reading], confidence: float) -> bool:
    spellings = {_spelling(reading.text) for reading in readings}
    return len(spellings) == 1 and min(reading.confidence for reading in readings) > confidence


def _vote(cell: Cell, readings: list[Reading], vocabulary: Vocabulary) -> None:
    """A reading weighs more the surer it is, and the more it is like the table's other cells."""
    votes: dict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        if text := vocabulary.corrected(reading):
            votes[_spelling(text)].append(Reading(text, reading.confidence))
    if not votes:
        cell.text, cell.is_doubtful = UNREADABLE, True
        return
    weights = {
        spelling: vocabulary.likeness(spelling) * sum(vote.confidence**2 for vote in votes[spelling])
        for spelling in votes
    }
    best = max(weights, key=lambda spelling: weights[spelling])
    surest = max(votes[best], key=lambda vote: vote.confidence)
    is_guess = "/" in best and not any("/" in reading.text for reading in readings)
    is_close = len(votes[best]) < 2 or weights[best] < 0.78 * sum(weights.values())
    if vocabulary.has_pairs and "/" not in best and re.fullmatch(r"\w[1Il7]\w", best):
        is_guess = True
    needed = SURE if vocabulary.likeness(best) == 1 and len(votes) > 1 else FAIRLY_SURE
    if len(votes[best]) > len(LOOKS) and is_wordy(best) and not any(map(str.isdigit, best)):
        needed = UNACCOUNTED  # a name that every look spells alike
    cell.text = surest.text
    cell.confidence = (
        surest.confidence * weights[best] / sum(weights.values()) if any(weights.values()) else 0
    )
    cell.is_doubtful = is_guess or is_close or surest.confidence < needed


def _check_tails(cell: Cell, page: Page) -> None:
    """A line close under a word hides the tail of its y, which leaves a v where none could be spoken."""
    if cell.phrases and not cell.is_typed and _TAILLESS_Y.search(cell.text):
        box = box_of(cell.phrases)
        under = box._replace(top=box.bottom, bottom=box.bottom + page.letter_height / 2)
        if any(map(under.overlaps, page.horizontals)):
            cell.is_doubtful = True


def _lower_small_letter(cell: Cell, unit: float) -> None:
    """Alone, an x differs from an X only in its height."""
    if len(cell.text) == 1 and cell.text.lower().translate(_SAME_SHAPE_IN_BOTH_CASES).isupper():
        is_small = cell.phrases[0].box.height < 0.84 * unit
        cell.text = _spelling(cell.text).lower() if is_small else _spelling(cell.text)


def _spell_alike(cells: list[Cell]) -> None:
    """Results that differ only in their spaces are one result."""
    ways: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in cells:
        ways[_spelling(cell.text)][cell.text] += 1
    for cell in cells:
        cell.text = ways[_spelling(cell.text)].most_common(1)[0][0]
