"""What a chart must satisfy. A cell that does not is put in doubt, however well it seemed to be read."""

import re
from collections import Counter, defaultdict
from itertools import pairwise, product
from statistics import median

from refapp.importers.charts.words import names_dice
from refapp.importers.pictures.cells import FAIRLY_SURE, MAX_SHORT_CHARS, SURE, UNREADABLE, pattern
from refapp.importers.pictures.layout.grid import Cell, Grid
from refapp.importers.pictures.layout.lines import has_digit, is_roll, is_sentence, is_wordy, mostly, text_of
from refapp.importers.pictures.leftovers import PICTURE
from refapp.importers.pictures.words import Page

CERTAIN = 0.97
CERTAIN_IN_BLUR = 0.99
MAX_UNSURE = 0.3  # of the cells of a sharp table
MAX_FAULTS = 0.3  # of a table's cells
MAX_FAULTS_UNTITLED = 0.2  # it may be no table at all
MAX_FAULTS_IN_CHART = 0.5  # whose cells its owner can confirm, one by one, to get a calculator
MIN_CELLS = 12  # with fewer, nothing can be called unusual

_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_NUMBER = re.compile(r"[-+]?\d+")


def is_legible(grid: Grid, page: Page) -> bool:
    """A table that is mostly icons or guesses is of more use as a picture."""
    headings, *rows = grid.rows
    is_chart = any(map(names_dice, [grid.title, grid.caption, *(cell.text for cell in headings)]))
    is_chart |= (
        len(rows) > 4
        and mostly(is_roll(row[0].text) for row in rows)
        and all(cell.text for cell in headings[1:])
    )
    faults = [
        _is_guess(cell) if is_chart else cell.is_doubtful or cell.text == PICTURE
        for cell in grid.cells
        if cell.text
    ]
    if not (grid.is_list or (grid.title and (grid.is_ruled or is_chart))):
        faults += [True for cell in headings[1:] if cell.text in ("", UNREADABLE) for row in rows]
    if not grid.is_ruled:  # then its rows and columns are guesses too
        faults += [True for upper, lower in pairwise(rows) if _is_rest_of(lower, upper) for cell in lower]
        faults += [True for cell in grid.cells if not cell.text and not is_chart][::3]
    if is_chart:
        return not mostly(faults, MAX_FAULTS_IN_CHART)
    if not grid.title and not mostly(bool(row[0].text) for row in rows):
        return False  # a track
    if not (grid.title or grid.is_ruled or _has_figures_or_lines(grid, page)):
        return False  # labels around a drawing can stand in rows too
    return not mostly(faults, MAX_FAULTS if grid.title else MAX_FAULTS_UNTITLED)


def _is_guess(cell: Cell) -> bool:
    """As opposed to a cell that is doubted only for the company that it keeps."""
    return cell.is_misplaced or cell.text in (PICTURE, UNREADABLE) or cell.confidence < FAIRLY_SURE


def _has_figures_or_lines(grid: Grid, page: Page) -> bool:
    table = grid.place
    lines = [line for line in page.horizontals if table.holds(line) and line.width > 0.8 * table.width]
    columns = zip(*grid.rows[1:], strict=True)
    return len(lines) > 1 or any(
        mostly(has_digit(cell.text) or cell.text == "-" for cell in column) for column in columns
    )


def _is_rest_of(row: list[Cell], upper: list[Cell]) -> bool:
    """Whether a row is only the next lines of running text, or the next items of lists."""
    texts = [(cell.text, above.text) for cell, above in zip(row, upper, strict=True) if is_wordy(cell.text)]
    goes_on = [
        text[0] in "•&" or (text[0].islower() and not above[:1].islower() and " " in above)
        for text, above in texts
    ]
    return mostly(goes_on) or (any(goes_on) and not row[0].text)


def check(grid: Grid, letter_height: float) -> None:
    headings, *rows = grid.rows
    body = [row[1:] for row in rows]
    for cell in grid.cells:
        cell.is_doubtful |= cell.is_misplaced
    _check_repeats(headings)
    _check_headed(headings[1:])
    _check_counting([row[0] for row in rows])
    _check_counting(headings[1:])
    _check_numerals(headings[1:])
    _check_numerals([row[0] for row in rows])
    _check_commas([row[0] for row in rows])
    _check_commas(headings[1:])
    results = [cell for row in body for cell in row]
    _check_blur(grid.cells)
    if len(results) < MIN_CELLS or not mostly((len(cell.text) <= 8 for cell in results), 0.75):
        return
    _check_filled(grid)
    _check_spoilt_lines(body)
    _check_widths(results, letter_height)
    _check_characters(results)
    _check_pairs(results)
    _check_specks(results)
    _check_odd_forms(body)
    if not grid.is_ruled:
        _check_level(grid.rows, letter_height)
    _check_trend(body)


def _doubt(cell: Cell) -> None:
    cell.is_doubtful = not cell.is_typed


