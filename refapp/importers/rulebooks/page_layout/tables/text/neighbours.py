"""Whether the line just above or below a table is more of that table."""

import re
from itertools import pairwise
from statistics import median

from refapp.importers.rulebooks.heading_rows import emphasis_of
from refapp.importers.rulebooks.long_tables import MIN_LINE_CHARS
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.tables.text.cells import (
    MAX_WRAP_STEP,
    TAB_SLACK,
    Cell,
    TableLine,
    is_result,
)
from refapp.importers.rulebooks.page_layout.tables.text.columns import ALIGNED, CENTRED, Columns, Cuts
from refapp.importers.rulebooks.paragraphs import BULLET, LIST_LABEL, ends_sentence

SAME_STEP = 1.2  # a step that is no more than this multiple of the table's own does not set a line apart
SAME_SIZE = 0.06  # type that differs by a smaller share is of one size
MAX_OVERHANG = 3  # in ems; a label may stand so far left of the others, and a value twice as far right
MAX_INDENT = 2  # in ems, of the second line of a cell
MAX_HEADING_STEP = 2.2  # in ems, from the headings to the first row
LOOK_BACK = 10  # a line is compared with so many of the table's, which keeps a long table quick

_REFERENCES = re.compile(r"\d+\.\d[\d.,–\- ]*")  # the numbers of some rules, with no text


def is_more_of(line: TableLine, table: list[TableLine], columns: Columns) -> bool:
    """Whether it keeps to the table's spacing, its columns and its type."""
    is_above, near = line.box.y < table[0].box.y, _nearest_first(table, line)
    if not _keeps_spacing(line, near) or _is_note_or_item(line.cells[0], near[0].cells[0]):
        return False
    # A title or a line of prose may have a space just where two columns part.
    may_be_row = _starts_like_a_row(line, near, columns) or (not is_above and len(columns) > 2)
    cells = columns.cells_of(line, Cuts.LIKELY if may_be_row else Cuts.WIDE)
    places = [columns.covered(cell) for cell in cells]
    if (
        not _is_within(line, columns)
        or any(len(place) > 1 for place in places)
        or len(set(places)) < len(places)
    ):
        return False
    if len(cells) > 1:
        in_line = sum(columns[place[0]].is_in_line(cell) for cell, place in zip(cells, places, strict=True))
        is_heading = is_above and line.is_emphasised and not table[0].is_emphasised
        is_title = line.size > 1.2 * near[0].size and len(cells) < len(columns)
        is_row = in_line > len(columns) / 2 or (in_line == len(cells) and not is_above)
        if in_line < len(cells) and len(cells) > len(columns.cells_of(line, Cuts.WIDE)):
            return False
        if not is_title and (is_row or (is_heading and len(cells) > len(columns) / 2)):
            return True
    nearest = {columns.covered(cell): cell for other in reversed(near) for cell in columns.cells_of(other)}
    pairs = zip(cells, places, strict=True)
    if not all(place in nearest and _is_set_like(cell, nearest[place]) for cell, place in pairs):
        return False
    if is_above:
        return _is_top_of_heading(line, table[0], columns) or (len(cells) > 1 and table[0].is_emphasised)
    is_label = table[-1].step_to(line) < MAX_WRAP_STEP and not ends_sentence(cells[0].text)
    return is_label or places[0].start > 0


def may_be_more_of(line: TableLine, table: list[TableLine], columns: Columns) -> bool:
    """Whether it seems to belong to the table, though it may have no clear place there."""
    near = _nearest_first(table, line)
    first, last = line.cells[0], line.cells[-1]
    is_below = line.box.y > table[0].box.y
    if not _is_within(line, columns):
        return False
    are_headings = line.is_emphasised and len(line.cells) >= len(columns) and not table[0].is_emphasised
    if are_headings and not is_below and line.step_to(table[0]) < MAX_HEADING_STEP:
        return True
    if not _keeps_spacing(line, near):
        return False
    if is_below and last.goes_on and _is_unfinished(near[0].cells[-1]):
        return True
    if not is_below and is_value_line(line, table, columns):
        return True
    has_cells = len(line.cells) > 2 and line.size < 1.2 * near[0].size
    is_row = has_cells and not _is_note_or_item(first, near[0].cells[0])
    return is_row or _starts_like_a_row(line, near, columns) or is_more_of(line, table, columns)


