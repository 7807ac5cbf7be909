"""Sections that have no number: made from headings, or from sheer length."""

import re
from dataclasses import replace
from itertools import takewhile
from statistics import median_low

from refapp.importers.rulebooks.characters import without_icons
from refapp.importers.rulebooks.paragraphs import (
    BOLD_LINE,
    LARGE_TYPE,
    LIST_LABEL,
    Paragraph,
    could_be_title,
    ends_sentence,
    prose_words,
)
from refapp.importers.rulebooks.structure.optional_rules import (
    heads_optional_part,
    heads_play_aid,
    names_optional_rules,
)
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.styled_text import cut

LONG_RULE_CHARS = 5000  # a longer rule is divided at its unnumbered headings
MAX_SECTION_CHARS = 40_000
MAX_TABLE_ROWS = 200
MAX_TABLE_NOTES = 800  # characters
MAX_HEADING_WORDS = 10
MAX_COVER_CHARS = 200
MAX_STEP_TYPE = 1.25  # times the body's size: a larger heading is no step of a list, even with a label
SAME_RANK = 1.03  # headings whose sizes differ by less are of one level

_NAMED_TABLE = re.compile(r"\b(?:table|chart)s?\b", re.IGNORECASE)
_STEP = re.compile(rf"{LIST_LABEL.pattern}|\d ")
GLOSSARY = re.compile(r"glossary|definitions|terminology|\bterms\b|abbreviations|acronyms", re.IGNORECASE)
BACK_MATTER = re.compile(
    r"glossary|index|(?:game )?credits|(?:table of )?contents|design(?:er['’]?s?['’]?)? notes"
    r"|appendix(?: \w{1,3})?(?:[:.] [^.]{1,60})?",
    re.IGNORECASE,
)


def is_heading(paragraph: Paragraph) -> bool:
    if not paragraph.prominence or paragraph.aside or not without_icons(paragraph.text):
        return False
    if re.fullmatch(r"pages? [\d–-]+", paragraph.text, re.IGNORECASE):
        return False  # in a list of contents
    return not paragraph.text.endswith(":") or paragraph.prominence > 1.15 or heads_optional_part(paragraph)


def divide_chapters(front: Section, chapters: list[Section]) -> None:
    """Unnumbered headings make chapters where they are set like chapters, and parts of long rules."""
    rank = median_low(
        [chapter.prominence for chapter in chapters if chapter.children] or [chapters[0].prominence]
    )
    divided = []
    if front.length > LONG_RULE_CHARS / 2 and any(map(is_heading, front.body)):
        divided += divide_by_headings(front, is_whole_book=False)
    elif front.body:
        divided.append(front)
    for chapter in chapters:
        *inner, last = chapter.walk()
        following = _chapters_within(last, rank, is_last=chapter is chapters[-1])
        for rule in (*inner, last):
            has_option = any(map(heads_optional_part, rule.body))
            has_aid = rule is last and chapter is chapters[-1] and any(map(heads_play_aid, rule.body))
            if rule.length > LONG_RULE_CHARS or has_option or has_aid or (rule is chapter and not inner):
                _split_at_headings(rule)
        divided += [chapter, *following]
    chapters[:] = divided


def _chapters_within(last: Section, rank: float, is_last: bool) -> list[Section]:
    """Takes the unnumbered chapters off the end of a chapter's last rule."""
    ends = (at for at, one in enumerate(last.body) if _ends_chapter(one, max(rank, last.prominence), is_last))
    end = next(ends, len(last.body))
    after = Section("", body=last.body[end:])
    for paragraph in after.body:
        if BACK_MATTER.fullmatch(paragraph.text):
            paragraph.prominence = max(paragraph.prominence, rank, 1.1 * BOLD_LINE)
    _split_at_headings(after)
    last.body = last.body[:end] + after.body
    return after.children


