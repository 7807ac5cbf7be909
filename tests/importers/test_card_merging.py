import hashlib
import json
from itertools import permutations

import pytest

from refapp.importers import store
from refapp.importers.draft import Card, Draft
from refapp.importers.job import Options
from refapp.importers.store.card_match import match_cards
from refapp.importers.store.games import Target
from refapp.importers.store.record import Source

CARDS = {
    "cards": [
        Card("Reinforcements", "1", deck="ap", fields={"ops": "4"}),
        Card("Reinforcements", "1", deck="cp", fields={"ops": "3"}),
        Card("Fog", "2", "No air support", deck="ap", fields={"ops": "2"}),
    ],
    "rules": [
        Card("REINFORCEMENTS*", "1", "Two corps arrive.", "Central Powers", details={"page": "8"}),
        Card("REINFORCEMENTS*", "1", "One army arrives.", "Allied Powers", details={"page": "7"}),
        Card("Fog (CC)", "2", "No air support.", "Allied Powers", details={"page": "7"}),
        Card("Mud", "3", "Halve movement.", "Allied Powers", details={"page": "7"}),
    ],
    "module": [Card("Fog", "", "No planes.", "AP Deck", details={"picture_text": "mist"})],
}


def save(importer, kind, cards=None):
    draft = Draft({f"{kind}.md": f"# About {kind}\n"}, cards=CARDS[kind] if cards is None else cards)
    return store.save(draft, Source(kind, f"{kind}.x", "war"), Target(importer.folder), Options())


def shown(importer):
    cards = importer.library().entries("my-game", "card")
    return {card.id: (card.text, card.fields.get("ops"), card.page, card.picture_text) for card in cards}


@pytest.mark.parametrize("order", list(permutations(CARDS)), ids="-".join)
def test_each_card_stands_once_and_keeps_its_id_in_any_order(importer, order):
    ids = set()
    for kind in (*order, *order):
        save(importer, kind)
        assert ids <= shown(importer).keys()
        ids = shown(importer).keys()
    assert sorted(shown(importer).values()) == [
        ("Halve movement.", None, "7", ""),
        ("No air support.", "2", "7", "mist"),
        ("One army arrives.", "4", "7", ""),
        ("Two corps arrive.", "3", "8", ""),
    ]
    assert save(importer, order[0])["written"] == []


def test_a_card_that_one_file_drops_stays_with_the_other(importer):
    save(importer, "cards")
    save(importer, "rules")
    save(importer, "cards", CARDS["cards"][:2])
    assert shown(importer)["card-2-fog"] == ("No air support.", None, "7", "")
    save(importer, "rules", [])
    assert sorted(shown(importer).values()) == [("", "3", None, ""), ("", "4", None, "")]


def test_a_card_that_is_imported_again_is_told_from_its_twin():
    twins = [Card("Truce", "6", deck="Late, Extra"), Card("Truce", "6", deck="Extra")]
    assert match_cards(twins, twins) == {0: 0, 1: 1}


def test_cards_in_doubt_are_told_by_the_words_on_their_faces():
    def text(place):
        return f"Place two units with any general in {place} if it is still loyal."

    def pictured(name, place):
        return Card(name, details={"picture_text": f"{name} {text(place)}"})

    listed = [
        Card("Levy", "1", text("Gaul")),
        Card("Levy", "2", text("Spain")),
        Card("Pestilence", "3", text("Rome")),
    ]
    faces = [pictured("Levy", "Spain"), pictured("Levy", "Gaul"), pictured("Prestilence", "Rome")]
    assert match_cards(listed, faces) == {0: 1, 1: 0, 2: 2}
    assert match_cards(listed, [pictured("Levy", "Greece"), pictured("Mutiny", "Rome")]) == {}


def test_texts_that_differ_are_both_shown(importer):
    save(importer, "rules", [Card("Fog", "2", "Attack at -1.")])
    save(importer, "cards", [Card("Fog", "2", "Attack at +1.")])
    assert shown(importer)["card-2-fog"][0] == "Attack at -1.\n\n> **In cards.x:** Attack at +1."


def test_an_edited_file_of_cards_is_never_rewritten(importer):
    save(importer, "cards")
    file = importer.folder / "cards-war.md"
    file.write_text(file.read_text().replace("No air support", "Mine"))
    report = save(importer, "rules")
    assert shown(importer)["card-2-fog"][0] == "Mine"
    assert "holds your edits" in report["worth_a_look"][0]
    assert len(shown(importer)) == 7


def test_cards_of_the_first_release_merge_too(importer, write_pack):
    old = "## Fog\n\n```yaml\nid: card-2-fog\nkind: card\nnumbers: [2]\nfields:\n  ops: 2\n```\n"
    files = {"cards-deck.md": hashlib.sha256(old.encode()).hexdigest()}
    record = {"imports": {"cards/deck": {"source": "deck.csv", "files": files}}}
    write_pack({"cards-deck.md": old, ".imported.json": json.dumps(record)}, into=importer.packs)
    save(importer, "rules")
    assert shown(importer)["card-2-fog"] == ("No air support.", "2", "7", "")


@pytest.mark.parametrize(
    ("known", "new"),
    [
        ([Card("Fog", "1")], [Card("Fog", "2")]),
        ([Card("Fog", "1")], [Card("Mud", "1")]),
        ([Card("Fog", "1"), Card("Fog", "2")], [Card("Fog")]),
        ([Card("Fog")], [Card("Fog", kind="marker")]),
        ([Card("French Reinforcements", "4")], [Card("German Reinforcements", "4")]),
        ([Card("Russian Reinforcements", "4")], [Card("Austrian Reinforcements", "4")]),
    ],
)
def test_cards_that_may_differ_stay_apart(known, new):
    assert match_cards(known, new) == {}
