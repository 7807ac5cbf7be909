"""What a PDF draws: figures, icons, boxes and the lines of tables."""

import io
import textwrap

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

from refapp.importers.pictures import ocr
from refapp.importers.rulebooks.page_layout.model import Sheet, Type, Word
from refapp.importers.rulebooks.paragraphs import Icons
from refapp.importers.rulebooks.readers.pdf import fonts, unmapped
from tests.importers.rulebooks.books import import_rulebook, loaded, read_book

TEXT = (
    "A picket holds the ford until the column has crossed it, and then follows the column to the ridge, "
    "where it may rest for one turn before it goes on to the village."
)
TERRAIN = [["Terrain", "Cost", "Effect"], ["Ford", "2", "Halves the attack"], ["Ridge", "3", "None"]]


class Book(Canvas):
    """A page is written from the top down, by `y` in points from its top."""

    def __init__(self, path):
        super().__init__(str(path), pagesize=(600, 800))
        self.path = path

    def words(self, x, y, text, font="Times-Roman", size=10):
        self.setFont(font, size)
        self.drawString(x, 800 - y, text)
        return x + self.stringWidth(text, font, size)

    def prose(self, x, y, text=TEXT, font="Times-Roman"):
        for row, line in enumerate(textwrap.wrap(text, 56)):
            self.words(x, y + 12 * row, line, font)

    def rule(self, x, y, heading, text=TEXT):
        self.words(x, y, heading, "Times-Bold", 13)
        self.prose(x, y + 16, text)

    def picture(self, x, y, width, height):
        image = Image.new("RGB", (40, 40), "khaki")
        ImageDraw.Draw(image).ellipse((8, 8, 32, 32), "navy")
        self.drawImage(ImageReader(image), x, 800 - y - height, width, height)

    def shade(self, x, y, width, height):
        self.setFillGray(0.85)
        self.rect(x, 800 - y - height, width, height, stroke=0, fill=1)
        self.setFillGray(0)

    def table(self, x, y, rows, *style, widths=None):
        table = Table(rows, widths, style=[("FONT", (0, 0), (-1, -1), "Times-Roman", 10), *style])
        table.drawOn(self, x, 800 - y - table.wrapOn(self, 500, 700)[1])

    def sections(self):
        self.save()
        return {section.name: section for section in read_book(self.path).sections}

    def entries(self):
        self.save()
        self.draft = import_rulebook(self.path)
        return loaded(self.draft).game("mine").entries


GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path / "book.pdf")
    book.rule(40, 60, "1.1 Fords")
    return book


def tables(section):
    return [[list(row) for row in paragraph.rows] for paragraph in section.body if paragraph.rows]


def test_a_figure_takes_its_labels_and_the_entry_knows_its_place(book):
    book.picture(120, 140, 60, 60)
    for x, y, label in [(70, 160, "Strength"), (186, 160, "Speed"), (70, 190, "Size"), (186, 190, "Nation")]:
        book.words(x + 10 * (x < 100), y, label, "Helvetica", 8)
    book.rule(40, 240, "1.2 Roads")
    fords = book.entries()["1-1-fords"]
    text, figure = fords.text.split("\n\n")
    assert text == TEXT
    assert figure.startswith("![Figure on page 1: Strength Speed Size Nation](pictures/book-")
    assert fords.picture_text == "Strength Speed Size Nation"
    (picture,) = [data for name, data in book.draft.files.items() if name.startswith("pictures/")]
    assert Image.open(io.BytesIO(picture)).width > 300
    assert book.draft.files["sources/book.pdf"] == book.path.read_bytes()
    places = [
        (area.sheet, round(area.top * 800, -1), round(area.bottom * 800, -1)) for area in fords.source.areas
    ]
    assert places == [(1, 50, 100), (1, 140, 200)]


def test_backgrounds_and_borders_are_left_out(tmp_path):
    book = Book(tmp_path / "book.pdf")
    for page, place in enumerate(("Fords", "Roads", "Ridges"), 1):
        book.picture(0, 0, 600, 800)
        book.picture(250, 730, 100, 30)
        book.rule(40, 60 + 40 * page, f"1.{page} {place}")
        book.showPage()
    assert [entry.text for entry in book.entries().values()] == [TEXT] * 3


def test_an_icon_stays_within_its_line(book):
    end = book.words(40, 130, "Each ford that is marked with this sign")
    book.picture(end + 3, 121, 11, 11)
    book.words(end + 17, 130, "is deep.")
    assert "this sign ![icon](pictures/book-" in book.entries()["1-1-fords"].text


