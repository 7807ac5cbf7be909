"""What an import found, and what deserves a look."""

import re
from collections import Counter
from itertools import pairwise

from refapp.importers.rulebooks.numbers import parts, skipped
from refapp.importers.rulebooks.outline import Section
from refapp.packs.numbers import DOTTED, known_spelling, number_order

SHOWN = 12
_REFERENCE = re.compile(rf"(?<![\w.])({DOTTED})(?!\w|\.\d)")


def unheld_references(sections: list[Section]) -> dict[str, Section]:
    """Each rule number in the text that no rule has, with the first section that cites it."""
    held = {section.number for section in sections if section.number}
    dead: dict[str, Section] = {}
    for section in sections:
        for paragraph in section.body:
            for number in _REFERENCE.findall(paragraph.words):
                if number not in held and not known_spelling(number, held):
                    dead.setdefault(number, section)
    return dict(sorted(dead.items(), key=lambda item: number_order(item[0])))


def found(chapters: list[Section], sections: list[Section], abbreviations: int) -> list[str]:
    numbers = [section.number for section in sections if section.number]
    terms = sum(section.kind == "glossary" for section in sections)
    span = f", from {numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else ""
    counts = [
        (len(chapters), "chapter", ""),
        (len(numbers), "numbered rule", span),
        (len(sections) - len(numbers) - terms, "section", " with no number"),
        (terms, "glossary term", ""),
        (abbreviations, "abbreviation", ""),
        (sum(bool(paragraph.rows) for section in sections for paragraph in section.body), "table", ""),
    ]
    return [f"{count} {name}{'s' * (count != 1)}{more}" for count, name, more in counts if count]


def worth_a_look(sections: list[Section], unheld: dict[str, Section], blank_pages: list[int]) -> list[str]:
    numbers = [section.number for section in sections if section.number]
    firsts = list(dict.fromkeys(numbers))
    chapters = {parts(number)[:2] for number in numbers}
    steps = [(before, after, skipped(before, after)) for before, after in pairwise(firsts)]
    lists = {
        "Gaps in the numbering": [f"{a} to {b}" for a, b, gap in steps if gap and not _is_custom(a, b, gap)],
        "Numbers out of order": [f"{b} after {a}" for a, b, gap in steps if gap is None],
        "Numbers used more than once": [number for number, count in Counter(numbers).items() if count > 1],
        "References to rules that were not found": [
            f"{number} (in {section.number or section.title})"
            for number, section in unheld.items()
            if parts(number)[:2] in chapters
        ],
        "Pages with no text (pictures or scans)": [str(page) for page in blank_pages],
    }
    notes = [f"{label}: {_some(items)}" for label, items in lists.items() if items]
    if not numbers:
        how = (
            "It is split at its headings"
            if len(sections) > 1
            else "It has no headings either, so it is one entry"
        )
        notes.insert(0, f"No rule numbers were found. {how}.")
    return notes


def _is_custom(before: str, after: str, gap: int) -> bool:
    """Books leave out the letters l and o, which look like digits."""
    return gap == 1 and before[-1] + after[-1] in ("km", "np")


def _some(items: list[str]) -> str:
    more = f", and {len(items) - SHOWN} more" if len(items) > SHOWN else ""
    return ", ".join(items[:SHOWN]) + more
