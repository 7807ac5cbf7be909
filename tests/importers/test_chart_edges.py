"""Footnotes on what lies beyond a chart's columns, and a key to its results on one line."""

import pytest

from refapp.importers.chart_text.edges import Statements, read_column_edge, read_row_edge
from refapp.importers.charts.footnotes import read_footnotes
from refapp.library import Library, imports

ODDS, RESULTS = ["1-3", "1-1", "6-1"], {"AE", "DE", "1/-"}


@pytest.mark.parametrize(
    ("sentence", "keys"),
    [
        ("Odds less than 1:3 are not allowed.", {"below": "forbidden"}),
        ("Attacks at worse than 1–3 result in an automatic AE.", {"below": {"result": "AE"}}),
        ("Treat odds below 1-3 as 1/-.", {"below": {"result": "1/-"}}),
        ("Odds greater than 6-1 are treated as 6-1.", {"above": "nearest"}),
        ("4 At odds above 6-1, the die roll is increased by one.", {"above": {"die": "+1"}}),
        ('Attacks at worse than "1-3" are treated as "1-3".', {"below": "nearest"}),
        ("Above 6-1: DE", {"above": {"result": "DE"}}),
        ("Odds of 7-1 or more are an automatic DE.", {"above": {"result": "DE"}}),
        ("Attacks at 1-4 or less are not allowed.", {"below": "forbidden"}),
    ],
)
def test_an_edge_is_read(sentence, keys):
    statements = Statements()
    assert read_column_edge(sentence, ODDS, RESULTS, statements)
    assert statements.keys == keys


@pytest.mark.parametrize(
    "sentence",
    [
        "At night, odds below 1-3 are AE.",
        "Odds above 6-1 are DE unless in a fort.",
        "Rolls below 1-3 are AE.",
        "Above 6-1, add one to the die roll for each column.",
    ],
)
def test_an_edge_with_a_condition_is_left_to_the_owner(sentence):
    statements = Statements()
    assert not read_column_edge(sentence, ODDS, RESULTS, statements)
    assert (statements.keys, [*statements.unclear.values()]) == ({}, [sentence])


@pytest.mark.parametrize(
    ("sentence", "edges"),
    [
        ("Treat results less than 1 as 1 and results greater than 6 as 6.", {"row_below", "row_above"}),
        ("The die roll may never be modified above six.", {"row_above"}),
        ("At night, a roll below 1 counts as 1.", set()),
        ("A roll above 4 counts as 4.", set()),
    ],
)
def test_a_roll_beyond_the_rows_is_read(sentence, edges):
    statements = Statements()
    assert read_row_edge(sentence, (1, 6), RESULTS, statements) == bool(edges)
    assert statements.keys == dict.fromkeys(edges, "nearest")


def test_the_best_odds_may_be_on_the_left(importer):
    importer("combat.csv", "Die,3-1,1-1,1-2\n1-3,DR,AR,AR\n4-6,DE,DR,AE\nOdds below 1-2 are AE.\n")
    assert importer.library().calculate("my-game", "combat", {"attack": 1, "defense": 9})["result"] == "AE"


def test_the_imported_calculator_follows_the_footnote(home, tmp_path):
    path = tmp_path / "melee.csv"
    path.write_text("Die,-2,0,+2\n1-3,AE,AR,DR\n4-6,AR,DR,DE\n\nDifferentials below -2 are AE.\n")
    imports.import_file(path, imports.find_game("mine"), imports.Options(roll="d6"))
    assert Library().calculate("mine", "melee", {"attack": 1, "defense": 9})["result"] == "AE"


def test_a_key_on_one_line_explains_results_made_of_its_codes():
    legend = read_footnotes(["-: Nothing, S: Shaken, 1: A step *See 7.2"], {"S", "1/-", "X/S"}).legend
    assert legend == {"S": "Shaken", "1/-": "1 = A step; - = Nothing", "X/S": "S = Shaken"}


def test_numbered_notes_on_rolls_in_words_and_amounts_in_brackets(importer):
    notes = "Modifiers:\n(-2),If it rains\nNotes:\n1,A die roll less than one is treated as one.\n"
    importer("morale.csv", f"Die,Green,Old\n1-3,Runs,Holds\n4-6,Holds,Holds\n{notes}", "--columns", "choice")
    calculation = importer.library().calculate("my-game", "morale", {"it_rains": True}, [1])
    assert (calculation["result"], calculation["doubts"]) == ("Runs", [])
