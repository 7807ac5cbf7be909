"""A book's list of its cards: "12. 3 CC BOMBER COMMAND: text"."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from refapp.importers.rulebooks.numbers import roman_numeral
from refapp.importers.rulebooks.paragraphs import (
    NOTE_LABEL,
    Paragraph,
    could_be_title,
    ends_sentence,
    is_title_case,
)
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.structure.titles import run_in
from refapp.importers.rulebooks.styled_text import ACCENT, BOLD, cut, join, lead, styled

MIN_CARDS = 8  # a game has fewer kinds of card, and a card fewer parts
MIN_DECLARED_CARDS = 4  # where a table's headings or their own texts say that they are cards
MOST = 0.75  # of a list's items; the others may be notes, or misread
MAX_NAME_CHARS = 60
MAX_FIELD_CHARS = 30  # a longer cell is a sentence

_LIST_TITLE = re.compile(
    r"\bcards? (?:list|manifest|notes|descriptions?|index|summary|reference|histor|clarif)"
    r"|\b(?:cards|deck)$",
    re.IGNORECASE,
)
_PLAIN_LIST_TITLE = re.compile(
    r"\bcards? (?:list|manifest|descriptions)|list of (?:\w+ )?cards", re.IGNORECASE
)
# Unlike "Card Descriptions", these never head the parts of a card, or its kinds.
_MANIFEST_TITLE = re.compile(r"\bcards? (?:list(?:ing)?|manifest)\b|\blist of (?:\w+ )?cards$", re.IGNORECASE)
_COMMENTARY_TITLE = re.compile(
    r"\b(?:notes|histor|background|clarif|errata|faq|tips|rules\b|strategy$)", re.IGNORECASE
)
_ABOUT_CARDS = re.compile(
    r"\b(?:cards?|decks?)\b|^(?:general|overview|introduction|key|legend|important|exception|reminder)s?$",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?:(?i:card) |#){0,2}(\d{1,3}[a-z]?)[.):]?\s+(?:[-–—]\s+)?")
_NUMBER_HEADING = re.compile(r"(?:card ?)?(?:#|no\.?|nr\.?|number|id)?", re.IGNORECASE)
_NAME_HEADING = re.compile(r"(?:card |event )?(?:name|title)|card|event", re.IGNORECASE)
_CARD_HEADING = re.compile(r"(?:\w+ )?card(?: name| title)?|event(?: name| title)?", re.IGNORECASE)
_TEXT_HEADING = re.compile(r"(?:\w+ )?(?:effects?|text|details|description|abilit(?:y|ies))", re.IGNORECASE)
_THIS_CARD = re.compile(r"\bthis card\b", re.IGNORECASE)
_VALUE = re.compile(r"(\d)(?:\s+|(?=[A-Za-z]{1,2} ))")
_LEGEND = re.compile(r"\b([A-Za-z]{1,3}) ?= ?([A-Z][\w -]+)")  # "CC = Combat Card"


@dataclass
class ListedCard:
    section: Section  # its number, name and text
    deck: str
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def shown_fields(self) -> dict[str, str]:
        """With its deck, unless the list has a column for that, or its heading says no more than "Cards"."""
        deck = re.sub(r" ?\([^()]*\d[^()]*\)|:$", "", self.deck)  # "(19 cards)"
        has_column = any(name.casefold().startswith("deck") for name in self.fields)
        is_named = deck and not re.search(r"(?i)\bcards? \w|(?:^|the |of )cards$", deck)
        return {"deck": deck, **self.fields} if is_named and not has_column else self.fields


def is_card_name(text: str) -> bool:
    """Not a sentence, a note's label or the title of a rule about cards."""
    is_title = len(text) <= MAX_NAME_CHARS and could_be_title(text)
    return is_title and not NOTE_LABEL.fullmatch(text) and not _ABOUT_CARDS.search(text)


def is_commentary(title: str) -> bool:
    """What stands under such a heading may name each card, but it is not the card's text."""
    return _COMMENTARY_TITLE.search(title) is not None


