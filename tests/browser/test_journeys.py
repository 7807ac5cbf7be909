"""What players do at the table."""

import json
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.conftest import wait_until

GAME = "games/no-retreat-france"
COMBAT = "games/france-1940/calculators/combat-results"


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def result(page):
    return page.locator(".dock .result")


def test_results_come_as_you_type_and_back_uncovers_the_page(phone):
    phone.goto(f"{GAME}/entries/stacking")
    phone.keyboard.press("/")
    phone.keyboard.type("low sup")
    expect(phone.locator("a.hit").first).to_contain_text("Low Supply")
    expect(phone).to_have_url(re.compile(r"/search\?q=low\+sup&"))
    phone.go_back()
    expect(phone.get_by_role("heading", name="Stacking")).to_be_visible()
    phone.fill("#q", "no supply")
    expect(phone.locator("a.hit").first).to_contain_text("No Supply")
    phone.keyboard.press("ArrowDown")
    phone.keyboard.press("Enter")
    expect(phone).to_have_url(re.compile("/entries/no-supply$"))
    phone.go_back()
    expect(phone.locator("a.hit").first).to_contain_text("No Supply")
    phone.go_back()
    expect(phone.get_by_role("heading", name="Stacking")).to_be_visible()


def test_a_cross_reference_opens_in_place_and_can_be_pinned(phone):
    phone.goto(f"{GAME}/entries/no-supply")
    sheet = phone.get_by_role("dialog")
    for leave in (phone.go_back, lambda: phone.keyboard.press("Escape"), lambda: tap(phone, "Close")):
        phone.locator("main .prose a", has_text="Supply Phase").click()
        expect(sheet.get_by_role("heading", level=1)).to_have_text("Supply Phase")
        expect(phone).to_have_url(re.compile("/supply-phase$"))
        sheet.get_by_label("Pin").click()
        leave()
        expect(sheet).to_be_hidden()
        expect(phone).to_have_url(re.compile("/no-supply$"))
    phone.goto(GAME)
    expect(phone.locator("[data-shelf=pinned] b")).to_have_text(["Supply Phase"])
    expect(phone.locator("[data-shelf=recent] b")).to_have_text(["No Supply"])


def test_a_sheet_opened_as_a_page_is_a_page(phone):
    phone.goto(f"{GAME}/entries/no-supply")
    phone.locator("main .prose a", has_text="Supply Phase").click()
    with phone.expect_event("load"):
        tap(phone, "Open as a page")
    phone.locator("main .prose a", has_text="Low Supply").first.click()
    tap(phone, "Close")
    expect(phone).to_have_url(re.compile("/supply-phase$"))
    expect(phone.get_by_role("dialog")).to_be_hidden()


def test_tiles_follow_their_filters(phone):
    phone.goto(f"{GAME}/entries?kind=marker")
    phone.get_by_label("Effect").select_option("Limits movement")
    expect(phone.locator(".tile", has_text="Combat VP")).to_have_count(0)
    phone.reload()
    expect(phone.locator(".tile", has_text="Max 3 hexes")).to_contain_text("Low Supply")


def test_a_combat_from_strengths_to_undo(phone):
    phone.goto(COMBAT)
    phone.locator("#input-attack").press_sequentially("4+4")
    tap(phone, "+ unit")
    phone.keyboard.type("6")
    # Quicker than the server answers: no tap may be lost.
    phone.get_by_label("Defense strength: more").evaluate("key => { for (const _ of 'four') key.click() }")
    phone.get_by_label("Forest").check()
    expect(result(phone)).to_have_text("column 3-1")
    for each in (phone.locator("#input-attack"), phone.locator("#input-modifier"), result(phone)):
        expect(each).to_be_in_viewport(ratio=1)
    tap(phone, "5")
    expect(result(phone)).to_have_text("CA")
    phone.go_back()
    expect(result(phone)).to_have_text("column 3-1")
    tap(phone, "Roll")
    expect(phone).to_have_url(re.compile(r"dice=\d$"))
    rolled = result(phone).inner_text()
    phone.reload()
    expect(result(phone)).to_have_text(rolled)
    expect(phone.locator("[data-log] li")).to_have_count(2)
    tap(phone, "Undo the latest")
    expect(phone.locator("[data-log] small")).to_have_text(["Rolled 5 on 3-1: CA"])
    expect(result(phone)).to_have_text("column 3-1")
    tap(phone, "Swap sides")
    expect(phone.locator("#input-defense")).to_have_value("4+4+6")
    expect(phone.get_by_label("Defensive counter-attack")).to_be_checked()


