"""Recognising a terrain effects chart, and writing it as the entry from which a combat takes its terrain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refapp.engine.charts.terrain import MAX_NAME_CHARS, MAX_TERRAINS, TerrainChart, read_terrain_chart
from refapp.engine.values import counted
from refapp.importers.charts import words
from refapp.importers.charts.block import unwrapped
from refapp.importers.draft import Note
from refapp.importers.phrases import some
from refapp.importers.sheets.cells import HEADER_WITHIN, Cell, Row, Sheet, filled, is_total

_TERRAIN_HEADING = re.compile(
    r"(?:type of |hex |space )?(?:terrain|gelände|terreno)\b.{0,20}|type of hex|hex type", re.IGNORECASE
)
_TERRAIN_TITLE = re.compile(r"\bterrain\b.{0,20}\b(?:chart|table|key|effects?)\b|\btec\b", re.IGNORECASE)
_PICTURE_HEADING = re.compile(r"|depiction|symbol|icon|picture|image|key|example|map|#", re.IGNORECASE)
_COMMON_TERRAIN = re.compile(
    r"\b(?:clear|open|plain|rough|broken|wood|forest|jungle|swamp|marsh|hill|mountain|slope|desert|city|town"
    r"|village|urban|river|stream|lake|sea|road|trail|bridge|fort|fortress|trench|bocage|ocean|coast|coastal|beach"
    r"|ridge|crest|cliff|escarpment|wadi|ford|canal|creek|orchard|field|brush|scrub|steppe|tundra|building|wall"
    r"|hedge|hedgerow|railroad|railway|rail|highway|track|pass|bog|polder|dune|rubble|ruin|redoubt|entrenchment"
    r"|fortification|fortified|water|gully|ravine|woodland|farmland|wooded|alpine|port)(?:e?s)?\b",
    re.IGNORECASE,
)
MAX_NAME_WORDS = 4  # more is a condition, such as "Target in woods or town"


@dataclass(frozen=True)
class TerrainTable:
    rows: list[Row]  # the headings, then a row for each terrain; each starts with the name
    around: list[Row]  # titles, footnotes and the headings of groups

    @property
    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.rows]

    @property
    def chart(self) -> TerrainChart:
        return read_terrain_chart(self.texts)

    def damage(self) -> Iterator[str | None]:
        """Finds cells that a spreadsheet has spoilt, or that the comma in "Att 1L, Def 1R" has misaligned."""
        headings = self.rows[0]
        for row in self.rows:
            yield from (cell.damage() for cell in row)
            for heading, cell in zip(headings[1:], row[1:], strict=True):
                if cell.text and not heading.text:
                    yield f"{cell.quoted} is under no heading. Put a text that holds the separator in quotes."


def find_terrain_table(sheet: Sheet, title: str = "") -> TerrainTable | None:
    """A table whose rows, or else whose columns, are kinds of terrain. None for any other."""
    if len(sheet.rows) > MAX_TERRAINS + HEADER_WITHIN:
        return None
    wide = [row for row in sheet.rows if len({cell.text for cell in filled(row)}) > 1]
    usual_width = max((len(filled(row)) for row in wide), default=0)
    header = next((row for row in wide if len(filled(row)) * 2 > usual_width), None)
    if header is None or words.heads_a_chart(filled(header)):
        return None
    start = sheet.rows.index(header)
    is_called_so = bool(_TERRAIN_TITLE.search(title))
    return _turned(sheet.rows, start) or _upright(sheet.rows, start, is_called_so)


def _upright(rows: Sequence[Row], start: int, is_called_so: bool) -> TerrainTable | None:
    header = rows[start]
    names = _name_column(header, rows[start + 1 :], is_called_so)
    if names is None:
        return None
    width = max(filled(row)[-1].column for row in rows[start:] if len(filled(row)) > 1)
    before = [column for column in range(names) if not _PICTURE_HEADING.fullmatch(header[column].text)]
    before = [column for column in before if not _holds_pictures(column, rows[start + 1 :])]
    order = [names, *before, *range(names + 1, width)]
    header, *lines = (_in_order(_padded(row, max(width, names + 1)), order) for row in rows[start:])
    if lines and _continues_header(header, lines[0]):
        header = _joined_headings(header, lines.pop(0))
    body = [row for row in lines if _is_a_terrain(row)]
    around = [*rows[:start], *(row for row in lines if filled(row) and not _is_a_terrain(row))]
    if not 2 <= len(body) <= MAX_TERRAINS or words.is_scale([row[0] for row in body]):
        return None
    return TerrainTable([header, *body], around)


def _continues_header(header: Row, line: Row) -> bool:
    is_unnamed = line[0].text in ("", header[0].text) or line[0].text.casefold() == "terrain"
    return is_unnamed and bool(filled(line[1:]))


def _name_column(header: Row, body: Sequence[Row], is_called_so: bool) -> int | None:
    """The column that names the terrain, by its heading or its cells. It is mostly the first."""
    for column, cell in enumerate(header):
        names = [row[column].text for row in body if len(row) > column + 1]
        if _holds_pictures(column, body):
            continue
        if _TERRAIN_HEADING.fullmatch(cell.text) or _are_terrains(names, is_called_so):
            if not (
                _PICTURE_HEADING.fullmatch(cell.text) and _heads_terrain(header[column + 1 : column + 2])
            ):
                return column
        elif not _PICTURE_HEADING.fullmatch(cell.text):
            break
    # A later column needs clear evidence: a list of cards or units may have a terrain column too.
    headings = [cell.text for cell in header]
    is_other_list = any(
        re.search("name|title|card|unit|text|event", text, re.IGNORECASE) for text in headings
    )
    if is_other_list or not read_terrain_chart([["", *headings]]).combat_columns:
        return None
    for column, text in enumerate(headings):
        names = [row[column].text for row in body if len(row) > column]
        if _TERRAIN_HEADING.fullmatch(text) or (_are_terrains(names) and len(set(names)) == len(names)):
            return column
    return None


def _holds_pictures(column: int, body: Sequence[Row]) -> bool:
    """Whether a column has no words. The reader of pictures writes "(picture)" for an icon."""
    return all(row[column].text in ("", "(picture)") for row in body if len(row) > column + 1)


def _heads_terrain(cells: Row) -> bool:
    return any(_TERRAIN_HEADING.fullmatch(cell.text) for cell in cells)


def _in_order(row: Row, columns: Sequence[int]) -> Row:
    return [replace(row[column], text=unwrapped(row[column].text)) for column in columns]


def _are_terrains(names: Sequence[str], is_called_so: bool = False) -> bool:
    """Whether enough of the names are terrains. A card list may have a few, such as "River Crossing"."""
    known = [name for name in names if _COMMON_TERRAIN.search(name)]
    is_short = sum(len(name.split()) <= MAX_NAME_WORDS for name in known) * 2 > len(known)
    if is_called_so:
        return is_short and len(known) >= 2
    return is_short and len(known) >= 3 and len(known) >= 0.6 * len(names)


def _is_a_terrain(row: Row) -> bool:
    """Whether a row is a terrain. A lone short name counts if it is a usual terrain and heads no group."""
    name = row[0].text
    is_a_note = len(name) > MAX_NAME_CHARS and len(row) > 1 and row[1].text == name
    if not name or name.startswith(("*", "†")) or is_total(name) or is_a_note:
        return False
    has_effects = any(cell.text not in ("", name) for cell in row[1:])
    return has_effects or (len(name.split()) <= 2 and bool(_COMMON_TERRAIN.search(name)))


def _joined_headings(upper: Row, lower: Row) -> Row:
    """ "Combat" over "Shift" and "DRM" gives "Combat Shift" and "Combat DRM"."""
    joined, group = [upper[0]], ""
    for above, below in zip(upper[1:], lower[1:], strict=True):
        group = above.text or group
        joined.append(replace(above, text=" ".join(dict.fromkeys(filter(None, (group, below.text))))))
    return joined


def _turned(rows: Sequence[Row], start: int) -> TerrainTable | None:
    header = rows[start]
    if not _are_terrains([cell.text for cell in filled(header[1:])]):
        return None
    lines = [_padded(row, len(header)) for row in rows[start:] if len(filled(row)) > 1]
    columns = [list(column) for column in zip(*lines, strict=True) if filled(column)]
    table = TerrainTable(columns, [row for row in rows if len(filled(row)) == 1])
    is_rolled_on = words.is_scale([line[0] for line in lines[1:]])
    return table if table.chart.combat_columns and not is_rolled_on else None


def _padded(row: Row, width: int) -> Row:
    return [*row, *(Cell("", row[0].row, column + 1) for column in range(len(row), width))][:width]


def terrain_report(chart: TerrainChart, id: str, title: str) -> tuple[list[str], list[Note]]:
    """What was found, and what is worth a look."""
    columns = " and ".join(f'"{column}"' for column in chart.combat_columns)
    kinds = counted(len(chart.terrains), "kind")
    found = [f'The terrain chart "{title}" ({id}): {kinds} of terrain, with combat effects from {columns}.']
    if any(terrain.notes for terrain in chart.terrains):
        found.append("Its footnotes, and its columns on retreat, advance and the like, become reminders.")
    texts = []
    if chart.by_column:
        choice = 'A combat takes the one that its title names, or else a plain "Combat" column'
        texts.append(f"{columns} are alternatives. {choice}. With neither, it only reminds you.")
    if chart.not_calculated:
        unknown = some(chart.not_calculated, "; ")
        texts.append(f"A combat shows these as reminders, and does not calculate them: {unknown}.")
    return found, [Note(text, entry=id) for text in texts]
