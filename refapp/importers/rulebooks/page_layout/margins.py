"""Running heads and page numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise, takewhile
from typing import NamedTuple

from refapp.importers.rulebooks.page_layout.model import Fragment, Page, rows
from refapp.importers.rulebooks.page_layout.text_blocks import is_next_line
from refapp.importers.rulebooks.paragraphs import body_size

MARGIN_ROWS = 3
EDGE = 0.08  # of a page's height, at its top and its foot
LARGE_HEAD = 1.15  # times the body's size: such a row may be a heading
MAX_HEADING_STEP = 2.5  # in ems, to a table's first row; a running head stands further from the text
MIN_COLUMNS = 3  # a running head has two parts over two columns of text
MAX_CELL_CHARS = 12  # few lines of prose are so short
MIN_PROSE_WORDS = 4  # in lower case: a running head is a title, and has few

_LOWER_CASE_WORD = re.compile(r"\b[a-z]{2,}")
_TITLE = re.compile(r"^\D*[^\W\d_]{3}\D*$")  # with a number, it may hold the page's
_PAGE_NUMBER = re.compile(r"[-–—~•\[( ]*(?:page )?(\d{1,4})(?: ?(?:/|of) ?\d+)?[-–—~•\]) ]*", re.IGNORECASE)
_NUMBERED_HEAD = re.compile(r"(^\d{1,3}(?= ?[|•·] )|(?<=[|•·] )\d{1,3}$)")


class _Row(NamedTuple):
    """A row of text near the top or the foot of a page."""

    page: int  # its index
    fragments: list[Fragment]


def drop_running_heads(pages: list[Page], fixed_height: bool = True) -> None:
    """Drops the outermost rows that say the same on page after page, and reads the page numbers in them.

    Where pages have no fixed height, as in plain text, a row's place is counted in lines from the edge.
    """
    by_place: dict[tuple[int, int], list[_Row]] = defaultdict(list)
    margins = []
    for index, page in enumerate(pages):
        for edge, outer in enumerate(_margins(page)):
            margins.append(outer)
            for depth, row in enumerate(outer):
                by_place[edge, round(row[0].baseline / 3) if fixed_height else depth].append(_Row(index, row))
    body = body_size((fragment.size, fragment.text) for page in pages for fragment in page.fragments)
    heads = [head for seen in by_place.values() for head in _heads(seen, len(pages), body, fixed_height)]
    repeated = {head.fragments[0] for head in heads}
    dropped: set[Fragment] = set()
    for outer in margins:
        dropped.update(*takewhile(lambda row: row[0] in repeated, outer))
    if fixed_height:
        dropped |= _stamps(pages)
        _keep_first_titles(pages, body, dropped)
        dropped -= _running_text(pages, dropped, body)
        dropped -= {one for page in pages for one in _column_headings(page)}
    # Sheets lie unevenly in a scanner, so their numbers are at no one place.
    scanned = [
        _Row(index, _edge_numbers(page))
        for index, page in enumerate(pages)
        if page.sheet and page.sheet.is_scan
    ]
    offset, votes = max(_page_offset(heads), _page_offset(scanned), key=lambda found: found[1])
    is_numbered = votes > max(1, len(pages) / 2)
    printed = {} if is_numbered else _excerpt_numbers(heads, len(pages))
    for index, page in enumerate(pages):
        if is_numbered:
            page.label = str(index + offset) if index + offset > 0 else None
        else:
            page.label = printed.get(index, page.label)
        if is_numbered and fixed_height:
            dropped.update(one for one in _edge_numbers(page) if _number(one) == page.label)
        page.fragments = [fragment for fragment in page.fragments if fragment not in dropped]


def _stamps(pages: list[Page]) -> set[Fragment]:
    """Words in a type of their own, at one place near the edge of many pages, even amid the text."""
    by_place = defaultdict(list)
    for page in pages:
        types = Counter((one.size, one.face) for one in page.fragments)
        for one in page.fragments:
            is_at_edge = page.sheet and not EDGE < one.baseline / page.sheet.height < 1 - EDGE
            if is_at_edge and types[one.size, one.face] == 1:
                by_place[one.text, round(one.left), round(one.baseline)].append(one)
    return {one for same in by_place.values() if len(same) > max(3, len(pages) / 3) for one in same}


def _running_text(pages: list[Page], dropped: set[Fragment], body: float) -> set[Fragment]:
    """A page's first or last line may be level with its number. It is like the text, or adjoins it."""
    uses = Counter(_wording(fragment, body) for fragment in dropped)
    found = set()
    for page in pages:
        text = [one for one in page.fragments if one not in dropped]
        for one in dropped.intersection(page.fragments):
            if uses[_wording(one, body)] > 1:
                continue
            is_like_text = _is_prose(one) and abs(one.size - body) < 1
            if is_like_text or any(is_next_line(other, one) or is_next_line(one, other) for other in text):
                found.add(one)
    return found


def _column_headings(page: Page) -> list[Fragment]:
    """Those of a table at the top of a page: each has a cell just under it, and some cells are short."""
    for row, below in pairwise(_margins(page)[0]):
        is_close = below[0].baseline - row[0].baseline < MAX_HEADING_STEP * row[0].size
        over = [one for one in row if any(one.box.shared_width(cell.box) > 0 for cell in below)]
        has_cells = sum(len(cell.text) <= MAX_CELL_CHARS for cell in below) > 1
        if is_close and has_cells and len(over) >= max(MIN_COLUMNS, len(row) - 1):
            return row
    return []


def _is_prose(fragment: Fragment) -> bool:
    return len(_LOWER_CASE_WORD.findall(fragment.text)) >= MIN_PROSE_WORDS


