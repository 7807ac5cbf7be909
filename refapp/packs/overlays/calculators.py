"""Laying an overlay's calculators over the game's."""

import json
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

from refapp.cache import digest
from refapp.engine.calculators.schema import CalculatorSpec
from refapp.engine.charts.grid import split_grid
from refapp.errors import PackError, did_you_mean
from refapp.packs.files.validation import validate
from refapp.packs.files.yaml_reader import Node
from refapp.packs.layers import CalculatorFile
from refapp.packs.model import Change, Misfit, Problem
from refapp.packs.overlays.merging import STEP_KEYS, as_addition, merged

# How a calculator's label names what was changed, where the key would mean nothing to a player.
_KEYS_IN_WORDS = {
    **dict.fromkeys(("examples", "without", "unchecked", "checked", "assumed"), ""),
    **dict.fromkeys(
        ("below", "above", "shifted_below", "shifted_above", "row_below", "row_above", "cap"), "edges"
    ),
    "inputs": "choices",
    "roll": "dice",
    "round": "rounding",
    "fractions": "rounding",
    "order": "order of results",
    "title": "name",
}
_NO_EFFECT = ("examples", "source", "area", "unchecked", "checked", "assumed")  # on any result


def without_examples(file: CalculatorFile) -> CalculatorFile:
    keys = {key: node for key, node in file.node.keys.items() if key != "examples"}
    spec = file.spec and file.spec.model_copy(update={"examples": ()})
    return CalculatorFile(spec, replace(file.node, value=keys), file.changes)


def lay_calculator(
    id: str,
    new: CalculatorFile,
    calculators: Mapping[str, CalculatorFile],
    change: Change,
    problems: list[Problem],
) -> CalculatorFile | None:
    """None where the game has no such calculator afterwards, or the file says nothing."""
    old, keys = calculators.get(id), dict(new.node.keys)
    if not new.node.value:  # empty, or already reported as unreadable
        return None
    based_on = keys.pop("based_on").value if "based_on" in keys else None
    node = replace(new.node, value=keys) if new.node.keys else new.node
    if old is None:
        if "removed" in keys:
            return None
        if is_whole_calculator(keys) or ("title" in keys and based_on is None):
            return CalculatorFile(validate(CalculatorSpec, node, problems), node, (as_addition(change),))
        cause = f'The calculator "{id}" that this changes has gone from the game, so it is left out.'
        fix = f"{did_you_mean(id, calculators)} Rename this file, or remove it.".strip()
        problems.append(replace(node.problem(PackError(cause, fix), False), misfit=Misfit("left out")))
        return None

    if based_on is None:  # the owner's own calculator, whose id the game has taken since
        is_outdated = change.label == "correction" and is_whole_calculator(keys)
    else:
        is_outdated = based_on != fingerprint(old.node, keys)
    if is_outdated:
        cause = f'The game\'s own "{id}" has changed since this was written.'
        fix = "Compare the two, on the owner's pages or in the files, and keep one."
        problems.append(replace(node.problem(PackError(cause, fix), False), misfit=Misfit("outdated")))
    if "removed" in keys:
        return old if is_outdated else None

    if is_whole_calculator(keys) or not new.node.keys:
        what = "the whole calculator"
    else:
        what = _changed_in_words(node, old.node)
        node = patched_calculator(old.node, node, problems)
    spec = validate(CalculatorSpec, node, problems)
    if not what or without_examples(CalculatorFile(spec, node)).spec == old.spec:
        return CalculatorFile(spec, node, old.changes)
    return CalculatorFile(spec, node, (*old.changes, change._replace(what=what)))


def _changed_in_words(patch: Node, original: Node) -> str:
    """Blank where it only confirms what the game says, or answers what the game had to assume."""
    keys = patch.keys
    assumed = original.keys["assumed"].keys if "assumed" in original.keys else {}
    changed = [*keys, *(keys["without"].keys if "without" in keys else ())]
    changed = [key for key in changed if key not in assumed]
    if "cells" in keys and all(map(_is_confirmation, keys["cells"].items)):
        changed.remove("cells")
    return ", ".join(dict.fromkeys(filter(None, (_KEYS_IN_WORDS.get(key, key) for key in changed))))


def _is_confirmation(cell: Node) -> bool:
    return {"was", "reads"} <= cell.keys.keys() and cell.keys["was"].value == cell.keys["reads"].value


