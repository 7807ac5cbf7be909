"""How many of a table's first rows are headings."""

from refapp.importers.pictures.layout.grid import Cell, is_like, phrases_in
from refapp.importers.pictures.layout.headings.tiers import MAX_LEADING
from refapp.importers.pictures.layout.lines import (
    box_of,
    has_digit,
    heads_rolls,
    is_ruled_between,
    is_wordy,
    mostly,
)
from refapp.importers.pictures.words import Page

MAX_HEADING_ROWS = 4


def heading_depth(rows: list[list[Cell]], page: Page) -> int:
    """How many rows are headings, if the first is."""
    depth = 1
    while depth < min(MAX_HEADING_ROWS, len(rows) - 1):
        if not _is_heading_row(rows[:depth], rows[depth], rows[depth + 1 :], page):
            break
        depth += 1
    return depth


def _is_heading_row(above: list[list[Cell]], row: list[Cell], body: list[list[Cell]], page: Page) -> bool:
    """Whether a row under headings has more of them: they need it, or it is unlike the rows below."""
    name, upper = row[0].text, above[-1]
    own = [
        at for at, cell in enumerate(row) if at and cell.text and cell is not row[0] and cell is not upper[at]
    ]
    if not own:
        return row[0] is upper[0]  # otherwise it is the name of a section
    others = [other[0].text for other in body if other[0] is not row[0]]
    if heads_rolls(name) and others and not any(map(heads_rolls, others)):
        return True
    is_unnamed = row[0] is upper[0] or (not name and mostly(bool(other[0].text) for other in body))
    if not is_unnamed and has_digit(name) and mostly(has_digit(other[0].text) for other in body):
        return False
    is_alike = mostly(is_like(row[at].text, [other[at] for other in body]) for at in own)
    before, after = _count_names(above), _count_names([*above, row])
    are_needed = before <= 0.67 * (len(row) - 1) or any(upper[at] is upper[at - 1] for at in own if at > 1)
    texts = [cell.text for cell in row[1:]]
    is_periodic = any(texts[step:] == texts[:-step] for step in range(2, len(texts) // 2 + 1))
    is_counting = texts[0].isdecimal() and texts == [str(int(texts[0]) + at) for at in range(len(texts))]
    is_scale = are_needed and after == len(texts) and (is_unnamed or is_periodic or is_counting)
    is_tier = are_needed and row[0] is upper[0]
    if before < after and (is_tier or is_scale or ((are_needed or is_unnamed) and not is_alike)):
        return True
    if row[0] is upper[0] and name and body[0][0] is not row[0]:
        return True
    is_merged = len(set(row)) < len(row) and not is_unnamed
    if is_merged or any(row[at].text == other[at].text for at in own for other in body):
        return False
    if not _are_close(upper, row, page):
        return False
    figures = [at for at in own if mostly((not is_wordy(other[at].text) for other in body), 0.8)]
    if figures and all(is_wordy(row[at].text) for at in own) and not has_digit("".join(texts)):
        return True
    return not is_alike and (is_unnamed or mostly(is_wordy(row[at].text) for at in own))


def _are_close(upper: list[Cell], lower: list[Cell], page: Page) -> bool:
    """As the lines of one heading are."""
    if not phrases_in(upper):
        return False
    above, below = box_of(phrases_in(upper)), box_of(phrases_in(lower))
    is_near = below.top - above.bottom < MAX_LEADING * page.letter_height
    return is_near and not is_ruled_between(above, below, page.horizontals)


def _count_names(rows: list[list[Cell]]) -> int:
    """How many columns of results these rows of headings tell apart."""
    names = {" ".join(cell.text for cell in column).strip() for column in list(zip(*rows, strict=True))[1:]}
    return len(names - {""})
