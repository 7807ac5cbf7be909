"""A table's title: above it, among its headings, beside them, or at the top of its panel."""

import re

from refapp.importers.charts.words import heads_modifiers
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.grid import Grid, phrases_in
from refapp.importers.pictures.layout.lines import (
    TITLE_SIZE,
    Level,
    box_of,
    is_sentence,
    is_wordy,
    mostly,
    names_table,
    text_of,
)
from refapp.importers.pictures.layout.panels import panel_of, top_line
from refapp.importers.pictures.layout.prose import Passage
from refapp.importers.pictures.words import Line, Page

MAX_TITLE_CHARS = 100  # with its remark in brackets
MAX_GAP = 6.5  # in letter heights, from a table to its title
_SEVERAL = re.compile(r"\b(?:tables|charts)\b", re.IGNORECASE)
_ENDS_TITLE = re.compile(r"\w (?:TABLE|CHART|SUMMARY)$")
_SPACED_OUT = re.compile(r"\b(?:[A-Z] ){3,}[A-Z]\b")
_ORNAMENTS = re.compile(r"^[^\w(\[“\"]+|[ :•*\u2190-\u27ff]+$")


def find_title(grid: Grid, lines: list[Level], free: list[Line], others: list[Box], page: Page) -> None:
    """For a table with no plain title above it: one beside its headings, its panel's, or the nearest name."""
    headings = bounds(cell.box for cell in grid.rows[0])
    beside = [
        phrase
        for phrase in free
        if names_table(phrase.text)
        and headings.top < phrase.box.y < headings.bottom
        and 0 < headings.left - phrase.box.right < MAX_GAP * page.letter_height
    ]
    if beside:
        grid.title = beside[-1].text
        grid.surroundings.append(beside[-1])
        return
    panel = panel_of(grid.box, page)
    shared = _panel_title(panel, page) if panel else ""
    is_alone = not any(panel and panel.holds(other) for other in others)
    nearest = _plain_title_line(lines)
    # In a panel with a title, only a line right over the table is its own name.
    if nearest is not None and not (shared and (is_alone or nearest > 0)):
        add_title(grid, lines, nearest)
    if shared and shared not in grid.title:
        grid.title = f"{shared}: {grid.title}" if grid.title else shared
    grid.title = grid.title or grid.caption


def _panel_title(panel: Box, page: Page) -> str:
    """The phrase at the top of a panel, if it names a table or is set large."""
    line = top_line(panel, page)
    if len(line) != 1 or not _could_be_title(line):
        return ""
    is_title = names_table(line[0].text) or line[0].box.height > 1.15 * page.letter_height
    return line[0].text if is_title else ""


def title_among_headings(grid: Grid, page: Page) -> str:
    """A title may be printed in the corner, or large over one column's heading."""
    size = max([page.letter_height, *(phrase.box.height for phrase in phrases_in(grid.rows[0]))])
    for phrase in grid.surroundings:
        if phrase.text == grid.caption and phrase.box.height > TITLE_SIZE * size and phrase.text.isupper():
            grid.caption = ""
            return phrase.text
    for cell in grid.rows[0]:
        if len(cell.phrases) > 1 and not grid.is_ruled:
            first, *rest = cell.phrases
            if first.box.height > TITLE_SIZE * max(page.letter_height, box_of(rest[:1]).height) and is_wordy(
                first.text
            ):
                grid.surroundings.append(first)
                cell.phrases, cell.text = rest, text_of(rest)
                return first.text
    titles = {cell.text for cell in grid.rows[0] if _ENDS_TITLE.search(cell.text) and cell.text.isupper()}
    return titles.pop() if len(titles) == 1 else ""


def _main_part(line: Level) -> Level:
    """The line's chief phrase and those close to it, without a logo or a note at its side."""
    chief = max(
        line, key=lambda phrase: (names_table(phrase.text), phrase.box.height * len(phrase.text) ** 0.3)
    )
    return [phrase for phrase in line if phrase.box.shared_width(chief.box) > -2.5 * chief.box.height]


def _could_be_title(line: Level) -> bool:
    text = text_of(_main_part(line))
    name = text.split("(")[0]
    is_name = is_wordy(name) and 4 < len(name) < 65 and not name[0].islower() and not text.endswith(".")
    is_lead_in = text.endswith(":") and (len(text.split()) > 4 or heads_modifiers(text))
    return (
        is_name
        and not is_lead_in
        and len(text) <= MAX_TITLE_CHARS
        and name[0] not in "•+-"
        and all(phrase.confidence > 0.75 for phrase in _main_part(line))
    )


def title_line(lines: list[Level], page: Page) -> int | None:
    """The nearest line that names a table or is set large. "Tables" is the title of several, so of none."""
    for at, line in enumerate(lines):
        text = text_of(_main_part(line))
        size = min(phrase.box.height for phrase in _main_part(line))
        is_large = size > (1.28 if len(text) > 6 else 1.6) * page.letter_height and _could_be_title(line)
        is_large &= not is_sentence(text) or text.isupper() or text.istitle()
        above = [_main_part(other) for other in lines[at + 1 : at + 2]]
        if any(names_table(text_of(part)) and box_of(part).height > 0.85 * size for part in above):
            is_large = False  # it is that title's caption
        if is_large or (names_table(text) and text[0] != "("):
            has_own = at > 0 and _could_be_title(lines[at - 1]) and len(text_of(lines[at - 1]).split()) > 2
            return at - 1 if has_own and _SEVERAL.search(text) else at
    return None


def _plain_title_line(lines: list[Level]) -> int | None:
    """The nearest line, or one with capitals above an introduction."""
    for at, line in enumerate(lines):
        words = [word for word in text_of(line).split("(")[0].split() if len(word) > 3]
        has_capitals = mostly((not word[0].islower() for word in words), 0.7)
        if _could_be_title(line) and (has_capitals or (at == 0 and not is_sentence(text_of(line)))):
            return at
    return None


def add_title(grid: Grid, lines: list[Level], title: int) -> None:
    """The lines between the title and the headings become notes."""
    parts = [_main_part(lines[title])]
    for line in lines[title + 1 : title + 3]:
        lower, upper = box_of(parts[0]), box_of(_main_part(line))
        is_alike = 0.8 < upper.height / lower.height < 1.25 and lower.top - upper.bottom < 0.9 * lower.height
        if not is_alike or not _could_be_title(line) or names_table(text_of(line)):
            break
        parts.insert(0, _main_part(line))
    title_text = _ORNAMENTS.sub("", text_of(phrase for line in parts for phrase in line))
    grid.title = _SPACED_OUT.sub(lambda word: word[0].replace(" ", ""), title_text)
    if remark := re.fullmatch(r"(.{8,}?) ?(\(.{20,}\))", grid.title):
        grid.title = remark[1]
        grid.notes.append(remark[2])
    between = [Line(tuple(word for phrase in line for word in phrase.words)) for line in lines[:title][::-1]]
    grid.notes += Passage(between, None).paragraphs
    grid.surroundings += [*between, *(phrase for line in parts for phrase in line)]
