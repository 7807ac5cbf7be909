"""Which lines of a column of text belong to a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

from refapp.importers.rulebooks.heading_rows import emphasis_of
from refapp.importers.rulebooks.numbers import opening, opens_rule
from refapp.importers.rulebooks.page_layout.tables.text.cells import MAX_WRAP_STEP, Cell, TableLine, is_marker
from refapp.importers.rulebooks.page_layout.tables.text.columns import ALIGNED, Columns, Cuts
from refapp.importers.rulebooks.page_layout.tables.text.neighbours import LOOK_BACK, is_more_of, is_value_line
from refapp.importers.rulebooks.paragraphs import BULLET, LIST_LABEL, ends_sentence, is_title_case

# Steps between baselines, in ems.
MAX_ROW_SPACE = 2.2  # to a row or a heading that shows no wide gap
MAX_ROW_STEP = 3.2  # to any other row
MAX_TALL_ROW_STEP = 6  # to a row with just the same columns, as beside the pictures of counters
WIDER = 1.3  # a step that is so much longer than another sets its line apart
LARGER = 1.1  # as the type of a title is

MAX_HEADING_LINES = 5  # of narrow headings that wrap, under one that spans them
MAX_ROWS_ABOVE = 12  # with no wide gap, before the first that has one
MAX_WAITING = 4  # lines with one cell, between two rows
MAX_TITLE_CHARS = 45  # a longer line is running text

_BARE_LABEL = re.compile(r"[a-z]|[ivx]+|[IVX]+")


class _Role(Enum):
    """What a line is to the table above it."""

    ROW = auto()
    PART = auto()  # a further line of a cell, or a row with no wide gap in it
    DOUBTFUL = auto()  # it belongs to the table only if another row follows
    TITLE = auto()  # of a group of rows or of the next table, so it too waits for a row
    OTHER = auto()


def extents(lines: list[TableLine]) -> Iterator[range]:
    done = index = 0
    while index < len(lines):
        if not _is_row(lines[index]) or _is_title(lines, index):
            index += 1
            continue
        start, end = index, _end(lines, index)
        has_rows = sum(len(line.cells) > 1 for line in lines[start:end]) > 1
        if has_rows and len(columns := Columns(lines[start:end])) > 1:
            start -= len(
                lines_above(lines[max(done, start - MAX_ROWS_ABOVE) : start], lines[start:end], columns)
            )
            while end < len(lines) and is_more_of(
                lines[end], lines[max(start, end - LOOK_BACK) : end], columns
            ):
                end += 1
            yield range(start, end)
            done = end
        index = end


def _is_row(line: TableLine) -> bool:
    """Several cells, and not a bullet, label or rule number that hangs beside its text."""
    if len(line.cells) < 2:
        return False
    label, second = line.cells[:2]
    text = f"{label.text} {second.text}"
    number = opening(text)
    if number and number.dotted and re.search(r"[^\W\d_]{3}", text[number.end : number.end + 12]):
        return line.cells[-1].text.isdecimal()  # a line of the contents
    if not label.text.strip("*†‡-–o") or (is_marker(label.text) and len(line.cells) == 2):
        return len(line.cells) > 2 and second.is_result
    if BULLET.match(text) and (len(line.cells) == 2 or not label.is_result):
        return line.has_leader
    is_near = second.left - label.left < 5 * line.size
    if LIST_LABEL.match(text):
        is_hanging = len(line.cells) == 2 and LIST_LABEL.fullmatch(label.text + " ")
        if is_hanging or (is_near and line.cells[-1].right - second.left > 10 * line.size):
            return False
    if len(line.cells) > 2:
        return True
    is_chapter = line.is_emphasised and number is not None and is_title_case(second.text)
    return not is_chapter and not (is_near and _BARE_LABEL.fullmatch(label.text) and not second.is_result)


def _is_title(lines: list[TableLine], index: int) -> bool:
    """Over a fuller line, and in larger type or with words beyond its end, where another table stands."""
    line = lines[index]
    below = next((one for one in lines[index + 1 : index + 3] if len(one.cells) > 1), line)
    is_larger = line.size > LARGER * below.size and line.cells[0].left < below.cells[0].right
    is_wider = line.cells[-1].left > below.cells[-1].right + 3 * line.size
    return len(line.cells) < len(below.cells) and (is_larger or is_wider)


def _end(lines: list[TableLine], start: int) -> int:
    rows = [lines[start]]
    end = start + 1
    has_title = False
    for index in range(start + 1, len(lines)):
        role = _role(lines, index, rows) if index - end <= MAX_WAITING else _Role.OTHER
        if role is _Role.OTHER:
            break
        if role is _Role.ROW:
            if _starts_another(lines[max(start, index - LOOK_BACK) : index], rows, lines[index], has_title):
                break
            rows.append(lines[index])
            end, has_title = index + 1, False
        elif role is _Role.PART and end == index:
            end = index + 1
        elif role is _Role.TITLE:
            has_title = True
    return end


def _role(lines: list[TableLine], index: int, rows: list[TableLine]) -> _Role:
    line, above = lines[index], lines[index - 1]
    first, step = line.cells[0], above.step_to(line)
    if _has_same_columns(line, rows[-1]):
        return _Role.ROW if step < MAX_TALL_ROW_STEP else _Role.OTHER
    if step < MAX_WRAP_STEP and _keeps_to_stops(line, rows[-1]):
        return _Role.ROW  # though a cell may look like the number of a rule
    values = min(row.cells[1].left for row in rows[-LOOK_BACK:])
    labels_end = max(min(row.cells[0].right, values - 1) for row in rows[-LOOK_BACK:])
    is_value = first.left >= labels_end
    is_numbered = opens_rule(first.text) or LIST_LABEL.match(first.text + " ")
    if step > MAX_ROW_STEP or (is_numbered and not is_value and not _is_row(line)):
        return _Role.OTHER
    if len(line.cells) > 1:
        return _Role.ROW if is_value or _is_row(line) else _Role.OTHER
    parted = replace(line, cells=[Cell.of([fragment]) for fragment in line.printed[0]])
    if (above.is_stored_among(line) and step < MAX_ROW_SPACE) or _has_same_columns(parted, rows[-1]):
        return _Role.PART
    if line.goes_on_with(above) is not None:
        return _Role.PART
    if index + 1 < len(lines) and line.is_stored_among(lines[index + 1]):
        return _Role.DOUBTFUL  # the top of a tall cell, whose row has its other cells lower down
    is_next = _is_next_line(above, line)
    if is_value or (first.right < values and first.goes_on):
        is_alike = any(
            cell.overlaps(first) and emphasis_of(cell.text) == emphasis_of(first.text) for cell in above.cells
        )
        if not (is_next or first.goes_on or (is_alike and line.size < LARGER * above.size)):
            return _Role.TITLE if line.is_emphasised else _Role.DOUBTFUL
        return _Role.PART if step < MAX_WRAP_STEP else _Role.DOUBTFUL
    if is_next and len(first.tabbed(values, is_among_rows=True)) > 1:
        return _Role.PART if len(first.tabbed(values, is_among_rows=False)) > 1 else _Role.DOUBTFUL
    is_like_labels = emphasis_of(first.text) == emphasis_of(rows[-1].cells[0].text)
    if first.right < values and is_like_labels and step < MAX_WRAP_STEP:
        return _Role.DOUBTFUL
    return _Role.TITLE if first.right < values or _could_be_title(first) else _Role.OTHER


def _is_next_line(above: TableLine, line: TableLine) -> bool:
    """Whether it is set like the line above it, and not as the heading of what follows."""
    is_heading = line.size > LARGER * above.size or (line.is_emphasised and not above.is_emphasised)
    return above.step_to(line) < MAX_ROW_SPACE and not is_heading


def _could_be_title(cell: Cell) -> bool:
    return len(cell.text) <= MAX_TITLE_CHARS and not cell.text.endswith((".", ",")) and not cell.goes_on


def _has_same_columns(line: TableLine, row: TableLine) -> bool:
    slack = ALIGNED * line.size
    return len(line.cells) == len(row.cells) > 1 and all(
        min(abs(one.left - other.left), abs(one.centre - other.centre), abs(one.right - other.right)) < slack
        for one, other in zip(line.cells, row.cells, strict=True)
    )


def _keeps_to_stops(line: TableLine, row: TableLine) -> bool:
    """Whether it has several cells, each under the start of one in a fuller row."""
    stops = [cell.left for cell in row.cells]
    return 1 < len(line.cells) < len(stops) and all(
        any(abs(cell.left - stop) < ALIGNED * line.size for stop in stops) for cell in line.cells
    )


def _agrees(line: TableLine, rows: list[TableLine]) -> bool:
    """Whether its cells keep to the columns of the rows before it."""
    fullest = max(reversed(rows), key=lambda row: len(row.cells))
    pairs = [(one, other) for one in line.cells for other in fullest.cells if one.overlaps(other)]
    is_one_to_one = len(pairs) == len({one for one, _ in pairs}) == len({other for _, other in pairs})
    return (
        is_one_to_one and len(line.cells) <= len(fullest.cells) and len(pairs) >= max(2, len(line.cells) - 1)
    )


def _starts_another(taken: list[TableLine], rows: list[TableLine], line: TableLine, has_title: bool) -> bool:
    """Whether, after a title or more space than usual, a row has other columns or is a heading again."""
    if line.size > 1.2 * max(row.size for row in rows[-2:]):
        return True
    if [cell.text for cell in line.cells] == [cell.text for cell in rows[0].cells] and len(rows) > 2:
        return line.is_emphasised  # the same headings again
    if (
        len(taken) < MAX_HEADING_LINES
        and all(len(row.cells) < len(line.cells) for row in rows)
        and not any(row.cells[0].is_result for row in rows)
    ):
        return False  # the lowest line of the headings
    steps = [above.step_to(below) for above, below in pairwise(taken)]
    is_apart = bool(steps) and taken[-1].step_to(line) > WIDER * max(steps)
    if not (is_apart or has_title):
        return False
    if line.is_emphasised and not rows[-1].is_emphasised:
        return True
    if all(row.is_emphasised for row in rows[: MAX_HEADING_LINES + 1]) and not line.is_emphasised:
        return False  # the first row under the headings
    # Under headings, a title names a group of rows. With none above it, it starts a list of its own.
    return not _agrees(line, rows[-LOOK_BACK:]) or (has_title and not rows[0].is_emphasised)


def lines_above(lines: list[TableLine], table: list[TableLine], columns: Columns) -> list[TableLine]:
    """Those of the last lines that belong to the table: headings and rows with no wide gap in them."""
    found = table[:LOOK_BACK]
    count = len(found)
    waiting: list[TableLine] = []  # the further lines of a cell, which count once its row is found
    for line in reversed(lines):
        below = waiting + found
        if is_more_of(line, below, columns) or (not waiting and _belongs_above(line, below[0], columns)):
            found, waiting = [line, *below], []
        elif is_value_line(line, below, columns):
            waiting.insert(0, line)
        else:
            break
    return found[:-count]


def _belongs_above(line: TableLine, below: TableLine, columns: Columns) -> bool:
    """Headings that stand off, or the top of a tall cell, which do not keep to the table's spacing."""
    step, first = line.step_to(below), line.cells[0]
    if step > MAX_ROW_STEP or opens_rule(first.text) or line.size > 1.2 * below.size:
        return False
    if len(line.cells) == len(columns.covered(first)) == 1:
        is_top_of_corner = step < MAX_WRAP_STEP and below.cells[0].goes_on and not ends_sentence(first.text)
        return is_top_of_corner or line.is_stored_among(below)
    if line.is_emphasised and not below.is_emphasised and len(line.cells) > 1 and step < MAX_ROW_SPACE:
        return len(columns.cells_of(line, Cuts.ANY)) == len(columns)
    are_words = not any(cell.is_result and not cell.text.isalpha() for cell in line.cells)
    return are_words and columns.are_filled_by(line.cells) and all(cell.is_result for cell in below.cells)
