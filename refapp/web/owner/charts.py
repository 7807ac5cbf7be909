"""Checking a chart beside its picture, its forms, and the calculator to try them on."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Request

from refapp.errors import BadInput
from refapp.library import editing
from refapp.library.calculators import CONTESTS, Calculator, cell_picture_url
from refapp.library.entries import Area, Pack, Source
from refapp.library.values import as_text
from refapp.web.components.charts import tones
from refapp.web.owner.changes import edit_page
from refapp.web.owner.entries import passages, pieces
from refapp.web.site import Reply, Site


def charts(site: Site, request: Request, game: str) -> Reply:
    pack = site.library.game(game)
    printed = [entry for entry in pack.kinds.get("chart", ()) if not entry.calculators]
    return edit_page(
        site,
        request,
        game,
        "charts",
        in_doubt=_cells_in_doubt,
        fire_tables=_fire_tables(pack),
        first_table=request.args.get("fire"),
        printed=[entry for entry in printed if entry.source or editing.table_cells(entry)],
    )


def new_chart(site: Site, request: Request, game: str) -> Reply:
    """With `from`, it starts as that entry's table, beside its picture."""
    pack = site.library.game(game)
    entry = site.library.entry(game, request.args["from"]) if request.args.get("from") else None
    blank = [["Die", *[""] * 6], *([str(roll), *[""] * 6] for roll in range(1, 7))]
    rows = editing.table_cells(entry) if entry else []
    pictures = passages(site, pack, entry) if entry else []
    return edit_page(site, request, game, "new_chart", rows=rows or blank, entry=entry, pictures=pictures)


def chart(site: Site, request: Request, game: str, id: str) -> Reply:
    forms = editing.calculator_forms(site.library, game, id)
    pack, calculator = site.library.game(game), site.library.calculator(game, id)
    terrain = forms.terrain.chart if forms.terrain else ""
    return edit_page(
        site,
        request,
        game,
        "chart",
        calculator=calculator,
        forms=forms,
        next_to_check=next(iter(editing.charts_to_check(pack)), None),
        pictures=_pictures(site, pack, forms, id),
        cell_picture=partial(_cell_picture, site, pack),
        actions=_actions(forms),
        blank=editing.ModifierRow(),
        fire_tables=_fire_tables(pack),
        terrain_pictures=passages(site, pack, pack.entries[terrain]) if terrain else [],
        terrain_table=editing.table_form(site.library, game, terrain) if terrain else None,
        **_trial(site, request, game, calculator),
    )


def trial(site: Site, request: Request, game: str, id: str) -> Reply:
    """Only the answer, which scripts fetch as the owner types."""
    calculator = site.library.calculator(game, id)
    return edit_page(
        site, request, game, "answer", calculator=calculator, **_trial(site, request, game, calculator)
    )


def _trial(site: Site, request: Request, game: str, calculator: Calculator) -> dict[str, Any]:
    given = {
        name: as_text(request.args.getlist(name)) for name in calculator.inputs if request.args.get(name)
    }
    given |= {name: request.args[name] for name in given if calculator.inputs[name].type != "choices"}
    typed = request.args.get("dice", "")
    numbers = [int(number) for number in re.findall(r"-?\d{1,6}", typed)]
    answer, errors = None, {}
    try:
        answer = site.library.calculate(
            game, calculator.id, given, *calculator.dice_or_totals(given, numbers)
        )
    except BadInput as refusal:
        errors = refusal.errors
    if numbers and errors and errors.keys() <= {"dice", "totals"}:
        unrolled = site.library.calculate(game, calculator.id, given)
        if unrolled["result"] is not None:  # an automatic result, with the last try's die still filled in
            answer, errors, numbers = unrolled, {}, []
    missing = [name for name in errors if name in calculator.inputs and name not in given]
    return {
        "given": given,
        "ticked": request.args.getlist,
        "typed_dice": typed,
        "dice": numbers,
        "answer": answer,
        "missing": [calculator.inputs[name].label for name in missing],
        "errors": [why for name, why in errors.items() if name not in missing],
        "tones": tones(calculator, answer["chances"] if answer else ()),
    }


def _cells_in_doubt(calculator: Calculator) -> int:
    doubted = [note for chart in calculator.charts for note in chart.notes.values() if note.doubt]
    return len(doubted) + sum(len(chart.unchecked) for chart in calculator.charts)


def _fire_tables(pack: Pack) -> list[Calculator]:
    """The calculators that one side can fire on, the likeliest first."""
    tables = [
        one
        for one in pack.calculators.values()
        if one.charts and not (one.spec.used_calculators() or one.spec.batch)
    ]
    return sorted(tables, key=lambda table: "fire" not in table.title.lower())


def _actions(forms: editing.CalculatorForms) -> list[str]:
    """What a modifier can do on this kind of chart."""
    keys = {"die"} if forms.settings.roll or forms.both_fire else set()
    columns = "firepower" if forms.both_fire else forms.settings.columns
    if columns:
        keys.add("shift")
    if columns in CONTESTS:
        keys |= {"attack", "defense"}
    elif columns not in ("", "column"):
        keys.add("value")
    return [does for does, (key, _) in editing.ACTIONS.items() if key in keys]


def _pictures(site: Site, pack: Pack, forms: editing.CalculatorForms, id: str) -> list[str]:
    """The chart as printed: its own piece of the sheet if that is known, or else the rule that holds it."""
    known = [grid for grid in forms.grids if grid.source in pack.pictures]
    for grid in known:
        if grid.area:
            with suppress(ValueError):  # the checker has reported it
                return pieces(site, pack, Source(pack.pictures[grid.source or ""], (Area.parse(grid.area),)))
    rule = pack.calculators[id].charts[0].entry if known else None
    for entry in filter(None, [pack.calculator_entries[id], rule]):
        if own := passages(site, pack, pack.entries[entry]):
            return own
    pictures = dict.fromkeys(pack.pictures[grid.source or ""] for grid in known)
    return [site.picture_url(pack, picture) for picture in pictures]


def _cell_picture(site: Site, pack: Pack, cell: editing.DoubtfulCell) -> str | None:
    return (
        cell_picture_url({"source": cell.source, "area": cell.area}, pack, site.library.urls)
        if cell.area
        else None
    )
