"""The compiler's state: the names in scope, the program so far, and the errors found."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from refapp.engine.budget import spend
from refapp.engine.calculators.program import Label, Operation, Program
from refapp.engine.calculators.results import Line, Update
from refapp.engine.calculators.schema import CalculatorSpec, ModifierSpec, TerrainSpec
from refapp.engine.calculators.throws import Throw
from refapp.engine.charts.axis import Table
from refapp.engine.charts.effects import CombatSide
from refapp.engine.charts.terrain import TerrainChart
from refapp.engine.expressions.conditions import Check, Condition, WhenText, check
from refapp.engine.expressions.formulas import Formula, Template, formula, template
from refapp.engine.expressions.names import Kind, Scope
from refapp.engine.inputs import Input, declare
from refapp.engine.schema import InputSpec
from refapp.engine.values import State
from refapp.errors import KeyPath, PackError

MAX_OPERATIONS = 1000

_LOSS_LABELS = {"attacker_loss": "Attacker's loss", "defender_loss": "Defender's loss"}


class NamedShift(NamedTuple):
    """A shift among an entry's effects, which a modifier may take with `effect`."""

    name: str
    entry: str
    shift: int


@dataclass(frozen=True)
class Game:
    """What a calculator may refer to in the rest of its game."""

    calculators: Mapping[str, CalculatorSpec] = field(default_factory=dict)
    shifts: Mapping[str, NamedShift] = field(default_factory=dict)
    terrain_charts: Mapping[str, TerrainChart] = field(default_factory=dict)
    optional_rules: Mapping[str, str] = field(default_factory=dict)  # their titles, by entry


class ModifierLine(NamedTuple):
    """A modifier in words, as a player aid lists it."""

    name: str  # "Defender in forest"
    effect: str  # "die roll -2"

    def __str__(self) -> str:
        return f"{self.name}: {self.effect}"


class Expression(NamedTuple):
    """A compiled value of any kind."""

    evaluate: Callable[[State], Any]
    kind: Kind
    choices: tuple[str, ...] | None = None


class Fire(NamedTuple):
    """What a `both_fire` step adds to the table that one side uses."""

    side: CombatSide
    context: "Context"  # of the step, whose names its modifiers use
    path: KeyPath
    modifiers: tuple[ModifierSpec, ...]
    terrain: TerrainSpec | None

    @property
    def title(self) -> str:
        return f"{self.side.capitalize()}'s fire"


