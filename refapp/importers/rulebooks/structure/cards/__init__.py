"""A book's lists of its cards. The headings decide where each form of list is looked for."""

import re

from refapp.importers.rulebooks.numbers import roman_numeral
from refapp.importers.rulebooks.paragraphs import could_be_title
from refapp.importers.rulebooks.structure.cards.listed import MIN_CARDS, ListedCard, is_commentary
from refapp.importers.rulebooks.structure.cards.named import take_named_sections, take_run_in, take_titled
from refapp.importers.rulebooks.structure.cards.numbered import find_legend, lists_cards, take_numbered
from refapp.importers.rulebooks.structure.cards.tables import take_named_tables, take_numbered_tables
from refapp.importers.rulebooks.structure.sections import Section

_LIST_TITLE = re.compile(
    r"\bcards? (?:list|manifest|notes|descriptions?|index|summary|reference|histor|clarif)"
    r"|\b(?:cards|deck)$",
    re.IGNORECASE,
)
# Unlike "Card Descriptions", these never head the parts of a card, or its kinds.
_MANIFEST_TITLE = re.compile(r"\bcards? (?:list(?:ing)?|manifest)\b|\blist of (?:\w+ )?cards$", re.IGNORECASE)


def take_book_cards(chapters: list[Section], title: str) -> list[ListedCard]:
    """Where the whole file is a list of cards, their numbers were taken for those of chapters."""
    opening = [line.text for line in chapters[0].body[:1]] if chapters else []
    headings = [title, *opening, *(chapter.title for chapter in chapters[:1])]
    is_list = any(_MANIFEST_TITLE.search(text) and could_be_title(text) for text in headings)
    numbered = [chapter for chapter in chapters if chapter.number]
    are_plain = all(chapter.name.isdecimal() and not chapter.children for chapter in numbered)
    if not (is_list and are_plain and len(numbered) >= MIN_CARDS):
        return [card for chapter in chapters for card in take_cards(chapter)]
    chapters[:] = [chapter for chapter in chapters if not chapter.number]
    return [ListedCard(card, "") for card in numbered]


def take_cards(
    section: Section, legend: dict[str, str] | None = None, in_manifest: bool = False
) -> list[ListedCard]:
    """Takes the cards out of the section and those below it. `legend` is given within a numbered list.

    `in_manifest` says that a heading above, such as "Card Manifest", declares these to be the game's cards.
    """
    in_manifest = (in_manifest or _is_manifest(section)) and not is_commentary(section.title)
    if legend is None and _LIST_TITLE.search(section.title):
        legend = find_legend(section)
    cards = _own_cards(section, legend, in_manifest)
    numerals = {child.title.partition(".")[0].lower() for child in section.children if _is_manifest(child)}
    for child in section.children:
        # "VII. Card Manifest" heads 7.1 and 7.2, even where the outline has them side by side.
        chapter = re.match(r"(\d{1,2})\.", child.number or "")
        is_listed = chapter is not None and roman_numeral(int(chapter[1])) in numerals
        is_deck = not child.number and (_LIST_TITLE.search(child.title) or lists_cards([child]))
        cards += take_cards(child, legend if is_deck else None, in_manifest or is_listed)
    if cards:
        section.children = [
            child for child in section.children if child.body or child.children or child.number
        ]
    return cards


def _own_cards(section: Section, legend: dict[str, str] | None, in_manifest: bool) -> list[ListedCard]:
    """In the first of these forms that gives any."""
    is_list = _LIST_TITLE.search(section.title) is not None
    cards = take_numbered_tables(section) if is_list else []
    if legend is not None:
        cards += take_numbered(section, legend)
    if is_list and not cards:
        cards = take_titled(section)
    if cards or not (is_list or in_manifest) or is_commentary(section.title):
        return cards
    cards = take_named_tables(section, in_manifest)
    if in_manifest and not cards:
        cards = take_named_sections(section)
    return cards or take_run_in(section, in_manifest)


def _is_manifest(section: Section) -> bool:
    return _MANIFEST_TITLE.search(section.title) is not None
