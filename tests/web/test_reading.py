import re
from urllib.parse import urlsplit

import pytest
from flask import Flask

from refapp.web import routes

GAME = "/games/no-retreat-france"
SCRIPT = "<script>alert(1)</script>"


def test_every_link_of_every_page_works_under_a_prefix(visit_packs):
    visitor = visit_packs(prefix="/club")
    waiting, seen = ["/club/"], {"/club/"}
    while waiting:
        visitor.open(waiting.pop())
        assert visitor.status == 200, visitor.url
        if not visitor.url.endswith(".html") and visitor.response.mimetype == "text/html":
            assert visitor.page.select_one("input[name=q]"), visitor.url
            assert not visitor.page.select("[style], style, script:not([src])"), visitor.url
            for element in visitor.page.select("[href], [src], [action]"):
                url = element.get("href") or element.get("src") or element["action"]
                assert url.startswith(("/club/", "#")), (visitor.url, url)
                if url.startswith("/club/owner"):  # a reader is told there that it needs the owner's link
                    continue
                if (path := re.sub(r"/turns/\d\d+", "/turns/1", urlsplit(url).path)) and path not in seen:
                    seen.add(path)
                    waiting.append(url.partition("#")[0])
    assert len(seen) > 200


def test_an_entry_shows_effects_links_and_its_place(visitor):
    visitor.open(f"{GAME}/entries/no-supply")
    assert {"Max 2 hexes", "No armor bonus"} <= set(visitor.texts(".tag"))
    assert visitor.page.select_one("[rel=prev]")["href"].endswith("/low-supply")
    assert "Supply Phase" in visitor.text("section:-soup-contains('Cited by')")


def test_a_number_that_is_only_cited_sends_the_reader_to_the_rulebook(visitor):
    assert "Look it up in the rulebook" in visitor.open(f"{GAME}/rules/13.4.5").text()
    assert "Regional Units" in visitor.text()
    assert {"Reserve", "Evacuations", "Airdrops"} <= set(
        visitor.open(f"{GAME}/rules/10.0").texts("article h2")
    )


@pytest.mark.parametrize(
    ("url", "status", "says"),
    [
        (f"{GAME}/entries/no-suply", 404, 'Did you mean "no-supply"'),
        ("/games/verdon", 404, 'Did you mean "verdun"'),
        (f"{GAME}/turns/15", 404, "1 to 14"),
        (f"{GAME}/entries?page=2", 404, "pages 1 to 1"),
        (f"{GAME}/entries?kind=markr", 400, '"marker"'),
        (f"{GAME}/effects?of=low-suply", 404, '"low-supply"'),
        (f"/search?q={'x' * 501}", 400, "500"),
        ("/nowhere", 404, "Not found"),
    ],
)
def test_errors_are_pages_that_name_the_cause(visitor, url, status, says):
    assert (visitor.open(url).status, says in visitor.text()) == (status, True)


def test_search_marks_its_answer_and_admits_a_gap(visitor):
    visitor.open("/search?q=low+supply&game=no-retreat-france")
    assert visitor.text(".hit strong") == "Low Supply"
    assert visitor.page.select(".hit mark")
    assert "may not cover it" not in visitor.text()
    assert "may not cover it" not in visitor.open("/search?q=turn+7&game=no-retreat-france").text()
    assert visitor.follow("Go to Turn 7").text("h1") == "Turn 7"
    assert "may not cover it" in visitor.open("/search?q=submarine+torpedoes&game=no-retreat-france").text()


def test_the_box_calculates_and_shows_how_it_read_the_query(visitor):
    visitor.open("/search?q=14+vs+4+forest+roll+5+banana&game=france-1940")
    assert visitor.text(".result") == "CA"
    assert "banana" in visitor.text(".fault")
    assert "Attack strength 14" in visitor.text(".read-as")
    assert visitor.follow("Open in the calculator").result == "CA"


def test_the_box_asks_for_what_is_missing_or_takes_it_from_the_position(visitor):
    assert "Date" in visitor.open("/search?q=weather+4&game=verdun").text(".notice")
    assert "(your position)" in visitor.open("/search?q=weather+4&game=verdun&at.date=1916-05-01").text()


def test_fields_are_filters(visit_packs, write_pack):
    cards = "".join(
        f"## Card {n}\n\n```yaml\nkind: card\nfields: {{deck: {deck}, serial: s{n}}}\n```\n\n"
        for n, deck in enumerate(["red", "blue"] * 3)
    )
    visitor = visit_packs(write_pack({"cards.md": cards})).open(
        "/games/my-game/entries?kind=card&f.deck=blue"
    )
    assert [each["name"] for each in visitor.page.select("select")] == ["f.deck"]
    assert visitor.texts(".tile strong") == ["Card 1", "Card 3", "Card 5"]


