"""What a stack can still do, and the calculators that its markers feed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from refapp.engine.inputs import Input
from refapp.web.site import Query, Reply, Site, redirect

if TYPE_CHECKING:
    from refapp.engine.calculator import Calculator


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
    groups = {kind: [each for each in group if each.effects] for kind, group in pack.kinds.items()}
    return site.page(
        "effects.html",
        pack,
        effects=site.library.effects(game, ids),
        groups={kind: groups[kind] for kind in sorted(groups, key=_not_counters) if groups[kind]},
        handovers=[each for calculator in pack.calculators.values() if (each := _handover(calculator, ids))],
    )


def _not_counters(kind: str) -> tuple[bool, bool]:
    return kind != "marker", kind != "unit"


def _handover(calculator: "Calculator", ids: Sequence[str]) -> Handover | None:
    switches = [each for each in calculator.inputs.values() if each.spec.see in ids]
    causes = [each.spec.see for each in switches]
    tickable = [each for each in switches if each.type in ("yes/no", "count")]
    certain = [each for each in tickable if causes.count(each.spec.see) == 1]
    either = [each for each in tickable if each not in certain]
    return Handover(calculator, certain, either) if switches else None
