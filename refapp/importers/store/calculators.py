"""Fitting a game's imported calculators to the rest of it, whichever file was imported first."""

from collections.abc import Mapping

from refapp.importers.store.assumptions import read_rules, with_rules
from refapp.importers.store.plan import Plan
from refapp.importers.store.terrain import GameTexts, connect_terrain
from refapp.importers.store.transaction import digest
from refapp.packs.files.limits import is_media


def with_calculators_fitted(plan: Plan, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """This import's files, with the game's terrain and rules. Other imports' changes are planned here."""
    game = _game_after(plan, files)
    rules = read_rules(game.files)
    connection = connect_terrain(game, rules)
    has_changes = any(data != game.files.get(name) for name, data in connection.files.items())
    if has_changes or connection.chart_file in game.new:
        plan.found += connection.found
        plan.notes += connection.notes
    connected = {name: data for name, data in connection.files.items() if data}
    answered, found = with_rules({**game.files, **connected}, game.unedited, rules)
    plan.found += found
    return {**files, **_plan_others(plan, game, connection.files | answered)}


def _game_after(plan: Plan, files: Mapping[str, bytes]) -> GameTexts:
    new = {name: data for name, data in files.items() if not is_media(name)}
    remaining = {name: data for name, data in plan.own.files.items() if name not in plan.earlier.files}
    imports = plan.record.imports
    digests = {name: recorded for other in imports.values() for name, recorded in other.files.items()}
    imported = remaining.keys() & digests.keys()
    unedited = {name for name in imported if digest(remaining[name]) == digests[name]} | new.keys()
    of_books = {name for key, other in imports.items() if key.startswith("rules/") for name in other.files}
    if plan.source.kind == "rules":
        of_books |= new.keys()
    return GameTexts(remaining | new, set(new), unedited, imported - unedited, of_books)


def _plan_others(plan: Plan, game: GameTexts, wanted: Mapping[str, bytes | None]) -> dict[str, bytes]:
    """Returns the files that are this import's. So is a combat that it is the first to make possible."""
    owners = {name: other for other in plan.record.imports.values() for name in other.files}
    own = {}
    for name, data in wanted.items():
        if name not in owners or name in game.new:
            if data:
                own[name] = data
        elif digest(plan.work.read(name)) == owners[name].files[name]:
            plan.rewrite(owners[name], name, data)
        elif name in game.edited and data != game.files[name]:  # it stays the owner's, and so does its record
            plan.changes[name] = data
    return own
