"""Numbering, emphasis, notes, optional rules, cards, pictures and ids, in formats that need no layout."""

import io
import re

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from refapp.importers.rulebooks.output.markdown import inline_markdown
from refapp.importers.rulebooks.styled_text import BOLD, ITALIC, join, styled
from refapp.packs.markdown.document import parse
from tests.importers.rulebooks.books import import_rulebook, loaded, read_book

TEXT = "A picket holds the ford until the column has crossed it, and then follows the column to the ridge."


@pytest.fixture
def entries(saved):
    def load(*blocks, **job):
        path = saved("book.md", "\n\n".join(blocks).replace("@", TEXT))
        return loaded(import_rulebook(path, **job)).game("mine").entries

    return load


def numbers(entries):
    return " ".join(number for entry in entries.values() for number in entry.numbers)


@pytest.mark.parametrize(
    "book",
    [
        "r201 r202 r203 r204 r205 r210 r211",
        "SR1.1 SR1.2 SR2.1 SR2.2",
        "1-1 1-2 1-3 2-1 2-2",
        "VIII.1 VIII.2 IX.1 IX.2 X.1",
        "1.1 1.2 2.1 2.2 2.3 2.4 2.5 A.1 A.1.1 A.2 B.1",
    ],
)
def test_the_numbering_is_learnt_and_references_link(entries, book):
    first, *others, last = book.split()
    found = entries(
        f"**{first} Fords.** @ See rule {last}.", *(f"**{one} Roads.** @" for one in (*others, last))
    )
    assert numbers(found) == book
    assert next(iter(found.values())).links == (list(found)[-1],)


@pytest.mark.parametrize("steps", ["E.1 E.2 E.3", "1-1 2-1 3-1 4-1 5-1", "1-2 3-4 5-6 7-8", "Q1. Q2. Q3."])
def test_steps_odds_and_rolls_within_a_rule_are_no_rules(entries, steps):
    listed = [f"**{step}** @" for step in steps.split()]
    assert numbers(entries("1.1 @", "1.2 @", *listed, "1.3 @", "1.4 @")) == "1.1 1.2 1.3 1.4"


@pytest.mark.parametrize("labels", ["1. 2. 3. 4.", "A. B. C. D."])
def test_a_sequence_of_play_stays_one_entry(entries, labels):
    steps = [f"**{label} March Phase**\n\n@" for label in labels.split()]
    assert list(entries("# Sequence of Play", *steps, "# Winning", "@")) == ["sequence-of-play", "winning"]


PANDOC = """% Marsh

I.  [Marching]{.smallcaps}

    A.  Roads

        1.  @

        #.  It costs 1--2 points.

    #.  Fords

        ----------------------------
        Die    Depth
        ------ ---------------------
        1      Shallow enough for
               a wagon.

        2      Deep.
        ----------------------------

#.  Fighting

    A.  @

    #.  Odds

        1.  @
"""


def test_pandocs_outline_gives_numbers_and_its_tables_keep_their_cells(entries):
    found = entries(PANDOC)
    assert numbers(found) == "I I.A I.A.1 I.A.2 I.B II II.A II.B II.B.1"
    assert found["i-a-2"].text == "It costs 1–2 points."
    assert "| 1 | Shallow enough for a wagon. |\n| 2 | Deep. |" in found["i-b-fords"].text


def test_notes_and_examples_are_quoted_and_exceptions_are_not(entries):
    blocks = [
        "# 1.1 Fords",
        "*Example: A wagon tries.*",
        "*It sinks.*",
        "Exception: Scouts.",
        "Design Note: Why.",
    ]
    quoted = [block.startswith(">") for block in entries(*blocks)["1-1-fords"].text.split("\n\n")]
    assert quoted == [True, False, True]


