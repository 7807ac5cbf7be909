"""Tables from a picture or a rulebook into calculators, terrain charts and tables to read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import dropwhile

from refapp.engine.dice import read_dice
from refapp.importers.chart_text.dice import DiceHints, dice_mentioned
from refapp.importers.charts import words
from refapp.importers.charts.footnotes import read_footnotes
from refapp.importers.charts.layout import ranges_of
from refapp.importers.charts.rolls import LIKE_A_MODIFIED_D6, ListedRolls
from refapp.importers.charts.tables import nearby
from refapp.importers.charts.tables.detect import is_rolled_on
from refapp.importers.charts.tables.model import Table, TextBlock
from refapp.importers.charts.tables.questions import import_one_of_several, with_answers
from refapp.importers.charts.tables.single import import_table
from refapp.importers.charts.terrain import find_terrain_table
from refapp.importers.draft import Draft, Note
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
    hints = dice_of_file(list(tables.values()), dice_mentioned(text)[1])
    lists, notes = _lists_by_table(tables, blocks)
    for (id, table), dice in zip(tables.items(), hints, strict=True):
        table = replace(table, footnotes=[*table.footnotes, *lists.get(id, ())])
        if len(tables) == 1:
            draft.add(import_table(table, id, with_answers(options, options.answers, id), dice=dice))
        else:
            draft.add(import_one_of_several(table, id, options, dice))
    draft.add(Draft(worth_a_look=notes))
    return draft


def dice_of_file(tables: Sequence[Table], named_sides: frozenset[int]) -> list[DiceHints]:
    """For each table, what the file's text and its other tables show of the game's dice."""
    shown = [_dice_shown(table) for table in tables]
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
    """The dice whose every roll a table lists, with no open end."""
    rows = table.sheet().rows
    if not (rows and words.names_dice(rows[0][0].text)):
        return None
    listed = ListedRolls(ranges_of([row[0] for row in rows[1:]]) or ())
    return next(iter(listed.exact_dice()), None) if listed.ranges and not any(listed.open_ends) else None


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
        places[id] = nearby.Placed(table.title, *nearby.placed_at(table.area), (), results, has_list)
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
