"""A chart's rounding, edges and dice: what its own text states, and what has to be assumed."""

from collections.abc import Sequence

from refapp.engine.calculators.schema import CONTESTS
from refapp.engine.charts.axis import Axis, End, Measure
from refapp.engine.dice import read_dice
from refapp.importers.chart_text.assumptions import UNSAID, quotation
from refapp.importers.chart_text.edges import Statements, read_column_edge, read_row_edge, split_sentences
from refapp.importers.chart_text.rounding import UNCLEAR, read_rounding
from refapp.importers.charts.column_kinds import SCALES
from refapp.importers.charts.layout import Layout, listed_rolls
from refapp.importers.charts.rolls import Roll

NO_ROW = "Not on the chart"
_HOW_MANY_DICE = "The chart does not say how many are rolled."
_WHICH_ZERO = "The chart does not say whether a 0 counts as the lowest roll or the highest."


def read_statements(
    lines: Sequence[str], prose: Sequence[str], layout: Layout, roll: Roll, columns: str
) -> tuple[list[str], Statements]:
    """The lines without the sentences that were understood, and what they and the prose state."""
    has_one_scale = columns in SCALES and len(layout.heads) == 1
    headings = [cell.text for cell in layout.columns] if has_one_scale else []
    span, results = listed_rolls(layout.rolls).span, layout.results
    statements = Statements()

    def read(sentence: str) -> bool:
        rounding = read_rounding(sentence, columns) if columns in SCALES else None
        if rounding:
            return statements.add("round", None if rounding == UNCLEAR else rounding, sentence)
        return read_column_edge(sentence, headings, results, statements) or read_row_edge(
            sentence, span, results, statements
        )

    rest = []
    for line in lines:
        sentences = split_sentences(line)
        others = [sentence for sentence in sentences if not read(sentence)]
        if others:
            rest.append(line if others == sentences else " ".join(others))
    for paragraph in prose:
        for sentence in split_sentences(paragraph):
            read(sentence)
    statements.keys = _missing_rows(layout, roll) | statements.keys
    return rest, statements


def _missing_rows(layout: Layout, roll: Roll) -> dict[str, object]:
    """A chart that starts at 7 on two dice mostly means that a lower roll does nothing, but does not say."""
    listed = listed_rolls(layout.rolls)
    (least, most), (low, high) = read_dice(roll.text).ends, listed.span
    is_missing = {"row_below": low > least, "row_above": high < most}
    return {
        edge: {"result": NO_ROW}
        for edge, is_open in zip(is_missing, listed.open_ends, strict=True)
        if is_missing[edge] and not (is_open or layout.rolls_in_cells)
    }


def assumed(layout: Layout, roll: Roll, columns: str, statements: Statements) -> dict[str, str]:
    """Each key that can decide a result and that nothing states, with what to tell the player."""
    unsaid = {**_of_dice(roll), **_of_columns(layout, columns), **_of_rows(layout, roll)}
    quoted = {key: quotation("The chart", sentence) for key, sentence in statements.unclear.items()}
    return {key: quoted.get(key, text) for key, text in unsaid.items() if key not in statements.keys}


def _of_dice(roll: Roll) -> dict[str, str]:
    """Rules that name the kind of die settle neither how many nor its 0, so those have other words."""
    if not roll.doubt:
        return {}
    dice = read_dice(roll.text)
    others = [read_dice(other) for other in roll.others if other != roll.text]
    if any(other.faces == dice.faces and not other.d66 for other in others):
        return {"roll": _HOW_MANY_DICE}
    if any(len(other.faces) == len(dice.faces) and not other.d66 for other in others):
        return {"roll": _WHICH_ZERO}
    return {"roll": UNSAID["roll"]} if others else {}


def _of_columns(layout: Layout, columns: str) -> dict[str, str]:
    if columns not in SCALES:
        return {}
    measure: Measure = "odds" if columns == "odds" else "number"
    axes = [Axis.of_numbers([cell.text for cell in head[1:]], measure) for head in layout.heads]
    ends: list[End] = ["below", "above"]
    keys = ["round", *(end for end in ends if not all(axis.is_open(end) for axis in axes))]
    # Firepower has no further columns to count shifts along, and its fractions fall between two columns.
    if columns in CONTESTS:
        keys += ["cap", "fractions"]
    return {key: UNSAID[key] for key in keys}


def _of_rows(layout: Layout, roll: Roll) -> dict[str, str]:
    if read_dice(roll.text).d66:  # which stops at 11 and at 66, however it is modified
        return {}
    open_ends = listed_rolls(layout.rolls).open_ends
    edges = zip(("row_below", "row_above"), open_ends, strict=True)
    return {edge: UNSAID[edge] for edge, is_open in edges if not is_open}
