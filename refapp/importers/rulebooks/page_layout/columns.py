"""Reading order for text that is placed on pages: column by column."""

from bisect import bisect
from collections import Counter
from itertools import accumulate, pairwise
from statistics import median

from refapp.importers.geometry import bounds
from refapp.importers.rulebooks.characters import LEADER
from refapp.importers.rulebooks.numbers import is_bare_number, opens_rule
from refapp.importers.rulebooks.page_layout.model import TERSE_CELL, Fragment, rows
from refapp.importers.rulebooks.page_layout.sidebars import SMALL_TYPE, type_size
from refapp.importers.rulebooks.page_layout.text_blocks import goes_on
from refapp.importers.rulebooks.paragraphs import LARGE_TYPE
from refapp.importers.rulebooks.styled_text import BOLD, is_all

MAX_DEPTH = 8  # of columns within columns
TITLE_TYPE = 1.4  # times the size of the text
MAX_GUTTERS = 8  # tried for one block
MIN_COLUMN_WIDTH = 6  # in ems, as are the next two
MAX_OUTDENT, MAX_NUMBER_OUTDENT = 1.5, 5  # how far a heading, and a number, may start left of its column

Block = list[Fragment]


def columns(fragments: list[Fragment], depth: int = 0) -> list[Block]:
    """The fragments, as blocks that are each read from top to bottom, in reading order."""
    if len(fragments) < 3 or depth >= MAX_DEPTH:
        return [fragments] if fragments else []
    lines = rows(fragments)
    best: list[Block] = []
    most_sorted = 0
    for gutter in _gutters(fragments):
        clear = sum(not fragment.left < gutter < fragment.right for fragment in fragments)
        if clear > most_sorted:
            blocks, sorted_count = _divide(lines, gutter)
            if sorted_count > most_sorted:
                best, most_sorted = blocks, sorted_count
    if not best:
        return [fragments]
    return [column for block in best for column in columns(block, depth + 1)]


def _gutters(fragments: list[Fragment]) -> list[float]:
    """Places just left of where lines start: first those with much text on both sides and little across."""
    starts = sorted(fragment.left for fragment in fragments)
    ends = sorted(fragment.right for fragment in fragments)
    edges = Counter(round(start) for start in starts)
    em = type_size(fragments)
    numbers = sorted(fragment.left for fragment in fragments if opens_rule(fragment.text))

    def crossing(place: float) -> int:
        return bisect(starts, place) - bisect(ends, place)

    merit = {}
    for edge in edges:
        near = numbers[bisect(numbers, edge - MAX_NUMBER_OUTDENT * em) : bisect(numbers, edge)]
        near += starts[bisect(starts, edge - MAX_OUTDENT * em) : bisect(starts, edge + 0.5)]
        gutter = min((round(start) - 0.6 for start in reversed(near)), key=crossing, default=edge - 0.6)
        left, right = bisect(ends, gutter), len(starts) - bisect(starts, gutter)
        is_shared = edges[edge] + edges[edge + 1] > 1 or right <= 2  # else a centred heading starts there
        if min(left, right) > 0 and is_shared:
            merit[gutter] = min(left, right) + left + right
    best = sorted(merit, key=lambda gutter: -merit[gutter])[:MAX_GUTTERS]
    # Those that part a hanging number from its rule, or a title from its page number, are tried last.
    gaps = [
        (before.right, fragment.left)
        for before, fragment in pairwise(_as_stored(fragments))
        if abs(before.baseline - fragment.baseline) < fragment.size / 2
        and (fragment.text.isdecimal() or len(before.text) < 4 or is_bare_number(before.text))
    ]
    return sorted(best, key=lambda gutter: sum(left < gutter < right for left, right in gaps))


def _as_stored(fragments: list[Fragment]) -> list[Fragment]:
    return sorted(fragments, key=lambda fragment: fragment.order)


def _divide(lines: list[list[Fragment]], gutter: float) -> tuple[list[Block], int]:
    """The blocks that a gutter makes between the rows that cross it, and how many fragments it sorts."""
    blocks: list[Block] = [[]]
    band: list[Fragment] = []
    count = 0
    across = _rows_of_wide_tables(lines, gutter) | _centred_titles(lines)
    for row in (*lines, []):
        if row and row[0] not in across and not any(one.left < gutter < one.right for one in row):
            band += row
            continue
        if row and band and _heads_wide_text(band, row):
            row = [band.pop(), *row]
        if band and (sides := _sides(band, gutter)):
            blocks += [*sides, []]
            count += len(band)
        else:
            blocks[-1] += band
        blocks[-1] += row
        band = []
    return [block for block in blocks if block], count


def _heads_wide_text(band: list[Fragment], row: list[Fragment]) -> bool:
    """Whether the columns' last line is the heading of the text that runs across under them."""
    *others, last = band
    is_alone = bool(others) and last.baseline - others[-1].baseline > last.size
    is_over_it = (
        row[0].baseline - last.baseline < 2.5 * last.size and abs(last.left - row[0].left) < 2 * last.size
    )
    return is_alone and is_over_it and (is_all(last.text, BOLD) or last.size > LARGE_TYPE * row[0].size)