def fingerprint(calculator: Node, overlay_keys: Container[str]) -> str:
    """What `based_on` holds in an overlay's file with these keys.

    A file that hides the calculator is outdated by any change to it. One that only adds to it is outdated
    when the headings change, since it may then be another chart.
    """
    if is_whole_calculator(overlay_keys) or "removed" in overlay_keys:
        keys = {key: node.plain() for key, node in calculator.keys.items() if key not in _NO_EFFECT}
        return digest([json.dumps(keys, sort_keys=True)])[:8]
    headings = []
    for step in (calculator, *_steps(calculator)):
        grids = [step.keys["grid"]] if "grid" in step.keys else []
        grids += step.keys["grids"].keys.values() if "grids" in step.keys else ()
        for grid in grids:
            lines = [cells for _, cells in split_grid(str(grid.value))]
            headings += [*lines[0][1:], *(cells[0] for cells in lines[1:])] if lines else []
    return digest(headings)[:8]


def is_whole_calculator(keys: Container[str]) -> bool:
    """Whether a file with these keys stands by itself, and is no change to another."""
    return any(key in keys for key in ("grid", "grids", "steps", "both_fire"))


def _without(calculator: Node, unwanted: Node, problems: list[Problem]) -> Node:
    """Removes the parts that `without` names. Those that the game no longer has are ignored."""
    if not isinstance(unwanted.value, dict):
        fix = "Write the key, then its items or all: without: {modifiers: [Flank], below: all}."
        problems.append(unwanted.problem(PackError('"without" does not say what to leave out.', fix)))
    keys = dict(calculator.keys)
    for key, names in unwanted.keys.items():
        node = keys.get(key)
        if node is None or not node.value or names.value == "all":
            keys.pop(key, None)
        elif isinstance(node.value, dict):
            gone = [name.value for name in names.items]
            keys[key] = replace(
                node, value={name: item for name, item in node.value.items() if name not in gone}
            )
        else:
            gone = [name.plain() for name in names.items]
            keys[key] = replace(
                node, value=[item for item in node.items if item_name(item.plain()) not in gone]
            )
    return replace(calculator, value=keys)


def item_name(item: object) -> object:
    """How `without` names an item of a list: a modifier by its name, an unchecked cell by its place."""
    if not isinstance(item, dict):
        return item
    return item.get("name") or {key: value for key, value in item.items() if key != "area"}


def patched_calculator(old: Node, changes: Node, problems: list[Problem]) -> Node:
    """A calculator with an overlay's changes to it."""
    keys = dict(_copy(changes).keys)
    if "without" in keys:
        old = _without(old, keys.pop("without"), problems)
    if "steps" not in old.keys:
        return merged(old, keys)
    node = _copy(old)
    for key in [key for key in STEP_KEYS if key in keys]:
        given = keys.pop(key)
        placed = [(item, _step_for(item, key, node, problems)) for item in given.items]
        for step in list(_steps(node)):
            if own := [item for item, target in placed if target is step]:
                step.value = merged(step, {key: replace(given, value=own)}).value
    return merged(node, keys)


def _copy(node: Node) -> Node:
    if isinstance(node.value, dict):
        return replace(node, value={key: _copy(item) for key, item in node.value.items()})
    return node if isinstance(node.value, str) else replace(node, value=[_copy(item) for item in node.value])


def _steps(node: Node) -> Iterator[Node]:
    for step in node.keys["steps"].items if "steps" in node.keys else ():
        yield step
        yield from _steps(step)


def _step_for(item: Node, key: str, calculator: Node, problems: list[Problem]) -> Node | None:
    """The step that a cell or a modifier is for: the one that its `grid` names, or the only one possible."""
    steps = [step for step in _steps(calculator) if step.keys.keys() & {"grid", "grids", key}]
    names = [_step_names(step) for step in steps]
    wanted = item.keys["grid"].value if "grid" in item.keys else None
    fitting = [step for step, own in zip(steps, names, strict=True) if wanted is None or wanted in own]
    if len(fitting) != 1:
        allowed = ", ".join(name for own in names for name in own)
        fix = (
            f'Add "grid" with one of: {allowed}.'
            if allowed
            else "Copy the whole calculator, and change that."
        )
        problems.append(item.problem(PackError("It is not clear which step this changes.", fix)))
        return None
    # `grid` has chosen the step, and is dropped. Only a cell needs it again, to choose among a step's grids.
    if "grids" not in fitting[0].keys or key != "cells":
        item.keys.pop("grid", None)
    return fitting[0]


def _step_names(step: Node) -> list[str]:
    own = [str(step.keys[key].value) for key in ("name", "as") if key in step.keys]
    return list(step.keys["grids"].keys) if "grids" in step.keys else own
