"""Tables whose cells are the rolls that are needed, such as 8+, 1-3 or a bare 5, as "to hit" tables are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from refapp.engine.charts.headings import Range
from refapp.engine.dice import read_dice
from refapp.importers.chart_text.dice import DiceHints, dice_mentioned
from refapp.importers.charts import words
from refapp.importers.charts.footnotes import Footnotes, read_footnotes
from refapp.importers.charts.layout import listed_rolls, ranges_of
from refapp.importers.charts.rolls import FROM_0, USUAL, ListedRolls, Roll, dice_question, given_roll
from refapp.importers.charts.tables.model import Table
from refapp.importers.draft import ImportRefused
from refapp.importers.job import Options
from refapp.importers.sheets.cells import Cell, Row, filled

MAX_OTHER_CELL_CHARS = 20  # "Automatic", "NA"
# A few numbers may lie past the dice's ends, to be made only with modifiers.
MIN_SHARE_WITHIN_DICE = 0.5
MAX_ROLL_OF_SMALL_DICE = 20  # a d20's: numbers up to this are no percentages

_NAMES_TARGETS = re.compile(
    r"\bto[ -](?:hit|kill|ko)\b|\b(?:hit|kill|target) (?:#|number)|\bneeded\b", re.IGNORECASE
)
_OF_THE_NUMBER = re.compile(r"\b(?:number|listed|shown|indicated|same or)\b|#", re.IGNORECASE)
_COMPARISONS = {
    "<=": re.compile(r"\bor (?:less|lower|under|below)\b|\b(?:less|lower) than or equal|≤|<=", re.IGNORECASE),
    ">=": re.compile(
        r"\bor (?:more|greater|higher|over|above|exceeds?)\b|\b(?:greater|higher) than or equal|≥|>=",
        re.IGNORECASE,
    ),
}


@dataclass(frozen=True)
class TargetNumbers:
    heads: list[Row]
    body: list[Row]
    roll: Roll
    comparison: str | None  # of the roll with the cell: "in", "<=" or ">=". None where nothing says
    footnotes: Footnotes

    @property
    def cells(self) -> Row:
        return _cells(self.body)

    @property
    def has_closed_ranges(self) -> bool:
        return self.comparison == "in" and any(map(_is_closed, _spans(self.cells)))


def comparison_in(text: str) -> str | None:
    """How a sentence such as "Roll the number shown or less" compares a roll with a table's number."""
    for sentence in words.sentences(text):
        is_of_roll = words.speaks_of_rolling(sentence) or re.search(r"\bDR\b", sentence)
        said = [sign for sign, pattern in _COMPARISONS.items() if pattern.search(sentence)]
        has_own_number = re.search(r"\d or\b|[≤≥<>=]=? ?\d\d?\b(?! ?[A-Za-z])|(?:to|than) \d", sentence)
        if is_of_roll and _OF_THE_NUMBER.search(sentence) and len(said) == 1 and not has_own_number:
            return said[0]
    return None


def holds_bare_targets(table: Table) -> bool:
    """Bare numbers could be anything, so the words around them must say that they are rolled against."""
    grid = _grid(table)
    if grid is None or not _are_bare(grid):
        return False
    return bool(_stated_comparison(table) or _NAMES_TARGETS.search(" ".join(_labels(table, grid))))


def read_target_numbers(table: Table, options: Options, hints: DiceHints) -> TargetNumbers | None:
    """None for any other table. It refuses with a question if the dice are not clear."""
    grid = _grid(table)
    if grid is None:
        return None
    spans = _spans(_cells(grid.body))
    possible, comparison = [roll for roll in USUAL if roll != "d66"], None
    if holds_bare_targets(table):
        comparison = _stated_comparison(table)
    elif sum(span.low != span.high for span in spans) * 2 > len(spans) and not _share_out_the_rolls(
        grid.body
    ):
        possible, comparison = [roll for roll in possible if _reach_an_end(spans, roll)], "in"
    else:
        return None
    if not possible:
        return None
    texts = [*_labels(table, grid), hints.text, *table.footnotes]
    roll = given_roll(options.roll) if options.roll else _roll(possible, spans, texts, hints)
    footnotes = _footnotes(grid, table.footnotes)
    return TargetNumbers([grid.head], grid.body, roll, comparison, footnotes)


