from fractions import Fraction
from itertools import product

import pytest
from icepool import d6

GAME = "france-1940"
COMBAT, AIR = "combat-results", "air-superiority"
ORDER = ["AX", "AR", "BR", "CA", "1CA", "2CA", "DX"]
COLUMNS = ["1-6", "1-4", "1-2", *(f"{n}-1" for n in range(1, 11))]
AIR_COLUMNS = ["1-2", *(f"{n}-1" for n in range(1, 7))]
PRINTED = """
    AX AX AX AX  AR  AR  AR  BR  BR  BR  CA CA
    AX AX AX AX  AR  AR  BR  BR  BR  CA  CA CA DX
    AX AX AR AR  BR  CA  1CA 1CA 2CA 2CA DX DX DX
    AX AR BR BR  CA  1CA 2CA 2CA DX  DX  DX DX DX
    AX AR BR CA  CA  1CA 2CA DX  DX  DX  DX DX DX
    AR CA CA CA  1CA 2CA DX  DX  DX  DX  DX DX DX
    AR CA CA 1CA 1CA 2CA DX  DX  DX  DX  DX DX DX
    AR CA CA 1CA 1CA 2CA DX  DX  DX  DX  DX DX DX
"""
SHORT_ROW, *WHOLE_ROWS = (line.split() for line in PRINTED.strip().splitlines())
# What each cell of row 1 can be, if one result was lost from a row that ran in order.
ROW_1 = [
    sorted(set(cells), key=ORDER.index)
    for cells in zip(*(sorted([*SHORT_ROW, lost], key=ORDER.index) for lost in ORDER), strict=True)
]
TABLE = [[" or ".join(each) if len(each) < 3 else f"{each[0]} or better" for each in ROW_1], *WHOLE_ROWS]
AIR_TABLE = ["-XXXXXX", "--XXXXX", "---XXXX", "----XXX", "-----XX", "------X"]


def strengths(column):
    attack, defense = map(int, column.split("-"))
    return {"attack": attack, "defense": defense}


def place(attack, defense, columns=COLUMNS):
    """The position of the last column that these odds reach, or of the first if they reach none."""
    reached = [Fraction(each.replace("-", "/")) <= Fraction(attack, defense) for each in columns]
    return max(sum(reached) - 1, 0)


def results(at, modifier=0):
    return d6.map(lambda die: TABLE[min(max(die + modifier, 1), 8) - 1][at])


@pytest.mark.parametrize("column", COLUMNS)
def test_every_combat_cell_and_only_damaged_ones_are_doubted(calculate, says, column):
    for row, cells in enumerate(TABLE, 1):
        reply = calculate(COMBAT, min(row, 6), modifier=max(row - 6, 0), **strengths(column))
        cell = cells[COLUMNS.index(column)]
        assert (reply["column"], reply["row"], reply["result"]) == (column, str(row), cell)
        assert says(reply["doubts"], *([f"a 1 at {column}"] if " or " in cell else []))


@pytest.mark.parametrize("column", COLUMNS)
def test_combat_chances_under_every_modifier(calculate, chances_of, column):
    for modifier in range(-6, 9):
        reply = calculate(COMBAT, modifier=modifier, **strengths(column))
        assert reply["chances"] == chances_of(results(COLUMNS.index(column), modifier)), modifier


@pytest.mark.parametrize("column", COLUMNS)
def test_or_better_is_a_range_where_a_damaged_cell_counts(calculate, column):
    at = COLUMNS.index(column)

    def chance(result, first):
        ranks = d6.map(lambda die: ORDER.index(first if die == 1 else TABLE[die - 1][at]))
        return str(ranks.probability(">=", ORDER.index(result)))

    assert calculate(COMBAT, **strengths(column))["or_better"] == {
        result: {"least": chance(result, ROW_1[at][0]), "most": chance(result, ROW_1[at][-1])}
        for result in ORDER
    }


@pytest.mark.parametrize(("id", "columns"), [(COMBAT, COLUMNS), (AIR, AIR_COLUMNS)])
def test_odds_round_down_to_a_printed_column(calculate, id, columns):
    for attack, defense in product(range(1, 26), (1, 2, 3, 7, 12, 13)):
        reply = calculate(id, attack=attack, defense=defense)
        assert reply["column"] == columns[place(attack, defense, columns)], (attack, defense)


