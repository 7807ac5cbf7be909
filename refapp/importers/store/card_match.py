"""Recognising one card in several files: a spreadsheet, the rulebook's list and a VASSAL module."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from rapidfuzz import fuzz

from refapp.importers.draft import Card
from refapp.packs.ids import slug

MIN_SPELLING_LIKENESS = 82  # out of 100
MIN_LEAD = 10  # by which a match must beat every other, or the cards stay apart
MAX_CANDIDATES = 50  # that share a name or a number
SAME_DECK_POINTS = 50  # beside up to 100 each for the name and the text
MAX_PAIRS_LEFT = 10_000  # beyond that, the two are different decks
MIN_FACE_WORDS = 8
MIN_FACE_LIKENESS = 0.75  # a face also has misread words, and some of flavour
NUMBER_ON_FACE = 0.1  # more than a misread word or two


def match_cards(known: Sequence[Card], new: Sequence[Card]) -> dict[int, int]:
    """For each of `new` that is clearly one of `known`, its index and the index of that one."""
    by_key: dict[str, list[int]] = {}
    for index, card in enumerate(known):
        for key in _keys(card):
            by_key.setdefault(key, []).append(index)
    scores: dict[tuple[int, int], float] = {}
    for index, card in enumerate(new):
        candidates = {other for key in _keys(card) for other in by_key.get(key, [])[:MAX_CANDIDATES]}
        for other in candidates:
            if _may_be_the_same(card, known[other]):
                scores[index, other] = _similarity(card, known[other])
    matches: dict[int, int] = {}
    while clear := _clear_pairs(scores):  # each round leaves fewer rivals for the next
        matches |= clear
        taken = set(clear.values())
        scores = {
            pair: score for pair, score in scores.items() if pair[0] not in clear and pair[1] not in taken
        }
    return matches | _match_by_face(known, new, matches)


def _match_by_face(known: Sequence[Card], new: Sequence[Card], matches: dict[int, int]) -> dict[int, int]:
    """Pairs the cards that are left where one's text is printed on the other's face.

    That settles names that are spelt differently. It settles cards of one name too, if both have as many.
    """
    taken = set(matches.values())
    left_new = {index: card for index, card in enumerate(new) if index not in matches}
    left_known = {index: card for index, card in enumerate(known) if index not in taken}
    if len(left_new) * len(left_known) > MAX_PAIRS_LEFT:
        return {}
    new_names, known_names = (Counter(map(_name, left.values())) for left in (left_new, left_known))
    scored = []
    for (index, card), (other_index, other) in product(left_new.items(), left_known.items()):
        likeness = max(_likeness_to_face(card, other), _likeness_to_face(other, card))
        numbers_differ = card.number and other.number and _number(card) != _number(other)
        if likeness < MIN_FACE_LIKENESS or numbers_differ or card.kind != other.kind:
            continue
        if new_names[_name(card)] == known_names[_name(other)] and _are_alike(_name(card), _name(other)):
            scored.append((-likeness, index, other_index))
    pairs: dict[int, int] = {}
    for _, index, other_index in sorted(scored):
        if index not in pairs and other_index not in taken:
            pairs[index] = other_index
            taken.add(other_index)
    return pairs


def _likeness_to_face(card: Card, pictured: Card) -> float:
    """The share of the face's words that the card's name and text have, and more if its number is there."""
    on_face = set(re.findall(r"\w+", pictured.details.get("picture_text", "").casefold()))
    if len(on_face) < MIN_FACE_WORDS or not card.text:
        return 0
    printed = set(re.findall(r"\w+", f"{card.name} {card.text}".casefold()))
    words = {word for word in on_face if not word.isdecimal()}
    share = len(words & printed) / max(len(words), 1)
    return share + NUMBER_ON_FACE if _number(card) in on_face - printed else share


def _clear_pairs(scores: dict[tuple[int, int], float]) -> dict[int, int]:
    """The pairs that clearly outscore every other pair involving either card."""
    of_new: dict[int, list[float]] = {}
    of_known: dict[int, list[float]] = {}
    for (new, known), score in scores.items():
        of_new.setdefault(new, []).append(score)
        of_known.setdefault(known, []).append(score)
    clear = {}
    for (new, known), score in scores.items():
        close_rivals = [rival for rival in (*of_new[new], *of_known[known]) if rival > score - MIN_LEAD]
        if len(close_rivals) == 2:  # only itself, in each list
            clear[new] = known
    return clear


def _keys(card: Card) -> list[str]:
    keys = [f"{card.kind} named {_name(card)}"]
    return [*keys, f"{card.kind} numbered {_number(card)}"] if card.number else keys


def _name(card: Card) -> str:
    """The name without marks such as "*" and "(CC)", which not every list prints."""
    return slug(re.sub(r"\([^()]*\)|^the ", "", card.name.casefold())) or slug(card.name)


def _number(card: Card) -> str:
    """The number without a deck prefix: "AP 07" is 7, but "7a" stays distinct."""
    return re.sub(r"^\D*0*(?=\d)", "", card.number).casefold()


def _may_be_the_same(one: Card, other: Card) -> bool:
    if not (one.number and other.number):
        return _name(one) == _name(other)
    return _number(one) == _number(other) and _are_alike(_name(one), _name(other))


def _are_alike(name: str, other: str) -> bool:
    """One name is a part of the other, or they differ by a spelling and not by a word."""
    words, other_words = name.split("-"), other.split("-")
    rest = "".join(word for word in words if word not in other_words)
    other_rest = "".join(word for word in other_words if word not in words)
    return not rest or not other_rest or fuzz.ratio(rest, other_rest) >= MIN_SPELLING_LIKENESS


def _similarity(one: Card, other: Card) -> float:
    """A similarity score for cards with the same number and name, such as each side's "Reinforcements"."""
    score = fuzz.ratio(slug(one.name), slug(other.name))
    score += fuzz.token_set_ratio(_wording(one), _wording(other))
    if _deck_words(one) & _deck_words(other):
        score += SAME_DECK_POINTS
    if (one.deck, one.fields, one.details.get("image")) == (
        other.deck,
        other.fields,
        other.details.get("image"),
    ):
        score += MIN_LEAD + 1  # so that a card that is imported again is told from its twin
    return score


def _wording(card: Card) -> str:
    return slug(f"{card.text[:1000]} {card.details.get('picture_text', '')}").replace("-", " ")


def _deck_words(card: Card) -> set[str]:
    """The deck's words, its initials and the number's letters, so that "AP7" matches "Allied Powers"."""
    words = [word for word in slug(card.deck).split("-") if word not in ("", "deck", "card", "cards")]
    initials = "".join(word[0] for word in words)
    prefix = re.sub(r"[\W\d].*", "", card.number).casefold()
    return {word for word in (*words, initials, prefix) if len(word) > 1}
