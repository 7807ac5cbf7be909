"""Modifiers by form: "when ___, shift ___". Each new one brings its own tick box."""

import keyword
import re
from typing import Literal

from pydantic import Field

from refapp.editing.charts.document import Document
from refapp.editing.edit import (
    MAX_ROWS,
    Edit,
    Form,
    Line,
    Version,
    free_name,
    require_version,
    set_keys,
    version_of,
)
from refapp.editing.game import Draft, GameFiles
from refapp.editing.yaml_text import Data
from refapp.engine.dice import ROLL_PARTS
from refapp.engine.inputs import RESERVED
from refapp.errors import BadInput, one_of
from refapp.packs.ids import slug

SIDES = ("attacker", "defender")
# What a modifier does, in the form's words: its key, and how its number is written there.
ACTIONS = {
    "shift left": ("shift", "{}L"),
    "shift right": ("shift", "{}R"),
    "add to the roll": ("die", "+{}"),
    "subtract from the roll": ("die", "-{}"),
    "multiply the attack by": ("attack", "x{}"),
    "divide the attack by": ("attack", "/{}"),
    "add to the attack": ("attack", "+{}"),
    "subtract from the attack": ("attack", "-{}"),
    "multiply the defense by": ("defense", "x{}"),
    "divide the defense by": ("defense", "/{}"),
    "add to the defense": ("defense", "+{}"),
    "subtract from the defense": ("defense", "-{}"),
    "multiply the firepower by": ("value", "x{}"),
    "divide the firepower by": ("value", "/{}"),
    "add to the firepower": ("value", "+{}"),
    "subtract from the firepower": ("value", "-{}"),
}

_NUMBER = r"\d{1,6}(?:\.\d{1,3})?"
_CHANGE_KEYS = {"shift", "die", "attack", "defense", "value", "step", "becomes", "effect", "modifiers"}
_TAKEN = {*RESERVED, *ROLL_PARTS, *keyword.kwlist, "terrain", "table", "modifier", "shift", "firepower"}
_TAKEN |= {"attack", "defense", "up", "down", "nearest", "abs", "min", "max", "sum", "count"}


class ModifierRow(Form):
    when: Line = Field("", description="Its name, which labels its tick box.")
    does: str = Field("", description=f"One of: {', '.join(ACTIONS)}. Blank leaves it as it is written.")
    by: Line = ""
    round: Literal["", "down", "up", "nearest"] = ""
    is_counted: bool = Field(False, description="A new one counts once for each, in place of a tick box.")
    side: Literal["", "attacker", "defender"] = Field("", description="Whose fire, where both sides fire.")
    doubt: str = Field("", description="Only to read: what an import had to guess of it.")
    is_right: bool = Field(False, description="Ends that doubt, as changing what it does would.")
    was: int | None = Field(None, ge=0, description="Its place in the list that you read, if it is not new.")


def _action(modifier: Data) -> tuple[str, str]:
    """Blank for one that the form cannot express."""
    if len(modifier.keys() & _CHANGE_KEYS) == 1:
        for does, (key, shape) in ACTIONS.items():
            pattern = re.escape(shape).replace(r"\{\}", f"({_NUMBER})")
            if number := re.fullmatch(pattern, modifier.get(key, "")):
                return does, number[1]
    return "", ""


def fire_by_side(data: Data) -> dict[str, Data]:
    """`both_fire` in its long form."""
    written = data["both_fire"]
    sides = written if isinstance(written, dict) else dict.fromkeys(SIDES, written)
    return {side: dict(fire) if isinstance(fire, dict) else {"table": fire} for side, fire in sides.items()}


def _listed(data: Data) -> list[tuple[str, Data]]:
    """Each modifier with its side."""
    holders = fire_by_side(data) if "both_fire" in data else {"": data}
    return [
        (side, modifier) for side, holder in holders.items() for modifier in holder.get("modifiers") or []
    ]


def _state(data: Data) -> Data:
    return {"modifiers": [set_keys(dict(modifier), {"side": side}) for side, modifier in _listed(data)]}


