"""Which way round a chart is, and where its rolls are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from refapp.engine.charts.headings import Range, read_ranges
from refapp.engine.dice import read_dice
from refapp.importers.chart_text import titles
from refapp.importers.charts import words
from refapp.importers.charts.block import Block, ragged_row
from refapp.importers.charts.rolls import ListedRolls
from refapp.importers.draft import Choice, ImportRefused, Note, Question, refuse_any
from refapp.importers.job import Options
from refapp.importers.sheets.cells import Cell, Row, filled

WHICH_WAY = Question(
    "Where are the rolls?",
    [Choice("Down the side", {"turned": "false"}), Choice("Along the top", {"turned": "true"})],
)

_EITHER_WAY = "The rolls could run down the side or along the top. Add --upright or --turned."
_TAKEN_UPRIGHT = Note(
    "The rolls were taken to run down the side. If they run along the top, add --turned.", question=WHICH_WAY
)
_EMPTY_CELLS = Question("What does an empty cell mean?", [Choice("No effect", {"blank": "-"})], "blank")
_DECIMAL_COMMA = re.compile(r"(?<![\d,])(\d+),(5|25|75)(?![\d,])")


@dataclass(frozen=True)
class Layout:
    """The chart with its columns along the top, whichever way it was printed."""

    heads: list[Row]
    body: list[Row]
    turned: bool  # it was printed the other way
    rolls_in_cells: bool  # and each row is a result
    notes: list[Note]

    @property
    def columns(self) -> Row:
        return self.heads[0][1:]

    @property
    def rolls(self) -> Row:
        if self.rolls_in_cells:
            return [cell for column in self.ranges_by_column for cell in column]
        return [row[0] for row in self.body]

    @property
    def results(self) -> set[str]:
        if self.rolls_in_cells:
            return {row[0].text for row in self.body}
        return {cell.text for row in self.body for cell in row[1:]}

    @property
    def ranges_by_column(self) -> list[Row]:
        return _without_dashes(list(zip(*self.body, strict=True))[1:])


def _without_dashes(lines: Iterable[Iterable[Cell]]) -> list[Row]:
    return [[cell for cell in line if not words.is_nothing(cell.text)] for line in lines]


def not_a_roll(cell: Cell) -> str | None:
    if not cell.text:
        return f"Cell {cell.name} is empty, and should hold a roll."
    if ranges_of([cell]) is None:
        return f"{cell.quoted} is not a roll such as 3, 2-4 or 7+. Correct it, and keep one chart to a sheet."
    return None


def lay_out(block: Block, options: Options) -> Layout:
    rows, notes = _with_decimal_points([*block.heads, *block.body])
    heads, body = rows[: len(block.heads)], rows[len(block.heads) :]
    corner, top, side = heads[0][0].text, heads[0][1:], [row[0] for row in body]
    in_cells = _cells_are_rolls(corner, body)
    if options.turned is not None:
        turned = options.turned
    elif len(heads) > 1:
        turned = False
    elif in_cells:
        turned = _results_run_along_top(top, side, body)
    else:
        turned = _is_turned(corner, top, side, notes)
    if not in_cells:
        refuse_any(map(not_a_roll, top if turned else side))
        body = _without_blanks(heads[0], body, options.blank)
    if turned:
        if len(heads) > 1:
            raise ImportRefused(
                "A chart with its rolls along the top has one line of headings. Remove the rest."
            )
        rows = [list(column) for column in zip(*heads, *body, strict=True)]
        heads, body = rows[:1], rows[1:]
    if in_cells:
        refuse_any(
            f"Cell {row[0].name} is empty, and should name a result." for row in body if not row[0].text
        )
    return Layout(heads, body, turned, in_cells, notes)


def _with_decimal_points(rows: list[Row]) -> tuple[list[Row], list[Note]]:
    """Converts decimal commas to points, but only if every comma is part of a half or a quarter."""
    cells = [cell for row in rows for cell in row[1:]]
    commas = [cell for cell in cells if "," in cell.text]
    if not commas or any("," in _DECIMAL_COMMA.sub("", cell.text) for cell in commas):
        return rows, []
    pointed = [
        [row[0], *(replace(cell, text=_DECIMAL_COMMA.sub(r"\1.\2", cell.text)) for cell in row[1:])]
        for row in rows
    ]
    return pointed, [Note(f"{commas[0].quoted} and any like it were read with a decimal comma.")]


def ranges_of(cells: Row) -> list[Range] | None:
    """The ranges of rolls in these cells, or None if any cell is not one."""
    ranges: list[Range] = []
    for cell in cells:
        parts = read_ranges(cell.text)
        if not parts:
            return None
        ranges += parts
    ends = [end for span in ranges for end in (span.low, span.high) if end is not None]
    if not ranges or any(end != int(end) for end in ends):
        return None
    return [_inclusive(span) for span in ranges]


def _inclusive(span: Range) -> Range:
    """A range with inclusive ends: "under 3" becomes "2 or less"."""
    if not span.strict:
        return span
    return Range(None if span.low is None else span.low + 1, None if span.high is None else span.high - 1)


def listed_rolls(cells: Row) -> ListedRolls:
    """It lists none if any cell is no roll."""
    return ListedRolls(ranges_of(cells) or ())


def dice_covered(cells: Iterable[Cell]) -> str | None:
    """The dice whose every roll these cells hold, each once."""
    listed = listed_rolls([cell for cell in cells if not words.is_nothing(cell.text)])
    if not listed.ranges or any(listed.open_ends) or not listed.exact_dice():
        return None
    (low, high), dice = listed.span, listed.exact_dice()[0]
    rolls = filter(read_dice(dice).can_show, range(low, high + 1))
    return dice if all(sum(span.holds(roll) for span in listed.ranges) == 1 for roll in rolls) else None


def _cells_are_rolls(corner: str, body: list[Row]) -> bool:
    """Whether the cells are ranges of rolls.

    Losses such as 1-2 look alike, but they overlap and have no result names beside them.
    """
    side = [row[0] for row in body]
    lines = _without_dashes(row[1:] for row in body)
    ranges = ranges_of([cell for line in lines for cell in line])
    if not ranges or all(span.low == span.high for span in ranges):
        return False
    if words.names_results(corner):
        return True
    if _are_whole_dice(side) and (words.names_dice(corner) or not words.are_odds(side)):
        return False
    columns = _without_dashes(list(zip(*body, strict=True))[1:])
    return any(sum(map(_are_disjoint, group)) * 2 > len(group) for group in (columns, lines))


def _results_run_along_top(top: Row, side: Row, body: list[Row]) -> bool:
    """Where the cells are rolls, each line shares out the dice. If both ways do, the headings tell."""
    by_row = all(map(_are_disjoint, _without_dashes(row[1:] for row in body)))
    by_column = all(map(_are_disjoint, _without_dashes(list(zip(*body, strict=True))[1:])))
    if by_row != by_column:
        return by_row
    return words.are_odds(side) or (words.is_scale(side) and not any(map(words.is_heading, top)))


def _are_disjoint(cells: Row) -> bool:
    """Whether the ranges in these cells do not overlap."""
    ranges = sorted(ranges_of(cells) or (), key=lambda span: (span.low is not None, span.low or 0))
    return all(a.high is not None and b.low is not None and a.high < b.low for a, b in pairwise(ranges))


def _are_whole_dice(cells: Row) -> bool:
    ranges = ranges_of(cells)
    return bool(ranges and ListedRolls(ranges).exact_dice())


def _is_turned(corner: str, top: Row, side: Row, notes: list[Note]) -> bool:
    """Whether the rolls run along the top. Asks if both ways fit, and adds a note if it is close."""
    if ranges_of(top) is None or words.are_odds(top) or any("%" in cell.text for cell in top):
        return False
    if words.are_odds(side) or not words.is_scale(side) or all("%" in cell.text for cell in side):
        return True
    # "Odds \\ Die" names the side first.
    first = re.split(r"[\\/]", corner)[0]
    if words.names_dice(first) or titles.names_strength(first):
        turned = not words.names_dice(first)
        rolls, others = (top, side) if turned else (side, top)
        if _are_whole_dice(others) and not _covers_dice(rolls):
            return not turned
        if _are_whole_dice(others) and (turned or (_are_faces(top) and not _could_be_rolled(side))):
            raise ImportRefused(_EITHER_WAY, WHICH_WAY)
        if not turned and _are_faces(top) and _are_whole_dice(top) and not _are_whole_dice(side):
            notes.append(_TAKEN_UPRIGHT)
        return turned
    if _are_whole_dice(top) and _covers_dice(side) and not _are_whole_dice(side):
        raise ImportRefused(_EITHER_WAY, WHICH_WAY)
    if _are_whole_dice(top) and _are_whole_dice(side):
        notes.append(_TAKEN_UPRIGHT)
    return _are_whole_dice(top) and not _are_whole_dice(side)


def _are_faces(cells: Row) -> bool:
    return all(cell.text.isdecimal() for cell in cells)


def _could_be_rolled(cells: Row) -> bool:
    """Whether these could be rolls: a full set, or consecutive numbers.

    Strengths take longer steps, and may have names.
    """
    printed = listed_rolls(cells).printed
    by_one = len(printed) == len(cells) and all(b - a == 1 for a, b in pairwise(printed))
    return (by_one and not any("(" in cell.text for cell in cells)) or _are_whole_dice(cells)


def _covers_dice(cells: Row) -> bool:
    ranges = ranges_of(cells)
    if not ranges:
        return False
    listed = ListedRolls(ranges)
    return listed.in_base_six or any(
        listed.covers(roll) and listed.is_within_reach(roll) for roll in ("d6", "2d6")
    )


def _without_blanks(head: Row, body: list[Row], blank: str | None) -> list[Row]:
    """Fills empty cells with `blank`, or else asks: one may mean no effect, a merged cell or a lost one."""
    if blank:
        return [
            [row[0], *(cell if cell.text else replace(cell, text=blank) for cell in row[1:])] for row in body
        ]
    causes = [_blanks(head, row) for row in body if not all(cell.text for cell in row[1:])]
    refuse_any(causes, 'If empty cells mean no effect, add --blank "-".', _EMPTY_CELLS)
    return body


def _blanks(head: Row, row: Row) -> str:
    column = next(index for index in range(1, len(row)) if not row[index].text)
    cell = row[column]
    heading = row[0] if row[0].text else Cell("with no heading", cell.row, 1)
    why = f"Cell {cell.name}, under {head[column].text}, is empty"
    return ragged_row(heading, len(filled(row[1:])), len(row) - 1, why)
