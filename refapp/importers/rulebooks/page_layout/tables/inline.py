"""Tables among the lines of a column of text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from refapp.importers.rulebooks.characters import LEADER
from refapp.importers.rulebooks.page_layout.model import (
    Line,
    Page,
    text_of,
    wrapped_text,
)
from refapp.importers.rulebooks.page_layout.tables.art import is_on_pictures
from refapp.importers.rulebooks.page_layout.tables.contents import is_contents, mark_contents
from refapp.importers.rulebooks.page_layout.tables.lists import as_list
from refapp.importers.rulebooks.page_layout.tables.pictures import table_picture
from refapp.importers.rulebooks.page_layout.tables.stretches import has_gaps
from refapp.importers.rulebooks.page_layout.tables.text.cells import MAX_WRAP_STEP, table_lines
from refapp.importers.rulebooks.page_layout.tables.text.columns import FEW_ROWS
from refapp.importers.rulebooks.page_layout.tables.text.extent import (
    MAX_ROW_STEP,
    extents,
)
from refapp.importers.rulebooks.page_layout.tables.unruled import (
    TextTable,
    text_table,
)
from refapp.importers.rulebooks.page_layout.tables.verify import is_verified
from refapp.importers.rulebooks.paragraphs import LARGE_TYPE, Paragraph

MAX_PICTURED_CHARS = 120  # a longer cell is a paragraph
MAX_PAGE_FRAGMENTS = 2000  # plain text may be one endless page, so only the lines near a table are looked at

_CHAPTER = re.compile(r"\d{1,2}|[A-Z]")


def tables_among(lines: list[Line]) -> dict[int, tuple[list[Paragraph], int]]:
    """By the index of its first line, each table and how many lines it takes.

    If its cells cannot be told apart, or were read by OCR, it is a picture of the table.
    Where there is no page to take a picture of, it is its lines as plain text.
    """
    found = {}
    for block in _blocks(lines):
        own = lines[block.start : block.stop]
        if not has_gaps([fragment for line in own for fragment in line.fragments]):
            continue
        cut_up = table_lines([line.fragments for line in own])
        starts = [block.start]
        for line in cut_up:
            starts.append(starts[-1] + len(line.printed))
        for extent in extents(cut_up):
            start, end = starts[extent.start], starts[extent.stop]
            within, page = cut_up[extent.start : extent.stop], lines[start].page
            if len(page.fragments) > MAX_PAGE_FRAGMENTS:
                near = lines[max(start - FEW_ROWS, 0) : end + FEW_ROWS]
                page = replace(page, fragments=[fragment for line in near for fragment in line.fragments])
            if is_on_pictures(within, page) or _are_headings(lines[start:end]):
                continue
            if is_contents(within, page) or _are_marked_as_contents(lines[start:end]):
                mark_contents(lines[start:end])
            elif one := text_table(within, page):
                found[start] = _paragraphs(one, page), end - start
    return {start: (paragraphs, count) for start, (paragraphs, count) in found.items() if paragraphs}


def _blocks(lines: list[Line]) -> Iterator[range]:
    """The lines of each column, cut where a figure stands between them."""
    for _, group in groupby(range(len(lines)), lambda index: lines[index].block):
        indexes = list(group)
        cuts = [index for index in indexes[1:] if lines[index - 1].after and not _goes_on(lines, index)]
        yield from (range(start, end) for start, end in pairwise([indexes[0], *cuts, indexes[-1] + 1]))


def _goes_on(lines: list[Line], index: int) -> bool:
    """Whether a line follows on closely, as it does where the figure only stands beside it."""
    return lines[index].baseline - lines[index - 1].baseline < MAX_ROW_STEP * lines[index].size


def _are_marked_as_contents(lines: list[Line]) -> bool:
    """By dots that the page does not print."""
    marked = [line for line in lines if LEADER in line.text and LEADER.strip() not in text_of(line.fragments)]
    return len(marked) > len(lines) / 2


def _are_headings(lines: list[Line]) -> bool:
    """In large type, each after its letter or number, and further apart than rows are."""
    titles = [line for line in lines if len(line.fragments) > 1 and line.size > LARGE_TYPE * line.body_size]
    titles = [line for line in titles if _CHAPTER.fullmatch(line.fragments[0].text)]
    steps = [
        (below.baseline - above.baseline) / below.size for above, below in pairwise(lines) if above in titles
    ]
    return bool(titles) and titles[0] is lines[0] and min(steps) > MAX_WRAP_STEP


def _paragraphs(found: TextTable, page: Page) -> list[Paragraph]:
    grid = found.grid
    if items := as_list(found, page):
        return items
    if is_verified(found, page):
        return found.paragraphs(page)
    is_prose = len(grid.columns) == 2 and max(len(row[1]) for row in found.rows) > MAX_PICTURED_CHARS
    if page.sheet and is_prose and not any("\n" in row[0] for row in found.rows):
        return []  # paragraphs beside their labels read as well as running text, and better than a picture
    if page.sheet:
        return [table_picture(found, page)]
    if grid.is_stored_by_column:
        texts = [fragment.text for fragment in sorted(found.fragments, key=lambda fragment: fragment.order)]
    else:
        texts = [wrapped_text(line) for own in grid.lines for line in own.printed]
    return [Paragraph(text, page=page.label, is_table_line=True) for text in texts]
