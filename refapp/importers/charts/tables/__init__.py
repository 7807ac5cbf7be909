"""Tables from a picture or a rulebook into calculators, terrain charts and tables to read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile

from refapp.engine.charts.headings import FOOTNOTE_MARK, plain_mark, read_footnote
from refapp.engine.dice import read_dice
from refapp.importers.chart_text.dice import DiceHints, dice_mentioned
from refapp.importers.charts import words
from refapp.importers.charts.footnotes import read_footnotes
from refapp.importers.charts.layout import listed_rolls
from refapp.importers.charts.rolls import LIKE_A_MODIFIED_D6, dice_named
from refapp.importers.charts.tables import nearby
from refapp.importers.charts.tables.detect import is_rolled_on
from refapp.importers.charts.tables.model import Table, TextBlock
from refapp.importers.charts.tables.questions import import_one_of_several, with_answers
from refapp.importers.charts.tables.single import import_table
from refapp.importers.charts.tables.target_numbers import comparison_in, holds_bare_targets
from refapp.importers.charts.terrain import find_terrain_table
from refapp.importers.draft import Draft, ImportRefused, Note
from refapp.importers.job import Options
from refapp.importers.phrases import shorten, some

__all__ = [
    "Table",
    "TextBlock",
    "dice_of_file",
    "import_one_of_several",
    "import_sheet_of_tables",
    "import_table",
]


def import_sheet_of_tables(
    tables: Mapping[str, Table], blocks: Sequence[TextBlock], options: Options
) -> Draft:
    """An aid's tables by their ids. Each gets the lists and keys that stand near it."""
    draft = Draft()
    text = " ".join(line for block in blocks for line in block.lines)
    tables = _with_ways_to_hit(tables, blocks)
    tables = {id: _with_terrain_footnotes(table, blocks) for id, table in tables.items()}
    lists, notes = _lists_by_table(tables, blocks)
    tables = {id: replace(one, footnotes=[*one.footnotes, *lists.get(id, ())]) for id, one in tables.items()}
    hints = dice_of_file(list(tables.values()), dice_mentioned(text)[1])
    for (id, table), dice in zip(tables.items(), hints, strict=True):
        if len(tables) == 1:
            draft.add(import_table(table, id, with_answers(options, options.answers, id), dice=dice))
        else:
            draft.add(import_one_of_several(table, id, options, dice))
    draft.add(Draft(worth_a_look=notes))
    return draft


def dice_of_file(tables: Sequence[Table], named_sides: frozenset[int]) -> list[DiceHints]:
    """For each table, what the file's text and its other tables show of the game's dice."""
    shown = [_dice_shown(table) for table in tables]
    if {"d6", "2d6"} & set(shown):  # so rows from 0 to 9 may well be a d6's, where it has modifiers
        pairs = zip(tables, shown, strict=True)
        shown = [None if _may_be_modified_d6(table, roll) else roll for table, roll in pairs]
    counts = Counter(filter(None, shown))
    hints = []
    for own in shown:
        others = frozenset(
            roll
            for roll, count in counts.items()
            if roll != own or (count > 1 and roll not in LIKE_A_MODIFIED_D6)
        )
        sides = named_sides | {len(read_dice(roll).faces) for roll in others}
        if own and others and not named_sides:  # a game may use two kinds
            sides |= {len(read_dice(own).faces)}
        hints.append(DiceHints(sides=sides, shown=others))
    return hints


def _dice_shown(table: Table) -> str | None:
    """The dice that a table names in its corner, or whose every roll it lists, with no open end."""
    rows = table.sheet().rows
    if not (rows and words.names_dice(rows[0][0].text)):
        return None
    listed = listed_rolls([row[0] for row in rows[1:]])
    if not listed.ranges:
        return None
    with suppress(ImportRefused):
        if named := dice_named(f"{rows[0][0].text} {table.title}".casefold(), listed):
            return named
    return None if any(listed.open_ends) else next(iter(listed.exact_dice()), None)


def _may_be_modified_d6(table: Table, roll: str | None) -> bool:
    if roll not in LIKE_A_MODIFIED_D6 or any(dice_mentioned(table.rows[0][0])):
        return False
    modifiers = read_footnotes(table.footnotes, ()).modifiers
    return any(effect.kind == "die" for modifier in modifiers for effect in modifier.effects)