@dataclass(frozen=True)
class _Grid:
    head: Row
    body: list[Row]
    modifiers: list[Row]  # a list that is printed in its last rows, from its heading on


def _grid(table: Table) -> _Grid | None:
    """None unless it is complete, holds several numbers, and not read with a roll."""
    head, *rows = table.sheet().rows or [[]]
    if {len(row) for row in rows} != {len(head)} or not all(cell.text for cell in head[1:]):
        return None
    end = next((index for index, row in enumerate(rows) if words.heads_modifiers(row[0].text)), len(rows))
    body = _with_groups_in_names(rows[:end])
    cells = _cells(body)
    others = [cell.text for cell in cells if not (ranges_of([cell]) or words.is_nothing(cell.text))]
    if not all(cell.text for row in body for cell in row) or any(map(_may_be_misread, others)):
        return None
    if len(_spans(cells)) <= max(len(set(others)), 1) or _has_rolls_as_headings(head, body):
        return None
    return _Grid(head, body, rows[end:])


def _with_groups_in_names(rows: list[Row]) -> list[Row]:
    """A row with only a name, such as "Area fire", heads those under it."""
    body, group = [], ""
    for name, *cells in rows:
        if not filled(cells):
            group = name.text.rstrip(":")
        else:
            body.append([replace(name, text=f"{group}: {name.text}") if group else name, *cells])
    return body if len(body) * 2 > len(rows) else rows


def _footnotes(grid: _Grid, printed_under: Sequence[str]) -> Footnotes:
    """A modifier that differs from column to column stays a reminder."""
    lines, by_column = [], []
    for name, *cells in grid.modifiers:
        amounts = {cell.text for cell in cells} - {name.text}
        if len(amounts) > 1:
            pairs = zip(grid.head[1:], cells, strict=True)
            listed = ", ".join(f"{column.text} {cell.text}" for column, cell in pairs if cell.text)
            by_column.append(f"{name.text}: {listed}")
        else:
            lines.append("\t".join([*amounts, name.text]).strip())
    footnotes = read_footnotes([*lines, "", *printed_under], ())
    footnotes.not_understood += by_column
    return footnotes


def _labels(table: Table, grid: _Grid) -> list[str]:
    return [table.title, table.caption, *(cell.text for cell in (*grid.head, grid.body[0][0]))]


def _stated_comparison(table: Table) -> str | None:
    said = set(filter(None, map(comparison_in, [table.introduction, *table.footnotes])))
    return said.pop() if len(said) == 1 else None


def _cells(body: Sequence[Row]) -> Row:
    return [cell for row in body for cell in row[1:]]


def _spans(cells: Sequence[Cell]) -> list[Range]:
    return [span for cell in cells for span in ranges_of([cell]) or ()]


def _is_closed(span: Range) -> bool:
    return span.low is not None and span.high is not None


def _are_bare(grid: _Grid) -> bool:
    numbers = [cell.text for cell in _cells(grid.body) if ranges_of([cell])]
    side = listed_rolls([row[0] for row in grid.body])
    lists_rolls = bool(side.ranges and side.exact_dice()) and not grid.head[0].text
    return all(map(str.isdecimal, numbers)) and not lists_rolls


def _may_be_misread(text: str) -> bool:
    return len(text) > MAX_OTHER_CELL_CHARS or any(map(str.isdigit, text)) or text == "?"


def _has_rolls_as_headings(head: Row, body: list[Row]) -> bool:
    """As under "Die", where cells such as 1-2 are losses."""
    is_turned = words.is_scale(head[1:]) and not _NAMES_TARGETS.search(head[0].text)
    has_scale = is_turned or words.is_scale([row[0] for row in body])
    return has_scale and words.names_dice(head[0].text)


def _reach_an_end(spans: Sequence[Range], roll: str) -> bool:
    """Whether every cell runs to the dice's lowest or highest roll, so that it is one number to make."""
    least, most = read_dice(roll).ends
    closed = [span for span in spans if _is_closed(span)]
    bounds = [span.low if span.high is None else span.high for span in spans if not _is_closed(span)]
    # With closed cells, a modified roll stops at the dice's ends, which a bound out there would not allow.
    if closed and not all(bound is not None and least < bound <= most for bound in bounds):
        return False
    is_within = all(least <= (span.low or 0) and (span.high or 0) <= most for span in closed)
    return is_within and all(span.low == least or span.high == most for span in closed)