@pytest.mark.parametrize(
    ("blocks", "optional"),
    [
        (["## 1.2 Floods (Optional)", "@", "### 1.2.1 Mud", "@"], "1.2 1.2.1"),
        (["## 1.2 Floods", "Optional Rule: @"], "1.2"),
        (["# Optional Rules", "## 1.2 Floods", "@"], "1.2"),
        (["## 1.2 Optional Retreats", "@"], ""),
        (["## Optional Rules", "@", "@", "@", "@", "1.2 @"], ""),
    ],
)
def test_optional_rules_are_marked(entries, blocks, optional):
    found = entries("# 1.0 Marching", "## 1.1 Fords", "@", *blocks, "# 2.0 Fighting", "## 2.1 Odds", "@")
    assert numbers({id: entry for id, entry in found.items() if entry.optional}) == optional


def test_a_card_list_becomes_cards(saved):
    cards = [f"{n}\\. **{n % 3 + 1} {'CC ' * (n == 2)}NIGHT MARCH {n}:** Move *twice*." for n in range(1, 10)]
    text = "\n\n".join(["# 1.1 Fords", TEXT, "# Card List", "CC = Combat Card.", "**Northern Deck**", *cards])
    draft = import_rulebook(saved("book.md", text))
    second = draft.cards[1]
    assert len(draft.cards) == 9
    assert (second.number, second.name, second.deck) == ("2", "NIGHT MARCH 2", "Northern Deck")
    assert (second.text, second.fields) == (
        "Move *twice*.",
        {"deck": "Northern Deck", "Value": "3", "Type": "Combat Card"},
    )
    assert "NIGHT" not in "".join(draft.files.values())


def png(side):
    file = io.BytesIO()
    Image.new("RGB", (side, side), "navy").save(file, "PNG")
    return file.getvalue()


def test_pictures_beside_a_page_are_taken_and_none_from_outside_its_folder(tmp_path):
    (tmp_path / "site").mkdir()
    for name, side in (("site/map.png", 200), ("site/sign.png", 16), ("private.png", 100)):
        (tmp_path / name).write_bytes(png(side))
    page = tmp_path / "site/book.html"
    page.write_text(
        '<h2>1.1 Fords</h2><p>Pay <img src="sign.png">.<img src="map.png"><p><img src="../private.png">'
    )
    draft = import_rulebook(page)
    text = re.sub(r"book-\w+", "x", loaded(draft).game("mine").entries["1-1-fords"].text)
    assert text == 'Pay ![icon](pictures/x.webp "icon").\n\n![Figure](pictures/x.webp)'
    assert draft.notes[0].text.endswith("../private.png")


def test_word_keeps_its_pictures_and_italics(tmp_path):
    document = docx.Document()
    document.add_heading("1.1 Fords", 1)
    document.add_paragraph("A wagon may ").add_run("not").italic = True
    document.add_picture(io.BytesIO(png(200)))
    document.save(tmp_path / "book.docx")
    text = loaded(import_rulebook(tmp_path / "book.docx")).game("mine").entries["1-1-fords"].text
    assert text.startswith("A wagon may *not*\n\n![Figure](pictures/book-")


PIECES = st.sampled_from(
    ["ford", "2", " ", " ", "*", "_", ":", ".", "(", ")", "-", "\\", "<b>", "&", "’", "["]
)


@given(st.lists(st.tuples(PIECES, st.sampled_from([0, BOLD, ITALIC, BOLD | ITALIC])), max_size=12))
def test_emphasis_never_changes_the_words(runs):
    text = join("", ["Go ", *(styled(piece, style) for piece, style in runs), " on"])
    assert parse(inline_markdown(text, {})).text.split() == text.split()


EARLIER = """# 1.1 Fo rds

A picket holds the ford until the column has crossed it.

## Army ID

```yaml
id: army-id
```

The wagons of the column cross last of all.

# 1.2 Roads

A road halves the cost of every hex that it passes through.

# 1.3 Bridges

This rule is gone from the new edition.
"""


