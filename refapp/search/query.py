"""A query as the ranker needs it: for each of its words, the terms that may stand for it."""

import re
from dataclasses import dataclass, field

from refapp.search import spelling
from refapp.search.index import Index
from refapp.search.thesaurus import LONGEST_PHRASE, data_lines
from refapp.search.weights import Weights
from refapp.search.words import SILENT, WORD, name_key, number_key, stem, words

MOST_WORDS = 32

_ASKING = frozenset(
    map(stem, words("what when where which who whose why how can could should may must might"))
)
_LIGHT = frozenset(map(stem, words(" ".join(data_lines("light.txt")))))
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_RULE_WORDS = frozenset({"rule", "rules", "section", "sec", "case", "paragraph", "para", "chapter", "see"})
_SIGNS = re.compile(r"§+|(?:\bcard\s*)?(?:#|№)|\bcard\s+(?:no\b\.?|number)(?=\s*\d)", re.IGNORECASE)


@dataclass(slots=True)
class Concept:
    """One word of the query."""

    importance: float
    terms: dict[int, float] = field(default_factory=dict)  # how fully each term stands for it
    rarity: float = 0.0  # of the word itself, where the entries use it


@dataclass(slots=True)
class Query:
    concepts: list[Concept] = field(default_factory=list)
    named: dict[int, float] = field(default_factory=dict)  # entries called by name or number, with a bonus
    missing_number: bool = False  # it names a rule that no entry holds


def _offer(concept: Concept, term: int, quality: float) -> None:
    if quality > concept.terms.get(term, 0):
        concept.terms[term] = quality


