"""The owner checks a chart, corrects a rule and makes a turn guide from a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.servers import serving

GAME = "owner/games/my-game"
RULES = """\
# 1.0 Sequence of Play

1. Fire Phase: archers shoot.
2. Melee Phase: pikes fight.

# 2.0 Melee

Pikes fight.

2.1 Knights charge.
"""
WEATHER = """\
# Weather

Roll each turn.

| Die | Sky |
| --- | --- |
| 1-3 | Fair |
| 4-6 | Rain |
"""
CHART = """\
title: Combat
roll: d6
columns: odds
grid: |
  Die | 1-1 | 2-1
  1-3 | AR  | 0R
  4-6 | DR  | DE
source: sources/aid.png
unchecked:
  - {row: 1-3, column: 1-1, area: 1 0.1 0.1 0.3 0.3}
  - {row: 1-3, column: 2-1, area: 1 0.4 0.1 0.6 0.3}
"""


@pytest.fixture
def owner(new_phone, home, write_pack, picture_bytes):
    files = {
        "rules.md": RULES,
        "weather.md": WEATHER,
        "calculators/combat.yaml": CHART,
        "sources/aid.png": picture_bytes((300, 200)),
    }
    write_pack(files, into=home / "packs")
    with serving(home) as server:
        page = new_phone(base_url=f"{server.url}/")
        page.set_default_timeout(60_000)
        page.goto(server.owners_link())
        yield page


def tap(within, name):
    within.get_by_role("link", name=name, exact=True).or_(
        within.get_by_role("button", name=name, exact=True)
    ).first.click()


def shows(page, words):
    page.get_by_text(words).first.wait_for()
    page.locator("main:not(.just-saved)").wait_for()


def fits_and_is_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert Axe().run(page).response["violations"] == []


def test_check_a_chart_teach_it_a_modifier_and_keep_a_try(owner):
    owner.goto("games/my-game/calculators/combat")
    tap(owner, "Check")
    owner.get_by_role("button", name="Right").first.dblclick()
    shows(owner, "1 cell to check")
    owner.locator("summary", has_text="Modifiers").click()
    owner.get_by_label("When", exact=True).fill("Flank")
    tap(owner.locator("#doubts"), "DR")
    shows(owner, "column 2-1 is DR")
    expect(owner.get_by_label("When", exact=True)).to_have_value("Flank")  # typed, and not saved yet
    owner.locator("#modifiers").get_by_label("Then").select_option("shift right")
    for label, text in (("Attack", "4"), ("Defense", "4"), ("Dice", "2")):
        owner.locator("#trial").get_by_label(label, exact=True).fill(text)
    tap(owner.locator("#modifiers"), "Save")
    shows(owner, "Combat: modifiers")
    owner.locator("#trial").get_by_label("Flank").check()
    expect(owner.locator("#trial .result")).to_have_text("DR", timeout=60_000)
    tap(owner, "That is right: keep it as an example")
    shows(owner, "Worked examples")
    owner.get_by_label("Line 2, cell 3").fill("EX")
    tap(owner, "Save the cells")
    shows(owner, "Not saved")
    expect(owner.get_by_label("Line 2, cell 3")).to_have_value("EX")
    owner.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    fits_and_is_accessible(owner)


def test_typing_outlasts_a_reload_and_one_save_and_one_undo_take_all_of_it(owner):
    owner.on("dialog", lambda dialog: dialog.accept())
    owner.goto(f"{GAME}/charts/combat")
    owner.locator("summary", has_text="Modifiers").click()
    owner.get_by_label("When", exact=True).fill("Flank")
    owner.locator("#modifiers").get_by_label("Then").select_option("shift right")
    owner.get_by_label("Line 2, cell 3").fill("DR")
    owner.locator("summary", has_text="Rounding and edges").click()
    owner.get_by_label("Below the first column").select_option("not allowed")
    shows(owner, "Not saved yet")
    owner.reload()
    expect(owner.locator("#modifiers").get_by_label("Then")).to_have_value("shift right")
    tap(owner, "✓ It matches the print")
    shows(owner, "Combat: modifiers; Combat: rounding and edges; Combat: checked against the print")
    tap(owner.locator("#modifiers"), "Save")
    owner.locator("main:not([aria-busy]):not(.just-saved)").wait_for()
    tap(owner, "Undo")
    shows(owner, "Undid: Combat: checked against the print; Undid: Combat: rounding and edges")
    tap(owner, "Redo")
    tap(owner, "Use the calculator")
    shows(owner, "✓ Checked")
    expect(owner.get_by_label("Flank")).to_be_visible()


def test_type_a_chart_and_find_a_mistake_by_its_line(owner):
    owner.goto(f"{GAME}/new-chart")
    owner.get_by_label("Name").fill("Weather")
    owner.get_by_label("Line 1, cell 2").fill("Sky")
    for line, sky in enumerate(["Fair"] * 4 + ["Rain", "No"], 2):
        owner.get_by_label(f"Line {line}, cell 2").fill(sky)
    owner.get_by_label("Line 7, cell 2").fill("No Snow")
    tap(owner, "Split the row")
    expect(owner.get_by_label("Line 8, cell 2")).to_have_value("Snow")
    owner.get_by_label("Line 8, cell 1").fill("7")
    owner.get_by_label("Line 3, cell 1").click()
    tap(owner, "Add a row below")
    owner.keyboard.type("A slip")
    expect(owner.get_by_label("Line 4, cell 1")).to_have_value("A slip")
    tap(owner, "Remove the row")
    fits_and_is_accessible(owner)
    tap(owner, "Add the chart")
    shows(owner, "Added Weather")
    owner.locator("summary", has_text="Edit as text").click()
    box = owner.get_by_label("The calculator's file")
    box.fill(box.input_value().replace("roll:", "rol:"))
    tap(owner, "Check and save")
    tap(owner, "Line 2")
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "rol: d6"


def test_two_tabs_a_split_a_note_and_undo(owner):
    other = owner.context.new_page()
    for tab in (owner, other):
        tab.goto("games/my-game/entries/2-0-melee")
        tap(tab, "Edit")
    other.get_by_label("Title", exact=True).fill("Close Combat")
    tap(other, "Save")
    shows(other, "Saved.")
    owner.get_by_label("Title", exact=True).fill("Shock")
    tap(owner, "Save")
    shows(owner, "2.0 Close Combat")
    fits_and_is_accessible(owner)
    tap(owner, "Save mine over it")
    shows(owner, "Saved.")
    owner.get_by_text("Split it in two").click()
    tap(owner, "Split")
    shows(owner, "Split 2.0 Shock")
    expect(owner.get_by_label("Number", exact=True)).to_have_value("2.1")
    tap(owner, "Add a note")
    owner.get_by_label("House rule").check()
    owner.get_by_label("Note", exact=True).fill("Not uphill.")
    tap(owner, "Add the note")
    shows(owner, "House rule added")
    fits_and_is_accessible(owner)
    tap(owner, "Undo")
    shows(owner, "Undid")
    expect(owner.get_by_text("Not uphill.")).to_have_count(0)


def change_a_cell_and_the_title(page):
    page.goto(f"{GAME}/entries/weather")
    page.get_by_text("Its table, cell by cell").click()
    page.get_by_label("Line 3, cell 2").fill("Snow")
    page.get_by_label("Title", exact=True).fill("Winter")


def test_forms_that_show_the_same_text_are_saved_together(owner):
    change_a_cell_and_the_title(owner)
    text = owner.locator("textarea[name=text]")
    text.fill(text.input_value().replace("each turn", "each day"))
    tap(owner, "Save the table")  # the text first, then the table
    shows(owner, "Edited Weather; Edited the table of Winter")
    owner.get_by_label("Line 2, cell 2").fill("Fog")
    text.fill(text.input_value().replace("each day", "at dawn"))
    owner.get_by_label("Title", exact=True).fill("Frost")
    tap(owner, "Save")  # the table first, then the text
    shows(owner, "Edited the table of Winter; Edited Winter")
    expect(owner.get_by_text("Not saved yet")).to_be_hidden()
    owner.reload()
    expect(owner.locator("h1")).to_have_text("Frost")
    assert all(words in text.input_value() for words in ("at dawn", "Fog", "Snow"))


def test_saving_together_still_notices_another_tab(owner):
    change_a_cell_and_the_title(owner)
    other = owner.context.new_page()
    other.goto(f"{GAME}/entries/weather")
    other.get_by_label("Title", exact=True).fill("Climate")
    tap(other, "Save")
    shows(other, "Saved.")
    tap(owner, "Save")
    expect(owner.locator(".newer")).to_contain_text("Climate", timeout=60_000)
    expect(owner.get_by_label("Title", exact=True)).to_have_value("Winter")


def test_a_turn_guide_from_the_book_and_a_marker(owner):
    owner.goto(GAME)
    owner.get_by_role("link", name="Turn guide").click()
    tap(owner, "Move down")
    tap(owner, "+ A phase")
    owner.keyboard.type("Rally Phase")
    fits_and_is_accessible(owner)
    tap(owner, "Save the turn guide")
    tap(owner, "See it in play")
    owner.wait_for_url("**/position")
    text = owner.locator("main").inner_text()
    assert text.rindex("Melee Phase") < text.rindex("Fire Phase") < text.rindex("Rally Phase")
    owner.goto(f"{GAME}/markers")
    tap(owner, "Add a marker")
    owner.get_by_label("Name").fill("Shaken")
    owner.get_by_label("It cannot").fill("charge")
    fits_and_is_accessible(owner)
    tap(owner, "Add the marker")
    tap(owner, "Read it")
    expect(owner.locator(".tags").first).to_contain_text("charge")
