"""What a chart's columns stand for."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from refapp.engine.charts.axis import read_band
from refapp.engine.charts.headings import read_ratio
from refapp.importers.charts import words
from refapp.importers.charts.layout import Layout
from refapp.importers.draft import Choice, ImportRefused, Question, refuse_any
from refapp.importers.job import COLUMN_KINDS
from refapp.importers.sheets.cells import Cell, Row, filled

SCALES = COLUMN_KINDS[:4]
MIN_SHARED_RESULTS = 0.6  # of the results, in several columns; below this, the report asks

CHOICE_OR_OUTPUTS = Question(
    "How are the columns read?",
    [
        Choice("The player picks one column", {"columns": "choice"}),
        Choice("One roll is read in every column", {"columns": "outputs"}),
    ],
)

_WHICH_KIND = Question(
    "What picks the column?",
    [
        Choice("The odds", {"columns": "odds"}),
        Choice("Attack minus defense", {"columns": "difference"}),
        Choice("Attack as a percentage of defense", {"columns": "percentage"}),
        Choice("One number, such as firepower", {"columns": "firepower"}),
        *CHOICE_OR_OUTPUTS.choices,
    ],
)
_SIGNED = re.compile(r"(?<![\d%])[-+−–] ?\d")
_DAY_NUMBER = re.compile(r"[3-5]\d{4}")  # a date, once its cell is formatted as a number
_YEARS = re.compile(r"(?:1[5-9]|20)(?!00)\d\d\b")  # 1500 and 2000 are more likely strengths
_COMPARISON = re.compile(
    r"minus|attack|defen|superior|combat|assault|melee|shock|strength|^(?:net|final) diff", re.IGNORECASE
)
_WORDED = {"odds": r"odds|\bratio", "difference": r"\bdiff", "percentage": r"percent|%"}


@dataclass(frozen=True)
class Columns:
    kind: str  # one of COLUMN_KINDS, or "single"
    reason: str
    doubt: str | None = None
    caption: str = ""  # what the chart calls them, such as "Range"


def column_caption(layout: Layout) -> str:
    """What a corner such as "Die Roll \\ War Status" says of the columns."""
    parts = [part.strip() for part in layout.heads[0][0].text.split("\\")]
    if len(parts) != 2:
        return ""
    caption = parts[0] if layout.turned else parts[1]
    if not layout.rolls_in_cells and all(map(words.names_dice, parts)):  # a second die picks the column
        return caption
    others = [part for part in parts if part and not words.names_dice(part)]
    if layout.rolls_in_cells:
        return "" if words.names_dice(caption) else caption
    is_about_one = bool(others) and others[0].endswith(" column")  # a note over a single column
    return others[0] if len(others) == 1 and not is_about_one else ""


def read_columns(layout: Layout, labels: str, caption: str, given: str | None) -> Columns:
    """`labels` are the words that stand above the headings or in the corner."""
    columns = Columns(given, "as --columns says") if given else _detect_kind(layout, labels, caption)
    columns = replace(columns, caption=caption.capitalize() if caption.istitle() else caption)
    if columns.kind in SCALES:
        headings = [cell for head in layout.heads for cell in filled(head[1:])]
        refuse_any((_wrong_heading(cell, columns.kind) for cell in headings), question=_WHICH_KIND)
    for head in layout.heads:
        refuse_any(_repeated_headings(filled(head[1:])))
    return columns


def _repeated_headings(headings: Row) -> Iterator[str]:
    seen: dict[str, Cell] = {}
    for cell in headings:
        first = seen.setdefault(cell.text.casefold(), cell)
        if first is not cell:
            yield f"{cell.quoted} repeats the heading of cell {first.name}. Each column needs its own."


def _wrong_heading(cell: Cell, kind: str) -> str | None:
    if _DAY_NUMBER.fullmatch(cell.text):
        return f"{cell.quoted} is a date's number, as a spreadsheet makes of 1-2. Type it again as text."
    if read_band(cell.text, "odds" if kind == "odds" else "number") is None:
        return (
            f"{cell.quoted} is not a heading for {kind}. Correct it or remove its column; "
            "if the headings are names, add --columns choice."
        )
    return None


def _detect_kind(layout: Layout, labels: str, caption: str) -> Columns:
    cells = filled(layout.columns)
    if len(cells) > 1 and all(_YEARS.match(cell.text) for cell in cells):
        return Columns("choice", "the headings are years")
    if not words.is_scale(cells):
        return _kind_of_named_columns(layout, caption)
    if words.are_odds(cells):
        return Columns("odds", "the headings are ratios")
    if any("%" in cell.text for cell in cells):
        return Columns("percentage", "the headings are percentages")
    if any(_SIGNED.search(cell.text.replace(" - ", "-")) for cell in cells):
        if re.sub(r"(?i)diff\w*|\W", "", caption) and not _COMPARISON.search(caption):
            return Columns("firepower", f'the headings are numbers under "{caption}"')
        return Columns("difference", "the headings have signs")
    for kind, pattern in _WORDED.items():
        # A title may speak of the results, as "Percentage Losses" does.
        if found := re.search(pattern, caption or labels, re.IGNORECASE):
            if kind == "odds" and not all(read_ratio(cell.text) for cell in cells):
                raise ImportRefused(
                    f'The chart speaks of "{found[0]}", but its headings are not all ratios. '
                    "Write them as 2:1, or add --columns firepower.",
                    _WHICH_KIND,
                )
            return Columns(kind, f'the chart says "{found[0]}"')
    return Columns("firepower", "the headings are plain numbers")


def _kind_of_named_columns(layout: Layout, caption: str) -> Columns:
    """Detects "choice" columns, which share the same results, or "outputs", which hold different kinds."""
    if len(layout.columns) == 1:
        return Columns("single", "there is one column")
    refuse_any(
        f"{cell.quoted} is neither a name nor a heading such as 2:1. Correct it, or add --columns choice."
        for cell in layout.columns
        if re.fullmatch(r"\d[\W\d_]*", cell.text) and not words.is_heading(cell)
    )
    if layout.rolls_in_cells:
        return Columns("choice", "the headings are names")
    headings = [cell.text for cell in layout.columns]
    if any(map(words.names_results, headings)):
        return Columns("outputs", "one column is the result, and the others go with it")
    if _are_a_series(headings):
        return Columns("choice", "the headings are a series")
    results = [_results(layout.body, column) for column in range(1, len(layout.columns) + 1)]
    uses = Counter(text for column in results for text in column)
    cells = [text for column in results for text in column]
    if sum(uses[text] > 1 for text in cells) > len(cells) * MIN_SHARED_RESULTS and len(uses) > 2:
        return Columns("choice", "the headings are names, and the columns hold the same results")
    if caption or all(any(uses[text] > 1 for text in column) for column in results):
        doubt = "If one roll is read in every column, add --columns outputs."
        return Columns("choice", "the headings are names, and the columns share results", doubt)
    doubt = "If the player picks one column, add --columns choice."
    return Columns("outputs", "the headings are names, and the columns hold different things", doubt)


def _are_a_series(headings: list[str]) -> bool:
    """Whether they differ only by a number or a letter, as "A, B, C" and "Level 1, Level 2" do."""
    stems = {re.sub(r"[<>≤≥]?\d+\+?|\b(?:[A-Z]|[IVX]+)\b", "#", heading) for heading in headings}
    return len(stems) == 1


def _results(body: list[Row], column: int) -> set[str]:
    return {row[column].text for row in body if not words.is_nothing(row[column].text)}
