"""Every rebuilt table is held against its page: it is whole, or else it is no table."""

import pytest

from refapp.importers.geometry import Box, bounds
from refapp.importers.rulebooks.page_layout.fragments import fragment_of
from refapp.importers.rulebooks.page_layout.model import Drawing, Page, Shape, Sheet, Type, Word, wrapped_text
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.verify import is_verified
from tests.importers.rulebooks.books import read_book
from tests.importers.rulebooks.test_drawn_pages import GRID, Book
from tests.importers.rulebooks.test_tables import BOLD_HEADINGS, STRIPES, UPRIGHTS, found, typed

ROWS = [
    ["Picket", "Slow", "Weak"],
    ["Wagon", "Slow", "None"],
    ["Scout", "Fast", "Fair"],
    ["Gun", "Slow", "Far"],
]
XS = (40, 140, 240)


def printed(text, x, y):
    words = []
    for word in text.split(" "):
        if word:
            words.append(Word(word, x, x + 5 * len(word), y, Type("Times", 10), index=1000 * y + x))
        x += 5 * len(word) + 2
    return fragment_of(words)


def plain_cells():
    return [
        [[printed(text, x, 100 + 14 * at)] for text, x in zip(row, XS, strict=True)]
        for at, row in enumerate(ROWS)
    ]


def verified(cells, others=(), drawings=()):
    fragments = [one for row in cells for cell in row for one in cell]
    rows = [[wrapped_text(cell) if cell else "" for cell in row] for row in cells]
    table = PageTable(bounds(one.box for one in fragments), rows, cells, fragments, is_ruled=False)
    return is_verified(table, Page("1", [*fragments, *others], list(drawings), Sheet(1, 600, 800)))


def test_a_table_under_its_title_and_between_lines_passes():
    lines = [Drawing(Shape.RULING, Box(35, y, 280, y)) for y in (90, 104, 146)]
    assert verified(
        plain_cells(), [printed("The units that may cross a ford in the dry season", 40, 84)], lines
    )


@pytest.mark.parametrize(
    "others",
    [
        [("lost", 90, 114)],
        [("Cart", 40, 156), ("Slow", 140, 156), ("None", 240, 156)],
        [("and wide", 240, 153)],
        [("Crew", 50, 153)],
    ],
    ids=["a word within it", "another row", "the rest of a value", "the rest of a label"],
)
def test_words_that_are_left_out_fail_it(others):
    assert not verified(plain_cells(), [printed(*other) for other in others])


@pytest.mark.parametrize(
    "drawings",
    [
        [(Shape.RULING, Box(55, 88, 55, 104))],
        [(Shape.RULING, Box(150, 102, 150, 108))],
        [(Shape.IMAGE, Box(190, 105, 202, 117))],
    ],
    ids=["a line through a word", "a branch of a tree", "a picture in no cell"],
)
def test_drawings_that_it_does_not_explain_fail_it(drawings):
    assert not verified(plain_cells(), drawings=[Drawing(*drawing) for drawing in drawings])


def test_rows_that_are_joined_across_a_line_or_a_space_fail_it():
    first, second, third, last = plain_cells()
    joined = [above + below for above, below in zip(first, second, strict=True)]
    assert verified([joined, third, last])
    assert not verified([joined, third, last], drawings=[Drawing(Shape.RULING, Box(30, 104, 280, 104))])
    spaced = [above + below for above, below in zip(second, last, strict=True)]
    assert not verified([first, spaced])


def test_columns_that_are_joined_across_a_gap_fail_it():
    assert not verified([[label, speed + attack] for label, speed, attack in plain_cells()])


def test_a_phrase_that_is_cut_between_two_columns_fails_it():
    cells = plain_cells()
    cells[1][:2] = [printed("Heavy wagon of", 40, 114)], [printed("Dunmore", 106, 114)]
    assert not verified(cells)


def test_a_last_cell_that_stops_in_mid_sentence_fails_it():
    cells = plain_cells()
    cells[-1][-1] = [printed("Far, if next to", 240, 142)]
    assert not verified(cells)


def test_two_striped_tables_side_by_side_fail_it():
    cells = [[*row, [printed("Ash", 340, 100 + 14 * at)]] for at, row in enumerate(plain_cells())]
    stripes = [Drawing(Shape.FILL, Box(left, 105, left + 190, 118)) for left in (35, 235)]
    assert verified(cells)
    assert not verified(cells, drawings=stripes)


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path / "book.pdf")
    book.rule(40, 60, "1.1 Fords")
    return book


def test_a_list_in_columns_is_a_list(book):
    typed(book, [["Ash (2)", "Mere (4)"], ["Dun (1)", "Tor (3)"], ["Fen (5)", "Weir (6)"]], (40, 120))
    items = [paragraph.text for paragraph in book.sections()["1.1"].body if paragraph.depth]
    assert items == ["Ash (2)", "Dun (1)", "Fen (5)", "Mere (4)", "Tor (3)", "Weir (6)"]


