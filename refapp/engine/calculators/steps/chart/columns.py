"""Finding the column: the odds or other value, the cap at the edge, and the shifts."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from fractions import Fraction
from typing import NamedTuple

from refapp.engine.calculators.schema import CONTESTS, ChartStep
from refapp.engine.calculators.steps.chart.edges import Edge, Landing, compile_edge
from refapp.engine.calculators.steps.chart.tables import Selector
from refapp.engine.calculators.steps.context import Context
from refapp.engine.calculators.steps.modifiers import Modifiers
from refapp.engine.calculators.trace import Trace
from refapp.engine.charts.axis import Axis, End, Measure, Side
from refapp.engine.expressions.formulas import Formula
from refapp.engine.expressions.names import Name
from refapp.engine.inputs import STRENGTH_TYPES
from refapp.engine.values import INFINITY, ROUNDINGS, Number, State, show, show_ratio, show_shift, signed
from refapp.errors import BadInput, KeyPath, PackError, StepFailed, one_of

_MEASURES: dict[str, Measure] = {"odds": "odds", "percentage": "percentage", "difference": "number"}
# For each key that may be assumed: what the default does, and the values that would do otherwise.
_RIVALS = {
    "round": ("This falls between two columns, and was rounded down.", ["up"]),
    "fractions": ("A halved strength kept its fraction.", ["up", "down"]),
    "cap": ("Shifts were counted from the chart's end column, and not from beyond it.", ["after shifts"]),
}


def chosen(name: Name, state: State) -> str:
    """The value of a name that picks a grid, a scale, a column or a row."""
    value = name.get(state)
    if value is None and name.is_given:
        raise BadInput({name.key: f"{name.label} is needed to read the chart."})
    if value is None:
        fix = 'Give the step that sets it an "otherwise", or give the chart a "when".'
        raise StepFailed(f"{name.label} has no value in this case, so the chart cannot be read.", fix)
    return show(value)


class Picker:
    """A formula or a name that picks a column or a row."""

    def __init__(self, context: Context, path: KeyPath, text: str) -> None:
        name = context.scope.names.get(text)
        reads = context.track_reads()
        self.label = name.label if name else "Value"
        is_word = name is not None and name.kind in ("text", "yes/no")
        self.selector = Selector(name=context.scope.find_operand(text) if is_word else None)
        self._formula = None if name and name.never_numeric else context.formula(path, text)
        self.blame = context.blame(reads())

    def named_rank(self, side: Side, state: State) -> int | None:
        """The rank, if the headings are words. Otherwise `number` picks it."""
        if side.ranks is None or self.selector.name is None:
            return None
        choice = chosen(self.selector.name, state)
        if choice not in side.ranks:
            raise StepFailed(f'The chart has no heading for {self.label} "{choice}".', "Add one.")
        return side.ranks[choice]

    def number(self, state: State) -> Number:
        assert self._formula  # a name that is never a number has words for headings
        return self._formula(state)


class Measured(NamedTuple):
    """The strengths or value that picked a column or a row. It is formatted only when needed."""

    kind: str  # one of CONTESTS, or else the value's label
    attack: Number | None = None  # or the value
    defense: Number | None = None

    def __str__(self) -> str:
        kind, attack, defense = self
        if attack is None or defense is None:
            return f"{kind} {show(attack)}".strip()
        contest = f"{show(attack)} against {show(defense)}"
        if kind == "difference":
            return f"{contest} ({signed(attack - defense)})"
        if attack <= 0 or defense <= 0:
            return contest
        share = show_ratio(attack, defense) if kind == "odds" else f"{100 * attack // defense}%"
        return f"{contest} ({share})"

    def attack_for(self, value: Number) -> Number:
        """The attack strength that would give these odds, or this difference or percentage."""
        defense = self.defense or 0
        if self.kind == "difference":
            return defense + value
        return defense * value if self.kind == "odds" else Fraction(defense * value, 100)


class Columns:
    """How a chart step finds its column."""

    def __init__(self, context: Context, path: KeyPath, spec: ChartStep) -> None:
        self._spec, self._kind = spec, spec.columns or ""
        self._see = spec.see or context.entry
        self.sides: tuple[str, str] | None = None  # the inputs that hold the two strengths
        self.attack_is_input = False  # the attack is an input, not a formula or an earlier step's value
        self._picker: Picker | None = None
        if self._kind in CONTESTS:
            self._compile_contest(context, path, spec)
        else:
            self._compile_picker(context, path)
        self.edges: dict[str, Edge] = {}
        for end in ("below", "above"):
            self.edges[end] = self.edges[f"shifted_{end}"] = self._edge(context, path, spec, end)
            if getattr(spec, f"shifted_{end}"):
                self.edges[f"shifted_{end}"] = self._edge(context, path, spec, f"shifted_{end}")

    def rivals(self, assumed: Mapping[str, str]) -> list[tuple[str, "Columns"]]:
        """For each assumption, its doubt, and these columns as they would be if it were wrong."""
        rivals = []
        for key in [key for key in _RIVALS if key in assumed]:
            what, values = _RIVALS[key]
            for value in values:
                rival = copy(self)
                rival._spec = self._spec.model_copy(update={key: value})
                rivals.append((f"{what} {assumed[key]}".strip(), rival))
        return rivals

    def landing(self, side: Side, modifiers: Modifiers, state: State) -> Landing | None:
        """The column after shifts, with no working. None if the chart does not allow the attack."""
        silent = Trace()
        with suppress(BadInput):
            base, what = self.before_shifts(side, modifiers, state, silent)
            return base if base.result else self.after_shifts(side.axis, base, what, modifiers, state, silent)
        return None

    def _compile_contest(self, context: Context, path: KeyPath, spec: ChartStep) -> None:
        self.selector, self.targets = Selector(_MEASURES[self._kind]), ["attack", "defense", "shift"]
        self._attack, attacker = _strength(context, path, "attack", spec.attack)
        self._defense, defender = _strength(context, path, "defense", spec.defense)
        if attacker and defender and attacker != defender:
            self.sides = attacker, defender
        if attacker and spec.attack is None:
            self.attack_is_input = context.scope.names["attack"].key == attacker
        self._blame = attacker or "inputs"

    def _compile_picker(self, context: Context, path: KeyPath) -> None:
        names = context.scope.names
        if self._kind.isidentifier() and self._kind not in names:
            known = [*CONTESTS, "firepower", *(name for name in names if "." not in name)]
            raise PackError(f'Nothing called "{self._kind}" can pick a column.', one_of(self._kind, known))
        self._picker = Picker(context, (*path, "columns"), self._kind)
        self.selector, self.targets = self._picker.selector, ["value", "shift"]
        self._blame = self._picker.blame

    def _edge(self, context: Context, path: KeyPath, spec: ChartStep, key: str) -> Edge:
        return compile_edge(context, path, spec, key, self._blame, self.selector.measure)

    def before_shifts(
        self, side: Side, modifiers: Modifiers, state: State, trace: Trace
    ) -> tuple[Landing, Measured]:
        """The column before shifts, capped at the edge if the chart caps first; and what picked it."""
        axis = side.axis
        rank, what = self._measure(side, modifiers, state, trace)
        end, caps_first = axis.end_passed(rank), self._spec.cap == "before shifts"
        if end is None or (caps_first and self._is_open(axis, end)):
            if trace.on:
                trace.say(f"{what}: column {axis.heading(rank)}", self._see)
            return Landing(axis.clamp(rank)), what
        if caps_first:
            return self.edges[end].land(axis, rank, what, trace), what
        if trace.on:
            trace.say(f"{what}: shifts count from there, beyond column {axis.heading(rank)}", self._see)
        return Landing(rank), what

    def after_shifts(
        self, axis: Axis, base: Landing, what: Measured, modifiers: Modifiers, state: State, trace: Trace
    ) -> Landing:
        shift = modifiers.net("shift", state, trace)
        rank = base.rank + shift * axis.direction
        end = axis.end_passed(rank)
        if end is None:
            if shift and trace.on:
                trace.say(f"Net shift {show_shift(shift)}: column {axis.heading(rank)}", self._see)
            return Landing(rank, base.bonus)
        started_beyond = axis.end_passed(base.rank) == end
        went_further = rank < base.rank if end == "below" else rank > base.rank
        if started_beyond and self._is_open(axis, end) and not went_further:
            return Landing(axis.clamp(rank))
        edge = self.edges[end if started_beyond else f"shifted_{end}"]
        landing = edge.land(axis, rank, f"{what}, shifted {show_shift(shift)}," if shift else what, trace)
        # A flat modifier for being off the chart counts once, even if a shift pushes off it again.
        if landing.bonus == base.bonus and not edge.spec.each:
            return landing
        return landing._replace(bonus=base.bonus + landing.bonus)

    def _is_open(self, axis: Axis, end: End) -> bool:
        """A heading such as 6-1+ covers all beyond it, unless the edge says where the chart ends."""
        return axis.is_open(end) and self.edges[end].start is None

    def _measure(self, side: Side, modifiers: Modifiers, state: State, trace: Trace) -> tuple[int, Measured]:
        if self._picker is None:
            return self._contest(side.axis, modifiers, state, trace)
        rank = self._picker.named_rank(side, state)
        if rank is not None:
            return rank, Measured(self._picker.label)
        value = modifiers.apply("value", self._picker.number(state), state, trace)
        return self._rank(side.axis, value), Measured(self._picker.label, value)

    def _contest(self, axis: Axis, modifiers: Modifiers, state: State, trace: Trace) -> tuple[int, Measured]:
        attack = self._modified("attack", self._attack(state), modifiers, state, trace)
        defense = self._modified("defense", self._defense(state), modifiers, state, trace)
        what = Measured(self._kind, attack, defense)
        if self._kind == "difference":
            return self._rank(axis, attack - defense), what
        if attack <= 0 and defense <= 0:
            raise BadInput({self._blame: "One side must have a strength above 0."})
        if defense <= 0:
            return INFINITY, what
        if self._kind == "percentage":
            return self._rank(axis, Fraction(100 * attack, defense)), what
        return (-INFINITY if attack <= 0 else self._rank(axis, Fraction(attack, defense))), what

    def _modified(self, side: str, given: Number, modifiers: Modifiers, state: State, trace: Trace) -> Number:
        strength = modifiers.apply(side, given, state, trace)
        if strength == given or self._spec.fractions == "kept":
            return strength
        rounded = ROUNDINGS[self._spec.fractions](strength)
        if rounded != strength and trace.on:
            trace.say(f"The {side} of {show(strength)} is rounded to {show(rounded)}", self._see)
        return rounded

    def _rank(self, axis: Axis, value: Number) -> int:
        """The value's rank, where an edge's `start` overrules the headings about where the chart ends."""
        rank = axis.rank(value, self._spec.round or "down")
        low, high = self.edges["below"].start, self.edges["above"].start
        if low is not None:
            rank = min(axis.distance(value, low), -1) if value < low else max(rank, 0)
        if high is not None:
            rank = axis.size + axis.distance(value, high) if value >= high else min(rank, axis.size - 1)
        return rank


def _strength(context: Context, path: KeyPath, side: str, text: str | None) -> tuple[Formula, str | None]:
    """A side's strength, and the input that a player would add points to."""
    reads = context.track_reads()
    strength = context.formula((*path, side), text or side)
    inputs = context.output.inputs
    numeric = [
        key for key in context.with_sources(reads()) if key in inputs and inputs[key].type in STRENGTH_TYPES
    ]
    return strength, side if side in numeric else next(iter(numeric), None)
