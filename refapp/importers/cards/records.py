"""A card list as plain records, whatever its file was."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Record:
    place: str  # where its owner finds it: "row 12"
    values: dict[str, str]  # by column; none is blank


@dataclass
class CardList:
    records: list[Record]
    columns: list[str]
    notes: list[str] = field(default_factory=list)
