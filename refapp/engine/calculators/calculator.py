"""A compiled calculator, and the calculation that it gives for some inputs and dice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from refapp.engine.budget import Budget
from refapp.engine.calculators import chances, readings
from refapp.engine.calculators.advice import Adviser
from refapp.engine.calculators.batch import Unit, summary, units_of
from refapp.engine.calculators.chances import Chances
from refapp.engine.calculators.program import Ending
from refapp.engine.calculators.results import (
    Calculation,
    Joint,
    Line,
    UncheckedCell,
    Update,
)
from refapp.engine.calculators.schema import LOSSES, BothFireStep
from refapp.engine.calculators.steps.chart.lookup import Lookup
from refapp.engine.calculators.steps.context import Context, ModifierLine
from refapp.engine.calculators.throws import GivenDice
from refapp.engine.calculators.trace import Trace
from refapp.engine.charts.grid import Position
from refapp.engine.charts.order import Order
from refapp.engine.expressions.names import Name
from refapp.engine.inputs import STRENGTH_TYPES, Input, read_inputs
from refapp.engine.values import Plain, State, plain, read_number, show
from refapp.errors import BadInput, StepFailed, UnusableValue

MAX_COLUMN_MODIFIER = 12  # how far either way the chances of a column are offered

_ONE_UNIT = Unit("", ())


class _Explored(NamedTuple):
    endings: list[Ending]
    results: Chances


class _Played(NamedTuple):
    states: list[State]  # of each unit that has been started
    results: list[str]  # of each unit that is finished


class Calculator:
    def __init__(self, id: str, context: Context, reported: Sequence[str]) -> None:
        output, names = context.output, context.scope.names
        self.id, self.spec, self.title, self.entry = id, context.spec, context.spec.title, context.entry
        self.inputs = output.inputs
        self.choices = tuple(dict.fromkeys(output.choices))  # inputs that are asked for between throws
        self.charts = tuple(table.chart for table in output.tables)
        self.labels = {name: context.label(name) for name in reported}
        self.doubts = tuple(output.doubts)
        self.has_assumptions = bool(output.assumed)
        self.modifier_lines = tuple(dict.fromkeys(context.modifier_lines))  # of its own steps
        self.is_both_fire = isinstance(self.spec.only_step, BothFireStep)  # its result is the two losses
        # `checks` uses these to decide how thoroughly to search for a throw that fails.
        self.computed_operands = [name for name in context.scope.operands if not name.is_given]
        self.checklists = output.checklists
        self.always_has_result = "result" in context.always_set

        self._output, self._program, self._order = output, output.program, Order(self.spec.order)
        self._values = {name: names[name] for name in reported}
        self._result = names["result"]
        self._losses = [names[name].key for name in LOSSES if name in reported]
        lookups = [operation for operation in self._program.operations if isinstance(operation, Lookup)]
        self._lookups = {table.index: lookup for lookup in lookups for table in lookup.tables.values()}
        contests = [lookup for lookup in lookups if lookup.columns and lookup.columns.sides]
        self._adviser = self._adviser_for(contests[0], context) if contests else None
        # The inputs that change places when the sides are swapped. The two strengths come first.
        self.side_pairs = _fire_pairs(self.inputs) if output.simultaneous else []
        if contests and contests[0].columns and contests[0].columns.sides and not self.side_pairs:
            self.side_pairs = [contests[0].columns.sides]

    def _adviser_for(self, lookup: Lookup, context: Context) -> Adviser:
        assert lookup.columns and lookup.columns.sides
        attack, _ = lookup.columns.sides
        only_picks_column = lookup.columns.attack_is_input and context.scope.reads.count(attack) == 1
        return Adviser(self._program, lookup, self.inputs[attack], only_picks_column, self._chances_from)

    @property
    def sides(self) -> tuple[str, str] | None:
        """The inputs that hold the attacker's and the defender's strength."""
        strengths = [pair for pair in self.side_pairs if self.inputs[pair[0]].type in STRENGTH_TYPES]
        return strengths[0] if strengths else None

    def calculate(
        self,
        inputs: Mapping[str, object],
        dice: Sequence[int] = (),
        totals: Sequence[int] = (),
        roll: bool = False,
    ) -> Calculation:
        """The whole answer. `game`, `url` and each `picture` are left empty, since the engine knows none."""
        given, units = self._read(inputs)
        with Budget():
            calculation = self._calculate(given, units, GivenDice(dice, totals, roll))
        if self._adviser:
            calculation["advice"] = self._adviser.advise(given, calculation["chances"])
        return calculation

    def chances(self, inputs: Mapping[str, object]) -> dict[str, str]:
        """Only the chances, for one unit."""
        with Budget():
            return self._chances_from(read_inputs(self.inputs, inputs), 0)

    def try_every_throw(self, inputs: Mapping[str, object]) -> None:
        """Runs every possible throw, with reminders and updates, and raises the first error."""
        endings = self._explore(read_inputs(self.inputs, inputs), Trace()).endings
        states = [state for state, _ in endings]
        try:
            self._reminders(states)
            self._updates(states)
        except StepFailed as failure:
            failure.after_dice = len(endings) > 1
            raise

    def foresee(
        self, inputs: Mapping[str, object], throws: Sequence[tuple[Sequence[int], Sequence[int]]]
    ) -> list[str | None]:
        """One unit's result for each pair of dice and totals, or None where more must be thrown."""
        given = read_inputs(self.inputs, inputs)
        with Budget():
            plays = [
                self._play(given, [_ONE_UNIT], GivenDice(dice, totals), Trace()) for dice, totals in throws
            ]
        return [played.results[0] if played.results else None for played in plays]

    def dice_or_totals(
        self, inputs: Mapping[str, object], numbers: Sequence[int]
    ) -> tuple[list[int], list[int]]:
        """Split numbers that a player typed into `dice` and `totals`, of which one is empty.

        They are dice if they make whole throws as dice, and otherwise totals if they can be. So on 2d6,
        "3, 4" is two dice and "7" is a total.
        """
        as_dice = self._try(inputs, GivenDice(dice=numbers))
        if as_dice and not (as_dice.next and as_dice.next["dice"]):
            return list(numbers), []
        if self._try(inputs, GivenDice(totals=numbers)):
            return [], list(numbers)
        # Both readings fail. Show the error about totals if a lone number can only be a total.
        unthrown = self._try(inputs, GivenDice())
        first = unthrown.next if unthrown else None
        if not as_dice and len(numbers) == 1 and first and first["count"] > 1 and first["totals"]:
            return [], list(numbers)
        return list(numbers), []

    def _try(self, inputs: Mapping[str, object], dice: GivenDice) -> Trace | None:
        """The trace of a play with these dice, or None if they or the inputs are refused."""
        with suppress(BadInput), Budget():
            trace = Trace()
            self._play(*self._read(inputs), dice, trace)
            dice.refuse_surplus()
            return trace
        return None

    def column_chances(self, chart: int, column: int, modifier: int = 0) -> dict[str, str]:
        """The chances on one printed column with a net die modifier, where other inputs have their defaults.

        Empty where no plain roll reads the chart, or where it cannot be read without more inputs.
        """
        table, lookup = self._output.tables[chart], self._lookups.get(chart)
        if not (lookup and table.chart.roll):
            return {}
        defaults = {name: declared.default for name, declared in self.inputs.items()}
        with suppress(BadInput), Budget():
            endings = lookup.on_column(table, column, modifier).explore(defaults, Trace())
            return Chances.of(endings, lookup.cells.key_of_column(column), self._order).fractions()
        return {}

    def modifier_range(self, chart: int) -> range:
        """The die modifiers that make a difference on a chart."""
        table, lookup = self._output.tables[chart], self._lookups.get(chart)
        if not (lookup and lookup.roll and table.chart.roll and "die" in lookup.modifiers.of_numbers):
            return range(1)
        axes = [table.rows.axis] if table.rows else table.roll_ranges
        ends = [int(end) for axis in axes for end in axis.ends] or [0]
        lowest_roll, highest_roll = lookup.roll.dice.ends
        least = max(min(ends) - highest_roll, -MAX_COLUMN_MODIFIER)
        most = min(max(ends) - lowest_roll, MAX_COLUMN_MODIFIER)
        return range(min(least, 0), max(most, 0) + 1)

    def chart_modifiers(self, chart: int) -> list[ModifierLine]:
        """The modifiers of one chart in words, also where the chart is a used calculator's."""
        lookup = self._lookups.get(chart)
        return list(dict.fromkeys(lookup.modifiers.lines)) if lookup else []

    def unchecked_cell(self, chart: int, position: Position) -> UncheckedCell:
        return readings.unchecked_cell(self.charts, chart, position)

    def _read(self, inputs: Mapping[str, object]) -> tuple[State, list[Unit]]:
        given = read_inputs(self.inputs, inputs)
        if not self.spec.batch:
            return given, [_ONE_UNIT]
        units = units_of(self.spec.batch, self.inputs, given)
        return given | {"count": len(units)}, units

    def _calculate(self, given: State, units: Sequence[Unit], dice: GivenDice) -> Calculation:
        # Units with the same marks have the same chances. The answer gives the first unit's.
        groups = Counter(unit.marks for unit in units)
        of_chances, trace = Trace(), Trace(on=True)
        explored = {marks: self._explore(_marked(given, marks), of_chances) for marks in groups or [()]}
        endings, outcome = next(iter(explored.values()))
        states, results = self._play(given, units, dice, trace)
        dice.refuse_surplus()
        if not dice.dice and all(len(stage["dice"]) == stage["count"] for stage in trace.stages):
            # Each total was a single die.
            dice.dice, dice.totals = [die for stage in trace.stages for die in stage["dice"]], []

        is_done = len(results) == len(units)
        result = summary(results) if is_done and results else None
        value_chances = {name: self._value_chances(endings, name) for name in self._values}
        means = {name: _mean(self._values[name], spread) for name, spread in value_chances.items()}
        # Until there is a result, any doubt that affects the chances may still affect it.
        doubts = trace.doubts if is_done else trace.doubts | of_chances.doubts
        unchecked = trace.unchecked if is_done else trace.unchecked | of_chances.unchecked
        chance_doubts = [doubt for doubt in of_chances.doubts if doubt not in doubts]
        chance_doubts += readings.unchecked_doubts(self.charts, of_chances.unchecked - unchecked)
        fire = readings.side_fire(self.charts, trace.readings)
        batch = [(explored[marks].results, size) for marks, size in groups.items()]
        return {
            "game": "",
            "calculator": self.id,
            "inputs": {name: self.inputs[name].plain(value) for name, value in given.items()},
            "dice": dice.dice,
            "totals": dice.totals,
            "result": result,
            "meaning": self.spec.legend.get(result or ""),
            "results": results,
            "units": [unit.name for unit in units] if self.spec.batch else [],
            "column": readings.of_both_sides([side["column"] for side in fire]) if fire else trace.column,
            "row": readings.of_both_sides([side["row"] for side in fire]) if fire else trace.row,
            "fire": fire,
            "values": self._known_values(states[-1] if states else given),
            "chances": outcome.fractions(),
            "or_better": outcome.or_better(self._order),
            "mean": _mean(self._result, outcome),
            "value_chances": {name: spread.fractions() for name, spread in value_chances.items()},
            "value_means": {name: mean for name, mean in means.items() if mean is not None},
            "joint": self._joint(endings),
            "counts": chances.counts(batch) if self.spec.batch else {},
            "advice": None,
            "working": trace.lines,
            "reminders": self._reminders(states),
            "doubts": [*doubts, *readings.unchecked_doubts(self.charts, unchecked)],
            "chance_doubts": chance_doubts,
            "unchecked": [self.unchecked_cell(chart, position) for chart, position in sorted(unchecked)],
            "stages": trace.stages,
            "next": trace.next,
            "readings": trace.readings,
            "updates": self._updates(states) if is_done else [],
            "url": "",
        }

    def _play(self, given: State, units: Sequence[Unit], dice: GivenDice, trace: Trace) -> _Played:
        played = _Played([], [])
        for index, unit in enumerate(units):
            state = _marked(given, unit.marks)
            played.states.append(state)
            trace.unit_index = index
            trace.unit = unit.name if len(units) > 1 or (unit.name and given["names"]) else None
            stopped_at = self._program.play(state, dice, trace)
            if trace.next:
                self._preview_return_fire(stopped_at, state, trace)
                _offer_choice(trace, given)
                break
            played.results.append(show(state.get("result")))
        return played

    def _preview_return_fire(self, stopped_at: int, state: State, trace: Trace) -> None:
        """While the attacker's dice are awaited, find the defender's column, which they cannot change."""
        for attack, defense in self._output.simultaneous:
            if trace.on and stopped_at in attack:
                preview = Trace(on=True)
                self._program.advance(defense.start, dict(state), preview, defense.stop)
                trace.lines += preview.lines
                trace.readings += preview.readings
                trace.doubts |= preview.doubts

    def _explore(self, state: State, trace: Trace, start: int = 0) -> _Explored:
        endings = self._program.explore(state, trace, start)
        results = Chances.of(endings, self._result.key, self._order)
        if not results.is_complete:
            fix = 'A "when" skips every step that would give one. End with a "result" that has no "when".'
            failure = UnusableValue("The calculator gives no result in this case.", fix)
            failure.after_dice = len(endings) > 1
            raise failure
        return _Explored(endings, results)

    def _chances_from(self, state: State, start: int) -> dict[str, str]:
        return self._explore(state, Trace(), start).results.fractions()

    def _value_chances(self, endings: Sequence[Ending], name: str) -> Chances:
        value = self._values[name]
        if value.part:  # such as date.month, which the state does not hold by itself
            endings = [({value.key: value.get(state)}, weight) for state, weight in endings]
        return Chances.of(endings, value.key)

    def _joint(self, endings: Sequence[Ending]) -> Joint | None:
        return chances.joint(endings, *self._losses) if len(self._losses) == len(LOSSES) else None

    def _known_values(self, state: State) -> dict[str, Plain]:
        known = {}
        for name, reported in self._values.items():
            value = reported.get(state)
            if value is not None:
                known[name] = plain(
                    read_number(value) if reported.numeric and isinstance(value, str) else value
                )
        return known

    def _reminders(self, states: Sequence[State]) -> list[Line]:
        lines = [reminder(state) for state in states for reminder in self._output.reminders]
        return list({line["text"]: line for line in lines if line}.values())

    def _updates(self, states: Sequence[State]) -> list[Update]:
        return list(filter(None, [update(state) for state in states for update in self._output.updates]))


