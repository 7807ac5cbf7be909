"""A query read against one calculator. What could be read two ways becomes a question, never a guess."""

import calendar
import re
from collections.abc import Iterator
from itertools import pairwise

from refapp.search.box.phrasebook import Phrasebook, Role, phrase_of
from refapp.search.box.pieces import LATE_DENIALS, Kind
from refapp.search.box.slots import Slot

_NUMERIC = ("strength", "number", "count", "modifier")
_FIGURES = (Kind.NUMBER, Kind.SIGNED)
# Left over, any of these may change what the placed words mean.
_QUALIFIERS = frozenset(
    phrase_of(
        "or but if unless except instead some half halved double doubled twice tripled modified adjusted net "
        "final before after until under above below less more than minus plus only partly neither nor x "
        "cancel negate ignore"
    )
) | set("*<>%!/")
# Words of many labels, which point to no input by themselves.
_BROAD = frozenset(
    phrase_of("all other unit hex turn side strength number line attack defense defender name")
)
_NEARBY = frozenset(phrase_of("near next adjacent beside outside out"))
_COUNTING = phrase_of("both all")  # as a choice, and as in "both units"
_LONE_PLUS = re.compile(r"(?:(?! \+ | plus ).)+ (?:\+|plus) (\d+)")
_SLASHED_DATE = re.compile(r"(\d\d?)/(\d\d?)(?:/(\d{4}))?")
_HIGHEST_BARE_ROLL = 100  # "fleet 1940" is no roll
_EDGE = Slot(Kind.PAUSE, "", (), placed=True)


