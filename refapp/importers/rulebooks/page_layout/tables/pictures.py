"""Tables that are shown as pictures, with the stray cells round them."""

from collections import defaultdict
from itertools import permutations

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import Fragment, Page, rows, wrapped_text
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.text.cells import MAX_WRAP_STEP, is_result, table_lines
from refapp.importers.rulebooks.page_layout.tables.text.columns import FEW_ROWS, MOST
from refapp.importers.rulebooks.paragraphs import LIST_LABEL, Area, Paragraph

MAX_COLUMN_GAP = 6  # in ems
MAX_LABEL_CHARS, MAX_HEADINGS_CHARS = 25, 33  # a longer line is running text
MAX_PIECE_GAP = 0.008  # of the sheet's height: less than a line, so no title stands between them
MAX_GROWTH = 60  # rows and columns that one table may gain


def table_picture(table: PageTable, page: Page) -> Paragraph:
    assert page.sheet
    box = table.box if table.is_ruled else _with_strays(table, page)
    picture = page.sheet.picture(box.grown(4), wrapped_text(table.fragments))
    picture.is_table = True
    return Paragraph("", page=page.label, picture=picture, areas=[page.sheet.area(box)])


def _with_strays(table: PageTable, page: Page) -> Box:
    """The place of the table and of all the stray cells round it, so that a picture shows the whole."""
    box, size = bounds(one.box for one in table.fragments), table.size
    for _ in range(MAX_GROWTH):
        strays = results_beside(box, page.fragments, MAX_COLUMN_GAP * size)
        for row in nearest_rows(box, page.fragments, MAX_WRAP_STEP * size):
            limit = MAX_HEADINGS_CHARS if row[0].baseline < box.top else MAX_LABEL_CHARS
            is_short = sum(len(one.text) for one in row) < limit and not opens_rule(row[0].text)
            is_short &= not row[-1].text.endswith(".") and row[0].size < 1.2 * size
            if _is_row(row) or is_short:
                strays += row
        if not strays:
            break
        box = bounds([box, *(one.box for one in strays)])
    return box


def nearest_rows(box: Box, fragments: list[Fragment], reach: float) -> list[list[Fragment]]:
    """The line just above the box and the one just below it."""
    near = [one for one in fragments if one.left < box.right and box.left < one.right and not one.rise]
    above = [one for one in near if box.top - reach < one.box.bottom and one.box.y < box.top]
    below = [one for one in near if box.bottom < one.box.y and one.box.top < box.bottom + reach]
    return rows(above)[-1:] + rows(below)[:1]


def _is_row(row: list[Fragment]) -> bool:
    """Several cells, and no item of a list."""
    return len(table_lines([row])[0].cells) > 1 and not LIST_LABEL.match(row[0].text + " ")


def results_beside(box: Box, fragments: list[Fragment], gap: float) -> list[Fragment]:
    """A column of results on either side, with one for nearly each line in the box."""
    level = [one for one in fragments if box.top < one.box.centre[1] < box.bottom and not one.rise]
    lines = [line for line in rows(level) if any(box.touches(one.box) for one in line)]
    lefts: list[Fragment] = []
    rights: list[Fragment] = []
    for line in lines:
        lefts += [one for one in line if box.left - gap < one.right < box.left][-1:]
        rights += [one for one in line if box.right < one.left < box.right + gap][:1]
    for side in (lefts, rights):
        results = [one for one in side if is_result(one.text)]
        if len(results) >= max(FEW_ROWS - 1, 0.8 * len(lines)):
            return side
    return []


def with_pieces_joined(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """The picture of a table takes in the other pieces of that table, so that it is shown once."""
    by_sheet = defaultdict(list)
    for paragraph in paragraphs:
        if paragraph.areas and (paragraph.rows or (paragraph.picture and paragraph.picture.is_table)):
            by_sheet[paragraph.areas[0].sheet].append(paragraph)
    joined: set[int] = set()
    for tables in by_sheet.values():
        for whole, piece in permutations(tables, 2):
            if not whole.picture or id(whole) in joined or id(piece) in joined:
                continue
            box, other = Box(*whole.areas[0][1:]), Box(*piece.areas[0][1:])
            is_as_wide = box.shared_width(other) > MOST * max(box.width, other.width)
            is_scrap = is_as_wide and len(piece.rows) < FEW_ROWS
            if box.holds(other) or (is_scrap and box.grown(0, MAX_PIECE_GAP).overlaps(other)):
                whole.areas = [Area(whole.areas[0].sheet, *bounds([box, other]))]
                assert whole.picture.area
                shown = bounds([Box(*whole.picture.area[1:]), other])
                whole.picture.area = Area(whole.picture.area.sheet, *shown)
                whole.picture.words += " " + (piece.picture.words if piece.picture else piece.words)
                joined.add(id(piece))
    return [paragraph for paragraph in paragraphs if id(paragraph) not in joined]
