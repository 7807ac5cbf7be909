from datetime import date, timedelta
from functools import cache
from itertools import combinations, product

import pytest
from icepool import Die, d6

GAME = "verdun"
PROCEDURE, SOMME = "replacement-procedure", "somme-withdrawal"
TWO_DICE = 2 @ d6
MONDAYS = [date(1916, 2, 21) + timedelta(weeks=n) for n in range(45)]
SNOW_DATES = {(2, 28), (3, 6), (3, 13), (11, 20), (11, 27), (12, 4), (12, 11), (12, 18)}
# The least roll for air observation, the movement lost and the supply range.
WEATHER = {"Fair": (1, 0, 8), "Drizzle": (3, 1, 6), "Rain": (5, 2, 5), "Snow": (5, 2, 4)}
COLUMNS = ["≤6", *map(str, range(7, 18)), "≥18"]
REPLACEMENTS = {
    2: [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5],
    3: [1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6],
    4: [1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6],
    5: [2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7],
    6: [2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7],
    7: [2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8],
    8: [3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8],
    9: [3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9],
    10: [3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9],
    11: [4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10],
    12: [4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10],
}
RESERVES = {
    "2-4": [0, 0, 0, 1, 1, 2, 2, 3, 3, 4],
    "5-7": [0, 0, 1, 1, 2, 2, 3, 3, 4, 4],
    "8-10": [0, 1, 1, 2, 2, 3, 3, 4, 4, 5],
    "11-12": [1, 1, 2, 2, 3, 3, 4, 4, 5, 5],
}
WITHDRAWALS = {
    1: ("2B, R", "H"),
    2: ("2B, 2R", "H"),
    3: ("3R", "2H"),
    4: ("3R", "2H"),
    5: ("4R", "2H"),
    6: ("4R", "HQ, 3H"),
}
# A side and a date for each modifier to the reserves roll.
COMMANDS = {
    +1: {"side": "french", "date": "1916-03-06"},
    -1: {"side": "french", "date": "1916-06-05"},
    0: {"side": "german", "date": "1916-03-06"},
}


def weather(die, day, rained):
    roll = die + rained + (day >= date(1916, 10, 16))
    if roll >= 5:
        return "Snow" if (day.month, day.day) in SNOW_DATES else "Rain"
    return "Drizzle" if roll == 4 else "Fair"


def place(working_total):
    return min(max(working_total, 6), 18) - 6


def available(working_total):
    return TWO_DICE.map(lambda roll: REPLACEMENTS[roll][place(working_total)])


def band(roll):
    return list(RESERVES)[(roll > 4) + (roll > 7) + (roll > 10)]


@cache
def reserves(steps, modifier):
    return (TWO_DICE + modifier).map(lambda roll: RESERVES[band(roll)][steps - 1]) if steps else Die([0])


@pytest.mark.parametrize("rained", [False, True])
@pytest.mark.parametrize("day", MONDAYS, ids=str)
def test_the_weather_on_every_turn(calculate, chances_of, day, rained):
    skies = {die: weather(die, day, rained) for die in range(1, 7)}
    for die, sky in skies.items():
        dice = [die] if sky == "Fair" else [die, 1]
        reply = calculate("weather", *dice, date=str(day), rain_last_turn=rained)
        assert (reply["result"], reply["doubts"]) == (sky, [])
    assert reply["chances"] == chances_of(d6.map(skies))
    observed = d6.map(skies).map(lambda sky: d6 >= WEATHER[sky][0]).map({True: "yes", False: "no"})
    assert reply["value_chances"]["air_observation"] == chances_of(observed)


@pytest.mark.parametrize(
    ("sky", "die", "day"),
    [("Drizzle", 4, "1916-03-06"), ("Rain", 5, "1916-06-05"), ("Snow", 5, "1916-03-06")],
)
def test_what_bad_weather_does(calculate, says, sky, die, day):
    least, loss, supply = WEATHER[sky]
    wet = sky != "Drizzle"
    for sighting in range(1, 7):
        reply = calculate("weather", die, sighting, date=day)
        assert reply["values"] == {
            "weather": sky,
            "air_observation": sighting >= least,
            "movement_loss": loss,
            "supply_range": supply,
        }
        assert says(reply["reminders"], *(["Artillery halts", "next turn"] if wet else []))
        assert {each["tracker"]: each["to"] for each in reply["updates"]} == {
            "date": day,
            "rain_last_turn": wet,
        }
    waiting = calculate("weather", die, date=day)
    assert (waiting["result"], waiting["values"]["weather"]) == (None, sky)


