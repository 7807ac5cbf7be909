"""A book's paragraphs become a tree of titled sections, whatever format they came from."""

import re
from dataclasses import replace
from itertools import pairwise

from refapp.importers.rulebooks.characters import without_icons
from refapp.importers.rulebooks.numbers import Opening, Parts, parts, readings
from refapp.importers.rulebooks.paragraphs import BOLD_LINE, MAX_TITLE_CHARS, Paragraph, with_capitals
from refapp.importers.rulebooks.structure.dehyphenate import Dehyphenator, rejoin
from refapp.importers.rulebooks.structure.headings import divide_by_headings, divide_chapters, is_heading
from refapp.importers.rulebooks.structure.numbering.contents import (
    mark_unpaged_contents,
    mark_wrapped_contents,
    without_printed_contents,
)
from refapp.importers.rulebooks.structure.numbering.rules import (
    find_rules,
    with_buried_rules,
    with_tabled_rules,
)
from refapp.importers.rulebooks.structure.numbering.schemes import with_usual_numbers
from refapp.importers.rulebooks.structure.optional_rules import under_optional_headings
from refapp.importers.rulebooks.structure.sections import FIRST_CHAPTERS, Section
from refapp.importers.rulebooks.structure.titles import is_cut_short, split_title
from refapp.importers.rulebooks.styled_text import BOLD, cut, is_all, join

FRONT_TITLE = "Front matter"
MAX_PREFACE = 6  # paragraphs between an unnumbered chapter's heading and its first rule

_PREDICATE = re.compile("(?:is|are|has|have|may|can|must|and) ")
_REMARK = re.compile(r"\([^()]{3,40}\)")  # "(Optional)"
_CONTINUED = re.compile(
    r"(.+?)[-–—,:(\s]+(?:continued|cont\.?|cont['’]?d\.?|suite)\)?", re.IGNORECASE | re.DOTALL
)


def outline(paragraphs: list[Paragraph]) -> list[Section]:
    """The book's chapters."""
    paragraphs = with_usual_numbers(_with_whole_headings(paragraphs))
    mark_wrapped_contents(paragraphs)
    rules = find_rules(paragraphs)
    for uncover in (with_tabled_rules, with_buried_rules):
        uncovered = uncover(paragraphs, rules)
        if uncovered != paragraphs:
            paragraphs, rules = uncovered, find_rules(uncovered)
    dehyphenator = Dehyphenator(paragraphs)
    optional = under_optional_headings(paragraphs)
    headings = [one.text for one in paragraphs if one.prominence and not one.navigation]
    starts = [*rules, len(paragraphs)]
    mark_unpaged_contents(paragraphs[: starts[0]], {rule.number for rule in rules.values()})
    front = Section(
        FRONT_TITLE, page=paragraphs[0].page, body=_unwrapped(paragraphs[: starts[0]], dehyphenator)
    )
    sections = []
    for start, end in pairwise(starts):
        sections.append(_rule(paragraphs[start:end], rules[start], dehyphenator))
        sections[-1].optional = start in optional or paragraphs[start].optional
    front.body = without_printed_contents(front.body, headings + [section.title for section in sections])
    if not rules:
        return divide_by_headings(front)
    chapters = _nest(sections, front)
    _number_like_the_others(chapters)
    divide_chapters(front, chapters)
    chapters = _in_parts(chapters)
    _move_trailing_headings(chapters)
    return chapters


def _number_like_the_others(chapters: list[Section]) -> None:
    """A chapter's number may be too pale to read, or drawn. Then its first rule gives it."""
    with_rules = [chapter for chapter in chapters if chapter.children]
    numbers = {chapter.number for chapter in with_rules if chapter.number}
    ending = ".0" if any(number.endswith(".0") for number in numbers) else ""
    for chapter in with_rules if len(numbers) >= max(3, len(with_rules) / 2) else ():
        first = chapter.children[0].name.partition(".")[0]
        if not chapter.number and first.isdecimal() and first + ending not in numbers:
            chapter.number = first + ending


def _in_parts(chapters: list[Section]) -> list[Section]:
    """Where the numbering starts again under "Advanced Game", that heading holds the chapters that follow."""
    firsts = [chapter for chapter in chapters if chapter.number in FIRST_CHAPTERS]
    if len({chapter.number for chapter in firsts}) == len(firsts):
        return chapters
    result: list[Section] = []
    part: Section | None = None
    for chapter in chapters:
        if chapter in firsts and result:
            *_, before = result[-1].walk()
            part = _unnumbered_chapter(before, chapter)
            if part:
                result.append(part)
            elif before is result[-1] and not before.number and before.prominence > chapter.prominence:
                part = before
        elif not chapter.number:
            part = None
        (part.children if part else result).append(chapter)
    return [chapter for chapter in result if chapter.number or chapter.body or chapter.children]


def _move_trailing_headings(chapters: list[Section]) -> None:
    """A heading that stands over a rule with no heading of its own is that rule's, and not the last one's."""
    for before, rule in pairwise(section for chapter in chapters for section in chapter.walk()):
        last = before.body[-1] if before.body else Paragraph("")
        if rule.number and not rule.prominence and is_heading(last) and last.prominence > BOLD_LINE:
            rule.body.insert(0, before.body.pop())


