"""Which entries answer a query best. Postings pick a few candidates, whose words are then read closely."""

from dataclasses import dataclass

import numpy as np

from refapp.search.index import Floats, Index, Ints
from refapp.search.passages import Field
from refapp.search.query import Query
from refapp.search.weights import Weights

CANDIDATES = 24
DEEPEST_POSTING = 1500  # of a common word, only the entries that it matters most to are candidates
UNKNOWN_WORD = 0.9  # the rarity of a word that no entry uses


@dataclass(slots=True)
class Found:
    entry: int
    passage: int  # the one to show
    marks: list[tuple[int, int]]


@dataclass(slots=True)
class Ranking:
    found: list[Found]
    confidence: float  # how much of the query the first entry answers


class _Terms:
    """The query as a table: a row for each term, a column for each word, holding what the match is worth."""

    def __init__(self, index: Index, query: Query) -> None:
        rarity = index.term_rarity
        concepts = [concept for concept in query.concepts if concept.terms]
        width = len(concepts)
        rows: dict[int, list[float]] = {}
        total = 0.0
        for column, concept in enumerate(concepts):
            best = max(concept.terms.values())
            own = concept.rarity or min(
                rarity[term] for term, quality in concept.terms.items() if quality == best
            )
            worth = concept.importance * (own + 0.1)
            total += worth
            for term, quality in concept.terms.items():
                row = rows.get(term)
                if row is None:
                    row = rows[term] = [0.0] * (width + 2)
                # A synonym that is commoner than the word itself says less.
                row[column] = worth * quality * min(1.0, (rarity[term] + 0.3) / (own + 0.3))
                if quality > row[-1]:
                    row[-2:] = column, quality
        self.ids = list(rows)
        table = np.array(list(rows.values())).reshape(-1, width + 2)
        self.worth = table[:, :width] / total if total else table[:, :0]
        self.column, self.quality = table[:, -2], table[:, -1]
        unknown = sum(concept.importance for concept in query.concepts if not concept.terms) * UNKNOWN_WORD
        self.known = total / (total + unknown) if total else 0.0


def _candidates(index: Index, query: Query, terms: _Terms, kind: int | None, count: int) -> Ints:
    depth = DEEPEST_POSTING if kind is None else len(index.entry_kind)
    start = index.term_start
    runs = [slice(start[term], min(start[term + 1], start[term] + depth)) for term in terms.ids]
    entries = np.concatenate([index.posting_entry[run] for run in runs])
    impacts = np.concatenate([index.posting_impact[run] for run in runs]) + 0.5
    worth = terms.worth.sum(1).repeat([run.stop - run.start for run in runs])
    scores = np.bincount(entries, impacts * worth, len(index.entry_kind))
    for entry, bonus in query.named.items():
        scores[entry] += 10 * bonus
    if kind is not None:
        scores[index.entry_kind != kind] = 0
    chosen = (scores > scores.max() * 0.15).nonzero()[0]
    if len(chosen) > count:
        chosen = chosen[scores[chosen].argpartition(-count)[-count:]]
        chosen.sort()
    return chosen


def _firsts(values: Ints) -> Ints:
    """Where each run of equal values starts."""
    changed = np.empty(len(values), bool)
    changed[0] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed.nonzero()[0]


