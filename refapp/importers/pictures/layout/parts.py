"""Tables that share their lines or columns, and so were found as one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from refapp.importers.charts.words import names_dice
from refapp.importers.pictures.layout.grid import Cell, Grid, phrases_in
from refapp.importers.pictures.layout.headings.depth import heading_depth
from refapp.importers.pictures.layout.lines import (
    has_digit,
    heads_rolls,
    is_roll,
    is_wordy,
    names_table,
    rolls_go_on,
)
from refapp.importers.pictures.words import Page

MIN_REPEATED_ROLLS = 3  # to show that a column of rolls has started again


def parted(grid: Grid, page: Page) -> Iterator[Grid]:
    """Each starts with headings of its own, under the one before or beside it."""
    rows = grid.rows
    depth = heading_depth(rows, page)
    tops = [at for at in range(depth + 1, len(rows) - 1) if _heads_rows(rows, at)]
    if tops and all(_starts_section(rows, at) for at in tops):
        for at in tops:
            grid.surroundings += phrases_in(rows[at][1:])
            rows[at][1:] = [Cell(cell.box) for cell in rows[at][1:]]
        yield grid
        return
    for top, bottom in pairwise([0, *tops, len(rows)]):
        own = rows[top:bottom]
        if bottom < len(rows) and own[-1][-1] is own[-1][-2] and names_table(own[-1][-1].text):
            own.pop()  # the title of the next
        lefts = _lefts(own) if grid.is_ruled else []  # a block has been parted at its borders
        for left, right in pairwise([0, *lefts, len(grid.columns)]):
            part = [row[left:right] for row in own]
            if len(part) > 1 and right - left > 1:
                yield replace(
                    grid,
                    rows=part,
                    columns=grid.columns[left:right],
                    notes=[],
                    surroundings=[*grid.surroundings],
                )


def _heads_rows(rows: list[list[Cell]], at: int) -> bool:
    names = [row[0] for row in rows]
    words = {cell.text for cell in rows[0][1:] if is_wordy(cell.text)}
    is_repeated = len(words.intersection(cell.text for cell in rows[at][1:])) > max(2, 0.7 * len(words))
    above = {cell.text for cell in names[:at] if is_roll(cell.text)}
    again = above.intersection(cell.text for cell in names[at + 1 : at + 7])
    is_between_rolls = len(again) >= MIN_REPEATED_ROLLS and not has_digit(names[at].text)
    is_new = all(
        is_wordy(cell.text)
        and rows[at].count(cell) == 1
        and sum(row[column].text == cell.text for row in rows) == 1
        for column, cell in enumerate(rows[at][1:-1], 1)
    )
    return _is_corner(names, at) or is_repeated or (is_between_rolls and is_new and len(rows[at]) > 2)


def _starts_section(rows: list[list[Cell]], at: int) -> bool:
    """A long list of names, such as a terrain chart, may repeat its headings for each part."""
    names = [row[0].text for row in rows[1:] if is_wordy(row[0].text)]
    is_one_list = len(set(names)) == len(names) > 0.7 * len(rows)
    is_untitled = len(set(rows[at - 1])) > 1
    return (
        is_one_list
        and is_untitled
        and all(cell.text in (top.text, "") for cell, top in zip(rows[at][1:], rows[0][1:], strict=True))
    )


def _is_corner(line: list[Cell], at: int) -> bool:
    """Whether a cell repeats the first of its row or column, or is a second word for dice."""
    cell = line[at]
    is_copy = is_wordy(cell.text) and cell.text == line[0].text
    follows_rolls = names_dice(line[0].text) or any(is_roll(other.text) for other in line[1:at])
    return at > 1 and cell not in line[:at] and (is_copy or (heads_rolls(cell.text) and follows_rolls))


def _lefts(rows: list[list[Cell]]) -> list[int]:
    """Where the headings or a title start again, unless the rolls go on: then it is one table, folded."""
    columns = [[cell.text for cell in column] for column in zip(*rows, strict=True)]
    lefts = set()
    for headings in [row for row in rows[:3] if heads_rolls(row[0].text)] or rows[:1]:
        names = [cell.text for cell in headings]
        for at in range(2, len(names) - 1):
            is_titled = rows[0][at] is not rows[0][at - 1] and names_table(rows[0][at].text)
            is_repeated = bool(set(names[1:at]) & set(names[at + 1 :]))
            is_fold = heads_rolls(names[0]) and rolls_go_on(columns[0], columns[at])
            if _is_corner(headings, at) and (is_titled or is_repeated) and not is_fold:
                lefts.add(at)
    return sorted(lefts)
