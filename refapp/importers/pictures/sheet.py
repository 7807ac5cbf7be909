"""One picture or page of an aid, read as tables and passages of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PIL import Image

from refapp.importers.charts.words import names_dice
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures import doubts, pdf
from refapp.importers.pictures.cells import look_again
from refapp.importers.pictures.colours import check_colours
from refapp.importers.pictures.layout.grid import Cell, Grid, drop_margin, merge_ruled_cells
from refapp.importers.pictures.layout.headings import add_headings
from refapp.importers.pictures.layout.lines import is_roll, is_wordy, mostly, names_table, text_of
from refapp.importers.pictures.layout.lost_columns import add_lost_columns, is_piece
from refapp.importers.pictures.layout.neighbours import find_grids
from refapp.importers.pictures.layout.panels import panel_of, with_panels
from refapp.importers.pictures.layout.prose import Passage, find_passages, loose_figures, notes_under
from refapp.importers.pictures.leftovers import account_for_ink
from refapp.importers.pictures.pixels.phrases import SheetReader
from refapp.importers.pictures.pixels.straighten import Straightened, straighten
from refapp.importers.pictures.words import Line, Page, Word

MIN_NAMELESS_CELLS = 30  # an unread table with no title is named by its corner, unless it is this small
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


def read_sheet(picture: Image.Image, characters: Sequence[Word] = ()) -> Sheet | None:
    """None if it has no text. `characters` are those that a PDF states, with their places on the picture."""
    straight = straighten(np.asarray(picture), is_level=len(characters) >= MIN_TYPED_CHARACTERS)
    if straight is None:
        return None
    reader = SheetReader(straight.pixels)
    placed = [replace(character, box=straight.place(character.box)) for character in characters]
    page = with_panels(reader.read(pdf.typed_lines(placed, reader.unit)))
    tables = _tables(page)
    for table in tables:
        if not table.is_ruled:
            merge_ruled_cells(table, page)
        look_again(table, page, reader)
        drop_margin(table, page)
        account_for_ink(table, page, reader)
        doubts.check(table, page.letter_height)
        _tidy(table)
    free = _outside(tables, page)
    illegible = [
        table for table in tables if is_piece(table, free, page) or not doubts.is_legible(table, page)
    ]
    tables = [table for table in tables if table not in illegible]
    for upper, lower in pairwise(tables):
        _repeat_headings(upper, lower)
    passages = find_passages(_outside(tables, page), page)
    for table in tables:
        panel = panel_of(table.box, page)
        near = [passage for passage in passages if panel_of(passage.box, page) == panel]
        notes = notes_under(table.box, near, _others(table, tables), page)
        table.notes += [text for note in notes for text in (note.heading, *note.paragraphs) if text]
        check_colours(table, reader)
        table.surroundings += [line for note in notes for line in note.lines]
        passages = [passage for passage in passages if passage not in notes]
    unread = [*_unread_titles(tables, illegible, page), *loose_figures(free, page)]
    return Sheet(straight, tables, passages, list(dict.fromkeys(unread)))


def _unread_titles(tables: list[Grid], illegible: list[Grid], page: Page) -> list[str]:
    """Of the tables that were given up, and those that were never found under their titles."""
    alone = [
        phrase.text
        for phrase in [*page.phrases, *(Line((label,)) for label in page.side_labels)]
        if _TITLE.fullmatch(phrase.text)
        and phrase.box.height > 1.1 * page.letter_height
        and not any(bounds(cell.box for cell in table.cells).holds(phrase.box) for table in tables)
    ]
    large = [table for table in illegible if len(table.cells) >= MIN_NAMELESS_CELLS]
    corners = [
        table.rows[0][0].text for table in large if not table.title and is_wordy(table.rows[0][0].text)
    ]
    titles = dict.fromkeys([*(table.title for table in illegible), *corners, *alone])
    return [title for title in titles if title and not any(title in table.title for table in tables)]


def _tables(page: Page) -> list[Grid]:
    tables = find_grids(page)
    for table in tables:
        add_lost_columns(table, _outside(tables, page), page)
        add_headings(table, _outside(tables, page), _others(table, tables), page)
    # A list that speaks of no dice is a key to results, or numbered steps.
    return [table for table in tables if not table.is_list or _is_rolled(table)]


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


def _is_rolled(table: Grid) -> bool:
    return names_table(table.title) or any(map(names_dice, " ".join([table.title, *table.notes]).split()))


def _tidy(table: Grid) -> None:
    for cell in dict.fromkeys(table.rows[0]):
        cell.text = f"{text_of(cell.upper)} {cell.text}".strip()
        cell.text = re.sub(r"(?<=[a-z]{6})\.$", "", cell.text)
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
    if table.is_list:
        table.rows[0][0].text, table.rows[0][1].text = "Roll", "Result"
        for roll, result in table.rows[1:]:
            roll.text, result.text = roll.text.rstrip(":"), result.text.lstrip("= ")


def _outside(tables: list[Grid], page: Page) -> list[Line]:
    """The phrases that no table has taken, whole or in parts."""
    taken = [phrase for table in tables for phrase in table.phrases]
    words = {word for phrase in taken for word in phrase.words}
    return [phrase for phrase in page.phrases if phrase.words[0] not in words]


def _others(table: Grid, tables: list[Grid]) -> list[Box]:
    return [other.box for other in tables if other is not table]
