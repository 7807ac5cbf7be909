"""Tables that go on in the next column or on the next page, perhaps in the middle of a row."""

import re
from itertools import pairwise

from refapp.importers.rulebooks.heading_rows import Row
from refapp.importers.rulebooks.paragraphs import Paragraph, ends_sentence
from refapp.importers.rulebooks.styled_text import BOLD, is_all, join

FOOT = 0.8  # of the sheet's height; a table that ends higher up had room for more rows
MIN_LINE_CHARS = 30  # a shorter cell needs no full stop, and had room for more

OPEN_END = re.compile(r"\s(?:an?|and|by|for|from|if|is|of|or|than|that|[Tt]he|to|with)$")


def unfinished_cells(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if cell.endswith(",") or OPEN_END.search(cell)]


def continues_table(last: Paragraph, paragraph: Paragraph) -> bool:
    if not (last.rows and last.areas and paragraph.areas):
        return False
    end, start = last.areas[-1], paragraph.areas[0]
    is_next_column = start.sheet > end.sheet or (start.left >= end.right and start.top < end.top)
    if not is_next_column or end.bottom <= FOOT:
        return False
    if not paragraph.rows:
        return bool(paragraph.text) and not paragraph.prominence and len(unfinished_cells(last.rows[-1])) == 1
    first = paragraph.rows[0]
    is_bold = any(first[1:]) and all(is_all(cell, BOLD) for cell in first if cell)
    has_own_heading = is_bold and first != last.rows[0]
    return len(first) == len(last.rows[0]) and not has_own_heading


def extend_table(table: Paragraph, rest: Paragraph) -> None:
    above, below = list(table.rows), list(rest.rows)
    if not below:  # the end of its last cell was read as a paragraph
        (column,) = unfinished_cells(above[-1])
        below = [tuple(rest.text if index == column else "" for index in range(len(above[-1])))]
    elif below[0] == above[0]:
        del below[0]
    if below and (not rest.rows or _is_rest_of_row(below[0], above)):
        pairs = zip(above[-1], below.pop(0), strict=True)
        above[-1] = tuple(join("\n", filter(None, pair)) for pair in pairs)
    table.rows = (*above, *below)
    table.later_parts = {**(table.later_parts or {}), **{" ".join(row[0].split()): rest for row in below}}
    table.areas = table.areas + rest.areas


def _is_rest_of_row(row: Row, above: list[tuple[str, ...]]) -> bool:
    """It lacks cells that all the rows above have, and has no label, only a label, or a sentence's end."""
    full = [index for index, column in enumerate(zip(*above[1:], strict=False)) if all(column)]
    missing = [index for index in full if not row[index]]
    if not missing:
        return False
    if any(_goes_on(cell, rest) for cell, rest in zip(above[-1], row, strict=True)):
        return True
    if missing == [0]:  # where labels are merged, the last one may stand for this row too
        return len(row) == 2 and all(one[0] != other[0] for one, other in pairwise(above))
    return not row[0] or not (any(row[1:]) or is_all(row[0], BOLD))


def _goes_on(cell: str, rest: str) -> bool:
    return len(cell) >= MIN_LINE_CHARS and not ends_sentence(cell) and rest[:1].islower()
