"""Decoding VASSAL's description of a piece: a list of traits, each a line of settings with a saved state."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_TRAITS = 2000  # of one piece, with those of its prototypes

_KINDS = {"prototype", "emb", "emb2", "piece", "basicName", "label", "obs", "immob", "button"}
_KINDS |= {"mark", "PROP", "locmsg", "placemark", "replace"}
_FRACTIONS = {"l": 0.0, "t": 0.0, "r": 1.0, "b": 1.0}  # left, top, right, bottom; else the centre


@dataclass(frozen=True)
class Trait:
    kind: str
    settings: tuple[str, ...]
    state: str

    def setting(self, index: int) -> str:
        """One setting, which may be absent: older versions of VASSAL wrote fewer."""
        return self.settings[index] if index < len(self.settings) else ""


@dataclass(frozen=True)
class Layer:
    """Pictures of which one at a time is drawn on a piece, such as its full and reduced sides."""

    images: tuple[str, ...]  # one for each level; blank where a level draws nothing
    names: tuple[str, ...]
    shown: int | None  # the level that is drawn at first, from 0
    offset: tuple[int, int] = (0, 0)
    scale: float = 1.0

    def name_of(self, level: int) -> str:
        return self.names[level] if level < len(self.names) else ""


class Label(NamedTuple):
    """Text that VASSAL writes on a piece, and that no player changes."""

    text: str
    size: int
    colour: tuple[int, ...]
    point: tuple[float, float]  # in fractions of the piece
    offset: tuple[int, int]  # from that point
    anchor: tuple[float, float]  # the point of the text that lies there, in fractions of the text


@dataclass
class Piece:
    name: str = ""
    image: str = ""
    layers: list[Layer] = field(default_factory=list)  # from the bottom up
    labels: list[Label] = field(default_factory=list)
    back: str | None = None  # the picture that hides it, if it can be turned face down
    is_fixed: bool = False  # it can never be moved, like a label on the map
    is_button: bool = False  # a click on it gives a command
    prototypes: list[str] = field(default_factory=list)  # those that it names itself
    properties: dict[str, str] = field(default_factory=dict)
    creates: list[str] = field(default_factory=list)  # definitions of the pieces that it places or becomes
    trait_count: int = 0

    @property
    def images(self) -> list[str]:
        """Of all its levels, from the bottom up."""
        images = [self.image, *(image for layer in self.layers for image in layer.images)]
        return [image for image in images if image.strip()]


def split(text: str, separator: str) -> list[str]:
    """Undoes VASSAL's SequenceEncoder, which escapes a separator and may put a value in single quotes."""
    values = []
    for value in re.split(rf"(?<!\\){re.escape(separator)}", text):
        value = value.replace(f"\\{separator}", separator)
        is_quoted = len(value) > 1 and value[0] == value[-1] == "'"
        values.append(value[1:-1] if is_quoted else value)
    return values


def _split_traits(text: str) -> list[str]:
    """Each trait is encoded within the one before, so the tab after it has one more backslash.

    A tab that has still more belongs to a piece that the trait itself defines.
    """
    first, *rest = re.split(r"(?<!\\)(\\*+)\t", text)
    traits = [[first]]
    for backslashes, after in zip(rest[::2], rest[1::2], strict=True):
        if len(backslashes) < len(traits):
            traits.append([after])
        else:
            traits[-1].append(f"{backslashes[len(traits) :]}\t{after}")
    return ["".join(parts) for parts in traits]


def read_traits(definition: str) -> list[Trait]:
    """From the innermost outward. A definition reads "+/id/settings of all traits/states of all traits"."""
    parts = split(definition.strip("\r\n "), "/")
    if len(parts) < 3:
        return []
    states = _split_traits(parts[3]) if len(parts) > 3 else []
    traits = []
    for index, line in enumerate(_split_traits(parts[2])):
        kind, _, settings = line.partition(";")
        if kind in _KINDS:
            state = states[index] if index < len(states) else ""
            traits.append(Trait(kind, tuple(split(settings, ";")), state))
    return traits[::-1]


def read_piece(
    definition: str, prototypes: Mapping[str, list[Trait]], global_properties: dict[str, str]
) -> Piece:
    own = read_traits(definition)
    traits = list(_expanded(own, prototypes))
    piece = Piece(trait_count=len(traits))
    piece.prototypes = [trait.setting(0) for trait in own if trait.kind == "prototype"]
    for trait in traits:
        _apply(trait, piece)
    properties = ChainMap(piece.properties, global_properties)
    for trait in traits:  # only now, since any trait's property may choose a layer's level
        if trait.kind == "emb2":
            piece.layers.append(_layer(trait, properties))
        elif trait.kind == "emb":
            piece.layers.append(_old_layer(trait))
    return piece


