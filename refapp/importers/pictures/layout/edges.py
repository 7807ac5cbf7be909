"""A last look around a table, for what was left out of it and for notes that were taken in."""

import re
from itertools import pairwise
from math import inf
from statistics import median

from refapp.importers.charts.words import heads_modifiers, names_dice
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.blocks import columns_under
from refapp.importers.pictures.layout.check import wraps
from refapp.importers.pictures.layout.grid import Cell, Grid, band_of, cell_of, is_like, phrases_in, row_of
from refapp.importers.pictures.layout.lines import (
    Level,
    box_of,
    in_reading_order,
    is_list_mark,
    is_modifier,
    is_roll,
    is_ruled_between,
    is_sentence,
    is_wordy,
    levels,
    mostly,
    rolls_go_on,
    text_of,
)
from refapp.importers.pictures.layout.panels import panel_of
from refapp.importers.pictures.words import Line, Page

MAX_NOTE_ROWS = 6  # that were taken for the last of a table
MIN_ROWS = 4  # fewer can be level by chance
# In heights of a letter:
MAX_ROW_GAP = 3  # from the last row to one that was left out
MAX_LAST_ROW = 7  # from what was found of a table to the line that closes it
MAX_CHARS = 12  # of a cell; longer text beside a table is a remark or a list


def complete(grid: Grid, free: list[Line], page: Page) -> None:
    """`free` are the phrases in no table."""
    add_lost_columns(grid, free, page)
    free = _in_panel(grid, free, page)
    for at in range(max(MIN_ROWS - 1, len(grid.rows) - MAX_NOTE_ROWS), len(grid.rows)):
        rows, last = grid.rows[:at], grid.rows[at:]
        if _are_notes(rows, last, page) or _are_modifiers(rows, last):
            del grid.rows[at:]
            break
    if not grid.is_ruled:
        _add_first_rows(grid, free, page)
        _add_last_lines(grid, free, page)


def _add_first_rows(grid: Grid, free: list[Line], page: Page) -> None:
    """Where the first row is like the others, the line above it may be so too."""
    above = [p for p in free if p.box.y < grid.box.top and p.box.shared_width(bounds(grid.columns)) > 0]
    for line in levels(above)[::-1]:
        if not all(is_modifier(row[-1].text) for row in grid.rows[:2]) or not _is_row(line, grid, page):
            return
        grid.rows.insert(0, row_of(line, grid))


def _is_row(phrases: list[Line], grid: Grid, page: Page) -> bool:
    """Whether phrases next to a table are as near as its rows, and fill its columns with their like."""
    boxes = _row_boxes(grid)
    gap = -max(box_of(phrases).shared_height(box) for box in (boxes[0], boxes[-1]))
    row = row_of(phrases, grid)
    if gap > _row_gap(grid) + page.letter_height / 2 or not row[0].text or len(set(row)) < len(row):
        return False
    columns = zip(*grid.rows[1:], strict=True)
    alike = [
        bool(cell.text) and is_like(cell.text, column) for cell, column in zip(row, columns, strict=True)
    ]
    has_figure = any(cell.text and not is_wordy(cell.text) for cell in row[1:])
    return has_figure and alike[0] and mostly(alike, 0.7)


def _row_boxes(grid: Grid) -> list[Box]:
    return [box_of(phrases) for phrases in map(phrases_in, grid.rows) if phrases]


def _row_gap(grid: Grid) -> float:
    boxes = _row_boxes(grid)
    return median([lower.top - upper.bottom for upper, lower in pairwise(boxes)] or [0])


def _in_panel(grid: Grid, free: list[Line], page: Page) -> list[Line]:
    """Those of the phrases that share the table's panel, and that it has not taken."""
    panel, taken = panel_of(grid.box, page), set(grid.phrases)
    return [phrase for phrase in free if phrase not in taken and panel_of(phrase.box, page) == panel]


