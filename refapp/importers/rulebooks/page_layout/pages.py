"""Paragraphs from pages, for PDF, scans, plain text and positioned HTML.

Tables, figures and sidebars are taken off each page first. What is left is the running text, which is read
column by column. Each inset then goes back in between two paragraphs, so that it never cuts a sentence.
"""

from collections import Counter
from itertools import count

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout import sidebars
from refapp.importers.rulebooks.page_layout.breaks import narrow_margins
from refapp.importers.rulebooks.page_layout.columns import columns
from refapp.importers.rulebooks.page_layout.figures import FigureFinder, drop_decoration
from refapp.importers.rulebooks.page_layout.fragments import (
    with_chapter_numbers_joined,
    with_hanging_numbers_joined,
    with_marked_label,
)
from refapp.importers.rulebooks.page_layout.insets import attach_insets, free_up_to, take_side_labels
from refapp.importers.rulebooks.page_layout.margins import drop_running_heads
from refapp.importers.rulebooks.page_layout.model import (
    Body,
    Fragment,
    Inset,
    Line,
    Page,
    family,
    line_of,
    rows,
    wrapped_text,
)
from refapp.importers.rulebooks.page_layout.reflow import mark_contents_lines, paragraphs_of
from refapp.importers.rulebooks.page_layout.tables.pictures import with_pieces_joined
from refapp.importers.rulebooks.page_layout.tables.ruled import table_at_foot, take_tables
from refapp.importers.rulebooks.page_layout.text_blocks import TextBlock
from refapp.importers.rulebooks.paragraphs import (
    LIST_LABEL,
    Icons,
    Paragraph,
    body_size,
    could_be_title,
    ends_sentence,
)
from refapp.importers.rulebooks.styled_text import BOLD, ITALIC, is_all

MAX_LABEL_CHARS = 40
MAX_LABELS_CHARS = 160  # in all: more are a list, which should stay text


def from_pages(pages: list[Page], fixed_height: bool = True, icons: Icons | None = None) -> list[Paragraph]:
    """`fixed_height` is false for plain text, whose pages end wherever a form feed stands."""
    drop_running_heads(pages, fixed_height)
    drop_decoration(pages)
    layout = _Layout(_body(pages), icons or Icons())
    lines: list[Line] = []
    first: list[Paragraph] = []
    for page in pages:
        own, unplaced = layout.read(page)
        lines += own
        for part in page.sideways:
            part.label = page.label
            unplaced += layout.read_sideways(part)
        (lines[-1].after if lines else first).extend(unplaced)
    return with_pieces_joined(first + paragraphs_of(lines))


def _body(pages: list[Page]) -> Body:
    fragments = [fragment for page in pages for fragment in page.fragments]
    size = body_size((fragment.size, fragment.text) for fragment in fragments)
    faces: Counter[str] = Counter()
    for fragment in fragments:
        faces[fragment.face] += len(fragment.text)
    return Body(size or 10, family(max(faces, key=faces.__getitem__, default="")))


def _rows_of(block: list[Fragment]) -> list[list[Fragment]]:
    """Its rows. Two numbered headings side by side, or a title and subtitle, are a row each."""
    found = []
    for row in rows(block):
        are_headings = all(opens_rule(one.lead) and could_be_title(one.text) for one in row)
        found += [[fragment] for fragment in row] if are_headings or _has_subtitle(row) else [row]
    return found


def _has_subtitle(row: list[Fragment]) -> bool:
    """A bold title, with smaller words in italics far to its right."""
    title, subtitle = row[0], row[-1]
    is_apart = len(row) == 2 and subtitle.left - title.right > 2 * title.size and subtitle.size < title.size
    return is_apart and is_all(title.text, BOLD) and is_all(subtitle.text, ITALIC)


def _labelled_figure(page: Page, box: Box, texts: list[Fragment], inner: list[Inset]) -> Inset | None:
    """A box with figures and only a few short words besides is one figure."""
    assert page.sheet
    pictures = [paragraph.picture for inset in inner for paragraph in inset.paragraphs]
    words = [picture.words for picture in pictures if picture and not picture.is_table]
    is_prose = any(len(one.text) > MAX_LABEL_CHARS or ends_sentence(one.text.rstrip(":")) for one in texts)
    if is_prose or not words or len(words) < len(pictures) or sidebars.length(texts) > MAX_LABELS_CHARS:
        return None
    picture = page.sheet.picture(box, " ".join([wrapped_text(texts), *words]))
    return Inset(box, [Paragraph("", page=page.label, picture=picture, areas=[page.sheet.area(box)])])


