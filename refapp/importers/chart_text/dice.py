"""What the words around a chart, and the rest of its file, say of its dice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from refapp.engine.dice import read_dice

NAMED_DICE = re.compile(r"(?<![a-z\d])([1-9]?) ?[dw](\d{1,3}\b|%)")
_HOW_MANY = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "1": 1, "2": 2, "3": 3}
_SIDES = {"four": 4, "six": 6, "eight": 8, "ten": 10, "twelve": 12, "twenty": 20}
_SPELLED_OUT = re.compile(
    rf"\b(?:(?P<count>{'|'.join(_HOW_MANY)}) )?(?P<sides>{'|'.join(_SIDES)}|\d\d?)[- ]sided"
    rf"|\b(?:roll|throw)(?:s|ing)? (?P<plain>{'|'.join(_HOW_MANY)}) di(?:e|ce)\b"
)


@dataclass(frozen=True)
class DiceHints:
    """What is known of the dice from outside a table. It only decides what the table leaves open."""

    text: str = ""  # printed next to the table
    sides: frozenset[int] = frozenset()  # of the dice that the rest of the book or the sheet uses
    shown: frozenset[str] = frozenset()  # the dice whose rolls other tables list exactly
    may_guess: bool = False  # in place of asking, for a table among others that cannot wait for an answer

    def narrow(self, possible: Sequence[str]) -> tuple[list[str], str]:
        """The possible dice that fit the hints, and why."""
        counts, sides = dice_mentioned(self.text)
        fitting, reason = list(possible), "as the text next to it says"
        if counts:
            fitting = [roll for roll in fitting if read_dice(roll).count in counts] or fitting
        if not sides:
            sides, reason = self.sides, "as elsewhere in this file" if self.sides else reason
        fitting = [roll for roll in fitting if len(read_dice(roll).faces) in sides] or fitting
        if len({roll.removesuffix(" from 0") for roll in fitting}) == 1:  # a game reads its d10 in one way
            fitting = [roll for roll in fitting if roll in self.shown] or fitting
        return fitting, reason


def dice_mentioned(text: str) -> tuple[frozenset[int], frozenset[int]]:
    """The numbers of dice that a text speaks of, and their numbers of sides."""
    counts, sides = set(), set()
    for found in NAMED_DICE.finditer(text.casefold()):
        size = int(found[2].replace("%", "100"))
        if size in (*_SIDES.values(), 100) and (found[1] or found[0].strip()[0] == "d"):
            counts.add(int(found[1] or 1))
            sides.add(size)
    for found in _SPELLED_OUT.finditer(text.casefold()):
        if count := found["count"] or found["plain"]:
            counts.add(_HOW_MANY[count])
        if found["sides"]:
            sides.add(_SIDES.get(found["sides"]) or int(found["sides"]))
    if "percentile" in text.casefold():
        sides.add(100)
    return frozenset(counts), frozenset(sides)
