"""Rulebooks into pack files. `readers` give paragraphs, `structure` finds their tree, `output` writes it."""

import re
from dataclasses import dataclass, field

from refapp.importers.draft import Draft, ImportRefused
from refapp.importers.files import (
    HTML_SUFFIXES,
    MEGABYTE,
    check_size,
    is_binary,
    read_text,
    without_colour_codes,
)
from refapp.importers.job import Job
from refapp.importers.rulebooks.output import report
from refapp.importers.rulebooks.output.calculators import calculators, count_calculators
from refapp.importers.rulebooks.output.entries import EntryWriter
from refapp.importers.rulebooks.output.ids import assign_ids
from refapp.importers.rulebooks.output.proof import proofread
from refapp.importers.rulebooks.paragraphs import Document
from refapp.importers.rulebooks.readers.embedded import EmbeddedPictures
from refapp.importers.rulebooks.structure.cards import take_book_cards
from refapp.importers.rulebooks.structure.cards.boxes import take_boxed_cards
from refapp.importers.rulebooks.structure.cards.listed import ListedCard
from refapp.importers.rulebooks.structure.cited_figures import show_cited_figures
from refapp.importers.rulebooks.structure.glossary import abbreviations, split_glossary
from refapp.importers.rulebooks.structure.headings import split_overlong
from refapp.importers.rulebooks.structure.optional_marks import mark_by_key
from refapp.importers.rulebooks.structure.optional_rules import mark_optional
from refapp.importers.rulebooks.structure.outline import outline
from refapp.importers.rulebooks.structure.sections import Finding, Section
from refapp.importers.rulebooks.structure.sidebars import set_notes_aside, split_sidebars

MARKDOWN_SUFFIXES = (".md", ".markdown")
SUFFIXES = (".pdf", ".docx", ".txt", ".text", *HTML_SUFFIXES, *MARKDOWN_SUFFIXES)
MAX_TEXT_CHARS = 20 * MEGABYTE
MAX_HEADINGS = 50_000

_HEADING = re.compile(r"^[ \t]{0,20}(?:#|\[?\d{1,4}\.)|<h[1-6]", re.MULTILINE | re.IGNORECASE)


@dataclass
class Book:
    document: Document
    chapters: list[Section]
    cards: list[ListedCard] = field(default_factory=list)
    findings: dict[str, list[Finding]] = field(default_factory=dict)  # for the report, by their kind

    @property
    def sections(self) -> list[Section]:
        return [section for chapter in self.chapters for section in chapter.walk()]


def import_rulebook(job: Job) -> Draft:
    book = read_book(job)
    sections = book.sections
    source = f"sources/{job.id}.pdf" if job.path.suffix.lower() == ".pdf" else None
    ids = assign_ids(book.chapters, job.earlier_files)
    writer = EntryWriter(ids, book.document.icons, source, set(book.document.scanned_sheets))
    missing = report.missing_references(sections)
    draft = Draft(title=book.document.title or None, synonyms=abbreviations(sections), cites=list(missing))
    draft.cards = [writer.card(card) for card in book.cards]
    entries = writer.files(book.chapters, job.id)
    draft.files |= entries
    markdown = "".join([*entries.values(), *(card.text for card in draft.cards)])
    for path in re.findall(r"\]\((pictures/[^ )]+)", markdown):  # an icon in a title is not shown
        if path in book.document.picture_files:
            draft.files[path] = book.document.picture_files[path]
    if source:
        draft.files[source] = job.path.read_bytes()
    tables = calculators(sections, job.id, source, job.options, ids.own)
    draft.found = report.found(
        book.chapters, len(draft.cards), count_calculators(tables), len(draft.synonyms)
    )
    draft.worth_a_look = report.worth_a_look(sections, missing, book.findings, book.document, ids)
    draft.add(tables)
    return draft


def read_book(job: Job) -> Book:
    check_size(job.path)
    try:
        document = _read(job)
        if not any(paragraph.words for paragraph in document.paragraphs):
            raise ImportRefused("It holds no text.")
    except ImportRefused as refusal:
        if str(refusal).startswith(job.path.name):
            raise
        raise ImportRefused(f"{job.path.name} cannot be imported. {refusal}") from refusal
    for key in mark_by_key(document.paragraphs, document.icons):
        where = f" (page {key.page})" if key.page else ""
        document.doubts.append(
            f"The book says how it marks optional rules{where}, but none was found by that mark. "
            "They may pass for standard rules: add `optional: yes` to each."
        )
    boxed_cards = take_boxed_cards(document.paragraphs)
    book = Book(document, outline(document.paragraphs))
    split_sidebars(book.chapters)
    book.cards = boxed_cards + take_book_cards(book.chapters, document.title)
    # Each step may add sections, which the next one sees.
    for step in (split_glossary, split_overlong, set_notes_aside):
        for section in book.sections:
            step(section)
    book.findings = proofread(document.printed, book.sections, [card.section for card in book.cards])
    book.findings |= mark_optional(book.chapters)
    book.findings["Figures that were not found"] = show_cited_figures(book.sections)
    return book


def _read(job: Job) -> Document:
    # Each format's library is loaded only when it is needed.
    suffix = job.path.suffix.lower()
    if suffix == ".pdf":
        from refapp.importers.rulebooks.readers.pdf import read_pdf

        return read_pdf(job.path, job.id, job.progress)
    pictures = EmbeddedPictures(job.path, job.id)
    if suffix == ".docx":
        from refapp.importers.rulebooks.readers.docx import read_docx

        return read_docx(job.path, pictures)
    if suffix in HTML_SUFFIXES:
        from refapp.importers.rulebooks.readers.html import read_html

        return read_html(_text(job), pictures)
    if suffix in MARKDOWN_SUFFIXES:
        from refapp.importers.rulebooks.readers.markdown import read_markdown

        return read_markdown(_text(job), pictures)
    if suffix in SUFFIXES or not suffix:
        from refapp.importers.rulebooks.readers.plain_text import read_plain

        return Document(read_plain(_text(job)))
    raise ImportRefused(
        f"Its format ({suffix}) is unknown. Save it as PDF, DOCX, HTML, Markdown or plain text."
    )


def _text(job: Job) -> str:
    text = read_text(job.path, job.options.encoding)
    if len(text) > MAX_TEXT_CHARS:
        raise ImportRefused(f"It holds more than {MAX_TEXT_CHARS // MEGABYTE} MB of text. Split it.")
    if is_binary(text) or text.startswith("{\\rtf"):
        raise ImportRefused("It is not the text that its name says. Give it the ending of its real format.")
    if len(_HEADING.findall(text)) > MAX_HEADINGS:
        raise ImportRefused(f"It has more than {MAX_HEADINGS:,} headings and numbers. Split it.")
    return without_colour_codes(text)
