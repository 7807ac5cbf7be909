"""What is printed on a straight sheet, told from its background: marks, ruled lines and edges of shading."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from refapp.importers.geometry import Box
from refapp.importers.pictures.pixels.networks import Pixels

MIN_CONTRAST = 24  # of 255
MIN_EDGE_CONTRAST = 7
SHADOW_SIZE = 9  # in letter heights; a smaller dark patch is printed shading
MIN_LIGHT = 90  # of 255; brightening what is darker gives only noise
MIN_EDGE_WIDTH = 3  # pixels: a true edge shows in four rows, and specks that line up in fewer
MAX_INK = 0.55  # of an outline; more is the paper between close lines
MAX_BACKGROUND = 190  # of light print; on paler paper a lighter streak is a halo
MAX_GRAIN = 16  # of blank paper; coarser grain would pass for ink
BLURS = (0.045, 0.07, 0.1)  # in letter heights; more would close the eye of an e


@dataclass(frozen=True)
class Mark:
    """A connected patch of ink, such as a letter or a dash."""

    box: Box
    fill: float  # the share of its box that it covers
    contrast: float


def window(box: Box) -> tuple[slice, slice]:
    """For taking a box out of an array."""
    left, top, right, bottom = (max(0, round(side)) for side in (box.left, box.top, box.right, box.bottom))
    return slice(top, bottom), slice(left, right)


def _kernel(width: float, height: float) -> Pixels:
    return np.ones((round(height) | 1, round(width) | 1), np.uint8)


def _morph(image: Pixels, operation: int, width: float, height: float) -> Pixels:
    return np.asarray(cv2.morphologyEx(image, operation, _kernel(width, height)))


def _mask(condition: NDArray[np.bool_]) -> Pixels:
    return condition.view(np.uint8)


def _patches(mask: Pixels) -> list[tuple[Box, int]]:
    """Each connected patch's box and area."""
    stats = cv2.connectedComponentsWithStats(mask)[2][1:].tolist()
    return [(Box(x, y, x + width, y + height), area) for x, y, width, height, area in stats]


class Ink:
    """Dark on light and light on dark count alike. `lines` are the outlines of the text."""

    def __init__(self, pixels: Pixels, lines: Sequence[Box]) -> None:
        size = float(np.median([min(line.height, line.width * 1.5) for line in lines])) * 0.55
        grey = _without_grain(evenly_lit(pixels, size), size)
        background = np.asarray(cv2.medianBlur(grey, min(round(2 * size) | 1, 99)), np.uint8)
        self.contrast = _contrast(grey, background, size)
        legible = [line for line in lines if min(line.width, line.height) > 8]
        for line in legible:
            _clear_paper_around(line, grey, self.contrast, size)
        for line in legible:
            self.contrast[window(line)] = _contrast_of_words(grey, line, size)
        strongest = _morph(self.contrast, cv2.MORPH_DILATE, size, size)
        ink = _mask((self.contrast > MIN_CONTRAST) & (self.contrast > strongest * np.float32(0.32)))
        ruled = _ruled_lines(ink, self.contrast, lines, size)
        self.letters = letters = _mask(ink > ruled)
        self.frames = _frames(ink, size)
        tails = _morph(letters, cv2.MORPH_CLOSE, 1, size / 2)  # of letters, where a line runs through them
        self.plain: Pixels = np.where(ruled > tails, background, grey)  # the sheet without its ruled lines
        halo = _morph(ruled, cv2.MORPH_DILATE, 5, 5)  # sharpening leaves slivers along a line
        self.marks = [
            Mark(box, area / (box.width * box.height), float(self.contrast[window(box)].max()))
            for box, area in _patches(letters)
            if area >= size * size / 90 and halo[window(box)].mean() < 0.7
        ]
        heights = [mark.box.height for mark in self.marks if 0.4 * size < mark.box.height < 1.8 * size]
        self.letter_height = float(np.percentile(heights, 70)) if heights else size
        # Flat marks are left out, since the slivers along a band's edge would hide that edge.
        standing = [mark.box for mark in self.marks if mark.box.height > 0.35 * size]
        text = letters & _covered(grey, lines) & _covered(grey, standing)
        self.horizontals = _edges(grey, text, size, 3.5 * size)
        turned = _edges(np.ascontiguousarray(grey.T), np.ascontiguousarray(text.T), size, 1.7 * size)
        self.verticals = [box.transposed() for box in turned]