def _expanded(traits: list[Trait], prototypes: Mapping[str, list[Trait]]) -> Iterator[Trait]:
    """The traits with each prototype expanded in place. Each is expanded once, so cycles end."""
    waiting, used = traits[::-1], set()
    for _ in range(MAX_TRAITS):
        if not waiting:
            return
        trait = waiting.pop()
        yield trait
        if trait.kind == "prototype" and trait.setting(0) not in used:
            used.add(trait.setting(0))
            inherited = prototypes.get(trait.setting(0), [])[:MAX_TRAITS]
            waiting += [inner for inner in reversed(inherited) if inner.kind != "piece"]


def _apply(trait: Trait, piece: Piece) -> None:
    match trait.kind:
        case "piece":
            piece.image, piece.name = trait.setting(2), trait.setting(3)
        case "basicName":
            piece.name = trait.setting(0) or piece.name
        case "label" if trait.state.strip() and not trait.setting(0) and not re.search("[${]", trait.state):
            piece.labels.append(_label(trait))
        case "obs":  # Mask
            piece.back = trait.setting(1)
        case "immob":  # Does Not Stack: "n" is never selected, and "V" never moved
            selection, movement = trait.setting(0), trait.setting(1)
            piece.is_fixed = selection.startswith("n") or "V" in selection or movement == "V"
        case "button":
            piece.is_button = True
        case "mark":  # Marker: fixed properties
            piece.properties |= zip(split(trait.setting(0), ","), split(trait.state, ","), strict=False)
        case "PROP":  # Dynamic Property
            piece.properties[trait.setting(0)] = trait.state
        case "locmsg":  # Translatable Message
            piece.properties[trait.setting(0)] = trait.setting(2)
        case "placemark" | "replace" if trait.setting(2).startswith("+/"):  # else it names a slot
            piece.creates.append(trait.setting(2))


def _layer(trait: Trait, properties: Mapping[str, str]) -> Layer:
    images, names = tuple(split(trait.setting(15), ",")), tuple(split(trait.setting(16), ","))
    offset = _whole_number(trait.setting(13)), _whole_number(trait.setting(14))
    scale = float(trait.setting(30)) if re.fullmatch(r"\d{1,2}\.\d+", trait.setting(30)) else 1.0
    level = _first_level(trait, properties)
    shown = None if level is None else min(max(level, 1), len(images)) - 1
    return Layer(images, names, shown, offset, scale or 1.0)


def _first_level(layer: Trait, properties: Mapping[str, str]) -> int | None:
    """From 1, or None if the layer is not drawn. An expression is never run: the saved level stands."""
    saved = _whole_number(layer.state.partition(";")[0], default=1)  # negative while inactive
    follows_property = layer.setting(21) == "true"
    if not follows_property:
        has_version, activating_key = layer.setting(24) not in ("", "0"), layer.setting(2)
        is_always_active = layer.setting(25) == "true" if has_version else not activating_key
        return abs(saved) if saved > 0 or is_always_active else None
    if switch := layer.setting(31):
        is_on = properties.get(switch, "") not in ("", "0", "false")
        if is_on != (layer.setting(32) != "false"):
            return None
    value = properties.get(layer.setting(22).strip("{$} "), "")
    first_value = _whole_number(layer.setting(23), default=1)
    return _whole_number(value, default=abs(saved) + first_value - 1) - first_value + 1


def _old_layer(trait: Trait) -> Layer:
    """As VASSAL 1 wrote it, with "image,name" for each level."""
    levels = [level.partition(",") for level in trait.settings[8:]]
    level = _whole_number(trait.state, default=1)
    shown = level - 1 if 0 < level <= len(levels) else None
    offset = _whole_number(trait.setting(6)), _whole_number(trait.setting(7))
    return Layer(tuple(image for image, _, _ in levels), tuple(name for _, _, name in levels), shown, offset)


def _label(trait: Trait) -> Label:
    def fraction(setting: int) -> float:
        return _FRACTIONS.get(trait.setting(setting), 0.5)

    red, green, blue, *_ = [_whole_number(part) % 256 for part in f"{trait.setting(4)},,".split(",")]
    return Label(
        trait.state,
        size=_whole_number(trait.setting(2), default=10),
        colour=(red, green, blue),
        point=(fraction(7), fraction(5)),
        offset=(_whole_number(trait.setting(8)), _whole_number(trait.setting(6))),
        anchor=(fraction(10), fraction(9)),
    )


def _whole_number(text: str, default: int = 0) -> int:
    return int(text) if re.fullmatch(r"-?[0-9]{1,6}", text) else default
