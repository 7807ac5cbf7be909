"""Where a block of phrases passes from a table to what stands beside it."""

from itertools import pairwise
from statistics import median

from refapp.importers.charts.words import heads_modifiers
from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.blocks import Block
from refapp.importers.pictures.layout.lines import (
    are_level,
    heads_rolls,
    is_roll,
    is_sentence,
    is_wordy,
    mostly,
    names_table,
    rolls_go_on,
)
from refapp.importers.pictures.words import Line, Page


def find_border(block: Block, page: Page) -> float | None:
    """Where, from the left, the block passes from one thing to another."""
    for at in range(1, len(block.columns)):
        if _is_border(block, at, page):
            return (block.columns[at - 1].right + block.columns[at].left) / 2
    return None


def _is_border(block: Block, at: int, page: Page) -> bool:
    """Whether column `at` starts something else. The signs are taken from the surest down."""
    before, after = block.by_column[at - 1], block.by_column[at]
    if not before or not after:
        return False
    unit = page.letter_height
    gap = Box(block.columns[at - 1].right, block.box.top, block.columns[at].left, block.box.bottom)
    crossing, ending = _lines_at(gap, block, at, page)
    is_in_step = min(_shares_level(block, at)) > 0.8
    if _is_fold(block, at):
        return False
    if _starts_modifiers(block, at):
        return True
    if _is_in_rows(gap, block, at, page):
        return _is_next_table(block, at, crossing) or _starts_rolls_lower(before, after)
    if at == 1 and _is_running_text(before) and not _is_running_text(after):
        return True
    are_names = at == 1 and is_in_step and _are_headings(before) and not heads_rolls(after[0].text)
    if are_names and gap.width < 5 * unit:
        return False  # the rows' names may stand outside the frame or the shading
    if _is_walled(gap, page) or _is_next_table(block, at, crossing) or _is_remark(block, at):
        return True
    if not crossing and _ends_line_under_headings(gap, block, at, page):
        return True
    if crossing >= max(2, ending):
        return False
    if _is_figures(before) and _is_figures(after) and is_in_step and not _is_wide(gap, block, unit):
        return False
    if crossing or ending >= 2:
        return ending > 2 * crossing
    return _is_unruled_border(gap, block, at, page)


def _is_fold(block: Block, at: int) -> bool:
    """Whether this column, or the one before, goes on with the rolls of the first."""
    first, *others = ([phrase.text for phrase in block.by_column[index]] for index in (0, at - 1, at))
    is_rolled = bool(first) and (heads_rolls(first[0]) or is_roll(first[0]))
    return at > 1 and is_rolled and any(rolls_go_on(first, other) for other in others)


def _starts_modifiers(block: Block, at: int) -> bool:
    """Whether the last two columns are a list of their own, under a heading such as "DRM, Cause"."""
    lines = [
        [phrase.text for phrase in line if phrase.box.right > block.columns[at].left]
        for line in block.lines[:2]
    ]
    return at == len(block.columns) - 2 > 1 and any(
        len(line) == 2 and heads_modifiers(" ".join(line)) for line in lines
    )


def _is_in_rows(gap: Box, block: Block, at: int, page: Page) -> bool:
    """Whether the lines between the rows run across a gap. The drawing outranks anything in the wording."""
    sides = block.columns[at - 1].x, block.columns[at].x
    inner = [line for line in page.horizontals if gap.top < line.y < gap.bottom]
    reached = [sum(line.left < x < line.right for x in sides) for line in inner]
    return reached.count(2) >= max(3, 2 * reached.count(1))


def _starts_rolls_lower(before: list[Line], after: list[Line]) -> bool:
    """Whether a column has a word for dice beside the other's rows, and rolls under it."""
    return any(
        heads_rolls(phrase.text) and phrase.box.top > before[1].box.bottom and _has_rolls(after[at + 1 :])
        for at, phrase in enumerate(after if len(before) > 1 else [])
    )


