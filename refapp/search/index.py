"""One game's postings, or several games', as arrays that threads can share."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refapp.search.passages import Field
from refapp.search.words import stem

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def starts(owners: Ints, count: int) -> Ints:
    """Where each owner's run begins in a sorted array, and where the last ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))])


def rarity(found_in: Ints, entries: int) -> Floats:
    """Inverse document frequency, scaled so that a term of one entry is worth about 1."""
    scaled: Floats = np.log1p((entries - found_in + 0.5) / (found_in + 0.5)) / np.log1p(entries / 1.5 + 1)
    return scaled


@dataclass(frozen=True)
class Index:
    """Entries hold passages, and passages hold tokens; each is numbered in reading order."""

    terms: list[str]  # stems, phrases, and keys for names and rule numbers
    spellings: list[str]  # the entries' words, unstemmed and sorted
    other_words: list[str]  # real words that the entries do not use, sorted
    titles: list[str]  # as folded words, sorted
    links: dict[str, dict[str, float]]  # the thesaurus, cut down to what these entries can answer
    text: str  # every passage, each followed by a line break

    # From a term to its entries, the best first.
    posting_term: Ints
    posting_entry: Ints
    posting_impact: Floats

    # From an entry to its words.
    entry_tokens: Ints  # how many
    entry_kind: Ints
    entry_traits: Floats  # a row each: see standing.py
    entry_length: Floats  # of its text, against the game's average
    token_term: Ints
    token_passage: Ints
    token_start: Ints  # within the passage
    token_end: Ints
    token_share: Floats  # how much of the passage this word is
    passage_entry: Ints
    passage_field: Ints
    passage_length: Ints  # with its line break
    passage_figure: Ints  # whether it states a quantity

    @cached_property
    def term_ids(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def term_start(self) -> list[int]:
        return list(starts(self.posting_term, len(self.terms)).tolist())

    @cached_property
    def term_rarity(self) -> list[float]:
        return list(rarity(np.diff(self.term_start), len(self.entry_kind)).tolist())

    @cached_property
    def spelling_term(self) -> list[int]:
        return [self.term_ids[stem(word)] for word in self.spellings]

    @cached_property
    def entry_start(self) -> Ints:
        return np.cumsum(self.entry_tokens) - self.entry_tokens

    @cached_property
    def passage_start(self) -> memoryview:
        """A view gives single numbers faster than an array does."""
        return np.concatenate([[0], np.cumsum(self.passage_length)]).data

    @cached_property
    def entry_opening(self) -> list[int]:
        """Each entry's first passage that can be shown."""
        shown = (self.passage_field >= Field.SUMMARY).nonzero()[0]
        return list(shown[starts(self.passage_entry[shown], len(self.entry_kind))[:-1]].tolist())

    @cached_property
    def term_prominence(self) -> list[float]:
        """How likely a term is to be the one being typed: it names an entry, and it is common."""
        start = np.array(self.term_start)
        return list((self.posting_impact[start[:-1]] + 0.03 * np.log(np.diff(start))).tolist())

    @cached_property
    def terms_by_initial(self) -> dict[str, list[int]]:
        """The terms of the words that begin with each letter, the most prominent first."""
        terms = sorted(
            zip(self.spelling_term, self.spellings, strict=True), key=lambda t: -self.term_prominence[t[0]]
        )
        initials: dict[str, dict[int, None]] = {}
        for term, word in terms:
            initials.setdefault(word[0], {})[term] = None
        return {initial: list(own) for initial, own in initials.items()}

    @cached_property
    def backwards(self) -> list[str]:
        return sorted(word[::-1] for word in self.spellings)

    @cached_property
    def real_words(self) -> frozenset[str]:
        return frozenset(self.spellings + self.other_words)

    @cached_property
    def other_stems(self) -> frozenset[str]:
        return frozenset(map(stem, self.other_words))

    @cached_property
    def phrase_openers(self) -> frozenset[str]:
        return frozenset(term.partition("_")[0] for term in chain(self.links, self.terms) if "_" in term)

    def entries_with(self, term: str, most: int) -> list[int]:
        number = self.term_ids.get(term)
        if number is None:
            return []
        return list(self.posting_entry[self.term_start[number] : self.term_start[number + 1]][:most].tolist())

    def passage(self, number: int) -> str:
        return self.text[self.passage_start[number] : self.passage_start[number + 1] - 1]


ARRAYS = tuple(
    field.name for field in fields(Index) if field.name.startswith(("posting", "entry", "token", "passage"))
)
LISTS = ("terms", "spellings", "other_words", "titles", "links", "text")


def best_first(arrays: dict[str, Any]) -> None:
    """Orders the postings by term, and each term's by falling impact."""
    rank = arrays["posting_term"].astype(np.int64) * 256 - (arrays["posting_impact"] * 255).astype(np.int64)
    order = np.argsort(rank, kind="stable")
    for name in ("posting_term", "posting_entry", "posting_impact"):
        arrays[name] = arrays[name][order]


def merge(parts: Sequence[Index]) -> Index:
    """Several games' indexes as one, their entries numbered on from each other."""
    terms = list(dict.fromkeys(chain.from_iterable(part.terms for part in parts)))
    ids = {term: number for number, term in enumerate(terms)}
    pieces: dict[str, list[Any]] = {name: [] for name in ARRAYS}
    links: dict[str, dict[str, float]] = {}
    entries = passages = 0
    for part in parts:
        renumbered = np.array([ids[term] for term in part.terms], np.int32)
        moved = {
            "posting_term": renumbered[part.posting_term],
            "token_term": renumbered[part.token_term],
            "posting_entry": part.posting_entry + entries,
            "passage_entry": part.passage_entry + entries,
            "token_passage": part.token_passage + passages,
        }
        for name in ARRAYS:
            pieces[name].append(moved.get(name, getattr(part, name)))
        for typed, targets in part.links.items():
            links[typed] = links.get(typed, {}) | targets
        entries += len(part.entry_kind)
        passages += len(part.passage_field)
    arrays = {name: np.concatenate(pieces.pop(name)) for name in ARRAYS}
    best_first(arrays)
    spellings = set(chain.from_iterable(part.spellings for part in parts))
    others = set(chain.from_iterable(part.other_words for part in parts)) - spellings
    titles = set(chain.from_iterable(part.titles for part in parts))
    return Index(
        terms,
        sorted(spellings),
        sorted(others),
        sorted(titles),
        links,
        "".join(part.text for part in parts),
        **arrays,
    )
