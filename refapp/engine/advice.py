"""The odds of one more unit: what it takes to reach the next column, and what can be spared."""

from collections.abc import Callable
from math import ceil, floor

from refapp.engine.calculation import Advice, Margin
from refapp.engine.errors import BadInput
from refapp.engine.inputs import Input
from refapp.engine.log import Log
from refapp.engine.lookup import Lookup, Spot
from refapp.engine.program import Program
from refapp.engine.values import Number, State


class Adviser:
    """It asks the calculator itself where other strengths land, so halving and fortresses all count."""

    def __init__(self, program: Program, lookup: Lookup, attack: Input, read_twice: bool) -> None:
        self._program, self._lookup, self._attack = program, lookup, attack
        self._read_twice = read_twice  # then the chances may change even within a column

    def _locate(self, state: State) -> Spot | None:
        """None where the attack is refused or never reaches the chart. Rolled shifts are left out."""
        state, log, lookup = dict(state), Log(), self._lookup
        try:
            if self._program.advance(0, state, log, lookup.start) > lookup.start:
                return None
            return lookup.locate(state, log, before_dice=True)
        except BadInput:
            return None

    def advise(
        self, inputs: State, now: dict[str, str], chances: Callable[[State], dict[str, str]]
    ) -> Advice | None:
        attack, name = self._attack, self._attack.name
        strength: Number | None = inputs[name]
        here = self._locate(inputs)
        if here is None or strength is None or attack.is_list:
            return None
        spots: dict[int, Spot | None] = {0: here}

        def moved(points: int) -> bool:
            if points not in spots:
                spots[points] = self._locate(inputs | {name: strength + points})
            spot = spots[points]
            return spot is None or (spot.table, spot.landing) != (here.table, here.landing)

        def margin(points: int | None, unchanged: bool = False) -> Margin | None:
            spot = None if points is None else here if unchanged else spots[points]
            if spot is None or points is None:
                return None
            total = strength + points
            try:
                there = (
                    now
                    if unchanged and not (points and self._read_twice)
                    else chances(inputs | {name: total})
                )
            except BadInput:
                return None
            number = total if isinstance(total, int) else float(total)
            return {
                "points": abs(points),
                "attack": number,
                "column": self._lookup.heading(spot),
                "chances": there,
            }

        room_below = ceil(strength) - 1 if attack.above_zero else floor(strength - attack.min)
        more = _first(moved, floor(attack.max - strength))
        fewer = _first(lambda points: moved(-points), room_below)
        spare = room_below if fewer is None else fewer - 1
        return {
            "input": name,
            "more": margin(more),
            "spare": margin(-spare, unchanged=True),
            "fewer": margin(fewer and -fewer),
        }


def _first(moved: Callable[[int], bool], most: int) -> int | None:
    """The least number of points, up to `most`, that moves the column. It is usually small."""
    low, high = 0, min(2, most)
    while high > low and not moved(high):
        if high >= 8 and not moved(most):
            return None
        low, high = high, min(high * 2, most)
    if high <= low:
        return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if moved(middle) else (middle, high)
    return high
