"""The shared splitter: a book's paragraphs become a tree of titled sections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median_low

from refapp.importers.rulebooks.chain import PAGE_AT_END, find_rules
from refapp.importers.rulebooks.mending import Spelling, rejoin
from refapp.importers.rulebooks.numbers import Opening, Parts, readings
from refapp.importers.rulebooks.paragraphs import BOLD_LINE, Paragraph, could_be_title, ends_sentence
from refapp.importers.rulebooks.titles import split_title

LONG_RULE_CHARS = 5000  # a longer rule is divided at its unnumbered headings
LONGEST_SECTION_CHARS = 40_000
LONGEST_TABLE_ROWS = 200
FRONT_TITLE = "Front matter"
_CONTENTS = re.compile("(?:tableof)?contents")
GLOSSARY = re.compile(r"glossary|definitions|terminology|\bterms\b|abbreviations|acronyms", re.IGNORECASE)
_BACK_MATTER = re.compile(
    r"(?:glossary|index|credits|appendix(?: \w{1,3})?(?:[:.] [^.]{1,60})?|design(?:er['’]?s?['’]?)? notes|(?:table of )?contents)",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Section:
    title: str  # empty for a rule that has none
    number: str | None = None
    page: str | None = None
    prominence: float = 0
    body: list[Paragraph] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    kind: str = "rule"

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(paragraphs: list[Paragraph]) -> list[Section]:
    """The book's chapters."""
    rules = find_rules(paragraphs)
    spelling = Spelling(paragraphs)
    front = Section(FRONT_TITLE, page=paragraphs[0].page)
    sections = [front]
    starts = [*rules, len(paragraphs)]
    front.body = _mended(paragraphs[: starts[0]], spelling)
    for start, end in zip(starts, starts[1:], strict=False):
        sections.append(_rule(paragraphs[start:end], rules[start], spelling))
    _drop_contents(
        front, [*sections, *(Section(each.text) for each in paragraphs if each.prominence)], bool(rules)
    )
    if not rules:
        return _by_headings(front)
    chapters = _nest(sections[1:])
    _divide(chapters)
    return [front, *chapters] if front.body else chapters


