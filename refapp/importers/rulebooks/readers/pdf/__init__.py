"""PDF into paragraphs and pictures, through PDFium."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from refapp.importers.draft import ImportRefused, Progress
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures import ocr
from refapp.importers.rulebooks.page_layout.fragments import fragments_of, standing
from refapp.importers.rulebooks.page_layout.model import Drawing, Fragment, Page, Shape, Sheet, Word
from refapp.importers.rulebooks.page_layout.pages import from_pages
from refapp.importers.rulebooks.page_layout.spreads import unfolded
from refapp.importers.rulebooks.page_layout.text_blocks import goes_on
from refapp.importers.rulebooks.page_layout.underlines import mark_lined_words
from refapp.importers.rulebooks.paragraphs import Document, Icons, Paragraph, PrintedLine
from refapp.importers.rulebooks.readers.pdf.drawings import read_drawings
from refapp.importers.rulebooks.readers.pdf.drawn_headings import find_drawn_headings, read_drawn_headings
from refapp.importers.rulebooks.readers.pdf.fonts import (
    icon_faces,
    mark_emphasis,
    replace_icons,
    restore_capitals,
    restore_punctuation,
)
from refapp.importers.rulebooks.readers.pdf.pictures import render_pictures
from refapp.importers.rulebooks.readers.pdf.words import read_words

MAX_PAGES = 2000
MIN_SHEET_CHARS = 15
MAX_STAMP_CHARS = 100
MIN_DRAWN_HEADINGS = 8
MIN_SIDEWAYS_FRAGMENTS = 9
MIN_PAPER_WORDS = 100  # with fewer, the picture behind them may be what the page is about
DARK = 100  # of 255, in red, green and blue
# The share of a large image that words cover. With less it is a figure, and with more the page is full.
MIN_BACKDROP_TEXT, MAX_BACKDROP_TEXT = 0.02, 0.4


@dataclass(slots=True)
class _Content:
    """What is on one sheet."""

    sheet: Sheet  # as the words and drawings are placed on it
    words: list[Word]
    drawings: list[Drawing]
    large_images: dict[Box, int] = field(default_factory=dict)  # with the bytes of each


def read_pdf(path: Path, prefix: str, progress: Progress) -> Document:
    """`prefix` starts the names of the picture files."""
    with _opened(path) as pdf:
        contents = []
        for index in range(len(pdf)):
            contents.append(_content(pdf[index], index + 1))
            # The bar stays at its start for as long as the book may be a scan, which is read again.
            progress(index + 1 if contents[-1].words else 0, len(pdf))
        scanned = _sheets_to_scan(contents)
        _read_scans(pdf, contents, scanned, progress)
        _read_backdrops(pdf, contents)
        _read_merged_figures(pdf, contents)
        doubts = _read_drawn_headings(pdf, contents) if not scanned else []
        words = [word for content in contents for word in content.words]
        mark_emphasis(words)
        restore_punctuation(words)
        restore_capitals(words)
        icons = Icons()
        replace_icons([(content.sheet, content.words) for content in contents], icon_faces(words), icons)
        pages = [_page(content.sheet, content.words, content.drawings) for content in contents]
        blank = [number for number, page in enumerate(pages, 1) if not page.fragments]
        pages = unfolded(pages)
        stored = [list(page.fragments) for page in pages]  # the layout takes them off their pages
        paragraphs = from_pages(pages, icons=icons)
        figures = [paragraph.picture for paragraph in paragraphs if paragraph.picture]
        files = render_pictures(pdf, [*figures, *icons.pictures.values()], prefix, _papers(contents))
        progress(len(pdf), len(pdf))
    printed = [line for page, own in zip(pages, stored, strict=True) for line in _printed_lines(page, own)]
    return Document(_without_blanks(paragraphs), "", icons.pictures, files, blank, scanned, doubts, printed)


def _printed_lines(page: Page, fragments: list[Fragment]) -> Iterator[PrintedLine]:
    assert page.sheet
    for fragment, following in zip_longest(fragments, fragments[1:]):
        runs_on = following is not None and goes_on(fragment, following)
        yield PrintedLine(fragment.text, page.sheet.number, page.label, runs_on)


def _content(sheet: pdfium.PdfPage, number: int) -> _Content:
    west, south, east, north = sheet.get_bbox()
    stored = Sheet(number, max(east - west, 1), max(north - south, 1), -sheet.get_rotation() // 90 % 4)
    drawn = read_drawings(sheet)
    content = _Content(stored, read_words(sheet, drawn.cropped_text), drawn.drawings, drawn.large_images)
    sheet.close()
    return content


def _sheets_to_scan(contents: list[_Content]) -> list[int]:
    """The numbers of the sheets that need OCR. A few sheets with no text are covers and maps, and do not."""
    texts = [re.sub(r"[\d.]", "", "".join(word.text for word in content.words)) for content in contents]
    whole = "".join(set(texts))  # a scanner's stamp on every page counts once
    if sum(map(str.isalpha, whole)) < 0.4 * len(whole):
        cause, numbers = "Its fonts do not say which letters they draw", list(range(1, len(texts) + 1))
    else:
        stamps = {text for text, count in Counter(texts).items() if count > 1 and len(text) < MAX_STAMP_CHARS}
        numbers = [
            content.sheet.number
            for content, text in zip(contents, texts, strict=True)
            if (len(text) < MIN_SHEET_CHARS or text in stamps) and content.drawings
        ]
        cause = "It is a scan with no text"
    if len(numbers) <= len(contents) / 2:
        return []
    try:
        ocr.require()
    except ImportRefused as refusal:
        raise ImportRefused(f"{cause}. {refusal}") from refusal
    return numbers


def _read_scans(
    pdf: pdfium.PdfDocument, contents: list[_Content], numbers: list[int], progress: Progress
) -> None:
    if not numbers:
        return
    from refapp.importers.rulebooks.readers.pdf import scans  # most books need no NumPy, which loads slowly

    sheets, read = [], []
    for done, number in enumerate(numbers, 1):
        with closing(pdf[number - 1]) as sheet:
            width, height = sheet.get_size()
            sheets.append(Sheet(number, width, height, is_scan=True))
            read.append(scans.read_scan(sheet))
        progress(done, len(numbers))
    for scanned, (words, drawings) in zip(sheets, scans.contents_of(read), strict=True):
        contents[scanned.number - 1] = _Content(scanned, words, drawings)


def _read_backdrops(pdf: pdfium.PdfDocument, contents: list[_Content]) -> None:
    """A page's own picture may hold its tables' lines. If its text is hidden, that was placed by OCR."""
    by_picture = defaultdict(list)
    for content in contents:
        is_overlaid = content.words and not content.sheet.is_scan
        if is_overlaid and _is_one_picture(content):
            by_picture[tuple(content.large_images.values())].append(content)
    for content, *others in by_picture.values():
        if not others:
            from refapp.importers.rulebooks.readers.pdf import backdrops

            with closing(pdf[content.sheet.number - 1]) as sheet:
                content.sheet = replace(content.sheet, is_scan=backdrops.hides_text(sheet))
                content.drawings += backdrops.pictured_rulings(sheet)


def _is_one_picture(content: _Content) -> bool:
    whole = content.sheet.width * content.sheet.height
    return len(content.drawings) == 1 and any(box.area > 0.9 * whole for box in content.large_images)


def _read_merged_figures(pdf: pdfium.PdfDocument, contents: list[_Content]) -> None:
    """A background that no other sheet has may hold the sheet's figures, where it leaves room for them."""
    uses = Counter(size for content in contents for size in content.large_images.values())
    for content in contents:
        own = [box for box, size in content.large_images.items() if uses[size] == 1]
        text = sum(word.box.area for word in content.words if own and own[-1].holds(word.box))
        if own and MIN_BACKDROP_TEXT < text / own[-1].area < MAX_BACKDROP_TEXT:
            from refapp.importers.rulebooks.readers.pdf import ink

            with closing(pdf[content.sheet.number - 1]) as sheet:
                figures = ink.merged_figures(sheet, own[-1], content.words)
            # What touches a table's lines is its dark heading. What touches another picture is that picture.
            drawn = [box for _, box in content.drawings if not box.contains(own[-1])]
            content.drawings += [figure for figure in figures if not any(map(figure.box.touches, drawn))]


