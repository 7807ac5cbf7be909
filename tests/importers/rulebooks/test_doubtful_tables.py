"""A table that cannot be rebuilt with confidence is a picture, or plain text, and gives no calculator."""

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader

from refapp.importers.rulebooks.page_layout.tables.verify.wording import is_sound
from tests.importers.rulebooks.books import import_rulebook, read_book
from tests.importers.rulebooks.test_drawn_pages import GRID, Book, tables

ROLLS = [["Die", "Result"], ["1-2", "Rout"], ["3-4", "Hold"], ["5-6", "Rally"]]


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path / "book.pdf")
    book.rule(40, 60, "1.1 Fords")
    return book


def typed(book, rows, xs=(40, 140, 200, 260, 320), top=150):
    for index, row in enumerate(rows):
        for x, cell in zip(xs, row, strict=False):
            book.words(x, top + 14 * index, cell)


def only_picture(book):
    """The words and the place, in points, of the one picture that stands for the page's table."""
    body = [paragraph for section in book.sections().values() for paragraph in section.body]
    assert not [paragraph.rows for paragraph in body if paragraph.rows]
    (picture,) = [paragraph.picture for paragraph in body if paragraph.picture]
    assert picture.is_table
    _, left, top, right, bottom = picture.area
    return picture.words, (left * 600, top * 800, right * 600, bottom * 800)


@pytest.mark.parametrize(
    "rows",
    [
        [["A", "B", "A"], ["B", "A", "B"], ["C", "C", "C"]],
        [
            ["Unit", "Move", "Fire", "Notes"],
            ["Picket\nScout", "1\n2", "3\n4", "Slow"],
            ["Gun", "1", "6", "Far"],
            ["Cart", "3", "0", "None"],
        ],
        [["Order", "Effect"], ["Hold", "The picket stays if it is next to"], ["Run", "a ford."]],
        [["Unit", "Notes"], ["Picket (on", "Slow"], ["foot)", "Weak"]],
    ],
    ids=["a sketch of a map", "joined figures", "split sentence", "split brackets"],
)
def test_cells_that_cannot_be_right_are_a_picture(book, rows):
    book.table(40, 140, rows, GRID)
    words, _ = only_picture(book)
    assert rows[-1][0] in words


@pytest.mark.parametrize(
    "rows",
    [
        ROLLS,
        [["Players", "2", "3", "4"], ["Cards", "7", "7", "6"]],
        [["Die", "1-2", "1-1", "2-1"], ["1", "AE", "AE", "DR"], ["2", "AE", "DR", "DE"]],
        [["1", "the picket runs to the ridge"], ["2", "the picket holds the ford"]],
    ],
)
def test_plain_tables_are_sound(rows):
    assert is_sound(rows)


def ruled_backdrop(book, xs, ys):
    image = Image.new("L", (1200, 1600), "white")
    for x in xs:
        ImageDraw.Draw(image).line((2 * x, 2 * ys[0], 2 * x, 2 * ys[-1]), "black", 2)
    for y in ys:
        ImageDraw.Draw(image).line((2 * xs[0], 2 * y, 2 * xs[-1], 2 * y), "black", 2)
    book.drawImage(ImageReader(image), 0, 0, 600, 800)


def test_lines_in_a_background_picture_part_the_cells(tmp_path):
    book = Book(tmp_path / "book.pdf")
    ruled_backdrop(book, (35, 130, 300), (139, 153, 181, 209))
    book.rule(40, 60, "1.1 Fords")
    typed(
        book,
        [
            ["Order", "Effect"],
            ["Stand", "Lose"],
            ["Fast", "One Step"],
            ["Fall", "Move"],
            ["Back", "Two Hexes"],
        ],
    )
    rows = [["Order", "Effect"], ["Stand Fast", "Lose One Step"], ["Fall Back", "Move Two Hexes"]]
    assert tables(book.sections()["1.1"]) == [rows]


