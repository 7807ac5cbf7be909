"""What the forms of a card list share: the card, its name and its number."""

import re
from dataclasses import dataclass, field

from refapp.importers.rulebooks.paragraphs import (
    NOTE_LABEL,
    Paragraph,
    could_be_title,
    ends_sentence,
    is_title_case,
)
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.structure.titles import run_in
from refapp.importers.rulebooks.styled_text import ACCENT, BOLD, cut, lead

MIN_CARDS = 8  # a game has fewer kinds of card, and a card fewer parts
MIN_DECLARED_CARDS = 4  # where a table's headings or their own texts say that they are cards
MOST = 0.75  # of a list's items; the others may be notes, or misread
MAX_NAME_CHARS = 60
MAX_FIELD_CHARS = 30  # a longer cell is a sentence
_COMMENTARY_TITLE = re.compile(
    r"\b(?:notes|histor|background|clarif|errata|faq|tips|rules\b|strategy$)", re.IGNORECASE
)
_ABOUT_CARDS = re.compile(
    r"\b(?:cards?|decks?)\b|^(?:general|overview|introduction|key|legend|important|exception|reminder)s?$",
    re.IGNORECASE,
)
CARD_NUMBER = re.compile(r"(?:(?i:card) |#){0,2}(\d{1,3}[a-z]?)[.):]?\s+(?:[-–—]\s+)?")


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


def are_names(names: list[str], least: int = MIN_CARDS) -> bool:
    return len(set(names)) == len(names) >= least and all(map(is_card_name, names))


def is_commentary(title: str) -> bool:
    """What stands under such a heading may name each card, but it is not the card's text."""
    return _COMMENTARY_TITLE.search(title) is not None


def number_of(text: str) -> int:
    """The card number that it starts with, or 0."""
    number = CARD_NUMBER.match(f"{text} ")
    return int(re.sub(r"\D", "", number[1])) if number else 0


def name_and_text(text: str) -> tuple[str, str]:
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


def continues(paragraph: Paragraph, card: Section) -> bool:
    """Not a heading, a stray sign, or a label in small type such as a column's."""
    is_smaller = bool(card.body) and paragraph.size < card.body[0].size
    is_label = is_smaller and not (paragraph.rows or paragraph.picture or ends_sentence(paragraph.text))
    return not (paragraph.prominence or is_label or re.fullmatch(r"\W+", paragraph.text))
