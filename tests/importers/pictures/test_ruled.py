"""Ruled tables and framed panels, drawn in characters: no picture is read."""

import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from refapp.importers.geometry import Box
from refapp.importers.pictures.layout.check import misplaced_cells
from refapp.importers.pictures.layout.edges import add_lost_columns, has_column_beside, is_piece
from refapp.importers.pictures.layout.lines import text_of
from refapp.importers.pictures.layout.margins import add_side_labels
from refapp.importers.pictures.layout.panels import with_panels
from refapp.importers.pictures.layout.ruled.grids import find_ruled_grids
from refapp.importers.pictures.layout.tables import find_grids, find_tables
from refapp.importers.pictures.words import Word
from tests.importers.pictures.test_layout import LEADING, LETTER, PITCH, page_of, rows


def ruled_page(text):
    """Runs of = and of | are lines, and + is both."""
    lines = text.splitlines()
    columns = ["".join(line[at : at + 1] or " " for line in lines) for at in range(max(map(len, lines)))]

    def centre(column, row):
        return (column + 0.5) * PITCH, row * LEADING + LETTER / 2

    horizontals = [
        Box(*centre(run.start(), row), *centre(run.end() - 1, row)).grown(1)
        for row, line in enumerate(lines)
        for run in re.finditer(r"[=+]{3,}", line)
    ]
    verticals = [
        Box(*centre(at, run.start()), *centre(at, run.end() - 1)).grown(1)
        for at, column in enumerate(columns)
        for run in re.finditer(r"[|+]{2,}", column)
    ]
    return replace(page_of(re.sub(r"[=|+]", " ", text)), horizontals=horizontals, verticals=verticals)


def test_cells_may_be_empty_merged_or_long():
    [grid] = find_grids(ruled_page("""
+=========+=======+==============+
| Terrain | Cost  | Combat       |
+=========+=======+==============+
| Clear   |       |              |
+=========+=======+==============+
| Dense   | 2     | Shift left   |
| Woods   |       | Halve guns   |
+=========+=======+==============+
| Lake    |   No unit may enter  |
+=========+=======+==============+
| Marsh   | 3     | No cavalry   |
+=========+=======+              |
| Bog     | 4     |              |
+=========+=======+==============+
"""))  # fmt: skip
    assert rows(grid)[1:] == [
        "Clear||",
        "Dense Woods|2|Shift left Halve guns",
        "Lake|No unit may enter|No unit may enter",
        "Marsh|3|No cavalry",
        "Bog|4|No cavalry",
    ]


def test_title_caption_and_upper_headings_in_the_lines():
    [grid] = find_tables(ruled_page("""
+=============================+
|         Loss Table          |
+=====+=======================+
|     |      Battlefield      |
|     +===========+===========+
| Die |   Open    |   Fort    |
|     +=====+=====+=====+=====+
|     | Att | Def | Att | Def |
+=====+=====+=====+=====+=====+
| 1   | 2   | 0   | 3   | 0   |
+=====+=====+=====+=====+=====+
| 2   | 1   | 1   | 2   | 1   |
+=====+=====+=====+=====+=====+
"""))  # fmt: skip
    assert (grid.title, grid.caption) == ("Loss Table", "Battlefield")
    assert [text_of(cell.upper) for cell in grid.rows[0]] == ["", "Open", "Open", "Fort", "Fort"]
    assert rows(grid) == ["Die|Att|Def|Att|Def", "1|2|0|3|0", "2|1|1|2|1"]


def test_headings_and_names_outside_the_lines():
    [grid] = find_tables(ruled_page("""
         Dry   Wet   Snow
       +=====+=====+=====+
 North | 1   |     |     |
       +=====+=====+=====+
 South | 2   | 3   |     |
       +=====+=====+=====+
 Coast | 4   | 5   | 6   |
       +=====+=====+=====+
"""))  # fmt: skip
    assert rows(grid) == ["|Dry|Wet|Snow", "North|1||", "South|2|3|", "Coast|4|5|6"]


