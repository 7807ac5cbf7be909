"""Tells a page's running text from the labels of its pictures."""

from dataclasses import dataclass
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.characters import LEADER
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import Body, Fragment, family
from refapp.importers.rulebooks.paragraphs import ends_sentence
from refapp.importers.rulebooks.styled_text import ITALIC, is_all

MIN_WRAPPED_CHARS = 24  # a shorter line may be a label or a cell


@dataclass(slots=True, eq=False)
class TextBlock:
    """Fragments that follow each other both in the file and on the page."""

    fragments: list[Fragment]
    box: Box
    size: float
    is_body_type: bool
    is_prose: bool

    @property
    def length(self) -> int:
        return sum(len(fragment.text) for fragment in self.fragments)


def text_blocks(fragments: list[Fragment], body: Body) -> list[TextBlock]:
    groups: list[list[Fragment]] = []
    left = right = 0.0
    for fragment in fragments:
        if groups and _follows(groups[-1][-1], fragment, left, right):
            groups[-1].append(fragment)
            left, right = min(left, fragment.left), max(right, fragment.right)
        else:
            groups.append([fragment])
            left, right = fragment.left, fragment.right
    blocks = [_block(group, body) for group in groups]
    for below, block in pairwise(reversed(blocks)):
        block.is_prose |= _is_heading_over(block, below, body) or _leads_into(block, below)
    for before, block in pairwise(blocks):
        block.is_prose |= _continues(before, block)
    return blocks


def prose_of(blocks: list[TextBlock]) -> list[Fragment]:
    return [fragment for block in blocks if block.is_prose for fragment in block.fragments]


def is_next_line(line: Fragment, below: Fragment) -> bool:
    """In the same size of type, and straight under it."""
    step = (below.baseline - line.baseline) / line.size
    return 0.8 < step < 1.6 and abs(line.size - below.size) < 0.3 and line.box.shared_width(below.box) > 0


def goes_on(line: Fragment, below: Fragment) -> bool:
    """Whether a sentence goes on from one fragment in the next that the file stores."""
    is_unfinished = len(line.text) > MIN_WRAPPED_CHARS and not ends_sentence(line.text)
    is_prose = below.text[0].islower() or len(below.text) > MIN_WRAPPED_CHARS or ends_sentence(below.text)
    return is_unfinished and is_prose and LEADER not in line.text + below.text and is_next_line(line, below)


def _continues(before: TextBlock, block: TextBlock) -> bool:
    """Whether a few words go on from prose in the same type, where a picture has narrowed the column."""
    last, first = before.fragments[-1], block.fragments[0]
    is_next = -1 < first.baseline - last.baseline < 1.5 * last.size and before.box.grown(last.size).touches(
        block.box
    )
    is_next |= abs(first.baseline - last.baseline) < 0.1 and first.left > last.right  # past a picture
    return before.is_prose and is_next and (last.size, last.face) == (first.size, first.face)


def _leads_into(block: TextBlock, after: TextBlock) -> bool:
    """Whether prose in the same type goes on from these few words, in mid-sentence."""
    last, first = block.fragments[-1], after.fragments[0]
    is_next = -1 < first.baseline - last.baseline < 1.5 * last.size and first.text[0].islower()
    return after.is_prose and is_next and (last.size, last.face) == (first.size, first.face)


def _is_heading_over(block: TextBlock, below: TextBlock, body: Body) -> bool:
    first = below.fragments[0]
    is_just_above = 0 < first.baseline - block.fragments[-1].baseline < 2.6 * block.size
    is_in_line = abs(first.left - block.box.left) < body.size
    return below.is_prose and is_just_above and is_in_line and block.size >= 0.95 * body.size


def _follows(last: Fragment, fragment: Fragment, left: float, right: float) -> bool:
    """`left` and `right` are the sides of the block so far."""
    em = max(last.size, fragment.size)
    step = fragment.baseline - last.baseline
    if last.rise or fragment.rise:
        return False
    if abs(step) < 0.5 * em:
        return -em < fragment.left - last.right < 3 * em or last.right < fragment.left < right
    if not (0 < step < 2.6 * em and fragment.left < right and left < fragment.right):
        return False
    is_alike = abs(last.size - fragment.size) < 0.06 * em and family(last.face) == family(fragment.face)
    is_label = (
        fragment.size < last.size
        and len(fragment.text) < 20
        and ends_sentence(last.text)
        and not ends_sentence(fragment.text)
        and is_all(fragment.text, ITALIC)
    )
    return (is_alike and step < 1.9 * em) or (abs(fragment.left - left) < 1.5 and not is_label)


def _block(fragments: list[Fragment], body: Body) -> TextBlock:
    main = max(fragments, key=lambda fragment: len(fragment.text))
    is_body_type = family(main.face) == body.family and main.size >= 0.85 * body.size
    lengths = [len(fragment.text) for fragment in fragments]
    if is_body_type:
        is_listed = abs(main.size - body.size) < 0.3 and sum(length > 12 for length in lengths) >= 3
        is_prose = max(lengths) > 34 or is_listed or sum(length > 22 for length in lengths) >= 2
    else:
        is_prose = main.size >= 0.7 * body.size and sum(length > 30 for length in lengths) >= 2
    first = fragments[0]
    is_rule = first.size >= 0.9 * body.size and len(first.text) > 8 and opens_rule(first.text)
    box = bounds(fragment.box for fragment in fragments)
    return TextBlock(fragments, box, main.size, is_body_type, is_prose or is_rule)
