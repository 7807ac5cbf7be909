"""Text that stands apart from the rules: in a box, or in a column of small type."""

import re
from itertools import pairwise
from statistics import median, quantiles

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import opening, opens_rule
from refapp.importers.rulebooks.page_layout.model import Body, Fragment, Page, family, rows, text_of
from refapp.importers.rulebooks.page_layout.text_blocks import text_blocks
from refapp.importers.rulebooks.paragraphs import LARGE_TYPE, NOTE_LABEL
from refapp.importers.rulebooks.styled_text import BOLD, ITALIC, is_all

SMALL_TYPE = 0.93  # of the body's size
LONG_CHARS = 1200
MIN_MAIN_COLUMN = 0.47  # of a page's width: more than one of two equal columns can have
MIN_COLUMN_LINES = 5
MIN_NOTE_CHARS = 12  # fewer are a number or a mark that hangs beside its line

_EXAMPLE_TITLE = re.compile(r"(?:\w+ )?examples? of ", re.IGNORECASE)


def type_size(fragments: list[Fragment]) -> float:
    return median(fragment.size for fragment in fragments)


def length(fragments: list[Fragment]) -> int:
    return sum(len(fragment.text) for fragment in fragments)


def is_note(fragments: list[Fragment]) -> bool:
    """By its first words, or because it is in italics."""
    italic = [fragment for fragment in fragments if is_all(fragment.text, ITALIC)]
    title = text_of(rows(fragments)[0])
    return bool(NOTE_LABEL.match(title) or _EXAMPLE_TITLE.match(title)) or length(italic) > 0.6 * length(
        fragments
    )


def is_boxed_sidebar(box: Box, within: list[Fragment], page: list[Fragment], body: Body) -> bool:
    """Whether a box sets its text apart. It may instead be a banner, a table's stripe or a page's frame."""
    if not within or box.width < 6 * body.size:
        return False
    outside = set(page).difference(within)
    if any(box.grown(-3).touches(fragment.box.grown(-2)) for fragment in outside):
        return False
    lines = rows(within)
    first = lines[0]
    title = text_of(first)
    is_titled = is_all(title, BOLD) or first[0].size > LARGE_TYPE * body.size
    fills_page = length(within) > 0.55 * length(page)
    if any(_starts_rule(fragment) for fragment in within):
        return is_titled and opening(title) is None and not (fills_page and length(within) > LONG_CHARS)
    if len(lines) <= 2 and (is_titled or len(title) < 30):
        return False
    if NOTE_LABEL.match(title) and (is_titled or is_note(within[1:] or within) or not fills_page):
        return True
    if len(lines) <= 4 and len(first) > 1 and first[1].left - first[0].right > 1.5 * body.size:
        return False
    if title[0].islower() and any(_is_just_above(fragment, first[0]) for fragment in outside):
        return False
    if fills_page:  # it is no frame round the page's own text if columns of rules stand over or under it
        rules = [fragment.box for fragment in outside if _starts_rule(fragment)]
        return is_note(within) or (is_titled and any(box.shared_width(rule) > 0 for rule in rules))
    is_body_type = abs(type_size(within) - body.size) < 0.3 and family(lines[-1][0].face) == body.family
    return is_titled or not is_body_type or length(within) < LONG_CHARS or is_note(within)


def _starts_rule(fragment: Fragment) -> bool:
    text = fragment.text.lstrip("• ")
    number = opening(text)
    return bool(number and number.could_be_rule and (fragment.lead or text[number.end :][:1].isupper()))


def _is_just_above(fragment: Fragment, below: Fragment) -> bool:
    is_close = 0 < below.baseline - fragment.baseline < 1.5 * below.size
    return is_close and fragment.left < below.right and below.left < fragment.right


def is_side_column(block: list[Fragment], blocks: list[list[Fragment]], body: Body) -> bool:
    """Prose in small type, with no rule or large heading in it, beside a column of the book's own type."""
    if type_size(block) > SMALL_TYPE * body.size or sum(len(fragment.text) > 20 for fragment in block) < 3:
        return False
    if any(fragment.size > LARGE_TYPE * body.size or opens_rule(fragment.lead) for fragment in block):
        return False
    top, foot = block[0].baseline - 2 * body.size, block[-1].baseline
    return any(
        top <= fragment.baseline <= foot and abs(fragment.size - body.size) < 0.3 and len(fragment.text) > 20
        for other in blocks
        if other is not block
        for fragment in other
    )


def margin_notes(page: Page, body: Body) -> list[list[Fragment]]:
    """On a page with one wide column, the separate texts beside it, in whatever type.

    Headings there are not among them, nor are labels that the file stores within the column's lines.
    """
    assert page.sheet
    lines = [one for one in page.fragments if len(one.text) > 40 and abs(one.size - body.size) < 1]
    if len(lines) < MIN_COLUMN_LINES:
        return []
    _, _, width = quantiles(line.box.width for line in lines)  # the upper quartile: lists have short lines
    if width < MIN_MAIN_COLUMN * page.sheet.width:
        return []
    column = bounds(line.box for line in lines if line.box.width > 0.8 * width)
    outside = {one for one in page.fragments if one.box.shared_width(column) < 0 and not one.rise}
    in_rows = {
        one
        for pair in pairwise(page.fragments)
        for one in pair
        if abs(pair[0].baseline - pair[1].baseline) < 1 and not outside.issuperset(pair)
    }
    if in_rows & outside or any(opens_rule(one.text) and one.lead for one in outside):
        return []
    blocks = text_blocks([one for one in page.fragments if one in outside], body)
    return [
        block.fragments
        for block in blocks
        if block.length > MIN_NOTE_CHARS and not all(is_all(one.text, BOLD) for one in block.fragments)
    ]
