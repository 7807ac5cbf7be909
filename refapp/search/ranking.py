"""Which entries answer a query best. Postings pick a few candidates, whose words are then read closely."""

from typing import NamedTuple

import numpy as np

from refapp.search.index import Floats, Index, Ints
from refapp.search.passages import Field
from refapp.search.query import Concept, Query
from refapp.search.weights import Weights

CANDIDATES = 24
DEEPEST_POSTING = 1500  # of a common word, only the entries that it matters most to are candidates
UNKNOWN_WORD = 1.0  # the worth of a word that no entry uses

_most, _sum = np.maximum.reduceat, np.add.reduceat


class Found(NamedTuple):
    entry: int
    passage: int  # the one to show
    marks: list[tuple[int, int]]


class _Terms(NamedTuple):
    """The query as a table: a row for each term, a column for each word."""

    ids: list[int]
    worth: Floats  # the share of the query that a match is
    column: Floats  # the word that each term stands for best
    quality: Floats  # ...and how fully
    known: float  # the share of the query that any entry holds


def _firsts(values: Ints) -> Ints:
    """Where each run of equal values starts."""
    changed = np.empty(len(values), bool)
    changed[0] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed.nonzero()[0]


class Ranker:
    def __init__(self, index: Index, weights: Weights) -> None:
        self.index, self.weights = index, weights
        field = index.passage_field
        # What a passage's field says of it, a row each, so that one look-up fetches all.
        self.of_passage = np.stack(
            [
                weights.frequency(field, index.entry_length[index.passage_entry]),
                np.take(weights.covers, field),
                np.take(weights.fills, field),
                field >= Field.SUMMARY,
                (field == Field.TITLE) | (field == Field.PARENT),
            ],
            axis=1,
            dtype=np.float32,
        )
        self.standing: Floats = np.exp(index.entry_traits @ weights.standing)
        self.emphasis: list[float] = (np.array(index.term_prominence) ** weights.topical).tolist()

    def rank(self, query: Query, kind: int | None, limit: int) -> tuple[list[Found], float]:
        """The best entries, and how sure it is, from 0 to 1, that the first answers the query."""
        found: list[Found] = []
        confidence = 0.0
        if any(concept.terms for concept in query.concepts):
            terms = self._terms(query.concepts)
            candidates = self._candidates(query, terms, kind, max(CANDIDATES, 2 * limit))
            if len(candidates):
                reading = _Reading(self, terms, candidates)
                order = reading.order(query.named)[:limit]
                found, confidence = reading.found(order), reading.confidence(order[0]) * terms.known
        if query.named:
            found = self._with_named(query, kind, found)[:limit]
            confidence = 1.0 if found and found[0].entry in query.named else confidence
        return found, 0.0 if query.missing_number else confidence

    def _with_named(self, query: Query, kind: int | None, found: list[Found]) -> list[Found]:
        """An entry can be called by a name or a number and yet share no word with the query."""
        index, listed = self.index, {each.entry for each in found}
        first = query.named.get(found[0].entry, 0) if found else 0
        missed = [
            Found(entry, index.entry_opening[entry], [])
            for entry, bonus in query.named.items()
            if bonus > first and entry not in listed and kind in (None, index.entry_kind[entry])
            if self.standing[entry] > 0.9 or not found
        ]
        return missed + found

    def _worth(self, concept: Concept) -> tuple[float, float]:
        """How rare a word is, and how much it matters. "Guys" is rare in a rulebook, but "units" is not."""
        rarity, weights = self.index.term_rarity, self.weights
        best = max(concept.terms.values())
        own = min(
            (term for term, quality in concept.terms.items() if quality == best), key=rarity.__getitem__
        )
        rare, emphasis = rarity[own], self.emphasis[own]
        for term, quality in concept.terms.items():
            if quality > 0.5:
                rare = min(rare, rarity[own] - weights.pooling * quality * (rarity[own] - rarity[term]))
                emphasis = max(emphasis, quality * self.emphasis[term])
        return rare, concept.importance * (rare + weights.common) * emphasis

    def _terms(self, concepts: list[Concept]) -> _Terms:
        rarity = self.index.term_rarity
        known = [concept for concept in concepts if concept.terms]
        worths = [self._worth(concept) for concept in known]
        total, width = sum(worth for _, worth in worths), len(known)
        rows: dict[int, list[float]] = {}
        for column, (concept, (rare, worth)) in enumerate(zip(known, worths, strict=True)):
            for term, quality in concept.terms.items():
                row = rows.get(term) or rows.setdefault(term, [0.0] * (width + 2))
                # A synonym that is commoner than the word itself says less.
                share = (rarity[term] + 0.3) / (rare + 0.3)
                row[column] = worth / total * quality * (share if share < 1 else 1)
                if quality > row[-1]:
                    row[-2:] = column, quality
        table = np.array(list(rows.values()))
        unknown = sum(concept.importance for concept in concepts if not concept.terms) * UNKNOWN_WORD
        return _Terms(list(rows), table[:, :width], table[:, -2], table[:, -1], total / (total + unknown))

    def _candidates(self, query: Query, terms: _Terms, kind: int | None, count: int) -> Ints:
        index, start = self.index, self.index.term_start
        depth = DEEPEST_POSTING if kind is None else len(index.entry_kind)
        runs = [slice(start[term], min(start[term + 1], start[term] + depth)) for term in terms.ids]
        entries = np.concatenate([index.posting_entry[run] for run in runs])
        impacts = np.concatenate([index.posting_impact[run] for run in runs]) + 0.5
        worth = terms.worth.sum(1).repeat([run.stop - run.start for run in runs])
        scores = np.bincount(entries, impacts * worth, len(index.entry_kind))
        for entry, bonus in query.named.items():
            scores[entry] *= 1 + 100 * bonus
        if kind is not None:
            scores[index.entry_kind != kind] = 0
        chosen = (scores > 0).nonzero()[0]
        if len(chosen) > count:
            chosen = chosen[(scores[chosen] * self.standing[chosen]).argpartition(-count)[-count:]]
        return chosen