def _centred_titles(lines: list[list[Fragment]]) -> set[Fragment]:
    """Large words with nothing beside them stand over all the columns, even if they fit in the middle one."""
    fragments = [fragment for line in lines for fragment in line]
    em = type_size(fragments)
    titles = [line[0] for line in lines if len(line) == 1 and line[0].size > TITLE_TYPE * em]
    if not titles:
        return set()
    middle = bounds(fragment.box for fragment in fragments).x
    return {
        title
        for title in titles
        if abs(title.box.x - middle) < em
        and not any(one.box.shared_height(title.box) > 0 for one in fragments if one is not title)
    }


def _rows_of_wide_tables(lines: list[list[Fragment]], gutter: float) -> set[Fragment]:
    """The first fragment of each row that the file reads across the gutter, if it reads others by column."""
    following = dict(pairwise(_as_stored([fragment for line in lines for fragment in line])))
    across = set()
    by_column = 0
    for line in lines:
        for before, after in pairwise(line):
            if before.right < gutter <= after.left:
                if following.get(before) is after:
                    across.add(line[0])
                else:
                    by_column += 1
    return across if len(across) > 2 and by_column > max(2, len(across) / 4) else set()


def _sides(band: list[Fragment], gutter: float) -> list[Block]:
    """A band's columns, or none if it is read across, like a table or a list with hanging numbers."""
    left = [fragment for fragment in band if fragment.left < gutter]
    right = [fragment for fragment in band if fragment.left >= gutter]
    if not left or not right or _holds_labels(left, right) or _is_one_table(left, right):
        return []
    if _holds_side_headings(left, right):
        return _with_notes(right, left)
    stored = _as_stored(band)
    crossings = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(stored))
    if len(rows(band)) <= 3 and _reads_across(stored, gutter):
        return []
    is_side_by_side = (
        left[0].baseline <= right[-1].baseline + 1 and right[0].baseline <= left[-1].baseline + 1
    )
    if min(len(left), len(right)) < 2 or not is_side_by_side:
        # A short column is told from a stray cell or an indented line by its width and the file's order.
        is_wide = min(_width(left), _width(right)) > 2 * MIN_COLUMN_WIDTH * type_size(band)
        is_in_order = crossings == 1 and stored[0].left < gutter and left[-1].baseline > right[0].baseline + 1
        is_stray = (
            crossings <= 2 and is_side_by_side and _is_prose(left) and not _reads_across(stored, gutter)
        )
        return [left, right] if (is_wide and is_in_order) or is_stray else []
    narrow, wide = sorted((left, right), key=_width)
    in_margin = _width(narrow) < 0.55 * median(line.right - line.left for line in wide)
    is_small = type_size(narrow) < SMALL_TYPE * type_size(wide)
    if in_margin and is_small and any(len(note.text) > 12 for note in narrow):
        return _with_notes(wide, narrow)
    shorter = min(len(_baselines(left)), len(_baselines(right)))
    has_words = all(any(len(fragment.text) > 8 for fragment in side) for side in (left, right))
    if crossings <= max(1, shorter / 2) and has_words:
        if in_margin and narrow is left and _is_prose(wide):
            return _with_notes(wide, narrow)
        blocks: list[Block] = []
        for tier in _tiers(stored, gutter):
            blocks.append([fragment for fragment in tier if fragment.left < gutter])
            blocks.append([fragment for fragment in tier if fragment.left >= gutter])
        return blocks
    return [left, right] if _read_apart(left, right) else []


def _reads_across(stored: list[Fragment], gutter: float) -> bool:
    """Whether the file goes straight on over the gutter, within one line."""
    return any(
        before.left < gutter <= after.left and abs(before.baseline - after.baseline) < 1
        for before, after in pairwise(stored)
    )


def _is_one_table(left: Block, right: Block) -> bool:
    """Whether both sides are columns of numbers in the same rows. Some files store those column by column."""
    terse = sum(bool(TERSE_CELL.fullmatch(fragment.text)) for fragment in left + right)
    if terse < 0.7 * len(left + right) or any(LEADER.strip() in fragment.text for fragment in left):
        return False
    lines, on_left = rows(left + right), set(left)
    shared = [line for line in lines if line[0] in on_left and line[-1] not in on_left]
    if len(shared) < max(3, 0.75 * len(lines)):
        return False
    gaps = [after.left - before.right for line in shared for before, after in pairwise(line)]
    gutter = min(fragment.left for fragment in right) - max(fragment.right for fragment in left)
    return gutter < 2 * median(gaps)  # a wider one parts two tables