def test_a_filter_with_many_values_appears_once_others_have_narrowed_it(visit_packs, write_pack):
    cards = "".join(
        f"## Card {n}\n\n```yaml\nkind: card\nfields: {{deck: d{n // 40}, suit: s{n // 2}}}\n```\n\n"
        for n in range(120)
    )
    visitor = visit_packs(write_pack({"cards.md": cards}))
    assert len(visitor.open("/games/my-game/entries?kind=card").page.select("select")) == 1
    narrowed = visitor.open("/games/my-game/entries?kind=card&f.deck=d1").page
    assert len(narrowed.select("select[name='f.suit'] option")) == 21


def test_a_long_book_stays_light(visit_packs, write_pack):
    book = "".join(
        f"## {part}.0 Part\n\n"
        + "".join(f"### {part}.{n}\n\nClause {n}. See 1.1.\n\n" for n in range(1, 151))
        for part in range(1, 11)
    )
    visitor = visit_packs(write_pack({"book.md": book}))
    for page in ("", "/entries", "/rules?page=9", "/rules/1.1", "/entries/2-0-part"):
        assert visitor.open(f"/games/my-game{page}").status == 200
        assert len(visitor.response.data) < 25_000, page
    assert visitor.texts(".clause")[0] == "2.1 Clause 1. See 1.1 ."
    assert not visitor.page.body.has_attr("data-small")
    assert len(visitor.follow("All 150").page.select(".rows li")) == 100


def test_a_book_has_a_tree_and_each_rule_its_place(visit_packs, write_pack):
    files = {
        "book.md": "## 1.0 Moving\n\n### 1.1 Roads\n\n#### 1.1.1\n\nBridges count.\n\n## 2.0 Fighting\n",
        "a-deck.md": "## Ambush\n\n```yaml\nkind: card\nnumbers: ['01001']\n```\n",
    }
    visitor = visit_packs(write_pack(files)).open("/games/my-game")
    assert visitor.texts(".tree .row") == ["1.0 Moving", "From the start", "1.1 Roads", "2.0 Fighting"]
    assert visitor.open("/games/my-game/rules/1.1.1").texts(".crumbs a")[1:] == ["1.0 Moving", "1.1 Roads"]
    assert visitor.texts(".pager a") == ["‹ 1.1 Roads", "2.0 Fighting ›"]
    assert visitor.open("/search?q=bridges&game=my-game").text(".hit strong") == "Roads"
    assert visitor.open("/games/my-game/entries?kind=card").text(".tile .counter") == "#01001"


def test_a_pack_that_never_worked_shows_its_problem(visit_packs, write_pack):
    folder = write_pack({"pack.yaml": "format: 1\ntitel: x\n"})
    visitor = visit_packs(folder).open("/games/my-game")
    assert "my-game/pack.yaml:2" in visitor.text(".fault")
    assert str(folder) not in visitor.response.text


def test_an_overlay_is_labelled_and_keeps_the_original(visit_packs, write_pack):
    overlay = {
        "pack.yaml": "format: 1\noverlay: france-1940\ntitle: Our club\nchange: house rule\n",
        "forest.md": "## Forest\n\nTrees cost 9 MP.\n",
        "calculators/combat-results.yaml": "cells: [{row: 1, column: 2-1, reads: AR}]",
    }
    visitor = visit_packs(write_pack(overlay)).open("/games/france-1940/entries/forest")
    assert "House rule From Our club" in visitor.text()
    assert "Trees cost 9 MP" in visitor.text(".prose")
    assert "mechanized" in visitor.text("details .prose").lower()
    assert "House rule" in visitor.open("/games/france-1940/calculators/combat-results").text()
    assert "AX or AR" in visitor.follow("Original").text("details table")


def test_edits_and_problems_reach_pages_that_were_kept(visit_packs, write_pack):
    folder = write_pack({"rules.md": "## Mud\n\nSlow.\n"})
    visitor = visit_packs(folder)
    assert visitor.open("/games/my-game/entries/mud").text(".prose") == "Slow."
    write_pack({"rules.md": "## Mud\n\nVery slow.\n"})
    visitor.library.refresh()
    assert visitor.open(visitor.url).text(".prose") == "Very slow."
    write_pack({"pack.yaml": "format: 1\ntitle: My Game\ntitel: x\n"})
    visitor.library.refresh()
    assert visitor.open(visitor.url).text(".prose") == "Very slow."
    for page in (visitor.url, "/"):
        assert "my-game/pack.yaml:3" in visitor.open(page).text(".fault")
        assert str(folder) not in visitor.text()


