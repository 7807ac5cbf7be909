"""The one parse of an entry's Markdown. Its plain text, passages, links and HTML all come from this."""

import re
from functools import lru_cache
from textwrap import shorten
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_CACHED = 6000  # more than a large book's entries, so that an edit reparses only the changed one
MAX_TITLE_CHARS = 60
MAX_GIST_CHARS = 130

BlockKind = Literal["paragraph", "item", "headings", "row", "code"]

_BLOCK_TAGS = {"p", "pre", "hr", "blockquote", "ul", "ol", "table"}
_UNMARKED_PARAGRAPH = re.compile(r"(?![\s\d+~-])[^\0-\x1f\xa0\\`*_\[<>&|]++(?<!\s)")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.!?:]) ")


class Block(NamedTuple):
    """A paragraph, a list item, or a row of a table, as plain text."""

    kind: BlockKind
    text: str
    start: int  # in the document's text
    cells: tuple[str, ...] = ()  # of a row, or of a table's headings
    bold_start: str = ""  # the bold words that it opens with, which are often a run-in heading
    is_quoted: bool = False  # as notes and examples are


class Markup(NamedTuple):
    """HTML that replaces `text[start:end]`, which is empty, a bullet or a separator."""

    start: int
    end: int
    html: str


class Link(NamedTuple):
    """Where a link that the author wrote opens. A `Markup` closes it."""

    start: int
    end: int
    url: str


class Image(NamedTuple):
    """A picture, which stands in place of its description."""

    start: int
    end: int
    file: str
    is_icon: bool


class Document(NamedTuple):
    text: str  # plain, with its lines, bullets and the bars between cells
    blocks: tuple[Block, ...]
    markup: tuple[Markup | Link | Image, ...]  # in the order of the text
    prose: tuple[tuple[int, int], ...]  # the runs of text that are outside markup, links and code


@lru_cache(maxsize=MAX_CACHED)
def parse(markdown: str) -> Document:
    writer = _Writer()
    paragraphs = markdown.split("\n\n") if markdown else []
    # Fast path: most rules have no markup, and the library is far slower.
    if all(map(_UNMARKED_PARAGRAPH.fullmatch, paragraphs)):
        for paragraph in paragraphs:
            writer.write_unmarked(paragraph)
        return writer.document()

    from refapp.packs.markdown.parser import TooComplex, parse_tree

    try:
        writer.write_contents(parse_tree(markdown), "paragraph")
    except TooComplex:
        writer.write_preformatted(markdown)
    return writer.document()


def plain_text(markdown: str) -> str:
    return parse(markdown).text.rstrip("\n")


def gist(markdown: str) -> str:
    """The start of its words. A picture's description, such as "Another side", is none of them."""
    document = parse(markdown)
    text = document.text
    for mark in reversed(document.markup):
        if isinstance(mark, Image) and not mark.is_icon:
            text = text[: mark.start] + text[mark.end :]
    return shorten(text[: 2 * MAX_GIST_CHARS], MAX_GIST_CHARS, placeholder="…")


def opening_words(markdown: str) -> str:
    """Stands in for the title of a rule that has none: its first sentence, or the start of it."""
    blocks = parse(markdown).blocks[:3]
    words = " ".join(" ".join(block.text[:1000] for block in blocks).replace("|", " ").split())
    sentence = _SENTENCE_END.split(words, maxsplit=1)[0].rstrip(".:")
    if len(sentence) <= MAX_TITLE_CHARS:
        return sentence
    return sentence[:MAX_TITLE_CHARS].rsplit(" ", 1)[0].rstrip(",;") + "…"


