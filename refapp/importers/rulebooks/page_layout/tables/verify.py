"""Holds a rebuilt table against its page, whichever finder made it. One that fails is shown as a picture."""

import re
from collections.abc import Iterator
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.heading_rows import has_heading_row
from refapp.importers.rulebooks.long_tables import FOOT, unfinished_cells
from refapp.importers.rulebooks.page_layout.model import Fragment, Page, Shape, merged_spans, rows
from refapp.importers.rulebooks.page_layout.tables.art import small_art
from refapp.importers.rulebooks.page_layout.tables.confidence import is_sound
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.pictures import is_piece
from refapp.importers.rulebooks.page_layout.tables.text.cells import MAX_WRAP_STEP, NARROW_GAP, is_marker
from refapp.importers.rulebooks.page_layout.tables.text.columns import ALIGNED

MIN_TRACK_SPACE = 3  # in ems, for each row; the rows of a table of numbers are closer
MIN_TAB = 3  # in ems; few spaces of justified lines are so wide
MAX_BARE_CHARS = 40  # a longer line is prose, and a picture beside prose is a figure
MAX_MARGIN = 3  # in ems; an upright line that runs further past both ends of a table is the page's

_WORD = re.compile(r"\w+")


def is_verified(table: PageTable, page: Page) -> bool:
    """OCR may misread any figure, so a scan's tables never are."""
    is_scan = page.sheet is not None and page.sheet.is_scan
    if is_scan or not table.is_clear or not is_sound(table.rows, table.is_ruled):
        return False
    return not any(fault(table, page) for fault in _FAULTS)


def _loses_words(table: PageTable, page: Page) -> bool:
    """Whether a word within it is in no cell."""
    if any(table.box.holds(one.box) and one.words for one in table.others(page)):
        return True
    shown = set(_WORD.findall(" ".join(cell for row in table.rows for cell in row)))
    words = {word.text for one in table.fragments for word in one.words if word.text.isalnum()}
    # A word in two types is two here and one there, so those are looked for as parts.
    return any(all(word not in other for other in shown) for word in words - shown)


def _loses_art(table: PageTable, page: Page) -> bool:
    """Whether a picture or a drawn word within it is in no cell."""
    if any(len(one.text) > MAX_BARE_CHARS for one in table.fragments):
        return False
    art = small_art(page, table.box, table.size)
    icons = [one.box.grown(2, 3 * one.size) for cell in table.filled_cells for one in cell if not one.words]
    read = icons + [one.box.grown(2) for one in table.fragments]
    return any(not any(box.holds(drawn) for box in read) for drawn in art)


def _has_line_in_cell(table: PageTable, page: Page) -> bool:
    """Whether a drawn line runs through a cell's words, or between its lines and is no underline."""
    levels, uprights = _rulings(table, page)
    em = table.size
    for cell in table.filled_cells:
        boxes = [one.box for one in cell if one.words]
        for box in boxes:
            if any(_runs_through(line, box.grown(-em / 2, 0)) for line in uprights):
                return True
        if len(boxes) > 1:
            around = bounds(boxes).grown(em / 2, -em / 2).transposed()
            if any(_runs_through(line.transposed(), around) for line in levels):
                return True
    return False


def _runs_through(upright: Box, box: Box) -> bool:
    return box.left < upright.x < box.right and upright.top < box.top and box.bottom < upright.bottom


def _has_line_in_column(table: PageTable, page: Page) -> bool:
    """Whether an upright line stands among the cells of a column, as in a tree or on a form."""
    if table.is_ruled:
        return False
    uprights = [line for line in _rulings(table, page)[1] if line.height > table.size / 2]
    spans = [bounds(one.box for cell in column for one in cell) for column in table.columns if column]
    return any(span.grown(-table.size / 2, 0).holds(line) for line in uprights for span in spans)


def _rulings(table: PageTable, page: Page) -> tuple[list[Box], list[Box]]:
    """The level lines and the upright ones that touch it."""
    lines = [box for shape, box in page.drawings if shape is Shape.RULING and box.touches(table.box)]
    around = table.box.grown(MAX_MARGIN * table.size)
    uprights = [line for line in lines if line.width < line.height and not _runs_through(line, around)]
    return [line for line in lines if line.width > line.height], uprights


def _has_walls_going_on(table: PageTable, page: Page) -> bool:
    """Whether a line between its columns runs on above or below it, with words on both sides."""
    reach = table.box.grown(0, 2 * table.size)
    near = [one.box for one in table.others(page) if reach.holds(one.box)]
    for line in _rulings(table, page)[1] if near else ():
        beside = [box for box in near if line.top < box.y < line.bottom]
        if any(box.right < line.x for box in beside) and any(line.x < box.left for box in beside):
            return True
    return False


