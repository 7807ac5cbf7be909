"""Titles: on a line of their own, run in to the text, or absent."""

import re

from refapp.importers.rulebooks.characters import without_icons
from refapp.importers.rulebooks.paragraphs import (
    MAX_TITLE_CHARS,
    SMALL_WORDS,
    Paragraph,
    could_be_title,
    ends_sentence,
    is_title_case,
)
from refapp.importers.rulebooks.styled_text import ACCENT, cut, lead

MAX_RUN_IN_WORDS = 8
_RUN_IN = re.compile(r"(.{2,70}?)(?:[:.]|(?<=[?!])|\s[-–—]|—(?=[A-Z]))(?:\s+|(?<=—))(?=\S)")
_AFTER_TITLE = re.compile(r"\s*(?:[:.—]|[–-] )?\s*")
_NEVER_LAST = ("and", "or", "of", "the", "an", "&")
_CHANGE_MARKS = "♦◆►▶•* "


def split_title(first: Paragraph) -> tuple[str, str]:
    """A rule's title, which may be empty, and what remains of its first paragraph."""
    alone = without_icons(first.text).lstrip(_CHANGE_MARKS)
    if first.prominence and len(alone) <= MAX_TITLE_CHARS:
        return alone.rstrip(":. —"), ""
    title, rest = run_in(first)
    if title:
        return title, rest
    if alone and could_be_title(alone) and (is_title_case(alone) or _is_phrase(alone)):
        return alone.rstrip(":. —"), ""
    return "", first.text


def is_cut_short(text: str) -> bool:
    """No title or sentence ends with "of" or in the middle of a word. "Option A" is whole."""
    last = text.rpartition(" ")[2].lower()
    return last in _NEVER_LAST or (last.endswith("-") and last[:-1].isalpha())


def _is_phrase(text: str) -> bool:
    return len(text.split()) <= MAX_RUN_IN_WORDS and not ends_sentence(text)


def run_in(paragraph: Paragraph) -> tuple[str, str]:
    """The heading that a paragraph starts with and the words after it, or two empty strings."""
    text = paragraph.text
    for start in (paragraph.lead, lead(text, ACCENT)):
        if _is_set_off(start, text[len(start) :].lstrip()):
            gap = _AFTER_TITLE.match(text, len(start))
            return without_icons(start).strip(_CHANGE_MARKS + ":.—–"), cut(text, gap.end() if gap else 0)
    match = _RUN_IN.match(text)
    if match and _reads_as_title(match):
        return without_icons(match[1]).lstrip(_CHANGE_MARKS), cut(text, match.end())
    return "", ""


def _is_set_off(start: str, rest: str) -> bool:
    """Whether the emphasised words at the start are a heading, and not the subject of a sentence."""
    if not rest or len(start) > MAX_TITLE_CHARS or not re.search(r"[^\W\d_]{2}", start):
        return False
    if start.count("(") > start.count(")"):
        return False
    if start.endswith((":", ".", "?", "—", "–")) or rest.startswith((":", ". ", "—", "– ", "- ")):
        return True
    return rest[0].isupper() and not start.endswith(",")


def _reads_as_title(match: re.Match[str]) -> bool:
    """For words with no emphasis: capitalised, and ended by a mark that is not an abbreviation's."""
    title, words = match[1], match[1].split()
    is_capitalised = is_title_case(title.removesuffix("(optional)"))
    if len(words) > MAX_RUN_IN_WORDS or not is_capitalised or words[-1] in SMALL_WORDS:
        return False
    ends_in_stop = match.string[match.end(1)] == "."
    if ends_in_stop and (
        len(words[-1]) < 4 or not match.string[match.end() :].lstrip(_CHANGE_MARKS)[:1].isupper()
    ):
        return False
    return title.count("(") == title.count(")") and not re.search(r"^See |^\(|\d\.\d+$", title)