class _Reader:
    def __init__(self, index: Index, weights: Weights) -> None:
        self.index, self.weights = index, weights
        self.query = Query()

    def read(self, text: str) -> Query:
        text = _SIGNS.sub(lambda sign: " rule " if sign[0][0] == "§" else " card ", text)
        typed = words(text)[:MOST_WORDS]
        unfinished = WORD.match(text[-1:]) is not None
        self._call(name_key(typed), 1)
        typed = self._parted(self._numbered(typed), unfinished)
        silent = SILENT if not SILENT.issuperset(typed) else ()
        concepts: list[Concept | None] = []
        meant = []
        for at, word in enumerate(typed):
            last = unfinished and at == len(typed) - 1
            if word in silent:
                concepts.append(self._begun(word) if last and len(typed) <= 3 else None)
            else:
                concept, word = self._concept(word, last)
                concepts.append(concept)
            meant.append(word)
        self._compounds(typed, meant, concepts)
        if meant != typed:
            self._call(name_key(meant), self.weights.typo)
        self.query.concepts = [concept for concept in concepts if concept]
        return self.query

    def _name(self, key: str, bonus: float) -> bool:
        entries = self.index.entries_with(key)[:100]
        for entry in entries:
            self.query.named[entry] = max(bonus, self.query.named.get(entry, 0))
        return bool(entries)

    def _call(self, key: str, quality: float) -> None:
        self._name(key, self.weights.title * quality)
        self._name("=" + key, self.weights.alias * quality)

    def _numbered(self, typed: list[str]) -> list[str]:
        """Notes the entries that the query calls by number, and drops the "rule" of "rule 16"."""
        kept: list[str] = []
        bonus = self.weights.number
        for before, word in zip(["", *typed], typed, strict=False):
            number = stem(word)
            if not number[-1].isdigit() and "." not in number:
                pass
            elif before == "card":
                self._name(number_key(number, card=True), bonus) or self._name(number_key(number), bonus / 10)
            elif "." in word or before in _RULE_WORDS or (len(typed) == 1 and word == number):
                held = self._name(number_key(number), bonus) or self._name(number_key(number, True), bonus)
                self.query.missing_number |= not held and ("." in word or bool(before))
                if before in _RULE_WORDS:
                    kept.pop()
            kept.append(word)
        return kept

    def _parted(self, typed: list[str], unfinished: bool) -> list[str]:
        """Splits words that were run together."""
        parted: list[str] = []
        for at, word in enumerate(typed):
            whole = (
                len(word) < 5
                or spelling.is_real(self.index, word)
                or (unfinished and at == len(typed) - 1 and spelling.completions(self.index, word))
            )
            halves = [] if whole else spelling.halves(self.index, word)
            repaired = halves and any(
                abs(len(near) - len(word)) < 2 and stem(near) in self.index.term_ids
                for near in spelling.repairs(self.index, word, False)
            )
            parted += halves if halves and not repaired else [word]
        return parted

    def _mean(self, concept: Concept, term: str, quality: float) -> None:
        """Lets a term and its synonyms stand for a word."""
        ids = self.index.term_ids
        if term in ids:
            _offer(concept, ids[term], quality)
        for other, weight in self.index.links.get(term, {}).items():
            _offer(concept, ids[other], quality * weight * self.weights.synonym)

    def _begun(self, word: str) -> Concept:
        """A silent word at the end may be the start of another: the "a" of "close a"."""
        terms = spelling.completions(self.index, word)
        return Concept(self.weights.asking, dict.fromkeys(terms, self.weights.prefix))

    def _concept(self, word: str, unfinished: bool) -> tuple[Concept, str]:
        """What a word may stand for, and the word as it was probably meant."""
        index, weights, term = self.index, self.weights, stem(word)
        concept = Concept(weights.asking if term in _ASKING else weights.light if term in _LIGHT else 1.0)
        self._mean(concept, term, 1.0)
        held = term in index.term_ids
        if held:
            concept.rarity = index.term_rarity[index.term_ids[term]]
        if not word.isalpha() or term[0].isdigit():
            self._figure(concept, term, unfinished)
            return concept, word
        real = spelling.is_real(index, word)
        if unfinished or (not held and len(word) > 2 and not concept.terms):
            quality = weights.longer if held or (real and not unfinished) else weights.prefix
            for other in spelling.completions(index, word):
                _offer(concept, other, quality)
        if concept.terms or real:
            return concept, word
        if unfinished and len(word) > 3:
            for whole in spelling.other_completions(index, word):
                self._mean(concept, stem(whole), weights.prefix)
        repairs = spelling.repairs(index, word, unfinished)
        for repair in repairs:
            self._mean(concept, stem(repair), weights.typo)
        return concept, repairs[0] if repairs else word

    def _figure(self, concept: Concept, term: str, unfinished: bool) -> None:
        """7 and 7th stand for each other, and a rule's number for its subrules' numbers."""
        if ordinal := _ORDINAL.fullmatch(term):
            self._mean(concept, ordinal[1], 0.7)
        elif term.isdigit():
            for ending in ("st", "nd", "rd", "th"):
                self._mean(concept, term + ending, 0.7)
        if "." in term or (unfinished and not concept.terms):
            below = term + "." if concept.terms or not unfinished else term
            for other in spelling.completions(self.index, below):
                _offer(concept, other, self.weights.longer)
            if self.query.missing_number:
                self._mean(concept, term.rpartition(".")[0], self.weights.longer)

    def _compounds(self, typed: list[str], meant: list[str], concepts: list[Concept | None]) -> None:
        """A term that spans several words stands for each of them: a phrase, odds, or a split word."""
        index = self.index
        stems = [stem(word) for word in meant]
        for at in range(len(typed) - 1):
            left, right = typed[at], typed[at + 1]
            found = []
            if left.isalpha() and right.isalpha():
                found.append((self._joined(left, right, concepts[at], concepts[at + 1]), at + 2))
            elif stems[at].isdigit() and right == "to":
                found.append(("_".join(stems[at : at + 3 : 2]), at + 3))
            if stems[at].isdigit() or stems[at] in index.phrase_openers:
                ends = range(at + 2, min(at + LONGEST_PHRASE, len(typed)) + 1)
                found += [("_".join(stems[at:end]), end) for end in ends]
            for term, end in found:
                if term in index.term_ids or index.links.get(term):
                    if not any(concepts[at:end]):
                        concepts[at] = Concept(1.0)
                    for concept in filter(None, concepts[at:end]):
                        concept.importance = max(concept.importance, 0.7)
                        self._mean(concept, term, 1.0)

    def _joined(self, left: str, right: str, first: Concept | None, second: Concept | None) -> str:
        joined = left + right
        if (
            first
            and second
            and not (first.rarity or spelling.is_real(self.index, left))
            or (first and second and not second.terms)
        ):
            for repair in spelling.repairs(self.index, joined, False):
                if len(repair) >= len(joined):
                    return stem(repair)
        return stem(joined) if first or second else ""


def read_query(text: str, index: Index, weights: Weights) -> Query:
    return _Reader(index, weights).read(text)
