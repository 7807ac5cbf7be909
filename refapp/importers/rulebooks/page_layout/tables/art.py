"""The pictures and lines among a table's words: icons in its cells, or signs that it is a figure."""

from dataclasses import dataclass

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.page_layout.icons import icon_fragment
from refapp.importers.rulebooks.page_layout.model import (
    Drawing,
    Fragment,
    Page,
    Shape,
    touching_groups,
)
from refapp.importers.rulebooks.page_layout.tables.text.cells import TableLine
from refapp.importers.rulebooks.page_layout.tables.text.grid import TextGrid
from refapp.importers.rulebooks.paragraphs import Icons

MAX_ICON = 7  # in ems: a counter or a hex of terrain, and no card
ICON_REACH = 3  # in ems, from the table's side to a column of icons
MIN_ICON = 3  # in points; anything smaller is a dot or a line
MARGIN = 0.2  # of a picture, on each side, may be blank

_PICTURES = (Shape.IMAGE, Shape.ART)


@dataclass(slots=True)
class CellPictures:
    page: Page
    drawings: list[Drawing]  # all but rulings and fills
    icons: Icons

    def within(self, box: Box) -> list[Box]:
        art = [drawn for shape, drawn in self.drawings if shape is not Shape.FILL and box.holds(drawn)]
        words = [one.box.grown(1, one.size / 2) for one in self.page.fragments if box.touches(one.box)]
        # A wide one lies behind the cells. One within a word's box is its outline, or a mark behind it.
        narrow = [drawn for drawn in art if drawn.width < 0.8 * box.width]
        return [drawn for drawn in narrow if not any(word.contains(drawn, slack=1) for word in words)]

    def as_icon(self, box: Box, beside: Fragment) -> Fragment:
        assert self.page.sheet
        return icon_fragment(self.icons.add(self.page.sheet.picture(box)), box, beside)

    def beside(self, grid: TextGrid) -> list[Fragment] | None:
        """The icons in the rows of a table with no rulings. None if its words are the labels of pictures."""
        fragments = [fragment for line in grid.lines for fragment in line.fragments]
        places = []
        for picture in self._near(grid):
            level = [one for one in fragments if one.box.shared_height(picture) > 0]
            is_behind = any(picture.holds(one.box) for one in level)
            if is_behind and picture.width > 2.5 * picture.height:
                continue  # a stripe
            if not level or is_behind or _longer_side(picture) > MAX_ICON * grid.lines[0].size:
                return None
            places.append((picture, _nearest(picture, level)))
        return [self.as_icon(picture, beside) for picture, beside in places]

    def _near(self, grid: TextGrid) -> list[Box]:
        """Those in the table and in a column beside it. A picture or two beside it are figures."""
        box, em = grid.box, grid.lines[0].size
        parts = self.within(box.grown(ICON_REACH * em + MAX_ICON * em / 2, em / 2))
        found = joined([part for part in parts if not part.contains(box)])
        near = [one for one in found if one.shared_width(box) > -ICON_REACH * em]
        inside = [picture for picture in near if box.overlaps(picture)]
        return inside if len(near) - len(inside) < max(2, len(grid.lines) / 4) else near


def _nearest(picture: Box, fragments: list[Fragment]) -> Fragment:
    """The nearest in the line that is most nearly level with it."""
    return min(fragments, key=lambda one: (round(abs(one.box.y - picture.y)), abs(one.box.x - picture.x)))


def _longer_side(box: Box) -> float:
    return max(box.width, box.height)


def joined(parts: list[Box]) -> list[Box]:
    """The pictures that the parts make. Those of neighbouring cells overlap only with their margins."""
    cores = [part.grown(-MARGIN * part.width, -MARGIN * part.height).grown(1) for part in parts]
    pictures = [bounds(parts[index] for index in group) for group in touching_groups(cores, 0)]
    return [picture for picture in pictures if min(picture.width, picture.height) > MIN_ICON]


def small_art(page: Page, box: Box, em: float) -> list[Box]:
    art = [drawn for shape, drawn in page.drawings if shape in _PICTURES and box.holds(drawn)]
    return [one for one in art if min(one.width, one.height) > MIN_ICON and _longer_side(one) < MAX_ICON * em]


def is_on_pictures(lines: list[TableLine], page: Page) -> bool:
    """As the words on counters are."""
    words = [fragment.box for line in lines for fragment in line.fragments if fragment.words or fragment.rise]
    art = small_art(page, bounds(line.box for line in lines).grown(10), max(line.size for line in lines) + 5)
    return sum(any(drawn.contains(box) for drawn in art) for box in words) > len(words) / 2
