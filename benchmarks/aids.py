"""Reading player aids: cells right, cells wrong in silence, and time against the OCR library's own.

A folder holds pictures and PDFs, and each one's tables in expected/NAME.txt: a line "# title", then a line
for each row with "|" between its cells. With no folder, invented aids are used.
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.invented_aid import as_picture, curled, draw_pdf, invent, photograph
from benchmarks.report import at_most, row
from refapp.importers.job import Job
from refapp.importers.pictures import pdf
from refapp.importers.pictures.aid import import_aid
from refapp.importers.pictures.layout.grid import Cell, Grid
from refapp.importers.pictures.picture_file import open_picture
from refapp.importers.pictures.sheet import read_sheet, read_sideways

Key = list[tuple[str, list[list[str]]]]  # each table's title and rows

INVENTED = 6


def _plain(text: str) -> str:
    """A space counts only between digits."""
    return re.sub(r"[–—−]", "-", re.sub(r"(?<!\d)\s|\s(?!\d)|['‘’]", "", text)).casefold()


def _read_key(path: Path) -> Key:
    tables = [table.strip().splitlines() for table in re.split("^#", path.read_text("utf-8"), flags=re.M)[1:]]
    return [(lines[0], [line.split("|") for line in lines[1:]]) for lines in tables]


def _pages(path: Path) -> Iterator[tuple[Image.Image, list]]:
    if path.suffix != ".pdf":
        yield open_picture(path), []
        return
    with pdf.open_pdf(path) as document:
        yield from map(pdf.render, document)


def _placed(rows: list[list[str]], grid: Grid, down: int, across: int) -> list[tuple[str, Cell | None]]:
    """Each expected cell, with the one that was read in its place."""
    read = {(y, x): cell for y, cells in enumerate(grid.rows) for x, cell in enumerate(cells)}
    return [
        (text, read.get((y + down, x + across)))
        for y, texts in enumerate(rows)
        for x, text in enumerate(texts)
    ]


def _is_right(text: str, cell: Cell | None) -> bool:
    return cell is not None and _plain(cell.text) == _plain(text)


def score(grids: list[Grid], key: Key, show: bool = False) -> Counter[str]:
    counts: Counter[str] = Counter()
    matched = set()
    for name, rows in key:
        ways = [
            (grid, _placed(rows, grid, *shift)) for grid in grids for shift in product((0, 1, -1), repeat=2)
        ]
        lost = None, [(text, None) for texts in rows for text in texts]
        grid, cells = max([lost, *ways], key=lambda way: sum(_is_right(*pair) for pair in way[1]))
        if sum(_is_right(*pair) for pair in cells) < 0.3 * len(cells):
            grid, cells = lost
        matched.add(grid)
        counts["tables"] += 1
        counts["titles"] += grid is not None and _plain(name).strip("-") in _plain(grid.title)
        for text, cell in cells:
            if cell is None:
                outcome = "lost"
            elif _is_right(text, cell):
                outcome = "right but unchecked" if cell.is_doubtful else "right"
            else:
                outcome = "wrong but unchecked" if cell.is_doubtful else "wrong in silence"
            counts[outcome] += 1
            if show and cell and outcome != "right":
                print(f'    {name[:24]}: {outcome}: "{cell.text}" for "{text}"')
    counts["not in the key"] = len(set(grids) - matched)
    return counts


def measure(path: Path, key: Key, show: bool = False) -> Counter[str]:
    sheets = []
    for picture, characters in _pages(path):
        if sheet := read_sheet(picture, characters):
            sheets += [sheet, read_sideways(picture, sheet)]
    return score([table for sheet in sheets if sheet for table in sheet.tables], key, show)


def summary(counts: Counter[str]) -> str:
    right = counts["right"] + counts["right but unchecked"]
    cells = right + counts["lost"] + counts["wrong but unchecked"] + counts["wrong in silence"]
    faults = ("wrong in silence", "wrong but unchecked", "lost", "right but unchecked")
    figures = ", ".join(f"{counts[fault]} {fault}" for fault in faults)
    tables = f"{counts['titles']}/{counts['tables']} titles, {counts['not in the key']} tables not in the key"
    return f"{right / max(cells, 1):.1%} of {cells}; {figures}; {tables}"


def _time_ratio(path: Path, library) -> float:
    start = time.process_time()
    import_aid(Job(path, "aid"))
    ours = time.process_time() - start
    start = time.process_time()
    for picture, _ in _pages(path):
        library(np.asarray(picture))
    return ours / (time.process_time() - start)


def _invented(folder: Path) -> Iterator[tuple[Path, Key]]:
    for seed in range(INVENTED):
        shelves, style = invent(seed)
        key = [(chart.title, chart.rows) for shelf in shelves for chart in shelf]
        drawn = draw_pdf(shelves, style)
        as_picture(drawn, 100).save(folder / f"{seed}.png")
        card = as_picture(drawn, 170)
        photograph(curled(card) if seed % 2 else card, seed).save(folder / f"{seed}.jpg", quality=90)
        yield from ((folder / f"{seed}{suffix}", key) for suffix in (".png", ".jpg"))


def _in_folder(folder: Path) -> Iterator[tuple[Path, Key]]:
    for key in sorted((folder / "expected").glob("*.txt")):
        yield folder / key.stem, _read_key(key)


def run(folder: Path | None = None, show: bool = False) -> None:
    from rapidocr import RapidOCR

    # One thread, so that processor time does not count the library's idle threads as they spin.
    library = RapidOCR(
        params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    )
    total: Counter[str] = Counter()
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for path, key in _in_folder(folder) if folder else _invented(Path(scratch)):
            if not ratios:
                _time_ratio(path, library)  # both load their models
            counts = measure(path, key, show)
            total += counts
            ratios.append(_time_ratio(path, library))
            row(path.name, summary(counts), f"{ratios[-1]:.2f}x")
    row("cells right (target 99%, none wrong in silence)", summary(total))
    row("CPU time against RapidOCR's, at worst", f"median {np.median(ratios):.2f}x", at_most(max(ratios), 2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="aids, with their tables in expected/")
    parser.add_argument("--show", action="store_true", help="list the cells that are wrong or unchecked")
    arguments = parser.parse_args()
    run(arguments.folder, arguments.show)