def _joins_rows(table: PageTable, page: Page) -> bool:
    """Whether a label and a value go on at one height, after more space than a wrapped line has."""
    for label, *values in table.cells:
        for start in _after_space(label):
            others = (baseline for cell in values if cell is not label for baseline in _after_space(cell))
            if any(abs(baseline - start) < table.size / 4 for baseline in others):
                return True
    return False


def _after_space(cell: list[Fragment]) -> Iterator[float]:
    for (above, *_), (below, *_) in pairwise(rows([one for one in cell if one.words])):
        if below.baseline - above.baseline > MAX_WRAP_STEP * max(above.size, below.size):
            yield below.baseline


def _joins_columns(table: PageTable, page: Page) -> bool:
    """Whether a gap that is wider than a space runs down a column, where no lines say that it is one."""
    for column in [] if table.is_ruled else table.columns:
        lines = [[word for one in line for word in one.words] for cell in column for line in rows(cell)]
        lines = [line for line in lines if line and line[0].text != "=" and not is_marker(line[0].text)]
        words = [(word.left, word.right) for line in lines for word in line]
        for (_, end), (start, _) in pairwise(merged_spans(words, NARROW_GAP * table.size)):
            if sum(line[0].left < end and start < line[-1].right for line in lines) > 1:
                return True
    return False


def _mixes_columns(table: PageTable, page: Page) -> bool:
    """Whether values of several lines have a second column within them, so that their lines are shuffled."""
    seconds = []
    for cell in table.values:
        lines = rows([one for one in cell if one.words])
        for line in lines if len(lines) > 1 else ():
            seconds += [one for before, one in pairwise(line) if one.left - before.right > MIN_TAB * one.size]
    # The last words of justified lines end together too.
    pairs = pairwise(sorted(seconds, key=lambda one: one.left))
    return any(
        other.left - one.left < 1 and abs(other.right - one.right) > table.size for one, other in pairs
    )


def _takes_in_prose(table: PageTable, page: Page) -> bool:
    """Whether a line of a value starts at the table's left side, as a paragraph's does."""
    left = min(one.left for one in table.fragments) + table.size / 2
    return any(one.left < left and one.words for cell in table.values for one in cell) and bool(
        table.columns[0]
    )


def _cuts_phrase(table: PageTable, page: Page) -> bool:
    """Whether two cells are only a space apart, and the second is not set as its column is."""
    columns = table.columns
    for row in table.cells:
        for (before, cell), column in zip(pairwise(row), columns[1:], strict=True):
            if not cell or cell is before or not _is_one_phrase(before, cell[0]):
                continue
            if not any(_is_in_line(cell[0], other[0]) for other in column if other is not cell):
                return True
    return False


def _is_one_phrase(before: list[Fragment], after: Fragment) -> bool:
    ends = [one.words[-1] for one in before if one.words and abs(one.baseline - after.baseline) < 1]
    spaces = [word.left - previous.right for previous, word in pairwise(after.words) if not word.attached]
    widest = max([NARROW_GAP * after.size, *(space + 0.1 for space in spaces[:1])])
    return any(
        start.left - end.right < widest and end.type == start.type
        for end in ends
        for start in after.words[:1]
    )


def _is_in_line(one: Fragment, other: Fragment) -> bool:
    offsets = one.left - other.left, one.box.x - other.box.x, one.right - other.right
    return min(map(abs, offsets)) < ALIGNED * one.size


def _splits_column(table: PageTable, page: Page) -> bool:
    """Whether a column has nothing but a heading, or lacks one between two others, and no lines mark it."""
    if table.is_ruled or not has_heading_row(table.rows):
        return False
    headings, *body = table.rows
    headed = [index for index, heading in enumerate(headings) if heading]
    is_empty = not all(map(any, zip(*(row[:-1] for row in body), strict=True)))  # the last may be for notes
    return is_empty or any(after - before > 1 for before, after in pairwise(headed))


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


def _stops_short(table: PageTable, page: Page) -> bool:
    """Whether a cell of its last row stops in mid-sentence, though the page has room for more."""
    is_at_foot = page.sheet is not None and table.box.bottom > FOOT * page.sheet.height
    return not table.is_ruled and not is_at_foot and bool(unfinished_cells(table.rows[-1]))


def _is_track(table: PageTable, page: Page) -> bool:
    """Numbered boxes with room for a counter."""
    numbers = sum(one.text.isdecimal() for one in table.fragments)
    is_roomy = table.box.height / len(table.rows) > MIN_TRACK_SPACE * table.size
    return numbers > 0.9 * len(table.fragments) and is_roomy


_FAULTS = (
    _loses_words,
    _loses_art,
    _has_line_in_cell,
    _has_line_in_column,
    _has_walls_going_on,
    _joins_rows,
    _joins_columns,
    _mixes_columns,
    _takes_in_prose,
    _cuts_phrase,
    _splits_column,
    _joins_tables,
    _stops_short,
    _is_track,
    is_piece,
)
