"""What a chart does not state: a result that depends on it says so, until the owner or the rules answer."""

import pytest

from refapp.errors import BadInput
from refapp.library import editing

ODDS = "Die,1-2,1-1,2-1,3-1,4-1\n1-2,AE,AE,AR,DR,DE\n3-4,AE,AR,DR,DR,DR\n5-6,AR,DR,EX,DE,DE\n"
FROM_0 = "Die,Result\n0-3,Holds\n4-9,Breaks\n"


def rules(*sentences):
    return "".join(f"# 7.{number} Combat\n{text}\n\n" for number, text in enumerate(sentences, 1))


def calculate(importer, dice=(1,), id="combat", **inputs):
    return importer.library().calculate("my-game", id, inputs, list(dice))


def doubts(importer, dice=(1,), id="combat", **inputs):
    return " ".join(calculate(importer, dice, id, **inputs)["doubts"])


def answer(importer, **answers):
    library = importer.library().for_owner()
    form = editing.calculator_forms(library, "my-game", "combat").edges
    editing.save(library, "my-game", editing.read_edit(form.model_dump() | answers))


@pytest.mark.parametrize(
    ("inputs", "die", "said"),
    [
        ({"attack": 6, "defense": 2}, 1, ""),
        ({"attack": 7, "defense": 2}, 1, "rounded down"),
        ({"attack": 7, "defense": 2}, 3, ""),  # DR in both columns
        ({"attack": 9, "defense": 2}, 1, ""),  # there is no column to round up to
        ({"attack": 1, "defense": 3}, 1, "off the chart, and was read as 1-2"),
        ({"attack": 5, "defense": 1}, 1, "read as 4-1"),
        ({"attack": 4, "defense": 1, "shift": 1}, 1, "read as 4-1"),
        ({"attack": 4, "defense": 1, "shift": -1}, 1, ""),
        ({"attack": 9, "defense": 1, "shift": -1}, 1, "from the chart's end column"),
        ({"attack": 2, "defense": 1, "modifier": 1}, 5, ""),
        ({"attack": 2, "defense": 1, "modifier": 1}, 6, "no row for such a roll"),
    ],
)
def test_only_a_result_that_depends_on_an_assumption_says_so(importer, inputs, die, said):
    importer("combat.csv", ODDS)
    found = doubts(importer, [die], **inputs)
    assert said in found if said else not found


def test_an_answer_ends_its_own_doubt_and_no_other(importer):
    importer("combat.csv", ODDS)
    answer(importer, round="down")
    assert not doubts(importer, attack=7, defense=2)
    assert doubts(importer, attack=1, defense=3)
    answer(importer, edges={"below": {"policy": "forbidden"}})
    with pytest.raises(BadInput, match=r"does not allow\. Shifts were counted"):
        calculate(importer, attack=1, defense=3, shift=1)
    answer(importer, rest_as_assumed=True)
    assert not doubts(importer, [6], attack=9, defense=1, shift=-1, modifier=2)
    assert not importer.library().entry("my-game", "combat").changes  # an answer is no correction


def test_dice_that_were_guessed_are_in_doubt_until_they_are_confirmed(importer):
    importer("morale.csv", FROM_0)
    assert "taken to be d10 from 0" in doubts(importer, id="morale")
    edit = editing.read_edit({"do": "settle dice", "calculator": "morale", "roll": "d10 from 0"})
    editing.save(importer.library().for_owner(), "my-game", edit)
    assert not doubts(importer, id="morale")


def test_the_charts_own_text_is_followed_or_quoted(importer):
    importer("combat.csv", f"{ODDS}Round odds to the nearest whole ratio.\nAt night odds below 1-2 are AE.\n")
    calculation = calculate(importer, attack=7, defense=2)
    assert (calculation["column"], calculation["doubts"]) == ("4-1", [])
    answer(importer, rest_as_assumed=True)  # which is no answer to a quotation
    assert "“At night odds below 1-2 are AE.”" in doubts(importer, attack=1, defense=3)


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_the_rules_are_followed_or_quoted_whichever_comes_first(importer, order):
    book = rules(
        "Round the odds off in favor of the defender.",
        "Attacks at less than 1-2 are an automatic AE.",
        "Odds above 4-1 give the attacker a free advance.",
    )
    for name, text in [("combat.csv", ODDS), ("rules.md", book)][order]:
        importer(name, text)
    assert not doubts(importer, attack=7, defense=2)
    assert calculate(importer, [], attack=1, defense=3)["result"] == "AE"
    assert "Rule 7.3 says: “Odds above 4-1 give" in doubts(importer, attack=6, defense=1)
    editing.remove_import(importer.library().for_owner(), "my-game", "rules/rules")
    assert "rounded down" in doubts(importer, attack=7, defense=2)
    assert "Rule" not in doubts(importer, attack=1, defense=3)


