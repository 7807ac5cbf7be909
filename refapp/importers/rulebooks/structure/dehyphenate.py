"""Joins the words, sentences and tables that lines, columns and pages broke."""

import re
from collections import Counter

from refapp.importers.rulebooks.long_tables import continues_table, extend_table
from refapp.importers.rulebooks.numbers import opening
from refapp.importers.rulebooks.paragraphs import (
    LIST_LABEL,
    SMALL_WORDS,
    Paragraph,
    ends_sentence,
    prose_words,
)
from refapp.importers.rulebooks.styled_text import styles_of, substitute, with_styles

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]\n([^\W\d_]+)")
_CLOSED_UP = re.compile(r"(?<=\w[-/—–])\n|(?<=[\u3000-\u9fff])\n(?=[\u3000-\u9fff])")  # Chinese, Japanese
_QUANTITY_IN_PROSE = re.compile(r"\d+ [a-z][^.]*\.\s[A-Z]")  # "3 hexes meet. See", and no line of a list
_SUFFIXES = {"able", "age", "ally", "less", "ship", "ward", "wards"}


def rejoin(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Joins a paragraph that starts in mid-sentence to the one that stops there, past any figure or note."""
    joined: list[Paragraph] = []
    texts: dict[bool, list[Paragraph]] = {False: [], True: []}  # the running text, and what is set aside
    for paragraph in paragraphs:
        if paragraph.text and (start := _start_of(paragraph, texts[paragraph.aside])):
            start.absorb(paragraph)
        elif joined and continues_table(joined[-1], paragraph):
            extend_table(joined[-1], paragraph)
        else:
            joined.append(paragraph)
            if paragraph.text:
                texts[paragraph.aside].append(paragraph)
            elif paragraph.rows and not paragraph.areas:
                texts[paragraph.aside].clear()
    return joined


def _start_of(paragraph: Paragraph, earlier: list[Paragraph]) -> Paragraph | None:
    """The earlier paragraph that this one is the rest of. A caption may end the page between them."""
    if earlier and (paragraph.runs_on or _continues(earlier[-1], paragraph)):
        return earlier[-1]
    is_past_caption = len(earlier) > 1 and earlier[-1].page != paragraph.page and len(earlier[-1].text) < 200
    if is_past_caption and paragraph.text[0].islower() and _continues(earlier[-2], paragraph):
        return earlier[-2]
    return None


def _continues(last: Paragraph, paragraph: Paragraph) -> bool:
    if last.prominence or paragraph.prominence or paragraph.depth:
        return False
    if ends_sentence(last.text) or LIST_LABEL.match(paragraph.text):
        return False
    if _QUANTITY_IN_PROSE.match(paragraph.text) and last.text[-1].islower() and prose_words(last.text) >= 3:
        return True
    if len(last.text) < 40:
        return False
    if paragraph.text[0].islower() or last.text.rpartition(" ")[2] in SMALL_WORDS - {"and", "or"}:
        return True
    if not last.text[-1].isalpha() or paragraph.lead:
        return False
    return last.page != paragraph.page or (opening(paragraph.text) is not None and len(last.text) > 100)


class Dehyphenator:
    """Tells "re-\\ntreat" from "counter-\\nattack" by how the book spells its words elsewhere."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        text = " ".join(paragraph.text for paragraph in paragraphs).lower()
        self.counts = Counter(_WORD.findall(_BROKEN.sub(" ", text)))
        broken = _BROKEN.findall(text)
        whole_elsewhere = sum(head + tail in self.counts for head, tail in broken)
        self.breaks_words = whole_elsewhere > len(broken) / 5
        self.prefixes = {word.partition("-")[0] for word in self.counts if "-" in word}

    def unwrap(self, text: str) -> str:
        """The text on one line."""
        if "\n" not in text:
            return text
        if "-\n" in text or "‐\n" in text:
            text = substitute(_BROKEN, self._joined, text)
        text = substitute(_CLOSED_UP, lambda _: "", text)
        return with_styles(text.replace("\n", " "), styles_of(text))

    def _joined(self, broken: re.Match[str]) -> str:
        head, tail = broken[1], broken[2]
        solid, hyphenated = self.counts[(head + tail).lower()], self.counts[f"{head}-{tail}".lower()]
        if solid or hyphenated:
            has_hyphen = hyphenated > solid
        elif tail.lower() in ("and", "or"):
            return f"{head}- {tail}"
        else:
            has_hyphen = (tail[0].isupper() and not head.isupper()) or self._is_compound(
                head.lower(), tail.lower()
            )
        return f"{head}-{tail}" if has_hyphen else head + tail

    def _is_compound(self, head: str, tail: str) -> bool:
        if min(len(head), len(tail)) <= 2 or tail not in self.counts or tail in _SUFFIXES:
            return False
        return head in self.prefixes or (head in self.counts and (len(head) > 5 or not self.breaks_words))
