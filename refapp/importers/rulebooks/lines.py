"""Paragraphs from lines on pages: for PDF, plain text and positioned HTML."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from refapp.importers.rulebooks.flow import as_item
from refapp.importers.rulebooks.layout import Fragment, Page, columns, drop_running_heads, rows
from refapp.importers.rulebooks.mending import LEADER
from refapp.importers.rulebooks.numbers import opening
from refapp.importers.rulebooks.paragraphs import (
    BOLD_LINE,
    BULLET,
    LIST_LABEL,
    Paragraph,
    could_be_title,
    ends_sentence,
    is_title_case,
    table,
)

CELL_GAP = 1.0  # in ems
SIDEBAR_PARAGRAPHS = 12  # how far back the start of an interrupted sentence is looked for
UNWRAPPED_CHARS = 200


@dataclass(slots=True)
class Line:
    cells: list[Fragment]
    text: str
    lead: str
    left: float
    right: float
    baseline: float
    size: float
    face: str
    page: str | None
    block: int
    margin: float = 0  # where its column's lines end

    @property
    def bold(self) -> bool:
        return self.lead == self.text


@dataclass(frozen=True, slots=True)
class Setting:
    """How the book's body text is set."""

    size: float
    leading: float  # from one baseline to the next, in ems


def from_pages(pages: list[Page], fixed_height: bool = True) -> list[Paragraph]:
    drop_running_heads(pages, fixed_height)
    lines: list[Line] = []
    for page in pages:
        for block in columns(page.fragments):
            found = [_line(row, page.label, len(lines)) for row in rows(block)]
            ends = sorted(line.right for line in found)
            for line in found:
                line.margin = ends[len(ends) * 24 // 25]
            lines += found
    return _paragraphs(lines, _setting(lines)) if lines else []


def _line(row: list[Fragment], page: str | None, block: int) -> Line:
    lead = []
    for fragment in row:
        lead.append(fragment.lead)
        if fragment.lead != fragment.text:
            break
    main = max(row, key=lambda fragment: len(fragment.text))
    text = " ".join(fragment.text for fragment in row)
    left, right = row[0].left, row[-1].right
    return Line(
        row, text, " ".join(lead).strip(), left, right, main.baseline, main.size, main.face, page, block
    )


def _setting(lines: list[Line]) -> Setting:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    steps = Counter(
        round((below.baseline - above.baseline) / above.size, 1)
        for above, below in pairwise(lines)
        if above.block == below.block and below.text[0].islower() and not ends_sentence(above.text)
    )
    return Setting(sizes.most_common(1)[0][0], steps.most_common(1)[0][0] if steps else 1.2)


def _paragraphs(lines: list[Line], setting: Setting) -> list[Paragraph]:
    groups: list[list[Line] | Paragraph] = []
    soft: set[int] = set()
    index = 0
    while index < len(lines):
        line = lines[index]
        grid, taken = _table(lines, index)
        index += taken or 1
        last = groups[-1] if groups else None
        if grid:
            groups += table(grid, line.page)
        elif isinstance(last, list) and not _breaks(last, line, setting):
            if (found := opening(line.text)) and (found.dotted or line.lead):
                soft.add(id(line))
                groups.append([line])
            else:
                last.append(line)
        elif (interrupted := _interrupted(groups, line)) is not None:
            interrupted.append(line)
            while index < len(lines) and not _breaks(interrupted, lines[index], setting):
                if opening(lines[index].text):
                    break
                interrupted.append(lines[index])
                index += 1
        else:
            groups.append([line])
    return [
        _paragraph(group, setting, id(group[0]) in soft) if isinstance(group, list) else group
        for group in groups
    ]


def _interrupted(groups: list[list[Line] | Paragraph], line: Line) -> list[Line] | None:
    """The paragraph that a sidebar or a caption cut off in mid-sentence, if this line goes on from it."""
    if not line.text[0].islower() or LIST_LABEL.match(line.text) or BULLET.match(line.text):
        return None
    for group in reversed(groups[-SIDEBAR_PARAGRAPHS:]):
        if isinstance(group, list):
            last = group[-1]
            alike = abs(last.size - line.size) < 0.3 and last.face == line.face
            if (
                alike
                and len(last.text) > 25
                and not ends_sentence(last.text)
                and not _stops_short(last, line)
            ):
                return group
            if (found := opening(group[0].text)) and found.dotted:
                break
    return None


def _stops_short(above: Line, line: Line) -> bool:
    """Whether the next line's first word would have fitted on this one."""
    letter = (above.right - above.left) / len(above.text)
    slack = 3 if above.face else 3 + len(above.text) / 8  # with no typeface, widths are estimates
    return above.right + letter * (len(line.text.partition(" ")[0]) + slack) < above.margin


def _breaks(group: list[Line], line: Line, setting: Setting) -> bool:
    above = group[-1]
    em = above.size
    if abs(line.size - em) > 0.08 * em or BULLET.match(line.text) or len(above.text) > UNWRAPPED_CHARS:
        return True
    if LEADER in above.text or (above.lead.endswith(":") and line.lead.endswith(":")):
        return True
    same_block = above.block == line.block
    if same_block and line.baseline - above.baseline > (setting.leading + 0.22) * em:
        return True
    finished = ends_sentence(above.text)
    numbered = opening(line.text) is not None
    if all(earlier.bold for earlier in group[-4:]) or em > 1.08 * setting.size:
        return _ends_heading(above, line, numbered)
    if LIST_LABEL.match(line.text) and (finished or above.text.endswith((";", "; and", "; or"))):
        return True
    if line.text[0].islower() and not LIST_LABEL.match(line.text):
        return False
    if _stops_short(above, line) and not _beside_picture(above, [*group[-2:-1], line]):
        return not above.text.endswith(("-", ","))
    indented = same_block and len(group) > 1 and abs(line.left - above.left) > 0.6 * em
    return finished and (indented or not same_block or _starts_with_heading(line))


def _beside_picture(line: Line, neighbours: list[Line]) -> bool:
    """A short line of justified type that ends just where its neighbour does is full all the same."""
    flush = any(abs(other.right - line.right) < 0.03 * line.size for other in neighbours)
    return flush and bool(line.face) and len(line.text) > 12


def _starts_with_heading(line: Line) -> bool:
    return bool(line.lead) and (line.bold or line.lead.endswith((":", ".")) or opening(line.lead) is not None)


def _ends_heading(above: Line, line: Line, numbered: bool) -> bool:
    if above.text.endswith(("-", ",", " and", " of", " the", " &")) or line.text[0].islower():
        return False
    if numbered or above.block != line.block:
        return True
    if above.bold != line.bold:
        return _stops_short(above, line) or not (line.lead or above.text.endswith((":", ".")))
    return ends_sentence(above.text) or (_stops_short(above, line) and not opening(above.text))


def _paragraph(group: list[Line], setting: Setting, runs_on: bool) -> Paragraph:
    first = group[0]
    lead = []
    for line in group:
        lead.append(line.lead)
        if not line.bold:
            break
    text = "\n".join(line.text for line in group)
    paragraph = Paragraph(text, "\n".join(lead).strip(), page=first.page, runs_on=runs_on)
    if could_be_title(text) and not runs_on:
        if first.size > 1.08 * setting.size:
            paragraph.prominence = round(first.size / setting.size, 2)
        elif paragraph.lead == text and first.size > 0.92 * setting.size:
            paragraph.prominence = BOLD_LINE
    return as_item(paragraph)


def _cells(line: Line) -> list[list[Fragment]]:
    cells = [[line.cells[0]]]
    for before, fragment in pairwise(line.cells):
        if fragment.left - before.right > CELL_GAP * line.size:
            cells.append([])
        cells[-1].append(fragment)
    return cells


def _is_row(line: Line) -> bool:
    """Several cells, and not a bullet, label or rule number that hangs beside its text."""
    if len(line.cells) < 2 or LEADER in line.text or len(cells := _cells(line)) < 2:
        return False
    found = opening(line.text)
    if found and found.dotted and re.search(r"[^\W\d_]{3}", line.text[found.end : found.end + 12]):
        return False
    label = cells[0][0].text + " "
    return not (
        BULLET.fullmatch(label) or LIST_LABEL.fullmatch(label) or (len(cells) == 2 and _is_chapter(line))
    )


def _is_chapter(line: Line) -> bool:
    return line.bold and opening(line.text) is not None and is_title_case(line.cells[-1].text)


def _table(lines: list[Line], start: int) -> tuple[list[list[str]], int]:
    """The table that starts at a line, and how many lines it takes. Its columns are the gaps that all rows share."""
    first = lines[start]
    if not _is_row(first):
        return [], 0
    spans: list[tuple[float, float]] = []
    taken: list[tuple[Line, bool]] = []
    for index in range(start, len(lines)):
        line = lines[index]
        is_row = _is_row(line)
        if taken:
            near = line.block == first.block and line.baseline - taken[-1][0].baseline < 3 * line.size
            if not near or not (is_row or (line.left >= spans[1][0] - 1 and not opening(line.text))):
                break
        merged = _merge([*spans, *((cell[0].left, cell[-1].right) for cell in _cells(line))])
        if len(merged) < max(2, len(spans) - 1):
            break
        spans = merged
        taken.append((line, is_row))
    if sum(is_row for _, is_row in taken) < 2:
        return [], 0
    grid: list[list[str]] = []
    for line, is_row in taken:
        if is_row:
            grid.append([""] * len(spans))
        for fragment in line.cells:
            column = sum(fragment.left > right for _, right in spans[:-1])
            grid[-1][column] = f"{grid[-1][column]} {fragment.text}".strip()
    return grid, len(taken)


def _merge(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged
