"""A module's pieces as cards and markers, each once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from refapp.importers.draft import Progress
from refapp.importers.vassal.faces import Face, Faces, Part
from refapp.importers.vassal.fronts import MAX_LEVELS, Front, find_fronts, with_spaces, words_of
from refapp.importers.vassal.slots import Place, Slot, tidy_name
from refapp.importers.vassal.traits import Piece
from refapp.packs.ids import slug

MAX_NAMES_COMPARED = 100
MAX_SHARERS = 3  # a side that more pieces have is a state that they can be in, or a deck's back
# In pixels, as modules draw them.
MIN_CARD_SIDE = 150
MIN_SMALL_CARD_SIDE = 70  # of an old module's cards, which are known by lying in a deck
MAX_COUNTER_SIDE = 300
# The shares of a face that are opaque.
MIN_VISIBLE = 0.1  # below it, the piece is a helper that is not meant to be seen
MIN_SOLID = 0.5  # below it, a fixed piece is a highlight on the map
MIN_RECTANGULAR = 0.9  # a card's corners and shadow are clear; so is more around a wooden figure

_FURNITURE = re.compile(
    r"\b(?:button|slot|label|mask|mat|hidden|invisible|placeholder|patch|pref|preference)s?\b", re.IGNORECASE
)
_WORD = re.compile(r"\b[^\W\d]{3,}\b")
_CARD_WORD = re.compile("card|deck", re.IGNORECASE)
_OTHER_SIDE = re.compile(r"\b(?:reduced|back|flipped|reverse|rear)\b", re.IGNORECASE)
_COPY_NUMBER = re.compile(r"(?:\bcopy)?\W{0,3}\d{0,3}\)?$", re.IGNORECASE)


@dataclass(eq=False)
class Component:
    """A card or a marker."""

    kind: str
    name: str
    face: Face | None
    slot: Slot  # the first that holds it
    images: frozenset[str] = frozenset()  # that its face is made of
    decks: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    copies: list[Piece] = field(default_factory=list)  # by other names; they may have other backs
    other_sides: list[Face] = field(default_factory=list)


class _Side(NamedTuple):
    name: str  # a leading or trailing "+" stands for the piece's own name
    image: str
    face: Face


def find_components(slots: Sequence[Slot], faces: Faces, progress: Progress) -> list[Component]:
    components: list[Component] = []
    by_face_or_name = defaultdict[Face | str, list[Component]](list)
    for component in _all_components(slots, faces, progress):
        keys = [key for key in (component.face, component.name) if key]
        alike = [other for key in keys for other in by_face_or_name[key][-MAX_NAMES_COMPARED:]]
        first = next((other for other in alike if _is_copy(component, other)), component)
        slot = component.slot
        if first is component:
            components.append(component)
            for key in keys:
                by_face_or_name[key].append(component)
        elif component.name not in (first.name, *first.aliases):
            first.aliases.append(component.name)
            first.copies.append(slot.piece)
        if slot.place.deck and slot.place.deck not in first.decks:
            first.decks.append(slot.place.deck)
    for component in components:
        _take_best_name(component)
    return components + _add_other_sides(components, faces)


def _all_components(slots: Sequence[Slot], faces: Faces, progress: Progress) -> Iterator[Component]:
    """With their copies. Last come the levels of unseen pieces, such as one that shows a space's control."""
    unseen = []
    for slot, front in zip(slots, find_fronts(slots, faces, progress), strict=True):
        if component := _component(slot, front, faces):
            yield component
        elif not _is_visible(front.face) and not _FURNITURE.search(with_spaces(slot.name)):
            unseen.append(slot)
    for slot in unseen:
        for layer in slot.piece.layers:
            for image, level_name in list(zip(layer.images, layer.names, strict=False))[:MAX_LEVELS]:
                name = tidy_name(level_name).strip("+() ")
                face = faces.face([Part(image)]) if _WORD.search(name) and image.strip() else None
                if face and _is_counter(face):
                    yield Component("marker", name, face, slot, frozenset([image]))


def _is_visible(face: Face | None) -> bool:
    return face is not None and face.opaque_share >= MIN_VISIBLE


def _is_counter(face: Face) -> bool:
    return face.opaque_share >= MIN_SOLID and max(face.size) <= MAX_COUNTER_SIDE


def _is_copy(one: Component, other: Component) -> bool:
    """For pieces that share a face or a name. Cubes of one colour may mean different things."""
    if {label.text for label in one.slot.piece.labels} != {label.text for label in other.slot.piece.labels}:
        return False
    if one.face != other.face:
        if one.slot.place == Place() and one.images and one.images <= set(other.slot.piece.images):
            return True  # a command makes the other at a later level
        # Two cards of one name may differ only in their small print.
        may_be_alike = one.kind == "marker" or one.images <= other.images or other.images <= one.images
        return bool(may_be_alike and one.face and other.face and one.face.looks_like(other.face))
    words, other_words = (words_of(_COPY_NUMBER.sub("", component.name)) for component in (one, other))
    if one.kind == "card" or not one.face:
        return words <= other_words or other_words <= words
    return not words or not other_words or bool((words & other_words) - {"marker", "counter"})


