"""Cards' numbers, from the words on their faces.

A face holds many numbers. The card's own is the one that stands in the same place on each card of the deck,
and is different on each.
"""

import re
from collections import Counter
from collections.abc import Sequence

from refapp.importers.vassal.face_text import FaceLines, FaceWord

MIN_CARDS = 6  # fewer may differ in their values by chance
MIN_SHARE_READ = 0.7  # of a deck; small print is not read on every card
MAX_DRIFT = 0.04  # of a face's side, between one card and the next
MAX_PLACES = 60
MAX_SPREAD = 12  # a deck may hold a part of the game's numbers, but hardly less than a twelfth

_NUMBER = re.compile(r"(?:#|No\.)?(?P<prefix>[A-Z]{1,3}(?=-?\d))?-?0*(?P<digits>[1-9]\d{0,2})(?:/\d+)?\.?")


def printed_numbers(deck: Sequence[FaceLines]) -> list[str]:
    """One for each card, which is empty where there is none."""
    faces = [[word for line in lines for word in line if _NUMBER.fullmatch(word.text)] for lines in deck]
    best = max((_numbers_at(place, faces) for place in _common_places(faces)), key=len, default={})
    if len(best) < max(MIN_CARDS, MIN_SHARE_READ * len(deck)):
        best = {}
    return [best.get(index, "") for index in range(len(deck))]


def _common_places(faces: Sequence[Sequence[FaceWord]]) -> list[tuple[float, float]]:
    squares = Counter(
        (round(word.across / MAX_DRIFT), round(word.down / MAX_DRIFT)) for words in faces for word in words
    )
    return [(across * MAX_DRIFT, down * MAX_DRIFT) for (across, down), _ in squares.most_common(MAX_PLACES)]


def _numbers_at(place: tuple[float, float], faces: Sequence[Sequence[FaceWord]]) -> dict[int, str]:
    """Without those that two cards share, or that lie apart from the rest, since one of them was misread."""
    across, down = place
    read: dict[int, tuple[str, int]] = {}
    for card, words in enumerate(faces):
        near = [word for word in words if max(abs(word.across - across), abs(word.down - down)) <= MAX_DRIFT]
        if len(near) == 1 and (number := _NUMBER.fullmatch(near[0].text)):
            read[card] = number["prefix"] or "", int(number["digits"])
    counts = Counter(read.values())
    unique = {card: number for card, number in read.items() if counts[number] == 1}

    def has_neighbour(prefix: str, value: int) -> bool:
        steps = range(-MAX_SPREAD, MAX_SPREAD + 1)
        return any((prefix, value + step) in counts for step in steps if step)

    consecutive = sum((prefix, value + 1) in counts for prefix, value in unique.values())
    if consecutive * 3 < len(unique):  # prices and dates differ too, but do not count up
        return {}
    return {
        card: f"{prefix}{value}" for card, (prefix, value) in unique.items() if has_neighbour(prefix, value)
    }
