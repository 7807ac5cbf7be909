"""What No Retreat's markers and units leave a stack able to do."""

import pytest

GAME = "no-retreat-france"


@pytest.mark.parametrize(
    ("stack", "hexes", "mp"),
    [
        (["low-supply"], 3, None),
        (["no-supply", "bad-weather"], 2, 4),
        (["low-supply", "no-actions"], 1, None),
        (["fortress-units", "no-supply"], 0, None),
        (["dynamo-unit"], 0, None),
        (["air-landing-unit"], 0, None),
        (["mobile-units"], None, None),
    ],
)
def test_the_tightest_limits_hold(library, stack, hexes, mp):
    assert library.effects(GAME, stack)["limits"] == {"hexes": hexes, "mp": mp}


def test_each_prohibition_stands_once_with_all_its_causes(library):
    stack = [each.id for each in library.entries(GAME) if each.effects]
    causes = {each["what"]: set(each["because"]) for each in library.effects(GAME, stack)["cannot"]}
    assert causes == {
        "airdrops": {"bad-weather"},
        "armor bonus": {"no-supply", "bad-weather"},
        "black-plane card events": {"bad-weather"},
        "Blitzkrieg markers": {"no-supply"},
        "Counterblow markers": {"no-actions", "fortress-units"},
        "movement": {"air-landing-unit", "fortress-units", "dynamo-unit"},
        "retreat": {"fortress-units", "dynamo-unit"},
        "second advance": {"low-supply", "no-supply", "no-actions", "blitzkrieg"},
        "voluntary attacks": {"no-supply", "no-actions", "air-landing-unit"},
        "zone of control": {"no-supply", "air-landing-unit"},
    }


@pytest.mark.parametrize(
    ("stack", "shifts"),
    [
        (["blitz-shock"], [1]),
        (["hold"], [-1]),
        (["shock-target"], [1]),
        (["shock-counterblow"], [-1]),
        (["shock-counterblow", "no-actions"], []),
        (["shock-counterblow", "fortress-units"], []),
        (["stacking"], [-1]),
        (["tank-units"], [1, 1]),
        (["tank-units", "bad-weather"], []),
        (["tank-units", "no-supply"], [2]),
    ],
)
def test_the_shifts_that_are_left(library, stack, shifts):
    assert [each["shift"] for each in library.effects(GAME, stack)["shifts"]] == shifts
