"""The ink of a sheet that is not text: icons, counters and samples of terrain."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from refapp.importers.geometry import Box
from refapp.importers.pictures.pixels.ink import Ink, window
from refapp.importers.pictures.words import Line

SURE = 0.85  # a less certain reading may be of a drawing
MIN_CONTRAST = 0.35  # as a share of the text's; what is fainter is the paper's pattern
# In heights of a letter:
MIN_ICON = 1.4  # each way; anything smaller may be a character
MAX_ICON = 12  # the shorter way; anything larger is a map or a background
MIN_ICON_INK = 0.9  # in squares of a letter's height: as much as three or four letters have


def is_text(line: Line) -> bool:
    """Drawings are read as a few unsure signs, and hardly ever as a long word or a result such as O/W."""
    return line.confidence > SURE or bool(re.search(r"[A-Za-z]{5}|^\w+/\w+$", line.text))


def find_icons(ink: Ink, phrases: Sequence[Line], usual_contrast: float) -> list[Box]:
    """Patches of marks that nothing was read from."""
    unit = ink.letter_height
    text = np.zeros(ink.contrast.shape, bool)
    for phrase in phrases:
        if is_text(phrase):
            text[window(phrase.box.grown(0.25 * unit, 0.45 * phrase.box.height))] = True
    unread = np.zeros_like(ink.contrast)
    for mark in ink.marks:
        place = window(mark.box)
        is_line = min(mark.box.width, mark.box.height) < 0.25 * unit
        if mark.contrast > MIN_CONTRAST * usual_contrast and not is_line and text[place].mean() < 0.75:
            unread[place] |= ink.letters[place] & ~text[place]
    near = cv2.morphologyEx(unread, cv2.MORPH_CLOSE, np.ones((round(0.6 * unit) | 1,) * 2, np.uint8))
    patches = cv2.connectedComponentsWithStats(near)[2][1:].tolist()
    return [
        Box(x, y, x + width, y + height)
        for x, y, width, height, area in patches
        if MIN_ICON * unit < min(width, height) < MAX_ICON * unit
        and area > max(MIN_ICON_INK * unit**2, 0.15 * width * height)
    ]


def without_false_lines(
    lines: list[Box], words: list[Box], icons: list[Box], unit: float, margin: float
) -> list[Box]:
    """Level lines, less the edges of icons and the stretches where strokes of letters line up.

    A true line may pass through the `margin` of a word.
    """
    kept = []
    for line in lines:
        if any(icon.contains(line, unit) for icon in icons):
            continue
        left = line.left
        for word in sorted(word for word in words if _is_stroke_of(word, line, unit, margin)):
            kept.append(line._replace(left=left, right=word.left - unit / 2))
            left = max(left, word.right + unit / 2)
        kept.append(line._replace(left=left))
    return [line for line in kept if line.width > unit]


def _is_stroke_of(word: Box, line: Box, unit: float, margin: float) -> bool:
    if abs(line.y - word.y) > word.height / 2 + 3 or line.shared_width(word) <= 0:
        return False
    ends_here = line.left > word.left - unit / 4 or line.right < word.right + unit / 4
    return word.top + margin < line.y < word.bottom - margin or (ends_here and margin > 0)