def test_a_new_import_keeps_earlier_ids(saved):
    blocks = [
        "# 1.1 Fords",
        "A picket holds the ford until the column has crossed it. The wagons of the column cross last.",
        "# 1.2 Ferries",
        "A ferry carries one unit a turn.",
        "# 1.3 Roads",
        "A road halves the cost of every hex that it passes through.",
    ]
    path = saved("book.md", "\n\n".join(blocks))
    game = loaded(import_rulebook(path, earlier_files={"book-01.md": EARLIER.encode()})).game("mine")
    assert {id: entry.title for id, entry in game.entries.items()} == {
        "1-1-fo-rds": "Fords",
        "1-2-ferries": "Ferries",
        "1-2-roads": "Roads",
    }
    assert game.former_ids == {"army-id": "1-1-fo-rds"}


def test_importing_again_changes_nothing(saved):
    path = saved("book.md", "\n\n".join(["# Set-up", "## North", TEXT, "# Variant", "## North", TEXT]))
    first = import_rulebook(path, earlier_files={"old.md": EARLIER.encode()}).files
    assert (
        import_rulebook(path, earlier_files={name: text.encode() for name, text in first.items()}).files
        == first
    )
    assert len(read_book(path).sections) == 4


def test_a_table_of_cards_gives_cards_that_merge_with_a_spreadsheet(importer):
    rows = [f"| {n} | Night March {n} | 2 | {TEXT} |" for n in range(1, 10)]
    importer(
        "book.md",
        "\n".join(
            [
                "# 1.1 Fords",
                TEXT,
                "# 1.2 Roads",
                TEXT,
                "# Card List",
                "| # | Name | Ops | Text |",
                "|-|-|-|-|",
                *rows,
            ]
        ),
        "--as",
        "rules",
    )
    importer(
        "cards.csv", "Number,Name,Side\n" + "".join(f"{n},Night March {n},North\n" for n in range(1, 10))
    )
    cards = [entry for entry in importer.library().game("my-game").entries.values() if entry.kind == "card"]
    assert [(card.title, card.text, dict(card.fields)) for card in cards] == [
        (f"Night March {n}", TEXT, {"Ops": "2", "Side": "North"}) for n in range(1, 10)
    ]


def test_a_long_title_in_the_contents_is_no_rule(entries):
    contents = [
        "1.0 Marching ..... 2",
        "**1.1 Fords, Ferries**",
        "and Bridges ..... 2",
        "1.2 Roads ..... 3",
        "1.3 Mud ..... 3",
    ]
    assert (
        numbers(entries(*contents, "# 1.0 Marching", "## 1.1 Fords", "@", "## 1.2 Roads", "@"))
        == "1.0 1.1 1.2"
    )


@pytest.mark.parametrize(("box", "dice"), [("two dice", "d6"), ("one ten-sided die", "d10 from 0")])
def test_the_book_says_which_die_a_table_takes(saved, box, dice):
    rows = "".join(f"| {roll} | {'Hit' if roll > 4 else 'Miss'} |\n" for roll in range(10))
    text = f"# 1.1 Parts\n\nThe box holds {box}.\n\n# 1.2 Fire\n\n| Die Roll | Result |\n|-|-|\n{rows}"
    assert (
        f"roll: {dice}\n" in import_rulebook(saved("book.md", text)).files["calculators/book-1-2-fire.yaml"]
    )


def test_a_commentary_that_goes_through_the_rules_is_no_second_set_of_them(entries):
    titles = list(enumerate(["Fords", "Ridges", "Woods", "Villages", "Roads", "Rivers", "Marsh", "Fog"], 1))
    rules = [f"## 1.{count} {title}\n\n@" for count, title in titles]
    notes = [f"**1.{count} {title}:** Why it is so. @" for count, title in titles[:7]]
    assert numbers(entries(*notes, *rules)) == " ".join(f"1.{count}" for count, _ in titles)


def test_plain_numbered_titles_are_chapters(entries):
    found = entries(
        *(f"{count}\\. {title}\n\n@ @ @ @ @" for count, title in enumerate(["Map", "Units", "Moves"], 1))
    )
    assert numbers(found) == "1 2 3"


