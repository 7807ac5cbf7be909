"""Takes the tables whose cells are marked by lines or shading off a page, and then the clear unruled ones."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.long_tables import FOOT
from refapp.importers.rulebooks.page_layout.insets import without_side_labels
from refapp.importers.rulebooks.page_layout.model import (
    Body,
    Drawing,
    Fragment,
    Inset,
    Page,
    Shape,
    rows,
)
from refapp.importers.rulebooks.page_layout.sidebars import type_size
from refapp.importers.rulebooks.page_layout.tables.art import MAX_ICON, CellPictures, joined
from refapp.importers.rulebooks.page_layout.tables.captions import with_titles
from refapp.importers.rulebooks.page_layout.tables.diagrams import take_diagrams
from refapp.importers.rulebooks.page_layout.tables.lattice import checks
from refapp.importers.rulebooks.page_layout.tables.lattice.frames import (
    SNAP,
    Frame,
    find_frames,
    is_stripe,
    with_headings,
    with_labels,
)
from refapp.importers.rulebooks.page_layout.tables.lattice.grid import Grid
from refapp.importers.rulebooks.page_layout.tables.lattice.rows import (
    only_row,
    tables_in,
)
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.pictures import table_picture
from refapp.importers.rulebooks.page_layout.tables.standalone import take_clear_tables
from refapp.importers.rulebooks.page_layout.tables.text.cells import table_lines
from refapp.importers.rulebooks.page_layout.tables.text.columns import FEW_ROWS
from refapp.importers.rulebooks.page_layout.tables.text.extent import extents
from refapp.importers.rulebooks.page_layout.tables.unruled import (
    text_table,
    with_side_label,
)
from refapp.importers.rulebooks.page_layout.tables.verify import is_verified
from refapp.importers.rulebooks.paragraphs import Icons, table

MIN_WIDTH, MIN_HEIGHT = 30, 10  # in points
MIN_TYPE = 0.45  # of the body's size; a grid of smaller type is a picture of a track or a counter sheet


class Sorted(NamedTuple):
    """A page's drawings, by what they are."""

    tables: list[Inset]
    drawings: list[Drawing]  # pictures, and frames that hold no table
    loose_lines: list[Box]


def take_tables(page: Page, body: Body, icons: Icons, above: Box | None) -> Sorted:
    """`above` is the place of the table that ended the page before, if one did."""
    tables = take_diagrams(page, body.size)
    art = [drawing for drawing in page.drawings if drawing.shape not in (Shape.RULING, Shape.FILL)]
    pictures = CellPictures(page, art, icons)
    frames = find_frames(page.drawings)
    wide = [frame for frame in frames if frame.box.width > MIN_WIDTH and frame.box.height > MIN_HEIGHT]
    grids = {id(frame) for frame in wide if frame.is_divided and frame.levels and not is_stripe(frame, wide)}
    loose_lines: list[Box] = []
    for frame in sorted(frames, key=lambda frame: frame.box.area):
        is_grid = id(frame) in grids and not any(frame.box.holds(inset.box) for inset in tables)
        found = []
        if is_grid:
            whole = with_headings(with_labels(frame, page.fragments, frames), page.fragments)
            found = _take_last_row(frame, page, above) or _take_from_frame(whole, page, body, pictures)
        if found:
            tables += found
            art[:] = [drawing for drawing in art if not frame.box.contains(drawing.box)]
        elif frame.is_closed:
            art.append(Drawing(Shape.PANEL if frame.is_ruled else Shape.FILL, frame.box))
        else:
            loose_lines += frame.levels + frame.uprights
    tables += take_clear_tables(page, body.size * MIN_TYPE, pictures)
    art = [drawing for drawing in art if not _is_part_of_table(drawing.box, tables)]
    return Sorted(with_titles(tables, page, body), art, loose_lines)


def _is_part_of_table(box: Box, tables: list[Inset]) -> bool:
    """As its stripes and its icons are. A box round all of it is left for the sidebars."""
    return any(inset.box.holds(box) and not box.contains(inset.box) for inset in tables)


def table_at_foot(page: Page, tables: list[Inset]) -> Box | None:
    """The place of a table that may go on over the page."""
    assert page.sheet
    low = [one.box for one in tables if one.paragraphs[-1].rows and one.box.bottom > FOOT * page.sheet.height]
    return max(low, key=lambda box: box.right, default=None)


