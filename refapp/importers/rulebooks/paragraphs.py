"""The paragraph: what every reader returns, and what the book's structure is found from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.characters import FIRST_ICON
from refapp.importers.rulebooks.styled_text import cut, join, lead

# A heading's prominence is its type size as a multiple of the body's.
BOLD_LINE = 1.0
BOLD_ITALIC_LINE = 0.95  # ranks below a bold line
LARGE_TYPE = 1.08  # above this, its size alone makes a line a heading
HEADING_LEVELS = (2.0, 1.7, 1.45, 1.25, 1.15, 1.1)
MAX_TITLE_CHARS = 110

BULLET = re.compile(r"[•●○◦▪■□‣∙·►▶➢➤✓❖♦◆\uf000-\uf8ff]\s*|(?:-‐|[-‐–o])\s+(?=\D)")
LIST_LABEL = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})[.)]\s")
# How a note or an example starts: "Design Note:", "EXAMPLE 2."
NOTE_LABEL = re.compile(
    r"(?:[\w'’]+ ){0,2}?(?:notes?|examples?|comment(?:ary)?|hints?|tips?)(?: (?:of|on) [\w ]{1,30}| ?#?\d+)?"
    r"(?: ?:| ?[—–]| - |$)|(?:\w+ )?example(?: \d+)?\. ",
    re.IGNORECASE,
)
SMALL_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or", "the", "to"}
    | {"vs", "with", "per", "via", "de", "du", "la", "le", "von"}
)
_SENTENCE_END = re.compile("[.!?:…][\"'”’)\\]*† \U000f0000-\U000ffffd]*$")
_REMARK = re.compile(r"[^:] \([^()]{3,20}\)")

Rows = tuple[tuple[str, ...], ...]


class Area(NamedTuple):
    """A part of a PDF's sheet, in fractions of its width and height from the top left."""

    sheet: int  # from 1
    left: float
    top: float
    right: float
    bottom: float

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)


@dataclass(slots=True, eq=False)
class Picture:
    """A figure or an icon: a part of a PDF's sheet, or a picture that another format holds."""

    area: Area | None = None
    words: str = ""  # the text within it
    turns: int = 0  # quarter turns clockwise that set it upright
    hidden: tuple[int, ...] = ()  # running text that reaches into the area, by PDFium's character index
    is_table: bool = False  # one whose cells could not be told apart
    is_icon: bool = False
    path: str = ""  # within the pack, once it is rendered


@dataclass(slots=True)
class Icons:
    """A book's pictures within lines of text, by the character that stands for each."""

    pictures: dict[str, Picture] = field(default_factory=dict)

    def add(self, picture: Picture) -> str:
        picture.is_icon = True
        character = chr(FIRST_ICON + min(len(self.pictures), 0xFFFD))
        self.pictures.setdefault(character, picture)
        return character


@dataclass(slots=True)
class Paragraph:
    """Text, or else a table or a picture."""

    text: str  # may be a StyledText; a newline stands where the source wrapped a line
    prominence: float = 0  # above 0 for a heading
    page: str | None = None  # the printed number
    depth: int = 0  # of a list item, from 1
    aside: bool = False  # a note, an example or a part of a sidebar
    sidebar: int = 0  # the same number for all the paragraphs of one sidebar
    box: int = 0  # in a table of one cell, its place there, from 1
    navigation: bool = False  # the source marks it as a line of a contents list
    runs_on: bool = False  # cut from the paragraph before only because it starts with a number
    is_table_line: bool = False  # of a table whose cells could not be told apart
    rows: Rows = ()
    # Of a table that goes on in another column or page: the part where each later row is, by its label.
    later_parts: Mapping[str, "Paragraph"] | None = None
    picture: Picture | None = None
    size: float = 0  # of its type, where the source says
    colour: tuple[int, int, int] = (0, 0, 0)  # of most of its words, in a PDF
    is_shaded: bool = False  # printed on a tint or in a box
    bullet: str = ""  # the sign that it started with, as an item
    optional: bool = False  # by its mark, or the heading over it
    areas: list[Area] = field(default_factory=list)

    @property
    def lead(self) -> str:
        """The bold words that it starts with."""
        return lead(self.text)

    @property
    def words(self) -> str:
        return join(" ", (cell for row in self.rows for cell in row)) if self.rows else self.text

    def absorb(self, rest: "Paragraph") -> None:
        self.text = join("\n", (self.text, rest.text))
        self.areas = self.areas + rest.areas


