"""Picks the tables of a sheet: the ruled ones, and then the fullest blocks among the other phrases."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from refapp.importers.charts.words import heads_modifiers, names_dice
from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.blocks import Block, grow, is_table
from refapp.importers.pictures.layout.borders import find_border
from refapp.importers.pictures.layout.check import agreement, beside_free_text, holds_another, misplaced_cells
from refapp.importers.pictures.layout.edges import add_lost_columns, complete, has_column_beside
from refapp.importers.pictures.layout.grid import Grid, make_grid, merge_ruled_cells, row_of
from refapp.importers.pictures.layout.headings.head import add_headings
from refapp.importers.pictures.layout.lines import (
    Level,
    heads_rolls,
    is_loose_sentence,
    is_modifier,
    is_roll,
    is_sentence,
    is_wordy,
    names_table,
)
from refapp.importers.pictures.layout.margins import drop_specks
from refapp.importers.pictures.layout.panels import find_gutters, panel_of
from refapp.importers.pictures.layout.parts import parted
from refapp.importers.pictures.layout.ruled.grids import find_ruled_grids
from refapp.importers.pictures.layout.spacing import level_runs
from refapp.importers.pictures.words import Line, Page

MAX_TABLES = 40
RULED_WEIGHT = 1.1  # the text alone must do plainly better than the lines
# In heights of a letter, from headings to their table:
RESTING_GAP = 1.2
MAX_BAND = 7  # with a band such as "Hex terrain" between

# The first and last rolls of 2d6 and d66. Steps and notes are never numbered so.
_TWO_DICE = (("2", "12"), ("11", "66"))


def find_tables(page: Page) -> list[Grid]:
    """With their headings and titles, and with the cells marked that do not agree with the page."""
    tables = find_grids(page)
    for table in tables:
        if not table.is_ruled:
            merge_ruled_cells(table, page)
        complete(table, outside(tables, page), page)
    tables = [part for table in tables for part in parted(table, page)]
    for table in tables:
        drop_specks(table)
        others = [other.box for other in tables if other is not table]
        add_headings(table, outside(tables, page), others, page)
    free = outside(tables, page)
    for table in tables:
        table.is_partial = has_column_beside(table, free, page)
        for cell in [*misplaced_cells(table, page), *beside_free_text(table, free, page)]:
            cell.is_misplaced = True
    return [table for table in tables if not table.is_list or _is_looked_up(table)]


def outside(tables: list[Grid], page: Page) -> list[Line]:
    """The phrases that no table has taken, whole or in parts."""
    taken = [phrase for table in tables for phrase in table.phrases]
    words = {word for phrase in taken for word in phrase.words}
    return [phrase for phrase in page.phrases if phrase.words[0] not in words]


def is_rolled(table: Grid) -> bool:
    """Whether a list with no headings is of rolls."""
    words = " ".join([table.title, *table.notes]).split()
    is_named = names_table(table.title) or any(map(names_dice, words))
    rolls = [row[0].text for row in table.rows[1:]]
    return all(map(is_roll, rolls)) and (is_named or (rolls[0], rolls[-1]) in _TWO_DICE)


def _is_looked_up(table: Grid) -> bool:
    """A list of plain numbers that speaks of no dice is a key to results, or numbered steps."""
    are_plain = all(row[0].text.strip(".:)").isdigit() for row in table.rows[1:])
    return is_rolled(table) or not are_plain


def find_grids(page: Page) -> list[Grid]:
    """The tables' rows and columns. Where the lines give misplaced cells, the text alone may do better."""
    ruled = find_ruled_grids(page)
    for grid in ruled:
        add_lost_columns(grid, outside(ruled, page), page)
    suspect = [grid for grid in ruled if misplaced_cells(grid, page)]
    found = _with_unruled([grid for grid in ruled if grid not in suspect], page)
    better = [
        grid
        for grid in suspect
        if RULED_WEIGHT * agreement([grid], grid.place, page) >= agreement(found, grid.place, page)
    ]
    if better:
        found = _with_unruled([grid for grid in ruled if grid in better or grid not in suspect], page)
    for upper, lower in permutations(list(found), 2):
        if upper in found and _is_headings_of(upper, lower, page):
            found.remove(upper)
            lower.rows.insert(0, row_of(upper.phrases, lower))
    shelf = 4 * page.letter_height
    return sorted(found, key=lambda grid: (round(grid.box.top / shelf), grid.box.left))


def _with_unruled(ruled: list[Grid], page: Page) -> list[Grid]:
    places = [grid.place for grid in ruled]
    panels: dict[Box | None, list[Line]] = {}
    for phrase in page.phrases:
        if not any(place.holds(phrase.box) for place in places):
            panels.setdefault(panel_of(phrase.box, page), []).append(phrase)
    return [*ruled, *(grid for phrases in panels.values() for grid in _unruled(phrases, places, page))]


