"""What stands above a table's rows: its headings, a caption, and the lines in which its title is sought."""

import re

from refapp.importers.charts.words import names_dice
from refapp.importers.geometry import Box, bounds
from refapp.importers.pictures.layout.grid import Cell, Grid, nearest_column, phrases_in
from refapp.importers.pictures.layout.headings.depth import heading_depth
from refapp.importers.pictures.layout.headings.tiers import Heading, Tiers
from refapp.importers.pictures.layout.headings.titles import (
    MAX_GAP,
    add_title,
    find_title,
    title_among_headings,
    title_line,
)
from refapp.importers.pictures.layout.lines import (
    TITLE_SIZE,
    Level,
    box_of,
    has_digit,
    heads_rolls,
    in_reading_order,
    is_modifier,
    is_roll,
    is_ruled_between,
    is_sentence,
    is_wordy,
    levels,
    mostly,
    names_table,
    text_of,
)
from refapp.importers.pictures.layout.panels import panel_of
from refapp.importers.pictures.words import Line, Page

MAX_LINES_TO_TITLE = 12
MAX_CAPTION_CHARS = 50
# In heights of a letter:
MAX_TIER_GAP = 2.6  # from one tier of headings to the next
SET_OFF = 0.35  # more room than there is between the lines of one heading

_NOTE = re.compile(r"\(.*\)?|.* .*\w\.|(?:see|roll) \S+ .+", re.IGNORECASE)


def add_headings(grid: Grid, free: list[Line], others: list[Box], page: Page) -> None:
    """Makes one row of all headings. `free` are the phrases in no table, and `others` the other tables."""
    panel = panel_of(grid.box, page)
    free = [p for p in free if panel_of(p.box, page) == panel or (panel and p.box.y < panel.top)]
    turned = _turned_headings(grid, page)
    free += _released(grid, page)
    lines = _lines_above(bounds([grid.box, *(label.box for label in turned)]), free, others, page)
    title = title_line(lines, page)
    taken = 0
    if _is_list(grid) and not _heads_list(lines[:title], grid):
        top = grid.place.top
        grid.rows.insert(0, [Cell(cell.box._replace(top=top, bottom=top)) for cell in grid.rows[0]])
        grid.is_list = True
    else:
        taken = _Head(grid, turned, lines[:title], page).make_row(title is not None)
    if own := title_among_headings(grid, page):
        grid.title = own
    elif title is None:
        find_title(grid, lines[taken:], free, others, page)
    else:
        add_title(grid, lines[taken:], title - taken)


def _is_list(grid: Grid) -> bool:
    """Whether it starts with a pair such as "1-2 Rain" or "Woods +1", and not with headings."""
    if len(grid.columns) != 2 or not all(cell.text for cell in grid.rows[0]):
        return False
    names, results = ([cell.text for cell in column] for column in zip(*grid.rows, strict=True))
    are_numbered = has_digit(names[0]) and not names_dice(names[0]) and mostly(map(has_digit, names), 0.8)
    return are_numbered or (results[0][0] in "+-" and mostly(map(is_modifier, results)))


def _heads_list(lines: list[Level], grid: Grid) -> bool:
    line = lines[0] if lines else []
    is_pair = [nearest_column(phrase.box, grid.columns) for phrase in line] == [0, 1]
    return is_pair and not any(is_sentence(phrase.text) or is_modifier(phrase.text) for phrase in line)


def _released(grid: Grid, page: Page) -> list[Line]:
    """Takes a title or a note out of the first rows, where it happened to fit, and all that is above it."""
    rows = grid.rows[: heading_depth(grid.rows, page)]
    lines = levels(phrases_in(cell for row in rows for cell in row))
    last = max(
        (at for at, line in enumerate(lines[:-1]) if _is_no_heading(line, lines[-1], page)), default=-1
    )
    released = [phrase for line in lines[: last + 1] for phrase in line]
    for cell in grid.cells if released else ():
        cell.phrases = [phrase for phrase in cell.phrases if phrase not in released]
        cell.text = text_of(cell.phrases)
    return released


