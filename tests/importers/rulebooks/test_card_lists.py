"""Cards that have no numbers, and what only looks like them."""

import pytest

from refapp.importers.rulebooks.long_tables import extend_table
from refapp.importers.rulebooks.paragraphs import Paragraph
from refapp.importers.rulebooks.structure.cards import take_cards
from refapp.importers.rulebooks.structure.sections import Section
from refapp.importers.rulebooks.styled_text import BOLD, join, styled
from tests.importers.rulebooks.books import read_book

TEXT = "A picket holds the ford until the column has crossed it, and then follows the column to the ridge."
NAMES = ["Fog", "Mud", "Night Raid", "Truce", "Ambush", "Plague", "Levy", "Storm"]
RUN_IN = "\n\n".join(f"**{name}:** {TEXT}" for name in NAMES)


def table(first="Card", last="Effect"):
    return "\n".join([f"| {first} | Era | {last} |", "|-|-|-|", *(f"| {n} | Late | {TEXT} |" for n in NAMES)])


def markdown(*blocks):
    return "\n\n".join(["# 1.1 Fords", TEXT, "# 1.2 Roads", TEXT, *blocks])


def cards(book):
    return [(card.section.title, [line.text for line in card.section.body]) for card in book.cards]


def words(book):
    return " ".join(paragraph.words for section in book.sections for paragraph in section.body)


@pytest.mark.parametrize(
    "blocks",
    [
        ["# Event Cards", table()],
        ["# Card Manifest", "## Laws", table("Law")],
        ["# Card List", RUN_IN],
        ["# Card Manifest", "## Events", *(f"### {name}\n\n{TEXT}" for name in NAMES)],
    ],
)
def test_named_cards_need_no_numbers(saved, blocks):
    book = read_book(saved("book.md", markdown(*blocks)))
    assert cards(book) == [(name, [TEXT]) for name in NAMES]
    assert words(book).count(TEXT) == 2


@pytest.mark.parametrize(
    "blocks",
    [
        ["# Event Cards", table("Card Type")],
        ["# Event Cards", table(last="History")],
        ["# Event Cards", RUN_IN],
        ["# Weather", table("Event")],
        ["# Card Notes", table()],
        ["# Card Descriptions", RUN_IN],
        ["# Card List", "## Historical Notes", RUN_IN],
        ["# Card List", "## Special Rules", RUN_IN],
    ],
)
def test_rules_and_histories_are_no_cards(saved, blocks):
    book = read_book(saved("book.md", markdown(*blocks)))
    assert book.cards == []
    assert words(book).count(TEXT) == 10


def test_a_few_bold_names_are_cards_if_their_texts_say_so(saved):
    texts = [f"- **{name}** - Play this card in winter." for name in NAMES[:4]]
    book = read_book(saved("book.md", markdown("# Northern Cards", *texts)))
    assert cards(book) == [(name, ["Play this card in winter."]) for name in NAMES[:4]]


def test_no_card_takes_its_neighbour_s_text():
    def found(*body, children=()):
        listed = take_cards(Section("Card List", body=list(body), children=list(children)))
        return [(card.section.title, [line.text for line in card.section.body]) for card in listed]

    lines = [Paragraph(f"{n} {name}: Lose 10 Armies.", size=9) for n, name in enumerate(NAMES, 1)]
    run_together = Paragraph("9 Siege 10 Sortie 11 Relief: Lose one.", size=9)
    counts = Paragraph("", rows=(("12", "Assault"), ("9", "Flank"), ("4", "Reserve")))
    assert found(*lines, run_together, Paragraph("Card # Event", size=7), counts)[-4:] == [
        ("Storm", ["Lose 10 Armies."]),
        ("Siege", []),
        ("Sortie", []),
        ("Relief", ["Lose one."]),
    ]
    unnamed, step = Paragraph("9 see the card itself."), Paragraph("1. Roll: Lose one.", depth=1)
    assert found(*lines, step, unnamed)[-1] == ("Storm", ["Lose 10 Armies.", step.text])
    headed = [Section(f"#{n}: {name}", body=[Paragraph(TEXT)]) for n, name in enumerate(NAMES, 1)]
    headed[-1].body += [Paragraph(styled("#9: Siege", BOLD)), Paragraph("Wait.")]
    assert found(children=headed)[-2:] == [("Storm", [TEXT]), ("Siege", ["Wait."])]
    named = [Paragraph(join("", [styled(name, BOLD), f" -{TEXT}"])) for name in [*NAMES, "Wild Card"]]
    assert found(*named)[-1] == ("Storm", [TEXT])


