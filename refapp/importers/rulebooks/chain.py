"""Which of the paragraphs that start with a number are rules.

Each gets a score from its type and the words around it. The rules are then the best-scoring chain through the
book, in which a number earns by following the one before and pays for going back.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from refapp.importers.rulebooks.mending import LEADER
from refapp.importers.rulebooks.numbers import Opening, Parts, contains, opening, parts, readings, skipped
from refapp.importers.rulebooks.paragraphs import (
    BOLD_LINE,
    Paragraph,
    could_be_title,
    ends_sentence,
    is_title_case,
)

LOOK_BACK = 25  # candidates tried as the one before; any earlier one can still be left by a restart
NEXT, NEAR, LATER, REPEAT, RESTART = 2.0, 0.5, -1.0, -1.5, -4.0
MIN_RULES = 3
MIN_PLAIN_SEQUENCE = 20  # plain "1.", "2." paragraphs are a list unless they count further than this

_CITING = re.compile(
    r"(?:\b(?:see|also|rules?|sections?|cases?|per|in|under|of|and|or|to|by|with|cf\.|e\.g\.|i\.e\.)|[(\[,&§])$",
    re.IGNORECASE,
)
PAGE_AT_END = re.compile(rf"(?:{LEADER}|\.\.\. ?|… ?)\d{{1,3}}$")


@dataclass(slots=True)
class Candidate:
    index: int
    paragraph: Paragraph
    opening: Opening
    score: float = 0

    @property
    def number(self) -> str:
        return self.opening.number

    @property
    def rest(self) -> str:
        return self.paragraph.text[self.opening.end :]

    @property
    def marked(self) -> bool:
        """Set off by its type or by square brackets."""
        return bool(self.paragraph.prominence or self.paragraph.lead or self.opening.style == "[N")

    @property
    def look(self) -> tuple[str, float, bool]:
        return self.opening.style, round(self.paragraph.prominence, 1), bool(self.paragraph.lead)


def find_rules(paragraphs: list[Paragraph]) -> dict[int, Opening]:
    """The rules' numbers, by the index of the paragraph that each starts."""
    candidates = [
        Candidate(index, paragraph, found)
        for index, paragraph in enumerate(paragraphs)
        if not paragraph.navigation
        and (found := opening(paragraph.text))
        and not PAGE_AT_END.search(paragraph.text)
    ]
    candidates = _without_contents(candidates)
    for candidate in candidates:
        candidate.score = _evidence(candidate, paragraphs[candidate.index - 1] if candidate.index else None)
    dotted = [candidate for candidate in candidates if candidate.opening.dotted]
    whole = [candidate for candidate in candidates if not candidate.opening.dotted]
    _weigh_against_house_style(dotted)
    rules = _best_chain(dotted)
    if len(rules) < MIN_RULES:
        rules = [rule for rule in rules if rule.marked or len(rules) == len(dotted) > 1]
    rules = sorted(rules + _misplaced(dotted, rules), key=lambda rule: rule.index)
    chapters = _chapters(whole, rules, len(paragraphs))
    return {rule.index: rule.opening for rule in sorted(rules + chapters, key=lambda rule: rule.index)}


def _evidence(candidate: Candidate, before: Paragraph | None) -> float:
    paragraph, rest = candidate.paragraph, candidate.rest
    score = 4.0 if paragraph.prominence else 3.0 if candidate.marked else 1.0
    if (rest[:1].islower() and not re.match("[b-z] [A-Z]", rest)) or rest.startswith(
        (",", ";", ")", "]", "%", "&", "=")
    ):
        score -= 4
    if not paragraph.prominence and rest and not re.search(r"[^\W\d_]{2}", rest):
        score -= 4
    if candidate.opening.style == "N)" or candidate.opening.style[0].islower():
        score -= 1.5
    if candidate.opening.stray:
        score -= 1
    if paragraph.runs_on:
        score -= 1
    if before and before.text and not before.prominence and not ends_sentence(before.text):
        is_title = (
            not before.runs_on
            and len(before.text) < 60
            and opening(before.text)
            and is_title_case(before.text)
        )
        score -= 0 if is_title else 2 * paragraph.runs_on + 2 * bool(_CITING.search(before.text[-12:]))
    return score


def _without_contents(candidates: list[Candidate]) -> list[Candidate]:
    """Drops lists of contents or changes: rising numbers with no text between, most of them used elsewhere."""
    runs: list[list[Candidate]] = []
    for candidate in candidates:
        last = runs[-1][-1] if runs else None
        if last and candidate.index - last.index <= 2 and _lists_on(last, candidate):
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    # A list that a column or page break cuts in two is still a list, so each piece is judged alone.
    places = defaultdict(list)
    for candidate in candidates:
        places[_name(candidate)].append(candidate)
    kept = []
    for run in runs:
        echoed = sum(any(_outranks(other, line, run) for other in places[_name(line)][-5:]) for line in run)
        if len(run) < MIN_RULES or echoed < 0.6 * len(run):
            kept += run
        else:
            kept += [
                line for line in run[-1:] if places[_name(line)][-1] is line and len(places[_name(line)]) > 1
            ]
    return kept


def _name(candidate: Candidate) -> tuple[Parts, str]:
    return parts(candidate.number), "".join(re.findall(r"[^\W\d]", candidate.rest[:30].lower()))[:5]


def _lists_on(last: Candidate, candidate: Candidate) -> bool:
    between_is_short = candidate.index - last.index == 1 or not last.paragraph.prominence
    return (
        len(last.rest) < 100
        and len(candidate.rest) < 100
        and between_is_short
        and skipped(last.number, candidate.number) is not None
    )


