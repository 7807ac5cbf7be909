"""Which of the paragraphs that start with a number are rules, judged by their type and the words around."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median

from refapp.importers.rulebooks.numbers import (
    Opening,
    Parts,
    Scheme,
    free_opening,
    letter_opening,
    opening,
    parts,
    readings,
    skipped,
)
from refapp.importers.rulebooks.paragraphs import Paragraph, could_be_title, ends_sentence, is_title_case
from refapp.importers.rulebooks.structure.numbering.candidates import Candidate, Look, best_chain
from refapp.importers.rulebooks.structure.numbering.chapters import find_chapters
from refapp.importers.rulebooks.structure.numbering.contents import PAGE_AT_END, listed, name_of
from refapp.importers.rulebooks.structure.numbering.schemes import (
    in_book_schemes,
    in_free_form,
    outline_numbers,
)
from refapp.importers.rulebooks.styled_text import cut, join
from refapp.packs.rule_numbers import DOTTED, is_free_form

MIN_RULES = 3
MIN_RULE_CHARS = 80  # a cell with less is no rule's text
MAX_STEP_CHARS = 60  # on a line of a summary
MIN_SUMMARY = 6  # fewer repeated rules are restated by a variant or a scenario

_CHAPTER_SCHEMES = (Scheme.WHOLE, Scheme.PREFIXED)
_BURIED = re.compile(
    rf"(?<=[.!?)”\"] )[\[(]?(?P<number>{DOTTED})[\])]?\.? (?=[A-Z])(?P<title>[^.:\n]{{3,50}}: )?"
)
_GOES_ON = re.compile(r"(?![b-z] [A-Z])[a-z]|[,;)\]%&=]")  # a lone letter may be a symbol font's change mark
_CITING = re.compile(
    r"(?:\b(?:see|also|rules?|sections?|cases?|per|in|under|of|and|or|to|by|with|cf\.|e\.g\.|i\.e\.)|[(\[,&§])$",
    re.IGNORECASE,
)


def find_rules(paragraphs: list[Paragraph]) -> dict[int, Opening]:
    """The rules' numbers, by the index of the paragraph that each starts."""
    candidates = _candidates(paragraphs)
    usual = [candidate for candidate in candidates if not is_free_form(candidate.number)]
    numbered = in_book_schemes(usual)
    if learnt := in_free_form(candidates, numbered, len(paragraphs)):
        numbered = learnt
    else:
        candidates = usual
    contents = listed(candidates)
    in_body = [candidate for candidate in numbered if candidate.index not in contents]
    _weigh_against_house_style(in_body)
    rules = _without_summaries(best_chain(in_body))
    if _cites_another_book(rules, len(paragraphs)):
        rules = []
    if len(rules) < MIN_RULES:
        rules = [rule for rule in rules if rule.marked or len(rules) == len(in_body) > 1]
    if rules:
        others = [one for one in numbered if one.index not in contents or one.index > rules[0].index]
        rules = sorted(rules + _misplaced(others, rules), key=lambda rule: rule.index)
    elif outline := outline_numbers(paragraphs):
        return outline
    taken = contents | {candidate.index for candidate in numbered}
    whole = [one for one in candidates if one.index not in taken and one.opening.scheme in _CHAPTER_SCHEMES]
    if not any(rule.opening.scheme is Scheme.LETTERED for rule in rules):
        whole = [candidate for candidate in whole if not candidate.number.isalpha()]
    rules += find_chapters(whole, rules, paragraphs)
    return {rule.index: rule.opening for rule in sorted(rules, key=lambda rule: rule.index)}


def _cites_another_book(chain: list[Candidate], paragraphs: int) -> bool:
    """Whether the numbers stand in one short stretch, and leap from chapter to chapter."""
    gaps = sum(skipped(before.number, after.number) != 0 for before, after in pairwise(chain))
    return gaps > max(MIN_RULES, len(chain) / 2) and chain[-1].index - chain[0].index < paragraphs / 10


