"""What a game's text says of several terrains in one combat."""

import re
from collections.abc import Sequence

from refapp.importers.chart_text.assumptions import Sentence

_ONLY_ONE = re.compile(
    r"\b(?:not|never|non)[ -]cumulative|\b(?:best|single|most (?:favou?r|benefic|advant)\w+)\b.{0,30}terrain",
    re.IGNORECASE,
)
_ALL = re.compile(r"(?<!not )(?<!non-)(?<!never )\bcumulative", re.IGNORECASE)
_HAS_EXCEPTIONS = re.compile(r"\b(?:but|except|however|unless|max\w*|tripled?)\b", re.IGNORECASE)
# Many games add one of these to the best terrain of the hex.
_MAY_BE_ADDED = re.compile(r"\b(?:hex-? ?sides?|rivers?|fort\w*|trench\w*|with)\b", re.IGNORECASE)
_OF_MOVEMENT = re.compile(r"\bmov|\bcosts?\b|\bmps?\b|\bsight|\blos\b|hindrance", re.IGNORECASE)


def terrain_keys(chart: str, headings: Sequence[str], sentences: Sequence[Sentence]) -> str | dict[str, str]:
    """A combat's `terrain`. `chart` is the id of the terrain chart, and `headings` are its combat columns."""
    own = [Sentence(heading, "The terrain chart", chart) for heading in headings]
    said = [
        sentence
        for sentence in (*own, *sentences)
        if (sentence.entry == chart or "terrain" in sentence.text.lower())
        and (_ONLY_ONE.search(sentence.text) or _ALL.search(sentence.text))
        and not _OF_MOVEMENT.search(sentence.text)
    ]
    takes = {_take(sentence.text) for sentence in said}
    if takes == {"all"}:
        return chart
    if takes == {"largest"}:
        return {"chart": chart, "take": "largest"}
    keys = {"chart": chart, "take": "unknown"}
    unclear = [sentence for sentence in said if _take(sentence.text) != "all"]
    return keys | {"doubt": unclear[0].quoted} if unclear else keys


def _take(sentence: str) -> str | None:
    only_one, adds = _ONLY_ONE.search(sentence), _ALL.search(sentence)
    if _HAS_EXCEPTIONS.search(sentence) or (only_one and (adds or _MAY_BE_ADDED.search(sentence))):
        return None
    return "largest" if only_one else "all"