def _is_next_table(block: Block, at: int, crossing: int) -> bool:
    """Where lines cross the gap, only a second column of rolls under the same headings will do."""
    first, heading = block.by_column[0][:1], block.by_column[at][0].text
    if at == len(block.columns) - 1 == 2 and first and first[0].text == heading and heads_rolls(heading):
        return True
    if not 1 < at < len(block.columns) - 1 or not _starts_table(block, at):
        return False
    return crossing < 2 or (_repeats_headings(block, at) and _has_rolls(block.by_column[at]))


def _is_remark(block: Block, at: int) -> bool:
    """Whether a column with no heading is prose beside figures, or a few strays at the right."""
    before, after = block.by_column[at - 1], block.by_column[at]
    starts_lower = after[0].box.top > before[0].box.bottom and is_wordy(before[0].text)
    is_prose = (at > 2 or (at == 2 and starts_lower)) and _is_prose(after) and _is_figures(before)
    is_stray = at == len(block.columns) - 1 and len(after) < 0.3 * len(block.tiers)
    return (is_prose or is_stray) and _lacks_heading(block, after)


def _is_unruled_border(gap: Box, block: Block, at: int, page: Page) -> bool:
    """With no lines to go by: the two sides are out of step, or the right one starts with names of rows."""
    before, after = block.by_column[at - 1], block.by_column[at]
    if max(_shares_level(block, at, slack=1)) < 0.7:
        return True
    going_on = [phrase for phrase in after if phrase.text[0].islower()]
    if at > 1 and _is_running_text(after) and _share_level(going_on, block.by_column[0]) > 0.9:
        return True  # the lines of a cell would not start rows
    outer = before if at == 1 else after
    is_out_of_step = min(_shares_level(block, at)) < 0.6 and len(block.columns) > 2
    if is_out_of_step and _is_prose(outer) and _lacks_heading(block, outer):
        return True
    if not 1 < at < len(block.columns) - 1 or not _are_headings(after):
        return False
    is_wide = _is_wide(gap, block, page.letter_height)
    return (is_wide and _is_figures(before)) or _has_two_titles(gap, block, page)


def _shares_level(block: Block, at: int, slack: float = 0) -> tuple[float, float]:
    """For the columns on both sides of a gap, the share of phrases that are level with one across it."""
    left = [phrase for column in block.by_column[:at] for phrase in column]
    right = [phrase for column in block.by_column[at:] for phrase in column]
    return _share_level(block.by_column[at - 1], right, slack), _share_level(block.by_column[at], left, slack)


def _lines_at(gap: Box, block: Block, at: int, page: Page) -> tuple[int, int]:
    """How many level lines cross a gap, and how many come from one side and end in it."""
    unit = page.letter_height
    before, after = block.columns[at - 1], block.columns[at]
    crossing = ending = 0
    for line in page.horizontals:
        if not gap.top - 2 * unit < line.y < gap.bottom + 1.2 * unit:
            continue
        is_left = line.left < before.x < line.right
        is_right = line.left < min(after.x, after.left + 3 * unit) < line.right
        if is_left and is_right:
            crossing += 1
        elif (is_left and line.right > before.right - unit) or (is_right and line.left < after.left + unit):
            ending += line.width > 1.3 * min(before.width, after.width) + 2 * unit
    return crossing, ending


def _has_rolls(column: list[Line]) -> bool:
    return mostly(phrase.text.lstrip("-+<>≤≥")[:1].isdigit() for phrase in column)


def _ends_line_under_headings(gap: Box, block: Block, at: int, page: Page) -> bool:
    """Whether one line runs under the headings of three columns or more, and stops short of the next."""
    unit = page.letter_height
    return at >= 3 and any(
        gap.top < line.y < gap.top + 7 * unit
        and line.left < block.columns[0].x
        and gap.left - unit < line.right < gap.right
        for line in page.horizontals
    )


