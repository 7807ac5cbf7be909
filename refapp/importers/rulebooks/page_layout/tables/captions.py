"""Tables that stand side by side. Read as lines, their titles would run together and lose their tables."""

from itertools import combinations, takewhile

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.numbers import opens_rule
from refapp.importers.rulebooks.page_layout.model import (
    Body,
    Fragment,
    Inset,
    Page,
    rows,
    text_of,
    wrapped_text,
)
from refapp.importers.rulebooks.page_layout.sidebars import length
from refapp.importers.rulebooks.page_layout.tables.text.cells import table_lines
from refapp.importers.rulebooks.paragraphs import (
    BOLD_LINE,
    LARGE_TYPE,
    Paragraph,
    could_be_title,
    ends_sentence,
)

# In ems.
MAX_TITLE_GAP = 2.5
MAX_NOTE_HEIGHT = 8  # a title and five lines
MAX_OVERHANG = 3  # of a title over the sides of a narrow table


def with_titles(tables: list[Inset], page: Page, body: Body) -> list[Inset]:
    """Each takes its title off the page. On a page of charts, those in one row are read from the left."""
    if not any(one.box.shared_height(other.box) > 0 for one, other in combinations(tables, 2)):
        return tables
    for inset in tables:
        note = _note_over(inset.box, page.fragments, body.size)
        under_title = bounds([inset.box, *(fragment.box for fragment in note)])
        if title := _title_over(under_title, page.fragments, body.size):
            assert page.sheet
            box = bounds(fragment.box for fragment in title + note)
            areas = [page.sheet.area(box)]
            prominence = max(BOLD_LINE, round(max(one.size for one in title) / body.size, 2))
            notes = [Paragraph(wrapped_text(note), page=page.label, areas=areas)] if note else []
            inset.paragraphs[:0] = [Paragraph(text_of(title), prominence, page.label, areas=areas), *notes]
            inset.box = bounds((inset.box, box))
            page.fragments = [fragment for fragment in page.fragments if fragment not in title + note]
    in_tables = sum(len(paragraph.words) for inset in tables for paragraph in inset.paragraphs)
    return _in_rows(tables, body.size) if in_tables > length(page.fragments) else tables


def _note_over(box: Box, fragments: list[Fragment], em: float) -> list[Fragment]:
    """A short paragraph that stands between a table and its title, which is in larger type."""
    column = box.grown(em)._replace(top=box.top - MAX_NOTE_HEIGHT * em, bottom=box.top)
    lines = rows([one for one in fragments if column.contains(one.box) and not one.rise])[::-1]
    note = list(takewhile(lambda line: line[0].size == lines[0][0].size, lines))
    is_under_title = len(note) < len(lines) and lines[len(note)][0].size > LARGE_TYPE * note[0][0].size
    is_note = (
        is_under_title
        and ends_sentence(text_of(note[0]))
        and box.top - note[0][0].baseline < MAX_TITLE_GAP * em
    )
    return [fragment for line in note for fragment in line] if is_note else []


def _title_over(box: Box, fragments: list[Fragment], em: float) -> list[Fragment]:
    reach = box._replace(top=box.top - MAX_TITLE_GAP * em, bottom=box.top)
    above = rows(
        [one for one in fragments if reach.overlaps(one.box) and one.box.y < box.top and not one.rise]
    )
    line = [one for one in above[-1] if box.left < one.box.x < box.right] if above else []
    if not line or not all(
        box.left - MAX_OVERHANG * em < one.left < one.right < box.right + MAX_OVERHANG * em for one in line
    ):
        return []
    text = text_of(line)
    if len(table_lines([line])[0].cells) > 2:
        return []  # the last row of the table above
    return line if could_be_title(text) and not ends_sentence(text) and not opens_rule(text) else []


def _in_rows(tables: list[Inset], em: float) -> list[Inset]:
    found: list[list[Inset]] = []
    for inset in sorted(tables, key=lambda inset: inset.box.top):
        if found and inset.box.top - found[-1][0].box.top < MAX_TITLE_GAP * em:
            found[-1].append(inset)
        else:
            found.append([inset])
    ordered = (sorted(row, key=lambda inset: inset.box.left) for row in found)
    return [
        Inset(bounds(inset.box for inset in row), [one for inset in row for one in inset.paragraphs])
        for row in ordered
    ]