def evenly_lit(pixels: Pixels, letter_height: float) -> Pixels:
    """In grey, with whatever lies in shade as bright as the rest."""
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    tile = max(2, round(letter_height))
    brightest = _morph(grey, cv2.MORPH_DILATE, tile, tile)[::tile, ::tile]
    light = cv2.blur(_morph(brightest, cv2.MORPH_DILATE, SHADOW_SIZE, SHADOW_SIZE), (SHADOW_SIZE,) * 2)
    light = cv2.resize(np.maximum(light, MIN_LIGHT), grey.shape[::-1])
    return np.asarray(cv2.divide(grey, light, scale=255), np.uint8)


def _without_grain(grey: Pixels, size: float) -> Pixels:
    """Blurs away the dots in which old cards print their shading, as gently as will do it."""
    grain = _grain(grey, size)
    smooth = grey
    for blur in BLURS:
        if grain <= MAX_GRAIN:
            break
        blurred = np.asarray(cv2.GaussianBlur(grey, (0, 0), blur * size), np.uint8)
        left = _grain(blurred, size)
        if left < 0.7 * grain:  # a drawing is as busy after a blur as before
            smooth, grain = blurred, left
    return smooth


def _grain(grey: Pixels, size: float) -> float:
    """How uneven the roughest paper is. Text has calm places between its strokes, and a screen has none."""
    calmest = _morph(_morph(grey, cv2.MORPH_GRADIENT, 5, 5), cv2.MORPH_ERODE, size, size)
    return float(np.percentile(calmest[::4, ::4], 98))


def _contrast(grey: Pixels, background: Pixels, size: float) -> Pixels:
    """How far each pixel of a thin stroke stands out. Broad patches, such as shaded bands, have none."""
    darker = np.minimum(
        cv2.subtract(background, grey), _morph(grey, cv2.MORPH_BLACKHAT, size * 0.8, size * 0.8)
    )
    lighter = np.minimum(
        cv2.subtract(grey, background), _morph(grey, cv2.MORPH_TOPHAT, size * 0.8, size * 0.8)
    )
    lighter[background > MAX_BACKGROUND] = 0
    return np.asarray(np.maximum(darker, lighter), np.uint8)


def _clear_paper_around(line: Box, grey: Pixels, contrast: Pixels, size: float) -> None:
    """The strip of paper between a word and a band of another shade is as thin as a stroke, but no ink."""
    around = window(line.grown(0.6 * size))
    is_paper = np.abs(grey[around] - np.median(grey[window(line)])) < 0.5 * contrast[around]
    contrast[around][is_paper] = 0


def _contrast_of_words(grey: Pixels, line: Box, size: float) -> Pixels:
    """Within one outline the ink is either dark or light: whichever leaves even paper when it is wiped."""
    stroke = max(0.4 * min(line.height, 1.5 * line.width), 0.6 * size)
    around = window(line.grown(stroke))
    patch = grey[around]
    inner = tuple(
        slice(part.start - whole.start, part.stop - whole.start)
        for part, whole in zip(window(line), around, strict=True)
    )
    papers = [_morph(patch, wipe, stroke, stroke)[inner] for wipe in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN)]
    inks = [np.asarray(cv2.absdiff(paper, patch[inner]), np.uint8) for paper in papers]
    unevenness = [np.abs(np.diff(paper.astype(np.int16))).sum() for paper in papers]
    likely, other = inks if unevenness[0] <= unevenness[1] else inks[::-1]
    return other if np.mean(likely > 0.4 * likely.max()) > MAX_INK else likely


