"""The units of a batch: counted or named, and marked one by one as in "Saigon (Pacific)"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from refapp.engine.inputs import Input, fold
from refapp.engine.values import State


class Unit(NamedTuple):
    name: str
    marks: tuple[str, ...]  # the yes/no inputs that are on for this unit alone


def units_of(what: str, inputs: Mapping[str, Input], values: State) -> list[Unit]:
    if not values["names"]:
        return [Unit(f"{what.capitalize()} {number}", ()) for number in range(1, values["count"] + 1)]
    words = {
        fold(word): name
        for name, declared in inputs.items()
        if declared.spec.per_unit
        for word in (name, declared.label, *declared.spec.aliases)
    }
    units = []
    for name in values["names"]:
        marked = (words.get(fold(word)) for word in re.findall(r"\(([^()]*)\)", name))
        units.append(Unit(name, tuple(sorted(set(filter(None, marked))))))
    return units
