"""Whether a grid of lines holds a table, and whether its lines mark all the cells."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from refapp.importers.rulebooks.heading_rows import is_emphasised
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import Fragment, rows
from refapp.importers.rulebooks.page_layout.sidebars import type_size
from refapp.importers.rulebooks.page_layout.tables.lattice.grid import Grid, Place
from refapp.importers.rulebooks.page_layout.tables.text.cells import is_result, table_lines
from refapp.importers.rulebooks.page_layout.tables.text.columns import FEW_ROWS

MAX_CELL_CHARS = 1000  # with more, the lines part the columns of a page
MAX_RULE_CHARS = 200  # a longer cell that starts with a rule's number is that rule
MAX_LABEL_CHARS = 100  # if every column has longer cells, they are boxes of prose
MIN_CALLOUT_CHARS = 25  # a shorter merged cell is a heading or a result
MIN_FILLED = 0.2  # the share of a table's cells that hold something
MAX_CUT = 0.15  # the share of the text that its lines may run through; more, and they lie behind it by chance


def holds_table(grid: Grid) -> bool:
    used_rows, used_columns = {row for row, _ in grid.contents}, {column for _, column in grid.contents}
    least_filled = max(3, MIN_FILLED * len(used_rows) * len(used_columns))
    if len(used_columns) < 2 or len(grid.contents) < least_filled:
        return False
    lacks_corner = len(used_rows) == len(used_columns) == 2 and len(grid.contents) == 3
    if lacks_corner and not grid.frame.is_closed and not any(map(grid.is_full_width, used_rows)):
        return False  # boxes of text that happen to touch, such as a paragraph and a caption
    if len(used_rows) < 2 and (len(rows(grid.fragments)) < 3 or not grid.frame.is_ruled):
        return False
    for held in grid.contents.values():
        length = sum(len(fragment.text) for fragment in held)
        if length > MAX_CELL_CHARS and len(used_rows) < FEW_ROWS:
            return False
        if length > MAX_RULE_CHARS and opens_rule(held[0].text):
            return False
    lengths = defaultdict(list)
    for (row, column), held in grid.contents.items():
        if not grid.is_full_width(row):
            lengths[column].append(sum(len(fragment.text) for fragment in held))
    has_labels = len(used_rows) < 2 or any(median(column) < MAX_LABEL_CHARS for column in lengths.values())
    return has_labels and (grid.frame.is_closed or grid.cut <= MAX_CUT * len(grid.fragments))


def is_regular(grid: Grid) -> bool:
    """Whether its cells are rectangles in common rows, and no line runs through a word."""
    places = defaultdict(list)
    rows_used, columns = {row for row, _ in grid.contents}, grid.columns
    for (row, column), cell in grid.merged.items():
        if row in rows_used and column in columns:
            places[cell].append((row, column))
    tops = sorted(grid.ys[row] for row in rows_used)
    is_staggered = any(below - top < 0.7 * type_size(grid.fragments) for top, below in pairwise(tops))
    return not grid.cut and not is_staggered and all(_is_rectangle(places[cell]) for cell in grid.contents)


def _is_rectangle(places: list[Place]) -> bool:
    return len(places) == len({row for row, _ in places}) * len({column for _, column in places})


def has_joined_headings(grid: Grid) -> bool:
    """Whether a cell over several columns has a word over each, where their lines are missing."""
    for (row, column), held in grid.contents.items():
        width = sum(grid.merged[row, at] == (row, column) for at in grid.columns)
        if width > 2 and any(len(line.cells) >= width for line in table_lines(rows(held))):
            return True
    return False


def is_partly_ruled(grid: Grid) -> bool:
    """Whether it has more columns or more rows than its lines mark."""
    gapped: dict[int, int] = defaultdict(int)
    bands: dict[int, list[list[Fragment]]] = defaultdict(list)
    for (row, column), held in sorted(grid.contents.items()):
        bands[row].append(held)
        lines = [line.cells for line in table_lines(rows(held)) if len(line.cells) > 1]
        gapped[column] += sum(all(_stands_alone(cell.text) for cell in cells) for cells in lines)
    return any(count > 1 for count in gapped.values()) or any(
        _holds_several_rows(cells, len(bands)) for cells in bands.values()
    )


def _stands_alone(text: str) -> bool:
    """Whether it is a result, and no part of a list of them."""
    return is_result(text) and not text.endswith(("/", ","))


def _holds_several_rows(cells: list[list[Fragment]], bands: int) -> bool:
    """Whether the cells between two level lines have several labels, each with its values beside it."""
    labels, *others = cells
    values = [fragment for cell in others for fragment in cell]
    starts = [
        line
        for line in rows(labels)
        if not line[0].text[0].islower() and any(abs(one.baseline - line[0].baseline) < 1 for one in values)
    ]
    are_rolls = all(len(fragment.text) <= 8 and any(map(str.isdigit, fragment.text)) for fragment in labels)
    has_results = any(sum(_stands_alone(one.text) for one in cell) > max(1, len(cell) / 2) for cell in others)
    are_figures = all(one.text.isdecimal() for one in values)
    is_heading = is_emphasised([fragment.text for fragment in labels + values]) and not are_figures
    is_whole_body = (
        bands <= 3
        and sum(not line[0].text[0].islower() for line in rows(labels)) > 2
        and len(rows(values)) > 2
    )
    return not is_heading and ((len(starts) > 1 and (are_rolls or has_results)) or is_whole_body)


def are_callouts(rows: list[list[str]]) -> bool:
    """Boxes of prose that touch each other. As a table they have no headings and merged cells throughout."""
    prose = [cell for row in rows for cell in row if len(cell) > MIN_CALLOUT_CHARS]
    is_merged = len(prose) - len(set(prose)) > len(rows) * len(rows[0]) / 4
    return is_merged and len(rows[0][0]) > MIN_CALLOUT_CHARS and not is_emphasised(rows[0])
