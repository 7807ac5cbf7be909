"""How a chart is read: its dice, columns and edges, its legend, and its worked examples."""

from typing import Any, Literal, Self

from pydantic import Field

from refapp.editing.charts.document import Document
from refapp.editing.charts.grids import grids_of
from refapp.editing.edit import (
    MAX_ROWS,
    Edit,
    Form,
    Line,
    Text,
    Version,
    as_list,
    require_version,
    set_keys,
    version_of,
)
from refapp.editing.entry_files import change_entry, folder_for
from refapp.editing.game import Draft, GameFiles
from refapp.editing.yaml_text import Data
from refapp.engine.values import as_text
from refapp.errors import BadInput
from refapp.importers.chart_text.assumptions import is_quotation

EDGES = ("below", "above", "shifted_below", "shifted_above", "row_below", "row_above")
BY_HEADING = "column"  # the input with which a player picks a named column

_DEFAULTS = {"round": "down", "cap": "before shifts", "fractions": "kept"}
_SETTINGS = ("roll", "columns", "losses")
_COLUMN_RULES = (*EDGES, "cap", "round", "fractions")


def _part(data: Data, keys: tuple[str, ...]) -> Data:
    return {key: data[key] for key in keys if key in data}


def _set_changed(data: Data, values: Data) -> None:
    """A default is written only where it answers an assumption."""
    for key, value in values.items():
        unwritten = "" if key in _open_assumptions(data) else _DEFAULTS.get(key, "")
        if value is not None and value != data.get(key, unwritten):
            set_keys(data, {key: value})


def _open_assumptions(data: Data) -> dict[str, str]:
    """Those on rounding and edges."""
    return {key: text for key, text in (data.get("assumed") or {}).items() if key not in (*data, "roll")}


def _settle_dice(data: Data) -> None:
    assumed = data.get("assumed") or {}
    set_keys(data, {"assumed": {key: text for key, text in assumed.items() if key != "roll"}})


class RenameCalculator(Edit):
    """The entry that an import made for the chart is renamed with it. Links and logs go on working."""

    do: Literal["rename calculator"] = "rename calculator"
    calculator: str
    version: Version
    title: Line = Field(min_length=1)

    @classmethod
    def of(cls, document: Document) -> "RenameCalculator":
        title = document.calculator.title
        return cls.model_construct(calculator=document.id, version=version_of(title), title=title)

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        old = document.calculator.title
        require_version(self.version, old)
        document.data["title"] = self.title
        draft = document.draft(f"renamed from {old}")
        entry = game.now.sections.get(document.id)
        if entry and entry.title == old and folder_for(game, entry.id) is draft.folder:
            change_entry(game, draft, entry.id, {}, title=self.title)
        return draft


class ChangeSettings(Edit):
    """What is left out stays as it is."""

    do: Literal["change settings"] = "change settings"
    calculator: str
    version: Version
    roll: Line | None = None
    columns: Line | None = Field(None, description="odds, difference, percentage, firepower or column.")
    losses: Line | None = Field(None, description="A cell's shape, such as attacker/defender.")

    @classmethod
    def of(cls, document: Document) -> "ChangeSettings":
        shown = _part(document.data, _SETTINGS)
        values: Data = dict.fromkeys(_SETTINGS, "") | shown
        return cls.model_construct(calculator=document.id, version=version_of(shown), **values)

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        data = document.data
        require_version(self.version, _part(data, _SETTINGS))
        values = self.model_dump(include=set(_SETTINGS), exclude_none=True)
        document.require_one_step()
        if self.columns not in (None, data.get("columns", "")):
            set_keys(data, {"outputs": None, "values": None if "outputs" in data else data.get("values")})
            for grid in grids_of(document)[:1] if self.columns == BY_HEADING else ():
                data.setdefault("inputs", {})[BY_HEADING] = list(grid.chart.scales[0].headings)
        if self.roll not in (None, data.get("roll", "")):
            _settle_dice(data)
        _set_changed(data, values)
        return document.draft("dice and columns")


class SettleDice(Edit):
    """Says which dice are rolled, where an import had to guess. The same dice confirm the guess."""

    do: Literal["settle dice"] = "settle dice"
    calculator: str
    roll: Line = Field(min_length=1)
    remark: str = Field("", description="Only to read: what is known of the dice.")

    @classmethod
    def of(cls, document: Document) -> "SettleDice | None":
        assumed, steps = document.data.get("assumed") or {}, document.roll_steps()
        if "roll" not in assumed or not steps:
            return None
        return cls.model_construct(calculator=document.id, roll=steps[0]["roll"], remark=assumed["roll"])

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        steps = document.roll_steps()
        if len(steps) != 1:
            raise BadInput({"calculator": "It does not have exactly one roll. Edit it as text."})
        steps[0]["roll"] = self.roll
        _settle_dice(document.data)
        return document.draft(f"rolled with {self.roll}")


class Edge(Form):
    policy: Literal["", "nearest", "forbidden", "result", "die", "die each"] = ""
    value: Line = Field("", description="The automatic result, or the die modifier.")

    @classmethod
    def of(cls, written: str | Data) -> Self:
        if isinstance(written, str):
            return cls.model_validate({"policy": written})
        if written.keys() == {"doubt"}:  # which choosing a policy settles
            return cls()
        if "result" in written:
            return cls(policy="result", value=written["result"])
        if "die" in written:
            return cls(
                policy="die each" if written.get("each", "no") != "no" else "die", value=written["die"]
            )
        return cls(policy="forbidden" if written.get("refuse", "no") != "no" else "nearest")

    def applied_to(self, written: str | Data, name: str) -> str | Data:
        if self == Edge.of(written):
            return written
        if self.policy in ("", "nearest", "forbidden"):
            if self.value and not Edge.of(written).value:
                raise BadInput({name: f'Say whether "{self.value}" is a result or a die modifier.'})
            return self.policy
        if not self.value:
            raise BadInput({name: "Type the result or the die modifier beside that choice."})
        kept = _part(written, ("start", "see")) if isinstance(written, dict) else {}
        per_column = {"each": "yes"} if self.policy == "die each" else {}
        return kept | {self.policy.split()[0]: self.value} | per_column


