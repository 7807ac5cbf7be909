"""Writing cards as entries. A card that several imports hold is written once, with what each says of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from refapp.importers.draft import Card
from refapp.importers.markup import entry_markdown, escape
from refapp.importers.store.card_match import match_cards
from refapp.importers.store.record import ImportedCard
from refapp.packs.ids import default_id, slug

# Kinds of import. A merged card is written in the file of the first that holds it, and takes its name there.
_BEST_FOR_NAMES = ("cards", "rules", "module")
_BEST_FOR_TEXT = ("rules", "cards", "module")
_OTHER_SIDE = re.compile(r"!\[Another side\]\(\S+\)")


@dataclass(eq=False)
class CardSource:
    """One import's cards. `card_files` fills in their ids."""

    kind: str
    name: str  # of the file that was imported
    file: str  # of the pack
    cards: list[ImportedCard]
    shared: int = 0  # how many of them another import holds too


@dataclass
class _Group:
    """One card, as each source has it."""

    members: list[tuple[CardSource, ImportedCard]] = field(default_factory=list)
    id: str = ""


def card_files(sources: Sequence[CardSource]) -> dict[str, str]:
    """The text of each source's file. A source whose cards are all written elsewhere has none."""
    by_file: dict[str, list[_Group]] = {}
    for group in _groups(sources):
        home, _ = group.members[0]
        by_file.setdefault(home.file, []).append(group)
    files = {}
    for file, groups in by_file.items():
        _give_ids(groups)
        files[file] = "\n".join(card_markdown(_merged(group), group.id) for group in groups)
        for group in groups:
            for source, imported in group.members:
                imported.id = group.id
                source.shared += len(group.members) > 1
    return files


def _groups(sources: Sequence[CardSource]) -> list[_Group]:
    """Groups matching cards across kinds of import. Two files of one kind may be different decks."""
    groups: list[_Group] = []
    for source in sorted(sources, key=lambda source: (_rank(source.kind, _BEST_FOR_NAMES), source.file)):
        open_groups = [
            group for group in groups if all(held.kind != source.kind for held, _ in group.members)
        ]
        known = [_merged(group) for group in open_groups]
        matches = match_cards(known, [imported.card for imported in source.cards])
        for index, imported in enumerate(source.cards):
            if index in matches:
                open_groups[matches[index]].members.append((source, imported))
            else:
                groups.append(_Group([(source, imported)]))
    return groups


def _rank(kind: str, order: Sequence[str]) -> int:
    return order.index(kind) if kind in order else len(order)


def _give_ids(groups: Sequence[_Group]) -> None:
    """The id that a card already has, or else one from its number and name."""
    taken = set()
    for group in groups:
        known = [imported.id for _, imported in group.members if imported.id and imported.id not in taken]
        group.id = known[0] if known else ""
        taken.add(group.id)
    cards = [group.members[0][1].card for group in groups]
    short_ids = [default_id(f"{card.kind} {card.number}", card.name) for card in cards]
    uses = Counter(short_ids)
    repeats: Counter[str] = Counter()
    for group, card, short_id in zip(groups, cards, short_ids, strict=True):
        if group.id:
            continue
        base = short_id
        if uses[short_id] > 1:
            base = default_id(f"{card.kind} {card.deck[:30]} {card.number}", card.name)
        group.id = base
        while group.id in taken or (group.id != short_id and group.id in uses):
            repeats[base] += 1
            group.id = f"{base}-{repeats[base] + 1}"
        taken.add(group.id)


def combine_cards(first: Sequence[Card], second: Sequence[Card]) -> list[Card]:
    """For two parts of one file, such as a module's rulebook and its decks. Each card stands once."""
    matches = match_cards(first, second)
    combined = []
    for index, card in enumerate(second):
        other = first[matches[index]] if index in matches else None
        combined.append(_combined([other, card], other.text or card.text) if other else card)
    matched = set(matches.values())
    return combined + [card for index, card in enumerate(first) if index not in matched]


def _merged(group: _Group) -> Card:
    cards = [imported.card for _, imported in group.members]
    return cards[0] if len(cards) == 1 else _combined(cards, _merged_text(group))


def _combined(cards: Sequence[Card], text: str) -> Card:
    """Where they disagree on a field or a detail, the first wins. A module's pictures of other sides stay."""
    sides = [side for card in cards for side in _OTHER_SIDE.findall(card.text) if side not in text]
    fields: dict[str, str] = {}
    details: dict[str, object] = {}
    for card in cards:
        known = {name.casefold() for name in fields}
        fields |= {name: value for name, value in card.fields.items() if name.casefold() not in known}
        details = {**card.details, **details}
    other_names = [card.name for card in cards if slug(card.name) != slug(cards[0].name)]
    return replace(
        cards[0],
        number=next((card.number for card in cards if card.number), ""),
        text=f"{text}\n\n{' '.join(sides)}".strip(),
        deck=" ".join(card.deck for card in cards),
        fields=fields,
        aliases=list(dict.fromkeys([*(alias for card in cards for alias in card.aliases), *other_names])),
        details=details,
    )


def _merged_text(group: _Group) -> str:
    """The book's text. A list's follows it if the two differ, since either may be the one that is right."""
    members = sorted(group.members, key=lambda member: _rank(member[0].kind, _BEST_FOR_TEXT))
    text = ""
    for source, imported in members:
        other = imported.card.text
        if not text:
            text = other
        elif source.kind != "module" and _wording(other) not in _wording(text):  # a module's is a summary
            quoted = f"**In {escape(source.name)}:** {other}".replace("\n", "\n> ")
            text += f"\n\n> {quoted}"
    return text


def _wording(text: str) -> str:
    """Text for comparison: no case, markup or punctuation, except signs that change a rule."""
    return (
        " ".join(re.findall(r"[^\W_]+|[-+/](?=\d)", text.casefold().replace("–", "-").replace("−", "-")))
        + " "
    )


def card_markdown(card: Card, id: str) -> str:
    details: dict[str, object] = {"id": id, "kind": card.kind}
    if card.number:
        details["numbers"] = [card.number]
    if card.aliases:
        details["aliases"] = list(card.aliases)
    if " " not in card.name:
        details["autolink"] = "no"  # "Withdrawal" in a rule seldom means the card
    if card.fields:
        details["fields"] = {name: " ".join(value.split()) for name, value in card.fields.items()}
    return entry_markdown(card.name, details | dict(card.details), card.text, depth=2)
