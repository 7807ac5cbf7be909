"""The engine's checks of rolls and columns, with each fault traced to its cell."""

import re
from collections.abc import Iterable
from dataclasses import replace

from refapp.engine.charts.axis import Axis
from refapp.engine.charts.headings import read_ratio
from refapp.engine.dice import read_dice
from refapp.errors import PackError
from refapp.importers.charts.layout import WHICH_WAY, Layout, ranges_of
from refapp.importers.charts.rolls import is_d66_roll
from refapp.importers.draft import Note, refuse_any
from refapp.importers.sheets.cells import Cell, Row

_SHARED_ODDS = re.compile(r"([1-9]\d?:[1-9]\d?)(?: |, ?| ?/ ?| ?- ?| (?:to|or|and|&) )([1-9]\d?:[1-9]\d?)")


def with_plain_rolls(layout: Layout) -> Layout:
    """Reads a spreadsheet's "3.0" as 3, and a last row of "0" or "00" as 10 or 100."""
    if layout.rolls_in_cells:
        return layout
    body = [[replace(row[0], text=re.sub(r"(?<=\d)\.0+$", "", row[0].text)), *row[1:]] for row in layout.body]
    # A ten-sided die shows its highest face as 0, and charts print it so, after the 9.
    last = body[-1][0]
    top = re.fullmatch(r"(\d+ ?[-–] ?)?(00?)", last.text)
    if not (top and len(body) > 2 and re.match(r"0?1\b", body[0][0].text)):
        return replace(layout, body=body)
    body[-1][0] = replace(last, text=f"{top[1] or ''}1{top[2]}")
    return replace(
        layout, body=body, notes=[*layout.notes, Note(f'{last.quoted} was read as "{body[-1][0].text}".')]
    )


def with_plain_headings(layout: Layout) -> Layout:
    heads = [
        [head[0], *(replace(cell, text=_plain_heading(cell, head)) for cell in head[1:])]
        for head in layout.heads
    ]
    return replace(layout, heads=heads)


def _plain_heading(cell: Cell, head: Row) -> str:
    """Charts write "+6,8" for 6 to 8, a last "81-" for 81 or more, and "7:1 8:1" over one column."""
    if shared := _SHARED_ODDS.fullmatch(cell.text):
        lower, higher = sorted(shared.groups(), key=lambda odds: read_ratio(odds) or ())
        return f"{lower} (also {higher})"
    others = [span for other in head[1:] if other is not cell for span in ranges_of([other]) or ()]
    start = re.fullmatch(r"(\d+) ?[-–—]", cell.text)
    if start and cell is head[-1] and others and all((span.high or 0) < int(start[1]) for span in others):
        return f"{start[1]}+"
    pair = re.fullmatch(r"(\+?(\d+)), ?(\+?(\d+))", cell.text)
    if pair and int(pair[4]) > int(pair[2]) + 1 and not any(span.holds(int(pair[2]) + 1) for span in others):
        return f"{pair[1]}..{pair[3]}"
    return cell.text.rstrip(": ") or cell.text


def check_rolls(layout: Layout, d66: bool) -> None:
    lines = layout.ranges_by_column if layout.rolls_in_cells else [layout.rolls]
    if d66:
        refuse_any(map(_not_a_d66_roll, layout.rolls))
    can_show = read_dice("d66" if d66 else "d6").can_show
    for cells in lines:
        axis = Axis.of_numbers([cell.text for cell in cells], "number")
        gaps = list(axis.gap_errors(can_show))
        _refuse(cells, [*axis.overlap_errors(), *gaps], _advice_to_turn(layout) if gaps else None)


def _not_a_d66_roll(cell: Cell) -> str | None:
    ends = [int(end) for span in ranges_of([cell]) or () for end in (span.low, span.high) if end is not None]
    wrong = [end for end in ends if 11 <= end <= 66 and not is_d66_roll(end)]
    if not wrong:
        return None
    return (
        f"{cell.quoted} holds {wrong[0]}, which two dice read as tens and units (d66) cannot show. "
        "Compare it with the printed chart, which may have a misprint."
    )


def _advice_to_turn(layout: Layout) -> str | None:
    """Advice to turn the chart, since gaps in the rolls may mean that strengths were taken for rolls."""
    if layout.rolls_in_cells or len(layout.heads) > 1 or ranges_of(layout.columns) is None:
        return None
    if layout.turned:
        return "If the rolls run down the side, add --upright."
    return "If the rolls run along the top, add --turned."


def check_scales(layout: Layout, kind: str) -> None:
    for head in layout.heads:
        axis = Axis.of_numbers([cell.text for cell in head[1:]], "odds" if kind == "odds" else "number")
        _refuse(
            head[1:],
            [*axis.overlap_errors(), *axis.order_errors(), *(axis.gap_errors() if axis.has_spans else ())],
        )


def _refuse(cells: Row, errors: Iterable[PackError], turn_advice: str | None = None) -> None:
    causes = [f"Cell {cells[error.line or 0].name}: {error}" for error in errors]
    refuse_any(causes, turn_advice, WHICH_WAY if turn_advice else None)
