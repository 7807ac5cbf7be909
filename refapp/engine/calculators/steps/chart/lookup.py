"""The operations of a chart step: find the column, throw the dice, and read the cell."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

from refapp.engine.budget import spend
from refapp.engine.calculators.program import Label, Program
from refapp.engine.calculators.results import Reading
from refapp.engine.calculators.schema import CONTESTS, ChartStep
from refapp.engine.calculators.steps.chart.cells import Cells
from refapp.engine.calculators.steps.chart.columns import Columns, Measured, Picker, chosen
from refapp.engine.calculators.steps.chart.edges import Landing, compile_edge
from refapp.engine.calculators.steps.chart.tables import (
    Selector,
    TableReader,
    choices_of,
    positions_by_choice,
)
from refapp.engine.calculators.steps.context import Context
from refapp.engine.calculators.steps.modifiers import STRENGTHS
from refapp.engine.calculators.steps.rolls import Roll, compile_modifiers
from refapp.engine.calculators.trace import Trace
from refapp.engine.charts.axis import Axis, Table
from refapp.engine.expressions.names import Name
from refapp.engine.inputs import MAX_NUMBER
from refapp.engine.values import Number, State, show
from refapp.errors import BadInput, KeyPath, PackError, one_of


class Column(NamedTuple):
    """The column that was found. Hashable, because it is stored in the state during the throw."""

    table: int  # the index
    scale: str | None
    base: Landing  # before shifts
    final: Landing
    what: Measured
    # Where a wrong assumption would lead instead, each with the doubt to give if that changes the result.
    rivals: tuple[tuple[str, Landing | None], ...] = ()


# The position of the row to read, or an automatic result.
_Row = int | str

_ONLY_COLUMN = Landing(0)


def compile_chart(context: Context, path: KeyPath, spec: ChartStep) -> None:
    lookup = Lookup(context, path, spec)
    context.emit(lookup)
    if lookup.roll:
        context.emit(lookup.roll.throw)
    context.emit(lookup.read_cell)
    lookup.end.index = context.next_index


class Lookup:
    """A compiled chart step. It is itself the step's first operation, which finds the column."""

    def __init__(self, context: Context, path: KeyPath, spec: ChartStep) -> None:
        self._spec, self._all_tables = spec, context.output.tables
        self.start, self.end = context.next_index, Label()
        self._follows_dice = bool(context.output.throws)
        self._pick = _chooser(context, "pick", spec.pick)
        self._scale = _chooser(context, "scale", spec.scale)
        _check_keys(spec)
        self.columns = Columns(context, path, spec) if spec.columns else None
        self.roll = Roll(context, path, spec, "roll") if spec.roll else None
        assumed = context.spec.open_assumptions(spec)
        context.output.assumed.update(assumed)
        self._rivals = self.columns.rivals(assumed) if self.columns else []
        self._rows = None
        if spec.rows is not None and spec.rows != "results":
            self._rows = Picker(context, (*path, "rows"), spec.rows)
        blame = self._rows.blame if self._rows else "dice"
        self._row_edges = {
            end: compile_edge(context, path, spec, f"row_{end}", blame) for end in ("below", "above")
        }
        self.tables = self._read_tables(context, path)
        see = spec.see or context.entry
        self.cells = Cells(spec, [table.chart for table in self.tables.values()], self._automatic(), see)
        rise = all(
            side.axis.direction > 0 for table in self.tables.values() for side in table.columns.values()
        )
        self.modifiers = compile_modifiers(context, path, spec, self._targets(), self.cells.printed, rise)
        self.cells.define(context, self.modifiers)
        self._column_key = context.temporary("column")
        self._shifts_read_dice = False
        if self.roll:
            self._connect_roll(self.roll)

    def _read_tables(self, context: Context, path: KeyPath) -> dict[str | None, Table]:
        """The table for each choice of `pick`, or the only one under None. Empty if a grid is broken."""
        spec = self._spec
        for key in ("cells", "unchecked"):
            for index, mark in enumerate(getattr(spec, key)):
                if mark.grid not in (spec.grids or [None]):
                    fix = one_of(mark.grid or "", spec.grids) if spec.grids else 'Remove "grid".'
                    context.error((*path, key, index), "This note does not name one of the grids.", fix)
        row = self._rows.selector if self._rows else None
        if row is None and self.roll:
            row = Selector(dice=self.roll.dice if self.roll.is_plain else None)
        column = self.columns.selector if self.columns else None
        reader = TableReader(context, path, spec, column, row, self._scale)
        if not self._pick:
            table = reader.read(None, spec.grid or "")
            return {None: table} if table else {}
        tables = list(filter(None, [reader.read(name, text) for name, text in spec.grids.items()]))
        positions = positions_by_choice(list(spec.grids), self._pick, "grid")
        if len(tables) < len(spec.grids):
            return {}
        return {choice: tables[position] for choice, position in positions.items()}

    def _automatic(self) -> list[str]:
        """The results that the step can give without reading a cell."""
        edges = [*self._row_edges.values(), *(self.columns.edges.values() if self.columns else ())]
        return list(filter(None, [*(edge.spec.result for edge in edges), self._spec.otherwise]))

    def _targets(self) -> list[str]:
        """What the step's modifiers may change."""
        targets = [*self.columns.targets, "step"] if self.columns else ["step"]
        return [*targets, "die"] if self.roll or self._rows else targets

    def _connect_roll(self, roll: Roll) -> None:
        roll.prepare_for(self.modifiers)
        self._shifts_read_dice = roll.is_read_by(self.modifiers.reads("shift"))
        for target in STRENGTHS:
            if roll.is_read_by(self.modifiers.reads(target)):
                raise PackError(
                    f"The chart's own roll cannot change its {target}.", "Roll in an earlier step."
                )

    def __call__(self, state: State, trace: Trace) -> Label | None:
        try:
            column = self.find_column(state, trace)
        except BadInput as refusal:
            raise self._with_doubts(refusal, state) from None
        state[self._column_key] = column = self._with_rivals(column, state, trace) if self._rivals else column
        if trace.on:
            trace.readings.append(
                Reading(chart=column.table, scale=0, base=None, column=None, row=None, modifier=0)
            )
            trace.row = None
            self._trace_column(column, trace)
        if column.final.result is not None:
            self.cells.store(column.final.result, state, trace)
            return self.end
        if self.roll:
            self.roll.before_throw(self.modifiers, state, trace)
            if trace.on:
                modifier = self.roll.known_modifier(state) + column.final.bonus
                trace.readings[-1]["modifier"] = max(-MAX_NUMBER, min(modifier, MAX_NUMBER))
        return None

    def find_column(self, state: State, trace: Trace, before_any_dice: bool = False) -> Column:
        """The column as far as it is known before the chart's own roll, or before any roll at all."""
        table = self.tables[chosen(self._pick, state) if self._pick else None]
        if not self.columns:
            return Column(table.index, None, _ONLY_COLUMN, _ONLY_COLUMN, Measured(""))
        spend(10)
        scale = chosen(self._scale, state) if self._scale else None
        side = table.columns[scale]
        base, what = self.columns.before_shifts(side, self.modifiers, state, trace)
        shifts_must_wait = self._shifts_read_dice or (before_any_dice and self._follows_dice)
        if base.result is not None or shifts_must_wait:
            return Column(table.index, scale, base, base, what)
        final = self.columns.after_shifts(side.axis, base, what, self.modifiers, state, trace)
        return Column(table.index, scale, base, final, what)

    def _with_rivals(self, column: Column, state: State, trace: Trace) -> Column:
        """Shifts that wait for the dice are left out, since no rival can be followed through them here."""
        spend(10 * len(self._rivals))
        side = self._all_tables[column.table].columns[column.scale]
        modifiers = self.modifiers
        if self.roll and self._shifts_read_dice:
            modifiers = replace(modifiers, of_numbers=modifiers.of_numbers | {"shift": []})
        landings = [(doubt, rival.landing(side, modifiers, state)) for doubt, rival in self._rivals]
        rivals = tuple((doubt, landing) for doubt, landing in landings if landing != column.final)
        if column.final.result is None and not self._shifts_read_dice:
            return column._replace(rivals=rivals)
        for doubt, _ in rivals:
            trace.doubt(doubt)
        return column

    def _with_doubts(self, refusal: BadInput, state: State) -> BadInput:
        """An attack that is not allowed says so too, if only an assumption forbids it."""
        if not self._rivals or self._pick or self._scale or self._shifts_read_dice:
            return refusal
        side = self.tables[None].columns[None]
        doubts = {doubt: None for doubt, rival in self._rivals if rival.landing(side, self.modifiers, state)}
        return BadInput({name: " ".join([why, *doubts]) for name, why in refusal.errors.items()})

    def axis(self, column: Column) -> Axis:
        return self._all_tables[column.table].columns[column.scale].axis

    def heading(self, column: Column) -> str | None:
        if not self.columns or column.final.result is not None:
            return None
        return self.axis(column).heading(column.final.rank)

    def _trace_column(self, column: Column, trace: Trace) -> None:
        trace.column = self.heading(column)
        if self.columns:
            side, reading = self._all_tables[column.table].columns[column.scale], trace.readings[-1]
            reading["scale"] = side.scale
            reading["base"] = None if column.base.result else side.axis.position(column.base.rank)
            reading["column"] = None if column.final.result else side.axis.position(column.final.rank)

    def read_cell(self, state: State, trace: Trace) -> None:
        """The step's last operation, which follows the throw."""
        column: Column = state[self._column_key]
        table = self._all_tables[column.table]
        roll = self.roll.after_throw(self.modifiers, state, trace, column.final.bonus) if self.roll else 0
        if self._shifts_read_dice:
            column, roll = self._shift_by_dice(column, roll, state, trace)
        position = table.columns[column.scale].axis.position(column.final.rank) if self.columns else 0
        if table.roll_ranges:
            row = self._row_with_roll(table, position, roll, trace)
        else:
            row = self._row(table, roll, state, trace)
        if trace.on:
            self._trace_row(table, row, roll, trace)
        for doubt, rival in column.rivals:
            if rival is None or not self._gives_the_same(column, rival, row, roll):
                trace.doubt(doubt)
        if column.final.result:
            self.cells.store(column.final.result, state, trace)
        elif isinstance(row, str):
            self.cells.store(row, state, trace)
        else:
            self.cells.read(table, row, position, state, trace)

    def _gives_the_same(self, column: Column, rival: Landing, row: _Row, roll: Number) -> bool:
        """Whether this roll has the same result in a rival's column."""
        if rival.result is not None or rival.bonus != column.final.bonus:
            return False
        table, axis = self._all_tables[column.table], self.axis(column)
        own, other = axis.position(column.final.rank), axis.position(rival.rank)
        if table.roll_ranges:
            return table.roll_ranges[own].covering(roll) == table.roll_ranges[other].covering(roll)
        return isinstance(row, str) or table.chart.cells[row][own] == table.chart.cells[row][other]

    def _trace_row(self, table: Table, row: _Row, roll: Number, trace: Trace) -> None:
        if isinstance(row, int):
            trace.readings[-1]["row"] = row
        if table.roll_ranges:
            trace.row = show(roll)
        elif table.rows and isinstance(row, int):
            trace.row = table.chart.rows[row]

    def _shift_by_dice(
        self, column: Column, roll: Number, state: State, trace: Trace
    ) -> tuple[Column, Number]:
        """Make the shifts that had to wait for the roll. Crossing an edge may modify that roll further."""
        assert self.columns and self.roll
        spend(5)
        axis = self.axis(column)
        final = self.columns.after_shifts(axis, column.base, column.what, self.modifiers, state, trace)
        shifted = column._replace(final=final)
        if trace.on:
            self._trace_column(shifted, trace)
        return shifted, self.roll.dice.modify(roll, final.bonus - column.final.bonus)

    def _row(self, table: Table, roll: Number, state: State, trace: Trace) -> _Row:
        if table.rows is None:
            return 0
        value = roll
        if self._rows:
            named = self._rows.named_rank(table.rows, state)
            if named is not None:
                return named
            value = self._rows.number(state)
            if not self.roll:
                value = self.modifiers.apply("die", value, state, trace)
        axis = table.rows.axis
        if value in axis.usual_rolls:
            return axis.usual_rolls[value]
        spend(3)
        rank = axis.rank(value)
        end = axis.end_passed(rank)
        if end is None or axis.is_open(end):
            return axis.position(rank)
        what = Measured(self._rows.label if self._rows else "A modified roll of", value)
        landing = self._row_edges[end].land(axis, rank, what, trace)
        return landing.result or axis.position(landing.rank)

    def _row_with_roll(self, table: Table, column: int, roll: Number, trace: Trace) -> _Row:
        """The row whose cell holds the roll. A modified roll stops at the dice's end, or the column's."""
        assert self.roll
        spend(3)
        ranges = table.roll_ranges[column]
        if table.chart.unchecked:  # any misread range of the column may be the one that should hold this roll
            spend(len(table.chart.unchecked))
            trace.unchecked.update((table.index, cell) for cell in table.chart.unchecked if cell[1] == column)
        ends = [*self.roll.dice.ends, *ranges.ends[:1], *ranges.ends[-1:]]
        nearest = max(min(ends), min(roll, max(ends)))
        row = ranges.covering(roll)
        if row is None and roll != nearest:
            edge = self._row_edges["above" if roll > nearest else "below"]
            edge.cross(int(roll - nearest), show(nearest), Measured("A modified roll of", roll), trace)
            if edge.spec.result:
                return edge.spec.result
            row = ranges.covering(nearest)
        return (self._spec.otherwise or "") if row is None else row

    def on_column(self, table: Table, position: int, modifier: int) -> Program:
        """This step as a program of its own, which starts on a given column with a given die modifier.

        That replaces the step's shifts and die modifiers, except those that depend on how its dice fall.
        """
        assert self.roll
        roll, pinned = self.roll, copy(self)
        pinned.modifiers = self.modifiers.reading(roll.is_read_by)
        scale, rank = None, 0
        for choice, side in table.columns.items():
            if position in side.axis.positions:
                scale, rank = choice, side.axis.positions.index(position)
                break
        else:
            pinned.columns, pinned._shifts_read_dice = None, False
        column = Column(table.index, scale, Landing(rank), Landing(rank), Measured("This column"))

        def start(state: State, trace: Trace) -> None:
            state[self._column_key] = column
            roll.before_throw(pinned.modifiers, state, trace, modifier)

        return Program([start, roll.throw, pinned.read_cell])


