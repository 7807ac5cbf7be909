"""Cards that are typed out in boxes: each a table of one cell, with a bold name and then its kind."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from refapp.importers.rulebooks.paragraphs import BOLD_LINE, Paragraph, ends_sentence
from refapp.importers.rulebooks.structure.cards.listed import (
    MAX_FIELD_CHARS,
    MIN_CARDS,
    ListedCard,
    is_card_name,
    is_commentary,
)
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.styled_text import cut

_DECK_TITLE = re.compile(r"\b(?:cards|deck)\b", re.IGNORECASE)
_NAME = re.compile(r"(?:#(\w{1,4})[.:]? )?(.*?)[:.]?", re.DOTALL)  # "#10A Brutus"


@dataclass
class _Box:
    heading: str  # the last before it
    paragraphs: list[Paragraph]

    @property
    def kind(self) -> str:
        """Its second line, if that is a label such as "Event". A boxed rule has a sentence there."""
        label = self.paragraphs[1].text if len(self.paragraphs) > 1 else ""
        is_label = len(label) <= MAX_FIELD_CHARS and not ends_sentence(label)
        return str(label) if is_label else ""

    def card(self) -> ListedCard | None:
        first, rest = self.paragraphs[0], self.paragraphs[2:]
        name = _NAME.fullmatch(first.lead.strip())
        if not name or not is_card_name(name[2]) or not self.kind or is_commentary(self.heading):
            return None
        section = Section.under(first, name[2])
        section.number = name[1]
        remark = replace(first, text=cut(first.text, len(first.lead)))
        section.body = [replace(line, prominence=0) for line in (remark, *rest) if line.words or line.picture]
        deck = self.heading if _DECK_TITLE.search(self.heading) else ""
        return ListedCard(section, deck, {"Type": self.kind})


def take_boxed_cards(paragraphs: list[Paragraph]) -> list[ListedCard]:
    """Leaves each card's first line in its place, since the text around it says what to do with the card."""
    read = [(box, box.card()) for box in _boxes(paragraphs)]
    candidates = [(box, card) for box, card in read if card]
    kinds = Counter(box.kind for box, card in candidates if card.deck)
    if sum(count for count in kinds.values() if count > 1) < MIN_CARDS:
        return []
    cards = []
    taken: set[int] = set()
    for box, card in candidates:
        # Outside a deck's chapter, as in the setup, a card is known by its kind.
        if box.kind in kinds:
            first, *rest = box.paragraphs
            first.prominence, first.depth = 0, 1
            taken.update(map(id, rest))
            cards.append(card)
    paragraphs[:] = [paragraph for paragraph in paragraphs if id(paragraph) not in taken]
    return cards


def _boxes(paragraphs: list[Paragraph]) -> list[_Box]:
    boxes: list[_Box] = []
    heading = ""
    for paragraph in paragraphs:
        if paragraph.box == 1:
            boxes.append(_Box(heading, [paragraph]))
        elif paragraph.box and boxes:
            boxes[-1].paragraphs.append(paragraph)
        elif paragraph.prominence > BOLD_LINE and not paragraph.text.endswith(":"):
            heading = str(paragraph.text)
    return boxes
