"""Putting right what a reader of pictures or books has misread or misplaced in a table."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf

from refapp.engine.charts.headings import Range, read_ranges, read_ratio
from refapp.importers.charts import words
from refapp.importers.charts.layout import dice_covered, ranges_of
from refapp.importers.charts.tables.detect import cells_are_ranges
from refapp.importers.charts.tables.model import Table
from refapp.importers.sheets.cells import Cell

MAX_MISREAD_CHARS = 6  # anything longer is words, and no roll
MIN_SCALE_COLUMNS = 3  # two numbers among names may be names too

_WHOLE_ODDS = [*((1, defense) for defense in range(10, 1, -1)), *((attack, 1) for attack in range(1, 13))]
_COUNTS_OF_A_DIE = [[str(roll) for roll in range(low, high + 1)] for low in (0, 1) for high in (6, 7)]
_CAUSE = re.compile(r"causes?|conditions?|situation|reasons?", re.IGNORECASE)
_REMARK = re.compile(r"[*†] ?[^\W\d]|drms?$|(?!\d).*[^\W\d]{5}", re.IGNORECASE)
_CAPTIONED = re.compile(r"(?:(?P<caption>[^\W\d][^\d]+?) )?(?P<heading>[-+<>≤≥−–]{0,2} ?\d.*)")


def repaired(table: Table) -> Table:
    """For a table that is rolled on. A cell that is changed stays unchecked."""
    table = _with_remarks_as_footnotes(_with_list_beside_as_footnotes(table))
    table = _with_odds_repaired(_with_series_repaired(table))
    return _with_details_in_results(_with_gaps_blank(table))


def with_caption_in_corner(table: Table) -> Table:
    """A caption over the columns may come as a part of their headings: "Odds 1-2", "Odds 1-1", "2-1"."""
    corner, *headings = table.rows[0]
    parts = [_CAPTIONED.fullmatch(heading) for heading in headings]
    captions = {part["caption"] for part in parts if part and part["caption"]}
    if len(captions) != 1 or "\\" in corner:
        return table
    (caption,) = captions
    bare = [Cell(part["heading"] if part else "", 0, 0) for part in parts]
    is_a_count = all(cell.text.isdecimal() for cell in bare) and not words.names_dice(caption)
    if is_a_count or not (all(map(words.is_heading, bare)) and words.is_scale(bare)):
        return table  # "Level 1" and "Level 2" are names to pick from
    return replace(
        table, rows=[[f"{corner} \\ {caption}".strip(), *(cell.text for cell in bare)], *table.rows[1:]]
    )


def with_missing_headings(table: Table) -> Table:
    """The one column that counts through a die holds the rolls, and an unheaded one beside it a result."""
    corner, slash, caption = table.rows[0][0].partition("\\")
    head = [corner.strip(), *table.rows[0][1:]]
    if all(head[1:]) or {len(row) for row in table.rows} != {len(head)}:
        return table
    columns = [[row[index] for row in table.rows[1:]] for index in range(len(head))]
    rolls = [index for index, text in enumerate(head) if words.names_dice(text)]
    if not rolls and table.mentions_rolling:
        rolls = [
            index for index, column in enumerate(columns) if not head[index] and column in _COUNTS_OF_A_DIE
        ]
    beside = [index for index in range(len(head)) if not head[index] and {index - 1, index + 1} & set(rolls)]
    # Between other results, a gap in the headings may mean that they have slid.
    if not rolls or any(
        index > 0 and any(head[index + 1 : index + 2]) and index + 1 not in rolls for index in beside
    ):
        return table
    for index in beside:
        head[index] = "Result" if all(columns[index]) else ""
    for index in rolls:
        head[index] = f"{head[index] or 'Roll'} {slash}{caption}".strip()
    return replace(table, rows=[head, *table.rows[1:]])


def split_named_columns(table: Table) -> tuple[Table, Table | None]:
    """A table whose rolls serve both a scale and some named columns, as one table for each."""
    head = [Cell(text, 0, 0) for text in table.rows[0]]
    rolls = [index for index, cell in enumerate(head) if words.names_dice(cell.text)]
    scale = [index for index, cell in enumerate(head) if index not in rolls and words.is_heading(cell)]
    named = [index for index in range(len(head)) if index not in (*rolls, *scale)]
    is_one_run = len(scale) >= MIN_SCALE_COLUMNS and scale[-1] - scale[0] < len(scale)
    are_names = all(re.search(r"[^\W\d]{3}", head[index].text) for index in named)
    is_rectangle = {len(row) for row in table.rows} == {len(head)}
    if not (rolls and named and is_one_run and are_names and is_rectangle):
        return table, None
    is_plain = words.is_scale([Cell(row[rolls[0]], 0, 0) for row in table.rows[1:]])
    if not is_plain or any(words.names_remarks(head[index].text) for index in named):
        return table, None
    part = _of_columns(table, [rolls[0], *named])
    corner, *names = part.rows[0]
    rows = [[corner.partition("\\")[0].strip(), *names], *part.rows[1:]]
    title = f"{table.title}: {', '.join(names)}"
    return _of_columns(table, [rolls[0], *scale]), replace(part, title=title, rows=rows, caption="")


def _of_columns(table: Table, columns: Sequence[int]) -> Table:
    unchecked = {
        (row, columns.index(column)): area
        for (row, column), area in table.unchecked.items()
        if column in columns
    }
    return replace(
        table, rows=[[row[column] for column in columns] for row in table.rows], unchecked=unchecked
    )


def _with_list_beside_as_footnotes(table: Table) -> Table:
    """Two last columns such as "DRM" and "Cause" are a list of modifiers that stands level with the rolls."""
    head, *body = table.rows
    is_rectangle = {len(row) for row in body} == {len(head)}
    if len(head) < 4 or not (is_rectangle and _CAUSE.fullmatch(head[-1]) and words.heads_modifiers(head[-2])):
        return table
    lines = [head[-2], *("\t".join(row[-2:]) for row in body if any(row[-2:]))]
    return replace(_of_columns(table, range(len(head) - 2)), footnotes=[*lines, *table.footnotes])


def _with_remarks_as_footnotes(table: Table) -> Table:
    """Rows of words under the last roll are notes or modifiers that are printed within the frame."""
    firsts = [Cell(row[0], 0, 0) for row in table.rows]
    rolls = [index for index, cell in enumerate(firsts) if words.is_heading(cell)]
    end = rolls[-1] + 1 if len(rolls) * 2 >= len(firsts) else len(firsts)
    # A short one may be a roll that was misread, and without it the row above would take its place.
    if not all(_REMARK.match(cell.text) for cell in firsts[end:]):
        return table
    # A last row such as "Target | 3-6" is a row of results.
    if any(len(" ".join(row).split()) <= len(row) and row[0].istitle() for row in table.rows[end:]):
        return table
    remarks = [" ".join(dict.fromkeys(filter(None, row))) for row in table.rows[end:]]
    unchecked = {place: area for place, area in table.unchecked.items() if place[0] < end}
    return replace(table, rows=table.rows[:end], footnotes=[*remarks, *table.footnotes], unchecked=unchecked)


def _with_details_in_results(table: Table) -> Table:
    """Where most columns share out the dice among the rows, any other says more of each row's result."""
    head, *body = table.sheet().rows
    if {len(row) for row in body} != {len(head)}:
        return table
    details = [index for index in range(1, len(head)) if not _are_rolls([row[index] for row in body])]
    kept = [index for index in range(len(head)) if index not in details]
    covered = [index for index in kept[1:] if dice_covered(row[index] for row in body)]
    if not details or len(covered) <= len(details) or words.names_dice(head[0].text):
        return table
    table = _of_columns(table, kept)
    names = [
        f"{row[0].text} ({'; '.join(f'{head[index].text} {row[index].text}' for index in details)})"
        for row in body
    ]
    rows = [[name, *row[1:]] for name, row in zip([head[0].text, *names], table.rows, strict=True)]
    return replace(table, rows=rows)


