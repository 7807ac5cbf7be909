"""Cards' titles, from the words on their faces, for a deck whose module calls them "Card 12" or "A01".

A title comes first, stands out by its size or its capitals, and differs between cards.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from refapp.importers.rulebooks.paragraphs import could_be_title, is_title_case
from refapp.importers.vassal.card_numbers import MIN_CARDS, MIN_SHARE_READ
from refapp.importers.vassal.face_text import FaceLines

MIN_PROMINENCE = 1.2  # of a title's height to that of the deck's usual line
MAX_LINE_STEP = 1.3  # from one line of a title to the next, in its heights
MAX_TITLE_LINES = 3
MAX_SHARE_ALIKE = 0.25  # of a deck; a line on more cards names their kind, as "Event" does


class _Line(NamedTuple):
    text: str
    down: float
    height: float


def printed_titles(deck: Sequence[FaceLines]) -> list[str]:
    """One for each card, which is empty where there is none."""
    cards = [_worded_lines(face) for face in deck]
    usual_height = median([line.height for lines in cards for line in lines] or [0])
    uses = Counter(text for lines in cards for text in {line.text for line in lines})
    cards = [[line for line in lines if uses[line.text] <= MAX_SHARE_ALIKE * len(deck)] for lines in cards]
    large = [[line for line in lines if line.height >= MIN_PROMINENCE * usual_height] for lines in cards]
    in_capitals = [[line for line in lines if _is_in_capitals(line.text)] for lines in cards]
    in_title_case = [[line for line in lines if is_title_case(line.text)] for lines in cards]
    for candidates in (large, in_capitals, in_title_case):
        titles = [_title(own, lines) for own, lines in zip(candidates, cards, strict=True)]
        is_varied = len(set(titles)) >= MIN_CARDS
        if is_varied and sum(map(bool, titles)) >= MIN_SHARE_READ * len(deck):
            return titles
    return [""] * len(deck)


def _worded_lines(face: FaceLines) -> list[_Line]:
    lines = [_Line(" ".join(word.text for word in words), words[0].down, words[0].height) for words in face]
    return [line for line in lines if re.search(r"[^\W\d_]{3}", line.text)]


def _is_in_capitals(text: str) -> bool:
    """Small capitals are read as "FrENcH"."""
    return sum(map(str.isupper, text)) > 2 * sum(map(str.islower, text))


def _title(candidates: Sequence[_Line], lines: Sequence[_Line]) -> str:
    """The first run of candidates, unless the card's text begins above it."""
    run = list(candidates[:1])
    for line in candidates[1:]:
        if line.down - run[-1].down <= MAX_LINE_STEP * line.height:
            run.append(line)
    title = " ".join(line.text for line in run)
    if not (0 < len(run) <= MAX_TITLE_LINES and lines.index(run[0]) <= 1 and could_be_title(title)):
        return ""
    return title.upper() if _is_in_capitals(title) else title