def test_fair_weather_takes_no_second_die(calculate, refusal):
    reply = calculate("weather", 3, date="1916-03-06")
    assert reply["values"] == {
        "weather": "Fair",
        "air_observation": True,
        "movement_loss": 0,
        "supply_range": 8,
    }
    assert reply["reminders"] == []
    assert set(refusal("weather", 3, 3, date="1916-03-06")) == {"dice"}


@pytest.mark.parametrize(
    ("day", "sky"), [("1916-10-15", "Drizzle"), ("1916-11-21", "Rain"), ("1917-01-01", "Rain")]
)
def test_a_date_that_is_no_monday_of_1916_is_calculated_with_a_doubt(calculate, says, day, sky):
    reply = calculate("weather", 4, 1, date=day)
    assert reply["result"] == sky
    assert says(reply["doubts"], "Monday")
    assert says(calculate("reserves", 3, 4, steps=2, side="french", date=day)["doubts"], "Monday")


@pytest.mark.parametrize("total", range(6, 19))
def test_every_replacements_cell(calculate, says, total):
    for roll, cells in REPLACEMENTS.items():
        reply = calculate("replacements", totals=[roll], assaults=total + 2, disordered=total - 2)
        assert (reply["column"], reply["row"]) == (COLUMNS[place(total)], str(roll))
        assert reply["result"] == str(cells[place(total)])
        assert says(reply["reminders"], "gives the enemy 1 VP", "resets to zero")