@dataclass
class Output:
    """What the compiler produces. A calculator shares it with those that it uses."""

    program: Program = field(default_factory=Program)
    inputs: dict[str, Input] = field(default_factory=dict)
    choices: list[str] = field(default_factory=list)  # the inputs that a `choose` step asks for
    tables: list[Table] = field(default_factory=list)
    simultaneous: list[tuple[range, range]] = field(default_factory=list)  # the operations of two sides' fire
    throws: list[Throw] = field(default_factory=list)
    reminders: list[Callable[[State], Line | None]] = field(default_factory=list)
    updates: list[Callable[[State], Update | None]] = field(default_factory=list)
    checklists: list[tuple[Check, ...]] = field(default_factory=list)  # of every `when`
    doubts: dict[str, None] = field(default_factory=dict)
    assumed: set[str] = field(default_factory=set)  # the assumptions that nobody has answered
    # For each key, the keys that it is computed from.
    sources: dict[str, list[str]] = field(default_factory=dict)
    # For each key, the inputs that are added to it unchanged.
    addends: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Context:
    """The compiler's state for one calculator. Each calculator that it uses gets a context of its own."""

    spec: CalculatorSpec
    entry: str
    game: Game
    output: Output
    within: tuple[str, ...]  # the ids of the calculators that use this one, and then its own
    scope: Scope = field(default_factory=Scope)
    fire: Fire | None = None  # where this calculator is one side's table
    end: Label = field(default_factory=Label)  # where a `result` step jumps to
    errors: list[PackError] = field(default_factory=list)
    modifier_lines: list[ModifierLine] = field(default_factory=list)
    reportable: dict[str, None] = field(default_factory=dict)  # values to report unless the pack lists them
    always_set: set[str] = field(default_factory=set)  # values that a step with no `when` sets
    last: str | None = None  # the value of the latest step

    def error(self, path: KeyPath, cause: str, fix: str, line: int | None = None) -> None:
        self.errors.append(PackError(cause, fix, path, line))

    @contextmanager
    def catching(self, path: KeyPath) -> Iterator[None]:
        """Record a PackError under this path and carry on, so that one run finds them all."""
        try:
            yield
        except PackError as error:
            spend(20 * len(self.scope.names))  # its "did you mean" compares every name
            self.error(path, error.cause, error.fix, error.line)

    def formula(self, path: KeyPath, text: str) -> Formula:
        with self.catching(path):
            return formula(text, self.scope)
        return lambda state: 0

    def template(self, path: KeyPath, text: str) -> Template:
        with self.catching(path):
            return template(text, self.scope)
        return lambda state: text

    def condition(self, path: KeyPath, when: WhenText) -> Condition:
        checklists = []
        for index, checklist in enumerate(when):
            checks: list[Check] = []
            for name, tests in checklist.items():
                with self.catching((*path, index, name) if len(when) > 1 else (*path, name)):
                    checks.append(check(name, tests, self.scope))
            checklists.append(tuple(checks))
        self.output.checklists += checklists
        return Condition(tuple(checklists))

    def expression(self, path: KeyPath, text: str, as_number: bool = False) -> Expression:
        """Compile yes, no, a name or a formula. With `as_number`, a name is read as a formula would."""
        if text.casefold() in ("yes", "no"):
            answer = text.casefold() == "yes"
            return Expression(lambda state: answer, "yes/no")
        name = self.scope.names.get(text)
        if name and name.kind in ("text", "yes/no", "date", "unknown") and not as_number:
            return Expression(self.scope.find(text).get, name.kind, name.choices)
        return Expression(self.formula(path, text), "number")

    def text(self, path: KeyPath, text: str) -> Expression:
        """Compile text, which may have {names} in it."""
        return Expression(self.template(path, text), "text", None if "{" in text else (text,))

    def doubt(self, text: str | None) -> str | None:
        """Add a doubt to those that the calculator's entry lists, and return it."""
        if text:
            self.output.doubts[text] = None
        return text

    def define(self, name: str, kind: Kind, choices: tuple[str, ...] | None = None) -> str:
        """Add a value that players will want to see, and return its key."""
        key = self.scope.define(name, kind, choices)
        self.reportable[name] = None
        return key

    def label(self, name: str) -> str:
        return (self.spec.values or {}).get(name) or _LOSS_LABELS.get(name) or self.scope.names[name].label

    def add_input(self, name: str, spec: InputSpec) -> None:
        spend(20 + 5 * len(spec.choices))
        if name not in self.output.inputs:  # a calculator that uses this one may have declared it
            self.output.inputs[name] = declare(name, spec)
        self.scope.add_input(name, self.output.inputs[name])

    def temporary(self, name: str) -> str:
        """A key for the current step's own use, which is live until the step ends."""
        key = f"{self.scope.prefix}@{name}{self.next_index}"
        self.scope.reads.append(key)
        return key

    @property
    def next_index(self) -> int:
        return len(self.output.program.operations)

    def emit(self, operation: Operation | Throw) -> None:
        if self.next_index >= MAX_OPERATIONS:
            raise PackError("This calculator has too many steps.", "Split it into several.")
        self.output.program.operations.append(operation)
        if isinstance(operation, Throw):
            self.output.throws.append(operation)

    def track_reads(self) -> Callable[[], list[str]]:
        """Returns a function that lists the keys that have been read since this call."""
        start = len(self.scope.reads)
        return lambda: self.scope.reads[start:]

    def keep_live(self, keys: Iterable[str], until: int) -> None:
        read_until = self.output.program.read_until
        for key in keys:
            read_until[key] = max(until, read_until.get(key, 0))

    def close_scope(self, prefix: str) -> None:
        """End the life of a used calculator's keys here, even if the step that uses it continues."""
        reads = self.scope.reads
        spend(len(reads) // 5)  # looking at a key costs far less than a step of work
        self.keep_live([key for key in reads if key.startswith(prefix)], self.next_index)
        # Left among the reads, they would stay live until the enclosing step ends.
        reads[:] = [key for key in reads if not key.startswith(prefix)]

    def with_sources(self, keys: Iterable[str]) -> list[str]:
        """These keys, each followed by those that it was computed from."""
        sources = self.output.sources
        return list(dict.fromkeys(source for key in keys for source in (key, *sources.get(key, ()))))

    def blame(self, keys: Iterable[str]) -> str:
        """The input to name in an error about a value that was computed from these keys."""
        return next((key for key in self.with_sources(keys) if key in self.output.inputs), "inputs")

    def addends(self, text: str) -> list[str]:
        """The inputs that a formula adds as they are: `a + b - 2 * c` adds a and b."""
        keys = []
        if "(" not in text:
            for term in text.replace("-", "+-").split("+"):
                if name := self.scope.names.get(term.strip()):
                    keys += [name.key] if name.is_given else self.output.addends.get(name.key, [])
        return list(dict.fromkeys(keys))

    def mark_use(self, target: str, text: str) -> None:
        """Mark each input that this formula adds as a column shift or a die modifier."""
        for key in self.addends(text):
            declared = self.output.inputs[key]
            if declared.type in ("modifier", "number"):
                declared.is_shift |= target == "shift"
                declared.is_die_modifier |= target == "die"