def _are_rolls(cells: list[Cell]) -> bool:
    present = [cell for cell in cells if not words.is_nothing(cell.text)]
    return bool(ranges_of(present)) and not any(cell.text[0] in "+-−–" for cell in present)


def _with_odds_repaired(table: Table) -> Table:
    """One heading of odds that could not be read is taken to follow on from its neighbours."""
    corner, *headings = table.rows[0]
    odds = [ratio and (ratio.low or ratio.high) for ratio in map(read_ratio, headings)]
    unread = [index for index, value in enumerate(odds) if not value]
    if len(unread) != 1 or len(odds) <= MIN_SCALE_COLUMNS or (0, unread[0] + 1) not in table.unchecked:
        return table
    (index,) = unread
    if len(headings[index]) > MAX_MISREAD_CHARS or not words.are_odds(
        [Cell(text, 0, 0) for text in headings]
    ):
        return table
    before, after = [0, *odds][index], [*odds, inf][index + 1]
    between = [pair for pair in _WHOLE_ODDS if (before or 0) < Fraction(*pair) < (after or 0)]
    if not between or (0 < index < len(odds) - 1 and len(between) > 1):
        return table
    attack, defense = between[-1] if index == 0 else between[0]
    headings[index] = f"{attack}{':' if ':' in ''.join(headings) else '-'}{defense}"
    return replace(table, rows=[[corner, *headings], *table.rows[1:]])


