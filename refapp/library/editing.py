"""Changing a game by form: reading each form as it stands, saving an edit, and undoing one.

Every form is the edit that would change nothing. A front shows it, and sends it back with the changes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from filelock import FileLock
from pydantic import BaseModel
from typing_extensions import TypedDict

from refapp.editing import forms, saving
from refapp.editing.charts.cells import DoubtfulCell
from refapp.editing.charts.modifiers import ACTIONS, ModifierRow
from refapp.editing.charts.whole import (
    BothFire,
)
from refapp.editing.edit import Edit, Outdated
from refapp.editing.entries import (
    AddEntry,
)
from refapp.editing.files import ChangeFile, editable_files
from refapp.editing.forms import AnyEdit, CalculatorForms, EntryForms, TurnForms, read_edit, table_cells
from refapp.editing.game import GameFiles
from refapp.editing.misfits import misfit_forms
from refapp.editing.misfits.correction import MisfitForm
from refapp.editing.play.trackers import ChangeTrackers, TrackerRow
from refapp.editing.play.turns import Phase
from refapp.editing.saving import Refused
from refapp.editing.tables import ChangeTable
from refapp.engine.calculators.calculator import Calculator
from refapp.importers import store
from refapp.importers.chart_text import titles
from refapp.importers.draft import refusals_as_bad_input
from refapp.importers.store.games import Target
from refapp.importers.store.history import Change
from refapp.library import manage
from refapp.library.home import own_folder
from refapp.packs.model import Entry, Pack

if TYPE_CHECKING:
    from refapp.library import Library

__all__ = [
    "ACTIONS",
    "AddEntry",
    "AnyEdit",
    "BothFire",
    "CalculatorForms",
    "ChangeFile",
    "DoubtfulCell",
    "ModifierRow",
    "Outdated",
    "Phase",
    "Refused",
    "TrackerRow",
    "read_edit",
    "table_cells",
]


class SavedChange(BaseModel):
    id: str
    time: str
    label: str
    entry: str | None
    calculator: str | None
    is_undone: bool


class Changes(TypedDict):
    changes: list[SavedChange]


class ImportedFile(BaseModel):
    id: str
    name: str


class ImportedFiles(TypedDict):
    files: list[ImportedFile]


class Misfits(TypedDict):
    misfits: list[MisfitForm]


class Saved(TypedDict):
    """`change` is null if the game was like that already."""

    change: SavedChange | None


def save(library: "Library", game: str, edit: Edit) -> SavedChange | None:
    """None if it changes nothing. Raises Refused with the checker's problems, or Outdated."""
    with _writing(library, game) as files:
        change = saving.save(files, edit)
    return _reply(change) if change else None


def undo(library: "Library", game: str, id: str) -> SavedChange:
    with _writing(library, game) as files:
        for removal in _folders_taken_back(library, game):
            if id == removal.undoes:  # a double tap
                return _reply(_as_change(removal))
            if id == removal.id:
                manage.restore_game(library, id)
                return _reply(Change(id=removal.undoes or id, label=removal.label))
        for folder, change in saving.changes_of(files):
            if change.id == id and change.folders:
                saving.require_latest(files, change)
                return _reply(_as_change(manage.take_back_folders(library, game, folder.path.parent, change)))
        return _reply(saving.undo(files, id))


def changes(library: "Library", game: str) -> list[SavedChange]:
    """Newest first."""
    recorded = [change for _, change in saving.changes_of(_files(library, game))]
    recorded += map(_as_change, _folders_taken_back(library, game))
    recorded.sort(key=lambda change: -change.time)
    undone = saving.undone_by(recorded)
    return [_reply(change, change.id in undone) for change in recorded]


def _folders_taken_back(library: "Library", game: str) -> list[manage.Removal]:
    return [removal for removal in manage.removals(library) if removal.game == game and removal.undoes]


