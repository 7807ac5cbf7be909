"""Making a combat of a game's imported tables and its terrain chart, whichever was imported first."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from refapp.engine.calculators.schema import CONTESTS
from refapp.engine.charts.terrain import TerrainChart
from refapp.importers.chart_text import titles
from refapp.importers.chart_text.assumptions import Sentence
from refapp.importers.chart_text.terrain import terrain_keys
from refapp.importers.draft import Note
from refapp.importers.markup import yaml_value
from refapp.importers.phrases import some
from refapp.importers.store.clashes import entries_by_file
from refapp.importers.store.fire_tables import Tables, find_both_fire, fires_on
from refapp.importers.store.manifest import read_settings
from refapp.packs.files.folders import CALCULATORS
from refapp.packs.linking.terrain import link_terrain_charts

BOTH_FIRE = f"{CALCULATORS}/both-sides-fire.yaml"

# Ends the line that an import adds to a calculator, so that a later import can find it again.
_MARK = "  # added for the imported terrain chart\n"


@dataclass(frozen=True)
class GameTexts:
    """A game's text files as they will be after an import, and the names of several kinds among them."""

    files: Mapping[str, bytes]
    new: Collection[str]
    unedited: Collection[str]  # as an import wrote them, which includes the new ones
    edited: Collection[str]  # imported, and changed by hand since
    of_books: Collection[str]


@dataclass
class Connection:
    """The calculators' files as they should be. None removes one."""

    files: dict[str, bytes | None] = field(default_factory=dict)
    chart_file: str | None = None
    found: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class _Chart:
    id: str
    file: str
    read: TerrainChart
    rules: Sequence[Sentence]  # the game's

    @property
    def key(self) -> object:
        """A combat's `terrain`. Two doublings make three times or four, so "cumulative" leaves them open."""
        key = terrain_keys(self.id, self.read.combat_columns, self.rules)
        effects = [effect for terrain in self.read.terrains for effect in terrain.effects]
        doubles_twice = sum(effect.amount.startswith("x") for effect in effects) > 1
        if key == self.id and doubles_twice:
            return {
                "chart": self.id,
                "take": "unknown",
                "doubt": "The rules may make two doublings a tripling.",
            }
        return key

    @property
    def has_defensive_fire(self) -> bool:
        """Whether it changes a roll of the defender's, so that both sides must roll."""
        effects = [effect for terrain in self.read.terrains for effect in terrain.effects]
        return {effect.side for effect in effects if effect.kind != "strength"} >= {"attacker", "defender"}

    @property
    def has_effects(self) -> bool:
        return bool(self.read.by_column) or any(terrain.effects for terrain in self.read.terrains)


def connect_terrain(game: GameTexts, rules: Sequence[Sentence]) -> Connection:
    """Of a calculator that its owner has edited, only our line changes."""
    calculators = {name: data for name, data in game.files.items() if name.startswith(f"{CALCULATORS}/")}
    chart = _terrain_chart(game, rules)
    is_new_chart = chart is not None and chart.file in game.new
    connection = Connection(chart_file=chart.file if chart else None)
    for name, data in calculators.items():
        # An owner who has deleted our line gets it back only with another import of the terrain chart.
        if name in game.unedited or (name in game.edited and (is_new_chart or _has_mark(data))):
            connection.files[name] = _without_mark(data)
    if BOTH_FIRE in game.unedited:
        connection.files[BOTH_FIRE] = None
    settings = {
        name: read_settings(connection.files.get(name, data) or b"") for name, data in calculators.items()
    }
    tables = {name: keys for name, keys in settings.items() if keys and _is_land_table(keys)}
    if not (settings.get(BOTH_FIRE) or any("both_fire" in keys for keys in tables.values())):
        _add_both_fire(tables, chart, connection)
    if chart:
        left_alone = _add_terrain(tables, chart, connection)
        if is_new_chart:
            connection.notes += _advice(chart.id, left_alone, connection)
    return connection


def _add_both_fire(tables: Tables, chart: _Chart | None, connection: Connection) -> None:
    """A terrain chart may prove that both sides fire. Fire tables alone only suggest it."""
    is_proven = chart is not None and chart.has_defensive_fire
    combat = find_both_fire(tables, is_proven)
    if combat is None:
        return
    found = f'"Combat" has both sides fire on {_quoted(combat.tables, tables)}'
    if chart and is_proven:
        connection.files[BOTH_FIRE] = _with_line(combat.file, chart)
        connection.found.append(f"{found}, with terrain.")
        return
    connection.files[BOTH_FIRE] = combat.file  # any terrain comes with its tables
    connection.found.append(f"{found}.")
    advice = '"Combat" has both sides fire at once. If one must fire first, use the tables one by one.'
    connection.notes.append(Note(advice, calculator=PurePosixPath(BOTH_FIRE).stem))