@contextmanager
def held_back(page, pattern):
    """The first request that matches is answered only when the block ends."""
    routes = []
    page.route(pattern, lambda route: route.continue_() if routes else routes.append(route))
    yield routes
    wait_until(page, lambda: routes)
    routes[0].continue_()


def test_a_slow_search_never_covers_a_later_one(new_phone):
    phone = new_phone(service_workers="block")
    phone.goto(GAME)
    with phone.expect_response("**/results?q=hold&*") as late, held_back(phone, "**/search/results*") as held:
        phone.fill("#q", "hold")
        wait_until(phone, lambda: held)
        phone.fill("#q", "low supply")
        expect(phone.locator("a.hit").first).to_contain_text("Low Supply")
    late.value.finished()
    phone.keyboard.press("ArrowDown")
    expect(phone.locator("a.hit:focus")).to_contain_text("Low Supply")


def test_taps_made_while_a_reply_is_due_all_count(new_phone):
    phone = new_phone(service_workers="block")
    phone.goto(f"{GAME}/calculators/combat-shifts?table=mobile")
    with held_back(phone, "**/combat-shifts?*"):
        phone.get_by_label("Shock-Target").check()
        for armor in ("Red border", "Green border", "Red border"):
            phone.get_by_label(armor).check()
        phone.get_by_role("link", name="On to the odds").click()
    expect(phone.locator("#input-shift")).to_have_value("2R")
    phone.goto(f"{GAME}/turns/7")
    open_trackers(phone)
    with held_back(phone, "**/turns/7?*"):
        phone.fill("#input-vp", "9")
        for _ in range(3):
            phone.get_by_role("link", name="Next phase").click()
    expect(phone).to_have_url(re.compile(r"/turns/7\?vp=9&_phase=4$"))


def test_an_old_result_never_stands_beside_new_inputs(new_phone):
    phone = new_phone(service_workers="block")
    phone.goto(f"{COMBAT}?attack=12&defense=4&dice=5")
    phone.get_by_label("Forest").check()
    expect(result(phone)).to_have_text("column 3-1")
    phone.go_back()
    expect(result(phone)).to_have_text("1CA")
    expect(phone.get_by_label("Clear")).to_be_checked()
    phone.context.set_offline(True)
    phone.fill("#input-attack", "40")
    expect(phone.locator("#toast")).to_contain_text("No connection")
    expect(phone.locator(".verdict")).to_have_css("opacity", "0.3")
    phone.context.set_offline(False)
    tap(phone, "5")
    expect(result(phone)).to_have_text("DX")
    expect(phone.locator(".verdict")).to_have_css("opacity", "1")


def test_replacements_stop_for_the_choice(phone):
    phone.goto("games/verdun/calculators/replacement-procedure?assaults=14&disordered=6&side=french")
    tap(phone, "Date of the turn: later")
    tap(phone, "7")
    expect(result(phone)).to_have_text("up to 4")
    tap(phone, "3")
    tap(phone, "7")
    expect(phone.locator(".dock .outputs")).to_contain_text("Steps taken 3")
    expect(result(phone)).to_have_text("2")
    expect(phone.locator(".dock")).to_contain_text("Replacement Track resets")


def test_a_tracked_roll_counts_once_and_cannot_come_again(phone):
    phone.goto("games/verdun/calculators/somme-withdrawal")
    tap(phone, "3")
    phone.locator("[data-update]").click()
    expect(phone.locator("#toast")).to_contain_text("Saved")
    phone.reload()
    expect(phone.locator("[data-update]")).to_have_attribute("aria-current", "true")
    tap(phone, "3")
    expect(phone.get_by_role("checkbox", name="3")).to_be_checked()
    expect(result(phone)).to_have_count(0)


def test_markers_combine(phone):
    phone.goto(f"{GAME}/effects")
    for marker in ("Low Supply", "No Supply", "Bad Weather"):
        phone.get_by_label(marker, exact=True).check()
    expect(result(phone)).to_have_text(["2 hexes max", "4 MP max"])
    expect(phone.locator(".dock")).to_be_in_viewport(ratio=1)
    phone.reload()
    expect(phone.locator("#why li", has_text="Armor bonus").first).to_contain_text("No Supply, Bad Weather")


def test_the_box_calculates_from_the_saved_position(phone):
    phone.goto("games/verdun/turns/1?date=1916-10-23")
    phone.fill("#q", "weather 4")
    expect(phone.locator("#found .result")).to_have_text("Rain")
    expect(phone.locator(".read-as")).to_contain_text("1916-10-23 (your position)")
    phone.get_by_role("link", name="Open in the calculator").click()
    expect(phone.locator("#input-date")).to_have_value("1916-10-23")


