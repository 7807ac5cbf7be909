"""What kind of table a title or a label names."""

import re

_COMBAT = re.compile(r"combat|\bcrt\b|fire|assault|attack|battle|melee|shock|barrage|bombard", re.IGNORECASE)
_RESULTS = re.compile(r"\bcrt\b|\bresults?\b", re.IGNORECASE)
_BARRAGE = re.compile(r"barrage|bombard", re.IGNORECASE)
_NOT_ON_LAND = re.compile(r"\b(?:air|aircraft|naval|sea|ship|flak|dogfight|siege|strategic)\b", re.IGNORECASE)
_STRENGTH = re.compile(r"odds|ratio|diff|fire ?power|\bfp\b|strength|factors|points|percent|%", re.IGNORECASE)


def names_combat(text: str) -> bool:
    return bool(_COMBAT.search(text))


def names_combat_results(text: str) -> bool:
    """The table that settles a combat, unlike "Combat Supply" or "Leader Loss in Battle"."""
    return names_combat(text) and bool(_RESULTS.search(text))


def names_barrage(text: str) -> bool:
    return bool(_BARRAGE.search(text))


def is_on_land(title: str) -> bool:
    return not _NOT_ON_LAND.search(title)


def names_strength(text: str) -> bool:
    return bool(_STRENGTH.search(text))