def _take_last_row(frame: Frame, page: Page, above: Box | None) -> list[Inset]:
    """One row alone is no table, unless it opens the page and is as wide as the table before."""
    assert page.sheet
    box = frame.box
    if not above or not frame.has_walls or abs(box.left - above.left) + abs(box.right - above.right) > SNAP:
        return []
    grid = Grid(frame, [fragment for fragment in page.fragments if box.holds(fragment.box)])
    if len(grid.ys) != 2 or not grid.contents or any(one.box.y < box.top for one in page.fragments):
        return []
    page.fragments = [fragment for fragment in page.fragments if not box.holds(fragment.box)]
    return [Inset(box, table([only_row(grid)], page.label, [page.sheet.area(box)]))]


def _take_from_frame(frame: Frame, page: Page, body: Body, pictures: CellPictures) -> list[Inset]:
    within = [fragment for fragment in page.fragments if frame.box.contains(fragment.box.grown(-2), slack=4)]
    if not within or type_size(within) < MIN_TYPE * body.size:
        return []
    grid = Grid(frame, within)
    icons = _icons_in_cells(grid, pictures, body.size) if checks.holds_table(grid) else None
    if icons is None:
        return []
    is_clear = (
        checks.is_regular(grid) and not checks.is_partly_ruled(grid) and not checks.has_joined_headings(grid)
    )
    if not is_clear and not frame.has_walls:
        return []  # shading alone may be anything, so its text must show that it is a table
    placed = _place_icons(icons, grid, pictures)
    tables = tables_in(grid)
    if any(checks.are_callouts(one.rows) for one in tables):
        return []
    verdicts = [is_clear and is_verified(one, _without(tables, page)) for one in tables]
    if not all(verdicts):  # its lines may mark only some of the cells
        if by_text := _from_text(frame, within + placed, page):
            tables, verdicts = by_text, [True] * len(by_text)
        elif not frame.has_walls or not (is_clear or frame.is_closed):
            return []  # the table may reach beyond its shading or its lines
    page.fragments = _without(tables, page).fragments
    return [
        Inset(one.box, one.paragraphs(page) if verified else [table_picture(one, page)])
        for one, verified in zip(tables, verdicts, strict=True)
    ]


def _without(tables: list[PageTable], page: Page) -> Page:
    taken = {fragment for one in tables for fragment in one.fragments}
    return replace(page, fragments=[fragment for fragment in page.fragments if fragment not in taken])


def _icons_in_cells(grid: Grid, pictures: CellPictures, em: float) -> list[Box] | None:
    """None if they are so large, or so placed, that the grid is a diagram."""
    by_cell = defaultdict(list)
    for part in pictures.within(grid.frame.box):
        by_cell[grid.cell_of(part)].append(part)
    boxes = [box for parts in by_cell.values() for box in joined(parts)]
    behind = [box for box in boxes if any(box.contains(one.box) for one in grid.fragments)]
    icons = [box for box in boxes if box not in behind]
    upright = [box for box in behind if box.width < 3 * box.height]  # unlike a band behind some headings
    are_large = (
        any(box.height > MAX_ICON * em for box in icons) and len({row for row, _ in grid.contents}) < FEW_ROWS
    )
    return icons if not are_large and all(map(grid.is_in_one_cell, icons + upright)) else None


def _place_icons(boxes: list[Box], grid: Grid, pictures: CellPictures) -> list[Fragment]:
    """Puts them into the grid, and gives those that stand among its words."""
    icons = [pictures.as_icon(box, grid.fragments[0]) for box in boxes]
    for icon, box in zip(icons, boxes, strict=True):
        grid.add_icon(icon, box)
    if len(icons) != 1:
        return [icon for icon in icons if grid.frame.box.overlaps(icon.box)]
    words = bounds(one.box for one in without_side_labels(grid.fragments))
    return icons if words.overlaps(icons[0].box) else []  # beside the rows it would be a column to itself


def _from_text(frame: Frame, within: list[Fragment], page: Page) -> list[PageTable]:
    """The tables in a frame whose lines mark only some rows or columns. It gives none unless all are sure."""
    lines = table_lines(rows(without_side_labels(within)), frame.uprights)
    tables: list[PageTable] = []
    left_out = {index for index, line in enumerate(lines) if len(line.cells) > 2}
    for extent in extents(lines):
        found = text_table(lines[extent.start : extent.stop], page)
        if not found or not is_verified(found, page):
            return []
        left_out -= set(extent)
        found = with_side_label(found, page)
        tables.append(found)
    return [] if left_out else tables