def _add_terrain(tables: Tables, chart: _Chart, connection: Connection) -> list[str]:
    """Returns the combats that could take the terrain, but are not ours to change."""
    attached, left_alone = [], []
    for name, keys in tables.items():
        if _takes_terrain(keys, chart, tables) and not _gets_it_from_another(name, tables, chart):
            ours = connection.files.get(name)
            if ours and (changed := _with_line(ours, chart)):
                connection.files[name] = changed
                attached.append(name)
            else:
                left_alone.append(name)
    if attached:
        connection.found.append(f"Terrain from the terrain chart is offered in {_quoted(attached, tables)}.")
    return left_alone


def _gets_it_from_another(name: str, tables: Tables, chart: _Chart) -> bool:
    """A combat gets terrain through its fire tables, unless it has its own or the defender needs some."""
    if "both_fire" in tables[name]:
        return not chart.has_defensive_fire
    return any("terrain" in keys and fires_on(keys, name) for keys in tables.values())


def _terrain_chart(game: GameTexts, rules: Sequence[Sentence]) -> _Chart | None:
    """Of several, one with effects to calculate; then no book's, which may be an example."""
    files = game.files
    calculators = b"".join(data for name, data in files.items() if name.startswith(f"{CALCULATORS}/"))
    charts = []
    holders = {name: data for name, data in files.items() if b"terrain_chart" in data}
    for file, entries in entries_by_file(holders).items():
        linked = link_terrain_charts({entry.id: entry for entry in entries}, [])
        charts += [_Chart(id, file, chart, rules) for id, chart in linked.items()]

    def rank(chart: _Chart) -> tuple[bool, ...]:
        is_in_use = bool(
            re.search(rf"terrain: (?:{{chart: )?{re.escape(chart.id)}[ ,]".encode(), calculators)
        )
        return chart.has_effects, chart.file not in game.of_books, is_in_use, chart.file in game.new

    return max(charts, key=rank, default=None)


def _has_mark(calculator: bytes) -> bool:
    return _MARK.strip().encode() in calculator


def _with_line(calculator: bytes, chart: _Chart) -> bytes | None:
    """None if the owner has written the file in such a way that a line at its end would not count."""
    line = f"terrain: {yaml_value(chart.key)}{_MARK}".encode()
    changed = _without_mark(calculator).removesuffix(b"\n") + b"\n" + line
    return changed if (read_settings(changed) or {}).get("terrain") == chart.key else None


def _without_mark(calculator: bytes) -> bytes:
    return b"".join(line for line in calculator.splitlines(keepends=True) if not _has_mark(line))


def _is_land_table(keys: dict[str, Any]) -> bool:
    is_one_step = "both_fire" in keys or "grid" in keys
    return is_one_step and titles.is_on_land(str(keys.get("title")))


def _has_strengths(keys: dict[str, Any]) -> bool:
    return keys.get("columns") in (*CONTESTS, "firepower")


def _takes_terrain(keys: dict[str, Any], chart: _Chart, tables: Tables) -> bool:
    """Whether a table is a combat that lacks terrain."""
    title = str(keys.get("title"))
    if "terrain" in keys or "scale" in keys or "terrain" in (keys.get("inputs") or ()):
        return False
    terrains = [terrain for terrain in chart.read.for_combat(title) if terrain.effects]
    # With tick boxes or columns of its own for them, a terrain would count twice.
    own_words = f"{keys.get('inputs')} {keys.get('modifiers')}".casefold()
    if terrains and all(terrain.name.casefold() in own_words for terrain in terrains):
        return False
    if "both_fire" in keys or keys.get("columns") in CONTESTS:
        return True
    if chart.read.columns_named_by(title):
        return True
    # Beside a table of odds, a table of firepower is for barrages and the like, which have other effects.
    has_contest = any(other.get("columns") in CONTESTS for other in tables.values())
    if chart.has_defensive_fire or has_contest or titles.names_barrage(title):
        return False
    if not _has_strengths(keys):
        changes_roll = any(effect.kind == "die" for terrain in terrains for effect in terrain.effects)
        return changes_roll and titles.names_combat_results(title)
    # The only table with strengths is the combat, whatever it is called.
    others = [other for other in tables.values() if other is not keys and _has_strengths(other)]
    return titles.names_combat(title) or not others


def _quoted(names: list[str], tables: Tables) -> str:
    return some(f'"{tables[name].get("title", name)}"' for name in names)


def _advice(chart: str, written_by_hand: list[str], connection: Connection) -> list[Note]:
    line = f'"terrain: {chart}"'
    notes = []
    for name in written_by_hand:
        text = f"{name} is your own work, and is unchanged. For terrain, add {line}, or edit it on its page."
        notes.append(Note(text, calculator=PurePosixPath(name).stem))
    if not (notes or connection.found):
        text = "No combat table takes this terrain yet. One that you import will offer it."
        notes.append(Note(text, entry=chart))
    return notes
