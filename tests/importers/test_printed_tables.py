"""Tables as a picture or a book gives them, with what is printed around them. All are invented."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refapp.errors import BadInput
from refapp.importers import store
from refapp.importers.charts.tables import Table, TextBlock, import_sheet_of_tables
from refapp.importers.job import Options
from refapp.importers.store.games import Target
from refapp.importers.store.record import Source
from refapp.library import imports

ODDS = "Die|1-2|1-1|2-1|3-1\n1-2|AE|AR|EX|DR\n3-4|AR|EX|DR|D2\n5-6|EX|DR|D2|DE"
FIRE = "Die \\ Guns|1|2|4|8\n1-3|-|1|2|3\n4-6|1|2|3|4"
LEFT, RIGHT, WHOLE_WIDTH = "1 0.05 0.1 0.45 0.4", "1 0.55 0.1 0.95 0.4", "1 0.05 0.45 0.95 0.6"


def table(title, text, footnotes=(), area=LEFT, **more):
    rows = [line.split("|") for line in text.splitlines()]
    return Table(title, rows, footnotes, source="sources/aid.pdf", area=area, **more)


class Aid:
    def __init__(self, importer):
        self.importer = importer

    def __call__(self, *tables, blocks=(), **options):
        by_id = {one.title.lower().replace(" ", "-"): one for one in tables}
        draft = import_sheet_of_tables(by_id, blocks, imports.read_options(options))
        draft.files["sources/aid.pdf"] = b"%PDF-"
        self.report = store.save(
            draft, Source("chart", "aid", "aid"), Target(self.importer.folder), Options()
        )
        self.library = self.importer.library()
        return self.report

    def calculate(self, id, dice=(), **inputs):
        return self.library.calculate("my-game", id, inputs, dice)

    def labels(self, id):
        inputs = self.library.calculator("my-game", id).inputs.values()
        return [one.label for one in inputs if one.type == "yes/no"]

    def dice(self, id):
        return next(step.roll for step in self.library.calculator("my-game", id).spec.walk() if step.roll)

    @property
    def ids(self):
        return list(self.library.game("my-game").calculators)


@pytest.fixture
def aid(importer):
    return Aid(importer)


def test_each_table_has_its_own_question_and_answer(aid):
    wide = "Roll|Result\n4 or less|A\n5-9|B\n10+|C"
    tables = table("Storms", wide), table("Mutiny", wide, area=RIGHT)
    first, second = (item["question"] for item in aid(*tables)["items"])
    assert (first["typed_option"], aid.ids) == ("storms.roll", [])
    assert "--answer mutiny.roll=2d6" in aid.report["worth_a_look"][1]
    assert {"mutiny.roll": "2d6"} in [choice["options"] for choice in second["choices"]]
    aid(*tables, **{"mutiny.roll": "2d6", "storms.roll": "d12"})
    assert (aid.dice("storms"), aid.dice("mutiny")) == ("d12", "2d6")


def test_a_plain_option_leaves_alone_a_table_that_it_cannot_be_for(aid):
    modified = table("Rally", "Die|Result\n0-2|A\n3-7|B", area=RIGHT)
    aid(table("Storms", "Roll|Result\n4 or less|A\n5-9|B\n10+|C"), modified, roll="2d6")
    assert (aid.dice("storms"), aid.dice("rally")) == ("2d6", "d6")


@pytest.mark.parametrize("answer", [{"storms.force": "true"}, {".roll": "d6"}, {"storms.columns": "wide"}])
def test_a_wrong_answer_is_refused(answer):
    with pytest.raises(BadInput):
        imports.read_options(answer)


def test_the_dice_may_be_named_under_a_table_or_shown_by_another(aid):
    ten = table("Morale", "Die|Result\n1-4|Holds\n5-10|Runs", area=RIGHT)
    storms = table("Storms", "Roll|Result\n4 or less|A\n5-9|B\n10+|C", ["Roll two dice each turn."])
    aid(storms, table("Hits", "Die|Result\n1-5|Hull\n6+|Miss", area=WHOLE_WIDTH), ten)
    assert [aid.dice(id) for id in ("storms", "hits", "morale")] == ["2d6", "d10", "d10"]


LIST = ["Die Roll Modifiers", "+1 Flank", "-2 Night"]


def test_a_list_beside_a_table_gives_its_tick_boxes(aid):
    aid(table("Assault", ODDS), blocks=[TextBlock(LIST, RIGHT)])
    assert aid.calculate("assault", [2], attack=1, defense=1, flank=True)["row"] == "3-4"


def test_a_table_of_modifiers_counts_as_a_list(aid):
    aid(table("Assault", ODDS), table("Shifts", "Condition|Column shift\nFlank|+1\nNight|2L", area=RIGHT))
    assert aid.calculate("assault", attack=1, defense=1, flank=True)["column"] == "2-1"


def test_a_list_goes_to_the_table_that_it_names_and_not_to_the_nearest(aid):
    block = TextBlock(["Rally Modifiers", "+1 Leader"], "1 0.05 0.42 0.45 0.5")
    aid(table("Assault", ODDS), table("Rally", "Die|Result\n1-3|No\n4-6|Yes", area=RIGHT), blocks=[block])
    assert (aid.labels("assault"), aid.labels("rally")) == ([], ["Leader"])


def test_a_list_for_no_table_is_reported(aid):
    block = TextBlock(["Supply Modifiers", "+1 Port"], WHOLE_WIDTH)
    report = aid(table("Assault", ODDS), table("Volley", FIRE, area=RIGHT), blocks=[block])
    assert "Supply Modifiers" in report["worth_a_look"][-1]
    assert aid.labels("assault") == aid.labels("volley") == []


NARROW = "1 0.05 0.45 0.4 0.6"


@pytest.mark.parametrize(
    ("neighbour", "area", "is_shared"),
    [
        ("Heavy Fire", NARROW, True),
        ("Assault", WHOLE_WIDTH, True),
        ("Assault", NARROW, False),
        ("Rally", WHOLE_WIDTH, False),
    ],
)
def test_a_list_under_one_table_is_also_for_its_twin(aid, neighbour, area, is_shared):
    report = aid(table("Light Fire", FIRE, LIST, footnotes_area=area), table(neighbour, FIRE, area=RIGHT))
    assert bool(aid.labels(neighbour.lower().replace(" ", "-"))) == is_shared
    assert any("were given to" in line for line in report["worth_a_look"]) == is_shared


def test_a_list_that_stands_apart_is_for_both_of_a_pair(aid):
    aid(table("Light Fire", FIRE), table("Heavy Fire", FIRE, area=RIGHT), blocks=[TextBlock(LIST, NARROW)])
    assert aid.labels("light-fire") == aid.labels("heavy-fire") == ["Flank", "Night"]


def test_two_fire_tables_make_a_combat_and_the_report_says_what_it_assumes(aid):
    report = aid(
        table("Attacker Fire", FIRE), table("Defender Fire", FIRE.replace("|4\n", "|9\n") + "0", area=RIGHT)
    )
    values = aid.calculate("both-sides-fire", [6, 6], attacker_firepower=8, defender_firepower=8)["values"]
    assert values == {"attacker_loss": "40", "defender_loss": "4"}
    assert "at once" in report["worth_a_look"][-1]


@pytest.mark.parametrize(
    ("lines", "label", "column", "row"),
    [
        (["If the enemy is shaken, add two (+2) to your die roll."], "Enemy is shaken", "1-1", "5-6"),
        (["Shift one column to the left if in fog. Round down."], "In fog", "1-2", "3-4"),
        (["Modifiers:", "Column Shifts.", "+1 Uphill"], "Uphill", "2-1", "3-4"),
        (["Shifts (as seen by the defender)", "*1L Uphill"], "Uphill*", "1-2", "3-4"),
        (["DRMs", "AT NIGHT", "-1 Cavalry"], "At night: Cavalry", "1-1", "1-2"),
        (["Defender Modifiers", "x2 In a town"], "Defender: In a town", "1-2", "3-4"),
        (["Dice roll modifiers:", "1) 1941: -2"], "1941", "1-1", "1-2"),
        (["DE = Destroyed. Die roll modifiers: Subtract one from the roll in mud."], "In mud", "1-1", "1-2"),
    ],
)
def test_modifiers_as_they_are_printed(aid, lines, label, column, row):
    aid(table("Assault", ODDS, lines))
    inputs = aid.library.calculator("my-game", "assault").inputs
    (name,) = [name for name, one in inputs.items() if one.label == label]
    calculation = aid.calculate("assault", [3], attack=2, defense=2, **{name: True})
    assert (calculation["column"], calculation["row"]) == (column, row)


@pytest.mark.parametrize(
    "lines",
    [
        ["Row Shifts", "+3 Trench"],
        ["DRMs", "+3 Guns (but"],
        ["DRMs", "+1 to the defender in all battles"],
        ["If it is broken, fire with a modifier of -4"],
        ["An unmodified 6 always hits."],
        ["* Only in March."],
        ["If the leader fell, add his rating +2 to the die roll"],
        ["Column Shifts (use only the best)"],
    ],
)
def test_what_could_mislead_as_a_tick_box_is_a_reminder(aid, lines):
    aid(table("Assault", ODDS, lines))
    reminders = aid.calculate("assault", [3], attack=2, defense=2)["reminders"]
    assert (aid.labels("assault"), [line["text"] for line in reminders]) == ([], lines[-1:])


def test_a_key_explains_listed_codes_patterns_and_marks(aid):
    key = ["AE (or DE) = Destroyed. D# = Retreat that far. EX - Both lose a step", "* The leader falls."]
    aid(table("Assault", ODDS.replace("|DE", "|DE*"), key))
    assert aid.library.calculator("my-game", "assault").spec.legend == {
        "AE": "Destroyed",
        "D2": "Retreat that far",
        "DE*": "DE = Destroyed; * = The leader falls.",
        "EX": "Both lose a step",
    }


SPLIT = "Die|1-1|2-1|3-1\n1-3|2/0|1/1|1/2\n4-6|1/1|1/2|0/3"


@pytest.mark.parametrize(
    ("text", "footnote", "attacker"),
    [
        (SPLIT, "Results are attacker/defender.", 2),
        (SPLIT, "#/# = Defender's steps / Attacker's steps", 0),
        (SPLIT, "The number left of the slash applies to the attacker, and the other to the defender.", 2),
        ("Die|1-1|2-1\n1-3|2(0)|1(1)\n4-6|1(1)|0(2)", "#(#) = Attacker hits (Defender hits)", 2),
        ("Die|1:1 D|1:1 A|2:1 D|2:1 A\n1-3|0|2|1|1\n4-6|1|1|2|0", "", 2),
        ("Die|1:1||2:1|\n|Att|Def|Att|Def\n1-3|2|0|1|1\n4-6|1|1|0|2", "", 2),
        (SPLIT, "Odds are attacker/defender.", None),
    ],
)
def test_the_halves_of_a_cell_are_named_only_where_the_sheet_says_whose_they_are(
    aid, text, footnote, attacker
):
    report = aid(table("Assault", text, [footnote]))
    assert aid.calculate("assault", [1], attack=1, defense=1)["values"].get("attacker_loss") == attacker
    assert any("two halves" in line for line in report["worth_a_look"]) == (attacker is None)


def test_a_doubt_about_either_half_is_kept(aid):
    aid(table("Assault", "Die|1:1 A|1:1 D|2:1 A|2:1 D\n1-3|2|0|1|1\n4-6|1|1|0|2", unchecked={(2, 4): None}))
    assert aid.calculate("assault", [6], attack=2, defense=1)["doubts"]


def test_a_result_from_beyond_an_unprinted_edge_says_so(aid):
    aid(table("Assault", ODDS.replace("3-1", "3-1+")))
    assert "off the chart" in str(aid.calculate("assault", [1], attack=1, defense=9)["doubts"])
    assert aid.calculate("assault", [1], attack=9, defense=1, shift=1)["doubts"] == []


def test_raised_marks_lead_to_their_footnotes(aid):
    aid(table("Events", "Die|Event\n1-3ᵃ|Fog²\n4-6|Rainᵇ", ["2) It lifts at noon.", "b. Roads flood."]))
    assert aid.calculate("events", [1])["meaning"] == "² = It lifts at noon."
    assert aid.calculate("events", [4])["meaning"] == "ᵇ = Roads flood."


def test_a_modifier_in_a_column_s_footnote_counts_in_that_column_alone(aid):
    aid(table("Enemy", "Die|Tank¹|Gun\n1-3|Waits|Waits\n4-6|Fires|Fires", ["1) Ambush: +3 DRM"]))
    assert aid.labels("enemy") == ["Tank¹: Ambush"]
    results = [
        aid.calculate("enemy", [1], column=column, ambush=True)["result"] for column in ("Tank¹", "Gun")
    ]
    assert results == ["Fires", "Waits"]


def test_a_list_whose_amounts_have_slipped_gives_no_tick_boxes(aid):
    aid(table("Assault", ODDS, ["DRMs", "+1 Flank Night", "-2"]))
    assert aid.labels("assault") == []


def test_results_may_be_numbers_along_the_top(aid):
    aid(table("Recovery", "Morale \\ Steps|0|1|2\nA|1|2-5|6\nB|1-3|4-6|", ["Roll one die."]))
    assert aid.calculate("recovery", [3], column="A")["result"] == "1"


TEN = "Die|Result\n" + "\n".join(f"{roll}|R{roll}" for roll in range(1, 11))


def test_the_rows_of_a_modified_roll_do_not_prove_its_die(aid):
    report = aid(table("Fumble", f"Adjusted {TEN}"), table("Missile", TEN, ["DRMs", "-1 Night"], RIGHT))
    assert (aid.ids, report["items"][0]["question"]["typed_option"]) == (["missile"], "fumble.roll")
    assert "would fit others too" in str(aid.calculate("missile", [3])["doubts"])


@pytest.mark.parametrize(
    ("rolls", "doubtful", "repaired"),
    [("13 4-5 6", 1, "1-3"), ("1-2 3-/ 5-6", 2, "3-4"), ("a 2 3 4 5 6", 1, "1"), ("1-2 3 46", 3, "4-6")],
)
def test_a_misread_roll_is_put_right_from_its_neighbours_and_stays_in_doubt(aid, rolls, doubtful, repaired):
    rows = "".join(f"\n{roll}|R{index}" for index, roll in enumerate(rolls.split(), 1))
    aid(table("Ammo", f"Die|Result{rows}", unchecked={(doubtful, 0): None}))
    calculation = aid.calculate("ammo", [int(repaired[-1])])
    assert (calculation["row"], calculation["result"]) == (repaired, f"R{doubtful}")
    assert calculation["doubts"]


def test_the_dice_may_stand_in_the_middle(aid):
    aid(table("Damage", "Hero|Die|Unit\nHurt|1-3|Runs\nDead|4-6|Holds"), columns="choice")
    assert aid.calculate("damage", [4], column="Hero")["result"] == "Dead"


def test_each_item_of_a_key_ends_the_one_before(aid):
    key = ["D: Gets away; (-): Caught. g: Grievous. D(-1):", "Gets away, hurt by", "Arrows."]
    aid(table("Escape", "Die|Result\n1-2|D\n3-4|D(-1)\n5-6|-", key))
    legend = aid.library.calculator("my-game", "escape").spec.legend
    assert legend == {"-": "Caught", "D": "Gets away", "D(-1)": "Gets away, hurt by Arrows"}


def test_a_list_that_has_run_together(aid):
    lines = ["Strength Modifications x 1/2 if wading. x 2 if dug in.", "Die Roll Modifiers", "+ Leader bonus"]
    lines += ["Attacker:", "+1 if fresh Defender:", "+1 if rested", "Command Rating Modifier", "+1 if large"]
    aid(table("Volley", FIRE, lines))
    assert aid.labels("volley") == ["Wading", "Dug in", "Attacker: Fresh", "Defender: Rested"]
    assert aid.calculate("volley", [1], guns=4, dug_in=True, leader_bonus=3)["result"] == "4"


def test_a_differential_of_something_else_is_one_number(aid):
    aid(table("Escape", "Die \\ Speed differential|-1|0|+1\n1-3|No|No|Yes\n4-6|No|Yes|Yes"))
    assert aid.calculate("escape", [1], firepower=1)["result"] == "Yes"


def test_a_barrage_column_does_not_reach_the_combat(aid):
    aid(
        table("Ground", "|Combat Effect|Barrage\nOpen|ne|ne\nWoods|Dx2|2L\nStream|Ax1/2|1L", area=RIGHT),
        table("Assault", ODDS),
    )
    assert aid.calculate("assault", attack=4, defense=1, terrain=["Woods"])["column"] == "2-1"


RANGES = "A1|11..36|11..13|?|\nNR|41..65|14..53|11..26|11\nD1|66|54..66|31..66|12..66"


@pytest.mark.parametrize("headings", ["|1:1|2:1|4:1 3:1|5:1 or more", "|1:1|2:1|4:1|5:1\n|||3:1|or more"])
def test_results_down_the_side_under_odds_that_share_a_column(aid, headings):
    place = (headings.count("\n") + 1, 3)
    aid(table("Combat", f"{headings}\n{RANGES}", ["NR—No result #—Steps"], unchecked={place: None}))
    for attack in (3, 4):
        calculation = aid.calculate("combat", [2, 6], attack=attack, defense=1)
        assert (calculation["column"], calculation["meaning"]) == ("3:1 (also 4:1)", "No result")
        assert calculation["doubts"]


def test_odds_without_their_rolls_are_reported(aid):
    report = aid(table("Combat", "1:2|1:1|2:1\n11..36|11..13|11\n41..66|14..66|12..66"))
    assert "No column of rolls or of results" in report["worth_a_look"][0]


def test_a_barrage_does_not_take_the_terrain_of_the_combat(aid):
    ground = table("Ground", "Terrain|Combat\nWoods|1L\nRoad|Other terrain, if any", area=WHOLE_WIDTH)
    report = aid(ground, table("Assault", ODDS), table("Artillery Fire", FIRE, area=RIGHT))
    inputs = [aid.library.calculator("my-game", id).inputs for id in ("assault", "artillery-fire")]
    assert (["terrain" in own for own in inputs], report["worth_a_look"]) == ([True, False], [])


@pytest.mark.parametrize(
    "lines", [["Damage: roll one die:", "1 - Mast", "2 - Hull"], ["1 - Mast", "2 - Hull", "5 - Crew"]]
)
def test_a_list_of_other_rolls_is_no_key(aid, lines):
    aid(table("Volley", FIRE, lines))
    assert aid.library.calculator("my-game", "volley").spec.legend == {}


def test_a_key_that_runs_on_from_a_modifier_is_parted_from_it(aid):
    lines = [
        "DRMs",
        "+1 Flank EX - Both lose",
        "-1 Night Explanation of Results",
        "Rating Modifier:",
        "+1 if big",
    ]
    aid(table("Assault", ODDS, lines))
    assert aid.labels("assault") == ["Flank", "Night"]
    assert aid.library.calculator("my-game", "assault").spec.legend == {"EX": "Both lose"}


def test_edges_with_no_effect(aid):
    lines = [
        "• Attacks at less than 1:2 have no effect.",
        "• A die roll modified to less than 1 has no effect.",
    ]
    aid(table("Assault", ODDS.replace("EX", "-"), lines))
    assert aid.calculate("assault", attack=1, defense=8)["result"] == "-"
    assert aid.calculate("assault", [1], attack=3, defense=1, modifier=-1)["result"] == "-"


def test_a_roll_that_has_no_row_says_so(aid):
    aid(table("Flak", "Dice|Result\n7-9|Hit\n10-12|Down"))
    assert aid.calculate("flak", [1, 2])["result"] == "Not on the chart"


def test_a_long_caption_does_not_hide_the_dice(aid):
    aid(
        table(
            "Collapse", "Die \\ Greatest number of units in any one box of it|4 or fewer|5+\n1-3|-|C\n4-6|C|C"
        )
    )
    assert aid.ids == ["collapse"]


def test_on_a_sheet_of_one_table_a_sentence_on_shifts_is_its_reminder(aid):
    aid(table("Assault", ODDS), blocks=[TextBlock(["Shift one for each general."], "1 0.8 0.8 0.9 0.9")])
    assert "each general" in str(aid.calculate("assault", [1], attack=1, defense=1)["reminders"])


def test_a_key_may_wrap_and_run_on(aid):
    aid(table("Volley", FIRE, ["# = Number of", "steps lost - = no effect"]))
    legend = aid.library.calculator("my-game", "volley").spec.legend
    assert (legend["2"], legend["-"]) == ("Number of steps lost", "no effect")


def test_an_edge_that_is_not_understood_is_quoted_by_results_beyond_it(aid):
    aid(table("Assault", ODDS, ["Odds of 5-1 or more are DE in the open."]))
    assert "5-1 or more" in str(aid.calculate("assault", [1], attack=6, defense=1)["doubts"])
    assert aid.calculate("assault", [1], attack=3, defense=1)["doubts"] == []


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Events", "Die|Event|Die|Event\n1|Fog|4|Rain\n2|Fog|5|Snow\n3|Sun|6|Hail"),
        ("Events", "Die|Event\n1-4:|Fog\n5 or 6:|Snow"),
        ("Events", "Die|Event\n1-4|Fog\n5-6|Snow\nWinter turns|Ask the umpire"),
        ("Events d6", "1-4|Fog\n5|Snow\n6|Hail"),
        ("Events d6", "Fog|1-4\nSnow|5\nHail|6"),
    ],
)
def test_other_shapes_of_a_list_of_rolls(aid, title, text):
    aid(table(title, text))
    assert aid.calculate(aid.ids[0], [5])["result"] == "Snow"


@pytest.mark.parametrize(
    "text",
    [
        "\\ Season (2d6)|Summer|Winter\nFair|2-9|2-4\nRain|10-12|5-8\nSnow|-|9-12+",
        "Summer|Winter|Result\n2-9|2-4|Fair\n10-12|5-8|Rain\n-|9-12|Snow",
    ],
)
def test_cells_that_are_rolls_under_named_columns(aid, text):
    aid(table("Weather", text, ["Roll 2d6."]))
    assert aid.calculate("weather", [3, 3], column="Winter")["result"] == "Rain"


def test_a_caption_may_have_run_into_the_headings(aid):
    aid(table("Raid", "Boats|Die Roll 1-2|Die Roll 3-4|5-6\n1-4|-|-|1\n5+|-|1|2"))
    assert aid.calculate("raid", [3], boats=7)["result"] == "1"


@pytest.mark.parametrize("headings", ["-2/-1|0|+1/+2", "0|+1,3|+4"])
def test_differences_may_be_paired_by_a_slash_or_a_comma(aid, headings):
    aid(table("Melee", f"Die|{headings}\n1-3|AR|AR|DR\n4-6|AR|DR|DE"))
    assert aid.calculate("melee", [6], attack=5, defense=3)["column"] in ("+1/+2", "+1..3")


def test_a_combat_table_needs_no_word_for_its_die(aid):
    aid(table("Fire Results", "|2|4|8\n" + "\n".join(f"{roll}|0|1|{roll}" for roll in range(1, 7))))
    assert aid.calculate("fire-results", [5], firepower=9)["result"] == "5"


@pytest.mark.parametrize("blank", ["", "-"])
def test_a_scale_for_each_terrain_over_a_line_of_labels(aid, blank):
    scales = f"Hills|{blank}|0|+1|+2\nOpen|-2|-1|0|+1\nDie Roll|?|Result|Result|?\n"
    aid(table("Attack", scales + "1-3|A|B|C|D\n4-6|B|C|D|E", unchecked={(1, 1): None, (2, 1): None}))
    results = [aid.calculate("attack", [1], attack=3, defense=3, scale=name) for name in ("Hills", "Open")]
    assert [result["result"] for result in results] == ["B", "C"]
    assert aid.calculate("attack", [1], attack=1, defense=3, scale="Open")["doubts"]


def test_a_list_under_one_table_is_also_for_a_neighbour_that_it_names(aid):
    under = table("Light Fire", FIRE, ["Fire DRMs", "+1 Flank"], footnotes_area="1 0.05 0.45 0.2 0.5")
    aid(under, table("Heavy Fire", FIRE, area=RIGHT))
    assert aid.labels("heavy-fire") == ["Flank"]


def test_a_caption_says_what_the_columns_are(aid):
    wear = table("Percent Lost", "% lost \\ Miles|0-5|6-9|10+\n0|1-5|1-3|1\n10|6|4-6|2-6", ["Roll one die."])
    aid(wear, table("Rally", "Die \\ Morale|-1|0|+1\n1-3|No|No|Yes\n4-6|No|Yes|Yes", area=RIGHT))
    assert aid.calculate("percent-lost", [4], miles=7)["result"] == "10"
    assert aid.calculate("rally", [4], morale=-1)["result"] == "No"


def test_cells_that_are_the_rolls_needed(aid):
    text = "Gun|Near|Far\nLight|8+|-\nHeavy|Auto|13+"
    aid(table("To Hit", text, ["Roll 2d6.", "Dice roll modifiers", "+2 Aimed"]))
    assert aid.calculate("to-hit", row="Light", column="Near")["chances"]["Roll made"] == "5/12"
    assert aid.calculate("to-hit", [6, 6], row="Heavy", column="Far")["result"] == "Roll missed"
    assert aid.calculate("to-hit", [6, 5], row="Heavy", column="Far", aimed=True)["result"] == "Roll made"
    assert aid.calculate("to-hit", row="Heavy", column="Near")["result"] == "Auto"
    assert aid.calculate("to-hit", row="Light", column="Far")["result"] == "-"


def test_a_modified_roll_past_the_die_s_end_still_makes_a_closed_range(aid):
    aid(table("Rally", "Morale|1d6\nA|1-5\nB|1-3"))
    assert aid.calculate("rally", [1], row="B", modifier=-2)["result"] == "Roll made"
    assert aid.calculate("rally", [6], row="A", modifier=1)["result"] == "Roll missed"


def test_rolls_needed_on_unknown_dice_are_a_question(aid):
    report = aid(table("To Hit", "Gun|Roll\nLight|9+\nHeavy|7+"))
    assert (aid.ids, report["items"][0]["question"]["typed_option"]) == ([], "roll")


def test_a_note_on_a_printed_table_quotes_the_cell_and_gives_no_address(aid):
    (note,) = aid(table("Events", "Die|Event\n1-2|Fog\n3x|Sun\n4-6|Rain"))["worth_a_look"]
    assert note.endswith('no calculator: "3x" is not a roll such as 3, 2-4 or 7+.')


def test_a_table_that_the_checker_would_refuse_does_not_stop_the_others(aid):
    twice = table("To Hit", "Gun|2d6\nLight|8+\nlight|6+", area=RIGHT)
    report = aid(table("Assault", ODDS), twice)
    assert aid.ids == ["assault"]
    assert "is a table to read" in report["worth_a_look"][0]


def test_terrain_for_the_attacker_alone_counts_once_on_each_fire_table_and_in_their_combat(aid):
    ground = table("Ground", "Terrain|Combat\nWoods|1L\nOpen|-", area=WHOLE_WIDTH)
    aid(ground, table("Light Fire", FIRE), table("Heavy Fire", FIRE, area=RIGHT))
    assert aid.calculate("light-fire", firepower=8, terrain=["Woods"])["column"] == "4"
    both = aid.calculate("both-sides-fire", attacker_firepower=8, defender_firepower=8, terrain=["Woods"])
    assert [side["column"] for side in both["fire"]] == ["4", "8"]


def test_a_terrain_chart_is_known_by_its_cells(aid):
    text = "Kinds|Cost|Result\nOpen|1|None\nJungle|2|1L\nMixed|2|2L\nAtoll|1|Same as Jungle\nRoad|1|OT"
    report = aid(table("Terrain Effects Chart", text, area=RIGHT), table("Assault", ODDS))
    assert aid.calculate("assault", attack=3, defense=1, terrain=["Atoll", "Road"])["column"] == "2-1"
    assert report["worth_a_look"] == []


def test_a_terrain_chart_may_start_with_a_column_of_pictures(aid):
    text = "Hex|Name|Combat\n(picture)|Clear|-\n(picture)|Woods|1L\n(picture)|Town|x2"
    aid(table("Ground", text, area=RIGHT), table("Assault", ODDS))
    assert aid.calculate("assault", attack=3, defense=1, terrain=["Woods"])["column"] == "2-1"


def test_terrain_keeps_its_footnotes_and_the_condition_of_a_hexside(aid):
    text = "Terrain|Combat\nTown²|Defender doubled in hex\nBog|x2 vs armor"
    text += "\nRiver|1L if all attackers attack across it"
    aid(table("Ground", text, ["2. Not against guns."], RIGHT), table("Assault", ODDS))
    town = aid.calculate("assault", [1], attack=4, defense=1, terrain=["Town", "River", "Bog"])
    assert town["column"] == "1-1"
    assert [line["text"] for line in town["reminders"]] == [
        "Town: Not against guns.",
        "Bog: x2 vs armor (not calculated).",
    ]
    assert "River if all attackers attack across it: 1L" in str(town["working"])


def test_each_combat_takes_the_terrain_column_that_its_title_names(aid):
    ground = table("Ground", "Terrain|Fire|Melee\nWoods|1L|2L\nOpen|-|-", area=WHOLE_WIDTH)
    aid(ground, table("Fire Table", ODDS), table("Melee Table", ODDS, area=RIGHT))
    columns = [aid.calculate(id, attack=3, defense=1, terrain=["Woods"])["column"] for id in aid.ids]
    assert columns == ["2-1", "1-1"]


def test_terrain_that_a_table_lists_itself_is_not_offered_twice(aid):
    ground = table("Ground", "Terrain|DRM\nWoods|-1\nOpen|-", area=RIGHT)
    aid(ground, table("Assault", ODDS, ["-1 DRM Defender in woods"]))
    assert "terrain" not in aid.library.calculator("my-game", "assault").inputs


STARTS = [
    ODDS,
    FIRE,
    SPLIT,
    "Gun|2d6\nLight|8+\nHeavy|2-5",
    "Terrain|Combat|Melee\nWoods|1L|x2\nTown or City|Att 1L, Def 1R|-\nRidge, up|-1 DRM|2L",
    "Terrain|Combat\nWoods*|1L\nTown or City|Att 1L, Def 1R\nnot {clear}|x2 if attacked across",
    "1-3|Rain\n4-6|Sun",
    "Result|Near|Far\nHit|1-4|1\nMiss|5-6|2-6",
    "Hills|0|+1\nOpen|-1|0\n1-3|A|B\n4-6|B|C",
]
CELLS = [
    "",
    "?",
    "-",
    "1",
    "7+",
    "1-2",
    "Die",
    "2d6",
    "Result",
    "A",
    "{x}",
    "a|b",
    "yes",
    "1/2",
    "x or y",
    "\\",
    "1*",
]
LINES = [
    "",
    "DRMs",
    "Attacker",
    "+1 Flank",
    "1L {x}",
    "AE = out",
    "* Note",
    "attacker/defender",
    "Roll two dice",
]
LINES += ["Odds below 1-1 are AE.", "+1 per row", "-1 Column", "x2 Needed", "Def x2 Terrain", "# = lost"]


def test_modifiers_to_hit_are_not_for_the_place_that_is_hit(aid):
    location = table("Hit Location", "Die|Result\n1-3|Hull\n4-6|Mast")
    to_hit = TextBlock(["To Hit Modifiers", "+1 Short range", "-1 Smoke"], WHOLE_WIDTH)
    aid(location, table("Fire Table", FIRE, area=RIGHT), blocks=[to_hit])
    assert aid.labels("hit-location") == []


def test_a_meaning_does_not_end_with_the_first_item_of_another_key(aid):
    key = "# = Wagons that arrive. Season I= spring; II= summer; III = the rest."
    aid(table("Supply Table", "Die|I|II|III\n1-3|1|2|3\n4-6|2|3|4", [key]))
    assert set(aid.library.calculator("my-game", "supply-table").spec.legend.values()) == {
        "Wagons that arrive"
    }


def test_one_row_of_results_with_no_name(aid):
    aid(table("Wind Table", "Die|1|2|3|4|5|6\n|Calm|Calm|Breeze|Breeze|Gale|Storm"))
    assert aid.calculate("wind-table", [5])["result"] == "Gale"


@st.composite
def damaged_tables(draw):
    rows = [line.split("|") for line in draw(st.sampled_from(STARTS)).splitlines()]
    places = st.tuples(st.integers(0, len(rows) - 1), st.integers(0, len(rows[0]) - 1))
    for row, column in draw(st.lists(places, max_size=3)):
        rows[row][column] = draw(st.sampled_from(CELLS))
    title = draw(st.sampled_from(["Fire Table", "Combat", "Melee d6"]))
    footnotes = draw(st.lists(st.sampled_from(LINES), max_size=4))
    unchecked = dict.fromkeys(draw(st.lists(places, max_size=1)))
    return Table(title, rows, footnotes, area=draw(st.sampled_from([LEFT, RIGHT])), unchecked=unchecked)


@settings(max_examples=40, deadline=None)
@given(st.lists(damaged_tables(), min_size=1, max_size=3))
def test_whatever_was_read_the_sheet_is_saved_and_passes_the_checker(tables):
    draft = import_sheet_of_tables({f"t{number}": one for number, one in enumerate(tables)}, (), Options())
    draft.files["aid.md"] = "# Aid\n"
    with TemporaryDirectory() as folder:
        report = store.save(draft, Source("chart", "aid", "aid"), Target(Path(folder, "game")), Options())
    assert not [line for line in report["worth_a_look"] if ".yaml:" in line]


BOOK = """\
# Skirmish

