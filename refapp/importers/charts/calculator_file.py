"""A chart as a calculator's file, with a grid that can be proofread against the print."""

import re
from collections.abc import Mapping, Sequence

from refapp.engine.budget import Budget, TooMuchWork
from refapp.engine.calculators.compile import compile_calculator
from refapp.engine.calculators.schema import CalculatorSpec
from refapp.engine.calculators.steps.context import Game
from refapp.engine.dice import ROLL_PARTS
from refapp.engine.values import normalize, read_number
from refapp.errors import PackErrors
from refapp.importers.chart_text import titles
from refapp.importers.charts import report, words
from refapp.importers.charts.chart import Chart
from refapp.importers.charts.column_kinds import SCALES
from refapp.importers.charts.footnotes.tick_boxes import TickBoxes, input_name, tick_boxes, without_braces
from refapp.importers.charts.layout import Layout, dice_covered
from refapp.importers.draft import Draft, refuse_any
from refapp.importers.markup import yaml_lines
from refapp.importers.sheets.cells import Row
from refapp.packs.files.folders import CALCULATORS
from refapp.packs.files.validation import validate
from refapp.packs.files.yaml_reader import read_yaml
from refapp.packs.ids import slug
from refapp.packs.linking.calculators import MAX_BUILDING_WORK
from refapp.packs.model import Problem

MAX_ALIGNED_WIDTH = 40

_SEE_THE_FOOTNOTE = "It has a footnote on the printed chart"
_TAKEN_NAMES = ("yes", "no", "roll", "modifier", "shift", *ROLL_PARTS)


def calculator_draft(
    chart: Chart, id: str, title: str, more_keys: Mapping[str, object] | None = None
) -> Draft:
    """`more_keys` follow the grid."""
    layout = chart.layout
    keys: dict[str, object] = {"title": title, "roll": chart.roll.text}
    inputs: dict[str, object] = {}
    if chart.columns.kind in SCALES:
        keys["columns"] = chart.columns.kind
        if chart.columns.kind == "firepower" and (number := _number_input(chart, title)):
            keys["columns"] = name = _number_name(chart, title)
            inputs[name] = number
    elif chart.columns.kind == "choice":
        keys["columns"] = "column"
        choices = [cell.text for cell in layout.columns]
        caption = chart.columns.caption
        inputs["column"] = {"choices": choices, "label": caption} if caption else choices
    elif chart.columns.kind == "outputs":
        labels = _value_labels(layout.columns)
        keys["outputs"] = list(labels)
        keys["values"] = {name: label for name, label in labels.items() if name != "result"}
    if len(layout.heads) > 1:
        keys["scale"] = "scale"
        inputs["scale"] = [head[0].text for head in layout.heads]
    if layout.rolls_in_cells:
        keys |= {"rows": "results", "otherwise": "-"}
    if layout.turned:
        keys["turned"] = "yes"
    if chart.footnotes.losses and chart.columns.kind != "outputs":
        keys["losses"] = chart.footnotes.losses
    grid = ["grid: |", *(f"  {line}" for line in _grid(layout, bool(chart.columns.caption and inputs)))]
    if _is_read_with_two_dice(chart):
        lines = _steps_of_two_dice(chart, title, [*grid, *yaml_lines(more_keys or {})])
        lines += yaml_lines({"legend": _legend(chart)} if chart.footnotes.legend else {})
        found = report.found(chart, TickBoxes(), id, title)
        return Draft({f"{CALCULATORS}/{id}.yaml": "\n".join(lines) + "\n"}, found=found)
    lines = [*yaml_lines(keys), *grid]
    headings = [cell.text for cell in layout.columns] if len(layout.columns) > 1 else []
    boxes = tick_boxes(chart.footnotes, chart.columns.kind, title, headings, taken=inputs)
    after_grid = {
        "inputs": inputs | boxes.inputs,
        "modifiers": boxes.modifiers,
        **chart.statements.keys,
        "assumed": chart.assumed,
        "legend": _legend(chart),
        "reminders": reminders(boxes),
        **(more_keys or {}),
    }
    lines += yaml_lines({key: value for key, value in after_grid.items() if value})
    return Draft(
        {f"{CALCULATORS}/{id}.yaml": "\n".join(lines) + "\n"},
        found=report.found(chart, boxes, id, title),
        worth_a_look=report.worth_a_look(chart, boxes, id, title),
    )


