"""Whether a printed table is rolled on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from refapp.importers.chart_text import titles
from refapp.importers.charts import words
from refapp.importers.charts.layout import dice_covered, listed_rolls, ranges_of
from refapp.importers.charts.shapes import with_heading_row
from refapp.importers.charts.tables.model import Table
from refapp.importers.charts.tables.target_numbers import holds_bare_targets
from refapp.importers.job import Options
from refapp.importers.sheets.cells import Sheet, filled

MAX_HEADING_LINES = 3

_UNLIKE_A_COUNT = ("2d6", "3d6", "d66")
_EVERY_ROLL = [[str(roll) for roll in rolls] for rolls in (range(1, 7), range(2, 13), range(10))]


def is_rolled_on(table: Table, options: Options) -> bool:
    """Whether the table mentions dice or has odds. Its shape is not enough: a numbered list has it too."""
    sheet = table.sheet()
    if (headed := with_heading_row(sheet)) is not sheet:
        return bool(options.roll) or _is_list_of_rolls(table, headed)
    if holds_bare_targets(table) or _covers_dice(sheet):
        return True
    top = sheet.rows[:MAX_HEADING_LINES]
    side = [row[0] for row in sheet.rows]
    has_dice_column = any(
        words.names_dice(heading.text) and words.is_scale(cells)
        for heading, *cells in zip(*sheet.rows, strict=False)
    )
    if not (words.looks_like_chart(sheet.rows) or has_dice_column or cells_are_ranges(sheet)):
        return False
    labels = [table.title, table.caption, *(cell.text for row in top for cell in row)]
    labels += [cell.text for cell in side]
    if options.roll or has_odds(table.rows) or any(map(words.names_dice, labels)):
        return True
    if cells_are_ranges(sheet):
        return table.mentions_rolling
    lists_a_die = [cell.text for cell in side[1:]] in _EVERY_ROLL and words.is_scale(top[0][1:])
    return lists_a_die and (
        titles.names_combat(table.title)
        or words.speaks_of_rolling(" ".join([*table.footnotes, *table.prose[:1]]))
    )


def _covers_dice(sheet: Sheet) -> bool:
    """Whether its side, or most of its lines, hold every roll of the same dice once, as only rolls do.

    Things are numbered from 1, so one die needs the words around it.
    """
    head, *body = sheet.rows
    if len(body) < 2 or {len(row) for row in body} != {len(head)}:
        return False
    side, *columns = zip(*body, strict=True)
    rows = [row[1:] for row in body]
    if dice_covered(side) in _UNLIKE_A_COUNT:
        return True
    counts = [Counter(map(dice_covered, lines)) for lines in (rows, columns)]
    return any(count[dice] > max(count[None], 1) for count in counts for dice in (*_UNLIKE_A_COUNT, "d100"))


def has_odds(rows: Sequence[Sequence[str]]) -> bool:
    """Along its top or down its side."""
    cells = Table("", rows).sheet().rows
    lines = [[row[0] for row in cells], *cells[:MAX_HEADING_LINES]]
    return any(words.are_odds(filled(line)) and words.is_scale(line) for line in lines)


def looks_like_combat(title: str, rows: Sequence[Sequence[str]]) -> bool:
    """Whether a table that gave no calculator is one that a combat is rolled on."""
    label = f"{title} {rows[0][0]}"
    is_rolled = titles.names_combat(label) and any(map(words.names_dice, rows[0]))
    return has_odds(rows) or is_rolled or titles.names_combat_results(label)


def _is_list_of_rolls(table: Table, headed: Sheet) -> bool:
    """For two columns with no headings. Numbered steps count from 1, one by one, and modifiers have signs."""
    heading, *body = headed.rows
    rolls = [row[0 if heading[0].text == "Roll" else 1] for row in body]
    if any(cell.text.startswith("+") for cell in rolls):
        return False
    if replace(table, footnotes=table.footnotes[:1]).mentions_rolling:
        return True
    listed = listed_rolls(rolls)
    if not listed.ranges:
        return False
    return listed.exact_dice() in (["2d6"], ["3d6"], ["d66"]) or (
        any(listed.open_ends) and words.names_table(table.title)
    )


def cells_are_ranges(sheet: Sheet) -> bool:
    """Whether many cells are like 2-4 or 8+. The others are single rolls, or name a row or a result."""
    cells = [cell for row in sheet.rows[1:] for cell in row if not words.is_nothing(cell.text)]
    ranges = [cell for cell in cells if any(span.low != span.high for span in ranges_of([cell]) or ())]
    in_first_column = [cell for cell in ranges if cell.column == 1]
    return len(ranges) * 3 >= len(cells) and len(in_first_column) < len(ranges)
