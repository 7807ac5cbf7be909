"""Which entries answer a query best. Postings pick a few candidates, whose words are then read closely."""

from math import log
from operator import mul
from typing import NamedTuple

import numpy as np

from refapp.search.index import Floats, Index, Ints
from refapp.search.passages import Field
from refapp.search.query import Concept, Query
from refapp.search.standing import Traits
from refapp.search.weights import Evidence, Signs, Weights

CANDIDATES = (24, 40)  # for a few words, and for a question
DEEPEST_POSTING = 1500  # of a common word, only the entries that it matters most to are candidates
UNKNOWN_WORD = 1.0  # the worth of a word that no entry uses

_FITTED = (Field.TITLE, Field.TITLE, Field.ALIAS, Field.QUESTION, Field.CITATION)
_SIDELINED = [Traits._fields.index(name) for name in ("glossary", "appendix", "apparatus")]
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
        shown = field >= Field.SUMMARY
        rule = shown & (field != Field.ASIDE)
        size = np.bincount(index.token_passage, minlength=len(field))
        # What each passage is, a row each, so that one look-up fetches all.
        self.of_passage = np.stack(
            [
                *(field == each for each in _FITTED),
                field == Field.PARENT,
                rule / (1 + size / weights.short),
                rule & index.passage_figure,
                weights.frequency(field, index.entry_length[index.passage_entry]),
                rule,
                np.take(weights.shows, field),
            ],
            axis=1,
            dtype=np.float32,
        )
        self.evidence = np.array(weights.evidence)
        self.standing: Floats = np.array(weights.standing) @ index.entry_traits.T
        self.promise: Floats = np.exp(self.standing[0] * 0.12)
        self.ordinary: list[bool] = (~index.entry_traits[:, _SIDELINED].any(1)).tolist()
        self.with_questions = frozenset(index.passage_entry[field == Field.QUESTION].tolist())
        self.emphasis: list[float] = (np.array(index.term_prominence) ** weights.topical).tolist()

    def rank(self, query: Query, kind: int | None, limit: int) -> tuple[list[Found], bool]:
        """The best entries, and whether the first is likely to answer the query."""
        found: list[Found] = []
        answers = False
        if any(concept.terms for concept in query.concepts):
            terms = self._terms(query.concepts)
            candidates = self._candidates(query, terms, kind, max(CANDIDATES[query.question], 2 * limit))
            if len(candidates):
                reading = _Reading(self, query, terms, candidates)
                order = reading.order()
                found, answers = reading.found(order[:limit]), reading.answers(order[0], terms.known)
        if query.named:
            found = self._with_named(query, kind, found)[:limit]
            answers |= bool(found) and found[0].entry in query.named
        return found, answers and not query.missing_number

    def _with_named(self, query: Query, kind: int | None, found: list[Found]) -> list[Found]:
        """An entry can be called by a name or a number and yet share no word with the query."""
        index, listed = self.index, {each.entry for each in found}
        first = query.named.get(found[0].entry, 0) if found else 0
        missed = [
            Found(entry, index.entry_opening[entry], [])
            for entry, bonus in query.named.items()
            if bonus > first and entry not in listed and kind in (None, index.entry_kind[entry])
            if self.ordinary[entry] or not found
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
        rarity, vaguer = self.index.term_rarity, self.weights.vaguer
        known = [concept for concept in concepts if concept.terms]
        worths = [self._worth(concept) for concept in known]
        total, width = sum(worth for _, worth in worths), len(known)
        rows: dict[int, list[float]] = {}
        for column, (concept, (rare, worth)) in enumerate(zip(known, worths, strict=True)):
            for term, quality in concept.terms.items():
                row = rows.get(term) or rows.setdefault(term, [0.0] * (width + 2))
                # A synonym that is commoner than the word itself says less.
                share = (rarity[term] + vaguer) / (rare + vaguer)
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
            chosen = chosen[(scores[chosen] * self.promise[chosen]).argpartition(-count)[-count:]]
        return chosen


class _Reading:
    """Every match in the candidates, gathered by passage and then by entry."""

    def __init__(self, ranker: Ranker, query: Query, terms: _Terms, candidates: Ints) -> None:
        self.ranker, self.index, self.query, self.entries = ranker, ranker.index, query, candidates
        self._weigh(terms, self._match(terms))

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

    def _weigh(self, terms: _Terms, rows: Ints) -> None:
        index, weights = self.index, self.ranker.weights
        passage = index.token_passage.take(self.tokens)
        self.by_passage = by_passage = _firsts(passage)
        self.passages = passage[by_passage]
        self.by_entry = by_entry = _firsts(index.passage_entry.take(self.passages))
        kinds = self.ranker.of_passage.take(self.passages, 0).T
        counts, rule, shows = kinds[-3:]

        worth = terms.worth.take(rows, 0)  # matches by words
        held = _most(worth, by_passage)  # passages by words
        covers = held.sum(1)
        fit = (
            np.minimum(_sum(index.token_share.take(self.tokens) * terms.quality[rows], by_passage), 1)
            * covers
        )
        said = np.zeros((10, len(covers)))
        said[:5] = fit
        said[1] *= fit
        said[5 : 7 + self.query.wants_figure] = covers
        said[:8] *= kinds[:8]
        if held.shape[1] > 1:
            said[8:] = np.minimum(self._pairs(terms.column[rows], worth.max(1)), covers)
        self.as_snippet = (covers + said[6:].sum(0) * 0.3) * shows

        best = _most(held, by_entry)  # entries by words
        frequency = _sum(held * counts[:, None], by_entry) / (best + 1e-9)
        self.evidence = evidence = np.empty((len(Evidence._fields), len(by_entry)))
        evidence[:10] = _most(said, by_entry, 1)
        evidence[10] = (best * weights.impact(frequency)).sum(1)
        evidence[11] = best.sum(1)
        evidence[12] = np.tanh(_sum(covers * covers * rule, by_entry) / 2)

    def _pairs(self, column: Floats, worth: Floats) -> Floats:
        """For each passage, how much of the query follows in its order, and how much stands together."""
        step = column[1:] - column[:-1]
        pairs = np.empty((2, len(column)))
        pairs[0, 1:] = step > 0
        pairs[1, 1:] = (self.tokens[1:] - self.tokens[:-1] < 3) & (step != 0)
        pairs[:, 1:] *= np.minimum(worth[1:], worth[:-1])
        pairs[:, self.by_passage] = 0
        return _sum(pairs, self.by_passage, 1)

    def order(self) -> list[int]:
        ranker, named, question = self.ranker, self.query.named, int(self.query.question)
        self.scores = ranker.evidence[question] @ self.evidence + ranker.standing[question].take(self.entries)
        if named:
            bonus = [
                named.get(entry, 0) * (1 if ranker.ordinary[entry] else 0.3)
                for entry in self.entries.tolist()
            ]
            self.scores += np.multiply(bonus, ranker.weights.named)
        return list(np.lexsort((self.entries, -self.scores)).tolist())

    def answers(self, at: int, known: float) -> bool:
        """Whether this candidate is likelier to answer the query than only to be the nearest."""
        ranker, query, entry = self.ranker, self.query, self.entries[at]
        evidence = self.evidence[:, at]
        signs = Signs(
            always=1,
            score=float(ranker.evidence[int(query.question)] @ evidence) * known,
            in_order=Evidence(*evidence.tolist()).in_order * known,
            one_word=len(query.concepts) == 1,
            words=log(len(query.concepts)),
            wants_figure=query.wants_figure,
            ordinary=ranker.ordinary[entry],
            has_questions=entry in ranker.with_questions,
        )
        return sum(map(mul, signs, ranker.weights.signs)) > 0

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