def _keep_first_titles(pages: list[Page], body: float, dropped: set[Fragment]) -> None:
    """A large title at the top of a page is a heading where it first stands, and later a running head."""
    tops = [
        [
            one
            for row in _margins(page)[0][:1]
            for one in row
            if one.size > LARGE_HEAD * body and _TITLE.search(one.text)
        ]
        for page in pages
    ]
    uses = Counter(title.text for titles in tops for title in titles)
    for index, (page, titles) in enumerate(zip(pages, tops, strict=True)):
        earlier = {
            (one.text, round(one.baseline)) for before in tops[max(index - 2, 0) : index] for one in before
        }
        for title in titles:
            others = [one for one in page.fragments if one is not title and one.size > LARGE_HEAD * body]
            if (title.text, round(title.baseline)) in earlier:
                dropped.add(title)
            elif uses[title.text] < len(pages) / 4 and not any(
                one.text.lower().rstrip(". ").endswith(title.text.lower()) for one in others
            ):
                dropped.discard(title)


def _margins(page: Page) -> tuple[list[list[Fragment]], list[list[Fragment]]]:
    """The first rows and the last, each from the edge inwards."""
    lines = rows([fragment for fragment in page.fragments if not fragment.rise])
    for fragment in lines[0] + lines[-1] if lines and page.sheet else ():
        if re.fullmatch(r"\d \d(?: \d)?", fragment.text):  # a page number with its digits spaced out
            fragment.text = fragment.text.replace(" ", "")
    return lines[:MARGIN_ROWS], lines[: -MARGIN_ROWS - 1 : -1]


def _edge_numbers(page: Page) -> list[Fragment]:
    """What may be the page's number, even where it stands beside the text and not in a row of its own."""
    if not page.sheet:
        return []
    top, foot = EDGE * page.sheet.height, (1 - EDGE) * page.sheet.height
    return [one for one in page.fragments if not top < one.baseline < foot and _number(one)]


def _number(fragment: Fragment) -> str:
    """The 4 of "- 4 -", "Page 4 of 12" or "4 | Combat"."""
    match = _PAGE_NUMBER.fullmatch(fragment.text) or _NUMBERED_HEAD.search(fragment.text)
    return match[1] if match else ""


def _excerpt_numbers(heads: list[_Row], pages: int) -> dict[int, str]:
    """The numbers of pages that were picked from a longer book: they rise, but not one by one."""
    numbers = {
        head.page: fragment.text
        for head in sorted(heads, key=lambda head: head.page)
        for fragment in head.fragments
        if fragment.text.isdecimal() and len(fragment.text) < 4
    }
    values = [int(number) for number in numbers.values()]
    return numbers if len(numbers) > pages / 2 and values == sorted(set(values)) else {}


def numbered_pages(pages: list[Page]) -> int:
    """How many have a number at the top or the foot that counts up with them."""
    outer = []
    for index, page in enumerate(pages):
        top, foot = _margins(page)
        outer.append(_Row(index, [fragment for row in top + foot for fragment in row]))
    return _page_offset(outer)[1]


def _heads(seen: list[_Row], pages: int, body: float, fixed_height: bool) -> list[_Row]:
    """Of the rows at one place, those that are running heads."""
    pages_with: dict[str, set[int]] = defaultdict(set)
    for row in seen:
        for piece in row.fragments:
            pages_with[_wording(piece, body)].add(row.page)
    offset, votes = _page_offset(seen)

    def is_repeated(piece: Fragment, page: int) -> bool:
        """Large words must stand on a page nearby. Each scenario's "Setup" is a heading."""
        others = pages_with[_wording(piece, body)]
        if piece.size > LARGE_HEAD * body:
            return any(page + step in others for step in (-2, -1, 1, 2))
        return len(others) > 1

    def repeats(row: _Row) -> bool:
        pieces = row.fragments
        repeated = sum(len(piece.text) for piece in pieces if is_repeated(piece, row.page))
        is_numbered = votes >= 3 and str(row.page + offset) in (_number(pieces[0]), _number(pieces[-1]))
        return is_numbered or 2 * repeated > sum(len(piece.text) for piece in pieces)

    same = [row for row in seen if repeats(row)]
    if len(same) < max(2, pages / 5, 0.55 * len(seen)):
        return []
    if votes < len(same) / 2 and all(piece.size > 1.5 * body for row in same for piece in row.fragments):
        return [row for row in same if not row.fragments[0].text.isdecimal()]  # the numbers of chapters
    # A head that names the chapter differs on a chapter of one page, but it keeps its type.
    types = {(round(piece.size), piece.face) for row in same for piece in row.fragments}
    is_body_size = any(abs(size - body) < 0.5 for size, _ in types)
    if not fixed_height or (is_body_size and len(same) < 0.8 * len(seen)):
        return same
    return [row for row in seen if all((round(piece.size), piece.face) in types for piece in row.fragments)]


def _wording(fragment: Fragment, body: float) -> str:
    """The text with any page number blanked. Large type is a heading, such as "Scenario 2"."""
    if fragment.size > LARGE_HEAD * body and not _number(fragment):
        return fragment.text
    return re.sub(r"(?<![\d.])\d+(?![\d.])", "#", fragment.text)


def _page_offset(seen: list[_Row]) -> tuple[int, int]:
    """The commonest difference between a number in a row and its page's index, and how often it occurs."""
    offsets: Counter[int] = Counter()
    for row in seen:
        words = {word.strip("-–—[]") for piece in row.fragments for word in piece.text.split()}
        offsets.update(int(word) - row.page for word in words if word.isdecimal() and len(word) < 5)
    return offsets.most_common(1)[0] if offsets else (0, 0)
