"""A chart's printed modifiers as the inputs, modifiers and reminders of its calculator."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from refapp.engine.calculators.schema import CONTESTS
from refapp.engine.charts.effects import Effect
from refapp.engine.charts.headings import FOOTNOTE_MARK, plain_mark, read_ratio
from refapp.engine.inputs import RESERVED
from refapp.importers.charts.column_kinds import SCALES
from refapp.importers.charts.footnotes import Footnotes
from refapp.importers.charts.footnotes.modifiers import PrintedModifier
from refapp.packs.ids import slug

MAX_NAME_WORDS = 4
MAX_TICK_BOXES = 40  # more than any printed list, and within what a calculator may have
_MARK = re.compile(FOOTNOTE_MARK)
# What a list such as "Command Rating Modifiers" changes, which is not the roll.
_ANOTHER_NUMBER = re.compile(
    r"\b(?:rati\w+|factor|value|level|number|points?|range|morale|allowance)$", re.IGNORECASE
)
_OWN_NAMES = {
    *("attack", "defense", "firepower", "shift", "modifier", "terrain", "scale", "column", "row", *CONTESTS),
    *RESERVED,
    *("up", "down", "nearest", "abs", "min", "max", "sum", "count"),
}
ASSUMED = "The chart does not say what this number changes. It was taken to change the roll."
DEFENDERS = "It is listed for the defender, and was added to the one roll. The rules may subtract it."


@dataclass
class TickBoxes:
    inputs: dict[str, object] = field(default_factory=dict)
    modifiers: list[dict[str, object]] = field(default_factory=list)
    placed: list[PrintedModifier] = field(default_factory=list)
    doubted: list[PrintedModifier] = field(default_factory=list)
    not_understood: list[str] = field(default_factory=list)


def tick_boxes(
    footnotes: Footnotes, columns: str, title: str, headings: Sequence[str], taken: Collection[str] = ()
) -> TickBoxes:
    """`columns` is what the columns stand for, `headings` are theirs, and `taken` are its inputs."""
    boxes = TickBoxes(not_understood=list(footnotes.not_understood))
    for printed in footnotes.modifiers[:MAX_TICK_BOXES]:
        targets = [_target(effect, columns) for effect in printed.effects]
        is_plain = printed.scope.casefold() in title.casefold()  # "Fire" says nothing new on the Fire Table
        if printed.is_assumed and not is_plain and _ANOTHER_NUMBER.search(printed.scope):
            targets = [None]
        if any(effect.is_by_odds for effect in printed.effects) and _odds_fall(headings):
            targets = [None]
        marked = [text for text in headings if printed.mark in map(plain_mark, _MARK.findall(text))]
        if marked and columns != "choice":  # it is for some columns alone, which no input names
            targets = [None]
        if None in targets or (printed.is_counted and not set(targets) <= {"die", "shift"}):
            boxes.not_understood.append(_with_scope(printed.line, printed.scope))
            continue
        label = printed.name if is_plain else _with_scope(printed.name, printed.scope)
        name = input_name(printed.name, f"modifier_{len(boxes.placed) + 1}", [*taken, *boxes.inputs])
        if marked:
            label = _with_scope(label, ", ".join(marked))
        ticked = {} if printed.is_counted else {name: "yes"}
        when = [ticked | {"column": heading} for heading in marked] or ticked
        how_often: dict[str, object] = {"when": when} if when else {}
        boxes.inputs[name] = {"type": "yes/no", "label": label}
        if printed.is_counted:
            how_often["each"] = name
            boxes.inputs[name] = {"type": "count", "label": label, "default": 0}
        if doubt := _doubt(printed, columns):
            how_often["doubt"] = doubt
            boxes.doubted.append(printed)
        for target, effect in zip(targets, printed.effects, strict=True):
            boxes.modifiers.append({"name": without_braces(label), str(target): effect.amount, **how_often})
        boxes.placed.append(printed)
    boxes.not_understood += [printed.line for printed in footnotes.modifiers[MAX_TICK_BOXES:]]
    return boxes


def _odds_fall(headings: Sequence[str]) -> bool:
    odds = [ratio.low or ratio.high or 0 for ratio in map(read_ratio, headings) if ratio]
    return len(odds) == len(headings) > 1 and odds[0] > odds[-1]


def _with_scope(text: str, scope: str) -> str:
    return f"{scope}: {text}" if scope and scope.casefold() not in text.casefold() else text


def _doubt(printed: PrintedModifier, columns: str) -> str | None:
    if printed.is_assumed and columns in SCALES:  # without columns to shift, it can only change the roll
        return ASSUMED
    is_gain = any(effect.kind != "strength" and effect.amount[0] == "+" for effect in printed.effects)
    if is_gain and columns in CONTESTS and printed.scope.casefold().startswith("def"):
        return DEFENDERS
    return None


def without_braces(text: str) -> str:
    """Text without braces, which a calculator would read as a {name} placeholder."""
    return text.replace("{", "(").replace("}", ")")


def _target(effect: Effect, columns: str) -> str | None:
    """The modifier's key. None where the chart has no such thing, or it is not clear whose it is."""
    if effect.kind == "strength":
        if columns == "firepower":
            return "value" if effect.side != "defender" else None
        sides = {"attacker": "attack", "defender": "defense"}
        return sides.get(effect.side or "") if columns in SCALES else None
    if effect.kind == "shift" and columns not in SCALES:
        return None
    if effect.side == "defender" and effect.amount.endswith("L") and columns in CONTESTS:
        return "shift"  # with one roll for both sides, it can only be in the defender's favour
    return effect.kind if effect.side != "defender" else None


def input_name(label: str, fallback: str, taken: Collection[str] = ()) -> str:
    """A free input name. One-word names get a suffix, since they may clash with "attack" or "roll"."""
    words = slug(label).split("-")[:MAX_NAME_WORDS]
    name = "_".join(words)
    if len(words) == 1 and name in _OWN_NAMES:
        name += "_applies"
    is_usable = name.isascii() and name.isidentifier() and len(name) <= 40 and name not in taken
    return name if is_usable else fallback
