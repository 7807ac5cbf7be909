"""Where one paragraph ends and the next starts, among lines on a page."""

import math
import re
from collections import defaultdict
from itertools import pairwise
from statistics import mode

from refapp.importers.rulebooks.characters import LEADER
from refapp.importers.rulebooks.numbers import opening, opens_rule
from refapp.importers.rulebooks.page_layout.model import Line
from refapp.importers.rulebooks.paragraphs import (
    BULLET,
    LARGE_TYPE,
    LIST_LABEL,
    NOTE_LABEL,
    SMALL_WORDS,
    ends_sentence,
    prose_words,
)
from refapp.importers.rulebooks.styled_text import ACCENT, BOLD, ITALIC, ends_in, is_all, lead

MAX_WRAPPED_CHARS = 200  # a longer line is a whole paragraph
MAX_HEADING_LEADING = 1.7  # in ems: word processors space a heading's lines widely
INDEX_LINE = re.compile(r", \w{1,3}(?:\.\w+)+(?:–\S+)?$")  # "cost of, 4.1.1"
_RUN_IN_TITLE = re.compile(r".{4,}?[^\W\d]{2}\)?[:.] (?=\S)")
_LABELLED = re.compile(r"[A-Z][\w.'’/-]*(?: [\w.'’/()-]+){0,3}: ")  # "Sedan: 5th Army"


class Breaks:
    def __init__(self, lines: list[Line]) -> None:
        steps = defaultdict(list)
        for above, below in pairwise(lines):
            if _surely_wraps(above, below):
                steps[above.block, above.size].append(
                    round((below.baseline - above.baseline) / above.size, 1)
                )
        # Between baselines, in ems: the book's, and that of each column with lines enough to tell.
        self.leading = mode([step for own in steps.values() for step in own] or [1.2])
        self.leadings = {key: mode(own) for key, own in steps.items() if len(own) >= 3}

    def is_before(self, group: list[Line], line: Line) -> bool:
        """Whether a new paragraph starts at the line."""
        above = group[-1]
        is_after_table = above.block != line.block and any(inset.rows for inset in above.after)
        if is_after_table and (opening(line.text) or not line.text[0].islower()):
            return True
        if len(group) == 1 and _runs_into_prose(above, line):
            return False
        if self._is_set_apart(above, line) or _starts_item(group, line) or _ends_at_its_line(group, line):
            return True
        if all(earlier.bold for earlier in group[-4:]) or above.size > LARGE_TYPE * above.body_size:
            return _ends_heading(above, line)
        return _breaks_in_prose(group, line)

    def _is_set_apart(self, above: Line, line: Line) -> bool:
        """By its size or the space above it; or, at the top of a column, as a caption or a note."""
        if abs(line.size - above.size) > 0.08 * above.size and not _is_same_sentence(above, line):
            return True
        if above.block == line.block:
            leading = max(self.leading, self.leadings.get((above.block, above.size), 0))
            if _could_be_one_heading(above, line):
                leading = max(leading, MAX_HEADING_LEADING)
            return line.baseline - above.baseline > (leading + 0.22) * above.size
        is_caption = is_all(line.text, ITALIC) and not ends_in(above.text, ITALIC)
        return line.text[0].isupper() and (is_caption or NOTE_LABEL.match(line.text) is not None)


def _runs_into_prose(above: Line, line: Line) -> bool:
    """Whether a line that seems a heading holds a title and then a sentence, which goes on in the next."""
    title = _RUN_IN_TITLE.match(above.text)
    is_next = above.block == line.block and line.baseline - above.baseline < 1.4 * above.size
    if (
        not title
        or not is_next
        or above.size <= line.size
        or ends_sentence(above.text)
        or _starts_item([above], line)
    ):
        return False
    prose = above.text[title.end() :]
    is_sentence = prose_words(prose) >= 2 or line.text[0].islower() or _is_unfinished(above)
    return is_sentence and not stops_short(above, line) and not opening(line.text)


def _could_be_one_heading(above: Line, line: Line) -> bool:
    """A numbered heading that fills its line, over another line in the same large type."""
    is_alike = (above.size, above.face) == (
        line.size,
        line.face,
    ) and above.size > LARGE_TYPE * above.body_size
    return is_alike and opens_rule(above.text) and not opening(line.text) and not stops_short(above, line)


def _surely_wraps(above: Line, below: Line) -> bool:
    """Whether a sentence goes on from one line to the next. Lists and indexes have small letters too."""
    if above.block != below.block or not below.text[0].islower() or ends_sentence(above.text):
        return False
    is_item = LIST_LABEL.match(below.text) or BULLET.match(below.text) or INDEX_LINE.search(above.text)
    return not is_item and not above.bold and above.text.count(" ") >= 3


def narrow_margins(lines: list[Line]) -> None:
    """Text may be set round a shape. Where a line wraps, its next word did not fit, so the margin is near."""
    reaches = [
        _reach(above, below) if _surely_wraps(above, below) else math.inf for above, below in pairwise(lines)
    ]
    for index, line in enumerate(lines):
        if not ends_sentence(line.text) and not line.bold and line.face:
            line.margin = min([line.margin, *reaches[max(index - 1, 0) : index + 2]])


def _reach(above: Line, line: Line) -> float:
    """Where the line above would end, with this one's first word on it."""
    letter = (above.right - above.left) / len(above.text)
    return above.right + letter * len(line.text.partition(" ")[0])