def take_cards(
    section: Section, legend: dict[str, str] | None = None, in_manifest: bool = False
) -> list[ListedCard]:
    """Takes the cards out of the section and those below it. `legend` is given within a numbered list.

    `in_manifest` says that a heading above, such as "Card Manifest", declares these to be the game's cards.
    """
    in_manifest = (in_manifest or _is_manifest(section)) and not is_commentary(section.title)
    own_parts = [part for part in section.walk() if part is section or not part.number]
    if legend is None and _LIST_TITLE.search(section.title) and _lists_cards(own_parts):
        preface = " ".join(one.picture.words if one.picture else one.words for one in section.body[:6])
        legend = {code: meaning.strip() for code, meaning in _LEGEND.findall(preface)}
    cards = _take_tables(section) if _LIST_TITLE.search(section.title) else []
    if legend is not None and _cards_in(section):
        cards += _take_own(section, legend)
    if _LIST_TITLE.search(section.title) and not cards:
        cards = _take_titled(section)
    if not cards:
        cards = _take_named_tables(section, in_manifest)
    if in_manifest and not cards:
        cards = _named_sections(section)
    if (in_manifest or _LIST_TITLE.search(section.title)) and not (cards or is_commentary(section.title)):
        cards = _take_run_in(section, in_manifest)
    numerals = {child.title.partition(".")[0].lower() for child in section.children if _is_manifest(child)}
    for child in section.children:
        # "VII. Card Manifest" heads 7.1 and 7.2, even where the outline has them side by side.
        chapter = re.match(r"(\d{1,2})\.", child.number or "")
        is_listed = chapter is not None and roman_numeral(int(chapter[1])) in numerals
        is_deck = not child.number and (_LIST_TITLE.search(child.title) or _lists_cards([child]))
        cards += take_cards(child, legend if is_deck else None, in_manifest or is_listed)
    if cards:
        section.children = [
            child for child in section.children if child.body or child.children or child.number
        ]
    return cards


def _is_manifest(section: Section) -> bool:
    return _MANIFEST_TITLE.search(section.title) is not None


def _are_names(names: list[str], least: int = MIN_CARDS) -> bool:
    return len(set(names)) == len(names) >= least and all(map(is_card_name, names))


def _named_sections(section: Section) -> list[ListedCard]:
    """A part of a manifest with a heading for each card. One that has a rule number stays a rule too."""
    entries = [
        child
        for child in section.children
        if child.body and not child.children and is_card_name(child.title) and not is_commentary(child.title)
        if not any(len(paragraph.rows) > MIN_DECLARED_CARDS for paragraph in child.body)
    ]
    is_most = len(entries) > MOST * len(section.children)
    if not is_most or not _are_names([child.title for child in entries]):
        return []
    taken = {child for child in entries if not child.number}
    section.children = [child for child in section.children if child not in taken]
    return [
        ListedCard(replace(child, number=None, body=list(child.body)), section.title) for child in entries
    ]


def _take_run_in(section: Section, in_manifest: bool) -> list[ListedCard]:
    """Cards whose text follows a bold name: "Ambush: text". A plain paragraph continues its card.

    Outside a manifest such names may head rules about cards, so most must call themselves "this card".
    """
    cards: list[Section] = []
    remaining = []
    current = None
    for paragraph in section.body:
        name, text = _name_and_text(paragraph.text) if paragraph.lead else ("", "")
        if is_card_name(name) and text and not text[0].islower():
            current = Section.under(paragraph, name)
            current.body = [replace(paragraph, text=text, prominence=0, depth=0)]
            cards.append(current)
        elif paragraph.picture:  # it may stand before its card or after it
            remaining.append(paragraph)
        elif current and _continues(paragraph, current) and (not name or NOTE_LABEL.match(paragraph.text)):
            current.body.append(paragraph)
        else:
            current = None
            remaining.append(paragraph)
    say_so = sum(any(_THIS_CARD.search(line.text) for line in card.body) for card in cards) > MOST * len(
        cards
    )
    least = MIN_DECLARED_CARDS if say_so else MIN_CARDS
    if not ((in_manifest or say_so) and _are_names([card.title for card in cards], least)):
        return []
    if not section.number:
        section.body = remaining
    return [ListedCard(card, section.title) for card in cards]


