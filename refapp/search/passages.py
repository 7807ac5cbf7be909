"""An entry as search sees it: short passages of plain text, each from one field."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum

from refapp.packs.model import Entry
from refapp.packs.plain import plain_text

LONGEST_PASSAGE = 260


class Field(IntEnum):
    TITLE = 0
    ALIAS = 1
    QUESTION = 2
    HEADING = 3  # a run-in heading within the text
    CITATION = 4  # what other entries call this one where they cite its number
    DEFINITION = 5  # what the glossary says where it cites this one
    PARENT = 6
    NUMBER = 7
    SUMMARY = 8  # this and what follows can be shown as a snippet
    LEAD = 9  # the text's first sentence
    TEXT = 10
    ASIDE = 11  # an example, or a designer's note
    FACT = 12


Passage = tuple[Field, str]

_BLOCK = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+>|#]|\d{1,3}[.)] ))")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|#{1,6}|>)\s+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_RULED = re.compile(r"[-|: ]*")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.) (?=[A-Z(\"“])")
_BOLD_START = re.compile(r"\*{2,3}([^*]{3,60})\*\*")
_RUN_IN = re.compile(r"([A-Z][A-Z'’/& -]{2,40}[A-Z])[.:?!]|((?:[A-Z][\w'’/-]{1,20} ?){1,4})[:.] ")
_ASIDES = re.compile(r"(?:\w+ )?(?:notes?|examples?|exceptions?|important)\W*", re.IGNORECASE)
_COMMENTARY = re.compile(r"\b(?:EXAMPLES?|(?i:examples?:|(?:design|historical|developer)\S* notes?))")
_WORD = r"[^\W\d][\w'’/-]*"
_CITING = re.compile(rf"\b((?:{_WORD} ){{0,2}}{_WORD})[ ⋯*]*+[(\[]?(?:[\d.,;&-]++[a-z]? ?(?:and )?)*+$")
_SEE = re.compile(r"\b(?:see(?: also)?|per|rules?|cases?|sections?)\b", re.IGNORECASE)


def _tidy(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def _plain(markdown: str) -> str:
    return _tidy(plain_text(markdown))


def _sentences(text: str) -> Iterator[str]:
    """Sentences short enough to show. A stub such as "EXCEPTION." stays with what follows it."""
    held = ""
    for sentence in _SENTENCE_END.split(text):
        held = f"{held} {sentence}".strip()
        if len(held) > LONGEST_PASSAGE:
            pieces = -(-len(held) // (LONGEST_PASSAGE - 30))
            yield from textwrap.wrap(held, len(held) // pieces + 30, break_on_hyphens=False)
        elif held.count(" ") < 3:
            continue
        else:
            yield held
        held = ""
    if held:
        yield held


def _heading(block: str, plain: str) -> str | None:
    found = _BOLD_START.match(block) or _RUN_IN.match(plain)
    heading = found[found.lastindex or 0] if found else None
    return heading if heading and not _ASIDES.fullmatch(heading) else None


def _body(markdown: str) -> Iterator[Passage]:
    field = Field.LEAD
    for raw in _BLOCK.split(markdown):
        block = raw.strip()
        if bullet := _BULLET.match(block):
            block = block[bullet.end() :]
        if _RULED.fullmatch(block):
            continue
        plain = _plain(block.strip("|").replace(" | ", " · "))
        if heading := _heading(block, plain):
            yield Field.HEADING, heading
        aside = False
        for sentence in _sentences(plain):
            aside = aside or bool(_COMMENTARY.match(sentence))
            yield Field.ASIDE if aside else field, sentence
            field = Field.TEXT


def _ancestors(entry: Entry, entries: Mapping[str, Entry]) -> Iterator[str]:
    for _ in range(2):
        if entry.parent is None or entry.parent not in entries:
            return
        entry = entries[entry.parent]
        if entry.titled:
            yield entry.title


def _citations(entries: Mapping[str, Entry]) -> dict[str, list[Passage]]:
    """For each rule number, what is said where it is cited: "may Retreat (9.2)"."""
    cited: dict[str, list[Passage]] = defaultdict(list)
    for entry in entries.values():
        for start, _, _, number in entry.mentions:
            if number is None:
                continue
            before = _SEE.sub("", entry.text[max(start - 120, 0) : start])
            if entry.kind == "glossary":
                clause = re.sub(r"[\d.]+", "", before.rpartition(";")[2])
                cited[number] += [(Field.CITATION, entry.title), (Field.DEFINITION, clause)]
            elif called := _CITING.search(_tidy(before.rpartition("\n")[2])[-60:]):
                cited[number].append((Field.CITATION, called[1]))
    return cited


def pack_passages(entries: Mapping[str, Entry]) -> Iterator[list[Passage]]:
    """The passages of each entry in turn. Each entry has one to show."""
    cited = _citations(entries)
    for entry in entries.values():
        named = {
            Field.TITLE: [entry.title] if entry.titled else [],
            Field.ALIAS: entry.aliases,
            Field.QUESTION: entry.questions,
            Field.PARENT: list(_ancestors(entry, entries)),
            Field.NUMBER: entry.numbers,
        }
        passages = [
            (field, _tidy(text)[:LONGEST_PASSAGE]) for field, texts in named.items() for text in texts
        ]
        passages += [each for number in entry.numbers for each in cited.get(number, ())]
        passages += [(Field.SUMMARY, sentence) for sentence in _sentences(_plain(entry.summary))]
        passages += _body(entry.text)
        passages += [(Field.FACT, part) for fact in entry.facts for part in _sentences(_tidy(fact))]
        yield passages if passages and passages[-1][0] >= Field.SUMMARY else [*passages, (Field.TEXT, "")]