def test_a_table_that_a_scanner_read_is_one_picture_and_no_calculator(tmp_path):
    book = Book(tmp_path / "book.pdf")
    ruled_backdrop(book, (35, 130, 300), range(139, 196, 14))
    book.addLiteral("3 Tr")  # invisible text
    book.rule(40, 60, "1.1 Fords")
    typed(book, ROLLS)
    (fords,) = book.entries().values()
    assert "|" not in fords.text
    assert fords.picture_text == "Die Result 1-2 Rout 3-4 Hold 5-6 Rally"
    assert any(area.right * 600 > 295 for area in fords.source.areas)
    assert not [name for name in book.draft.files if name.startswith("calculators/")]
    assert "Tables shown as pictures" in str(book.draft.worth_a_look)


def test_a_background_that_pages_share_leaves_their_tables_alone(tmp_path):
    book = Book(tmp_path / "book.pdf")
    for number in (1, 2, 3):
        book.picture(0, 0, 600, 800)
        book.rule(40, 60 + 10 * number, f"1.{number} Fords")
        if number == 1:
            typed(book, ROLLS)
        book.showPage()
    assert tables(book.sections()["1.1"]) == [ROLLS]


def test_a_piece_of_a_table_is_shown_with_the_rest(book):
    typed(book, [["Die", "Ford", "Ridge"], ["1", "A", "B"], ["2", "B", "C"]])
    for x, cell in ((40, "3"), (90, "C"), (115, "or"), (140, "D"), (200, "D")):
        book.words(x, 192, cell, size=11)
    _, (_, top, _, bottom) = only_picture(book)
    assert top < 143 and bottom > 192


def test_a_heading_keeps_its_first_line(book):
    book.words(40, 138, "Number of")
    typed(book, [["pickets", "Turn"]])
    typed(book, [["4", "1"], ["4", "10"], ["5", "20"]], top=164)
    (table,) = tables(book.sections()["1.1"])
    assert [cell.split() for cell in table[0]] == [["Number", "of", "pickets"], ["Turn"]]


def test_widely_spaced_prose_is_no_table(book):
    book.words(40, 138, "A picket that has crossed the ford may then go on, under the")
    typed(
        book,
        [["rules for", "the roads", "and", "(5.4)."], ["Fords", "Roads", "Ridges:", "All"]],
        xs=(40, 100, 160, 240),
    )
    body = book.sections()["1.1"].body
    assert not any(paragraph.rows or paragraph.picture for paragraph in body)
    assert "rules for the roads" in " ".join(paragraph.text for paragraph in body)


def test_a_doubtful_table_with_no_page_is_plain_text(saved):
    pieces = [(40, 40, "<b>1.1 Markers</b>"), (40, 70, "These are the markers of the game.")]
    rows = [["Ford", "2", "2", "3"], ["Ridge", "1", "4", "4"], ["Road", "1", "1", "2"]]
    pieces += [(40 + 90 * x, 120 + 18 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    html = "".join(f'<p style="position:absolute;left:{x}px;top:{y}px">{text}</p>' for x, y, text in pieces)
    sheet = f'<div style="position:relative">{html}</div>'
    body = [one for section in read_book(saved("book.html", sheet)).sections for one in section.body]
    assert not any(paragraph.rows for paragraph in body)
    assert "Ford 2 2 3" in [paragraph.text for paragraph in body]
    assert "Tables shown as plain text" in str(import_rulebook(saved("book.html", sheet)).worth_a_look)


@pytest.mark.parametrize(
    "rows",
    [
        [["", "20", "2"], ["100", "10", "1"], ["000", "00", "0"]],
        [[str(die), "15", str(die), "16", str(die), "10", "2", "B", "Last light"] for die in (1, 2, 3)],
    ],
    ids=["a track", "results that have lost their headings"],
)
def test_bare_numbers_are_not_sound(rows):
    assert not is_sound(rows)


def test_headings_that_no_lines_part_are_not_run_together(book):
    rows = [["Card", "Ash", "Dun", "Fen"], *([f"Card {number}", "1/0", "2/1", "1/1"] for number in range(4))]
    wall = ("LINEAFTER", (0, 0), (0, 0), 0.5, "black")
    book.table(40, 140, rows, ("GRID", (0, 1), (-1, -1), 0.5, "black"), ("BOX", *GRID[1:]), wall)
    body = [paragraph for section in book.sections().values() for paragraph in section.body]
    assert not [paragraph for paragraph in body if paragraph.rows and "Dun" in paragraph.rows[0][1]]
