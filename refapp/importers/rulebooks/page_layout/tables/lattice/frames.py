"""Lines and shaded rectangles, grouped into the boxes and grids that they make."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import (
    Drawing,
    Fragment,
    Shape,
    merged_spans,
    rows,
    touching_groups,
)

SNAP = 3.5  # in points: lines this close are one line
MIN_GAP = 1.2  # in points; the pieces of one line may be parted by the width of another
MAX_HEADING_HEIGHT = 50  # in points
MAX_BLANK_ROW = 120  # in points, between two stripes: a row of nine lines
MAX_LABEL_CHARS = 25  # a longer line outside the frame is running text
MAX_LABEL_GAP = 2.5  # in ems, from the labels of the rows to the frame
MIN_LABELS = 3  # fewer may stand there by chance


@dataclass(slots=True)
class Frame:
    """Lines and rectangles that touch each other: a box, or the grid of a table."""

    box: Box
    levels: list[Box]  # its horizontal edges
    uprights: list[Box]
    is_ruled: bool  # it has lines, and not shading alone
    has_walls: bool  # some of those lines are upright and within it
    is_divided: bool  # lines part its columns, or nearly all its cells are shaded

    @property
    def is_closed(self) -> bool:
        """Whether it has four sides. The lines that point from labels to a picture do not."""
        left, top, right, bottom = self.box
        return (
            min(self.box.width, self.box.height) > 2 * SNAP
            and all(ruled_length(self.levels, y, level=True) > 0.7 * self.box.width for y in (top, bottom))
            and all(
                ruled_length(self.uprights, x, level=False) > 0.7 * self.box.height for x in (left, right)
            )
        )


def ruled_length(edges: list[Box], at: float, level: bool) -> float:
    """The length of the level or upright edges that lie at a place."""
    if level:
        return sum(edge.width for edge in edges if abs(edge.centre[1] - at) < 2 * SNAP)
    return sum(edge.height for edge in edges if abs(edge.centre[0] - at) < 2 * SNAP)


def find_frames(drawings: list[Drawing]) -> list[Frame]:
    edges: list[Drawing] = []
    for shape, box in drawings:
        if shape is Shape.RULING:
            edges.append(Drawing(shape, box))
        elif shape is Shape.FILL:
            sides = (
                box._replace(bottom=box.top),
                box._replace(top=box.bottom),
                box._replace(right=box.left),
                box._replace(left=box.right),
            )
            edges += [Drawing(shape, side) for side in sides]
    groups = [[edges[index] for index in group] for group in touching_groups([edge.box for edge in edges], 2)]
    return [_frame(parts) for group in groups for parts in _stacked(group)]


def _stacked(edges: list[Drawing]) -> list[list[Drawing]]:
    """Boxes of different widths that nearly touch, one under the other, are frames of their own."""
    uprights = [box for _, box in edges if box.width < box.height]
    spans = merged_spans([(box.top, box.bottom) for box in uprights])
    parts = [bounds(box for box in uprights if top <= box.y <= bottom) for top, bottom in spans]
    cuts = [
        (above.bottom + below.top) / 2
        for above, below in pairwise(parts)
        if MIN_GAP < below.top - above.bottom < 2 * SNAP
        and max(abs(above.left - below.left), abs(above.right - below.right)) > 2 * SNAP
    ]
    found = defaultdict(list)
    for edge in edges:
        found[bisect(cuts, edge.box.y)].append(edge)
    return list(found.values())


def _frame(parts: list[Drawing]) -> Frame:
    rulings = [part.box for part in parts if part.shape is Shape.RULING]
    sides_of_all = [part.box for part in parts]
    levels = [box for box in sides_of_all if box.width >= box.height]
    uprights = [box for box in sides_of_all if box.width < box.height]
    # Word processors shade each line of a cell by itself, so where there are lines, only they count.
    floors = [box for box in rulings if box.width > box.height]
    walls = [box for box in rulings if box.width < box.height]
    has_ruled_columns = len(positions([wall.x for wall in walls])) > 2
    if has_ruled_columns:
        uprights = walls
    if len(positions([floor.y for floor in floors])) > 2:
        levels = floors
    elif has_ruled_columns:
        levels = [level for level in levels if any(level.grown(2).touches(wall) for wall in walls)]
    box = bounds(sides_of_all)
    inner = [line for line in rulings if box.left + SNAP < line.left < line.right + 0.01 < box.right - SNAP]
    has_walls = any(line.width < line.height for line in inner)
    is_divided = has_walls or _shaded_share(box, parts) > 0.85
    return Frame(box, levels, uprights, bool(rulings), has_walls, is_divided)


def _shaded_share(box: Box, edges: list[Drawing]) -> float:
    """How much of the frame's height has shaded cells that end within it."""
    inner = [
        side
        for shape, side in edges
        if shape is Shape.FILL and box.left + SNAP < side.left <= side.right < box.right - SNAP
    ]
    return sum(
        bottom - top for top, bottom in merged_spans([(side.top, side.bottom) for side in inner])
    ) / max(box.height, 1)


