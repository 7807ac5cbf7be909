"""The owner's forms without scripts, and the same edits through the API."""

import pytest
from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from refapp.app import create_app
from refapp.server.access import Access

KEY = "a-key-of-enough-letters"
GAME = "/owner/games/border"
API = "/api/v1/games/border"


def client_of(owner):
    client = create_app(owner.library, access=Access(KEY, owner.packs.parent / "access")).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEY}"
    return client


def page(reply, status=200):
    assert reply.status_code == status, BeautifulSoup(reply.text, "lxml").main.text
    return BeautifulSoup(reply.text, "lxml")


def fields(form):
    """What a browser would send."""
    sent = MultiDict()
    for field in form.select("input[name], textarea, select"):
        if field.find_parent("template") or (
            field.get("type") in ("checkbox", "radio") and not field.has_attr("checked")
        ):
            continue
        if field.name == "select":
            option = field.select_one("[selected]") or field.option
            sent.add(field["name"], option.get("value", option.text))
        else:
            sent.add(
                field["name"], field.text.removeprefix("\n") if field.name == "textarea" else field["value"]
            )
    return sent


def submit(client, form, changes=()):
    sent = fields(form)
    for name, value in dict(changes).items():
        sent[name] = value
    return client.post(form["action"], data=sent, follow_redirects=True)


def test_every_page_opens_and_its_untouched_forms_change_nothing(owner):
    owner.do(
        "add chart", title="Fire", rows=[["Die", "1", "2"], ["1-3", "0", "1"], ["4-6", "1", "2"]], roll="d6"
    )
    owner.do("both fire", title="Battle", attacker=["fire"], defender=["fire"])
    owner.send(owner.chart("battle").terrain, typed=[["Woods", "1L"]])
    for id in ("fire", "combat"):  # or the form would propose that chart
        owner.send(owner.chart(id).terrain, chart="terrain-effects")
    owner.send(owner.chart().modifiers, modifiers=[{"when": "Night", "does": "shift left", "by": "2"}])
    owner.do("add example", calculator="combat", inputs={"attack": 1, "defense": 1}, dice=[1], expect="AR")
    owner.do(
        "add entry", kind="marker", title="Bogged", effects={"cannot": ["move"], "shifts": [{"shift": "1R"}]}
    )
    owner.do("add note", entry="bogged", kind="faq", text="<b>19.10</b>")
    client, before = client_of(owner), owner.files()
    paths = [
        "",
        "changes",
        "files",
        "markers",
        "trackers",
        "corrections",
        "new-entry",
        "new-entry?kind=marker",
        "new-chart",
        "charts",
        "turns?draft=",
    ]
    paths += [
        "charts/combat?attack=3&defense=1&dice=2",
        "charts/battle",
        "charts/fire",
        "entries/bogged/notes",
    ]
    paths += [f"entries/{id}" for id in owner.pack.entries] + [
        f"files?name={name}" for name in before if "-edits" in name
    ]
    sent = 0
    for path in paths:
        for form in page(client.get(f"{GAME}/{path}".rstrip("/"))).select(
            'form:has([name=do][value^="change"]):not(#new-reminder)'
        ):
            assert "nothing new" in page(submit(client, form)).text, (path, form["id"])
            sent += 1
    assert (sent > 25, owner.files()) == (True, before)


def test_a_chart_is_shown_beside_its_own_piece_of_the_sheet(by_hand, picture_bytes):
    (by_hand.packs / "border/sources").mkdir()
    (by_hand.packs / "border/sources/aid.png").write_bytes(picture_bytes((300, 200)))
    form = by_hand.chart().text
    by_hand.send(form, text=f"{form.text}source: sources/aid.png\narea: 1 0.512 0.512 1 1\n")
    assert (
        "0.5000" in page(client_of(by_hand).get(f"{GAME}/charts/combat")).select_one(".as-printed img")["src"]
    )


@pytest.mark.parametrize("game", ["france-1940", "verdun", "vichy", "no-retreat-france"])
def test_every_bundled_chart_opens(owner_of, game):
    owner = owner_of(game)
    client = client_of(owner)
    for path in ("turns", "markers", *(f"charts/{id}" for id in owner.pack.calculators)):
        assert page(client.get(f"/owner/games/{game}/{path}")).h1


