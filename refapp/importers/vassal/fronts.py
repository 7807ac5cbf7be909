"""Choosing the pictures that show a piece's front.

A module's own logic, which is never run, may turn a piece over before a player sees it. So what its traits
show at first is checked against its name, and against the pieces that would look the same.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from refapp.importers.draft import Progress
from refapp.importers.vassal.faces import Face, Faces, Part
from refapp.importers.vassal.slots import Slot
from refapp.importers.vassal.traits import Layer
from refapp.packs.ids import slug

MAX_LEVELS = 24  # of one piece that are looked at
MIN_LOOK_ALIKES = 3  # two pieces may well be printed with one front and different backs


class Front(NamedTuple):
    parts: list[Part]  # from the bottom up
    face: Face | None


def find_fronts(slots: Sequence[Slot], faces: Faces, progress: Progress) -> list[Front]:
    names_by_layer = defaultdict(set)
    for slot in slots:
        for layer in slot.piece.layers:
            names_by_layer[layer.images].add(slot.name)
    fronts = []
    look_alikes = defaultdict(list)
    for index, slot in enumerate(slots):
        progress(index, len(slots))
        parts = [Part(slot.piece.image)]
        for layer in slot.piece.layers:
            level = _level_shown(layer, slot.name, is_shared=len(names_by_layer[layer.images]) > 1)
            if level is not None:
                parts.append(Part(layer.images[level], layer.offset, layer.scale))
        parts = [part for part in parts if part.image.strip()]
        if not parts and not slot.is_scenery:  # its first level is blank, as a hidden marker's is
            parts = [Part(image) for image in slot.piece.images[:1]]
        fronts.append(Front(parts, faces.face(parts, slot.piece.labels)))
        if (face := fronts[-1].face) and not slot.is_scenery:
            look_alikes[face, parts[-1].image].append(index)
    for (face, _), indexes in look_alikes.items():
        own_pictures = _own_pictures([slots[index] for index in indexes], face, faces)
        for index in indexes:
            if image := own_pictures.get(tuple(slots[index].piece.images)):
                fronts[index] = Front([Part(image)], faces.face([Part(image)]))
    return fronts


def _level_shown(layer: Layer, piece_name: str, is_shared: bool) -> int | None:
    """A "CP Control" marker may start at its level "AP Control", or at the picture "ap_control.png"."""
    if layer.shown is None:
        return None
    own = words_of(piece_name)
    names = [words_of(layer.name_of(level)) for level in range(len(layer.images))]
    if any(names):
        fitting = [level for level, words in enumerate(names) if words and words <= own]
        return fitting[0] if len(fitting) == 1 and not names[layer.shown] <= own else layer.shown
    in_file_name = [len(own & words_of(with_spaces(image))) for image in layer.images]
    if is_shared and layer.images[layer.shown] and in_file_name.count(max(in_file_name)) == 1:
        return in_file_name.index(max(in_file_name))
    return layer.shown


def _own_pictures(look_alikes: Sequence[Slot], face: Face, faces: Faces) -> dict[tuple[str, ...], str]:
    """For pieces that show one face, such as their back: a side that tells each from the rest.

    It goes by all the piece's pictures. Empty if most have no such side: then they are simply alike.
    """
    designs = {tuple(slot.piece.images) for slot in look_alikes}
    holders = Counter(image for design in designs for image in set(design))
    pictures = {}
    for design in designs:
        for image in design[:MAX_LEVELS]:
            side = faces.face([Part(image)]) if holders[image] <= len(designs) / 2 else None
            if side and side != face and side.covers(face):
                pictures[design] = image
                break
    return pictures if len(set(pictures.values())) >= max(MIN_LOOK_ALIKES, len(designs) / 2) else {}


def words_of(name: str) -> set[str]:
    return set(slug(name).split("-")) - {""}


def with_spaces(camel_case: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", camel_case)
