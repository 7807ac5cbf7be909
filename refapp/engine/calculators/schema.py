"""The format of a calculator's file, with a model for each kind of step. Every scalar arrives as text."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from refapp.engine.schema import PackModel, Rounding, ShortInput, Texts, When
from refapp.errors import KeyPath, PackError

Take = Literal["all", "largest", "highest", "lowest"]
Assumption = Literal["roll", "round", "fractions", "cap", "below", "above", "row_below", "row_above"]
# With its last line deleted, `assumed` has no value.
Assumed = Annotated[dict[Assumption, str], BeforeValidator(lambda written: written or {})]


class ModifierSpec(PackModel):
    """One line of a chart's modifiers, or a group of them."""

    name: str | None = None
    when: When = ()
    see: str | None = None
    doubt: str | None = None
    die: str | None = Field(None, description="Added to the roll.")
    shift: str | None = Field(None, description="Columns: 2R, 1L, or a formula with right positive.")
    attack: str | None = Field(None, description="+2, x2 or /2")
    defense: str | None = Field(None, description="+2, x2 or /2")
    value: str | None = Field(None, description="+2, x2 or /2, on a worked-out value or a column's value.")
    step: str | None = Field(None, description="Moves the result along the calculator's order.")
    becomes: dict[str, str] = Field({}, description="Turns one result into another.")
    effect: str | None = Field(None, description="Takes name, rule and shift from an entry's effects.")
    each: str | None = Field(None, description="How many times it counts.")
    round: Rounding | None = None
    modifiers: tuple["ModifierSpec", ...] = ()
    take: Take = "all"
    min: str | None = None
    max: str | None = None


class EdgeSpec(PackModel):
    """What happens beyond the end of a table. With no result, die or refusal, the nearest line is read."""

    result: str | None = None
    die: str | None = None
    each: bool = Field(False, description="The die modifier counts once for each column beyond the edge.")
    refuse: bool = False
    start: str | None = Field(None, description="The odds or value at which the table ends.")
    see: str | None = None
    doubt: str | None = None


