"""Finding tables and doubting cells, on words whose places are given: no picture is read."""

import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from refapp.importers.geometry import Box
from refapp.importers.pictures import doubts
from refapp.importers.pictures.cells import Reading, Vocabulary
from refapp.importers.pictures.layout.edges import add_lost_columns
from refapp.importers.pictures.layout.lines import text_of
from refapp.importers.pictures.layout.tables import find_grids, find_tables
from refapp.importers.pictures.words import Line, Page, Word

LETTER, PITCH, LEADING = 10, 6, 20


def page_of(text):
    """Two spaces part phrases."""
    phrases = []
    for number, line in enumerate(text.splitlines()):
        top = number * LEADING
        for phrase in re.finditer(r"\S+(?: \S+)*", line):
            words = []
            for word in re.finditer(r"\S+", phrase[0]):
                left, right = ((phrase.start() + at) * PITCH for at in word.span())
                words.append(Word(word[0], Box(left, top, right, top + LETTER)))
            phrases.append(Line(tuple(words)))
    return Page(phrases, LETTER)


def tables(text):
    return find_tables(page_of(text))


def rows(grid):
    return ["|".join(cell.text for cell in row) for row in grid.rows]


def uppers(grid):
    return [text_of(cell.upper) for cell in grid.rows[0]]


def checked(text):
    [grid] = tables(text)
    for cell in grid.cells:
        cell.confidence = 0.99
    doubts.check(grid, LETTER)
    return grid


def doubted(grid):
    return [(row[0].text, cell.text) for row in grid.rows for cell in row if cell.is_doubtful]


def test_upper_headings_go_to_the_columns_under_them():
    [grid] = tables("""
Loss Table
        Open Field      Fortress
Die     Att    Def     Att    Def
1       2      0       3      0
2       1      1       2      1
3       0      2       1      1
""")
    assert grid.title == "Loss Table"
    assert rows(grid)[0] == "Die|Att|Def|Att|Def"
    assert uppers(grid) == ["", "Open Field", "Open Field", "Fortress", "Fortress"]


def test_an_upper_heading_covers_the_columns_that_it_is_centred_on():
    [grid] = tables("""
Repair Table
                       Axis Repair Depot           Allied Depot
Die    Field    German     Italian     Captured    All Nations
1      R        R          R           R           R
2      -        R          -           -           R
3      -        -          -           J           -
""")
    assert uppers(grid) == ["", "", *["Axis Repair Depot"] * 3, ""]
    assert rows(grid)[0].endswith("|Allied Depot All Nations")


def test_tables_of_one_shape_are_parted_side_by_side_and_one_above_another():
    found = tables("""
Die    1    2     Die    1    2
1      A    B     1      E    F
2      A    B     2      E    F
3      A    B     3      E    F
Die    1    2
1      C    D
2      C    D
3      C    D
""")
    assert sorted(rows(grid)[-1] for grid in found) == ["3|A|B", "3|C|D", "3|E|F"]


def test_rolls_in_the_middle_do_not_part_a_table():
    [grid] = tables("""
Hero    Unit    Dice    Ogre    Troll
-1      1       2       X       X
-1      1       3       -       X
-3      2       4       X       -
-1      1       5       -       -
""")
    assert rows(grid)[-1] == "-1|1|5|-|-"


def test_a_result_that_names_a_row_is_no_word_for_dice():
    [grid] = tables("""
        1:2       1:1       2:1       3:1
                                      or more
A2      11..16    11..13    11
A1      21..36    14..26    12..16    11..12
D1      41..56    31..46    21..36    13..26
D2      61..66    51..66    41..66    31..66
""")
    assert rows(grid)[0] == "|1:2|1:1|2:1|3:1 or more"
    assert [row[0].text for row in grid.rows[1:]] == ["A2", "A1", "D1", "D2"]


def test_a_column_that_was_left_out_is_taken_in():
    page = page_of(STEADY)
    names = [phrase for phrase in page.phrases if phrase.box.left == 0]
    [grid] = find_grids(replace(page, phrases=[phrase for phrase in page.phrases if phrase not in names]))
    add_lost_columns(grid, names, page)
    assert rows(grid)[:2] == ["Die|1|2|3|4|5", "1|0|0|1|1|2"]


