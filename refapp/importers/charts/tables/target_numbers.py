"""Tables whose cells are the rolls that are needed, such as 8+ or 1-3, as "to hit" tables are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from refapp.engine.charts.headings import Range
from refapp.engine.dice import read_dice
from refapp.importers.chart_text.dice import DiceHints, dice_mentioned
from refapp.importers.charts import report, words
from refapp.importers.charts.calculator_file import grid_lines, reminders
from refapp.importers.charts.footnotes import Footnotes, read_footnotes
from refapp.importers.charts.footnotes.tick_boxes import tick_boxes
from refapp.importers.charts.layout import ranges_of
from refapp.importers.charts.rolls import USUAL, Roll, dice_question, given_roll
from refapp.importers.charts.tables.model import Table
from refapp.importers.draft import Draft, ImportRefused
from refapp.importers.job import Options
from refapp.importers.markup import yaml_lines, yaml_value
from refapp.importers.sheets.cells import Cell, Row
from refapp.packs.files.folders import CALCULATORS

# The print does not say whether making the number is good, so these words do not either.
MADE, MISSED = "Roll made", "Roll missed"
MAX_OTHER_CELL_CHARS = 20  # "Automatic", "NA"


@dataclass(frozen=True)
class TargetNumbers:
    heads: list[Row]
    body: list[Row]
    roll: Roll
    footnotes: Footnotes

    def draft(self, id: str, title: str, origin_keys: Mapping[str, object]) -> Draft:
        """The player picks a row and a column, and the roll is compared with that cell."""
        inputs = self._choices()
        headings = [cell.text for cell in self.heads[0][1:]] if "column" in inputs else []
        boxes = tick_boxes(self.footnotes, "choice", title, headings)
        look_up = {"as": "needed", "rows": "row"}
        if "column" in inputs:
            look_up["columns"] = "column"
        inputs |= {**boxes.inputs, "modifier": {"type": "modifier", "label": "Other die modifiers"}}
        roll = {
            "roll": self.roll.text,
            "name": "Roll",
            "as": "roll",
            "modifiers": [*boxes.modifiers, {"die": "modifier"}],
        }
        texts = [[cell.text or "Needed" for cell in row] for row in (*self.heads, *self.body)]
        grid = ["grid: |", *(f"  {line}" for line in grid_lines(texts))]
        steps = [
            [*yaml_lines(look_up), *grid, *yaml_lines(origin_keys)],
            *([yaml_value(step)] for step in self._without_a_roll()),
            yaml_lines(roll),
            *([yaml_value(step)] for step in self._comparison()),
        ]
        lines = [*yaml_lines({"title": title, "inputs": inputs, "values": {"needed": "Needed"}}), "steps:"]
        for first, *others in steps:
            lines += [f"  - {first}", *(f"    {line}" for line in others)]
        if boxes.not_understood:
            lines += yaml_lines({"reminders": reminders(boxes)})
        found = [
            f'The chart "{title}" ({id}): each cell is the roll that is needed.',
            f"Dice: {self.roll.text} ({self.roll.reason}).",
            *report.found_modifiers(boxes),
        ]
        notes = report.notes_on_modifiers(boxes, id)
        return Draft({f"{CALCULATORS}/{id}.yaml": "\n".join(lines) + "\n"}, found=found, worth_a_look=notes)

    @property
    def _cells(self) -> Row:
        return [cell for row in self.body for cell in row[1:]]

    def _choices(self) -> dict[str, object]:
        corner, *columns = self.heads[0]
        side, _, top = (part.strip() for part in corner.text.partition("\\"))
        inputs: dict[str, object] = {"row": _choice([row[0] for row in self.body], side)}
        if len(columns) > 1:
            inputs["column"] = _choice(columns, top)
        return inputs

    def _without_a_roll(self) -> list[dict[str, object]]:
        """A cell such as "Automatic" or "-" is the result itself."""
        texts = dict.fromkeys(cell.text for cell in self._cells if not ranges_of([cell]))
        return [{"result": "{needed}", "when": {"needed": text}} for text in texts]

    def _comparison(self) -> list[dict[str, object]]:
        least, most = read_dice(self.roll.text).ends
        steps: list[dict[str, object]] = []
        if any(map(_is_closed, _spans(self._cells))):  # under "1-3", a modified 0 makes the roll too
            steps.append({"set": "roll", "name": "", "to": f"max({least}, min(roll, {most}))"})
        return [*steps, {"result": MADE, "when": {"roll": "in needed"}}, {"result": MISSED}]


def _choice(cells: Row, label: str) -> object:
    choices = [cell.text for cell in cells]
    return {"choices": choices, "label": label} if label and not words.names_dice(label) else choices


def _spans(cells: Sequence[Cell]) -> list[Range]:
    return [span for cell in cells for span in ranges_of([cell]) or ()]


def _is_closed(span: Range) -> bool:
    return span.low is not None and span.high is not None


def read_target_numbers(table: Table, options: Options, hints: DiceHints) -> TargetNumbers | None:
    """None for any other table. It refuses with a question if the dice are not clear."""
    head, *body = table.sheet().rows
    if len(body) < 2 or {len(row) for row in body} != {len(head)} or not all(cell.text for cell in head[1:]):
        return None
    cells = [cell for row in body for cell in row[1:]]
    spans = _spans(cells)
    others = [cell.text for cell in cells if not (ranges_of([cell]) or words.is_nothing(cell.text))]
    is_complete = all(cell.text for row in body for cell in row)
    if not is_complete or len(others) >= len(spans) or any(map(_may_be_misread, others)):
        return None
    if _has_rolls_as_headings(head, body) or sum(span.low != span.high for span in spans) * 2 <= len(spans):
        return None
    possible = [roll for roll in USUAL if roll != "d66" and _reach_an_end(spans, roll)]
    if not possible or _share_out_the_rolls(body):
        return None
    labels = [table.title, table.caption, *(cell.text for cell in head)]
    roll = given_roll(options.roll) if options.roll else _roll(possible, labels, table.footnotes, hints)
    return TargetNumbers([head], body, roll, read_footnotes(table.footnotes, ()))


def _may_be_misread(text: str) -> bool:
    return len(text) > MAX_OTHER_CELL_CHARS or any(map(str.isdigit, text)) or text == "?"


def _has_rolls_as_headings(head: Row, body: list[Row]) -> bool:
    """As under "Die", where cells such as 1-2 are losses."""
    has_scale = words.is_scale([row[0] for row in body]) or words.is_scale(head[1:])
    return has_scale and words.names_dice(head[0].text)


def _reach_an_end(spans: Sequence[Range], roll: str) -> bool:
    """Whether every cell runs to the dice's lowest or highest roll, so that it is one number to make."""
    least, most = read_dice(roll).ends
    closed = [span for span in spans if _is_closed(span)]
    bounds = [span.low if span.high is None else span.high for span in spans if not _is_closed(span)]
    # With closed cells, a modified roll stops at the dice's ends, which a bound out there would not allow.
    if closed and not all(bound is not None and least < bound <= most for bound in bounds):
        return False
    is_within = all(least <= (span.low or 0) and (span.high or 0) <= most for span in closed)
    return is_within and all(span.low == least or span.high == most for span in closed)


