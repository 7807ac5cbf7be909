"""One picture or page of an aid, read as tables and passages of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PIL import Image, ImageStat

from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures import doubts, pdf
from refapp.importers.pictures.cells import look_again
from refapp.importers.pictures.colours import check_colours
from refapp.importers.pictures.layout.edges import is_piece
from refapp.importers.pictures.layout.grid import Cell, Grid
from refapp.importers.pictures.layout.lines import has_digit, is_roll, is_wordy, mostly, names_table, text_of
from refapp.importers.pictures.layout.margins import add_side_labels, drop_margin
from refapp.importers.pictures.layout.panels import panel_of, with_panels
from refapp.importers.pictures.layout.prose import Passage, find_passages, loose_figures, notes_under
from refapp.importers.pictures.layout.tables import find_tables, is_rolled, outside
from refapp.importers.pictures.leftovers import account_for_ink
from refapp.importers.pictures.pixels.phrases import SheetReader
from refapp.importers.pictures.pixels.straighten import Straightened, straighten
from refapp.importers.pictures.words import Line, Page, Word

MIN_NAMELESS_FIGURES = 8  # with fewer and no title, what was not read may be no table at all
MIN_SIDEWAYS_LABELS = 3  # of a table with no title; fewer are the labels of a drawing
MAX_SIDEWAYS_GAP = 5  # in letter heights, between the rows of such a table
MIN_TYPED_CHARACTERS = 40  # a page with as many is no scan, and so is level


_TITLE = re.compile(r"(?:[^a-z\s]\S* ){1,6}(?:Table|Chart|Effects|TABLE|CHART|EFFECTS)")
_WHOLE_DICE = [
    [str(roll) for roll in range(low, high + 1)] for low, high in ((1, 6), (2, 12), (0, 9), (1, 10))
]


@dataclass(frozen=True)
class Sheet:
    """Its boxes are places on `straight`."""

    straight: Straightened
    tables: list[Grid]
    passages: list[Passage]
    unread: list[str]  # the titles of tables that are left to the picture
    sideways: Box | None  # around the text that is printed on its side, if there is enough for a table


def read_sheet(picture: Image.Image, characters: Sequence[Word] = ()) -> Sheet | None:
    """None if it has no text. `characters` are those that a PDF states, with their places on the picture."""
    straight = straighten(np.asarray(picture), is_level=len(characters) >= MIN_TYPED_CHARACTERS)
    if straight is None:
        return None
    reader = SheetReader(straight.pixels)
    placed = [replace(character, box=straight.place(character.box)) for character in characters]
    page = with_panels(reader.read(pdf.typed_lines(placed, reader.unit)))
    tables = find_tables(page)
    for table in tables:
        look_again(table, page, reader)
        drop_margin(table, page)
        account_for_ink(table, page, reader)
        doubts.check(table, page.letter_height)
        _tidy(table)
        add_side_labels(table, page)
    free = outside(tables, page)
    illegible = [
        table for table in tables if is_piece(table, free, page) or not doubts.is_legible(table, page)
    ]
    tables = [table for table in tables if table not in illegible]
    for upper, lower in pairwise(tables):
        _repeat_headings(upper, lower)
    passages = find_passages(outside(tables, page), page)
    for table in tables:
        panel = panel_of(table.box, page)
        near = [passage for passage in passages if panel_of(passage.box, page) == panel]
        notes = notes_under(table.box, near, _others(table, tables), page)
        table.notes += [text for note in notes for text in (note.heading, *note.paragraphs) if text]
        check_colours(table, reader)
        table.surroundings += [line for note in notes for line in note.lines]
        passages = [passage for passage in passages if passage not in notes]
    unread = [*_unread_titles(tables, illegible, page), *loose_figures(free, page)]
    return Sheet(straight, tables, passages, list(dict.fromkeys(unread)), _sideways(tables, illegible, page))


def read_sideways(picture: Image.Image, sheet: Sheet) -> Sheet | None:
    """The tables that are printed on their side. With the rest of the picture blank, it is turned."""
    if sheet.sideways is None:
        return None
    left, top, right, bottom = map(
        round, sheet.straight.original_place(sheet.sideways).clipped(Box(0, 0, *picture.size))
    )
    part = picture.crop((left, top, right, bottom))
    alone = Image.new("RGB", picture.size, tuple(ImageStat.Stat(part).median))
    alone.paste(part, (left, top))
    turned = read_sheet(alone)
    return turned if turned and turned.tables else None


def _sideways(tables: list[Grid], illegible: list[Grid], page: Page) -> Box | None:
    """Figures on their side are read as stray signs, so the place of the words is widened over those."""
    reach = MAX_SIDEWAYS_GAP * page.letter_height
    upright = [table.place.grown(reach) for table in tables]
    labels = [label for label in page.side_labels if not any(box.holds(label.box) for box in upright)]
    if len(labels) < MIN_SIDEWAYS_LABELS and not any(names_table(label.text) for label in labels):
        return None
    place = bounds(label.box for label in labels)
    signs = [phrase.box for phrase in outside(tables, page) if not is_wordy(phrase.text)]
    others = [*signs, *page.icons, *(table.place for table in illegible)]
    while near := [box for box in others if place.grown(reach).overlaps(box) and not place.contains(box)]:
        place = bounds([place, *near])
    return place.grown(reach / 2)


def _unread_titles(tables: list[Grid], illegible: list[Grid], page: Page) -> list[str]:
    """Of the tables that were given up, and those that were never found under their titles."""
    alone = [
        phrase.text
        for phrase in [*page.phrases, *(Line((label,)) for label in page.side_labels)]
        if _TITLE.fullmatch(phrase.text)
        and phrase.box.height > 1.1 * page.letter_height
        and not any(table.place.holds(phrase.box) for table in tables)
    ]
    large = [table for table in illegible if table.title or _has_figures(table)]
    titles = dict.fromkeys([*map(_name, large), *alone])
    return [title for title in titles if title and not any(title in table.title for table in tables)]


def _has_figures(table: Grid) -> bool:
    """As the labels around a drawing, or prose in columns, have not."""
    return (
        sum(has_digit(cell.text) and not cell.is_doubtful for cell in set(table.cells))
        >= MIN_NAMELESS_FIGURES
    )


def _name(table: Grid) -> str:
    """Its title, or else its first words."""
    return table.title or next((cell.text for cell in table.cells if is_wordy(cell.text)), "")


def _repeat_headings(upper: Grid, lower: Grid) -> None:
    """The later parts of a long table, such as its hexsides, have a title but no headings of their own."""
    if len(upper.columns) != len(lower.columns) or len(lower.columns) < 4:
        return
    is_in_line = all(a.shared_width(b) > 0 for a, b in zip(upper.columns, lower.columns, strict=True))
    known = [{row[at].text for row in upper.rows[1:] + lower.rows[1:]} for at in range(len(lower.columns))]
    has_no_headings = mostly(cell.text in texts for cell, texts in zip(lower.rows[0], known, strict=True))
    if is_in_line and has_no_headings and all(is_wordy(cell.text) for cell in upper.rows[0][1:]):
        lower.rows.insert(
            0, [Cell(cell.box, text=cell.text, is_doubtful=cell.is_doubtful) for cell in upper.rows[0]]
        )
        lower.caption = ""


def _tidy(table: Grid) -> None:
    for cell in dict.fromkeys(table.rows[0]):
        cell.text = f"{text_of(cell.upper)} {cell.text}".strip()
        cell.text = re.sub(r"(?<=[a-z]{6})\.$", "", cell.text)
    for cell in table.cells:
        if _is_split_diagonally(cell):
            cell.text, cell.is_doubtful = " / ".join(phrase.text for phrase in cell.phrases), True
    corner, *headings = table.rows[0]
    if not corner.text and [row[0].text for row in table.rows[1:]] in _WHOLE_DICE and len(headings) > 1:
        corner.text = "Roll"  # the word may be a picture of a die
    if (
        is_roll(corner.text)
        and len(headings) > 1
        and is_wordy(headings[-1].text)
        and all(is_roll(cell.text) for cell in headings[:-1])
    ):
        table.rows = [[row[-1], *row[:-1]] for row in table.rows]  # the rows are named at their right
    if table.is_list and is_rolled(table):
        table.rows[0][0].text, table.rows[0][1].text = "Roll", "Result"
        for _, result in table.rows[1:]:
            result.text = result.text.lstrip("= ")


def _is_split_diagonally(cell: Cell) -> bool:
    """One result at its upper left and another at its lower right. Only the sheet's key says which counts."""
    if len(cell.phrases) != 2 or is_wordy(cell.text) or "-" in cell.text.split():
        return False
    upper, lower = (phrase.box for phrase in cell.phrases)
    return lower.top > upper.y and lower.left > upper.right - 0.2 * upper.width


def _others(table: Grid, tables: list[Grid]) -> list[Box]:
    return [other.box for other in tables if other is not table]
