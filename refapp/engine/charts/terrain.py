"""A terrain effects chart, read into what each terrain does in combat."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from refapp.engine.charts.effects import Effect, heading_meaning, heading_subject, is_no_effect, read_effects
from refapp.engine.charts.headings import FOOTNOTE_MARK, plain_mark, read_footnote
from refapp.engine.values import fold
from refapp.errors import PackError, one_of

__all__ = ["Effect", "Terrain", "TerrainChart", "read_effects", "read_terrain_chart"]

MAX_TERRAINS = 100
MAX_NAME_CHARS = 80
MAX_ALTERNATIVES = 8  # combat columns, each of which is read by itself too

_COMBAT_HEADING = re.compile(
    r"combat|attack|defen|\b(att|def|dr|drms?|tem|crt|die|dice|cover|shock|odds)\b|shift|fire|melee|assault"
    r"|barrage|bombard|\beffects? on\b",
    re.I,
)
_FALLBACK_HEADING = re.compile(r"effect|modifier", re.I)
_MOVEMENT_HEADING = re.compile(r"\bmov|\bmps?\b|cost|stack|supply|sight|\blos\b", re.I)
# Such a column holds nothing to calculate, but players need it at the end of a combat.
_REMINDER_HEADING = re.compile(r"retreat|advance|overrun|note|remark|comment|special|other", re.I)
_FOOTNOTE_MARK = re.compile(rf"(?<=[\w½.)]) ?({FOOTNOTE_MARK})(?=$|[,;.]| \()")
_SAME_AS = re.compile(r"(?:same as|as|as for|treat as|see) (.+?)\.?", re.I)
# A condition can be put to the player with the terrain's name, who then ticks it only if that holds.
_CONDITION = r"(?:only )?(?:if|when) [^;:.,()]{3,80}?"
_OF_AN_EFFECT = re.compile(
    r"(?<!\w)[x×+−–-] ?\d|\d ?[LR]\b|[←→]"
    r"|\b(?:otherwise|else|but|then|halve|double|triple|shift|add|subtract)",
    re.I,
)
_CONDITIONAL = re.compile(
    rf"(?P<effect>.+?),? \(?(?P<condition>{_CONDITION}|(?:across|through)(?: [\w-]+){{0,3}})\)?"
    r"(?:,? otherwise (?:no effect|none))?\.?",
    re.I,
)
_HEXSIDE = re.compile(r"\b(?:river|stream|creek|canal|wadi|bridge|ford|strait|hex-? ?side)", re.I)
_YES = ("yes", "y", "x", "✓", "✔")


@dataclass(frozen=True)
class Terrain:
    name: str
    cells: dict[str, str]  # its row as printed, by heading
    effects: tuple[Effect, ...]
    not_understood: tuple[str, ...]  # in the combat columns
    notes: tuple[str, ...]  # from the other columns that bear on combat
    entry: str | None = None  # the id of the entry that describes it
    condition: str = ""  # under which its effects apply, such as "if all attack across it"


@dataclass(frozen=True)
class TerrainChart:
    combat_columns: tuple[str, ...]  # empty if this does not look like a terrain chart
    terrains: tuple[Terrain, ...]
    # Where the columns are alternatives, such as Fire and Melee: the terrains as each column gives them.
    by_column: Mapping[str, tuple[Terrain, ...]] = field(default_factory=dict)

    def columns_named_by(self, title: str) -> list[str]:
        title_words = set(re.findall(r"\w+", title.casefold()))
        return [column for column in self.combat_columns if set() < heading_subject(column) <= title_words]

    def for_combat(self, title: str) -> tuple[Terrain, ...]:
        """The terrains, with the effects of the one alternative column that a combat's title names."""
        plain = [column for column in self.by_column if not heading_subject(column)]  # "Combat effect"
        named = [column for column in self.columns_named_by(title) if column in self.by_column] or plain
        if len(named) != 1:
            return self.terrains
        pairs = zip(self.by_column[named[0]], self.terrains, strict=True)
        return tuple(replace(terrain, entry=linked.entry) for terrain, linked in pairs)

    @property
    def not_calculated(self) -> list[str]:
        """What a plain combat can only remind of. Empty where it is not clear which column that takes."""
        terrains = self.for_combat("")
        if self.by_column and terrains is self.terrains:
            return []
        return [f"{terrain.name} ({text})" for terrain in terrains for text in terrain.not_understood]


