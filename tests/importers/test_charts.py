import datetime
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refapp.importers.charts.block import find_block
from refapp.importers.charts.layout import lay_out
from refapp.importers.draft import ImportRefused
from refapp.importers.job import Options
from refapp.importers.sheets.delimited import read_delimited

TEXT = """\
Die Roll,1-2,1-1,2-1,3-1
1,AE,AE,AR,½
2,AE,AR,½,DR
3,AR,AR,DR,DR
4,AR,½,DR,DR
5,½,DR,DR,DE
6,DR,DR,DE,DE
"""
ROWS = [line.split(",") for line in TEXT.splitlines()]
WRITTEN = """\
title: Combat
roll: d6
columns: odds
grid: |
  Die Roll | 1-2 | 1-1 | 2-1 | 3-1
  1        | AE  | AE  | AR  | ½
  2        | AE  | AR  | ½   | DR
  3        | AR  | AR  | DR  | DR
  4        | AR  | ½   | DR  | DR
  5        | ½   | DR  | DR  | DE
  6        | DR  | DR  | DE  | DE
"""


def joined(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def written(importer):
    """Up to its assumptions, which have tests of their own."""
    return (importer.folder / "calculators/combat.yaml").read_text(encoding="utf-8").partition("assumed:")[0]


def calculate(importer, inputs, *totals):
    return importer.library().calculate("my-game", "combat", inputs, totals=totals)


def chart(rolls, corner="Roll", headings="1:1 2:1"):
    columns = headings.split()
    rows = [[roll, *(f"R{at}C{place}" for place in range(len(columns)))] for at, roll in enumerate(rolls)]
    return joined([[corner, *columns], *rows], "\t")


REPEATED = [[*row, row[0]] for row in ROWS]
SAME = {
    "clean.csv": TEXT,
    "windows.csv": joined(ROWS, ";").replace("\n", "\r\n").encode("cp1252"),
    "bom.csv": TEXT.encode("utf-8-sig"),
    "unicode.tsv": joined(ROWS, "\t").encode("utf-16"),
    "titled.csv": "Land Combat,,,,\nExported,2024-01-02\n\n" + TEXT + ",,,,\nTyped from the card,,,,\n",
    "gaps.csv": TEXT.replace("\n", ",\n,,,\n"),
    "margin.csv": "Land Combat\n" + joined([["", *row] for row in ROWS]),
    "repeated.csv": joined(REPEATED),
    "repeated-unheaded.csv": joined([ROWS[0], *REPEATED[1:]]),
    "header-again.csv": joined([*ROWS, ROWS[0]]),
    "two-headers.csv": "Die Roll,Odds,,,\n" + TEXT.removeprefix("Die Roll"),
    "die-on-the-right.csv": joined([[*row[1:], row[0]] for row in ROWS]),
    "guarded.csv": TEXT.replace("1-2", "'1-2").replace("1-1", '="1-1"'),
    "remarks.csv": joined([[*ROWS[0], "Notes"], [*ROWS[1], "worst"], *ROWS[2:]]),
    "markdown.md": "# Land Combat\n\n"
    + joined([["", *row, ""] for row in [ROWS[0], ["---"] * 5, *ROWS[1:]]], "|"),
    "aligned.txt": joined([[cell.ljust(10) for cell in row] for row in ROWS], ""),
    "bold.csv": TEXT.replace("2-1", "**2-1**").replace("\n3", "\n３"),
    "spaces.txt": joined(ROWS, " "),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_calculator_however_it_is_saved(importer, form):
    importer("combat." + form.split(".")[1], SAME[form])
    assert written(importer) == WRITTEN


def test_the_calculator_works_and_the_report_says_how_it_was_read(importer):
    report = importer("combat.csv", TEXT)
    assert report["found"][1:] == [
        "Dice: d6 (the rolls run from 1 to 6).",
        "Columns: odds (the headings are ratios).",
    ]
    calculation = calculate(importer, {"attack": 9, "defense": 4}, 6)
    assert (calculation["result"], calculation["chances"]["DR"]) == ("DE", "1/2")


def test_falling_rows_and_columns_stay_as_printed(importer):
    importer("combat.csv", joined([row[::-1] for row in [ROWS[0], *ROWS[:0:-1]]]))
    assert "Die Roll | 3-1 | 2-1" in written(importer)
    assert calculate(importer, {"attack": 1, "defense": 1}, 4)["result"] == "½"


def test_rows_past_the_dice_are_reached_by_a_modifier(importer):
    importer("combat.tsv", chart(range(1, 9)))
    assert calculate(importer, {"attack": 1, "defense": 1, "modifier": 2}, 6)["result"] == "R7C0"


def test_merged_cells_fill_what_they_cover(importer, workbook):
    rows = [
        ["Land Combat"],
        ["Die Roll", "Odds"],
        [None, *ROWS[0][1:]],
        *([int(a), *b] for a, *b in ROWS[1:]),
    ]
    book = workbook(Combat=rows, Notes=[["Typed from the card."]])
    for cells in ("A1:E1", "A2:A3", "B2:E2", "B4:C4", "E5:E7", "D9:E9"):
        book["Combat"].merge_cells(cells)
    importer("combat.xlsx", book)
    assert written(importer) == WRITTEN


def test_each_sheet_is_a_chart(importer, workbook):
    book = workbook(Land=ROWS, Sea=ROWS)
    importer("charts.xlsx", book)
    importer("charts.xlsx", book, "--sheet", "sea", "--roll", "d3")
    calculators = importer.library().game("my-game").calculators
    assert {id: each.spec.only_step.roll for id, each in calculators.items()} == {
        "charts-land": "d6",
        "charts-sea": "d3",
    }


def test_a_percentage_in_a_workbook_is_not_a_fraction(importer, workbook):
    book = workbook(A=[["Die", 0.5, 1, 1.5], ["1-3", "a", "b", "c"], ["4-6", "d", "e", "f"]])
    for cell in book["A"][1][1:]:
        cell.number_format = "0%"
    importer("combat.xlsx", book)
    assert calculate(importer, {"attack": 5, "defense": 4}, 4)["result"] == "e"


def test_pasted_charts_are_named_by_their_titles_and_never_replace_others(importer):
    cornerless = joined([ROWS[0][1:], *ROWS[1:]], "\t")
    for text in ("Land Combat\n" + TEXT, "Land Combat\n" + cornerless, TEXT, cornerless):
        importer("-", text)
    titles = [each.title for each in importer.library().game("my-game").calculators.values()]
    assert titles == ["Land Combat", "Chart", "Chart"]


@pytest.mark.parametrize(
    ("corner", "rolls", "roll"),
    [
        ("Roll", range(-1, 9), "d6"),
        ("Roll", ["1-3", "4", "≥ 5"], "d6"),
        ("Roll", range(2, 13), "2d6"),
        ("Roll", ["2-4", "5-9", "10-14"], "2d6"),
        ("Dice", range(0, 16), "2d6"),
        ("DR(2)", ["≤4", "5-9", "10+"], "2d6"),
        ("Roll", range(10), "d10 from 0"),
        ("1D10", range(0, 10), "d10 from 0"),
        ("Roll", range(1, 11), "d10"),
        ("Roll", [*range(1, 10), 0], "d10"),
        ("Roll", ["1-6", "7-12"], "d12"),
        ("1d6", range(1, 11), "d6"),
        ("Roll", ["11-26", "31-45", "46-66"], "d66"),
        ("2d6", ["11-26", "31-66"], "d66"),
        ("Roll", ["01-50", "51-95", "96-00"], "d100"),
    ],
)
def test_the_dice_are_read(importer, corner, rolls, roll):
    importer("combat.tsv", chart(rolls, corner))
    assert f"\nroll: {roll}\n" in written(importer)


@pytest.mark.parametrize(
    ("corner", "rolls"),
    [("Roll", range(1, 16)), ("d10", range(-2, 13)), ("Roll", range(1, 6)), ("Roll", ["≤-5", "-4..4", "≥5"])],
)
def test_dice_that_cannot_be_told_are_asked_for(importer, corner, rolls):
    assert "--roll" in importer.refusal("combat.tsv", chart(rolls, corner))
    roll = "d10 from 0" if corner == "d10" else "d4"
    importer("combat.tsv", chart(rolls, corner), "--roll", roll)
    assert f"\nroll: {roll}\n" in written(importer)


@pytest.mark.parametrize(
    ("headings", "inputs"),
    [
        ("1:2 1,5:1 3:1", {"attack": 3, "defense": 2}),
        ("1-3 1-2 1-1", {"attack": 3, "defense": 6}),
        ("≤-2 -1..+1 +2", {"attack": 3, "defense": 2}),
        ("50% 150% 300%", {"attack": 3, "defense": 2}),
        ("1-2 3-4 5+", {"firepower": 4}),
    ],
)
def test_the_kind_of_column_is_read(importer, headings, inputs):
    importer("combat.tsv", chart(["1-3", "4-6"], headings=headings))
    assert calculate(importer, inputs, 5)["result"] == "R1C1"


def test_named_columns_that_share_results_are_a_choice(importer):
    importer("combat.csv", "Die,Clear,Deep Woods\n1-3,Hit,Miss\n4-6,Rout,Hit\n")
    assert calculate(importer, {"column": "Deep Woods"}, 2)["result"] == "Miss"


def test_named_columns_of_different_things_are_all_read(importer):
    importer("combat.csv", "Die,Weather,Supply Range\n1-4,Fair,8\n5-6,Rain,5\n")
    assert calculate(importer, {}, 5)["values"] == {"weather": "Rain", "supply_range": 5}


@pytest.mark.parametrize("text", ["Die,Event\n1-4,Quiet\n5-6,Raid\n", "Die,1-4,5-6\nEvent,Quiet,Raid\n"])
def test_one_column_needs_no_input(importer, text):
    importer("combat.csv", text)
    assert calculate(importer, {})["chances"] == {"Quiet": "2/3", "Raid": "1/3"}


@pytest.mark.parametrize("corner", ["Odds", "Die Roll", ""])
def test_the_die_may_run_along_the_top(importer, corner):
    importer("combat.csv", joined(zip(*ROWS, strict=True)).replace("Die Roll", corner))
    assert "turned: yes" in written(importer)
    assert calculate(importer, {"attack": 1, "defense": 1}, 4)["result"] == "½"


@pytest.mark.parametrize(
    "text",
    ["Losses,1:1,2:1\n1,41-66,11-36\n2,,41-66\n", "Odds,1,2\n1:1,41-66,-\n2:1,11-36,41-66\n"],
)
def test_cells_may_be_ranges_of_rolls(importer, text):
    importer("combat.csv", text)
    assert calculate(importer, {"attack": 2, "defense": 1})["chances"] == {"1": "1/2", "2": "1/2"}


def test_losses_that_look_like_ranges_stay_results(importer):
    importer("combat.csv", "Die,1:1,2:1\n1-3,0-1,1-2\n4-6,2-3,3-4\n")
    assert calculate(importer, {"attack": 2, "defense": 1}, 1)["result"] == "1-2"


def test_several_heading_lines_are_scales(importer):
    importer("combat.csv", "Open,1:1,2:1\nWoods,2:1,4:1\n1-3,a,b\n4-6,c,d\n")
    assert calculate(importer, {"attack": 3, "defense": 1, "scale": "Woods"}, 1)["result"] == "a"


def test_results_that_differ_only_in_case_are_kept_and_reported(importer):
    report = importer("combat.csv", TEXT.replace("DE,DE", "DE,De"))
    assert report["worth_a_look"] == ['Kept as different results: Cell E6 ("DE") and Cell E7 ("De").']


@pytest.mark.parametrize(("option", "result"), [("--upright", "R4C1"), ("--turned", "R1C4")])
def test_a_chart_that_reads_either_way_is_asked_about(importer, option, result):
    text = chart(range(1, 7), "Firepower", "1 2 3 4 5 6")
    assert option in importer.refusal("combat.tsv", text)
    importer("combat.tsv", text, option)
    assert calculate(importer, {"firepower": 2}, 5)["result"] == result


@pytest.mark.parametrize("strengths", [(1, 2, 4, 8, 12), (1, 2, 4, 6)])
def test_strengths_that_were_taken_for_rolls_with_gaps_point_to_turned(importer, strengths):
    text = joined([["", *range(1, 7)], *([strength, *"ABCDEF"] for strength in strengths)])
    refusal = importer.refusal("combat.csv", text)
    assert "There is a gap" in refusal and "add --turned" in refusal
    importer("combat.csv", text, "--turned")
    assert calculate(importer, {"firepower": 4}, 5)["result"] == "E"


def test_a_gap_under_odds_does_not_point_to_turned(importer):
    assert "--turned" not in importer.refusal("combat.csv", TEXT.replace("\n3,AR,AR,DR,DR", ""))


def test_empty_cells_are_filled_only_when_told(importer):
    text = TEXT.replace("½", "")
    assert "Cell E2, under 3-1, is empty" in importer.refusal("combat.csv", text)
    importer("combat.csv", text, "--blank", "½")
    assert written(importer) == WRITTEN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (joined(REPEATED).replace("1,AE,AE", "1,AE"), "Row 1 (line 2) has 3 results for 4 columns. Cell E2"),
        (joined(REPEATED).replace("5,½", "5,½,½"), "Row 5 (line 6) has 5 results for 4 columns"),
        (TEXT.replace("3,AR,AR", "3,AR"), "Row 3 (line 4) has 3 results for 4 columns. Cell E4"),
        (TEXT.replace("5,½", "5,½,½"), "Row 5 (line 6) has 5 results for 4 columns. Cell F6"),
        (TEXT.replace("6,DR,DR,DE,DE", "6"), "Row 6 (line 7) has 0 results"),
        (TEXT.replace(",3-1", ""), "Cell E1 is empty"),
        (TEXT.replace("1-2", "2-Jan"), 'Cell B1 ("2-Jan") is a date'),
        (TEXT.replace("1-2", "01/02/2024"), "Cell B1"),
        (TEXT.replace("1-2", "1:02"), 'Cell B1 ("1:02") is a time'),
        (TEXT.replace("1-2", "45293"), "Cell B1"),
        (TEXT.replace("\n1,", "\n02. Jan,"), "Cell A2"),
        (TEXT.replace("DE,DE", "DE,Jan-02"), "Cell E7"),
        (TEXT.replace("DE,DE", "DE,#NAME?"), "Cell E7"),
        (TEXT.replace("\n1,", "\nl,"), 'Cell A2 ("l") is not a roll'),
        (TEXT.replace("\n6,", "\n,"), "Cell A7 is empty"),
        (TEXT.replace("\n3,AR,AR,DR,DR", ""), 'Cell A4: There is a gap between "2" and "4"'),
        (TEXT.replace("\n3,", "\n2-3,"), 'Cell A4: "2" and "2-3" overlap'),
        (TEXT.replace("2-1,3-1", "3-1,2-1"), 'The column "3-1" is out of order'),
        (TEXT.replace("3-1", "2-1"), "repeats the heading of cell D1"),
        (TEXT.replace("3-1", "3-l"), 'Cell E1 ("3-l") is not a heading'),
        (TEXT.replace("-", " "), 'Cell B1 ("1 2") is neither'),
        (TEXT.replace("Die Roll", "2d6"), "A row may be missing"),
        (TEXT.partition("\n")[2], "is not a line of headings"),
        (TEXT + "\nAnother\n" + TEXT, "Charts begin at lines 1, 10."),
        (TEXT + "Another\n" + TEXT.replace("3,AR,", "3,"), "In the chart at line 9: Row 3"),
        (TEXT.partition("\n")[0], "no results"),
    ],
)
def test_a_damaged_chart_is_refused_by_its_cell(importer, text, message):
    assert message in importer.refusal("combat.csv", text, "--as", "chart")