def _drop_contents(front: Section, sections: list[Section], numbered: bool) -> None:
    """The printed list of contents goes, since pages show the book's own tree."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalpha, text)).lower()

    titles = {letters(section.title) for section in sections} - {""}
    front.body = [
        line
        for line in front.body
        if not (
            (line.navigation or PAGE_AT_END.search(line.text))
            or (letters(line.words) in titles and not line.prominence)
            or (numbered and _CONTENTS.fullmatch(letters(line.text)))
        )
    ]


def _mended(paragraphs: list[Paragraph], spelling: Spelling) -> list[Paragraph]:
    mended = rejoin(paragraphs)
    for paragraph in mended:
        paragraph.text, paragraph.lead = spelling.unwrap(paragraph.text), spelling.unwrap(paragraph.lead)
        if not paragraph.text.startswith(paragraph.lead):
            paragraph.lead = ""
    return mended


def _rule(paragraphs: list[Paragraph], number: Opening, spelling: Spelling) -> Section:
    head, *body = _mended(paragraphs, spelling)
    first = replace(head, text=head.text[number.end :], lead=head.lead[number.end :], depth=0)
    if not first.text and body and not body[0].rows:
        first = body.pop(0)  # the number stands on a line of its own
    title, rest = split_title(first)
    if rest:
        body.insert(0, Paragraph(rest, lead="" if title else first.lead, page=head.page))
    return Section(title, number.number, head.page, max(head.prominence, first.prominence), body)


def _nest(rules: list[Section]) -> list[Section]:
    chapters: list[Section] = []
    placed: dict[Parts, Section] = {}  # the rules of the current chapter
    earlier: set[Parts] = set()
    last: Parts = ()  # the latest rule that stands straight under its chapter
    for rule in rules:
        own = _reading(rule.number or "", placed, last)
        parent = next((placed[own[:cut]] for cut in range(len(own) - 1, 1, -1) if own[:cut] in placed), None)
        if not parent and len(own) > 2 and own[:2] in earlier and rule.prominence < chapters[-1].prominence:
            parent = chapters[-1]  # a rule of an earlier chapter, restated in a variant or an appendix
        if not parent:
            earlier.update(placed)
            placed = {}
        (parent.children if parent else chapters).append(rule)
        placed[own] = rule
        last = own if len(own) == 3 else last
    return chapters


def _reading(number: str, placed: dict[Parts, Section], last: Parts) -> Parts:
    """5.11 is a case of 5.1, unless it comes straight after 5.9 or 5.10."""
    plain, *cases = readings(number)
    if last[:2] == plain[:2] and cases and 0 <= plain[2] - last[2] <= 3:
        return plain
    return next((case for case in cases if case[:3] in placed), plain)


def _is_heading(paragraph: Paragraph) -> bool:
    return bool(paragraph.prominence) and not paragraph.aside and not paragraph.text.endswith(":")


def _divide(chapters: list[Section]) -> None:
    """Makes sections of the unnumbered headings: chapters where they are set like chapters, else parts of long rules."""
    rank = median_low(
        [chapter.prominence for chapter in chapters if chapter.children] or [chapters[0].prominence]
    )
    divided = []
    for chapter in chapters:
        *inner, last = chapter.walk()
        cut = next(
            (
                index
                for index, paragraph in enumerate(last.body)
                if _ends_chapter(paragraph, max(rank, last.prominence), chapter is chapters[-1])
            ),
            len(last.body),
        )
        after = Section("", body=last.body[cut:])
        del last.body[cut:]
        for paragraph in after.body:
            if _BACK_MATTER.fullmatch(paragraph.text):
                paragraph.prominence = max(paragraph.prominence, rank, 1.1 * BOLD_LINE)
        _split_at_headings(after)
        for rule in (*inner, last):
            if sum(len(paragraph.words) for paragraph in rule.body) > LONG_RULE_CHARS or (
                rule is chapter and not inner
            ):
                _split_at_headings(rule)
        last.body += after.body
        divided += [chapter, *after.children]
    chapters[:] = divided


def _ends_chapter(paragraph: Paragraph, rank: float, is_last: bool) -> bool:
    if is_last and not paragraph.depth and _BACK_MATTER.fullmatch(paragraph.text):
        return True
    return _is_heading(paragraph) and paragraph.prominence >= rank * 0.97 and (rank > BOLD_LINE or is_last)


def _split_at_headings(section: Section) -> None:
    paragraphs, numbered = section.body, section.children
    section.body, section.children = [], []
    above = [section]
    for index, paragraph in enumerate(paragraphs):
        following = paragraphs[index + 1] if index + 1 < len(paragraphs) else None
        is_term = paragraph.prominence <= BOLD_LINE < above[-1].prominence and GLOSSARY.search(
            above[-1].title
        )
        if not _is_heading(paragraph) or is_term or not following or _is_label(paragraph, following):
            above[-1].body.append(paragraph)
            continue
        while len(above) > 1 and above[-1].prominence <= paragraph.prominence * 1.03:
            above.pop()
        part = Section(paragraph.text, page=paragraph.page, prominence=paragraph.prominence)
        above[-1].children.append(part)
        above.append(part)
    section.children += numbered


def _is_label(heading: Paragraph, following: Paragraph) -> bool:
    """A heading with nothing under it, or a bold line over a few words, is a caption."""
    if _BACK_MATTER.fullmatch(heading.text):
        return False
    if not could_be_title(heading.text) or following.prominence >= heading.prominence:
        return not following.text.endswith(":")
    return (
        heading.prominence <= BOLD_LINE and len(following.words) < 40 and not ends_sentence(following.words)
    )


def split_overlong(section: Section) -> None:
    """Text that goes on and on with no heading is cut into parts that a page can show."""
    parts: list[list[Paragraph]] = [[]]
    length = 0
    for paragraph in section.body:
        for piece in _pieces(paragraph):
            if length > LONGEST_SECTION_CHARS:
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
        starts = range(1, max(len(rows), 2), LONGEST_TABLE_ROWS)
        return [replace(paragraph, rows=(rows[0], *rows[at : at + LONGEST_TABLE_ROWS])) for at in starts]
    if len(paragraph.text) <= LONGEST_SECTION_CHARS:
        return [paragraph]
    pieces = re.findall(
        rf".{{1,{LONGEST_SECTION_CHARS}}}(?: |$)|.{{{LONGEST_SECTION_CHARS}}}", paragraph.text
    )
    return [Paragraph(piece.strip(), page=paragraph.page) for piece in pieces]


def _by_headings(book: Section) -> list[Section]:
    _split_at_headings(book)
    chapters, book.children = book.children, []
    if not chapters:
        book.title = "Rules"
    elif len(chapters) == 1 and chapters[0].children:  # the book's title, over everything
        chapters, chapters[0].children = [chapters[0], *chapters[0].children], []
    return [book, *chapters] if book.body else chapters
