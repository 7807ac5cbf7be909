"""Sheets that are one picture with text laid over it, as scanners and translators make them."""

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.page_layout.model import Drawing, Shape
from refapp.importers.rulebooks.page_layout.tables.lattice.frames import find_frames, positions

PIXELS = 1000  # along the sheet's longer side
MIN_CONTRAST = 25  # between a line and the paper beside it, of 255
MIN_LEVEL, MIN_UPRIGHT = 60, 18  # in pixels: longer than the strokes of letters
MAX_LINES = 600  # a picture with more is a map or a photograph


def hides_text(sheet: pdfium.PdfPage) -> bool:
    """Whether the words that show are the picture's, with the text invisible or underneath."""
    first, *others = sheet.get_objects([raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE])
    modes = [raw.FPDFTextObj_GetTextRenderMode(one) for one in others]
    return (
        first.type == raw.FPDF_PAGEOBJ_TEXT or modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2
    )


def pictured_rulings(sheet: pdfium.PdfPage) -> list[Drawing]:
    """The lines of the tables in the picture, placed on the sheet as it is stored."""
    scale = PIXELS / max(*sheet.get_size(), 1)
    texts = list(sheet.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, False)
    bitmap = sheet.render(scale=scale, rotation=-sheet.get_rotation() % 360, grayscale=True)
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, True)
    shades = np.asarray(bitmap.to_pil().convert("L"), dtype=np.int16)
    lines = [Box(start, y, end, y) for y, start, end in _edges(shades, MIN_LEVEL)]
    lines += [Box(x, start, x, end) for x, start, end in _edges(shades.T, MIN_UPRIGHT)]
    if len(lines) > MAX_LINES:
        return []
    rulings = [Drawing(Shape.RULING, Box(*(side / scale for side in line))) for line in lines]
    return [
        Drawing(Shape.RULING, line)
        for frame in find_frames(rulings)
        if frame.is_divided and len(positions([level.top for level in frame.levels])) > 2
        for line in frame.levels + frame.uprights
    ]


def _edges(shades: NDArray[np.int16], min_length: int) -> list[tuple[int, int, int]]:
    """The row, start and end of each long stretch that is darker than what lies above or below it."""
    lighter = np.maximum(shades[:-4], shades[4:])
    is_dark = lighter - shades[2:-2] > MIN_CONTRAST
    changes = np.diff(np.pad(is_dark, ((0, 0), (1, 1))).astype(np.int8), axis=1)
    rows, starts = np.nonzero(changes > 0)
    _, ends = np.nonzero(changes < 0)
    is_long = ends - starts >= min_length
    return list(
        zip((rows[is_long] + 2).tolist(), starts[is_long].tolist(), ends[is_long].tolist(), strict=True)
    )