def test_a_column_gives_its_chances_and_the_die_column_stays(phone):
    phone.goto("games/france-1940/entries/combat-results")
    phone.get_by_role("link", name="10-1").click()
    phone.get_by_role("link", name="+1", exact=True).click()
    expect(phone.locator("dialog .chances tbody tr")).to_have_text([re.compile(r"DX\s+100%")])
    phone.go_back()
    expect(phone.get_by_role("dialog")).to_be_hidden()
    assert phone.locator(".scroll").evaluate("chart => chart.scrollLeft") > 200
    expect(phone.get_by_role("columnheader", name="Die")).to_be_in_viewport(ratio=0.9)


def test_the_net_shift_meets_the_remembered_columns(phone):
    phone.goto("odds")
    phone.get_by_role("textbox", name="Columns").fill("1-1, 3-2, 2-1, 4-1")
    expect(phone).to_have_url(re.compile("columns="))
    phone.goto(f"{GAME}/effects")
    phone.get_by_label("Shock-Target").check()
    tap(phone, "Take this to Combat Shifts ›")
    phone.get_by_label("Mobile").check()
    expect(result(phone)).to_have_text("1R")
    phone.get_by_role("link", name="On to the odds").click()
    expect(phone).to_have_url(re.compile("columns="))
    phone.fill("#input-attack", "8")
    phone.fill("#input-defense", "4")
    expect(result(phone)).to_have_text("4-1")


def test_vichy_is_created_a_step_at_a_time(phone):
    phone.goto("games/vichy/procedures/creation")
    phone.get_by_role("link", name="No", exact=True).click()
    expect(phone.locator("h1")).to_contain_text("choose to create")
    phone.get_by_role("link", name="Yes", exact=True).click()
    for step in range(3, 14):
        expect(phone.locator(".heading .label")).to_contain_text(f"· {step} of")
        if phone.locator("h1").inner_text() == "Vichy Navy":
            phone.fill("#add", "Tug")
            phone.keyboard.press("Enter")
            tap(phone, "Tug: In or near the Pacific")
            expect(phone.locator("#add")).to_have_value("")
            tap(phone, "12")
            expect(result(phone)).to_have_text("Japanese")
        phone.locator(".dock a[data-live]").click()
    tap(phone, "Copy the summary")
    assert "Tug (Pacific): Japanese" in phone.evaluate("String(getSelection())")


def open_trackers(page):
    page.locator("#position > summary").click()


def test_the_position_survives_fills_calculators_and_follows_results(phone):
    phone.goto("games/verdun/turns/1")
    for _ in "ab":
        tap(phone, "Date: later")
    expect(phone).to_have_url(re.compile("date=1916-03-06"))
    phone.goto("games/verdun/calculators/weather")
    expect(phone.locator("#input-date")).to_have_value("1916-03-06")
    tap(phone, "5")
    tap(phone, "6")
    expect(result(phone)).to_have_text("Snow")
    phone.locator("[data-update]:visible").click()  # the date is tracked already
    expect(phone.locator("#toast")).to_contain_text("Saved")
    tap(phone, "Restart")
    expect(phone.get_by_label("Rain or snow last turn")).to_be_checked()
    phone.get_by_role("link", name="Turn", exact=True).click()
    expect(phone.locator("#position > summary")).to_contain_text("last turn: Yes")
    tap(phone, "Undo the latest")
    expect(phone.locator("#position > summary")).not_to_contain_text("last turn")
    phone.reload()
    expect(phone.locator("#input-date")).to_have_value("1916-03-06")


def test_a_date_is_typed_once(phone):
    phone.goto("games/verdun/calculators/weather?date=1916-10-23&dice=1")
    phone.locator("[data-update=date]").click()
    expect(phone.locator("#toast")).to_contain_text("Saved")
    phone.goto("games/verdun/calculators/reserves")
    expect(phone.locator("#input-date")).to_have_value("1916-10-23")


def test_the_turn_tab_returns_to_the_phase(phone):
    phone.goto(f"{GAME}/turns/7")
    phone.get_by_role("link", name="Go to phase 3").click()
    phone.locator("#phase a.button", has_text="Sudden Death").click()
    expect(phone.locator("h1")).to_have_text("Sudden Death")
    phone.get_by_role("link", name="Turn", exact=True).click()
    expect(phone.locator("#phase h3")).to_have_text("Game Turn Checks Phase")
    expect(phone.locator("#phase h3")).to_be_in_viewport()