def _take_titled(section: Section) -> list[ListedCard]:
    """Cards that each have a heading: "#12 Ambush". In a plain list of cards, the name alone will do."""
    section.children = [part for child in section.children for part in _split_at_bold_numbers(child)]
    entries = [child for child in section.children if child.body and not (child.number or child.children)]
    matches = {child: _NUMBER.match(child.title) for child in entries}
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
    number = _NUMBER.match(card.title)
    if not number or card.children:
        return [card]
    cards = [replace(card, body=[])]
    for paragraph in card.body:
        other = _NUMBER.match(paragraph.text) if paragraph.lead == paragraph.text else None
        if (
            other
            and re.sub(r"\d+", "", other[0]) == re.sub(r"\d+", "", number[0])
            and _number_of(other[0]) >= _number_of(number[0])
        ):
            cards.append(Section.under(paragraph))
        else:
            cards[-1].body.append(paragraph)
    return cards if len(cards) > 1 else [card]


def _continues(paragraph: Paragraph, card: Section) -> bool:
    """Not a heading, a stray sign, or a label in small type such as a column's."""
    is_smaller = bool(card.body) and paragraph.size < card.body[0].size
    is_label = is_smaller and not (paragraph.rows or paragraph.picture or ends_sentence(paragraph.text))
    return not (paragraph.prominence or is_label or re.fullmatch(r"\W+", paragraph.text))


def _take_tables(section: Section) -> list[ListedCard]:
    """From tables with a column of names, after one of numbers."""
    cards = []
    for paragraph in [paragraph for paragraph in section.body if len(paragraph.rows) > MIN_CARDS]:
        headings, *rows = paragraph.rows
        names = [index for index, heading in enumerate(headings) if _NAME_HEADING.fullmatch(heading)]
        is_numbered = all(len(row) == len(headings) and _NUMBER.match(row[0] + " ") for row in rows)
        if not names or names[-1] == 0 or not is_numbered or not _NUMBER_HEADING.fullmatch(headings[0]):
            continue
        cards += _row_cards(paragraph, section.title, name=next(index for index in names if index))
        section.body.remove(paragraph)
    return cards


def _take_named_tables(section: Section, in_manifest: bool) -> list[ListedCard]:
    """From tables with no numbers: names first, and a column of effects. A numbered rule keeps its table."""
    if not (in_manifest or _LIST_TITLE.search(section.title)) or is_commentary(section.title):
        return []
    cards = []
    for paragraph in [paragraph for paragraph in section.body if paragraph.rows]:
        headings, *rows = paragraph.rows
        if not all(len(row) == len(headings) for row in rows) or not all(headings):
            continue
        has_cards = in_manifest or _CARD_HEADING.fullmatch(headings[0])
        has_text = any(_TEXT_HEADING.fullmatch(heading) for heading in headings[1:])
        if has_cards and has_text and _are_names([row[0] for row in rows], MIN_DECLARED_CARDS):
            cards += _row_cards(paragraph, section.title, name=0)
            if not section.number:
                section.body.remove(paragraph)
    return cards


def _row_cards(table: Paragraph, deck: str, name: int) -> list[ListedCard]:
    """Columns of sentences give the text, and the others fields. Before the name stands the number."""
    headings, *rows = table.rows
    others = [index for index in range(1, len(headings)) if index != name]
    wordy = [
        index
        for index in others
        if _TEXT_HEADING.fullmatch(headings[index]) or any(len(row[index]) > MAX_FIELD_CHARS for row in rows)
    ]
    cards = []
    for row in rows:
        card = Section.under((table.later_parts or {}).get(row[0], table), str(row[name]))
        card.number = row[0].strip("#.) ") if name else None
        for index in wordy:
            # Of several texts, each must say which it is: "Allied effect", "History".
            label = f"{headings[index]}: " if len(wordy) > 1 and headings[index] else ""
            if row[index]:
                card.body.append(Paragraph(join("", (styled(label, BOLD), row[index]))))
        fields = {
            str(headings[index]): str(row[index])
            for index in others
            if index not in wordy and headings[index] and row[index]
        }
        cards.append(ListedCard(card, deck, fields))
    return cards