def read_terrain_chart(
    rows: Sequence[Sequence[str]], combat: Sequence[str] = (), footnotes: Sequence[str] = ()
) -> TerrainChart:
    """Read a table whose first row holds the headings, and whose first column the names.

    `combat` names the columns to calculate with. By default they are recognised by their headings or cells.
    """
    headings = _distinct([" ".join(heading.split()) for heading in rows[0][1:]]) if rows else []
    body = [row for row in rows[1:] if row and row[0].strip()]
    if len(body) > MAX_TERRAINS:
        raise PackError(f"A terrain chart may have {MAX_TERRAINS} rows.", "Split it into several.")
    cells = [dict(zip(headings, (cell.strip() for cell in row[1:]), strict=False)) for row in body]
    combat_columns = _named(headings, combat) if combat else _recognised(headings, cells)
    printed_names = [" ".join(row[0].split())[:MAX_NAME_CHARS].strip() for row in body]
    names = _distinct([_FOOTNOTE_MARK.sub("", name) for name in printed_names])
    reader = _RowReader(
        dict(zip(map(fold, names), cells, strict=True)),
        dict(filter(None, map(read_footnote, footnotes))),
    )

    def terrains(shown: Sequence[str], calculated: Sequence[str]) -> tuple[Terrain, ...]:
        pairs = zip(names, printed_names, strict=True)
        return tuple(reader.terrain(name, printed, shown, calculated) for name, printed in pairs)

    if combat or _are_compatible(combat_columns):
        return TerrainChart(tuple(combat_columns), terrains(combat_columns, combat_columns))
    by_column = {column: terrains([column], [column]) for column in combat_columns[:MAX_ALTERNATIVES]}
    return TerrainChart(tuple(combat_columns), terrains(combat_columns, []), by_column)


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    distinct: dict[str, str] = {}
    for name in names:
        numbered, number = name, 1
        while fold(numbered) in distinct:
            number += 1
            numbered = f"{name} ({number})"
        distinct[fold(numbered)] = numbered
    return list(distinct.values())


def _named(headings: Sequence[str], wanted: Sequence[str]) -> list[str]:
    by_key = {fold(heading): heading for heading in headings}
    for name in wanted:
        if fold(name) not in by_key:
            raise PackError(f'The terrain chart has no column "{name}".', one_of(name, headings))
    return list(dict.fromkeys(by_key[fold(name)] for name in wanted))


def _recognised(headings: Sequence[str], rows: Sequence[Mapping[str, str]]) -> list[str]:
    possible = [
        heading
        for heading in headings
        if not (_MOVEMENT_HEADING.search(heading) or _is_for_reminders(heading))
    ]
    sure = [
        heading for heading in possible if _COMBAT_HEADING.search(heading) or _holds_effects(heading, rows)
    ]
    return sure or list(filter(_FALLBACK_HEADING.search, possible))


def _holds_effects(heading: str, rows: Sequence[Mapping[str, str]]) -> bool:
    """Whether most of a column's cells are effects on combat by their own words. "x2" may be a cost."""
    texts = [row[heading] for row in rows if not is_no_effect(row.get(heading, ""))]
    sure = [
        text for text in texts if any(one.side or one.kind != "strength" for one in read_effects(text)[0])
    ]
    return len(sure) * 2 > len(texts)


def _is_for_reminders(heading: str) -> bool:
    """Whether it is a heading such as "Retreat" or "Notes", and not "Combat effects and notes"."""
    if re.search(r"retreat|advance|allowed|\?$", heading, re.I):
        return True
    is_about_something = _COMBAT_HEADING.search(heading) or _MOVEMENT_HEADING.search(heading)
    return bool(_REMINDER_HEADING.search(heading)) and not is_about_something


