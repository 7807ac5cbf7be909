"""What can go wrong: a player's input, an unknown name, or a mistake in a pack."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from typing_extensions import TypedDict

KeyPath = tuple[str | int, ...]


class Error(TypedDict):
    """A refusal. `errors` says why, field by field."""

    message: str
    errors: dict[str, str]


class BadInput(Exception):
    """A request that cannot be answered. `errors` says why, field by field."""

    def __init__(self, errors: Mapping[str, str]) -> None:
        self.errors = dict(errors)
        self.message = " ".join(f"{field}: {why}" for field, why in errors.items())
        super().__init__(self.message)

    def reply(self) -> Error:
        return {"message": self.message, "errors": self.errors}


class NotFound(BadInput):
    """A game, entry, rule, turn or calculator that is not there."""


@dataclass(frozen=True)
class Fault:
    """A mistake in a pack, at a path of YAML keys. `line` counts from 0 within a block such as a grid."""

    path: KeyPath
    cause: str
    fix: str
    line: int | None = None


class Mistake(Exception):
    """Text in a pack that cannot be read. The caller knows the path, and makes it a Fault."""

    def __init__(self, cause: str, fix: str, line: int | None = None) -> None:
        self.cause, self.fix, self.line = cause, fix, line
        super().__init__(f"{cause} {fix}")


class Faults(Exception):
    """Every mistake found in one calculator or one sequence of play."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__("\n".join(f"{fault.path}: {fault.cause} {fault.fix}" for fault in self.faults))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing."""
    folded = {each.casefold(): each for each in known}
    near = get_close_matches(name.casefold()[:80], folded, n=1)
    return f'Did you mean "{folded[near[0]]}"?' if near else ""


def one_of(name: str, known: Iterable[str]) -> str:
    """Sentences that offer the nearest known name, then say what is allowed."""
    names = list(known)
    allowed = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    listing = f"Use one of: {allowed}." if names else "There are none."
    return f"{did_you_mean(name, names)} {listing}".strip()