def _outranks(other: Candidate, line: Candidate, run: list[Candidate]) -> bool:
    if other.index > run[-1].index:
        return other.paragraph.prominence >= line.paragraph.prominence or other.marked
    return other.index < run[0].index and other.marked and not line.marked


def _weigh_against_house_style(candidates: list[Candidate]) -> None:
    """A book prints its rules of one level alike, and a number that stands out elsewhere is only cited here."""

    def level(candidate: Candidate) -> tuple[int, int]:
        return len(parts(candidate.number)), len(candidate.number.rpartition(".")[2])

    likely = [candidate for candidate in candidates if candidate.score > 0]
    total = Counter(map(level, likely))
    marked = Counter(level(candidate) for candidate in likely if candidate.marked)
    styles = Counter(candidate.opening.style for candidate in likely)
    best: dict[str, float] = {}
    for candidate in likely:
        best[candidate.number] = max(candidate.score, best.get(candidate.number, 0))
    for candidate in candidates:
        if candidate.marked:
            continue
        if best.get(candidate.number, 0) >= candidate.score + 2:
            candidate.score -= 2.5
        if marked[level(candidate)] > 0.6 * total[level(candidate)]:
            candidate.score -= 1.5
        if styles[candidate.opening.style] < 0.05 * len(likely):
            candidate.score -= 1.5


def _step(before: str, after: str) -> float:
    if before == after:
        return REPEAT
    gap = skipped(before, after)
    if gap is None:
        return RESTART
    return NEXT if gap == 0 else NEAR if gap <= 2 else LATER


def _best_chain(candidates: list[Candidate]) -> list[Candidate]:
    # Each number earns NEXT once, so below -NEXT it can pay only by closing a gap.
    candidates = [candidate for candidate in candidates if candidate.score > -2 * NEXT + NEAR]
    totals: list[float] = []
    links: list[int | None] = []
    best: int | None = None
    for here, candidate in enumerate(candidates):
        total, link = 0.0, None
        if best is not None:
            for earlier in (*range(here - 1, max(here - LOOK_BACK, 0) - 1, -1), best):
                if totals[earlier] + NEXT > total:
                    reached = totals[earlier] + _step(candidates[earlier].number, candidate.number)
                    if reached > total:
                        total, link = reached, earlier
        totals.append(total + candidate.score)
        links.append(link)
        if totals[here] > (0 if best is None else totals[best]):
            best = here
    chain = []
    while best is not None:
        chain.append(candidates[best])
        best = links[best]
    return chain[::-1]


def _misplaced(candidates: list[Candidate], rules: list[Candidate]) -> list[Candidate]:
    """Rules out of their place, as in a box or a column read too soon: each is a number that the chain lacks."""
    held = {reading for rule in rules for reading in readings(rule.number)}
    numbers = {rule.number for rule in rules}
    found = []
    for candidate in sorted(candidates, key=lambda each: (parts(each.number), -each.score)):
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


def _chapters(whole: list[Candidate], rules: list[Candidate], end: int) -> list[Candidate]:
    """Whole numbers look like any list's, so they count only above their own rules or in those chapters' type."""
    titled = [
        candidate
        for candidate in whole
        if candidate.score > -1 and could_be_title(candidate.paragraph.lead or candidate.rest or "-")
    ]
    if not rules:
        return _only_whole_numbers(whole, titled)
    at = {candidate.index: candidate for candidate in titled}
    heads: list[Candidate] = []
    held = {parts(rule.number) for rule in rules}
    for before, rule in pairwise([None, *rules]):
        found = _heads_above(rule, before, at, held)
        heads += [
            head for head in found if head.marked or head.number not in {other.number for other in heads}
        ]
    held |= {parts(head.number) for head in heads}
    looks = {head.look for head in heads if head.paragraph.prominence}
    looks |= {("N.", *rule.look[1:]) for rule in rules if len(parts(rule.number)) == 2 and rule.look[1]}
    known = sorted(rules + heads, key=lambda rule: rule.index)
    for before, after in pairwise([None, *known, None]):
        last = before.number if before else "0"
        for index in range(before.index + 1 if before else 0, after.index if after else end):
            if (candidate := at.get(index)) and (gap := skipped(last, candidate.number)) is not None:
                onward = skipped(candidate.number, after.number) if after else 1
                closes_gap = gap == onward == 0 and candidate.opening.style in {
                    head.look[0] for head in heads[:9]
                }
                if (
                    onward is not None
                    and parts(candidate.number) not in held
                    and (closes_gap or (gap < 3 and candidate.look in looks))
                ):
                    heads.append(candidate)
                    last = candidate.number
    return heads


def _heads_above(
    rule: Candidate, before: Candidate | None, at: dict[int, Candidate], held: set[Parts]
) -> list[Candidate]:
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
        inner = max(fitting, key=lambda head: (len(head.number), *head.look[1:], head.index))
        heads.append(inner)
    return heads


def _only_whole_numbers(whole: list[Candidate], titled: list[Candidate]) -> list[Candidate]:
    """The most prominent type in which numbers count up through the book."""
    by_look = defaultdict(list)
    for candidate in titled:
        if candidate.paragraph.prominence >= BOLD_LINE or candidate.opening.style[0].islower():
            by_look[candidate.look].append(candidate)
    for look in sorted(by_look, key=lambda look: -look[1]):
        chain = _best_chain(by_look[look])
        if len(chain) > 1 and len({rule.number for rule in chain}) > 0.8 * len(by_look[look]):
            return chain
    chain = _best_chain([candidate for candidate in whole if candidate.opening.style != "N"])
    distinct = len({rule.number for rule in chain})
    return chain if distinct > max(MIN_PLAIN_SEQUENCE, 0.8 * len(chain)) else []
