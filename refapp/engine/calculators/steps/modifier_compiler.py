"""Compiles a step's `modifiers`, and puts each into words for lists and for search."""

import re
from collections.abc import Sequence

from refapp.engine.calculators.schema import ModifierSpec, ReminderSpec
from refapp.engine.calculators.steps.context import Context, ModifierLine
from refapp.engine.calculators.steps.modifiers import (
    STRENGTHS,
    TARGETS,
    Amount,
    Apply,
    Becomes,
    Group,
    Heading,
    Modifier,
    Modifiers,
    Stepping,
)
from refapp.engine.calculators.steps.reminders import compile_reminder
from refapp.engine.charts.order import Order
from refapp.engine.expressions.conditions import WhenText
from refapp.engine.expressions.formulas import formula
from refapp.engine.schema import optional_rule_input
from refapp.engine.values import normalize, read_number, read_shift, show_shift, signed
from refapp.errors import KeyPath, PackError, one_of

MAX_MODIFIERS = 200
MAX_GROUP_DEPTH = 3

_EXAMPLES = {"shift": "1L or 2R"} | dict.fromkeys(STRENGTHS, "+2, -1, x2 or /2")
_SCALING = re.compile(
    r"(?P<operator>[xX](?=[ \d.(])|\*|/) ?(?P<by>.+)|(?P<times>[\d./]+) ?[xX]"
)  # x2, /2, 2x
_TARGET_WORDS = {"die": "die roll", "step": "result", "value": ""}