class ChangeModifiers(Edit):
    """The whole list, in order. One that is left out is removed, with its tick box."""

    do: Literal["change modifiers"] = "change modifiers"
    calculator: str
    version: Version
    modifiers: list[ModifierRow] = Field([], max_length=MAX_ROWS)

    @classmethod
    def of(cls, document: Document) -> "ChangeModifiers":
        rows = []
        for at, (side, modifier) in enumerate(_listed(document.data)):
            does, by = _action(modifier)
            shown = {"when": modifier.get("name", ""), "round": modifier.get("round", ""), "side": side}
            shown["doubt"] = modifier.get("doubt", "")
            rows.append(
                ModifierRow.model_construct(**shown, does=does, by=by, is_counted="each" in modifier, was=at)
            )
        return cls.model_construct(
            calculator=document.id, version=version_of(_state(document.data)), modifiers=rows
        )

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        self.apply_to(document)
        return document.draft("modifiers")

    def apply_to(self, document: Document) -> None:
        document.require_one_step()
        data = document.data
        require_version(self.version, _state(data))
        old = dict(enumerate(modifier for _, modifier in _listed(data)))
        holders = fire_by_side(data) if "both_fire" in data else {"": data}
        by_side: dict[str, list[Data]] = {side: [] for side in holders}
        for row in self.modifiers:
            written = old.get(row.was) if row.was is not None else None
            if written is None and not row.when:
                continue
            if row.side not in by_side:
                raise BadInput(
                    {"side": f'Say whose fire "{row.when}" changes, but only where both sides fire.'}
                )
            modifier = _renamed(document, written, row) if written else _new(document, row)
            by_side[row.side].append(_with_action(modifier, row) if row.does or not written else modifier)
        for side, holder in holders.items():
            set_keys(holder, {"modifiers": by_side[side]})
        if "both_fire" in data and holders != fire_by_side(data):
            data["both_fire"] = holders


def input_name(label: str, taken: set[str]) -> str:
    """A name that conditions and formulas can use."""
    words = re.sub("[^a-z0-9]+", "_", slug(label))[:40].strip("_")
    return free_name(words if words[:1].isalpha() else f"case_{words}".strip("_"), _TAKEN | taken, "_")


def _new(document: Document, row: ModifierRow) -> Data:
    """Modifiers with the same words share one input."""
    inputs = document.data.setdefault("inputs", {})
    spec = {"type": "yes/no", "label": row.when}
    if row.is_counted:
        spec = {"type": "count", "label": row.when, "default": "0"}
    name = next((name for name, other in inputs.items() if other == spec), None)
    if name is None:
        name = input_name(row.when, {*inputs, *document.calculator.inputs})
        inputs[name] = spec
    return {"name": row.when} | ({"each": name} if row.is_counted else {"when": {name: "yes"}})


def _renamed(document: Document, modifier: Data, row: ModifierRow) -> Data:
    """Its tick box is renamed with it."""
    old = modifier.get("name", "")
    if not row.does or row.when == old:
        return dict(modifier)
    if not row.when:
        raise BadInput({"when": f'Say when "{old}" applies, or remove it.'})
    for spec in (document.data.get("inputs") or {}).values():
        if isinstance(spec, dict) and spec.get("label") == old:
            spec["label"] = row.when
    return modifier | {"name": row.when}


def _with_action(modifier: Data, row: ModifierRow) -> Data:
    if row.does not in ACTIONS:
        raise BadInput({"does": f'Say what "{row.when}" does. {one_of(row.does, ACTIONS)}'})
    key, shape = ACTIONS[row.does]
    by = row.by.replace(",", ".")
    is_whole = key in ("shift", "die")
    if not re.fullmatch(r"\d{1,3}" if is_whole else _NUMBER, by) or not float(by):
        example = "a whole number, such as 2" if is_whole else "a number, such as 2 or 1.5"
        raise BadInput(
            {"by": f'For "{row.when}" give {example}, with no sign: the choice beside it says which way.'}
        )
    others = {name: None for name in _CHANGE_KEYS if name != key}
    if row.is_right or _action(modifier)[0] != row.does:
        others["doubt"] = None
    return set_keys(modifier, others | {key: shape.format(by), "round": "" if is_whole else row.round})
