"""What a chart's headings look like."""

import re

from refapp.engine.charts.headings import read_ranges, read_ratio
from refapp.importers.sheets.cells import HEADER_WITHIN, Cell, Row, filled

_DICE = re.compile(
    r"\b(?:die|dice|rolls?|dieroll|dr|throw|w[üu]rfel\w*|wurf|dés?|dados?|tiradas?|rzut\w*|oczek|\d?[dw](?:\d{1,3}\b|%))(?!\w)",
    re.IGNORECASE,
)
_ROLLING = re.compile(r"\broll(?:s|ed|ing)?\b|\b\d?d\d+\b|\bdi(?:e|ce)\b", re.IGNORECASE)
_RESULTS = re.compile(r"results?|loss(?:es)?|hits?|casualties|effects?|outcomes?|damage", re.IGNORECASE)
_REMARKS = re.compile(r"(?:foot)?notes?|comments?|remarks?|key|legend", re.IGNORECASE)
_MODIFIERS = re.compile(
    r"(?:[^\W\d]+(?:['’]s)?(?: &)?[\s/-]){0,4}(?:modifiers|mod'?s|drm'?s?|shifts|adjustments|modifications)"
    r"(?: (?:to|for) (?:the )?[a-z ]+|\t[a-z ]+| conditions?| situation| causes?| reasons?)?"
    r"(?: [(\[][^()]*[)\]])?|(?:die[ -])?(?:roll )?modifier(?:\t[a-z ]+)?",
    re.IGNORECASE,
)
_NOTHING = re.compile(r"[-–—•·.]*|n/?a", re.IGNORECASE)
_TABLE = re.compile(r"\b(?:tables?|charts?|matrix|crt|tec)\b", re.IGNORECASE)
# A full stop ends no sentence after an abbreviation or an initial.
_SENTENCE_END = re.compile(
    r"(?<=[\w)+”\"][.])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\b(?:Att|Def|Col|col|Inf|Cav|Art|Mot|max|Max|adj|Fig)\.)"
    r" (?=[A-Z+−–*-]|[x×] ?\d)"
)
MAX_LABEL_CHARS = 40


def names_dice(text: str) -> bool:
    """A corner may hold two labels, as in "Die \\ Number of units"."""
    return any(len(label) <= MAX_LABEL_CHARS and _DICE.search(label) for label in text.split("\\", 1))


def speaks_of_rolling(text: str) -> bool:
    return bool(_ROLLING.search(text))


def names_one_die(text: str) -> bool:
    return names_dice(text) and bool(re.search(r"\bdie\b|dieroll", text, re.IGNORECASE))


def names_table(text: str) -> bool:
    return bool(_TABLE.search(text))


def names_two_tables(text: str) -> bool:
    """As the captions of two tables do when they have run together."""
    return len(re.findall(r"\btables?\b", text, re.IGNORECASE)) > 1


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def is_condition(text: str) -> bool:
    return text.lower().startswith(("if ", "when ", "for each ", "during ", "in "))


def names_results(text: str) -> bool:
    return bool(_RESULTS.fullmatch(text))


def names_remarks(text: str) -> bool:
    return bool(_REMARKS.fullmatch(text))


def heads_modifiers(text: str) -> bool:
    """Whether this is a heading such as "Die Roll Modifiers", "DRMs (cumulative)" or "Column shifts"."""
    if re.search(r"\bno (?:mod|drm|shift)", text, re.IGNORECASE):
        return False
    return len(text) <= MAX_LABEL_CHARS * 2 and bool(_MODIFIERS.fullmatch(text.strip("#*:. ")))


def is_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def is_heading(cell: Cell) -> bool:
    """A number, range or ratio, or what a spreadsheet made of one."""
    return bool(cell.text and (read_ranges(cell.text) or read_ratio(cell.text) or cell.is_date_or_time))


def is_scale(cells: Row) -> bool:
    """Whether the cells are mostly headings, and mostly distinct. A line of results has repeats."""
    present = filled(cells)
    distinct = {cell.text for cell in present if is_heading(cell)}
    return len(distinct) >= 2 and len(distinct) * 2 > len(present)


def heads_a_chart(line: Row) -> bool:
    return names_dice(line[0].text) or is_scale(line[1:])


def looks_like_chart(rows: list[Row]) -> bool:
    """Whether a line starts with a word for dice or is a scale, or the first column is a scale."""
    lines = [line for line in map(filled, rows) if len(line) > 1]
    return any(map(heads_a_chart, lines[:HEADER_WITHIN])) or is_scale([line[0] for line in lines])


def are_odds(cells: Row) -> bool:
    """1-2, 3-4 are ranges. Odds use a colon, fall as 2-1 does, or begin alike as 1-3 and 1-2 do."""
    texts = [cell.text for cell in cells if read_ratio(cell.text)]
    ranges = [read_ranges(text) for text in texts]
    starts = [parts[0].low for parts in ranges if parts]
    return len(texts) * 2 > len(cells) and (None in ranges or len(set(starts)) < len(starts))