class PrintedLine(NamedTuple):
    """Words as a PDF stores them, before any layout: what the finished entries are checked against."""

    text: str
    sheet: int
    page: str | None
    goes_on: bool  # its sentence runs on in the next line, which stands straight under it


@dataclass(slots=True)
class Document:
    """All that a reader finds in a file."""

    paragraphs: list[Paragraph]
    title: str = ""
    icons: dict[str, Picture] = field(default_factory=dict)  # by the character that stands for each
    picture_files: dict[str, bytes] = field(default_factory=dict)  # by path within the pack
    blank_sheets: list[int] = field(default_factory=list)
    scanned_sheets: list[int] = field(default_factory=list)  # those that were read by OCR
    doubts: list[str] = field(default_factory=list)  # for the report
    printed: list[PrintedLine] = field(default_factory=list)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-12:]) is not None


def is_title_case(text: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_][\w'’-]*", text) if word not in SMALL_WORDS]
    return bool(words) and not text[0].islower() and all(word[0].isupper() for word in words)


def prose_words(text: str) -> int:
    """How many of its words a title would have capitalised, and it has not."""
    return sum(word not in SMALL_WORDS for word in re.findall(r"(?<![\w'’-])[a-z]{2,}", text))


def with_capitals(heading: str) -> str:
    """Files store small capitals as lower case."""
    if not heading.islower() or "www." in heading:
        return heading
    words = re.sub(
        r"[^\W\d_][\w'’]*", lambda word: word[0] if word[0] in SMALL_WORDS else word[0].capitalize(), heading
    )
    return words[0].upper() + words[1:]


def could_be_title(text: str) -> bool:
    """Short, with a word in it, and no sentence."""
    return (
        len(text) <= MAX_TITLE_CHARS
        and re.search(r"[^\W\d_]{2}", text) is not None
        and not (text[0].islower() and not re.match(r"[a-z]{1,3}\d", text))  # r203 is a rule number
        and not text.endswith((",", ";"))
        and (not text.rstrip("\"'”’)").endswith(".") or is_title_case(text))
    )


def is_bold_line(text: str) -> bool:
    """All of it, or all but a remark in brackets at its end."""
    bold = lead(text)
    return bool(bold) and (bold == text or _REMARK.fullmatch(text, len(bold) - 1) is not None)


def body_size(pieces: Iterable[tuple[float, str]]) -> float:
    """The type size that most of the text is set in."""
    sizes: Counter[float] = Counter()
    for size, text in pieces:
        sizes[round(size, 1)] += len(text)
    return sizes.most_common(1)[0][0] if sizes else 0


def table(rows: list[list[str]], page: str | None, areas: Iterable[Area] = ()) -> list[Paragraph]:
    """The table without its empty rows, or nothing if all are empty."""
    filled = tuple(tuple(row) for row in rows if any(row))
    return [Paragraph("", page=page, rows=filled, areas=list(areas))] if filled else []


def as_item(paragraph: Paragraph) -> Paragraph:
    """Turns a typed bullet into a list level."""
    bullet = BULLET.match(paragraph.text)
    if bullet and bullet.end() < len(paragraph.text):
        paragraph.bullet, paragraph.text = bullet[0], cut(paragraph.text, bullet.end())
        if paragraph.prominence <= BOLD_LINE:
            paragraph.depth = max(paragraph.depth, 1)
            paragraph.prominence = 0
    return paragraph