class ModifierCompiler:
    """Collects one step's modifiers in `modifiers`.

    `targets` are what the step lets them change, and `results` are what it can give, if that is known.
    """

    def __init__(
        self,
        targets: Sequence[str],
        see: str,
        results: Sequence[str] | None = None,
        columns_rise: bool = True,
    ) -> None:
        self.targets, self._see, self._results = targets, see, results
        self.columns_rise = columns_rise  # from left to right, as nearly all do
        self.modifiers = Modifiers()

    def add(
        self, context: Context, path: KeyPath, specs: Sequence[ModifierSpec], side: str | None = None
    ) -> Modifiers:
        """Compile the `modifiers` under this path. They apply after those added before.

        `side` says whose they are, where both sides fire.
        """
        if _count(specs) > MAX_MODIFIERS:
            raise PackError(f"A step may have {MAX_MODIFIERS} modifiers.", "Split it into several.")
        self._context, self._order, self._side = context, Order(context.spec.order), side
        for index, spec in enumerate(specs):
            with context.catching((*path, "modifiers", index)):
                self._add_one((*path, "modifiers", index), spec)
        return self.modifiers

    def _add_one(self, path: KeyPath, spec: ModifierSpec) -> None:
        reads = self._context.track_reads()
        if _amounts(spec) or not spec.becomes:
            for target, apply in self._compile(path, spec, self._see, depth=0).items():
                if target == "step":
                    self._add_step(apply)
                else:
                    self.modifiers.of_numbers.setdefault(target, []).append(apply)
                    self.modifiers.keys_read.setdefault(target, []).append(reads())
        if spec.becomes:
            self.modifiers.of_result.append(self._becomes(path, spec))

    def _add_step(self, apply: Apply) -> None:
        of_result = self.modifiers.of_result
        if of_result and isinstance(of_result[-1], Stepping):
            of_result[-1].modifiers.append(apply)
        else:
            of_result.append(Stepping([apply], self._order, self._see))

    def _becomes(self, path: KeyPath, spec: ModifierSpec) -> Becomes:
        if "step" not in self.targets:
            fix = 'Put "becomes" on a chart, or on a copy of its cell.'
            raise PackError("This step has no result to change.", fix)
        if self._results:
            results = self.modifiers.possible_results(self._results)
            cases = {*results, *(case for result in results for case in result.split(" or "))}
            for result in spec.becomes.keys() - cases:
                cause = f'The result is never "{result}".'
                self._context.error((*path, "becomes", result), cause, one_of(result, results))
        heading = self._heading(path, spec, spec.name or "Changed", self._see)
        self._list(spec.name, heading, [f"{old} becomes {new}" for old, new in spec.becomes.items()])
        return Becomes(heading, self._order, spec.becomes)

    def _heading(self, path: KeyPath, spec: ModifierSpec, name: str, see: str) -> Heading:
        when = self._context.condition((*path, "when"), self._when(path, spec, name))
        return Heading(name, when, spec.see or see, self._context.doubt(spec.doubt))

    def _when(self, path: KeyPath, spec: ModifierSpec, name: str) -> WhenText:
        """A modifier that cites an optional rule counts only while that rule is on."""
        switch = optional_rule_input(spec.see or "")
        if spec.see not in self._context.game.optional_rules or switch not in self._context.scope.names:
            return spec.when
        if spec.when:  # the player may have ticked its box, and must learn why that does nothing
            text = f"{name} is not counted: its optional rule is off.".replace("{", "(").replace("}", ")")
            while_off = tuple({**checklist, switch: ("no",)} for checklist in spec.when)
            compile_reminder(self._context, path, ReminderSpec(text=text, when=while_off, see=spec.see))
        return tuple({**checklist, switch: ("yes",)} for checklist in spec.when or ({},))

    def _compile(self, path: KeyPath, spec: ModifierSpec, see: str, depth: int) -> dict[str, Apply]:
        """A modifier or a group, as a function for each target that it changes."""
        context, amounts, name = self._context, _amounts(spec), spec.name
        if spec.effect:
            shifts = context.game.shifts
            if spec.effect not in shifts:
                raise PackError(f'No entry has a shift "{spec.effect}".', one_of(spec.effect, shifts))
            effect = shifts[spec.effect]
            amounts["shift" if "shift" in self.targets else "value"] = show_shift(effect.shift)
            name, see = name or effect.name, effect.entry
        heading = self._heading(path, spec, name or "Modifiers", see)
        if depth and spec.becomes:
            raise PackError(
                '"becomes" cannot be in a group.', "List it by itself, before or after the group."
            )
        if bool(amounts) == bool(spec.modifiers):
            fix = f"Give it one of: {', '.join(self.targets)}."
            raise PackError("A modifier must change something, or be a group.", fix)
        if spec.modifiers:
            return self._group(path, spec, heading, depth)
        if spec.take != "all" or spec.min or spec.max:
            raise PackError(
                '"take", "min" and "max" belong to a group.', 'List its members under "modifiers".'
            )

        times = context.formula((*path, "each"), spec.each) if spec.each else None
        compiled: dict[str, Apply] = {}
        for target, text in amounts.items():
            if target not in self.targets:
                fix = f"Use one of: {', '.join(self.targets)}."
                raise PackError(f'This step has no "{target}" to change.', fix)
            if target == "step" and not self._order.results:
                raise PackError(
                    "There is no order to step the result along.", 'List the results under "order".'
                )
            amount = self._amount((*path, target), target, text)
            context.mark_use(target, text)
            label = name or (context.label(text) if text in context.scope.names else "Modifier")
            # The working shows a value that is written as 1R in the same way.
            shown_as = "shift" if target == "value" and read_shift(text) is not None else target
            compiled[target] = Modifier(heading._replace(name=label), shown_as, amount, times, spec.round)
        # A bare {die: modifier} needs no description: it only applies the input of that name.
        if name or spec.when or not all(text in context.scope.names for text in amounts.values()):
            self._list(
                name, heading, [self._in_words(target, text, spec) for target, text in amounts.items()]
            )
        return compiled

    def _group(self, path: KeyPath, spec: ModifierSpec, heading: Heading, depth: int) -> dict[str, Apply]:
        if depth >= MAX_GROUP_DEPTH:
            raise PackError(f"Groups may be nested {MAX_GROUP_DEPTH} deep.", "Flatten this one.")
        if spec.each or spec.round:
            raise PackError(
                '"each" and "round" belong to a single modifier.', "Move them to the group's members."
            )
        members: dict[str, list[Apply]] = {}
        for index, member in enumerate(spec.modifiers):
            with self._context.catching((*path, "modifiers", index)):
                compiled = self._compile((*path, "modifiers", index), member, heading.see, depth + 1)
                for target, apply in compiled.items():
                    members.setdefault(target, []).append(apply)
        groups: dict[str, Apply] = {}
        for target, applies in members.items():
            least, most = self._cap(path, "min", target, spec.min), self._cap(path, "max", target, spec.max)
            groups[target] = Group(heading, target, applies, spec.take, least, most)
        self._list_group(spec, heading)
        return groups

    def _amount(self, path: KeyPath, target: str, text: str) -> Amount:
        with self._context.catching(path):
            try:
                amount = self._parse_amount(target, text)
            except PackError as error:
                fix = f"{error.fix} Or write it like {_EXAMPLES.get(target, '+1 or -2')}."
                raise PackError(error.cause, fix) from None
            if amount is None:
                cause = f'"{text}" does not say whether to add or to multiply.'
                raise PackError(cause, f"Write it like {_EXAMPLES[target]}.")
            return amount
        return Amount("+", lambda state: 0)

    def _parse_amount(self, target: str, text: str) -> Amount | None:
        """Parses an amount. None for an ambiguous change of strength such as "2" (+2 or x2)."""
        scope, spelling = self._context.scope, normalize(text)
        shift = read_shift(text) if target in ("shift", "value") else None
        if shift is not None:
            return Amount("+", formula(str(shift), scope))
        scaling = _SCALING.fullmatch(spelling) if target in STRENGTHS else None
        if scaling:
            size = formula(scaling["by"] or scaling["times"], scope)
            return Amount("/", size) if scaling["operator"] == "/" else Amount("x", size)
        amount = Amount("+", formula(text, scope))
        clearly_adds = spelling.startswith(("+", "-")) or spelling.isidentifier()
        return amount if clearly_adds or target not in STRENGTHS else None

    def _cap(self, path: KeyPath, key: str, target: str, text: str | None) -> Amount | None:
        if text is None:
            return None
        size = read_shift(text) or read_number(text) or 0
        if (key == "max" and size < 0) or (key == "min" and size > 0):
            other_key, direction = ("min", "down") if key == "max" else ("max", "up")
            fix = f'To cap the way {direction}, write "{other_key}: {text}".'
            raise PackError(f'"{key}: {text}" would apply with no modifier at all.', fix)
        return self._amount((*path, key), "shift" if read_shift(text) else target, text)

    def _in_words(self, target: str, text: str, spec: ModifierSpec) -> str:
        """One effect, such as "die roll +1", "attack x1.5, rounded up" or "shift 1R each"."""
        amount, number, shift = self._with_labels(text), read_number(text), read_shift(text)
        if shift is not None or (number is not None and target == "shift"):
            target, amount = "shift", show_shift(shift or number or 0)
        elif number is not None:
            amount = signed(number)
        elif not (amount.startswith(("+", "-")) or _SCALING.fullmatch(normalize(text))):
            amount = f"+ {amount}"
        per_unit = " each" if spec.each else ""
        rounded = f", rounded {spec.round.replace('nearest', 'off')}" if spec.round else ""
        return f"{_TARGET_WORDS.get(target, target)} {amount}{per_unit}{rounded}".strip()

    def _with_labels(self, text: str) -> str:
        names = self._context.scope.names
        return re.sub(
            r"[^\W\d][\w.]*", lambda word: names[word[0]].label if word[0] in names else word[0], text
        )

    def _list_group(self, spec: ModifierSpec, heading: Heading) -> None:
        """Adds a line for a group, after its members' lines, if it caps them or takes only one."""
        limits = [f"only the {spec.take} counts"] if spec.take != "all" else []
        if spec.min or spec.max:
            limits.append(f"capped at {' and '.join(filter(None, (spec.min, spec.max)))}")
        if spec.when:
            limits.append(f"only if {heading.when.describe({})}")
        if limits:
            members = ", ".join(member.name for member in spec.modifiers if member.name)
            self._list(f"{spec.name or members or 'These'}, together", heading, limits)

    def _list(self, name: str | None, heading: Heading, effects: Sequence[str]) -> None:
        """Add a modifier to the printed list. An unnamed one is labelled by its condition."""
        if name is None:
            condition = heading.when.describe({})
            name = f"If {condition}" if condition else "Always"
        if self._side:
            name = f"{name}, for the {self._side}"
        line = ModifierLine(name, ", ".join(effects))
        self.modifiers.lines.append(line)
        self._context.modifier_lines.append(line)


def _count(specs: Sequence[ModifierSpec]) -> int:
    return sum(1 + _count(spec.modifiers) for spec in specs)


def _amounts(spec: ModifierSpec) -> dict[str, str]:
    """What a modifier changes, and by how much as written."""
    amounts = {target: getattr(spec, target) for target in TARGETS}
    return {target: text for target, text in amounts.items() if text is not None}
