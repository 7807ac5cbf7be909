"""What each kind of evidence is worth. `benchmarks/relevance.py` shows what a change does."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refapp.packs.model import KINDS
from refapp.search.index import Floats, Ints
from refapp.search.passages import Field


@dataclass(frozen=True)
class Weights:
    # One value a field: title, alias, question, heading, citation, parent, number, summary, text, fact.
    word: tuple[float, ...] = (4.0, 2.5, 1.2, 1.5, 0.5, 0.5, 3.0, 1.2, 1.0, 0.5)  # each matching word
    covers: tuple[float, ...] = (
        0.2,
        0.15,
        0.1,
        0.1,
        0.05,
        0,
        0.1,
        0.3,
        0.3,
        0.2,
    )  # a passage holds the query
    fills: tuple[float, ...] = (0.6, 0.5, 0.4, 0.3, 0.1, 0, 0.3, 0.1, 0.1, 0.05)  # ...and little else

    saturation: float = 1.5  # BM25's k1
    length: float = 0.6  # BM25's b
    coverage: float = 0.5  # the entry holds every word, somewhere
    adjacent: float = 0.2  # words stand together as in the query
    title: float = 0.6  # the query is exactly the title
    alias: float = 0.3
    number: float = 3.0
    glossary: float = 0.6  # what is left of a glossary line's score
    listing: float = 0.93  # ...and of an entry that has children

    prefix: float = 0.85
    longer: float = 0.4  # a completion of what is a whole word already
    typo: float = 0.85
    light: float = 0.35
    asking: float = 0.15
    synonym: float = 1.0

    good: float = 0.6  # the confidence from which a match is good

    @cached_property
    def by_field(self) -> Floats:
        return np.array([self.word, self.covers, self.fills])

    @cached_property
    def by_kind(self) -> Floats:
        return np.array([self.glossary if kind == "glossary" else 1.0 for kind in KINDS])

    @cached_property
    def _length_by_field(self) -> Floats:
        return np.array([self.length * (field >= Field.SUMMARY) for field in Field])

    def frequency(self, field: Ints, length: Floats) -> Floats:
        """BM25F: what one word counts for, by its field and the length of its entry."""
        counts: Floats = self.by_field[0][field] / (1 + self._length_by_field[field] * (length - 1))
        return counts

    def impact(self, frequency: Floats) -> Floats:
        return frequency / (frequency + self.saturation)


WEIGHTS = Weights()
