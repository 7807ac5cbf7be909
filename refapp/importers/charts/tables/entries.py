"""A table as an entry to read, which may be the terrain chart."""

from collections.abc import Sequence
from dataclasses import replace

from refapp.importers.charts.footnotes import line_of
from refapp.importers.charts.tables.model import Table
from refapp.importers.charts.terrain import TerrainTable, terrain_report
from refapp.importers.draft import Draft, Note
from refapp.importers.markup import UNCHECKED, entry_markdown, escape, escape_start, table_markdown
from refapp.importers.phrases import some


def terrain_draft(table: Table, terrain: TerrainTable, id: str) -> Draft:
    """`terrain` was found in `table`. With no column on combat, it is only a table to read."""
    around = [line_of(row).replace("\t", ", ") for row in terrain.around]
    footnotes = [line for line in (*around, *table.footnotes) if line != table.title]
    shown = {(cell.row - 1, cell.column - 1) for row in terrain.rows for cell in row}
    table = replace(
        table, unchecked={place: area for place, area in table.unchecked.items() if place in shown}
    )
    marked = _with_doubts_marked(terrain, table)
    if not marked.chart.combat_columns:
        return table_to_read(table, id, terrain.texts, footnotes)
    terrain = marked
    draft = table_to_read(table, id, terrain.texts, footnotes, is_terrain_chart=True)
    draft.found, notes = terrain_report(terrain.chart, id, table.title)
    draft.worth_a_look = [*draft.notes, *(replace(note, page=table.page) for note in notes)]
    return draft


def _with_doubts_marked(terrain: TerrainTable, table: Table) -> TerrainTable:
    """A doubtful effect is marked, so that a combat shows it as a reminder and does not calculate with it."""
    headings, *body = terrain.rows
    rows = [headings]
    for name, *cells in body:
        for index, cell in enumerate(cells):
            if (cell.row - 1, cell.column - 1) in table.unchecked:
                cells[index] = replace(cell, text=f"{UNCHECKED}{cell.text or '-'}")
        rows.append([name, *cells])
    return replace(terrain, rows=rows)


def table_to_read(
    table: Table,
    id: str,
    rows: Sequence[Sequence[str]],
    footnotes: Sequence[str],
    is_terrain_chart: bool = False,
) -> Draft:
    details = entry_details(table, id)
    if is_terrain_chart:
        details["terrain_chart"] = "yes"
    notes = []
    if table.unchecked:
        cells = [_cell_name(table, row, column) for row, column in table.unchecked]
        doubt = f"Read from a picture without certainty: {some(dict.fromkeys(cells))}."
        details["doubts"] = [doubt]
        notes.append(Note(f"{table.title}: {doubt}", table.page, id))
    blocks = [table_markdown(rows), *map(paragraph, filter(None, footnotes))]
    text = entry_markdown(table.title, details, "\n\n".join(blocks))
    return Draft({f"table-{id}.md": text}, found=[f'The table "{table.title}" ({id}).'], worth_a_look=notes)


def _cell_name(table: Table, row: int, column: int) -> str:
    text = table.rows[row][column]
    if row == 0:
        return f'the heading "{text}"'
    return f'"{text}" in the row "{table.rows[row][0]}"' if column else f'the row "{text}"'


def entry_details(table: Table, id: str) -> dict[str, object]:
    details: dict[str, object] = {"id": id, "kind": "chart"}
    if " " not in table.title:
        details["autolink"] = "no"  # "Weather" in a rule seldom means the table
    if table.parent:
        details["parent"] = table.parent
    if table.page:
        details["page"] = table.page
    if table.source and table.area:
        details["source"] = {"file": table.source, "areas": [table.area]}
    elif table.source:
        details["source"] = {"file": table.source}
    return details


def paragraph(line: str) -> str:
    return escape_start(escape(line))