class ChangeEdges(Edit):
    """What happens between two columns, and beyond the first and last column and row.

    What is left out stays as it is, and a blank leaves an assumption open.
    """

    do: Literal["change edges"] = "change edges"
    calculator: str
    version: Version
    edges: dict[
        Literal["below", "above", "shifted_below", "shifted_above", "row_below", "row_above"], Edge
    ] = Field({})
    cap: Literal["", "before shifts", "after shifts"] | None = None
    round: Line | None = None
    fractions: Literal["", "kept", "down", "up", "nearest"] | None = None
    rest_as_assumed: bool = Field(False, description="Confirms each open assumption that quotes no rule.")
    assumed: dict[str, str] = Field({}, description="Only to read: what is open, each with any quotation.")

    @classmethod
    def of(cls, document: Document) -> "ChangeEdges":
        shown, assumed = _part(document.data, _COLUMN_RULES), _open_assumptions(document.data)
        edges: Any = {name: Edge.of(shown.get(name, "")) for name in EDGES}
        rules: Data = {
            key: shown.get(key, "" if key in assumed else usual) for key, usual in _DEFAULTS.items()
        }
        quotations = {key: remark if is_quotation(remark) else "" for key, remark in assumed.items()}
        return cls.model_construct(
            calculator=document.id, version=version_of(shown), edges=edges, assumed=quotations, **rules
        )

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        document.require_one_step()
        data = document.data
        require_version(self.version, _part(data, _COLUMN_RULES))
        edges: Data = {name: edge.applied_to(data.get(name, ""), name) for name, edge in self.edges.items()}
        _set_changed(data, edges | {"cap": self.cap, "round": self.round, "fractions": self.fractions})
        if self.rest_as_assumed:
            unspoken = [key for key, remark in _open_assumptions(data).items() if not is_quotation(remark)]
            data |= {key: _DEFAULTS.get(key, "nearest") for key in unspoken}
        return document.draft("rounding and edges")


class Meaning(Form):
    result: Line
    means: Line = ""


class ChangeLegend(Edit):
    do: Literal["change legend"] = "change legend"
    calculator: str
    version: Version
    results: list[Meaning] = Field([], max_length=MAX_ROWS)
    is_ordered: bool = Field(False, description="They run from worst to best for the roller.")

    @classmethod
    def of(cls, document: Document) -> "ChangeLegend":
        shown = _part(document.data, ("legend", "order"))
        legend, order = shown.get("legend") or {}, as_list(shown.get("order"))
        charts = [grid.chart for grid in grids_of(document) if "outputs" not in grid.step]
        printed: list[str] = []
        for chart in charts:
            by_column = [cell for column in zip(*chart.cells, strict=True) for cell in column]
            printed += chart.rows if chart.cells_are_rolls else by_column
        results = dict.fromkeys([*order, *legend, *(cell for cell in printed if cell and " or " not in cell)])
        rows = [Meaning.model_construct(result=result, means=legend.get(result, "")) for result in results]
        version = version_of(shown)
        return cls.model_construct(
            calculator=document.id, version=version, results=rows, is_ordered=bool(order)
        )

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        require_version(self.version, _part(document.data, ("legend", "order")))
        rows = [row for row in self.results if row.result]
        legend = {row.result: row.means for row in rows if row.means}
        order = [row.result for row in rows] if self.is_ordered else []
        set_keys(document.data, {"legend": legend, "order": order})
        return document.draft("legend")


class AddExample(Edit):
    """Keeps a try. A later change that would give another answer is then refused."""

    do: Literal["add example"] = "add example"
    calculator: str
    inputs: dict[str, Text] = Field({})
    dice: list[int] = Field([], max_length=MAX_ROWS, description="Each die, or the total of each throw.")
    expect: Line = Field(description="The result or, without dice, the column.")

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        calculator = document.calculator
        given = {name: text for name, text in self.inputs.items() if text}
        dice, totals = calculator.dice_or_totals(given, self.dice)
        answer = calculator.calculate(given, dice, totals)
        # Leaving out defaults lets the example outlive an input that it does not use.
        defaults = {name: as_text(spec.describe()["default"]) for name, spec in calculator.inputs.items()}
        given = {
            name: text
            for name, text in given.items()
            if as_text(answer["inputs"].get(name)) != defaults.get(name)
        }
        example = {"given": given, "dice": list(map(str, dice)), "totals": list(map(str, totals))}
        outcome = {"column": answer["column"], "expect": self.expect}
        if answer["result"] is None:
            outcome = {"column": self.expect}
        example = set_keys({}, example | outcome)
        examples = document.data.get("examples") or []
        if example not in examples:
            document.data["examples"] = [*examples, example]
        return document.draft("an example")


class RemoveExample(Edit):
    do: Literal["remove example"] = "remove example"
    calculator: str
    version: Version = Field(description="That of the example, which names it.")

    def draft(self, game: GameFiles) -> Draft:
        document = Document(game, self.calculator)
        examples = document.data.get("examples") or []
        set_keys(document.data, {"examples": [one for one in examples if version_of(one) != self.version]})
        return document.draft("an example removed")
