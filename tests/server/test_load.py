"""64 clients for a minute, while a pack is edited and now and then broken."""

import itertools
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.servers import Connection, get, post, serving, wait_for

CLIENTS, SECONDS = 64, 60
CHART = "title: Fire\nroll: d6\ncolumns: odds\ngrid: |\n  Die | 1-1 | 2-1\n  1-6 | A | V{}\n"
RULES = "# 1.0 Fire\n\nArchers shoot in edition{0}.\n\n# 2.0 Melee\n\nPikes fight in edition{0}.\n"
COMBAT = '{"inputs": {"attack": %d, "defense": 4, "terrain": "forest"}, "dice": [5]}'


def save(path, text):
    """As editors do: a new file takes the old one's place."""
    draft = path.with_name(".draft")
    draft.write_text(text)
    draft.replace(path)


def ask_everything(connection, library, attack):
    """Checks one answer of each kind, and gives the edition that it saw."""
    ask, body = connection.ask, COMBAT % attack
    expected = library.calculate("france-1940", "combat-results", json.loads(body)["inputs"], [5])
    assert json.loads(ask(post("/api/v1/games/france-1940/calculators/combat-results", body))) == expected
    assert json.loads(ask(get("/api/v1/search?q=no+supply")))["hits"][0]["id"] == "no-supply"
    hit = json.loads(ask(get("/api/v1/search?q=pikes&game=my-game")))["hits"][0]
    assert (hit["id"], "<mark>Pikes</mark> fight" in hit["snippet"]) == ("2-0-melee", True)
    assert b"Archers shoot" in ask(get("/games/my-game/entries/1-0-fire"))
    fire = ask(
        post(
            "/api/v1/games/my-game/calculators/fire", '{"inputs": {"attack": 2, "defense": 1}, "roll": true}'
        )
    )
    assert re.fullmatch(r"V\d+", json.loads(fire)["result"])
    (edition,) = set(re.findall(rb"edition(\d+)", ask(get("/api/v1/games/my-game/entries"))))
    return int(edition)


@pytest.mark.soak
def test_no_error_and_no_wrong_answer_under_load_and_edits(session_home, library, write_pack, eventually):
    content = write_pack({"rules.md": RULES.format(0), "calculators/fire.yaml": CHART.format(0)})
    rules, chart = content / "my-game" / "rules.md", content / "my-game" / "calculators" / "fire.yaml"

    def client(number):
        with Connection(server.port) as connection:
            seen = []
            while time.monotonic() < end:
                seen.append(ask_everything(connection, library, number + 1))
        assert seen == sorted(seen), "A worker went back to an earlier edition."
        return seen

    with (
        serving(session_home, "--workers", 2, "--content", content) as server,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        wait_for(server.port)
        time.sleep(5)  # a worker that starts on a broken pack has no last good version to keep
        end = time.monotonic() + SECONDS
        clients = pool.map(client, range(CLIENTS))
        for edition in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(1)):
            save(rules, RULES.format(edition))
            save(chart, CHART.format(edition) + "  7 | ragged\n" * (edition % 5 == 0))
            time.sleep(0.5)
        editions = list(itertools.chain.from_iterable(clients))
        save(chart, CHART.format(edition))
        with Connection(server.port) as connection:
            eventually(lambda: ask_everything(connection, library, 1) == edition)
    assert len(set(editions)) > 10
    print(f"{len(editions) * 6:,} answers checked, over {len(set(editions))} of {edition} editions")
