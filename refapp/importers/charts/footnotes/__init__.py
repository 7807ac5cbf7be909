"""What is printed with a chart: its modifiers and its key to the results."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from refapp.engine.charts.headings import RAISED, read_footnote
from refapp.importers.chart_text.dice import dice_mentioned
from refapp.importers.charts import words
from refapp.importers.charts.footnotes.key import Key
from refapp.importers.charts.footnotes.modifiers import (
    Headings,
    PrintedModifier,
    is_amount,
    read_modifier,
    speaks_of_modifying,
)
from refapp.importers.sheets.cells import Row, Sheet, filled

MAX_LINES = 100
MAX_SUBHEADING_WORDS = 5

_BULLET = re.compile(r"^[•·▪] ?|^- (?![\d=])")
_BRACKETED = re.compile(r"^\(([-+−–]\d+)\)")
_NOTE_MARK = re.compile(rf"^(?:[{RAISED}] ?|\[\w\] |\(?\d\d?\) ?|\d\. (?=[A-Z])|[*†‡]+ ?)")
_LIMIT_IN_HEADING = re.compile(r"\(.*\b(?:best|only|one|max\w*|not|non|highest|worst)\b", re.IGNORECASE)
_SIGNED_AMOUNT = re.compile(r"[-+−–] ?\d")
# In "+1 Flank +2 Rear", but not in "+1 a step, to a limit of +3 DRM" or "+1 In 1943: +1 for the Allies".
_NEXT_AMOUNT = re.compile(
    r"(?<!\bof)(?<!\bto)(?<!\bor)(?<![,:(=]) (?=(?:\+ ?|[-−–])\d(?::|/[-+−–]| (?!DRM)[A-Z\d]))"
)
_UNFINISHED = re.compile(r" (?:of|to|the|and|or|in|by|for|from|with)$")
_LAST_LABEL = re.compile(r"(?P<text>\S.*) (?P<label>(?!Modif|DRM)[A-Z][\w()-]*:)")
_HEADING_AND_AMOUNT = re.compile(r"([A-Z][\w ]{0,40}?(?:Modifiers|Modifications|Shifts)) (?=[-+−–x×] ?\d)")
_ENDS_THE_LIST = re.compile(
    r"(?:expla\w+|key|legend|results?|notes?|examples?)\b[\w ]{0,25}(?::|$)", re.IGNORECASE
)


@dataclass
class Footnotes:
    modifiers: list[PrintedModifier] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    losses: str | None = None  # a cell's shape, such as "attacker/defender"
    not_understood: list[str] = field(default_factory=list)  # they may change the result
    others: list[str] = field(default_factory=list)


def split_off_modifiers(sheet: Sheet) -> tuple[Sheet, list[str]]:
    """The chart, and the lines of a list under it. "+1, Flank attack" would otherwise pass for a row."""
    rolls = [row for row in sheet.rows if words.is_heading(filled(row)[0])]
    width = len(filled(rolls[0])) if rolls else 0
    for index in range(2, len(sheet.rows)):
        if _starts_a_list(sheet.rows[index], width, sheet.spaced) and any(
            row in rolls for row in sheet.rows[:index]
        ):
            rest = sheet.rows[index:]
            if len(rest) <= MAX_LINES and not any(words.is_scale(row[1:]) for row in rest):
                return replace(sheet, rows=sheet.rows[:index]), [line_of(row, sheet.spaced) for row in rest]
    return sheet, []


def _starts_a_list(row: Row, chart_width: int, spaced: bool) -> bool:
    line = line_of(row, spaced)
    if words.heads_modifiers(line.partition(":")[0]):
        return True
    is_narrower = len(filled(row)) < chart_width or (spaced and len(filled(row)) != chart_width)
    has_words = bool(re.search("[a-z]{3}", line))
    return is_narrower and has_words and read_modifier(line, Headings()) is not None


def line_of(row: Row, spaced: bool = False) -> str:
    """A row as it was typed. A tab stands between an amount and its condition, if each has a cell."""
    texts = (
        list(dict.fromkeys(cell.text for cell in filled(row))) if not spaced else [cell.text for cell in row]
    )
    if spaced:
        return " ".join(texts).strip()
    if len(texts) == 2 and any(len(text.split()) <= 3 for text in texts):
        return "\t".join(texts)
    return ", ".join(texts)


def read_footnotes(lines: Sequence[str], results: Collection[str], prose: Sequence[str] = ()) -> Footnotes:
    """`results` are the texts of the chart's cells. From `prose`, only the key is taken."""
    footnotes, key = Footnotes(), Key(results)
    items = []
    for item in _items(lines):
        items += key.split_off(item) if is_amount(item.split(" ")[0]) else [item]
    items = _with_minus_signs_joined(items)
    for is_block, block in groupby(items, key=bool):  # an empty line parts two blocks of text
        if is_block:
            _read_block(list(block), key, footnotes)
    for paragraph in prose:
        key.read(paragraph, is_prose=True)
    footnotes.legend, footnotes.losses = key.legend(), key.losses
    return footnotes


