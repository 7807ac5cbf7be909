"""Rows and columns in rising order, with every roll listed once."""

import re
from dataclasses import replace
from itertools import pairwise

from refapp.engine.headings import Range
from refapp.importers.charts.columns import SCALES, span_of
from refapp.importers.charts.layout import Layout, ranges_of
from refapp.importers.sheets.cells import Cell, Row, refuse_any


def _start(span: Range | None) -> float:
    return float("-inf") if span is None or span.low is None else float(span.low) + span.strict / 1000


def with_plain_rolls(layout: Layout) -> Layout:
    refuse_any(
        f"{cell.quoted} is not a roll such as 3, 2-4 or 7+. Correct it. A sheet holds one chart."
        if cell.text
        else f"Cell {cell.name} is empty, and should hold a roll."
        for cell in layout.rolls
        if ranges_of([cell]) is None
    )
    if layout.rolls_in_cells:
        return layout
    body = [
        [replace(row[0], text=re.sub(r"^(-?\d+)\.0+$", r"\1", row[0].text)), *row[1:]] for row in layout.body
    ]
    notes = layout.notes
    # A ten-sided die shows its highest face as 0, and charts print it so, after the 9.
    last = body[-1][0]
    top = re.fullmatch(r"(.*[-–] ?)?(00?)", last.text)
    if top and len(body) > 1 and re.search(r"^0?1\b", body[0][0].text):
        body[-1][0] = replace(last, text=f"{top[1] or ''}1{top[2]}")
        notes = [*notes, f'{last.quoted} was read as "{body[-1][0].text}".']
    return replace(layout, body=body, notes=notes)


def in_order(layout: Layout, kind: str) -> Layout:
    heads, body, notes = layout.heads, layout.body, layout.notes
    if kind in SCALES:
        starts = [_start(span_of(cell, kind)) for cell in layout.columns]
        if all(a > b for a, b in pairwise(starts)):
            heads, body = ([[row[0], *row[:0:-1]] for row in rows] for rows in (heads, body))
            notes = [
                *notes,
                "The columns fell from left to right, and were reversed: a shift right now rises.",
            ]
        for head in heads:
            refuse_any(
                f"{b.quoted} is out of order after {a.text}. Columns must rise, or fall, all the way."
                for a, b in pairwise(head[1:])
                if _start(span_of(a, kind)) >= _start(span_of(b, kind))
            )
    if not layout.rolls_in_cells:
        body = sorted(body, key=lambda row: min(map(_start, ranges_of(row[:1]) or ())))
    return replace(layout, heads=heads, body=body, notes=notes)


def check_rolls(layout: Layout, d66: bool) -> None:
    """Results with ranges of their own may leave rolls out. Rows may not."""
    if not layout.rolls_in_cells:
        refuse_any(_breaks(layout.rolls, d66, gaps=True))
        return
    columns = ([row[at] for row in layout.body] for at in range(1, len(layout.heads[0])))
    refuse_any(fault for column in columns for fault in _breaks(column, d66, gaps=False))


def _breaks(cells: Row, d66: bool, gaps: bool) -> list[str]:
    spans: list[tuple[Range, Cell]] = [(span, cell) for cell in cells for span in ranges_of([cell]) or ()]
    faults = []
    for (a, first), (b, second) in pairwise(sorted(spans, key=lambda each: _start(each[0]))):
        if a.high is None or b.low is None or b.low <= a.high:
            faults.append(
                f'{second.quoted} overlaps cell {first.name} ("{first.text}"). A roll has one result.'
            )
        elif gaps and b.low > (after := a.high + (5 if d66 and a.high % 10 == 6 else 1)):
            faults.append(f"{second.quoted} follows {first.text}, so no row holds a roll of {after}. Add it.")
    return faults
