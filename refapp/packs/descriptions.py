"""Calculators and their inputs, as the API and `--json` describe them."""

from typing_extensions import TypedDict

from refapp.engine.inputs import InputInfo
from refapp.packs.model import Pack
from refapp.packs.urls import Urls


class CalculatorReply(TypedDict):
    game: str
    id: str
    title: str
    entry: str | None
    inputs: list[InputInfo]
    values: dict[str, str]  # the label of each value that it reports
    legend: dict[str, str]
    doubts: list[str]
    url: str


class CalculatorsReply(TypedDict):
    calculators: list[CalculatorReply]


def calculator_reply(pack: Pack, id: str, urls: Urls) -> CalculatorReply:
    calculator = pack.calculators[id]
    return {
        "game": pack.id,
        "id": id,
        "title": calculator.title,
        "entry": pack.calculator_entries.get(id),
        "inputs": [each.describe() for each in calculator.inputs.values()],
        "values": dict(calculator.labels),
        "legend": dict(calculator.spec.legend),
        "doubts": list(calculator.doubts),
        "url": urls.calculator(pack.id, id),
    }
