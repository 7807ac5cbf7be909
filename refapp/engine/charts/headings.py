"""Parsing a chart's headings: 2-4, ≤6, +2..3, 25+, 50%, 3:2, 1-2.5, "6-1 or more"."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import NamedTuple

from refapp.engine.values import Number, exact, normalize, read_number

MAX_HEADING_CHARS = 80
RAISED = "¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ"
FOOTNOTE_MARK = rf"\*+|[†‡]+|¹[⁰¹²³⁴⁵⁶⁷⁸⁹]|[{RAISED}]|\[\w\]"
_FOOTNOTE = re.compile(rf"({FOOTNOTE_MARK}|\(?(?:1\d|[1-9a-h])(?=[.)] ))[.)]? ?[=:]? ?(.+)")


class Range(NamedTuple):
    """The values from `low` to `high`. An end that is None is open, and `strict` excludes the other end."""

    low: Number | None
    high: Number | None
    strict: bool = False

    def holds(self, value: Number) -> bool:
        if self.strict and value in (self.low, self.high):
            return False
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)


_LESS = r"(?:or|and|&) ?(?:less|fewer|lower|below|under|worse)|-"
_MORE = r"(?:or|and|&) ?(?:more|higher|above|over|up|better|greater)|\+"
# Each way to write an open range: its pattern, the end that the number gives, and whether that is excluded.
_OPEN_ENDED = (
    (re.compile(rf"(?:<=|=<|up to|at most) ?(.+)|(.+?) ?(?:{_LESS})"), "high", False),
    (re.compile(rf"(?:>=|=>|at least) ?(.+)|(.+?) ?(?:{_MORE})"), "low", False),
    (re.compile(r"(?:<|under|below|less than) ?(.+)"), "high", True),
    (re.compile(r"(?:>|over|above|more than) ?(.+)"), "low", True),
)
_OPEN_END_IN_BRACKETS = re.compile(rf" ?\((?=\w)({_LESS}|{_MORE})\)$")  # "7 (or less)"
_RATIO = re.compile(r"([\d. /]+?) ?(?::|-|to) ?([\d. /]+)")
_RATIO_WITH_SLASH = re.compile(r"([\d.]+)/([\d.]+)")
_SPAN = re.compile(r"([+-]?[\d./]+?) ?(?:\.\.\.?|to|thru|through|-) ?([+-]?[\d./]+)")
_NEGATIVE_PAIR = re.compile(r"-(\d{1,9}), ?(\d{1,9})")


def plain_mark(mark: str) -> str:
    """The same text for "²", "[2]" and "(2"."""
    return unicodedata.normalize("NFKC", mark).strip("[]()")


def read_footnote(line: str) -> tuple[str, str] | None:
    """The plain mark and the text of a line such as "* Not at night" or "2) Only once"."""
    footnote = _FOOTNOTE.fullmatch(line)
    return (plain_mark(footnote[1]), footnote[2]) if footnote else None


def _bare(text: str) -> str:
    """A heading without its footnote mark or its remark in brackets, as in "8+ (Corps)"."""
    plain = _OPEN_END_IN_BRACKETS.sub(r" \1", normalize(text[:MAX_HEADING_CHARS]).casefold())
    return re.sub(rf" ?\([^()]*\)$|[*†‡{RAISED}]+$", "", plain).strip()


def _point_or_open(text: str, read: Callable[[str], Number | None]) -> Range | None:
    if (point := read(text)) is not None:
        return Range(point, point)
    for pattern, end, strict in _OPEN_ENDED:
        found = pattern.fullmatch(text)
        if found and (point := read(found[found.lastindex or 1])) is not None:
            return Range(point, None, strict) if end == "low" else Range(None, point, strict)
    return None


def _ratio(text: str) -> Number | None:
    found = _RATIO.fullmatch(text) or _RATIO_WITH_SLASH.fullmatch(text)
    if not found:
        return None
    attack, defense = read_number(found[1]), read_number(found[2])
    return exact(Fraction(attack, defense)) if attack and defense else None


def read_ratio(text: str) -> Range | None:
    """The odds that a heading such as 3-2 or "6:1 or more" covers."""
    return _point_or_open(_bare(text), _ratio)


@lru_cache(maxsize=4096)
def read_ranges(text: str) -> tuple[Range, ...] | None:
    """The numbers that a heading covers. It may list several ranges, as "2, 12" does."""
    bare = _bare(text).replace("%", "")
    bare = re.sub(r"(?<=\d) ?/ ?(?=[+-]\d)", ",", bare)  # "+2/+3", which is no fraction
    if single := _one_range(bare):
        return (single,)
    pair = _NEGATIVE_PAIR.fullmatch(bare)
    if pair and abs(int(pair[1]) - int(pair[2])) == 1:  # as in "-4,5", where one sign serves both
        bare = f"-{pair[1]},-{pair[2]}"
    parts = [_one_range(part.strip()) for part in re.split(r",|(?<=\d) ?or ?(?=\d)", bare)]
    return None if None in parts else _merged(filter(None, parts))


def _merged(ranges: Iterable[Range]) -> tuple[Range, ...]:
    """The ranges in rising order, with neighbours such as 4 and 5 joined into one."""
    merged: list[Range] = []
    for part in sorted(ranges, key=lambda part: -inf if part.low is None else part.low):
        last = merged[-1] if merged else None
        if last and last.high is not None and part.low == last.high + 1 and not (last.strict or part.strict):
            merged[-1] = Range(last.low, part.high)
        else:
            merged.append(part)
    return tuple(merged)


def _one_range(text: str) -> Range | None:
    text = re.sub(r"^(\d+) ?- ?\d+ ?\+$", r"\1+", text)  # "91-100+"
    if single := _point_or_open(text, read_number):
        return single
    span = _SPAN.fullmatch(text)
    if not span:
        return None
    first, last = read_number(span[1]), read_number(span[2])
    if first is None or last is None:
        return None
    if span[2] == "00" and first > 0:  # percentile dice
        last = 100
    if first > last >= 0:  # "5-3" is more likely odds or a slip than a range, but "-3 to -5" is clear
        return None
    return Range(min(first, last), max(first, last))