def _is_headings_of(grid: Grid, lower: Grid, page: Page) -> bool:
    """Headings can pass for a small table of words, above the true one."""
    gap = (lower.box.top - grid.box.bottom) / page.letter_height
    is_above = lower.box.shared_width(grid.box) > 0.8 * grid.box.width
    is_resting = is_above and 0 < gap < (MAX_BAND if lower.starts_with_results else RESTING_GAP)
    is_small = len(grid.rows) <= 3 and len(grid.columns) < len(lower.columns) and not grid.is_ruled
    return is_resting and is_small and all(is_wordy(cell.text) for cell in grid.cells if cell.text)


def _unruled(phrases: list[Line], ruled: list[Box], page: Page) -> list[Grid]:
    found: list[Grid] = []
    while len(found) < MAX_TABLES:
        count = len(found)
        earlier = [*ruled, *(grid.box for grid in found)]
        free = [phrase for phrase in phrases if not any(box.holds(phrase.box) for box in earlier)]
        claimed: list[Box] = []
        for block in sorted(_candidates(free, page), key=_fullness, reverse=True):
            grid = make_grid(block, page)
            if grid is None or any(map(grid.box.overlaps, earlier)) or holds_another(grid, page):
                continue
            if not any(map(grid.box.overlaps, claimed)):
                found.append(grid)
            # One that has lost some of its phrases keeps its claim on the rest, and is grown again.
            claimed.append(grid.box)
        if len(found) == count:
            break
    return found


def _fullness(block: Block) -> float:
    """The cells of its rows, less those that the rows lack."""
    filled = [len({tuple(block.under(phrase)) for phrase in tier}) for tier in block.tiers]
    return sum(count - 0.3 * (len(block.columns) - count) for count in filled if count > 1)


def _candidates(phrases: Sequence[Line], page: Page) -> Iterator[Block]:
    seeds = sorted(level_runs(phrases), key=lambda run: (len(run), sum(phrase.box.width for phrase in run)))
    tried: set[frozenset[Line]] = set()
    gutters = find_gutters(page)
    while seeds:
        seed = seeds.pop()
        halves = (_parted(seed, gap.x) for gap in gutters if gap.top < seed[0].box.y < gap.bottom)
        if parts := next(filter(all, halves), None):
            seeds += parts
            continue
        if len(seed) < 2 or is_loose_sentence(seed) or frozenset(seed) in tried:
            continue
        tried.add(frozenset(seed))
        block = grow(seed, phrases, page)
        if any(_reaches_across(block, gap) for gap in gutters):
            continue
        border = find_border(block, page)
        if border is not None:
            if all(parts := _parted(seed, border)):
                seeds += parts
            continue
        if len(block.lines) > 3:
            tried.update(frozenset(line) for line in block.lines if len(line) == len(block.columns))
        yield from (part for part in _stacked(block) if is_table(part, page))


def _reaches_across(block: Block, gutter: Box) -> bool:
    level = [phrase.box.x for phrase in block.phrases if gutter.top < phrase.box.y < gutter.bottom]
    return bool(level) and min(level) < gutter.x < max(level)


def _parted(seed: Level, x: float) -> tuple[Level, Level]:
    return [phrase for phrase in seed if phrase.box.x < x], [phrase for phrase in seed if phrase.box.x >= x]


def _stacked(block: Block) -> Iterator[Block]:
    """Tables of one shape may stand one above the other. Each starts with its own word for dice.

    So does a table that has run up into prose, and a list of modifiers starts with its own heading too.
    """
    starts = [0]
    for at, line in enumerate(block.lines):
        above = block.lines[starts[-1] : at]
        rows = [row for row in above if len(row) > 1 and not is_wordy(row[0].text)]
        is_prose = len(above) < 3 and any(is_sentence(phrase.text) for row in above for phrase in row)
        starts_chart = len(line) > 1 and heads_rolls(line[0].text) and (len(rows) >= 2 or is_prose)
        starts_list = len(block.columns) == 2 and len(above) > 2 and heads_modifiers(line[0].text)
        is_under_modifiers = len(above) > 1 and all(is_modifier(row[0].text) for row in above[1:])
        ends_modifiers = is_under_modifiers and len(line) > 1 and names_dice(line[0].text)
        if starts_chart or starts_list or ends_modifiers:
            starts.append(at)
    for start, end in pairwise([*starts, len(block.lines)]):
        yield Block(block.lines[start:end], block.columns)
