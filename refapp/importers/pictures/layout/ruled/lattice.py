"""The rectangles that ruled lines and edges of shading enclose, gathered into the lattices of tables."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.words import Page

# In heights of a letter:
REACH = 0.7  # a line may stop this far short of the one that it meets
MIN_CELL = 1.1  # anything narrower is the inside of a double line
MAX_GUTTER = 1.2  # between the cells of one table
SLACK = 0.55  # between the sides of cells that are in line
DOTS = 6  # of the plan on which the lines are drawn
MAX_CELLS = 2500  # in one lattice; with more it is a map or a track


@dataclass(frozen=True)
class Lattice:
    sides: list[float]  # of its columns, from the left
    floors: list[float]  # of its rows, from the top
    cells: list[Box]

    @property
    def box(self) -> Box:
        return Box(self.sides[0], self.floors[0], self.sides[-1], self.floors[-1])

    def places(self) -> list[list[Box]]:
        """Row by row. A merged cell stands in each of its places."""
        rows = [
            [Box(left, top, right, bottom) for left, right in pairwise(self.sides)]
            for top, bottom in pairwise(self.floors)
        ]
        across, down = [place.x for place in rows[0]], [row[0].y for row in rows]
        for cell in sorted(self.cells, key=lambda cell: -cell.area):
            columns = slice(bisect(across, cell.left), bisect(across, cell.right))
            covered = rows[bisect(down, cell.top) : bisect(down, cell.bottom)]
            if places := [place for row in covered for place in row[columns]]:
                for row in covered:
                    row[columns] = [bounds(places)] * len(row[columns])
        return rows


def find_lattices(page: Page) -> list[Lattice]:
    """The largest first. A title or a note that is as wide as its table is no part of it."""
    unit = page.letter_height
    cells = _enclosed(page)
    lattices = []
    for group in sorted(_groups(cells, unit), key=len, reverse=True):
        if 4 <= len(group) <= MAX_CELLS:
            group = _without_spurs(_with_odd_cells(group, cells, unit))
            group = _in_columns(group, unit) or group
            sides = _borders([side for cell in group for side in (cell.left, cell.right)], unit)
            floors = _borders([side for cell in group for side in (cell.top, cell.bottom)], unit)
            if len(sides) > 2 and len(floors) > 2:
                lattices.append(Lattice(sides, floors, group))
    return lattices


def _enclosed(page: Page) -> list[Box]:
    unit = page.letter_height
    turned = [line.transposed() for line in page.verticals]
    level = [*page.horizontals, *(side.transposed() for side in _open_sides(turned, unit))]
    upright = [*page.verticals, *_open_sides(page.horizontals, unit)]
    if not level or not upright:
        return []
    scale = DOTS / unit
    whole = bounds([*level, *upright]).grown(2 * unit)
    plan = np.ones((round(whole.bottom * scale), round(whole.right * scale)), np.uint8)
    strokes = [
        *(_stroke(line, unit) for line in level),
        *(_stroke(line.transposed(), unit).transposed() for line in upright),
    ]
    for stroke in strokes:
        left, top, right, bottom = (max(0, round(side * scale)) for side in stroke)
        plan[top : bottom + 1, left : right + 1] = 0
    patches = cv2.connectedComponentsWithStats(plan, connectivity=4)[2][1:].tolist()
    return [
        Box(x / scale, y / scale, (x + width) / scale, (y + height) / scale)
        for x, y, width, height, area in patches
        if x and y and min(width, height) >= MIN_CELL * DOTS and area > 0.75 * width * height
    ]


def _stroke(line: Box, unit: float) -> Box:
    """Along the middle of a level line, and a little past its ends."""
    return Box(line.left - REACH * unit, line.y, line.right + REACH * unit, line.y)


def _open_sides(lines: Sequence[Box], unit: float) -> Iterator[Box]:
    """A table may have no line down its sides. One is drawn where level lines start or end together."""
    for line in lines:
        below = (
            other
            for other in lines
            if other.y > line.y + unit and other.shared_width(line) > 0.5 * line.width
        )
        following = min(below, key=lambda other: other.y, default=None)
        if following and max(abs(following.left - line.left), abs(following.right - line.right)) < unit:
            yield Box(line.left, line.y, line.left, following.y)
            yield Box(line.right, line.y, line.right, following.y)


def _groups(cells: list[Box], unit: float) -> Iterator[list[Box]]:
    """Cells are of one table if they lie side by side and are as tall, or one over another and as wide."""
    boxes = np.array(cells).reshape(-1, 4)
    free = np.ones(len(cells), bool)
    for first in range(len(cells)):
        group = [first] if free[first] else []
        free[first] = False
        for at in group:
            in_line = np.abs(boxes - boxes[at]) < SLACK * unit
            gaps = np.maximum(boxes[:, :2] - boxes[at, 2:], boxes[at, :2] - boxes[:, 2:]).max(axis=1)
            is_alike = in_line[:, 0::2].all(axis=1) | in_line[:, 1::2].all(axis=1)
            found = np.flatnonzero(free & is_alike & (gaps < MAX_GUTTER * unit))
            free[found] = False
            group += found.tolist()
        yield [cells[at] for at in group]


def _with_odd_cells(group: list[Box], cells: list[Box], unit: float) -> list[Box]:
    """Adds the merged cells among the others, and those that head several columns or rows."""
    xs = [side for cell in group for side in (cell.left, cell.right)]
    ys = [side for cell in group for side in (cell.top, cell.bottom)]

    def meets(sides: tuple[float, float], borders: list[float]) -> bool:
        return all(any(abs(side - border) < SLACK * unit for border in borders) for side in sides)

    found = set(group)
    while True:
        box = bounds(found)
        odd = set()
        for cell in cells:
            if cell in found or not box.grown(MAX_GUTTER * unit).overlaps(cell):
                continue
            fits_columns, fits_rows = meets((cell.left, cell.right), xs), meets((cell.top, cell.bottom), ys)
            is_within = box.holds(cell) and (fits_columns or fits_rows)
            is_above = cell.y < box.top and fits_columns and cell.width < box.width - 2 * unit
            is_left = cell.x < box.left and fits_rows and cell.height < box.height - 2 * unit
            if is_within or is_above or is_left:
                odd.add(cell)
        if not odd:
            return sorted(found)
        found |= odd


def _without_spurs(cells: list[Box]) -> list[Box]:
    """Without the boxes at a side that only happen to be level with one of its rows."""
    left, top, right, bottom = np.array(cells).T
    heights = bottom - top
    enough = 0.35 * bounds(cells).height
    solid = [cell for cell in cells if heights[(left < cell.x) & (cell.x < right)].sum() > enough]
    body = bounds(solid or cells)
    return [cell for cell in cells if body.left < cell.x < body.right]


def _in_columns(cells: list[Box], unit: float) -> list[Box]:
    """Without the cells that have a side which no other row has. A stray line made those."""

    boxes = np.array(cells)

    def is_shared(side: float, cell: Box) -> bool:
        is_in_other_row = (boxes[:, 1] > cell.bottom - unit) | (boxes[:, 3] < cell.top + unit)
        return bool((np.abs(boxes[is_in_other_row, 0::2] - side) < SLACK * unit).any())

    return [cell for cell in cells if is_shared(cell.left, cell) and is_shared(cell.right, cell)]


def _borders(sides: list[float], unit: float) -> list[float]:
    groups: list[list[float]] = []
    for side in sorted(sides):
        if not groups or side - fmean(groups[-1]) > MIN_CELL * unit * 0.9:
            groups.append([])
        groups[-1].append(side)
    return [fmean(group) for group in groups]
