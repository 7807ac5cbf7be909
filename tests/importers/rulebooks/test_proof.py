"""No printed text is lost, doubled or spliced: the check for it, and layouts that used to fail it."""

import pytest

from refapp.importers.rulebooks.output.proof import proofread
from refapp.importers.rulebooks.paragraphs import Area, Paragraph, PrintedLine
from refapp.importers.rulebooks.structure.sections import Section
from tests.importers.rulebooks.books import read_book
from tests.importers.rulebooks.test_drawn_pages import TEXT, Book

LINES = ["A picket holds the ford until the column has", "crossed it, and then follows it to the ridge."]
NOTE = "Note: Fog hides all"


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book.pdf")


def texts(section):
    return [paragraph.text for paragraph in section.body if paragraph.text]


@pytest.mark.parametrize(
    "imported, faults",
    [
        ([" ".join(LINES), NOTE], []),
        ([" ".join(LINES)], [("Printed", NOTE)]),
        ([LINES[0], NOTE, LINES[1]], [("Sentences", LINES[0])]),
        ([" ".join(LINES), NOTE, LINES[1]], [("Lines", LINES[1])]),
    ],
)
def test_the_entries_are_held_against_the_printed_lines(imported, faults):
    printed = [PrintedLine(text, 1, "7", text == LINES[0]) for text in (*LINES, NOTE)]
    section = Section("Fords", body=[Paragraph(text, areas=[Area(1, 0, 0, 1, 1)]) for text in imported])
    found = proofread(printed, [section], [])
    assert [(kind.split()[0], one.words, one.page) for kind in found for one in found[kind]] == [
        (kind, f'"{words}"', "7") for kind, words in faults
    ]


def test_a_last_line_that_is_level_with_the_page_number_stays(book):
    for page, last in enumerate(["the ford", "the ridge", "the village", "the wood"], 1):
        book.rule(60, 60, f"1.{page} Fords", f"{last.title()} is near.")
        book.words(60, 768, f"A picket that is left behind {last} must go back to")
        book.words(60, 780, f"{last} at once.")
        book.words(20, 780, str(page))
        book.showPage()
    assert texts(book.sections()["1.2"])[-1].endswith("back to the ridge at once.")


@pytest.mark.parametrize("margin, main", [(30, 250), (400, 40)])
def test_a_note_in_the_margin_goes_to_the_rule_beside_it(book, margin, main):
    for index in range(4):
        book.rule(main, 60 + 100 * index, f"1.{index + 1} Fords")
    for top, place in ((160, "ford"), (260, "ridge")):
        for row, line in enumerate(
            [f"Note: A picket at the {place} may", "wait there for as long as it likes."]
        ):
            book.words(margin, top + 9 * row, line, size=8)
    notes = {name: [one.text for one in rule.body if one.aside] for name, rule in book.sections().items()}
    assert {name: [note.split()[5] for note in own] for name, own in notes.items()} == {
        "1.1": [],
        "1.2": ["ford"],
        "1.3": ["ridge"],
        "1.4": [],
    }


def test_a_heading_under_a_list_in_two_columns_follows_both(book):
    book.rule(40, 60, "1.1 Fords")
    for left, names in (
        (40, ["Pickets", "Columns", "Wagon trains"]),
        (180, ["Horse guns", "Lancers", "Sappers"]),
    ):
        for row, name in enumerate(names):
            book.words(left, 120 + 12 * row, f"• {name}")
    book.rule(40, 175, "1.2 Fog")
    assert texts(book.sections()["1.2"]) == [TEXT]


def test_drawn_squares_are_bullets_and_an_indent_nests_them(book):
    book.rule(40, 60, "1.1 Fords")
    for row, indent in enumerate([0, 14, 0]):
        book.rect(40 + indent, 800 - 130 - 14 * row, 5, 5, stroke=0, fill=1)
        book.words(50 + indent, 130 + 14 * row, "A picket holds the ford until the column has crossed.")
    assert [paragraph.depth for paragraph in book.sections()["1.1"].body] == [0, 1, 2, 1]


def test_a_title_in_larger_type_does_not_make_its_line_a_heading(book):
    book.rule(40, 60, "1.1 Fords")
    end = book.words(40, 130, "Pickets at a River Ford -", "Helvetica-Bold", 12)
    book.words(end + 3, 130, "Hold it until the")
    book.words(40, 142, "(or any) column has crossed it.")
    assert texts(book.sections()["1.1"])[1].endswith("Hold it until the (or any) column has crossed it.")


def test_a_strip_of_symbols_is_dealt_out_to_their_names(book):
    book.rule(40, 60, "1.1 Fords")
    book.picture(40, 125, 24, 72)
    for row, name in enumerate(["Picket", "Column", "Wagon"]):
        book.words(70, 140 + 24 * row, name)
    text = book.entries()["1-1-fords"].text
    assert text.count('"icon") ') == 3
    assert "Figure" not in text


def test_a_box_of_pictures_and_short_labels_is_one_figure(book):
    book.rule(40, 60, "1.1 Fords")
    book.shade(40, 130, 240, 130)
    book.picture(170, 150, 90, 90)
    for row, label in enumerate(["Pieces", "Blue:", "Red:"]):
        book.words(50, 150 + 40 * row, label, size=12)
    *_, figure = book.sections()["1.1"].body
    assert figure.picture.words.split() == ["Pieces", "Blue:", "Red:"]


