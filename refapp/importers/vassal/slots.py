"""Finding every piece that a module defines, with the deck or palette that holds it."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from refapp.importers.draft import ImportRefused
from refapp.importers.sheets.cells import clean
from refapp.importers.vassal.traits import Piece, read_piece, read_traits

MAX_PIECES = 50_000
MAX_TRAITS_IN_ALL = 2_000_000
MAX_TABS = 10  # within one another

_CONTAINERS = ("Widget", "Folder")  # tabs, lists and panels; the editor's folders
MAPS = ("Map", "PlayerHand")


@dataclass(frozen=True)
class Place:
    deck: str = ""
    window: str = ""
    tabs: tuple[str, ...] = ()  # the tabs, lists and folders that lead to it, the outermost first
    in_palette: bool = False  # the window from which players take new pieces

    @property
    def groups(self) -> tuple[str, ...]:
        return self.tabs or (self.window,)


@dataclass(frozen=True)
class Slot:
    piece: Piece
    name: str
    place: Place

    @property
    def is_scenery(self) -> bool:
        """Whether it is fixed to a map."""
        return self.piece.is_fixed and not (self.place.deck or self.place.in_palette)


def class_name(element: Element) -> str:
    """Tags are Java classes, such as VASSAL.build.widget.CardSlot."""
    return element.tag.rpartition(".")[2]


def find_slots(module: Element) -> list[Slot]:
    """Decks come first and then palettes, since those name a piece and its group better than a set-up does.

    Last come the pieces that stand in no slot, but are made by another piece's command.
    """
    prototypes, properties = {}, {}
    for element in module.iter():
        if class_name(element) == "PrototypeDefinition":
            prototypes[element.get("name", "")] = read_traits(element.text or "")
        elif class_name(element) == "GlobalProperty":
            properties[element.get("name", "")] = element.get("initialValue", "")
    listed = [
        (element.text or "", element.get("entryName", ""), place)
        for element, place in walk(module)
        if element.tag.endswith(("PieceSlot", "CardSlot"))
    ]
    waiting = deque(sorted(listed, key=lambda slot: (not slot[2].deck, not slot[2].in_palette)))
    slots: list[Slot] = []
    created: set[str] = set()
    traits = 0
    while waiting:
        definition, entry_name, place = waiting.popleft()
        piece = read_piece(definition, prototypes, properties)
        slots.append(Slot(piece, tidy_name(piece.name) or tidy_name(entry_name), place))
        waiting += [(new, "", Place()) for new in dict.fromkeys(piece.creates) if new not in created]
        created.update(piece.creates)
        traits += piece.trait_count
        if len(slots) > MAX_PIECES or traits > MAX_TRAITS_IN_ALL:
            raise ImportRefused(f"It has more than {MAX_PIECES:,} pieces or {MAX_TRAITS_IN_ALL:,} traits.")
    return slots


def walk(module: Element) -> Iterator[tuple[Element, Place]]:
    """Each element in the order of the file, with the place that holds it."""
    waiting = [(child, Place(), False) for child in reversed(module)]
    while waiting:
        element, place, is_only_child = waiting.pop()
        kind = class_name(element)
        yield element, place
        name = tidy_name(element.get("mapName") or element.get("name") or element.get("entryName") or "")
        name = name.lstrip("<>- ")  # authors draw arrows to a tab's neighbour
        if kind.endswith("DrawPile"):
            place = replace(place, deck=name or "Deck")
        elif kind.endswith("PieceWindow"):
            place = Place(window=name, in_palette=True)
        elif kind.endswith(MAPS):
            place = Place(window=name)
        elif kind.endswith(_CONTAINERS) and any(map(str.isalnum, name)) and name not in place.tabs:
            if is_only_child:  # it sorts nothing, so its name counts only where there is no other
                place = replace(place, window=name)
            else:
                place = replace(place, tabs=(*place.tabs, name)[:MAX_TABS])
        waiting += [(child, place, len(element) == 1) for child in reversed(element)]


def tidy_name(name: str) -> str:
    """Without the HTML, $variables$ and underscores that authors put in. An {expression} is no name."""
    if name.lstrip().startswith("{"):
        return ""
    text = re.sub(r"<[^<>]*>|\$\w+\$|_", " ", clean(name[:400]).replace("\\+", "+"))
    return " ".join(text.split())[:120]
