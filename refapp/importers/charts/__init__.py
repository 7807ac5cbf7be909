"""Spreadsheets and pasted charts into calculators."""

from dataclasses import replace
from pathlib import Path

from refapp.importers.chart_text.dice import DiceHints
from refapp.importers.charts import words
from refapp.importers.charts.block import NoChart, find_block, separate_charts, unwrapped
from refapp.importers.charts.calculator_file import calculator_draft
from refapp.importers.charts.chart import read_chart
from refapp.importers.charts.footnotes import line_of, split_off_modifiers
from refapp.importers.charts.layout import lay_out
from refapp.importers.charts.roll_list import read_roll_list, with_wrapped_cells_joined
from refapp.importers.charts.tables.entries import terrain_draft
from refapp.importers.charts.tables.model import Table
from refapp.importers.charts.tables.target_file import target_draft
from refapp.importers.charts.tables.target_numbers import TargetNumbers, read_target_numbers
from refapp.importers.charts.terrain import find_terrain_table
from refapp.importers.draft import Draft, ImportRefused, Note, refuse_any, showing_preview
from refapp.importers.job import Job, Options
from refapp.importers.names import file_stem, title_of
from refapp.importers.phrases import some
from refapp.importers.sheets import read_sheets
from refapp.importers.sheets.cells import Sheet, clean, filled


def import_charts(job: Job) -> Draft:
    """One calculator or terrain chart for each sheet that holds a chart."""
    options = job.options
    sheets = _read(job.path, options)
    title = options.title
    if not (title or job.is_pasted):
        title = options.sheet or title_of(clean(job.path.stem))
    if len(sheets) == 1:
        return _import_sheet(sheets[0], job.id, title, options)
    charts = [sheet for sheet in sheets if words.looks_like_chart(sheet.rows) or find_terrain_table(sheet)]
    if not charts:
        raise NoChart(f"No sheet of {job.path.name} holds a chart: headings, then a row for each roll.")
    draft = Draft()
    for sheet in charts:
        id = job.id
        if len(charts) > 1:
            id, title = file_stem(f"{job.id} {sheet.name}"), sheet.name
        try:
            part = _import_sheet(sheet, id, title, options)
        except ImportRefused as refusal:
            raise refusal.within(f'In the sheet "{sheet.name}" (--sheet imports one sheet):\n') from None
        part.worth_a_look = [replace(note, text=f"{sheet.name}: {note.text}") for note in part.notes]
        draft.add(part)
    others = [sheet.name for sheet in sheets if sheet not in charts]
    draft.add(
        Draft(worth_a_look=[Note(f'Left out: the sheet "{name}", which holds no chart.') for name in others])
    )
    return draft


def _read(path: Path, options: Options) -> list[Sheet]:
    if roll_list := read_roll_list(path, options.encoding, needs_dice=False):
        return [roll_list]
    return list(map(with_wrapped_cells_joined, read_sheets(path, options.encoding, options.sheet)))


def _import_sheet(sheet: Sheet, id: str, title: str | None, options: Options) -> Draft:
    """With no title, the line above the chart gives the title and the id."""
    with showing_preview(sheet.texts()):
        if terrain := find_terrain_table(sheet):
            refuse_any(terrain.damage())
            return terrain_draft(
                Table(title or "Terrain Effects", []), terrain, id if title else "terrain-effects"
            )
        if targets := _target_numbers(sheet, title or "Chart", options):
            return target_draft(targets, id, title or "Chart", {})
        _refuse_several(separate_charts(split_off_modifiers(sheet)[0]), options)
        chart = read_chart(sheet, options)
        if not title and chart.printed_title:
            id, title = file_stem(chart.printed_title), chart.printed_title
        return calculator_draft(chart, id, title or "Chart")


def _target_numbers(sheet: Sheet, title: str, options: Options) -> TargetNumbers | None:
    """The lines above and under the widest ones are the table's introduction and its footnotes."""
    width = max(len(filled(row)) for row in sheet.rows)
    wide = [index for index, row in enumerate(sheet.rows) if len(filled(row)) >= max(width - 1, 2)]
    if not wide or options.columns or options.turned is not None:
        return None
    start, end = wide[0], wide[-1] + 1
    kept = [
        index for index, cell in enumerate(sheet.rows[start][:width]) if not words.names_remarks(cell.text)
    ]
    rows = [
        [unwrapped(row[index].text) for index in kept if index < len(row)] for row in sheet.rows[start:end]
    ]
    lines = [line_of(row, sheet.spaced) for row in sheet.rows]
    table = Table(title, rows, lines[end:], introduction=" ".join(lines[:start]))
    return read_target_numbers(table, options, DiceHints(table.introduction))


def _refuse_several(charts: list[Sheet], options: Options) -> None:
    """Refuses a sheet with several charts, since titles and footnotes between them are ambiguous.

    The error lists each chart's own faults too.
    """
    if len(charts) < 2:
        return
    starts = some(str(chart.rows[0][0].row) for chart in charts)
    causes = [f"Charts begin at lines {starts}. Keep one chart to a sheet or a file."]
    for chart in charts:
        try:
            lay_out(find_block(chart), options)
        except ImportRefused as refusal:
            causes.append(f"In the chart at line {chart.rows[0][0].row}: {refusal}")
    refuse_any(causes)
