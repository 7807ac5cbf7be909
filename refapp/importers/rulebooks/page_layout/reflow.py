"""Joins lines into paragraphs, and tells which of those are headings."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from statistics import mode

from refapp.importers.geometry import bounds
from refapp.importers.rulebooks.characters import LEADER
from refapp.importers.rulebooks.numbers import opening, opens_rule
from refapp.importers.rulebooks.page_layout.breaks import INDEX_LINE, Breaks, stops_short
from refapp.importers.rulebooks.page_layout.model import Line, Type
from refapp.importers.rulebooks.page_layout.tables.inline import tables_among
from refapp.importers.rulebooks.paragraphs import (
    BOLD_ITALIC_LINE,
    BOLD_LINE,
    BULLET,
    LARGE_TYPE,
    LIST_LABEL,
    NOTE_LABEL,
    Paragraph,
    as_item,
    could_be_title,
    ends_sentence,
    is_bold_line,
    is_title_case,
)
from refapp.importers.rulebooks.styled_text import ACCENT, BOLD, ITALIC, cut, is_all, join, lead

LOOK_BACK = 12  # paragraphs in which the start of an interrupted sentence is looked for
MIN_CONTENTS_LINES = 3
MIN_LIKE_HEADINGS = 3

_SHORT_PHRASE = re.compile(r"[A-Z].{3,60}|\d{4}\S*")
_COUNTED_THINGS = re.compile(r"\d+ [a-z]")  # "25 tokens", in a list of components
_FOOTNOTE = re.compile(r"\(\d\) ")
_TITLE_AND_PAGE = re.compile(r"\[?[A-Z]?\d+(?:\.\S*)? .*[^\W\d_]{3}.* \d{1,3}")
_TITLE_WITH_STOP = re.compile(r"(?!.*\b(?:is|are|may|must)\b)[A-Z][^.]{3,60}\.+")  # and no sentence


def mark_contents_lines(lines: list[Line]) -> None:
    """Numbered titles with rising page numbers far to their right are contents, even with no dots between."""
    paged = [
        line
        for line in lines
        if len(line.fragments) > 1
        and _TITLE_AND_PAGE.fullmatch(line.text)
        and line.fragments[-1].text.lstrip(": ").isdecimal()
        and LEADER not in line.text
    ]
    pages = [int(line.text.rpartition(" ")[2]) for line in paged]
    is_numbered = all(opens_rule(line.text) or "." in line.text[:4] for line in paged)
    is_long = len(paged) >= 3 * MIN_CONTENTS_LINES and len(set(pages)) < len(pages) < 4 * len(set(pages))
    if len(paged) >= MIN_CONTENTS_LINES and pages == sorted(pages) and (is_numbered or is_long):
        for line, page in zip(paged, pages, strict=True):
            line.text = join(
                LEADER, (cut(line.text, 0, len(line.text.rstrip("0123456789").rstrip(": "))), str(page))
            )


@dataclass(slots=True)
class _Group:
    """The lines of one paragraph or table."""

    lines: list[Line]
    runs_on: bool = False
    table: list[Paragraph] = field(default_factory=list)


def paragraphs_of(lines: list[Line]) -> list[Paragraph]:
    """The lines' paragraphs, with each attached figure, table or sidebar between two of them."""
    groups = _groups(lines)
    paragraphs: list[Paragraph] = []
    held_back: list[Paragraph] = []  # insets that wait for the end of a sentence
    followers = [*groups[1:], None]
    made = [
        group.table or [_paragraph(group, after)] for group, after in zip(groups, followers, strict=False)
    ]
    _mark_like_headings([(group.lines, own[0]) for group, own in zip(groups, made, strict=True)])
    _nest_items([(group.lines[0], own[0]) for group, own in zip(groups, made, strict=True)])
    for group, following, own in zip(groups, followers, made, strict=False):
        before, after = _insets_round(group, own[0])
        paragraphs += before + own
        held_back += after
        sentence_goes_on = following and following.runs_on and not ends_sentence(group.lines[-1].text)
        if not sentence_goes_on:
            paragraphs += held_back
            held_back = []
    return paragraphs


def _mark_like_headings(made: list[tuple[list[Line], Paragraph]]) -> None:
    """A line in a type that the book keeps for its headings is one, even if it reads like none: "1830+"."""
    by_type: dict[Type, list[Paragraph]] = defaultdict(list)
    for lines, paragraph in made:
        types = {word.type for line in lines for word in line.words}
        if len(types) == 1 and paragraph.text:
            by_type[types.pop()].append(paragraph)
    for alike in by_type.values():
        ranks = [paragraph.prominence for paragraph in alike if paragraph.prominence]
        if len(ranks) < max(MIN_LIKE_HEADINGS, 0.7 * len(alike)):
            continue
        for paragraph in alike:
            text = paragraph.text
            is_phrase = _SHORT_PHRASE.fullmatch(text) and not ends_sentence(text) and LEADER not in text
            if is_phrase and not (paragraph.prominence or paragraph.depth or paragraph.runs_on):
                paragraph.prominence = mode(ranks)


def _nest_items(made: list[tuple[Line, Paragraph]]) -> None:
    """An item whose bullet stands to the right of the one before is within it."""
    bullets: list[Line] = []  # the first item of each open level
    for line, paragraph in made:
        if not paragraph.bullet or not paragraph.depth or (bullets and bullets[0].block != line.block):
            bullets = []
        if paragraph.bullet and paragraph.depth:
            bullets = [outer for outer in bullets if outer.size / 2 < line.left - outer.left < 5 * outer.size]
            bullets.append(line)
            paragraph.depth = len(bullets)