def _holds_labels(left: Block, right: Block) -> bool:
    """Whether the left side is no column, but the numbers or labels of the lines on the right."""
    if _width(left) < MIN_COLUMN_WIDTH * type_size(right) and all(len(one.text) <= 12 for one in left):
        return len(_baselines(left) - _baselines(right, slack=2)) <= len(left) / 3
    labels = [row[-1] for row in rows(left)]
    if sum(label.text.endswith(":") for label in labels) > 0.6 * len(labels):
        return _baselines(left) <= _baselines(right, slack=1)
    terms = [label for label in labels if len(label.text) < 25 and is_all(label.text, BOLD)]
    has_prose = any(len(fragment.text) > 40 and not fragment.lead for fragment in right)
    if has_prose and len(terms) > max(1, 0.8 * len(labels)):
        return _baselines(terms) <= _baselines(right, slack=4)  # each beside its meaning
    is_named = all(len(label.text) < 25 for label in labels) and len(labels) == len(left)
    are_results = sum(bool(TERSE_CELL.fullmatch(fragment.text)) for fragment in right) > 0.8 * len(right)
    return is_named and are_results and len(_baselines(right) - _baselines(left, slack=1)) <= 1


def _holds_side_headings(left: Block, right: Block) -> bool:
    """Whether the left side is a margin with numbered headings, each level with its rule's first line."""
    headings = [one for one in left if opens_rule(one.text) and is_all(one.text, BOLD)]
    is_margin = len(rows(right)) > 1 and _width(left) < 0.5 * _width(right)
    if not (headings and is_margin) or any(opens_rule(one.lead) for one in right):
        return False
    plain = [one for one in left if not one.lead]
    return len(plain) <= len(headings) and _baselines(headings) <= _baselines(right, slack=2)


def _baselines(side: Block, slack: int = 0) -> set[int]:
    return {round(fragment.baseline) + by for fragment in side for by in range(-slack, slack + 1)}


def _width(side: Block) -> float:
    return max(fragment.right for fragment in side) - min(fragment.left for fragment in side)


def _with_notes(main: Block, margin: Block) -> list[Block]:
    """A note in the margin follows the lines that it stands beside. A heading there goes before them."""
    notes = [[margin[0]]]
    for above, fragment in pairwise(margin):
        is_other_kind = opens_rule(fragment.lead) or (opens_rule(notes[-1][0].lead) and not fragment.lead)
        space = 1.6 if above.lead else 2.2  # in ems; bold terms follow each other closely
        if is_other_kind or fragment.baseline - above.baseline > space * fragment.size:
            notes.append([])
        notes[-1].append(fragment)
    baselines = [fragment.baseline for fragment in main]
    blocks, done = [], 0
    for note in notes:
        first = next((fragment for fragment in note if len(fragment.text) > 1), note[0])  # past a bullet
        is_heading = len(note) <= 4 and is_all(first.text, BOLD) and first.size >= main[0].size
        level = first.baseline - 0.6 * first.size if is_heading else note[-1].baseline + 1
        cut = max(done, bisect(baselines, level))
        blocks += [main[done:cut], note]
        done = cut
    return [*blocks, main[done:]]


def _tiers(stored: list[Fragment], gutter: float) -> list[list[Fragment]]:
    """Where the file finishes both columns and then starts again below them, a new set of columns starts."""
    lowest = list(accumulate((fragment.baseline for fragment in stored), max))
    highest = list(accumulate((fragment.baseline for fragment in reversed(stored)), min))[::-1]
    first_left = next(index for index, fragment in enumerate(stored) if fragment.left < gutter)
    starts = [
        index
        for index in range(first_left + 1, len(stored))
        if stored[index].left < gutter <= stored[index - 1].left
        and highest[index] - lowest[index - 1] > 1.5 * stored[index].size
    ]
    return [stored[start:end] for start, end in pairwise([0, *starts, len(stored)])]


def _read_apart(left: Block, right: Block) -> bool:
    """For columns stored row by row: prose on both sides, or tall sides whose rows do not pair up."""
    if _is_prose(left) and _is_prose(right):
        return True
    on_left, on_right = _baselines(left), _baselines(right)
    if _has_wrapped_sentence(left) and _has_wrapped_sentence(right) and len(on_left & on_right) <= 1:
        return True
    is_wordy = all(sum(len(fragment.text) > 24 for fragment in side) >= 5 for side in (left, right))
    is_tall = min(len(on_left), len(on_right)) >= 15
    return is_wordy and is_tall and min(len(on_left - on_right), len(on_right - on_left)) >= 2


def _has_wrapped_sentence(side: Block) -> bool:
    return any(goes_on(line, below) and below.text[0].islower() for line, below in pairwise(_as_stored(side)))


def _is_prose(side: Block) -> bool:
    """Long lines, many of which go on from the line above."""
    long = [fragment for fragment in side if len(fragment.text) > 24]
    continuing = [fragment for fragment in long if fragment.text[0].islower()]
    return len(long) >= max(5, len(side) / 3) and len(continuing) > len(long) / 4