def _candidates(paragraphs: list[Paragraph]) -> list[Candidate]:
    """Rules in a titled sidebar are no part of the book's sequence, so they are left to be found with it."""
    candidates = []
    titled: dict[int, bool] = {}  # by sidebar
    before: Paragraph | None = None
    for index, (paragraph, following) in enumerate(pairwise([*paragraphs, Paragraph("")])):
        if paragraph.sidebar and paragraph.sidebar not in titled:
            titled[paragraph.sidebar] = bool(paragraph.prominence)
        if not paragraph.text or titled.get(paragraph.sidebar):
            continue
        number = opening(paragraph.text) or free_opening(paragraph.text)
        if not number and paragraph.prominence:
            number = letter_opening(paragraph.text)
        if number and not paragraph.navigation and not PAGE_AT_END.search(paragraph.text):
            candidate = Candidate(index, paragraph, number, following.text)
            candidate.score = _evidence(candidate, before)
            candidates.append(candidate)
        before = paragraph
    return candidates


def with_buried_rules(paragraphs: list[Paragraph], rules: dict[int, Opening]) -> list[Paragraph]:
    """Breaks a paragraph where a sentence in it starts with just the number that the book skips there."""
    held = {rule.number for rule in rules.values()}
    pieces: dict[int, list[Paragraph]] = {}
    for (start, before), (end, after) in pairwise(rules.items()):
        last = before.number
        has_gap = bool(skipped(last, after.number))
        for index in range(start, end):
            paragraph = paragraphs[index]
            starts = [0]
            for match in _BURIED.finditer(paragraph.text):
                number = match["number"]
                is_next = skipped(last, number) == 0 and skipped(number, after.number) is not None
                if is_next and number not in held and (has_gap or match["title"]):
                    starts.append(match.start())
                    last = number
            if len(starts) > 1:
                pieces[index] = _cut_at(paragraph, starts)
    return [piece for index, paragraph in enumerate(paragraphs) for piece in pieces.get(index, [paragraph])]


def with_tabled_rules(paragraphs: list[Paragraph], rules: dict[int, Opening]) -> list[Paragraph]:
    """Rules may be set as a table, with a number and its text in each row. A table that cites rules stays."""
    held = {rule.number for rule in rules.values()}
    result: list[Paragraph] = []
    follows_rules = False
    for paragraph in paragraphs:
        rows = [row for row in paragraph.rows if len(row) == 2]
        numbers = [opening(number) for number, _ in rows if number]
        is_prose = len(rows) == len(paragraph.rows) and any(len(text) > MIN_RULE_CHARS for _, text in rows)
        are_new = all(number and number.dotted and number.number not in held for number in numbers)
        follows_rules = bool(is_prose and are_new and (numbers or follows_rules))
        if follows_rules:
            result += [
                replace(paragraph, text=join(" ", filter(None, row)), rows=()) for row in rows if any(row)
            ]
        else:
            result.append(paragraph)
    return result


def _cut_at(paragraph: Paragraph, starts: list[int]) -> list[Paragraph]:
    first, *others = (
        cut(paragraph.text, start, end) for start, end in pairwise([*starts, len(paragraph.text)])
    )
    return [
        replace(paragraph, text=first),
        *(Paragraph(text, page=paragraph.page, areas=paragraph.areas) for text in others),
    ]


def _evidence(candidate: Candidate, before: Paragraph | None) -> float:
    """How much a paragraph looks like the start of a rule, before its place in the sequence is known."""
    paragraph, rest = candidate.paragraph, candidate.rest
    if paragraph.prominence:
        score = 4.0
    elif candidate.marked or _is_in_capitals(re.split("[\n:]", rest, maxsplit=1)[0]):
        score = 3.0
    else:
        score = 1.0
    if _GOES_ON.match(rest):
        # After a clear break, a small letter may start a title or a clause of a list.
        apart = not paragraph.runs_on and (paragraph.prominence or (before and ends_sentence(before.text)))
        score -= 1 if apart and rest[0].isalpha() else 4
    if not paragraph.prominence and rest and not re.search(r"[^\W\d_]{2}", rest):
        score -= 4
    if candidate.opening.style == "N)" or candidate.opening.style[0].islower():
        score -= 1.5
    if candidate.opening.stray:
        score -= 1
    if paragraph.runs_on:
        score -= 1
    if before and _stops_in_mid_sentence(before):
        if paragraph.runs_on:
            score -= 2
        if _CITING.search(before.text[-12:]):
            score -= 2
    return score


