"""How books set their pages: figures that rules refer to, marks of optional rules, headings and margins."""

import io
import textwrap

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from refapp.importers.rulebooks.characters import printable
from refapp.importers.rulebooks.readers.pdf import unmapped
from tests.importers.rulebooks.books import import_rulebook, read_book
from tests.importers.rulebooks.test_drawn_pages import GRID, TEXT, Book


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book.pdf")


def figure_pages(section):
    return [paragraph.page for paragraph in section.body if paragraph.picture]


def texts(section):
    return [paragraph.text for paragraph in section.body if paragraph.text]


def optional(sections):
    return [name for name, section in sections.items() if section.optional]


@pytest.mark.parametrize(
    "words, pages",
    [
        ("See Figure 3.", ["2"]),
        ("See Fig. 3 for a ford.", ["2"]),
        ("See the illustration on the next page.", ["2"]),
        ("See the diagram on page 2.", ["2"]),
        ("See the diagram at right.", ["1"]),
        ("Use the example below.", []),
        ("Figure out 3 routes.", []),
    ],
)
def test_a_rule_shows_the_figure_that_it_refers_to(book, words, pages):
    book.rule(40, 100, "1.1 Fords", f"{TEXT} {words}")
    book.rule(40, 220, "1.2 Ridges")
    book.picture(320, 100, 200, 100)
    book.rule(320, 220, "1.3 Villages")
    book.showPage()
    book.rule(40, 100, "1.4 Woods")
    book.picture(40, 180, 220, 120)
    book.words(40, 312, "Figure 3: A ford", "Helvetica", 8)
    sections = book.sections()
    assert figure_pages(sections["1.1"]) == pages
    assert figure_pages(sections["1.4"]) == ["2"]


def test_a_figure_is_found_by_its_caption_in_markdown_and_a_missing_one_is_reported(saved, tmp_path):
    Image.effect_noise((200, 200), 80).save(tmp_path / "ford.png")
    rules = ["## 1.1 Fords", "See Figure 1.", "## 1.2 Ridges", "See Figure 2.", "## 1.3 Woods", TEXT]
    path = saved("book.md", "\n\n".join([*rules, "![](ford.png)", "Figure 1. A ford"]))
    assert [len(figure_pages(section)) for section in read_book(path).sections] == [1, 0, 1]
    notes = [note.text for note in import_rulebook(path).worth_a_look]
    assert notes == ['Figures that were not found: "Figure 2" in 1.2']


def test_sentences_on_a_figure_stay_with_it_and_cut_no_rule(book):
    book.rule(40, 60, "1.1 Fords")
    book.rule(40, 140, "1.2 Ridges", TEXT[:105])
    book.picture(30, 220, 540, 300)
    for x, y, step in ((40, 400, "2."), (320, 250, "1.")):
        book.shade(x - 4, y - 12, 250, 56)
        book.prose(x, y, f"{step} {TEXT}")
    book.prose(40, 560, TEXT[105:])
    book.rule(40, 620, "1.3 Villages")
    rule = book.sections()["1.2"]
    assert texts(rule) == [TEXT, f"1. {TEXT}", f"2. {TEXT}"]
    assert [paragraph.aside for paragraph in rule.body if paragraph.text] == [False, True, True]
    assert [paragraph.picture.hidden for paragraph in rule.body if paragraph.picture] == [()]


def test_art_down_the_side_of_a_page_is_no_figure(book):
    book.picture(0, 0, 120, 800)
    for index in range(3):
        book.rule(90, 100 + 90 * index, f"1.{index + 1} Fords")
    assert not any(map(figure_pages, book.sections().values()))


def test_a_highlight_strikes_nothing_out(book):
    book.setLineWidth(10)
    book.setStrokeColor("yellow")
    book.line(40, 687, 40 + book.stringWidth("Fords may be held.", "Times-Roman", 10), 687)
    book.rule(40, 100, "1.1 Fords", "Fords may be held.")
    assert texts(book.sections()["1.1"]) == ["Fords may be held."]


