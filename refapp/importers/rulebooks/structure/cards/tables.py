"""Cards in the rows of a table."""

import re

from refapp.importers.rulebooks.paragraphs import (
    Paragraph,
)
from refapp.importers.rulebooks.structure.cards.listed import (
    CARD_NUMBER,
    MAX_FIELD_CHARS,
    MIN_CARDS,
    MIN_DECLARED_CARDS,
    ListedCard,
    are_names,
)
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.styled_text import BOLD, join, styled

_NUMBER_HEADING = re.compile(r"(?:card ?)?(?:#|no\.?|nr\.?|number|id)?", re.IGNORECASE)
_NAME_HEADING = re.compile(r"(?:card |event )?(?:name|title)|card|event", re.IGNORECASE)
_CARD_HEADING = re.compile(r"(?:\w+ )?card(?: name| title)?|event(?: name| title)?", re.IGNORECASE)
_TEXT_HEADING = re.compile(r"(?:\w+ )?(?:effects?|text|details|description|abilit(?:y|ies))", re.IGNORECASE)


def take_numbered_tables(section: Section) -> list[ListedCard]:
    """From tables with a column of names, after one of numbers."""
    cards = []
    for paragraph in [paragraph for paragraph in section.body if len(paragraph.rows) > MIN_CARDS]:
        headings, *rows = paragraph.rows
        names = [index for index, heading in enumerate(headings) if _NAME_HEADING.fullmatch(heading)]
        is_numbered = all(len(row) == len(headings) and CARD_NUMBER.match(row[0] + " ") for row in rows)
        if not names or names[-1] == 0 or not is_numbered or not _NUMBER_HEADING.fullmatch(headings[0]):
            continue
        cards += _row_cards(paragraph, section.title, name=next(index for index in names if index))
        section.body.remove(paragraph)
    return cards


def take_named_tables(section: Section, in_manifest: bool) -> list[ListedCard]:
    """From tables with no numbers: names first, and a column of effects. A numbered rule keeps its table."""
    cards = []
    for paragraph in [paragraph for paragraph in section.body if paragraph.rows]:
        headings, *rows = paragraph.rows
        if not all(len(row) == len(headings) for row in rows) or not all(headings):
            continue
        has_cards = in_manifest or _CARD_HEADING.fullmatch(headings[0])
        has_text = any(_TEXT_HEADING.fullmatch(heading) for heading in headings[1:])
        if has_cards and has_text and are_names([row[0] for row in rows], MIN_DECLARED_CARDS):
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
