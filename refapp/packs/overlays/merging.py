"""Merging an overlay's keys into those of the game beneath it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from refapp.packs.files.yaml_reader import Node
from refapp.packs.model import Change

STEP_KEYS = ("cells", "modifiers")
APPENDED = {*STEP_KEYS, "reminders", "updates", "aliases", "credits", "synonyms", "cites", "lacks"}
MERGED = {"legend", "inputs", "values", "assumed", "glossary", "trackers"}


def merged(base: Node, keys: Mapping[str, Node]) -> Node:
    """A merged copy. Validation repairs nodes in place, but the base's are valid, so they can be shared."""
    result = dict(base.keys)
    for key, node in keys.items():
        old = result.get(key)
        if old and key in MERGED and isinstance(node.value, dict):
            node = replace(node, value=old.keys | node.value)
        elif old and key in APPENDED:
            node = replace(node, value=_appended(old.items, node.items))
        result[key] = node
    return replace(base, value=result)


def _appended(old: list[Node], new: list[Node]) -> list[Node]:
    """Appends `new`. A modifier with an existing name replaces it in place, since order and groups matter."""
    known = set(_names(old))
    for name in sorted(known.intersection(map(_name, new))):
        old = _with_replacement(old, name, [item for item in new if _name(item) == name])
    return old + [item for item in new if _name(item) not in known]


def _with_replacement(modifiers: list[Node], name: str, new: list[Node]) -> list[Node]:
    """Puts `new` in place of the modifiers of that name, looking inside groups if there is none here."""
    names = [_name(item) for item in modifiers]
    if name in names:
        first = names.index(name)
        return modifiers[:first] + new + [item for item in modifiers[first:] if _name(item) != name]
    result = []
    for modifier in modifiers:
        if members := modifier.keys.get("modifiers"):
            members = replace(members, value=_with_replacement(members.items, name, new))
            modifier = replace(modifier, value=modifier.keys | {"modifiers": members})
        result.append(modifier)
    return result


def _names(modifiers: list[Node]) -> Iterator[str]:
    for item in modifiers:
        if name := _name(item):
            yield name
        if "modifiers" in item.keys:
            yield from _names(item.keys["modifiers"].items)


def _name(node: Node) -> str:
    name = node.keys.get("name")
    return name.value if name and isinstance(name.value, str) else ""


def as_addition(change: Change) -> Change:
    return change._replace(label="addition") if change.label in ("errata", "correction") else change
