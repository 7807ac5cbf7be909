"""Flattens a card or page that was photographed while it was bent."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from refapp.importers.geometry import Box
from refapp.importers.pictures.pixels.networks import Pixels

Points = NDArray[np.float64]

# A bend is a sum of these powers of the place along a line and across it.
POWERS = ((2, 0), (1, 0), (1, 1), (3, 0), (2, 1), (1, 2), (3, 1), (4, 0))
MIN_POINTS = 1200  # fewer can be lined up by a bend that is not there
MIN_GAIN = 1.05  # in sharpness; flat sheets gain less by chance
MAX_SLOPE = 0.3  # of a bent row; past it the letters are spoilt anyway
# In heights of a line:
TILE = 5  # within which a row is as good as straight
STRETCH = 10  # over which straightness is judged: short enough that neighbouring tables need not be in step
FINENESS = 0.1  # how nearly points must be in line
STEPS = (0.3, 0.15, 0.07)  # of the search that polishes the bend
MAX_ROUNDS = 6  # at each step


@dataclass(frozen=True)
class Curl:
    """How far each place on a sheet lies from where it would if the sheet were flat."""

    printed: Box
    rows: Points  # the weight of each of POWERS
    columns: Points

    def bent(self, points: Points) -> Points:
        """Where points of the flat sheet lie on the bent one."""
        moved = points
        for _ in range(3):  # the bend is known at the bent place, which each round comes closer to
            x, y = _relative(moved, self.printed).T
            moved = points - np.stack([self.columns @ _terms(y, x), self.rows @ _terms(x, y)], axis=1)
        return moved

    def flatten(self, pixels: Pixels) -> Pixels:
        height, width = pixels.shape[:2]
        count = 64  # the bend is smooth, so it is worked out on a coarse mesh
        middles = (np.arange(count) + 0.5) / count
        mesh = np.stack(np.meshgrid(middles * width, middles * height), axis=2).reshape(-1, 2)
        shifts = (self.bent(mesh) - mesh).reshape(count, count, 2).astype(np.float32)
        places = np.asarray(cv2.resize(shifts, (width, height)), np.float32)
        places[..., 0] += np.arange(width)
        places[..., 1] += np.arange(height)[:, None]
        across, down = cv2.split(places)
        return np.asarray(cv2.remap(pixels, across, down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))


def find_curl(points: Points, uprights: Points, line_height: float) -> Curl | None:
    """`points` lie on the print of a sheet whose tilt is taken out, and `uprights` on its upright lines.

    Letters show how the rows bend. They say too little of the columns.
    """
    if len(points) < MIN_POINTS:
        return None
    printed = Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
    rows = _straightest(points, printed, line_height)
    columns = _straightest(uprights[:, ::-1], printed.transposed(), line_height)
    return Curl(printed, rows, columns) if rows.any() or columns.any() else None


def _relative(points: Points, printed: Box) -> Points:
    """From -1 to 1 across the print. Past its edge nothing is known, so the bend stops growing."""
    return np.clip((points - printed.centre) / (printed.width / 2, printed.height / 2), -1.1, 1.1)


def _terms(along: Points, across: Points) -> Points:
    """Legendre's polynomials, unlike plain powers, can be fitted one at a time."""
    first, second = (np.polynomial.legendre.legvander(values, 4).T for values in (along, across))
    return np.array([first[a] * second[b] for a, b in POWERS])


def _straightest(points: Points, printed: Box, line_height: float) -> Points:
    """The weights that best line the points up in rows. All are 0 unless that is plainly better."""
    flat = np.zeros(len(POWERS))
    if len(points) < MIN_POINTS:
        return flat
    sharpness = _measure(points, printed, min(STRETCH * line_height, printed.width / 3), line_height)
    best = max(flat, _fitted_to_tiles(points, printed, line_height), key=sharpness)
    score = sharpness(best)
    for step in STEPS:
        for _ in range(MAX_ROUNDS):
            before = score
            for change in np.eye(len(POWERS)) * step * line_height:
                for weights in (best + change, best - change):
                    if (tried := sharpness(weights)) > score * 1.002:
                        best, score = weights, tried
                        break
            if score == before:
                break
    return best if score > MIN_GAIN * sharpness(flat) else flat


def _fitted_to_tiles(points: Points, printed: Box, line_height: float) -> Points:
    """The weights whose slope is nearest to that at which each tile's own points line up best."""
    side = TILE * line_height
    corners, tiles = np.unique(points // side, axis=0, return_inverse=True)
    middles = (corners + 0.5) * side
    across, down = (points - middles[tiles]).T
    slopes = np.linspace(-MAX_SLOPE, MAX_SLOPE, 41)
    size = round(2 * TILE / FINENESS)
    scores = []
    for slope in slopes:
        places = ((down + slope * across + side) / (FINENESS * line_height)).astype(np.intp)
        counts = np.bincount(tiles * size + places, minlength=len(middles) * size).reshape(-1, size)
        scores.append(np.square(np.diff(counts)).sum(axis=1))
    found = slopes[np.argmax(scores, axis=0)]
    clarity = np.sqrt(np.max(scores, axis=0) - np.median(scores, axis=0))
    ahead, behind = (_terms(*_relative(np.add(middles, (shift, 0)), printed).T) for shift in (0.5, -0.5))
    gradients = (ahead - behind).T
    weights = np.zeros(len(POWERS))
    for tolerance in (0.3, 0.1, 0.05, 0.02):  # tiles that disagree with the rest count less in each round
        trust = clarity / np.hypot(1, (gradients @ weights - found) / tolerance) ** 2
        weights = np.linalg.lstsq(gradients * trust[:, None], found * trust, rcond=0.02)[0]
    return np.asarray(weights)


def _measure(points: Points, printed: Box, length: float, line_height: float) -> Callable[[Points], float]:
    """Gives how sharply the points stand in rows, within stretches of a length, once a bend is taken out."""
    start = points[:, 0].min()
    stretches = ((points[:, 0] - start) / length).astype(np.intp)
    middles = np.stack([start + (stretches + 0.5) * length, points[:, 1]], axis=1)
    # The middle of each stretch is held still. Otherwise squeezing the sheet would pass for straightening it.
    terms = _terms(*_relative(points, printed).T) - _terms(*_relative(middles, printed).T)

    def sharpness(weights: Points) -> float:
        shifts = weights @ terms
        if np.abs(shifts).max() > MAX_SLOPE * length / 2:
            return 0
        return peak_sharpness((points[:, 1] + shifts) / (FINENESS * line_height), stretches)

    return sharpness


def peak_sharpness(heights: Points, stretches: NDArray[np.intp]) -> float:
    """How well points line up, to within 1 in height, with the others of their stretch."""
    bins = (3 * heights - np.floor(3 * heights.min())).astype(np.intp)
    counts = np.convolve(np.bincount(stretches * (bins.max() + 9) + bins), [1.0, 2, 3, 2, 1])
    return float(np.square(counts[4:] - counts[:-4]).sum())  # peaks count, and mere crowding does not
