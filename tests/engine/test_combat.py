"""Terrain charts, both sides firing, each side's loss, and unchecked cells."""

import pytest

from refapp.engine.charts.terrain import read_effects, read_terrain_chart
from refapp.errors import PackErrors

CRT = r'title: T, roll: d6, columns: odds, grid: "Die|1-2|1-1|2-1|3-1|4-1\n1-3|A|B|C|D|E\n4-6|B|C|D|E|F"'
LIGHT = r'{title: Light, roll: d6, columns: firepower, grid: "Die|1|2|3+\n1-3|-|1|1\n4-6|1|1|2"}'
HEAVY = r'{title: Heavy, roll: d6, columns: firepower, grid: "Die|1|3|6+\n1-3|1|2|3\n4-6|2|3|4"}'
TERRAIN = """Terrain|MP|Combat|Stops advance
Open|1|-|-
Hills|2|Att 1L|Yes
Redoubt|1|Att 2L, Def 1R|-
Town|1|x2|-
Marsh|3|-2 DRM; armor may not attack|-
Ford|2|Attacker halved|-"""


@pytest.mark.parametrize(
    ("text", "heading", "effects"),
    [
        ("Att 1L, Def 1R", "", [("attacker", "shift", "1L"), ("defender", "shift", "1R")]),
        ("Att. 2L Def. 1R", "", [("attacker", "shift", "2L"), ("defender", "shift", "1R")]),
        ("Def 1R, +1 DRM", "", [("defender", "shift", "1R"), ("defender", "die", "+1")]),
        ("Shift one column to the left", "", [(None, "shift", "1L")]),
        ("L2", "", [(None, "shift", "2L")]),
        ("-1 column", "", [(None, "shift", "1L")]),
        ("×2", "", [(None, "strength", "x2")]),
        ("Def x1.5", "", [("defender", "strength", "x1.5")]),
        ("Defender's strength is tripled.", "", [("defender", "strength", "x3")]),
        ("Att ½", "", [("attacker", "strength", "/2")]),
        ("Attacker x½", "", [("attacker", "strength", "/2")]),
        ("+3 to defense strength", "", [("defender", "strength", "+3")]),
        ("−2 DRM", "", [(None, "die", "-2")]),
        ("Subtract 1 from the die roll", "", [(None, "die", "-1")]),
        ("Defender doubled and -1 DRM", "", [("defender", "strength", "x2"), (None, "die", "-1")]),
        ("-1", "DRM", [(None, "die", "-1")]),
        ("2x", "Defense", [("defender", "strength", "x2")]),
        ("No effect", "", []),
        ("⬅1 odds.", "", [(None, "shift", "1L")]),
        ("None (see 8.2)", "", []),
        ("A x2, D x3 [8.4]", "", [("attacker", "strength", "x2"), ("defender", "strength", "x3")]),
        ("Doubles defense strength in hex", "", [("defender", "strength", "x2")]),
        ("3", "Defense Multiplier", [("defender", "strength", "x3")]),
        ("2", "Shifts left", [(None, "shift", "2L")]),
    ],
)
def test_effects_as_aids_print_them(text, heading, effects):
    understood, unknown = read_effects(text, heading)
    assert ([effect[:3] for effect in understood], unknown) == (effects, [])


@pytest.mark.parametrize(
    "text",
    [
        "-1",
        "2",
        "NA",
        "Def +2",
        "←1 odds. Remove it. ←2 odds. Reduce it.",
        "1 odds",
        "+1 die",
        "Def +1 column",
        "-1 strength point to attacking units",
        "1L/2L",
        "x2 vs armor",
        "x2, if all attack across it",
        "1L (infantry only)",
        "Armor: halved, -1 DRM",
        "1L or x2",
        "Defender doubled against attackers",
    ],
)
def test_what_is_ambiguous_or_conditional_is_not_guessed(text):
    assert read_effects(text) == ([], [text])


def test_a_terrain_s_shift_of_plus_one_is_not_taken_to_help_the_attacker():
    chart = read_terrain_chart([["Terrain", "Shift"], ["Woods", "+1"], ["Marsh", "-1"]])
    assert (chart.terrains[0].effects, chart.not_calculated) == ((), ["Woods (+1)"])