@pytest.mark.parametrize(("title", "count"), [("River War Card List", 8), ("River War Rules", 0)])
def test_a_file_that_is_all_a_card_list_gives_no_rules(importer, title, count):
    listed = "".join(f"<h3>{n}. {name}</h3><p>{TEXT}</p>" for n, name in enumerate(NAMES, 1))
    importer("list.html", f"<h1>{title}</h1>{listed}", "--as", "rules")
    kinds = [entry.kind for entry in importer.library().game("my-game").entries.values() if entry.numbers]
    assert kinds == ["card"] * count + ["rule"] * (8 - count)


def test_a_card_in_a_long_table_cites_the_page_that_its_row_is_on():
    rows = [("Card", "Effect"), *((name, TEXT) for name in NAMES)]
    first = Paragraph("", page="7", rows=tuple(rows[:6]))
    extend_table(first, Paragraph("", page="8", rows=tuple(rows[6:])))
    found = take_cards(Section("Card List", body=[first]))
    assert [card.section.page for card in found] == list("77777888")


def test_numbered_rules_stay_beside_their_cards(saved):
    rules = [f"### 2.1.{count} {name}\n\n{TEXT}" for count, name in enumerate(NAMES, 1)]
    text = markdown("# 2.0 Card Manifest", "## 2.1 Events", *rules, "## 2.2 Laws", table("Law"))
    book = read_book(saved("book.md", text))
    assert cards(book) == [(name, [TEXT]) for name in NAMES] * 2
    assert {card.section.number for card in book.cards} == {None}
    assert words(book).count(TEXT) == 18


def test_each_of_several_texts_keeps_its_heading(saved):
    book = read_book(saved("book.md", markdown("# Card List", table().replace("Era", "Blue Effect"))))
    assert cards(book)[0] == ("Fog", ["Blue Effect: Late", f"Effect: {TEXT}"])


@pytest.mark.parametrize(
    "title, kind, count", [("Winter Deck", "Event", 8), ("Winter Deck", TEXT, 0), ("Weather", "Event", 0)]
)
def test_cards_may_be_typed_in_boxes(saved, title, kind, count):
    boxes = "".join(f"<table><tr><td><b>{name}</b><br>{kind}<br>{TEXT}</td></tr></table>" for name in NAMES)
    book = read_book(saved("book.html", f"<h1>Setup</h1><p>{TEXT}</p><h1>{title}</h1>{boxes}<p>Shuffle.</p>"))
    assert cards(book) == [(name, [TEXT]) for name in NAMES[:count]]
    assert all(card.shown_fields == {"deck": title, "Type": kind} for card in book.cards)
    assert words(book).endswith("Levy Storm Shuffle." if count else f"{TEXT} Shuffle.")


def test_named_cards_merge_with_a_spreadsheet(importer):
    importer("book.md", markdown("# Event Cards", table()), "--as", "rules")
    importer(
        "cards.csv", "Number,Name,Side\n" + "".join(f"{n},{name},North\n" for n, name in enumerate(NAMES, 1))
    )
    entries = importer.library().game("my-game").entries.values()
    found = [(card.title, card.text, dict(card.fields)) for card in entries if card.kind == "card"]
    assert found == [(name, TEXT, {"Side": "North", "deck": "Event Cards", "Era": "Late"}) for name in NAMES]