class Placing:
    def __init__(self, book: Phrasebook, slots: list[Slot]) -> None:
        self.book, self.slots = book, slots
        self.given: dict[str, list[str]] = {}
        self.rolls: list[int] = []
        self.unclear: dict[str, str] = {}  # an input, or "q" -> what to ask
        self.pair: Kind | None = None
        self.calls = [slot.values[0] for slot in slots if slot.role is Role.CALL]  # each one's first word
        self.called = bool(self.calls)
        self._mentioned: dict[str, Slot] = {}  # choices that were named without their value
        self._count_units()
        self._place_figures()
        self._place_rolls(first_only=True)
        self._place_labelled()
        self._place_rolls(first_only=False)
        self._place_words()
        self._place_in_order()
        self._place_bare()
        self._question_sums()
        self._question_leftovers()

    @property
    def unplaced(self) -> list[str]:
        return [word for slot in self.slots if not slot.placed for word in slot.text.split()]

    @property
    def has_figures(self) -> bool:
        return any(slot.placed and slot.kind not in (Kind.WORD, Kind.PAUSE) for slot in self.slots)

    def _at(self, at: int) -> Slot:
        return self.slots[at] if 0 <= at < len(self.slots) else _EDGE

    def _type(self, slot: Slot) -> str:
        return self.book.inputs[slot.input].type if slot.role is Role.INPUT else ""

    def _give(self, name: str, value: str, *slots: Slot) -> None:
        for slot in slots:
            slot.placed = True
        declared, held = self.book.inputs[name], self.given.setdefault(name, [])
        if declared.is_list or not held:
            held.append(value)
        elif name in (self.book.shift, self.book.modifier) and _whole(value) and _whole(held[0]):
            held[0] = f"{int(held[0]) + int(value):+}"
        elif held != [value]:
            self.unclear[name] = f"The query gives both {held[0]} and {value}. Give one."

    def _count_units(self) -> None:
        """In "12 ships" the number is a count, and in "ship 12" a roll."""
        for at, slot in enumerate(self.slots):
            if slot.values == self.book.unit and slot.kind is Kind.WORD:
                slot.placed = True
                before = self._at(at - 1)
                if before.kind is Kind.NUMBER and self._at(at - 2).role is not Role.ROLL:
                    self._give("count", before.values[0], before)

    def _place_figures(self) -> None:
        book = self.book
        for before, slot in pairwise([_EDGE, *self.slots]):
            if slot.kind is Kind.DATE and book.date:
                self._give(book.date, slot.values[0], slot)
            elif book.date and not book.calculator.sides and (date := _SLASHED_DATE.fullmatch(slot.text)):
                self._give_date(book.date, date, slot)
            elif slot.kind is Kind.SHIFT and book.shift:
                self._give(book.shift, slot.values[0], slot)
            elif slot.kind in (Kind.STRENGTHS, Kind.ODDS) and book.calculator.sides:
                if before.role is Role.ROLL and slot.kind is Kind.ODDS and self.pair:
                    continue
                self.pair = slot.kind
                for name, value in zip(book.calculator.sides, slot.values, strict=True):
                    self._give(name, value, slot)
            elif slot.role in (Role.CALL, Role.GAME, Role.YES):
                slot.placed = True

    def _give_date(self, name: str, date: re.Match[str], slot: Slot) -> None:
        """10/23 and 23/10 are one day, but 5/8 is either of two."""
        month, day = sorted((int(date[1]), int(date[2])))
        if 1 <= month <= 12 and (day > 12 or day == month):
            self._give(name, f"{calendar.month_abbr[month]} {day} {date[3] or ''}", slot)
        else:
            slot.placed = True
            self.unclear[name] = f'"{slot.text}" is unclear. Name the month, as in "oct 23".'

    def _roll(self, slot: Slot) -> bool:
        """Takes a roll, or dice written as 3+4."""
        dice = slot.values[0].split("+") if slot.kind is Kind.NUMBER else ()
        if slot.placed or not dice or not all(map(str.isdecimal, dice)):
            return False
        self.rolls += map(int, dice)
        slot.placed = True
        return True

    def _place_rolls(self, first_only: bool) -> None:
        """The number after "roll" is a roll. Those after it are, if no input claims them."""
        self.rolls.clear()
        for at, slot in enumerate(self.slots):
            if slot.role is Role.ROLL:
                slot.placed = True
                if self._at(at + 1).kind is Kind.NUMBER:
                    self._at(at + 1).placed = False
                if self._roll(self._at(at + 1)) and not first_only:
                    self._further_rolls(at + 2)

    def _further_rolls(self, start: int) -> None:
        for at in range(start, len(self.slots)):
            slot = self.slots[at]
            if slot.kind is not Kind.PAUSE and (self._at(at + 1).stray or not self._roll(slot)):
                return

    def _runs(self) -> Iterator[list[int]]:
        """Each stretch in which numbers and the names of numeric inputs alternate."""
        run: list[int] = []
        for at, slot in enumerate([*self.slots, _EDGE]):
            fits = not slot.placed and (slot.kind in _FIGURES or self._takes_number(slot))
            if run and not (fits and (slot.kind is Kind.WORD) != (self.slots[run[-1]].kind is Kind.WORD)):
                yield run
                run = []
            if fits:
                run.append(at)

    def _takes_number(self, slot: Slot) -> bool:
        kind = self._type(slot)
        return kind in _NUMERIC or (kind == "choice" and self.book.inputs[slot.input].choices[0].isdigit())

    def _place_labelled(self) -> None:
        """Either "8 assaults 6 disordered" or "assaults 8 disordered 6"."""
        for at, slot in enumerate(self.slots):
            if self._type(slot) in ("choices", "numbers"):
                for each in self.slots[at + 1 :]:
                    if each.kind is Kind.NUMBER and not each.placed:
                        self._give(slot.input, each.values[0], slot, each)
                    elif each.kind is not Kind.PAUSE:
                        break
        for places in list(self._runs()):
            run = [self.slots[at] for at in places]
            if len(run) % 2 and len(run) > 1:
                run = self._evened(run, self._at(places[0] - 1))
            for first, second in zip(run[::2], run[1::2], strict=False):
                label, number = (first, second) if first.kind is Kind.WORD else (second, first)
                if number.kind is Kind.NUMBER or self._type(label) in ("modifier", "number"):
                    self._give(label.input, number.values[0], label, number)

    def _evened(self, run: list[Slot], before: Slot) -> list[Slot]:
        """A run with one end too many, less the end that cannot belong to it."""
        first, last = run[0], run[-1]
        if first.kind is not Kind.WORD:
            signed = [end.kind is Kind.SIGNED for end in (first, last)]
            if signed[0] != signed[1]:  # a sign belongs with a modifier, and with nothing else
                label = run[1] if signed[0] else run[-2]
                return run[:-1] if signed[0] == (self._type(label) == "modifier") else run[1:]
            if before.kind is Kind.NUMBER and self.rolls:  # the second die of "roll 3 4"
                return run[1:]
        label = first if first.kind is Kind.WORD else run[1]
        self.unclear[label.input] = (
            f'"{" ".join(slot.text for slot in run)}" can be read two ways. '
            'Put commas between the values, and "roll" before a roll.'
        )
        for slot in run:
            slot.placed = True
        return []

    def _denied(self, at: int) -> bool:
        """Either "no river" or, where nothing follows that could be denied, "river no"."""
        before, after = self._at(at - 1), self._at(at + 1)
        if before.kind is Kind.WORD and before.values in (phrase_of("across"), phrase_of("over")):
            before.placed, before = True, self._at(at - 2)
        if before.role is not Role.NO or before.placed or before.text in LATE_DENIALS:
            follows = self._at(at + 2)
            if after.role is not Role.NO or (
                (follows.input or follows.stray) and after.text not in LATE_DENIALS
            ):
                return False
            before = after
        before.placed = True
        if after.text == "and" and self._at(at + 2).input:
            self.unclear[self._at(at + 2).input] = (
                f'Does "{before.text}" hold for this too? Say it twice, or use a comma.'
            )
        return True

    def _place_words(self) -> None:
        for at, slot in enumerate(self.slots):
            if slot.placed or not slot.input:
                continue
            declared = self.book.inputs[slot.input]
            if slot.role is Role.UNCLEAR:
                self.unclear[slot.input] = f'"{slot.text}" fits more than one input. Say which.'
            elif self._wrong_side(at):
                self.unclear[slot.input] = f'"{slot.text}" seems to be said of the other side.'
            elif self._said_in_passing(at):
                self.unclear[slot.input] = (
                    f'"{slot.text}" can be read two ways here. Name the input and its value, or leave it out.'
                )
            elif declared.type == "yes/no":
                self._give(slot.input, "no" if self._denied(at) else "yes", slot)
            elif self._denied(at):
                self._deny(slot)
            elif slot.role is Role.CHOICE:
                self.called |= declared.type == "names"
                self._give(slot.input, slot.value, slot)
            elif declared.default == 0 and declared.type == "count" and _singular_of(slot, declared.label):
                self._give(slot.input, "1", slot)
            else:
                slot.placed = True
                self._mentioned[slot.input] = slot

    def _deny(self, slot: Slot) -> None:
        """ "No forest" leaves the default standing, unless that is forest."""
        declared = self.book.inputs[slot.input]
        slot.placed = True
        if slot.role is Role.CHOICE and declared.default == slot.value:
            self._mentioned[slot.input] = slot
        elif declared.type == "count":
            self._give(slot.input, "0")
        elif (
            slot.role is Role.INPUT and declared.choices and declared.default not in ("none", "no", None, ())
        ):
            self._mentioned[slot.input] = slot

    def _wrong_side(self, at: int) -> bool:
        """The forest of "attacking from a forest" is not the defender's terrain."""
        before, slot = self._at(at - 1), self.slots[at]
        label = phrase_of(self.book.inputs[slot.input].label)
        attackers = before.values == ("from",) or before.text.startswith("attacker")
        before.placed |= before.values == ("from",)
        if attackers and "defend" in label and "attack" not in label:
            return True
        return before.text.startswith("defend") and label[:1] == ("attack",) and slot.role is Role.CHOICE

    def _said_in_passing(self, at: int) -> bool:
        """The words of "near a river", "in front of the forest" and "both in forest" may choose nothing."""
        before, slot, after = self._at(at - 1), self.slots[at], self._at(at + 1)
        if before.stray and before.values[0] in _NEARBY:
            return True
        if slot.text.endswith(" of"):
            return after.input != slot.input
        named = any(each.role is Role.INPUT and each.input == slot.input for each in self.slots)
        return slot.text in _COUNTING and not named

    def _place_in_order(self) -> None:
        """Numbers straight after the calculator's name fill those that it needs, if they are just as many."""
        needed = [name for name, each in self.book.inputs.items() if each.required and each.type in _NUMERIC]
        bare = [at for at, slot in enumerate(self.slots) if slot.kind is Kind.NUMBER and not slot.placed]
        in_a_row = bare and bare[-1] - bare[0] < len(bare)
        if not in_a_row or len(bare) != len(needed) or not self.given.keys().isdisjoint(needed):
            return
        first = self.slots[bare[0]].text
        if "." in first and first in self.book.pack.numbers:  # "reserves 17.4" names a rule
            return
        if self._at(bare[0] - 1).role is Role.CALL and not self._at(bare[-1] + 1).stray:
            for name, at in zip(needed, bare, strict=True):
                self._give(name, self.slots[at].values[0], self.slots[at])

    def _place_bare(self) -> None:
        """A signed number is the die modifier, and a plain one is a roll where nothing else can be meant."""
        said_roll = bool(self.rolls)
        for at, slot in enumerate(self.slots):
            before, after = self._at(at - 1), self._at(at + 1)
            if slot.kind is Kind.SIGNED and not slot.placed and self.book.modifier:
                if not (after.stray or before.input or after.input):  # "forest -2" would count it twice
                    self._give(self.book.modifier, slot.values[0], slot)
            elif (
                slot.kind is not Kind.NUMBER
                or said_roll
                or before.stray
                or before.role is Role.NO
                or after.role is Role.ROLL
                or (slot.text.isdecimal() and int(slot.text) > _HIGHEST_BARE_ROLL)
            ):
                continue
            elif self.book.calculator.sides:
                if self.pair and before.kind in (Kind.WORD, Kind.ODDS) and after is _EDGE:
                    self._roll(slot)
            elif before.role is Role.CALL or not after.stray:
                self._roll(slot)

    def _question_sums(self) -> None:
        """In "14 vs 4 plus 1" the 1 may be a modifier. In "6 plus 8 vs 4 plus 1" it is a unit."""
        for at, slot in enumerate(self.slots):
            are_dice = self._at(at - 1).role is Role.ROLL and self.book.calculator.sides
            is_sum = are_dice or self._type(self._at(at + 1)) == "strength"
            if slot.placed and not is_sum and (plus := _LONE_PLUS.fullmatch(slot.text)):
                self.unclear.setdefault(
                    "q",
                    f'Is the {plus[1]} of "{slot.text}" part of a sum, or a modifier? '
                    f'Write a sum with no spaces, as in 2+{plus[1]}, and a modifier as "drm +{plus[1]}".',
                )

    def _question_leftovers(self) -> None:
        for name, slot in self._mentioned.items():
            if name not in self.given:
                self.unclear.setdefault(
                    name, f'"{slot.text}" needs a value: {self.book.inputs[name].allowed}.'
                )
        for slot in self.slots:
            if slot.placed or slot.input:
                continue
            hinted = [name for name in self.book.hinted(slot.values[0]) if name not in self.given]
            figure = slot.kind is not Kind.WORD or any(map(str.isdigit, slot.text))
            if figure or slot.role is Role.NO or slot.values[0] in _QUALIFIERS:
                self.unclear.setdefault(
                    "q", f'"{slot.text}" may change the result. Leave it out, or say what it is.'
                )
            elif hinted and slot.values[0] not in _BROAD:
                self.unclear.setdefault(
                    hinted[0], f'Does "{slot.text}" mean this? Name it in full, or leave it out.'
                )


def _whole(text: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d+", text))


def _singular_of(slot: Slot, label: str) -> bool:
    """ "Blitz" alone is one of the "Blitz markers"."""
    return label.endswith("s") and not slot.text.endswith("s") and phrase_of(label)[0] == slot.values[0]