def test_a_list_of_another_books_rules_gives_no_numbers(saved):
    pointers = [
        f"**{number} Fog:** Read it in the full rules." for number in ("2.4", "4.6", "10.3", "12.6", "18.2")
    ]
    path = saved("book.md", "\n\n".join(["# Lessons", *[TEXT] * 60, *pointers]))
    assert [section.number for section in read_book(path).sections] == [None]


def test_a_short_margin_note_in_any_type_is_no_heading(book):
    for index in range(3):
        book.words(40, 60 + 60 * index, f"Phase {index + 1}", "Times-Bold", 13)
        for row in range(3):
            book.words(40, 74 + 60 * index + 12 * row, TEXT[:78] + ".")
    book.words(440, 140, "Scrap all old wagons", size=12)
    sections = book.sections()
    assert list(sections) == ["Phase 1", "Phase 2", "Phase 3"]
    assert texts(sections["Phase 2"])[-1] == "Scrap all old wagons"


def test_a_margin_note_is_found_beside_lists_of_short_lines(book):
    for index in range(3):
        book.words(40, 60 + 100 * index, f"Phase {index + 1}", "Times-Bold", 13)
        for row, chars in enumerate([78, 78, 45, 45, 45]):
            book.words(40, 74 + 100 * index + 12 * row, TEXT[:chars] + ".")
    book.words(440, 180, "Scrap all old wagons", size=12)
    assert texts(book.sections()["Phase 2"])[-1] == "Scrap all old wagons"


def test_a_running_head_that_holds_the_page_number_is_no_rule(book):
    for page, title in enumerate(["Fords", "Ridges", "Woods", "Fog"], 5):
        book.words(40, 30, f"{page} | {title}" if page % 2 else f"{title} | {page}", "Times-Bold", 13)
        book.rule(40, 100 + 20 * page, f"Crossing {title}")
        book.showPage()
    assert [(one.name, one.page) for one in book.sections().values()][:2] == [
        ("Crossing Fords", "5"),
        ("Crossing Ridges", "6"),
    ]


def test_a_number_that_stands_close_to_its_title_is_found(book):
    for index, title in enumerate(["fords and bridges", "ridges", "the picket’s woods"]):
        end = book.words(40, 60 + 100 * index, f"1.{index + 1}", "Times-Bold", 14)
        book.words(end + 1.1, 60 + 100 * index, title, "Times-Bold", 14)
        book.prose(40, 76 + 100 * index)
    assert [one.title for one in book.sections().values()] == [
        "Fords and Bridges",
        "Ridges",
        "The Picket’s Woods",
    ]


def test_pictures_in_two_columns_stay_apart_where_their_edges_meet(book):
    book.rule(40, 60, "1.1 Fords")
    book.picture(200, 130, 102, 100)
    book.rule(310, 60, "1.2 Fog", f"{TEXT} {TEXT} {TEXT}")
    book.picture(300, 200, 250, 100)
    assert [sum(bool(one.picture) for one in rule.body) for rule in book.sections().values()] == [1, 1]


def test_a_rule_shows_the_diagram_beside_it_that_it_speaks_of(book):
    book.rule(40, 60, "1.1 Fords", f"The diagram shows a ford. {TEXT}")
    book.rule(40, 140, "1.2 Fog")
    book.picture(290, 100, 80, 120)
    assert any(paragraph.picture for paragraph in book.sections()["1.1"].body)


def test_a_numbered_title_that_runs_into_a_sentence_ends_at_its_colon(book):
    for index in range(3):
        book.words(
            40, 60 + 100 * index, f"1.{index + 1} Mounted and Dismounted Pickets: They", "Times-Bold", 12
        )
        book.prose(40, 72 + 100 * index, f"hold fords. {TEXT}")
    assert book.sections()["1.2"].title == "Mounted and Dismounted Pickets"


@pytest.mark.parametrize(
    "stored, read",
    [
        (
            "The picketís horse, the scoutís ìFordî and the armyís guns.",
            "The picket’s horse, the scout’s “Ford”",
        ),
        (
            "Si decís que vivís y salís del país, aquí hay artillería y más víveres.",
            "Si decís que vivís y salís",
        ),
    ],
)
def test_punctuation_from_the_wrong_table_is_mended(book, stored, read):
    book.rule(40, 60, "1.1 Fords", stored)
    book.rule(40, 160, "1.2 Ridges")
    assert texts(book.sections()["1.1"])[0].startswith(read)


@pytest.mark.parametrize("label, name", [("", "2"), ("TURN", "TURN 2 The Ridge")])
def test_a_large_chapter_number_joins_the_title_beside_it(book, label, name):
    for index, title in enumerate(["The Ford", "The Ridge", "The Wood"]):
        top = 70 + 200 * index
        book.words(40, top, str(index + 1), "Helvetica-Bold", 36)
        book.words(40, top + 11, label, "Helvetica", 8)
        book.words(140, top - 7, title, "Helvetica-Bold", 22)
        book.prose(40, top + 40)
    sections = book.sections()
    assert len(sections) == 3
    assert sections[name].title.endswith("The Ridge")
    assert texts(sections[name]) == [TEXT]


def test_a_step_within_a_list_is_no_chapter(saved):
    steps = "1. Roll for fog.\n2. Move Pickets\n3. Cross the ford."
    path = saved("book.txt", f"{TEXT}\n\n{steps}\n\n2.1 Fords\n{TEXT}\n\n2.2 Ridges\n{TEXT}\n")
    assert [one.number for one in read_book(path).sections if one.number] == ["2.1", "2.2"]