class _Reading:
    """Every match in the candidates, gathered by passage and by entry."""

    def __init__(self, index: Index, terms: _Terms, candidates: Ints, weights: Weights) -> None:
        self.index, self.weights = index, weights
        sizes = index.entry_tokens[candidates]
        ends = sizes.cumsum()
        tokens = (index.entry_start[candidates] - ends + sizes).repeat(sizes) + np.arange(ends[-1])
        row_of = np.zeros(len(index.terms), np.int16)
        row_of[terms.ids] = np.arange(1, len(terms.ids) + 1)
        rows = row_of.take(index.token_term.take(tokens))
        matched = rows.nonzero()[0]
        self.tokens, rows = tokens[matched], rows[matched].astype(np.intp) - 1
        if len(matched):
            self._gather(terms, rows)

    def _gather(self, terms: _Terms, rows: Ints) -> None:
        index, weights, tokens = self.index, self.weights, self.tokens
        passage = index.token_passage.take(tokens)
        self.first_match = first = _firsts(passage)
        self.passages = passage[first]
        self.field = field = index.passage_field.take(self.passages).astype(np.intp)
        owner = index.passage_entry.take(self.passages)
        self.first_passage = by_entry = _firsts(owner)
        self.entries = owner[by_entry].astype(np.intp)

        worth = terms.worth.take(rows, 0)
        held = np.maximum.reduceat(worth, first)  # passages by words
        self.covers = covers = held.sum(1)
        fills = np.minimum(np.add.reduceat(index.token_share.take(tokens) * terms.quality[rows], first), 1)
        _, for_covering, for_filling = weights.by_field.take(field, 1)
        self.merit = merit = covers * (for_covering + for_filling * fills)
        if worth.shape[1] > 1:
            merit += weights.adjacent * covers * self._together(terms.column[rows], passage, worth.shape[1])

        best = np.maximum.reduceat(held, by_entry)  # entries by words
        counts = weights.frequency(field, index.entry_length.take(owner))
        frequency = np.add.reduceat(held * counts[:, None], by_entry) / (best + 1e-9)
        self.coverage = best.sum(1)
        self.shown = shown = field >= Field.SUMMARY
        self.in_text = np.maximum.reduceat(merit * shown, by_entry)
        self.in_names = np.maximum.reduceat(merit * ~shown, by_entry)
        self.scores: Floats = (
            (best * weights.impact(frequency)).sum(1)
            + weights.coverage * self.coverage
            + self.in_text
            + self.in_names
        )

    def _together(self, column: Floats, passage: Ints, width: int) -> Floats:
        """For each passage, the share of the query's pairs of words that stand side by side in it."""
        pairs = np.zeros(len(column))
        pairs[1:] = (
            (self.tokens[1:] - self.tokens[:-1] == 1)
            & (column[1:] - column[:-1] == 1)
            & (passage[1:] == passage[:-1])
        )
        return np.minimum(np.add.reduceat(pairs, self.first_match) / (width - 1), 1)

    def found(self, order: list[int]) -> list[Found]:
        """Each entry with the passage that says most of the query, or else its opening."""
        index = self.index
        merit = (self.merit * self.shown).tolist()
        entries, passages = self.entries.tolist(), self.passages.tolist()
        by_entry = [*self.first_passage.tolist(), len(passages)]
        by_passage = [*self.first_match.tolist(), len(self.tokens)]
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


def _by_name(index: Index, query: Query, kind: int | None) -> list[Found]:
    named = sorted(query.named, key=lambda entry: -query.named[entry])
    return [
        Found(entry, index.entry_opening[entry], [])
        for entry in named
        if kind in (None, index.entry_kind[entry])
    ]


def rank(index: Index, query: Query, kind: int | None, limit: int, weights: Weights) -> Ranking:
    terms = _Terms(index, query)
    candidates = _candidates(index, query, terms, kind, max(CANDIDATES, 2 * limit)) if terms.ids else []
    reading = _Reading(index, terms, np.asarray(candidates), weights) if len(candidates) else None
    if reading is None or not len(reading.tokens):
        return Ranking(_by_name(index, query, kind)[:limit], 1.0)
    entries, scores = reading.entries, reading.scores
    if query.named:
        scores += [query.named.get(entry, 0) for entry in entries.tolist()]
    scores *= weights.by_kind.take(index.entry_kind[entries])
    scores[index.entry_children[entries] > 0] *= weights.listing
    order = (-scores).argsort(kind="stable")[:limit].tolist()
    found = reading.found(order)
    confidence = 1.0 if found[0].entry in query.named else float(reading.coverage[order[0]]) * terms.known
    if query.named:
        matched = set(entries.tolist())
        found = [each for each in _by_name(index, query, kind) if each.entry not in matched] + found
    return Ranking(found[:limit], 0.0 if query.missing_number else confidence)
