"""Calculators and terrain charts from the tables of a book. The tables stay in their rules too."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, takewhile

from refapp.importers.chart_text.dice import dice_mentioned
from refapp.importers.charts import words
from refapp.importers.charts.footnotes.modifiers import speaks_of_modifying
from refapp.importers.charts.tables import Table, dice_of_file, import_one_of_several
from refapp.importers.charts.tables.nearby import lines_of_modifier_table
from refapp.importers.draft import Draft, Note
from refapp.importers.job import Options
from refapp.importers.names import file_stem
from refapp.importers.phrases import some
from refapp.importers.rulebooks.characters import ICON, without_icons
from refapp.importers.rulebooks.output.entries import area_text
from refapp.importers.rulebooks.output.roll_lists import with_roll_lists_as_tables
from refapp.importers.rulebooks.paragraphs import Paragraph, could_be_title
from refapp.importers.rulebooks.structure.sections import Section
from refapp.packs.files.folders import CALCULATORS
from refapp.packs.ids import default_id

MAX_CALCULATORS = 100
MAX_PARAGRAPHS_AFTER = 60  # a long key and a long list of modifiers
MAX_LINES_OF_HEADING = 3  # a figure's caption, the table's name, and what its columns are
MAX_CAPTION_WORDS = 8

_NUMBER = re.compile(r"^(?:\[[\d.]+\]|(?:Fig\.|Figure|Table) [\d.–-]+:?) +")
_FOOTNOTE = re.compile(r"[*†‡]|[-+−–×x] ?\d|\d[LR]\b")
_OF_THE_TABLE = re.compile(r"explanation|\bkey\b|results?:?$|notes?:?$", re.IGNORECASE)


def calculators(
    sections: list[Section],
    prefix: str,
    source: str | None,
    options: Options,
    rule_ids: Mapping[Section, str],
) -> Draft:
    text = " ".join(paragraph.words for section in sections for paragraph in section.body)
    sides = dice_mentioned(text)[1] or frozenset({6})  # a book that names no dice uses the usual ones
    draft = Draft()
    places: dict[str, str] = {}
    reminding: dict[str, str] = {}
    unread: list[str] = []
    ids: set[str] = set()
    seen = set()
    tables = list(_tables(sections, source))
    hints = dice_of_file([table for _, table in tables], sides)
    for (section, table), dice in zip(tables, hints, strict=True):
        identity = section.title, table.rows, table.case
        if identity in seen or len(places) >= MAX_CALCULATORS:
            continue
        seen.add(identity)
        base = file_stem(f"{prefix[:20]}-{default_id(section.number or '', table.title)[:50]}".rstrip("-"))
        id = next(id for id in chain([base], (f"{base}-{number}" for number in count(2))) if id not in ids)
        part = import_one_of_several(
            replace(table, parent=rule_ids[section]),
            id,
            options,
            replace(dice, sides=sides),
            stays_in_rule=True,
        )
        if part.files or part.notes:
            ids.add(id)
        if count_calculators(part):
            places[id] = _place(table, part)
            part.found = []
            if words.names_two_tables(table.title):
                text = f'"{table.title}" may bear a neighbour\'s title. Compare it with the printed page.'
                draft.add(Draft(worth_a_look=[Note(text, table.page, calculator=id)]))
            if "\nreminders:" in "".join(map(str, part.files.values())):
                reminding[id] = table.title
        elif part.notes and not part.files and not any(note.question for note in part.notes):
            unread.append(f"{table.title} (page {table.page})" if table.page else table.title)
        # A book has many tables, so the report keeps to what only its owner can settle.
        part.worth_a_look = [note for note in part.notes if _needs_the_owner(note, id in places)]
        draft.add(part)
    _summarise(draft, places, unread, reminding)
    return draft


def _summarise(draft: Draft, places: dict[str, str], unread: list[str], reminding: dict[str, str]) -> None:
    """One line of the report for each outcome. `places` and `reminding` go by the calculator's id."""
    if places:
        advice = "Tables that became calculators. Check them, and add the modifiers of other rules"
        summary = Note(f"{advice}: {some(places.values())}", calculator=next(iter(places)))
        draft.worth_a_look = [summary, *draft.notes]
    if unread:
        text = f"Tables with dice that did not fit a calculator: {some(dict.fromkeys(unread))}."
        draft.add(Draft(worth_a_look=[Note(text)]))
    if reminding:
        text = f"These only remind you of notes that were not understood: {some(reminding.values())}."
        draft.add(Draft(worth_a_look=[Note(text, calculator=next(iter(reminding)))]))


