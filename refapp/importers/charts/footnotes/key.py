"""A chart's key: what its results mean, and which side each number of a cell is for."""

import re
from collections.abc import Collection

from refapp.engine.charts.headings import FOOTNOTE_MARK, plain_mark, read_footnote
from refapp.engine.values import DASHES
from refapp.importers.charts import words

MAX_CODE_CHARS = 12
MAX_LINE_CHARS = 2000

_MARK = re.compile(FOOTNOTE_MARK)
_BETWEEN_CODES = re.compile(r"[/,;()\s]+")
_CODE = rf"/?[^\s:=,;]{{1,{MAX_CODE_CHARS}}}?"
_SHORT_CODE = r"[^\s:=,;()]{1,4}"
_CODES = rf"{_SHORT_CODE}(?:(?:, | or |,? \(or ){_SHORT_CODE}\)?){{1,7}}|{_CODE}"
# "DR:", "A1, A2 (or D1, D2) =" or "N -", at the start of a line, a sentence or a clause.
_CODES_AND_SIGN = re.compile(
    rf"(?:^|(?<=[.,;] )|(?<= )(?=\S{{1,3}} = |\S{{0,2}}#—))(?P<codes>{_CODES})(?P<sign> ?[:=] ?| [-–—] |—|\t)"
)
_IN_WORDS = re.compile(r"^(?=.{1,40}$).*(?:[a-z]{3}| [a-z]{2})")
_TRAILING_NUMBER = re.compile(r" [-+]?\d+\+?$")
_RUN_ON = re.compile(r" (?:(?P<code>[^\W\d]\w{0,3}) [-–—=] (?=[^\W\d])|Expla\w+ of [Rr]esults)")
_HEADING = re.compile(r"^(?:explanation|key|legend|results?)\b[\w ]{0,25}: ", re.IGNORECASE)

_SIDE = r"(attacker|defender)(?:['’]?s)?"
_LOSS_WORDS = r"(?: (?!attacker|defender)\w+){0,3}"
_SIDES_AS_PRINTED = re.compile(rf"{_SIDE}{_LOSS_WORDS} ?([/(-]) ?{_SIDE}", re.IGNORECASE)
_FIRST_NUMBER = re.compile(r"\b(?:left of|before|first (?:number|result|figure))\b", re.IGNORECASE)
_SECOND_NUMBER = re.compile(r"\b(?:right|after|second|parenthes\w+)\b", re.IGNORECASE)
_NOT_OF_LOSSES = re.compile(r"odds|ratio|strength|\broll|inflict|scored|caused", re.IGNORECASE)
_PAIR = re.compile(r"[\w*•–—-]{1,4} ?([/(-]) ?[\w*•–—-]{1,4}\)?\*?")


