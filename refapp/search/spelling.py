"""What a word that is unfinished, mistyped or run together may stand for."""

from bisect import bisect_left

from refapp.search.index import Index
from refapp.search.words import SILENT, stem

MOST_COMPLETIONS = 12
LONGEST_WORD = 30


def _range(words: list[str], prefix: str) -> slice:
    return slice(bisect_left(words, prefix), bisect_left(words, prefix + "\U0010ffff"))


def is_real(index: Index, word: str) -> bool:
    """Whether a word is spelt rightly, as far as the entries, the thesaurus and plain English tell."""
    term = stem(word)
    return term in index.term_ids or term in index.links or term in index.other_stems


def completions(index: Index, prefix: str) -> list[int]:
    """The terms of the entries' words that begin so, those of titles first."""
    terms = set(index.spelling_term[_range(index.spellings, prefix)])
    return sorted(terms, key=index.term_prominence.__getitem__, reverse=True)[:MOST_COMPLETIONS]


def other_completions(index: Index, prefix: str) -> list[str]:
    """Words of the thesaurus that begin so."""
    return sorted(index.other_words[_range(index.other_words, prefix)], key=len)[:3]


def repairs(index: Index, word: str, unfinished: bool) -> list[str]:
    """The nearest words: one slip away, or two in a long word."""
    if not 4 <= len(word) <= LONGEST_WORD or not word.isalpha():
        return []
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    def nearest(choices: list[str], slips: int) -> list[str]:
        found = extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=4)
        return [choice for choice, distance, _ in found if distance == found[0][1]]

    slips = 1 if len(word) < 7 else 2
    own = index.spellings[_range(index.spellings, word[0])]
    found = nearest(own, 1) or nearest(index.other_words[_range(index.other_words, word[0])], 1)
    if not found and len(word) > 4:  # the slip may be in the first letter
        found = nearest(index.spellings, 1)
    if not found and unfinished and len(word) > 4:
        begun = nearest([each[: len(word)] for each in own], 1)
        found = [each for each in own if each.startswith(tuple(begun))][:4]
    return found or (nearest(own, slips) if slips > 1 else [])


def halves(index: Index, word: str) -> list[str]:
    """The two words that were typed as one, or nothing."""
    if len(word) > LONGEST_WORD:
        return []
    for cut in sorted(range(1, len(word)), key=lambda cut: abs(2 * cut - len(word))):
        left, right = word[:cut], word[cut:]
        if left.isalpha() != right.isalpha() and (left.isdigit() or right.isdigit()):
            if is_real(index, left if left.isalpha() else right):
                return [left, right]
        elif all(
            (len(half) > 2 or half == "no") and half not in SILENT and stem(half) in index.term_ids
            for half in (left, right)
        ):
            return [left, right]
    return []