def positions(values: list[float]) -> list[float]:
    """In order, with those that are close together as one."""
    found: list[float] = []
    for value in sorted(values):
        if not found or value - found[-1] > SNAP:
            found.append(value)
    return found


def with_labels(frame: Frame, fragments: list[Fragment], frames: list[Frame]) -> Frame:
    """The frame, grown over the labels of its rows if one stands just left of each, and in no other box."""
    box = frame.box
    left_of = [one for one in fragments if box.top < one.box.y < box.bottom and one.right < box.left + 1]
    labels = [one for one in left_of if box.left - one.right < MAX_LABEL_GAP * one.size and not one.rise]
    floors = [level for level in frame.levels if level.left < box.left + SNAP]
    ys = positions([box.top, box.bottom, *(floor.y for floor in floors)])
    labelled = {bisect(ys, label.box.y) for label in labels}
    is_full = labelled >= set(range(2, len(ys)))  # the corner may be empty
    if not is_full or not MIN_LABELS <= len(labels) <= len(ys):
        return frame
    column = bounds(label.box for label in labels)
    before = column.grown(MAX_LABEL_GAP * labels[0].size, 0)
    is_alone = all(one in labels or one.rise or not before.overlaps(one.box) for one in left_of)
    is_boxed = any(other.box.overlaps(column) and not other.box.contains(box) for other in frames)
    if not is_alone or is_boxed or any(len(label.text) > MAX_LABEL_CHARS for label in labels):
        return frame
    return replace(
        frame,
        box=box._replace(left=column.left - 1),
        levels=frame.levels + [floor._replace(left=column.left - 1, right=box.left) for floor in floors],
        uprights=[*frame.uprights, box._replace(right=box.left)],
    )


def with_headings(frame: Frame, fragments: list[Fragment]) -> Frame:
    """The frame, grown over the headings of its columns if those stand just above it."""
    box = frame.box
    reach = box._replace(top=box.top - MAX_HEADING_HEIGHT, bottom=box.top + 2)
    top = edge = box.top
    for line in reversed(
        rows([one for one in fragments if reach.touches(one.box) and one.baseline < box.top + 1])
    ):
        is_short = all(len(one.text) < MAX_LABEL_CHARS for one in line)
        is_within = all(box.left - 10 < one.left < one.right < box.right + 10 for one in line)
        if edge - line[0].baseline > line[0].size or not (is_short and is_within) or opens_rule(line[0].text):
            break
        edge = min(fragment.box.top for fragment in line)
        if len(line) > 1:
            top = edge
    if top == box.top:
        return frame
    return replace(frame, box=box._replace(top=top - 1), levels=[*frame.levels, box._replace(bottom=box.top)])


def is_stripe(frame: Frame, frames: list[Frame]) -> bool:
    """Shaded rows of a table whose other rows are blank. Such a table is found from its text."""
    return not frame.has_walls and any(
        other is not frame
        and abs(other.box.left - frame.box.left) + abs(other.box.right - frame.box.right) < 4
        and other.box.grown(MAX_BLANK_ROW).touches(frame.box)
        for other in frames
    )
