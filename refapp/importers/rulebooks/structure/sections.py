"""A book as a tree of sections."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from refapp.importers.rulebooks.paragraphs import Area, Paragraph, with_capitals

FIRST_CHAPTERS = ("1", "1.0", "I")


@dataclass(slots=True, eq=False)
class Section:
    """What becomes one entry of the pack."""

    title: str  # empty for a rule that has none
    number: str | None = None
    page: str | None = None
    prominence: float = 0  # of its heading
    body: list[Paragraph] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    kind: str = "rule"
    optional: bool = False
    heading_areas: list[Area] = field(default_factory=list)

    @classmethod
    def under(cls, heading: Paragraph, title: str | None = None) -> "Section":
        """An empty section that starts at this paragraph."""
        title = heading.text if title is None else title
        return cls(
            with_capitals(title),
            page=heading.page,
            prominence=heading.prominence,
            optional=heading.optional,
            heading_areas=heading.areas,
        )

    @property
    def name(self) -> str:
        return self.number or self.title

    @property
    def length(self) -> int:
        """The characters of its own text."""
        return sum(len(paragraph.words) for paragraph in self.body)

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Finding(NamedTuple):
    """Something for the import's report, and where to look at it."""

    words: str
    section: Section
    page: str | None = None  # if it may differ from the section's first