def count_calculators(draft: Draft) -> int:
    return sum(name.startswith(f"{CALCULATORS}/") for name in draft.files)


def _needs_the_owner(note: Note, is_calculator: bool) -> bool:
    """Whichever way named columns are read, the printed cell is shown."""
    if is_calculator and note.question:
        return ".columns=" not in note.text
    return bool(note.question or note.entry)


def _place(table: Table, calculator: Draft) -> str:
    text, *_ = calculator.files.values()
    dice = re.findall(r"(?m)^(?:  - )?roll: (.*)", str(text))[0]
    page = f", page {table.page}" if table.page else ""
    return f"{table.title} ({dice}{page})"


def _tables(sections: list[Section], source: str | None) -> Iterator[tuple[Section, Table]]:
    for before, section, following in zip([None, *sections], sections, [*sections[1:], None], strict=False):
        body = with_roll_lists_as_tables(section.body)
        indices = [
            index for index, paragraph in enumerate(body) if _is_table(paragraph, body[index - 1 : index])
        ]
        for start, index, end in zip([-1, *indices], indices, [*indices[1:], None], strict=False):
            paragraph = body[index]
            if ICON.search(" ".join(cell for row in paragraph.rows for cell in row[1:])):
                continue
            after = body[index + 1 : end]
            if end is None and following and _is_about_table(following.title):
                after = [*after, Paragraph(following.title, prominence=1), *following.body]
            rows = tuple(tuple(without_icons(str(cell)) for cell in row) for row in paragraph.rows)
            area = area_text(paragraph.areas[0]) if source and paragraph.areas else None
            table = Table("", rows, page=paragraph.page, source=source, area=area)
            table = _with_text_before(table, section, body[start + 1 : index], is_first=start < 0)
            if before and not before.body and _is_caption(table.title):  # its real title stands above
                table = replace(table, title=_own_title(before), caption=table.title)
            if start >= 0 and table.title == _own_title(section):  # which may name only the first
                table = replace(table, title=f"{table.title}, table {indices.index(index) + 1}")
            yield section, _with_text_after(table, after)


def _is_table(paragraph: Paragraph, before: Sequence[Paragraph]) -> bool:
    """A table of modifiers is none: it is read as a list that belongs to another."""
    return len(paragraph.rows) > 1 and not _modifier_lines(paragraph, before)


def _modifier_lines(paragraph: Paragraph, before: Sequence[Paragraph]) -> list[str]:
    title = _plain(before[-1]) if before and before[-1].prominence else ""
    is_terrain_chart = paragraph.rows and "terrain" in paragraph.rows[0][0].lower()
    return [] if is_terrain_chart else lines_of_modifier_table(title, paragraph.rows)


def _is_about_table(heading: str) -> bool:
    return words.heads_modifiers(heading) or bool(_OF_THE_TABLE.search(heading))


def _plain(paragraph: Paragraph) -> str:
    return " ".join(without_icons(str(paragraph.text)).split())


def _is_heading(paragraph: Paragraph) -> bool:
    """Also a short line that names a table, since many books set those as plain text."""
    text = _NUMBER.sub("", _plain(paragraph))
    if not text or paragraph.depth:
        return False
    is_short = len(text.split()) <= MAX_CAPTION_WORDS and could_be_title(text)
    is_short = is_short and not re.search(r"^Roll \w|\broll\b", text)  # "If so, roll a die:"
    return bool(paragraph.prominence) or (is_short and (words.names_table(text) or text.endswith(":")))


