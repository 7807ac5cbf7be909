"""Which of a block's lines are its rows, where a cell may have several lines."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from refapp.importers.charts.words import names_dice
from refapp.importers.pictures.layout.blocks import Block
from refapp.importers.pictures.layout.lines import (
    Level,
    baseline,
    box_of,
    is_roll,
    is_ruled_between,
    is_sentence,
    is_wordy,
    levels,
    mostly,
)
from refapp.importers.pictures.words import Line, Page


def rows_of(block: Block, page: Page) -> list[list[Line]]:
    """The phrases of each row, from the headings down."""
    tiers = _trimmed(block, page)
    return _rows(tiers, block, page) if len(tiers) > 1 else []


def _is_full(tier: list[Line], block: Block) -> bool:
    usual = median(len(block.filled(other)) for other in block.tiers if len(other) > 1)
    return len({tuple(block.under(phrase)) for phrase in tier}) > 1 and len(block.filled(tier)) >= 0.6 * usual


def _trimmed(block: Block, page: Page) -> list[Level]:
    """From the headings to the end of the last row, without a title or notes that happen to fit."""
    lines = block.tiers
    full = [at for at, line in enumerate(lines) if _is_full(line, block)]
    if not full:
        return []
    while len(full) > 3 and _is_prose_under_rolls(lines[full[-1]], block):
        full.pop()
    end = full[-1] + 1
    while end < len(lines) and _ends_table(lines[end], lines[end - 1], block, page):
        end += 1
    return lines[full[0] : end]


def _is_prose_under_rolls(line: Level, block: Block) -> bool:
    are_rolls = mostly((is_roll(phrase.text) for phrase in block.by_column[0]), 0.6)
    is_word = line[0].text.isalpha() and is_wordy(line[0].text) and block.under(line[0]) == [0]
    return are_rolls and is_word and len(line) > len(block.filled(line))


def _ends_table(line: Level, last: Level, block: Block, page: Page) -> bool:
    """Whether a short line under the last full one is the rest of its cells, or a row with few results."""
    box, above = box_of(line), box_of(last)
    first = block.under(line[0])[:1] == [0]
    if first and not is_wordy(line[0].text) and not is_wordy(last[0].text) and len(line[0].text) < 6:
        return line[0].text[-1].isdigit() or line[0].text[-1] == "+"
    if first and is_roll(last[0].text) and line[0].text[0].isupper():
        return False  # a roll does not go on in a word
    if box.top - above.bottom > 0.95 * page.letter_height or is_ruled_between(above, box, page.horizontals):
        return first and len(line) > 1
    return not first or box.top - above.bottom < 0.2 * page.letter_height or line[0].text[0].islower()


def _rows(tiers: list[list[Line]], block: Block, page: Page) -> list[list[Line]]:
    """Joins the lines of cells that have several."""
    unit = page.letter_height
    steps = [_step(upper, lower, page) for upper, lower in pairwise(tiers)]
    key = key_column(block.by_column)
    starts = [True, *(_starts_row(tier, block, key) for tier in tiers[1:])]
    are_full = [len(block.filled(tier)) > len(block.columns) / 2 for tier in tiers]
    if sum(step.is_ruled for step in steps) >= max(3, 0.6 * sum(are_full)):
        # The rows have lines between them, so a few words with no line above only go on with their cells.
        for at, (step, tier) in enumerate(zip(steps, tiers[1:], strict=True), 1):
            are_words = all(is_wordy(phrase.text) for phrase in tier)
            starts[at] &= step.is_ruled or are_full[at] or not are_words
    usual = median(
        [step.height for step, starts_row in zip(steps, starts[1:], strict=True) if starts_row] or [0]
    )
    ruled = sum(step.is_ruled for step in steps)
    is_all_ruled = ruled >= max(2, 0.6 * (sum(starts) - 1))
    tight = min(2 * unit, usual * (0.97 if is_all_ruled else 0.82))
    rows = [list(tiers[0])]
    for start, end in pairwise([*(at for at, starts_row in enumerate(starts) if starts_row), len(tiers)]):
        # The lines between two rows' starts go to one or the other.
        places = range(start, min(end, len(steps)))
        cut = None
        if end < len(tiers):
            cut = max(reversed(places), key=lambda at: steps[at].parting(unit))
            step = steps[cut]
            is_short = len(block.filled(tiers[end])) < len(block.filled(tiers[start]))
            goes_on = step.goes_on and step.height < 2.2 * unit and (ruled >= 2 or is_short)
            is_close = step.height < tight or goes_on
            if not step.is_ruled and is_close and _wraps(tiers[start], tiers[end], block):
                cut = None
        for at in places:
            if at == cut or steps[at].is_ruled or (steps[at].height > 2.5 * unit and not is_all_ruled):
                rows.append([])
            rows[-1] += tiers[at + 1]
    return rows


@dataclass(frozen=True)
class _Step:
    """From one line to the next."""

    height: float
    is_ruled: bool
    goes_on: bool  # the lower one starts in the middle of a sentence

    def parting(self, unit: float) -> tuple[bool, int]:
        """The greater, the more likely a row ends here."""
        height = self.height - (0.5 * unit if self.goes_on else 0)
        return self.is_ruled, round(height / unit * 4)


def _step(upper: list[Line], lower: list[Line], page: Page) -> _Step:
    above, below = levels(upper)[-1], levels(lower)[0]
    is_ruled = is_ruled_between(box_of(above), box_of(below), page.horizontals)
    goes_on = any(phrase.text[0].islower() and is_wordy(phrase.text) for phrase in below)
    return _Step(baseline(below) - baseline(above), is_ruled, goes_on)


def key_column(columns: list[list[Line]]) -> int:
    """The column that names the rows: the first, unless that holds pictures or names groups of rows."""
    counts = [len(column) for column in columns]
    is_sparse = len(counts) > 2 and counts[0] < 0.6 * min(counts[1], median(counts))
    return 1 if is_sparse and not mostly((is_sentence(phrase.text) for phrase in columns[1]), 0.25) else 0


def _starts_row(phrases: list[Line], block: Block, key: int) -> bool:
    filled = block.filled(phrases)
    figures = {at for p in phrases for at in block.under(p) if not is_wordy(p.text) and p.text[0] != "("}
    if key in filled:
        return len(filled) > 1 or (key in figures and len(phrases[0].text) < 6)
    return len(figures) >= max(2, len(block.columns) / 2)


def _wraps(upper: list[Line], lower: list[Line], block: Block) -> bool:
    """Whether the lower phrases could be second lines. A number does not go on in another number."""
    above = {at: phrase.text for phrase in upper for at in block.under(phrase)}
    pairs = [(above[at], phrase.text) for phrase in lower for at in block.under(phrase) if at in above]
    if 0 not in above and mostly(not is_wordy(second) for _, second in pairs):
        return False  # headings with no corner, and then the first row
    if (
        lower[0].text.lstrip("-+<>≤≥")[:1].isdigit()
        and not is_wordy(lower[0].text)
        and not names_dice(lower[0].text)
    ):
        return False
    if any(
        first[-1].isdigit() and second[-1].isdigit() and second[0].isupper() for first, second in pairs[:1]
    ):
        return False  # "Trench 1" and "Trench 2"
    return all(is_wordy(first) or is_wordy(second) or second[0] == "(" for first, second in pairs)