def _read_drawn_headings(pdf: pdfium.PdfDocument, contents: list[_Content]) -> list[str]:
    """Reads them if the book has enough to be its way of setting headings. Returns what to report."""
    upright = [content for content in contents if not content.sheet.turns]
    found = [(content, find_drawn_headings(content.words, content.drawings)) for content in upright]
    places = Counter(heading.place for _, headings in found for heading in headings)
    for _, headings in found:  # a border is at the same place on many pages
        headings[:] = [heading for heading in headings if places[heading.place] < 3]
    found = [(content, headings) for content, headings in found if headings]
    if sum(len(headings) for _, headings in found) < MIN_DRAWN_HEADINGS or len(found) < len(contents) / 3:
        return []
    cause = "Its headings are drawn as shapes or pictures"
    try:
        ocr.require()
    except ImportRefused as refusal:
        return [f"{cause}, so rules may be missing. {refusal}"]
    for content, headings in found:
        sheet = pdf[content.sheet.number - 1]
        read_drawn_headings(sheet, headings, content.words, content.drawings)
        sheet.close()
    return [f"{cause}. They were read by OCR, so check their numbers and spelling."]


def _papers(contents: list[_Content]) -> dict[int, int]:
    """By sheet, the size of a background that other sheets share. Decoding it costs more than the figures.

    It must be pale, as dark text shows, since a figure on white would lose what is drawn in white.
    """
    uses = Counter(size for content in contents for size in content.large_images.values())
    papers = {}
    for content in contents:
        shared = [size for size in content.large_images.values() if uses[size] > 1]
        dark = sum(max(word.type.colour) < DARK for word in content.words) if shared else 0
        if dark > max(MIN_PAPER_WORDS, len(content.words) / 2):
            papers[content.sheet.number] = shared[0]
    return papers