def _ends_chapter(paragraph: Paragraph, rank: float, is_last: bool) -> bool:
    if is_last and not paragraph.depth and not paragraph.aside and BACK_MATTER.fullmatch(paragraph.text):
        return True
    if is_last:  # a chapter's own heading may be larger than any other, when its number has a line to itself
        rank = min(rank, 1.5)
    return (
        is_heading(paragraph) and paragraph.prominence * SAME_RANK >= rank and (rank > BOLD_LINE or is_last)
    )


def _split_at_headings(section: Section) -> None:
    paragraphs, numbered = section.body, section.children
    section.body, section.children = [], []
    steps = _steps(paragraphs)
    _raise_group_headings(paragraphs)
    above = [section]
    for index, paragraph in enumerate(paragraphs):
        following = paragraphs[index + 1] if index + 1 < len(paragraphs) else None
        is_minor = index in steps or _is_caption_in_prose(paragraphs, index)
        if not following or is_minor or not _starts_section(paragraph, following, above):
            if following and is_heading(paragraph) and is_heading(following):
                following.optional |= names_optional_rules(paragraph.text)  # a banner over one rule
            above[-1].body.append(paragraph)
            continue
        while len(above) > 1 and above[-1].prominence <= paragraph.prominence * SAME_RANK:
            above.pop()
        part = Section.under(
            paragraph, re.sub(r"(?::| -|[–—]|(?<=[a-z)]{3})\.+)$", "", without_icons(paragraph.text)).strip()
        )
        above[-1].children.append(part)
        above.append(part)
    section.children += numbered


def _is_caption_in_prose(paragraphs: list[Paragraph], index: int) -> bool:
    """Whether it is the bold title of a table, after which the text goes on about other things."""
    if not 0 < paragraphs[index].prominence <= BOLD_LINE or _NAMED_TABLE.search(paragraphs[index].text):
        return False
    under = list(takewhile(lambda one: not is_heading(one), paragraphs[index + 1 : index + 40]))
    return bool(under and under[0].rows) and sum(len(one.text) for one in under) > MAX_TABLE_NOTES


def _raise_group_headings(paragraphs: list[Paragraph]) -> None:
    """A heading straight over another in the same type is the higher: "Neutral Setup" over "Sweden"."""
    ranks = [0.0, *(paragraph.prominence if is_heading(paragraph) else 0 for paragraph in paragraphs), 0.0]
    for index, paragraph in enumerate(paragraphs[:-2]):
        before, own, following, after = ranks[index : index + 4]
        if own and own == following and before != own > after and not LIST_LABEL.match(paragraph.text):
            paragraph.prominence *= SAME_RANK + 0.01


def _steps(paragraphs: list[Paragraph]) -> set[int]:
    """The indexes within short lists whose items have bold lines, such as a sequence of play."""
    stretches: list[list[int]] = [[]]  # each runs from one large heading to the next
    for index, paragraph in enumerate(paragraphs):
        limit = MAX_STEP_TYPE if _STEP.match(paragraph.text) else BOLD_LINE
        if paragraph.prominence > limit:
            stretches.append([])
        else:
            stretches[-1].append(index)
    found: set[int] = set()
    for stretch in stretches:
        labelled = [at for at in stretch if _STEP.match(paragraphs[at].text)]
        # A step whose title runs in to its text counts too, if it is labelled as the others are.
        kinds = {_label_kind(paragraphs[at]) for at in labelled if paragraphs[at].prominence}
        items = [
            at
            for at in labelled
            if paragraphs[at].prominence or (paragraphs[at].lead and _label_kind(paragraphs[at]) in kinds)
        ]
        listed = [at for at in stretch if items and items[0] <= at <= items[-1]]
        if len(items) >= 3 and sum(len(paragraphs[at].words) for at in listed) < 700 * len(items):
            found.update(listed)
    return found


def _label_kind(item: Paragraph) -> tuple[bool, bool]:
    return item.text[0].isdigit(), item.text[0].isupper()


def _is_stray_text(heading: Paragraph) -> bool:
    """Set like a heading, but a sentence, a mere number, or the same label on several pictures."""
    words = heading.text.partition(" (")[0].split()
    is_sentence = len(words) > MAX_HEADING_WORDS and prose_words(" ".join(words)) > len(words) / 3
    is_repeated = len(words) > 1 and len(set(words)) == 1
    return (
        is_sentence
        or is_repeated
        or (heading.text.isdecimal() and len(heading.text) < 3)
        or words[-1].lower() in ("or", "is")
    )