def _share_out_the_rolls(body: list[Row]) -> bool:
    """Whether each row or each column is two results that part the rolls, as "1-4" and "5-6" do."""
    rows = [_spans(row[1:]) for row in body]
    columns = [_spans(column) for column in list(zip(*body, strict=True))[1:]]
    return any(all(map(_are_neighbours, lines)) for lines in (rows, columns))


def _are_neighbours(spans: Sequence[Range]) -> bool:
    return len(spans) == 2 and any(
        lower.high is not None and lower.high + 1 == upper.low for lower, upper in (spans, spans[::-1])
    )


def _roll(possible: list[str], labels: Sequence[str], footnotes: Sequence[str], hints: DiceHints) -> Roll:
    """The table's own labels count first, then the text above it, then each footnote in turn."""
    said = next((text for text in (*labels, hints.text, *footnotes) if any(dice_mentioned(text))), "")
    if not said and any(words.names_one_die(text) for text in labels):
        said = "roll one die"
    fitting, _ = DiceHints(said, hints.sides, hints.shown).narrow(possible)
    counts, sides = dice_mentioned(said)
    dice = read_dice(fitting[0])
    agrees = dice.count in (counts or {dice.count}) and len(dice.faces) in (sides or {len(dice.faces)})
    if len(fitting) == 1 and agrees and (said or hints.sides):
        return Roll(fitting[0], "from the words around it")
    cause = "Its cells are rolls to make, and the dice are not clear."
    question = dice_question(cause, list(dict.fromkeys([*fitting, *possible])))
    raise ImportRefused(f"{cause} Say which to use, such as --roll {fitting[0].split()[0]}.", question)