def _with_text_before(table: Table, section: Section, before: list[Paragraph], is_first: bool) -> Table:
    """Its title, its columns' caption, the paragraph that introduces it, and the modifiers stated there."""
    lines = list(takewhile(_is_heading, reversed(before[-MAX_LINES_OF_HEADING:])))[::-1]
    headings = [_NUMBER.sub("", _plain(line)).rstrip(":") for line in lines]
    headings = [heading for heading in headings if not _is_about_table(heading)]
    own = _own_title(section)
    named = [heading for heading in headings if words.names_table(heading)]
    others = [heading for heading in headings if not _is_caption(heading)]
    if named:
        title = named[-1]
    elif others and not (is_first and words.names_table(own)):
        title = others[-1]
    else:
        title = own
    caption = headings[-1] if headings and headings[-1] != title else ""
    text = before[: len(before) - len(lines)]
    introduction = _plain(text[-1]) if text and (is_first or not lines) else ""
    footnotes = []
    if introduction and not text[-1].depth and (is_first or introduction.endswith(":")):
        footnotes = [sentence for sentence in words.sentences(introduction) if _modifies_a_roll(sentence)]
    if is_first:
        footnotes += _list_of_modifiers(text)
    table = replace(table, title=title, caption=caption, introduction=introduction, footnotes=footnotes)
    return replace(table, case=_case(text))


def _case(before: list[Paragraph]) -> str:
    """A line such as "If the city is besieged, do as follows:", over the table or over its introduction."""
    lines = [_plain(paragraph) for paragraph in reversed(before[-2:])]
    cases = (line for line in lines if line.startswith(("If ", "When ")) and line.endswith(":"))
    return words.sentences(next(cases, ""))[0]


def _own_title(section: Section) -> str:
    return without_icons(section.title or section.name).rstrip(":")


def _is_caption(heading: str) -> bool:
    return bool(
        re.fullmatch(r"modified|(?:modified )?(?:die|dice) rolls?|.*\bodds\b.*", heading, re.IGNORECASE)
    )


def _modifies_a_roll(sentence: str) -> bool:
    if any(dice_mentioned(sentence)):  # "roll two dice and add one" is a roll of its own
        return False
    return speaks_of_modifying(sentence) and bool(re.search(r"roll|\bdrm|column", sentence, re.IGNORECASE))


def _is_footnote(text: str, table: Table) -> bool:
    """Under a table with a name of its own, a sentence that changes a roll changes that table's.

    So may a lone sentence with a signed number, under any table.
    """
    is_modifier = words.names_table(table.title) and _modifies_a_roll(words.sentences(text)[0])
    states_an_amount = len(words.sentences(text)) == 1 and re.search(r"(?<= )[-+−–]\d\b", text)
    return bool(is_modifier or states_an_amount or _FOOTNOTE.match(text))


def _list_of_modifiers(before: list[Paragraph]) -> list[str]:
    """A list that ends right above the table, with its heading."""
    items = list(takewhile(lambda line: line.depth or _FOOTNOTE.match(_plain(line)), reversed(before)))[::-1]
    heading = before[-len(items) - 1 : -len(items)] if items else []
    if not (heading and words.heads_modifiers(_plain(heading[0]))):
        return []
    return [_plain(paragraph) for paragraph in (*heading, *items)]


def _with_text_after(table: Table, after: list[Paragraph]) -> Table:
    """Marked lines and lists of modifiers are its footnotes. Other text may be about anything."""
    footnotes, prose = [*table.footnotes, ""], []
    is_in_list, follows_table = False, True
    after = after[:MAX_PARAGRAPHS_AFTER]
    for index, paragraph in enumerate(after):
        text = _plain(paragraph)
        if paragraph.rows:
            footnotes += _modifier_lines(paragraph, after[:index])
        elif not text or text.lower().startswith("example"):
            continue
        elif words.heads_modifiers(text.partition(":")[0]):
            is_in_list = True
            footnotes.append(text)
        elif _is_heading(paragraph):
            heads_items = any(_FOOTNOTE.match(_plain(line)) for line in after[index + 1 : index + 2])
            if words.names_table(text) or not (_is_about_table(text) or (heads_items and follows_table)):
                break
            is_in_list = heads_items
            footnotes.append(text)
        elif (is_in_list and paragraph.depth) or (follows_table and _is_footnote(text, table)):
            footnotes.append(text)
        else:
            prose.append(text)
            is_in_list = False
            follows_table = follows_table and bool(paragraph.depth)
    return replace(table, footnotes=footnotes, prose=prose)