def _lists_cards(sections: list[Section]) -> bool:
    """A key to a card's parts starts again at 1 for each kind of card. A scenario's hand has only names."""
    cards = [card for section in sections for card in _cards_in(section)]
    described = [card for card in cards if card.section.body or card.fields]
    is_whole_deck = len(cards) > MOST * max(map(_order, cards), default=0)
    return _longest_run(cards) >= MIN_CARDS and (is_whole_deck or len(described) > len(cards) / 2)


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
        numbers = [_number_of(text) for text in texts if _NUMBER.match(text)]
        if len(numbers) > len(texts) / 2 and numbers[0] <= numbers[-1]:  # else they say how many there are
            lines += [replace(paragraph, text=text, rows=()) for text in texts]
        else:
            lines.append(paragraph)
    listed = {_number_of(line.text) for line in lines}
    return [replace(line, text=text) for line in lines for text in _split_at_missing(line.text, listed)]


def _split_at_missing(text: str, listed: set[int]) -> list[str]:
    """Short lines run together: "33 Campaign 34 Campaign 35 Truce". Then the list lacks 34 and 35."""
    parts = []
    while (number := _number_of(text)) and number + 1 not in listed:
        following = re.search(rf" #?{number + 1}[.):]? (?:\d )?[A-Z]", text)
        before = cut(text, 0, following.start()) if following else ""
        if not (ends_sentence(before) or (is_title_case(before) and ":" not in before)):
            break
        parts.append(before)
        text = cut(text, len(before))
    return [*parts, text]


def _number_of(text: str) -> int:
    """The card number that it starts with, or 0."""
    number = _NUMBER.match(f"{text} ")
    return int(re.sub(r"\D", "", number[1])) if number else 0


def _take_own(section: Section, legend: dict[str, str]) -> list[ListedCard]:
    numbered = [line for line in _lines(section) if _NUMBER.match(line.text)]
    has_value = sum(bool(re.match(r"\S+\s+\d\s", line.text)) for line in numbered) > MOST * len(numbered)
    cards: list[ListedCard] = []
    remaining = []
    deck, current = section.title, None
    for line in _lines(section):
        card = _card(line, legend, has_value)
        if card and cards and current and 1 != _order(card) <= min(map(_order, cards[-2:])):
            current = card = None  # another list, such as how many there are of each kind
        if card:
            card.deck, current = deck, card
            cards.append(card)
        elif line.prominence:
            deck, current = str(line.text), None
            remaining.append(line)
        elif (
            current
            and _continues(line, current.section)
            and not line.aside
            and (line.depth or not run_in(line)[0])
        ):
            current.section.body.append(line)
        else:
            current = None
            remaining.append(line)
    if cards:
        decks = {card.deck for card in cards}
        section.body = [line for line in remaining if line.text not in decks]
    return cards


def _order(card: ListedCard) -> int:
    return _number_of(card.section.number or "")


def _card(line: Paragraph, legend: dict[str, str], has_value: bool) -> ListedCard | None:
    number = _NUMBER.match(line.text)
    if not number:
        return None
    rest = cut(line.text, number.end())
    fields = {}
    if has_value and (value := _VALUE.match(rest)):
        fields["Value"], rest = value[1], cut(rest, value.end())
    code = rest.partition(" ")[0]
    if code in legend:
        fields["Type"], rest = legend[code], cut(rest, len(code))
    name, text = _name_and_text(rest)
    if not name:
        return None
    section = Section.under(line, name)
    section.number = number[1]
    section.body = [replace(line, text=text, prominence=0, depth=0)] if text else []
    return ListedCard(section, "", fields)


def _name_and_text(text: str) -> tuple[str, str]:
    name = lead(text, BOLD | ACCENT)
    if ":" in name:
        name = name[: name.index(":") + 1]
    if 1 < len(name) <= MAX_NAME_CHARS:
        rest = cut(text, len(name))
        return name.rstrip(":. "), cut(rest, 1) if re.match(r"[:—–]|-(?!\d)", rest) else rest
    name, rest = run_in(Paragraph(text))
    if not name and len(text) <= MAX_NAME_CHARS and is_title_case(text):
        return str(text), ""
    return name, rest
