"""Cards that each have a heading, or a bold name before their text."""

import re
from dataclasses import replace

from refapp.importers.rulebooks.paragraphs import (
    NOTE_LABEL,
)
from refapp.importers.rulebooks.structure.cards.listed import (
    CARD_NUMBER,
    MIN_CARDS,
    MIN_DECLARED_CARDS,
    MOST,
    ListedCard,
    are_names,
    continues,
    is_card_name,
    is_commentary,
    name_and_text,
    number_of,
)
from refapp.importers.rulebooks.structure.sections import Section

_PLAIN_LIST_TITLE = re.compile(
    r"\bcards? (?:list|manifest|descriptions)|list of (?:\w+ )?cards", re.IGNORECASE
)
_THIS_CARD = re.compile(r"\bthis card\b", re.IGNORECASE)


def take_titled(section: Section) -> list[ListedCard]:
    """Cards that each have a heading: "#12 Ambush". In a plain list of cards, the name alone will do."""
    section.children = [part for child in section.children for part in _split_at_bold_numbers(child)]
    entries = [child for child in section.children if child.body and not (child.number or child.children)]
    matches = {child: CARD_NUMBER.match(child.title) for child in entries}
    numbers = {child: number for child, number in matches.items() if number}
    if len(numbers) >= MIN_CARDS and len({number[1] for number in numbers.values()}) > len(numbers) / 3:
        entries = list(numbers)
    elif len(entries) < MIN_CARDS or not _PLAIN_LIST_TITLE.search(section.title):
        return []
    for child, number in numbers.items():
        child.number, child.title = number[1], child.title[number.end() :]
    taken = set(entries)
    section.children = [child for child in section.children if child not in taken]
    return [ListedCard(child, section.title) for child in entries]


def _split_at_bold_numbers(card: Section) -> list[Section]:
    """The next card's heading may have been taken for a bold line of this one's text."""
    number = CARD_NUMBER.match(card.title)
    if not number or card.children:
        return [card]
    cards = [replace(card, body=[])]
    for paragraph in card.body:
        other = CARD_NUMBER.match(paragraph.text) if paragraph.lead == paragraph.text else None
        if (
            other
            and re.sub(r"\d+", "", other[0]) == re.sub(r"\d+", "", number[0])
            and number_of(other[0]) >= number_of(number[0])
        ):
            cards.append(Section.under(paragraph))
        else:
            cards[-1].body.append(paragraph)
    return cards if len(cards) > 1 else [card]


def take_named_sections(section: Section) -> list[ListedCard]:
    """A part of a manifest with a heading for each card. One that has a rule number stays a rule too."""
    entries = [
        child
        for child in section.children
        if child.body and not child.children and is_card_name(child.title) and not is_commentary(child.title)
        if not any(len(paragraph.rows) > MIN_DECLARED_CARDS for paragraph in child.body)
    ]
    is_most = len(entries) > MOST * len(section.children)
    if not is_most or not are_names([child.title for child in entries]):
        return []
    taken = {child for child in entries if not child.number}
    section.children = [child for child in section.children if child not in taken]
    return [
        ListedCard(replace(child, number=None, body=list(child.body)), section.title) for child in entries
    ]


def take_run_in(section: Section, in_manifest: bool) -> list[ListedCard]:
    """Cards whose text follows a bold name: "Ambush: text". A plain paragraph continues its card.

    Outside a manifest such names may head rules about cards, so most must call themselves "this card".
    """
    cards: list[Section] = []
    remaining = []
    current = None
    for paragraph in section.body:
        name, text = name_and_text(paragraph.text) if paragraph.lead else ("", "")
        if is_card_name(name) and text and not text[0].islower():
            current = Section.under(paragraph, name)
            current.body = [replace(paragraph, text=text, prominence=0, depth=0)]
            cards.append(current)
        elif paragraph.picture:  # it may stand before its card or after it
            remaining.append(paragraph)
        elif current and continues(paragraph, current) and (not name or NOTE_LABEL.match(paragraph.text)):
            current.body.append(paragraph)
        else:
            current = None
            remaining.append(paragraph)
    say_so = sum(any(_THIS_CARD.search(line.text) for line in card.body) for card in cards) > MOST * len(
        cards
    )
    least = MIN_DECLARED_CARDS if say_so else MIN_CARDS
    if not ((in_manifest or say_so) and are_names([card.title for card in cards], least)):
        return []
    if not section.number:
        section.body = remaining
    return [ListedCard(card, section.title) for card in cards]