def is_value_line(line: TableLine, table: list[TableLine], columns: Columns) -> bool:
    """Whether it stands above the table as the second line of a cell in the last column would."""
    cell, stop = line.cells[0], columns[-1].stop
    is_at_stop = stop is not None and abs(cell.left - stop) < TAB_SLACK * cell.size
    return is_at_stop and cell.goes_on and _keeps_spacing(line, table[:LOOK_BACK])


def _is_unfinished(cell: Cell) -> bool:
    return len(cell.text) >= MIN_LINE_CHARS and not ends_sentence(cell.text)


def _nearest_first(table: list[TableLine], line: TableLine) -> list[TableLine]:
    return table[:LOOK_BACK] if line.box.y < table[0].box.y else table[-LOOK_BACK:][::-1]


def _is_within(line: TableLine, columns: Columns) -> bool:
    """A line of the last column may be of any length."""
    reach, last = MAX_OVERHANG * line.size, line.cells[-1]
    is_last_column = abs(last.left - columns[-1].left) < ALIGNED * line.size
    ends_in_time = is_last_column or last.right < columns[-1].right + 2 * reach
    return columns[0].left - reach < line.cells[0].left and ends_in_time


def _starts_like_a_row(line: TableLine, near: list[TableLine], columns: Columns) -> bool:
    """Whether it has a roll or a modifier where all the rows have theirs, though no gap may follow it."""
    first, label = line.cells[0], next((one for one in near if len(one.cells) > 1), near[0]).cells[0]
    word = first.text.partition(" ")[0].rstrip(",")
    has_figure = is_result(word) and any(map(str.isdigit, word)) and not _is_note_or_item(first, label)
    is_alike = abs(first.left - label.left) < line.size and line.size == near[0].size
    return columns[0].has_results and label.is_result and has_figure and is_alike


def _keeps_spacing(line: TableLine, near: list[TableLine]) -> bool:
    """Wrapped lines are closer than rows, so it is the table's longer steps that count."""
    steps = sorted(_step(one, other) for one, other in pairwise(near))
    if not steps:
        return False
    usual = steps[len(steps) * 3 // 4]
    in_order = sorted(near, key=lambda one: one.box.top)
    to_rows = [_step(above, below) for above, below in pairwise(in_order) if len(below.cells) > 1]
    if len(line.cells) > 1 and to_rows:
        usual = max(usual, median(to_rows))
    return _step(line, near[0]) <= SAME_STEP * usual


def _step(one: TableLine, other: TableLine) -> float:
    """In points, since a title's larger type would make its step in ems seem short."""
    above, below = sorted((one, other), key=lambda line: line.printed[0][0].baseline)
    return above.step_to(below) * below.size


def _is_note_or_item(first: Cell, label: Cell) -> bool:
    """Whether a line starts with a footnote's sign, a bullet or a rule's number, unlike the table's."""
    text = first.text
    is_marked = text[0] in "*†‡" or BULLET.match(text) or LIST_LABEL.match(text + " ") or opens_rule(text)
    is_like_label = text[0] == label.text[0] and not text[0].isalnum()
    are_references = all(_REFERENCES.fullmatch(cell.text) for cell in (first, label))
    return bool(is_marked) and not (is_like_label or are_references)


def _is_set_like(cell: Cell, other: Cell) -> bool:
    offsets = cell.left - other.left, cell.centre - other.centre, cell.right - other.right
    is_indented = cell.baseline > other.baseline and 0 < cell.left - other.left < MAX_INDENT * cell.size
    is_in_line = is_indented or min(map(abs, offsets)) < cell.size / 2
    is_same_size = abs(cell.size / other.size - 1) < SAME_SIZE
    return is_in_line and is_same_size and emphasis_of(cell.text) == emphasis_of(other.text)


def _is_top_of_heading(line: TableLine, top: TableLine, columns: Columns) -> bool:
    """A caption that is centred over a scale of rolls or odds is not."""
    cell = line.cells[0]
    middles = [(first.left + columns[-1].right) / 2 for first in columns.all[:2]]
    is_over_scale = sum(heading.is_result for heading in top.cells) > len(top.cells) / 2
    is_caption = is_over_scale and any(abs(cell.centre - x) < CENTRED * cell.size for x in middles)
    is_over_headings = top.is_emphasised or columns.covered(top.cells[0]).start > 0
    is_close = line.step_to(top) < MAX_WRAP_STEP
    return is_over_headings and is_close and not is_caption and not ends_sentence(cell.text)
