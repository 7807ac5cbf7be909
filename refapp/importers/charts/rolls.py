"""Which dice a chart is read with, from its corner or else from the rolls that it lists."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from refapp.engine.charts.headings import Range
from refapp.engine.dice import read_dice
from refapp.errors import PackError
from refapp.importers.chart_text.dice import NAMED_DICE, DiceHints, dice_mentioned
from refapp.importers.draft import Choice, ImportRefused, Question

USUAL = ("d6", "2d6", "d10", "d10 from 0", "d12", "3d6", "d20", "d66", "d100", "d100 from 0")
# Rows of a d6 chart run about this far for modifiers. Beyond it, larger dice are as likely.
D6_FIRST_ROWS, D6_LAST_ROWS = range(-3, 2), range(6, 9)
FIRST_ROW_OF_A_SHORT_2D6 = 5  # three missing rows are no accident
MIN_SHARE_OF_D66_ROLLS = 0.9

LIKE_A_MODIFIED_D6 = ("d10", "d10 from 0", "d12")
FROM_0 = re.compile(r"from 0|\b0+ ?[-–] ?99?\b")
_MODIFIED = re.compile(r"\b(?:adjusted|modified|final|net)\b")
_TWO_DICE = re.compile(r"\bdr ?\(2\)|\b(?:2|two) dice\b")


@dataclass(frozen=True)
class Roll:
    text: str
    reason: str
    doubt: str | None = None
    others: Sequence[str] = USUAL  # the dice that would fit too, where there is a doubt


@dataclass(frozen=True)
class ListedRolls:
    """The rolls that a chart lists."""

    ranges: Sequence[Range]

    @property
    def printed(self) -> list[int]:
        """Every number that is printed, so 2 and 4 for "2-4"."""
        return sorted({int(end) for span in self.ranges for end in (span.low, span.high) if end is not None})

    @property
    def span(self) -> tuple[int, int]:
        return self.printed[0], self.printed[-1]

    @property
    def in_words(self) -> str:
        low, high = self.span
        return f"the rolls run from {low} to {high}"

    @property
    def open_ends(self) -> tuple[bool, bool]:
        return any(span.low is None for span in self.ranges), any(span.high is None for span in self.ranges)

    @property
    def in_base_six(self) -> bool:
        """Whether these are the rolls of a d66, in which 21 follows 16."""
        legal = all(is_d66_roll(end) for end in self.printed)
        jumps = any(low % 10 == 6 and high == low + 5 for low, high in pairwise(self.printed))
        return legal and (jumps or self.span == (11, 66))

    @property
    def mostly_base_six(self) -> bool:
        """Like `in_base_six`, but allows a misprint or two, so that they can be reported."""
        ends = [int(end) for span in self.ranges for end in (span.low, span.high) if end is not None]
        possible = [end for end in ends if is_d66_roll(end)]
        if len(possible) == len(ends) or len(possible) < len(ends) * MIN_SHARE_OF_D66_ROLLS:
            return self.in_base_six
        return ListedRolls([Range(end, end) for end in possible]).in_base_six

    def covers(self, roll: str) -> bool:
        """Whether every result of these dice has a row."""
        least, most = read_dice(roll).ends
        (low, high), (open_below, open_above) = self.span, self.open_ends
        return (open_below or low <= least) and (open_above or high >= most)

    def is_within_reach(self, roll: str) -> bool:
        """Whether modifiers could bring these dice to the last row. They seldom treble a roll."""
        return self.span[1] <= 3 * read_dice(roll).ends[1]

    def rows_reached(self, roll: str) -> int:
        """By these dice, with no modifier."""
        least, most = read_dice(roll).ends
        return sum(any(map(span.holds, range(least, most + 1))) for span in self.ranges)

    def exact_dice(self) -> list[str]:
        """The usual dice whose lowest and highest results are those of the chart."""
        return [roll for roll in USUAL if read_dice(roll).ends == self.span]


def is_d66_roll(number: int) -> bool:
    return 11 <= number <= 66 and 1 <= number % 10 <= 6


def dice_question(cause: str, possible: Sequence[str] = USUAL) -> Question:
    choices = [Choice(roll, {"roll": roll}) for roll in possible]
    return Question(f"{cause} Which dice are rolled?", choices, "roll")


def given_roll(text: str) -> Roll:
    try:
        read_dice(text)
    except PackError as mistake:
        raise ImportRefused(f"--roll: {mistake}") from mistake
    return Roll(" ".join(text.casefold().split()), "as --roll says")


@dataclass(frozen=True)
class _Candidates:
    """The dice that a chart may be for, in three ever narrower lists."""

    possible: list[str]  # by its rolls
    worded: list[str]  # and by "die" or "dice" in its corner
    hinted: list[str]  # and by what is known from outside it
    source: str  # of that knowledge, for the report
    has_several: bool  # its corner says "dice"

    @classmethod
    def of(cls, listed: ListedRolls, words: str, hints: DiceHints) -> "_Candidates":
        named = [roll for roll in USUAL if dice_mentioned(roll) == dice_mentioned(hints.text)]
        fitting = [
            roll for roll in USUAL if listed.covers(roll) and (roll in named or listed.is_within_reach(roll))
        ]
        possible = worded = [roll for roll in fitting if roll != "d66"]
        said = set(re.findall(r"\bdic?e\b", words))
        if len(said) == 1:
            worded = [
                roll for roll in possible if (read_dice(roll).count > 1) == ("dice" in said)
            ] or possible
        hinted, source = hints.narrow(worded)
        if hints.sides and not listed.open_ends[0]:  # of the game's own dice, those that start where it does
            hinted = [roll for roll in hinted if read_dice(roll).ends[0] == listed.span[0]] or hinted
        return cls(possible, worded, hinted, source, has_several=said == {"dice"})

    def only(self, is_wanted: Callable[[str], bool]) -> "_Candidates":
        possible = list(filter(is_wanted, self.possible))
        worded = list(filter(is_wanted, self.worded)) or possible
        return replace(
            self, possible=possible, worded=worded, hinted=list(filter(is_wanted, self.hinted)) or worded
        )

    @property
    def is_decided(self) -> bool:
        """Whether the hints have left one of several."""
        return len(self.hinted) == 1 and self.hinted != self.worded


def read_roll(listed: ListedRolls, labels: Sequence[str], hints: DiceHints, whole: bool = True) -> Roll:
    """`labels` are the corner and other words on the dice. `whole` is false where rolls may be left out."""
    words = " ".join(labels).casefold()
    if stated := dice_named(words, listed):
        readings = [stated, f"{stated} from 0"]
        if stated in ("d10", "d100") and _could_start_at_0(stated, listed):
            return _either_reading(readings, hints)
        label = next((label for label in labels if NAMED_DICE.search(label.casefold())), labels[0])
        if whole and not listed.covers(stated):
            cause = f'The chart says "{label}", but {listed.in_words}'
            raise _ask(cause, [stated], row_may_be_missing=True)
        return Roll(stated, f'from "{label}"')
    if listed.in_base_six:
        return Roll("d66", f"{listed.in_words}, with digits of 1 to 6")
    candidates = _Candidates.of(listed, words, hints)
    # Another table from 0 to 9 may be a modified roll as well, so it proves nothing about this one.
    if _MODIFIED.search(words) and set(candidates.hinted) <= hints.shown & set(LIKE_A_MODIFIED_D6):
        candidates = _Candidates.of(listed, words, DiceHints(hints.text))
    return _exact_roll(listed, labels, candidates) or _modified_roll(listed, candidates, hints)


def _exact_roll(listed: ListedRolls, labels: Sequence[str], dice: _Candidates) -> Roll | None:
    """The dice whose rolls are just those of the chart. None if there are none, or the hints say others."""
    exact = next(iter(listed.exact_dice()), None)
    if exact is None:
        return None
    if exact == "d6":  # "6+" would fit larger dice too
        is_sure = exact in dice.hinted or not listed.open_ends[1]
    elif exact in LIKE_A_MODIFIED_D6:
        is_sure = exact in dice.hinted and not {"d6", "2d6"} & set(dice.hinted)
    else:
        is_sure = True
    words = " ".join(labels).casefold()
    is_modified = exact in LIKE_A_MODIFIED_D6 and _MODIFIED.search(words)
    if is_modified and not dice.is_decided and not is_sure:
        raise _ask(f"The dice are not named, and {listed.in_words} once they are modified", dice.possible[:5])
    if is_sure:
        return Roll(exact, listed.in_words)
    if dice.is_decided:
        return None
    if exact == "d12" and dice.has_several:
        raise _ask(f'The chart says "{labels[0]}", and {listed.in_words}', ["2d6", "d12"])
    rivals = [roll for roll in dice.hinted if roll != exact][:2] or ["d6"]
    doubt = f"Such rolls would also fit {' or '.join(rivals)}, with modifiers."
    return Roll(exact, listed.in_words, doubt, dice.possible)


def _modified_roll(listed: ListedRolls, dice: _Candidates, hints: DiceHints) -> Roll:
    """The dice of a chart whose rows allow for modifiers. Where several fit, it asks."""
    (low, high), rolls = listed.span, listed.in_words
    dice = dice.only(lambda roll: listed.rows_reached(roll) > 1)  # or there would be no need to throw them
    if dice.is_decided:
        (roll,) = dice.hinted
        counts, sides = dice_mentioned(hints.text)
        is_stated = counts == {read_dice(roll).count} and (len(sides) == 1 or read_dice(roll).count > 1)
        doubt = None if is_stated else _rows_beyond_dice(roll, listed)
        return Roll(roll, f"{rolls}, and {dice.source}", doubt, dice.possible)
    if "d6" in dice.hinted and low in D6_FIRST_ROWS and (high in D6_LAST_ROWS or (low, high) == (1, 5)):
        others = [*dice.possible, "d8"] if high == 8 else dice.possible
        return Roll("d6", rolls, _rows_beyond_dice("d6", listed), others)
    if dice.possible == ["d6"] and hints.may_guess and hints.sides != {6}:
        return Roll("d6", rolls, _rows_beyond_dice("d6", listed), ["d6", "2d6", "d10"])
    if len(dice.worded) == 1 and (dice.worded != ["d6"] or hints.sides == {6}):
        return Roll(dice.worded[0], rolls, _rows_beyond_dice(dice.worded[0], listed), dice.possible)
    shown = [roll for roll in dice.hinted if roll in hints.shown]
    if hints.may_guess and len(shown) == 1 and listed.rows_reached(shown[0]) == len(listed.ranges):
        return Roll(
            shown[0], f"{rolls}, as elsewhere in this file", "Other dice would fit too.", dice.possible
        )
    if dice.possible:
        likely_first = list(dict.fromkeys([*dice.hinted, *dice.possible]))
        raise _ask(f"The dice are not named, and {rolls}, which several would fit", likely_first[:5])
    # A lost line would take one row away, but a chart may leave out all the rolls that do nothing.
    if high == 12 and low >= FIRST_ROW_OF_A_SHORT_2D6 and dice.has_several:
        return Roll("2d6", f"{rolls}, and it speaks of dice", "Lower rolls have no row.", ["2d6", "d12"])
    raise _ask(f"The dice are not named, and {rolls}, which no usual dice do", [], row_may_be_missing=True)


def dice_named(words: str, listed: ListedRolls) -> str | None:
    found = NAMED_DICE.search(words)
    if not found:
        return "2d6" if _TWO_DICE.search(words) and not listed.in_base_six else None
    roll = given_roll(f"{found[1].replace('1', '')}d{found[2].replace('%', '100')}").text
    if listed.in_base_six and roll in ("d6", "2d6"):
        return "d66"
    if roll not in ("d10", "d100"):
        return roll
    readings = [roll, f"{roll} from 0"]
    if FROM_0.search(words):
        return readings[1]
    exact = [dice for dice in listed.exact_dice() if dice in readings]
    possible = exact or [dice for dice in readings if listed.covers(dice)]
    return possible[0] if possible else roll


def _could_start_at_0(roll: str, listed: ListedRolls) -> bool:
    both = [roll, f"{roll} from 0"]
    return all(map(listed.covers, both)) and not set(both) & set(listed.exact_dice())


def _either_reading(readings: list[str], hints: DiceHints) -> Roll:
    """Whether a die's 0 counts as 0. A printed table takes a guess, since it cannot wait for an answer."""
    cause = f"The chart does not say whether its {readings[0]} reads from 0 or from 1"
    if not hints.may_guess:
        raise _ask(cause, readings)
    roll = next((roll for roll in readings if roll in hints.shown), readings[0])
    return Roll(roll, "its rows fit both readings of its 0", f"{cause}.", readings)


def _rows_beyond_dice(roll: str, listed: ListedRolls) -> str:
    (least, most), (low, high) = read_dice(roll).ends, listed.span
    if low < least or high > most:
        return f"Rolls outside {least} to {most} are taken to need a modifier."
    return "The chart's open end would fit larger dice too."


def _ask(cause: str, possible: Sequence[str], row_may_be_missing: bool = False) -> ImportRefused:
    flags = " or ".join(f'--roll "{roll}"' if " " in roll else f"--roll {roll}" for roll in possible)
    say = "A row may be missing; if none is, say" if row_may_be_missing else "Say"
    return ImportRefused(
        f"{cause}. {say} which dice to use: {flags or '--roll 2d6, for example'}.",
        dice_question(f"{cause}.", possible or USUAL),
    )