def _read_block(items: list[str], key: Key, footnotes: Footnotes) -> None:
    headings, earlier = Headings(), len(footnotes.modifiers)
    in_other_roll = False  # under a line such as "Damage: roll one die:"
    for line, following in zip(items, [*items[1:], ""], strict=False):
        lead, _, rest = line.partition(":")
        if words.heads_modifiers(lead) or (lead.istitle() and not rest and words.heads_modifiers(f"{lead}s")):
            headings, line = Headings(of_list=lead), rest.strip()
            if _LIMIT_IN_HEADING.search(lead):
                footnotes.not_understood.append(lead)
        elif _ENDS_THE_LIST.match(line):
            headings = Headings()
        elif _heads_a_group(line, following, headings):
            headings, line = replace(headings, of_group=line.rstrip(": ")), ""
        if not line:
            continue
        if in_other_roll and line[0].isdigit():
            footnotes.others.append(line)
            continue
        in_other_roll = line.endswith(":") and any(dice_mentioned(line))
        may_be_key = not (headings.of_list and is_amount(re.split(r"[\s:]", line)[0]))
        if may_be_key and key.read(line):
            if key.runs_on:
                footnotes.others.append(line)
        else:
            _read_sentences(line, headings, footnotes)
    if any(map(is_amount, items)):  # an amount has lost its condition, so the others may have the wrong ones
        footnotes.not_understood += [modifier.line for modifier in footnotes.modifiers[earlier:]]
        del footnotes.modifiers[earlier:]


def _with_minus_signs_joined(items: list[str]) -> list[str]:
    """Among signed amounts, the dash of "- 1 at night" is a sign. Alone, it may be a bullet."""
    if not any(re.match(r"\+ ?\d|[-−–]\d", item) for item in items):
        return items
    return [re.sub(r"^([-−–]) (?=\d\d?\b)", r"\1", item) for item in items]


def _heads_a_group(line: str, following: str, headings: Headings) -> bool:
    """Whether a line such as "Attacker" or "At night:" says when the modifiers under it apply."""
    is_short = len(line.split()) <= MAX_SUBHEADING_WORDS and not line.endswith((".", ")", ","))
    if (
        not (is_short and line[0].isupper())
        or re.search(r"[\t=\d]| [-–—] ", line)
        or read_modifier(line, headings)
    ):
        return False
    if re.search(r"cumulative|\bonly\b|\bmax", line, re.IGNORECASE):  # a rule of the list
        return False
    return read_modifier(following, headings) is not None


def _read_sentences(line: str, headings: Headings, footnotes: Footnotes) -> None:
    """A paragraph may hold several modifiers, among other remarks."""
    remarks = []
    for sentence in words.sentences(line):
        if modifier := read_modifier(_NOTE_MARK.sub("", sentence), headings):
            footnote = read_footnote(line)
            modifier = replace(modifier, mark=footnote[0] if footnote else "")
            is_starred = headings.of_list and sentence.startswith("*")  # a footnote says what that means
            footnotes.modifiers.append(
                replace(modifier, name=f"{modifier.name}*") if is_starred else modifier
            )
        else:
            remarks.append(sentence)
    if not remarks:
        return
    text = " ".join(remarks)
    # What follows a modifier may limit it, and a starred line is about some row or column.
    if headings.of_list or text != line or line[0] in f"*†‡{RAISED}" or speaks_of_modifying(text):
        footnotes.not_understood.append(text.replace("\t", " "))
    else:
        footnotes.others.append(text.replace("\t", ", "))


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """Joins a line to the one that it continues, unless it is an item of its own."""
    joined: list[str] = []
    label = ""  # that ended the line before, and belongs to this one
    for line in lines:
        is_item = speaks_of_modifying(line) or _SIGNED_AMOUNT.match(line) or re.match(r"\S+ ?[=:]|.*\t", line)
        before = joined[-1] if joined else ""
        goes_on = _UNFINISHED.search(before) or (re.search(r"[a-z,]$", before) and re.match("[a-z]{2}", line))
        if label:
            joined += [label, line] if is_item else [f"{label} {line}"]
        elif goes_on and line and not is_item:
            joined[-1] += f" {line}"
        else:
            joined.append(line)
        last = _LAST_LABEL.fullmatch(joined[-1])
        label = ""
        if last and (last["text"].endswith(".") or is_amount(last["text"].split()[0])):
            joined[-1], label = last["text"], last["label"]
    return [*joined, label] if label else joined


def _parted_at_headings(line: str) -> list[str]:
    """A paragraph may run on from a key into "Die roll modifiers: add one if..."."""
    parts: list[list[str]] = []
    if heading := _HEADING_AND_AMOUNT.match(line):
        parts, line = [[heading[1]]], line[heading.end() :]
    for sentence in words.sentences(line):
        follows_heading = bool(parts) and words.heads_modifiers(parts[-1][-1])
        if not parts or follows_heading or words.heads_modifiers(sentence.partition(":")[0]):
            parts.append([])
        parts[-1].append(sentence)
    return [" ".join(part) for part in parts]


def _items(lines: Sequence[str]) -> Iterator[str]:
    """Splits lines into single modifiers, as in "DRM: +1 flank; -1 river"."""
    for line in chain.from_iterable(map(_parted_at_headings, _unwrapped(lines))):
        parts = re.split(r"; |\n| • |, (?=[-+−–]\d+ [A-Za-z])", line)
        if _SIGNED_AMOUNT.match(line):
            parts = [piece for part in parts for piece in _NEXT_AMOUNT.split(part)]
        each_stands_alone = all(
            speaks_of_modifying(part) or _SIGNED_AMOUNT.match(part) or " = " in part for part in parts
        )
        for part in parts if each_stands_alone else [line]:
            yield _BRACKETED.sub(r"\1", _BULLET.sub("", part.strip())).replace("\n", " ")
