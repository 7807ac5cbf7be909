"""A loaded game: checked, linked and immutable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from refapp.engine.calculator import Calculator

KINDS = ("rule", "phase", "event", "marker", "card", "unit", "terrain", "chart", "glossary")


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int
    cause: str
    fix: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause} {self.fix}"


@dataclass(frozen=True, slots=True)
class Entry:
    game: str
    id: str
    kind: str
    title: str
    text: str  # Markdown
    numbers: tuple[str, ...] = ()
    summary: str = ""
    aliases: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()  # its structured data (effects, turns, fields, chart) as sentences, for search
    fields: Mapping[str, str] = field(default_factory=dict)
    doubts: tuple[str, ...] = ()
    parent: str | None = None
    page: str | None = None
    links: tuple[str, ...] = ()
    cited_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pack:
    id: str
    title: str
    key: str  # changes whenever any of its files does
    entries: Mapping[str, Entry]  # in reading order
    synonyms: tuple[tuple[str, ...], ...]  # groups of words that mean the same, the glossary's included
    calculators: Mapping[str, "Calculator"]  # in the pack's order
