"""A step's roll: its throw, and the modifiers that apply to it."""

from collections.abc import Sequence

from refapp.engine.budget import spend
from refapp.engine.calculators.schema import RollStep
from refapp.engine.calculators.steps.context import Context
from refapp.engine.calculators.steps.modifier_compiler import ModifierCompiler
from refapp.engine.calculators.steps.modifiers import Modifiers
from refapp.engine.calculators.steps.terrain import add_terrain
from refapp.engine.calculators.throws import Throw
from refapp.engine.calculators.trace import Trace
from refapp.engine.dice import ROLL_PARTS, read_dice
from refapp.engine.expressions.predicates import Test, die_predicate
from refapp.engine.values import Number, State, show
from refapp.errors import KeyPath, PackError


def compile_modifiers(
    context: Context,
    path: KeyPath,
    spec: RollStep,
    targets: Sequence[str],
    results: Sequence[str] | None = None,
    columns_rise: bool = True,
) -> Modifiers:
    """The modifiers of a roll or a chart: its terrain's, its own, and those that a `both_fire` step adds."""
    compiler = ModifierCompiler(targets, spec.see or context.entry, results, columns_rise)
    fire = context.fire if spec.roll else None
    if spec.terrain:
        with context.catching((*path, "terrain")):
            add_terrain(compiler, context, (*path, "terrain"), spec.terrain, fire.side if fire else None)
    elif fire and fire.terrain:
        with fire.context.catching((*fire.path, "terrain")):
            add_terrain(compiler, fire.context, (*fire.path, "terrain"), fire.terrain, fire.side)
    compiler.add(context, path, spec.modifiers)
    if fire:
        compiler.add(fire.context, (*fire.path, "both_fire", fire.side), fire.modifiers, fire.side)
    return compiler.modifiers


