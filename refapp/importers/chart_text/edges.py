"""Sentences on what lies beyond a chart's columns or rows, such as "Odds below 1-3 are not allowed"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from refapp.engine.charts.effects import read_effects
from refapp.engine.charts.headings import read_ratio
from refapp.engine.values import DASHES, Number, normalize

_CLAUSE_END = re.compile(r"(?<=[.;])\s+|(?<=[.;][\"”])\s+")
_BULLET = re.compile(r"^(?:•|\*+|\(?\d[.):]?)[ \t](?=[A-Z])")
_NUMBERS = (
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
_IN_WORDS = re.compile(rf"\b(?:{'|'.join(_NUMBERS)})\b", re.IGNORECASE)
_HEADING = r"[-+]?\d[\d:.+%-]*?(?: to \d)?"
_BEYOND = re.compile(
    r"(?:\b(?:(?P<below>(?:less|lower|worse) than|below|under)"
    r"|(?:greater|higher|better|more) than|above|over) "
    rf"|(?:(?P<less><)|>) ?)(?P<heading>{_HEADING})(?P<rest>[:,]?(?: (?!to \d).*)?)$",
    re.IGNORECASE,
)
_OR_BEYOND = re.compile(
    rf"(?<![\w:-])(?P<heading>{_HEADING}) (?:or|and) (?:(?P<below>less|lower|worse|below)|more|higher|better"
    r"|greater|above)\b",
    re.IGNORECASE,
)
_OF_COLUMNS = re.compile(
    r"(?:(?:notes?:|\W|treat|resolve|all|any|an?|and|the|at|of|with|combats?|final|odds|attacks?|those|made"
    r"|executed|conducted|resolved|ratios?|differentials?) )*",
    re.IGNORECASE,
)
_NO_ATTACK = re.compile(
    r"(?:no (?:attacks?|combat)(?: (?:may|can) be made| (?:is|are))?(?: allowed| permitted)?"
    r"|(?:attacks?|units) (?:may not|cannot) (?:be made|attack)|attacks are (?:not allowed|prohibited))"
    r"(?: (?:at|with|odds|of))* ",
    re.IGNORECASE,
)
_LEADS_TO_OUTCOME = re.compile(
    r"[:,]?(?: (?:odds|is|are|as|an?|at|in|on|the|=|ha(?:s|ve)"
    r"|treated|considered|resolved|counts?|uses?|results?"
    r"|automatic(?:ally)?))* ",
    re.IGNORECASE,
)
_ROLL_BEYOND = re.compile(
    r"(?:(?P<below>(?:less|lower) than|below)|(?:more|greater|higher) than|above) (?P<roll>-?\d+)"
    r"(?:(?: (?:is|are|has|have|counts?|equals?|treated|considered|as|an?))+ (?P<outcome>-?\d+|no effect))?"
)
# All that such a sentence may say besides. Any other word may be a condition.
_OF_ROLLS = re.compile(
    r"(?:\W|\b(?:an?|all|any|the|die|dice|rolls?|results?|modified|adjusted|final|net|to|of|treat|and|or"
    r"|may|can|be|(?P<never>never|not|cannot))\b)*"
)
_FORBIDDEN = re.compile(
    r"not (?:allowed|permitted|possible)|prohibited|forbidden|(?:may not|cannot) be made", re.IGNORECASE
)


@dataclass
class Statements:
    """What some sentences say of a chart's rounding and edges, by the keys of its calculator."""

    keys: dict[str, object] = field(default_factory=dict)
    understood: list[str] = field(default_factory=list)
    unclear: dict[str, str] = field(default_factory=dict)

    def add(self, key: str, value: object, sentence: str) -> bool:
        """Whether it was understood. With no value, or against an earlier sentence, it is not."""
        if value is None or self.keys.get(key, value) != value:
            self.unclear[key] = _BULLET.sub("", sentence)
            return False
        self.keys[key] = value
        self.understood.append(_BULLET.sub("", sentence))
        return True


def split_sentences(text: str) -> list[str]:
    return _CLAUSE_END.split(text)


def _plain(sentence: str) -> str:
    return _BULLET.sub("", re.sub('["“”]', "", normalize(sentence))).rstrip(".;,")


def _as_digits(word: re.Match[str]) -> str:
    return str(_NUMBERS.index(word[0].lower()))


