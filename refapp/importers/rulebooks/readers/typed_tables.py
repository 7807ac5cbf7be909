"""Tables that are typed as text, with bars, tabs or a few spaces between their cells."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from refapp.importers.rulebooks.heading_rows import MAX_HEADING_ROWS
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.paragraphs import BULLET, LIST_LABEL

MIN_ROWS = 3  # two lines may agree by chance, unless they have bars
MAX_GROUP_LINES = 30  # so many lines above a block are compared with it
MAX_LABEL_CHARS = 30  # columns of prose have no column of cells so short

_BAR = re.compile(r"(?<!\\)[|│║]")
_RULE = re.compile(r"[ \t+|:│║]*+[-=\u2500-\u257f][-= \t+|:\u2500-\u257f]{2,}")
_TEXT = re.compile(r"\S+(?: \S+)*")


class TypedTable(NamedTuple):
    start: int  # of its lines
    end: int
    rows: list[list[str]]
    is_headed: bool  # a line of dashes stands under its first row


def typed_tables(lines: list[str]) -> list[TypedTable]:
    """Where spaces part the cells, a blank line may stand under the headings or between groups of rows."""
    found: list[TypedTable] = []
    for table in _unbroken_tables(lines):
        start = table.start - 1
        while start > 0 and _kind(lines, start - 1) == "text" and table.start - start <= MAX_GROUP_LINES:
            start -= 1
        above = _in_same_columns(
            lines[start : table.start], lines[table.start : table.end], len(table.rows[0])
        )
        last = found[-1] if found and found[-1].end > start else None
        if not above or table.is_headed or _are_headings(table.rows[0]):
            found.append(table)
        elif last and len(last.rows[0]) == len(table.rows[0]):
            found[-1] = last._replace(end=table.end, rows=last.rows + table.rows)
        elif not last and len(above) <= MAX_HEADING_ROWS and _are_headings(above[-1]):
            found.append(TypedTable(start, table.end, [_joined(above), *table.rows], is_headed=True))
        else:
            found.append(table)
    return found


def _are_headings(row: list[str]) -> bool:
    """Words over all the values, and no figures."""
    return all(row[1:]) and not any(character.isdigit() for cell in row for character in cell)


def _in_same_columns(above: list[str], block: list[str], width: int) -> list[list[str]]:
    """The cells of the lines above a block, if they keep to its columns."""
    above, block = _text_lines(above), _text_lines(block)
    starts = _column_starts(above + block)
    return _cells(above, starts) if len(starts) == len(_column_starts(block)) == width else []


def _unbroken_tables(lines: list[str]) -> Iterator[TypedTable]:
    for kind, group in groupby(range(len(lines)), lambda index: _kind(lines, index)):
        indexes = list(group)
        start, end = indexes[0], indexes[-1] + 1
        block = lines[start:end]
        if kind == "bars":
            rows = _rows_between_bars(block)
        elif kind == "tabs":
            rows = [[cell.strip() for cell in line.rstrip("\t ").split("\t")] for line in block]
            rows = rows if len(set(map(len, rows))) == 1 and _is_table(rows) else []
        else:
            rows = _aligned_rows(block) if kind == "text" else []
        if len(rows) > 1:
            yield TypedTable(start, end, rows, any(map(_is_rule, block[1:-1])))


def _kind(lines: list[str], index: int) -> str:
    line = lines[index]
    if _is_rule(line):
        return "bars" if any(map(_BAR.search, lines[max(index - 1, 0) : index + 2])) else "text"
    if _BAR.search(line):
        return "bars"
    if "\t" in line.strip():
        return "tabs"
    return "text" if line.strip(" \t`~") else "blank"


def _rows_between_bars(block: list[str]) -> list[list[str]]:
    """Where lines part the rows of the body too, what lies between two of them is one row."""
    bands = [list(lines) for is_rule, lines in groupby(block, _is_rule) if not is_rule]
    is_framed = all(
        _BAR.match(line.lstrip()) and _BAR.match(line.rstrip()[-1]) for band in bands for line in band
    )
    cells = [[_between_bars(line, is_framed) for line in band] for band in bands]
    widths = {len(line) for band in cells for line in band}
    is_ruled = any(map(_is_rule, block))
    if len(widths) != 1 or min(widths) < 2 or not (is_ruled or (is_framed and len(block) >= MIN_ROWS)):
        return []
    if len(bands) > 2 and all(_is_one_row(band) for band in cells):
        return [_joined(band) for band in cells]
    return _with_wrapped_lines([line for band in cells for line in band])


def _is_rule(line: str) -> bool:
    """Unlike a row whose cells are single dashes."""
    return _RULE.fullmatch(line) is not None and re.search(r"[-=─═]{2}", line) is not None


def _between_bars(line: str, is_framed: bool) -> list[str]:
    cells = [cell.strip() for cell in _BAR.split(line)]
    return cells[1:-1] if is_framed else cells


def _is_one_row(band: list[list[str]]) -> bool:
    return sum(map(all, band)) < 2


def _joined(lines: list[list[str]]) -> list[str]:
    return [" ".join(filter(None, column)) for column in zip(*lines, strict=True)]


def _with_wrapped_lines(lines: list[list[str]]) -> list[list[str]]:
    """A line with no label and no figures goes on with the row above."""
    rows = lines[:1]
    for line in lines[1:]:
        if not line[0] and all(cell[0].islower() for cell in line if cell):
            rows[-1] = _joined([rows[-1], line])
        else:
            rows.append(line)
    return rows


def _aligned_rows(block: list[str]) -> list[list[str]]:
    """A block through which gaps of two spaces run from top to bottom."""
    lines = _text_lines(block)
    if len(lines) < MIN_ROWS or sum("  " in line.strip() for line in lines) < max(MIN_ROWS, len(lines) / 2):
        return []
    rows = _with_wrapped_lines(_cells(lines, _column_starts(lines)))
    is_clear = all(row[0] or row is rows[0] for row in rows) and not any(
        "  " in cell for row in rows for cell in row
    )
    return rows if is_clear and _is_table(rows) else []


def _text_lines(block: list[str]) -> list[str]:
    return [line.expandtabs() for line in block if line.strip() and not _is_rule(line)]


def _column_starts(lines: list[str]) -> list[int]:
    starts: list[int] = []
    reach = -2
    for left, right in sorted(found.span() for line in lines for found in _TEXT.finditer(line)):
        if left >= reach + 2:
            starts.append(left)
        reach = max(reach, right)
    return starts


def _cells(lines: list[str], starts: list[int]) -> list[list[str]]:
    return [[line[left:right].strip() for left, right in pairwise([*starts, None])] for line in lines]


def _is_table(rows: list[list[str]]) -> bool:
    """Unlike rules or items with hanging numbers, and unlike columns of prose."""
    if len(rows) < MIN_ROWS or len(rows[0]) < 2:
        return False
    labels = [row[0] + " " for row in rows]
    hanging = sum(
        bool(BULLET.match(one) or LIST_LABEL.fullmatch(one)) or opens_rule(one + "A") for one in labels
    )
    has_labels = any(max(map(len, column)) <= MAX_LABEL_CHARS for column in zip(*rows, strict=True))
    is_filled = sum(sum(map(bool, row)) > 1 for row in rows) > 0.8 * len(rows)
    return has_labels and is_filled and not hanging
