"""Whether the cells of a table agree with the lines, stripes and pictures that its page draws."""

from bisect import bisect
from functools import cache
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.page_layout.model import Page, Shape, merged_spans
from refapp.importers.rulebooks.page_layout.tables.art import small_art
from refapp.importers.rulebooks.page_layout.tables.lattice.frames import SNAP
from refapp.importers.rulebooks.page_layout.tables.model import PageTable

MAX_BARE_CHARS = 40  # a longer line is prose, and a picture beside prose is a figure
MAX_MARGIN = 3  # in ems; an upright line that runs further past both ends of a table is the page's
MIN_GUTTER = 0.5  # in ems; the halves of a double line are closer
MIN_BLANK_COLUMN = 2.5  # in ems; a narrower strip is a gutter, even if the lines of the rows cross it


def keeps_to_drawings(table: PageTable, page: Page) -> bool:
    reach = table.box.grown(0, table.size / 2)
    lines = [box for shape, box in page.drawings if shape is Shape.RULING and box.touches(reach)]
    around = table.box.grown(MAX_MARGIN * table.size)
    levels = [line for line in lines if line.width > line.height]
    uprights = [line for line in lines if line.width < line.height and not _runs_through(line, around)]
    return not (
        _has_line_in_cell(table, levels, uprights)
        or _has_line_in_column(table, uprights)
        or _has_walls_going_on(table, uprights, page)
        or _loses_art(table, page)
        or _joins_tables(table, page)
        or _spans_gutter(table, levels, uprights)
    )


def _loses_art(table: PageTable, page: Page) -> bool:
    """Whether a picture or a drawn word within it is in no cell."""
    if any(len(one.text) > MAX_BARE_CHARS for one in table.fragments):
        return False
    art = small_art(page, table.box, table.size)
    icons = [one.box.grown(2, 3 * one.size) for cell in table.filled_cells for one in cell if not one.words]
    read = icons + [one.box.grown(2) for one in table.fragments]
    return any(not any(box.holds(drawn) for box in read) for drawn in art)


def _has_line_in_cell(table: PageTable, levels: list[Box], uprights: list[Box]) -> bool:
    """Whether a line runs through a cell's words, or between its lines and is no underline."""
    margin = table.size / 2
    cells = [[one.box for one in cell if one.words] for cell in table.filled_cells]
    words = [box.grown(-margin, 0) for cell in cells for box in cell]
    wrapped = [bounds(cell).grown(margin, -margin).transposed() for cell in cells if len(cell) > 1]
    return _cut_any(uprights, words) or _cut_any([line.transposed() for line in levels], wrapped)


def _cut_any(uprights: list[Box], boxes: list[Box]) -> bool:
    lines = sorted(uprights, key=lambda line: line.x)
    xs = [line.x for line in lines]
    return any(
        _runs_through(line, box)
        for box in boxes
        for line in lines[bisect(xs, box.left) : bisect(xs, box.right)]
    )


def _runs_through(upright: Box, box: Box) -> bool:
    return box.left < upright.x < box.right and upright.top < box.top and box.bottom < upright.bottom


def _has_line_in_column(table: PageTable, uprights: list[Box]) -> bool:
    """Whether an upright line stands among the cells of a column, as in a tree or on a form."""
    if table.is_ruled:
        return False
    uprights = [line for line in uprights if line.height > table.size / 2]
    spans = [bounds(one.box for cell in column for one in cell) for column in table.columns if column]
    return any(span.grown(-table.size / 2, 0).holds(line) for line in uprights for span in spans)


def _has_walls_going_on(table: PageTable, uprights: list[Box], page: Page) -> bool:
    """Whether a line between its columns runs on above or below it, with words on both sides."""
    reach = table.box.grown(0, 2 * table.size)
    near = [one.box for one in table.others(page) if reach.holds(one.box)]
    walls = {round(line.x) for line in uprights if table.box.holds(line) or line.height > table.box.height}
    for line in uprights if near else ():
        beside = [box for box in near if line.top < box.y < line.bottom]
        if round(line.x) in walls and beside and bounds(beside).left < line.x < bounds(beside).right:
            return True
    return False


def _joins_tables(table: PageTable, page: Page) -> bool:
    """Whether its stripes and lines all break off at one place, with several columns on each side."""
    inner = table.box.grown(0, -table.size / 2)
    marks = [box for shape, box in page.drawings if shape in (Shape.FILL, Shape.RULING) and inner.holds(box)]
    spans = merged_spans([(box.left, box.right) for box in marks], table.size / 4)
    middles = [cells[0][0].box.x for cells in table.columns if cells]
    counts = [sum(left < x < right for x in middles) for left, right in spans]
    # Ruled halves whose rows agree read well enough side by side.
    has_tall_cells = any(
        cell and cell is below for pair in pairwise(table.cells) for cell, below in zip(*pair, strict=True)
    )
    is_parted = sum(count > 1 for count in counts) > 1 and sum(counts) == len(middles)
    return is_parted and (has_tall_cells or not table.is_ruled)


def _spans_gutter(table: PageTable, levels: list[Box], uprights: list[Box]) -> bool:
    """Whether neighbouring cells stand in two frames, with a blank strip between them that is no column."""
    headings = table.rows[0]
    if all(headings) and all(headings.count(heading) > 1 for heading in headings):
        return False  # one long table, printed in parts under the same headings
    inner = table.box.grown(0, -table.size / 2)
    floors = [line for line in levels if inner.top < line.y < inner.bottom]
    for left, right in _blank_strips(table, uprights):
        is_narrow = right - left < MIN_BLANK_COLUMN * table.size
        crossing = [line.y for line in floors if line.left - 1 < (left + right) / 2 < line.right + 1]
        for y in {line.y for line in floors if min(abs(line.right - left), abs(line.left - right)) < SNAP}:
            # The side of an icon's frame does not go on into the next row.
            goes_on = {left, right} <= _walls_at(y - SNAP, uprights) & _walls_at(y + SNAP, uprights)
            if goes_on and (is_narrow or all(abs(y - other) > SNAP for other in crossing)):
                return True
    return False


def _blank_strips(table: PageTable, uprights: list[Box]) -> set[tuple[int, int]]:
    """The left and right sides of the spaces that two upright lines enclose between neighbouring cells."""
    strips = set()
    walls_at = cache(lambda y: _walls_at(y, uprights))
    for row in table.cells if uprights else ():
        for before, after in pairwise(row):
            if not before or not after:
                continue
            first, second = (bounds(one.box for one in cell) for cell in (before, after))
            walls = [x for x in walls_at(first.y) & walls_at(second.y) if first.right < x < second.left]
            if walls and max(walls) - min(walls) > MIN_GUTTER * table.size:
                strips.add((min(walls), max(walls)))
    return strips


def _walls_at(y: float, uprights: list[Box]) -> set[int]:
    """Where upright lines pass a height. Their pieces may stop a point short of each other."""
    return {round(line.x) for line in uprights if line.top - 1 < y < line.bottom + 1}