@pytest.mark.parametrize(
    ("face", "width", "is_icon"), [("Factions", 11, True), ("Gear Icons", 6, True), ("Gothic", 7, False)]
)
def test_the_letters_of_an_icon_font_become_icons(face, width, is_icon):
    words = []
    for row in range(3):
        words += [
            Word("Spend", 0, 25, 12 * row, Type("Times", 10)),
            Word("M", 28, 28 + width, 12 * row, Type(face, 10)),
        ]
    icons = Icons()
    fonts.replace_icons([(Sheet(1, 600, 800), words)], fonts.icon_faces(words), icons)
    assert {word.text for word in words} == {"Spend", *(icons.pictures if is_icon else "M")}


def test_bold_italics_and_struck_out_words_are_kept(book):
    end = book.words(40, 130, "A wagon may ")
    end = book.words(end, 130, "not", "Times-Italic")
    end = book.words(end, 130, " cross, and pays ")
    start, end = end, book.words(end, 130, "three")
    book.line(start, 673, end, 673)
    end = book.words(end, 130, " two", "Times-Bold")
    book.words(end, 130, ".")
    text = book.entries()["1-1-fords"].text
    assert text.endswith("A wagon may *not* cross, and pays [struck out: three] **two**.")


def test_a_page_of_examples_does_not_cut_a_rule(book):
    book.prose(
        40,
        740,
        "A column that is turned back must go home by the road on which it came, and may not rest on the",
    )
    book.showPage()
    book.shade(30, 50, 270, 300)
    book.words(40, 66, "Example of a Crossing", "Times-Bold")
    book.prose(40, 80, " ".join([TEXT] * 5), "Times-Italic")
    book.showPage()
    book.prose(40, 60, "way there. It then disbands.")
    sections = book.sections()
    assert sections["1.1"].body[-1].text.endswith("may not rest on the way there. It then disbands.")
    assert sections["1.1"].children == [sections["Example of a Crossing"]]


def test_a_shaded_note_is_quoted(book):
    book.shade(36, 130, 250, 48)
    book.prose(40, 144, TEXT.replace("picket", "wagon"))
    book.prose(40, 200)
    assert [block[:9] for block in book.entries()["1-1-fords"].text.split("\n\n")] == [
        "A picket ",
        "> A wagon",
        "A picket ",
    ]


def test_rules_in_a_frame_stay_in_their_sequence(book):
    book.rect(30, 440, 280, 220)
    book.prose(40, 160, "Example: " + TEXT)
    book.rule(40, 220, "1.2 Roads")
    book.rule(40, 400, "1.3 Ridges")
    assert list(book.sections()) == ["1.1", "1.2", "1.3"]


def test_a_box_of_optional_rules_is_a_chapter_of_its_own(book):
    book.rect(30, 550, 270, 100)
    book.words(40, 166, "Optional Rules", "Times-Bold", 12)
    end = book.words(40, 184, "(1.1) Floods: ", "Times-Bold")
    book.words(end, 184, "In spring, no ford may be crossed.")
    book.prose(40, 196)
    book.prose(40, 280, "A picket is relieved at dawn, by any other unit of its side that is at the ford.")
    book.rule(40, 330, "1.2 Roads")
    entries = book.entries()
    assert {id: entry.optional for id, entry in entries.items()} == {
        "1-1-fords": False,
        "1-2-roads": False,
        "optional-rules": True,
        "1-1-floods": True,
    }
    assert "relieved at dawn" in entries["1-1-fords"].text


def test_ruled_cells_may_wrap_and_merge(book):
    rows = [
        ["Terrain Effects", "", ""],
        ["Terrain", "Cost", "Effect"],
        ["Ford", "2", "Halves the attack\nof all wagons"],
        ["Deep\nford", "", "None"],
        ["Lake", "No unit may enter", ""],
    ]
    book.table(
        40, 130, rows, GRID, ("SPAN", (0, 0), (2, 0)), ("SPAN", (1, 2), (1, 3)), ("SPAN", (1, 4), (2, 4))
    )
    fords = book.sections()["1.1"]
    assert fords.body[1].text == "Terrain Effects"
    assert tables(fords) == [
        [
            ["Terrain", "Cost", "Effect"],
            ["Ford", "2", "Halves the attack of all wagons"],
            ["Deep ford", "2", "None"],
            ["Lake", "No unit may enter", "No unit may enter"],
        ]
    ]


