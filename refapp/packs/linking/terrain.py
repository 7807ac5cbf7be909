"""Reading the entries that are terrain charts, and making an entry for each of their rows."""

from dataclasses import replace
from itertools import dropwhile, takewhile

from refapp.engine.charts.effects import is_no_effect
from refapp.engine.charts.terrain import Terrain, TerrainChart, read_terrain_chart
from refapp.errors import PackError
from refapp.packs.ids import slug
from refapp.packs.markdown.document import parse
from refapp.packs.markdown.sections import Section, generated_section
from refapp.packs.model import Problem
from refapp.packs.schema import Details


def link_terrain_charts(sections: dict[str, Section], problems: list[Problem]) -> dict[str, TerrainChart]:
    """Each terrain chart by its entry's id. The entries of its terrains are added to `sections`."""
    charts = {}
    for section in [section for section in sections.values() if section.details.terrain_chart]:
        try:
            chart = _read(section)
        except PackError as error:
            problems.append(section.problem(("terrain_chart",), error.cause, error.fix))
            continue
        terrains = [
            replace(terrain, entry=_entry_for(terrain, chart, section, sections))
            for terrain in chart.terrains
        ]
        charts[section.id] = replace(chart, terrains=tuple(terrains))
        if by_hand := chart.not_calculated:
            doubt = f"A combat shows these as reminders, and does not calculate them: {'; '.join(by_hand)}."
            details = section.details.model_copy(update={"doubts": (*section.details.doubts, doubt)})
            sections[section.id] = replace(section, details=details)
    return charts


def _read(section: Section) -> TerrainChart:
    """Read the first table of the entry's text."""
    blocks = list(dropwhile(lambda block: block.kind != "headings", parse(section.text).blocks))
    rows = [*blocks[:1], *takewhile(lambda block: block.kind == "row", blocks[1:])]
    if len(rows) < 2:
        fix = "Write a line of headings, the line |---|---|, and then a row for each terrain."
        raise PackError("This terrain chart has no table.", fix)
    named = section.details.terrain_chart
    footnotes = [block.text for block in blocks[len(rows) :]]
    columns = named if isinstance(named, tuple) else ()
    chart = read_terrain_chart([row.cells for row in rows], columns, footnotes)
    if not chart.terrains:
        raise PackError("This terrain chart names no terrain.", "Put the names in its first column.")
    if not chart.combat_columns:
        fix = f'Name it, as in "terrain_chart: [{rows[0].cells[-1]}]".'
        raise PackError("It is not clear which column holds the combat effects.", fix)
    return chart


def _entry_for(terrain: Terrain, chart: TerrainChart, parent: Section, sections: dict[str, Section]) -> str:
    """The id of the terrain's entry: one that the author wrote for it, or else a new one."""
    id = slug(terrain.name) or "terrain"
    written = sections.get(id)
    if written and written.details.kind == "terrain" and written.text:
        return id
    while id in sections:
        id += "-terrain"
    fields = {heading: cell for heading, cell in terrain.cells.items() if heading and cell}
    in_combat = [
        fields[heading] for heading in chart.combat_columns if not is_no_effect(fields.get(heading, ""))
    ]
    details = Details(kind="terrain", fields=fields, summary="; ".join(in_combat) or "No effect on combat")
    sections[id] = replace(generated_section(id, terrain.name, "", details, parent.node), parent=parent.id)
    return id