class _Layout:
    def __init__(self, body: Body, icons: Icons) -> None:
        self.body, self.icons = body, icons
        self.numbers = count(1)  # for blocks and sidebars
        self.open_table: Box | None = None  # the one at the foot of the last page

    def read(self, page: Page) -> tuple[list[Line], list[Paragraph]]:
        """The running text's lines, with the insets attached. With no lines, the insets come alone."""
        insets: list[Inset] = []
        if page.sheet:
            page.fragments = with_chapter_numbers_joined(page.fragments, self.body.size)
            insets, drawings, loose_lines = take_tables(page, self.body, self.icons, self.open_table)
            self.open_table = table_at_foot(page, insets)
            finder = FigureFinder(page, self.body, self.icons)
            insets += finder.figures(drawings, loose_lines, [inset.box for inset in insets])
            page.tints = finder.tints
            for figure, callouts in finder.callouts.items():
                figure.paragraphs += self._callouts(page, callouts)
            insets = self._boxed_sidebars(page, finder.backgrounds, insets)
            insets += [self._take_note(page, note) for note in sidebars.margin_notes(page, self.body)]
        insets += take_side_labels(page)
        return self._flow(page, page.fragments, insets)

    def read_sideways(self, part: Page) -> list[Paragraph]:
        """Short words among drawings, if they make no table, are the labels of a diagram."""
        assert part.sheet
        fragments, drawn = list(part.fragments), [drawing.box for drawing in part.drawings]
        lines, insets = self.read(part)
        paragraphs = paragraphs_of(lines) + insets
        is_read = any(paragraph.rows or paragraph.picture for paragraph in paragraphs)
        if is_read or not drawn or any(len(fragment.text) > MAX_LABEL_CHARS for fragment in fragments):
            return paragraphs
        box = bounds([*drawn, *(fragment.box for fragment in fragments)]).grown(2)
        picture = part.sheet.picture(box, wrapped_text(fragments))
        return [Paragraph("", page=part.label, picture=picture, areas=[part.sheet.area(box)])]

    def _callouts(self, page: Page, blocks: list[TextBlock]) -> list[Paragraph]:
        """The prose on a figure, as text too, since a phone shows the figure small."""
        lines: list[Line] = []
        for block in blocks:
            lines += self._flow(page, block.fragments, [], side_columns=False)[0]
        paragraphs = paragraphs_of(lines)
        if all(LIST_LABEL.match(paragraph.text) for paragraph in paragraphs):
            paragraphs.sort(key=lambda paragraph: paragraph.text.partition(" ")[0].zfill(5))
        for paragraph in paragraphs:
            paragraph.aside = True
        return paragraphs

    def _boxed_sidebars(self, page: Page, boxes: list[Box], insets: list[Inset]) -> list[Inset]:
        """The page's insets, once each sidebar has taken in the text and the insets within it."""
        whole_page = page.fragments
        boxed: list[tuple[Inset, bool]] = []
        for box in sorted(boxes, key=lambda box: box.area):
            within = [fragment for fragment in page.fragments if box.contains(fragment.box.grown(-2))]
            taken = set(within)
            others = [one for one in whole_page if one in taken or not box.contains(one.box.grown(-2))]
            if not sidebars.is_boxed_sidebar(box, within, others, self.body):
                continue
            page.fragments = [fragment for fragment in page.fragments if fragment not in taken]
            inner = [inset for inset in insets if box.contains(inset.box, slack=6)]
            if figure := _labelled_figure(page, box, within, inner):
                insets = [*(inset for inset in insets if inset not in inner), figure]
                continue
            lines, _ = self._flow(page, within, inner, side_columns=False)
            sidebar = Inset(box, paragraphs_of(lines))
            insets = [*(inset for inset in insets if inset not in inner), sidebar]
            boxed.append((sidebar, sidebars.is_note(within)))
        # On a page that is all boxes, such as a player aid, they are the text itself.
        assert page.sheet
        panels = [
            box for box in boxes if box.width < 0.7 * page.sheet.width or box.height < 0.7 * page.sheet.height
        ]
        unboxed = [one for one in page.fragments if not any(box.contains(one.box) for box in panels)]
        has_running_text = sidebars.length(unboxed) > 0.15 * sidebars.length(whole_page) or any(
            inset.paragraphs[0].rows for inset in insets if not any(box.holds(inset.box) for box in panels)
        )
        for sidebar, is_note in boxed:
            if is_note or has_running_text:
                self._set_aside(sidebar.paragraphs)
        return insets

    def _take_note(self, page: Page, note: list[Fragment]) -> Inset:
        page.fragments = [fragment for fragment in page.fragments if fragment not in note]
        paragraphs = paragraphs_of(self._flow(page, note, [], side_columns=False)[0])
        self._set_aside(paragraphs)
        return Inset(bounds(fragment.box for fragment in note), paragraphs)

    def _set_aside(self, paragraphs: list[Paragraph]) -> None:
        number = next(self.numbers)
        for paragraph in paragraphs:
            paragraph.aside, paragraph.sidebar = True, number

    def _body_size(self, fragments: list[Fragment]) -> float:
        """The book's, unless this page has much text in a larger type, which then marks no heading."""
        long_lines = Counter(fragment.size for fragment in fragments if len(fragment.text) > 40)
        return max([self.body.size, *(size for size, count in long_lines.items() if count >= 8)])

    def _flow(
        self, page: Page, fragments: list[Fragment], insets: list[Inset], side_columns: bool = True
    ) -> tuple[list[Line], list[Paragraph]]:
        """The fragments as lines in reading order, with the insets attached or else returned."""
        lines: list[Line] = []
        blocks = columns(with_hanging_numbers_joined(fragments))
        size = self._body_size(fragments)
        for block in blocks:
            number = next(self.numbers)
            own = [line_of(with_marked_label(row), page, number) for row in _rows_of(block)]
            mark_contents_lines(own)
            ends = sorted(line.right for line in own)
            margin = ends[len(ends) * 24 // 25]  # a few lines may stick out
            for line in own:
                line.margin = min(margin, free_up_to(line, insets))
                line.body_size = size
            narrow_margins(own)
            goes_on = bool(lines) and abs(lines[-1].size - sidebars.type_size(block)) < 0.2
            if side_columns and not goes_on and sidebars.is_side_column(block, blocks, self.body):
                sidebar = Inset(bounds(line.box for line in own), paragraphs_of(own))
                self._set_aside(sidebar.paragraphs)
                insets = [*insets, sidebar]
            else:
                lines += own
        return lines, attach_insets(insets, lines)