def test_a_title_in_larger_type_ends_at_its_colon(book):
    for index in range(3):
        y = 100 + 90 * index
        end = book.words(40, y, f"1.{index + 1} Light Anti-Tank Weapons: ", "Helvetica-Bold", 12)
        book.words(end, y, "These fire at the")
        book.prose(40, y + 12, "Tanks in range. " + TEXT)
    rule = book.sections()["1.2"]
    assert (rule.title, texts(rule)) == (
        "Light Anti-Tank Weapons",
        [f"These fire at the Tanks in range. {TEXT}"],
    )


def test_page_numbers_go_and_a_heading_that_several_pages_share_stays(book):
    for page in range(1, 10):
        book.words(40, 60, ("Red Setup", "Blue Setup", "Victory")[page % 3], "Times-Bold", 16)
        book.prose(40, 90, f"{'Hex ' * page}{TEXT} {TEXT}")
        book.words(290, 770, f"- {page + 4} -", size=13)
        book.showPage()
    book.save()
    sections = read_book(book.path).sections
    assert [(one.title, one.page) for one in sections[:2]] == [("Blue Setup", "5"), ("Victory", "6")]
    assert len(sections) == 9
    assert not any("- " in text for section in sections for text in texts(section))


@pytest.mark.parametrize(
    "key, third",
    [
        ("Optional rules are marked with an asterisk.", "*1.3 Fog"),
        ("Rules marked † are optional.", "1.3 Fog †"),
        ("Sections with a (O) are optional.", "1.3 Fog (O)"),
        ("A ♦ indicates an optional rule.", "♦ 1.3 Fog"),
        ("Rules 1.3 and 4.2 are optional.", "1.3 Fog"),
    ],
)
def test_optional_rules_are_known_by_the_mark_that_the_book_explains(saved, key, third):
    blocks = [key, "1.1 Fords", f"{TEXT}*", "1.2 Ridges", TEXT, third, TEXT, "1.4 Woods", TEXT]
    sections = read_book(saved("book.txt", "\n\n".join(blocks))).sections
    assert optional({section.name: section for section in sections}) == ["1.3"]


@pytest.mark.parametrize(
    "key", ["Optional rules are printed in blue.", "Optional rules are in shaded boxes.", ""]
)
def test_optional_rules_are_known_by_their_colour_or_tint(book, key):
    book.prose(40, 60, f"{TEXT} {key}")
    for index in range(4):
        if index == 2:
            book.shade(34, 325, 260, 80)
            book.setFillColor("blue")
        book.rule(40, 140 + 100 * index, f"1.{index + 1} Fords")
        book.setFillColor("black")
    book.setFillColor("blue")
    book.prose(40, 510, "Fog halves all fire.")
    sections = book.sections()
    assert optional(sections) == (["1.3"] if key else [])
    assert texts(sections["1.4"])[-1].startswith("Optional: Fog") == ("blue" in key)


def test_a_mark_of_optional_rules_that_cannot_be_seen_is_reported(saved):
    path = saved("book.md", f"## 1.1 Fords\n\nOptional rules are printed in red.\n\n## 1.2 Fog\n\n{TEXT}")
    assert "how it marks optional rules" in import_rulebook(path).worth_a_look[-1].text


@pytest.mark.parametrize(
    "first, is_optional",
    [
        ("These rules are optional, and for tournaments.", True),
        ("This variant adds a deck.", True),
        ("Fog is rare. This rule is optional.", True),
        ("Retreats are always optional.", False),
        ("Retreat under rule 1.2 is optional.", False),
    ],
)
def test_a_rule_may_say_that_it_is_optional(saved, first, is_optional):
    path = saved("book.md", f"## 1.1 Fords\n\n{TEXT}\n\n## 1.2 Fog\n\n{first}")
    assert [section.optional for section in read_book(path).sections] == [False, is_optional]


def test_an_underlined_line_is_a_heading(book):
    for index, title in enumerate(["Movement", "Combat"]):
        y = 100 + 90 * index
        book.line(40, 798.5 - y, book.words(40, y, title), 798.5 - y)
        book.prose(40, y + 12)
    assert list(book.sections()) == ["Movement", "Combat"]


def test_contents_with_no_page_numbers_are_left_out(book):
    titles = ["1.0 Map", "1.1 Fords", "1.2 Ridges", "2.0 Units", "2.1 Pickets"]
    book.words(40, 40, "Contents", "Times-Bold", 13)
    book.words(40, 60, "1.0 The Map", "Times-Bold")
    for index, title in enumerate(titles):
        if index:
            book.words(40, 60 + 14 * index, title)
        book.rule(40, 200 + 80 * index, title)
    assert list(book.sections()) == ["1.0", "1.1", "1.2", "2.0", "2.1"]


