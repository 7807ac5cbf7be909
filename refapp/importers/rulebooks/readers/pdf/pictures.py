"""Renders the figures and icons of a PDF as picture files."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from refapp.importers.rulebooks.paragraphs import Picture
from refapp.importers.rulebooks.readers.picture_files import MAX_PICTURES, MAX_PIXELS, PictureFiles

# In pixels to a point. A phone shrinks a large figure anyway, and rendering takes time for each pixel.
SMALL_FIGURE_SCALE, LARGE_FIGURE_SCALE, ICON_SCALE = 2.5, 1.6, 5
FIGURE_PIXELS = 350_000  # what the scale aims at, between those two
MAX_ON_PAPER = 0.5  # of a sheet: a larger figure may be that image itself, such as a map


def render_pictures(
    document: pdfium.PdfDocument, pictures: Iterable[Picture], prefix: str, papers: Mapping[int, int]
) -> dict[str, bytes]:
    """The files by their paths in the pack. Each picture is given its path, unless it is blank.

    `papers` gives, by sheet, the size in bytes of a background image, which is left out.
    """
    by_sheet = defaultdict(list)
    for picture in islice(pictures, MAX_PICTURES):
        assert picture.area
        by_sheet[picture.area.sheet].append(picture)
    files = PictureFiles(prefix)
    for number, on_sheet in by_sheet.items():
        sheet = document[number - 1]
        if number in papers and all(one.area and one.area.box.area < MAX_ON_PAPER for one in on_sheet):
            _hide_image(sheet, papers[number])
        textpage = sheet.get_textpage() if any(picture.hidden for picture in on_sheet) else None
        for picture in on_sheet:
            hidden = [raw.FPDFText_GetTextObject(textpage, index) for index in picture.hidden]
            for run in hidden:
                raw.FPDFPageObj_SetIsActive(run, False)
            image = _render(sheet, picture)
            for run in hidden:
                raw.FPDFPageObj_SetIsActive(run, True)
            if image is not None and not _is_blank(image):
                picture.path = files.add(image)
        sheet.close()
    return files.by_path


def _hide_image(sheet: pdfium.PdfPage, size: int) -> None:
    for image in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        if raw.FPDFImageObj_GetImageDataRaw(image, None, 0) == size:
            raw.FPDFPageObj_SetIsActive(image, False)
            return


def _render(sheet: pdfium.PdfPage, picture: Picture) -> Image.Image | None:
    assert picture.area
    width, height = sheet.get_size()
    if picture.turns % 2:
        width, height = height, width
    part = picture.area.box.turned(picture.turns, 1, 1)
    sides = part.width * width, part.height * height
    fitting = max(math.sqrt(FIGURE_PIXELS / max(math.prod(sides), 1)), LARGE_FIGURE_SCALE)
    scale = min(ICON_SCALE if picture.is_icon else SMALL_FIGURE_SCALE, fitting, MAX_PIXELS / max(*sides, 1))
    if min(sides) * scale < 4:
        return None
    crop = part.left * width, (1 - part.bottom) * height, (1 - part.right) * width, part.top * height
    bitmap = sheet.render(scale=scale, rotation=90 * picture.turns, crop=crop, draw_annots=False)
    image: Image.Image = bitmap.to_pil()
    return image


def _is_blank(image: Image.Image) -> bool:
    """An even tint, such as a patch of background."""
    shades = [shade for shade, count in enumerate(image.convert("L").histogram()) if count]
    return shades[-1] - shades[0] < 40