def test_a_missing_line_does_not_join_two_rolls():
    [grid] = find_grids(ruled_page("""
+=====+=====+=====+
| Die | 1:1 | 2:1 |
+=====+=====+=====+
| 1   | AE  | AR  |
| 2   | AR  | EX  |
+=====+=====+=====+
| 3   | EX  | DR  |
+=====+=====+=====+
"""))  # fmt: skip
    assert rows(grid)[1:] == ["1|AE|AR", "2|AR|EX", "3|EX|DR"]


def test_a_missing_line_does_not_join_the_headings_to_the_first_row():
    [grid] = find_grids(ruled_page("""
+=====+=====+=====+
| 2d6 | 1:1 | 2:1 |
| 2   | AE  | AR  |
+=====+=====+=====+
| 3   | AR  | EX  |
+=====+=====+=====+
| 4   | EX  | DR  |
+=====+=====+=====+
"""))  # fmt: skip
    assert rows(grid)[:2] == ["2d6|1:1|2:1", "2|AE|AR"]


def test_rows_that_go_on_past_the_lines_are_kept():
    [grid] = find_grids(ruled_page("""
+=====+=====+=====+
| Die | 1:1 | 2:1 |
+=====+=====+=====+
| 1   | AE  | AR  |
+=====+=====+=====+
| 2   | AR  | EX  |
+=====+=====+=====+
  3     EX    DR
"""))  # fmt: skip
    assert rows(grid)[-1] == "3|EX|DR"


def test_a_table_keeps_to_its_panel_and_takes_its_title():
    page = page_of("""
  Fire Table          Rally Table
  Die    Hits         Die    Effect
  1      0            1      None
  2      1            2      Halt
  3      2            3      Rally
""")
    frames = [Box(0, 0, 110, 130), Box(120, 0, 230, 130)]
    grids = find_tables(with_panels(replace(page, frames=frames)))
    assert [(grid.title, rows(grid)[-1]) for grid in grids] == [
        ("Fire Table", "3|2"),
        ("Rally Table", "3|Rally"),
    ]


@given(
    st.lists(
        st.lists(st.sampled_from(["=====+", "======", " 1   |", " Die |", "      ", " a b c"]), max_size=6),
        min_size=1,
        max_size=10,
    )
)
def test_a_jumble_of_lines_gives_only_whole_grids(lines):
    for grid in find_tables(ruled_page("\n".join("+" + "".join(line) for line in lines))):
        assert {len(row) for row in grid.rows} == {len(grid.columns)}


def test_tables_side_by_side_keep_within_their_own_level_lines():
    page = ruled_page("""
  =================    =================
     Hull    Masts        Hull    Masts
  =================    =================
  1  H       R         1  2H      R
  2  H       2R        2  2H      2R
  3  2H      2R        3  3H      3R
  =================    =================
""")
    assert [rows(grid)[-1] for grid in find_grids(page)] == ["3|2H|2R", "3|3H|3R"]


def test_a_second_line_of_headings_is_no_row():
    for headings, expected in (
        (
            "Target   Zone    Zone    Zone    Zone\nCity     4       5       6       7",
            "Target City|Zone 4|Zone 5",
        ),
        ("Kit      Cost    Mass    Crew    Fuel\nType     (Mark)", "Kit Type|Cost (Mark)|Mass"),
    ):
        body = "".join(f"\n{name}     10      20      2       3" for name in ("Alba", "Bern", "Caen", "Dole"))
        page = page_of(headings + body)
        [grid] = find_tables(replace(page, letter_height=1.1 * LETTER))
        assert rows(grid)[0].startswith(expected)


def test_remarks_between_the_lines_of_the_rows_are_a_column():
    page = ruled_page("""
==========================================
 Terrain   Cost   Remarks
==========================================
 Clear     1      Wagons may take any road
==========================================
 Woods     2      Guns halt
==========================================
 Marsh     3      No guns may enter it
==========================================
 Hills     2
==========================================
""")
    remarks = [phrase for phrase in page.phrases if phrase.box.left > 15 * PITCH]
    [grid] = find_grids(replace(page, phrases=[phrase for phrase in page.phrases if phrase not in remarks]))
    assert is_piece(grid, remarks, page)
    add_lost_columns(grid, remarks, page)
    assert rows(grid)[3:] == ["Marsh|3|No guns may enter it", "Hills|2|"]