def _take_best_name(component: Component) -> None:
    """A marker's shortest ("British Flag", not "British Flag - Europe"), and a card's fullest."""
    names = [component.name, *component.aliases]
    pick = min if component.kind == "marker" else max
    component.name = pick(names, key=lambda name: len(words_of(name)))
    component.aliases = [name for name in names if name != component.name]


def _component(slot: Slot, front: Front, faces: Faces) -> Component | None:
    """None for the buttons, labels and unseen helpers from which a module is built."""
    face = front.face if _is_visible(front.face) else None
    if slot.is_scenery and not (face and _is_printed_piece(slot, face)):
        return None
    has_lost_its_picture = any(part.image in faces.unreadable for part in front.parts)
    if not face and not (slot.name and (slot.place.deck or has_lost_its_picture)):
        return None
    name = slot.name or _fallback_name(slot, front.parts)
    images = frozenset(part.image for part in front.parts)
    return Component("card" if _is_card(slot, face) else "marker", name, face, slot, images)


def _is_printed_piece(slot: Slot, face: Face) -> bool:
    """For one that is fixed to the map: a marker that the module moves itself, or else a control."""
    is_control = _FURNITURE.search(with_spaces(slot.name)) or (slot.piece.is_button and not slot.piece.back)
    return bool(slot.name) and _is_counter(face) and not is_control


def _fallback_name(slot: Slot, parts: Sequence[Part]) -> str:
    """For a piece that has none: the name of the level shown, or else of its topmost picture."""
    shown = [layer.name_of(layer.shown) for layer in slot.piece.layers if layer.shown is not None]
    names = [tidy_name(name.strip("+")) for name in (PurePosixPath(parts[-1].image).stem, *shown)]
    return next(filter(None, reversed(names)), "Unnamed")


def _is_card(slot: Slot, face: Face | None) -> bool:
    """A guess by its shape: in VASSAL a cup of chits is a deck too, and cards may lie outside any deck."""
    piece, place = slot.piece, slot.place
    if face is None:
        return bool(place.deck)
    short, long = sorted(face.size)
    has_card_shape = 1.2 <= long / short <= 1.9 and face.opaque_share >= MIN_RECTANGULAR
    if place.deck:
        return short >= (MIN_SMALL_CARD_SIDE if has_card_shape else MAX_COUNTER_SIDE)
    words = [*place.groups, slot.name, piece.image, *piece.prototypes, *piece.properties]
    is_called_a_card = any(map(_CARD_WORD.search, words))
    return has_card_shape and short >= MIN_CARD_SIDE and (is_called_a_card or piece.back is not None)


def _add_other_sides(components: Sequence[Component], faces: Faces) -> list[Component]:
    """Gives each piece the faces that it can be flipped or stepped to.

    Returns those that are markers of their own: the sides that have a name, or that many markers share.
    """
    sides = {component: list(_sides(component, faces)) for component in components}
    sharers = Counter(face for own in sides.values() for face in {side.face for side in own})
    fronts = {component.face for component in components}
    markers: dict[Face, Component] = {}
    for component, own in sides.items():
        for side in own:
            is_shared = sharers[side.face] > MAX_SHARERS
            if is_shared and (component.kind == "card" or side.face.opaque_share < MIN_SOLID):
                continue  # a deck's back, or a highlight
            name = tidy_name(side.name.strip("+") or (PurePosixPath(side.image).stem if is_shared else ""))
            is_nameless = slug(name) in ("", slug(component.name)) or _OTHER_SIDE.search(with_spaces(name))
            if component.kind == "card" or is_nameless:
                if side.face not in component.other_sides:
                    component.other_sides.append(side.face)
            elif side.face not in fronts and side.face not in markers:
                is_named_alone = sharers[side.face] > 1 and "+" not in side.name
                title = name if is_named_alone else _side_title(component.name, side.name, name)
                markers[side.face] = Component("marker", title, side.face, component.slot)
    return list(markers.values())


def _sides(component: Component, faces: Faces) -> Iterator[_Side]:
    front = component.face
    if front is None:
        return
    names: dict[str, str] = {}  # by picture
    for piece in (component.slot.piece, *component.copies[:MAX_LEVELS]):
        names.setdefault(piece.back or "", "Back")
        for layer in piece.layers:
            for level, image in enumerate(layer.images):
                names.setdefault(image, layer.name_of(level))
        names.setdefault(piece.image, "")
    hidden = [image for image in names if image.strip() and image not in component.images]
    for image in hidden[:MAX_LEVELS]:
        face = faces.face([Part(image)])
        if face and face != front and face.covers(front):
            yield _Side(names[image], image, face)


def _side_title(piece_name: str, level_name: str, name: str) -> str:
    if level_name.startswith("+"):
        return f"{piece_name} {name}"
    if level_name.endswith("+"):
        return f"{name} {piece_name}"
    return name if slug(piece_name) in slug(name) else f"{piece_name}: {name}"
