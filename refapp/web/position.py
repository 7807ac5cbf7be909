"""The turn and the trackers. Secret trackers come only in a request's body, and go into no address."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import groupby
from typing import Any

from refapp.engine.errors import BadInput
from refapp.engine.inputs import Input, read_inputs
from refapp.engine.turns import MAX_TURNS, Step
from refapp.engine.values import as_text, read_number
from refapp.packs.model import Pack
from refapp.web import forms
from refapp.web.forms import Action, Given
from refapp.web.site import Query, Reply, Site, redirect

# Where a game does not say how many turns it has, the track shows this many round the present one.
TRACK = 14


def open_trackers(pack: Pack) -> dict[str, Input]:
    turns = pack.turns
    return {name: each for name, each in turns.trackers.items() if name not in turns.secret} if turns else {}


def secret_trackers(pack: Pack) -> dict[str, Input]:
    turns = pack.turns
    return {name: each for name, each in turns.trackers.items() if name in turns.secret} if turns else {}


def shared_names(pack: Pack) -> list[str]:
    """The inputs that a saved position can fill."""
    return [*open_trackers(pack), *(["turn"] if pack.turns and pack.turns.has_turns else [])]


def _after(trackers: Mapping[str, Input], given: Given, action: Action) -> Given:
    verb, name, amount = action
    if verb != "add" or name not in trackers:
        return forms.changed(trackers, given, action)
    tracker = trackers[name]
    now = tracker.read(given[name]) if name in given else tracker.default
    if tracker.is_list:
        return given | {name: as_text(tracker.read([*(now or ()), *tracker.read(amount)]))}
    number = read_number(amount)
    if number is None or not isinstance(now or 0, int | Fraction):
        raise BadInput({name: f"Cannot add that to {tracker.label}."})
    return given | {name: as_text(tracker.read((now or 0) + number))}


def _panel(pack: Pack, given: Given, secrets: Query) -> dict[str, Any]:
    """All that parts/trackers.html shows, and the trackers that could be read."""
    trackers, hidden = open_trackers(pack), secret_trackers(pack)
    revealed, errors = forms.given_in(secrets, hidden), {}
    try:
        read_inputs(trackers | hidden, given | revealed, partial=True)
    except BadInput as bad:
        errors = bad.errors
    sound = {name: text for name, text in given.items() if name not in errors}
    fields = list(forms.fields(trackers, given, errors, defaults=False).values())
    return {
        "status": 400 if errors else 200,
        "given": sound,
        "known": sound | {name: text for name, text in revealed.items() if name not in errors},
        "fields": fields,
        # The calendar moves with every turn, so it stays in sight.
        "dates": [each for each in fields if each.input.type == "date"],
        "lines": list(forms.lines((each for each in fields if each.input.type != "date"), switches=False)),
        "secrets": list(forms.fields(hidden, revealed, errors, defaults=False).values()),
    }


def _moved_on(site: Site, pack: Pack, query: Query, *path: object) -> Reply | None:
    """A redirect after a button, and for an address into which someone typed a secret."""
    action = forms.action_of(query)
    if not action and not query.keys() & secret_trackers(pack).keys():
        return None
    trackers = open_trackers(pack)
    after = _after(trackers, forms.given_in(query, trackers), action or Action("show"))
    return redirect(
        site.library.urls.page("games", pack.id, *path, query=after | {"_phase": query.get("_phase", "")})
    )


def position(site: Site, query: Query, game: str, secrets: Query) -> Reply:
    pack = site.library.game(game)
    if moved := _moved_on(site, pack, query, "position"):
        return moved
    return site.page(
        "position.html", pack, **_panel(pack, forms.given_in(query, open_trackers(pack)), secrets)
    )


def turn(site: Site, query: Query, game: str, n: int, secrets: Query) -> Reply:
    pack = site.library.game(game)
    if moved := _moved_on(site, pack, query, "turns", n):
        return moved
    panel = _panel(pack, forms.given_in(query, open_trackers(pack)), secrets)
    found = site.library.turn(game, n, panel["known"])
    count = pack.turns.count if pack.turns else None
    first = 1 if count else max(1, n - TRACK // 2)
    phase = max(1, min(query.get("_phase", 1, type=int), len(found["steps"])))
    known = panel["given"] | {"turn": str(n)}
    return site.page(
        "turn.html",
        pack,
        n=n,
        turn=found,
        track=range(first, count + 1 if count else min(first + TRACK, MAX_TURNS + 1)),
        phase=phase,
        groups=[(name, list(steps)) for name, steps in groupby(enumerate(found["steps"], 1), _group)],
        specials=[each for each in found["applying"] if each["entry"] in found["special"]],
        tools=[
            each for step in found["steps"][phase - 1 : phase] for each in _tools(site, pack, step, known)
        ],
        **panel,
    )


def _group(numbered: tuple[int, Step]) -> str:
    _, step = numbered
    return step["group"] or step["side"] or "Sequence of play"


def _tools(site: Site, pack: Pack, step: Step, known: Given) -> Iterator[tuple[str, str]]:
    """The calculators that a phase or its notes name, filled in from the position."""
    named = [step["entry"], *(note["entry"] for note in step["notes"] if note["entry"])]
    for id in dict.fromkeys(id for entry in named for id in pack.entries[entry].calculators):
        calculator = pack.calculators[id]
        inputs = {name: text for name, text in known.items() if name in calculator.inputs}
        yield calculator.title, site.library.urls.calculator(pack.id, id, inputs)
