"""Clear tables with no lines between their columns, taken off the page before its layout can cut them up."""

from collections.abc import Iterator

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.page_layout.insets import without_side_labels
from refapp.importers.rulebooks.page_layout.model import (
    Fragment,
    Inset,
    Page,
    Shape,
    rows,
)
from refapp.importers.rulebooks.page_layout.tables.art import CellPictures, small_art
from refapp.importers.rulebooks.page_layout.tables.lists import as_list
from refapp.importers.rulebooks.page_layout.tables.pictures import table_picture
from refapp.importers.rulebooks.page_layout.tables.stretches import between_rulings, stretches
from refapp.importers.rulebooks.page_layout.tables.text.cells import table_lines
from refapp.importers.rulebooks.page_layout.tables.text.extent import (
    MAX_HEADING_LINES,
    extents,
    lines_above,
)
from refapp.importers.rulebooks.page_layout.tables.text.grid import TextGrid
from refapp.importers.rulebooks.page_layout.tables.unruled import (
    TextTable,
    text_table,
    with_side_label,
)
from refapp.importers.rulebooks.page_layout.tables.verify import is_verified
from refapp.importers.rulebooks.page_layout.tables.verify.whole import is_piece
from refapp.importers.rulebooks.paragraphs import ends_sentence

MAX_HEADINGS_HEIGHT = 15  # in ems, since headings may be turned on end
MAX_BOXED_CHARS = 25  # a box with longer lines may hold columns of prose
MIN_BOX_HEIGHT = 30  # in points; a lower box is drawn round one row or one cell


def take_clear_tables(page: Page, min_size: float, pictures: CellPictures) -> list[Inset]:
    """Takes off the page the tables that the file stores in one piece, and that are no part of a figure."""
    insets = []
    for top, under, foot in between_rulings(page.drawings):
        found = _between(bounds((top, foot)), under.y, page)
        if found and found.grid.lines[-1].size >= min_size:
            insets.append(_take(found, page, pictures, is_whole=True))
    for run in _candidates(page, pictures):
        lines = table_lines(rows(run))
        for extent in extents(lines):
            found = text_table(lines[extent.start : extent.stop], page)
            if found and (len(found.rows) > 2 or found.grid.floors) and lines[extent[-1]].size >= min_size:
                insets.append(_take(found, page, pictures))
    return [inset for inset in insets if inset]


def _candidates(page: Page, pictures: CellPictures) -> Iterator[list[Fragment]]:
    """What the file stores in one piece, and then whatever is left within each box."""
    boxes = _drawn_boxes(page, pictures)
    yield from stretches(without_side_labels(page.fragments), boxes)
    for box in boxes:
        within = [one for one in without_side_labels(page.fragments) if box.holds(one.box)]
        are_cells = within and all(len(one.text) < MAX_BOXED_CHARS for one in within)
        if are_cells and not small_art(page, box, within[0].size):
            yield within


def _drawn_boxes(page: Page, pictures: CellPictures) -> list[Box]:
    """The panels that have a line down their side."""
    sides = [box for shape, box in page.drawings if shape is Shape.RULING and box.height > MIN_BOX_HEIGHT]
    panels = [box for shape, box in pictures.drawings if shape is Shape.PANEL]
    return [box for box in panels if any(box._replace(right=box.left).touches(one.grown(2)) for one in sides)]


def _between(box: Box, headings_end: float, page: Page) -> TextTable | None:
    """The table that fills the box from its headings to its foot."""
    lines = table_lines(rows([one for one in without_side_labels(page.fragments) if box.holds(one.box)]))
    depth = sum(line.box.y < headings_end for line in lines)
    body = next(extents(lines), range(0))
    if not 0 < depth <= MAX_HEADING_LINES or body.start > depth or body.stop < len(lines):
        return None
    if any(len(line.cells) == 1 and ends_sentence(line.cells[0].text) for line in lines[:depth]):
        return None  # the top line is the page's own
    return text_table(lines, page)


def _take(found: TextTable, page: Page, pictures: CellPictures, is_whole: bool = False) -> Inset | None:
    assert page.sheet
    grid, own = found.grid, set(found.fragments)
    others = [fragment for fragment in page.fragments if fragment not in own]
    if any(grid.box.holds(one.box) for one in others):
        return None
    is_plain = not any(grid.box.grown(3 * grid.lines[0].size).touches(one.box) for one in page.drawings)
    if is_plain and len(grid.columns) == 2 and grid.box.width < page.sheet.width / 2:
        return None  # nothing would cut it up, and among the lines it keeps its place under its heading
    headings = [] if is_whole else _headings_above(grid, others)
    icons = pictures.beside(grid)
    if icons is None:
        return None
    fragments = [*headings, *found.fragments]
    whole = text_table(table_lines(rows(fragments + icons)), page) if headings or icons else found
    if not whole or is_piece(whole, page):
        return None
    whole = with_side_label(whole, page)
    box = whole.grid.box
    if items := as_list(whole, page):
        paragraphs = items
    elif is_verified(whole, page):
        paragraphs = whole.paragraphs(page)
    elif whole.grid.is_banded or (found.is_clear and whole.grid.is_headed):
        paragraphs = [table_picture(whole, page)]
    else:
        return None
    page.fragments = [fragment for fragment in others if fragment not in whole.fragments]
    return Inset(box, paragraphs)


def _headings_above(grid: TextGrid, others: list[Fragment]) -> list[Fragment]:
    """The file may store them apart from the rows."""
    over = grid.box._replace(top=grid.box.top - MAX_HEADINGS_HEIGHT * grid.lines[0].size, bottom=grid.box.top)
    above = table_lines(rows([one for one in others if over.overlaps(one.box) and one.box.y < over.bottom]))
    return [one for line in lines_above(above, grid.lines, grid.columns) for one in line.fragments]