def test_a_label_over_the_first_heading_is_the_caption():
    [grid] = tables("""
Die      Relationship:
Roll     Enemy            Neutral    Ally
1        Insult           Trade      Boon
2        Battle           Trade      Trade
3        Battle           Insult     Trade
""")
    assert (grid.caption, rows(grid)[0]) == ("Relationship", "Die Roll|Enemy|Neutral|Ally")


def test_a_note_above_the_corner_is_no_heading():
    [grid] = tables("""
Weather Table
Roll one die.
Zone             North      South
Coast            Rain       Fog
Plain            Snow       Rain
Hills            Snow       Snow
""")
    assert (rows(grid)[0], grid.notes) == ("Zone|North|South", ["Roll one die."])


def test_three_tiers_of_headings():
    [grid] = tables("""
              Type of Target
            Foot           Horse
Die     Day    Night    Day    Night
1       2      0        3      0
2       1      1        2      1
3       0      2        1      1
""")
    assert (grid.caption, uppers(grid)) == ("Type of Target", ["", "Foot", "Foot", "Horse", "Horse"])
    assert not any(cell.is_misplaced for cell in grid.cells)


def test_one_heading_over_some_columns_is_no_caption():
    [grid] = tables("""
          Movement Cost
Terrain   Foot    Horse    Effect on combat
Clear     1       1        None at all
Woods     2       3        Shift one left
Marsh     3       4        Halve all guns
""")
    assert (grid.caption, uppers(grid)) == ("", ["", "Movement Cost", "Movement Cost", ""])


def test_a_heading_that_leaves_out_a_like_column_is_doubted():
    grid = checked("""
                      Cost to move
Zone      Foot    Guns    Cart    Mule    Effect-of-the-ground-on-any-combat
Town      1       1       1       2       None
Wood      2       3       4       2       Shift one left
Pass      3       4       4       2       Halve all guns
""")
    assert [text for _, text in doubted(grid)] == ["Guns", "Cart", "Mule"]


def test_a_folded_list_of_rolls_is_one_table():
    [grid] = tables("""
Roll   Damage     Roll   Damage     Roll   Damage
11     Hull       21     Mast       31     Fire
12     Hull       22     Rudder     32     Leak
13     Guns       23     Sails      33     Crew
""")
    assert rows(grid)[-1] == "13|Guns|23|Sails|33|Crew"


def test_a_table_ends_where_its_rolls_start_again_under_new_headings():
    body = "".join(f"{roll}      Ship      -        Ship\n" for roll in range(1, 5))
    found = tables(f"Roll   Arctic    Baltic   Biscay\n{body}Rol    Africa    Brazil   Canada\n{body}")
    assert [rows(grid)[0] for grid in found] == ["Roll|Arctic|Baltic|Biscay", "Rol|Africa|Brazil|Canada"]


def test_pairs_without_headings_keep_their_first_and_last_rows():
    [grid] = tables("""
Airborne     +1/+2/+0
Heavy barge on tow  +1
Cutter              -1
Gunboat             +2
Monitor             +1
""")
    assert rows(grid)[:3] == ["|", "Airborne|+1/+2/+0", "Heavy barge on tow|+1"]


def test_modifiers_right_under_the_rolls_are_no_rows():
    [grid] = tables("""
Die    Event
1-2    Calm
3-4    Breeze
5-6    Storm
+1     In winter
-1     Near the coast
""")
    assert rows(grid)[-1] == "5-6|Storm"


def test_a_list_of_modifiers_beside_a_table_is_no_part_of_it():
    grid, _ = tables("""
Die    Leader     DRM    Cause
1      None       -1     At night
2      Corporal   +1     Elite unit
3      Captain    +1     In cover
""")
    assert rows(grid)[:2] == ["Die|Leader", "1|None"]


def test_small_print_elsewhere_does_not_make_titles_of_long_cells():
    page = page_of("""
Terrain    Movement    Combat
Open       None        None
Mountain   Must stop   No charges;
                       Losses halved
Desert     None        None
""")
    [grid] = find_tables(replace(page, letter_height=0.7 * LETTER))
    assert rows(grid)[-1] == "Desert|None|None"


def test_a_list_of_modifiers_and_columns_of_prose_are_no_tables():
    assert not tables("+1   if in the open\n-1   if it rains\n+2   from the rear\n-3   at night")
    assert not tables("A unit may march once in every turn    It must stop when it meets the enemy\n" * 5)