def _fire_pairs(inputs: Mapping[str, Input]) -> list[tuple[str, str]]:
    """Each of the attacker's inputs, with the defender's that takes the same values."""
    pairs = []
    for name, attackers in inputs.items():
        defenders = inputs.get(name.replace("attacker_", "defender_", 1))
        if name.startswith("attacker_") and defenders and defenders.allowed == attackers.allowed:
            pairs.append((name, defenders.name))
    return pairs


def _mean(name: Name, spread: Chances) -> str | None:
    """A dash counts as 0 among numbers, but not on a chart whose other results are all words."""
    return None if name.never_numeric else spread.mean()


def _marked(given: State, marks: Iterable[str]) -> State:
    """The inputs for one unit of a batch, with its own yes/no inputs turned on."""
    return given | dict.fromkeys(marks, True)


def _offer_choice(trace: Trace, given: State) -> None:
    """A choice that was left to its default is still open until the next throw is made."""
    last = trace.stages[-1] if trace.stages else None
    if trace.next and last and last["input"] and given.get(last["input"]) is None:
        trace.next["input"], trace.next["most"] = last["input"], last["most"]
        offer = f"Choose {last['input']} (0 to {last['most']}, or leave it at all)."
        trace.next["text"] = f"{offer} {trace.next['text']}"