def read_column_edge(
    sentence: str, headings: Sequence[str], results: Collection[str], statements: Statements
) -> bool:
    """Whether the sentence was understood. `headings` are those of a scale of columns."""
    text = _plain(sentence)
    found = _BEYOND.search(text) or _OR_BEYOND.search(text)
    if not (found and headings):
        return False
    if _odds(headings[0]) > _odds(headings[-1]) > 0:  # the best odds are on the left
        headings = headings[::-1]
    is_below = found["below"] or found.groupdict().get("less")
    edge, heading = ("below", headings[0]) if is_below else ("above", headings[-1])
    is_the_edge = _bare(found["heading"]) == _bare(heading)
    if not (is_the_edge or _are_odds_off_the_chart(found["heading"], headings)):
        return False
    if re.search("shift|final", text, re.IGNORECASE):
        statements.add("cap", None, sentence)
    policy = None
    if is_the_edge and found.re is _BEYOND:
        policy = _policy(text[: found.start()], found["rest"], heading, results)
    elif found.re is _OR_BEYOND and _is_next_whole_odds(found["heading"], heading):
        policy = _policy(text[: found.start()], text[found.end() :], heading, results)
    return statements.add(edge, policy, sentence)


def _odds(text: str) -> Number:
    """0 if the text is no ratio."""
    odds = read_ratio(_bare(text))
    return (odds.low or 0) if odds else 0


def _is_next_whole_odds(text: str, heading: str) -> bool:
    """On a chart that ends at 4-1, "5-1 or more" is all that lies beyond it."""
    odds, end = _odds(text), _odds(heading)
    if not (odds and end):
        return False
    return odds - end == 1 or 1 / Fraction(odds) - 1 / Fraction(end) == 1


def _are_odds_off_the_chart(text: str, headings: Sequence[str]) -> bool:
    odds, first, last = map(_odds, (text, headings[0], headings[-1]))
    return all((odds, first, last)) and not first <= odds <= last


def _policy(before: str, after: str, heading: str, results: Collection[str]) -> object:
    """None unless every word is known: another may be a condition, or be about the roll."""
    lead = _LEADS_TO_OUTCOME.match(after)
    outcome = after[lead.end() :].removesuffix(" column").removesuffix(" result") if lead else ""
    is_open = normalize(heading).endswith("+") or heading.startswith(("<", ">", "≤", "≥"))
    if _NO_ATTACK.fullmatch(before) and after in ("", " odds") and not is_open:
        return "forbidden"
    if not _OF_COLUMNS.fullmatch(before):
        return None
    printed = [result for result in results if normalize(result) == outcome]
    if _bare(outcome) == _bare(heading):
        return None if printed else "nearest"
    if is_open:  # no value lies beyond it
        return None
    if _FORBIDDEN.fullmatch(outcome):
        return "forbidden"
    if outcome.casefold() == "no effect":
        return _no_effect(results)
    if printed:
        return {"result": printed[0]}
    effects, unknown = read_effects(after.lstrip(":, "))
    is_plain = len(effects) == 1 and not unknown and effects[0].side != "defender"
    return {"die": effects[0].amount} if is_plain and effects[0].kind == "die" else None


def _no_effect(results: Collection[str]) -> dict[str, str]:
    """As the chart prints it."""
    printed = [
        result for result in sorted(results) if result in DASHES or result.casefold() in ("ne", "no effect")
    ]
    return {"result": printed[0] if printed else "No effect"}


def read_row_edge(
    sentence: str, span: tuple[int, int], results: Collection[str], statements: Statements
) -> bool:
    """Whether the sentence was understood. `span` holds the rolls of the first and the last row."""
    text = _IN_WORDS.sub(_as_digits, _plain(sentence)).casefold()
    rest = _OF_ROLLS.fullmatch(_ROLL_BEYOND.sub("", text))
    if not (rest and re.search("roll|result", rest[0])):
        return False
    understood = []
    for found in _ROLL_BEYOND.finditer(text):
        edge, end = ("row_below", span[0]) if found["below"] else ("row_above", span[1])
        outcomes = {str(end): "nearest", "no effect": _no_effect(results)}
        policy = outcomes.get(found["outcome"])
        if rest["never"]:  # "may never be modified above 6"
            policy = None if found["outcome"] else "nearest"
        understood.append(int(found["roll"]) == end and statements.add(edge, policy, sentence))
    return bool(understood) and all(understood)


def _bare(heading: str) -> str:
    return normalize(heading).strip("+<>=≤≥ ").replace(":", "-").replace(" to ", "-")
