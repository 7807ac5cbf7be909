"""Rule numbers: how they are printed, and which may follow which."""

import re
from dataclasses import dataclass
from functools import lru_cache

Parts = tuple[int, ...]

DOTTED = (
    r"(?:[A-Z]{0,2}\d{1,4}|(?:[IVX]{2,4}|[A-Z])(?=\.\d))(?:\.(?:\d{1,3}|[A-Z](?![\w'’]))){1,6}"
    r"(?:(?:\.?[a-z]|[A-Z])(?![\w'’])|\([a-z]\))?"
)
_OPENING = re.compile(
    rf"""(?P<stray>[^\w\s(\[{{"“'‘§$+=<>#−–-]{{1,2}}\s?|[a-z]\s?(?=\d+\.\d))?
    (?P<word>(?i:rule|section|chapter|case|part|article)\s|§\s?)?
    (?:[\[(](?P<enclosed>{DOTTED}|\d{{1,3}})\.?[\])]:?|(?P<open>{DOTTED}|[A-Z]?\d{{1,4}})(?P<stop>[.:)]?))
    (?:\s+(?:[-–—:|]\s+)?|$|(?<=[\])])(?=\w)|(?=[A-Z][a-zA-Z]{{2}})|[–—](?=[A-Z]))""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Opening:
    """A number at the start of a paragraph."""

    number: str
    end: int  # where the words after it start
    style: str  # how it is printed, with N for the number: "[N]", "N."
    stray: str  # a change mark or bullet before it

    @property
    def dotted(self) -> bool:
        return "." in self.number


def opening(text: str) -> Opening | None:
    match = _OPENING.match(text)
    if not match:
        return None
    if number := match["enclosed"]:
        style = text[match.start("enclosed") - 1] + "N"
    else:
        number, style = match["open"], "N" + match["stop"]
    return Opening(number, match.end(), (match["word"] or "").lower() + style, (match["stray"] or "").strip())


def opens_rule(text: str) -> bool:
    """With a dotted number. A whole one may be a list's."""
    found = opening(text)
    return found is not None and found.dotted


def is_bare_number(text: str) -> bool:
    return _OPENING.fullmatch(text) is not None


@lru_cache(maxsize=1 << 16)
def parts(number: str) -> Parts:
    """The book's letter (0 for none), then each level: B7.0 is (2, 7), and 100.1a is (0, 100, 1, 1)."""
    prefix = number[: len(number) - len(number.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))]
    levels = [
        int(level) if level.isdigit() else ord(level) - ord("a") + 1
        for level in re.findall(r"\d+|[a-z]", number[len(prefix) :].lower())
    ]
    while len(levels) > 1 and levels[-1] == 0:
        levels.pop()
    return (int(prefix, 36) - 9 if prefix else 0, *levels)


@lru_cache(maxsize=1 << 16)
def readings(number: str) -> tuple[Parts, ...]:
    """5.31 is the thirty-first rule of chapter 5 or, in the case system, the first case of 5.3."""
    plain = parts(number)
    if 100 <= plain[1] < 1000:  # chapter 7 holds the sections 700 to 799
        return ((plain[0], plain[1] // 100, plain[1] % 100 + 1, *plain[2:]),)
    cases = re.fullmatch(r"[A-Z]*\d+\.(\d{2,3})[a-z]?", number)
    if not cases or len(plain) < 3:
        return (plain,)
    digits = cases[1]
    spelt = [(*plain[:2], *map(int, digits), *plain[3:])]
    if len(digits) == 3:
        spelt += [(*plain[:2], int(digits[:cut]), int(digits[cut:]), *plain[3:]) for cut in (1, 2)]
    return (plain, *(reading for reading in spelt if reading[-1]))


def _skipped(before: Parts, after: Parts) -> int:
    shared = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    step = after[shared] - (before[shared] if shared < len(before) else 0) - 1
    return max(step, 0) + sum(max(level - 1, 0) for level in after[shared + 1 :])


def skipped(before: str, after: str) -> int | None:
    """How many numbers are left out between two, at the least. None if `after` does not come later."""
    return min((_skipped(a, b) for a in readings(before) for b in readings(after) if a < b), default=None)


def contains(outer: str, inner: str) -> bool:
    """Whether `inner` can be a part of `outer`."""
    return any(len(a) < len(b) and b[: len(a)] == a for a in readings(outer) for b in readings(inner))