class _Writer:
    """Flattens a tree into plain text, noting where each tag stood. Only tags named here are kept."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.blocks: list[Block] = []
        self.markup: list[Markup | Link | Image] = []
        self.prose: list[tuple[int, int]] = []
        self.list_depth = 0
        self.quote_depth = 0

    def document(self) -> Document:
        return Document("".join(self.parts), tuple(self.blocks), tuple(self.markup), tuple(self.prose))

    def write_text(self, text: str | None, is_prose: bool = True) -> None:
        if text:
            if is_prose:
                self.prose.append((self.length, self.length + len(text)))
            self.parts.append(text)
            self.length += len(text)

    def write_markup(self, html: str, as_text: str = "") -> None:
        self.markup.append(Markup(self.length, self.length + len(as_text), html))
        self.write_text(as_text, is_prose=False)

    def text_since(self, part: int) -> str:
        return "".join(self.parts[part:])

    def gap(self) -> str:
        """A blank line follows a block, but not within a list."""
        return "" if self.list_depth else "\n"

    def write_unmarked(self, paragraph: str) -> None:
        self.write_markup("<p>")
        self.blocks.append(Block("paragraph", paragraph, self.length))
        self.write_text(paragraph)
        self.write_markup("</p>\n", "\n\n")

    def write_preformatted(self, text: str) -> None:
        self.write_markup("<pre>")
        self.blocks.append(Block("code", text, self.length))
        self.write_text(text.rstrip("\n"), is_prose=False)
        self.write_markup("</pre>\n", "\n" + self.gap())

    def write_contents(self, element: "Element", kind: BlockKind) -> None:
        """Text and inline elements make one block, until a nested block such as a list ends it."""
        first_part = len(self.parts)
        bold_start = ""
        if not element.text and len(element) and element[0].tag == "strong":
            bold_start = "".join(element[0].itertext())
        self.write_text(element.text)
        for child in element:
            if child.tag in _BLOCK_TAGS:
                self.end_block(kind, first_part, bold_start)
                self.write_block(child, kind)
                first_part, bold_start = len(self.parts), ""
            else:
                self.write_inline(child)
            self.write_text(child.tail)
        self.end_block(kind, first_part, bold_start)

    def end_block(self, kind: BlockKind, first_part: int, bold_start: str) -> None:
        if text := self.text_since(first_part):
            start = self.length - len(text)
            self.blocks.append(Block(kind, text, start, (), bold_start, is_quoted=self.quote_depth > 0))
            self.write_markup("", "\n")

    def write_block(self, element: "Element", kind: BlockKind) -> None:
        match element.tag:
            case "p":
                self.write_markup("<p>")
                self.write_contents(element, kind)
                self.write_markup("</p>\n", self.gap())
            case "blockquote":
                self.quote_depth += 1
                self.write_markup("<blockquote>\n")
                self.write_contents(element, kind)
                self.write_markup("</blockquote>\n")
                self.quote_depth -= 1
            case "ul" | "ol":
                self.write_list(element)
            case "table":
                self.write_table(element)
            case "pre":
                self.write_preformatted("".join(element.itertext()))
            case "hr":
                self.write_markup("<hr>\n")

    def write_list(self, element: "Element") -> None:
        first = int(element.get("start", "1")[:9])
        self.write_markup(f"<{element.tag}>\n" if first == 1 else f'<ol start="{first}">\n')
        indent = "  " * self.list_depth
        self.list_depth += 1
        for number, item in enumerate(element, first):
            bullet = f"{number}. " if element.tag == "ol" else "- "
            self.write_markup("<li>", indent + bullet)
            self.write_contents(item, "item")
            self.write_markup("</li>\n")
        self.list_depth -= 1
        self.write_markup(f"</{element.tag}>\n", self.gap())

    def write_table(self, table: "Element") -> None:
        """A table without headings is typed with an empty first row, which is left out."""
        headings, *rows = table.iter("tr")
        self.write_markup("<table>\n")
        if any(cell.text or len(cell) for cell in headings):
            self.write_markup("<thead>\n")
            self.write_row(headings, "th", "headings")
            self.write_markup("</thead>\n")
        self.write_markup("<tbody>\n")
        for row in rows:
            self.write_row(row, "td", "row")
        self.write_markup("</tbody>\n</table>\n", self.gap())

    def write_row(self, row: "Element", tag: str, kind: BlockKind) -> None:
        cells = []
        start = self.length + len("| ")
        self.write_markup("<tr>", "|")
        for cell in row:
            self.write_markup(f"<{tag}>", " ")
            first_part = len(self.parts)
            self.write_inline_contents(cell)
            cells.append(self.text_since(first_part))
            self.write_markup(f"</{tag}>", " |")
        self.write_markup("</tr>\n", "\n")
        text = " | ".join(cells)
        self.blocks.append(Block(kind, text, start, tuple(cells), is_quoted=self.quote_depth > 0))

    def write_inline_contents(self, element: "Element", is_prose: bool = True) -> None:
        self.write_text(element.text, is_prose)
        for child in element:
            self.write_inline(child, is_prose)
            self.write_text(child.tail, is_prose)

    def write_inline(self, element: "Element", is_prose: bool = True) -> None:
        match element.tag:
            case "em" | "strong" | "code":
                self.write_markup(f"<{element.tag}>")
                self.write_inline_contents(element, is_prose and element.tag != "code")
                self.write_markup(f"</{element.tag}>")
            case "a":
                self.markup.append(Link(self.length, self.length, element.get("href", "")))
                self.write_inline_contents(element, is_prose=False)
                self.write_markup("</a>")
            case "img":
                description = element.get("alt", "")
                end = self.length + len(description)
                is_icon = element.get("title") == "icon"
                self.markup.append(Image(self.length, end, element.get("src", ""), is_icon))
                self.write_text(description, is_prose=False)
            case "br":
                self.write_markup("<br>\n", "\n")
            case _:
                self.write_inline_contents(element, is_prose)
