"""A list that is set in several columns. Its items line up like cells, but make no rows."""

import re
from collections import Counter

from refapp.importers.rulebooks.characters import ICON
from refapp.importers.rulebooks.page_layout.model import Page
from refapp.importers.rulebooks.page_layout.tables.text.columns import MOST
from refapp.importers.rulebooks.page_layout.tables.unruled import TextTable
from refapp.importers.rulebooks.paragraphs import BULLET, Paragraph, as_item
from refapp.importers.rulebooks.styled_text import lead

MIN_PLAIN_COLUMNS = 3  # two columns of plain words may well be pairs

_SIGNS = re.compile(r"[,:—]|\(\d")


def as_list(table: TextTable, page: Page) -> list[Paragraph]:
    """Its items, column by column, if it is a list. Otherwise nothing."""
    first, *others = table.rows
    has_titles = not any(map(BULLET.match, first)) and _are_bulleted(others)
    if not has_titles and not _are_bulleted(table.rows) and not _are_alike(table):
        return []
    areas = [page.sheet.area(table.box)] if page.sheet else []
    paragraphs = []
    for column in zip(*table.rows, strict=True):
        own = [as_item(Paragraph(text, page=page.label, depth=1, areas=areas)) for text in column if text]
        if has_titles and column[0]:
            own[0].depth = 0
        paragraphs += own
    return paragraphs


def _are_bulleted(rows: list[list[str]]) -> bool:
    return all(BULLET.match(cell) for row in rows for cell in row if cell)


def _are_alike(table: TextTable) -> bool:
    """Whether its columns, with no headings or lines, all hold the same kind of thing."""
    grid, rows = table.grid, table.rows
    if grid.is_headed or grid.floors or grid.has_results or not all(rows[0]):
        return False
    forms = set()
    for column in zip(*rows, strict=True):
        items = [cell for cell in column if cell]
        form, count = Counter(map(_form, items)).most_common(1)[0]
        if count < MOST * len(items) or len(set(items)) < len(items) or any("\n" in item for item in items):
            return False
        forms.add(form)
    has_short_end = not rows[-1][-1] and len(rows[0]) >= MIN_PLAIN_COLUMNS
    return len(forms) == 1 and (any(forms.pop()) or has_short_end)


def _form(cell: str) -> tuple[bool, bool, str]:
    """Whether it starts with an icon, or with bold words among plain ones, and its first sign."""
    sign = _SIGNS.search(cell)
    return bool(ICON.match(cell)), 0 < len(lead(cell)) < len(cell), sign[0][0] if sign else ""