def _is_no_heading(line: Level, headings: Level, page: Page) -> bool:
    phrase = line[0]
    size = max(page.letter_height, *(heading.box.height for heading in headings))
    is_title = phrase.box.height > TITLE_SIZE * size and is_wordy(phrase.text)
    return len(line) == 1 and (is_title or names_table(phrase.text) or bool(_NOTE.fullmatch(phrase.text)))


def _has_headings(grid: Grid, lines: list[Level]) -> bool:
    """False if the first row holds results, and the headings were left out above it."""
    if _is_list(grid):
        return False
    texts = [cell.text for cell in grid.rows[0]]
    line = [phrase for phrase in lines[0] if phrase.box.shared_width(grid.box) > 0] if lines else []
    is_caption = len(line) == 1 and is_wordy(line[0].text)
    if not line or is_caption or heads_rolls(texts[0]) or any(is_sentence(phrase.text) for phrase in line):
        return True
    headed = {nearest_column(word.box, grid.columns) for phrase in line for word in phrase.words}
    is_rolled = mostly(is_roll(row[0].text) for row in grid.rows) and is_roll(texts[0])
    has_corner = (
        heads_rolls(line[0].text) and nearest_column(line[0].box, grid.columns) == 0 and len(line) > 1
    )
    if is_rolled and (has_corner or len(line) > max(1, 0.6 * len(texts))):
        return False  # a roll is no corner
    are_repeated = len(set(texts)) < 0.8 * len(texts) and not any(map(is_wordy, texts))
    is_headed = len(headed) >= max(2, (0.4 if is_rolled else 0.6) * (len(texts) - 1))
    return (grid.is_ruled and not is_rolled) or not (is_headed and (grid.starts_with_results or are_repeated))


