"""What a PDF's sheet draws besides text: lines, shaded boxes and pictures."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.page_layout.model import Drawing, Shape

MAX_DRAWINGS = 5000  # on one sheet; a map may hold far more
MAX_OBJECTS = 20_000
SQUARE = 40  # in points: drawings are counted square by square
MAX_FORM_DEPTH = 12
MAX_PARTS = 300  # a small group of more objects than this is one piece of art
MAX_GRID_SEGMENTS = 2000
MAX_PANEL_SEGMENTS = 22
MAX_CLIP_POINTS = 200  # an outline traced round a picture has thousands, and these few give its bounds
MAX_RULING_WIDTH = 3.2  # in points
MIN_RULING_LENGTH = 3
MAX_BULLET = 7  # a smaller square is no cell of a table
MAX_STROKE = 5  # a thicker line is a band of colour
LARGE_IMAGE = 0.6  # of a sheet
WHITE = 250

Handle = Any  # PDFium's pointers are untyped
Point = tuple[float, float]
Square = tuple[int, int]


class Drawn(NamedTuple):
    """What a sheet draws, placed on it as it is stored, before any turn."""

    drawings: list[Drawing]
    large_images: dict[Box, int]  # each with its number of bytes, by which it is known on other sheets
    cropped_text: set[bytes]  # the addresses of text objects that are clipped away, and so never printed


def read_drawings(sheet: pdfium.PdfPage) -> Drawn:
    west, south, east, north = sheet.get_bbox()
    page = Box(0, 0, east - west, north - south)
    objects = (raw.FPDFPage_GetObject(sheet, index) for index in range(raw.FPDFPage_CountObjects(sheet)))
    from_top_left = pdfium.PdfMatrix(1, 0, 0, -1, -west, north)
    reader = _Reader(page)
    drawings = list(
        islice(reader.drawings(islice(objects, MAX_OBJECTS), from_top_left, page, 0), MAX_DRAWINGS)
    )
    drawings += [Drawing(Shape.ART, box) for box in reader.crowds.values()]
    return Drawn(drawings, reader.large_images, reader.cropped_text)


class _Reader:
    def __init__(self, page: Box) -> None:
        self.page = page
        self.floats = [ctypes.c_float() for _ in range(4)]
        self.large_images: dict[Box, int] = {}
        self.cropped_text: set[bytes] = set()
        self.counts: Counter[Square] = Counter()  # of the drawings that start in each square
        self.crowds: dict[Square, Box] = {}  # round those that were too many to read
        self.clips: dict[bytes, Box] = {}  # by the address of the path's first point

    def drawings(
        self, objects: Iterator[Handle], matrix: pdfium.PdfMatrix, visible: Box, depth: int
    ) -> Iterator[Drawing]:
        for item in objects:
            kind = raw.FPDFPageObj_GetType(item)
            clip = self._clip(item, matrix, visible)
            is_text = kind == raw.FPDF_PAGEOBJ_TEXT
            if (is_text and clip.area > self.page.area / 2) or not raw.FPDFPageObj_GetBounds(
                item, *self.floats
            ):
                continue
            box = Box(*matrix.on_rect(*(number.value for number in self.floats))).clipped(clip)
            is_cropped = box.width < 0 or box.height < 0
            if is_text and is_cropped:
                self.cropped_text.add(bytes(item))
            if is_text or is_cropped:
                continue
            if self._joins_crowd(box):
                continue
            if kind == raw.FPDF_PAGEOBJ_PATH:
                pieces = _path(item, matrix, box)
                self.counts[_square(box)] += len(pieces) - 1
                yield from pieces
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                count = raw.FPDFFormObj_CountObjects(item)
                if depth >= MAX_FORM_DEPTH or (count > MAX_PARTS and box.area < self.page.area / 10):
                    yield Drawing(Shape.ART, box)
                else:
                    parts = (raw.FPDFFormObj_GetObject(item, index) for index in range(count))
                    yield from self.drawings(parts, _matrix(item).multiply(matrix), clip, depth + 1)
            elif _is_ruling(box):
                yield Drawing(Shape.RULING, box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                if box.area > LARGE_IMAGE * self.page.area:
                    self.large_images[box] = raw.FPDFImageObj_GetImageDataRaw(item, None, 0)
                yield Drawing(Shape.IMAGE, box)
            else:
                yield Drawing(Shape.ART, box)

    def _joins_crowd(self, box: Box) -> bool:
        """One detailed piece of art must not use up the drawings that the rest of the sheet needs."""
        square = _square(box)
        self.counts[square] += 1
        if self.counts[square] <= MAX_PARTS or max(box.width, box.height) > 2 * SQUARE:
            return False
        self.crowds[square] = bounds((box, self.crowds.get(square, box)))
        return True

    def _clip(self, item: Handle, matrix: pdfium.PdfMatrix, visible: Box) -> Box:
        """The part of the sheet in which an object shows. Pictures are often cropped from larger ones."""
        clip = raw.FPDFPageObj_GetClipPath(item)
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            key = bytes(raw.FPDFClipPath_GetPathSegment(clip, path, 0))
            if key not in self.clips:
                count = raw.FPDFClipPath_CountPathSegments(clip, path)
                indexes = range(0, count, count // MAX_CLIP_POINTS + 1)
                segments = (raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in indexes)
                self.clips[key] = _around([_point(segment) for segment in segments] or [(0, 0)])
            visible = visible.clipped(Box(*matrix.on_rect(*self.clips[key])))
        return visible


def _square(box: Box) -> Square:
    return int(box.left // SQUARE), int(box.top // SQUARE)


def _matrix(item: Handle) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _point(segment: Handle) -> Point:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def _around(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_ruling(box: Box) -> bool:
    return min(box.width, box.height) <= MAX_RULING_WIDTH and max(box.width, box.height) >= MIN_RULING_LENGTH


def _path(item: Handle, matrix: pdfium.PdfMatrix, box: Box) -> list[Drawing]:
    if _is_ruling(box):
        return [Drawing(Shape.RULING, box)]
    if min(box.width, box.height) > MAX_RULING_WIDTH and max(box.width, box.height) < MAX_BULLET:
        return [Drawing(Shape.ART, box)]
    count = raw.FPDFPath_CountSegments(item)
    outlines = _square_outlines(item, _matrix(item).multiply(matrix)) if count <= MAX_GRID_SEGMENTS else []
    if not outlines:
        return [Drawing(Shape.PANEL if 8 < count <= MAX_PANEL_SEGMENTS else Shape.ART, box)]
    if _is_border(outlines):
        sides = (
            _around([start, end]).clipped(box) for start, end in pairwise([*outlines[0], outlines[0][0]])
        )
        return [Drawing(Shape.RULING, side) for side in sides if _is_ruling(side)]
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(item, filled, stroked)
    parts = []
    for outline in outlines:
        around = _around(outline)
        if stroked.value and len(outline) == 2 and (width := _stroke_width(item, matrix)) > MAX_STROKE:
            # Layout programs draw a highlight as a line that is as thick as the text.
            across, down = (0, width / 2) if around.width > around.height else (width / 2, 0)
            parts.append(Drawing(Shape.FILL, around.grown(across, down)))
            continue
        if stroked.value or len(outline) > 5:
            parts += [Drawing(Shape.RULING, _around([start, end])) for start, end in pairwise(outline)]
        elif _is_ruling(around):
            parts.append(Drawing(Shape.RULING, around))
        if filled.value and not _is_ruling(around) and not _is_white(item):
            parts.append(Drawing(Shape.FILL, around))
    clipped = (Drawing(shape, part.clipped(box)) for shape, part in parts)
    return [part for part in clipped if min(part.box.width, part.box.height) >= 0]


def _stroke_width(item: Handle, matrix: pdfium.PdfMatrix) -> float:
    width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(item, width)
    placed = _matrix(item).multiply(matrix)
    return width.value * math.hypot(placed.a, placed.b)


def _is_border(outlines: list[list[Point]]) -> bool:
    """Two rectangles, one just inside the other. Filled, they draw the line between them."""
    if len(outlines) != 2:
        return False
    outer, inner = map(_around, outlines)
    is_box = min(outer.width, outer.height) > 3 * MAX_RULING_WIDTH
    return is_box and all(
        0 < abs(one - other) <= MAX_RULING_WIDTH for one, other in zip(outer, inner, strict=True)
    )


def _square_outlines(item: Handle, matrix: pdfium.PdfMatrix) -> list[list[Point]]:
    """The corners of each part of a path, or nothing if any side is curved or slants."""
    outlines: list[list[Point]] = []
    for index in range(raw.FPDFPath_CountSegments(item)):
        segment = raw.FPDFPath_GetPathSegment(item, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        x, y = matrix.on_point(*_point(segment))
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        elif min(abs(x - outlines[-1][-1][0]), abs(y - outlines[-1][-1][1])) > 1:
            return []
        outlines[-1].append((x, y))
    return outlines


def _is_white(item: Handle) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
    return min(red.value, green.value, blue.value) >= WHITE or not alpha.value