def test_lettered_headings_are_no_table(book):
    for at, (letter, title) in enumerate([("D", "Special Fords"), ("E", "Units"), ("F", "Questions")]):
        book.words(40, 160 + 34 * at, letter, "Times-Bold", 14)
        book.words(68, 160 + 34 * at, title, "Times-Bold", 14)
    assert found(book) == []


def test_the_upper_line_of_some_headings_joins_them(book):
    typed(book, [["Adjusted"], ["Die Roll", "Result"]], (40, 140), font="Times-Bold")
    typed(book, [["1-2", "Rout"], ["3-4", "Hold"], ["5-6", "Rally"]], (40, 140), top=176)
    ((headings, *_),) = found(book)
    assert headings == ["Adjusted Die Roll", "Result"]


def test_a_row_whose_roll_fills_its_column_is_kept(book):
    book.words(40, 137, "1, 2, 3 The picket is alone.")
    typed(book, [["4", "It has one friend."], ["5", "It has two."], ["6", "It leads a band."]], (40, 67.5))
    assert found(book)[0][0] == ["1, 2, 3", "The picket is alone."]


def test_a_title_in_the_frame_parts_tables_with_other_columns(book):
    top = [["Die", "Dry", "Wet"], ["1", "A", "B"], ["2", "B", "C"]]
    rows = [*top, ["Snow", "", ""], ["1-3", "Deep", ""], ["4-6", "Thin", ""]]
    spans = [("SPAN", (0, 3), (-1, 3)), ("SPAN", (1, 4), (-1, 4)), ("SPAN", (1, 5), (-1, 5))]
    book.table(40, 130, rows, GRID, BOLD_HEADINGS, *spans)
    assert found(book) == [top, [["1-3", "Deep"], ["4-6", "Thin"]]]


def test_a_typed_table_keeps_its_headings_and_groups_over_blank_lines(saved):
    text = "1.1 Fords\n\nRoll for each.\n\nDie     Dry     Wet\n\n"
    groups = [[f"{die}       AE      DR" for die in dice] for dice in ("123", "456")]
    sections = read_book(saved("book.txt", text + "\n\n".join(map("\n".join, groups)))).sections
    (rows,) = [paragraph.rows for section in sections for paragraph in section.body if paragraph.rows]
    assert [row[0] for row in rows] == ["Die", *"123456"]


