import pytest

from refapp.app import create_app
from refapp.library import Library

GAME = "/api/v1/games/no-retreat-france"


def test_games(client):
    games = client.get("/api/v1/games").json["games"]
    assert {game["id"] for game in games} == {"france-1940", "no-retreat-france", "verdun", "vichy"}
    assert client.get("/api/v1/games/").json["games"] == games


def test_entries_are_filtered_and_paged(client):
    markers = client.get(f"{GAME}/entries?kind=marker&limit=1000").json
    assert {entry["kind"] for entry in markers["entries"]} == {"marker"}
    page = client.get(f"{GAME}/entries?kind=marker&limit=2&offset=1").json
    assert page == {"entries": markers["entries"][1:3], "total": len(markers["entries"])}


def test_an_entry_is_found_by_id_and_by_number(client):
    entry = client.get(f"{GAME}/entries/no-supply").json
    assert entry["title"] == "No Supply"
    assert entry["html"].startswith("<p>")
    assert entry in client.get(f"{GAME}/rules/{entry['numbers'][0]}").json["entries"]


def test_search_takes_blank_filters_and_ignores_a_cache_buster(client):
    reply = client.get("/api/v1/search?q=no+supply&game=&kind=&limit=3&_=1").json
    assert reply["hits"][0]["id"] == "no-supply"
    assert len(reply["hits"]) == 3


def test_search_calculates(client):
    reply = client.get("/api/v1/search?q=14 vs 4 forest roll 5&game=france-1940").json
    assert reply["answer"]["result"] == "CA"


def test_trackers_settle_a_turns_conditions(client):
    def open_notes(query):
        steps = client.get(f"{GAME}/turns/7{query}").json["steps"]
        return sum(bool(note["condition"]) for step in steps for note in step["notes"])

    assert open_notes("?vp=12") < open_notes("")


def test_effects_take_commas_or_repeats(client):
    reply = client.get(f"{GAME}/effects?of=no-supply,low-supply").json
    assert reply["limits"]["hexes"] == 2
    assert reply == client.get(f"{GAME}/effects?of=no-supply&of=low-supply").json


@pytest.mark.parametrize(
    ("path", "status", "field", "words"),
    [
        ("/api/v1/games/verdon/entries", 404, "game", 'Did you mean "verdun"'),
        ("/api/v1/games/..%2Fcontent/entries", 404, "url", "no such address"),
        ("/api/v1/games/%00%ff/entries", 404, "game", "no game"),
        ("/api/v1/serch", 404, "url", 'Did you mean "/api/v1/search"'),
        ("/api/v1", 404, "url", "/api/v1/docs"),
        ("/api/v2/games", 404, "url", "/api/v1/games"),
        (f"{GAME}/entries/no-suply", 404, "entry", 'Did you mean "no-supply"'),
        (f"{GAME}/rules/99.99", 404, "number", "neither holds nor cites"),
        (f"{GAME}/entries?kind=markers", 400, "kind", 'Did you mean "marker"'),
        (f"{GAME}/entries?limit=1001", 400, "limit", "1000"),
        (f"{GAME}/entries?limit=ten", 400, "limit", "whole number"),
        (f"{GAME}/entries?limit=1&limit=2", 400, "limit", "twice"),
        (f"{GAME}/entries?offset={'9' * 5000}", 400, "offset", "9 digits"),
        (f"{GAME}/entries?offset=-1", 400, "offset", "from 0"),
        (f"{GAME}/turns/seven", 400, "n", "whole number"),
        (f"{GAME}/turns/99", 404, "turn", "from 1 to"),
        (f"{GAME}/turns/7?vps=3", 400, "vps", 'Did you mean "vp"'),
        (f"{GAME}/turns/7?vp=1&vp=2", 400, "vp", "whole number"),
        (f"{GAME}/effects?of=no-suply", 404, "of", 'Did you mean "no-supply"'),
        ("/api/v1/search?q=x&gmae=verdun", 400, "gmae", 'Did you mean "game"'),
        ("/api/v1/search?query=supply", 400, "q", "needed"),
        (f"/api/v1/search?q={'x' * 501}", 400, "q", "500"),
        ("/api/v1/odds", 405, "method", "POST"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_every_error_has_one_shape(client, path, status, field, words):
    reply = client.get(path)
    assert reply.status_code == status
    assert reply.json.keys() == {"message", "errors"}
    assert words in reply.json["errors"][field]


def test_a_tracker_is_no_misspelt_parameter(write_pack, home):
    files = {"pack.yaml": "format: 1\ntitle: Sails\ntrackers: {wind: [calm, gale]}", "rules.md": "# Tacking"}
    client = create_app(Library([write_pack(files)])).test_client()
    assert client.get("/api/v1/search?q=tacking&game=my-game&wind=gale").json["hits"][0]["id"] == "tacking"
    assert list(client.get("/api/v1/search?q=tacking&game=my-game&kidn=rule").json["errors"]) == ["kidn"]


def test_outside_the_api_an_error_is_a_page(client):
    reply = client.get("/games/verdon")
    assert (reply.status_code, reply.mimetype) == (404, "text/html")


def test_a_fault_is_logged_and_not_shown(library, monkeypatch, caplog):
    monkeypatch.setattr(library, "games_reply", lambda: {}["private detail"])
    reply = create_app(library).test_client().get("/api/v1/games")
    assert (reply.status_code, list(reply.json["errors"])) == (500, ["server"])
    assert "private detail" in caplog.text
    assert "private detail" not in reply.text