def _chooser(context: Context, key: str, text: str | None) -> Name | None:
    """The name that `pick` or `scale` gives."""
    if text is None:
        return None
    name = context.scope.find_operand(text)
    if name.kind not in ("text", "yes/no") or not choices_of(name):
        raise PackError(f'"{text}" has no choices to {key} by.', "Name a choice or a yes/no.")
    return name


def _check_keys(spec: ChartStep) -> None:
    if bool(spec.pick) != bool(spec.grids) or (spec.grid and spec.grids):
        raise PackError('Several grids go under "grids", with "pick".', 'Give both of those, or one "grid".')
    if spec.columns and spec.outputs:
        raise PackError('"columns" picks one column, and "outputs" reads them all.', "Keep one of the two.")
    if not spec.columns:
        keys = ("scale", "round", "cap", "below", "above", "shifted_below", "shifted_above")
        _refuse_keys(spec, keys, '"columns"')
    if spec.columns not in CONTESTS:
        _refuse_keys(spec, ("attack", "defense", "fractions"), "odds, difference or percentage")
    if not spec.roll:
        _refuse_keys(spec, ("count", "hits", "tally", "reroll"), '"roll"')


def _refuse_keys(spec: ChartStep, keys: tuple[str, ...], missing: str) -> None:
    for key in keys:
        if key in spec.model_fields_set:
            raise PackError(f'"{key}" needs {missing}.', "Add that, or remove it.")