def _covered(like: Pixels, boxes: Sequence[Box]) -> Pixels:
    mask = np.zeros_like(like)
    for box in boxes:
        mask[window(box)] = 1
    return mask


def _ruled_lines(ink: Pixels, contrast: Pixels, lines: Sequence[Box], size: float) -> Pixels:
    """Long straight strokes, other than those of letters that are large or that run together."""
    darkness = _morph(_morph(contrast * ink, cv2.MORPH_DILATE, 1, 3), cv2.MORPH_OPEN, 3.5 * size, 1)
    level = _mask(darkness > contrast // 2)  # the tail of a letter is spared where it crosses a faint line
    level &= 1 - _covered(ink, [line.grown(0, -0.2 * line.height) for line in lines])
    thin = _mask(_morph(contrast, cv2.MORPH_TOPHAT, size * 0.6, 1) > MIN_CONTRAST * 0.7)
    upright = _morph(_morph(thin | (level & ink), cv2.MORPH_CLOSE, 1, 3), cv2.MORPH_OPEN, 1, 2.6 * size)
    in_text = _covered(ink, lines)
    for box, _ in _patches(upright):
        strength = contrast[window(box)].max(axis=1)
        is_uneven = np.percentile(strength, 12) < 0.5 * np.percentile(strength, 70)
        share = in_text[window(box)].mean()
        if (box.height < 6 * size and share > 0.9) or (is_uneven and share > 0.6):
            upright[window(box)] = 0
    return level | _morph(upright, cv2.MORPH_DILATE, 3, 3)


def _frames(ink: Pixels, size: float) -> list[Box]:
    """The outer sides of closed rectangles that have room for several lines of text."""
    contours, tree = cv2.findContours(
        _morph(ink, cv2.MORPH_CLOSE, 3, 3), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    frames = []
    for at, contour in enumerate(contours):
        x, y, width, height = cv2.boundingRect(contour)
        is_outer = tree[0, at, 3] < 0
        if is_outer and min(width, height) > 5 * size and cv2.contourArea(contour) > 0.93 * width * height:
            frames.append(Box(x, y, x + width, y + height))
    return frames


def _edges(grey: Pixels, text: Pixels, size: float, min_length: float) -> list[Box]:
    """The level lines along which the shade changes, away from letters."""
    smooth = cv2.blur(grey, (round(size / 2) | 1, 1))
    change = _morph(np.asarray(smooth, np.uint8), cv2.MORPH_GRADIENT, 1, 5)
    steep = _mask(change > MIN_EDGE_CONTRAST)
    clear = 1 - _morph(text, cv2.MORPH_DILATE, size / 2.5, size / 2.5)
    runs = _morph(steep & clear, cv2.MORPH_OPEN, min(min_length, 2.2 * size), 1)
    # An edge that passes close to letters is followed from the places where it is clear of them.
    followed = _morph(runs, cv2.MORPH_DILATE, 12 * min_length, 1) & _morph(
        steep, cv2.MORPH_OPEN, 2 * min_length, 1
    )
    joined = _morph(runs | followed, cv2.MORPH_CLOSE, size * 0.5, 3)
    _, _, patches, middles = cv2.connectedComponentsWithStats(joined)
    edges = []
    for (left, _, length, _, area), (_, y) in zip(patches[1:].tolist(), middles[1:].tolist(), strict=True):
        width = area / length
        is_line = MIN_EDGE_WIDTH <= width < 0.9 * size or (length > 5 * size and width < 0.9 * size)
        is_double_line = length > 15 * size and width < 1.5 * size
        if length >= min_length and (is_line or is_double_line):
            # Not the patch's box, which an icon that touches the line would pull off it.
            edges.append(Box(left, y - width / 2, left + length, y + width / 2 + 1))
    return edges