def _is_read_with_two_dice(chart: Chart) -> bool:
    """One for the row and one for the column. A modifier could be for either, so then the column is typed."""
    layout, notes = chart.layout, chart.footnotes
    is_plain = not (notes.modifiers or notes.not_understood or layout.turned or chart.roll.doubt)
    has_column_die = words.names_dice(chart.columns.caption) and dice_covered(layout.columns)
    return is_plain and bool(has_column_die) and bool(dice_covered(layout.rolls))


def _steps_of_two_dice(chart: Chart, title: str, grid: list[str]) -> list[str]:
    first = {"roll": dice_covered(chart.layout.columns), "name": chart.columns.caption, "as": "column_die"}
    name = chart.layout.heads[0][0].text.partition("\\")[0].strip()
    second = {"roll": chart.roll.text, "name": name, "columns": "column_die"}
    return [*yaml_lines({"title": title}), *step_lines([yaml_lines(first), [*yaml_lines(second), *grid]])]


def step_lines(steps: Sequence[Sequence[str]]) -> list[str]:
    lines = ["steps:"]
    for first, *others in steps:
        lines += [f"  - {first}", *(f"    {line}" for line in others)]
    return lines


def reminders(boxes: TickBoxes) -> list[dict[str, str]]:
    return [{"text": without_braces(line)} for line in dict.fromkeys(boxes.not_understood)]


def calculator_faults(text: str) -> list[str]:
    """What the checker would say against a calculator's file, which must use no other."""
    problems: list[Problem] = []
    node = read_yaml(text, "", problems)
    spec = node and validate(CalculatorSpec, node, problems)
    try:
        if spec:
            with Budget(MAX_BUILDING_WORK):
                compile_calculator("", spec, Game({}))
    except PackErrors as errors:
        return [error.cause for error in errors.errors]
    except TooMuchWork:
        return ["It is too large to calculate with."]
    return [problem.cause for problem in problems]


def _number_name(chart: Chart, title: str) -> str:
    """The caption, where it shows that the columns are no strengths, as "War status" does."""
    caption = chart.columns.caption
    if not caption or titles.names_strength(caption) or titles.names_combat(f"{title} {caption}"):
        return "firepower"
    return input_name(caption, fallback="number")


def _number_input(chart: Chart, title: str) -> dict[str, object]:
    """The input that picks the column, where it is not plain firepower. Empty where it is."""
    label = chart.columns.caption
    if not (label or titles.names_combat(title) or titles.names_strength(chart.layout.heads[0][0].text)):
        label = "Value for the column"
    if normalize(chart.layout.columns[0].text).lstrip("<= ").startswith("-"):
        return {"type": "number", "label": label or "Firepower"}
    return {"type": "strength", "min": 0, "label": label} if label else {}


def _legend(chart: Chart) -> dict[str, str]:
    """Over a single column of numbers, the heading says what they count. A star is never left unsaid."""
    heading, results = chart.layout.columns[0].text, sorted(chart.layout.results)
    legend = {result: _SEE_THE_FOOTNOTE for result in results if re.search(r"\w[*†‡]+$", result)}
    if chart.columns.kind == "single" and not words.names_results(heading):
        legend |= {result: heading for result in results if read_number(result) is not None}
    return legend | chart.footnotes.legend


def _value_labels(columns: Row) -> dict[str, str]:
    labels: dict[str, str] = {}
    for number, cell in enumerate(columns, 1):
        name = slug(cell.text).replace("-", "_")
        usable = name.isidentifier() and name not in (*labels, *_TAKEN_NAMES)
        labels[name if usable else f"column_{number}"] = cell.text
    return labels


def _grid(layout: Layout, has_label: bool) -> list[str]:
    rows = [*layout.heads, *layout.body]
    refuse_any(
        f'{cell.quoted} holds "|", which parts the cells of a grid. Write "/" there.'
        for row in rows
        for cell in row
        if "|" in cell.text
    )
    texts = [[cell.text for cell in row] for row in rows]
    if layout.rolls_in_cells:
        for row in texts[len(layout.heads) :]:
            row[1:] = ["-" if words.is_nothing(text) else text for text in row[1:]]
    dice = [part.strip() for part in texts[0][0].split("\\") if words.names_dice(part)]
    if has_label and dice and not layout.rolls_in_cells:
        texts[0][0] = dice[0]  # the rest of the corner is over the input already
    texts[0][0] = texts[0][0] or ("Result" if layout.rolls_in_cells else "Roll")
    if layout.turned:
        texts = [list(column) for column in zip(*texts, strict=True)]
    return grid_lines(texts)


def grid_lines(texts: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(MAX_ALIGNED_WIDTH, max(map(len, column))) for column in zip(*texts, strict=True)]
    return [" | ".join(map(str.ljust, row, widths)).rstrip() for row in texts]
