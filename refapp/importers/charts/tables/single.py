"""One table into a calculator if it is rolled on, and otherwise into an entry."""

import re
from dataclasses import replace

from refapp.importers.chart_text import titles
from refapp.importers.chart_text.dice import DiceHints
from refapp.importers.charts import words
from refapp.importers.charts.block import NoChart
from refapp.importers.charts.calculator_file import calculator_draft, calculator_faults
from refapp.importers.charts.chart import Surroundings, read_chart
from refapp.importers.charts.shapes import with_heading_row
from refapp.importers.charts.tables.detect import is_rolled_on
from refapp.importers.charts.tables.entries import entry_details, paragraph, table_to_read, terrain_draft
from refapp.importers.charts.tables.model import Table
from refapp.importers.charts.tables.repairs import (
    repaired,
    split_named_columns,
    with_caption_in_corner,
    with_missing_headings,
)
from refapp.importers.charts.tables.target_file import target_draft
from refapp.importers.charts.tables.target_numbers import read_target_numbers
from refapp.importers.charts.terrain import find_terrain_table
from refapp.importers.draft import Draft, ImportRefused, Note, refuse_any
from refapp.importers.job import Options
from refapp.importers.markup import entry_markdown
from refapp.importers.names import file_stem
from refapp.importers.phrases import some
from refapp.importers.sheets.cells import Row, filled


def import_table(
    table: Table, id: str, options: Options, stays_in_rule: bool = False, dice: DiceHints | None = None
) -> Draft:
    """A calculator called `id` if the table is rolled on, or else an entry that shows the table.

    It never refuses: why a table of rolls became no calculator is a note, with its question.
    A table that `stays_in_rule` needs no entry to show it.
    """
    id = file_stem(id)
    if not table.sheet().rows:
        return Draft()
    printed, table = table, with_missing_headings(with_caption_in_corner(table))
    terrain = find_terrain_table(table.sheet(), table.title)
    if terrain and (terrain.chart.combat_columns or not (stays_in_rule or is_rolled_on(table, options))):
        if stays_in_rule and "terrain" not in table.title.lower():  # it has only its rule's title
            table = replace(table, title="Terrain Effects")
        return terrain_draft(table, terrain, f"{id}-terrain" if stays_in_rule else id)
    draft = Draft()
    if is_rolled_on(table, options):
        hints = replace(dice or DiceHints(), text=table.introduction, may_guess=True)
        try:
            return _calculators(repaired(table), id, options, hints, stays_in_rule)
        except NoChart:
            if words.are_odds(filled(table.sheet().rows[0])):  # any other may only speak of dice
                lacking = ImportRefused("No column of rolls or of results was found beside its odds.")
                draft.worth_a_look = _why_no_calculator(table, lacking, None if stays_in_rule else id)
        except ImportRefused as refusal:
            draft.worth_a_look = _why_no_calculator(table, refusal, None if stays_in_rule else id)
    if not stays_in_rule:
        draft.add(table_to_read(printed, id, printed.rows, printed.footnotes))
    return draft


def _why_no_calculator(table: Table, refusal: ImportRefused, entry: str | None) -> list[Note]:
    """Nothing for a list of modifiers, or for a table that only looked like odds, as times of day do."""
    if words.heads_modifiers(table.rows[0][0]):
        return []
    names_dice = any(words.names_dice(cell) for row in table.rows[:3] for cell in row)
    if not (refusal.question or names_dice or table.mentions_rolling or titles.names_combat(table.title)):
        return []
    first, *others = str(refusal).splitlines()
    cause = " ".join([first, *others[-1:]]) if others and "--" in others[-1] else first
    text = f'"{table.title}" is a table to read, and no calculator: {_in_words_of_print(cause)}'
    return [Note(text, table.page, entry, question=refusal.question)]


def _in_words_of_print(cause: str) -> str:
    """A printed table has no cell B2 and no line 5, and its owner cannot correct it before the import."""
    cause = re.sub(r'[Cc]ell [A-Z]+\d+ \((".*?")\)', r"\1", cause)
    cause = re.sub(r"Cell [A-Z]+\d+: | \(line \d+\)", "", cause)
    cause = re.sub(
        r"\b([Cc])ell [A-Z]+\d+", lambda cell: "A cell" if cell[1] == "C" else "another cell", cause
    )
    advice = re.compile(r"(?:Correct|Give|Write|Compare|Only the first|Format) ")
    return " ".join(part for part in words.sentences(cause) if "--" in part or not advice.match(part))