def test_a_table_without_one_of_its_columns_is_noticed():
    page = ruled_page("""
  ===================
  Die  Hull    Masts
  1    H       R
  2    H       2R
  3    2H      2R
""")
    masts = [phrase for phrase in page.phrases if phrase.box.left > 14 * PITCH]
    [grid] = find_grids(replace(page, phrases=[phrase for phrase in page.phrases if phrase not in masts]))
    assert not has_column_beside(grid, [], page)
    assert has_column_beside(grid, masts, page)


def test_a_cell_with_a_line_or_a_wide_gap_in_it_is_misplaced():
    page = ruled_page("""
+=========+=============+
| Terrain | Combat      |
+=========+=============+
| Clear   | None        |
+=========+=============+
| Woods   | Left     2  |
+=========+=============+
| Marsh   | Halve guns  |
+=========+=============+
""")
    [grid] = find_ruled_grids(page)
    assert [cell.text for cell in misplaced_cells(grid, page)] == ["Left 2"]
    clear, woods = (row[0] for row in grid.rows[1:3])
    clear.phrases += woods.phrases
    assert clear in misplaced_cells(grid, page)


def test_tables_that_share_lines_but_start_at_different_heights_are_read_apart():
    found = find_tables(ruled_page("""
+======+========+======+========+
| Die  | Event  |      |        |
+======+========+======+========+
| 1    | Fog    |      |        |
+======+========+======+========+
| 2    | Rain   | Roll | Loot   |
+======+========+======+========+
| 3    | Snow   | 1    | Gold   |
+======+========+======+========+
| 4    | Mud    | 2    | Grain  |
+======+========+======+========+
| 5    | Wind   | 3    | Horses |
+======+========+======+========+
"""))  # fmt: skip
    assert sorted(rows(grid)[-1] for grid in found) == ["3|Horses", "5|Wind"]


def test_the_last_row_goes_on_to_the_line_that_closes_the_table():
    [grid] = find_tables(replace(ruled_page("""
===========================
 Terrain    Cost   Combat
===========================
 Clear      1      None
 Woods      2      Halved
 Major      3      Shift
 River
===========================
"""), letter_height=1.1 * LETTER))  # fmt: skip
    assert rows(grid)[-1] == "Major River|3|Shift"


def test_a_row_of_words_alone_may_be_the_rest_of_the_row_above():
    page = page_of("""
Terrain    Cost   Combat
Clear      1      None
Woods      2      Halved
Major      3      Shift
River             Left
Hills      2      None
""")
    [grid] = find_tables(replace(page, letter_height=1.1 * LETTER))
    assert [cell.text for cell in grid.cells if cell.is_misplaced] == ["Major", "Shift", "River", "Left"]


def test_a_key_under_the_last_line_is_no_row():
    [grid] = find_tables(ruled_page("""
========================
 Die     Open    Woods
========================
 1       AE      AE
 2       DR      AE
 3       DR      DR
========================
 AE =    Loss    x2
"""))  # fmt: skip
    assert rows(grid)[-1] == "3|DR|DR"


def test_words_up_the_side_name_groups_of_rows():
    page = ruled_page("""
==========================
     Control   Trade  Road
==========================
     Friend    1      2
     Enemy     0      1
==========================
     Open      2      0
     Enemy     0      0
==========================
""")
    labels = [Word("Land", Box(6, 80, 18, 110)), Word("Sea", Box(6, 140, 18, 170))]
    [grid] = find_tables(page)
    add_side_labels(grid, replace(page, side_labels=labels))
    assert [row[0].text for row in grid.rows] == ["", "Land", "Land", "Sea", "Sea"]
    assert not any(cell.is_doubtful for cell in grid.cells)
