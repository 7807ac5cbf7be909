"""Long lists: filtered by the entries' own fields, and shown a page at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from refapp.engine.errors import NotFound
from refapp.packs.model import Entry
from refapp.packs.numbers import number_order
from refapp.web.site import Query

PAGE = 100
MOST_FILTER_VALUES = 40

_FIELD = "f."
Item = TypeVar("Item")


@dataclass(frozen=True)
class Leaf(Generic[Item]):
    items: Sequence[Item]
    total: int
    number: int
    count: int
    query: Mapping[str, str]


def leaf(items: Sequence[Item], query: Query) -> Leaf[Item]:
    count = max(1, -(-len(items) // PAGE))
    number = query.get("page", 1, type=int)
    if not 1 <= number <= count:
        raise NotFound({"page": f"This list has pages 1 to {count}."})
    return Leaf(items[(number - 1) * PAGE : number * PAGE], len(items), number, count, query.to_dict())


def chosen(query: Query) -> dict[str, str]:
    return {key: value for key, value in query.items() if key.startswith(_FIELD) and value}


def _traits(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from ((_FIELD + name, value) for name, value in entry.fields.items())
    if effects := entry.effects:
        moves = effects.hexes is not None or effects.mp is not None
        does = {"Limits movement": moves, "Shifts combat": effects.shifts, "Forbids": effects.cannot}
        yield from ((f"{_FIELD}Effect", what) for what, holds in does.items() if holds)


def passes(entry: Entry, wanted: Mapping[str, str]) -> bool:
    return not wanted or wanted.items() <= set(_traits(entry))


@dataclass(frozen=True)
class Filter:
    key: str
    label: str
    values: list[str]
    chosen: str


def filters(entries: Sequence[Entry], wanted: Mapping[str, str]) -> list[Filter]:
    """A filter for each field whose values sort the entries into groups."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        for key, value in _traits(entry):
            counts[key][value] += 1
    return [
        Filter(
            key,
            key.removeprefix(_FIELD).replace("_", " "),
            sorted(held, key=number_order),
            wanted.get(key, ""),
        )
        for key, held in counts.items()
        if key in wanted or (len(held) <= MOST_FILTER_VALUES and _groups(held, len(entries)))
    ]


def _groups(held: Counter[str], entries: int) -> bool:
    return any(1 < count < entries for count in held.values())
