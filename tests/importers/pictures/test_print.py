"""Invented sheets with what old, crowded or photographed cards have. Each is read once, with no import."""

import re
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import ImageDraw, ImageFilter
from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph

from benchmarks import invented_aid as invented
from benchmarks.invented_aid import Chart, Style, as_picture, curled, draw_pdf, photograph, screened
from refapp.importers.geometry import Box
from refapp.importers.pictures import colours, ocr, pdf
from refapp.importers.pictures.layout.spacing import with_wide_spaces
from refapp.importers.pictures.pixels.lettering import Lettering
from refapp.importers.pictures.sheet import read_sheet
from refapp.importers.pictures.words import Line, Word


def chart(title, text, **details):
    return Chart(title, [line.split("|") for line in text.strip().splitlines()], **details)


def rows(grid):
    return [[cell.text for cell in row] for row in grid.rows]


def plain(drawn):
    return [[" ".join(cell.split()) for cell in row] for row in drawn.rows]


def doubted(grid):
    return [(row[0].text, cell.text) for row in grid.rows for cell in row if cell.is_doubtful]


def only_table(picture):
    [grid] = read_sheet(picture).tables
    return grid


def word_places(picture):
    return {word.text: word.box for line in ocr.read_lines(picture) for word in line.words}


def test_a_curled_card():
    drawn = invented.assault_chart(Random(1))
    picture = photograph(curled(as_picture(draw_pdf([[drawn]], Style(look="bands")), 150), 0.05), 2, 2)
    assert rows(only_table(picture)) == plain(drawn)


def test_shading_that_is_printed_in_dots():
    drawn = invented.odds_chart(Random(1))
    grid = only_table(screened(as_picture(draw_pdf([[drawn]], Style(look="bands")), 260)))
    assert rows(grid) == plain(drawn)
    assert doubted(grid) == []


def with_footnotes():
    drawn = chart("Raid Table", "Die|Camp|Town|Fort\n1|-|½|1\n2|½|1½|2\n3|1½|2½|12\n4|2|K/3|14")
    style = ParagraphStyle("cell", fontName="Helvetica", fontSize=10)
    for row, column, text in ((1, 3, "1<super>2</super>"), (3, 3, "12<super>3</super>"), (4, 1, "2*")):
        drawn.rows[row][column] = Paragraph(text, style)
    expected = ["1|-|½|1²", "2|½|1½|2", "3|1½|2½|12³", "4|2*|K/3|14"]
    return draw_pdf([[drawn]], Style(padding=10, column_width=50)), [line.split("|") for line in expected]


def test_footnote_signs_and_fractions_in_a_picture():
    drawn, expected = with_footnotes()
    assert rows(only_table(as_picture(drawn, 170)))[1:] == expected


def test_a_footnote_number_that_a_pdf_states_stays_raised(tmp_path):
    drawn, expected = with_footnotes()
    (tmp_path / "aid.pdf").write_bytes(drawn)
    with pdf.open_pdf(tmp_path / "aid.pdf") as document:
        [grid] = read_sheet(*pdf.render(document[0])).tables
    assert rows(grid)[1:] == expected


SHOCK = "Die|Light|Medium|Heavy|Guard\n1|0|0|1|1\n2|0|1|1|1\n3|1|1|1|2\n4|1|1|2|2\n5|1|2|2|2\n6|2|2|2|3"


def test_results_that_differ_only_in_colour_are_shown_on_the_picture():
    red = [("TEXTCOLOR", (3, 2), (3, 3), colors.red), ("BACKGROUND", (2, 5), (2, 5), colors.grey)]
    grid = only_table(
        as_picture(draw_pdf([[chart("Shock Table", SHOCK, commands=red)]], Style(look="bands")))
    )
    assert doubted(grid) == [("2", "1"), ("3", "1"), ("5", "2")]
    assert colours.NOTE in grid.notes


def test_a_colour_for_each_result_is_only_ornament():
    grid = only_table(as_picture(draw_pdf([[chart("Shock Table", SHOCK)]], Style(look="coloured"))))
    assert doubted(grid) == []
    assert grid.notes == []


def test_a_solid_arrow_before_a_shift_is_kept():
    drawn = chart("Terrain Chart", "Terrain|Cost|Combat\nClear|1|None\nWoods|2|1 odds\nHills|3|None")
    picture = as_picture(draw_pdf([[drawn]], Style(column_width=80)), 170)
    word = word_places(picture)["odds"]
    x, y = word.left - 26, word.y
    head = [(x - 22, y), (x - 11, y - 9), (x - 11, y + 9)]
    ImageDraw.Draw(picture).polygon(head, "red")
    ImageDraw.Draw(picture).rectangle((x - 11, y - 4, x, y + 4), "red")
    assert rows(only_table(picture))[2][2].replace(" ", "") == "←1odds"