class _Head:
    """The rows of headings, and those of the `lines` above them that are headings too."""

    def __init__(self, grid: Grid, turned: list[Line], lines: list[Level], page: Page) -> None:
        self.grid, self.lines, self.page = grid, lines, page
        first = bounds(cell.box for cell in grid.rows[0])
        has_own = box_of(turned).y > first.top if turned else _has_headings(grid, lines)
        depth = heading_depth(grid.rows, page) if has_own else 0
        self.rows, self.body = grid.rows[:depth], grid.rows[depth:]
        self.floor = min(cell.box.top for cell in self.body[0])
        self.places = grid.places
        self.tiers = Tiers(self.places, [self._text_box(at) for at in range(len(self.places))], page)
        self.taken = phrases_in(cell for row in self.rows for cell in row)
        self.caption: list[Line] = []
        self.tiers.add_own(turned)
        for line in levels(self.taken)[::-1]:
            self._add_inside(line)
        self.taken += turned

    def _text_box(self, at: int) -> Box:
        phrases = phrases_in(row[at] for row in self.body if row.count(row[at]) == 1)
        return box_of(phrases) if phrases else self.grid.columns[at]

    def make_row(self, is_titled: bool) -> int:
        """Gives how many of the lines it has used."""
        count = 0
        while count < len(self.lines) and self._add_line(self.lines[count], is_titled):
            count += 1
        cells: dict[Heading, Cell] = {}
        row = [
            cells.setdefault(stack[0], self._cell(stack))
            if stack
            else Cell(self._place(range(at, at + 1), []))
            for at, stack in enumerate(self.tiers.stacks)
        ]
        self.grid.rows = [row, *self.body]
        self.grid.columns = self.tiers.columns
        self.grid.caption = text_of(in_reading_order(self.caption)).rstrip(":.…")
        self.grid.surroundings += self.caption
        return count

    def _cell(self, stack: list[Heading]) -> Cell:
        own, *upper = stack
        cell = Cell(self._place(own.columns, own.phrases), in_reading_order(own.phrases), own.text)
        cell.upper = [phrase for heading in upper[::-1] for phrase in in_reading_order(heading.phrases)]
        cell.is_misplaced = not all(heading.is_sure for heading in stack)
        return cell

    def _place(self, columns: range, phrases: list[Line]) -> Box:
        unit = self.page.letter_height
        tops = [phrase.box.top - unit / 3 for phrase in phrases]
        tops.append(self.rows[-1][columns.start].box.top if self.rows else self.floor - 2 * unit)
        place = bounds([*self.places[columns.start : columns.stop], *(phrase.box for phrase in phrases)])
        return place._replace(top=min(tops), bottom=self.floor)

    def _add_line(self, line: Level, is_titled: bool) -> bool:
        """False if it is no part of the headings, but a note or a title."""
        table = bounds(self.places)
        line = [phrase for phrase in line if phrase.box.shared_width(table) > 0.3 * phrase.box.width]
        if not line or any(self._is_prose(phrase) for phrase in line):
            return False
        below = box_of(self.taken) if self.taken else table._replace(top=self.floor)
        if self.taken and below.top - box_of(line).bottom > MAX_TIER_GAP * self.page.letter_height:
            return False
        if self.caption and len(line) == 1 and self.tiers.under(line[0]) != range(1):
            if not (is_titled and _continues_caption(line[0], self.caption[-1])):
                return False
            self.caption += line
        elif not self.taken or not self._is_outside(line, below):
            line = [p for p in line if not (self._is_first(p) and _NOTE.fullmatch(p.text))]
            if not line or not self._is_heading_line(line):
                return False
            self._add_inside(line)
        else:
            corner = [p for p in line if self.tiers.under(p) == range(1) and self._starts_corner(p)]
            upper = [p for p in line if self.tiers.under(p).stop > 1]
            if not (corner or upper) or (len(upper) == 1 and not self._is_caption(upper[0])):
                return False
            for phrase in corner:
                self.tiers.add(Heading([phrase], range(1)))
            self._add_tier(upper, is_alone=len(upper) == 1)
        self.taken += line
        return True

    def _is_prose(self, phrase: Line) -> bool:
        under = self.tiers.under(phrase)
        is_in_column = len(under) == 1 and under.start > 0
        return is_sentence(phrase.text) and not (is_in_column or self._is_caption(phrase))

    def _is_outside(self, line: Level, below: Box) -> bool:
        """Whether a line is ruled between it and all the headings under it."""
        return is_ruled_between(box_of(line), below._replace(bottom=below.top + 1), self.page.horizontals)

    def _starts_corner(self, phrase: Line) -> bool:
        return heads_rolls(phrase.text) and not _NOTE.fullmatch(phrase.text) and not has_digit(phrase.text)

    def _is_heading_line(self, line: Level) -> bool:
        """A phrase by itself must go on with a heading, start one, or stand over several."""
        if len(line) > 1 or not self.taken:
            return True
        if self._is_first(line[0]) and line[0].text.endswith((":", ".")) and not heads_rolls(line[0].text):
            return False  # a subtitle, or the end of a paragraph
        if self._is_first(line[0]) and self._stands_off_corner(line[0]):
            return False  # a short title
        under = self.tiers.under(line[0])
        is_first = len(under) == 1 and not self.tiers.stacks[under.start]
        return is_first or bool(self.tiers.continued_by(line[0], line)) or self._is_caption(line[0])

    def _stands_off_corner(self, phrase: Line) -> bool:
        """Whether it is further above the corner than the corner's own lines are apart."""
        corner = levels(self.tiers.stacks[0][0].phrases) if self.tiers.stacks[0] else []
        if len(corner) < 2:
            return False
        first, second = map(box_of, corner[:2])
        return first.top - phrase.box.bottom > second.top - first.bottom + SET_OFF * self.page.letter_height

    def _is_caption(self, phrase: Line) -> bool:
        """It stands over columns of results, and says what they are, as "Factors Firing" does."""
        text = phrase.text
        if not 2 < len(text) <= MAX_CAPTION_CHARS or text[0].islower() or _NOTE.fullmatch(text):
            return False
        count = len(self.places)
        is_scale = count > 3 and self.tiers.are_figures(range(count)) and len(text.split()) <= 3
        return is_scale or phrase.box.left > self.tiers.columns[0].right

    def _is_first(self, phrase: Line) -> bool:
        """Whether it stands over the first of the headings."""
        return not any(self.tiers.stacks[: self.tiers.under(phrase).start])

    def _add_inside(self, line: Level) -> None:
        """A label such as "Target is..." says what all the columns are, and is no part of one heading."""
        labels = [
            phrase
            for phrase in line
            if any(self.tiers.stacks[at] for at in self.tiers.under(phrase))
            and phrase.text.endswith(("...", "…") if self._is_first(phrase) else ("...", "…", ":"))
        ]
        self.grid.surroundings += labels
        self.caption = self.caption or labels[:1]
        others = self.tiers.add_own([phrase for phrase in line if phrase not in labels])
        is_in_tier = any(len(stack) > 1 and stack[-1].phrases[-1] in line for stack in self.tiers.stacks)
        self._add_tier(others, is_alone=len(others) == 1 and not is_in_tier)

    def _add_tier(self, line: Level, is_alone: bool) -> None:
        """One phrase over all the results, or over a scale, is the caption."""
        if not line:
            return
        headings = self.tiers.spread(line)
        count = len(self.places)
        if is_alone and headings[0].columns != range(1):
            [heading] = headings
            if heading.columns.start == 0:
                self.caption += line
                return
            is_over_all = self.tiers.is_over_all(line[0])
            is_drawn = self.tiers.drawn_span(line[0]) == heading.columns and len(heading.columns) < count - 1
            fits = self.tiers.is_centred(line[0], heading.columns)
            if self.tiers.are_figures(heading.columns) or not fits or (is_over_all and not is_drawn):
                self.caption += line
                return
        for heading in headings:
            self.tiers.add(heading)