def _with_layout(options: Options, table: Table) -> Options:
    """A word for dice that is printed across the columns says that the rolls run along the top."""
    side, _, top = table.rows[0][0].partition("\\")
    has_rolls = all(map(words.is_heading, filled(table.sheet().rows[0][1:])))
    is_turned = words.names_dice(top or table.caption) and not words.names_dice(side) and has_rolls
    return replace(options, turned=True) if options.turned is None and is_turned else options


def _calculators(table: Table, id: str, options: Options, hints: DiceHints, stays_in_rule: bool) -> Draft:
    """Columns with names, beside a scale, are a calculator of their own."""
    scale, named = (table, None) if options.columns else split_named_columns(table)
    draft = _calculator(scale, id, options, hints, stays_in_rule)
    if named:
        other = file_stem(f"{id} {named.rows[0][1]}")
        draft.add(_calculator(named, other, options, hints, stays_in_rule))
    return draft


def _calculator(table: Table, id: str, options: Options, hints: DiceHints, stays_in_rule: bool) -> Draft:
    if targets := read_target_numbers(table, options, hints):
        unchecked = _unchecked_cells(table, targets.heads, targets.body)
        draft = target_draft(targets, id, table.title, _origin_keys(table, unchecked, stays_in_rule))
        remarks = targets.footnotes.others
    else:
        around = Surroundings(table.title, table.caption, table.footnotes, table.prose, hints)
        chart = read_chart(with_heading_row(table.sheet()), _with_layout(options, table), around)
        layout, remarks = chart.layout, chart.footnotes.others
        unchecked = _unchecked_cells(table, layout.heads, layout.body, chart.block.has_joined_sides)
        case = [f"Its rule leads up to it with “{table.case.rstrip(':')}”"] if table.case else []
        reminders = [*case, *chart.footnotes.not_understood]
        chart = replace(chart, footnotes=replace(chart.footnotes, others=[], not_understood=reminders))
        draft = calculator_draft(chart, id, table.title, _origin_keys(table, unchecked, stays_in_rule))
    # The checker would refuse the whole file for this one table.
    refuse_any(fault for text in draft.files.values() for fault in calculator_faults(str(text)))
    if not stays_in_rule:  # its entry shows the other footnotes, and leads to the picture
        citation = [f"See rule {table.rule_number}."] if table.rule_number else []
        text = "\n\n".join(map(paragraph, [*citation, *remarks]))
        draft.cites = [table.rule_number] if table.rule_number else []
        draft.files[f"table-{id}.md"] = entry_markdown(table.title, entry_details(table, id), text)
    notes = draft.notes
    if unchecked:
        places = (
            ", ".join(f"{key} {cell[key]}" for key in ("row", "column") if key in cell) for cell in unchecked
        )
        text = f'"{table.title}" has cells to compare with the picture: {some(places, "; ")}.'
        notes.append(Note(text, calculator=id))
    draft.worth_a_look = [replace(note, page=table.page) for note in notes]
    return draft


def _origin_keys(table: Table, unchecked: list[dict[str, str]], stays_in_rule: bool) -> dict[str, object]:
    area = table.area if stays_in_rule and table.source else None  # otherwise its own entry has that
    keys = {
        "see": stays_in_rule and table.parent,
        "source": table.source,
        "area": area,
        "unchecked": unchecked,
    }
    return {key: value for key, value in keys.items() if value}


def _unchecked_cells(
    table: Table, heads: list[Row], body: list[Row], has_joined_sides: bool = False
) -> list[dict[str, str]]:
    """The uncertain cells by their row and column headings, as the calculator's file names them."""
    headings = [
        {"column": " / ".join(cell.text for cell in cells)} for cells in list(zip(*heads, strict=True))[1:]
    ]
    places = [(cell, heading) for head in heads for cell, heading in zip(head[1:], headings, strict=True)]
    for first, *cells in body:
        places.append((first, {"row": first.text}))
        places += [
            (cell, {"row": first.text} | heading) for cell, heading in zip(cells, headings, strict=True)
        ]
    unchecked = []
    for cell, place in places:
        columns = [cell.column]
        if has_joined_sides and place.keys() == {"row", "column"}:
            columns += {cell.column - 1, cell.column + 1} - {1}
        positions = [(cell.row - 1, column - 1) for column in columns]
        if doubtful := [position for position in positions if position in table.unchecked]:
            area = table.unchecked[doubtful[0]]
            unchecked.append(place | {"area": area} if area else place)
    return unchecked