@pytest.mark.parametrize("style", [[], [STRIPES], UPRIGHTS], ids=str)
def test_a_label_that_is_centred_beside_several_rows_stands_in_each(book, style):
    rows = [["Side", "Unit", "Cost"], ["North", "Picket", "2"], ["North", "Wagon", "4"]]
    rows += [["South", "Scout", "1"], ["South", "Gun", "6"], ["South", "Cart", "3"]]
    spans = [("SPAN", (0, 1), (0, 2)), ("SPAN", (0, 3), (0, 5)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    book.table(40, 130, rows, BOLD_HEADINGS, *spans, *style)
    assert found(book) == [rows]


def test_a_remark_alone_among_results_stands_for_all_of_them(book):
    typed(book, [["Terrain", "Foot", "Horse"]], (40, 140, 240), top=137, font="Times-Bold")
    typed(
        book, [["Ford", "2", "3"], ["Mere", "Barred"], ["Road", "1", "1"], ["Tor", "3", "4"]], (40, 140, 240)
    )
    assert ["Mere", "Barred", "Barred"] in found(book)[0]


def test_paragraphs_that_start_with_a_title_are_no_table(book):
    for at, title in enumerate(["Purpose", "Use", "Process"]):
        end = book.words(40, 150 + 24 * at, title, "Times-Bold")
        book.words(end + 11, 150 + 24 * at, "The picket holds the ford until dusk.")
    assert found(book) == []


def test_a_second_column_within_ruled_cells_is_not_shuffled_into_the_first(book):
    book.table(40, 130, [["Ford", "\n\n"], ["Ridge", "\n\n"]], GRID, widths=[60, 300])
    for top, remark in ((145, "guns are halved"), (187, "all wagons must stop here")):
        typed(book, [["Yes", remark], ["Yes, by road"], ["No"]], (110, 250), top=top)
    assert found(book) == []


def test_figures_keep_their_hyphens_and_gain_no_spaces(book):
    book.words(40, 150, "A roll of 1\xad3 costs", "Helvetica")
    for at, digit in enumerate("1100"):
        book.words(130 + 7.35 * at, 150, digit, "Courier")
    assert "1-3 costs 1100" in book.sections()["1.1"].body[-1].text


def test_lists_that_end_together_after_rows_of_dots_are_a_table(book):
    rows = [["Tile", "Upgrades"], ["14 (3)", "63"], ["16 (1)", "43, 70"], ["23 (3)", "41, 43, 45, 47"]]
    for at, (tile, upgrades) in enumerate(rows):
        font = "Times-Roman" if at else "Times-Bold"
        start = 200 - book.stringWidth(upgrades, font, 10)
        end = book.words(40, 150 + 13 * at, tile, font)
        book.words(end + 2, 150 + 13 * at, "." * int((start - end - 4) / 2.5) if at else "")
        book.words(start, 150 + 13 * at, upgrades, font)
    assert found(book) == [rows]


def test_headings_at_the_top_of_several_pages_are_no_running_head(tmp_path):
    book = Book(tmp_path / "book.pdf")
    for number in range(1, 5):
        rows = [
            ["Terrain", "Foot", "Horse"],
            *([f"{name} {number}", "2", "3"] for name in ("Ford", "Tor", "Ash")),
        ]
        book.table(40, 30, rows, BOLD_HEADINGS)
        book.rule(40, 130 + 20 * number, f"1.{number} Fords")
        book.showPage()
    assert [table[0] for table in found(book)] == [["Terrain", "Foot", "Horse"]] * 4


def test_the_items_that_a_term_lists_are_no_terms(saved):
    terms = "<p><b>Ash:</b> A ford.</p><p><b>Dun:</b> A ridge.</p><p><b>Seats:</b> Each side has one:</p>"
    items = "<ul><li><b>North:</b> Weirford</li><li><b>South:</b> Dunmore</li></ul>"
    sections = read_book(saved("book.html", f"<h1>Glossary</h1>{terms}{items}")).sections
    assert [section.title for section in sections if section.kind == "glossary"] == ["Ash", "Dun", "Seats"]


def test_a_table_at_the_top_of_the_second_column_follows_the_first(tmp_path):
    book = Book(tmp_path / "book.pdf")
    book.words(235, 60, "SCENARIOS OF WAR", "Times-Bold", 18)
    for at in range(4):
        book.rule(40, 100 + 100 * at, f"1.{at + 1} Fords")
        book.rule(320, 200 + 100 * at, f"1.{at + 5} Ridges")
    book.table(320, 90, [["Unit", "Speed", "Attack"], *ROWS], GRID)
    assert [name for name, section in book.sections().items() if any(one.rows for one in section.body)] == [
        "1.4"
    ]


def test_ruled_tables_that_share_a_frame_side_by_side_are_not_fused(book):
    rows = [
        ["Wagon", "VP", "", "Gun", "VP"],
        ["Lost", "-1", "", "Taken", "2"],
        ["Safe", "3", "", "Spiked", "1"],
    ]
    book.table(40, 130, rows, GRID, BOLD_HEADINGS, ("SPAN", (2, 0), (2, -1)))
    assert found(book) == []


def test_narrow_justified_prose_is_no_table(book):
    for at, line in enumerate(["Wagons never cross", "marshland, fords nor", "any Tor until nightfall"]):
        words = line.split()
        space = (130 - book.stringWidth("".join(words), "Times-Roman", 10)) / (len(words) - 1)
        x = 40
        for word in words:
            x = book.words(x, 150 + 12 * at, word) + space
    assert found(book) == []


def test_a_key_and_a_table_under_two_titles_are_not_fused(book):
    rows = [["Key", "", "Fords", "", ""], ["A", "All wagons are lost", "Die", "1-3", "4-6"]]
    rows += [["B", "The guns are bogged", "Dry", "A", "B"]]
    book.table(40, 130, rows, GRID, ("SPAN", (0, 0), (1, 0)), ("SPAN", (2, 0), (-1, 0)))
    assert found(book) == []


def test_the_letters_of_a_key_do_not_share_one_row(book):
    rows = [["Die", "1-3", "4-6"], ["Dry", "a.", "b."], ["a.\nb.", "All are lost;\nAll are bogged", ""]]
    book.table(40, 130, rows, GRID, ("SPAN", (1, 2), (2, 2)))
    assert not any("a. b." in row for table in found(book) for row in table)


def test_the_title_of_a_group_does_not_part_the_rows_from_their_headings(book):
    rows = [["Die", "1-2", "3-4", "5-6"], ["On foot", "", "", ""], ["Picket", *"ABC"], ["Scout", *"BCD"]]
    book.table(40, 130, rows, GRID, ("SPAN", (0, 1), (-1, 1)), ("FONT", (0, 2), (-1, -1), "Times-Bold", 10))
    assert found(book) == [rows]


def test_rolls_under_their_caption_are_headings_beside_a_long_label(book):
    label = "The number of wagons that have crossed the ford so far"
    rows = [["", "1d6", "", "", ""], [label, "", "1-2", "3-4", "5-6"], ["", "0", *"ABC"], ["", "1", *"BCD"]]
    book.table(40, 130, rows, GRID, ("SPAN", (1, 0), (-1, 0)), ("SPAN", (0, 1), (0, -1)))
    assert found(book)[0][0][2:] == ["1-2", "3-4", "5-6"]


def test_a_list_of_references_keeps_its_first_row(book):
    rows = [["4.2", "Order of Play"], ["6.1–6.4", "Fords and ridges"], ["7.2", "Wagons"], ["8.1–8.3", "Guns"]]
    typed(book, rows, (40, 110))
    assert found(book) == [rows]


def test_boxes_of_text_that_touch_are_no_table(book):
    for box in ((40, 140, 150, 30), (40, 170, 150, 30), (190, 170, 150, 30)):
        book.shade(*box)
    typed(book, [["Move the picket."]], (45, 195), top=158)
    typed(book, [["It may then hide.", "One hex"]], (45, 195), top=188)
    assert found(book) == []
