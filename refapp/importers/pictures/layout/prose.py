"""The text around the tables, as passages of paragraphs in reading order."""

from dataclasses import dataclass
from itertools import pairwise

from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.lines import (
    box_of,
    has_digit,
    is_list_mark,
    is_modifier,
    is_wordy,
    text_of,
    with_plain_words,
)
from refapp.importers.pictures.layout.spacing import joined_where
from refapp.importers.pictures.words import Line, Page

MIN_LOOSE_FIGURES = 4  # fewer may be the factors on a pictured counter


@dataclass(frozen=True, eq=False)
class Passage:
    """Lines that stand one under another."""

    lines: list[Line]
    heading: str | None

    @property
    def box(self) -> Box:
        return box_of(self.lines)

    @property
    def paragraphs(self) -> list[str]:
        """Without the heading."""
        lines = self.lines[1:] if self.heading else self.lines
        paragraphs = [[line] for line in lines[:1]]
        for above, line in pairwise(lines):
            if _starts_paragraph(line, above, paragraphs[-1][0], self.box):
                paragraphs.append([])
            paragraphs[-1].append(line)
        return [with_plain_words(text_of(paragraph)) for paragraph in paragraphs]


def find_passages(phrases: list[Line], page: Page) -> list[Passage]:
    unit = page.letter_height
    passages = [
        Passage(stack, stack[0].text if len(stack) > 1 and _is_heading(stack[0], unit) else None)
        for stack in _stacks(phrases, page)
        if _has_words(stack)
    ]
    return _in_reading_order(passages)


def loose_figures(phrases: list[Line], page: Page) -> list[str]:
    """Names each column of figures that is in no passage, and so was a part of some table."""
    names = []
    for stack in _stacks(phrases, page):
        figures = [line for line in stack if line.confidence > 0.9 and has_digit(line.text)]
        if len(figures) < MIN_LOOSE_FIGURES or _has_words(stack):
            continue
        box = box_of(stack)
        room = box._replace(top=box.top - 4 * page.letter_height, bottom=box.top)
        above = [phrase for phrase in phrases if is_wordy(phrase.text) and phrase.box.overlaps(room)]
        first = ", ".join(line.text for line in stack[:3])
        names.append(max(above, key=lambda phrase: phrase.box.y).text if above else f"{first}...")
    return names


def _has_words(stack: list[Line]) -> bool:
    return any(is_wordy(line.text) and line.confidence > 0.8 for line in stack)


def _stacks(phrases: list[Line], page: Page) -> list[list[Line]]:
    unit = page.letter_height
    stacks: list[list[Line]] = []
    lines = joined_where(lambda before, after: _is_one_line(before, after, phrases, page), phrases)
    for line in sorted(lines, key=lambda line: line.box.y):
        above = [stack for stack in stacks if _follows(line, stack, unit)]
        if len(above) == 1 and not _is_heading(line, unit):
            above[0].append(line)
        else:
            stacks.append([line])
    return stacks


def _is_one_line(before: Line, after: Line, phrases: list[Line], page: Page) -> bool:
    """A list's mark and its text, or two parts of a line that is spaced out to fill its column."""
    gap = Box(before.box.right, before.box.top, after.box.left, before.box.bottom)
    if not is_wordy(before.text) and len(before.text) <= 5:
        return gap.width < 5 * page.letter_height
    near = gap.grown(0, 1.5 * page.letter_height)
    return gap.width < 4 * page.letter_height and any(
        other.box.left < gap.left and other.box.right > gap.right and other.box.overlaps(near)
        for other in phrases
    )


def _follows(line: Line, stack: list[Line], unit: float) -> bool:
    last = stack[-1].box
    is_close = -unit / 2 < line.box.top - last.bottom < 2.2 * unit
    return is_close and line.box.shared_width(box_of(stack[-4:])) > 0.4 * min(line.box.width, last.width)


def _is_heading(line: Line, unit: float) -> bool:
    text = line.text
    is_large = line.box.height > 1.25 * unit and "(" not in text
    is_short = len(text.split()) <= 6 and is_wordy(text) and text[0].isalnum() and not text[0].islower()
    return is_short and not text.endswith((".", ",", "-")) and (is_large or line.box.height > 1.6 * unit)


def _starts_paragraph(line: Line, above: Line, start: Line, passage: Box) -> bool:
    """`start` is the first line of the paragraph above."""
    first = line.words[0]
    is_indented = line.box.left > start.box.left + 0.8 * line.box.height
    if _is_item(start) and is_indented and not (_is_item(line) and first.text.endswith((".", ")"))):
        return False  # it hangs under the item's text
    if _is_item(line) or (_is_item(start) and above.text.endswith(".")):
        return True
    if first.text[0].islower():
        return False
    would_have_fitted = above.box.right + first.box.width + line.box.height < passage.right
    return (
        would_have_fitted
        or line.box.top - above.box.bottom > 1.3 * line.box.height
        or above.text.endswith(":")
    )


def _is_item(line: Line) -> bool:
    first = line.words[0].text
    return first[0] == "•" or is_modifier(first) or (is_list_mark(first) and len(line.words) > 1)


def _in_reading_order(passages: list[Passage]) -> list[Passage]:
    """Column by column where a gap runs from top to bottom, and otherwise from the top."""
    if len(passages) < 2:
        return passages
    by_left = sorted(passages, key=lambda passage: passage.box.left)
    right = by_left[0].box.right
    for at, passage in enumerate(by_left):
        if passage.box.left > right:
            return _in_reading_order(by_left[:at]) + _in_reading_order(by_left[at:])
        right = max(right, passage.box.right)
    top, *rest = sorted(passages, key=lambda passage: passage.box.top)
    return [top, *_in_reading_order(rest)]


def notes_under(table: Box, passages: list[Passage], others: list[Box], page: Page) -> list[Passage]:
    """The passages that follow a table closely, and keep within its width or its frame."""
    unit = page.letter_height
    floor = min(
        (o.top for o in others if o.top > table.y and o.shared_width(table) > unit), default=float("inf")
    )
    notes: list[Passage] = []
    reached = [table]
    for passage in sorted(passages, key=lambda passage: passage.box.top):
        box = passage.box
        is_within = box.left > table.left - 5 * unit and box.shared_width(table) > 0.5 * min(
            box.width, table.width
        )
        above = [place for place in reached if -unit < box.top - place.bottom < 3.6 * unit]
        if is_within and above and box.top < floor and not _is_fenced_off(above[-1], box, page):
            notes.append(passage)
            reached.append(box)
    return _in_reading_order(notes)


def _is_fenced_off(upper: Box, lower: Box, page: Page) -> bool:
    """Whether one frame ends and another starts between two boxes."""
    return any(
        upper.bottom < side.top < lower.top
        and side.bottom > lower.y
        and abs(side.x - lower.left) < 4 * page.letter_height
        for side in page.verticals
    )
