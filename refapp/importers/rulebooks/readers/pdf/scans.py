"""The words and pictures of a scanned sheet, by OCR."""

from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures import ocr
from refapp.importers.pictures import words as ocr_words
from refapp.importers.rulebooks.characters import printable
from refapp.importers.rulebooks.page_layout.model import Drawing, Shape, Type, Word
from refapp.importers.rulebooks.readers.pdf.ink import Ink, ink_of, ink_share, patches
from refapp.importers.rulebooks.readers.pdf.misreadings import repaired

PIXELS = 2000  # along the sheet's longer side
SEARCH_PIXELS = 1500  # enough to find lines of prose, in half the time
ROW = 16  # in pixels: lines this close in height stand side by side
SAME_SIZE = 1.3  # lines whose heights differ by less are in one size of type
CAPITALS = 1.15  # a line of them is lower than others of its size, since none reaches below it
PROSE_CHARS = 25
MIN_COUNTER, MAX_COUNTER = 1.8, 7  # in lines of text
LINE_STEP = 0.9  # from one line of prose to the next, in the heights that OCR gives them


@dataclass(slots=True)
class Scan:
    """What OCR finds on a sheet as a viewer shows it, in pixels."""

    lines: list[ocr_words.Line]
    pictures: list[Box]
    scale: float  # pixels to a point


def read_scan(sheet: pdfium.PdfPage) -> Scan:
    scale = PIXELS / max(*sheet.get_size(), 1)
    image = sheet.render(scale=scale).to_pil()
    lines = ocr.read_lines(image, SEARCH_PIXELS)
    ink = ink_of(image)
    lines += _missed_lines(image, ink, lines)
    counters = _counters(ink, median([_height(line) for line in lines] or [1]))
    text, labels = _off_counters(lines, counters)
    return Scan(_in_blocks(text) + labels, patches(ink, [line.box for line in lines]) + counters, scale)


def _counters(ink: Ink, line_height: float) -> list[Box]:
    """Squares with a line all round, of the size that books print counters in."""
    import cv2  # comes with OCR

    _, _, shapes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    found = []
    for left, top, width, height, _ in shapes[1:].tolist():
        if MIN_COUNTER < height / line_height < MAX_COUNTER and 0.8 < width / height < 1.25:
            square, band = ink[top : top + height, left : left + width], max(height // 10, 1)
            sides = square[:band], square[-band:], square.T[:band], square.T[-band:]
            if all(side.any(axis=0).mean() > 0.8 for side in sides):
                found.append(Box(left, top, left + width, top + height))
    return found


def _off_counters(
    lines: list[ocr_words.Line], counters: list[Box]
) -> tuple[list[ocr_words.Line], list[ocr_words.Line]]:
    """The text, and the words on the counters, which OCR may have run into a line beside them."""
    text: list[ocr_words.Line] = []
    labels: list[ocr_words.Line] = []
    for line in lines:
        for is_label, words in groupby(line.words, lambda word: any(box.holds(word.box) for box in counters)):
            (labels if is_label else text).append(replace(line, words=tuple(words)))
    return text, labels


def _missed_lines(image: Image.Image, ink: Ink, found: list[ocr_words.Line]) -> list[ocr_words.Line]:
    """OCR now and then passes over a line. It is a strip next to a line of prose, with as much ink."""
    taken = [line.box for line in found]
    missed = []
    for line in (line for line in found if len(line.text) > PROSE_CHARS):
        column = bounds(box for box in taken if box.overlaps(line.box.grown(0, 2 * _height(line))))
        for step in (-LINE_STEP, LINE_STEP):
            strip = _moved(line.box, 0, step * _height(line))
            middle = strip.grown(-strip.width / 4, -strip.height / 3)
            is_inked = 0.6 < ink_share(ink, middle) / max(ink_share(ink, line.box), 0.01) < 3
            if not is_inked or any(map(middle.overlaps, taken)):
                continue
            taken.append(strip)
            strip = strip._replace(left=column.left, right=column.right)
            read = ocr.read_line(
                image.crop((round(strip.left), round(strip.top), round(strip.right), round(strip.bottom)))
            )
            if read and len(read.text) > PROSE_CHARS:
                words = (replace(word, box=_moved(word.box, strip.left, strip.top)) for word in read.words)
                missed.append(replace(read, words=tuple(words)))
    return missed


def _moved(box: Box, across: float, down: float) -> Box:
    return Box(box.left + across, box.top + down, box.right + across, box.bottom + down)


def contents_of(scans: list[Scan]) -> list[tuple[list[Word], list[Drawing]]]:
    """Each sheet's words and pictures, in points."""
    sheets = [
        _words(lines, scan.scale)
        for scan, lines in zip(scans, repaired([scan.lines for scan in scans]), strict=True)
    ]
    _even_sizes(sheets)
    return [
        (words, [Drawing(Shape.IMAGE, Box(*(side / scan.scale for side in box))) for box in scan.pictures])
        for scan, words in zip(scans, sheets, strict=True)
    ]


def _words(lines: list[ocr_words.Line], scale: float) -> list[Word]:
    usual = median([_height(line) for line in lines for _ in line.words] or [1])
    words: list[Word] = []
    for line in lines:
        height = _height(line) * (CAPITALS if line.text.isupper() else 1)
        size = usual if usual / SAME_SIZE < height < usual * SAME_SIZE else height
        baseline = (line.box.y + 0.25 * size) / scale
        kind = Type("", round(0.8 * size / scale, 1))
        for word in line.words:
            if text := printable(word.text):
                words.append(
                    Word(
                        text, word.box.left / scale, word.box.right / scale, baseline, kind, index=len(words)
                    )
                )
    return words


def _even_sizes(sheets: list[list[Word]]) -> None:
    """Gives the running text of all sheets one size, since OCR measures each a little differently."""
    usual = median([word.type.size for words in sheets for word in words] or [1])
    for words in sheets:
        for word in words:
            if usual / SAME_SIZE < word.type.size < usual * SAME_SIZE:
                word.type = word.type._replace(size=usual)


def _height(line: ocr_words.Line) -> float:
    return median(word.box.height for word in line.words)


def _in_blocks(lines: list[ocr_words.Line]) -> list[ocr_words.Line]:
    """In the order that a PDF would store them: prose column by column, and tables row by row."""
    blocks: list[list[ocr_words.Line]] = []
    for line in sorted(lines, key=lambda line: (round(line.box.y / ROW), line.box.left)):
        block = next((block for block in reversed(blocks) if _goes_under(block, line)), None)
        if block:
            block.append(line)
        else:
            blocks.append([line])
    return [line for block in blocks for line in block]


def _goes_under(block: list[ocr_words.Line], line: ocr_words.Line) -> bool:
    last, box = block[-1].box, line.box
    height = _height(line)
    is_below = height / 2 < box.y - last.y < 3 * height and box.left < last.right and last.left < box.right
    return is_below and any(len(one.text) > PROSE_CHARS for one in (*block[-3:], line))
