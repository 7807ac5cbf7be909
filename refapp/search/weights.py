"""What each kind of evidence is worth. `benchmarks/relevance.py` shows what a change does."""

from dataclasses import dataclass

import numpy as np

from refapp.search.index import Floats, Ints
from refapp.search.passages import Field


@dataclass(frozen=True)
class Weights:
    # By field: title, alias, question, heading, citation, parent, number, summary, lead, text, fact.
    word: tuple[float, ...] = (4.08, 1.2, 1.2, 0.8, 1.0, 1.92, 3.0, 1.2, 1.5, 0.5, 0.5)
    covers: tuple[float, ...] = (0.2, 0.07, 0.1, 0.1, 0.05, 0.05, 0.1, 0.3, 0.29, 0.08, 0.2)
    fills: tuple[float, ...] = (0.6, 0.5, 0.9, 0.3, 0.1, 0.05, 0.3, 0.2, 0.2, 0.2, 0.05)
    # By trait: glossary, listing, appendix, apparatus, cited, eldest, bare, variant, long.
    standing: tuple[float, ...] = (-0.65, 0.03, -0.45, -0.3, 0.0, 0.0, 0.15, -0.25, 0.0)

    saturation: float = 1.54  # BM25's k1
    length: float = 0.4  # BM25's b
    coverage: float = 0.3  # the entry holds the query's words, somewhere
    context: float = 0.15  # one sentence does, with the help of its titles
    adjacent: float = 0.2  # words stand together as in the query
    title: float = 0.84  # the query is exactly the title
    alias: float = 0.3
    begun: float = 0.7  # ...or the start of a title
    number: float = 3.0

    # How fully a term stands for a word of the query.
    prefix: float = 0.9
    longer: float = 0.4  # a completion of what is a whole word already
    typo: float = 0.9
    synonym: float = 0.54  # a power of the thesaurus's own weight

    # How much a word of the query matters.
    light: float = 0.45
    asking: float = 0.15
    common: float = 0.28  # what the commonest word is still worth
    pooling: float = 0.6  # how far a word is as common as its synonyms
    topical: float = 0.5  # how far it matters that some entry dwells on the word

    good: float = 0.6  # the confidence from which a match is good

    def frequency(self, field: Ints, length: Floats) -> Floats:
        """BM25F: what one word counts for, by its field and the length of its entry."""
        counts: Floats = np.take(self.word, field) / (
            1 + self.length * (field >= Field.SUMMARY) * (length - 1)
        )
        return counts

    def impact(self, frequency: Floats) -> Floats:
        return frequency / (frequency + self.saturation)


WEIGHTS = Weights()