def draw_icon(picture, x, y):
    draw = ImageDraw.Draw(picture)
    draw.regular_polygon((x, y, 15), 6, outline="black", width=2)
    draw.line([(x - 9, y + 8), (x - 3, y - 8), (x + 2, y + 5), (x + 9, y - 7)], "black", 2)


@pytest.mark.parametrize(("count", "found"), [(1, 1), (8, 0)])
def test_an_icon_puts_its_cell_in_doubt_and_many_leave_the_table_to_the_picture(count, found):
    names, headings = ["Knights", "Archers", "Levies", "Scouts"], ["Strike", "Armour", "Pace"]
    places = [(name, heading) for name in names for heading in headings][:count]
    body = [[name, *("" if (name, heading) in places else "2" for heading in headings)] for name in names]
    drawn = Chart("Forces", [["Unit", *headings], *body], commands=[("BOTTOMPADDING", (0, 0), (-1, -1), 8)])
    picture = as_picture(draw_pdf([[drawn]], Style()), 150)
    words = word_places(picture)
    for name, heading in places:
        draw_icon(picture, words[heading].x, words[name].y + 3)
    sheet = read_sheet(picture)
    assert [doubted(grid) for grid in sheet.tables] == [[("Knights", "?")]] * found
    assert sheet.unread == ["Forces"] * (1 - found)


def test_a_footnote_of_two_digits_an_ordinal_and_a_list_of_rolls():
    drawn = chart("Search Table", "Find|Rolls|Shift|Take\nA|8 9|L1|-\nB|4 5 6|L2|-\nC|10 11|L3|-\nD|1 2|12|-")
    style = ParagraphStyle("cell", fontName="Helvetica", fontSize=10)
    drawn.rows[2][2] = Paragraph("L2<super>12</super>", style)
    drawn.rows[1][3] = Paragraph("2<super>nd</super> chit", style)
    grid = only_table(as_picture(draw_pdf([[drawn]], Style(padding=10, column_width=60)), 170))
    expected = ["A|8 9|L1|2nd chit", "B|4 5 6|L2¹²|-", "C|10 11|L3|-", "D|1 2|12|-"]
    assert ["|".join(row) for row in rows(grid)[1:]] == expected


def test_in_blurred_print_no_word_is_wrong_in_silence():
    words = ["Aircraft", "Capital Ship", "Tanker", "Ship", "Convoy", "Militia"]
    body = [f"{roll}|" + "|".join((words * 2)[roll : roll + 4]) for roll in range(1, 7)]
    drawn = chart("Encounter Table", "\n".join(["Die|North|East|South|West", *body]))
    blurred = as_picture(draw_pdf([[drawn]], Style()), 75).filter(ImageFilter.GaussianBlur(1.15))
    sheet = read_sheet(blurred)
    passed = [cell.text for grid in sheet.tables for cell in grid.cells if not cell.is_doubtful]
    assert sheet.tables or sheet.unread
    assert set(passed) <= {text for row in drawn.rows for text in row}


def test_a_typewriters_space_joins_words_but_not_the_headings_of_columns():
    lines = ["roll again after rain", "", "Spring Summer", *["Clear  Rain"] * 3]
    words = [
        Word(found[0], Box(10 * found.start(), 20 * row, 10 * found.end(), 20 * row + 10))
        for row, line in enumerate(lines)
        for found in re.finditer(r"\S+", line)
    ]
    phrases = with_wide_spaces([Line((word,)) for word in words], [], 10)
    assert [phrase.text for phrase in phrases[:3]] == ["roll again after rain", "Spring", "Summer"]


def test_an_underline_is_no_part_of_the_signs_above_it():
    minus, one, underline = Box(0, 10, 8, 13), Box(11, 0, 20, 20), Box(0, 22, 22, 24)
    ink = SimpleNamespace(letters=np.ones((30, 30), np.uint8))
    assert Lettering(ink, [minus, one, underline], Box(0, 0, 20, 20), 0.1).glyphs == [minus, one]


def test_a_figure_with_an_unknown_footnote_is_kept_and_doubted():
    drawn = chart("Raid Table", "Die|Camp|Town|Fort\n1|0|1|2\n2|1|2|3\n3|2|3|4")
    drawn.rows[2][2] = Paragraph("2<super>F</super>", ParagraphStyle("cell", fontName="Helvetica"))
    grid = only_table(as_picture(draw_pdf([[drawn]], Style(padding=10, column_width=50)), 170))
    assert doubted(grid) == [("2", "2*")]