class _Reading:
    """Every match in the candidates, gathered by passage and then by entry."""

    def __init__(self, ranker: Ranker, terms: _Terms, candidates: Ints) -> None:
        self.index, self.entries = ranker.index, candidates
        self.standing = ranker.standing[candidates]
        rows = self._match(terms)
        self._score(ranker, terms, rows)

    def _match(self, terms: _Terms) -> Ints:
        index = self.index
        sizes = index.entry_tokens[self.entries]
        ends = sizes.cumsum()
        tokens = (index.entry_start[self.entries] - ends + sizes).repeat(sizes) + np.arange(ends[-1])
        row_of = np.zeros(len(index.terms), np.int16)
        row_of[terms.ids] = np.arange(1, len(terms.ids) + 1)
        rows = row_of.take(index.token_term.take(tokens))
        matched = rows.nonzero()[0]
        self.tokens = tokens[matched]
        found: Ints = rows[matched].astype(np.intp) - 1
        return found

    def _score(self, ranker: Ranker, terms: _Terms, rows: Ints) -> None:
        index, weights = self.index, ranker.weights
        passage = index.token_passage.take(self.tokens)
        self.by_passage = by_passage = _firsts(passage)
        self.passages = passage[by_passage]
        self.by_entry = by_entry = _firsts(index.passage_entry.take(self.passages))
        counts, for_covering, for_filling, shown, heads = ranker.of_passage.take(self.passages, 0).T

        held = _most(terms.worth.take(rows, 0), by_passage)  # passages by words
        self.covers = covers = held.sum(1)
        fills = _sum(index.token_share.take(self.tokens) * terms.quality[rows], by_passage)
        fit = np.minimum(fills, 1) * covers
        merit = for_covering * covers + for_filling * fit * (1 + fit) / 2
        context = covers
        if held.shape[1] > 1:
            merit += weights.adjacent * covers * self._together(terms.column[rows], held.shape[1])
            titles = _most(held * heads[:, None], by_entry).repeat(np.diff(by_entry, append=len(held)), 0)
            context = np.maximum(held, titles).sum(1)
        self.as_snippet = (merit + weights.context * context) * shown

        best = _most(held, by_entry)  # entries by words
        frequency = _sum(held * counts[:, None], by_entry) / (best + 1e-9)
        self.coverage = best.sum(1)
        self.scores: Floats = (
            (best * weights.impact(frequency)).sum(1)
            + weights.coverage * self.coverage
            + _most(self.as_snippet, by_entry)
            + _most(merit * (1 - shown), by_entry)
        )

    def _together(self, column: Floats, width: int) -> Floats:
        """For each passage, the share of the query's pairs of words that stand side by side in it."""
        pairs = np.empty(len(column))
        pairs[1:] = (self.tokens[1:] - self.tokens[:-1] == 1) & (column[1:] - column[:-1] == 1)
        pairs[self.by_passage] = 0
        return np.minimum(_sum(pairs, self.by_passage) / (width - 1), 1)

    def order(self, named: dict[int, float]) -> list[int]:
        if named:
            self.scores += [named.get(entry, 0) for entry in self.entries.tolist()]
        self.scores *= self.standing
        return list(np.lexsort((self.entries, -self.scores)).tolist())

    def confidence(self, at: int) -> float:
        return float(self.coverage[at])

    def found(self, order: list[int]) -> list[Found]:
        """Each entry with the passage that says most of the query, or else its opening."""
        index, merit = self.index, self.as_snippet.tolist()
        entries, passages = self.entries.tolist(), self.passages.tolist()
        by_entry = [*self.by_entry.tolist(), len(passages)]
        by_passage = [*self.by_passage.tolist(), len(self.tokens)]
        starts, ends = (
            index.token_start.take(self.tokens).tolist(),
            index.token_end.take(self.tokens).tolist(),
        )
        found = []
        for at in order:
            own = merit[by_entry[at] : by_entry[at + 1]]
            if most := max(own):
                best = by_entry[at] + own.index(most)
                run = slice(by_passage[best], by_passage[best + 1])
                found.append(
                    Found(entries[at], passages[best], list(zip(starts[run], ends[run], strict=True)))
                )
            else:
                found.append(Found(entries[at], index.entry_opening[entries[at]], []))
        return found