@pytest.mark.parametrize("value", [datetime.date(2024, 1, 2), datetime.time(1, 2), datetime.time(3, 10)])
def test_a_date_or_time_in_a_workbook_is_named(importer, workbook, value):
    assert "Cell B1" in importer.refusal("combat.xlsx", workbook(A=[["Die", value, *ROWS[0][2:]], *ROWS[1:]]))


def test_a_gap_between_spaces_is_never_guessed(importer):
    text = "Odds  1      2\n1:1   52-66\n2:1   11-53  54-66\n3:1          11-66\n"
    assert "Row 3:1 (line 4) lacks a cell" in importer.refusal("combat.txt", text, "--as", "chart")


def test_strengths_are_not_taken_for_rolls(importer):
    assert "are rolls" in importer.refusal(
        "combat.csv", "Range,1,2-9,10+\nNear,7,6,4\nFar,9,8,7\n", "--as", "chart"
    )
    rows = [["Die", *range(1, 7)], *([side, *"ABCDEF"] for side in ("0", "1", "2-4", "5-7", "8+"))]
    assert "--turned" in importer.refusal("combat.csv", joined(rows))


def test_decimal_odds_in_pasted_text_are_no_rule_numbers(importer):
    rows = [["Odds", *range(1, 7)], *([odds, *"ABCDEF"] for odds in ("1:1", "1.5:1", "2:1", "2.5:1"))]
    assert importer("-", joined(rows, "\t"))["kind"] == "chart"


