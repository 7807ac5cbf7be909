"""Chances as percentages and coloured bars."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

from refapp.engine.values import nearest, read_number

if TYPE_CHECKING:
    from refapp.engine.calculator import Calculator

# The tones of charts.css, in an order that keeps neighbours apart.
TONES = (3, 6, 9, 1, 8, 4, 0, 7, 2, 5)


class Bar(NamedTuple):
    result: str
    chance: str
    tone: str
    start: float  # in percent, along a strip of all the bars
    width: float


def percent(chance: str) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%."""
    exact = Fraction(chance)
    rounded = nearest(exact * 100)
    if rounded in (0, 100) and exact not in (0, 1):
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"


def decimal(mean: str) -> str:
    return f"{float(Fraction(mean)):.2f}".rstrip("0").rstrip(".")


def _graded(results: Sequence[str]) -> dict[str, str]:
    last = len(results) - 1
    return {
        each: f"tone-{round(place * (len(TONES) - 1) / last)}" for place, each in enumerate(results) if last
    }


def tones(calculator: "Calculator", results: Iterable[str] = ()) -> dict[str, str]:
    """A class for each result, the same in the chart and in the bars. Ordered ones run from red to blue."""
    if calculator.spec.order:
        return _graded(calculator.spec.order)
    rows = [row if chart.has_columns else row[:1] for chart in calculator.charts for row in chart.cells]
    known = list(dict.fromkeys([*(cell for row in rows for cell in row if cell), *results]))
    if all(read_number(each) is not None for each in known):
        return _graded(sorted(known, key=lambda each: read_number(each) or 0))
    return {each: f"tone-{tone}" for each, tone in zip(known, cycle(TONES))}


def bars(chances: Mapping[str, str], colours: Mapping[str, str]) -> list[Bar]:
    drawn, start = [], 0.0
    for result, chance in chances.items():
        width = float(Fraction(chance)) * 100
        drawn.append(Bar(result, chance, colours.get(result, ""), round(start, 1), round(width, 1)))
        start += width
    return drawn
