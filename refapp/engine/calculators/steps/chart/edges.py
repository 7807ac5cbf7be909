"""What happens beyond the end of a chart: the nearest line, a result, a modifier, or a refusal."""

from dataclasses import dataclass
from typing import NamedTuple

from refapp.engine.calculators.schema import ChartStep, EdgeSpec
from refapp.engine.calculators.steps.context import Context
from refapp.engine.calculators.trace import Trace
from refapp.engine.charts.axis import Axis, Measure, read_band
from refapp.engine.values import Number, read_number, signed
from refapp.errors import BadInput, KeyPath, PackError


class Landing(NamedTuple):
    """Where a value ends up on an axis, with what an edge adds to that."""

    rank: int
    bonus: int = 0  # to the roll
    result: str | None = None  # an automatic one


@dataclass(frozen=True, slots=True)
class Edge:
    see: str
    blame: str  # the input to name in a refusal
    spec: EdgeSpec
    die: int = 0
    start: Number | None = None  # the value at which the chart ends, if not where its headings do
    assumption: str | None = None  # where nobody has said what happens here

    def land(self, axis: Axis, rank: int, what: object, trace: Trace) -> Landing:
        """Handle a rank that is off the axis. `what` describes the value, for the working."""
        nearest = axis.clamp(rank)
        bonus = self.cross(rank - nearest, axis.heading(nearest), what, trace)
        return Landing(nearest, bonus, self.spec.result)

    def cross(self, distance: int, nearest: str, what: object, trace: Trace) -> int:
        """Go so many lines past the nearest one, downward if negative. Returns the modifier to the roll."""
        spec, end = self.spec, "below" if distance < 0 else "above"
        if spec.refuse:
            raise BadInput({self.blame: f"{what} is {end} {nearest}, which the chart does not allow."})
        trace.doubt(spec.doubt)
        if self.assumption is not None:
            trace.doubt(f"This is off the chart, and was read as {nearest}. {self.assumption}".strip())
        bonus = self.die * abs(distance) if spec.each else self.die
        if trace.on:
            outcome = f"automatic {spec.result}" if spec.result else f"read {nearest}"
            modified = f" with {signed(bonus)} to the roll" if bonus else ""
            trace.say(f"{what} is {end} the chart: {outcome}{modified}", self.see)
        return bonus


def compile_edge(
    context: Context, path: KeyPath, step: ChartStep, key: str, blame: str, measure: Measure = "number"
) -> Edge:
    """Compile one of a chart's edges, such as "below" or "row_above"."""
    spec: EdgeSpec = getattr(step, key) or EdgeSpec()
    see = spec.see or step.see or context.entry
    with context.catching((*path, key)):
        die = read_number(spec.die or "0")
        if not isinstance(die, int) or (spec.each and not die):
            raise PackError("An edge's die modifier is a whole number.", "Write it like {die: +1}.")
        if die and (key.startswith("row") or not step.roll or step.hits):
            raise PackError(
                "There is no roll for this edge to modify.", "Use nearest, forbidden or a result."
            )
        if len([action for action in (die, spec.result, spec.refuse) if action]) > 1:
            raise PackError("An edge does one thing.", "Keep one of result, die and refuse.")
        context.doubt(spec.doubt)
        start = _start(spec.start, key, measure) if spec.start else None
        return Edge(see, blame, spec, die, start, context.spec.open_assumptions(step).get(key))
    return Edge(see, blame, EdgeSpec())


def _start(text: str, key: str, measure: Measure) -> Number:
    ranges = read_band(text, measure)
    if key in ("below", "above") and ranges and ranges[0].low is not None and not ranges[0].strict:
        return ranges[0].low
    raise PackError(f'"{text}" is no start for this edge.', "Give one value, such as 8-1, in below or above.")