def _with_gaps_blank(table: Table) -> Table:
    """Where the cells are rolls, many are blank, and a "?" that was read for one must not cost the chart."""
    if not cells_are_ranges(table.sheet()) or words.names_dice(table.rows[0][0].partition("\\")[0]):
        return table
    rows = [list(row) for row in table.rows]
    for row, column in table.unchecked:
        if row and column and rows[row][column] == "?":
            rows[row][column] = ""
    return replace(table, rows=rows)


def _with_series_repaired(table: Table) -> Table:
    """A doubtful roll or heading is put right from those on either side."""
    rows = [list(row) for row in table.rows]
    side = [row[0] for row in rows[1:]]
    for index, text in _repairs(side, {row - 1 for row, column in table.unchecked if column == 0}).items():
        rows[index + 1][0] = text
    for index, text in _repairs(
        rows[0][1:], {column - 1 for row, column in table.unchecked if row == 0}
    ).items():
        rows[0][index + 1] = text
    return replace(table, rows=rows)


def _repairs(texts: Sequence[str], doubtful: Container[int]) -> dict[int, str]:
    """Only where all the sure ones are a rising series of whole numbers, and outnumber the rest."""
    sure = {index: _span(text) for index, text in enumerate(texts) if index not in doubtful}
    spans = {index: span for index, span in sure.items() if span}
    follow_on = all(
        span.high is not None and spans[index + 1].low == span.high + 1
        for index, span in spans.items()
        if index + 1 in spans
    )
    if len(spans) < len(sure) or len(spans) * 2 <= len(texts) or not follow_on:
        return {}
    are_single = all(span.low == span.high or None in span[:2] for span in spans.values())
    repairs = {}
    for index, text in enumerate(texts):
        if index in doubtful and len(text) <= MAX_MISREAD_CHARS:
            has_neighbours = all(
                other in spans for other in (index - 1, index + 1) if 0 <= other < len(texts)
            )
            repair = has_neighbours and _between(spans.get(index - 1), text, spans.get(index + 1), are_single)
            if repair:
                repairs[index] = repair
    return repairs


def _span(text: str) -> Range | None:
    ranges = read_ranges(text) or ()
    is_whole = len(ranges) == 1 and all(end is None or end == int(end) for end in ranges[0][:2])
    return ranges[0] if is_whole and not ranges[0].strict and ":" not in text else None


def _between(before: Range | None, text: str, after: Range | None, are_single: bool) -> str | None:
    """What must stand between two ranges. None if the text fits already, or if the series leaves it open."""
    low = None if before is None or before.high is None else int(before.high) + 1
    high = None if after is None or after.low is None else int(after.low) - 1
    own = _span(text)
    if own and (low is None or own.low == low) and (high is None or own.high == high):
        return None
    if low is not None and high is not None:
        if low == high:
            return str(low)
        return f"{low}-{high}" if 0 <= low < high else None
    digits = re.sub(r"\D", "", text)
    if high is not None and re.fullmatch(rf"\d{high}", digits) and int(digits[0]) < high:
        return f"{digits[0]}-{high}"  # the dash was lost
    if low is not None and digits.startswith(str(low)) and int(digits.removeprefix(str(low)) or 0) > low:
        return f"{low}-{digits.removeprefix(str(low))}"
    end = high if low is None else low
    return str(end) if are_single and own is None and end is not None and not read_ratio(text) else None
