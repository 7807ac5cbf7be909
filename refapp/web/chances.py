"""Chances as percentages and coloured bars."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from refapp.engine.values import nearest, read_number

if TYPE_CHECKING:
    from refapp.engine.calculator import Calculator

TONES = 10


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


def spread_tones(results: Iterable[str]) -> dict[str, str]:
    """A class for each result, from one end of the scale of colours to the other."""
    distinct = list(dict.fromkeys(results))
    last = max(len(distinct) - 1, 1)
    return {result: f"tone-{round(place * (TONES - 1) / last)}" for place, result in enumerate(distinct)}


def tones(calculator: "Calculator", results: Iterable[str] = ()) -> dict[str, str]:
    """A result has one colour in the chart and in the bars. One outside the pack's order has none."""
    if calculator.spec.order:
        return spread_tones(calculator.spec.order)
    cells = [cell for chart in calculator.charts for row in chart.cells for cell in row if cell]
    known = list(dict.fromkeys([*cells, *results]))
    if all(read_number(each) is not None for each in known):
        known.sort(key=lambda each: read_number(each) or 0)
    return spread_tones(known)


def bars(chances: Mapping[str, str], colours: Mapping[str, str]) -> list[Bar]:
    drawn, start = [], 0.0
    for result, chance in chances.items():
        width = float(Fraction(chance)) * 100
        drawn.append(Bar(result, chance, colours.get(result, ""), round(start, 1), round(width, 1)))
        start += width
    return drawn
