"""What a book teaches search: its glossary, its abbreviations and the headings within its rules."""

import re
from collections import Counter
from dataclasses import replace

from refapp.importers.rulebooks.characters import without_icons
from refapp.importers.rulebooks.paragraphs import (
    LIST_LABEL,
    SMALL_WORDS,
    Paragraph,
    could_be_title,
    ends_sentence,
)
from refapp.importers.rulebooks.structure.headings import GLOSSARY
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.structure.titles import run_in

MIN_TERMS = 3
MIN_NOTES = 15
_REMARK = re.compile(
    r"\b(?:notes?|examples?|exceptions?|important|reminder|remember|hint|tip)\b", re.IGNORECASE
)
_EVERYDAY = SMALL_WORDS | {"am", "be", "do", "go", "he", "if", "is", "it", "me", "my", "no", "so", "up", "we"}
_ABBREVIATION = r"[A-Z][A-Za-z&/]{0,5}[A-Z]"
_IN_BRACKETS = re.compile(rf"\((?:or |abbreviated |hereafter )?[\"“]?({_ABBREVIATION})(?:['’]?s)?[\"”]?[),;]")
_SPELT_OUT = re.compile(rf"\b({_ABBREVIATION})s? (?:\(|= )([A-Za-z][A-Za-z -]{{4,60}})")


def split_glossary(section: Section) -> None:
    """Gives an entry of its own to each term of a glossary, and to each of a long list of notes."""
    is_glossary = GLOSSARY.search(section.title) is not None
    if section.kind == "glossary" or not (is_glossary or _is_list_of_notes(section)):
        return
    kind = "glossary" if is_glossary else "rule"
    if is_glossary and not section.number and len(section.children) >= MIN_TERMS:
        for child in section.children:
            if not child.number and not child.children:
                child.kind = "glossary"
    preface: list[Paragraph] = []
    terms: list[Section] = []
    for paragraph, following in zip(section.body, [*section.body[1:], None], strict=False):
        term, meaning = run_in(paragraph)
        is_item = LIST_LABEL.match(paragraph.text) or (paragraph.depth and terms and _opens_list(terms[-1]))
        if term and not _REMARK.search(term) and not is_item:
            body = [Paragraph(meaning, page=paragraph.page, areas=paragraph.areas)] if meaning else []
            terms.append(Section(term, page=paragraph.page, body=body, kind=kind))
        elif following and _is_term_over(paragraph, following) and (not terms or terms[-1].body):
            terms.append(
                Section(
                    paragraph.text.rstrip(":"), page=paragraph.page, kind=kind, heading_areas=paragraph.areas
                )
            )
        else:
            (terms[-1].body if terms else preface).append(replace(paragraph))
    if len(terms) >= MIN_TERMS:
        section.body = preface
        section.children[:0] = terms


def _opens_list(term: Section) -> bool:
    return bool(term.body) and term.body[0].text.endswith(":")


def _is_list_of_notes(section: Section) -> bool:
    if section.number or len(section.body) < MIN_NOTES:
        return False
    texts = [
        paragraph
        for paragraph in section.body
        if not paragraph.depth and not LIST_LABEL.match(paragraph.text)
    ]
    notes = [note for note in texts if len(note.text) > 60 and run_in(note)[0]]
    return len(notes) >= max(MIN_NOTES, len(section.body) / 2)


def _is_term_over(term: Paragraph, meaning: Paragraph) -> bool:
    if not term.text or term.depth or len(term.text) > 60 or not could_be_title(term.text):
        return False
    return (bool(term.prominence) or not ends_sentence(term.text)) and ends_sentence(meaning.text)


def abbreviations(sections: list[Section]) -> list[list[str]]:
    """Each abbreviation that the book defines, with what it most often stands for."""
    meanings: dict[str, Counter[str]] = {}

    def learn(short: str, long: str | None) -> None:
        if long and long.lower() != short.lower():
            meanings.setdefault(short, Counter())[long.lower()] += 1

    for section in sections:
        for text in (section.title, *(paragraph.text for paragraph in section.body)):
            for match in _IN_BRACKETS.finditer(text):
                words = re.findall(r"[\w'’]+", text[max(match.start() - 80, 0) : match.start()])
                learn(match[1], _phrase_for(match[1], [words[-count:] for count in range(1, 9)]))
            for match in _SPELT_OUT.finditer(text):
                words = re.findall(r"\w+", match[2])
                learn(match[1], _phrase_for(match[1], [words[:count] for count in range(2, 9)]))
        if section.kind == "glossary" and section.body and re.fullmatch(_ABBREVIATION, section.title):
            meaning = re.split(r"[.(,;]", section.body[0].text)[0].strip()
            if len(meaning.split()) <= 4 and meaning[:1].upper() == section.title[0]:
                learn(section.title, meaning)
    # IT for Italian would make every "it" mean that.
    return [
        [short, counts.most_common(1)[0][0]]
        for short, counts in meanings.items()
        if short.lower() not in _EVERYDAY
    ]


def _phrase_for(short: str, phrases: list[list[str]]) -> str | None:
    """The first phrase whose initials are the abbreviation, with or without its small words."""
    letters = re.sub(r"\W", "", short).lower()
    for words in phrases:
        if words and words[0].lower() not in SMALL_WORDS and words[-1].lower() not in SMALL_WORDS:
            initials = "".join(f"{word[0]}?" if word.lower() in SMALL_WORDS else word[0] for word in words)
            if re.fullmatch(initials.lower(), letters):
                return " ".join(words)
    return None


def inner_headings(section: Section) -> list[str]:
    """The named parts of a rule, which players look for as they would for a title."""
    headings = (
        without_icons(paragraph.text).rstrip(":.") if paragraph.prominence else run_in(paragraph)[0]
        for paragraph in section.body
        if not paragraph.aside
    )
    return list(dict.fromkeys(name for name in headings if len(name) > 3 and not _REMARK.search(name)))