def _ends_at_its_line(group: list[Line], line: Line) -> bool:
    """Whether the paragraph is of a kind that takes one line: an entry of an index, a term, a title."""
    above = group[-1]
    if len(above.text) > MAX_WRAPPED_CHARS or LEADER in above.text:
        return True
    if above.lead.endswith(":") and line.lead.endswith(":"):
        return True
    if INDEX_LINE.search(above.text) and INDEX_LINE.search(line.text):
        return line.left < above.left + above.size
    if (INDEX_LINE.search(above.text) or INDEX_LINE.search(line.text)) and stops_short(above, line):
        return True
    is_title = len(group) == 1 and is_all(above.text, BOLD | ACCENT) and opening(above.text) is not None
    return (
        is_title
        and stops_short(above, line)
        and not (_is_unfinished(above) or lead(line.text, BOLD | ACCENT))
    )


def _breaks_in_prose(group: list[Line], line: Line) -> bool:
    above = group[-1]
    same_block, finished = above.block == line.block, ends_sentence(above.text)
    is_numbered = LIST_LABEL.match(line.text) or (finished and opening(line.text))
    if line.text[0].islower() and not is_numbered:
        return finished and not same_block  # it goes on from a paragraph before this caption
    if not same_block and line.bold and not ends_in(above.text, BOLD):
        return True
    if _is_unfinished(above):
        return False
    if _LABELLED.match(line.text) and _LABELLED.match(group[0].text) and len(group) <= 2:
        return abs(line.left - group[0].left) < 1 or not same_block
    if stops_short(above, line) and not _is_beside_picture(above, [*group[-2:-1], line]):
        return True
    is_indented = same_block and len(group) > 1 and abs(line.left - above.left) > 0.6 * above.size
    return finished and (is_indented or not same_block or _starts_with_heading(line))


def _is_same_sentence(above: Line, line: Line) -> bool:
    """Whether the line goes on from the one above, though in another size, as with small capitals."""
    is_hanging = (
        line.left > above.left + above.size / 2 and not stops_short(above, line) and ": " in above.text
    )
    is_full = abs(above.size - above.body_size) < 0.3 and not above.bold and not stops_short(above, line)
    is_next = above.block == line.block and line.baseline - above.baseline < 1.35 * above.size
    if is_full and is_next and line.size < above.size and not ends_sentence(above.text):
        return True
    return (
        (is_hanging or (line.text[0].islower() and not ends_sentence(above.text)))
        and len(above.text) > 25
        and above.block == line.block
        and abs(line.size - above.size) < 0.25 * above.size
    )


def _is_unfinished(line: Line) -> bool:
    last = line.text.rpartition(" ")[2]
    return line.text.endswith(("-", ",")) or last in SMALL_WORDS - {"and", "or"}


def _ends_before_item(group: list[Line], line: Line) -> bool:
    """Whether the label at the line's start is an item's, and not the end of a sentence that wrapped."""
    first, above = group[0], group[-1]
    if ends_sentence(above.text) or above.text.endswith((";", "; and", "; or")):
        return True
    is_under_label = LIST_LABEL.match(first.text) and first.block == line.block and line.left < first.left + 1
    return bool(is_under_label) or (bool(line.lead) and stops_short(above, line))


def stops_short(above: Line, line: Line) -> bool:
    """Whether the next line's first word would have fitted on this one."""
    letter = (above.right - above.left) / len(above.text)
    slack = 3 if above.face else 3 + len(above.text) / 8  # with no typeface, widths are estimates
    return _reach(above, line) + letter * slack < above.margin


def _starts_item(group: list[Line], line: Line) -> bool:
    """A dash, a sign or a number may also just happen to start a line."""
    if LIST_LABEL.match(line.text):
        return _ends_before_item(group, line)
    if len(line.fragments) > 1 and not line.fragments[0].text.strip("*†‡"):
        return True  # a footnote
    if line.text[0] in "-–−+*":
        return group[0].text[0] in "-–−+*" or (line.text[1:2] == " " and ends_sentence(group[-1].text))
    return BULLET.match(line.text) is not None


def _is_beside_picture(line: Line, neighbours: list[Line]) -> bool:
    """A short line of justified type that ends just where its neighbour does is full all the same."""
    flush = any(abs(other.right - line.right) < 0.03 * line.size for other in neighbours)
    return flush and bool(line.face) and len(line.text) > 12


def _starts_with_heading(line: Line) -> bool:
    start = lead(line.text, BOLD | ACCENT)
    if NOTE_LABEL.match(line.text) and is_all(line.text, ITALIC) and line.text[:4].isupper():
        return True
    return bool(start) and (line.bold or start.endswith((":", ".")) or opening(start) is not None)


def _ends_heading(above: Line, line: Line) -> bool:
    """`above` is bold or large."""
    if above.text.endswith(("-", ",", " and", " of", " the", " &")):
        return False
    if opening(line.text) and (line.lead or not line.text[0].islower()):
        return True
    if line.text[0].islower():
        return bool(line.lead) and above.size - line.size > 0.5
    if above.block != line.block or above.size - line.size > 0.5:
        return True
    if len(above.text) > 60 and ": " in above.text and not stops_short(above, line):
        return ends_sentence(above.text) and line.left < above.left + 1
    if above.bold != line.bold:
        return stops_short(above, line) or not (line.lead or above.text.endswith((":", ".")))
    if is_all(above.text, ITALIC) != is_all(line.text, ITALIC):
        return True
    is_centred = abs(above.box.centre[0] - line.box.centre[0]) < 2 and abs(above.left - line.left) > 2
    is_whole = stops_short(above, line) and not opening(above.text) and not is_centred
    return ends_sentence(above.text) or is_whole