## 1.0 Combat

Roll one die for each attack.

## 1.1 Combat Results Table

**Odds**

| Die | 1-1 | 2-1 | 3-1 |
|---|---|---|---|
| 1-3 | AR | EX | DR |
| 4-6 | EX | DR | DE |

Odds less than 1-1 are not allowed.

**Die Roll Modifiers**

- +1 if the defender is shaken

**Explanation of Results**

DR: The defender retreats.

## 1.2 Ground

| Terrain | Movement | Combat |
|---|---|---|
| Clear | 1 | No effect |
| Woods | 2 | Defender doubled |

## 1.3 Storms

| Roll | Result |
|---|---|
| 4 or less | Calm |
| 5-9 | Gale |
| 10+ | Wreck |

A ship that is lost costs the player a point. Add one to the die roll for its crew.
"""


def test_a_book_gives_a_whole_combat(importer):
    report = importer("rules.md", BOOK)
    library, id = importer.library(), "rules-1-1-combat-results-table"
    inputs = {"attack": 4, "defense": 1, "terrain": ["Woods"], "defender_is_shaken": True}
    calculation = library.calculate("my-game", id, inputs, [3])
    assert (calculation["result"], calculation["meaning"]) == ("DR", "The defender retreats")
    assert library.calculator("my-game", id).spec.title == "Combat Results Table"
    assert library.game("my-game").entries[id].parent == "1-1-combat-results-table"
    with pytest.raises(BadInput):
        library.calculate("my-game", id, {"attack": 1, "defense": 2})
    assert "--answer rules-1-3-storms.roll=2d6" in " ".join(report["worth_a_look"])
    importer("rules.md", BOOK, "--answer", "rules-1-3-storms.roll=2d6")
    assert list(importer.library().calculator("my-game", "rules-1-3-storms").inputs) == ["modifier"]


@pytest.mark.parametrize("order", [1, -1])
def test_an_aid_s_terrain_counts_before_a_book_s(importer, order):
    for name, text in [("rules.md", BOOK), ("ground.csv", "Terrain,Combat\nOpen,-\nBocage,1L\n")][::order]:
        importer(name, text)
    inputs = importer.library().calculator("my-game", "rules-1-1-combat-results-table").inputs
    assert list(inputs["terrain"].choices) == ["Open", "Bocage"]


def test_a_second_book_s_calculator_cites_its_own_rule(importer):
    importer("rules.md", BOOK)
    importer("other.md", BOOK)
    (step,) = importer.library().calculator("my-game", "other-1-1-combat-results-table").spec.walk()
    assert step.see == "other-1-1-combat-results-table"


@pytest.mark.parametrize(
    ("items", "results"),
    [
        (["1-2: Rain", "3 or 4: Fog", "5, 6: Sun"], ["Fog"]),
        ([f"{number}: Do step {number}" for number in range(1, 7)], []),
        (["1-2: Rain", "3: Fog"], []),
    ],
)
def test_a_book_s_list_of_rolls_is_a_calculator_if_it_has_every_roll(importer, items, results):
    listed = "".join(f"- {item}\n" for item in items)
    importer("rules.md", f"# Game\n\n## 1.0 Weather\n\nRoll one die:\n\n{listed}", "--as", "rules")
    library = importer.library()
    ids = library.game("my-game").calculators
    assert [library.calculate("my-game", id, {}, [3])["result"] for id in ids] == results


def test_a_book_s_table_without_a_title_does_not_pass_for_the_one_before(importer):
    rows = "| Die | Result |\n|---|---|\n| 1-3 | {} |\n| 4-{} | No |\n\nText.\n\n"
    tables = rows.format("Fouled", 6) + rows.format("Freed", 6) + rows.format("Odd", "x")
    report = importer("rules.md", f"# Game\n\n## 1.0 Fouling Table\n\n{tables}", "--as", "rules")
    library = importer.library()
    titles = [calculator.title for calculator in library.game("my-game").calculators.values()]
    assert titles == ["Fouling Table", "Fouling Table, table 2"]
    assert "may bear a neighbour's title" in " ".join(report["worth_a_look"])
    assert "did not fit a calculator: Fouling Table, table 3" in " ".join(report["worth_a_look"])


def test_a_last_heading_with_a_dash_is_open_upward(aid):
    aid(table("Melee", "Die|1-10|11-20|21–\n1-3|0|1|2\n4-6|1|2|3"))
    assert aid.calculate("melee", [6], firepower=50)["result"] == "3"


@pytest.mark.parametrize(
    ("introduction", "is_asked"), [("Roll 2d6 and use the highest die:", False), ("Roll two dice:", True)]
)
def test_dice_in_the_text_that_differ_from_the_rolls_stop_the_calculator(aid, introduction, is_asked):
    (item,) = aid(table("Coup", "Roll|Result\n1-3|Fails\n4-6|Works", introduction=introduction))["items"]
    assert (aid.ids, bool(item["question"])) == ([], is_asked)


BY_RANGE = "Weapon \\ Range|1|2|3\nBow|7|4|0\nSling|3|2|x"


def test_bare_numbers_are_rolled_against_where_a_line_nearby_says_how(aid):
    how = TextBlock(["Roll the number shown or less to hit."], RIGHT)
    mods = TextBlock(["Weapon die roll modifiers", "+1 Target in woods"], WHOLE_WIDTH)
    aid(table("Missiles", BY_RANGE), blocks=[how, mods])
    at_range_2 = {"row": "Bow", "column": "2"}
    assert aid.calculate("missiles", [4], **at_range_2)["result"] == "Roll made"
    missed = aid.calculate("missiles", [4], target_in_woods=True, **at_range_2)
    assert missed["result"] == "Roll missed"
    assert "taken to be d10 from 0" in missed["doubts"][0]


def test_bare_numbers_to_hit_say_which_side_of_the_number_a_roll_is_on(aid):
    aid(table("To Hit (d10)", BY_RANGE), table("Costs", BY_RANGE, area=RIGHT))
    assert aid.ids == ["to-hit-d10"]
    results = [aid.calculate(aid.ids[0], [die], row="Sling", column="1")["result"] for die in (2, 3, 4)]
    assert results == ["Under the number", "Equal to the number", "Over the number"]


def test_modifiers_in_the_last_rows_of_rolls_needed(aid):
    rows = "Gun (2d6)|Near|Far\nLight|8+|9+\nHeavy|6+|7+\nDice roll modifiers||\nAimed|+1|+1\nMoving|-1|-2"
    aid(table("To Hit", rows))
    calculation = aid.calculate("to-hit", [3, 4], row="Light", column="Near", aimed=True)
    assert calculation["result"] == "Roll made"
    assert [line["text"] for line in calculation["reminders"]] == ["Moving: Near -1, Far -2"]


def test_a_named_column_beside_a_scale_is_a_calculator_of_its_own(aid):
    aid(table("Air Combat", "Return fire|Die \\ Fighters|1|2|3+\n0|1-3|-|-|1\n4|4-6|-|1|2"))
    assert aid.calculate("air-combat", [5], firepower=7)["result"] == "2"
    assert aid.calculate("air-combat-return-fire", [5])["result"] == "4"


def test_cells_that_share_out_two_dice_need_no_word_for_them(aid):
    aid(table("Resistance", "Year|Light|Heavy\n1941|2-9|10-12\n1942|2-6|7-12"))
    assert aid.calculate("resistance", [4, 4], column="1942")["result"] == "Heavy"


def test_rows_from_0_to_9_are_a_modified_d6_beside_six_sided_dice(aid):
    modified = table("Losses", "Die|Loss\n0-4|1\n5-9|2", ["Die roll modifiers", "+3 Flank", "- 1 Night"])
    aid(modified, table("Morale", "Two dice|Result\n0-6|Holds\n7+|Runs", area=RIGHT))
    assert aid.calculate("losses")["chances"]["2"] == "1/3"
    assert aid.calculate("losses", [5], night=True)["result"] == "1"


def test_an_open_end_may_be_in_brackets(aid):
    aid(table("Pass", "2d6|Result\n7 (or less)|Clear\n8 thru 12|Snow"))
    assert aid.calculate("pass", [1, 1])["result"] == "Clear"


def test_a_spreadsheet_may_hold_the_rolls_needed(importer):
    importer("to-hit.csv", "Gun,Near,Far\nLight,8+,10+\nHeavy,6+,9+\nRoll 2d6\n", "--as", "chart")
    calculation = importer.library().calculate("my-game", "to-hit", {"row": "Heavy", "column": "Far"}, [4, 5])
    assert calculation["result"] == "Roll made"


def test_dice_that_reach_only_one_row_are_not_guessed(aid):
    aid(
        table("Fire", "Roll|Result\n8 or less|Hit\n9 or more|Miss"),
        table("Fog", "2d6|Fog\n2-7|No\n8-12|Yes", area=RIGHT),
    )
    assert aid.calculate("fire")["chances"]["Miss"] == "5/18"


def test_a_second_die_picks_the_column(aid):
    aid(table("Names", "White die \\ Red die|1-3|4-6\n1-2|Ann|Bo\n3-6|Cy|Di"))
    assert aid.calculate("names")["chances"]["Bo"] == "1/6"
    assert aid.calculate("names", [5, 1])["result"] == "Bo"


def test_a_column_beside_shared_out_rolls_says_more_of_each_result(aid):
    aid(table("Orders", "Order|Effect|Bold|Wary\nHold|-2|2,3|2-9\nCharge|+1|4-12|10-12"))
    assert aid.calculate("orders", [2, 2], column="Bold")["result"] == "Charge (Effect +1)"


def test_one_unread_heading_of_odds_is_guessed_and_stays_unchecked(aid):
    aid(table("Assault", ODDS.replace("1-2|1-1", "?|1-1"), unchecked={(0, 1): None}))
    calculation = aid.calculate("assault", [1], attack=1, defense=2)
    assert (calculation["result"], len(calculation["unchecked"])) == ("AE", 1)


def test_modifiers_that_share_a_line_or_run_on_with_or(aid):
    lines = [
        "Die roll modifiers",
        "+1: Dawn + 2: Noon",
        "+ 1...if dug in, or",
        "– 1...if tired, and",
        "+1 Fog +1/-1 Luck",
    ]
    aid(table("Assault", ODDS, lines))
    assert aid.labels("assault") == ["Dawn", "Noon", "Dug in", "Tired", "Fog"]


def test_a_list_under_two_unlike_tables_goes_to_neither(aid):
    lines = TextBlock(["Die roll modifiers", "+1 Flank"], WHOLE_WIDTH)
    report = aid(
        table("Attack Damage", FIRE),
        table("Air Attack", "2d6|Hits\n2-7|0\n8-12|1", area=RIGHT),
        blocks=[lines],
    )
    assert aid.labels("attack-damage") == aid.labels("air-attack") == []
    assert "not clear which table" in report["worth_a_look"][-1]


def test_a_key_in_one_paragraph_explains_results_of_several_words(aid):
    aid(
        table(
            "Raid",
            "Die|Result\n1-3|Unit lost\n4-6|Depot hit",
            ["Unit lost = Remove it. Depot hit = Lose a supply."],
        )
    )
    assert aid.calculate("raid", [5])["meaning"] == "Lose a supply"


def test_a_footnote_or_a_meaning_that_stands_apart_reaches_the_result(aid):
    star = TextBlock(["Number = Water drawn.", "*The well may run dry."], "1 0.05 0.45 0.45 0.5")
    mine = TextBlock(["Mine : The unit stops."], RIGHT)
    aid(
        table("Wells", "Die|Town:|Oasis:\n1-3|Mine 4+|10†\n4-6|20*|30"), blocks=[star, mine], columns="choice"
    )
    meanings = [
        aid.calculate("wells", [die], column=name)["meaning"] for name in ("Town", "Oasis") for die in (1, 4)
    ]
    assert meanings[:3] == [
        "Mine = The unit stops",
        "* = The well may run dry.",
        "It has a footnote on the printed chart",
    ]


def test_a_roll_list_for_one_case_of_a_rule_says_which(importer):
    rolls = "Roll one die:\n\n1-4: Holds\n\n5-6: Falls\n\n"
    cases = [f"If the city is {state}, do as follows:\n\n{rolls}" for state in ("walled", "open")]
    importer("rules.md", f"# 1.1 Sieges\n\n{''.join(cases)}# 1.2 Winter\n\nAll go home.\n")
    calculators = importer.library().game("my-game").calculators.values()
    reminders = [calculator.spec.reminders[0].text for calculator in calculators]
    assert sorted(text.split(",")[0].split()[-1] for text in reminders) == ["open", "walled"]


def test_rolls_and_their_results_may_lack_headings(aid):
    folded = table(
        "Damage", "Roll||Roll|\n1|Hull|4|Guns\n2|Mast|5|Crew\n3|Helm|6|Fire", ["Apply +1 modifier if raked."]
    )
    rows = "\n".join(f"{roll // 2}|{roll}|0|1|{roll}" for roll in range(7))
    aid(folded, table("Orders", f"\\ Miles||1|2|3+\n{rows}", ["Roll one die."], area=RIGHT))
    assert aid.calculate("damage", [4], raked=True)["result"] == "Crew"
    assert aid.calculate("orders", [5], miles=4)["result"] == "5"
    assert aid.calculate("orders-result", [5])["result"] == "2"


def test_a_terrain_chart_takes_its_footnote_from_the_text_nearby(aid):
    note = TextBlock(["*If attacked only across it.", "† Not ours."], "1 0.55 0.42 0.9 0.44")
    aid(
        table("Ground", "Terrain|Combat\nOpen|-\nRiver|x2*", area=RIGHT),
        table("Assault", ODDS),
        blocks=[note],
    )
    labels = aid.library.calculator("my-game", "assault").inputs["terrain"].spec.labels
    assert labels == {"River": "River (if attacked only across it)"}


def test_a_named_die_counts_however_far_modifiers_must_take_it(aid):
    aid(table("Talks", "Roll|Result\n-4 to 4|War\n5-22|Peace", ["Roll 1d6 and add the envoy's rating."]))
    assert aid.dice("talks") == "d6"


def test_no_dice_are_guessed_that_cannot_roll_the_numbers_to_kill(aid):
    report = aid(table("To Kill", "Gun|Near|Far\nLight|12|11\nHeavy|31|17"))
    assert (aid.ids, report["items"][0]["question"]["typed_option"]) == ([], "roll")


def test_modifiers_that_stand_level_with_the_rolls_are_a_list(aid):
    aid(table("Leaders", "Die|Leader|drm|Cause\n1-3|Good|-1|Elite\n4-6|Poor|+1|Broken"))
    assert aid.calculate("leaders", [4], elite=True)["result"] == "Good"
