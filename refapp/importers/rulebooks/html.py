"""HTML into paragraphs, through lxml's parser."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lxml import etree

from refapp.importers.draft import ImportRefused
from refapp.importers.rulebooks.flow import Grid, Run, from_rows, from_runs, mark_large_type
from refapp.importers.rulebooks.layout import Fragment, Page
from refapp.importers.rulebooks.lines import from_pages
from refapp.importers.rulebooks.mending import raised, tidy
from refapp.importers.rulebooks.paragraphs import HEADING_LEVELS, Paragraph
from refapp.importers.rulebooks.text import read_plain

MAX_NESTING = 1000
BODY_PIXELS = 16.0

_HEADINGS = {f"h{level}": prominence for level, prominence in enumerate(HEADING_LEVELS, 1)}
_BLOCKS = {
    "p",
    "div",
    "li",
    "ul",
    "ol",
    "dl",
    "dt",
    "blockquote",
    "aside",
    "nav",
    "section",
    "article",
    "body",
}
_BLOCKS |= {"pre", "table", "tr", "td", "th", "caption", "figure", "figcaption", "hr", "center", "main"}
_BLOCKS |= {"header", "footer", "details", "summary", "address", *_HEADINGS}
_UNSEEN = {"script", "style", "title", "template", "svg", "button", "select"}
_PIXELS = {"px": 1.0, "": 1.0, "pt": 4 / 3, "em": BODY_PIXELS, "rem": BODY_PIXELS, "%": BODY_PIXELS / 100}
_PIXELS |= {"in": 96.0, "cm": 37.8, "mm": 3.78}


@dataclass(slots=True)
class _Element:
    """An open element, with what it inherits."""

    tag: str = ""
    bold: bool = False
    struck: bool = False
    size: float = BODY_PIXELS
    prominence: float = 0
    depth: int = 0
    aside: bool = False
    navigation: bool = False
    unseen: bool = False
    count: int | None = None  # of an ordered list
    letters: str = ""
    place: tuple[float, float] | None = None  # left and top, of positioned text
    span: tuple[int, int] = (1, 1)  # a cell's columns and rows


@dataclass
class _Reader:
    """The target of lxml's parser events."""

    title: str = ""
    page: str | None = None
    open: list[_Element] = field(default_factory=lambda: [_Element()])
    runs: list[Run] = field(default_factory=list)
    item: bool = False
    outputs: list[list[Paragraph]] = field(default_factory=lambda: [[]])  # the book's, then each open cell's
    tables: list[Grid] = field(default_factory=list)
    classes: dict[str, dict[str, str]] = field(default_factory=dict)
    css: list[str] = field(default_factory=list)
    sheets: list[list[Fragment]] = field(default_factory=lambda: [[]])
    sheet_parent: _Element | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) > MAX_NESTING:
            raise ImportRefused(
                f"Its elements are nested more than {MAX_NESTING} deep. Save it as plain text."
            )
        outer = self.open[-1]
        element = self._styled(tag, attributes, outer)
        if tag in _BLOCKS or element.place != outer.place:
            self._flush()
        if element.place != outer.place and outer is not self.sheet_parent:
            self.sheet_parent = outer
            self.sheets.append([])
        self.open.append(element)
        if tag == "br":
            self.runs.append(Run("\n"))
        elif tag == "img" and attributes.get("alt") and any(run.text.strip() for run in self.runs[-3:]):
            self.data(f" [{attributes['alt']}] ")  # an icon within a sentence
        elif tag == "ol":
            element.count, element.letters = _whole(attributes.get("start"), 1), attributes.get("type", "")
        elif tag == "li":
            self._start_item(outer, attributes)
        elif tag == "dd":
            self._start_meaning()
        elif tag == "table":
            self.tables.append(Grid())
        elif tag == "tr" and self.tables:
            self.tables[-1].rows.append([])
        elif tag in ("td", "th"):
            element.span = _whole(attributes.get("colspan"), 1), _whole(attributes.get("rowspan"), 1)
            self.outputs.append([])

    def _styled(self, tag: str, attributes: Mapping[str, str], outer: _Element) -> _Element:
        names = attributes.get("class", "").split()
        style: dict[str, str] = {}
        for selector in (tag, *(f".{name}" for name in names), f"#{attributes.get('id')}"):
            style |= self.classes.get(selector, {})
        style |= _declarations(attributes.get("style", ""))
        weight = style.get("font-weight", "") + style.get("font", "") + style.get("font-family", "")
        element = replace(outer, tag=tag, count=None)
        element.bold |= tag in ("b", "strong", "dt", "summary") or bool(re.search("bold|^[6-9]00", weight))
        element.bold &= not weight.startswith(("normal", "400"))
        element.struck |= tag in ("s", "del", "strike") or "line-through" in style.get("text-decoration", "")
        element.size = _pixels(style.get("font-size")) or outer.size
        element.prominence = _HEADINGS.get(tag, outer.prominence)
        element.depth += tag in ("ul", "ol")
        element.aside |= tag in ("aside", "blockquote")
        element.navigation |= tag == "nav" or "toc" in names or attributes.get("id") == "toc"
        element.unseen |= tag in _UNSEEN
        left, top, bottom = (_pixels(style.get(side)) for side in ("left", "top", "bottom"))
        if left is not None and (top is not None or bottom is not None):
            element.place = left, top if top is not None else -(bottom or 0)
        return element

    def _start_item(self, outer: _Element, attributes: Mapping[str, str]) -> None:
        self.item = True
        if outer.count is not None:
            count = _whole(attributes.get("value"), outer.count)
            outer.count = count + 1
            lettered = outer.letters in ("a", "A") and 0 < count <= 26
            self.runs.append(Run(f"{chr(ord(outer.letters) + count - 1) if lettered else count}. ", None))

    def _start_meaning(self) -> None:
        term = "".join(run.text for run in self.runs).strip()
        self.runs = [Run(term.rstrip(":") + ": ", True)] if term else []

    def end(self, tag: str) -> None:
        element = self.open[-1]
        if (tag in _BLOCKS and tag != "dt") or tag == "dd" or element.place != self.open[-2].place:
            self._flush(ending=tag)
        self.open.pop()
        if tag == "style":
            self._read_styles()
        elif tag in ("td", "th"):
            cell = self.outputs.pop()
            if self.tables and self.tables[-1].rows:
                self.tables[-1].add(cell, *element.span)
            else:
                self.outputs[-1] += cell
        elif tag == "table":
            self.outputs[-1] += from_rows(self.tables.pop().rows, self.page)

    def _read_styles(self) -> None:
        for rule in "".join(self.css).replace("<!--", "").split("}"):
            selectors, _, declarations = rule.rpartition("{")
            for selector in selectors.split(","):
                if simple := re.fullmatch(r"\w*([.#][\w-]+)|(\w+)", selector.strip()):
                    self.classes.setdefault(simple[1] or simple[2], {}).update(_declarations(declarations))
        self.css = []

    def data(self, text: str) -> None:
        element = self.open[-1]
        if element.tag == "style":
            self.css.append(text)
        elif element.tag == "title" and self.open[-2].tag == "head":
            self.title += text
        elif not element.unseen:
            text = text if element.tag == "pre" or self.open[-2:][0].tag == "pre" else text.replace("\n", " ")
            text = raised(text) if element.tag == "sup" else text
            self.runs.append(Run(text, element.bold, element.size, element.struck))

    def comment(self, text: str) -> None:
        if mark := re.fullmatch(r"\s*page:? 0*(\d{1,4})\s*", text, re.IGNORECASE):
            self.page = mark[1]

    def _flush(self, ending: str = "") -> None:
        element = self.open[-1]
        if all(run.bold is None or not run.text.strip() for run in self.runs) and ending != "li":
            self.runs = [run for run in self.runs if run.bold is None]
            return
        runs, self.runs = self.runs, []
        if element.tag == "pre":
            self.outputs[-1] += read_plain("".join(run.text for run in runs))
        elif element.place:
            self._place(runs, *element.place)
        else:
            depth = max(element.depth, 1) if self.item else 0
            like = Paragraph("", "", element.prominence, self.page, depth, element.aside, element.navigation)
            self.outputs[-1] += from_runs(runs, like)
        self.item = False

    def _place(self, runs: list[Run], left: float, top: float) -> None:
        size = max((run.size for run in runs if run.text.strip()), default=0) or BODY_PIXELS
        sheet = self.sheets[-1]
        for row, line in enumerate(from_runs(runs, Paragraph(""), by_line=True)):
            # Positioned text states no width. A narrow typeface's is assumed, so that columns never touch.
            right, baseline = left + 0.33 * size * len(line.text), top + size * (1 + 1.2 * row)
            sheet.append(Fragment(line.text, line.lead, left, right, baseline, size, len(sheet)))

    def close(self) -> None:
        self._flush()


