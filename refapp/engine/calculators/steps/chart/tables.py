"""Turns a chart step's grids into tables: checks them, marks their cells, and builds their axes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from refapp.engine.budget import spend
from refapp.engine.calculators.schema import ChartStep, UncheckedSpec
from refapp.engine.calculators.steps.context import Context
from refapp.engine.charts.axis import Axis, Band, Measure, Side, Table, names_in
from refapp.engine.charts.grid import (
    CellNote,
    Chart,
    GridLine,
    HeadingLine,
    Position,
    Unchecked,
    shape_errors,
    split_grid,
    transposed,
    without_repeated_rolls,
)
from refapp.engine.charts.headings import read_ranges
from refapp.engine.dice import Dice
from refapp.engine.expressions.names import Name
from refapp.engine.values import counted, fold, normalize, read_number
from refapp.errors import KeyPath, PackError, one_of

_NO_ROLL = ("", "-", "--", ".")


@dataclass(frozen=True)
class Selector:
    """What picks a column or a row, which says how the headings are to be read."""

    measure: Measure = "number"
    name: Name | None = None  # where it is a bare name that holds text
    dice: Dice | None = None  # where it is a plain roll


def choices_of(name: Name) -> tuple[str, ...]:
    return ("yes", "no") if name.kind == "yes/no" else name.choices or ()


def positions_by_choice(headings: Sequence[str], name: Name, what: str) -> dict[str, int]:
    """The position of each choice among the headings. Each must have exactly one."""
    spend(len(headings) * len(choices_of(name)) // 4)
    whole, listed = [fold(heading) for heading in headings], [names_in(heading) for heading in headings]
    positions = {}
    for choice in choices_of(name):
        wanted = fold(choice)
        found = [position for position, heading in enumerate(whole) if heading == wanted]
        found = found or [position for position, names in enumerate(listed) if wanted in names]
        if len(found) != 1:
            cause = f'{"More than one" if found else "No"} {what} is headed "{choice}".'
            raise PackError(cause, f"Each choice of {name.label} needs one. {one_of(choice, headings)}")
        positions[choice] = found[0]
    return positions


@dataclass
class TableReader:
    """Reads the grids of one step. `column` and `row` are None where the chart has only one."""

    context: Context
    path: KeyPath
    spec: ChartStep
    column: Selector | None
    row: Selector | None
    scale: Name | None
    _grid_path: KeyPath = ()

    def read(self, name: str | None, text: str) -> Table | None:
        """The table of one grid, or None if the grid is broken. `name` is its key under `grids`."""
        self._grid_path = (*self.path, "grids", name) if name else (*self.path, "grid")
        with self.context.catching(self._grid_path):
            grid = split_grid(text)
            errors = shape_errors(grid)
            if errors:
                self._report(errors)
                return None
            grid = without_repeated_rolls(transposed(grid) if self.spec.turned else grid)
            depth = self._count_heading_lines(grid)
            head, body = grid[:depth], grid[depth:]
            chart = self._chart(name, head, body)
            chart = self._with_notes(self._with_unchecked(chart, name), name)
            lines = [line for line, _ in body]
            self._check_cells(chart, lines)
            tables = self.context.output.tables
            tables.append(self._table(len(tables), chart, head, lines))
            return tables[-1]
        return None

    def _report(self, errors: Iterable[PackError], lines: Sequence[int] | None = None) -> None:
        """Record errors. An axis gives a heading's position, which `lines` turns into a line of the grid."""
        for error in errors:
            line = lines[error.line] if lines and error.line is not None else error.line
            self.context.error(self._grid_path, error.cause, error.fix, line)

    @property
    def _dice(self) -> Dice | None:
        return self.row.dice if self.row else None

    def _count_heading_lines(self, grid: Sequence[GridLine]) -> int:
        if not self.scale:
            return 1
        choices = set(map(fold, choices_of(self.scale)))
        for count, (_, cells) in enumerate(grid):
            if not names_in(cells[0]) & choices:
                if count:
                    return count
                break
        cause = f"The grid must start with a heading line for each choice of {self.scale.label}."
        raise PackError(cause, "Start each such line with its choice, and put the rows after them.")

    def _chart(self, name: str | None, head: Sequence[GridLine], body: Sequence[GridLine]) -> Chart:
        if len({len(cells) for _, cells in (*head, *body)}) > 1:
            raise PackError("The lines of this grid differ in length.", "Give each the same number of cells.")
        spec, dice = self.spec, self._dice
        title = spec.name or self.context.spec.title
        return Chart(
            title=f"{title}: {name}" if name else title,
            entry=spec.see or self.context.entry,
            corner=(spec.roll or "") if self.scale else head[0].cells[0],
            scales=tuple(HeadingLine(cells[0] if self.scale else "", tuple(cells[1:])) for _, cells in head),
            rows=tuple(cells[0] for _, cells in body),
            cells=tuple(tuple(cells[1:]) for _, cells in body),
            roll=dice.text(dice.count) if dice else None,
            has_columns=self.column is not None,
            cells_are_rolls=spec.rows == "results",
            side=self.context.fire.side if self.context.fire else None,
        )

    def _with_unchecked(self, chart: Chart, name: str | None) -> Chart:
        unchecked: dict[Position, Unchecked] = {}
        for index, mark in enumerate(self.spec.unchecked):
            if mark.grid == name:
                with self.context.catching((*self.path, "unchecked", index)):
                    if mark.area and not self.spec.source:
                        raise PackError("This area is of no picture.", 'Give the chart a "source".')
                    picture = Unchecked(self.spec.source, mark.area)
                    unchecked |= dict.fromkeys(_marked_cells(chart, mark), picture)
        return replace(chart, unchecked=unchecked)

    def _with_notes(self, chart: Chart, name: str | None) -> Chart:
        """Apply the step's `cells`. A cell that is replaced no longer counts as unchecked."""
        cells, unchecked = [list(row) for row in chart.cells], dict(chart.unchecked)
        notes: dict[Position, CellNote] = {}
        for index, note in enumerate(self.spec.cells):
            if note.grid != name:
                continue
            with self.context.catching((*self.path, "cells", index)):
                row = chart.find_row(note.row)
                if note.column is None and chart.width > 1:
                    raise PackError("This note names no column.", 'Add "column".')
                column = chart.find_column(note.column) if note.column else 0
                in_grid = chart.cells[row][column]
                if note.was is not None and in_grid not in (note.was, note.reads):
                    cause = f'The cell at {chart.place(row, column)} now reads "{in_grid}".'
                    raise PackError(cause, f'It read "{note.was}". Correct "was", or remove this line.')
                was = notes.get((row, column), CellNote()).was
                if note.reads:
                    cells[row][column] = note.reads
                    was = None if note.reads == in_grid else in_grid
                    unchecked.pop((row, column), None)
                notes[row, column] = CellNote(note.doubt, note.corrected, was)
        for cell_note in notes.values():
            self.context.doubt(cell_note.doubt)
            self.context.doubt(cell_note.corrected)
        chart = replace(chart, cells=tuple(map(tuple, cells)), notes=notes)
        if chart.fingerprint in self.context.spec.checked:
            unchecked = {}
        if unchecked:
            count = counted(len(unchecked), "unchecked cell")
            self.context.doubt(f"{chart.title} was read from a picture, and has {count}.")
        return replace(chart, unchecked=unchecked)

    def _check_cells(self, chart: Chart, lines: Sequence[int]) -> None:
        if not self.column and chart.width != max(len(self.spec.outputs), 1):
            cause = f"The grid has {chart.width} columns, and nothing says which to read."
            raise PackError(cause, 'Add "columns", or name each of them under "outputs".')
        for row, cells, line in zip(chart.rows, chart.cells, lines, strict=True):
            if "" in cells and not chart.cells_are_rolls:
                cause = f'Row "{row}" has an empty cell in column {cells.index("") + 1}.'
                self.context.error(self._grid_path, cause, "Write - for no effect.", line)

    def _table(self, index: int, chart: Chart, head: Sequence[GridLine], lines: Sequence[int]) -> Table:
        columns = self._columns(head)
        if chart.cells_are_rolls:
            ranges = [self._roll_ranges(chart, column, lines) for column in range(chart.width)]
            return Table(index, chart, columns, None, ranges)
        return Table(index, chart, columns, self._rows(chart, lines))

    def _columns(self, head: Sequence[GridLine]) -> dict[str | None, Side]:
        if not self.column:
            return {}
        sides = []
        for scale, (line, cells) in enumerate(head):
            lines = [line] * len(cells)
            side = self._side(cells[1:], self.column, lines, "column")
            self._report(side.axis.order_errors(), lines)
            sides.append(replace(side, scale=scale))
        if not self.scale:
            return {None: sides[0]}
        scales = positions_by_choice([cells[0] for _, cells in head], self.scale, "heading line")
        return {choice: sides[scale] for choice, scale in scales.items()}

    def _rows(self, chart: Chart, lines: Sequence[int]) -> Side | None:
        if not self.row:
            if len(chart.rows) > 1:
                raise PackError("Nothing says which row to read.", 'Add "roll" or "rows".')
            return None
        side = self._side([self._as_roll(row) for row in chart.rows], self.row, lines, "row")
        if self._dice:
            self._check_dice(self._dice, chart.corner, side.axis, lines[0])
            lowest, highest = self._dice.ends
            for roll, edge, line in ((lowest, "row_below", lines[0]), (highest, "row_above", lines[-1])):
                if side.axis.covering(roll) is None and getattr(self.spec, edge) is None:
                    fix = f'Add the row, correct "roll", or say what happens under "{edge}".'
                    self.context.error(self._grid_path, f"No row holds a roll of {roll}.", fix, line)
        return side

    def _as_roll(self, text: str) -> str:
        return "100" if text == "00" and self._dice and self._dice.is_percentile else text

    def _side(self, headings: Sequence[str], selector: Selector, lines: Sequence[int], what: str) -> Side:
        if selector.name and _are_words(headings, selector.name):
            return Side(Axis.of_names(headings), positions_by_choice(headings, selector.name, what))
        try:
            axis = Axis.of_numbers(headings, selector.measure)
        except PackError as error:
            raise PackError(error.cause, error.fix, line=lines[error.line or 0]) from None
        may_be_blank = self.scale and what == "column"  # a scale may be shorter than its chart
        if not axis.size or ("" in headings and not may_be_blank):
            raise PackError(f"A {what} has no heading.", "Give it one.", line=lines[headings.index("")])
        self._report(axis.overlap_errors(), lines)
        if selector.dice:
            self._report(axis.gap_errors(selector.dice.can_show), lines)
        elif axis.has_spans:
            # The value may come from an earlier d66, which leaves gaps of its own.
            d66 = next((throw.dice for throw in self.context.output.throws if throw.dice.d66), None)
            self._report(axis.gap_errors(d66.can_show) if d66 else axis.gap_errors(), lines)
        return Side(axis)

    def _check_dice(self, dice: Dice, corner: str, rows: Axis, line: int) -> None:
        """Modifiers may reach any row, so only the printed corner or a row 0 shows that `roll` is wrong."""
        printed = re.fullmatch(r"(\d{0,9}) ?d(\d{1,9})", corner.casefold())
        if (
            printed
            and not dice.d66
            and (int(printed[1] or 1), int(printed[2])) != (dice.count, len(dice.faces))
        ):
            cause = f'The grid says "{corner}", and the roll is {dice.text(dice.count)}.'
            raise PackError(cause, "Correct one of them.", line=0)
        is_bare_d10 = normalize(self.spec.roll or "").casefold() in ("d10", "1d10")
        if is_bare_d10 and 0 in rows.ends and max(rows.ends) <= 9:
            fix = 'Write "d10 from 0". If a 0 counts as ten, write "d10 from 1" and head its row 10.'
            raise PackError("A d10 reads 1 to 10, and these rows stop at 9.", fix, line=line)

    def _roll_ranges(self, chart: Chart, column: int, lines: Sequence[int]) -> Axis:
        """The axis of one column whose cells are ranges of rolls."""
        spend(20 * len(chart.rows))
        cells = [row[column] for row in chart.cells]
        bands = []
        for row, cell in enumerate(cells):
            ranges = () if normalize(cell) in _NO_ROLL else read_ranges(self._as_roll(cell))
            if ranges is None:
                fix = "Write it like 4, 11-32 or -."
                raise PackError(f'"{cell}" is not a range of rolls.', fix, line=lines[row])
            bands += [Band(rolls, row) for rolls in ranges]
        axis = Axis(cells, bands, "number")
        self._report(axis.overlap_errors(), lines)
        if self._dice is None:
            raise PackError("Cells that are ranges of rolls need a plain roll.", 'Add "roll".')
        self._report(axis.gap_errors(self._dice.can_show), lines)
        for roll in self._dice.ends:
            if axis.covering(roll) is None and self.spec.otherwise is None:
                cause = f'Column "{chart.heading(column)}" has no result for a roll of {roll}.'
                fix = 'Add it, or give the rest a result with "otherwise".'
                self.context.error(self._grid_path, cause, fix, lines[0])
        return axis


def _are_words(headings: Sequence[str], name: Name) -> bool:
    """Whether the headings list a name's choices, as opposed to ranges that its numbers fall in."""
    choices = choices_of(name)
    if not choices:
        return False
    listed = {part for heading in headings for part in names_in(heading)}
    return listed.issuperset(map(fold, choices)) or all(read_number(choice) is None for choice in choices)


def _marked_cells(chart: Chart, mark: UncheckedSpec) -> Iterable[Position]:
    if mark.row is None and mark.column is None:
        raise PackError("This names no cell.", 'Give its "row" and "column".')
    rows = range(len(chart.rows)) if mark.row is None else [chart.find_row(mark.row)]
    columns = range(chart.width) if mark.column is None else [chart.find_column(mark.column)]
    spend(len(rows) * len(columns))
    return product(rows, columns)
