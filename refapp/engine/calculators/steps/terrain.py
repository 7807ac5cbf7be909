"""Turns a terrain chart into a step's modifiers, and into reminders of what those cannot express."""

from collections.abc import Sequence

from refapp.engine.calculators.schema import ModifierSpec, ReminderSpec, TerrainSpec
from refapp.engine.calculators.steps.context import Context
from refapp.engine.calculators.steps.modifier_compiler import ModifierCompiler
from refapp.engine.calculators.steps.reminders import compile_reminder
from refapp.engine.calculators.trace import Trace
from refapp.engine.charts.effects import CombatSide, Effect
from refapp.engine.charts.terrain import Terrain
from refapp.engine.values import State, fold, read_number
from refapp.errors import KeyPath, PackError, one_of

TERRAIN_INPUT = "terrain"


def add_terrain(
    compiler: ModifierCompiler, context: Context, path: KeyPath, spec: TerrainSpec, firing: CombatSide | None
) -> None:
    """Add a modifier for each effect of each terrain. `firing` is the side that rolls, where both do."""
    members, with_effects = [], set()
    for choice, terrain in _terrains(context, spec).items():
        when = ({TERRAIN_INPUT: (choice,)},)
        # Effects on neither side's fire are listed once, with the attacker's.
        by_hand = [] if firing == "defender" else list(terrain.not_understood)
        notes = () if firing == "defender" else terrain.notes
        for effect in terrain.effects:
            target = _target(effect, compiler.targets, firing)
            if target and (compiler.columns_rise or not effect.is_by_odds):
                with_effects.add(choice)
                name = f"{terrain.name} {terrain.condition}".strip()
                keys = {"name": name, "when": when, "see": terrain.entry, target: effect.amount}
                members.append(ModifierSpec.model_validate(keys))
            elif firing in (None, effect.side or "attacker"):
                by_hand.append(effect.text)
        reminders = [*(f"{text} (not calculated)" for text in by_hand), *notes]
        if reminders:
            text = f"{terrain.name}: {'; '.join(reminders).rstrip('.')}.".replace("{", "(").replace("}", ")")
            compile_reminder(context, path, ReminderSpec(text=text, when=when, see=terrain.entry))
    if spec.take == "unknown":
        _doubt_several(context, with_effects, spec.doubt or "The rules may count only one.")
    elif members and spec.take != "all":
        members = [ModifierSpec(name="Terrain", see=spec.chart, take=spec.take, modifiers=tuple(members))]
    compiler.add(context, path, members, firing)


def _doubt_several(context: Context, with_effects: set[str], remark: str) -> None:
    ticked = context.scope.find(TERRAIN_INPUT)

    def doubt(state: State, trace: Trace) -> None:
        if len(with_effects.intersection(ticked.get(state) or ())) > 1:
            trace.doubt(f"The effects of these terrains were all counted. {remark}")

    if ticked.is_list and len(with_effects) > 1:
        context.output.assumed.add("take")
        context.emit(doubt)


def _terrains(context: Context, spec: TerrainSpec) -> dict[str, Terrain]:
    """The terrain behind each choice of the input, which the author may have narrowed to a few."""
    charts = context.game.terrain_charts
    if spec.chart not in charts:
        fix = one_of(spec.chart, charts) if charts else 'Give its entry the detail "terrain_chart: yes".'
        raise PackError(f'There is no terrain chart "{spec.chart}".', fix)
    by_key = {fold(terrain.name): terrain for terrain in charts[spec.chart].for_combat(context.spec.title)}
    choices = context.scope.find(TERRAIN_INPUT).choices
    if not choices:
        raise PackError('The input "terrain" must be a choice.', 'Give it the type "choice" or "choices".')
    for choice in choices:
        if fold(choice) not in by_key:
            names = [terrain.name for terrain in by_key.values()]
            raise PackError(f'The terrain chart has no "{choice}".', one_of(choice, names))
    return {choice: by_key[fold(choice)] for choice in choices}


def _target(effect: Effect, targets: Sequence[str], firing: CombatSide | None) -> str | None:
    """What an effect changes on this roll. None if it is the other side's, or if that is not certain."""
    roller = firing or "attacker"
    compares_strengths = "defense" in targets
    if effect.kind == "strength":
        side = effect.side
        if side is None and compares_strengths and _is_increase(effect.amount):
            side = "defender"  # a bare "x2" in a terrain chart
        if compares_strengths and side:
            return "attack" if side == roller else "defense"
        return "value" if side == roller and "value" in targets else None
    if effect.kind not in targets:
        return None
    if (effect.side or "attacker") == roller:
        return effect.kind
    # With one roll for both sides, "Def 1L" can only be a shift in the defender's favour.
    favours_defender = effect.kind == "shift" and effect.amount.endswith("L")
    return "shift" if favours_defender and compares_strengths and firing is None else None


def _is_increase(amount: str) -> bool:
    return amount.startswith("x") and (read_number(amount[1:]) or 0) > 1