class Key:
    """Collects the meanings of a chart's results, line by line."""

    def __init__(self, results: Collection[str]) -> None:
        self._results = sorted(results)
        self._codes = {code for result in results for code in (result, *_parts(result))}
        self._marks = {plain_mark(mark): mark for result in results for mark in _MARK.findall(result)}
        self._meanings: dict[str, str] = {}
        # If so, its numbered lines are steps, or the rolls of another table.
        self._lists_other_numbers = False
        self.losses: str | None = None
        self.runs_on = False  # the last line that was read holds more than meanings

    def read(self, line: str, is_prose: bool = False) -> bool:
        """Whether the line belongs to the key."""
        if len(line) > MAX_LINE_CHARS:
            return False
        self.losses = self.losses or losses_shape(line, self._results)
        line = _HEADING.sub("", line)
        footnote = None if is_prose else read_footnote(line)
        if footnote and footnote[0] in self._marks:
            self._meanings.setdefault(self._marks[footnote[0]], footnote[1])  # its own come first
            self.runs_on = False
            return True
        starts = [
            found
            for found in _CODES_AND_SIGN.finditer(line)
            if "=" in found["sign"]
            or _is_short_code(found)
            or found["codes"].isdecimal()
            or self._known(found["codes"])
        ]
        if is_prose:  # where "1:" may number a step
            starts = [found for found in starts if "=" in found["sign"] or not found["codes"].isdecimal()]
        known = [self._known(found["codes"]) for found in starts]
        for found, codes in zip(starts, known, strict=True):
            self._lists_other_numbers |= found.start() == 0 and found["codes"].isdecimal() and not codes
        if not any(known):
            return self._read_phrases(line) or self._read_unpunctuated(line)
        ends = [found.start() for found in starts[1:]]
        for found, codes, end in zip(starts, known, [*ends, len(line)], strict=True):
            meaning = line[found.end() : end].partition(" *")[0].strip(" ,;.")
            if end < len(line):  # another key may have begun, and its first item alone would mislead
                meaning = re.sub(r"\. [^.]*=[^.]*$", "", meaning)
            if found["codes"] == "#" and words.names_dice(meaning):  # it speaks of cells that are rolls
                continue
            for code in codes:
                self._meanings.setdefault(code, meaning)
        self.runs_on = starts[0].start() > 0 or " *" in line or not all(known)
        return True

    def _read_phrases(self, line: str) -> bool:
        """Reads "Unit lost = ... Mine: ...", for results in words. "Mine" explains "Mine 4+"."""
        phrases: dict[str, list[str]] = {}
        for result in filter(_IN_WORDS.search, self._results):
            for phrase in {result, _TRAILING_NUMBER.sub("", result)}:
                phrases.setdefault(phrase, []).append(result)
        if not any(phrase in line for phrase in phrases):
            return False
        known = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
        before, *parts = re.split(rf"(?:^|(?<=[.!] ))({known}) ?[=:] ", line)
        for phrase, meaning in zip(parts[::2], parts[1::2], strict=True):
            for result in phrases[phrase]:
                self._meanings.setdefault(result, meaning.strip(" ,;."))
        self.runs_on = bool(before)
        return bool(parts)

    def split_off(self, line: str) -> list[str]:
        """A modifier's line, and the key or its heading where that has run on from it."""
        for found in _RUN_ON.finditer(line):
            if found["code"] is None or found["code"] in self._codes:
                return [line[: found.start()], line[found.start() + 1 :]]
        return [line]

    def _read_unpunctuated(self, line: str) -> bool:
        """Reads "DE Defender eliminated". A number or a word would start other lines too."""
        code, _, meaning = line.partition(" ")
        is_abbreviation = re.fullmatch(r"[A-Z][A-Z\d]{1,3}|[A-Z][a-z]\d?", code) and code in self._codes
        if not ((is_abbreviation or code == "#") and meaning[:1].isupper()):
            return False
        for known in self._known(code):
            self._meanings.setdefault(known, meaning.strip(" ."))
        self.runs_on = False
        return True

    def _known(self, listed: str) -> list[str]:
        """The chart's codes among these. "D#" stands for D1, D2 and so on."""
        known = []
        for code in re.split(r", | or |,? \(or ", listed):
            if code not in self._codes:
                code = code.strip("/()") or code
            if code in self._codes:
                known.append(code)
            elif code in DASHES:
                known += [dash for dash in DASHES if dash in self._codes]
            elif "#" in code:
                pattern = re.compile(r"\d+".join(map(re.escape, code.split("#"))))
                known += filter(pattern.fullmatch, sorted(self._codes))
        return known

    def legend(self) -> dict[str, str]:
        """A meaning for each result, put together from its parts where it has none of its own."""
        if self._lists_other_numbers:
            self._meanings = {code: text for code, text in self._meanings.items() if not code.isdecimal()}
        legend = {}
        for result in self._results:
            parts = dict.fromkeys(self._explained_parts(result))
            if self._meanings.get(result):
                legend[result] = self._meanings[result]
            elif parts:
                legend[result] = "; ".join(f"{part} = {self._meanings[part]}" for part in parts)
        return legend

    def _explained_parts(self, result: str) -> list[str]:
        parts: list[str] = []
        for part in [*_BETWEEN_CODES.split(_MARK.sub("", result)), *_MARK.findall(result)]:
            pieces = [part] if part in self._meanings else _digits_and_letters(part)
            if all(piece.isdecimal() or self._meanings.get(piece) for piece in pieces):
                parts += filter(self._meanings.get, pieces)
        return parts


def _is_short_code(found: re.Match[str]) -> bool:
    """A code that the chart does not use still ends the meaning before it."""
    return found["sign"].strip() in (":", "—") and not re.search(r"[^\W\d]{3}", found["codes"])


def _parts(result: str) -> list[str]:
    """The codes that a result such as "-/1M" is made of. A phrase has none."""
    if re.search(r"[a-z]{4}", result):
        return []
    parts = [part for part in _BETWEEN_CODES.split(_MARK.sub("", result)) if part]
    return [*parts, *(piece for part in parts for piece in _digits_and_letters(part) if piece.isalpha())]


def _digits_and_letters(code: str) -> list[str]:
    return re.findall(r"\d+|\D+", code)


def pair_separator(results: Collection[str]) -> str | None:
    """What parts the two halves of cells such as 1/2 or 2(3), if most cells are like that."""
    effects = [result for result in results if not words.is_nothing(result)]
    separators = [pair[1] for pair in map(_PAIR.fullmatch, effects) if pair]
    return separators[0] if len(set(separators)) == 1 and len(separators) * 2 > len(effects) else None


def losses_shape(text: str, results: Collection[str]) -> str | None:
    """From "Read as attacker/defender" or "left of the slash: the attacker's loss", the key `losses`."""
    separator = pair_separator(results)
    if separator is None:
        return None
    for sentence in words.sentences(text):
        if first := _first_side(sentence, separator):
            second = "defender" if first == "attacker" else "attacker"
            return f"{first}({second})" if separator == "(" else f"{first}{separator}{second}"
    return None


def _first_side(sentence: str, separator: str) -> str | None:
    if _NOT_OF_LOSSES.search(sentence):
        return None
    printed = _SIDES_AS_PRINTED.search(sentence)
    if printed and printed[2] == separator and printed[1].lower() != printed[3].lower():
        return printed[1].lower()
    # The first clause must name one place in the cell and one side, in either order.
    clause = re.split(r"[,;]| and | while ", sentence)[0]
    sides = {side.lower() for side in re.findall(_SIDE, clause, re.IGNORECASE)}
    if len(sides) == 1 and _FIRST_NUMBER.search(clause) and not _SECOND_NUMBER.search(clause):
        return sides.pop() if re.search(r"slash|number|result|figure", clause, re.IGNORECASE) else None
    return None