def test_an_odd_sum_rounds_down_with_a_doubt_only_if_that_picks_the_column(calculate, chances_of, says):
    for both in range(42):
        reply = calculate("replacements", assaults=both - both // 3, disordered=both // 3)
        down, up = both // 2, (both + 1) // 2
        assert (reply["column"], reply["chances"]) == (COLUMNS[place(down)], chances_of(available(down)))
        assert says(reply["doubts"], *(["odd sum"] if place(down) != place(up) else [])), both


@pytest.mark.parametrize("modifier", COMMANDS)
@pytest.mark.parametrize("steps", range(1, 11))
def test_every_reserves_cell_and_its_chances(calculate, chances_of, says, steps, modifier):
    for roll in range(2, 13):
        reply = calculate("reserves", totals=[roll], steps=steps, **COMMANDS[modifier])
        row = band(roll + modifier)
        cell = RESERVES[row][steps - 1]
        assert (reply["column"], reply["row"], reply["result"]) == (str(steps), row, str(cell))
        assert reply["doubts"] == []
        assert says(reply["reminders"], "resets to zero", *(["1 VP back"] if cell else []))
    assert reply["chances"] == chances_of(reserves(steps, modifier))


def test_the_reserves_modifier_on_every_turn(calculate, chances_of):
    for day in MONDAYS:
        modifiers = {"french": 1 if day <= date(1916, 5, 1) else -1, "german": int(day >= date(1916, 7, 4))}
        for side, modifier in modifiers.items():
            reply = calculate("reserves", steps=3, side=side, date=str(day))
            assert reply["chances"] == chances_of(reserves(3, modifier)), (side, day)


def test_no_steps_taken_means_no_roll(calculate, refusal):
    reply = calculate("reserves", steps=0, **COMMANDS[1])
    assert (reply["result"], reply["chances"], reply["next"]) == ("0", {"0": "1"}, None)
    assert set(refusal("reserves", 3, 4, steps=0, **COMMANDS[1])) == {"dice"}


def test_more_than_10_steps_read_the_last_column_with_a_doubt(calculate, says):
    reply = calculate("reserves", 6, 6, steps=11, **COMMANDS[0])
    assert (reply["column"], reply["result"]) == ("10", "5")
    assert says(reply["doubts"], "stops at 10")


@pytest.mark.parametrize("modifier", COMMANDS)
@pytest.mark.parametrize("total", range(6, 19))
def test_the_chances_of_the_whole_procedure(calculate, chances_of, total, modifier):
    for take, lost in [(None, 0), (0, 2), (1, 0), (4, 7), (8, 3), (12, 0)]:
        taken = available(total) if take is None else available(total).clip(None, take)
        choice = {} if take is None else {"take": take}
        reply = calculate(
            PROCEDURE, assaults=total, disordered=total, steps_lost=lost, **choice, **COMMANDS[modifier]
        )
        enemy_vp = lost + taken.map(lambda steps: steps - reserves(steps, modifier))
        assert reply["chances"] == chances_of(enemy_vp), take
        assert reply["value_chances"] == {
            "available": chances_of(available(total)),
            "taken": chances_of(taken),
            "reserves": chances_of(taken.map(lambda steps: reserves(steps, modifier))),
            "enemy_vp": chances_of(enemy_vp),
        }


@pytest.mark.parametrize("take", [1, 5, 10])
def test_the_procedure_for_given_dice(calculate, says, take):
    for first, second in product(range(2, 13), (2, 5, 8, 11, 12)):
        offered = REPLACEMENTS[first][place(14)]
        taken = min(offered, take)
        held = RESERVES[band(second - 1)][taken - 1]
        reply = calculate(
            PROCEDURE,
            totals=[first, second],
            assaults=20,
            disordered=8,
            take=take,
            steps_lost=5,
            **COMMANDS[-1],
        )
        enemy_vp = 5 + taken - held
        assert reply["result"] == str(enemy_vp)
        assert reply["values"] == {
            "available": offered,
            "taken": taken,
            "reserves": held,
            "enemy_vp": enemy_vp,
        }
        assert says(reply["doubts"], *(["Replacement Points"] if taken > 5 else []))
        assert says(
            reply["reminders"], "gives the enemy 1 VP", "resets to zero", *(["1 VP back"] if held else [])
        )


def test_the_procedure_can_stop_at_the_choice_and_ends_there_if_nothing_is_taken(calculate):
    inputs = {"assaults": 14, "disordered": 6, "steps_lost": 3, **COMMANDS[0]}
    waiting = calculate(PROCEDURE, 3, 4, **inputs)
    assert (waiting["result"], waiting["values"]["available"]) == (None, 4)
    assert (waiting["next"]["input"], waiting["next"]["most"]) == ("take", 4)
    assert calculate(PROCEDURE, 3, 4, take=0, **inputs)["result"] == "3"


@pytest.mark.parametrize("rolls_made", range(6))
def test_every_withdrawal_after_any_earlier_rolls(calculate, chances_of, says, rolls_made):
    for used in map(list, combinations(WITHDRAWALS, rolls_made)):
        fresh = d6.reroll(used, depth="inf")
        chances = chances_of(fresh.map(lambda die: " / ".join(WITHDRAWALS[die])))
        for die in fresh.outcomes():
            reply = calculate(SOMME, *used, *used, die, already_rolled=used)
            infantry, artillery = WITHDRAWALS[die]
            assert (reply["row"], reply["chances"], reply["doubts"]) == (str(die), chances, [])
            assert reply["values"] == {"infantry": infantry, "artillery": artillery}
            assert [(each["tracker"], each["add"]) for each in reply["updates"]] == [("already_rolled", die)]
            assert says(reply["reminders"], "July")
        assert calculate(SOMME, *used, already_rolled=used)["result"] is None


@pytest.mark.parametrize(
    ("id", "inputs", "field"),
    [
        ("weather", {}, "date"),
        ("weather", {"date": "1916-02-30"}, "date"),
        ("replacements", {"assaults": -1, "disordered": 4}, "assaults"),
        ("reserves", {"steps": 2, "date": "1916-03-06"}, "side"),
        ("reserves", {"steps": 2, "side": "british", "date": "1916-03-06"}, "side"),
        (PROCEDURE, {"assaults": 4, "disordered": 4, "take": -1, **COMMANDS[0]}, "take"),
        (SOMME, {"already_rolled": [1, 2, 3, 4, 5, 6]}, "already_rolled"),
        (SOMME, {"already_rolled": [7]}, "already_rolled"),
    ],
)
def test_refusals_name_the_field(refusal, id, inputs, field):
    assert set(refusal(id, **inputs)) == {field}