def _are_notes(rows: list[list[Cell]], last: list[list[Cell]], page: Page) -> bool:
    """Whether the last rows are ruled off from the others, and are shaped like none of them."""
    above, below = phrases_in(rows[-1]), phrases_in(last[0])
    if not above or not below or not is_ruled_between(box_of(above), box_of(below), page.horizontals):
        return False
    end = box_of(phrases_in(cell for row in last for cell in row))
    under = end._replace(top=end.bottom + 2 * page.letter_height, bottom=end.bottom + 3 * page.letter_height)
    is_open = not is_ruled_between(end, under, page.horizontals)
    names = [row[0] for row in rows[1:]]
    has_wide_names, has_signs = any(row[0] is row[1] for row in rows[1:]), any(map(_is_key, rows))
    return all(
        (row[0] is row[1] and not has_wide_names)
        or (_is_key(row) and not has_signs)
        or (is_open and mostly(is_roll(name.text) for name in names) and not is_like(row[0].text, names))
        for row in last
    )


def _are_modifiers(rows: list[list[Cell]], last: list[list[Cell]]) -> bool:
    """Whether the last rows are a list such as "+1 at night", which happens to fit the columns."""
    if any(is_modifier(row[0].text) for row in rows[-2:]) or heads_modifiers(rows[0][0].text):
        return False
    are_rolls = mostly(is_roll(row[0].text) for row in rows[1:])
    return all(
        heads_modifiers(re.split("[-+:]", row[0].text)[0].strip())
        or (are_rolls and is_modifier(row[0].text) and is_wordy(row[1].text))
        for row in last
    )


def _is_key(row: list[Cell]) -> bool:
    return row[0].text.endswith("=") or (row[1].text.startswith("=") and not is_wordy(row[0].text))


def _add_last_lines(grid: Grid, free: list[Line], page: Page) -> None:
    """Takes in the lines under a table that keep to its columns, as rows or as the rest of the last."""
    unit = page.letter_height
    table = grid.place
    under = [p for p in free if p.box.y > grid.box.bottom and p.box.shared_width(table.grown(-unit)) > 0]
    floor = _floor(grid, page)
    lines = levels(under)
    while lines:
        line = lines.pop(0)
        last, box = grid.rows[-1], box_of(line)
        is_inside = floor is not None and box.bottom < floor
        spans = [columns_under(phrase.box, grid.columns) for phrase in line]
        if not table.grown(unit, inf).contains(box) or not all(spans):
            return
        is_tight = len(line) == 1 or box.top - grid.box.bottom < _row_gap(grid) - unit / 4
        is_named = spans[0] == [0] and len(line) > 1
        is_next_roll = is_roll(line[0].text) and rolls_go_on(
            [row[0].text for row in grid.rows], [line[0].text]
        )
        if is_named and is_next_roll and box.top - grid.box.bottom < MAX_ROW_GAP * unit:
            grid.rows.append(row_of(line, grid))
        elif _is_rest(line, spans, last, is_inside and is_tight, page):
            for phrase, span in zip(line, spans, strict=True):
                last[span[0]].phrases.append(phrase)
                last[span[0]].text = text_of(in_reading_order(last[span[0]].phrases))
            for cell in last:
                cell.box = cell.box._replace(bottom=box.bottom + unit / 2)
        elif _is_row(line, grid, page):
            grid.rows.append(row_of(line, grid))
        elif (
            spans == [[0]]
            and lines
            and wraps(line[0], lines[0][0], page)
            and _is_row(line + lines[0], grid, page)
        ):
            grid.rows.append(row_of(line + lines.pop(0), grid))  # its name has two lines
        elif is_inside and is_named and not is_modifier(line[0].text) and not is_list_mark(line[0].text):
            grid.rows.append(row_of(line, grid))
        else:
            return


def _is_rest(line: Level, spans: list[list[int]], last: list[Cell], is_inside: bool, page: Page) -> bool:
    """Each phrase stands under the words of one cell. Outside the drawing, a note could do so too."""
    for phrase, span in zip(line, spans, strict=True):
        cell = last[span[0]]
        if cell is not last[span[-1]] or not is_wordy(cell.text) or not wraps(cell.phrases[-1], phrase, page):
            return False
    return is_inside or spans[0][0] > 0 or any(phrase.text[0].islower() for phrase in line)


