"""Whether a table has headings, and how several rows of them become the one that Markdown allows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from refapp.importers.rulebooks.styled_text import ACCENT, BOLD, ITALIC, is_all, join, styled

MAX_HEADING_CHARS = 45
MAX_HEADING_ROWS = 4
_USUAL_HEADING = re.compile(
    r"(?:die |dice )?(?:roll|die|dice|results?|effects?|name|descriptions?|meaning|notes?|costs?|modifiers?)"
    r"|drm|\d?d\d+|term|type|item|rule|value|points",
    re.IGNORECASE,
)

Row = Sequence[str]


def has_heading_row(rows: Sequence[Row]) -> bool:
    """Whether the first row names the columns: by its type, or because it is unlike the rows under it."""
    first, *others = rows
    if not others or not first[0]:
        return True
    if is_emphasised(first) and not all(map(is_emphasised, others[-2:])):
        return True
    values = first[1:]
    if _is_number(first[0]):
        return False
    if len(values) > 1 and all(map(_is_number, values)):
        is_scale = _is_in_order(values) and (len(values) > 2 or bool(_USUAL_HEADING.fullmatch(first[0])))
        return is_scale or not any(map(_is_number, others[0][1:]))
    if any(len(cell) > MAX_HEADING_CHARS for cell in first):
        return False
    if any(_USUAL_HEADING.fullmatch(cell.rstrip(":")) for cell in first) and not _is_number(first[-1]):
        return True
    columns = list(zip(*rows, strict=False))
    usual = [Counter(map(_kind, filter(None, column[1:]))).most_common(1) for column in columns]
    kinds = [
        (_kind(heading), below[0][0])
        for heading, below in zip(first, usual, strict=False)
        if heading and below
    ]
    if first[0].endswith(":") and others[0][0].endswith(":"):
        return False
    if any(below == "number" != heading for heading, below in kinds):
        return not any(heading == "number" for heading, _ in kinds) or len(first) > 3
    is_like_the_rest = all(heading == below for heading, below in kinds) and len(set(kinds)) > 1
    return len(first) > 2 and not is_like_the_rest


def _kind(cell: str) -> str:
    if _is_number(cell):
        return "number"
    return "code" if cell.isupper() and len(cell) <= 4 else "words"


def _is_in_order(cells: Row) -> bool:
    """As rolls and odds do in a row of headings, and the values of one unit seldom do."""
    numbers = [int(re.findall(r"\d+", cell)[0][:9]) * (-1 if cell[0] in "-–−" else 1) for cell in cells]
    are_odds = all(re.search(r"\d ?[-–:] ?\d", cell) for cell in cells)
    return (are_odds or sorted(numbers) in (numbers, numbers[::-1])) and len(set(cells)) == len(cells)


def emphasis_of(text: str) -> int:
    """The styles that all of it is in."""
    return sum(flag for flag in (BOLD, ITALIC, ACCENT) if is_all(text, flag))


def is_emphasised(row: Row) -> bool:
    return all(is_all(cell, BOLD | ACCENT) or is_all(cell, ITALIC) for cell in row if cell)


def _is_number(cell: str) -> bool:
    """2d6 names the dice."""
    return re.match(r"[^\w\s]? ?\d++(?![dD]\d)", cell) is not None


def with_one_heading_row(rows: list[list[str]]) -> list[list[str]]:
    """For rows in which a merged cell stands in each place that it covers."""
    depth = 1
    while depth < min(MAX_HEADING_ROWS, len(rows) - 1) and _is_over_headings(rows[depth - 1 :]):
        depth += 1
    return [one_heading_row(rows[:depth]), *rows[depth:]] if depth > 1 else rows


def _is_over_headings(rows: Sequence[Row]) -> bool:
    """Whether the first has captions over groups of columns, and the second is no row of the body."""
    row, below, last = rows[0], rows[1], rows[-1]
    pairs = list(zip(row, below, strict=False))
    is_grouped = any(
        caption == next_caption != "" and heading != next_heading
        for (caption, heading), (next_caption, next_heading) in pairwise(pairs)
    )
    are_figures = all(map(_is_number, [*row[1:], *below[1:]])) and below[0] not in ("", row[0])
    if not is_grouped or are_figures or _is_number(below[0]) or _is_number(row[0]):
        return False
    has_no_label = not row[0] or below[0] in ("", row[0])
    headings = pairs[1:] if below[0] == rows[2][0] else pairs  # a caption beside several rows may be long
    is_short = below[0] == row[0] != "" or all(
        len(heading) <= MAX_HEADING_CHARS for caption, heading in headings if heading != caption
    )
    is_over_numbers = _is_number(last[0]) and not any(map(_is_number, below))
    return is_short and (
        has_no_label or is_over_numbers or (is_emphasised(below) and not is_emphasised(last))
    )


def one_heading_row(rows: Sequence[Row]) -> list[str]:
    """Each column's headings from the top down. One caption over all the values joins the first column's."""
    rows = list(rows)
    captions = []
    while len(rows) > 1 and len(rows[0]) > 3 and len(set(rows[0][1:])) == 1 and rows[0][1]:
        label, caption, *_ = rows.pop(0)
        captions.append(caption)
        if label not in (caption, rows[0][0]):
            rows[0] = [join("\n", filter(None, (label, rows[0][0]))), *rows[0][1:]]
    width = max(map(len, rows))
    columns = [[row[column] for row in rows if column < len(row) and row[column]] for column in range(width)]
    headings = [join("\n", dict.fromkeys(column)) for column in columns]
    headings[0] = " \\ ".join(filter(None, (headings[0], " ".join(captions))))
    return [styled(str(heading), BOLD) for heading in headings]  # which marks them as headings
