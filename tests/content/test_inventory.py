"""The entries that each bundled game must hold. Links and clients rely on these ids, kinds and numbers."""

import pytest

INVENTORY = {
    "no-retreat-france": """
        sequence-of-play            phase
        game-turn-phase             phase
        game-turn-event-phase       phase    20.0
        game-turn-checks-phase      phase
        automatic-victory           rule
        secret-plans                rule     20.3
        strategic-phase             phase
        organization-phase          phase    2.14
        deployment-phase            phase    10.0
        supply-phase                phase
        supply-sources              rule     12.2
        movement-phase              phase
        stacking                    rule
        enemy-zoc                   rule
        combat-phase                phase
        blitzkrieg-phase            phase    15.0
        reserve-phase               phase    16.1 16.2
        french-plans                rule     24.2
        planned-moves               event    24.2
        7th-army-freed              event    24.2
        tank-doctrine               event    24.2
        initiative                  event    24.2
        german-plans                rule     24.2
        2nd-army-freed              event    24.2
        ardennes-surprise           event    24.2
        neutral-holland             event    24.2
        swiss-question              event    24.2
        game-turn-events            rule     20.1
        no-deployments              event    20.1.1
        british-stance              event    20.1.3 7.4
        regional-freed              event    20.1.5
        game-end                    event    20.1.7 17.7
        british-stance-events       rule     20.2
        french-command              event    20.2
        careful-tactics             event    20.2
        british-control             event    20.2
        operation-dynamo            event    20.2
        raf-fully-engaged           event    20.2
        sudden-death                rule     17.6
        reserve                     rule     10.0
        evacuations                 rule     10.0 11.0
        unit-factors                rule     18.0
        tank-units                  unit     18.2
        mobile-units                unit     18.3
        air-landing-unit            unit     18.4
        fortress-units              unit     18.7
        regional-units              unit     18.8
        dynamo-unit                 unit     18.10
        initiative-markers          rule     2.6 5.8
        blitz-shock                 marker   19.1 14.6.4
        hold                        marker   19.2 14.6.3
        shock-target                marker   19.3 14.7.2
        shock-counterblow           marker   19.4 14.7.2
        blitzkrieg                  marker   2.9 19.6
        combat-vp                   marker   19.7
        surrender                   marker   19.8 14.6.3
        halt                        marker   19.9
        low-supply                  marker   2.8 12.4
        no-supply                   marker   2.8 12.4
        no-actions                  marker   2.7
        brown-target                marker   19.5
        bad-weather                 marker   19.11 13.2.4
        airdrops                    rule     10.0 19.10
        drop                        marker   19.10
        glider                      marker   19.10
        raf-fighters                card
        haltbefehl                  card
    """,
    "france-1940": """
        turn-track                  chart
        victory-points              rule
        combat-results              chart
        air-superiority             chart
        terrain-effects             chart
        clear                       terrain
        city                        terrain
        forest                      terrain
        swamp                       terrain
        river                       terrain
        flooded                     terrain
        borders                     terrain
        sea                         terrain
        fortified                   terrain
        counter-attacks             rule
        close-support               rule
    """,
    "verdun": """
        replacement-procedure       rule     17.1 17.2 17.5 17.6
        replacements                chart    17.3
        weather                     chart    5.0
        fair                        rule     5.0
        drizzle                     rule     5.0
        rain                        rule     5.0
        snow                        rule     5.0
        air-observation             rule     5.0
        reserves                    chart    17.4
        somme-withdrawal            chart    19.4.3 6.0
        sequence-of-play            phase    4.0
        weather-phase               phase    5.0
        lull-turn                   phase    7.0
        bombardment-segment         phase    8.0
        movement-segment            phase    12.0
        assault-commitment-segment  phase    13.0
        command-resources-segment   phase    14.0
        defensive-fire-segment      phase    15.0
        assault-segment             phase    16.0
        reorganization-phase        phase    17.0
    """,
    "vichy": """
        creation                    rule
        territory                   rule
        diplomacy                   rule
        allied-forces               rule
        army                        rule
        colonies                    chart
        navy                        chart
        production                  rule
        surrender                   chart
        free-french                 rule
        japanese-possession         rule
        acquired-ships              rule
    """,
}


@pytest.mark.parametrize("game", INVENTORY)
def test_every_entry_has_its_kind_and_numbers(library, game):
    rows = [line.split() for line in INVENTORY[game].strip().splitlines()]
    expected = {id: (kind, tuple(numbers)) for id, kind, *numbers in rows}
    held = {each.id: (each.kind, each.numbers) for each in library.entries(game) if each.id in expected}
    assert held == expected


@pytest.mark.parametrize("game", INVENTORY)
def test_the_checker_finds_nothing(library, game):
    assert [str(problem) for problem in library.problems(game)] == []


@pytest.mark.parametrize("game", INVENTORY)
def test_every_entry_can_be_shown_as_a_tile_and_found_in_other_words(library, game):
    written = [each for each in library.entries(game) if each.kind != "glossary"]
    assert written
    assert [each.id for each in written if not (each.summary and each.aliases and each.questions)] == []


@pytest.mark.parametrize("game", INVENTORY)
def test_no_question_is_claimed_by_two_entries(library, game):
    asked = [question.casefold() for each in library.entries(game) for question in each.questions]
    assert {question for question in asked if asked.count(question) > 1} == set()


def test_a_number_may_name_several_entries(library):
    reply = library.rule("no-retreat-france", "10.0")
    assert {each["id"] for each in reply["entries"]} == {
        "deployment-phase",
        "reserve",
        "evacuations",
        "airdrops",
    }


def test_a_rule_that_is_only_cited_lists_who_cites_it(library):
    reply = library.rule("no-retreat-france", "13.4.5")
    assert reply["entries"] == []
    assert {"fortress-units", "regional-units", "drop"} <= set(reply["cited_by"])
