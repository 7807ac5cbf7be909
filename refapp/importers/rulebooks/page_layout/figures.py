"""Sorts what a page draws into figures, icons within lines, and backgrounds behind text."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import is_bare_number, opens_rule
from refapp.importers.rulebooks.page_layout.icons import MAX_BADGE, MAX_NAME_CHARS, IconPlacer
from refapp.importers.rulebooks.page_layout.model import (
    Body,
    Drawing,
    Fragment,
    Inset,
    Page,
    Shape,
    touching_groups,
    wrapped_text,
)
from refapp.importers.rulebooks.page_layout.text_blocks import TextBlock, prose_of, text_blocks
from refapp.importers.rulebooks.paragraphs import LARGE_TYPE, Icons, Paragraph, ends_sentence
from refapp.importers.rulebooks.styled_text import ITALIC, is_all

# In ems of the body's type.
MIN_FIGURE = 1.6
LABEL_GAP = 1.0
NAME_GAP = 6  # from a counter to its name
FIGURE_GAP = 2.0  # pictures this close, with no text between them, are one figure
PAPER = 0.6  # of a page: a background that covers more is the page's own
MAX_FIGURES = 150  # on one page; more are the pieces of a few


def drop_decoration(pages: list[Page]) -> None:
    """Drops the backgrounds and borders that are drawn at the same place on page after page."""

    def place(box: Box) -> tuple[int, ...]:
        return tuple(round(side / 3) for side in box)

    art = (Shape.IMAGE, Shape.ART, Shape.PANEL)
    counts = Counter(
        spot for page in pages for spot in {place(box) for shape, box in page.drawings if shape in art}
    )
    usual = max(3, len(pages) / 5)
    for page in pages:
        page.drawings = [drawing for drawing in page.drawings if counts[place(drawing.box)] < usual]


@dataclass(slots=True)
class _Figure:
    box: Box
    labels: list[TextBlock] = field(default_factory=list)
    callouts: list[TextBlock] = field(default_factory=list)  # prose that is printed on it

    @property
    def fragments(self) -> list[Fragment]:
        return [fragment for block in self.labels + self.callouts for fragment in block.fragments]


class FigureFinder:
    """Takes the labels of a page's figures out of its fragments, and puts its icons in."""

    def __init__(self, page: Page, body: Body, icons: Icons) -> None:
        assert page.sheet
        self.page, self.sheet, self.body = page, page.sheet, body
        self.blocks = text_blocks(page.fragments, body)
        self.icons = IconPlacer(page, page.sheet, body, icons, self.blocks)
        self.backgrounds: list[Box] = []  # of text: each may be a sidebar's
        self.callouts: dict[Inset, list[TextBlock]] = {}  # by figure

    def figures(self, drawings: list[Drawing], lines: list[Box], tables: list[Box]) -> list[Inset]:
        """`lines` belong to no frame. They may point from a label to its picture."""
        self._find_text_on_pictures(drawings)
        self.backgrounds += [box for _, box in drawings if any(map(box.contains, tables))]
        drawings = [drawing for drawing in drawings if drawing.box not in self.backgrounds]
        patches = [box for shape, box in drawings if shape in (Shape.FILL, Shape.PANEL)]
        art = [drawing.box for drawing in drawings if not self._is_background(drawing, patches)]
        groups = touching_groups(art, 0.5)
        if len(groups) > MAX_FIGURES:
            groups = touching_groups(art, FIGURE_GAP * self.body.size)
        pieces = [
            piece for group in groups[:MAX_FIGURES] for piece in self._pieces([art[at] for at in group])
        ]
        figures = self._joined(
            [
                _Figure(box)
                for box in pieces
                if not (self.icons.place_badge(box) or self.icons.place_in_line(box))
            ]
        )
        figures = [figure for figure in figures if not self.icons.place_as_key(figure.box)]
        figures = [
            one for one in figures if min(one.box.width, one.box.height) >= MIN_FIGURE * self.body.size
        ]
        for figure in figures:
            self._add_pointers(figure, lines)
        self._join_across_names(figures)
        self._add_labels(figures)
        figures = self._joined(figures)
        self._add_callouts([figure for figure in figures if not self._is_page_edge(figure)], art)
        taken = {fragment for figure in figures for fragment in figure.fragments}
        text = [fragment for fragment in self.page.fragments if fragment not in taken]
        boxes = [figure.box for figure in figures]
        self.page.fragments = [one for one in text if not self.icons.is_left_in_figure(one, text, boxes)]
        shown = [figure for figure in figures if not self._is_page_edge(figure)]
        return [self._with_caption(self._inset(figure)) for figure in shown]

    def _pieces(self, touching: list[Box]) -> list[Box]:
        """One picture, unless that would take in running text. Then it may be two, whose shadows meet."""
        whole = bounds(touching)
        covered = [line.box for line in self._prose if whole.contains(line.box)] if len(touching) > 1 else []
        if all(any(box.overlaps(line) for box in touching) for line in covered):
            return [whole]
        groups = touching_groups(touching, -self.body.size / 2)
        return [bounds(touching[index] for index in group) for group in groups][:MAX_FIGURES]

    @property
    def tints(self) -> list[Box]:
        """The backgrounds, without the page's own."""
        return [box for box in self.backgrounds if box.area < PAPER * self.sheet.width * self.sheet.height]

    @property
    def _prose(self) -> list[Fragment]:
        return prose_of(self.blocks)

    def _find_text_on_pictures(self, drawings: list[Drawing]) -> None:
        """The text of a pictured card reads like prose, but it is a part of the picture."""
        page_area = self.sheet.width * self.sheet.height
        images = [box for shape, box in drawings if shape is Shape.IMAGE and box.area < 0.35 * page_area]
        for block in self.blocks:
            if block.is_prose and not block.is_body_type and block.length < 500:
                holders = [box for box in images if box.contains(block.box)]
                block.is_prose = not any(block.box.area < 0.35 * box.area for box in holders)

    def _is_background(self, drawing: Drawing, patches: list[Box]) -> bool:
        box = drawing.box
        if box.height < 0.8 * self.body.size or box.width < 2 * self.body.size:
            return False
        near = [block for block in self.blocks if block.box.touches(box)]
        within = [(block, one) for block in near for one in block.fragments if box.contains(one.box)]
        page_share = box.area / (self.sheet.width * self.sheet.height)
        if self._is_border(box, near):
            return True
        if not within:
            crossed = [
                one for block in near if block.is_prose for one in block.fragments if one.box.touches(box)
            ]
            return bool(crossed) and drawing.shape is Shape.FILL  # a highlight
        prose = sum(fragment.box.area for block, fragment in within if block.is_prose)
        legible = [fragment for _, fragment in within if fragment.size >= 0.75 * self.body.size]
        is_banner = any(box.height < 4 * one.size and box.width > 2.5 * box.height for one in legible)
        if drawing.shape in (Shape.FILL, Shape.PANEL):
            is_behind = prose > 0 or (len(legible) > 8 and page_share > 0.03)
        elif page_share > PAPER:
            is_behind = prose > 0.02 * box.area or sum(len(fragment.text) for fragment in legible) > 300
        elif prose <= 0.2 * box.area:
            is_behind = False
        else:
            # Text on small patches of its own is there to explain the picture under them.
            small = [patch for patch in patches if patch.area < box.area / 3 and box.contains(patch)]
            bare = [
                one.box
                for block, one in within
                if block.is_prose and not any(patch.contains(block.box) for patch in small)
            ]
            is_behind = sum(text.area for text in bare) > 0.2 * box.area
        if is_behind or is_banner:
            self.backgrounds.append(box)
        return is_behind or is_banner

    def _is_border(self, box: Box, near: list[TextBlock]) -> bool:
        """Art that runs the whole length of the page, with the running text set over its edge."""
        if box.height < 0.9 * self.sheet.height:
            return False
        lines = [fragment.box for block in near if block.is_prose for fragment in block.fragments]
        return sum(box.overlaps(line) and not box.contains(line) for line in lines) >= 3

    def _joined(self, figures: list[_Figure]) -> list[_Figure]:
        prose = [fragment.box for fragment in self._prose]
        joined: list[_Figure] = []
        for figure in figures:
            while other := next(
                (one for one in joined if self._belong_together(one.box, figure.box, prose)), None
            ):
                joined.remove(other)
                figure = _Figure(bounds((other.box, figure.box)), other.labels + figure.labels)
            joined.append(figure)
        return joined

    def _belong_together(self, one: Box, other: Box, prose: list[Box]) -> bool:
        em = self.body.size
        if not one.grown(FIGURE_GAP * em).touches(other):
            return False
        shared = one.clipped(other)
        if min(shared.width, shared.height) > 0 and shared.area > 0.3 * min(one.area, other.area):
            return True
        both = bounds((one, other))
        inner = both.grown(-0.4 * em)
        if any(inner.touches(text) and not (one.touches(text) or other.touches(text)) for text in prose):
            return False
        if any(behind.contains(one) != behind.contains(other) for behind in self.backgrounds):
            return False
        if shared.height > 0.3 * min(one.height, other.height):  # side by side: in one column?
            spanned = any(text.left < shared.x - em and text.right > shared.x + em for text in prose)
            return shared.width > -0.5 * em or spanned or not prose
        # Counters above each other may each stand beside a paragraph or a name of their own.
        reach = inner._replace(left=inner.left - 2 * em, right=inner.right + 2 * em)
        names = [block.box for block in self.blocks if block.is_body_type] if both.width < 4 * em else []
        return both.width > 13 * em or not any(reach.touches(text) for text in prose + names)

    def _add_pointers(self, figure: _Figure, lines: list[Box]) -> None:
        reach = figure.box.grown(2)
        longest = max(figure.box.width, figure.box.height)
        pointers = [line for line in lines if line.touches(reach) and max(line.width, line.height) < longest]
        figure.box = bounds([figure.box, *pointers])

    def _join_across_names(self, figures: list[_Figure]) -> None:
        """A counter's two sides may stand far apart, with its name between them."""
        tall = MAX_BADGE * self.body.size  # lower pictures only adorn a heading
        for name in (
            block.box for block in self.blocks if not block.is_prose and block.length < MAX_NAME_CHARS
        ):
            reach = name.grown(NAME_GAP * self.body.size, -name.height / 3)
            level = [one for one in figures if reach.touches(one.box) and one.box.height > tall]
            level.sort(key=lambda one: one.box.left)
            for left, right in pairwise(level):
                is_pair = abs(left.box.top - right.box.top) + abs(left.box.height - right.box.height) < 4
                if is_pair and left.box.right < name.left and name.right < right.box.left:
                    left.box = bounds((left.box, right.box))
                    figures.remove(right)

    def _add_labels(self, figures: list[_Figure]) -> None:
        margins = {round(fragment.left) for fragment in self._prose}
        prose = [fragment.box for fragment in self._prose]
        loose = [block for block in self.blocks if not block.is_prose and not self._is_title(block)]
        for gap in (0, LABEL_GAP * self.body.size, 0.5 * self.body.size):
            for figure in figures:
                reach = figure.box.grown(gap)
                for block in [block for block in loose if reach.touches(block.box)]:
                    shared = figure.box.clipped(block.box)
                    is_on_it = min(shared.width, shared.height) > 0 and shared.area > 0.5 * block.box.area
                    is_beside = gap and self._could_be_label(block, margins)
                    if is_on_it or (is_beside and not self._is_amid_text(block, figure, prose)):
                        loose.remove(block)
                        figure.labels.append(block)
                figure.box = bounds([figure.box, *(label.box for label in figure.labels)])

    def _is_amid_text(self, block: TextBlock, figure: _Figure, prose: list[Box]) -> bool:
        """A sentence or a line of body size is no label if the figure must reach over prose to take it in."""
        is_wordy = block.size >= 0.85 * self.body.size or ends_sentence(block.fragments[-1].text)
        both = bounds((figure.box, block.box))
        return (
            is_wordy
            and block.length > 15
            and any(both.holds(line) and not figure.box.holds(line) for line in prose)
        )

    def _add_callouts(self, figures: list[_Figure], art: list[Box]) -> None:
        """Prose that lies wholly on a picture belongs to it, unless the running text crosses that too."""
        prose = [block for block in self.blocks if block.is_prose]
        for box in art:
            on_it = [block for block in prose if box.contains(block.box)]
            figure = next((figure for figure in figures if on_it and figure.box.contains(box)), None)
            is_heading = all(block.size > LARGE_TYPE * self.body.size for block in on_it)
            if (
                not figure
                or is_heading
                or any(opens_rule(one.lead) for block in on_it for one in block.fragments)
            ):
                continue
            others = [block for block in prose if block not in on_it]
            if not any(box.contains(one.box, slack=-2) for block in others for one in block.fragments):
                sentences = [
                    label
                    for label in figure.labels
                    if label.length > 30 and ends_sentence(label.fragments[-1].text)
                ]
                figure.labels = [label for label in figure.labels if label not in sentences]
                figure.callouts += on_it + sentences
                prose = others

    def _is_title(self, block: TextBlock) -> bool:
        """Large words that are as wide as a column. Those on a pictured counter or card are not."""
        return block.size > 1.4 * self.body.size and block.box.width > 14 * self.body.size

    def _could_be_label(self, block: TextBlock, margins: set[int]) -> bool:
        """Unlike a heading, or a short line of the running text that happens to stand beside a picture."""
        if block.size < 0.95 * self.body.size:
            return True
        text = wrapped_text(block.fragments)
        if is_all(text, ITALIC) and not text[0].islower() and len(text) < 30 and not ends_sentence(text):
            return block.size < LARGE_TYPE * self.body.size
        slack = self.body.size if block.size > LARGE_TYPE * self.body.size else 1
        if block.size > 1.3 * self.body.size or any(
            abs(block.box.left - margin) < slack for margin in margins
        ):
            return False
        return block.length < 60 and not ends_sentence(block.fragments[-1].text)

    def _is_page_edge(self, figure: _Figure) -> bool:
        """A thumb tab or a border, which runs off the page."""
        page = Box(0, 0, self.sheet.width, self.sheet.height)
        is_narrow = figure.box.width < 0.15 * page.width or figure.box.height < 0.12 * page.height
        is_outside = not page.grown(-0.02 * page.width).contains(figure.box, slack=0)
        in_margin = figure.box.right < 0.15 * page.width or figure.box.left > 0.85 * page.width
        words = [fragment.text for fragment in figure.fragments]
        if in_margin and words and all(map(is_bare_number, words)):
            return True
        sides = sorted((figure.box.width, figure.box.height))
        near_edge = in_margin or figure.box.bottom < 0.15 * page.height or figure.box.top > 0.85 * page.height
        if near_edge and not words and sides[1] > 8 * sides[0]:
            return True
        return is_narrow and is_outside and len("".join(words)) < 40

    def _with_caption(self, inset: Inset) -> Inset:
        """A few lines in italics just under a figure, and apart from the running text, go with it."""
        em = self.body.size
        for block in self.blocks:
            first, last = block.fragments[0], block.fragments[-1]
            is_under = -em < block.box.top - inset.box.bottom < 1.5 * em and block.box.height < 4 * em
            is_centred = abs(block.box.centre[0] - inset.box.centre[0]) < em
            if not is_under or not (is_centred or abs(block.box.left - inset.box.left) < em):
                continue
            is_whole = not first.text[0].islower() and (ends_sentence(last.text) or is_centred)
            if (
                is_whole
                and first in self.page.fragments
                and all(is_all(one.text, ITALIC) for one in block.fragments)
            ):
                self.page.fragments = [one for one in self.page.fragments if one not in block.fragments]
                areas = [self.sheet.area(block.box)]
                inset.paragraphs.append(
                    Paragraph(wrapped_text(block.fragments), page=self.page.label, aside=True, areas=areas)
                )
                break
        return inset

    def _inset(self, figure: _Figure) -> Inset:
        box = figure.box.grown(1.5)
        labels = sorted(figure.labels, key=lambda label: (round(label.box.top / 10), label.box.left))
        words = " ".join(wrapped_text(label.fragments) for label in labels)
        picture = self.sheet.picture(box, words)
        intruders = [fragment for fragment in self.page.fragments if fragment.box.grown(1).touches(box)]
        for word in (word for fragment in intruders for word in fragment.words):
            picture.hidden += (word.index, word.index + len(word.text) - 1)
        inset = Inset(
            figure.box, [Paragraph("", page=self.page.label, picture=picture, areas=[self.sheet.area(box)])]
        )
        if figure.callouts:
            self.callouts[inset] = figure.callouts
        return inset