class Roll:
    """Compiled before the step's modifiers, since their conditions may test the roll."""

    def __init__(self, context: Context, path: KeyPath, spec: RollStep, name: str) -> None:
        scope = context.scope
        self._see = spec.see or context.entry
        self.is_plain = not (spec.count or spec.hits)  # the total of a fixed number of dice
        self.dice = read_dice("d6")  # a placeholder if the dice failed to parse
        with context.catching((*path, "roll")):
            self.dice = read_dice(spec.roll or "")
        remark = context.spec.assumed.get("roll")
        self._doubt = None if remark is None else f"The dice were taken to be {spec.roll}. {remark}".strip()
        self._modifier_key = f"{scope.prefix}{name}.modifier"
        self._modifiers_read_dice = False

        reads = context.track_reads()
        count = context.formula((*path, "count"), spec.count) if spec.count else None
        tests = self._die_tests(context, path, spec, name)
        read_before_throw = reads()
        self.key = scope.define(name, "number")
        for part in ROLL_PARTS:
            scope.define(f"{name}.{part}", "yes/no" if part == "doubles" else "number")
        tallies = {context.define(tally, "number"): test for tally, test in tests.items()}
        reroll = context.condition((*path, "reroll"), spec.reroll) if spec.reroll else None
        self._check_keys(spec)
        scope.reads.append(self._modifier_key)
        if not spec.hits:
            scope.reads.append(f"{self.key}.natural")
        title = spec.name or (context.spec.title if name == "roll" else scope.names[name].label)
        if context.fire:
            title = context.fire.title if context.spec.only_step else f"{context.fire.title}, {title}"
        blame = context.blame(reads())
        self.throw = Throw(
            title, self.key, self._see, self.dice, count, tallies, reroll, blame, read_before_throw
        )

    def _check_keys(self, spec: RollStep) -> None:
        if self.dice.d66 and (spec.count or spec.hits or spec.tally):
            raise PackError("A d66 is one throw of two dice.", "Remove count, hits and tally.")
        if spec.hits and spec.reroll:
            fix = "Throw the misses again in a second step, or list the faces that stand, as in d[2,3,4,5,6]."
            raise PackError('"reroll" throws all the dice again, so it does not go with "hits".', fix)
        if spec.hits and spec.count and self.dice.count > 1:
            raise PackError(
                '"hits" tests single dice.', 'For a total each time, put a roll step in a "repeat".'
            )

    def _die_tests(self, context: Context, path: KeyPath, spec: RollStep, name: str) -> dict[str, Test]:
        """The test behind each count of dice: the hits, which take the roll's name, and the tallies."""
        texts = {name: spec.hits, **spec.tally} if spec.hits else spec.tally
        is_modified = bool(spec.modifiers or spec.terrain)
        if context.fire and (context.fire.modifiers or context.fire.terrain):
            is_modified = True
        tests: dict[str, Test] = {}
        for tally, text in texts.items():
            tests[tally] = lambda die, state: False
            with context.catching((*path, "hits") if tally == name else (*path, "tally", tally)):
                tests[tally] = self._die_test(context, text, is_modified)
        return tests

    def _die_test(self, context: Context, text: str, is_modified: bool) -> Test:
        """A test of one modified die. "natural 1" takes the modifier off again."""
        reads = context.track_reads()
        is_natural = text.startswith("natural ")
        test = die_predicate(text.removeprefix("natural "), context.scope)
        if not reads():
            self._check_constant_test(test, text, is_modified and not is_natural)
        if is_natural:
            return lambda die, state: test(die - state[self._modifier_key], state)
        return test

    def _check_constant_test(self, test: Test, text: str, is_modified: bool) -> None:
        spend(len(self.dice.faces))
        passing = [face for face in self.dice.distinct_faces if test(face, {})]
        if not passing and not is_modified:
            raise PackError(f'No die shows "{text}".', f"This one shows {self.dice.allowed}.")
        if not passing or not is_modified:
            return
        # With "hits: 5-6", a bonus would turn a hit into a miss.
        lowest, highest = min(self.dice.faces), max(self.dice.faces)
        for end, beyond, open_test in (
            (highest, highest + 1, f"{passing[0]}+"),
            (lowest, lowest - 1, f"<= {passing[-1]}"),
        ):
            if end in passing and not test(beyond, {}):
                fix = f'Write "{open_test}", or "natural {text}" for the die as it fell.'
                raise PackError(f'A {end} that is modified to {beyond} would not count as "{text}".', fix)

    def is_read_by(self, keys: Sequence[str]) -> bool:
        """Whether any of these keys is known only once the dice are thrown."""
        return any(
            key == self.key or key.startswith(f"{self.key}.") or key in self.throw.tallies for key in keys
        )

    def prepare_for(self, modifiers: Modifiers) -> None:
        """Die modifiers are worked out before the throw, unless one of them tests the dice."""
        self._modifiers_read_dice = self.is_read_by(modifiers.reads("die"))
        if self._modifiers_read_dice and self.throw.tallies:
            raise PackError("Hits cannot be modified by their own roll.", "Work that out in a later step.")

    def before_throw(self, modifiers: Modifiers, state: State, trace: Trace, extra: int = 0) -> None:
        """Store the die modifier, as far as it is known."""
        trace.doubt(self._doubt)
        known = 0 if self._modifiers_read_dice else modifiers.net("die", state, trace)
        state[self._modifier_key] = known + extra

    def known_modifier(self, state: State) -> int:
        return int(state[self._modifier_key])

    def after_throw(self, modifiers: Modifiers, state: State, trace: Trace, bonus: int = 0) -> Number:
        """Store and return the modified roll. Where hits are counted, each die has been modified already."""
        natural: Number = state[self.key]
        if self.key in self.throw.tallies:
            if trace.on:
                trace.say(f"Hits: {natural}", self._see)
            return natural
        modifier = bonus + state[self._modifier_key]
        if self._modifiers_read_dice:
            modifier += modifiers.net("die", state, trace)
        if not modifier:
            return natural
        state[self.key] = modified = self.dice.modify(natural, modifier)
        if trace.on:
            sign = "+" if modifier > 0 else "-"
            trace.say(f"Modified roll: {natural} {sign} {show(abs(modifier))} = {show(modified)}", self._see)
        return modified