def _floor(grid: Grid, page: Page) -> float | None:
    """Where the table's drawing ends, if a line of its own closes it or runs down between its columns."""
    unit = page.letter_height
    table, bottom = bounds(grid.columns), grid.box.bottom
    walls = [
        line.bottom
        for line in page.verticals
        if grid.columns[0].right < line.x < grid.columns[-1].left
        and line.top < bottom - 3 * unit < line.bottom
    ]
    across = [line for line in page.horizontals if line.shared_width(table) > 0.9 * table.width]
    inner = [line for line in across if table.top < line.y < bottom]
    closing = [
        line.y
        for line in across
        if bottom < line.y < bottom + MAX_LAST_ROW * unit
        and any(max(abs(line.left - other.left), abs(line.right - other.right)) < unit for other in inner)
    ]
    return min(closing, default=None) or max(walls, default=None)


def add_lost_columns(grid: Grid, free: list[Line], page: Page) -> None:
    """A column beside a table is its own if the table's lines run across it, or if the table lacks it."""
    for is_left in (True, False):
        while cells := _column_beside(grid, _in_panel(grid, free, page), is_left, page):
            is_own = _is_within_lines(cells, grid, page) or _is_lacking(cells, grid, is_left)
            if not (is_own and _is_in_step(cells, is_left, page)):
                break
            phrases = phrases_in(cells)
            at = 0 if is_left else len(grid.columns)
            grid.columns.insert(at, box_of(phrases))
            for row, cell in zip(grid.rows, cells, strict=True):
                row.insert(at, cell)


def _column_beside(grid: Grid, free: list[Line], is_left: bool, page: Page) -> list[Cell]:
    """A cell for each row, if the nearest phrases at a side make a column."""
    table, unit = grid.place, page.letter_height
    side = grid.columns[0].left if is_left else grid.columns[-1].right
    level = [phrase for phrase in free if table.top < phrase.box.y < table.bottom]
    beside = [p for p in level if (p.box.right < side if is_left else p.box.left > side)]
    if not beside or len(grid.rows) < MIN_ROWS - 1:
        return []
    nearest = min(beside, key=lambda phrase: -phrase.box.shared_width(table))
    column = box_of(p for p in beside if p.box.shared_width(nearest.box) > -unit / 2)
    phrases = [phrase for phrase in beside if phrase.box.shared_width(column) > 0]
    place = box_of(phrases).grown(unit / 2)
    cells = []
    for row in grid.rows:
        band = band_of(row)
        own = [phrase for phrase in phrases if band.top <= phrase.box.y < band.bottom]
        cells.append(cell_of(place._replace(top=band.top, bottom=band.bottom), own))
    is_one_column = mostly((len(line) == 1 for cell in cells for line in levels(cell.phrases)), 0.75)
    return cells if is_one_column else []


def _is_in_step(cells: list[Cell], is_left: bool, page: Page) -> bool:
    """With most of the rows. A column of results that has a heading may be nearly empty."""
    slack = page.letter_height / 3
    fit = [cell.box.contains(box_of(cell.phrases), slack) for cell in cells if cell.phrases]
    is_headed = bool(cells[0].text) and len(fit) > 2 and all(fit[1:])
    return sum(fit) > 0.6 * len(cells) or (is_headed and not is_left)


def _inner_lines(grid: Grid, page: Page) -> list[Box]:
    table = bounds(grid.columns)
    return [
        line
        for line in page.horizontals
        if table.top < line.y < table.bottom and line.shared_width(table) > 0.9 * table.width
    ]


def _is_within_lines(cells: list[Cell], grid: Grid, page: Page) -> bool:
    """One line under the headings may be shared with a list of remarks, so then it needs a heading."""
    lines = _inner_lines(grid, page)
    across = [line for line in lines if line.left < cells[0].box.x < line.right]
    is_enough = len(across) > 1 or (bool(cells[0].text) and mostly((bool(cell.text) for cell in cells), 0.9))
    is_other = is_sentence(cells[0].text) or heads_modifiers(cells[0].text)
    return not is_other and is_enough and len(across) > len(lines) / 2


