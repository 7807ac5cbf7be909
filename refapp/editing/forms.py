"""Every edit by its name, and the forms of an entry, a calculator and the turn guide as they stand."""

from collections.abc import Mapping
from itertools import dropwhile, takewhile
from typing import Annotated

from pydantic import BaseModel, Field, RootModel, ValidationError

from refapp.editing import entry_files
from refapp.editing.charts.cells import ChangeGrid, DoubtfulCell, SettleCell, doubtful_cells
from refapp.editing.charts.document import Document
from refapp.editing.charts.grids import grids_of
from refapp.editing.charts.modifiers import ChangeModifiers
from refapp.editing.charts.reminders import ChangeReminder
from refapp.editing.charts.settings import (
    AddExample,
    ChangeEdges,
    ChangeLegend,
    ChangeSettings,
    RemoveExample,
    RenameCalculator,
    SettleDice,
)
from refapp.editing.charts.terrain import ChangeTerrain, TerrainTable, terrain_tables
from refapp.editing.charts.whole import (
    AddChart,
    BothFire,
    ChangeCalculator,
    RemoveCalculator,
    RestoreCalculator,
)
from refapp.editing.edit import Edit, version_of
from refapp.editing.entries import (
    AddEntry,
    ChangeEntry,
    JoinEntry,
    RemoveEntry,
    RestoreEntry,
    SplitEntry,
    SplitPoint,
    entry_before,
    split_points,
)
from refapp.editing.files import ChangeFile
from refapp.editing.game import GameFiles
from refapp.editing.misfits import SettleMisfit
from refapp.editing.notes import AddNote, ChangeNote, RemoveNote
from refapp.editing.play.sequence_of_play import outlines
from refapp.editing.play.trackers import ChangeTrackers
from refapp.editing.play.turns import ChangeTurns, Phase
from refapp.editing.tables import ChangeTable
from refapp.editing.yaml_text import Data
from refapp.errors import BadInput
from refapp.packs.markdown.document import parse
from refapp.packs.model import Entry


class AnyEdit(RootModel[Edit]):
    """`do` says which edit it is."""

    root: Annotated[
        AddEntry
        | ChangeEntry
        | SplitEntry
        | JoinEntry
        | RemoveEntry
        | RestoreEntry
        | ChangeTable
        | AddNote
        | ChangeNote
        | RemoveNote
        | AddChart
        | BothFire
        | SettleCell
        | ChangeGrid
        | ChangeSettings
        | SettleDice
        | ChangeEdges
        | ChangeLegend
        | ChangeModifiers
        | ChangeReminder
        | RenameCalculator
        | ChangeTerrain
        | AddExample
        | RemoveExample
        | ChangeCalculator
        | RemoveCalculator
        | RestoreCalculator
        | SettleMisfit
        | ChangeTurns
        | ChangeTrackers
        | ChangeFile,
        Field(discriminator="do"),
    ]


class EntryForms(BaseModel):
    """`entry` is null for one that is made from a chart or the glossary."""

    notes: list[ChangeNote]
    entry: ChangeEntry | None = None
    table: ChangeTable | None = None
    split_points: list[SplitPoint] = []
    entry_before: str | None = None
    is_corrected: bool = Field(False, description="It has an original that can be restored.")


class GridForm(BaseModel):
    title: str
    source: str | None
    area: str | None
    is_checked: bool
    form: ChangeGrid
    doubtful: list[DoubtfulCell]


class Example(BaseModel):
    version: str
    written: Data


class CalculatorForms(BaseModel):
    """A form is null where it does not fit this calculator."""

    grids: list[GridForm]
    name: RenameCalculator
    settings: ChangeSettings
    reminders: list[ChangeReminder]
    legend: ChangeLegend
    examples: list[Example]
    text: ChangeCalculator
    is_corrected: bool
    dice: SettleDice | None = None
    edges: ChangeEdges | None = None
    both_fire: BothFire | None = None
    modifiers: ChangeModifiers | None = None
    terrain: ChangeTerrain | None = None
    terrain_tables: list[TerrainTable] = []


class FirstDraft(BaseModel):
    entry: str
    phases: list[Phase]
    is_from_chapters: bool = Field(
        description="The book gives no sequence, so its chapters stand in for one."
    )


class TurnForms(BaseModel):
    turns: ChangeTurns
    drafts: list[FirstDraft] = Field(description="From the book's own sequence of play.")


def read_edit(given: Mapping[str, object]) -> Edit:
    try:
        return AnyEdit.model_validate(given).root
    except ValidationError as error:
        errors = {
            ".".join(map(str, wrong["loc"][1:]))[:80] or "do": wrong["msg"] for wrong in error.errors()[:20]
        }
        raise BadInput(
            {key: f"{why.removeprefix('Value error, ')[:700]}." for key, why in errors.items()}
        ) from error


def entry_forms(files: GameFiles, id: str) -> EntryForms:
    notes = ChangeNote.all_of(files, id)
    if id not in files.now.sections:
        return EntryForms(notes=notes)
    place, before = entry_files.place_of(files, id), entry_before(files, id)
    is_editable = files.is_editable(place.folder, place.name)
    return EntryForms(
        notes=notes,
        entry=ChangeEntry.of(files, id),
        table=ChangeTable.of(files, id),
        split_points=split_points(files.now.sections[id].text),
        entry_before=before.id if before else None,
        is_corrected=is_editable and place.is_change,
    )


def calculator_forms(files: GameFiles, id: str) -> CalculatorForms:
    document = Document(files, id)
    data = document.data
    grids = [
        GridForm(
            title=grid.chart.title,
            source=grid.step.get("source"),
            area=grid.step.get("area"),
            is_checked=grid.is_checked,
            form=ChangeGrid.of(grid, index),
            doubtful=list(doubtful_cells(grid, index)),
        )
        for index, grid in enumerate(grids_of(document))
    ]
    forms = CalculatorForms(
        grids=grids,
        name=RenameCalculator.of(document),
        settings=ChangeSettings.of(document),
        dice=SettleDice.of(document),
        reminders=ChangeReminder.all_of(document),
        legend=ChangeLegend.of(document),
        examples=[Example(version=version_of(one), written=one) for one in data.get("examples") or []],
        text=ChangeCalculator.of(document),
        is_corrected=bool(document.text and document.original),
    )
    if "both_fire" in data:
        forms.both_fire = BothFire.of(document)
    elif grids and "steps" not in data:
        forms.edges = ChangeEdges.of(document)
    if forms.both_fire or forms.edges:
        forms.modifiers = ChangeModifiers.of(document)
        forms.terrain = ChangeTerrain.of(document)
        forms.terrain_tables = terrain_tables(files)
    return forms


def turn_forms(files: GameFiles) -> TurnForms:
    drafts = [
        FirstDraft(entry=entry.id, phases=phases, is_from_chapters=is_from_chapters)
        for entry, phases, is_from_chapters in outlines(files.pack)
    ]
    return TurnForms(turns=ChangeTurns.of(files), drafts=drafts)


def table_cells(entry: Entry) -> list[list[str]]:
    """The first table of an entry's text, as it reads."""
    blocks = dropwhile(lambda block: not block.cells, parse(entry.text).blocks)
    return [list(block.cells) for block in takewhile(lambda block: block.cells, blocks)]
