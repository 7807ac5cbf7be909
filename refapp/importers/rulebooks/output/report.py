"""What an import found, and what deserves a look."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from refapp.engine.values import counted
from refapp.importers.draft import Note
from refapp.importers.markup import escape
from refapp.importers.phrases import MAX_NAMES_LISTED, shorten, some
from refapp.importers.rulebooks.characters import LEADER, without_icons
from refapp.importers.rulebooks.numbers import Parts, parts, readings, skipped
from refapp.importers.rulebooks.output.ids import Ids
from refapp.importers.rulebooks.paragraphs import LIST_LABEL, Document, Paragraph, ends_sentence
from refapp.importers.rulebooks.structure.sections import FIRST_CHAPTERS, Finding, Section
from refapp.packs.markdown.document import parse
from refapp.packs.markdown.mentions import MentionFinder
from refapp.packs.rule_numbers import NUMERIC, known_spelling, number_order, without_paragraph

_ANY_DOTTED = re.compile(r"\b\w+(?:\.\d\w*)+")
_BRACKETED = re.compile(rf"[(\[,] ?({NUMERIC})(?=[)\],;])")


def missing_references(sections: list[Section]) -> dict[str, Section]:
    """Each rule number that the text cites and no rule has, with the first section that cites it."""
    held = {section.number for section in sections if section.number}
    chapters = {parts(number)[:2] for number in held}
    texts = [" ".join(paragraph.words for paragraph in section.body) for section in sections]
    bracketed = {
        number
        for text in texts
        for number in _BRACKETED.findall(text)
        if parts(number)[:2] in chapters and not known_spelling(without_paragraph(number), held)
    }
    finder = MentionFinder((), held | bracketed)
    missing: dict[str, Section] = {}
    for section, text in zip(sections, texts, strict=True):
        if held.issuperset(_ANY_DOTTED.findall(text)):
            continue
        for mention in finder.find(parse(escape(text)), ""):
            if mention.number and mention.number not in held:
                missing.setdefault(mention.number, section)
    return dict(sorted(missing.items(), key=lambda item: number_order(item[0])))


def found(chapters: list[Section], cards: int, calculators: int, abbreviations: int) -> list[str]:
    sections = [section for chapter in chapters for section in chapter.walk()]
    paragraphs = [paragraph for section in sections for paragraph in section.body]
    numbers = [section.number for section in sections if section.number]
    terms = sum(section.kind == "glossary" for section in sections)
    optional = {inner for section in sections if section.optional for inner in section.walk()}
    span = f", from {numbers[0]} to {max(numbers, key=parts)}" if len(numbers) > 1 else ""
    counts = [
        (len(chapters), "chapter", ""),
        (len(numbers), "numbered rule", span),
        (len(sections) - len(numbers) - terms, "section", " with no number"),
        (len(optional), "rule", " marked as optional"),
        (terms, "glossary term", ""),
        (abbreviations, "abbreviation", ""),
        (cards, "card", ""),
        (sum(bool(paragraph.rows) for paragraph in paragraphs), "table", ""),
        (calculators, "calculator", " from tables of dice"),
        (len({paragraph.picture.path for paragraph in paragraphs if paragraph.picture}), "figure", ""),
    ]
    return [counted(count, name) + more for count, name, more in counts if count]


def worth_a_look(
    sections: list[Section],
    missing: dict[str, Section],
    noticed: dict[str, list[Finding]],
    document: Document,
    ids: Ids,
) -> list[Note]:
    """`noticed` are the findings of the steps that built the sections."""
    numbered = [section for section in sections if section.number]
    notes = []
    if not numbered:
        how = (
            "It is split at its headings"
            if len(sections) > 1
            else "It has no headings either, so it is one entry"
        )
        notes.append(Note(f"No rule numbers were found. {how}."))
    if document.scanned_sheets:
        pages = some(map(str, document.scanned_sheets))
        notes.append(Note(f"Read from pictures, so check numbers against the printed page: sheets {pages}"))
    findings = noticed | {
        "Gaps in the numbering": _gaps(numbered),
        "Numbers used more than once": _repeats(sections),
        "References to rules that were not found": [
            Finding(f"{number} in {section.name}", section) for number, section in missing.items()
        ],
        "Tables shown as pictures, since their cells were not clear": _holding(
            sections, lambda paragraph: bool(paragraph.picture and paragraph.picture.is_table)
        ),
        "Tables shown as plain text, since their cells were not clear": _holding(
            sections, lambda paragraph: paragraph.is_table_line
        ),
        "Letters that the file does not name, shown as \ufffd": _holding(
            sections, lambda paragraph: "\ufffd" in paragraph.words
        ),
        "Text that may be out of its place": _loose_ends(sections),
    }
    notes += [_note(label, items, ids) for label, items in findings.items() if items]
    if document.blank_sheets:
        notes.append(Note(f"Pages with no text (pictures or scans): {some(map(str, document.blank_sheets))}"))
    return notes + [Note(doubt) for doubt in document.doubts]


def _note(label: str, findings: list[Finding], ids: Ids) -> Note:
    """The first few in full, and then the pages of all the others."""
    pages = [finding.page or finding.section.page for finding in findings]
    places = [
        f"{finding.words} (page {page})" if page else finding.words
        for finding, page in zip(findings, pages, strict=True)
    ]
    text = f"{label}: {some(places)}"
    if others := dict.fromkeys(page for page in pages[MAX_NAMES_LISTED:] if page):
        text += f" ({'page' if len(others) == 1 else 'pages'} {', '.join(others)})"
    return Note(text, pages[0], ids.own[findings[0].section])


def _holding(sections: list[Section], is_wanted: Callable[[Paragraph], bool]) -> list[Finding]:
    """Each section that has such a paragraph, once for each page."""
    found = (
        Finding(f"in {section.name}", section, paragraph.page)
        for section in sections
        for paragraph in filter(is_wanted, section.body)
    )
    return list(dict.fromkeys(found))


def _gaps(numbered: list[Section]) -> list[Finding]:
    """A number that is printed out of its place leaves no gap."""
    held = {parts(section.name) for section in numbered}

    def order(number: str) -> Parts:
        plain, *cases = readings(number)
        if not cases or len(plain) < 3:
            return plain
        level = number.count(".") + 1
        is_counted_up_to = all((*plain[:level], earlier) in held for earlier in range(9, plain[level]))
        return plain if is_counted_up_to else cases[0]

    by_number = {section.name: section for section in reversed(numbered)}
    gaps = []
    for before, after in pairwise(sorted(by_number, key=lambda number: (order(number), number))):
        gap = skipped(before, after)
        skips_l_or_o = gap == 1 and before[-1] + after[-1] in ("km", "np")  # they look like digits
        if gap and not skips_l_or_o:
            gaps.append(Finding(f"between {before} and {after}", by_number[before]))
    return gaps


def _repeats(sections: list[Section]) -> list[Finding]:
    """An optional rule may restate a standard one, and each part of a book may count from the start."""
    optional = {inner for section in sections if section.optional for inner in section.walk()}
    uses: Counter[str] = Counter()
    repeats = []
    for section in sections:
        if not section.number and section.children and section.children[0].number in FIRST_CHAPTERS:
            uses.clear()
        if section.number and section not in optional:
            uses[section.number] += 1
            if uses[section.number] == 2:
                repeats.append(Finding(section.number, section))
    return repeats


def _loose_ends(sections: list[Section]) -> list[Finding]:
    """Printed paragraphs that start in mid-sentence, which suggests that the reading order is wrong."""
    return [
        Finding(f'"{shorten(without_icons(paragraph.text), 30)}" in {section.name}', section, paragraph.page)
        for section in sections
        for before, paragraph in pairwise(section.body)
        if _starts_in_mid_sentence(paragraph, before)
    ]


def _starts_in_mid_sentence(paragraph: Paragraph, before: Paragraph) -> bool:
    text = paragraph.text
    if not paragraph.areas or paragraph.depth or LIST_LABEL.match(text) or LEADER in text:
        return False
    is_lower_case = re.match(r"[a-z]{2,}\b", text) is not None
    return (
        is_lower_case and len(text) > 40 and ends_sentence(text) and not before.text.endswith((":", ",", ";"))
    )