def test_a_rule_that_may_be_for_another_table_is_only_quoted(importer):
    importer("combat.csv", ODDS)
    importer("air.csv", ODDS)
    importer("rules.md", rules("Attacks at less than 1-2 are not allowed.", "Round odds up for air combat."))
    assert "Rule 7.1 says" in doubts(importer, attack=1, defense=3)
    assert "Rule 7.2 says" in doubts(importer, attack=7, defense=2)


@pytest.mark.parametrize(("die", "said"), [("ten-sided", ""), ("six-sided", "Rule 7.1 says")])
def test_the_rules_confirm_the_dice_or_speak_against_them(importer, die, said):
    importer("morale.csv", FROM_0)
    importer("rules.md", rules(f"The game uses one {die} die.", "Units move."))
    found = doubts(importer, id="morale")
    assert said in found if said else not found


TERRAIN = "Terrain,Combat\nOpen,-\nWoods,1L\nTown,2L\nRiver,Attacker halved\n"


def in_terrain(importer, *terrain):
    calculation = calculate(importer, attack=8, defense=2, terrain=list(terrain))
    return calculation["column"], " ".join(calculation["doubts"])


def test_several_terrains_say_that_they_were_all_counted(importer):
    importer("combat.csv", ODDS)
    importer("terrain.csv", TERRAIN)
    assert in_terrain(importer, "Woods", "Open") == ("3-1", "")
    assert "all counted" in in_terrain(importer, "Woods", "River")[1]
    labels = importer.library().calculator("my-game", "combat").inputs["terrain"].spec.labels
    assert labels == {"River": "River (if all attack across it)"}


@pytest.mark.parametrize(
    ("sentence", "column", "said"),
    [
        ("Terrain effects are cumulative.", "1-1", ""),
        ("Terrain effects are not cumulative.", "2-1", ""),
        ("Use only the best terrain, but add a hexside to it.", "1-1", "Rule 7.1 says"),
        ("Terrain costs for movement are cumulative.", "1-1", "may count only one"),
    ],
)
def test_the_rules_say_how_several_terrains_count(importer, sentence, column, said):
    importer("combat.csv", ODDS)
    importer("terrain.csv", TERRAIN)
    importer("rules.md", rules(sentence, "Units move."))
    found, doubt = in_terrain(importer, "Woods", "Town")
    assert (found, said in doubt, bool(doubt)) == (column, True, bool(said))


def test_a_shift_in_a_sides_favour_is_left_to_the_player_where_the_odds_fall(importer):
    importer("terrain.csv", "Terrain,Combat\nOpen,-\nWoods,1 shift in favor of the defender\n")
    importer("combat.csv", ODDS)
    importer("assault.csv", "Die,4-1,3-1,2-1\n1-3,DE,DR,AR\n4-6,DR,AR,AE\n")
    assert in_terrain(importer, "Woods")[0] == "3-1"
    falling = calculate(importer, id="assault", attack=3, defense=1, terrain=["Woods"])
    assert falling["column"] == "3-1" and "not calculated" in falling["reminders"][0]["text"]


def test_the_fraction_of_a_halved_strength_is_in_doubt_where_it_decides(importer):
    importer("combat.csv", ODDS)
    importer("terrain.csv", TERRAIN)
    importer("rules.md", rules("Round odds down.", "Round a halved attack strength up."))
    assert not doubts(importer, attack=9, defense=2, terrain=["River"])
    assert "kept its fraction. Rule 7.2" in doubts(importer, attack=7, defense=2, terrain=["River"])
    answer(importer, fractions="up")
    rounded = calculate(importer, attack=7, defense=2, terrain=["River"])
    assert (rounded["column"], rounded["doubts"]) == ("2-1", [])
    assert calculate(importer, attack=3.5, defense=2)["column"] == "1-1"


@pytest.mark.parametrize("change", [{"is_right": True}, {"does": "shift right"}])
def test_what_a_bare_modifier_changes_can_be_answered(importer, change):
    importer("combat.csv", f"{ODDS}Modifiers\n+1 Flank attack\n")
    flank = {"attack": 2, "defense": 2, "flank_attack": True}
    assert "taken to change the roll" in doubts(importer, **flank)
    library = importer.library().for_owner()
    form = editing.calculator_forms(library, "my-game", "combat").modifiers.model_dump()
    editing.save(library, "my-game", editing.read_edit(form | {"modifiers": [form["modifiers"][0] | change]}))
    assert not doubts(importer, **flank)


def test_an_answer_outlasts_rules_that_settle_all_the_rest(importer):
    importer("morale.csv", FROM_0)
    edit = editing.read_edit({"do": "settle dice", "calculator": "morale", "roll": "d6"})
    editing.save(importer.library().for_owner(), "my-game", edit)
    importer("rules.md", rules("Use a ten-sided die.", "Rolls below 0 count as 0. Rolls above 9 count as 9."))
    calculation = calculate(importer, [1], "morale", modifier=-3)
    assert (calculation["chances"], calculation["doubts"]) == ({"Holds": "1"}, [])
