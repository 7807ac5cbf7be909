"""Columns and rows that are no part of a table's matter, and the words that run up its sides."""

import re
from bisect import bisect
from statistics import median

from refapp.importers.charts.words import names_dice
from refapp.importers.pictures.layout.grid import Cell, Grid, band_of, phrases_in
from refapp.importers.pictures.layout.lines import box_of, is_roll, is_wordy, levels, mostly, text_of
from refapp.importers.pictures.words import Line, Page

MAX_LABEL_GAP = 5  # in letter heights, from a table to the words that run up its side


def drop_specks(grid: Grid) -> None:
    """Stains and the edges of shading are read as dashes or stray signs, and can pass for a row or column."""
    if len(grid.columns) == 3 and mostly((row[1].text in ("=", "-", ":", "") for row in grid.rows), 0.8):
        grid.drop_column(1)  # the signs of a list such as "1-2 = Rain"
    pitch = median(row[0].box.height for row in grid.rows)
    for row in grid.rows[1:-1]:
        if row[0].box.height < 0.8 * pitch and all(cell.text in ("", "-") for cell in row):
            grid.surroundings += phrases_in(row)
            grid.rows.remove(row)
    for at in reversed(range(1, len(grid.columns))):
        heading, *texts = (row[at].text for row in grid.rows)
        is_sparse = not mostly(map(bool, texts), 0.3) and all(
            len(text) <= 1 and not text.isdigit() for text in texts
        )
        if not heading and is_sparse and len(grid.columns) > 2 and not grid.is_ruled:
            grid.drop_column(at)


def drop_margin(grid: Grid, page: Page) -> None:
    """The first column may be only "Die Roll", samples of terrain, or the ends of shaded bands.

    The last may repeat the rolls, to guide the eye along the rows.
    """
    body = grid.rows[1:]
    repeats_rolls = mostly(is_roll(row[0].text) and row[0].text == row[-1].text for row in body)
    last = grid.rows[0][-1]
    if (
        len(grid.columns) > 3
        and repeats_rolls
        and (last.is_doubtful or last.text in ("", grid.rows[0][0].text))
    ):
        grid.drop_column(len(grid.columns) - 1)
    if len(grid.columns) < 3:
        return
    texts = [cell.text for cell in dict.fromkeys(row[0] for row in grid.rows) if cell.text]
    label = (
        "".join(texts).replace("1", "I").replace("0", "O")
        if all(len(text) == 1 for text in texts)
        else " ".join(texts)
    )
    is_label = bool(label) and all(names_dice(word) or word.lower() == "modified" for word in label.split())
    is_blank = mostly((not row[0].phrases or row[0].confidence < 0.5 for row in body), 0.3) and not any(
        map(names_dice, texts)
    )
    has_icons = mostly(any(map(row[0].box.holds, page.icons)) for row in body)
    is_pictures = (is_blank or has_icons) and not mostly((is_wordy(row[0].text) for row in body), 0.2)
    is_edge = not grid.rows[0][0].text and all(re.fullmatch(r"[LIl1|\[\]]?", text) for text in texts)
    if is_label and mostly(is_roll(row[1].text) for row in body):
        grid.rows[0][1].text = grid.rows[0][1].text or label
    elif not is_edge and not (is_pictures and mostly((is_wordy(row[1].text) for row in body), 0.8)):
        return
    grid.drop_column(0)


def add_side_labels(grid: Grid, page: Page) -> None:
    """Words that run up a side name groups of rows, or stand in place of the first column's heading."""
    table = grid.place
    reach = MAX_LABEL_GAP * page.letter_height
    body = table._replace(top=grid.rows[1][0].box.top)
    left = body._replace(left=table.left - reach, right=table.left + page.letter_height)
    right = body._replace(left=table.right - page.letter_height, right=table.right + reach)
    for side, at in ((right, len(grid.columns)), (left, 0)):
        labels = [Line((label,)) for label in page.side_labels if side.holds(label.box)]
        labels = [
            label
            for label in labels
            if not any(cell.box.holds(label.box) for cell in grid.cells if cell.text)
        ]
        if len(levels(labels)) > 1 and not all(map(names_dice, text_of(labels).split())):
            _add_groups(grid, labels, at, page)
        elif labels and at == 0 and not grid.rows[0][0].phrases:
            grid.rows[0][0].text = text_of(labels)
        elif labels:
            grid.notes.append(text_of(labels))


def _add_groups(grid: Grid, labels: list[Line], at: int, page: Page) -> None:
    """A column of labels. Each is in doubt unless lines part it from the others."""
    column = box_of(labels)
    floors = sorted(line.y for line in page.horizontals if line.left < column.x < line.right)
    cells: dict[tuple[Line, ...], Cell] = {}
    grid.rows[0].insert(at, Cell(column._replace(top=grid.place.top, bottom=grid.rows[0][0].box.bottom)))
    for row in grid.rows[1:]:
        band = band_of(row)
        enclosed = [label for label in labels if bisect(floors, label.box.y) == bisect(floors, band.y)]
        nearest = max(enclosed or labels, key=lambda label: label.box.shared_height(band))
        own = tuple(label for label in labels if label.box.shared_height(nearest.box) > 0)
        cell = cells.setdefault(own, Cell(box_of(own), list(own), text_of(own)))
        cell.is_doubtful |= set(own) != set(enclosed)
        row.insert(at, cell)
    grid.columns.insert(at, column)