def _share_out_the_rolls(body: list[Row]) -> bool:
    """Whether each row or each column is two results that part the rolls, as "1-4" and "5-6" do."""
    rows = [_spans(row[1:]) for row in body]
    columns = [_spans(column) for column in list(zip(*body, strict=True))[1:]]
    return any(all(map(_are_neighbours, lines)) for lines in (rows, columns))


def _are_neighbours(spans: Sequence[Range]) -> bool:
    return len(spans) == 2 and any(
        lower.high is not None and lower.high + 1 == upper.low for lower, upper in (spans, spans[::-1])
    )


def _roll(possible: list[str], spans: Sequence[Range], texts: Sequence[str], hints: DiceHints) -> Roll:
    """The first of `texts` that speaks of dice counts. Where that leaves several, the numbers decide."""
    said = next((text for text in texts if any(dice_mentioned(text))), "")
    if not said and any(map(words.names_one_die, texts)):
        said = "roll one die"
    numbers = ListedRolls(spans).printed
    fitting = _fitting(possible, numbers, replace(hints, text=said))
    counts, sides = dice_mentioned(said)
    dice = read_dice(fitting[0])
    agrees = len(dice.faces) in _with_percentile(sides) if sides else dice.count in (counts or {dice.count})
    if len(fitting) == 1 and agrees and len(dice.faces) in _with_percentile(sides or hints.sides):
        return Roll(fitting[0], "from the words around it")
    likely = [roll for roll in fitting if roll in hints.shown] or _spanning(fitting, numbers) or fitting
    offered = list(dict.fromkeys([*likely, *fitting, *possible]))
    is_one_kind = len({roll.removesuffix(" from 0") for roll in likely}) == 1
    # A range such as 1-3 is written into the calculator with the dice's ends, so that cannot be left open.
    has_range = any(span.low != span.high and _is_closed(span) for span in spans)
    is_likely = likely[0] in hints.shown or any(_share_within(roll, numbers) == 1 for roll in likely)
    if agrees and is_one_kind and is_likely and not has_range:
        return Roll(likely[0], "its numbers fit them best", "The chart does not name its dice.", offered)
    cause = "Its cells are rolls to make, and the dice are not clear."
    advice = f"Say which to use, such as --roll {offered[0].split()[0]}."
    raise ImportRefused(f"{cause} {advice}", dice_question(cause, offered))


def _fitting(possible: list[str], numbers: Sequence[int], hints: DiceHints) -> list[str]:
    """The dice that fit the words, and of those the ones that fit the numbers. It is never empty."""
    fitting, _ = hints.narrow(possible)
    if 100 in _with_percentile(dice_mentioned(hints.text)[1] or hints.sides):
        fitting += [roll for roll in possible if "d100" in roll and roll not in fitting]
    fitting = [roll for roll in fitting if _share_within(roll, numbers) > MIN_SHARE_WITHIN_DICE] or fitting
    if numbers[-1] <= MAX_ROLL_OF_SMALL_DICE:
        fitting = [roll for roll in fitting if "d100" not in roll] or fitting
    if FROM_0.search(hints.text):
        fitting = [roll for roll in fitting if roll.endswith("from 0")] or fitting
    return fitting


def _with_percentile(sides: frozenset[int]) -> frozenset[int]:
    """A d100 is thrown with ten-sided dice."""
    return sides | {100} if 10 in sides else sides


def _share_within(roll: str, numbers: Sequence[int]) -> float:
    least, most = read_dice(roll).ends
    return sum(least <= number <= most for number in numbers) / len(numbers)


def _spanning(rolls: Sequence[str], numbers: Sequence[int]) -> list[str]:
    """The dice whose upper half the numbers reach. Those that can roll them all are the likeliest."""
    reached = [roll for roll in rolls if numbers[-1] * 2 > read_dice(roll).ends[1] and roll != "3d6"]
    whole = [roll for roll in reached if _share_within(roll, numbers) == 1]
    return ["d6"] if "d6" in whole else whole or reached
