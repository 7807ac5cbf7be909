"""A table as a picture or a book gives it, with the text around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from refapp.importers.charts.words import speaks_of_rolling
from refapp.importers.sheets.cells import Cell, Sheet, clean, filled


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Sequence[str]]  # as printed, headings included; a merged cell stands in each of its places
    footnotes: Sequence[str] = ()  # the lines printed under it, such as a list of modifiers
    page: str | None = None  # as printed
    source: str | None = None  # the pack's file that shows it, such as "sources/aid.png"
    area: str | None = None  # its place there: "sheet left top right bottom"
    # Cells that were read without certainty, by row and column from 0, each with its area if that is known.
    unchecked: Mapping[tuple[int, int], str | None] = field(default_factory=dict)
    footnotes_area: str | None = None
    caption: str = ""  # over its columns, where that is not in the corner
    introduction: str = ""  # the text that leads up to it
    case: str = ""  # the condition under which its rule uses it
    prose: Sequence[str] = ()  # the text after it that is no footnote
    parent: str | None = None  # the id of the rule or the sheet that it is on
    rule_number: str | None = None  # printed before its title

    @property
    def mentions_rolling(self) -> bool:
        """Whether its title, its introduction or its footnotes speak of dice."""
        return speaks_of_rolling(" ".join([self.title, self.introduction, *self.footnotes]))

    def sheet(self) -> Sheet:
        rows = [
            [Cell(clean(text), row, column) for column, text in enumerate(texts, 1)]
            for row, texts in enumerate(self.rows, 1)
        ]
        return Sheet([row for row in rows if filled(row)])


@dataclass(frozen=True)
class TextBlock:
    """Text on a sheet that is no table's footnote."""

    lines: Sequence[str]  # its heading, if it has one, and its paragraphs
    area: str
