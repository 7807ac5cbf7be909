"""Lists of modifiers and keys that stand apart on a sheet, and the tables that they belong to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from refapp.engine.charts.headings import FOOTNOTE_MARK
from refapp.importers.chart_text import titles
from refapp.importers.charts import words
from refapp.importers.charts.footnotes import read_footnotes
from refapp.importers.charts.footnotes.modifiers import is_amount
from refapp.importers.geometry import Box

# In fractions of the sheet: a list that is further from a table than this belongs to something else.
MAX_GAP = 0.2
# A list under two tables reaches under each by at least this much of the table's width.
MIN_SHARED_WIDTH = 0.25
SAME_GAP = 0.02  # about a line of text: a table that is only this much further away has as good a claim
MIN_RESULTS_EXPLAINED = 2

_CHANGES_THE_LOOK_UP = re.compile(
    r"^shift (?:one|two|\d|the)|\bcolumn shift|\bshift\w* (?:\w+ ){1,2}columns?\b", re.IGNORECASE
)
_COMMON_WORDS = re.compile(
    r"die|dice|dr|rolls?|col(?:umn)?s?|mod\w*|drms?|shifts?|adjustments?|tables?|charts?|results?|crt|the|to"
    r"|and|of|for|all|cumulative|attacker|defender|terrain|explanation|key|combat|battle|odds|strength|other"
)


@dataclass(frozen=True)
class Placed:
    """A table or a block of text, with its place in fractions of the sheet."""

    title: str
    sheet: str
    box: Box
    lines: Sequence[str] = ()  # of a block of text, its heading included
    results: frozenset[str] = frozenset()  # of a table that is rolled on
    has_modifiers: bool = False  # a table's own, under it
    under: "Placed | None" = None  # the table whose footnotes these lines are already
    corner: str = ""  # of a table
    side: Sequence[str] = ()  # its first column under the corner, which is mostly its rolls


def placed_at(area: str) -> tuple[str, Box]:
    """The sheet and the box of an area, which packs write as "sheet left top right bottom"."""
    sheet, *sides = area.split()
    return sheet, Box(*map(float, sides))


def lines_of_modifier_table(title: str, rows: Sequence[Sequence[str]]) -> list[str]:
    """A table of conditions and their amounts, as the lines of a list. Empty for any other table."""
    if {len(row) for row in rows} != {2}:
        return []
    headings = [
        text
        for text in (*rows[0], title)
        if re.search(r"modifi(?:er|cation)|\bdrm|shift", text, re.IGNORECASE)
    ]
    if not headings:
        return []
    body = rows[1:] if headings[0] in rows[0] else rows
    kind = "Column shifts" if "shift" in headings[0].lower() else "Die roll modifiers"
    if not re.search(r"shift|drm|\bdi(?:e|ce)|roll", " ".join(headings), re.IGNORECASE):
        kind = "Modifiers"
    return [kind, *("\t".join(dict.fromkeys(filter(None, row))) for row in body)]


def owners(block: Placed, tables: Sequence[Placed]) -> list[Placed]:
    """The tables that a block of text gives modifiers or a key to. In doubt, none."""
    on_sheet = [table for table in tables if table.sheet == block.sheet and table.box != block.box]
    rolled = [table for table in on_sheet if table.results]
    if block.under:
        return [table for table in rolled if _shares_list(table, block.under, block)]
    if not lists_modifiers(block):
        explained = [table for table in rolled if _explains(block, table)]
        # A key may have been read as several blocks, each with one result.
        near = [table for table in rolled if table is nearest(block, on_sheet)]
        return explained or [
            table for table in near if _codes(read_footnotes(block.lines, table.results).legend)
        ]
    subject = _subject(block.title)
    if named := [table for table in on_sheet if subject & _subject(table.title)]:
        # "Morale Modifiers" are for the Morale Table, sooner than for the Leader Morale Check.
        same = [table for table in named if _subject(table.title) == subject]
        return [table for table in same or named if table.results]
    if len(on_sheet) == 1 and rolled and subject <= _subject(rolled[0].corner):
        return rolled
    first = nearest(block, on_sheet)
    if first is None or not first.results:
        return []
    if subject and len(rolled) > 1:  # it names something else
        return []
    found = [table for table in rolled if table is first or _shares_list(table, first, block)]
    limit = _gap(block.box, first.box) + SAME_GAP
    rivals = [table for table in rolled if table not in found and _gap(block.box, table.box) < limit]
    return [] if any(_runs_along(block.box, table.box) for table in rivals) else found


def nearest(block: Placed, tables: Sequence[Placed]) -> Placed | None:
    near = [one for one in tables if one.sheet == block.sheet and _gap(block.box, one.box) < MAX_GAP]
    return min(near, key=lambda table: _gap(block.box, table.box), default=None)


def remarks_on_the_only_table(block: Placed, tables: Sequence[Placed]) -> list[str]:
    """On a sheet with one table, a sentence anywhere that shifts a column or changes a roll is about it."""
    on_sheet = [table for table in tables if table.sheet == block.sheet]
    if block.under or len(on_sheet) != 1 or not on_sheet[0].results:
        return []
    return [line for line in block.lines if _CHANGES_THE_LOOK_UP.search(line)]


def lists_modifiers(block: Placed) -> bool:
    has_heading = any(words.heads_modifiers(line.partition(":")[0]) for line in block.lines)
    modifiers = read_footnotes(block.lines, ()).modifiers
    # With no heading, "+1 Leader" could be a victory point or a cost.
    explicit = [modifier for modifier in modifiers if not modifier.is_assumed]
    has_amounts = bool(modifiers) or any(is_amount(line.split(" ")[0]) for line in block.lines)
    return has_amounts and (has_heading or len(explicit) * 2 > len(block.lines))


def _explains(block: Placed, table: Placed) -> bool:
    legend = read_footnotes(block.lines, table.results).legend
    marks = {mark for result in table.results for mark in re.findall(FOOTNOTE_MARK, result)}
    if any(line.startswith(tuple(marks)) for line in block.lines):
        return nearest(block, [table]) is not None
    codes = _codes(legend)
    # A long key may come in several blocks. Abbreviations such as DE are this table's in any of them.
    abbreviations = [code for code in codes if re.fullmatch("[A-Z]{2,3}", code)]
    in_words = tuple(code.split()[0] for code in codes if re.search("[a-z]{3}", code))
    if block.lines[0].startswith(in_words):  # a result in words is no other table's
        return True
    explains_most = len(codes) >= MIN_RESULTS_EXPLAINED and len(legend) * 2 >= len(table.results)
    return explains_most or len(abbreviations) >= MIN_RESULTS_EXPLAINED


def _codes(legend: Iterable[str]) -> list[str]:
    """Those of its results that have letters. A number may start any line."""
    return [result for result in legend if re.search("[A-Za-z]", result)]


def _subject(title: str) -> set[str]:
    """The words that tell one table or list from another: "missile" in "Missile Die Roll Modifiers"."""
    # A roll to hit is not the one for a hit's location or damage, so those two words count as one.
    names = re.findall(r"to.hit|[a-z]{2,}", re.sub(r"['’]s\b|\(.*\)", "", title.lower().replace("-", " ")))
    return {name.removesuffix("s") for name in names if not _COMMON_WORDS.fullmatch(name)}


def _gap(one: Box, other: Box) -> float:
    """Between boxes that are side by side, or one over the other. Corner to corner is never near."""
    across, down = one.shared_width(other), one.shared_height(other)
    return max(-across, -down, 0) if max(across, down) > 0 else MAX_GAP


def _runs_along(box: Box, table: Box) -> bool:
    """Over or under it."""
    return box.shared_width(table) > MIN_SHARED_WIDTH * table.width


def _shares_list(table: Placed, first: Placed, block: Placed) -> bool:
    """Whether the list of `first` is also for this table: its twin beside it, or one that it runs along."""
    if table is first or table.has_modifiers or not _have_the_same_rolls(table, first):
        return False
    in_common = _subject(table.title) & _subject(first.title)
    is_beside = first.box.shared_height(table.box) > 0
    if in_common and is_beside and _subject(block.title) <= in_common:
        return True
    may_face = (is_beside or not block.under) and not _subject(block.title)
    return may_face and _faces_both(block.box, first, table)


def _have_the_same_rolls(one: Placed, other: Placed) -> bool:
    """Or nearly, since a roll may be misread."""
    return len(set(one.side) & set(other.side)) * 2 > max(len(one.side), len(other.side))


def _faces_both(box: Box, one: Placed, other: Placed) -> bool:
    """Whether a box runs along two neighbouring tables of one kind, such as two fire tables."""
    if not _subject(one.title) & _subject(other.title) and not (
        titles.names_combat(one.title) and titles.names_combat(other.title)
    ):
        return False
    if _gap(box, other.box) >= MAX_GAP:
        return False
    if one.box.shared_height(other.box) > 0:
        return all(_runs_along(box, table.box) for table in (one, other))
    return all(box.shared_height(table.box) > MIN_SHARED_WIDTH * table.box.height for table in (one, other))
