"""What a chart leaves unsaid, as the `assumed` of its calculator, and what the game's rules say of that.

The rules may be imported before or after the chart, or taken out again. So each line that comes from them
is marked, and is made afresh from the rules that the game has now.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from refapp.engine.charts.grid import split_grid
from refapp.engine.charts.headings import read_ranges
from refapp.engine.dice import read_dice
from refapp.importers.chart_text.dice import dice_mentioned
from refapp.importers.chart_text.edges import Statements, read_column_edge, read_row_edge, split_sentences
from refapp.importers.chart_text.rounding import is_on_fractions, read_rounding
from refapp.importers.markup import yaml_value
from refapp.importers.phrases import shorten
from refapp.packs.markdown.document import parse
from refapp.packs.markdown.sections import Section

MAX_QUOTED_CHARS = 240  # a long sentence, and still only a few lines on a phone

# What a player is told, after what the calculator did, where no text speaks of it.
UNSAID = {
    "roll": "The chart does not name them, and its rows would fit others too.",
    "round": "The chart does not say how to round.",
    "fractions": "The rules may round it.",
    "cap": "The chart does not say which is right.",
    "below": "The rules may forbid it, or give a result of their own.",
    "above": "The rules may give a result of their own.",
    "row_below": "The chart has no row for such a roll.",
    "row_above": "The chart has no row for such a roll.",
}
HEADING = "\nassumed:\n"

_MARK = "  # from the game's rules\n"
_MARKED_ITEM = re.compile(rf"^  (?:# )?(\w+): .*{_MARK}", re.MULTILINE)
_MARKED_KEY = re.compile(rf"^\w+: .*{_MARK}", re.MULTILINE)
# In lower case. It spares the parse of most of a book.
_MAY_BE_OF_CHARTS = re.compile(
    r"cumulative|(?:best|single|most) .{0,40}terrain|\bround|fraction|sided|d\d|[<>] ?[-+]?\d"
    r"|(?:than|below|under|above|over) \W{0,3}(?:\d|zero|one|six|nine|ten|twelve)"
    r"|\d\W{0,3} (?:or|and) (?:less|lower|worse|below|more|higher|better|greater|above)"
)
_OF_COLUMNS = re.compile(r"\b(?:odds|ratios?|differentials?|columns?|attacks?)\b", re.IGNORECASE)


class Sentence(NamedTuple):
    text: str
    rule: str  # as a player would cite it
    entry: str

    @property
    def quoted(self) -> str:
        return quotation(self.rule, self.text)


def quotation(source: str, sentence: str) -> str:
    return f"{source} says: “{shorten(sentence.lstrip('• '), MAX_QUOTED_CHARS)}”"


def is_quotation(remark: str) -> bool:
    return " says: “" in remark


def sentences_of(entries: Iterable[Section]) -> list[Sentence]:
    """Those that may be about a chart. Examples, cards and optional rules tell only of their own case."""
    found = []
    for entry in entries:
        if entry.details.kind in ("card", "marker") or entry.details.optional or _is_example(entry.title):
            continue
        paragraphs = [text for text in entry.text.split("\n\n") if _MAY_BE_OF_CHARTS.search(text.lower())]
        for block in parse("\n\n".join(paragraphs)).blocks:
            if not (block.cells or _is_example(block.text.partition(" ")[0])):
                rule = f"Rule {entry.numbers[0]}" if entry.numbers else f"“{entry.shown_title}”"
                texts = [
                    text for text in split_sentences(block.text) if _MAY_BE_OF_CHARTS.search(text.lower())
                ]
                found += [Sentence(text, rule, entry.id) for text in texts if not _is_example(text)]
    return found


def _is_example(text: str) -> bool:
    return "example" in text.lower()


def without_rules(text: str) -> str:
    """A calculator's file as the chart importer wrote it."""
    return _MARKED_ITEM.sub(lambda item: _item(item[1]), _MARKED_KEY.sub("", text))