def test_a_conflict_keeps_both_texts_on_the_page(by_hand):
    client = client_of(by_hand)
    form = page(client.get(f"{GAME}/entries/3-0-supply")).select_one("#entry-3-0-supply")
    page(submit(client, form, {"text": "First <tab>."}))
    refused = page(submit(client, form, {"text": "Second tab."}), 409)
    assert "First <tab>." in refused.pre.text
    saved = page(
        submit(client, refused.main.form, {"version": refused.select_one("button[name=version]")["value"]})
    )
    assert by_hand.pack.entries["3-0-supply"].text == "Second tab."
    page(submit(client, saved.select_one("form.saved")))
    assert by_hand.pack.entries["3-0-supply"].text == "First <tab>."


def test_undoing_a_new_entry_leads_to_the_changes_and_never_to_another_site(by_hand):
    client = client_of(by_hand)
    form = page(client.get(f"{GAME}/new-entry")).select_one("#new-entry")
    saved = submit(client, form, {"title": "Fog", "_next": "//other.example/"})
    assert saved.request.path == f"{GAME}/entries/fog"
    assert submit(client, page(saved).select_one("form.saved")).request.path == f"{GAME}/changes"


def test_a_try_with_an_automatic_result_passes_over_the_die(by_hand):
    by_hand.send(by_hand.chart().edges, edges={"above": {"policy": "result", "value": "DE"}})
    answer = page(client_of(by_hand).get(f"{GAME}/charts/combat/answer?attack=9&defense=1&dice=1"))
    assert answer.select_one(".result").text == "DE"


def test_only_the_owner_is_offered_the_editing(owner_of):
    owner = owner_of("france-1940")
    reader = create_app(owner.library).test_client()
    for path in ("calculators/combat-results", "entries/combat-results"):
        url = f"/games/france-1940/{path}"
        assert len(page(client_of(owner).get(url)).select("td a.to-settle")) == 4
        assert "/owner/games" not in reader.get(url).text


def test_a_program_reads_a_form_changes_it_and_undoes_that(imported):
    client = client_of(imported)
    form = client.get(f"{API}/forms/entries/3-0-supply").json["entry"]
    change = client.post(f"{API}/changes", json=form | {"text": "New."}).json["change"]
    assert client.get(f"{API}/entries/3-0-supply").json["text"] == "New."
    assert client.post(f"{API}/changes", json=form | {"text": "Stale."}).status_code == 409
    assert client.get(f"{API}/changes").json["changes"][0] == change
    name = client.get(f"{API}/forms/files").json["files"][0]
    assert client.get(f"{API}/forms/file", query_string={"name": name}).json["do"] == "change file"
    client.delete(f"{API}/changes/{change['id']}")
    assert client.get(f"{API}/entries/3-0-supply").json["text"] == form["text"]
    settings = client.get(f"{API}/forms/calculators/combat").json["settings"]
    refused = client.post(f"{API}/changes", json=settings | {"roll": "dice"})
    assert (refused.status_code, "dice" in refused.json["message"]) == (400, True)


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"do": "explode"},
        {"do": "add note", "entry": "3-0-supply", "kind": "faq", "text": " "},
        {"do": "add entry"},
        {"do": "add chart", "title": "Fire", "rows": [["a"]]},
        {"do": "add chart", "title": "Fire", "pasted": "No chart at all."},
        {"do": "change file", "file": "border/../../x.md", "version": "", "text": "# A"},
        {"do": "settle cell", "calculator": "combat", "line": 99, "cell": 0, "version": "", "text": "A"},
        {"do": "both fire", "attacker": ["nothing"], "defender": ["../x"]},
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(by_hand, body):
    before = by_hand.files()
    assert client_of(by_hand).post(f"{API}/changes", json=body).status_code in (400, 404)
    assert by_hand.files() == before


def test_a_chart_that_is_not_yet_checked_asks_how_odds_are_rounded(imported):
    imported.send(
        imported.chart().edges, edges={"below": {"policy": "nearest"}, "above": {"policy": "nearest"}}
    )
    library, client = imported.library, client_of(imported)
    strengths = {"attack": 7, "defense": 4}
    before = library.calculate("border", "combat", strengths)["column"]
    question = page(client.get(f"{GAME}/charts/combat")).select_one("#edges-form")
    page(submit(client, question, {"round": "nearest"}))
    after = library.calculate("border", "combat", strengths)["column"]
    assert (before, after) == ("1:1", "2:1")
