"""Rule numbers, and the ids made from them."""

import re
import unicodedata
from collections.abc import Container

GAME_ID = re.compile(r"[a-z0-9][a-z0-9-]{0,79}")
ENTRY_ID = re.compile(r"[^\W_][\w.-]{0,199}")
DOTTED = r"\d{1,4}(?:\.\d{1,4}){1,7}[a-z]{0,2}"
LONGEST_DEFAULT_ID = 120


def number_order(number: str) -> tuple[tuple[int, str], ...]:
    """Sorts by parts: 19.2 before 19.10, and 100.1 before 100.1a."""
    parts = re.findall(r"([0-9]{1,9})|([^\d.]+)", number)
    return tuple((int(digits or -1), letters.casefold()) for digits, letters in parts)


def known_spelling(number: str, known: Container[str]) -> str | None:
    """The number as the pack writes it: a chapter may be 7, 7. or 7.0."""
    bare = number.strip("[]()#§ ").rstrip(".")
    spellings = [number, bare, bare.lower(), bare.upper(), bare.capitalize()]
    chapter = bare.removesuffix(".0")
    if "." not in chapter:
        spellings += [chapter, f"{chapter}.0", f"{chapter}."]
    return next((each for each in spellings if each in known), None)


def slug(text: str) -> str:
    """Lower case, with no accents, and hyphens between the words."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "-".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters)))


def default_id(number: str, title: str) -> str:
    """An entry's id when it states none. Either part may be blank."""
    return slug(f"{number} {title}")[:LONGEST_DEFAULT_ID].rstrip("-")
