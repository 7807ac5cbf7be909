"""Joins the words of a PDF or a scan into fragments."""

import math
import re
from dataclasses import replace
from itertools import pairwise, takewhile

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.characters import single_spaced
from refapp.importers.rulebooks.numbers import is_bare_number, opens_rule
from refapp.importers.rulebooks.page_layout.model import Fragment, Word, rows
from refapp.importers.rulebooks.styled_text import with_styles

WORD_GAP = 0.75  # in ems; a wider gap may part two columns

MAX_HANG = 3  # in ems, from a number to its text
DISPLAY_TYPE = 2  # times the size of the text: as large as only a chapter's number or title is set
_BARE_LABEL = re.compile(r"[a-z]|[ivx]{2,4}|[IVX]{1,4}")


def fragments_of(words: list[Word]) -> list[Fragment]:
    """The words are in the file's order, and all run the same way."""
    groups: list[list[Word]] = []
    for word in words:
        if groups and _adjoins(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    fragments = []
    seen: dict[tuple[str, int, int], float] = {}
    for group in groups:
        fragment = fragment_of(group)
        text, left, level = fragment.text, round(fragment.left / 3), round(fragment.baseline / 3)
        # Shadows and outlines draw the same words twice, and so do word processors under a double line.
        near = (seen.get((text, left, level + step), math.inf) for step in (-1, 1))
        is_copy = any(abs(baseline - fragment.baseline) < fragment.size / 4 for baseline in near)
        if text and not is_copy and (text, left, level) not in seen:
            seen[text, left, level] = fragment.baseline
            fragments.append(fragment)
    return fragments


def _adjoins(before: Word, word: Word) -> bool:
    em = max(before.type.size, word.type.size)
    return abs(word.baseline - before.baseline) < 0.5 * em and -em < word.left - before.right < WORD_GAP * em


def fragment_of(words: list[Word]) -> Fragment:
    texts = [word.text if word.attached else " " + word.text for word in words]
    styles = "".join([str(word.type.style) * len(text) for word, text in zip(words, texts, strict=True)])
    text = single_spaced(with_styles("".join(texts), styles))
    main = _main_word(words)
    first, last = words[0], words[-1]
    return Fragment(
        text, first.left, last.right, main.baseline, main.type.size, first.index, main.type.face, words
    )


def _main_word(words: list[Word]) -> Word:
    """The longest in the largest type that a good part is set in.

    Small capitals are not the line's size, and neither is a title that runs in to its text.
    """
    words = _after_run_in_title(words) if words[-1].type.size < words[0].type.size else words
    letters: dict[float, int] = {}
    for word in words:
        letters[word.type.size] = letters.get(word.type.size, 0) + len(word.text)
    size = max(size for size, count in letters.items() if count >= max(letters.values()) / 3)
    return max((word for word in words if word.type.size == size), key=lambda word: len(word.text))


def _after_run_in_title(words: list[Word]) -> list[Word]:
    """The prose after a title in larger type, which ends in a stop or has another face. Or else all."""
    text_type = words[-1].type
    title = list(takewhile(lambda word: word.type.style and word.type.size > text_type.size, words))
    prose = words[len(title) :]
    if title and title[-1].text.endswith(":") and not prose[0].type.style:
        return prose
    is_set_off = title and (title[-1].text.endswith((":", ".")) or title[-1].type.face != text_type.face)
    return prose if is_set_off and any(word.text.islower() for word in prose) else words


def split_at(fragment: Fragment, edges: list[float]) -> list[Fragment]:
    """Cuts a fragment between its words, wherever one of the edges falls."""
    if not fragment.words or not any(fragment.left < edge < fragment.right for edge in edges):
        return [fragment]
    pieces: dict[int, list[Word]] = {}
    for word in fragment.words:
        middle = (word.left + word.right) / 2
        pieces.setdefault(sum(edge < middle for edge in edges), []).append(word)
    return [piece for piece in map(fragment_of, pieces.values()) if piece.text]


def with_marked_label(row: list[Fragment]) -> list[Fragment]:
    """Gives a full stop to a list's letter or Roman numeral that has only a wide space after it."""
    first = row[0]
    words = [word for fragment in row for word in fragment.words]
    if len(words) < 2 or not first.words or not _BARE_LABEL.fullmatch(words[0].text):
        return row
    label, *others = words
    gap = others[0].left - label.right
    spaces = [after.left - before.right for before, after in pairwise(others)]
    is_set_off = label.type != others[0].type or gap > 1.5 * max(spaces, default=0)
    if gap < 0.45 * first.size or not is_set_off or max(spaces, default=0) > 2 * others[0].type.size:
        return row
    return [fragment_of([replace(label, text=label.text + "."), *first.words[1:]]), *row[1:]]


def with_hanging_numbers_joined(fragments: list[Fragment]) -> list[Fragment]:
    """A rule's number that hangs to the left of its text joins it, so that no gutter is seen between them."""
    joined: dict[Fragment, Fragment | None] = {}
    for row in rows(fragments):
        for number, text in pairwise(row):
            is_close = text.left - number.right < MAX_HANG * number.size and number.words and text.words
            is_text = text.text[0].isupper() and (len(text.text) > 20 or text.lead)
            if is_close and is_text and is_bare_number(number.text) and opens_rule(number.text):
                joined[number] = None
                joined[text] = replace(fragment_of(number.words + text.words), order=text.order)
    return list(filter(None, (joined.get(fragment, fragment) for fragment in fragments)))


def with_chapter_numbers_joined(fragments: list[Fragment], body_size: float) -> list[Fragment]:
    """A very large number joins the large title to its right. A word under it, such as "Turn", goes first."""
    large = [one for one in fragments if one.words and one.words[0].type.size > DISPLAY_TYPE * body_size]
    joined: dict[Fragment, Fragment | None] = {}
    for fragment in large:
        number, *label = fragment.words
        if not number.text.isdecimal() or any(word.box.top < number.baseline for word in label):
            continue
        box = number.box
        beside = [one for one in large if one.left > fragment.right and box.top < one.baseline < box.bottom]
        title = min(beside, key=lambda one: one.left, default=None)
        if title and title.text[0].isupper() and title.size < number.type.size:
            kind = title.words[0].type
            words = [
                replace(word, baseline=title.baseline, type=kind, attached=False) for word in (*label, number)
            ]
            joined[fragment] = None
            joined[title] = fragment_of(words + title.words)
    return list(filter(None, (joined.get(fragment, fragment) for fragment in fragments)))


def standing(fragment: Fragment, box: Box) -> Fragment:
    """Text that runs up or down the page, as one narrow fragment that fills the box."""
    return replace(fragment, left=box.left, right=box.right, baseline=box.bottom, rise=box.height, words=[])
