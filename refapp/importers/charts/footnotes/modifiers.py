"""One line of a list of modifiers, read into its effect and its condition."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refapp.engine.charts.effects import Effect, read_effects
from refapp.importers.charts import words

MAX_LINE_CHARS = 400
MAX_LABEL_CHARS = 160  # a longer condition is a rule to read, and no tick box
MAX_EFFECT_WORDS = 10  # "the attacker shifts the odds two columns to the left"

_AMOUNT = r"[-+−–] ?\d+|\d ?[LR]|[LR]\d|[x×] ?[\d.½/]+"
_AMOUNT_IN_TEXT = re.compile(
    r"(?<![\w/-])(?:[-+−–±]\d+|\d[LR]|[x×] ?\d)\b|\bmax(?:imum)?\b| [-+]\(?\?"
    r"|\bshift(?:s|ed)? (?:\w+ ){0,4}(?:left|right)"
    r"|\b(?:add|subtract)s? (?:\d|one|two|three)|\b(?:halved|doubled|tripled)\b",
    re.IGNORECASE,
)
_RULE_OF_THE_LIST = re.compile(
    r"cumulative|\bdrms?\b|\bmodifiers?\b|\b(?:add|subtract|halve|double|triple|shift)s?\b|^[-+±][ x?]"
    r"|\b(?:modified to|unmodified)\b"
    r"|\bnatural\b|\broll again\b|\bre-?roll|\bround\w* .{0,30}\b(?:nearest|up)\b",
    re.IGNORECASE,
)
# With no punctuation between effect and condition, the effect must begin or end with one of these.
_EFFECT_EDGE = re.compile(
    rf"\(?(?:{_AMOUNT}|drms?|dr|die|dice|rolls?|dieroll|col(?:umn)?s?|shifts?|left|right|strength|factors?"
    r"|doubled|tripled|halved|add|subtract)[).,:]*",
    re.IGNORECASE,
)
_SETS_OFF = re.compile(r"\t|: |(?<=^[-+−–]\d):| [–—=] | - (?!\d)| ?(?:\. ?){3,}")
_REPEATED_NUMBER = re.compile(r"\b(one|two|three|four) \([-+−–]?\d\)", re.IGNORECASE)
_SPACED_SIGN = re.compile(r"^([×x+]) (?=\d)")
_JOINS_THE_NEXT = re.compile(r"[,;]? (?:and|or)$|[,;]$")
_APPLY = re.compile(r"^(?:apply|add) (?:an? )?([-+−–]\d+) (?:modifier )?(?=if|when|for)", re.IGNORECASE)
_LEAD_IN = re.compile(r"^(?:if|when|for)\b ?(?:the )?", re.IGNORECASE)
_PER_ITEM = re.compile(r"^(?:per|(?:for )?each) (?![\d]|two|three|four|five|full)", re.IGNORECASE)
_UNFINISHED = re.compile(r" (?:an?|the|of|by|to|with|and|or|is|are|gets?|receives?|apply)$")
_VARIABLE = re.compile(
    r"(?:\+|(?P<sign>[-+])\(?[?#X]\)?) (?P<name>[A-Za-z][A-Za-z'’ -]{3,50})"
)  # "+ Leader's rating"
_COUNTED = re.compile(r"\b(?:per|each|every)\b", re.IGNORECASE)
# What follows an amount and belongs to it, as in "+1 to the defender" or "+1 or +2".
_REST_OF_AN_EFFECT = re.compile(r"(?:to|from|or|and)\b|[\d/]{1,3}(?: \(|$)", re.IGNORECASE)
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:rows?|lines?|results?|loss(?:es)?|cost|vps?) (?:shifts|adjust|modif)", re.IGNORECASE
)
_PLAIN_HEADING_WORDS = re.compile(
    r"\b(?:die|dice|dr|rolls?|dieroll|columns?|odds|strength|combat|battle|crt|table|the|to|and|other|general"
    r"|possible|modifiers?|mod'?s|drm'?s?|shifts?|adjustments|modifications|conditions?|situation|causes?|reasons?|effects?"
    r"|both|all)\b|\(.*\)|[\t/#*:&.]|(?<=die)-",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Headings:
    """What stands above a line of a list."""

    of_list: str = ""  # "Die roll modifiers"
    of_group: str = ""  # "Attacker"

    @property
    def scope(self) -> str:
        """What they say of who or when, such as "Defender" in "Defender DRMs"."""
        parts = [_PLAIN_HEADING_WORDS.sub(" ", text) for text in (self.of_list, self.of_group)]
        scope = " ".join(" ".join(parts).split())
        return scope.capitalize() if scope.isupper() else scope


@dataclass(frozen=True)
class PrintedModifier:
    name: str
    effects: Sequence[Effect]
    line: str
    scope: str = ""  # from its headings
    is_counted: bool = False  # it applies once for each of something
    is_assumed: bool = False  # nothing says that its number changes the roll
    mark: str = ""  # of the footnote that it is in


def is_amount(text: str) -> bool:
    return bool(re.fullmatch(_AMOUNT, text))


def speaks_of_modifying(text: str) -> bool:
    return bool(_AMOUNT_IN_TEXT.search(text) or _RULE_OF_THE_LIST.search(text))


def read_modifier(line: str, headings: Headings) -> PrintedModifier | None:
    if len(line) > MAX_LINE_CHARS:
        return None
    line = _JOINS_THE_NEXT.sub("", line.removesuffix("."))
    line = _APPLY.sub(r"\1 ", line)
    effects, unknown = read_effects(line)
    if effects and not unknown and "\t" not in line and not headings.of_list:
        return None  # "-2 to the roll" has its condition in another sentence
    if (variable := _VARIABLE.fullmatch(line)) and headings.of_list:  # the player types its size
        effects, is_assumed = _effects(f"{variable['sign'] or '+'}1", headings)
        if effects and not is_assumed and not _AMOUNT_IN_TEXT.search(variable["name"]):
            return PrintedModifier(variable["name"], effects, line, headings.scope, is_counted=True)
    for effect_text, condition in _ways_to_split(_SPACED_SIGN.sub(r"\1", _REPEATED_NUMBER.sub(r"\1", line))):
        effects, is_assumed = _effects(effect_text, headings)
        if not effects:
            continue
        is_counted = bool(_PER_ITEM.match(condition))
        name = _PER_ITEM.sub("", condition) if is_counted else _LEAD_IN.sub("", condition)
        # A second amount, a cap or "per two guns" would make a plain tick box wrong.
        if _AMOUNT_IN_TEXT.search(name) or _COUNTED.search(name) or _REST_OF_AN_EFFECT.match(condition):
            return None
        if _UNFINISHED.search(name) or re.search(r"\b(?:add|subtract)s?\b", name):
            return None
        if (
            ";" in name
            or name.count("(") != name.count(")")
            or len(name) > MAX_LABEL_CHARS
            or not re.search(r"[^\W\d]{2}|\d{4}|\d[-:]\d", name)
        ):
            return None
        name = re.sub(r"^[\"“”•·] ", "", name)  # a misread bullet
        name = name[0].upper() + name[1:]
        printed = line.replace("\t", " ")
        return PrintedModifier(name, effects, printed, headings.scope, is_counted, is_assumed)
    return None


def _effects(text: str, headings: Headings) -> tuple[list[Effect], bool]:
    """The effects if every word is understood, and whether a bare number was taken to change the roll."""
    if _OF_SOMETHING_ELSE.search(headings.of_list):
        return [], False
    kinds = " ".join(_PLAIN_HEADING_WORDS.findall(re.sub(r"\((?!DRM).*\)", "", headings.of_list)))
    effects, unknown = read_effects(text, kinds)
    is_assumed = not effects and bool(re.fullmatch(r"[-+−–] ?\d+", text))
    if is_assumed:
        effects, unknown = read_effects(text, "DRM")
    if any(effect.kind == "strength" and not effect.side for effect in effects):
        effects, unknown = read_effects(text, f"{kinds} {headings.scope}")  # "x2" under "Defender"
    return ([] if unknown else effects), is_assumed


def _ways_to_split(line: str) -> Iterator[tuple[str, str]]:
    """Each possible effect with the rest of the line, the surest first."""
    parts = _SETS_OFF.split(line, maxsplit=1)
    if len(parts) == 2:
        yield parts[1].strip(), parts[0].strip()
        yield parts[0].strip(), parts[1].strip()
    if words.is_condition(line) and ", " in line:
        condition, _, effect = line.rpartition(", ")
        yield effect, condition
    tokens = line.split()
    for size in range(min(MAX_EFFECT_WORDS, len(tokens) - 1), 0, -1):
        if _EFFECT_EDGE.fullmatch(tokens[size - 1]):
            yield " ".join(tokens[:size]).strip(":,"), " ".join(tokens[size:]).lstrip("-–— ")
        if _EFFECT_EDGE.fullmatch(tokens[-size]):
            yield " ".join(tokens[-size:]).strip("()"), " ".join(tokens[:-size]).rstrip(":,-–— ")
