"""A calculator as plain data, to change and to write back: in place, or as the smallest overlay."""

import re
from copy import deepcopy
from typing import Any

from refapp.editing import yaml_text
from refapp.editing.edit import SETTLE_FIRST, as_list, set_keys
from refapp.editing.game import Draft, GameFiles, text_of
from refapp.editing.yaml_text import Data
from refapp.errors import BadInput, NotFound, one_of
from refapp.packs.files.folders import CALCULATORS, Folder
from refapp.packs.files.yaml_reader import Node, read_yaml
from refapp.packs.model import Problem
from refapp.packs.overlays.calculators import fingerprint, is_whole_calculator, item_name, patched_calculator
from refapp.packs.overlays.merging import APPENDED, MERGED
from refapp.packs.overlays.misfits import without_misfits

_NOT_FORMULAS = ("inputs", "examples", "name", "title", "legend", "grid", "grids", "cells", "doubt", "see")
_SELF_CHECKING = {"cells", "checked", "examples"}  # these notice by themselves that the chart has changed


def file_name(id: str) -> str:
    return f"{CALCULATORS}/{id}.yaml"


class Document:
    """`data` is the calculator with every overlay applied. Change it, then call `draft`.

    `min_level` is that of the highest folder whose entries or calculators it is going to name.
    """

    def __init__(self, game: GameFiles, id: str, min_level: int = 0) -> None:
        if id not in game.pack.calculators:
            offer = one_of(id, game.pack.calculators)
            raise NotFound({"calculator": f'{game.pack.title} has no calculator "{id[:80]}". {offer}'})
        self.game, self.id, self.name = game, id, file_name(id)
        self.calculator = game.pack.calculators[id]
        self.holders = [folder for folder in game.folders if self.name in folder.files]
        last = self.holders[-1]
        is_theirs = game.is_editable(last, self.name) and game.level(last) >= min_level
        self.folder: Folder = last if is_theirs else game.top
        self.text = text_of(self.folder, self.name)
        self._written: Data = yaml_text.read(self.text)
        own = yaml_text.read(text_of(without_misfits(self.folder, game.problems), self.name))
        self._left_out = left_out(self._written, own)
        own.pop("based_on", None)
        if own.pop("removed", None):  # and has come back, since it has changed
            self._written = {}
        level = game.level(self.folder)
        self.original = beneath = game.stages[level - 1].calculators.get(id) if level else None
        self._beneath = None if is_whole_calculator(own) or not beneath else beneath.node
        # The examples of a lower folder are run on that folder alone.
        self.data: Data = set_keys(game.now.calculators[id].node.plain(), {"examples": own.get("examples")})
        if not self._beneath:
            self.data = own
        self._unchanged = deepcopy(self.data)

    @property
    def is_whole(self) -> bool:
        """Whether the file that will be written holds the whole calculator."""
        return self._beneath is None

    def chart_steps(self) -> list[Data]:
        return [step for step in _steps(self.data) if "grid" in step or "grids" in step]

    def roll_steps(self) -> list[Data]:
        return [step for step in _steps(self.data) if "roll" in step]

    def require_one_step(self) -> None:
        if "steps" in self.data:
            raise BadInput(
                {"calculator": "It has several steps, which the forms cannot show. Edit it as text."}
            )

    def draft(self, label: str) -> Draft:
        draft = Draft(self.folder, f"{self.data.get('title', self.id)}: {label}", calculator=self.id)
        self._drop_unused_inputs()
        if self.data == self._unchanged:
            return draft
        if "based_on" in self._left_out:  # which only goes with the whole file, as this edit would
            raise BadInput({"calculator": SETTLE_FIRST})
        patch = _patch(self._beneath, self.data) if self._beneath else None
        if patch is None:
            draft.texts[self.name] = self._whole_text(self._to_write(self.data))
        else:
            draft.texts[self.name] = yaml_text.updated(self.text, self._to_write(patch))
        return draft

    def _to_write(self, keys: Data) -> Data:
        """With the corrections that are left out for now, and a record of what the file is based on."""
        keys = dict(keys)
        for key, value in self._left_out.items():
            if isinstance(value, list):
                keys[key] = [*as_list(keys.get(key)), *_not_redone(key, value, keys)]
            elif key in MERGED:
                keys[key] = value | keys.get(key, {})
            else:
                keys.setdefault(key, value)
        keys = _without_empty(keys)
        return keys | self.basis(keys)

    def basis(self, keys: Data) -> Data:
        """The `based_on` for a file with these keys. An edit does not end a warning that it is outdated."""
        if not self.original or keys.keys() <= _SELF_CHECKING:
            return {}
        is_same_kind = is_whole_calculator(keys) == is_whole_calculator(self._written)
        if is_same_kind and ("based_on" in self._written or is_whole_calculator(keys)):
            return set_keys({}, {"based_on": self._written.get("based_on")})
        return {"based_on": fingerprint(self.original.node, keys)}

    def whole_text(self) -> str:
        return self._whole_text(self.data)

    def _whole_text(self, data: Data) -> str:
        """With the comments and layout of the last file that held all of it."""
        texts = [text_of(folder, self.name) for folder in self.holders]
        whole = [text for text in texts if is_whole_calculator(yaml_text.read(text))]
        own_comments = "" if self.is_whole else yaml_text.updated(self.text, {})
        return own_comments + yaml_text.updated((whole or texts)[-1], data)

    def _drop_unused_inputs(self) -> None:
        """Those that this edit has left with nothing to do, which the checker would refuse."""
        inputs = self.data.get("inputs") or {}
        unused = _names_used(self._unchanged) - _names_used(self.data)
        if unused & inputs.keys():
            set_keys(
                self.data, {"inputs": {name: spec for name, spec in inputs.items() if name not in unused}}
            )


