"""Reading the words on faces, so that they can be searched."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from PIL import Image

from refapp.importers.draft import Progress
from refapp.importers.geometry import Box
from refapp.importers.pictures import ocr
from refapp.importers.vassal.faces import Face

# Finding lines costs about the same for a small picture as for a sheet, so faces are read many to a sheet.
SHEET_WIDTH, SHEET_HEIGHT = 1700, 800  # pixels; the reader's memory grows with the area
GAP = 40  # so that no line runs from one face into the next
MAX_SHEETS = 800  # about 2,400 cards, and ten minutes
CARD_SIDE = 720  # at which a card's small print can be read
COUNTER_SIDE = 120
MAX_ENLARGEMENT = 2


class FaceWord(NamedTuple):
    text: str
    across: float  # its middle, in fractions of the face
    down: float
    height: float = 0


FaceLines = list[list[FaceWord]]


def read_faces(cards: Sequence[Face], counters: Sequence[Face], progress: Progress) -> dict[Face, FaceLines]:
    """The lines on each face, from the top down. Faces past the limit are left out."""
    faces = dict.fromkeys(cards, CARD_SIDE)
    for face in counters:  # a tile or a mat is read at its own size
        faces.setdefault(face, min(max(*face.size, COUNTER_SIDE), CARD_SIDE))
    lines: dict[Face, FaceLines] = {}
    for sheet, places in islice(_sheets(faces), MAX_SHEETS):
        read = ocr.read_lines(sheet)
        for face, place in places.items():
            on_face = [[word for word in line.words if place.holds(word.box)] for line in read]
            lines[face] = [
                [_within(place, word.text, word.box) for word in words] for words in on_face if words
            ]
        progress(len(lines), len(faces))
    return lines


def _within(place: Box, text: str, box: Box) -> FaceWord:
    across, down = (box.x - place.left) / place.width, (box.y - place.top) / place.height
    return FaceWord(text, across, down, box.height / place.height)


def _sheets(faces: Mapping[Face, int]) -> Iterator[tuple[Image.Image, dict[Face, Box]]]:
    """Faces in rows, each scaled to its side, with the box of each."""
    sheet = _blank_sheet()
    places: dict[Face, Box] = {}
    left = top = row_bottom = GAP
    for face, side in faces.items():
        picture = Image.open(io.BytesIO(face.webp)).convert("RGBA")
        scale = min(side / max(picture.size), MAX_ENLARGEMENT)
        picture = picture.resize((math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
        if left + picture.width > SHEET_WIDTH:
            left, top = GAP, row_bottom + GAP
        if top + picture.height > SHEET_HEIGHT:
            yield sheet, places
            sheet, places = _blank_sheet(), {}
            left = top = row_bottom = GAP
        sheet.paste(picture, (left, top), picture)
        places[face] = Box(left, top, left + picture.width, top + picture.height)
        left += picture.width + GAP
        row_bottom = max(row_bottom, top + picture.height)
    if places:
        yield sheet.crop((0, 0, SHEET_WIDTH, min(row_bottom + GAP, SHEET_HEIGHT))), places


def _blank_sheet() -> Image.Image:
    return Image.new("RGB", (SHEET_WIDTH, SHEET_HEIGHT), "white")
