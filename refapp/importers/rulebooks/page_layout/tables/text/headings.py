"""Which lines of a table are its headings, and which columns each caption among them stands over."""

import math
from bisect import bisect
from itertools import groupby

from refapp.importers.rulebooks.heading_rows import one_heading_row
from refapp.importers.rulebooks.page_layout.model import Shape
from refapp.importers.rulebooks.page_layout.tables.text.cells import Cell, TableLine, table_lines
from refapp.importers.rulebooks.page_layout.tables.text.columns import CENTRED, Cuts
from refapp.importers.rulebooks.page_layout.tables.text.extent import MAX_HEADING_LINES, MAX_ROW_SPACE
from refapp.importers.rulebooks.page_layout.tables.text.grid import Placed, TextGrid


def heading_depth(grid: TextGrid) -> int:
    """How many lines the headings take. It is 0 if nothing sets the first line apart from the rows."""
    lines = grid.lines
    most = min(MAX_HEADING_LINES, len(lines) - 1)
    emphasised = [index for index, line in enumerate(lines) if line.is_emphasised and len(line.cells) > 1]
    lowest = max((index for index in emphasised if index < most), default=0)
    has_only_captions_above = all(0 not in line or len(line) == 1 for line in grid.placed[:lowest])
    depth = lowest + 1 if has_only_captions_above and len(emphasised) < len(lines) / 2 else 1
    while depth < most and _goes_on(grid, depth):
        depth += 1
    is_set_apart = lines[0].is_emphasised and not lines[1].is_emphasised and 0 in grid.placed[1]
    is_underlined = list(grid.floors) == [1] and len(lines) > 2
    return depth if depth > 1 or is_set_apart or is_underlined else 0


def _goes_on(grid: TextGrid, index: int) -> bool:
    """Whether a line under the headings so far belongs to them."""
    line, above = grid.lines[index], grid.lines[index - 1]
    cells, cells_above = grid.placed[index], grid.placed[index - 1]
    label = cells.get(0)
    if above.step_to(line) > MAX_ROW_SPACE or index in grid.titles:
        return False
    if label and label.goes_on and list(cells_above) == [0]:
        return above.is_emphasised
    if label and len(cells) == 1:  # unless it wraps or fills the corner, it names the first group of rows
        return line.is_emphasised and (label.goes_on or 0 not in cells_above)
    is_under_captions = len(_values(cells_above)) < len(_values(cells))
    if index in grid.floors and not is_under_captions:
        return False
    body = grid.lines[index + 1 :]
    if line.is_emphasised and sum(one.is_emphasised for one in body) < len(body) / 2:
        return is_under_captions or above.is_emphasised
    if any(cell.is_result for cell in cells_above.values()):
        return False
    # Nothing in its type marks it, so what it says and the line under it must.
    over_results = [cell for column, cell in cells.items() if grid.columns[column].has_results]
    is_worded = bool(over_results) and not any(map(_has_figures, over_results))
    is_underlined = grid.floors.get(index + 1) is Shape.RULING
    if is_under_captions and not (label and 0 in cells_above):
        is_first_row = label is not None and above.is_emphasised
        return is_worded or is_underlined or (bool(over_results) and not is_first_row)
    if label and label.goes_on:
        return is_worded
    return is_worded and not grid.is_banded and (not label or is_underlined)


def _has_figures(cell: Cell) -> bool:
    return cell.is_result or any(map(str.isdigit, cell.text))


def _values(line: Placed) -> list[Cell]:
    """Its cells but for the label, each once."""
    return [cell for cell in dict.fromkeys(line.values()) if cell is not line.get(0)]


def headings(grid: TextGrid, depth: int) -> list[str]:
    # Lines that overlap in height are taken apart, or a caption would be one cell with the headings under it.
    lines = [table_lines([printed])[0] for line in grid.lines[:depth] for printed in line.printed]
    main = max(reversed(lines), key=lambda line: len(grid.columns.cells_of(line, Cuts.WIDE)))
    if len(lines) == depth:
        main = lines[-1]
    lowest = _for_each_column(grid, main)
    placed = [lowest if line is main else _with_captions_spread(grid, line, lowest) for line in lines]
    columns = range(len(grid.columns))
    return one_heading_row([[line[at].text if at in line else "" for at in columns] for line in placed])