def with_rules(
    text: str, keys: Mapping[str, Any], rules: Sequence[Sentence], others: Iterable[Mapping[str, Any]]
) -> tuple[str, list[str]]:
    """The file with the rules' answers and quotations, and what the report says of the answers.

    `keys` are the file's, and `others` those of the game's other calculators.
    """
    chart = _Chart.of(keys)
    neighbours = [_Chart.of(other) for other in others if other.get("columns") == keys.get("columns")]
    roll = next(step["roll"] for step in keys.get("steps", [keys]) if "roll" in step)
    findings = {
        "roll": _on_dice(roll, rules),
        "round": _on_rounding(keys.get("columns", ""), rules),
        "fractions": _on_fractions(rules),
        **_on_edges(chart, neighbours, rules),
    }
    found = []
    for key, finding in findings.items():
        if finding is None or _item(key) not in text:
            continue
        sentence, answer = finding
        quoted = f"{key}: {yaml_value(sentence.quoted)}{_MARK}"
        text = text.replace(_item(key), f"  # {quoted}" if answer else f"  {quoted}")
        if answer:
            found.append(f'"{keys["title"]}" follows what {sentence.quoted.replace("Rule", "rule", 1)}')
        if answer and key != "roll":
            text = text.replace(HEADING, f"\n{key}: {yaml_value(answer)}{_MARK.rstrip()}{HEADING}")
    return text, found


def _item(key: str) -> str:
    return f"  {key}: {yaml_value(UNSAID.get(key, ''))}\n"


class _Finding(NamedTuple):
    sentence: Sentence
    answer: object = None  # the key's value. None where the sentence can only be quoted


@dataclass(frozen=True)
class _Chart:
    headings: list[str]
    rolls: list[int]  # every number that its rows print, in rising order
    results: set[str]

    @classmethod
    def of(cls, keys: Mapping[str, Any]) -> "_Chart":
        rows = [cells for _, cells in split_grid(str(keys.get("grid", "")))]
        if "turned" in keys:
            rows = [list(column) for column in zip(*rows, strict=False)]
        head, *body = rows or [[]]
        if "rows" in keys:
            return cls(head[1:], [], {row[0] for row in body})
        spans = [span for row in body for span in read_ranges(row[0]) or ()]
        rolls = sorted(int(end) for span in spans for end in span[:2] if end is not None)
        headings = [] if "scale" in keys else head[1:]
        return cls(headings, rolls, {cell for row in body for cell in row[1:]})


def _on_dice(roll: str, rules: Sequence[Sentence]) -> _Finding | None:
    """The rules confirm the dice if they know no other kind."""
    own = len(read_dice(roll).faces)
    named = [(sentence, dice_mentioned(sentence.text)[1]) for sentence in rules]
    same = [sentence for sentence, sides in named if sides == {own}]
    different = [sentence for sentence, sides in named if sides - {own}]
    if different:
        return _Finding(different[0])
    return _Finding(same[0], roll) if same else None


def _on_rounding(columns: str, rules: Sequence[Sentence]) -> _Finding | None:
    """Only "down" is taken from a rule. Any other may be about strengths or losses, and is quoted."""
    ways = [(sentence, read_rounding(sentence.text, columns)) for sentence in rules]
    down = [sentence for sentence, way in ways if way == "down"]
    different = [sentence for sentence, way in ways if way not in (None, "down")]
    if different:
        return _Finding(different[0])
    return _Finding(down[0], "down") if down else None


def _on_fractions(rules: Sequence[Sentence]) -> _Finding | None:
    """Only quoted, since a rule may round each unit or each hex by itself."""
    return next((_Finding(sentence) for sentence in rules if is_on_fractions(sentence.text)), None)


def _on_edges(chart: _Chart, neighbours: Sequence[_Chart], rules: Sequence[Sentence]) -> dict[str, _Finding]:
    """A rule is followed if no other speaks of that edge differently, and it can be for no other table."""
    said: dict[str, list[_Finding]] = {}
    for sentence in rules:
        statements = Statements()
        if _OF_COLUMNS.search(sentence.text):
            read_column_edge(sentence.text, chart.headings, chart.results, statements)
        if chart.rolls:
            read_row_edge(sentence.text, (chart.rolls[0], chart.rolls[-1]), chart.results, statements)
        for key in statements.unclear | statements.keys:
            said.setdefault(key, []).append(_Finding(sentence, statements.keys.get(key)))
    ends = {*chart.headings[:1], *chart.headings[-1:]}
    is_shared = any(ends.intersection(other.headings) for other in neighbours)
    findings = {}
    for key, (first, *others) in said.items():
        is_agreed = all(other.answer == first.answer for other in others)
        is_sure = is_agreed and (first.answer == "nearest" or not is_shared)
        findings[key] = first if is_sure else _Finding(first.sentence)
    return findings
