"""What the report says about an imported chart."""

import re
from dataclasses import replace

from refapp.engine.values import counted
from refapp.importers.charts.chart import Chart
from refapp.importers.charts.column_kinds import CHOICE_OR_OUTPUTS, SCALES
from refapp.importers.charts.footnotes.key import pair_separator
from refapp.importers.charts.footnotes.tick_boxes import TickBoxes
from refapp.importers.charts.layout import Layout
from refapp.importers.charts.rolls import Roll, dice_question
from refapp.importers.charts.words import names_dice
from refapp.importers.draft import Note
from refapp.importers.phrases import shorten, some
from refapp.importers.sheets.cells import Cell, Row, filled, skipped


def found(chart: Chart, boxes: TickBoxes, id: str, title: str) -> list[str]:
    layout = chart.layout
    rows = f"{len(layout.body)} rows ({_span([row[0] for row in layout.body])})"
    columns = counted(len(layout.columns), "column")
    if headings := filled(layout.columns):
        columns += f" ({_span(headings)})"
    lines = [
        f'The chart "{title}" ({id}): {rows} and {columns}.',
        f"Dice: {chart.roll.text} ({chart.roll.reason}).",
        f"Columns: {_kind_of_columns(chart)} ({chart.columns.reason}).",
    ]
    if layout.rolls_in_cells:
        lines.append("Each row is a result, and its cells are the rolls that give it.")
        lines.append('A roll that a column does not list gives "-".')
    if layout.turned:
        lines.append("The chart is turned: its columns run down the side.")
    if len(layout.heads) > 1:
        lines.append(f"Scales to pick from: {', '.join(head[0].text for head in layout.heads)}.")
    lines += found_modifiers(boxes)
    if understood := chart.statements.understood:
        lines.append(f"Its rounding and edges: {some(dict.fromkeys(understood), ' ').rstrip('.;')}.")
    if chart.footnotes.losses:
        lines.append(f"Each cell gives the losses as {chart.footnotes.losses}.")
    if chart.footnotes.legend:
        lines.append(f"Results that its key explains: {some(chart.footnotes.legend)}.")
    return lines


def _kind_of_columns(chart: Chart) -> str:
    kind, caption = chart.columns.kind, chart.columns.caption
    return f'one number, "{caption}"' if kind == "firepower" and caption else kind


def found_modifiers(boxes: TickBoxes) -> list[str]:
    placed = some((printed.line for printed in boxes.placed), "; ")
    return [f"Modifiers to tick: {placed}."] if placed else []


def _span(headings: Row) -> str:
    first, last = headings[0].text, headings[-1].text
    return first if first == last else f"{first} to {last}"


def worth_a_look(chart: Chart, boxes: TickBoxes, id: str, title: str) -> list[Note]:
    block = chart.block
    above = [row for row in block.above if {cell.text.strip("#* ") for cell in filled(row)} != {title}]
    above = [row for row in above if len(row) > 1 or not names_dice(row[0].text)]  # it labels the rolls
    left_out = [
        *block.left_out,
        *skipped(above, "above the chart"),
    ]
    if below := chart.footnotes.others:
        left_out.append(f"Left out, below the chart: {some(f'“{shorten(line)}”' for line in below)}.")
    notes = notes_on_dice(chart.roll, id)
    if chart.columns.doubt:
        notes.append(Note(chart.columns.doubt, question=CHOICE_OR_OUTPUTS))
    notes += notes_on_modifiers(boxes, id)
    if _may_be_losses(chart):
        text = "If the two halves of a cell are the two sides' losses, say so under “Dice and columns”."
        notes.append(Note(text))
    for sentence in dict.fromkeys(chart.statements.unclear.values()):
        notes.append(Note(f"Not followed until you set it under “What do the rules say?”: “{sentence}”"))
    notes += chart.layout.notes
    notes += map(Note, [*_similar_results(chart.layout), *left_out])
    return [replace(note, calculator=id) for note in notes]


def notes_on_dice(roll: Roll, id: str) -> list[Note]:
    if not roll.doubt:
        return []
    question = dice_question(f"The dice were taken to be {roll.text}. {roll.doubt}", roll.others)
    return [
        Note(f"{roll.doubt} If the dice are not {roll.text}, add --roll.", calculator=id, question=question)
    ]


def notes_on_modifiers(boxes: TickBoxes, id: str) -> list[Note]:
    notes = []
    if assumed := [f"“{printed.line}”" for printed in boxes.doubted if printed.is_assumed]:
        notes.append(Note(f"Taken to change the roll, and not the column: {some(assumed)}."))
    if defenders := [f"“{printed.line}”" for printed in boxes.doubted if not printed.is_assumed]:
        notes.append(Note(f"Listed for the defender, and added to the one roll: {some(defenders)}."))
    if boxes.not_understood:
        quoted = [f"“{shorten(line)}”" for line in boxes.not_understood]
        notes.append(Note(f"Not understood, so the calculator only reminds you of it: {some(quoted)}."))
    return [replace(note, calculator=id) for note in notes]


def _may_be_losses(chart: Chart) -> bool:
    results = chart.layout.results
    if chart.footnotes.losses or chart.columns.kind not in SCALES or not pair_separator(results):
        return False
    return not any(re.search("[AD]", result) for result in results)  # "A1/D2" says whose they are


def _similar_results(layout: Layout) -> list[str]:
    """Reports results such as Dr and DR, which may be a typo. Their chances are counted separately."""
    spellings: dict[str, dict[str, Cell]] = {}
    for row in layout.body:
        for cell in row[1:]:
            spellings.setdefault(cell.text.casefold().rstrip("."), {}).setdefault(cell.text, cell)
    groups = [cells.values() for cells in spellings.values() if len(cells) > 1]
    listed = [" and ".join(cell.quoted for cell in cells) for cells in groups]
    return [f"Kept as different results: {some(listed, '; ')}."] if listed else []
