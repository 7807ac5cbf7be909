"""Whether a PDF is a player aid or a rulebook, where its owner has not said."""

import re
from pathlib import Path

import pypdfium2 as pdfium

from refapp.importers.pictures import ocr, pdf
from refapp.importers.pictures.layout.lines import mostly, names_table

MAX_UNNAMED_PAGES = 4  # unless it calls itself an aid
MAX_NUMBERED_RULES = 2  # to a page; an aid may quote a few
FULL_PAGE = 400  # words: they leave no room for a chart that is a picture
MIN_WORDS = 15  # with fewer, it is a scan

_AID_NAME = re.compile(
    r"(?<![a-z])(?:(?:player)?aids?|charts?|tables?|pac|crt|tec|qrs|qrc)(?![a-z])", re.IGNORECASE
)
_AID_TITLE = re.compile(r"\bplay(?:er|ers|er['’]s)? aid\b|\breference (?:card|sheet)\b", re.IGNORECASE)
_RULES_NAME = re.compile(r"rule|r[eè]gle|regel|reglas|book", re.IGNORECASE)
_NUMBERED_RULE = re.compile(r"\[?[A-Z]?\d+\.\d[\d.]*\]? +[^\W\d]{3}")
_CODE = re.compile(r"(?![a-z]{1,2}$)(?!.*[^\W\d]{3}).+")  # a number or a result, and no word


def is_aid(path: Path) -> bool:
    """An aid is short, and either calls itself one or is full of short cells."""
    if not ocr.is_installed() or (_RULES_NAME.search(path.stem) and not _AID_NAME.search(path.stem)):
        return False
    try:
        with pdfium.PdfDocument(path) as document:
            return len(document) <= pdf.MAX_PAGES and _reads_as_aid(document, path.stem)
    except pdfium.PdfiumError:
        return False  # the reader of rulebooks says what is wrong with it


def _reads_as_aid(document: pdfium.PdfDocument, name: str) -> bool:
    is_short, is_named = len(document) <= MAX_UNNAMED_PAGES, bool(_AID_NAME.search(name))
    # Most books show on their first page that they are none, which spares reading the others twice.
    is_all_tables = all(_has_table_title(document[index]) for index in range(max(len(document) - 1, 1)))
    if not (is_named or is_short or is_all_tables):
        return False
    pages = [page.get_textpage().get_text_range() for page in document]
    lines = [line.strip() for text in pages for line in text.splitlines()]
    is_titled = is_short and any(_AID_TITLE.search(line) for line in lines if _is_short(line))
    words = " ".join(lines).split()
    if len(words) < MIN_WORDS:
        return is_named or mostly((is_cell for page in document for is_cell in _short_outlines(page)), 0.35)
    codes = [bool(_CODE.fullmatch(word)) for word in words]
    has_title = any(_is_short(line) and names_table(line) for line in lines)
    if len(words) > FULL_PAGE * len(pages) and not has_title and not mostly(codes, 0.2):
        return False  # a summary in prose, which needs a book's columns and headings
    if is_named and is_short:
        return True
    rules = sum(bool(_NUMBERED_RULE.match(line)) and not names_table(line) for line in lines)
    has_rules = rules > MAX_NUMBERED_RULES * len(pages)
    if (is_named or is_titled or (is_all_tables and not is_short)) and not has_rules:
        return True
    # A fifth of the words of ordinary rules may be numbers and abbreviations.
    return mostly(codes, 0.45 if has_rules else 0.3)


def _is_short(line: str) -> bool:
    return len(line.split()) <= 7


def _has_table_title(page: pdfium.PdfPage) -> bool:
    lines = page.get_textpage().get_text_range().splitlines()
    return any(_is_short(line) and line.isupper() and names_table(line) for line in lines)


def _short_outlines(page: pdfium.PdfPage) -> list[bool]:
    """For each piece of text on a scan, whether it is as short as a cell. None has to be read."""
    import numpy as np

    from refapp.importers.pictures.pixels import networks

    outlines = networks.find_outlines(np.asarray(pdf.render(page)[0]), 1100)
    sides = [np.ptp(outline, axis=0) for outline in outlines]
    return [bool(side.max() < 3 * side.min()) for side in sides]