def _is_walled(gap: Box, page: Page) -> bool:
    """Whether the side of a frame runs through a gap: a line that no other crosses, with two corners."""
    unit = page.letter_height
    for wall in page.verticals:
        if (
            not gap.left < wall.x < gap.right
            or wall.shared_height(gap) < 0.5 * gap.height
            or wall.height < 5 * unit
        ):
            continue
        near = [line for line in page.horizontals if line.shared_width(wall.grown(2 * unit, 0)) > 0]
        through = [line for line in near if line.left < wall.x - 2 * unit and line.right > wall.x + 2 * unit]
        if any(wall.top - unit / 2 < line.y < wall.bottom + unit / 2 for line in through):
            continue
        if all(any(abs(line.y - end) < 2 * unit for line in near) for end in (wall.top, wall.bottom)):
            return True
    return False


def _share_level(column: list[Line], others: list[Line], slack: float = 0) -> float:
    """The share of a column's phrases that are level with one of the others, give or take letter heights."""
    return sum(
        any(are_level(p.box, o.box) or abs(p.box.y - o.box.y) < slack * p.box.height for o in others)
        for p in column
    ) / len(column)


def _is_prose(column: list[Line]) -> bool:
    return sum(is_sentence(phrase.text) for phrase in column) >= 0.4 * len(column)


def _is_running_text(column: list[Line]) -> bool:
    """Many of its lines start in the middle of a sentence, and some do not."""
    going_on = sum(phrase.text[0].islower() and is_wordy(phrase.text) for phrase in column)
    return len(column) > 3 and 0.4 * len(column) <= going_on < len(column)


def _is_figures(column: list[Line]) -> bool:
    return sum(len(phrase.text) <= 7 for phrase in column) >= 0.7 * len(column)


def _are_headings(column: list[Line]) -> bool:
    """Unlike results, the headings of rows all differ."""
    return len({phrase.text for phrase in column}) == len(column) > 2 and not _is_prose(column)


def _lacks_heading(block: Block, column: list[Line]) -> bool:
    headings = next((line for line in block.lines if len(line) * 2 > len(block.columns)), block.lines[0])
    return not any(
        abs(p.box.y - headings[0].box.y) < p.box.height and len(p.text.split()) <= 3 for p in column
    )


def _is_wide(gap: Box, block: Block, unit: float) -> bool:
    others = sorted(after.left - before.right for before, after in pairwise(block.columns))
    return (
        len(others) > 2
        and gap.width >= others[-1]
        and gap.width > 1.6 * others[-2] + unit / 2
        and gap.width > 2 * median(others)
    )


def _starts_table(block: Block, at: int) -> bool:
    """Whether a column is a second column of rolls, or has the heading of the first."""
    first, before, column = (block.by_column[index] for index in (0, at - 1, at))
    heading = column[0].text
    if heads_rolls(heading) and not heads_rolls(before[0].text):
        texts = {phrase.text for phrase in first}
        if len(texts) < 0.7 * len(first) and _is_figures(first) and not any(map(heads_rolls, texts)):
            return False  # those are results, and these rolls stand in the middle of their table
        return _has_rolls(column)
    if not first or not _are_headings(column):
        return False
    is_copy = [phrase.text for phrase in column] == [phrase.text for phrase in first]
    return (is_wordy(heading) and heading == first[0].text) or (is_copy and _repeats_headings(block, at))


def _repeats_headings(block: Block, at: int) -> bool:
    """A wide table may repeat its rolls in the middle, but then its headings go on."""
    headings = [column[0].text for column in block.by_column if column]
    return bool(set(headings[1:at]) & set(headings[at + 1 :]))


def _has_two_titles(gap: Box, block: Block, page: Page) -> bool:
    """Whether a title stands over each side of a gap, and none over the gap itself."""
    above = Box(block.box.left, gap.top - 7 * page.letter_height, block.box.right, gap.top)
    titles = [phrase.box for phrase in page.phrases if above.holds(phrase.box) and names_table(phrase.text)]
    left = [title for title in titles if title.right < gap.right]
    right = [title for title in titles if title.left > gap.left]
    return bool(left and right) and len(left) + len(right) == len(titles)
