"""Chapters that are numbered 7 or "7.".

Whole numbers look like any list's, so they count only above their own rules or in those chapters' type.
"""

from collections import defaultdict
from itertools import pairwise

from refapp.importers.rulebooks.numbers import Parts, contains, parts, skipped
from refapp.importers.rulebooks.paragraphs import BOLD_LINE, Paragraph, could_be_title, is_title_case
from refapp.importers.rulebooks.structure.numbering.candidates import Candidate, best_chain
from refapp.importers.rulebooks.styled_text import lead

MIN_PLAIN_SEQUENCE = 20  # plain "1.", "2." paragraphs are a list unless they count further than this
MIN_CHAPTER_CHARS = 400  # on average, under headings that are only bold


def find_chapters(
    whole: list[Candidate], rules: list[Candidate], paragraphs: list[Paragraph]
) -> list[Candidate]:
    """Of the candidates with whole numbers, those that head a chapter."""
    titled = [candidate for candidate in whole if candidate.score > -1 and _has_title(candidate)]
    if not rules:
        return _only_whole_numbers(whole, titled, paragraphs)
    listed = _within_lists(whole)
    at = {candidate.index: candidate for candidate in titled if candidate.index not in listed}
    heads: list[Candidate] = []
    held = {parts(rule.number) for rule in rules}
    taken: set[Parts] = set()
    for before, rule in zip([None, *rules], rules, strict=False):
        for head in _heads_above(rule, before, at, held):
            if head.marked or parts(head.number) not in taken:
                heads.append(head)
                taken.add(parts(head.number))
    free = {
        index: candidate
        for index, candidate in at.items()
        if parts(candidate.number) not in held and parts(candidate.number) not in taken
    }
    return heads + _without_rules(free, heads, rules, len(paragraphs))


def _within_lists(whole: list[Candidate]) -> set[int]:
    """The indexes of the plain items that stand directly between the number before and the number after."""
    return {
        item.index
        for before, item, after in zip(whole, whole[1:], whole[2:], strict=False)
        if after.index - before.index == 2
        and skipped(before.number, item.number) == skipped(item.number, after.number) == 0
        and not (item.look.prominence or item.look.is_bold)
    }


def _has_title(candidate: Candidate) -> bool:
    paragraph = candidate.paragraph
    title = lead(candidate.rest) or candidate.rest
    return could_be_title(title) or paragraph.prominence > BOLD_LINE


def _without_rules(
    at: dict[int, Candidate], heads: list[Candidate], rules: list[Candidate], end: int
) -> list[Candidate]:
    """Chapters with no numbered rule in them: set like the others, or just the number that is missing."""
    styles = {head.opening.style for head in heads}
    looks = {head.look for head in heads if head.paragraph.prominence}
    looks |= {
        rule.look._replace(style="N.")
        for rule in rules
        if len(parts(rule.number)) == 2 and rule.look.prominence
    }
    found = []
    for before, after in pairwise([None, *sorted(rules + heads, key=lambda rule: rule.index), None]):
        last = before.number if before else "0"
        for index in range(before.index + 1 if before else 0, after.index if after else end):
            if not (candidate := at.get(index)) or (gap := skipped(last, candidate.number)) is None:
                continue
            onward = skipped(candidate.number, after.number) if after else 1
            closes_gap = gap == 0 and onward in range(3) and after and candidate.opening.style in styles
            if (closes_gap and _is_alone(candidate, at)) or (
                onward is not None and gap < 3 and candidate.look in looks
            ):
                found.append(candidate)
                last = candidate.number
    return found


def _is_alone(candidate: Candidate, at: dict[int, Candidate]) -> bool:
    """Whether it is no item of a list."""
    return not candidate.paragraph.depth and candidate.index - 1 not in at


def _heads_above(
    rule: Candidate, before: Candidate | None, at: dict[int, Candidate], held: set[Parts]
) -> list[Candidate]:
    """The chapters that open between two rules and hold the second, the innermost first."""
    heads: list[Candidate] = []
    start, inner = before.index + 1 if before else 0, rule
    while fitting := [
        at[index]
        for index in range(start, inner.index)
        if index in at
        and contains(at[index].number, inner.number)
        and parts(at[index].number) not in held
        and not (before and contains(at[index].number, before.number))
    ]:
        inner = max(
            fitting, key=lambda head: (len(head.number), head.look.prominence, head.look.is_bold, head.index)
        )
        heads.append(inner)
    return heads


def _only_whole_numbers(
    whole: list[Candidate], titled: list[Candidate], paragraphs: list[Paragraph]
) -> list[Candidate]:
    """For a book with no other numbers: those in the largest type in which they count up through it."""
    by_look = defaultdict(list)
    for candidate in titled:
        is_plain_title = is_title_case(candidate.rest) and len(candidate.following) > len(candidate.rest)
        if (
            candidate.paragraph.prominence >= BOLD_LINE
            or candidate.opening.style[0].islower()
            or is_plain_title
        ):
            by_look[candidate.look].append(candidate)
    for look in sorted(by_look, key=lambda look: -look.prominence):
        chain = best_chain(by_look[look])
        counts_once = len({rule.number for rule in chain}) > 0.8 * len(by_look[look])
        is_sequence = len(chain) > 4 or (len(chain) > 1 and skipped(chain[0].number, chain[1].number) == 0)
        if is_sequence and counts_once and not _are_steps(chain, paragraphs):
            return chain
    # A bare number is a quantity or a card's, unless it is bold and runs into the hundreds.
    chain = best_chain(
        [one for one in whole if one.opening.style != "N" or (one.marked and len(one.number) > 2)]
    )
    distinct = len({rule.number for rule in chain})
    return chain if distinct > max(MIN_PLAIN_SEQUENCE, 0.8 * len(chain)) else []


def _are_steps(chain: list[Candidate], paragraphs: list[Paragraph]) -> bool:
    """Whether the numbers are those of one list within the book, such as the phases of a turn."""
    lengths = [len(paragraph.words) for paragraph in paragraphs]
    spanned = sum(lengths[chain[0].index : chain[-1].index])
    average = spanned / (len(chain) - 1)
    if spanned + average < 0.3 * sum(lengths):
        return True
    return chain[0].paragraph.prominence <= BOLD_LINE and average < MIN_CHAPTER_CHARS