def _continues_caption(phrase: Line, caption: Line) -> bool:
    """Whether a phrase is the first of the caption's two lines: as large, centred on it, and close above."""
    box, below = phrase.box, caption.box
    is_alike = 0.85 < box.height / below.height < 1.15 and phrase.text.isupper() == caption.text.isupper()
    is_over = abs(box.x - below.x) < box.height and below.top - box.bottom < 0.7 * box.height
    return is_alike and is_over and phrase.text[-1].isalpha()


def _turned_headings(grid: Grid, page: Page) -> list[Line]:
    """Narrow columns may have headings that run upwards."""
    top = bounds(cell.box for cell in grid.rows[0])
    reach = top._replace(top=top.top - 2 * page.letter_height)
    labels = [Line((label,)) for label in page.side_labels if reach.overlaps(label.box)]
    return labels if len(labels) > 1 else []


def _lines_above(table: Box, free: list[Line], others: list[Box], page: Page) -> list[Level]:
    """From the nearest upwards."""
    unit = page.letter_height
    ceiling = max(
        (o.bottom for o in others if o.bottom < table.top and o.shared_width(table) > unit), default=0
    )
    above = [
        phrase
        for phrase in free
        if ceiling < phrase.box.y < table.top + unit / 4
        and phrase.box.shared_width(table.grown(2 * unit, 0)) > 0.5 * min(phrase.box.width, table.width)
    ]
    lines = []
    top = table.top
    for line in levels(above)[::-1][:MAX_LINES_TO_TITLE]:
        box = box_of(line)
        if top - box.bottom > MAX_GAP * unit:
            break
        lines.append(line)
        top = box.top
    return lines