def _without_blanks(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A figure that gave no picture leaves its words, if it has any."""
    for paragraph in paragraphs:
        if paragraph.picture and not paragraph.picture.path:
            paragraph.text, paragraph.picture, paragraph.aside = paragraph.picture.words, None, True
    return [paragraph for paragraph in paragraphs if paragraph.words or paragraph.picture]


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with pdfium.PdfDocument(path) as pdf:
            if len(pdf) > MAX_PAGES:
                raise ImportRefused(f"It has more than {MAX_PAGES} pages. Split it.")
            yield pdf
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ImportRefused(
                "It is encrypted. Open it with its password and save a copy without one."
            ) from error
        raise ImportRefused("It is a damaged or incomplete PDF. Download it again.") from error


def _page(stored: Sheet, words: list[Word], drawings: list[Drawing]) -> Page:
    """The sheet, turned so that most of its text is upright."""
    by_turns = defaultdict(list)
    for word in words:
        by_turns[word.type.turns].append(word)
    upright = max(by_turns, key=lambda turns: len(by_turns[turns]), default=-stored.turns % 4)
    page = _turned(stored, upright, by_turns.pop(upright, []), drawings)
    for turns, others in by_turns.items():
        part = _turned(stored, turns, others, drawings)
        assert part.sheet
        if _is_sideways_table(part):
            around = bounds(fragment.box for fragment in part.fragments).grown(40)
            part.drawings = [drawing for drawing in part.drawings if around.contains(drawing.box)]
            around = around.turned(upright - turns, part.sheet.width, part.sheet.height)
            page.drawings = [drawing for drawing in page.drawings if not around.contains(drawing.box)]
            page.sideways.append(part)
            continue
        for fragment in part.fragments:
            box = fragment.box.turned(upright - turns, part.sheet.width, part.sheet.height)
            page.fragments.append(standing(fragment, box))
    page.fragments.sort(key=lambda fragment: fragment.order)
    return page


def _turned(stored: Sheet, turns: int, words: list[Word], drawings: list[Drawing]) -> Page:
    width, height = (stored.height, stored.width) if turns % 2 else (stored.width, stored.height)
    if turns:
        drawings = [Drawing(shape, box.turned(turns, stored.width, stored.height)) for shape, box in drawings]
    mark_lined_words(words, drawings)
    sheet = replace(stored, width=width, height=height, turns=(stored.turns + turns) % 4)
    return Page(str(stored.number), fragments_of(words), drawings, sheet)


def _is_sideways_table(part: Page) -> bool:
    """Several rows of several cells, unlike a row of turned headings or the labels on a picture."""
    by_baseline: dict[int, list[Fragment]] = defaultdict(list)
    for fragment in part.fragments:
        by_baseline[round(fragment.baseline / 2)].append(fragment)
    in_rows = [fragment for row in by_baseline.values() if len(row) > 1 for fragment in row]
    if len(in_rows) < max(MIN_SIDEWAYS_FRAGMENTS, len(part.fragments) / 2):
        return False
    around = bounds(fragment.box for fragment in in_rows)
    pictures = [box for shape, box in part.drawings if shape is Shape.IMAGE and box.area < 4 * around.area]
    return not any(box.touches(around) and box.clipped(around).area > around.area / 4 for box in pictures)