def _insets_round(group: _Group, paragraph: Paragraph) -> tuple[list[Paragraph], list[Paragraph]]:
    """The insets that go before a paragraph, and those that go after it.

    A counter to the left of a paragraph goes before it. But if the paragraph starts a rule, that would put
    the counter into the rule before, so it goes after. A figure that is printed above it stays before.
    """
    first = group.lines[0]
    before = [inset for line in group.lines if line.page is first.page for inset in line.before]
    after = []
    for line in group.lines:
        after += line.after if line.page is first.page else line.before + line.after
    may_start_rule = paragraph.prominence or opening(paragraph.text) or group.runs_on
    is_printed_above = first.before and not _is_beside(first.before[0], first)
    if may_start_rule and not is_printed_above:
        return [], before + after
    return before, after


def _is_beside(inset: Paragraph, line: Line) -> bool:
    sheet = line.page.sheet
    return bool(sheet and inset.picture and inset.areas[0].bottom > sheet.area(line.box).top)


def _groups(lines: list[Line]) -> list[_Group]:
    breaks = Breaks(lines)
    groups: list[_Group] = []
    current: _Group | None = None
    tables = tables_among(lines)
    index = 0
    while index < len(lines):
        line = lines[index]
        table, taken = tables.get(index, ([], 0))
        if table:
            groups.append(_Group(lines[index : index + taken], table=table))
            current = None
        elif current and not breaks.is_before(current.lines, line):
            number = opening(line.text)
            if number and (number.could_be_rule or line.lead):
                current = _Group([line], runs_on=True)
                groups.append(current)
            else:
                current.lines.append(line)
        elif current := _interrupted(groups, line):
            current.lines.append(line)
        else:
            current = _Group([line])
            groups.append(current)
        index += taken or 1
    return groups


def _interrupted(groups: list[_Group], line: Line) -> _Group | None:
    """The paragraph that a caption or a note cut off in mid-sentence, if this line goes on from it."""
    if not line.text[0].islower() or LIST_LABEL.match(line.text) or BULLET.match(line.text):
        return None
    if opening(line.text) or INDEX_LINE.search(line.text):
        return None
    for group in reversed(groups[-LOOK_BACK:]):
        last = group.lines[-1]
        if group.table or INDEX_LINE.search(last.text):
            continue
        is_alike = abs(last.size - line.size) < 0.3 and (last.face == line.face or group is groups[-1])
        if is_alike and len(last.text) > 20 and not ends_sentence(last.text) and not stops_short(last, line):
            return group
        is_own_heading = last.block == line.block and last.size > LARGE_TYPE * max(line.size, line.body_size)
        if is_own_heading or opens_rule(group.lines[0].text):
            break
    return None


def _paragraph(group: _Group, following: _Group | None) -> Paragraph:
    first = group.lines[0]
    text = join("\n", (line.text for line in group.lines))
    paragraph = Paragraph(text, page=first.page.label, runs_on=group.runs_on, size=first.size)
    colours = [word.type.colour for line in group.lines for word in line.words]
    paragraph.colour = mode(colours or [paragraph.colour])
    paragraph.is_shaded = any(tint.contains(first.box) for tint in first.page.tints)
    for _, in_column in groupby(group.lines, lambda line: line.block):
        lines = list(in_column)
        if sheet := lines[0].page.sheet:
            paragraph.areas.append(sheet.area(bounds(line.box for line in lines)))
    if not group.runs_on:
        paragraph.prominence = _prominence(text, first.size / first.body_size, following)
    if text[0].islower() and len(group.lines) <= 2 and INDEX_LINE.search(text):
        paragraph.depth = 1  # under the index's entry above it
    return as_item(paragraph)


def _prominence(text: str, size: float, following: _Group | None) -> float:
    """`size` is a multiple of the body's."""
    is_chapter_number = text.rstrip(".").isdecimal() and size > 1.3
    is_small_capitals = size > 1.2 and len(text) < 50 and text.islower() and not ends_sentence(text)
    has_stop = size > LARGE_TYPE and is_all(text, BOLD) and _TITLE_WITH_STOP.fullmatch(text)
    if not (could_be_title(text) or has_stop or is_chapter_number or is_small_capitals):
        return 0
    if LEADER in text or (size < 1.3 and (INDEX_LINE.search(text) or _FOOTNOTE.match(text))):
        return 0
    if text[0] in "—–" or (
        size < 1.3
        and re.search(r": .{30}", text, re.DOTALL)
        and not opens_rule(text)
        and not NOTE_LABEL.match(text)
    ):
        return 0  # a signature, or an item with a title of its own
    if size > LARGE_TYPE:
        return round(0.96 * size if is_all(text, ITALIC) else size, 2)
    if size <= 0.92:
        return BOLD_ITALIC_LINE if size > 0.7 and is_all(text, BOLD) and opening(text) is None else 0
    if is_bold_line(text) and not _COUNTED_THINGS.match(text):
        return BOLD_ITALIC_LINE if is_all(text, ITALIC) else BOLD_LINE
    number = opening(text)
    words = cut(text, number.end) if number else text
    stands_out = is_all(words, ACCENT) and following and not lead(following.lines[0].text, ACCENT)
    return BOLD_LINE if stands_out and is_title_case(words) and not ends_sentence(words) else 0