@pytest.mark.parametrize(("attack", "defense"), [(1, 9), (1, 6), (4, 12), (5, 5), (19, 2), (10, 1), (40, 2)])
def test_shifts_go_by_printed_column_after_the_odds_are_capped(calculate, chances_of, attack, defense):
    for shift in (-13, -2, -1, 1, 2, 13):
        at = min(max(place(attack, defense) + shift, 0), 12)
        reply = calculate(COMBAT, attack=attack, defense=defense, shift=shift)
        assert (reply["column"], reply["chances"]) == (COLUMNS[at], chances_of(results(at))), shift


@pytest.mark.parametrize("terrain", ["clear", "city", "forest", "swamp"])
@pytest.mark.parametrize(("fortified", "added"), [("none", 0), ("front", 10), ("rear", 5), ("both", 5)])
def test_terrain_in_every_combination(calculate, chances_of, says, terrain, fortified, added):
    for river, support, counter in product((False, True), repeat=3):
        penalties = 0 if support or counter else (terrain in ("forest", "swamp")) + river
        at = place(36, 4 if counter else 4 + added)
        reply = calculate(
            COMBAT,
            6,
            attack=36,
            defense=4,
            terrain=terrain,
            fortified=fortified,
            across_river=river,
            close_support=support,
            counter_attack=counter,
        )
        assert (reply["column"], reply["row"]) == (COLUMNS[at], str(6 - 2 * penalties))
        assert reply["chances"] == chances_of(results(at, -2 * penalties))
        assert says(reply["doubts"], *(["whether a river adds"] if penalties == 2 else []))


@pytest.mark.parametrize(("die", "doubts"), [(1, ["below 1"]), (2, ["below 1"]), (3, [])])
def test_a_roll_below_1_reads_row_1_with_a_doubt(calculate, says, die, doubts):
    reply = calculate(COMBAT, die, attack=3, defense=1, terrain="forest")
    assert (reply["row"], reply["result"]) == ("1", "AR")
    assert says(reply["doubts"], *doubts)


def test_a_roll_above_8_reads_row_8(calculate):
    reply = calculate(COMBAT, 6, attack=1, defense=1, modifier=5)
    assert (reply["row"], reply["result"], reply["doubts"]) == ("8", "1CA", [])


def test_a_damaged_cell_that_was_not_rolled_touches_only_the_chances(calculate, says):
    reply = calculate(COMBAT, 4, attack=2, defense=1)
    assert reply["doubts"] == []
    assert says(reply["chance_doubts"], "a 1 at 2-1")
    assert calculate(COMBAT, 4, attack=2, defense=1, modifier=1)["chance_doubts"] == []


@pytest.mark.parametrize("column", AIR_COLUMNS)
def test_every_air_cell_and_its_chances(calculate, chances_of, says, column):
    cells = {die: row[AIR_COLUMNS.index(column)] for die, row in enumerate(AIR_TABLE, 1)}
    for die, cell in cells.items():
        reply = calculate(AIR, die, **strengths(column))
        assert (reply["column"], reply["row"], reply["result"]) == (column, str(die), cell)
        assert reply["chances"] == chances_of(d6.map(cells))
        assert says(reply["doubts"], *(["Corrected"] if (die, column) == (5, "5-1") else []))


@pytest.mark.parametrize(
    ("attack", "defense", "result", "doubts"), [(4, 9, "-", ["below 1-2"]), (9, 1, "X", [])]
)
def test_air_odds_off_the_table_are_doubted_only_below_it(calculate, says, attack, defense, result, doubts):
    reply = calculate(AIR, 1, attack=attack, defense=defense)
    assert reply["result"] == result
    assert says(reply["doubts"], *doubts)


@pytest.mark.parametrize("terrain", ["flooded", "sea"])
@pytest.mark.parametrize("counter_attack", [False, True])
def test_no_combat_on_water(refusal, terrain, counter_attack):
    errors = refusal(COMBAT, attack=5, defense=2, terrain=terrain, counter_attack=counter_attack)
    assert "prohibited" in errors["terrain"]


@pytest.mark.parametrize("id", [COMBAT, AIR])
def test_strengths_are_above_0_and_there_is_one_die_of_six_sides(refusal, id):
    assert set(refusal(id, attack=0, defense=0)) == {"attack", "defense"}
    for dice in [(0,), (7,), (3, 3)]:
        assert set(refusal(id, *dice, attack=2, defense=1)) == {"dice"}
