"""Modifiers at run time: to the die, the column, a strength or the result; alone or in groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal, NamedTuple

from refapp.engine.budget import spend
from refapp.engine.calculators.steps.context import ModifierLine
from refapp.engine.calculators.trace import Trace
from refapp.engine.charts.order import Order
from refapp.engine.expressions.conditions import Condition
from refapp.engine.expressions.formulas import Formula, bounded, divide
from refapp.engine.values import ROUNDINGS, Number, State, exact, show, show_shift, signed
from refapp.errors import StepFailed

MAX_TIMES = 50

TARGETS = ("die", "shift", "attack", "defense", "value", "step")
STRENGTHS = ("attack", "defense", "value")  # the targets that can be multiplied

# Takes a number, and returns it modified.
Apply = Callable[[Number, State, Trace], Number]

# How a group with `take` scores its members' changes.
_SCORES: dict[str, Callable[[Number], Number]] = {
    "largest": lambda change: max(change, -change),
    "highest": lambda change: change,
    "lowest": lambda change: -change,
}


class Amount(NamedTuple):
    operator: Literal["+", "x", "/"]
    size: Formula

    def apply(self, value: Number, state: State, times: Number = 1) -> Number:
        size = self.size(state)
        if self.operator == "+":
            return exact(value + size * times)
        if not isinstance(times, int) or not 0 <= times <= MAX_TIMES:
            cause = f"A modifier that multiplies can count 0 to {MAX_TIMES} whole times."
            raise StepFailed(cause, 'Round or cap its "each".')
        return bounded(value * size**times if self.operator == "x" else divide(value, size**times))


def _change_in_words(target: str, change: Number) -> str:
    if target == "shift":
        return show_shift(change)
    return signed(change) + {"die": " to the roll", "step": " on the result"}.get(target, "")


class Heading(NamedTuple):
    """What every modifier has, whatever it changes."""

    name: str
    when: Condition
    see: str
    doubt: str | None


@dataclass(frozen=True, slots=True)
class Modifier:
    heading: Heading
    target: str
    amount: Amount
    times: Formula | None
    rounding: str | None

    def __call__(self, value: Number, state: State, trace: Trace) -> Number:
        if not self.heading.when.holds(state):
            return value
        spend(3)
        new = self.amount.apply(value, state, self.times(state) if self.times else 1)
        if self.rounding:
            new = ROUNDINGS[self.rounding](new)
        if new != value:
            trace.doubt(self.heading.doubt)
            if trace.on:
                trace.say(f"{self.heading.name}: {self._in_words(value, new)}", self.heading.see)
        return new

    def _in_words(self, value: Number, new: Number) -> str:
        if self.target not in STRENGTHS or (self.amount.operator == "+" and not value):
            return _change_in_words(self.target, new - value)
        what = "" if self.target == "value" else f"{self.target} "
        return f"{what}{show(value)} becomes {show(new)}"


@dataclass(frozen=True, slots=True)
class Group:
    """Modifiers of one target that are added, or of which one counts; and the caps on their net."""

    heading: Heading
    target: str
    members: Sequence[Apply]
    take: str
    least: Amount | None
    most: Amount | None

    def __call__(self, value: Number, state: State, trace: Trace) -> Number:
        if not self.heading.when.holds(state):
            return value
        spend(len(self.members))
        new = value
        for member in self.members if self.take == "all" else self._best(value, state, trace):
            new = member(new, state, trace)
        capped = new
        if self.least:
            capped = max(capped, self.least.apply(value, state))
        if self.most:
            capped = min(capped, self.most.apply(value, state))
        if capped != new and trace.on:
            cap = _change_in_words(self.target, capped - value)
            trace.say(f"{self.heading.name}: {signed(new - value)} is capped at {cap}", self.heading.see)
        if capped != value:
            trace.doubt(self.heading.doubt)
        return capped

    def _best(self, value: Number, state: State, trace: Trace) -> list[Apply]:
        """The one member that counts, or none if none changes anything."""
        spend(2)
        silent, score = Trace(), _SCORES[self.take]
        changes = [(member(value, state, silent) - value, member) for member in self.members]
        scored = [(score(change), member) for change, member in changes if change]
        if not scored:
            return []
        if len(scored) > 1 and trace.on:
            trace.say(f"{self.heading.name}: only the {self.take} counts", self.heading.see)
        _, best = max(scored, key=lambda pair: pair[0])
        return [best]


def _net(modifiers: Sequence[Apply], target: str, state: State, trace: Trace) -> int:
    spend(len(modifiers))
    net: Number = 0
    for modifier in modifiers:
        net = modifier(net, state, trace)
    if net.denominator != 1:
        cause = f"The {target} modifiers add up to {show(net)}, which is not whole."
        raise StepFailed(cause, 'Give the modifier "round: up" or "round: down".')
    return int(net)


@dataclass(frozen=True)
class Becomes:
    """Turns some results into others."""

    heading: Heading
    order: Order
    changes: dict[str, str]

    def apply(self, result: str, state: State, trace: Trace) -> str:
        spend(2)
        new = self.order.replace(result, self.changes)
        if new == result or not self.heading.when.holds(state):
            return result
        trace.doubt(self.heading.doubt)
        if trace.on:
            trace.say(f"{self.heading.name}: {result} becomes {new}", self.heading.see)
        return new

    def possible(self, results: Sequence[str]) -> list[str]:
        return [*self.changes.values(), *(self.order.replace(result, self.changes) for result in results)]


@dataclass(frozen=True)
class Stepping:
    """Neighbouring `step` modifiers. Like column shifts, they are netted before the result moves."""

    modifiers: list[Apply]
    order: Order
    see: str

    def apply(self, result: str, state: State, trace: Trace) -> str:
        steps = _net(self.modifiers, "step", state, trace)
        if not steps:
            return result
        spend(2)
        new = self.order.step(result, steps)
        if trace.on and new != result:
            trace.say(f"{result} becomes {new}", self.see)
        elif trace.on:
            why = "at the end of the order" if self.order.span(result) else "not in the order of results"
            trace.say(f"{result} stays, since it is {why}", self.see)
        return new

    def possible(self, results: Sequence[str]) -> list[str]:
        size = len(self.order.results)
        uncertain = [result for result in results if self.order.is_uncertain(result)]
        stepped = [self.order.step(result, steps) for result in uncertain for steps in range(-size, size)]
        return [*self.order.results, *stepped]


@dataclass
class Modifiers:
    """A step's modifiers. Those of each number, and those of the result, apply in the order written."""

    of_numbers: dict[str, list[Apply]] = field(default_factory=dict)  # by target
    keys_read: dict[str, list[list[str]]] = field(default_factory=dict)  # by each of those
    of_result: list[Becomes | Stepping] = field(default_factory=list)
    lines: list[ModifierLine] = field(default_factory=list)

    def apply(self, target: str, value: Number, state: State, trace: Trace) -> Number:
        if target in self.of_numbers:
            spend(len(self.of_numbers[target]))
            for modifier in self.of_numbers[target]:
                value = modifier(value, state, trace)
        return value

    def net(self, target: str, state: State, trace: Trace) -> int:
        """The net die modifier or column shift."""
        if target not in self.of_numbers:
            return 0
        return _net(self.of_numbers[target], target, state, trace)

    def change_result(self, result: str, state: State, trace: Trace) -> str:
        for modifier in self.of_result:
            result = modifier.apply(result, state, trace)
        return result

    def possible_results(self, results: Sequence[str]) -> tuple[str, ...]:
        """These results, and all that the modifiers can turn them into."""
        possible = tuple(results)
        for modifier in self.of_result:
            spend(len(possible))
            possible = tuple(dict.fromkeys((*possible, *modifier.possible(possible))))
        return possible

    def reads(self, target: str) -> list[str]:
        return [key for keys in self.keys_read.get(target, ()) for key in keys]

    def reading(self, wanted: Callable[[Sequence[str]], bool]) -> "Modifiers":
        """A copy that keeps only those modifiers of numbers whose keys are `wanted`."""
        of_numbers = {
            target: list(compress(modifiers, map(wanted, self.keys_read[target])))
            for target, modifiers in self.of_numbers.items()
        }
        return replace(self, of_numbers=of_numbers)