def test_a_heading_over_a_rule_with_a_run_in_title_is_that_rules(saved, texts):
    rules = texts(saved("book.md", f"[1.1] {TEXT}\n\n[1.2] {TEXT}\n\n#### Reserves\n\n[1.3] {TEXT}"))
    assert (rules["1.2"], rules["1.3"]) == ([TEXT], ["Reserves", TEXT])


def test_a_key_to_the_parts_of_cards_is_no_card_list(saved):
    parts = "\n".join(
        f"{count}. **{part}:** its use." for count, part in enumerate(["Title", "Cost", "Text", "Era"], 1)
    )
    kinds = "".join(f"## {kind} Cards\n\n{parts}\n\n" for kind in ("Combat", "Command", "Event"))
    assert read_book(saved("book.md", f"# Setup\n\n{TEXT}\n\n# Cards\n\n{kinds}")).cards == []


@pytest.mark.parametrize(
    "declared, encoding, words",
    [
        ("windows-1251", "cp1251", "Брод"),
        ("iso-8859-1", "cp1252", "“Gué”"),
        ("windows-1251", "utf-8", "Брод"),
    ],
)
def test_a_web_page_is_read_as_it_declares(saved, texts, declared, encoding, words):
    page = f'<meta charset="{declared}"><h2>1.1 Fords</h2><p>{words}</p>'
    assert texts(saved("book.html", page.encode(encoding)))["1.1"] == [words]


def test_a_title_may_be_a_sentence_or_the_subject_of_one(saved):
    rules = [
        f"**1.1 Try to reveal a unit.**\n\n{TEXT}",
        "**1.2 The Red Player** - and only he - may pass.",
        f"**1.3 Fog:** {TEXT}",
    ]
    first, second, _ = read_book(saved("book.md", "\n\n".join(rules))).sections
    assert first.title == "Try to reveal a unit"
    assert second.body[0].text == "The Red Player - and only he - may pass."


def test_scenarios_are_not_optional_for_standing_with_variants(entries):
    found = entries("# 1.0 Scenarios and Variants", "## 1.1 The Ford", "@", "## 1.2 Fog Variant", "@")
    assert [entry.title for entry in found.values() if entry.optional] == ["Fog Variant"]


def test_a_remark_under_a_heading_is_a_part_of_it(entries):
    found = entries("## 1.1 Fords", "@", "## 1.2 Fog", "### (Optional)", "@")
    assert [entry.title for entry in found.values() if entry.optional] == ["Fog (Optional)"]


@pytest.mark.parametrize(
    "title, label, first",
    [("Event Cards", "#{}: ", ("1", "Fog")), ("Card List", "", (None, "Fog")), ("Card Notes", "", None)],
)
def test_cards_may_each_have_a_heading(saved, title, label, first):
    names = ["Fog", "Mud", "Raid", "Truce", "Ambush", "Plague", "Levy", "Storm"]
    cards = [f"## {label.format(count)}{name}\n\n{TEXT}" for count, name in enumerate(names, 1)]
    book = read_book(saved("book.md", "\n\n".join(["# Setup", TEXT, f"# {title}", *cards])))
    assert [(card.section.number, card.section.title) for card in book.cards[:1]] == (
        [first] if first else []
    )
    assert len(book.cards) + len(book.sections) == 10


@pytest.mark.parametrize("step, found", [(1, 12), (3, 0)])
def test_numbers_may_follow_their_titles_if_they_count_up(entries, step, found):
    rules = [f"## Ford {chr(65 + count)} (1.{1 + count * step})\n\n@" for count in range(12)]
    assert len(numbers(entries(*rules)).split()) == found


