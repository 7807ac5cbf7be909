"""Words into phrases, phrases into level lines, and what their wording suggests."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from refapp.importers.charts.words import names_dice
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.words import Line, Word

Level = list[Line]  # phrases that are level with each other, from the left

TITLE_SIZE = 1.2  # times the text beside it

_WORD = re.compile(r"[^\W\d_]{3}")
_TITLE = re.compile(
    r"\b(?:tables?|charts?|matrix|tableau|tabla|tabella)\b|tabelle\b|\b(?:crt|tec)\b(?! \w)", re.IGNORECASE
)
_LIST_MARK = re.compile(r"[•*†‡■□▪◆♦►>o-]+|\(?\w{1,2}(?:\.\d{1,2})?[.)]")
_ROLL = re.compile(
    r"(?![-+]\d+:?$)[<>≤≥]? ?[-+]?\d{1,3}(?: ?(?:[-–,]|\.+|or|to) ?[-+]?\d{1,3})*"  # "+1" alone is a modifier
    r"(?: ?[-+]| or ?(?:more|less|higher|lower))?:?",
    re.IGNORECASE,
)
_MODIFIER = re.compile(r"\*?(?:[-+–±][\d?]+|\d[LR]|[x×]\d|(?:Add|Subtract) \d)[:*]?")


def mostly(facts: Iterable[bool], share: float = 0.5) -> bool:
    """Whether more than this share of the facts hold."""
    listed = list(facts)
    return sum(listed) > share * len(listed)


def is_wordy(text: str) -> bool:
    """As opposed to a number or a code such as "2/DR"."""
    return bool(_WORD.search(text))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_sentence(text: str) -> bool:
    return len(text.split()) >= 5 and len(text) > 24 and is_wordy(text)


def names_table(text: str) -> bool:
    words = text.split("(")[0].split()
    lower_case = sum(word.islower() and len(word) > 3 for word in words)
    return (
        bool(_TITLE.search(text))
        and len(text) <= 110
        and len(words) <= 10
        and lower_case <= 3
        and not text.endswith((".", ","))
    )


def with_plain_words(text: str) -> str:
    """Corrects what is often misread, and cannot be meant: IL for the shift 1L, 0r for or, xl for x1."""
    text = re.sub(r"^l(?![a-z'’ ])|\b[Il](?=[LR]\b)|(?<=\b[x×])l\b|(?<![^\s(][-+])(?<=[-+])[Il]\b", "1", text)
    text = re.sub(r"[–—](?=\d)", "-", text).replace("Rol1", "Roll")
    return re.sub(r"(?<![A-Za-z])0r(?![A-Za-z])", "or", text)


def is_loose_sentence(line: Level) -> bool:
    """Words that are spaced so widely that each might be a cell."""
    words = {phrase.text for phrase in line if re.fullmatch("[a-z ]+[,.]?", phrase.text)}
    return len(words) >= 3 and len(words) > len(line) / 2


def heads_rolls(text: str) -> bool:
    """Whether a text could head a column of rolls. "DR" and "D1" are more often results."""
    return names_dice(text) and len(text.split()) <= 3 and not re.fullmatch(r"DR|D[1-5]|[-+].*", text)


def is_roll(text: str) -> bool:
    return bool(_ROLL.fullmatch(text))


def rolls_go_on(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one column of rolls starts where another ends, as in a long list that is folded."""
    before, after = (
        [int(number) for text in texts if is_roll(text) for number in re.findall(r"\d+", text)]
        for texts in (first, second)
    )
    are_rolls = len(before) > max(2, len(first) / 2) and len(after) > len(second) / 2
    return are_rolls and before == sorted(before) and before[-1] < after[0] and after == sorted(set(after))


def is_list_mark(text: str) -> bool:
    return bool(_LIST_MARK.fullmatch(text))


def is_modifier(text: str) -> bool:
    return bool(_MODIFIER.fullmatch(text))


def box_of(phrases: Iterable[Line]) -> Box:
    return bounds(phrase.box for phrase in phrases)


def baseline(line: Level) -> float:
    return median(phrase.box.bottom for phrase in line)


def text_of(phrases: Iterable[Line]) -> str:
    """Of phrases in reading order."""
    return join_lines(phrase.text for phrase in phrases)


def join_lines(lines: Iterable[str]) -> str:
    """A word that was broken at the end of a line is joined."""
    text = ""
    for line in lines:
        is_broken = re.search(r"[a-z]-$", text) and line[:1].islower()
        text = text[:-1] + line if is_broken else f"{text} {line}"
    return text.strip()


def phrases_of(words: Sequence[Word], verticals: Sequence[Box]) -> list[Line]:
    """Parts the words of one line at wide gaps and ruled lines. A row of figures may be set closer."""
    box = bounds(word.box for word in words)
    crossing = [line.x for line in verticals if line.top < box.top - 2 and line.bottom > box.bottom + 2]
    gaps = [(after.box.left - before.box.right) / box.height for before, after in pairwise(words)]
    are_figures = len(words) >= 4 and sum(is_wordy(word.text) for word in words) <= len(words) / 4
    widest_space = min(1.1, max(0.7, 0.8 * max(gaps))) if are_figures else 1.1
    groups = [[words[0]]]
    for (before, after), gap in zip(pairwise(words), gaps, strict=True):
        is_ruled = any(before.box.right <= x <= after.box.left for x in crossing)
        is_marked = after.text[0] == "=" or (before.text[-1] == ":" and gap > 0.7)
        ends_roll = len(groups) == 1 and is_marked and is_roll(" ".join(word.text for word in groups[0]))
        if before.text == "=" and len(groups[-1]) == 1:
            groups[-1].append(after)
            continue
        if ends_roll or is_ruled or gap > (1.3 if before.text[-1] in ",/=" else widest_space):
            groups.append([])
        groups[-1].append(after)
    return [Line(tuple(group)) for group in groups]


def are_level(one: Box, other: Box) -> bool:
    small, large = sorted((one.height, other.height))
    return abs(one.y - other.y) < 0.47 * min(large, 1.6 * small)


def levels(phrases: Iterable[Line]) -> list[Level]:
    """From the top down."""
    found: list[Level] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.y):
        if found and are_level(found[-1][len(found[-1]) // 2].box, phrase.box):
            found[-1].append(phrase)
        else:
            found.append([phrase])
    return [sorted(level, key=lambda phrase: phrase.box.left) for level in found]


def in_reading_order(phrases: Iterable[Line]) -> list[Line]:
    return [phrase for line in levels(phrases) for phrase in line]


def is_ruled_between(upper: Box, lower: Box, horizontals: Iterable[Box]) -> bool:
    """Whether a line or an edge of shading parts two boxes. An underline is too short to count."""
    both = bounds([upper, lower])
    return any(
        upper.bottom - upper.height / 4 < line.y < lower.top + lower.height / 4
        and line.shared_width(both) > 0.7 * both.width
        and line.width > upper.width + 8
        for line in horizontals
        if upper.y < line.y < lower.y
    )