def test_cached_pages_are_bounded(library, monkeypatch):
    monkeypatch.setattr(routes, "MAX_CACHED_BYTES", 20_000)
    drawn = []

    def view(site, query):
        drawn.append(query["n"])
        return routes.Reply(b"x" * 9000)

    serve = routes.Pages(library).cached(view)
    for n in "11231":
        with Flask("test").test_request_context(f"/?n={n}"):
            serve()
    assert drawn == ["1", "2", "3", "1"]


def test_text_stays_text(visit_packs, write_pack):
    odd = f"""'{SCRIPT}"x'"""
    files = {
        "pack.yaml": f"""
            format: 1
            title: {odd}
            trackers: {{mood: {{choices: [{odd}], label: {odd}}}}}
            turns: {{labels: [{odd}], sequence: [{{entry: a, group: {odd}, notes: [{{text: {odd}}}]}}]}}
        """,
        "a.md": f"## {SCRIPT}\n\n```yaml\nid: a\nkind: marker\nsummary: {odd}\nfields: {{{odd}: {odd}}}\n"
        f"effects: {{cannot: [{odd}], also: [{odd}]}}\n```\n\n{SCRIPT}\n",
        "calculators/a.yaml": f"title: {odd}\nroll: d6\nbatch: unit\n"
        f"grid: |\n  Die | {SCRIPT}\n  1-6 | {SCRIPT}\n",
    }
    visitor = visit_packs(write_pack(files))
    pages = ["", "/entries/a", "/entries?kind=marker", "/turns/1", "/effects?of=a", "/offline.html"]
    pages += [f"/calculators/a?names={SCRIPT}&dice=1", "/calculators/a/columns"]
    for url in ["/", f"/search?q={SCRIPT}", *(f"/games/my-game{page}" for page in pages)]:
        assert visitor.open(url).status == 200, url
        inline_scripts = visitor.page.select("script:not([src^='/assets/'])")
        assert len(inline_scripts) == (1 if url.endswith("offline.html") else 0), url
        assert SCRIPT in visitor.page.get_text(), url


def test_static_files_are_cached_forever_only_under_their_own_version(visitor):
    style = visitor.open("/").page.select_one("link[rel=stylesheet]")["href"]
    assert "immutable" in visitor.client.get(style).headers["Cache-Control"]
    assert "immutable" not in visitor.client.get("/assets/older/site.css").headers["Cache-Control"]


def test_a_filter_finds_values_that_are_shared(visitor):
    markers = visitor.library.entries("no-retreat-france", "marker")

    def with_value(field, *values):
        return {marker.id for marker in markers if marker.fields.get(field) in values}

    def listed(query):
        visitor.open(f"/games/no-retreat-france/entries?kind=marker&{query}")
        return {tile["href"].rpartition("/")[2] for tile in visitor.page.select("a.tile")}

    assert listed("f.played=Defending") == with_value("played", "Defending", "Defending or Strategic Phase")
    assert listed("f.side=German") == with_value("side", "German", "Both")
    assert listed("f.side=Both") == with_value("side", "Both")


def test_card_numbers_are_not_rule_numbers(write_pack, visit_packs):
    rules = "# 1.1 Mud\n# Ambush\n```yaml\nkind: card\nnumbers: [1, 1.1]\n```"
    assert visit_packs(write_pack({"a.md": rules})).open("/games/my-game/rules").texts("main li") == [
        "1.1 Mud"
    ]


@pytest.mark.parametrize(
    ("id", "title"), [("7-2-mire", "Mud"), ("7-2-snow", "Snow"), ("9-9-fog", "Not found")]
)
def test_a_link_to_a_renamed_entry_finds_it(write_pack, visit_packs, id, title):
    visitor = visit_packs(write_pack({"a.md": "# 7.2 Mud\n# 7.3 Snow"}))
    assert visitor.open(f"/games/my-game/entries/{id}").text("h1") == title


def test_optional_rules_and_notes_are_marked(write_pack, visit_packs):
    rules = "# 7.0 Weather\n## 7.2 Mud\n```yaml\noptional: yes\n```\nStop.\n"
    rules += "# At night\n```yaml\nadds_to: 7.2\nchange: faq\n```\nEven then."
    visitor = visit_packs(write_pack({"a.md": rules})).open("/games/my-game/entries/7-0-weather")
    assert visitor.texts("[data-optional]") == ["Optional"]
    visitor.follow("Mud")
    assert "Not part of the standard rules. Stop. FAQ From My Game. At night Even then." in visitor.text()


def test_a_note_on_a_section_is_pointed_out_on_its_rules(write_pack, visit_packs):
    rules = "# 7.0 Weather\n## 7.2 Mud\nStop.\n# Ours\n```yaml\nadds_to: 7.0\nchange: house rule\n```\nNo."
    visitor = visit_packs(write_pack({"a.md": rules})).open("/games/my-game/entries/7-2-mud")
    assert "7.0 Weather has a note that may apply here: House rule." in visitor.text()
