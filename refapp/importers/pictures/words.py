"""Words and their places on a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from refapp.importers.geometry import Box, bounds

SUPERSCRIPTS = str.maketrans("0123456789abcdefghIl", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ¹¹")


def letter_box(characters: Sequence[Box]) -> Box:
    """Around the characters of a line, from the top of their capitals to their baseline."""
    box = bounds(characters)
    heights = sorted((character.height for character in characters), reverse=True)
    tallest = heights[len(heights) // 8]
    letters = [character for character in characters if character.height > 0.55 * tallest]
    if len(letters) < 7:  # too few to outvote a footnote's number
        floor = max(letters, key=lambda letter: letter.height).bottom - 0.33 * tallest
        letters = [letter for letter in letters if letter.bottom > floor]
    tops = sorted(letter.top for letter in letters)
    bottoms = sorted(letter.bottom for letter in letters)
    return Box(box.left, tops[len(tops) // 8], box.right, bottoms[(len(bottoms) - 1) // 2])


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    confidence: float = 1.0  # from 0 to 1: that of its least certain character
    is_typed: bool = False  # stated by a PDF, and not read from pixels


@dataclass(frozen=True, eq=False)
class Line:
    """Words that stand side by side, with no wide gap."""

    words: tuple[Word, ...]
    slope: float = 0.0  # pixels down for each pixel to the right

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def box(self) -> Box:
        return bounds(word.box for word in self.words)

    @property
    def is_typed(self) -> bool:
        return all(word.is_typed for word in self.words)

    @property
    def confidence(self) -> float:
        return sum(word.confidence for word in self.words) / len(self.words)


@dataclass(frozen=True)
class Page:
    """What is printed on a level sheet. A word's box reaches from its top to its baseline."""

    phrases: list[Line]
    letter_height: float  # of an ordinary capital: the unit in which distances are judged
    horizontals: list[Box] = field(default_factory=list)  # ruled lines, and the edges of shading
    verticals: list[Box] = field(default_factory=list)
    side_labels: list[Word] = field(default_factory=list)  # text that runs up or down
    icons: list[Box] = field(default_factory=list)
    frames: list[Box] = field(default_factory=list)
