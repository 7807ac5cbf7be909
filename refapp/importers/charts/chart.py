"""Reading one sheet as a chart: its cells, its dice and what its columns stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from refapp.engine.dice import read_dice
from refapp.importers.chart_text.dice import DiceHints, dice_mentioned
from refapp.importers.chart_text.edges import Statements
from refapp.importers.charts import words
from refapp.importers.charts.axes import check_rolls, check_scales, with_plain_headings, with_plain_rolls
from refapp.importers.charts.block import Block, find_block
from refapp.importers.charts.column_kinds import SCALES, Columns, column_caption, read_columns
from refapp.importers.charts.footnotes import Footnotes, line_of, read_footnotes, split_off_modifiers
from refapp.importers.charts.footnotes.key import losses_shape
from refapp.importers.charts.layout import Layout, lay_out, listed_rolls
from refapp.importers.charts.rolls import Roll, dice_question, given_roll, read_roll
from refapp.importers.charts.unsaid import assumed, read_statements
from refapp.importers.draft import ImportRefused, refuse_any
from refapp.importers.job import Options
from refapp.importers.phrases import shorten
from refapp.importers.sheets.cells import Row, Sheet, filled

MAX_TITLE_CHARS = 100

_UNUSUAL_THROW = re.compile(
    r"\b(?:high|low|larg|small)(?:er|est) (?:of (?:the )?)?(?:two |three |\d )?"
    r"(?:di(?:e|ce)\b(?! rolls?)|\dd\d+)"
    r"|\bdifference (?:of|between) (?:the )?(?:two )?dice|\bmultiply (?:the )?(?:two )?dice"
    r"|\b(?:die|roll) minus (?:\S+ ){1,2}(?:die|roll)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Chart:
    block: Block
    layout: Layout
    roll: Roll
    columns: Columns
    footnotes: Footnotes
    statements: Statements

    @property
    def assumed(self) -> dict[str, str]:
        return assumed(self.layout, self.roll, self.columns.kind, self.statements)

    @property
    def printed_title(self) -> str | None:
        """The first line above the chart that has one cell."""
        lone = [filled(row)[0].text for row in self.block.above if len(filled(row)) == 1]
        return shorten(lone[0].strip("#* "), MAX_TITLE_CHARS) if lone else None


@dataclass(frozen=True)
class Surroundings:
    """What is printed with a table, and is not in its sheet."""

    title: str = ""  # it may name the dice
    caption: str = ""  # over the columns
    footnotes: Sequence[str] = ()
    prose: Sequence[str] = ()  # of its rule, which may give its key and its edges
    dice: DiceHints = field(default_factory=DiceHints)


def read_chart(sheet: Sheet, options: Options, around: Surroundings | None = None) -> Chart:
    around = around or Surroundings()
    sheet, listed = split_off_modifiers(sheet)
    block = find_block(sheet)
    layout = with_plain_headings(with_plain_rolls(lay_out(block, options)))
    if sheet.spaced:
        refuse_any(map(_missing_cell, block.body))
    corner = block.heads[0][0].text
    above = [cell.text for row in block.above for cell in filled(row)]
    labels = [corner, *above, around.caption, around.title]
    short_labels = " ".join(text for text in labels if len(text) <= MAX_TITLE_CHARS)
    caption = column_caption(layout) or around.caption
    caption = "" if caption == around.title else caption
    columns = read_columns(layout, short_labels, caption, options.columns)
    if columns.kind in SCALES:
        check_scales(layout, columns.kind)
    lines = [*(line_of(row, sheet.spaced) for row in block.below), *listed, *around.footnotes]
    _refuse_unusual_throw([*labels, around.dice.text, *lines[:1]], options.roll)
    hints = replace(around.dice, text=" ".join([around.dice.text, *lines]))
    roll = _roll(layout, labels, hints, options.roll, columns.kind in SCALES)
    if not options.roll:
        _ask_if_introduced_otherwise(roll, around.dice.text)
    if roll.text in hints.shown and len(hints.sides) == 1:  # the file's other tables bear it out
        roll = replace(roll, doubt=None)
    lines, statements = read_statements(lines, around.prose, layout, roll, columns.kind)
    footnotes = read_footnotes(lines, layout.results, around.prose)
    if block.has_joined_sides:
        footnotes.losses = "attacker/defender"
    elif not footnotes.losses:
        in_headings = [*labels, *(cell.text for cell in layout.columns[:1])]
        footnotes.losses = losses_shape(". ".join(in_headings), layout.results)
    return Chart(block, layout, roll, columns, footnotes, statements)


def _refuse_unusual_throw(texts: Sequence[str], given: str | None) -> None:
    """The rolls of "the higher of two dice" look like one die's, and have other chances."""
    for text in texts:
        if not given and (unusual := _UNUSUAL_THROW.search(text)):
            raise ImportRefused(f'It is read with "{unusual[0]}", and an import only adds dice up.')


def _ask_if_introduced_otherwise(roll: Roll, introduction: str) -> None:
    sentence = words.sentences(introduction)[-1]
    counts, _ = dice_mentioned(sentence)
    if (
        counts
        and read_dice(roll.text).count not in counts
        and roll.text not in ("d66", "d100", "d100 from 0")
    ):
        cause = f'Its rolls fit {roll.text}, but the text above it says "{shorten(sentence)}"'
        raise ImportRefused(f"{cause}. Say which dice to use with --roll.", dice_question(f"{cause}."))


def _missing_cell(row: Row) -> str | None:
    if len(filled(row)) == len(row):
        return None
    return (
        f"Row {row[0].text} (line {row[0].row}) lacks a cell, and spaces do not show which. "
        'Type "-" in its place.'
    )


def _ends_in_dice(title: str) -> bool:
    """As "Attacks by Other Firers (4.3), 1d10" does. Within a long line, dice may be another roll's."""
    return any(dice_mentioned(title.rpartition(" ")[2]))


def _roll(layout: Layout, labels: list[str], hints: DiceHints, given: str | None, has_scale: bool) -> Roll:
    listed = listed_rolls(layout.rolls)
    if given:
        roll = given_roll(given)
        check_rolls(layout, read_dice(roll.text).d66)
        return roll
    check_rolls(layout, listed.mostly_base_six)
    dice_labels = [label for label in labels if words.names_dice(label) or _ends_in_dice(label)]
    if not (dice_labels or has_scale or words.speaks_of_rolling(hints.text)) and any(listed.open_ends):
        first, last = layout.rolls[0].text, layout.rolls[-1].text
        cause = f'Nothing says that "{first}" to "{last}" are rolls and not strengths.'
        raise ImportRefused(
            f"{cause} If they are, add --roll. A chart with no roll is written by hand as a calculator.",
            dice_question(cause),
        )
    return read_roll(listed, dice_labels, hints, whole=not layout.rolls_in_cells)
