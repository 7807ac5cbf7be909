"""Taking out a photograph's tilt, and nothing more."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from refapp.importers.geometry import Box
from refapp.importers.pictures.pixels.straighten import straighten

LETTER = 20


def two_tables(row_heights):
    """Side by side, with rows that are out of step."""
    sheet = Image.new("RGB", (1100, 480), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(LETTER)
    for left, height in zip((40, 590), row_heights, strict=True):
        for row, column in np.ndindex(11, 10):
            x, y = left + 47 * column, 40 + height * row
            pen.rectangle((x, y, x + 47, y + height), outline="black")
            result = ["A2", "A1", "NE", "D1", "D2"][(row + column) // 4]
            pen.text((x + 24, y + height / 2), result, "black", font, anchor="mm")
    return sheet


@pytest.mark.parametrize(
    ("row_heights", "degrees"), [((33, 31), 0), ((33, 32), 2), ((35, 33), 3), ((34, 33), -2)]
)
def test_a_sheet_is_not_skewed_to_bring_two_tables_into_step(row_heights, degrees):
    picture = two_tables(row_heights).rotate(degrees, Image.Resampling.BICUBIC, fillcolor="white")
    straight = straighten(np.asarray(picture))
    assert straight.curl is None
    for y in (60, 400):
        rise = 1000 * np.tan(np.radians(degrees))
        left, right = (straight.place(Box(x, top, x, top)) for x, top in ((50, y), (1050, y - rise)))
        scale = (right.left - left.left) / 1000
        assert abs(right.top - left.top) / scale < LETTER / 3