def _short_edge(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value not in ("nearest", "forbidden"):
        raise ValueError("Write nearest, forbidden, {result: ...} or {die: ...}")
    return {"refuse": value == "forbidden"}


Edge = Annotated[
    EdgeSpec, BeforeValidator(_short_edge, json_schema_input_type=Literal["nearest", "forbidden"] | EdgeSpec)
]


class CellSpec(PackModel):
    """A note on one cell. A later note on the same cell replaces an earlier one."""

    row: str
    column: str | None = None
    grid: str | None = Field(None, description="Which of several grids.")
    reads: str | None = Field(None, description="Replaces what the grid says.")
    was: str | None = Field(
        None, description="What the grid said then. If that changes, `reads` is reported."
    )
    doubt: str | None = None
    corrected: str | None = Field(None, description="Why the cell differs from the print.")


class UncheckedSpec(PackModel):
    """A cell that was read from a picture without certainty. A row or column alone means all its cells."""

    row: str | None = None
    column: str | None = None
    grid: str | None = Field(None, description="Which of several grids.")
    area: str | None = Field(None, description="Its place in the source: sheet, left, top, right, bottom.")


class TerrainSpec(PackModel):
    chart: str = Field(description="The id of an entry that has terrain_chart.")
    take: Literal[Take, "unknown"] = Field(
        "all", description="Where several apply: add them all, count only one, or add them and say so."
    )
    doubt: str | None = Field(None, description="What to say then, while `take` is unknown.")


def _short_terrain(value: Any) -> Any:
    return {"chart": value} if isinstance(value, str) else value


ShortTerrain = Annotated[
    TerrainSpec, BeforeValidator(_short_terrain, json_schema_input_type=str | TerrainSpec)
]


class FireSpec(PackModel):
    """One side's fire."""

    table: Texts = Field(description="The id of a calculator, or several for the player to pick from.")
    modifiers: tuple[ModifierSpec, ...] = ()


def _short_fire(value: Any) -> Any:
    return {"table": value} if isinstance(value, str | list) else value


ShortFire = Annotated[
    FireSpec, BeforeValidator(_short_fire, json_schema_input_type=str | list[str] | FireSpec)
]


class BothFireSpec(PackModel):
    attacker: ShortFire
    defender: ShortFire


def _short_both_fire(value: Any) -> Any:
    return {"attacker": value, "defender": value} if isinstance(value, str | list) else value


ShortBothFire = Annotated[
    BothFireSpec, BeforeValidator(_short_both_fire, json_schema_input_type=str | list[str] | BothFireSpec)
]


class Step(PackModel):
    """The keys that every kind of step takes."""

    kind_keys: ClassVar[tuple[str, ...]] = ()  # any of these keys makes a step this kind

    name: str | None = Field(None, description="What the working calls this step.")
    when: When = ()
    see: str | None = None
    doubt: str | None = None

    @property
    def defines(self) -> tuple[str, ...]:
        """The names of the values that it sets."""
        return ()


class _ValueStep(Step):
    otherwise: str | None = Field(None, description="Its value when the step is skipped or no cell fits.")


class _NamedStep(_ValueStep):
    as_: str | None = Field(None, alias="as", description="The name under which later steps find it.")

    @property
    def defines(self) -> tuple[str, ...]:
        return (self.as_,) if self.as_ else ()


class RollStep(_NamedStep):
    """Throws dice."""

    kind_keys: ClassVar[tuple[str, ...]] = ("roll",)

    roll: str | None = Field(None, description="d6, 2d6, d10 from 0, d66, d100...")
    count: str | None = Field(None, description="How many dice, as a formula.")
    hits: str | None = Field(None, description="Count the dice that pass this test, such as <= firepower.")
    tally: dict[str, str] = Field({}, description="Further counts of dice, each with its test.")
    reroll: When = Field((), description="Throw again for as long as this holds.")
    modifiers: tuple[ModifierSpec, ...] = ()
    terrain: ShortTerrain | None = Field(None, description="A terrain chart, which gives more modifiers.")


class ChartStep(RollStep):
    """Reads a chart, usually with a roll."""

    kind_keys: ClassVar[tuple[str, ...]] = ("grid", "grids")

    grid: str | None = None
    grids: dict[str, str] = {}
    pick: str | None = Field(None, description="The choice that picks one of the grids.")
    scale: str | None = Field(None, description="The choice that picks one of the grid's heading lines.")
    turned: bool = Field(False, description="The rolls run along the top of the grid.")
    columns: str | None = Field(None, description="odds, difference, percentage, firepower, or a formula.")
    rows: str | None = Field(None, description="A formula, where no roll picks the row; or 'results'.")
    attack: str | None = None
    defense: str | None = None
    round: Literal["down", "up", "nearest", "nearest column"] | None = None
    fractions: Literal["kept", "down", "up", "nearest"] = Field(
        "kept", description="How a side's strength is rounded once its modifiers have changed it."
    )
    outputs: Texts = Field((), description="A name for each column, where a row gives several values.")
    split: Texts = Field((), description="A name for each part of a cell such as 1/DR.")
    split_at: str = "/"
    losses: str | None = Field(None, description="A cell's shape, such as attacker/defender.")
    cap: Literal["before shifts", "after shifts"] = "before shifts"
    below: Edge | None = None
    above: Edge | None = None
    shifted_below: Edge | None = None
    shifted_above: Edge | None = None
    row_below: Edge | None = None
    row_above: Edge | None = None
    cells: tuple[CellSpec, ...] = ()
    source: str | None = Field(None, description="The picture or PDF in sources/ that it was read from.")
    area: str | None = Field(None, description="The chart's place in the source, to check it against.")
    unchecked: tuple[UncheckedSpec, ...] = ()

    @property
    def defines(self) -> tuple[str, ...]:
        losses = LOSSES if self.losses else ()
        return (*super().defines, *self.outputs, *self.split, *losses)


class SetStep(_ValueStep):
    """Works out a value."""

    kind_keys: ClassVar[tuple[str, ...]] = ("set",)

    set: str = Field(description="The value's name.")
    to: str | None = Field(None, description="A formula, yes, no, or another name.")
    text: str | None = Field(None, description="Text, with {names} filled in.")
    round: Rounding | None = None
    modifiers: tuple[ModifierSpec, ...] = ()

    @property
    def defines(self) -> tuple[str, ...]:
        return (self.set,)


class ResultStep(Step):
    """Ends the calculation."""

    kind_keys: ClassVar[tuple[str, ...]] = ("result",)

    result: str = Field(description="The result, with {names} filled in.")


class ChooseStep(_NamedStep):
    """Lets the player settle an input at this point."""

    kind_keys: ClassVar[tuple[str, ...]] = ("choose",)

    choose: str = Field(description="An input of type count.")
    most: str | None = Field(None, description="Its upper bound, which is also its default.")


class UseStep(_NamedStep):
    """Runs another calculator of the game."""

    kind_keys: ClassVar[tuple[str, ...]] = ("use",)

    use: str
    with_: dict[str, str] = Field({}, alias="with", description="Values for its inputs.")


class BothFireStep(Step):
    """Each side fires on a table, whose result is the other side's loss."""

    kind_keys: ClassVar[tuple[str, ...]] = ("both_fire",)

    both_fire: ShortBothFire
    terrain: ShortTerrain | None = Field(None, description="A terrain chart, which gives modifiers.")

    @property
    def defines(self) -> tuple[str, ...]:
        return LOSSES


class RepeatStep(Step):
    """Runs its own steps several times."""

    kind_keys: ClassVar[tuple[str, ...]] = ("repeat",)

    repeat: str = Field(description="How many times, as a formula.")
    steps: tuple["AnyStep", ...] = ()


class RefuseStep(Step):
    """Refuses an input where a condition holds."""

    kind_keys: ClassVar[tuple[str, ...]] = ("refuse",)

    refuse: str = Field(description="The input to name.")
    because: str | None = None


class NoteStep(Step):
    """Adds a line to the working, or a doubt."""

    kind_keys: ClassVar[tuple[str, ...]] = ("note", "doubt")

    note: str | None = None


class UnknownStep(Step):
    """A step of no kind. The compiler reports it, which says more than an error for each of its keys."""

    model_config = ConfigDict(extra="ignore")


# In order of precedence: a step with a grid and a roll is a chart.
STEP_KINDS: tuple[type[Step], ...] = (
    ChartStep,
    RollStep,
    SetStep,
    ResultStep,
    ChooseStep,
    UseStep,
    BothFireStep,
    RepeatStep,
    RefuseStep,
    NoteStep,
)
CONTESTS = ("odds", "difference", "percentage")  # the kinds of `columns` that compare two strengths
LOSSES = ("attacker_loss", "defender_loss")
# pydantic puts field names and tags into an error's path. Brackets mark those that are no key of the file.
ONLY_STEP = "[only step]"


def keys_of(model: type[BaseModel]) -> list[str]:
    """The keys that a file may give for a model."""
    keys = (field.alias or name for name, field in model.model_fields.items())
    return [key for key in keys if key != ONLY_STEP]


@cache
def step_keys() -> frozenset[str]:
    return frozenset(key for kind in STEP_KINDS for key in keys_of(kind))


def _meanings(keys: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Maps each key to itself if it is known, or else to the known key that it most likely misspells."""
    meanings = {}
    for key in keys:
        guesses = [] if key in known else get_close_matches(key[:80].casefold(), known, n=1)
        meanings[key] = guesses[0] if guesses else key
    return meanings


def _is_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value)


def _kind_of(keys: Collection[str]) -> type[Step]:
    for kind in STEP_KINDS:
        if any(key in keys for key in kind.kind_keys):
            return kind
    return UnknownStep


def _step_tag(step: Any) -> str:
    """The kind of step that has these keys. A misspelling such as "gird" still matches its kind."""
    if isinstance(step, Step):
        return f"[{type(step).__name__}]"
    if not isinstance(step, Mapping):
        return "[UnknownStep]"
    kinds = [_kind_of(step), _kind_of(_meanings(step, step_keys()).values())]
    best = max(kinds, key=lambda kind: len(step.keys() & keys_of(kind)) if kind in STEP_KINDS else -1)
    return f"[{best.__name__}]"


STEP_BY_TAG = {f"[{kind.__name__}]": kind for kind in STEP_KINDS}
AnyStep = Annotated[
    Annotated[ChartStep, Tag("[ChartStep]")]
    | Annotated[RollStep, Tag("[RollStep]")]
    | Annotated[SetStep, Tag("[SetStep]")]
    | Annotated[ResultStep, Tag("[ResultStep]")]
    | Annotated[ChooseStep, Tag("[ChooseStep]")]
    | Annotated[UseStep, Tag("[UseStep]")]
    | Annotated[BothFireStep, Tag("[BothFireStep]")]
    | Annotated[RepeatStep, Tag("[RepeatStep]")]
    | Annotated[RefuseStep, Tag("[RefuseStep]")]
    | Annotated[NoteStep, Tag("[NoteStep]")]
    | Annotated[SkipJsonSchema[UnknownStep], Tag("[UnknownStep]")],
    Discriminator(_step_tag),
]


class ReminderSpec(PackModel):
    text: str
    when: When = ()
    see: str | None = None


class UpdateSpec(PackModel):
    """A tracker that the result moves."""

    tracker: str
    when: When = ()
    to: str | None = None
    add: str | None = Field(None, description="Added to a number, or appended to a list.")

    @model_validator(mode="after")
    def _one_change(self) -> Self:
        if (self.to is None) == (self.add is None):
            raise ValueError("Give either 'to' or 'add'")
        return self


class ExampleSpec(PackModel):
    given: dict[str, str | list[str]] = {}
    dice: tuple[int, ...] = ()
    totals: tuple[int, ...] = ()
    expect: str | None = None
    column: str | None = None
    row: str | None = None
    values: dict[str, str] = {}
    chances: dict[str, str] = {}
    refused: str | None = None


class CalculatorSpec(PackModel):
    """Inputs and steps. A calculator of one step writes that step's keys at the top."""

    title: str
    entry: str | None = Field(None, description="The entry that it belongs to, if not the one with its id.")
    aliases: Texts = Field((), description="Words that call it from the search box.")
    inputs: dict[str, ShortInput] = {}
    batch: str | None = Field(None, description="What each roll is for, such as ship.")
    values: dict[str, str] | None = Field(None, description="The values to report, each with its label.")
    order: Texts = Field((), description="The results, from worst to best for the roller.")
    legend: dict[str, str] = {}
    reminders: tuple[ReminderSpec, ...] = ()
    updates: tuple[UpdateSpec, ...] = ()
    record: str | None = Field(None, description="Its line in the log, with {names}, {throws} and {result}.")
    odds_shift: str | None = Field(None, description="The value that goes on to the odds page as its shift.")
    examples: tuple[ExampleSpec, ...] = ()
    checked: Texts = Field((), description="A fingerprint of each grid that was compared with the print.")
    assumed: Assumed = Field({}, description="Keys that nobody has stated, each with a remark for players.")
    steps: tuple[AnyStep, ...] = ()
    only_step: SkipJsonSchema[AnyStep | None] = Field(None, alias=ONLY_STEP)

    @model_validator(mode="before")
    @classmethod
    def _gather_only_step(cls, file: Any) -> Any:
        """Move a step's keys from the top of the file into `only_step`."""
        if not isinstance(file, Mapping):
            return file
        own_keys = set(keys_of(cls))
        meanings = _meanings(file, own_keys | step_keys())
        if "repeat" in file:
            own_keys.remove("steps")
        elif file.get("steps") or any(meanings[key] == "steps" and _is_list(file[key]) for key in file):
            return file
        own = {key: value for key, value in file.items() if meanings[key] in own_keys}
        return own | {ONLY_STEP: {key: value for key, value in file.items() if key not in own}}

    def walk(self) -> Iterator[Step]:
        """Every step, including those within a repeat."""
        return walk((self.only_step,) if self.only_step else self.steps)

    def open_assumptions(self, step: Step) -> dict[str, str]:
        """Writing a key answers it. The dice are always written, so they stay open while they are listed."""
        answered = step.model_fields_set - {"roll"}
        return {key: text for key, text in self.assumed.items() if key not in answered}

    def used_calculators(self) -> set[str]:
        used = set()
        for step in self.walk():
            if isinstance(step, UseStep):
                used.add(step.use)
            elif isinstance(step, BothFireStep):
                used.update(step.both_fire.attacker.table, step.both_fire.defender.table)
        return used

    def models(self) -> Iterator[tuple[KeyPath, BaseModel]]:
        """Every model in the file, such as an input, a step or a modifier, with its path."""
        return _models(self, ())

    def citations(self) -> Iterator[tuple[KeyPath, str]]:
        """Every `see` in the file: its path, and the id of the entry."""
        for path, model in self.models():
            if see := getattr(model, "see", None):
                yield (*path, "see"), see


def keys_at_step(path: KeyPath) -> list[str]:
    """The keys allowed at a validation error's path that ends in a step's tag."""
    keys = keys_of(STEP_BY_TAG[str(path[-1])])
    return [*keys_of(CalculatorSpec), *keys] if path[-2] == ONLY_STEP else keys


def misplaced_key(model: type[BaseModel], path: KeyPath) -> PackError | None:
    """A better error than "unknown key" for a key that another kind of step would take."""
    key = path[-1]
    if model is not CalculatorSpec or key not in step_keys():
        return None
    if len(path) == 1:
        return PackError(f'"{key}" stands beside "steps".', "Move it into a step.", path)
    if path[-2] not in STEP_BY_TAG:
        return None
    cause = f'"{key}" does not go with "{STEP_BY_TAG[str(path[-2])].kind_keys[0]}".'
    return PackError(cause, "Remove it, or give it a step of its own.", path)


def walk(steps: tuple[Step, ...]) -> Iterator[Step]:
    """These steps, each followed by those within it."""
    for step in steps:
        yield step
        if isinstance(step, RepeatStep):
            yield from walk(step.steps)


def _models(value: object, path: KeyPath) -> Iterator[tuple[KeyPath, BaseModel]]:
    children: Iterable[tuple[str | int, object]] = ()
    if isinstance(value, BaseModel):
        yield path, value
        children = [(name, child) for name, child in value if name in value.model_fields_set]
    elif isinstance(value, dict):
        children = value.items()
    elif isinstance(value, tuple):
        children = enumerate(value)
    for key, child in children:
        yield from _models(child, (*path, key))