@pytest.mark.parametrize(
    "style",
    [
        [GRID],
        [("BOX", (0, 0), (-1, -1), 0.5, "black"), ("LINEAFTER", (0, 0), (-1, -1), 0.5, "black")],
        [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
        [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])],
        [],
    ],
    ids=["grid", "uprights", "levels", "stripes", "bare"],
)
def test_a_table_is_the_same_however_it_is_ruled(book, style):
    book.table(40, 130, TERRAIN, *style)
    book.rule(40, 240, "1.2 Roads")
    assert tables(book.sections()["1.1"]) == [TERRAIN]


def test_turned_headings_stand_over_their_columns(book):
    book.words(40, 180, "Terrain")
    for x, heading in ((110, "Foot"), (150, "Horse")):
        book.saveState()
        book.transform(0, 1, -1, 0, x + 6, 620)
        book.drawString(0, 0, heading)
        book.restoreState()
    for y, row in ((196, ("Ford", "2", "3")), (210, ("Ridge", "3", "5"))):
        for x, cell in zip((40, 110, 150), row, strict=True):
            book.words(x, y, cell)
    assert tables(book.sections()["1.1"]) == [
        [["Terrain", "Foot", "Horse"], ["Ford", "2", "3"], ["Ridge", "3", "5"]]
    ]


def test_a_table_may_lie_sideways_on_an_upright_page(book):
    book.saveState()
    book.transform(0, 1, -1, 0, 900, 200)
    book.table(40, 0, TERRAIN, GRID)
    book.restoreState()
    assert tables(book.sections()["1.1"]) == [TERRAIN]


def test_a_table_that_is_not_clear_is_a_picture_and_is_reported(book):
    rows = [["Ford", "2", "2", "3"], ["Ridge", "1", "4", "4"], ["Road", "1", "1", "2"]]
    book.table(40, 130, rows)  # its headings are lost
    text = book.entries()["1-1-fords"].text
    assert "|" not in text
    assert "![Table on page 1: Ford 2 2 3" in text
    assert [(note.page, note.entry) for note in book.draft.notes] == [("1", "1-1-fords")]


def test_a_table_of_rolls_with_no_heading_row_keeps_its_first_row_and_gives_a_calculator(book):
    book.words(40, 130, "To find how deep the water is that day, roll one die:")
    book.table(40, 140, [["1-2", "Shallow"], ["3-5", "Deep"], ["6", "In flood"]], widths=[50, 90])
    assert "|  |  |\n| --- | --- |\n| 1-2 | Shallow |" in book.entries()["1-1-fords"].text
    calculator = loaded(book.draft).game("mine").calculators["book-1-1-fords"]
    assert calculator.calculate({}, [4])["result"] == "Deep"


def test_lines_of_a_set_up_stay_apart_and_under_their_nation(book):
    book.words(40, 140, "Setting Up", "Times-Bold", 16)
    lines = [
        ("Northland", "Times-Bold"),
        ("Reserve Box: 1 corps and 2 pickets", "Times-Roman"),
        ("Weirford: 1 army", "Times-Roman"),
        ("Lake Front", "Times-BoldItalic"),
        ("Mere: 1 corps", "Times-Roman"),
        ("Southland", "Times-Bold"),
        ("Dunmore: 1 army", "Times-Roman"),
    ]
    for row, (text, font) in enumerate(lines):
        book.words(40, 160 + 12 * row, text, font)
    sections = book.sections()
    assert [paragraph.text for paragraph in sections["Northland"].body] == [lines[1][0], lines[2][0]]
    assert sections["Northland"].children == [sections["Lake Front"]]
    assert sections["Setting Up"].children == [sections["Northland"], sections["Southland"]]


def test_a_chapter_number_may_have_a_line_to_itself(tmp_path):
    book = Book(tmp_path / "book.pdf")
    for chapter, title in enumerate(("marching", "resting"), 1):
        book.words(140, 200 * chapter - 120, str(chapter), size=24)
        book.words(110, 200 * chapter - 96, title, size=14)
        book.rule(40, 200 * chapter - 60, f"{chapter}.1 Fords")
    assert [(name, section.title) for name, section in book.sections().items()] == [
        ("1", "Marching"),
        ("1.1", "Fords"),
        ("2", "Resting"),
        ("2.1", "Fords"),
    ]


def test_small_capitals_do_not_cut_a_paragraph(book):
    book.words(40, 140, "A picket that has fired twice is spent. The first time that")
    end = book.words(40, 152, "it fires, place a ")
    end = book.words(end, 152, "FIRED ONCE AT THE FORD MARKER", "Times-Bold", 7)
    book.words(40, 164, "on it. The second time, turn that marker to its other side.")
    assert (
        book.sections()["1.1"]
        .body[1]
        .text.endswith("FORD MARKER on it. The second time, turn that marker to its other side.")
    )