def _whole_lines(sheet: list[Fragment]) -> list[Fragment]:
    """Converters place each change of type by itself. Where many pieces start, a column does."""
    starts = Counter(round(piece.left) for piece in sheet)
    lines = sheet[:1]
    for piece in sheet[1:]:
        last = lines[-1]
        reach = last.left + last.size * (0.52 * len(last.text) + 1.5)
        beside = abs(last.baseline - piece.baseline) < 0.4 * last.size and last.left < piece.left < reach
        if beside and (len(last.text) < 20 or starts[round(piece.left)] < 5):
            gap = "" if piece.text[0] in "-.,;:)" else " "
            last.lead += gap + piece.lead if piece.lead and last.lead == last.text else ""
            last.text, last.right = last.text + gap + piece.text, piece.right
        else:
            lines.append(piece)
    return lines


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


def _declarations(css: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in css.lower().split(";") if declaration)
    return {name.strip(): value.strip() for name, _, value in pairs}


def _pixels(length: str | None) -> float | None:
    match = re.fullmatch(r"(-?\d{1,7}(?:\.\d+)?)([a-z%]*)", length or "")
    return float(match[1]) * _PIXELS[match[2]] if match and match[2] in _PIXELS else None


def read_html(html: str) -> tuple[list[Paragraph], str]:
    """The paragraphs and the document's title."""
    reader = _Reader()
    parser = etree.HTMLParser(target=reader, huge_tree=True)
    parser.feed(html)
    parser.close()
    sheets = [sheet for sheet in reader.sheets if sheet]
    pages = [Page(str(number), _whole_lines(sheet)) for number, sheet in enumerate(sheets, 1)]
    return mark_large_type(reader.outputs[0]) + from_pages(pages), tidy(reader.title)
