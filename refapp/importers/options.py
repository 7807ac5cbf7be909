"""What a person may say about a file, where it does not speak for itself."""

from dataclasses import dataclass

KINDS = ("rules", "cards", "chart")
COLUMN_KINDS = ("odds", "difference", "percentage", "firepower", "choice", "outputs")


@dataclass(frozen=True)
class Options:
    title: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    # Cards: which columns hold what.
    name: str | None = None
    number: str | None = None
    text: tuple[str, ...] = ()
    # Charts.
    roll: str | None = None
    columns: str | None = None
    turned: bool | None = None
    blank: str | None = None