CELLS = st.sampled_from(["", "", "Die", "Roll", "1", "2", "6", "1-2", "2-1", "3+", "AE", "-", "Notes", '"'])


@given(st.lists(st.lists(CELLS, min_size=1, max_size=5), max_size=6), st.sampled_from([",", "\t", "|", "  "]))
def test_any_table_is_refused_or_comes_out_square(rows, separator):
    try:
        layout = lay_out(find_block(read_delimited(joined(rows, separator))), Options())
    except ImportRefused as refusal:
        assert str(refusal).endswith((".", "more"))
    else:
        assert len({len(row) for row in [*layout.heads, *layout.body]}) == 1


@pytest.mark.parametrize(
    "rows",
    [
        [["", *ROWS[0]], *(["DIE ROLL", *row] for row in ROWS[1:])],
        [[*ROWS[0], "", "Key"], [*ROWS[1], "", "AE = attacker eliminated"], *ROWS[2:]],
    ],
)
def test_a_label_down_the_side_and_a_key_are_left_out(importer, rows):
    importer("combat.csv", joined(rows))
    assert written(importer) == WRITTEN


RESULTS = [
    "The ford floods, and the column waits.",
    "Mules bolt.",
    "Rain spoils the powder of 4 guns.",
    "Quiet.",
]
WRAPPED = """\
Night Events
d4 Event
1 The ford floods, and the column
waits.
2 Mules bolt.
3 Rain spoils the powder of
4 guns.
4 Quiet.
"""
ROLL_LISTS = {
    "wrapped": WRAPPED,
    "an earlier number": WRAPPED.replace("4 guns", "2 guns"),
    "one line each": "Die Roll Event\n"
    + "".join(f"{roll}. {text}\n" for roll, text in enumerate(RESULTS, 1)),
    "rolls alone": "Roll 1d4:\n" + "".join(f"{roll}\n{text}\n\n" for roll, text in enumerate(RESULTS, 1)),
    "tabs": WRAPPED.replace("d4 ", "d4\t").replace(" The", "\tThe").replace(" Mules", "\tMules"),
    "a footnote": WRAPPED + "\nRoll once a night.\n",
    "pipes": "|d4|Event|\n|1|The ford floods, and|\n||the column waits.|\n"
    + "".join(f"|{roll}|{text}|\n" for roll, text in enumerate(RESULTS[1:], 2)),
}


