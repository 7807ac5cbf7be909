"""Whether a table holds all the words that belong to it."""

import re
from collections import Counter
from itertools import pairwise

from refapp.importers.rulebooks.heading_rows import is_emphasised
from refapp.importers.rulebooks.long_tables import FOOT, unfinished_cells
from refapp.importers.rulebooks.page_layout.insets import without_side_labels
from refapp.importers.rulebooks.page_layout.model import Page, Shape, rows
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.pictures import (
    MAX_COLUMN_GAP,
    nearest_rows,
    results_beside,
)
from refapp.importers.rulebooks.page_layout.tables.text.cells import (
    table_lines,
)
from refapp.importers.rulebooks.page_layout.tables.text.columns import Columns
from refapp.importers.rulebooks.page_layout.tables.text.extent import MAX_ROW_STEP
from refapp.importers.rulebooks.page_layout.tables.text.neighbours import may_be_more_of

_FILLER = re.compile(r"[\s.·…⋯]")  # spaces and rows of dots


def is_whole(table: PageTable, page: Page) -> bool:
    return not (_loses_words(table, page) or _stops_short(table, page) or is_piece(table, page))


def _loses_words(table: PageTable, page: Page) -> bool:
    """Whether a word within it, or a single letter, is in no cell."""
    if any(table.box.holds(one.box) and one.words for one in table.others(page)):
        return True
    shown = Counter("".join(cell for row in table.rows for cell in row))
    printed = Counter(_FILLER.sub("", "".join(one.text for one in table.fragments)))
    return not printed <= shown


def _stops_short(table: PageTable, page: Page) -> bool:
    """Whether a cell of its last row stops in mid-sentence, though the page has room for more."""
    is_at_foot = page.sheet is not None and table.box.bottom > FOOT * page.sheet.height
    return not table.is_ruled and not is_at_foot and bool(unfinished_cells(table.rows[-1]))


def is_piece(table: PageTable, page: Page) -> bool:
    """Whether more of it stands above or below it, or more results beside it."""
    others, size = table.others(page), table.size
    near = [table_lines([row])[0] for row in nearest_rows(table.box, others, MAX_ROW_STEP * size)]
    if table.is_ruled:  # its frame bounds the cells, but the headings or more rows may stand outside
        near = [line for line in near if len(line.cells) > 1 and not is_emphasised(table.rows[0])]
    results = results_beside(table.box, page.fragments, MAX_COLUMN_GAP * size)
    if not near and not results:
        return False
    lines = table_lines(rows(without_side_labels(table.fragments)))
    columns = Columns(lines)
    if len(columns) < 2:
        return False
    if any(may_be_more_of(line, lines, columns) for line in near):
        return True
    # Results are another table's if they stand much further off than its columns do, or by other lines.
    widest_gap = max(after.left - before.right for before, after in pairwise(columns.all))
    results = results_beside(table.box, page.fragments, min(MAX_COLUMN_GAP * size, 1.5 * widest_gap + size))
    marks = [
        box for shape, box in page.drawings if shape in (Shape.FILL, Shape.RULING) and box.width > 4 * size
    ]
    apart = [box.grown(0, size) for box in marks if box.shared_width(table.box) < 0]
    return bool(results) and not any(box.overlaps(one.box) for box in apart for one in results)
