"""Cards in numbered paragraphs: "12. 3 CC BOMBER COMMAND: text"."""

import re
from dataclasses import replace
from itertools import pairwise

from refapp.importers.rulebooks.paragraphs import (
    Paragraph,
    ends_sentence,
    is_title_case,
)
from refapp.importers.rulebooks.structure.cards.listed import (
    CARD_NUMBER,
    MIN_CARDS,
    MOST,
    ListedCard,
    continues,
    name_and_text,
    number_of,
)
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.structure.titles import run_in
from refapp.importers.rulebooks.styled_text import cut, join

MAX_PREFACE = 6  # paragraphs at the head of a list, in which its legend is looked for
_VALUE = re.compile(r"(\d)(?:\s+|(?=[A-Za-z]{1,2} ))")
_LEGEND = re.compile(r"\b([A-Za-z]{1,3}) ?= ?([A-Z][\w -]+)")  # "CC = Combat Card"


def find_legend(section: Section) -> dict[str, str] | None:
    """What the codes of a numbered list mean. None if the section and its parts are no such list."""
    if not lists_cards([part for part in section.walk() if part is section or not part.number]):
        return None
    preface = " ".join(one.picture.words if one.picture else one.words for one in section.body[:MAX_PREFACE])
    return {code: meaning.strip() for code, meaning in _LEGEND.findall(preface)}


def lists_cards(sections: list[Section]) -> bool:
    """A key to a card's parts starts again at 1 for each kind of card. A scenario's hand has only names."""
    cards = [card for section in sections for card in _cards_in(section)]
    described = [card for card in cards if card.section.body or card.fields]
    is_whole_deck = len(cards) > MOST * max(map(_order, cards), default=0)
    return _longest_run(cards) >= MIN_CARDS and (is_whole_deck or len(described) > len(cards) / 2)


def take_numbered(section: Section, legend: dict[str, str]) -> list[ListedCard]:
    numbered = [line for line in _lines(section) if CARD_NUMBER.match(line.text)]
    has_value = sum(bool(re.match(r"\S+\s+\d\s", line.text)) for line in numbered) > MOST * len(numbered)
    cards: list[ListedCard] = []
    remaining = []
    deck, current, depth = section.title, None, 0
    for line in _lines(section):
        card = _card(line, legend, has_value)
        if current and line.depth > depth and CARD_NUMBER.match(line.text):
            current.section.body.append(line)  # a step of its text
        elif card and not (current and _is_out_of_order(card, cards)):
            card.deck, current, depth = deck, card, line.depth
            cards.append(card)
        elif line.prominence:
            deck, current = str(line.text), None
            remaining.append(line)
        elif current and not card and _is_more_of(line, current):
            current.section.body.append(line)
        else:
            current = None
            remaining.append(line)
    if cards:
        decks = {card.deck for card in cards}
        section.body = [line for line in remaining if line.text not in decks]
    return cards


def _is_out_of_order(card: ListedCard, before: list[ListedCard]) -> bool:
    """It belongs to another list. One low number may be a misprint, and 1 starts the next deck."""
    return _order(card) != 1 and all(_order(card) <= _order(other) for other in before[-2:])


def _is_more_of(line: Paragraph, card: ListedCard) -> bool:
    """Not a note, a line with a heading of its own, or the next card with a name that was not recognised."""
    is_next_card = number_of(line.text) == _order(card) + 1
    has_heading = not line.depth and run_in(line)[0]
    return continues(line, card.section) and not (line.aside or has_heading or is_next_card)


def _cards_in(section: Section) -> list[ListedCard]:
    return list(filter(None, (_card(line, {}, has_value=True) for line in _lines(section))))


def _longest_run(cards: list[ListedCard]) -> int:
    """The most that are listed in rising order. Steps of a procedure start again and again."""
    longest = run = min(len(cards), 1)
    for before, card in pairwise(cards):
        run = run + 1 if _order(card) > _order(before) else 1
        longest = max(longest, run)
    return longest


def _lines(section: Section) -> list[Paragraph]:
    """Its paragraphs, where each row of a table of cards is one too, and each of several cards in one."""
    lines = []
    for paragraph in section.body:
        texts = [join(" ", filter(None, row)) for row in paragraph.rows]
        numbers = [number_of(text) for text in texts if CARD_NUMBER.match(text)]
        if len(numbers) > len(texts) / 2 and numbers[0] <= numbers[-1]:  # else they say how many there are
            lines += [replace(paragraph, text=text, rows=()) for text in texts]
        else:
            lines.append(paragraph)
    listed = {number_of(line.text) for line in lines}
    return [replace(line, text=text) for line in lines for text in _split_at_missing(line.text, listed)]


def _split_at_missing(text: str, listed: set[int]) -> list[str]:
    """Short lines run together: "33 Campaign 34 Campaign 35 Truce". Then the list lacks 34 and 35."""
    parts = []
    while (number := number_of(text)) and number + 1 not in listed:
        following = re.search(rf" #?{number + 1}[.):]? (?:\d )?[A-Z]", text)
        before = cut(text, 0, following.start()) if following else ""
        if not (ends_sentence(before) or (is_title_case(before) and ":" not in before)):
            break
        parts.append(before)
        text = cut(text, len(before))
    return [*parts, text]


def _order(card: ListedCard) -> int:
    return number_of(card.section.number or "")


def _card(line: Paragraph, legend: dict[str, str], has_value: bool) -> ListedCard | None:
    number = CARD_NUMBER.match(line.text)
    if not number:
        return None
    rest = cut(line.text, number.end())
    fields = {}
    if has_value and (value := _VALUE.match(rest)):
        fields["Value"], rest = value[1], cut(rest, value.end())
    code = rest.partition(" ")[0]
    if code in legend:
        fields["Type"], rest = legend[code], cut(rest, len(code))
    name, text = name_and_text(rest)
    if not name:
        return None
    section = Section.under(line, name)
    section.number = number[1]
    section.body = [replace(line, text=text, prominence=0, depth=0)] if text else []
    return ListedCard(section, "", fields)
