"""A module's cards and markers as a draft: names, numbers, faces and the words on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from refapp.engine.values import counted
from refapp.importers.cards.text import card_text, split_number
from refapp.importers.draft import Card, Draft
from refapp.importers.names import file_stem
from refapp.importers.phrases import some
from refapp.importers.sheets.cells import clean
from refapp.importers.vassal.card_numbers import MIN_CARDS, MIN_SHARE_READ, printed_numbers
from refapp.importers.vassal.card_titles import printed_titles
from refapp.importers.vassal.face_text import FaceLines
from refapp.importers.vassal.faces import Face
from refapp.importers.vassal.pieces import Component
from refapp.importers.vassal.slots import tidy_name
from refapp.packs.files.folders import PICTURES
from refapp.packs.rule_numbers import number_order

MIN_TEXT_WORDS = 4  # fewer are a value or a caption
MAX_ALIASES = 40

_GROUP_FIELDS = ("group", "subgroup", "section")  # the palette's tabs, the outermost first
_NUMBER_PROPERTY = re.compile(r"card[ _]?(?:num(?:ber)?|no|nr)", re.IGNORECASE)
_TEXT_PROPERTY = re.compile(r"\w*text", re.IGNORECASE)
_CODE_FIRST = re.compile(r"((?:[A-Z]{1,3}[ -]?)?\d{1,3}[a-z]?)[ -]+(\S.*)")  # "N25 Hedgerow"


def components_draft(components: Sequence[Component], lines: Mapping[Face, FaceLines], id: str) -> Draft:
    """`lines` holds what was read on each face."""
    draft = Draft(found=_found(components))

    def picture(face: Face) -> str:
        name = f"{PICTURES}/{file_stem(id)}-{face.digest}.webp"
        draft.files[name] = face.webp
        return name

    decks = defaultdict(list)
    for component in components:
        if component.kind == "card":
            decks[_first_deck(component)].append(component)
    entries: list[tuple[Component, Card]] = []
    for name, deck in decks.items():
        read = [lines.get(card.face, []) if card.face else [] for card in deck]
        cards = list(zip(deck, _deck_cards(deck, read), strict=True))
        entries += sorted(cards, key=lambda pair: number_order(pair[1].number))
        if renamed := sum(bool(card.aliases) for _, card in cards):
            note = f"{name}: {counted(renamed, 'card')} had no name, and took the words of the face."
            draft.add(Draft(worth_a_look=[note]))
    entries += [(marker, _marker(marker)) for marker in components if marker.kind == "marker"]
    for component, card in entries:
        details = {"image": picture(component.face)} if component.face else {}
        if words := _picture_text(component, lines):
            details["picture_text"] = words
        sides = " ".join(f"![Another side]({picture(side)})" for side in component.other_sides)
        draft.cards.append(replace(card, text=f"{card.text}\n\n{sides}".strip(), details=details))
    return draft


def _picture_text(component: Component, lines: Mapping[Face, FaceLines]) -> str:
    texts = []
    for face in filter(None, [component.face, *component.other_sides]):
        texts += [face.svg_text, *(word.text for line in lines.get(face, ()) for word in line)]
    texts += [tidy_name(label.text) for label in component.slot.piece.labels]
    return " ".join(clean(" ".join(texts)).split())


def _first_deck(card: Component) -> str:
    return card.decks[0] if card.decks else card.slot.place.groups[-1]


def _deck_cards(deck: Sequence[Component], read: Sequence[FaceLines]) -> list[Card]:
    """What the module states counts before what was read on the faces."""
    codes = [_CODE_FIRST.fullmatch(card.name) for card in deck]
    has_codes = len({code[1] for code in codes if code}) >= max(MIN_CARDS, MIN_SHARE_READ * len(deck))
    stems = Counter(_stem(card.name) for card in deck)
    cards = []
    printed = zip(printed_numbers(read), printed_titles(read), strict=True)
    for component, code, (printed_number, title) in zip(deck, codes, printed, strict=True):
        number, name = split_number(component.name)
        if has_codes and code and not number:
            number, name = code[1].replace(" ", ""), code[2]
        stem = _stem(component.name)
        is_unnamed = not stem or stems[stem] > len(deck) / 2
        aliases = []
        if is_unnamed and title:
            name, aliases = title, [component.name]
        number = number or _stated_number(component) or printed_number
        in_decks = ", ".join(component.decks) or _first_deck(component)
        fields = {"deck": in_decks} if in_decks else {}
        cards.append(Card(name, number, _stated_text(component), in_decks, fields, aliases))
    return cards


def _stem(name: str) -> str:
    """The words of a name, without its numbers and short codes."""
    return " ".join(re.findall(r"[^\W\d_]{3,}", name.casefold()))


def _stated_number(card: Component) -> str:
    values = [value for key, value in card.slot.piece.properties.items() if _NUMBER_PROPERTY.fullmatch(key)]
    return next((value.strip() for value in values if re.fullmatch(r"\w{1,6}", value.strip())), "")


def _stated_text(card: Component) -> str:
    piece = card.slot.piece
    texts = [value for key, value in piece.properties.items() if _TEXT_PROPERTY.fullmatch(key)]
    texts += [re.sub(r"</?(?!(?:b|i|p|br)\b)\w[^<>]*>", "", label.text) for label in piece.labels]
    texts = [text for text in texts if len(text.split()) >= MIN_TEXT_WORDS and not text.startswith("{")]
    return card_text("\n".join(dict.fromkeys(map(clean, texts))))


def _marker(marker: Component) -> Card:
    groups = [", ".join(marker.decks)] if marker.decks else marker.slot.place.groups
    fields = {name: group for name, group in zip(_GROUP_FIELDS, groups, strict=False) if group}
    aliases = marker.aliases[:MAX_ALIASES]
    return Card(marker.name, deck=groups[0], fields=fields, aliases=aliases, kind="marker")


def _found(components: Sequence[Component]) -> list[str]:
    decks = Counter(_first_deck(card) or "no deck" for card in components if card.kind == "card")
    lines = []
    if decks:
        sizes = some(f"{deck} ({size})" for deck, size in decks.items())
        lines.append(f"{counted(decks.total(), 'card')}: {sizes}.")
    if markers := len(components) - decks.total():
        lines.append(f"Markers and counters: {markers:,}.")
    return lines