@pytest.mark.parametrize("form", ROLL_LISTS)
def test_a_pasted_roll_table_may_have_single_spaces_and_wrapped_lines(importer, form):
    options = ["--roll", "d4"] if form in ("one line each", "pipes") else []
    assert importer("combat.txt", ROLL_LISTS[form], *options)["kind"] == "chart"
    results = [calculate(importer, {}, roll)["result"] for roll in range(1, 5)]
    assert results == [text.replace("4", "2") if form == "an earlier number" else text for text in RESULTS]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WRAPPED.replace("2 Mules bolt.\n", ""), 'gap between "1" and "3"'),
        (WRAPPED.replace("4 guns.", "guns.\n4 Nothing."), "overlap"),
        ("Die Clear Woods\n1-3 Hit Miss\n4-6 Hit\n", "lacks a cell|has 1 result"),
    ],
)
def test_a_damaged_roll_table_is_never_misread(importer, text, message):
    assert re.search(message, importer.refusal("combat.txt", text, "--as", "chart"))


@pytest.mark.parametrize("options", [(), ("--roll", "d66")])
def test_a_misprint_among_d66_rolls_is_named(importer, options):
    text = "Losses,1:1,2:1,3:1\n2,11-12,11-16,11-26\n1,13-18,21-36,31-46\n0,21-66,41-66,51-66\n"
    assert 'Cell B3 ("13-18") holds 18' in importer.refusal("combat.csv", text, *options)


def test_the_dice_are_asked_for_as_data(importer):
    reply = json.loads(importer.run("combat.tsv", chart(range(1, 16)), "--json").stdout)
    assert {"label": "2d6", "options": {"roll": "2d6"}} in reply["question"]["choices"]
    assert reply["preview"][:2] == [["Roll", "1:1", "2:1"], ["1", "R0C0", "R0C1"]]