def test_letters_that_a_font_does_not_name_are_restored(monkeypatch):
    stored = "a ¿rst margLn\x1e reshu\u0d77e \u0a09"
    unnamed = {index for index, letter in enumerate(stored) if letter in "¿L\x1e\u0d77\u0a09"}
    monkeypatch.setattr(unmapped.raw, "FPDFText_HasUnicodeMapError", lambda _, index: int(index in unnamed))
    assert unmapped.with_unmapped_letters(stored, None) == "a ﬁrst margin; reshuﬄe \ufffd"


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra refapp[ocr]")
def test_headings_that_are_pictures_are_read(tmp_path):
    book = Book(tmp_path / "book.pdf")
    for rule in range(1, 9):
        heading = Image.new("RGB", (400, 60), "white")
        ImageDraw.Draw(heading).text((4, 0), f"1.{rule} Deep Fords", "black", ImageFont.load_default(48))
        book.drawImage(ImageReader(heading), 40, 800 - 80 * rule, 100, 15)
        book.prose(40, 80 * rule + 14)
    assert [(name, section.title) for name, section in book.sections().items()] == [
        (f"1.{rule}", "Deep Fords") for rule in range(1, 9)
    ]


@pytest.mark.parametrize("step", [15, 14])
def test_the_strips_of_a_picture_are_not_read_as_headings(tmp_path, monkeypatch, step):
    monkeypatch.setattr(ocr, "require", lambda: pytest.fail("OCR was started"))
    book = Book(tmp_path / "book.pdf")
    book.rule(40, 40, "1.1 Fords")
    for strip in range(9):
        book.picture(40, 120 + step * strip, 100, 15)
    book.prose(40, 265)
    assert list(book.sections()) == ["1.1"]


@pytest.fixture
def scan(book, tmp_path):
    import pypdfium2

    book.rule(40, 140, "1.2 Roads")
    book.save()
    with pypdfium2.PdfDocument(book.path) as printed:
        printed[0].render(scale=3, crop=(0, 580, 280, 0)).to_pil().save(tmp_path / "scan.pdf", resolution=216)
    return tmp_path / "scan.pdf"


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra refapp[ocr]")
def test_a_scan_is_read_and_says_so(scan):
    entries = loaded(import_rulebook(scan)).game("mine").entries
    assert [(entry.numbers, entry.text) for entry in entries.values()] == [(("1.1",), TEXT), (("1.2",), TEXT)]
    assert all("scan" in entry.doubts[0] for entry in entries.values())


def test_without_ocr_a_scan_is_refused_with_the_fix(scan, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.raises(ocr.ImportRefused, match=r"scan with no text.*refapp\[ocr\]"):
        import_rulebook(scan)


def test_a_wide_table_among_columns_keeps_its_rows(book):
    book.prose(320, 76)
    rows = [
        ["Die", *(f"{odds}-1" for odds in range(1, 9))],
        *([str(die), *["DR"] * 8] for die in range(1, 5)),
    ]
    book.table(40, 130, rows, widths=[56] * 9)
    for x in (40, 320):
        book.prose(x, 250, f"{TEXT} {TEXT}")
    assert tables(book.sections()["1.1"]) == [rows]


def test_one_shaded_row_does_not_join_the_others(book):
    rows = [["Roll", "Range", "Result"], *([str(roll), "2-3", "Leader hurt"] for roll in range(1, 6))]
    book.table(
        40,
        130,
        rows,
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"),
        ("BACKGROUND", (0, 3), (-1, 3), "lightgrey"),
    )
    assert tables(book.sections()["1.1"]) == [rows]


def test_a_table_that_is_stored_column_by_column_keeps_its_rows(book):
    rows = [
        ["Wealth code", "1", "2", "3"],
        *([str(10 * row), *(str(row + die) for die in range(3))] for row in range(1, 7)),
    ]
    for column in range(4):
        for row, cells in enumerate(rows):
            book.words(40 + 70 * column, 140 + 14 * row, cells[column])
    assert tables(book.sections()["1.1"]) == [rows]


def test_a_stacked_fraction_is_one_number(book):
    end = book.words(40, 140, "A wagon in a ford fights at ")
    book.words(end, 136, "1", size=7)
    book.line(end, 662.5, end + 4, 662.5)
    book.words(end, 143.5, "2", size=7)
    book.words(end + 7, 140, "of its strength.")
    assert book.sections()["1.1"].body[-1].text == "A wagon in a ford fights at 1/2 of its strength."