def _are_short(cells: list[Cell]) -> bool:
    return mostly((len(cell.phrases) == 1 and len(cell.text) <= MAX_CHARS for cell in cells[1:]), 0.7)


def _is_lacking(cells: list[Cell], grid: Grid, is_left: bool) -> bool:
    """Whether they are the names that its rows have not, or more of its results."""
    reach = 2 * max(after.left - before.right for before, after in pairwise(grid.columns))
    gap = -cells[0].box.shared_width(bounds(grid.columns))
    if gap > reach:
        return False
    if not is_left:
        is_headed = len(grid.rows) > MIN_ROWS and bool(cells[0].text) and _are_short(cells)
        return is_headed and _shares_results(cells[1:], [row[-1] for row in grid.rows[1:]])
    names = [cell.text for cell in cells[1:] if cell.text and not is_list_mark(cell.text)]
    are_names = len(set(names)) > 0.8 * len(cells[1:]) and not mostly(map(is_sentence, names))
    corner, *own = (row[0].text for row in grid.rows)
    are_better = mostly(map(is_wordy, names)) and not mostly(map(is_wordy, own)) and not names_dice(corner)
    return are_names and ((are_better and not cells[0].text) or not _has_names(grid))


def _has_names(grid: Grid) -> bool:
    """Whether its first column tells the rows apart, with words or with rolls that count up."""
    names = [row[0].text for row in grid.rows[1:] if row[0].text]
    if names_dice(grid.rows[0][0].text) or mostly(map(is_wordy, names)):
        return len(set(names)) > 0.5 * len(names)
    numbers = [int(number[0]) for number in (re.search(r"-?\d+", name) for name in names) if number]
    counts_up = mostly((before < after for before, after in pairwise(numbers)), 0.7)
    return len(set(names)) >= 0.8 * len(names) and (counts_up or len(numbers) < len(names) / 2)


def has_column_beside(grid: Grid, free: list[Line], page: Page) -> bool:
    """Whether short phrases in no table stand close beside most of its rows, or have a heading."""
    reach = (
        max(after.left - before.right for before, after in pairwise(grid.columns)) + 2 * page.letter_height
    )
    free = _in_panel(grid, free, page)
    for cells in (_column_beside(grid, free, is_left, page) for is_left in (True, False)):
        if not cells:
            continue
        is_near = -cells[0].box.shared_width(bounds(grid.columns)) < reach
        is_list = mostly(is_modifier(cell.text) or is_list_mark(cell.text) for cell in cells)
        names = [cell.text for cell in cells if cell.text]
        are_groups = bool(cells[0].text) and len(names) > 2 and all(len(name) <= MAX_CHARS for name in names)
        if is_near and (are_groups or _are_short(cells)) and not is_list:
            return True
    return False


def is_piece(grid: Grid, free: list[Line], page: Page) -> bool:
    """Whether the lines between its rows run on past a side, with text between most of them."""
    lines = sorted(_inner_lines(grid, page), key=lambda line: line.y)
    bands = [Box(max(a.left, b.left), a.y, min(a.right, b.right), b.y) for a, b in pairwise(lines)]
    beside = [phrase for phrase in free if phrase.box.shared_width(grid.place) < 0 and is_wordy(phrase.text)]
    is_cut = len(bands) > 1 and mostly((any(band.holds(p.box) for p in beside) for band in bands), 0.7)
    return not grid.is_ruled and (is_cut or _do_headings_go_on(grid, free, page))


def _do_headings_go_on(grid: Grid, free: list[Line], page: Page) -> bool:
    """Whether more short headings follow its last, over columns of icons."""
    last = grid.rows[0][-1].box
    strip = last._replace(left=last.right, right=last.right + 4 * last.width)
    more = [phrase for phrase in free if strip.holds(phrase.box) and len(phrase.text) <= MAX_CHARS]
    under = strip._replace(top=last.bottom, bottom=grid.place.bottom)
    return len(more) > 2 and any(map(under.overlaps, page.icons))


def _shares_results(cells: list[Cell], others: list[Cell]) -> bool:
    """The next column of a chart shares results with the one before."""
    results = {other.text for other in others if other.text}
    return mostly((cell.text in results for cell in cells), 0.3)
