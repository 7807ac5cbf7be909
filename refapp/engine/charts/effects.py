"""Reads combat effects as a player aid prints them: "Att 1L, Def 1R", "x2", "-2 DRM", "Defender doubled".

Only text whose every word is known counts. The rest is handed back, since a guess could give a wrong result.
"""

import re
from typing import Literal, NamedTuple

from refapp.engine.values import normalize, read_number, show, show_shift, signed

CombatSide = Literal["attacker", "defender"]
EffectKind = Literal["shift", "die", "strength"]

MAX_EFFECT_CHARS = 500


class Effect(NamedTuple):
    side: CombatSide | None  # None where the text does not say
    kind: EffectKind
    amount: str  # as a modifier is written: 1L, -2, x2, /2
    text: str = ""  # as printed
    is_by_odds: bool = False  # a shift to worse or better odds, written as if the better were on the right


_SIDES: dict[CombatSide, str] = {
    "attacker": "att atk attk attack attacks attacker attackers attacking offense offence offensive",
    "defender": "def defense defence defender defenders defending defensive",
}
_KINDS: dict[EffectKind, str] = {
    "shift": "col cols column columns shift shifts shifted odds cs",
    "die": "drm drms dr die dice dieroll roll rolls",
    "strength": "strength strengths str factor factors cf cv sp firepower fp multiplier point points",
}
_FILLERS = (
    "a an the to from for of on by is are gets receives suffers occupying unit units combat effect effects"
    " terrain modifier modifiers mod mods crt fire your his their also result total"
    " value adjustment adjustments"
)
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_MULTIPLIER_WORDS = {
    **dict.fromkeys(("double", "doubles", "doubled"), "x2"),
    **dict.fromkeys(("triple", "triples", "tripled", "trebled"), "x3"),
    **dict.fromkeys(("half", "halve", "halves", "halved"), "/2"),
    "quadrupled": "x4",
    "quartered": "/4",
}
_NO_EFFECT = re.compile(
    r"|-+|[•·]|\+?0|no|none|nil|ne|n[./]e|normal|no (combat |additional )?effects?( on combat)?"
    r"|no change|[x*] ?1"
    # The player ticks that other terrain too.
    r"|ot|oti[hs]|((same as|as per|as|per|use|see|depends on) )?(the )?"
    r"(other terrain|terrain(?= in)|(?<=per )terrain)( in (the )?\w+)?(, if any)?"
)
# In a terrain chart this says no more than the row does.
_IN_THIS_HEX = re.compile(r" (?:in|into) (?:the |this |such )?(?:hex|space|area|terrain)\b", re.IGNORECASE)

_RULE_NUMBER = re.compile(r" [(\[](?:[Ss]ee |[Rr]ule |[Cc]ase )*\d+\.\d[\d.]*[a-z]?[)\]]")
_SIDE_LETTER = re.compile(r"\b([AD]):? ?(?=[x×½]|\d ?[LR]\b|[-+−–]\d)")  # "A x½, D x2"
_FACTORS = {"AF": "attack strength", "DF": "defense strength"}
_IN_FAVOUR = re.compile(
    r"\b(?:in (?:the )?(?:favou?r of (?:the )?(?P<of>att|def)\w+|(?P<whose>att|def)[\w'’]+ favou?r))",
    re.IGNORECASE,
)
_ARROWS = str.maketrans("⬅⇐⇦◄◀🡄➡⇒⇨►▶🡆", "←←←←←←→→→→→→", "\ufe0f")
_CLAUSE_END = re.compile(r"[;,](?!\d)|\.(?: |$)| and | & | / ", re.IGNORECASE)
_NEXT_SIDE = re.compile(r" (?=(?:att|def|offen))", re.IGNORECASE)
_ABBREVIATION = re.compile(r"\b(att|atk|def|col|str)\.", re.IGNORECASE)
# A clause like this may limit the others in its cell, as in "x2, if all attack across the river".
_QUALIFIER = re.compile(
    r"^\(?(if|when|while|unless|only|except|vs|versus|against|for|in|or|but|not|with|during)\b"
    r"|\b(instead|otherwise|else)\b|:",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"[+-]? ?\d+(?:\.\d+| \d/\d|/\d)?|[a-z]+|[^\s:()]")
