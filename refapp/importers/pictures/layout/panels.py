"""What no table reaches across: the frame of a panel, and the gutter between two sets of level lines."""

from dataclasses import replace
from itertools import permutations

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.lines import (
    TITLE_SIZE,
    Level,
    is_sentence,
    is_wordy,
    levels,
    names_table,
)
from refapp.importers.pictures.words import Page

# In heights of a letter:
MAX_BODY = 30  # between two lines of one table
MAX_GUTTER = 8  # tables that are further apart are told apart anyway


def with_panels(page: Page) -> Page:
    """Keeps the frames that start with a title. Another may be a table's own, with its headings outside."""
    return replace(page, frames=[frame for frame in page.frames if _starts_with_title(frame, page)])


def top_line(frame: Box, page: Page) -> Level:
    inner = [other for other in page.frames if frame.contains(other, -page.letter_height / 2)]
    own = [p for p in page.phrases if frame.holds(p.box) and not any(other.holds(p.box) for other in inner)]
    lines = levels(phrase for phrase in own if is_wordy(phrase.text))
    return lines[0] if lines else []


def _starts_with_title(frame: Box, page: Page) -> bool:
    line = top_line(frame, page)
    if not line or any(frame.holds(p.box) and p.box.bottom < line[0].box.top for p in page.phrases):
        return False
    lines = levels(phrase for phrase in page.phrases if frame.holds(phrase.box))
    if any(names_table(p.text) or p.box.height > TITLE_SIZE * page.letter_height for p in line):
        return len(line) <= 2 or any(names_table(phrase.text) for phrase in line)
    is_one_column = all(len(other) == 1 and not is_sentence(other[0].text) for other in lines)
    return len(lines[0]) == 1 and not is_one_column


def panel_of(box: Box, page: Page) -> Box | None:
    return min(
        (frame for frame in page.frames if frame.holds(box)), key=lambda frame: frame.area, default=None
    )


def find_gutters(page: Page) -> list[Box]:
    """The gaps between tables that stand side by side, each between level lines of its own."""
    unit = page.letter_height
    widths: list[list[Box]] = []
    for line in sorted(page.horizontals, key=lambda line: line.y):
        for lines in widths:
            last = lines[-1]
            is_alike = max(abs(last.left - line.left), abs(last.right - line.right)) < unit
            if is_alike and line.y - last.y < MAX_BODY * unit:
                lines.append(line)
                break
        else:
            widths.append([line])
    tables = [bounds(lines) for lines in widths if len(lines) >= 3]
    tables = [table for table in tables if _has_named_rows(table, page)]
    return [
        Box(left.right, max(left.top, right.top) - 3 * unit, right.left, min(left.bottom, right.bottom))
        for left, right in permutations(tables, 2)
        if left.shared_height(right) > 0 and 0 < right.left - left.right < MAX_GUTTER * unit
    ]


def _has_named_rows(table: Box, page: Page) -> bool:
    """As a table has, and a shaded column or two within one has not."""
    rows = [line for line in levels(p for p in page.phrases if table.holds(p.box)) if len(line) > 1][:5]
    return len({row[0].text for row in rows}) == len(rows) > 2