def test_a_hexside_s_shift_counts_though_the_rest_of_its_cell_is_a_reminder():
    cell = "←1 odds if all attackers across; tanks stop"
    (river,) = read_terrain_chart([["Terrain", "Combat"], ["River", cell]]).terrains
    assert (river.effects[0].amount, river.condition) == ("1L", "if all attackers across")
    assert river.not_understood == ("tanks stop",)


def test_a_column_of_other_movement_costs_is_no_reminder():
    (city,) = read_terrain_chart([["Terrain", "Other MP Cost", "Combat"], ["City", "1", "1L"]]).terrains
    assert (city.not_understood, city.notes) == ((), ())


def test_columns_that_are_alternatives_are_not_added_up():
    chart = read_terrain_chart([["Terrain", "Fire", "Melee"], ["Woods", "1L", "2L"]])
    assert chart.terrains[0].effects == ()
    assert chart.terrains[0].not_understood == ("Fire 1L", "Melee 2L")
    chart = read_terrain_chart([["Terrain", "Shift", "DRM"], ["Woods", "1L*", "-1"]])
    assert [effect.amount for effect in chart.terrains[0].effects] == ["1L", "-1"]
    assert chart.terrains[0].notes == ('see the footnote to "1L*"',)


@pytest.mark.parametrize(
    ("terrain", "column", "row", "reminders"),
    [
        ("", "4-1", "4-6", []),
        ("open", "4-1", "4-6", []),
        ("hills", "3-1", "4-6", ["Hills: Stops advance."]),
        ("redoubt", "2-1", "4-6", ["Redoubt: Def 1R (not calculated)."]),
        ("town, ford", "1-1", "4-6", []),
        ("marsh", "4-1", "1-3", ["Marsh: armor may not attack (not calculated)."]),
    ],
)
def test_a_terrain_chart_on_an_odds_table(make, terrain, column, row, reminders):
    calculator = make(f"{{{CRT}, terrain: terrain-effects}}", TERRAIN)
    answer = calculator.calculate({"attack": 8, "defense": 2, "terrain": terrain}, [5])
    assert (answer["column"], answer["row"]) == (column, row)
    assert [line["text"] for line in answer["reminders"]] == reminders


def test_only_the_best_terrain_may_count(make):
    calculator = make(f"{{{CRT}, terrain: {{chart: terrain-effects, take: largest}}}}", TERRAIN)
    assert calculator.calculate({"attack": 8, "defense": 2, "terrain": "hills,redoubt"})["column"] == "2-1"


def test_the_author_may_make_terrain_a_single_choice(make):
    calculator = make(f"{{{CRT}, terrain: terrain-effects, inputs: {{terrain: [open, hills]}}}}", TERRAIN)
    assert calculator.calculate({"attack": 8, "defense": 2, "terrain": "hills"})["column"] == "3-1"


def test_both_sides_fire_each_on_its_own_table(make):
    calculator = make(
        "{title: T, both_fire: [light, heavy], terrain: terrain-effects}", TERRAIN, light=LIGHT, heavy=HEAVY
    )
    inputs = {
        "attacker_firepower": 6,
        "attacker_table": "heavy",
        "defender_firepower": 1,
        "terrain": "redoubt",
    }
    before = calculator.calculate(inputs)
    assert [(side["table"], side["column"]) for side in before["fire"]] == [("Heavy", "1"), ("Light", "2")]
    assert before["joint"] == {
        "attacker": ["1"],
        "defender": ["1", "2"],
        "chances": [["1/2", "1/2"]],
        "loses_more": {"attacker": "0", "neither": "1/2", "defender": "1/2"},
    }
    assert before["reminders"] == []
    after = calculator.calculate(inputs | {"attacker_modifier": 1}, [3, 1])
    assert after["result"] == "Attacker loses 1, defender loses 2"
    assert after["values"] == {"attacker_loss": "1", "defender_loss": "2"}
    assert calculator.sides == ("attacker_firepower", "defender_firepower")


def test_each_side_has_its_own_modifiers(make):
    calculator = make(
        """
        title: T
        inputs: {flank: yes/no}
        both_fire:
          attacker: heavy
          defender: {table: light, modifiers: [{name: Flanked, shift: 2L, when: {flank: yes}}]}
        """,
        light=LIGHT,
        heavy=HEAVY,
    )
    answer = calculator.calculate({"attacker_firepower": 3, "defender_firepower": 3, "flank": True}, [1, 1])
    assert (answer["column"], answer["result"]) == ("3 / 1", "Attacker loses 0, defender loses 2")