def test_what_format_1_stored_still_opens(phone):
    """Players keep this for years: add a case for a new format, and never edit this one."""
    stored = {
        "position:no-retreat-france": {
            "turn": "7",
            "phase": 3,
            "trackers": {"vp": "9", "since_dropped": "yes"},
            "secrets": {"german_plan": "swiss-question"},
            "revealed": {"german_plan": True},
            "log": [{"title": "Sudden Death", "text": "Rolled 7", "url": "/"}],
        },
        "shelf": {"pinned": [{"game": "no-retreat-france", "url": "/", "title": "Hold", "summary": ""}]},
        "odds": {"for:no-retreat-france": {"columns": "1-1,5-2"}},
    }
    phone.goto("")
    for name, value in stored.items():
        phone.evaluate("item => localStorage.setItem(...item)", [f"refapp:1:{name}", json.dumps(value)])
    phone.goto(GAME)
    expect(phone.locator("[data-shelf=pinned] b")).to_have_text("Hold")
    phone.get_by_role("link", name="The turn").click()
    expect(phone.locator("#secret-german_plan output")).to_have_text("Swiss Question")
    expect(phone.locator(".dock")).to_contain_text("Turn 7 · 3 of")
    expect(phone.locator("#input-vp")).to_have_value("9")
    expect(phone.locator("[data-log] small")).to_have_text("Rolled 7")
    phone.goto("odds?game=no-retreat-france&attack=6&defense=2")
    expect(result(phone)).to_have_text("5-2")


def test_a_shared_link_leaves_the_saved_position_alone_until_asked(phone):
    phone.goto(f"{GAME}/turns/3?vp=5")
    phone.goto(f"{GAME}/turns/9?vp=20")
    expect(phone.get_by_text("brings another position")).to_be_visible()
    phone.get_by_role("link", name="Next phase").click()
    expect(phone).to_have_url(re.compile("_phase=2"))
    phone.get_by_role("link", name="Back to mine").click()
    expect(phone).to_have_url(re.compile(r"/turns/3\?vp=5$"))
    phone.goto(f"{GAME}/turns/9?vp=20")
    tap(phone, "Make this mine")
    expect(phone.get_by_text("brings another position")).to_be_hidden()
    mine = phone.get_by_role("link", name="Turn", exact=True)
    expect(mine).to_have_attribute("href", re.compile(r"/9\?vp=20$"))
    tap(phone, "Undo the latest")
    expect(mine).to_have_attribute("href", re.compile(r"/3\?vp=5$"))
    expect(phone.locator("h1")).to_have_text("Turn 3")


def test_a_secret_plan_stays_out_of_links_and_off_the_screen(phone):
    addresses = []
    phone.on("request", lambda request: addresses.append(request.url))
    phone.goto(f"{GAME}/turns/2")
    open_trackers(phone)
    plan, holland = phone.locator("#secret-german_plan"), phone.locator(".phase", has_text="Holland")
    plan.get_by_text("Choose in secret").click()
    tap(phone, "Swiss Question")
    expect(plan.locator("output")).to_have_text("Chosen, and hidden")
    phone.reload()
    open_trackers(phone)
    assert "Swiss" not in plan.inner_text()
    expect(holland.first).to_be_visible()
    tap(phone, "Reveal")
    expect(plan.locator("output")).to_have_text("Swiss Question")
    tap(phone, "VP total: more")
    expect(phone).to_have_url(re.compile("vp=1"))
    expect(holland).to_have_count(0)
    tap(phone, "Hide")
    expect(holland.first).to_be_visible()
    # As when it was hidden on a later page, and Back then brings this one from memory.
    tap(phone, "Reveal")
    expect(holland).to_have_count(0)
    phone.evaluate("""() => {
        const key = "refapp:1:position:no-retreat-france";
        localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), revealed: {} });
        dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    }""")
    expect(holland.first).to_be_visible()
    expect(plan.locator("output")).to_have_text("Chosen, and hidden")
    assert not [url for url in [*addresses, phone.locator("#share").inner_text()] if "swiss" in url]


def test_it_all_works_with_scripts_off(new_phone):
    phone = new_phone(java_script_enabled=False)
    phone.goto(GAME)
    phone.fill("#q", "no supply")
    phone.keyboard.press("Enter")
    expect(phone.locator("a.hit").first).to_contain_text("No Supply")
    phone.goto(COMBAT)
    phone.fill("#input-attack", "4+4+6")
    phone.fill("#input-defense", "4")
    phone.get_by_label("Forest").check()
    tap(phone, "Update")
    tap(phone, "5")
    expect(result(phone)).to_have_text("CA")
    phone.goto(f"{GAME}/effects")
    phone.get_by_label("Low Supply").check()
    tap(phone, "Combine")
    expect(result(phone)).to_have_text("3 hexes max")
