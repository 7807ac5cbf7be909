"""A game's folders into a Pack, with every problem found on the way."""

from collections.abc import Sequence
from dataclasses import replace

from refapp.engine.errors import Fault
from refapp.packs.assembly import assemble
from refapp.packs.cache import digest
from refapp.packs.folders import Folder
from refapp.packs.layers import Layer, read_layer
from refapp.packs.model import Loaded, Pack, Problem
from refapp.packs.overlays import lay_over


def load(folders: Sequence[Folder], key: str) -> Loaded:
    """The first folder is the game and the rest are its overlays. A broken overlay is left out whole."""
    game = folders[0].game
    problems: list[Problem] = []
    layer = read_layer(folders[0], not folders[0].is_overlay, problems)
    if layer is None or folders[0].is_overlay:
        orphans = [folder for folder in folders if folder.is_overlay] if folders[0].is_overlay else []
        return Loaded(None, _in_order(game, [*problems, *map(_orphaned, orphans)]))
    base = pack = assemble(game, digest([key, str(folders[0].path)]), layer, problems)
    is_sound = not _blocks(problems)
    for folder in folders[1:]:
        found: list[Problem] = []
        laid = _laid(layer, folder, found)
        if laid is not None:
            over = assemble(game, digest([key, str(folder.path)]), laid, found)
            if not _blocks(found):
                layer, pack = laid, _with_originals(over, base)
        problems += found
    return Loaded(pack if is_sound else None, _in_order(game, problems))


def _laid(layer: Layer, folder: Folder, problems: list[Problem]) -> Layer | None:
    overlay = read_layer(folder, False, problems)
    name = folder.path.name if folder.path.name != folder.game else "your overlay"
    return overlay and lay_over(layer, overlay, name, problems)


def _with_originals(pack: Pack, base: Pack) -> Pack:
    return replace(pack, original_calculators=base.calculators)


def _blocks(problems: Sequence[Problem]) -> bool:
    return any(problem.blocking for problem in problems)


def _orphaned(folder: Folder) -> Problem:
    layer = read_layer(folder, False, [])
    cause = f'The game "{folder.game}" that this overlay changes has gone.'
    fault = Fault(("overlay",), cause, "Restore or import that game, or correct its id here.")
    return layer.node.problem(fault) if layer else Problem(str(folder.path), 1, fault.cause, fault.fix)


def _in_order(game: str, problems: Sequence[Problem]) -> tuple[Problem, ...]:
    distinct = dict.fromkeys(replace(problem, game=game) for problem in problems)
    return tuple(sorted(distinct, key=lambda problem: (problem.file, problem.line)))
