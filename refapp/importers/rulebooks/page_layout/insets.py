"""Where figures, tables and sidebars go in the running text."""

import math
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import Fragment, Inset, Line, Page, touching_groups
from refapp.importers.rulebooks.paragraphs import LARGE_TYPE, NOTE_LABEL, Paragraph

MAX_MARGIN = 0.85  # of the width of the text beside it; a wider one is a column like the others
NOTE_SPACE = 0.02  # of a sheet's height: more than an empty line
NOTE_LEVEL = 3  # in ems below a note's top, which is often level with the heading of its rule


def attach_insets(insets: list[Inset], lines: list[Line]) -> list[Paragraph]:
    """Attaches each to a line. If there are no lines, it returns their paragraphs instead."""
    in_order = _in_reading_order(insets)
    if not lines:
        return [paragraph for inset in in_order for paragraph in inset.paragraphs]
    for inset in in_order:
        if inset.paragraphs and (beside := _lines_beside_margin(inset, lines)):
            for note in _notes(inset.paragraphs):
                _attach_level(note, inset.box, beside)
        else:
            _attach(inset, lines)
    return []


def _lines_beside_margin(inset: Inset, lines: list[Line]) -> list[Line]:
    """If it stands in a margin, which is narrower than the text and holds none, the lines next to that."""
    box = inset.box
    gaps = [-line.box.shared_width(box) for line in lines]
    across = [line for line, gap in zip(lines, gaps, strict=True) if gap < 0]
    if any(line.size <= LARGE_TYPE * line.body_size for line in across):  # a banner may reach into it
        return []
    nearest = min((gap for gap in gaps if gap >= 0), default=0)
    blocks = {line.block for line, gap in zip(lines, gaps, strict=True) if 0 <= gap < nearest + line.size}
    beside = [line for line in lines if line.block in blocks]
    if not beside:
        return []
    column = bounds(line.box for line in beside)
    return beside if box.width < MAX_MARGIN * column.width and column.shared_height(box) > 0 else []


def _notes(paragraphs: list[Paragraph]) -> list[list[Paragraph]]:
    """A margin's separate notes: each starts with a label or after a space, unless a title unites them."""
    notes = [paragraphs[:1]]
    for above, paragraph in pairwise(paragraphs):
        space = paragraph.areas[0].top - above.areas[-1].bottom if paragraph.areas and above.areas else 0
        is_titled = any(one.prominence for one in notes[-1])
        is_labelled = NOTE_LABEL.match(paragraph.text) and (not is_titled or not above.text)
        if paragraph.areas and paragraph.aside and (is_labelled or (space > NOTE_SPACE and not is_titled)):
            notes.append([])
        notes[-1].append(paragraph)
    return notes


def _attach_level(note: list[Paragraph], box: Box, lines: list[Line]) -> None:
    """To the end of the rule that is level with its start. `box` is that of the whole margin."""
    sheet = lines[0].page.sheet
    if sheet and note[0].areas and not sheet.turns:
        box = Box(0, note[0].areas[0].top * sheet.height, 0, note[0].areas[0].bottom * sheet.height)
    level = box.top + min(box.height / 2, NOTE_LEVEL * lines[0].size)
    start = min(range(len(lines)), key=lambda index: abs(lines[index].box.y - level))
    ends = (line for line, below in pairwise(lines[start:]) if _is_heading(below) and not _is_heading(line))
    next(ends, lines[-1]).after += note


def _is_heading(line: Line) -> bool:
    return line.bold or line.size > LARGE_TYPE * line.body_size or opens_rule(line.lead)


def _in_reading_order(insets: list[Inset]) -> list[Inset]:
    """Column by column, each from the top."""
    spans = [Box(inset.box.left + 2, 0, inset.box.right - 2, 1) for inset in insets]
    columns = [[insets[index] for index in group] for group in touching_groups(spans, 0)]
    columns.sort(key=lambda column: column[0].box.left)
    return [inset for column in columns for inset in sorted(column, key=lambda inset: inset.box.top)]


