"""Checks the finished sections against a PDF's printed lines, whatever the layout made of them."""

import re
from collections import Counter, defaultdict

from refapp.importers.phrases import shorten
from refapp.importers.rulebooks.characters import LEADER, without_icons
from refapp.importers.rulebooks.numbers import opening
from refapp.importers.rulebooks.paragraphs import PrintedLine, prose_words
from refapp.importers.rulebooks.structure.sections import Finding, Section

MIN_LOST_LETTERS = 8  # fewer are a page number, a thumb tab or the value on a counter
MIN_DOUBLED_LETTERS = 30  # fewer may well be a part of another line
MIN_RUNNING_HEAD = 3  # lines in the book with the same words

_NO_LETTERS = re.compile(r"[\W\d_]+")
_NAVIGATION = re.compile(r"(?:contents|continued|suite)$")


def proofread(
    printed: list[PrintedLine], sections: list[Section], cards: list[Section]
) -> dict[str, list[Finding]]:
    """What was lost, doubled or cut apart, for the report."""
    if not (printed and sections):
        return {}
    book = _ImportedText(sections, cards)
    spellings = [_letters(line.text) for line in printed]
    repeats, all_printed = Counter(spellings), "".join(spellings)
    with_contents = {line.sheet for line in printed if _letters(line.text[-20:]).endswith("contents")}
    lost, doubled, parted = [], [], []
    for line, letters, below in zip(printed, spellings, [*spellings[1:], ""], strict=True):
        if len(letters) < MIN_LOST_LETTERS:
            continue
        text = book.text[line.sheet]
        if letters not in text:
            is_listed = line.sheet in with_contents and prose_words(line.text) < 3
            is_left_out = is_listed or LEADER.strip() in line.text or _NAVIGATION.search(letters)
            if not (is_left_out or repeats[letters] >= MIN_RUNNING_HEAD or book.has_words_of(line)):
                lost.append(book.finding(line))
        elif line.goes_on and letters + below[:MIN_LOST_LETTERS] not in text + book.apart[line.sheet]:
            parted.append(book.finding(line))
        elif _is_doubled(letters, text, all_printed):
            doubled.append(book.finding(line))
    return {
        "Printed words that are in no entry": lost,
        "Lines that were imported twice": doubled,
        "Sentences that do not go on as printed, after": parted,
    }


def _is_doubled(line: str, sheet: str, printed: str) -> bool:
    uses = sheet.count(line)
    return len(line) >= MIN_DOUBLED_LETTERS and uses > 1 and uses > printed.count(line)


def _letters(text: str) -> str:
    """Without the spaces, hyphens and numbers that an import rightly changes or moves."""
    return _NO_LETTERS.sub("", text).lower()


class _ImportedText:
    """The letters of a book's sections, by the sheet that they come from."""

    def __init__(self, sections: list[Section], cards: list[Section]) -> None:
        self.first = sections[0]
        self.by_section: dict[int, dict[Section, str]] = defaultdict(lambda: defaultdict(str))
        # Tables, pictures and cards, which have an order of their own.
        self.apart: dict[int, str] = defaultdict(str)
        for section in sections:
            self._add(section)
        for card in cards:
            words = [card.title, *(paragraph.words for paragraph in card.body)]
            for sheet in {area.sheet for one in card.body for area in one.areas} or {0}:
                self.apart[sheet] += _letters(" ".join(words))
        self.text = defaultdict(str, {sheet: "".join(own.values()) for sheet, own in self.by_section.items()})
        self.whole = " ".join([*self.text.values(), *self.apart.values()])

    def _add(self, section: Section) -> None:
        title_areas = section.heading_areas or [area for one in section.body[:1] for area in one.areas]
        for sheet in {area.sheet for area in title_areas} or {0}:
            self.by_section[sheet][section] += _letters(f"{section.number or ''}{section.title}")
        for paragraph in section.body:
            letters = _letters(paragraph.picture.words if paragraph.picture else paragraph.words)
            for sheet in {area.sheet for area in paragraph.areas} or {0}:
                if paragraph.text:
                    self.by_section[sheet][section] += letters
                else:
                    self.apart[sheet] += letters

    def has_words_of(self, line: PrintedLine) -> bool:
        """In the cells of a table, in two pieces, or elsewhere, as the contents repeat the titles."""
        number = opening(line.text)  # the word of "Rule 4" is not kept
        words = [_letters(word) for word in line.text[number.end if number else 0 :].split()]
        missing = [word for word in words if word not in self.apart[line.sheet]]
        text = self.text[line.sheet]
        return (
            len(missing) <= len(words) / 3
            or "".join(words) in self.whole
            or any("".join(words[:at]) in text and "".join(words[at:]) in text for at in range(len(words)))
        )

    def finding(self, line: PrintedLine) -> Finding:
        """With the section that holds the line, or else one of its sheet."""
        own = self.by_section[line.sheet]
        section = max(own, key=lambda section: _letters(line.text) in own[section], default=self.first)
        return Finding(f'"{shorten(without_icons(line.text), 80)}"', section, line.page)
