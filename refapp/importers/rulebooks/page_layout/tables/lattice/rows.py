"""The tables in a grid, as rows of text."""

from dataclasses import replace
from itertools import pairwise, zip_longest

from refapp.importers.rulebooks.heading_rows import is_emphasised, with_one_heading_row
from refapp.importers.rulebooks.page_layout.model import Fragment, wrapped_text
from refapp.importers.rulebooks.page_layout.tables.lattice.grid import Grid
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.styled_text import join

MAX_GROUP_TITLE_CHARS = 80  # a longer cell as wide as the frame is a note, and ends the table


def tables_in(grid: Grid) -> list[PageTable]:
    """A cell as wide as the frame names a group of rows, or is a title or a note and stays text."""
    columns = grid.columns
    texts = {cell: _cell_text(held) for cell, held in grid.contents.items()}
    bands = {row: [texts.get(grid.merged[row, column], "") for column in columns] for row, _ in sorted(texts)}
    found: list[list[int]] = [[]]
    titles: list[int] = []
    for row, cells in bands.items():
        if grid.is_full_width(row):
            titles.append(row)
            continue
        is_heading = bool(found[-1]) and _are_new_headings(cells, bands[found[-1][-1]])
        is_note = any(len(bands[title][0]) > MAX_GROUP_TITLE_CHARS for title in titles)
        has_new_columns = (
            bool(found[-1]) and (is_heading or bool(titles)) and _has_new_columns(grid, found[-1], row)
        )
        is_another = is_heading and all(cells) and has_new_columns
        has_body = len(found[-1]) > 1  # one row alone is the headings of what follows
        if is_another or (titles and ((is_heading and has_body) or is_note or has_new_columns)):
            found.append([])
        elif found[-1]:
            for title in titles:
                bands[title][1:] = [""] * (len(columns) - 1)
            found[-1] += titles
        found[-1].append(row)
        titles = []
    return [_table(grid, own, [bands[row] for row in own]) for own in found if own and len(columns) > 1]


def _has_new_columns(grid: Grid, above: list[int], row: int) -> bool:
    """Whether a row and the next agree in their cells, and do not keep to those of the rows above."""
    first, last, own, following = (
        [grid.merged[at, column][1] for column in grid.columns if (at, column) in grid.merged]
        for at in (above[0], above[-1], row, row + 1)
    )
    return last != own == following and (first == last or not set(own) <= {*first, *last})


def _are_new_headings(cells: list[str], above: list[str]) -> bool:
    """Unlike the row above, they are emphasised or have an empty corner."""
    return (is_emphasised(cells) and not is_emphasised(above)) or (bool(above[0]) and not cells[0])


def _table(grid: Grid, bands: list[int], texts: list[list[str]]) -> PageTable:
    last = max(row for (row, _), cell in grid.merged.items() if cell[0] <= bands[-1])
    box = grid.frame.box._replace(top=grid.ys[bands[0]], bottom=grid.ys[last + 1])
    taken = [one for one in grid.fragments if bands[0] <= grid.place_of(one.box)[0] <= last]
    # Where tables share a frame, one has no use for the columns of another.
    body = [row for row in bands if not grid.is_full_width(row)]
    cells = [[grid.merged[row, column] for row in body] for column in grid.columns]
    needed = [at for at, column in enumerate(cells) if not at or column != cells[at - 1]]
    needed = [at for at in needed if any(row[at] for row in texts)]
    found = with_one_heading_row([[row[at] for at in needed] for row in texts])
    held = [[grid.contents.get(grid.merged[row, grid.columns[at]], []) for at in needed] for row in bands]
    return PageTable(box, found, held, taken, is_ruled=True)


def only_row(grid: Grid) -> list[str]:
    """Each cell of a grid that has one row, the empty ones too."""
    return [_cell_text(grid.contents.get(cell, [])) for cell in dict.fromkeys(grid.merged.values())]


def _cell_text(held: list[Fragment]) -> str:
    """Labels that stand side by side within a cell are read one after the other, as the file stores them."""
    words = sorted((one for one in held if one.words), key=lambda fragment: fragment.order)
    goes_up = any(
        one.baseline < before.baseline - one.size / 2 and one.box.shared_width(before.box) < -one.size
        for before, one in pairwise(words)
    )
    if not goes_up:
        return wrapped_text(_with_marks_lowered(held))
    parts = [one.text for one in held if not one.words]
    for fragment, following in zip_longest(words, words[1:]):
        is_last_of_label = following and fragment.box.shared_width(following.box) < -fragment.size
        parts.append(join("", (fragment.text, "," if is_last_of_label else "")))
    return join("\n", parts)


def _with_marks_lowered(held: list[Fragment]) -> list[Fragment]:
    """A raised footnote mark that the file stores apart is read with the word that it touches."""
    found = []
    for mark in held:
        words = [
            one for one in held if one.size > mark.size and one.box.grown(mark.size / 2, 0).overlaps(mark.box)
        ]
        found.append(replace(mark, baseline=words[0].baseline) if words and len(mark.text) < 3 else mark)
    return found