def _as_change(removal: manage.Removal) -> Change:
    return Change(id=removal.id, time=removal.removed, label=f"Undid: {removal.label}", undoes=removal.undoes)


def imported_files(library: "Library", game: str) -> list[ImportedFile]:
    return [ImportedFile(id=source.key, name=source.name) for _, source in _files(library, game).sources()]


def remove_import(library: "Library", game: str, id: str) -> SavedChange | None:
    """Takes out all that one imported file brought. None if it has gone already."""
    with _writing(library, game) as files, refusals_as_bad_input():
        found = [(folder, source) for folder, source in files.sources() if source.key == id]
        if not found:
            return None
        folder, source = found[0]
        change = store.remove_import(Target(folder.path, library.content), source)
    return _reply(change) if change else None


def entry_forms(library: "Library", game: str, id: str) -> EntryForms:
    return forms.entry_forms(_files(library, game), id)


def calculator_forms(library: "Library", game: str, id: str) -> CalculatorForms:
    return forms.calculator_forms(_files(library, game), id)


def charts_to_check(pack: Pack) -> list[Calculator]:
    """The calculators with a grid of their own that nobody has checked, the likeliest combats first."""
    unchecked = [pack.calculators[id] for id, is_checked in pack.checked.items() if not is_checked]
    own = [calculator for calculator in unchecked if not calculator.spec.used_calculators()]
    return sorted(own, key=_likeness_to_combat, reverse=True)


def _likeness_to_combat(calculator: Calculator) -> tuple[bool, ...]:
    takes_strengths = any(declared.type == "strength" for declared in calculator.inputs.values())
    return takes_strengths, titles.is_on_land(calculator.title), titles.names_combat(calculator.title)


def unfinished_combats(pack: Pack) -> list[Entry]:
    """The tables that look like a combat's, but can only be read. Those with odds come first."""
    from refapp.importers.charts.tables.detect import has_odds, looks_like_combat

    tables = [(entry, table_cells(entry)) for entry in pack.kinds.get("chart", ()) if not entry.calculators]
    combats = [(entry, rows) for entry, rows in tables if rows and looks_like_combat(entry.title, rows)]
    return [entry for entry, _ in sorted(combats, key=lambda combat: not has_odds(combat[1]))]


def turn_forms(library: "Library", game: str) -> TurnForms:
    return forms.turn_forms(_files(library, game))


def misfits(library: "Library", game: str) -> list[MisfitForm]:
    """The owner's corrections that the game has changed under."""
    return misfit_forms(_files(library, game))


def table_form(library: "Library", game: str, entry: str) -> ChangeTable | None:
    return ChangeTable.of(_files(library, game), entry)


def tracker_form(library: "Library", game: str) -> ChangeTrackers:
    return ChangeTrackers.of(_files(library, game))


def file_names(library: "Library", game: str) -> list[str]:
    return list(editable_files(_files(library, game)))


def file_form(library: "Library", game: str, file: str) -> ChangeFile:
    return ChangeFile.of(_files(library, game), file)


def _files(library: "Library", game: str) -> GameFiles:
    """The game's files, read afresh from disk, since an editor may have just saved."""
    library.require_owner()
    library.refresh()
    manage.owned_game(library, game)  # which refuses an unknown one
    pack = next((pack for pack in library.games() if pack.id == game), None)
    return GameFiles(library.folders()[game], pack, library.problems(game))


@contextmanager
def _writing(library: "Library", game: str) -> Iterator[GameFiles]:
    """Serialises edits across all workers, so that each starts from the previous one's result."""
    library.require_owner()
    lock = own_folder("editing.lock")
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        yield _files(library, game)
        library.refresh()


def _reply(change: Change, is_undone: bool = False) -> SavedChange:
    time = datetime.fromtimestamp(change.time, UTC).isoformat(timespec="seconds")
    shown = change.model_dump(include={"id", "label", "entry", "calculator"})
    return SavedChange(**shown, time=time, is_undone=is_undone)