_SIZE = r"(\d+(?:\.\d+| \d/\d|/\d)?)"


class _Words(NamedTuple):
    """What the words of a clause or a heading say."""

    sides: set[CombatSide]
    kinds: set[EffectKind]
    rest: str  # the remaining words, less fillers; in a clause, the amount
    is_multiplier: bool  # so that a bare number under this heading multiplies


def _sort_words(text: str) -> _Words:
    plain = re.sub(r"['’]s?\b", "", normalize(text.translate(_ARROWS)).casefold()).replace("'", "")
    sides: set[CombatSide] = set()
    kinds: set[EffectKind] = set()
    rest = []
    for token in _TOKEN.findall(plain):
        side = [side for side, words in _SIDES.items() if token in words.split()]
        kind = [kind for kind, words in _KINDS.items() if token in words.split()]
        sides.update(side)
        kinds.update(kind)
        if not (side or kind or token in _FILLERS.split()):
            rest.append(_NUMBER_WORDS.get(token, token.strip()))
    return _Words(sides, kinds, " ".join(rest), "multiplier" in plain)


def heading_meaning(heading: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """The side and the kind of effect that a heading names. None if it says more, as "Armor DRM" does."""
    words = _sort_words(heading)
    return (
        None if words.rest not in ("", "left", "right") else (frozenset(words.sides), frozenset(words.kinds))
    )


def heading_subject(heading: str) -> set[str]:
    """The words that tell a column from its neighbours: "melee" in "Melee DRM", or "fire"."""
    return {*_sort_words(heading).rest.split(), *re.findall(r"\bfire\b", heading.casefold())} - {"-", "/"}


def is_no_effect(text: str) -> bool:
    return bool(_NO_EFFECT.fullmatch(normalize(_RULE_NUMBER.sub("", text)).casefold().removesuffix(".")))


def read_effects(text: str, heading: str = "") -> tuple[list[Effect], list[str]]:
    """The effects in a cell, and the parts of it that were not understood.

    The column's heading may supply what the cell leaves out: under "DRM", "-1" is a die modifier.
    """
    if len(text) > MAX_EFFECT_CHARS:
        return [], [text]
    context = _sort_words(heading[:MAX_EFFECT_CHARS])
    effects: list[Effect] = []
    unknown: list[str] = []
    for clause in _clauses(_with_sides_spelled_out(_RULE_NUMBER.sub("", text))):
        effect = _read_clause(clause, context)
        if effect is None:
            unknown.append(clause)
            continue
        # In "Def 1R, +1 DRM" the defender is still the one who rolls.
        if effect.side is None and effects and effects[-1].kind != "strength":
            effect = effect._replace(side=effects[-1].side)
        effects.append(effect)
    # Two shifts for one side are alternatives, as under "Improved / Fortified".
    are_alternatives = len({(effect.side or "attacker", effect.kind) for effect in effects}) < len(effects)
    if (not effects and unknown) or are_alternatives or any(map(_QUALIFIER.search, unknown)):
        return [], [text.strip()]
    return effects, unknown


def _with_sides_spelled_out(text: str) -> str:
    text = re.sub(r"\b[AD]F\b", lambda letters: _FACTORS[letters[0]], text)
    return _SIDE_LETTER.sub(lambda letter: "Att " if letter[1] == "A" else "Def ", text)


def _clauses(text: str) -> list[str]:
    clauses = []
    for clause in _CLAUSE_END.split(_ABBREVIATION.sub(r"\1", _IN_THIS_HEX.sub("", " ".join(text.split())))):
        starts_with_side = re.match(r"\s*(att|def|offen)", clause, re.IGNORECASE)
        parts = _NEXT_SIDE.split(clause.strip()) if starts_with_side else [clause]
        # "Att 1L Def 1R" and "Att 1L Defender fires first" are two clauses. "Def x2 against attacks" is one.
        are_apart = re.search(r"\d", parts[0]) and all(re.search(r"^[A-Z]|\d", part) for part in parts)
        clauses += parts if are_apart else [clause]
    return [clause.strip() for clause in clauses if not is_no_effect(clause)]


def _read_clause(clause: str, heading: _Words) -> Effect | None:
    if favour := _IN_FAVOUR.search(clause):
        return _shift_in_favour(clause, favour)
    words = _sort_words(clause)
    sides, kinds = words.sides or heading.sides, words.kinds or heading.kinds
    if len(sides) > 1:
        return None
    side = next(iter(sides), None)
    shift = _shift(words.rest) or _shift(f"{words.rest} {heading.rest}")  # "2" under "Shifts left"
    multiplier, number = _multiplier(words.rest, side), _signed_number(words.rest)
    if heading.is_multiplier and side:
        multiplier = multiplier or _multiplier(f"x {words.rest}", side)
    if shift and words.kinds <= {"shift"}:
        return Effect(side, "shift", shift, clause)
    if multiplier and words.kinds <= {"strength"} and kinds != {"die"}:
        return Effect(side, "strength", multiplier, clause)
    if number is None or len(kinds) != 1:  # a bare "-1" could be a shift, a die modifier or a strength
        return None
    (kind,) = kinds
    if re.search(r"\d di(?:e|ce)\b(?![ -]?(?:roll|mod))", clause, re.IGNORECASE):  # one more die to throw
        return None
    if kind == "strength" and re.search(r"\bunits?\b", clause, re.IGNORECASE):  # it may count for each
        return None
    if kind == "shift" and (side == "defender" or heading.rest in ("left", "right")):  # in whose favour?
        return None
    if kind == "shift":
        return Effect(side, kind, show_shift(number), clause, is_by_odds=True)
    return Effect(side, kind, signed(number), clause)


def _shift_in_favour(clause: str, favour: re.Match[str]) -> Effect | None:
    words = _sort_words(clause.replace(favour[0], ""))
    if words.sides or words.kinds != {"shift"} or not re.fullmatch("[1-9]", words.rest):
        return None
    is_for_defender = (favour["of"] or favour["whose"]).lower() == "def"
    return Effect(None, "shift", f"{words.rest}{'L' if is_for_defender else 'R'}", clause, is_by_odds=True)


def _shift(text: str) -> str | None:
    if re.fullmatch(r"←( ←)+|→( →)+", text):  # an arrow for each column
        text = f"{len(text.split())} {text[0]}"
    match = re.fullmatch(r"(\d) (l|r|left|right|←|→)|(l|r|left|right|←|→) (\d)", text)
    if not match:
        return None
    is_left = (match[2] or match[3])[0] in "l←"
    return f"{match[1] or match[4]}{'L' if is_left else 'R'}"


def _multiplier(text: str, side: CombatSide | None) -> str | None:
    if text in _MULTIPLIER_WORDS:
        return _MULTIPLIER_WORDS[text]
    if match := re.fullmatch(r"/ ([1-9])", text):
        return f"/{match[1]}"
    match = re.fullmatch(rf"[x*] {_SIZE}|{_SIZE} [x*]", text) or (side and re.fullmatch(r"(\d/\d)", text))
    size = read_number(match[match.lastindex or 1]) if match else None
    if not size:
        return None
    return f"/{size.denominator}" if size.numerator == 1 and size < 1 else f"x{show(size)}"


def _signed_number(text: str) -> int | None:
    match = re.fullmatch(
        r"(?:(?P<gain>\+|adds?|plus|increased?)|-|subtracts?|minus|reduce[sd]?|decreased?) ?(\d{1,3})", text
    )
    if not match:
        return None
    return int(match[2]) if match["gain"] else -int(match[2])