def _with_ways_to_hit(tables: Mapping[str, Table], blocks: Sequence[TextBlock]) -> dict[str, Table]:
    """A line such as "Roll the number or less" introduces the table of numbers that is nearest to it."""
    tables = dict(tables)
    places = {
        id: nearby.Placed(one.title, *nearby.placed_at(one.area)) for id, one in tables.items() if one.area
    }
    for block in blocks:
        lines = list(filter(comparison_in, block.lines))
        table = nearby.nearest(nearby.Placed("", *nearby.placed_at(block.area)), list(places.values()))
        for id in [id for id, place in places.items() if lines and place is table]:
            introduced = replace(tables[id], introduction=lines[0])
            tables[id] = introduced if holds_bare_targets(introduced) else tables[id]
    return tables


def _with_terrain_footnotes(table: Table, blocks: Sequence[TextBlock]) -> Table:
    """A terrain chart takes the footnotes near it whose marks it has, and that it lacks."""
    if not (table.area and find_terrain_table(table.sheet(), table.title)):
        return table
    place = nearby.Placed(table.title, *nearby.placed_at(table.area))
    cells = [cell for row in table.rows for cell in row]
    marks = {plain_mark(mark) for cell in cells for mark in re.findall(FOOTNOTE_MARK, cell)}
    near = [
        block for block in blocks if nearby.nearest(nearby.Placed("", *nearby.placed_at(block.area)), [place])
    ]
    found: dict[str, str] = {}
    for line in (*table.footnotes, *(line for block in near for line in block.lines)):
        footnote = read_footnote(line)
        if footnote and footnote[0] in marks:
            found.setdefault(footnote[0], line)
    return replace(
        table, footnotes=[*table.footnotes, *(line for line in found.values() if line not in table.footnotes)]
    )


def _lists_by_table(
    tables: Mapping[str, Table], blocks: Sequence[TextBlock]
) -> tuple[dict[str, list[str]], list[Note]]:
    """The further lines of each table, and notes on the lists that two tables take, or none."""
    places, texts = {}, []
    for block in blocks:
        texts.append(nearby.Placed(block.lines[0], *nearby.placed_at(block.area), block.lines))
    for id, table in tables.items():
        if not table.area:
            continue
        lines = nearby.lines_of_modifier_table(table.title, table.rows)
        if lines and not table.unchecked and not find_terrain_table(table.sheet(), table.title):
            texts.append(
                nearby.Placed(table.title, *nearby.placed_at(table.area), [*lines, *table.footnotes])
            )
            continue
        cells = frozenset(cell for row in table.rows[1:] for cell in row[1:])
        results = cells if is_rolled_on(table, Options()) else frozenset()
        own_list = list(dropwhile(lambda line: not words.heads_modifiers(line), table.footnotes))
        has_list = bool(own_list or read_footnotes(table.footnotes, ()).modifiers)
        places[id] = nearby.Placed(
            table.title,
            *nearby.placed_at(table.area),
            (),
            results,
            has_list,
            corner=table.rows[0][0],
            side=[row[0] for row in table.rows[1:]],
        )
        if table.footnotes_area and own_list:
            sheet, box = nearby.placed_at(table.footnotes_area)
            texts.append(nearby.Placed(own_list[0], sheet, box, own_list, under=places[id]))
    lists: dict[str, list[str]] = {}
    notes, strays = [], []
    for text in texts:
        owners = nearby.owners(text, list(places.values()))
        for id in [id for id, place in places.items() if place in owners]:
            lists.setdefault(id, []).extend(["", *text.lines])
            if text.under:
                shared = f'The modifiers under "{text.under.title}" were given to "{tables[id].title}" too.'
                notes.append(Note(shared, tables[id].page, id))
        if not (owners or text.under) and nearby.lists_modifiers(text):
            strays.append(f"“{shorten(text.title or text.lines[0])}”")
        elif not owners and (remarks := nearby.remarks_on_the_only_table(text, list(places.values()))):
            (id,) = (id for id, place in places.items() if place.sheet == text.sheet)
            lists.setdefault(id, []).extend(["", *remarks])
    if strays and any(place.results for place in places.values()):
        notes.append(Note(f"Left as text, since it is not clear which table they are for: {some(strays)}."))
    return lists, notes
