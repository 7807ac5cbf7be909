"""What a stack can still do, and the calculators that its markers feed."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from refapp.engine.effects import Effects
from refapp.engine.inputs import Input
from refapp.packs.model import Pack
from refapp.web.site import Query, Reply, Site, redirect
from refapp.web.wording import counted, upper_first

if TYPE_CHECKING:
    from refapp.engine.calculator import Calculator


class Finding(NamedTuple):
    what: str
    detail: str
    causes: str
    url: str  # of the first cause


class Handover(NamedTuple):
    """A calculator's switches that stand for entries on the stack."""

    calculator: "Calculator"
    certain: list[Input]
    either: list[Input]  # several stand for one entry, as when it matters whose stack this is


def effects(site: Site, query: Query, game: str) -> Reply:
    pack = site.library.game(game)
    ids = list(
        dict.fromkeys(id.strip() for text in query.getlist("of") for id in text.split(",") if id.strip())
    )
    if "_do" in query:
        return redirect(site.library.urls.effects(game, ids))
    found = site.library.effects(game, ids)
    hexes, mp = found["limits"]["hexes"], found["limits"]["mp"]
    limits = ((hexes, "hex" if hexes == 1 else "hexes"), (mp, "MP"))
    return site.page(
        "effects.html",
        pack,
        stack=ids,
        groups=_chips(site, pack, ids),
        limits=[each for each in limits if each[0] is not None],
        gist=[each for each in _gist(found) if each[1]],
        findings=[each for each in _findings(site, pack, found) if each[1]],
        handovers=[each for calculator in pack.calculators.values() if (each := _handover(calculator, ids))],
    )


def _chips(site: Site, pack: Pack, ids: Sequence[str]) -> dict[str, Markup]:
    """Every entry that has effects, by kind. Counters come first."""
    groups: dict[str, list[Markup]] = {"marker": [], "unit": []}
    for entry in pack.entries.values():
        if entry.effects:
            groups.setdefault(entry.kind, []).append(
                site.part("pick", pack, id=entry.id, picked=entry.id in ids)
            )
    return {kind: Markup("".join(chips)) for kind, chips in groups.items() if chips}


def _gist(found: Effects) -> Iterator[tuple[str, str]]:
    yield "Not allowed", " · ".join(each["what"] for each in found["cannot"])
    shifts = (
        f"{each['text']} ({each['condition']})" if each["condition"] else each["text"]
        for each in found["shifts"]
    )
    yield "Shifts", " · ".join(shifts)


def _findings(site: Site, pack: Pack, found: Effects) -> Iterator[tuple[str, list[Finding]]]:
    def titles(ids: Sequence[str]) -> str:
        return ", ".join([pack.entries[id].title for id in ids])

    def finding(what: str, detail: str | None, ids: Sequence[str]) -> Finding:
        return Finding(what, detail or "", titles(ids), site.library.urls.entry(pack.id, ids[0]))

    limits, by = found["limits"], found["limited_by"]
    distances = ((limits["hexes"], "hex", "hexes", by["hexes"]), (limits["mp"], "MP", "MP", by["mp"]))
    moves = [
        finding(f"At most {counted(n, one, many)}", "", ids)
        for n, one, many, ids in distances
        if n is not None
    ]
    shifts = [finding(each["text"], each["condition"], each["because"]) for each in found["shifts"]]
    for lost in found["lost_shifts"]:
        shifts.append(finding(f"No {lost['text']}:", f"lost to {titles(lost['lost_to'])}", lost["because"]))
    yield "Movement", moves
    yield "Not allowed", [finding(upper_first(each["what"]), "", each["because"]) for each in found["cannot"]]
    yield "Combat shifts", shifts
    yield "Also", [finding("", each["text"], [each["entry"] or ""]) for each in found["also"]]


def _handover(calculator: "Calculator", ids: Sequence[str]) -> Handover | None:
    switches = [each for each in calculator.inputs.values() if each.spec.see in ids]
    causes = [each.spec.see for each in switches]
    tickable = [each for each in switches if each.type in ("yes/no", "count")]
    certain = [each for each in tickable if causes.count(each.spec.see) == 1]
    either = [each for each in tickable if each not in certain]
    return Handover(calculator, certain, either) if switches else None