def _check_blur(cells: list[Cell]) -> None:
    """Where much of the print is hard to read, the looks also agree on mistakes, so only certainty counts."""
    read = [cell for cell in cells if cell.phrases and not cell.is_typed and len(cell.text) > 1]
    if len(read) >= MIN_CELLS and mostly((cell.confidence < SURE for cell in read), MAX_UNSURE):
        for cell in read:
            if cell.confidence < CERTAIN_IN_BLUR:
                _doubt(cell)


def _check_headed(headings: list[Cell]) -> None:
    """A single gap among the headings is one that was not read."""
    empty = [cell for cell in headings if not cell.text]
    if len(empty) == 1 and empty[0] in headings[1:-1] and not headings[0].is_typed:
        empty[0].text, empty[0].is_doubtful = UNREADABLE, True


def _check_repeats(headings: list[Cell]) -> None:
    """Columns with the same heading have lost what stood over them, unless the table is folded in two."""
    names = {cell: (text_of(cell.upper), cell.text) for cell in headings if cell.text}
    counts = Counter(names.values())
    if counts[names.get(headings[0], ("", ""))] < 2:
        for cell, name in names.items():
            cell.is_doubtful |= counts[name] > 1


def _check_counting(headings: list[Cell]) -> None:
    """Headings that count up by one confirm each other, and say what a misread one must be."""
    offsets = Counter(int(cell.text) - at for at, cell in enumerate(headings) if _NUMBER.fullmatch(cell.text))
    if not offsets or max(offsets.values()) < 4:
        return
    offset = offsets.most_common(1)[0][0]
    fitting = [
        bool(_NUMBER.fullmatch(c.text)) and int(c.text) == at + offset for at, c in enumerate(headings)
    ]
    for at, cell in enumerate(headings):
        neighbours = fitting[max(at - 1, 0) : at] + fitting[at + 1 : at + 2]
        if cell.is_typed or not all(neighbours):
            continue
        is_inner = len(neighbours) == 2
        if fitting[at]:
            cell.is_doubtful &= not is_inner  # an end may have lost its "+" or "≤"
        elif is_inner or (len(cell.text) <= 1 and not cell.text.isdigit() and at + offset >= 0):
            cell.text, cell.is_doubtful = str(at + offset), True


def _check_numerals(headings: list[Cell]) -> None:
    """In a row of Roman numerals, strokes are easily miscounted or taken for ones."""
    strokes = [cell.text.replace("1", "I").replace("l", "I").replace("n", "II") for cell in headings]
    if len(headings) < 3 or not all(re.fullmatch("[IVX]+", text) for text in strokes):
        return
    if sum(text == numeral for text, numeral in zip(strokes, _NUMERALS, strict=False)) >= len(headings) - 1:
        for cell, text, numeral in zip(headings, strokes, _NUMERALS, strict=False):
            cell.text, cell.is_doubtful = numeral, text != numeral


def _check_commas(headings: list[Cell]) -> None:
    """Among headings such as "1,2" and "3,4", "5.6" has lost the tail of its comma."""
    if sum("," in cell.text for cell in headings) < 2:
        return
    for cell in headings:
        pair = re.fullmatch(r"(\d+)[.,] ?(\d+)", cell.text)
        if pair and int(pair[2]) == int(pair[1]) + 1 and not cell.is_typed:
            cell.text, cell.is_doubtful = cell.text.replace(".", ","), False


def _check_filled(grid: Grid) -> None:
    """A few gaps in a full chart are more likely glare or a blot than blanks."""
    gaps = set()
    body = [row[1:] for row in grid.rows[1:]]
    for line in (*body, *zip(*body, strict=True)):
        filled = [at for at, cell in enumerate(line) if cell.text]
        if filled:  # at the end of a line, a gap is a chart's own corner
            gaps |= {cell for cell in line[filled[0] : filled[-1]] if not cell.text}
    for column in zip(*grid.rows, strict=True):
        if not mostly(0 < len(cell.text) <= MAX_SHORT_CHARS for cell in column):
            gaps -= set(column)
    gaps -= {cell for row in grid.rows if not any(cell.text for cell in row[1:]) for cell in row}
    is_typed = all(cell.is_typed for cell in grid.cells if cell.phrases)
    blanks = [cell for row in body if any(other.text for other in row) for cell in row if not cell.text]
    if len(blanks) <= max(2, 0.08 * len(grid.cells)) and not is_typed:
        for cell in gaps:
            cell.text, cell.is_doubtful = UNREADABLE, True


def _check_level(rows: list[list[Cell]], letter_height: float) -> None:
    """Where rows slope or bend, a cell that is not level with the first may be another row's."""
    for row in rows[1:]:
        cells = [cell for cell in row if cell.phrases]
        if all(len(cell.phrases) == 1 and row.count(cell) == 1 for cell in cells) and not any(
            is_sentence(cell.text) for cell in cells
        ):
            for cell in cells[1:]:
                if abs(cell.phrases[0].box.y - cells[0].phrases[0].box.y) > 0.65 * letter_height:
                    _doubt(cell)


