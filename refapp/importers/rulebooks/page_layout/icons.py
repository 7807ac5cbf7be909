"""Small pictures that belong to a line of text: icons, bullets, badges and the symbols of a key."""

from dataclasses import dataclass
from itertools import pairwise

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.characters import ICON
from refapp.importers.rulebooks.page_layout.model import Body, Fragment, Page, Sheet
from refapp.importers.rulebooks.page_layout.text_blocks import TextBlock, prose_of
from refapp.importers.rulebooks.paragraphs import Icons

# In ems of the body's type.
MAX_ICON_HEIGHT, MAX_ICON_WIDTH = 2.0, 6
MAX_BULLET, MAX_BADGE = 0.6, 2.8
MAX_SYMBOL = 3.5  # in a key, beside its name

MAX_NAME_CHARS = 45  # of a symbol or a counter; a longer line is prose


@dataclass
class IconPlacer:
    """Puts such pictures among a page's fragments."""

    page: Page
    sheet: Sheet
    body: Body
    icons: Icons
    blocks: list[TextBlock]

    def place_badge(self, box: Box) -> bool:
        """Whether the picture is a badge round the number of a step. If so, the number starts its line."""
        em = self.body.size
        if max(box.width, box.height) > MAX_BADGE * em:
            return False
        within = [fragment for fragment in self.page.fragments if box.contains(fragment.box.grown(-3))]
        reach = box._replace(left=box.right - em / 2, right=box.right + 1.5 * em).grown(-1)
        beside = [
            one
            for one in prose_of(self.blocks)
            if one.left > box.centre[0] and reach.touches(one.box.grown(-2))
        ]
        if len(within) != 1 or not within[0].text.isdecimal() or not beside:
            return False
        line = min(beside, key=lambda fragment: fragment.baseline)
        if line.text[0].islower():
            return False  # it refers to a page, in the middle of a sentence
        self.page.fragments.remove(within[0])
        self.page.fragments.append(
            icon_fragment(f"{within[0].text}.", box._replace(right=line.left - 2), line)
        )
        return True

    def place_in_line(self, box: Box) -> bool:
        """Whether the picture stands within a line of text. If so, it becomes a fragment of that line."""
        em = self.body.size
        if box.height > MAX_ICON_HEIGHT * em or box.width > MAX_ICON_WIDTH * em:
            return False
        x, y = box.centre
        in_line = [
            (block, fragment)
            for block in self.blocks
            if block.box.grown(2 * em).touches(box)
            for fragment in block.fragments
            if abs(fragment.box.centre[1] - y) < 0.6 * em
            and fragment.left - 1.6 * em < box.right
            and box.left < fragment.right + 1.2 * em
        ]
        if not any(block.is_prose or block.is_body_type for block, _ in in_line):
            return False
        if any(fragment.left < x < fragment.right for _, fragment in in_line):
            return True  # a mark behind the text
        before = [fragment for _, fragment in in_line if fragment.right <= x]
        beside = before[-1] if before else in_line[0][1]
        if max(box.width, box.height) > MAX_BULLET * em:
            self.page.fragments.append(icon_fragment(self.icons.add(self.sheet.picture(box)), box, beside))
        elif not before and any(block.is_prose for block, _ in in_line):
            self.page.fragments.append(icon_fragment("•", box, beside))
        return True

    def place_as_key(self, box: Box) -> bool:
        """Whether the picture is a symbol, or a strip of them, each beside its name, which it then starts."""
        em = self.body.size
        reach = Box(box.right - em / 2, box.top, box.right + 1.5 * em, box.bottom)
        names = [one for one in self.page.fragments if reach.holds(one.box._replace(right=one.left))]
        names.sort(key=lambda name: name.baseline)
        if (
            not names
            or box.width > MAX_SYMBOL * em
            or not 1.4 * em < box.height / len(names) < MAX_SYMBOL * em
        ):
            return False
        is_labelled = any(box.holds(one.box) for one in self.page.fragments)
        if is_labelled or any(len(one.text) > MAX_NAME_CHARS or not one.text[0].isupper() for one in names):
            return False
        for block in self.blocks:
            block.is_prose |= any(name in block.fragments for name in names)  # and so no figure's label
        edges = [box.top, *((above.box.y + below.box.y) / 2 for above, below in pairwise(names)), box.bottom]
        for name, (top, bottom) in zip(names, pairwise(edges), strict=True):
            symbol = box._replace(top=top, bottom=bottom)
            self.page.fragments.append(
                icon_fragment(self.icons.add(self.sheet.picture(symbol)), symbol, name)
            )
        return True

    def is_left_in_figure(self, icon: Fragment, text: list[Fragment], figures: list[Box]) -> bool:
        """Whether it is an icon whose line has become a figure's label."""
        if not ICON.fullmatch(icon.text) or not any(figure.holds(icon.box) for figure in figures):
            return False
        reach = icon.box.grown(2 * self.body.size, -1)
        return not any(one.words and reach.touches(one.box) for one in text)


def icon_fragment(text: str, box: Box, beside: Fragment) -> Fragment:
    return Fragment(text, box.left, box.right, beside.baseline, beside.size, beside.order, beside.face)
