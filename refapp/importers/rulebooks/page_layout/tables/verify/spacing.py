"""Whether the cells of a table agree with the spaces between its words."""

from collections.abc import Iterator
from itertools import pairwise

from refapp.importers.rulebooks.heading_rows import has_heading_row
from refapp.importers.rulebooks.page_layout.model import Fragment, merged_spans, rows
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.text.cells import MAX_WRAP_STEP, NARROW_GAP, is_marker
from refapp.importers.rulebooks.page_layout.tables.text.columns import ALIGNED

MIN_TRACK_SPACE = 3  # in ems, for each row; the rows of a table of numbers are closer
MIN_TAB = 3  # in ems; few spaces of justified lines are so wide


def keeps_to_spacing(table: PageTable) -> bool:
    faults = (
        _joins_rows,
        _joins_columns,
        _mixes_columns,
        _takes_in_prose,
        _cuts_phrase,
        _splits_column,
        _is_track,
    )
    return not any(fault(table) for fault in faults)


def _joins_rows(table: PageTable) -> bool:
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


def _joins_columns(table: PageTable) -> bool:
    """Whether a gap that is wider than a space runs down a column, where no lines say that it is one."""
    for column in [] if table.is_ruled else table.columns:
        lines = [[word for one in line for word in one.words] for cell in column for line in rows(cell)]
        lines = [line for line in lines if line and line[0].text != "=" and not is_marker(line[0].text)]
        words = [(word.left, word.right) for line in lines for word in line]
        for (_, end), (start, _) in pairwise(merged_spans(words, NARROW_GAP * table.size)):
            if sum(line[0].left < end and start < line[-1].right for line in lines) > 1:
                return True
    return False


def _mixes_columns(table: PageTable) -> bool:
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


def _takes_in_prose(table: PageTable) -> bool:
    """Whether a line of a value starts at the table's left side, as a paragraph's does."""
    left = min(one.left for one in table.fragments) + table.size / 2
    has_labels = any(row[0] for row in table.cells)
    return has_labels and any(one.left < left and one.words for cell in table.values for one in cell)


def _cuts_phrase(table: PageTable) -> bool:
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


def _splits_column(table: PageTable) -> bool:
    """Whether a column has nothing but a heading, or lacks one between two others, and no lines mark it."""
    if table.is_ruled or not has_heading_row(table.rows):
        return False
    headings, *body = table.rows
    headed = [index for index, heading in enumerate(headings) if heading]
    is_empty = not all(map(any, zip(*(row[:-1] for row in body), strict=True)))  # the last may be for notes
    return is_empty or any(after - before > 1 for before, after in pairwise(headed))


def _is_track(table: PageTable) -> bool:
    """Numbered boxes with room for a counter."""
    numbers = sum(one.text.isdecimal() for one in table.fragments)
    is_roomy = table.box.height / len(table.rows) > MIN_TRACK_SPACE * table.size
    return numbers > 0.9 * len(table.fragments) and is_roomy
