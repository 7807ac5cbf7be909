"""Filtering a list of entries by their own fields and effects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refapp.library.entries import Entry, number_order
from refapp.web.components.forms import Query

MAX_FILTER_VALUES = 40

_PREFIX = "f."  # of a filter's parameter in the URL
_ALTERNATIVES = re.compile(r" or | and |, | ?/ ?")
_EVERY_VALUE = {"both", "either", "any", "all"}


@dataclass(frozen=True)
class Filter:
    name: str
    ids_by_value: dict[str, set[str]]
    chosen: str

    @property
    def key(self) -> str:
        return _PREFIX + self.name

    @property
    def values(self) -> list[str]:
        return sorted(self.ids_by_value, key=number_order)


def filters_for(entries: Sequence[Entry], query: Query) -> list[Filter]:
    """A filter for each field whose values sort the entries into groups, and for any that is in use.

    A field with too many values is offered once the other filters have left few enough.
    """
    written: defaultdict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entry in entries:
        for name, value in _fields(entry):
            written[name][value].add(entry.id)
    filters: list[Filter] = []
    for name, ids_by_value in written.items():
        chosen = query.get(_PREFIX + name, "")
        if len(ids_by_value) > MAX_FILTER_VALUES:
            left = {entry.id for entry in filtered(entries, filters)}
            ids_by_value = {
                value: ids for value, ids in ids_by_value.items() if ids & left or value == chosen
            }
        makes_groups = any(1 < len(ids) < len(entries) for ids in ids_by_value.values())
        if chosen or (makes_groups and len(ids_by_value) <= MAX_FILTER_VALUES):
            filters.append(Filter(name, _with_shared_values(ids_by_value), chosen))
    return filters


def filtered(entries: Sequence[Entry], filters: Sequence[Filter]) -> Sequence[Entry]:
    for filter in filters:
        if filter.chosen:
            ids = filter.ids_by_value.get(filter.chosen, set())
            entries = [entry for entry in entries if entry.id in ids]
    return entries


def _fields(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from entry.fields.items()
    if effects := entry.effects:
        if effects.hexes is not None or effects.mp is not None:
            yield "Effect", "Limits movement"
        if effects.shifts:
            yield "Effect", "Shifts combat"
        if effects.cannot:
            yield "Effect", "Forbids"


def _with_shared_values(written: dict[str, set[str]]) -> dict[str, set[str]]:
    """Counts "Both" under every value, and "Defending or Strategic Phase" under each of its parts.

    A value is split only where its parts are values of their own, so "1 or 2 MP" stays whole.
    """
    under_every = {id for value, ids in written.items() if value.lower() in _EVERY_VALUE for id in ids}
    found: defaultdict[str, set[str]] = defaultdict(set)
    for value, ids in written.items():
        parts = _ALTERNATIVES.split(value)
        is_list = any(part in written for part in parts) and not re.search(r"\d/\d", value)
        for part in parts if is_list else [value]:
            found[part] |= ids | under_every
    return dict(found)
