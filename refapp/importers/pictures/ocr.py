"""The words in a picture, for aids, scanned books and the faces of cards.

This module loads without the extra `ocr`, so that it can say how to install it.
"""

from importlib.util import find_spec

from PIL import Image

from refapp.importers.draft import ImportRefused
from refapp.importers.pictures.words import Line

MIN_CONFIDENCE = 0.5  # below it, a "line" is mostly part of a drawing


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime", "cv2"))


def require() -> None:
    if not is_installed():
        raise ImportRefused(
            "Reading pictures needs the extra refapp[ocr], which is not installed. "
            'In the folder that refapp came in, run: pip install ".[ocr]"'
        )


def read_lines(picture: Image.Image, max_side: int | None = None) -> list[Line]:
    """The lines of an upright picture, from the top down. Columns of text give separate lines.

    Lines are looked for in a copy of at most `max_side` pixels, and read from the picture itself.
    """
    require()
    import numpy as np

    from refapp.importers.pictures.pixels import networks

    pixels = np.asarray(picture.convert("RGB"))
    lines = networks.read_outlines(pixels, networks.find_outlines(pixels, max_side or networks.MAX_SIDE))
    return [line for line in lines if line and line.confidence >= MIN_CONFIDENCE]


def read_line(picture: Image.Image) -> Line | None:
    """A picture that is one line of text. It is far quicker than looking for lines."""
    require()
    import numpy as np

    from refapp.importers.pictures.pixels import networks

    width, height = picture.size
    outline = np.array([(0, 0), (width, 0), (width, height), (0, height)], dtype=np.float32)
    (line,) = networks.read_outlines(np.asarray(picture.convert("RGB")), [outline])
    return line if line and line.confidence >= MIN_CONFIDENCE else None