def test_a_heading_may_wrap_with_wide_spacing_and_go_on_after_a_page(book):
    book.rule(40, 60, "1.0 MAP")
    book.words(40, 160, "2.0 ECONOMIC POINTS AND UNIT", "Times-Bold", 13)
    book.rule(40, 182, "PURCHASE")
    book.rule(40, 280, "3.0 COMBAT")
    book.showPage()
    book.rule(40, 100, "3.0 COMBAT (continued)", "Fog halves all fire.")
    sections = book.sections()
    assert sections["2.0"].title == "ECONOMIC POINTS AND UNIT PURCHASE"
    assert texts(sections["3.0"]) == [TEXT, "Fog halves all fire."]


def test_a_figure_that_is_merged_with_the_background_is_found(book):
    paper = Image.new("L", (600, 800), 235)
    paper.paste(Image.effect_noise((200, 120), 30).point(lambda shade: shade // 2), (40, 170))
    book.drawImage(ImageReader(paper), 0, 0, 600, 800)
    book.rule(40, 100, "1.1 Fords")
    for index in range(2, 5):
        book.rule(40, 200 + 80 * index, f"1.{index} Ridges")
    assert [len(figure_pages(section)) for section in book.sections().values()] == [1, 0, 0, 0]


def test_one_detailed_figure_does_not_hide_the_next(book):
    book.rule(40, 100, "1.1 Fords")
    for dot in range(1500):
        book.rect(50 + dot % 40, 580 + dot // 40, 4, 4)
    book.rule(40, 300, "1.2 Ridges")
    book.picture(40, 370, 200, 100)
    assert len(figure_pages(book.sections()["1.2"])) == 1


def test_a_pictured_example_is_shown_in_the_rule_that_it_names(book):
    for index, title in enumerate(["Land Movement", "Naval Movement", "Combat"]):
        book.rule(40, 100 + 90 * index, f"1.{index + 1} {title}")
    book.picture(40, 360, 240, 120)
    book.words(60, 380, "Example of land movement", "Helvetica", 8)
    assert [len(figure_pages(section)) for section in book.sections().values()] == [1, 0, 1]


def test_headings_in_the_margin_go_before_their_text(book):
    for index in range(4):
        book.words(40, 100 + 56 * index, f"1.{index + 1} Fords", "Times-Bold")
    book.words(40, 88, "See below.")
    for index in range(4):
        book.prose(170, 100 + 56 * index, f"{'Wet ' * index}{TEXT}")
    sections = book.sections()
    assert [texts(sections[f"1.{index + 1}"]) for index in range(4)] == [
        [f"{'Wet ' * index}{TEXT}"] for index in range(4)
    ]


def test_rules_may_be_the_rows_of_a_table(book):
    rows = [[f"1.{count}", "\n".join(textwrap.wrap(TEXT, 70))] for count in range(1, 6)]
    book.table(40, 100, rows, GRID, ("VALIGN", (0, 0), (-1, -1), "TOP"))
    assert {name: texts(rule) for name, rule in book.sections().items()} == {row[0]: [TEXT] for row in rows}


def test_a_title_over_three_columns_comes_before_them_all(book):
    book.words(250, 60, "Optional Rules", "Times-Bold", 16)
    for column in range(3):
        x = 30 + 185 * column
        book.words(x, 100, f"1.{column + 1} Fords", "Times-Bold", 12)
        for row, line in enumerate(textwrap.wrap(f"{TEXT} {TEXT}", 40)):
            book.words(x, 116 + 12 * row, line)
    assert list(book.sections()) == ["Optional Rules", "1.1", "1.2", "1.3"]


def test_spaced_letters_and_a_font_of_capitals_give_plain_titles(book):
    for index, title in enumerate(["IntRoDUCtIon", "GAMe CoMPonents", "MoVeMent"]):
        book.words(40, 100 + 90 * index, title, "Helvetica-Bold", 13)
        book.prose(40, 116 + 90 * index)
    book.words(40, 380, "O P T I O N A L    R U L E", "Times-Bold", 13)
    book.rule(40, 410, "Fog at sea.")
    sections = book.sections()
    assert list(sections)[:3] == ["INTRODUCTION", "GAME COMPONENTS", "MOVEMENT"]
    assert optional(sections) == ["OPTIONAL RULE"]


def test_a_pages_large_title_is_a_heading_once(book):
    for page, title in enumerate(
        ["Map", "Map", "Moves", "Moves", "Fire", "Fire", "Rally", "Rally", "Fog", "Fog"]
    ):
        book.words(260, 40, title, "Helvetica", 16)
        book.prose(40, 100 + 5 * page, f"{TEXT} {TEXT}")
        book.showPage()
    sections = book.sections()
    assert {name: len(texts(section)) for name, section in sections.items()} == dict.fromkeys(
        ["Map", "Moves", "Fire", "Rally", "Fog"], 2
    )


def test_ligatures_at_the_codes_of_digits_are_restored(monkeypatch):
    text = "e\x1bect modi\x1fed \x1dank mark o\x1b"
    monkeypatch.setattr(unmapped.raw, "FPDFText_HasUnicodeMapError", lambda _, index: text[index] < " ")
    assert printable(unmapped.with_unmapped_letters(text, None)) == "effect modified flank mark off"


def test_a_sentence_beside_a_counter_is_no_label(book):
    book.rule(40, 60, "1.1 Results")
    book.picture(300, 90, 40, 40)
    book.words(150, 128, "Spotters were wrong. The shot misses.", "Helvetica", 8)
    book.rule(40, 200, "1.2 Fords")
    assert texts(book.sections()["1.1"])[-1] == "Spotters were wrong. The shot misses."


def test_labels_that_are_cropped_off_a_figure_stay_out_of_the_rules(book):
    book.rule(40, 100, "1.1 Fords")
    book.saveState()
    window = book.beginPath()
    window.rect(40, 500, 200, 100)
    book.clipPath(window, stroke=0)
    book.picture(40, 200, 200, 100)
    book.words(60, 220, "Shown", "Helvetica", 8)
    book.words(290, 128, "Hidden")
    book.restoreState()
    body = book.sections()["1.1"].body
    assert [part.picture.words if part.picture else part.text for part in body] == [TEXT, "Shown"]


def test_a_strike_that_is_drawn_in_two_pieces_is_one(book):
    book.rule(40, 100, "1.1 Fords", "Fords may be held.")
    book.line(40, 687, 55, 687)
    book.line(55, 687, 40 + book.stringWidth("Fords may", "Times-Roman", 10), 687)
    assert texts(book.sections()["1.1"]) == ["[struck out: Fords may] be held."]


def test_a_box_that_fills_most_of_a_page_is_no_part_of_the_rules_above_it(book):
    book.words(40, 60, "1.0 Variants", "Times-Bold", 15)
    book.rule(40, 90, "1.1 Fog", TEXT[:105])
    book.prose(320, 60, TEXT[105:])
    book.rule(320, 100, "1.2 Mud")
    book.shade(30, 200, 550, 400)
    book.words(40, 220, "Events", "Times-Bold", 15)
    for x in (40, 320):
        for y in range(250, 550, 50):
            book.prose(x, y)
    sections = book.sections()
    assert (texts(sections["1.1"]), texts(sections["1.2"])) == ([TEXT], [TEXT])
    assert list(sections) == ["1.0", "1.1", "1.2", "Events"]
    assert sections["Events"] not in sections["1.0"].walk()


@pytest.mark.parametrize("text_colour, corner", [("black", 255), ("white", 128)])
def test_a_figure_leaves_out_the_pale_paper_that_pages_share(book, text_colour, corner):
    paper = ImageReader(Image.new("L", (60, 80), 128))
    for page in range(2):
        book.drawImage(paper, 0, 0, 600, 800)
        book.setFillColor(text_colour)
        for index in range(4):
            book.rule(40, 60 + 80 * index, f"{page + 1}.{index + 1} Fords")
        book.picture(60, 400 + 50 * page, 120, 120)
        book.showPage()
    book.save()
    files = import_rulebook(book.path).files
    picture = next(data for name, data in files.items() if name.startswith("pictures/"))
    assert Image.open(io.BytesIO(picture)).convert("L").getpixel((0, 0)) == pytest.approx(corner, abs=25)
