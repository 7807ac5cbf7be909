"""Headings that a PDF draws as shapes or pictures, so that only OCR can read them."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
from PIL import ImageOps

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures import ocr
from refapp.importers.rulebooks.page_layout.fragments import fragments_of
from refapp.importers.rulebooks.page_layout.model import Drawing, Fragment, Shape, Type, Word, touching_groups
from refapp.importers.rulebooks.page_layout.text_blocks import goes_on
from refapp.importers.rulebooks.styled_text import BOLD

MIN_LETTERS = 5
MAX_HEIGHT = 24  # in points
MAX_DISTANCE = 140  # to its text, since a figure may stand between them
SEAM = 1  # in points: a picture's strips line up, and meet or overlap, to within rounding
CAPITAL_HEIGHT = 0.68  # in ems
PIXELS_PER_POINT = 3


@dataclass(slots=True)
class DrawnHeading:
    box: Box
    baseline: float
    size: float
    over: Fragment  # the first line of the text under it

    @property
    def place(self) -> tuple[int, int]:
        return round(self.box.top / 3), round(self.box.width / 3)


def find_drawn_headings(words: list[Word], drawings: list[Drawing]) -> list[DrawnHeading]:
    """Rows of letter-sized shapes, and low, wide pictures, that stand just above a paragraph."""
    small = [box for _, box in drawings if box.height < MAX_HEIGHT and box.width < 2 * MAX_HEIGHT]
    spaced = [box._replace(left=box.left - 4, right=box.right + 4) for box in small]
    rows = [
        [small[index] for index in group] for group in touching_groups(spaced, 0) if len(group) >= MIN_LETTERS
    ]
    images = [box for shape, box in drawings if shape is Shape.IMAGE]
    rows += [[box] for box in images if 7 < box.height < MAX_HEIGHT and not _is_slice(box, images)]
    rows = [row for row in rows if bounds(row).height < min(MAX_HEIGHT, bounds(row).width / 2.5)]
    lines = fragments_of([word for word in words if not word.type.turns]) if rows else []
    goes_on_from = {below: line for line, below in pairwise(lines) if goes_on(line, below)}
    found = []
    for letters in rows:
        box = bounds(letters)
        if any(box.grown(-1).touches(line.box) for line in lines):
            continue
        near = [
            line for line in lines if len(line.text) > 20 and abs(line.baseline - box.bottom) < MAX_DISTANCE
        ]
        under = [
            line
            for line in near
            if line.baseline > box.bottom and line.left < box.right and box.left < line.right
        ]
        over = min(under, key=lambda line: line.baseline, default=None)
        while over in goes_on_from:  # a heading never goes into a sentence
            over = goes_on_from[over]
        if over and over.baseline > box.bottom and any(_is_in_line(box, line) for line in near):
            baseline = median(letter.bottom for letter in letters)
            size = round(2 * (baseline - box.top) / CAPITAL_HEIGHT) / 2
            found.append(DrawnHeading(box, baseline, size, over))
    return found


def _is_slice(box: Box, images: list[Box]) -> bool:
    """Some programs store a picture as a stack of strips, each as low and wide as a heading."""
    return any(
        abs(other.left - box.left) < SEAM
        and abs(other.right - box.right) < SEAM
        and -SEAM < min(other.bottom, box.bottom) - max(other.top, box.top) < box.height / 2
        for other in images
    )


def _is_in_line(box: Box, line: Fragment) -> bool:
    return abs(line.left - box.left) < 1.2 * line.size or abs(line.box.centre[0] - box.centre[0]) < 4


def read_drawn_headings(
    sheet: pdfium.PdfPage, headings: list[DrawnHeading], words: list[Word], drawings: list[Drawing]
) -> None:
    """Puts the words of each heading into `words`, and takes its shapes out of `drawings`."""
    width, height = sheet.get_size()
    for heading in sorted(headings, key=lambda heading: heading.baseline):
        box = heading.box.grown(2).clipped(Box(0, 0, width, height))
        crop = box.left, height - box.bottom, width - box.right, box.top
        image = sheet.render(scale=PIXELS_PER_POINT, crop=crop).to_pil()
        line = ocr.read_line(ImageOps.autocontrast(image.convert("L")))
        if not line or sum(map(str.isalpha, line.text)) < 3:
            continue
        after = heading.over.words[0]
        kind = Type(after.type.face, max(heading.size, 1.1 * after.type.size), BOLD)
        place = next(index for index, word in enumerate(words) if word is after)
        words.insert(
            place,
            Word(
                line.text, heading.box.left, heading.box.right, heading.baseline, kind, index=after.index - 1
            ),
        )
        drawings[:] = [drawing for drawing in drawings if not heading.box.contains(drawing.box, slack=0.5)]