def _attach(inset: Inset, lines: list[Line]) -> None:
    """To the line that it stands beside, or else to the last line above it in its column."""
    box = inset.box
    in_column = [line for line in lines if line.left < box.right - 2 and box.left + 2 < line.right]
    blocks = {line.block for line in in_column}

    def is_in_its_column(line: Line) -> bool:
        return all(other.box.shared_width(line.box) > 0 for other in in_column)

    beside = [
        line
        for line in lines
        if box.top < line.baseline - line.size / 3 < box.bottom
        and max(line.left - box.right, box.left - line.right) < 2 * line.size
        and (line.block in blocks or (box.width < 10 * line.size and is_in_its_column(line)))
    ]
    above = [line for line in in_column if line.baseline <= box.top + line.size / 2]
    if beside:
        line = min(beside, key=lambda line: abs(line.baseline - box.centre[1]))
        (line.before if box.left < line.left else line.after).extend(inset.paragraphs)
    elif above and not (inset.paragraphs[-1].rows and _opens_column(box, above[-1], in_column, lines)):
        above[-1].after += inset.paragraphs
    else:
        following = [line for line in in_column if line not in above] or [
            line for line in lines if line.left > box.left
        ]
        if following and following[0] is not lines[0]:
            lines[lines.index(following[0]) - 1].after += inset.paragraphs
        elif following:
            lines[0].before += inset.paragraphs
        else:
            lines[-1].after += inset.paragraphs


def _opens_column(box: Box, above: Line, in_column: list[Line], lines: list[Line]) -> bool:
    """Whether the line above it is a title over several columns, and another column is read first."""
    below = next((line for line in in_column if line.baseline > box.bottom), None)
    is_title = above.size > LARGE_TYPE * above.body_size and above.left < box.left - above.size
    if not below or not is_title:
        return False
    before = lines[lines.index(below) - 1]
    return before.right < box.left and before.baseline > box.bottom


def free_up_to(line: Line, insets: list[Inset]) -> float:
    """Where an inset to the right of the line would have stopped it."""
    reach = line.box.grown(line.size / 2)
    edges = [
        inset.box.left - line.size
        for inset in insets
        if inset.box.top < reach.bottom and reach.top < inset.box.bottom and inset.box.right > line.right
    ]
    return min(edges, default=math.inf)


def take_side_labels(page: Page) -> list[Inset]:
    """Takes out the text that runs up or down the page, unless it heads the columns of a table."""
    turned = [fragment for fragment in page.fragments if fragment.rise]
    upright = [fragment for fragment in page.fragments if not fragment.rise]
    if not turned or not upright:
        return []
    text_area = bounds(fragment.box for fragment in upright)
    insets = []
    for fragment in turned:
        if _is_side_label(fragment, upright) or not _heads_column(fragment, turned, upright):
            page.fragments.remove(fragment)
            if text_area.touches(fragment.box) or len(fragment.text) > 40:  # the others are thumb tabs
                insets.append(Inset(fragment.box, [Paragraph(fragment.text, page=page.label, aside=True)]))
    return insets


def without_side_labels(fragments: list[Fragment]) -> list[Fragment]:
    return [fragment for fragment in fragments if not (fragment.rise and _is_side_label(fragment, fragments))]


def _is_side_label(fragment: Fragment, others: list[Fragment]) -> bool:
    """Whether turned text runs up beside the labels of several rows, and so is in none of them."""
    beside = fragment.box._replace(right=fragment.right + 4 * fragment.size).grown(0, fragment.size / 2)
    labels = [one for one in others if not one.rise and one.left > fragment.left and beside.overlaps(one.box)]
    return len({round(label.baseline) for label in labels if len(label.text) < 25}) > 1


def _heads_column(fragment: Fragment, turned: list[Fragment], upright: list[Fragment]) -> bool:
    em = fragment.size
    in_row = sum(abs(other.baseline - fragment.baseline) < em for other in turned)
    below = Box(fragment.left - em, fragment.baseline - em, fragment.right + em, fragment.baseline + 3.5 * em)
    return in_row > 1 and any(below.touches(other.box) for other in upright)
