"""Whether lines that share their gaps are a table, and whether its cells can be trusted."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.heading_rows import one_heading_row
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import (
    Fragment,
    Page,
    rows,
    touching_groups,
    wrapped_text,
)
from refapp.importers.rulebooks.page_layout.tables.contents import is_contents
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.text.cells import TableLine, table_lines
from refapp.importers.rulebooks.page_layout.tables.text.columns import ALIGNED, FEW_ROWS, MOST
from refapp.importers.rulebooks.page_layout.tables.text.grid import TextGrid
from refapp.importers.rulebooks.page_layout.tables.text.rows import rows_of
from refapp.importers.rulebooks.paragraphs import LIST_LABEL
from refapp.importers.rulebooks.styled_text import lead

MAX_LABEL_CHARS = 60  # a table has a column whose cells are mostly shorter; prose side by side has none
SIDE_LABEL_REACH = 5  # in ems, to the left of the labels of the rows
SAME_SPACE = 0.15  # in ems; the spaces of a justified line differ by less

_BULLET = re.compile(r"\D{1,2}")  # whatever stands before every item, as the letter O may


@dataclass(slots=True, kw_only=True)
class TextTable(PageTable):
    grid: TextGrid


def text_table(lines: list[TableLine], page: Page) -> TextTable | None:
    """The table that the lines make, if they are one."""
    found = _plain_table(lines, page)
    if found and not found.is_clear and len(found.grid.columns) > 2:
        return _with_shared_labels(found, page) or found
    return found


def _with_shared_labels(table: TextTable, page: Page) -> TextTable | None:
    """Read again without its first column, in case each label there is centred beside several rows."""
    edge = table.grid.columns.edges[0]
    values = [one for one in table.fragments if one.right > edge]
    inner = _plain_table(table_lines(rows(values)), page)
    if not inner or not inner.is_clear or any(one.left < edge for one in values):
        return None
    places = [bounds(one.box for cell in row for one in cell) for row in inner.cells]
    corner = [one for one in table.fragments if one.right <= edge and one.box.y < places[0].top]
    labels = _labels_of_rows(
        [one for one in table.fragments if one not in corner and one.right <= edge], places
    )
    if not labels:
        return None
    texts = [wrapped_text(label) if label else "" for label in [corner, *labels]][-len(inner.rows) :]
    return replace(
        table,
        rows=[[text, *row] for text, row in zip(texts, inner.rows, strict=True)],
        cells=[[label, *row] for label, row in zip(labels, inner.cells, strict=True)],
        is_clear=True,
    )


def _labels_of_rows(fragments: list[Fragment], places: list[Box]) -> list[list[Fragment]]:
    """The label of each row, if the rows fall into groups that each have one at their middle."""
    found: list[list[Fragment]] = []
    for group in sorted(touching_groups([one.box.grown(0, one.size / 4) for one in fragments], 0), key=min):
        label, first = [fragments[index] for index in group], len(found)
        middle = bounds(one.box for one in label).y
        offsets = [abs((places[first].top + last.bottom) / 2 - middle) for last in places[first:]]
        if not offsets or min(offsets) > ALIGNED * label[0].size:
            return []
        found += [label] * (offsets.index(min(offsets)) + 1)
    return found if len(found) == len(places) else []


def _plain_table(lines: list[TableLine], page: Page) -> TextTable | None:
    grid = TextGrid(lines, page.drawings)
    if (
        len(grid.columns) < 2
        or not grid.lines_up
        or _is_justified(grid)
        or _are_run_in(grid)
        or is_contents(lines, page)
    ):
        return None
    found, cells = rows_of(grid)
    if len(found) < 2 or _is_running_text(found, grid.is_headed) or _are_rules(found):
        return None
    has_labels = any(row[0].endswith(":") for row in found)
    is_marked = has_labels or grid.has_results or grid.is_headed or bool(grid.floors)
    # Two rows may agree by chance, as the labels round a picture do. Without a page, that picture is unseen.
    if len(found) == 2 and not (is_marked and (page.sheet or has_labels or len(grid.columns) > 2)):
        return None
    are_labels = not is_marked and grid.columns[0].stop is None
    # Where the widths of words are only estimates, an empty cell may be one that ran into its neighbour.
    is_guessed = not page.sheet and len(grid.columns) > 2 and not all(map(all, found[1:]))
    fragments = [fragment for line in lines for fragment in line.fragments]
    is_doubtful = grid.is_doubtful or are_labels or is_guessed or _are_lists(grid, found)
    return TextTable(grid.box, found, cells, fragments, is_ruled=False, is_clear=not is_doubtful, grid=grid)


def _are_lists(grid: TextGrid, found: list[list[str]]) -> bool:
    """Lists side by side, whose lines have nothing to do with each other."""
    is_even = grid.is_full and (grid.has_results or len(found) > 2 * FEW_ROWS)
    has_terms = all(lead(row[0]) and not lead(row[1]) for row in found)
    return grid.is_stored_by_column and not (is_even or has_terms)


def with_side_label(found: TextTable, page: Page) -> TextTable:
    """Words that run up beside the labels of the rows, such as "Die", go into the empty corner."""
    box = found.grid.box
    beside = box._replace(left=box.left - SIDE_LABEL_REACH * found.grid.lines[0].size, right=box.left)
    labels = [fragment for fragment in page.fragments if fragment.rise and beside.holds(fragment.box)]
    (corner, *headings), *others = found.rows
    if corner or not labels:
        return found
    return replace(
        found,
        rows=[one_heading_row([[wrapped_text(labels), *headings]]), *others],
        fragments=found.fragments + labels,
    )


def _is_running_text(found: list[list[str]], is_headed: bool) -> bool:
    """Prose side by side, or the items of a list."""
    lengths = [sorted(len(cell) for cell in column if cell) for column in zip(*found, strict=True)]
    is_prose = all(column[len(column) * 2 // 3] > MAX_LABEL_CHARS for column in lengths if column)
    items = sum(bool(LIST_LABEL.fullmatch(row[0] + " ")) for row in found)
    label, *others = {row[0] for row in found if row[0]} or {""}
    is_bulleted = len(found[0]) == 2 and not others and bool(_BULLET.fullmatch(label))
    return is_prose or is_bulleted or (not is_headed and items > len(found) / 2)


def _are_rules(found: list[list[str]]) -> bool:
    """Prose with its numbered headings in the margin."""
    return len(found[0]) == 2 and any(
        opens_rule(lead(label)) and len(text) > MAX_LABEL_CHARS for label, text in found
    )


def _are_run_in(grid: TextGrid) -> bool:
    """Whether they are paragraphs that start with a title: one space follows each, wherever it ends."""
    pairs = [line.cells for line in grid.lines if len(line.cells) > 1]
    gaps = [text.left - title.right for title, text, *_ in pairs]
    starts = [text.left for _, text, *_ in pairs]
    slack = ALIGNED * grid.lines[0].size
    return len(grid.columns) == 2 and max(gaps) - min(gaps) < slack and max(starts) - min(starts) > 2 * slack


def _is_justified(grid: TextGrid) -> bool:
    """Whether they are prose with wide spaces: words that run from margin to margin."""
    lines = grid.lines
    if _has_stretched_spaces(lines):
        return True
    if len(lines) > 2 and all(
        column.stop is not None and column.count > MOST * len(lines) for column in grid.columns.all
    ):
        return False
    margin = max(line.cells[-1].right for line in lines)
    measured = [line for line in lines if line.fragments[0].face]
    full = [line for line in measured if margin - line.cells[-1].right < 0.1 * line.size]
    gaps = [after.left - before.right for line in lines for before, after in pairwise(line.cells)]
    is_wordy = not any(line.cells[-1].is_result for line in full)
    return len(full) >= max(2, len(lines) - 1) and is_wordy and max(gaps) < 2.5 * lines[0].size


def _has_stretched_spaces(lines: list[TableLine]) -> bool:
    """Whether each line has one width for all its spaces, however wide, and that width is its own."""
    slack = SAME_SPACE * lines[0].size
    margin = max(line.cells[-1].right for line in lines)
    gapped = [line for line in lines if len(line.cells) > 1]
    widths = []
    for line in gapped:
        words = [word for fragment in line.printed[0] for word in fragment.words]
        spaces = [word.left - before.right for before, word in pairwise(words) if not word.attached]
        is_even = len(spaces) > 1 and max(spaces) - min(spaces) < slack
        if is_even and margin - words[-1].right < slack and not line.cells[-1].is_result:
            widths.append(spaces[0])
    return len(widths) > max(1, len(gapped) / 2) and max(widths) - min(widths) > slack