def _stops_in_mid_sentence(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if paragraph.prominence or ends_sentence(text):
        return False
    is_numbered_title = not paragraph.runs_on and len(text) < 60 and opening(text) and is_title_case(text)
    return not is_numbered_title


def _is_in_capitals(title: str) -> bool:
    return title.isupper() and len(title) > 4 and could_be_title(title) and not re.search(r"[.,;)\]]", title)


def _weigh_against_house_style(candidates: list[Candidate]) -> None:
    """Lowers the score of a plain number if the book sets off its like, or this very number elsewhere."""

    def level(candidate: Candidate) -> tuple[int, int]:
        return len(parts(candidate.number)), len(candidate.number.rpartition(".")[2])

    likely = [candidate for candidate in candidates if candidate.score > 0]
    total = Counter(map(level, likely))
    marked = Counter(level(candidate) for candidate in likely if candidate.marked)
    styles = Counter(candidate.opening.style for candidate in likely)
    best: dict[str, float] = {}
    for candidate in likely:
        best[candidate.number] = max(candidate.score, best.get(candidate.number, 0))
    uses = Counter(candidate.number for candidate in likely)
    for candidate in candidates:
        style = candidate.opening.style
        if style[0].islower() and styles[style] < 0.05 * len(likely) and uses[candidate.number] > 1:
            candidate.score -= 6  # "Rule 10.11" over an example, in a book that does not write the word
        if candidate.marked:
            continue
        if best.get(candidate.number, 0) >= candidate.score + 2:
            candidate.score -= 2.5
        if marked[level(candidate)] > 0.6 * total[level(candidate)]:
            candidate.score -= 1.5
        if styles[style] < 0.05 * len(likely):
            candidate.score -= 1.5


def _without_summaries(chain: list[Candidate]) -> list[Candidate]:
    """A sequence of play or a commentary may go through the rules again, by their numbers and titles.

    It is a bare list, or set in other type. An advanced game in the basic one's order is neither.
    """
    runs: list[list[Candidate]] = []
    for rule in chain:
        if not runs or skipped(runs[-1][-1].number, rule.number) is None:
            runs.append([])
        runs[-1].append(rule)
    looks: dict[tuple[Parts, str], Look] = {}
    rules: list[Candidate] = []
    for run in sorted(runs, key=len, reverse=True):
        is_list = (
            run[-1].index - run[0].index < 1.5 * len(run)
            and median(len(rule.rest) for rule in run) < MAX_STEP_CHARS
        )
        if is_list:
            numbers = {rule.number for rule in rules}
            repeats = sum(rule.number in numbers for rule in run)
        else:
            repeats = sum(looks.get(name_of(rule), rule.look) != rule.look for rule in run)
        if repeats < max(MIN_SUMMARY, 0.6 * len(run)):
            rules += run
            looks |= {name_of(rule): rule.look for rule in run}
    return sorted(rules, key=lambda rule: rule.index)


def _misplaced(candidates: list[Candidate], rules: list[Candidate]) -> list[Candidate]:
    """Rules out of their place, as in a box: each has a number that the chain lacks."""
    held = {reading for rule in rules for reading in readings(rule.number)}
    numbers = {rule.number for rule in rules}
    found = []
    for candidate in sorted(candidates, key=lambda one: (parts(one.number), -one.score)):
        if candidate.number in numbers or candidate.score < 0:
            continue
        wanted = any(
            (*own[:-1], own[-1] - 1) in held or (own[-1] == 1 and own[:-1] in held) or (*own, 1) in held
            for own in readings(candidate.number)
        )
        if wanted:
            found.append(candidate)
            numbers.add(candidate.number)
            held.update(readings(candidate.number))
    return found