def _not_redone(key: str, items: list[Any], keys: Data) -> list[Any]:
    """A cell that the owner has entered again replaces the one that was left out."""
    if key != "cells":
        return items
    redone = [_cell_place(cell) for cell in keys.get("cells") or []]
    return [cell for cell in items if _cell_place(cell) not in redone]


def _cell_place(cell: Data) -> tuple[str | None, ...]:
    return cell.get("grid"), cell.get("row"), cell.get("column")


def left_out(written: Data, fitting: Data) -> Data:
    """The keys and items of a file that are missing from the part of it that fits the game."""
    missing: Data = {}
    for key, value in written.items():
        if key not in fitting:
            missing[key] = value
        elif isinstance(value, list):
            missing[key] = [item for item in value if item not in fitting[key]]
        elif isinstance(value, dict):
            missing[key] = left_out(value, fitting[key])
    return _without_empty(missing)


def _names_used(value: Any) -> set[str]:
    """The words that may be names of inputs."""
    if isinstance(value, str):
        return set(re.findall(r"\w+", value))
    if isinstance(value, list):
        return {name for item in value for name in _names_used(item)}
    parts = [item for key, item in value.items() if key not in _NOT_FORMULAS]
    tested = [list(checklist) for checklist in as_list(value.get("when"))]
    return _names_used([*parts, *tested])


def _steps(data: Data) -> list[Data]:
    return [data, *(inner for step in data.get("steps") or [] for inner in _steps(step))]


def _patch(beneath: Node, wanted: Data) -> Data | None:
    """An overlay's file that turns `beneath` into `wanted`, or None if only a whole copy will do."""
    old = set_keys(beneath.plain(), {"examples": None})
    for replaces_lists in (False, True):
        patch = _differences(old, wanted, replaces_lists)
        if is_whole_calculator(patch):
            return None
        problems: list[Problem] = []
        node = read_yaml(yaml_text.updated("", patch), "", problems)
        result = patched_calculator(beneath, node, problems).plain() if node else {}
        set_keys(result, {"examples": patch.get("examples")})
        if not problems and _without_empty(result) == _without_empty(wanted):
            return patch
    return None


def _without_empty(data: Data) -> Data:
    return {key: value for key, value in data.items() if value}


def _differences(old: Data, new: Data, replaces_lists: bool) -> Data:
    patch: Data = {}
    without: Data = {}
    for key in new | old:
        before, after = old.get(key), new.get(key)
        if before == after or not (before or after):
            continue
        if key == "steps" and (cells := _added_cells(old, new)):
            patch["cells"] = cells
        elif key in MERGED and before:
            patch[key] = {name: item for name, item in (after or {}).items() if before.get(name) != item}
            without[key] = [name for name in before if name not in (after or {})]
        elif key in APPENDED and before and replaces_lists:
            patch[key], without[key] = after, "all"
        elif before and (key in APPENDED or key == "unchecked"):
            before, after = as_list(before), as_list(after)
            names = [item_name(item) for item in after]
            patch[key] = [item for item in after if item not in before]
            without[key] = [item_name(item) for item in before if item_name(item) not in names]
        elif after:
            patch[key] = after
        else:
            without[key] = "all"
    return _without_empty(patch | {"without": _without_empty(without)})


def _added_cells(old: Data, new: Data) -> list[Data]:
    """The notes on cells that the steps have gained, each with the name of its step where it needs one."""
    charts = [step for step in _steps(new) if "grid" in step or "grids" in step]
    cells = []
    for before, after in zip(_steps(old), _steps(new), strict=False):
        name = after.get("name") or after.get("as")
        named = {"grid": name} if name and len(charts) > 1 else {}
        cells += [named | cell for cell in (after.get("cells") or [])[len(before.get("cells") or []) :]]
    return cells
