"""Turns a sheet upright, takes out its tilt and curl, and brings its letters to one size."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from refapp.importers.geometry import Box
from refapp.importers.pictures.pixels import networks
from refapp.importers.pictures.pixels.curl import FINENESS, STRETCH, Curl, Points, find_curl, peak_sharpness
from refapp.importers.pictures.pixels.ink import evenly_lit
from refapp.importers.pictures.pixels.networks import Outline, Pixels

Matrix = NDArray[np.float64]

GLANCE_SIDE = 1280  # of the copy on which the sheet's turn and tilt are measured
LINE_HEIGHT = 36  # of the outline of a usual line of text, once the sheet is straight
MAX_SIDE = 4200
MAX_ENLARGEMENT = 3
MAX_TAPER = 0.16  # how much larger the near edge of the print may look than its middle
# In heights of a line: a smaller lean of the columns, or tilt of the rows, does less harm than resampling.
MIN_SHIFTS = (0.35, 0.15)
MAX_POINTS = 10_000  # of each kind
MIN_UPRIGHT_POINTS = 800  # about two lines that each pass ten rows


@dataclass(frozen=True)
class Straightened:
    pixels: Pixels
    transform: Matrix  # from the picture to `pixels`
    is_better: bool  # to look at than the picture: it was turned or tilted, and none of it is cut off
    curl: Curl | None = None  # taken out after `transform`

    def place(self, box: Box) -> Box:
        """Where a box of the picture lies on the straight sheet."""
        return _moved(box, self.transform)

    def original_place(self, box: Box) -> Box:
        if self.curl:
            box = Box(*self.curl.bent(np.reshape(box, (2, 2))).ravel().tolist())
        return _moved(box, np.linalg.inv(self.transform).astype(np.float64))


def _apply(transform: Matrix, points: Points) -> Points:
    if not len(points):
        return points
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2), transform)
    return np.asarray(moved, np.float64).reshape(-1, 2)


def _moved(box: Box, transform: Matrix) -> Box:
    corners = np.array(list(product((box.left, box.right), (box.top, box.bottom))), np.float64)
    moved = _apply(transform, corners)
    return Box(*moved.min(axis=0).tolist(), *moved.max(axis=0).tolist())


def _shift(across: float, down: float) -> Matrix:
    return np.array([[1, 0, across], [0, 1, down], [0, 0, 1]], np.float64)


def _zoom(scale: float) -> Matrix:
    return np.diag([scale, scale, 1.0])


def _turn(angle: float) -> Matrix:
    return np.array([[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]])


def _shear(lean: float) -> Matrix:
    return np.array([[1, -lean, 0], [0, 1, 0], [0, 0, 1]], np.float64)


def _taper(across: float, down: float) -> Matrix:
    return np.array([[1, 0, 0], [0, 1, 0], [across, down, 1]], np.float64)


def straighten(pixels: Pixels, is_level: bool = False) -> Straightened | None:
    """None for a picture with no text. A sheet that `is_level` may still lie on its side."""
    outlines = networks.find_outlines(pixels, GLANCE_SIDE)
    if not outlines:
        return None
    height, width = pixels.shape[:2]
    sides = np.array([_sides(outline) for outline in outlines])
    line_height = float(np.median(sides.min(axis=1)))
    turns = _quarter_turns(pixels, outlines)
    transform = _turn(turns * np.pi / 2) @ _shift(-width / 2, -height / 2)
    points = uprights = np.empty((0, 2))
    if not is_level:
        points, uprights = _print_edges(pixels, outlines, line_height, is_sideways=turns % 2 == 1)
        transform = _untilt(_apply(transform, points), _apply(transform, uprights), line_height) @ transform
    is_turned = not np.allclose(transform[:, :2], np.eye(3)[:, :2])
    whole = _moved(Box(0, 0, width, height), transform)
    sheet = _printed_part(whole, _apply(transform, np.concatenate(outlines).astype(np.float64)), line_height)
    scale = min(LINE_HEIGHT / line_height, MAX_ENLARGEMENT, MAX_SIDE / max(sheet.width, sheet.height))
    transform = _zoom(scale) @ _shift(-sheet.left, -sheet.top) @ transform
    size = (max(1, round(sheet.width * scale)), max(1, round(sheet.height * scale)))
    level = _warp(pixels, transform, size, scale)
    if curl := find_curl(_apply(transform, points), _apply(transform, uprights), line_height * scale):
        return Straightened(curl.flatten(level), transform, sheet == whole, curl)
    return Straightened(level, transform, is_turned and sheet == whole)


def _printed_part(sheet: Box, corners: Points, line_height: float) -> Box:
    """A sheet that is mostly empty is cut down to its text, which saves most of the time."""
    text = Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()).grown(
        5 * line_height, 5 * line_height
    )
    part = Box(
        max(text.left, sheet.left),
        max(text.top, sheet.top),
        min(text.right, sheet.right),
        min(text.bottom, sheet.bottom),
    )
    return part if part.width * part.height < 0.5 * sheet.width * sheet.height else sheet


def _warp(pixels: Pixels, transform: Matrix, size: tuple[int, int], scale: float) -> Pixels:
    if scale < 0.7:  # warping alone would skip pixels, and thin strokes with them
        pixels = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        transform = transform @ _zoom(1 / scale)
    by_middles = _shift(-0.5, -0.5) @ transform @ _shift(0.5, 0.5)
    warped = cv2.warpPerspective(
        pixels, by_middles, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(warped)


def _sides(outline: Outline) -> tuple[float, float]:
    return float(np.linalg.norm(outline[1] - outline[0])), float(np.linalg.norm(outline[3] - outline[0]))


def _quarter_turns(pixels: Pixels, outlines: list[Outline]) -> int:
    """Anticlockwise: the way in which the starts of the longest lines read best."""
    letters = [0.0] * 4
    longest = sorted(outlines, key=lambda outline: min(_sides(outline)) / max(_sides(outline)))
    for outline in longest[:7]:
        strip = networks.cut_out(pixels, outline)
        for turns in (0, 2) if strip.shape[1] >= strip.shape[0] else (1, 3):
            turned = np.rot90(strip, turns)
            characters = networks.read_strip(np.ascontiguousarray(turned[:, : 5 * turned.shape[0]]))
            letters[turns] += sum(
                character.confidence**4 for character in characters if character.text.isalpha()
            )
    best = int(np.argmax(letters))
    return best if letters[best] > 1.15 * letters[0] + 2 else 0


def _print_edges(
    pixels: Pixels, outlines: list[Outline], line_height: float, is_sideways: bool
) -> tuple[Points, Points]:
    """Points on the letters and the long lines among them, and on the upright lines alone.

    The grain of a table top is left out.
    """
    scale = min(1.0, 20 / line_height)
    line_height *= scale
    small = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
    shapes = [(outline * scale).astype(np.int32) for outline in outlines]
    edges = np.asarray(cv2.Canny(evenly_lit(small, line_height / 2), 30, 80), np.uint8)
    text, printed = np.zeros_like(edges), np.zeros_like(edges)
    for shape in shapes:
        cv2.fillConvexPoly(text, shape, (255,))
    hull = cv2.convexHull(np.concatenate(shapes))
    cv2.fillConvexPoly(printed, hull, (255,))
    cv2.polylines(printed, [hull], True, (255,), thickness=max(1, round(3 * line_height)))
    length = round(3 * line_height)
    found = cv2.HoughLinesP(edges & printed & ~text, 1, np.pi / 360, length // 2, None, length, 3)
    lines = np.reshape([] if found is None else found, (-1, 2, 2)).astype(np.int32)
    across, down = np.abs(lines[:, 1] - lines[:, 0]).T
    if is_sideways:
        across, down = down, across
    random = np.random.default_rng(0)

    def points_in(mask: Pixels) -> Points:
        points = random.permutation(np.argwhere(edges & mask))[:MAX_POINTS, ::-1]
        # Whole numbers would line up by themselves, and favour no tilt at all.
        return np.asarray((points + random.random(points.shape)) / scale)

    def points_on(chosen: NDArray[np.int32]) -> Points:
        return points_in(np.asarray(cv2.polylines(np.zeros_like(edges), list(chosen), False, (255,), 3)))

    return np.concatenate([points_in(text), points_on(lines)]), points_on(lines[down > 2 * across])


def _untilt(points: Points, uprights: Points, line_height: float) -> Matrix:
    """The change of view that best lines the points up in rows, and then in columns."""
    if len(points) < 200:
        return np.eye(3)
    middle = points.mean(axis=0)
    reach = float(np.abs(points - middle).max())
    chance = min(0.1, (line_height / reach) ** 2 * 2)  # a few words can line up by accident
    to_middle = _shift(*-middle)

    def level(angle: float, taper: float) -> Matrix:
        return _taper(taper / reach, 0) @ _turn(angle) @ to_middle

    rows = _sharpest(level, points, axis=1, limit=0.26, line_height=line_height, min_gain=1.01 + chance)

    def plumb(lean: float, taper: float) -> Matrix:
        return _taper(0, taper / reach) @ _shear(lean) @ rows

    if len(uprights) >= MIN_UPRIGHT_POINTS and np.ptp(uprights[:, 0]) > reach:
        points, min_gain = uprights, 1.025
    else:
        min_gain = 1.4  # letters may stand one over another by chance, and italics lean of themselves
    return _sharpest(plumb, points, axis=0, limit=0.12, line_height=line_height, min_gain=min_gain + chance)


def _sharpest(
    view: Callable[[float, float], Matrix],
    points: Points,
    axis: int,
    limit: float,
    line_height: float,
    min_gain: float,
) -> Matrix:
    """Searches a view's angle and taper, from coarse to fine, for the sharpest profile along an axis.

    Each stretch is judged by itself. Otherwise the sheet would be skewed to bring two tables into step.
    """
    step = FINENESS * line_height
    unchanged = _apply(view(0, 0), points)
    spread = float(unchanged[:, axis].std()) + 1e-9
    along = unchanged[:, 1 - axis]
    stretches = ((along - along.min()) / (STRETCH * line_height)).astype(np.intp)

    def sharpness(setting: tuple[float, float], step: float) -> float:
        moved = _apply(view(*setting), points)[:, axis]
        # Shrinking would crowd the points together, so they are measured at their first spread.
        return peak_sharpness(moved * (spread / moved.std() / step), stretches)

    def search(max_taper: float) -> tuple[float, float]:
        angles = np.arange(-limit, limit + 0.001, 0.01).tolist()
        tapers = np.arange(-max_taper, max_taper + 0.001, 0.02).tolist()
        best = max(product(angles, tapers), key=lambda setting: sharpness(setting, 2.5 * step))
        for size in (0.004, 0.0015, 0.0005):
            angles = [best[0] + size * offset for offset in range(-2, 3)]
            tapers = [best[1] + 3 * size * offset for offset in range(-2, 3)] if max_taper else [0.0]
            best = max(product(angles, tapers), key=lambda setting: sharpness(setting, step))
        return best

    # The simpler view is kept unless the other is plainly better: one long line fits any taper.
    chosen = (0.0, 0.0)
    for setting in (search(0), search(MAX_TAPER)):
        shifts = _apply(view(*setting), points)[:, axis] - unchanged[:, axis]
        is_worthwhile = np.ptp(shifts) > MIN_SHIFTS[axis] * line_height
        if is_worthwhile and sharpness(setting, step * 0.7) >= min_gain * sharpness(chosen, step * 0.7):
            chosen = setting
    return view(*chosen)