def _for_each_column(grid: TextGrid, line: TableLine) -> Placed:
    """The main line has a heading for each, however narrow the spaces. The corner may be empty."""
    likely = grid.columns.cells_of(line)
    cells = grid.columns.cells_of(line, Cuts.ANY)
    has_corner = grid.columns.covered(likely[0])[0] == 0
    expected = len(grid.columns) if has_corner else len(grid.columns) - 1
    return grid.place(cells if len(cells) >= expected else likely)


def _between_walls(grid: TextGrid, cells: list[Cell]) -> Placed:
    """A caption that is alone between two upright rulings stands over all the columns there."""
    y = cells[0].fragments[0].box.y
    walls = sorted(wall.x for wall in grid.walls if wall.top < y < wall.bottom)
    rooms = [bisect(walls, cell.centre) for cell in cells]
    placed: Placed = {}
    for cell, room in zip(cells, rooms, strict=True):
        own = [
            at for at, column in enumerate(grid.columns.all) if at and bisect(walls, column.centre) == room
        ]
        if not room or not own or rooms.count(room) > 1:
            continue
        # Off the middle and over one column, it is the top of that column's heading.
        middle = (grid.columns[own[0]].left + grid.columns[own[-1]].right) / 2
        if abs(cell.centre - middle) < CENTRED * cell.size or len(grid.columns.covered(cell)) > 1:
            placed |= dict.fromkeys(own, cell)
    return placed


def _with_captions_spread(grid: TextGrid, line: TableLine, lowest: Placed) -> Placed:
    """A caption stands over a group of columns. The top of a heading that wraps stands over its own."""
    cells = grid.columns.cells_of(line, Cuts.WIDE)
    placed: Placed = {}
    for cell in cells:
        covered = grid.columns.covered(cell)
        if len(covered) == 1 and covered[0] in placed:  # the words of a justified heading
            cell = Cell.of(placed[covered[0]].fragments + cell.fragments)
        placed |= dict.fromkeys(covered, cell)
    walled = _between_walls(grid, cells)
    captions, below = _values(placed), _values(lowest)
    are_grouped = len(captions) < len(below) and len({cell.text for cell in below}) <= len(below) / 2
    if len(captions) <= len(below) / 2 and (tiled := _tiled(grid, captions)):
        is_plain = len(captions) == 1 and len(grid.columns.covered(captions[0])) == 1
        if not is_plain:  # which may be the top of the middle column's heading
            return placed | tiled | walled
    spread = dict(placed)
    for cell in captions:
        own = grid.columns.covered(cell)
        if len(captions) == 1 and (scale := _scale_at(lowest, own[0])):
            spread |= dict.fromkeys(scale, cell)
        elif len(own) > 1 or are_grouped:
            spread |= dict.fromkeys(grid.spread(placed, cell, _share(grid, placed, cell)), cell)
    return spread | walled


def _scale_at(lowest: Placed, column: int) -> list[int]:
    """The neighbouring columns that are all headed by rolls or odds, if this is one of them."""
    runs = groupby(sorted(lowest), lambda at: at > 0 and lowest[at].is_result)
    scales = [list(run) for is_scale, run in runs if is_scale]
    return next((scale for scale in scales if column in scale), [])


def _tiled(grid: TextGrid, captions: list[Cell]) -> Placed:
    """The captions side by side over all the values, if each is then centred on its columns."""
    columns = grid.columns
    tiled: Placed = {}
    for cell in captions:
        first = len(tiled) + 1
        offsets = {
            last: abs((columns[first].left + columns[last].right) / 2 - cell.centre)
            for last in range(first, len(columns))
        }
        if min(offsets.values(), default=math.inf) > CENTRED * cell.size:
            return {}
        tiled |= dict.fromkeys(range(first, min(offsets, key=offsets.__getitem__) + 1), cell)
    return tiled if len(tiled) == len(columns) - 1 else {}


def _share(grid: TextGrid, line: Placed, caption: Cell) -> range:
    """The free columns that are nearer to a caption than to the others."""
    nearest = [
        column
        for column in grid.free_columns(line, caption)
        if line.get(column) is caption
        or min(_values(line), key=lambda cell: abs(cell.centre - grid.columns[column].centre)) is caption
    ]
    return range(nearest[0], nearest[-1] + 1)
