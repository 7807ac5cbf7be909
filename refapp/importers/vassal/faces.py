"""Rendering a piece's face from the module's pictures, as VASSAL would first show it."""

import hashlib
import io
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from refapp.importers.draft import ImportRefused
from refapp.importers.vassal.archive import Archive
from refapp.importers.vassal.svg import render_svgs
from refapp.importers.vassal.traits import Label

MAX_PIXELS = 25_000_000  # of one picture
MAX_PIXELS_IN_ALL = 3_000_000_000
MAX_FACE_SIDE = 800
MAX_PARTS = 20
MAX_LABEL_CHARS = 40  # a longer one is a card's text, and is shown as text
MAX_LABEL_SIZE = 200
MIN_OPAQUE_ALPHA = 200  # of 255; shadows are fainter
THUMBNAIL_SIZE = 20, 20
MAX_SHADE_DIFFERENCE = 30  # of 255: more than JPEG's noise, and less than another digit makes in a thumbnail
MIN_SIDE_SHARE = 0.7  # of the front's area, which its shadow makes larger than the other sides

# Pillow opens some other formats by running another program.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


class Part(NamedTuple):
    """One picture of a face. Its centre lies at `offset` from the piece's."""

    image: str
    offset: tuple[int, int] = (0, 0)
    scale: float = 1.0


@dataclass(frozen=True)
class Face:
    webp: bytes
    size: tuple[int, int]  # as the module draws it
    opaque_share: float
    svg_text: str
    thumbnail: bytes  # of its opaque part, so without a shadow

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.webp).hexdigest()[:12]

    def looks_like(self, other: "Face") -> bool:
        pairs = zip(self.thumbnail, other.thumbnail, strict=True)
        return all(abs(own - others) <= MAX_SHADE_DIFFERENCE for own, others in pairs)

    def covers(self, other: "Face") -> bool:
        """Whether it is a whole side of the other's piece, unlike a highlight or a badge in its corner."""
        return prod(self.size) * self.opaque_share >= MIN_SIDE_SHARE * prod(other.size) * other.opaque_share


class Faces:
    def __init__(self, archive: Archive, names: Iterable[str], scratch: Path) -> None:
        """`names` are the pictures that may be needed. The SVGs among them are rendered now, together."""
        self._archive = archive
        svg_names = sorted({name for name in names if name.lower().endswith(".svg")})
        self._svgs = render_svgs(svg_names, archive, scratch)
        self._pixels_left = MAX_PIXELS_IN_ALL
        self._faces: dict[tuple[tuple[Part, ...], tuple[Label, ...]], Face | None] = {}
        self.unreadable: dict[str, None] = {}  # an ordered set
        self.open = lru_cache(maxsize=4)(self._open)  # a shadow or a frame is part of many faces

    def face(self, parts: Sequence[Part], labels: Sequence[Label] = ()) -> Face | None:
        """The rendered face, or None if it would be blank."""
        key = tuple(parts[:MAX_PARTS]), tuple(labels[:MAX_PARTS])
        if key not in self._faces:
            self._faces[key] = self._render(*key)
        return self._faces[key]

    def _render(self, parts: Sequence[Part], labels: Sequence[Label]) -> Face | None:
        image = self._stack(parts)
        visible = image and image.getchannel("A").getbbox()
        if not (image and visible):
            return None
        for label in labels:
            _write(label, image)
        image = image.crop(visible)
        size = image.size
        opaque = image.getchannel("A").point([0] * MIN_OPAQUE_ALPHA + [255] * (256 - MIN_OPAQUE_ALPHA))
        opaque_share = opaque.histogram()[255] / prod(size)
        thumbnail = image.resize(THUMBNAIL_SIZE, Image.Resampling.BOX, opaque.getbbox())
        image.thumbnail((MAX_FACE_SIDE, MAX_FACE_SIDE))
        words = [self._svgs[part.image].text for part in parts if part.image in self._svgs]
        return Face(as_webp(image), size, opaque_share, " ".join(words).strip(), thumbnail.tobytes())

    def _stack(self, parts: Sequence[Part]) -> Image.Image | None:
        placed = []
        for part in parts:
            if image := self.open(part.image):
                width, height = (max(round(side * part.scale), 1) for side in image.size)
                left, top = part.offset[0] - width // 2, part.offset[1] - height // 2
                placed.append((image, (left, top, left + width, top + height)))
        if not placed:
            return None
        lefts, tops, rights, bottoms = zip(*(box for _, box in placed), strict=True)
        size = max(rights) - min(lefts), max(bottoms) - min(tops)
        if size[0] * size[1] > MAX_PIXELS:
            return None
        canvas = Image.new("RGBA", size)
        for image, (left, top, right, bottom) in placed:
            self._spend(size)
            canvas.alpha_composite(
                image.resize((right - left, bottom - top)), (left - min(lefts), top - min(tops))
            )
        return canvas

    def _open(self, name: str) -> Image.Image | None:
        data = self._svgs[name].png.read_bytes() if name in self._svgs else self._archive.read_image(name)
        try:
            image = Image.open(io.BytesIO(data or b""), formats=_FORMATS)
            if image.width * image.height <= MAX_PIXELS:
                self._spend(image.size)
                return image.convert("RGBA")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            pass  # Pillow raises each of these for a damaged file
        self.unreadable[name] = None
        return None

    def _spend(self, size: tuple[int, int]) -> None:
        self._pixels_left -= size[0] * size[1]
        if self._pixels_left < 0:
            raise ImportRefused(f"Its pictures have more than {MAX_PIXELS_IN_ALL:,} pixels.")


def _write(label: Label, image: Image.Image) -> None:
    """Writes a label that lies within the piece. Pillow's own font has no accents."""
    text = unicodedata.normalize("NFKD", label.text).encode("ascii", "ignore").decode()
    if len(text) > MAX_LABEL_CHARS or "<" in text or not 0 < label.size <= MAX_LABEL_SIZE:
        return
    font = ImageFont.load_default(label.size)
    width, height = font.getlength(text), label.size * 1.2
    left = label.point[0] * image.width + label.offset[0] - label.anchor[0] * width
    top = label.point[1] * image.height + label.offset[1] - label.anchor[1] * height
    if 0 < left + width / 2 < image.width and 0 < top + height / 2 < image.height:
        ImageDraw.Draw(image).text((left, top), text, label.colour, font)


def as_webp(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "WEBP", quality=82, method=2)
    return data.getvalue()