def _with_whole_headings(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Joins a chapter's number, on a line of its own, to the title under it, and that to its remark.

    A heading that only says that its section goes on is left out.
    """
    joined: list[Paragraph] = []
    for paragraph in paragraphs:
        if _repeats_heading(paragraph, joined):
            continue
        last = joined[-1] if joined else None
        is_number = last is not None and last.prominence > BOLD_LINE and last.text.rstrip(".").isdecimal()
        is_title = is_number and paragraph.prominence and not paragraph.text[0].isdecimal()
        is_remark = paragraph.prominence and _REMARK.fullmatch(paragraph.text)
        if last and last.prominence and (is_title or is_remark):
            last.absorb(paragraph)
        else:
            joined.append(paragraph)
    return joined


def _repeats_heading(paragraph: Paragraph, earlier: list[Paragraph]) -> bool:
    """Whether it is "Combat (continued)", and the last heading of its size was "Combat"."""
    continued = _CONTINUED.fullmatch(paragraph.text) if paragraph.prominence else None
    if not continued:
        return False
    headings = (
        one for one in reversed(earlier) if one.prominence >= 0.9 * paragraph.prominence and not one.aside
    )
    last = next(headings, None)
    return last is not None and last.text.lower().split() == continued[1].lower().split()


def _unwrapped(paragraphs: list[Paragraph], dehyphenator: Dehyphenator) -> list[Paragraph]:
    joined = rejoin(paragraphs)
    for paragraph in joined:
        paragraph.text = dehyphenator.unwrap(paragraph.text)
        paragraph.rows = tuple(tuple(map(dehyphenator.unwrap, row)) for row in paragraph.rows)
        if paragraph.picture:
            paragraph.picture.words = dehyphenator.unwrap(paragraph.picture.words)
    return joined


def _rule(paragraphs: list[Paragraph], number: Opening, dehyphenator: Dehyphenator) -> Section:
    head, *body = _unwrapped(paragraphs, dehyphenator)
    first = replace(head, text=cut(head.text, number.end), depth=0, aside=False)
    if not first.text and body and body[0].text:
        first = body.pop(0)  # the number stands on a line of its own
    if body and body[0].text and is_cut_short(first.text):
        first.absorb(body.pop(0))
        first.text = dehyphenator.unwrap(first.text)
    title, rest = split_title(first)
    if not title and body and is_all(rest, BOLD) and len(rest) <= MAX_TITLE_CHARS and rest.endswith("."):
        title, rest = without_icons(rest).removesuffix("."), ""  # a title that is written as a sentence
    if rest:
        body.insert(0, Paragraph(rest, page=head.page, areas=first.areas))
    if title and body and _PREDICATE.match(body[0].text) and ":" not in first.text[: len(title) + 3]:
        # The title is also the subject of the first sentence.
        body[0].text = first.text if rest else join(" ", (first.text, body[0].text))
    title = with_capitals(title) if first.prominence else title
    title = title[:1].upper() + title[1:]
    prominence = max(head.prominence, first.prominence)
    return Section(title, number.number, head.page, prominence, body, heading_areas=head.areas + first.areas)


def _nest(rules: list[Section], front: Section) -> list[Section]:
    chapters: list[Section] = []
    placed: dict[Parts, Section] = {}  # the rules of the current chapter
    earlier: set[Parts] = set()  # and those of the chapters before
    last: Parts = ()  # the latest rule that stands straight under its chapter
    for before, rule in pairwise([front, *rules]):
        own = _reading(rule.name, placed, last)
        ancestors = (own[:length] for length in range(len(own) - 1, 1, -1))
        parent = next((placed[ancestor] for ancestor in ancestors if ancestor in placed), None)
        if not parent and own[:2] in earlier and (len(own) > 2 or rule.prominence < chapters[-1].prominence):
            parent = chapters[-1]  # a rule of an earlier chapter, restated in a variant or an appendix
        if not parent:
            earlier.update(placed)
            placed = {}
            if parts(rule.name)[2:] == (1,) and (parent := _unnumbered_chapter(before, rule)):
                chapters.append(parent)
                placed[own[:2]] = parent
        (parent.children if parent else chapters).append(rule)
        placed[own] = rule
        if len(own) == 3:
            last = own
    return chapters


def _unnumbered_chapter(before: Section, first: Section) -> Section | None:
    """Takes a heading such as "Chapter Five: Combat", and its preface, off the end of the rule before 5.1."""
    body = before.body
    places = range(len(body) - 1, max(len(body) - MAX_PREFACE, 0) - 1, -1)
    start = max(places, key=lambda index: body[index].prominence, default=None)
    if start is None or body[start].prominence <= max(first.prominence, BOLD_LINE) or body[start].aside:
        return None
    chapter = Section.under(body[start])
    chapter.body = body[start + 1 :]
    del body[start:]
    return chapter


def _reading(number: str, placed: dict[Parts, Section], last: Parts) -> Parts:
    """5.11 is a case of 5.1, unless it comes straight after 5.9 or 5.10."""
    plain, *cases = readings(number)
    if cases and number.count(".") == 2:
        is_counted_up_to = any((*plain[:3], plain[3] - step) in placed for step in (1, 2, 3))
        return cases[0] if cases[0][:4] in placed and not is_counted_up_to else plain
    if last[:2] == plain[:2] and cases and len(plain) > 2 and 0 <= plain[2] - last[2] <= 3:
        return plain
    return next((case for case in cases if case[:3] in placed), plain)