@pytest.mark.parametrize(
    "form, first", [("1:{}", "1.1"), ("1·{}", "1.1"), ("A 1.{}", "A1.1"), ("{}:1", None)]
)
def test_other_separators_are_learnt_but_odds_are_not(entries, form, first):
    found = numbers(entries(*(f"**{form.format(count)} Fords:** @" for count in range(1, 14)))).split()
    assert found[:1] == ([first] if first else [])
    assert len(found) in (0, 13)


def test_an_outline_may_start_again_in_each_part(saved):
    chapters = ["## I. Moves", "A. Fords cost two.", "B. Roads cost one.", "## II. Fire", "A. Roll one die."]
    parts = ["# Basic Game", *chapters, "# Optional Rules", *chapters, "# Tables", TEXT, "B. No rule."]
    book = read_book(saved("book.md", "\n\n".join(parts)))
    found = {part.title: [rule.number for rule in part.walk() if rule.number] for part in book.chapters}
    numbered = ["I", "I.A", "I.B", "II", "II.A"]
    assert found == {"Basic Game": numbered, "Optional Rules": numbered, "Tables": []}
    assert [part.optional for part in book.chapters] == [False, True, False]


def test_a_chapter_whose_number_was_not_read_takes_it_from_its_rules(entries):
    headings = ["# 1.0 Map", "# 2.0 Units", "# Moves", "# 4.0 Fire"]
    blocks = [f"{heading}\n\n## {count}.1 Fords\n\n@" for count, heading in enumerate(headings, 1)]
    assert numbers(entries(*blocks)) == "1.0 1.1 2.0 2.1 3.0 3.1 4.0 4.1"


def test_an_advanced_game_may_repeat_the_numbers_and_titles_of_the_basic_one(saved):
    rules = [f"## {count}.0 Map\n\n{TEXT}\n\n### {count}.1 Fords\n\n{TEXT}" for count in range(1, 5)]
    path = saved("book.md", "\n\n".join(["# Basic Game", *rules, "# Advanced Game", *rules]))
    parts = {part.title: len(list(part.walk())) for part in read_book(path).chapters}
    assert parts == {"Basic Game": 9, "Advanced Game": 9}
    assert [note.entry for note in import_rulebook(path).notes] == ["advanced-game"]  # it may be optional


@pytest.mark.parametrize(
    "rule, is_optional",
    [
        ("## 1.2 Optional #1 Fog\n\n@", True),
        ("1.2 BANKER (optional): @", True),
        ("## 1.2 Extras\n\nThe following official optional rules are available.", True),
        ("## 1.2 Retreat Optional\n\nThe retreat of a picket is optional.", False),
    ],
)
def test_more_ways_to_call_a_rule_optional(entries, rule, is_optional):
    found = entries("## 1.1 Fords", "@", rule, "## 1.3 Woods", "@")
    assert [bool(entry.optional) for entry in found.values()] == [False, is_optional, False]


def test_cases_may_be_packed_into_a_third_level(saved):
    labels = ["1.05.1", "1.05.11", "1.05.2", "1.05.21", "1.05.22", "1.05.3"]
    path = saved("book.md", "\n\n".join(f"{label} FORDS: {TEXT}" for label in labels))
    tree = {rule.number: [case.number for case in rule.children] for rule in read_book(path).chapters}
    assert tree == {"1.05.1": ["1.05.11"], "1.05.2": ["1.05.21", "1.05.22"], "1.05.3": []}
    assert import_rulebook(path).worth_a_look == []


def test_a_bare_list_of_the_rules_numbers_is_a_summary(entries):
    rules = [f"1.{count} @" for count in range(1, 10)]
    steps = [f"1.{count} Roll the die" for count in range(1, 9)]
    assert len(numbers(entries(*rules, "# Summary", *steps)).split()) == 9


def test_bold_lines_with_a_colon_divide_a_long_book_that_has_no_other_headings(entries):
    found = entries("**Fords:**", *["@"] * 30, "**Ridges:**", *["@"] * 30)
    assert [entry.title for entry in found.values()] == ["Fords", "Ridges"]
