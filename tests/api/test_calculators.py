import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "calculators.jsonl").read_text("utf-8").splitlines()
]
COMBAT = "/api/v1/games/france-1940/calculators/combat-results"
NAVY = "/api/v1/games/vichy/calculators/navy"
ODDS = "/api/v1/odds"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["calculator"])
def test_worked_case(client, case):
    game, id = case["calculator"].split("/")
    body = {"inputs": case["inputs"], "dice": case["dice"]}
    reply = client.post(f"/api/v1/games/{game}/calculators/{id}", json=body)
    if "refused" in case:
        assert reply.status_code == 400
        assert case["refused"] in reply.json["errors"]
        return
    for field, expected in case["expect"].items():
        found = reply.json[field]
        assert (expected.items() <= found.items()) if field == "values" else (found == expected), field
    assert client.get(reply.json["url"]).status_code == 200


def test_calculators_are_listed_with_their_inputs(client):
    listed = client.get("/api/v1/games/france-1940/calculators").json["calculators"]
    assert [each["id"] for each in listed] == ["combat-results", "air-superiority"]
    assert listed[0] == client.get(COMBAT).json
    inputs = {each["name"]: each for each in listed[0]["inputs"]}
    assert inputs["attack"]["required"]
    assert inputs["terrain"]["default"] == "clear"
    assert "forest" in inputs["terrain"]["choices"]


def test_totals_stand_for_dice_and_roll_throws_the_rest(client):
    url, inputs = "/api/v1/games/verdun/calculators/replacements", {"assaults": 9, "disordered": 9}
    by_dice = client.post(url, json={"inputs": inputs, "dice": [3, 4]}).json
    assert client.post(url, json={"inputs": inputs, "totals": [7]}).json["result"] == by_dice["result"]
    assert client.post(url, json={"inputs": inputs, "dice": [3]}).json["result"] is None
    rolled = client.post(url, json={"inputs": inputs, "dice": [3], "roll": True}).json
    assert rolled["dice"][0] == 3
    assert rolled["result"] is not None


@pytest.mark.parametrize(
    ("attack", "defense", "column"),
    [
        ("0.3", "0.1", "3-1"),
        ("2.99999999999999999999", "1", "2-1"),
        ("3e2", "1E2", "3-1"),
        ("3e-7", "1e-7", "3-1"),
    ],
)
def test_decimals_are_exact(client, attack, defense, column):
    assert client.post(ODDS, data=f'{{"attack": {attack}, "defense": {defense}}}').json["column"] == column


@pytest.mark.parametrize("body", [b"", b"{}", b'\xef\xbb\xbf{"inputs": {"count": 1.0}}', b'{"dice": null}'])
def test_a_body_needs_no_content_type_and_nothing_that_has_a_default(client, body):
    assert client.post(NAVY, data=body).json["chances"]["German"] == "1/6"


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ("{attack: 3}", "body", "not JSON"),
        (b'{"inputs": "\xff"}', "body", "UTF-8"),
        ("[]", "body", "object"),
        ("[" * 50_000, "body", "nested"),
        ('{"inputs": {"attack": [[[[[[1]]]]]]}}', "attack", "nested"),
        ('{"inputs": {"attack": NaN}}', "attack", "ordinary number"),
        ('{"inputs": {"attack": -Infinity}}', "attack", "ordinary number"),
        ('{"inputs": {"attack": 1e999999999999999999999}}', "attack", "30 digits"),
        ('{"inputs": {"attack": 1e-99}}', "attack", "30 digits"),
        ('{"inputs": {"attack": ' + "9" * 5000 + "}}", "attack", "30 digits"),
        ('{"inputs": {"attack": true, "defense": 1}}', "attack", "number"),
        ('{"inputs": {"attack": 1, "attack": 9}}', "attack", "twice"),
        ('{"inputs": {"terrain": "\\ud800"}}', "terrain", "surrogate"),
        ('{"\\ud800": 1, "\\ud800": 2}', "body", "surrogate"),
        ('{"inputs": {"atack": 1}}', "atack", 'Did you mean "attack"'),
        ('{"input": {}}', "input", 'Did you mean "inputs"'),
        ('{"attack": 3}', "attack", "inside inputs"),
        ('{"inputs": [3]}', "inputs", "object"),
        ('{"dice": 3}', "dice", "list"),
        ('{"dice": [true]}', "dice", "whole"),
        ('{"totals": [2.5]}', "totals", "whole"),
        ('{"roll": "no"}', "roll", "true or false"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_body_is_refused_by_field(client, body, field, words):
    reply = client.post(COMBAT, data=body)
    assert reply.status_code == 400
    assert words in reply.json["errors"][field]
    assert words in reply.json["message"]


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(data=st.data())
def test_any_value_of_any_input_is_calculated_or_refused(app, library, data):
    pack = data.draw(st.sampled_from(library.games()))
    id = data.draw(st.sampled_from(list(pack.calculators)))
    inputs = {name: data.draw(ANYTHING) for name in pack.calculators[id].inputs}
    reply = app.test_client().post(
        f"/api/v1/games/{pack.id}/calculators/{id}", data=json.dumps({"inputs": inputs})
    )
    assert reply.status_code == 200 or (reply.status_code == 400 and reply.json["errors"])
