"""Whether rebuilt rows can be trusted, judged by what their cells say."""

import re
from itertools import groupby, pairwise

from refapp.importers.rulebooks.heading_rows import has_heading_row, is_emphasised
from refapp.importers.rulebooks.long_tables import OPEN_END
from refapp.importers.rulebooks.page_layout.tables.text.cells import is_result
from refapp.importers.rulebooks.paragraphs import ends_sentence

MIN_SENTENCE_WORDS = 5  # a shorter cell is a label, which needs no full stop
MIN_STROKES = 0.2  # the share of a typed picture's characters; a table has next to none
MIN_BARE = 0.85  # the share of results in a wide table that has one column of remarks

_BOX_NUMBER = re.compile(r"\d{1,3}")
_KEY_LETTER = re.compile(r"[a-zA-Z][.)]")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[-+–−]?\d+")


def is_sound(rows: list[list[str]], is_ruled: bool = False) -> bool:
    """Where lines part the cells, they count for more than how a sentence runs."""
    return not (
        len(rows) < 2
        or _is_pattern(rows)
        or _is_drawing(rows)
        or _is_track(rows)
        or (_lacks_headings(rows) and (not is_ruled or has_heading_row(rows)))
        or _has_joined_rows(rows)
        or _has_joined_key(rows)
        or _has_two_titles(rows)
        or _splits_sentence(rows, is_ruled)
        or _splits_brackets(rows)
    )


def _is_pattern(rows: list[list[str]]) -> bool:
    """Nothing but a few codes, over and over, as in the sketch of a map."""
    first = rows[0]
    are_codes = all(is_result(cell) for row in rows for cell in row if cell)
    is_headed = is_emphasised(first) and not is_emphasised(rows[-1]) and first != rows[1]
    return (
        are_codes and len(first) > 1 and first[0] in first[1:] and not is_headed and not first[0].isdecimal()
    )


def _is_drawing(rows: list[list[str]]) -> bool:
    """A picture that is typed with strokes and bars."""
    text = "".join(cell for row in rows for cell in row)
    return sum(map(text.count, "\\|_")) > MIN_STROKES * len(text)


def _is_track(rows: list[list[str]]) -> bool:
    """Nothing but numbers, each of them once."""
    cells = [cell for row in rows for cell in row if cell]
    return all(map(_BOX_NUMBER.fullmatch, cells)) and len(set(cells)) == len(cells)


def _lacks_headings(rows: list[list[str]]) -> bool:
    """Columns of bare results say nothing without their headings, and results are no headings."""
    first = rows[0]
    values = [cell for cell in first[1:] if cell]
    top = [cell for row in rows[:2] for cell in row[1:] if cell]
    if len(values) < 3 or sum(map(is_result, top)) < MIN_BARE * len(top):
        return False
    is_sideways = len(rows) == 2 and not is_result(first[0])  # its headings are the first column
    repeats = any(left == right for left, right in pairwise(values)) and len(set(values)) < len(values) - 1
    filled = tuple((row[0], *filter(None, row[1:])) for row in rows)
    return not is_sideways and (repeats or not has_heading_row(filled))


def _has_joined_rows(rows: list[list[str]]) -> bool:
    """Whether a cell has several lines of figures, and another as many lines beside them."""
    for row in rows:
        stacked = [cell for cell in row if "\n" in cell and all(map(_NUMBER.fullmatch, cell.split("\n")))]
        if stacked and sum(cell.count("\n") >= stacked[0].count("\n") for cell in row) > 1:
            return True
    return False


def _has_joined_key(rows: list[list[str]]) -> bool:
    """Whether the letters of a key share one cell, apart from their meanings."""
    return any(sum(bool(_KEY_LETTER.fullmatch(line)) for line in row[0].split("\n")) > 1 for row in rows)


def _has_two_titles(rows: list[list[str]]) -> bool:
    """Whether its top row is only titles over several columns each, as of a key and a table side by side."""
    widths = [len(list(cells)) for _, cells in groupby(rows[0])]
    return all(rows[0]) and len(widths) > 1 and min(widths) > 1 and len(set(widths)) > 1


def _splits_sentence(rows: list[list[str]], is_ruled: bool) -> bool:
    """Whether a cell stops in mid-sentence, and the one under it goes on."""
    columns = list(zip(*rows, strict=True))
    for column in columns[1:] if is_ruled else columns:
        for cell, below in pairwise(column[1:] if len(column) > 2 else column):
            if (
                not below
                or cell == below
                or len(_WORD.findall(cell)) < MIN_SENTENCE_WORDS
                or ends_sentence(cell)
            ):
                continue
            is_open = OPEN_END.search(cell) is not None
            goes_on = below[0].islower() and not is_result(below.split()[0])
            if not cell[0].islower() and ((is_open and goes_on) if is_ruled else (is_open or goes_on)):
                return True
    return False


def _splits_brackets(rows: list[list[str]]) -> bool:
    """Whether a bracket opens in one cell and closes in another."""
    balances = [cell.count("(") - cell.count(")") for row in rows for cell in row]
    return max(balances) > 0 > min(balances)