def _are_compatible(columns: Sequence[str]) -> bool:
    """Whether the columns surely apply together. "Shift" and "DRM" do, but "Fire" and "Melee" do not."""
    meanings = [heading_meaning(column) for column in columns]
    return len(columns) < 2 or (None not in meanings and len(set(meanings)) == len(meanings))


def _lacks_direction(effect: Effect) -> bool:
    """Terrain seldom helps an attack, so "+1" under "Shift" may well be a column in the defender's favour."""
    return effect.kind == "shift" and effect.side is None and effect.text.startswith("+")


def _read_cell(cell: str, heading: str) -> tuple[list[Effect], list[str], str]:
    """Its effects, the parts that were not understood, and the condition under which the effects apply."""
    text = _FOOTNOTE_MARK.sub("", cell)
    first, _, rest = text.partition(";")
    conditional = _CONDITIONAL.fullmatch(first.strip())
    effects, unknown = read_effects(conditional["effect"] if conditional else text, heading)
    if not effects or any(map(_lacks_direction, effects)):
        return [], [cell] if unknown or effects or conditional else [], ""
    if not conditional:
        return effects, unknown, ""
    # After two effects, a condition may be the last one's alone. And it may hold an effect of its own.
    if unknown or len(effects) > 1 or _OF_AN_EFFECT.search(conditional["condition"]):
        return [], [cell], ""
    return effects, [rest.strip()] if rest.strip() else [], conditional["condition"]


def _unspoken_condition(name: str, effects: Sequence[Effect], notes: Sequence[str]) -> str:
    """One from a footnote. And the whole attack can be halved at a river only if all of it crosses."""
    for note in notes:
        if re.fullmatch(_CONDITION, note, re.I) and not _OF_AN_EFFECT.search(note):
            return note[0].lower() + note[1:]
    weakens_attack = any(effect.kind == "strength" and effect.side == "attacker" for effect in effects)
    return "if all attack across it" if weakens_attack and _HEXSIDE.search(name) else ""


@dataclass(frozen=True)
class _RowReader:
    rows: Mapping[str, dict[str, str]]  # by the folded name, and then by heading
    footnotes: Mapping[str, str]  # by their marks

    def terrain(self, name: str, printed: str, shown: Sequence[str], calculated: Sequence[str]) -> Terrain:
        """`shown` are the combat columns, and `calculated` those of them that count."""
        cells = self.rows[fold(name)]
        effects: list[Effect] = []
        not_understood: list[str] = []
        notes, condition = self._footnotes(printed), ""
        for heading in cells:
            cell = self._resolved(cells[heading], heading)
            if is_no_effect(cell):
                continue
            if heading in calculated:
                understood, unknown, its_condition = _read_cell(cell, heading)
                condition = condition or its_condition
                effects += understood
                not_understood += [f"{heading} {part}" if len(shown) > 1 else part for part in unknown]
                notes += self._footnotes(cell)
            elif heading in shown:
                not_understood.append(f"{heading} {cell}")
            elif _is_for_reminders(heading):
                notes.append(heading.rstrip("?") if cell.casefold() in _YES else f"{heading}: {cell}")
        if effects and not condition:
            condition = _unspoken_condition(name, effects, notes)
        return Terrain(name, cells, tuple(effects), tuple(not_understood), tuple(notes), condition=condition)

    def _resolved(self, cell: str, heading: str) -> str:
        """For "Same as River", what the river's cell says."""
        same = _SAME_AS.fullmatch(cell)
        return self.rows.get(fold(same[1]), {}).get(heading, cell) if same else cell

    def _footnotes(self, text: str) -> list[str]:
        marks = [plain_mark(mark) for mark in _FOOTNOTE_MARK.findall(text)]
        return [self.footnotes.get(mark, f'see the footnote to "{text}"').rstrip(".") for mark in marks]