@given(st.integers(2, 12), st.integers(3, 12), st.integers(3, 6), st.randoms())
def test_any_plain_grid_is_read_back(width, height, gap, random):
    results = ["-", "1", "12", "DR", "2/3", "1(4)"]
    body = [[str(roll), *random.choices(results, k=width)] for roll in range(1, height + 1)]
    printed = [["Die", *(f"{odds}:1" for odds in range(1, width + 1))], *body]
    [grid] = tables("\n".join("".join(cell.center(4 + gap) for cell in row) for row in printed))
    assert rows(grid) == ["|".join(row) for row in printed]


WORDS = st.sampled_from(
    ["Die", "1", "2", "3-4", "-", "=", "+1", "DR", "Table", "a unit may not move at all", "•"]
)
LINES = st.lists(st.tuples(WORDS, st.integers(1, 7)), max_size=7)


@given(st.lists(LINES, max_size=10))
def test_a_jumble_of_words_puts_none_in_two_tables(lines):
    found = tables("\n".join("".join(word + " " * gap for word, gap in line) for line in lines))
    for grid in found:
        doubts.check(grid, LETTER)
    words = [{word for phrase in grid.phrases for word in phrase.words} for grid in found]
    assert sum(map(len, words)) == len(set().union(*words))


STEADY = """
Die    1    2    3    4    5
1      0    0    1    1    2
2      0    1    1    2    3
3      1    1    2    3    4
4      1    2    3    4    5
5      2    3    4    5    6
6      3    4    5    6    7
"""


def test_a_steady_chart_has_no_doubts():
    assert doubted(checked(STEADY)) == []


def test_a_cell_against_the_trend_is_doubted():
    assert doubted(checked(STEADY.replace("4      1    2    3", "4      1    2    8"))) == [("4", "8")]


def test_a_misread_roll_is_counted_out_and_doubted():
    assert doubted(checked(STEADY.replace("\n3  ", "\n8  "))) == [("3", "3")]


def test_a_gap_in_a_full_chart_is_doubted():
    assert doubted(checked(STEADY.replace("5      2    3", "5      2     "))) == [("5", "?")]


def test_a_rare_result_that_looks_like_a_common_one_is_doubted():
    assert doubted(checked(STEADY.replace("2      0    1", "2      O    1"))) == [("2", "O")]


def test_a_pair_that_lost_its_slash_gets_it_back_and_is_doubted():
    pairs = """
Die    1:2    1:1    2:1    3:1
1      2/-    1/-    1/1    -/1
2      1/-    1/1    -/1    -/2
3      1/1    -/1    -2     -/2
"""
    assert doubted(checked(pairs)) == [("3", "-/2")]


def test_look_alikes_follow_the_other_cells_and_spare_words():
    vocabulary = Vocabulary.of(
        [[Reading(text, 0.99)] * 2 for text in ["1/2", "-/2", "1", "D1", "2/2", "0/1", "1/1"]]
    )
    read = ["l", "Dl", "-12", "IL", "HIGH", "No"]
    assert [vocabulary.corrected(Reading(text, 0.8)) for text in read] == [
        "1",
        "D1",
        "-/2",
        "1L",
        "HIGH",
        "No",
    ]


def test_a_title_over_one_wide_column_parts_a_table_from_the_list_above_it():
    found = tables("""
+2    per adjacent unit
+1    flank attack
-1    at night
                      RALLY TABLE
DR    Union           Confederate
2     Eliminated      Shift one column to the left
3     Snow            Roll again and add one
4     Miss            Blocks line of sight
""")
    [grid] = [grid for grid in found if grid.title == "RALLY TABLE"]
    assert rows(grid)[:2] == ["DR|Union|Confederate", "2|Eliminated|Shift one column to the left"]


def test_rolls_with_long_results_need_no_headings():
    [grid] = tables("""
Ambush Table
1-2    The leading unit loses half of its strength, and stops
3-5    Every unit in the hex is pinned until the next turn
6      The column passes through the wood without any loss
""")
    assert [row[0].text for row in grid.rows[1:]] == ["1-2", "3-5", "6"]


def test_a_list_numbered_as_two_dice_fall_is_one_of_rolls():
    lines = [f"{roll:<4}  Two raiders come out of the sun, and dive" for roll in range(2, 13)]
    [grid] = tables("\n".join(["Heavy Resistance", *lines]))
    assert len(grid.rows) == 12
