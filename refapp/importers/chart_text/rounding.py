"""Sentences on how a value between two columns is rounded."""

import re

UNCLEAR = "unclear"

_DROPS = r"\bdrop\w* (?:\w+ )?fraction"
_ROUNDS = re.compile(
    rf"\bround(?:ed|ing|s)?\b(?: [\w'’-]+){{0,5}}? (?:off|down|up|nearest|favou?r)\b|{_DROPS}"
)
_OF_ODDS = re.compile(r"\bodds\b|\bratios?\b|favou?r of (?:the )?defen|defender['’]?s favou?r")
_DOWN = re.compile(rf"\bdown\b|favou?r of (?:the )?(?:new )?defen|defender['’]?s favou?r|next lowe|{_DROPS}")
_UP = re.compile(r"\bup\b(?! to \d)|favou?r of (?:the )?attack|attacker['’]?s favou?r")
_HAS_A_CONDITION = re.compile(r"\b(?:not|never|unlike|far from|except|unless|instead|only)\b")


def read_rounding(sentence: str, columns: str) -> str | None:
    """The value for `round`, or UNCLEAR. None if it is not about this kind of `columns`."""
    text = sentence.casefold()
    is_of_odds = bool(_OF_ODDS.search(text))
    is_of_these = is_of_odds if columns == "odds" else "column" in text and not is_of_odds
    if not (is_of_these and _ROUNDS.search(text)):
        return None
    is_down, is_up = _DOWN.search(text), _UP.search(text)
    if _HAS_A_CONDITION.search(text) or (is_down and is_up):
        return UNCLEAR
    if is_down or is_up:
        return "down" if is_down else "up"
    if "nearest whole" in text:
        return "nearest"
    return "nearest column" if "nearest" in text else UNCLEAR


def is_on_fractions(sentence: str) -> bool:
    """Whether it says what becomes of the fraction of a halved strength."""
    text = sentence.casefold()
    is_of_strength = "halv" in text and re.search("strength|factor|attack|combat", text)
    return bool(is_of_strength and ("fraction" in text or _ROUNDS.search(text)))