def _check_spoilt_lines(body: list[list[Cell]]) -> None:
    """Where half of a row or column could hardly be made out, whatever spoilt it lay on the rest too."""
    for line in (*body, *zip(*body, strict=True)):
        if sum(cell.is_doubtful and not cell.phrases for cell in line) >= max(3, 0.4 * len(line)):
            for cell in line:
                _doubt(cell)


def _check_widths(cells: list[Cell], letter_height: float) -> None:
    """The same result is as wide wherever it is printed. One that is wider may have lost a character."""
    alike: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        if len(cell.phrases) == 1 and cell.text != "-":
            alike[cell.text].append(cell)
    for group in alike.values():
        usual = median(cell.phrases[0].box.width for cell in group)
        for cell in group:
            if len(group) > 2 and cell.phrases[0].box.width > 1.12 * usual + 0.45 * letter_height:
                _doubt(cell)


def _check_characters(cells: list[Cell]) -> None:
    """A chart has a small set of results. A code that stands once, and differs from a common one only by a
    character that looks like the other's, was probably misread."""
    counts = Counter(cell.text for cell in cells)
    common = {_look(text): text for text, count in sorted(counts.items(), key=lambda pair: pair[1])}
    padded = [cell for cell in cells if re.match(r"0\d", cell.text)]
    for cell in padded if len(padded) <= 2 else ():
        if cell.confidence < CERTAIN:
            _doubt(cell)  # hardly a chart prints 05
    for cell in cells:
        twin = common[_look(cell.text)]
        if twin != cell.text and counts[cell.text] <= 2 and counts[twin] > counts[cell.text]:
            _doubt(cell)


def _check_odd_forms(body: list[list[Cell]]) -> None:
    """Glare or a blot leaves parts of characters at its edge, and so a result of a form that no other has."""
    forms = Counter(pattern(cell.text) for row in body for cell in row)
    spoilt = {(y, x) for y, row in enumerate(body) for x, cell in enumerate(row) if cell.is_doubtful}
    for y, row in enumerate(body):
        for x, cell in enumerate(row):
            is_near = any(place in spoilt for place in product((y - 1, y, y + 1), (x - 1, x, x + 1)))
            is_broken = cell.text.count("(") != cell.text.count(")") or cell.text.endswith("/")
            is_unsure = cell.confidence < CERTAIN and len(forms) < 0.2 * forms.total()
            if cell.text and forms[pattern(cell.text)] == 1 and (is_near or is_broken or is_unsure):
                _doubt(cell)


def _check_specks(cells: list[Cell]) -> None:
    """Where nearly every result is one phrase, a second one of a sign or two is probably dirt."""
    if mostly((len(cell.phrases) <= 1 for cell in cells), 0.9):
        for cell in cells:
            if len(cell.phrases) > 1 and min(len(phrase.text) for phrase in cell.phrases) <= 3:
                _doubt(cell)


def _check_pairs(cells: list[Cell]) -> None:
    """Among results such as "1/2" and "-/1", "-2" has lost its thin slash."""
    if mostly(("/" in cell.text for cell in cells), 0.3) and any(
        re.search("-/|/-", cell.text) for cell in cells
    ):
        for cell in cells:
            if re.fullmatch(r"-\w+|\w+-", cell.text) and not cell.is_typed:
                cell.text = f"-/{cell.text[1:]}" if cell.text[0] == "-" else f"{cell.text[:-1]}/-"
                cell.is_doubtful = True


def _look(text: str) -> str:
    return re.sub(r"[.,:;'`\"’ ]", "", text).translate(str.maketrans("Il|OoSsBZ[]{}", "111005582()()"))


def _check_trend(body: list[list[Cell]]) -> None:
    """Real charts have small kinks. So a cell that was read with certainty must break the trend both ways."""
    across = _against_trend(body)
    down = _against_trend([list(column) for column in zip(*body, strict=True)])
    for cell in across | down:
        if cell.confidence < CERTAIN or (cell in across and cell in down):
            _doubt(cell)


def _against_trend(lines: list[list[Cell]]) -> set[Cell]:
    """Where the numbers run steadily one way along the lines, each cell without which its line would too."""
    numbers = [[(cell, _leading_number(cell.text)) for cell in line] for line in lines]
    known = [[(cell, number) for cell, number in line if number is not None] for line in numbers]
    steps = [after - before for line in known for (_, before), (_, after) in pairwise(line)]
    rising, falling = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
    if max(rising, falling) < 8 or min(rising, falling) > 0.15 * max(rising, falling):
        return set()

    def is_steady(values: list[int]) -> bool:
        return values == sorted(values, reverse=falling > rising)

    odd = set()
    for line in known:
        values = [number for _, number in line]
        if not is_steady(values):
            odd |= {cell for at, (cell, _) in enumerate(line) if is_steady(values[:at] + values[at + 1 :])}
    return odd


def _leading_number(text: str) -> int | None:
    """Of "3", "3*" and "3(2)". A dash is nothing lost."""
    if text == "-":
        return 0
    match = re.fullmatch(r"([-+]?\d+)(?:\*+|[(/].*)?", text)
    return int(match[1]) if match else None