def test_a_table_s_own_inputs_are_doubled_unless_the_combat_declares_them(make):
    bucket = """{title: B, inputs: {guns: count, rain: yes/no}, roll: d6, count: guns, hits: 5+,
        modifiers: [{die: -1, when: {rain: yes}}]}"""
    calculator = make("{title: T, inputs: {rain: yes/no}, both_fire: bucket}", bucket=bucket)
    assert list(calculator.inputs) == ["attacker_guns", "defender_guns", "rain"]
    answer = calculator.calculate({"attacker_guns": 2, "defender_guns": 1, "rain": True}, [5, 6, 5])
    assert answer["values"] == {"attacker_loss": 0, "defender_loss": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{title: T, both_fire: lihgt}", 'no calculator "lihgt"'),
        ("{title: T, both_fire: light, terrain: tac}", 'no terrain chart "tac"'),
        (
            "{title: T, both_fire: {attacker: light, defender: {table: light, modifiers: [{die: x}]}}}",
            '"x" is not',
        ),
        (f"{{{CRT}, terrain: terrain-effects, inputs: {{terrain: [open, hils]}}}}", 'has no "hils"'),
        (f"{{{CRT}, losses: attacker/attacker}}", "not the shape"),
        (f"{{{CRT}, losses: attacker/defender}}", "No cell splits"),
        (f"{{{CRT}, unchecked: [{{row: 9, column: 1-1}}]}}", 'no row "9"'),
    ],
)
def test_each_mistake_is_named_once(make, text, cause):
    with pytest.raises(PackErrors) as found:
        make(text, TERRAIN, light=LIGHT)
    [error] = found.value.errors
    assert cause in error.cause


@pytest.mark.parametrize(
    ("shape", "cell", "values"),
    [
        ("attacker(defender)", "2(3)", ("2", "3")),
        ("defender (attacker)", "2 (3)", ("3", "2")),
        ("attacker(defender)", "(3)", ("-", "3")),
        ("attacker/defender", "1/2", ("1", "2")),
        ("attacker/defender", "-/2R", ("-", "2R")),
        ("attacker-defender", "1–2", ("1", "2")),
    ],
)
def test_a_cell_as_each_side_s_loss(make, shape, cell, values):
    answer = make(rf'{{title: T, roll: d6, losses: "{shape}", grid: "Die|R\n1-3|{cell}\n4-6|-"}}').calculate(
        {}, [1]
    )
    assert (answer["values"]["attacker_loss"], answer["values"]["defender_loss"]) == values
    assert sum(chance == "1/2" for row in answer["joint"]["chances"] for chance in row) == 2


def test_a_result_that_reads_an_unchecked_cell_says_so(make):
    calculator = make(f"{{{CRT}, unchecked: [{{row: 4-6, column: 2-1}}]}}")
    inputs = {"attack": 4, "defense": 2}
    read, missed = calculator.calculate(inputs, [4]), calculator.calculate(inputs, [1])
    assert [(cell["row"], cell["column"], cell["text"]) for cell in read["unchecked"]] == [
        ("4-6", "2-1", "D")
    ]
    assert "unchecked" in read["doubts"][0]
    assert (missed["unchecked"], missed["doubts"], missed["chance_doubts"]) == ([], [], read["doubts"])
    assert calculator.calculate({"attack": 2, "defense": 2})["doubts"] == []


def test_a_cell_that_is_corrected_is_no_longer_unchecked(make):
    calculator = make(
        f"{{{CRT}, unchecked: [{{column: 2-1}}], cells: [{{row: 1-3, column: 2-1, reads: B}}]}}"
    )
    assert list(calculator.charts[0].unchecked) == [(1, 2)]


def test_an_unchecked_range_touches_every_roll_of_its_column(make):
    keys = r'roll: d6, rows: results, otherwise: Miss, grid: "R|Roll\nHit|5-6", unchecked: [{row: Hit}]'
    assert make(f"{{title: T, {keys}}}").calculate({}, [3])["unchecked"]


def test_a_terrain_s_footnote_may_have_two_digits():
    rows = [["Terrain", "Combat"], ["Mines¹³", "1L"]]
    (mines,) = read_terrain_chart(rows, footnotes=["3. No trucks", "13. Engineers clear them"]).terrains
    assert (mines.name, mines.notes) == ("Mines", ("Engineers clear them",))
