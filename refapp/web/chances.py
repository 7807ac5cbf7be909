"""Chances as percentages and coloured bars."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

from refapp.engine.calculation import Count, Span
from refapp.engine.values import nearest, read_number

if TYPE_CHECKING:
    from refapp.engine.calculator import Calculator
    from refapp.engine.spec import StepSpec

# The tones of charts.css, in an order that keeps neighbours apart.
TONES = (3, 6, 9, 1, 8, 4, 0, 7, 2, 5)


class Bar(NamedTuple):
    result: str
    chance: str
    tone: str
    start: float  # in percent, along a strip of all the bars
    width: float


@lru_cache(maxsize=1024)  # the same few sixths and thirty-sixths come again and again
def percent(chance: str) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%."""
    exact = Fraction(chance)
    rounded = nearest(exact * 100)
    if rounded in (0, 100) and exact not in (0, 1):
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"


def decimal(mean: str) -> str:
    return f"{float(Fraction(mean)):.2f}".rstrip("0").rstrip(".")


def steps_of(step: "StepSpec") -> Iterator["StepSpec"]:
    yield step
    for inner in step.steps:
        yield from steps_of(inner)


def _graded(results: Sequence[str]) -> dict[str, str]:
    last = len(results) - 1
    return {
        each: f"tone-{round(place * (len(TONES) - 1) / last)}" for place, each in enumerate(results) if last
    }


def tones(calculator: "Calculator", results: Iterable[str] = ()) -> dict[str, str]:
    """A class for each result, the same in the chart and in the bars. Ordered ones run from red to blue."""
    if calculator.spec.order:
        return _graded(calculator.spec.order)
    # Cells that are ranges of rolls are no results.
    charts = () if any(step.rows == "results" for step in steps_of(calculator.spec)) else calculator.charts
    rows = [row if chart.has_columns else row[:1] for chart in charts for row in chart.cells]
    known = list(dict.fromkeys([*(cell for row in rows for cell in row if cell), *results]))
    if all(read_number(each) is not None for each in known):
        return _graded(sorted(known, key=lambda each: read_number(each) or 0))
    return {each: f"tone-{tone}" for each, tone in zip(known, cycle(TONES))}


def likely_counts(count: Count) -> tuple[dict[str, str], dict[str, Span]]:
    """The chances of exactly, and of at least, each number of units that is not too rare to show."""
    shown = [n for n, chance in enumerate(count["exactly"]) if percent(chance) not in ("0%", "<1%")]
    at_least = {str(n): Span(least=count["at_least"][n], most=count["at_least"][n]) for n in shown}
    return {str(n): count["exactly"][n] for n in shown}, at_least


def bars(chances: Mapping[str, str], colours: Mapping[str, str]) -> list[Bar]:
    drawn, start = [], 0.0
    for result, chance in chances.items():
        width = float(Fraction(chance)) * 100
        drawn.append(Bar(result, chance, colours.get(result, ""), round(start, 1), round(width, 1)))
        start += width
    return drawn
