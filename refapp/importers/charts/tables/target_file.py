"""A table of the rolls that are needed, as a calculator's file."""

from collections.abc import Mapping

from refapp.engine.dice import read_dice
from refapp.importers.chart_text.assumptions import UNSAID
from refapp.importers.charts import report, words
from refapp.importers.charts.calculator_file import grid_lines, reminders, step_lines
from refapp.importers.charts.footnotes.tick_boxes import tick_boxes
from refapp.importers.charts.layout import ranges_of
from refapp.importers.charts.tables.target_numbers import TargetNumbers
from refapp.importers.draft import Draft
from refapp.importers.markup import yaml_lines, yaml_value
from refapp.importers.sheets.cells import Row
from refapp.packs.files.folders import CALCULATORS

# The print seldom says what making the number does, so these words do not either.
MADE, MISSED = "Roll made", "Roll missed"
# Nor does it always say which side of a bare number makes it.
UNDER, EQUAL, OVER = "Under the number", "Equal to the number", "Over the number"


def target_draft(targets: TargetNumbers, id: str, title: str, origin_keys: Mapping[str, object]) -> Draft:
    """The player picks a row and a column, and the roll is compared with that cell."""
    inputs = _choices(targets)
    headings = [cell.text for cell in targets.heads[0][1:]] if "column" in inputs else []
    boxes = tick_boxes(targets.footnotes, "choice", f"{title} {targets.heads[0][0].text}", headings)
    look_up = {"as": "needed"} | {f"{name}s": name for name in inputs}
    inputs |= {**boxes.inputs, "modifier": {"type": "modifier", "label": "Other die modifiers"}}
    roll = {
        "roll": targets.roll.text,
        "name": "Roll",
        "as": "roll",
        "modifiers": [*boxes.modifiers, {"die": "modifier"}],
    }
    texts = [[cell.text or "Needed" for cell in row] for row in (*targets.heads, *targets.body)]
    grid = ["grid: |", *(f"  {line}" for line in grid_lines(texts))]
    steps = [
        [*yaml_lines(look_up), *grid, *yaml_lines(origin_keys)],
        *([yaml_value(step)] for step in _without_a_roll(targets)),
        yaml_lines(roll),
        *([yaml_value(step)] for step in _comparison(targets)),
    ]
    lines = [
        *yaml_lines({"title": title, "inputs": inputs, "values": {"needed": "Needed"}}),
        *step_lines(steps),
    ]
    if targets.comparison:
        lines += yaml_lines({"order": [MISSED, MADE]})
    if targets.roll.doubt:
        lines += yaml_lines({"assumed": {"roll": UNSAID["roll"]}})
    if boxes.not_understood:
        lines += yaml_lines({"reminders": reminders(boxes)})
    found = [
        f'The chart "{title}" ({id}): each cell is the roll that is needed.',
        f"Dice: {targets.roll.text} ({targets.roll.reason}).",
        *report.found_modifiers(boxes),
    ]
    notes = [*report.notes_on_dice(targets.roll, id), *report.notes_on_modifiers(boxes, id)]
    return Draft({f"{CALCULATORS}/{id}.yaml": "\n".join(lines) + "\n"}, found=found, worth_a_look=notes)


def _choices(targets: TargetNumbers) -> dict[str, object]:
    corner, *columns = targets.heads[0]
    side, _, top = (part.strip() for part in corner.text.partition("\\"))
    if len(targets.body) == 1:
        return {"column": _choice(columns, top or side)}
    inputs: dict[str, object] = {"row": _choice([row[0] for row in targets.body], side)}
    if len(columns) > 1:
        inputs["column"] = _choice(columns, top)
    return inputs


def _choice(cells: Row, label: str) -> object:
    choices = [cell.text for cell in cells]
    return {"choices": choices, "label": label} if label and not words.names_dice(label) else choices


def _without_a_roll(targets: TargetNumbers) -> list[dict[str, object]]:
    """A cell such as "Automatic" or "-" is the result itself."""
    texts = dict.fromkeys(cell.text for cell in targets.cells if not ranges_of([cell]))
    return [{"result": "{needed}", "when": {"needed": text}} for text in texts]


def _comparison(targets: TargetNumbers) -> list[dict[str, object]]:
    if targets.comparison is None:
        return [
            {"result": UNDER, "when": {"roll": "< needed"}},
            {"result": EQUAL, "when": {"roll": "= needed"}},
            {"result": OVER},
        ]
    steps: list[dict[str, object]] = []
    if targets.has_closed_ranges:  # under "1-3", a modified 0 makes the roll too
        least, most = read_dice(targets.roll.text).ends
        steps.append({"set": "roll", "name": "", "to": f"max({least}, min(roll, {most}))"})
    return [*steps, {"result": MADE, "when": {"roll": f"{targets.comparison} needed"}}, {"result": MISSED}]