def _starts_section(heading: Paragraph, following: Paragraph, above: list[Section]) -> bool:
    """`above` are the sections that it would stand in."""
    if not is_heading(heading) or _is_stray_text(heading):
        return False
    if BACK_MATTER.fullmatch(heading.text):
        return True
    if heading.prominence <= BOLD_LINE < above[-1].prominence and GLOSSARY.search(above[-1].title):
        return False  # a term
    is_title = could_be_title(heading.text) or heading.prominence > LARGE_TYPE
    is_empty = following.prominence >= heading.prominence and not following.aside
    if not is_title or (is_empty and not LIST_LABEL.match(following.text)):
        return following.text.endswith(":")
    if heading.prominence > BOLD_LINE or following.prominence or not following.text:
        return True
    # A bold line over a few words is a caption, unless the section that it would join is its equal.
    has_equal = any(section.prominence <= heading.prominence for section in above[1:])
    return has_equal or len(following.words) >= 40 or ends_sentence(following.words) or ": " in following.text


def divide_by_headings(book: Section, is_whole_book: bool = True) -> list[Section]:
    """The chapters of a book, or of its front pages, that has no rule numbers."""
    _flatten_cover(book.body)
    if book.length > LONG_RULE_CHARS * (sum(map(is_heading, book.body)) or 1):
        for paragraph in book.body:  # with so few others, the bold lines that end in a colon are its headings
            if paragraph.prominence and not paragraph.aside:
                paragraph.text = cut(paragraph.text, 0, len(paragraph.text.removesuffix(":")))
    _split_at_headings(book)
    chapters, book.children = book.children, []
    if not chapters and is_whole_book:
        book.title = "Rules"
    elif len(chapters) == 1 and chapters[0].children:  # the book's title, over everything
        chapters, chapters[0].children = [chapters[0], *chapters[0].children], []
    return [book, *chapters] if book.body else chapters


def _flatten_cover(paragraphs: list[Paragraph]) -> None:
    """The large words on a cover head no chapter."""
    cover = [paragraph for paragraph in paragraphs if paragraph.areas and paragraph.areas[0].sheet == 1]
    prose = sum(len(paragraph.text) for paragraph in cover if ends_sentence(paragraph.text))
    if prose < MAX_COVER_CHARS and len(cover) < len(paragraphs) / 4 and not any(one.rows for one in cover):
        for paragraph in cover:
            paragraph.prominence = 0


def split_overlong(section: Section) -> None:
    """Text that goes on and on with no heading is cut into parts that a page can show."""
    parts: list[list[Paragraph]] = [[]]
    length = 0
    for paragraph in section.body:
        for piece in _pieces(paragraph):
            if length > MAX_SECTION_CHARS:
                parts.append([])
                length = 0
            parts[-1].append(piece)
            length += len(piece.words) + 4 * sum(map(len, piece.rows)) + 10
    name = section.title or section.number
    section.body = parts[0]
    section.children[:0] = [
        Section(f"{name}, part {count}", page=part[0].page, body=part)
        for count, part in enumerate(parts[1:], 2)
    ]


def _pieces(paragraph: Paragraph) -> list[Paragraph]:
    if rows := paragraph.rows:
        starts = range(1, max(len(rows), 2), MAX_TABLE_ROWS)
        return [replace(paragraph, rows=(rows[0], *rows[at : at + MAX_TABLE_ROWS])) for at in starts]
    if len(paragraph.text) <= MAX_SECTION_CHARS:
        return [paragraph]
    pieces = re.finditer(rf".{{1,{MAX_SECTION_CHARS}}}(?: |$)|.{{{MAX_SECTION_CHARS}}}", paragraph.text)
    return [replace(paragraph, text=cut(paragraph.text, *piece.span())) for piece in pieces]
