"""The words of a PDF's sheet, with their places and type."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from refapp.importers.rulebooks.characters import SYMBOL_FONT, printable, raised, with_accents
from refapp.importers.rulebooks.page_layout.model import Type, Word
from refapp.importers.rulebooks.readers.pdf.unmapped import with_unmapped_letters
from refapp.importers.rulebooks.styled_text import BOLD, ITALIC, PLAIN

MIN_SPACE = 0.35  # of a digit's width; the tightest line has wider spaces
LETTER_GAP = 0.12  # in ems, as are the next three
USUAL_LETTER, MAX_LETTER, MAX_DIGIT = 0.45, 1.3, 0.9
SUPERSCRIPT = 0.75  # of the size of the text before it, at most
MIN_RISE = 0.25  # in ems: more than one letter climbs in a tilted label
MIN_SPACED = 5  # gaps between single letters, for them to be a word
DROP_CAP = 1.8  # times the size of the rest of its word, at least

_BOLD = re.compile(
    r"bold|black|heavy|demi|smbd|[-.,]bd?(?:it|cn|cond)?$|^(?:cm|sf|ec)(?:bx|sx|bi)|-medi(?:ital)?$",
    re.IGNORECASE,
)
_ITALIC = re.compile(r"ital|obli|slant|^(?:cm|sf|ec)(?:ti|sl|bi)|(?-i:It(?![a-z]))", re.IGNORECASE)
_LINE_END_HYPHENS = "\x02\ufffe"  # how PDFium marks a hyphen at the end of a line
# Some writers name every hyphen and minus a soft hyphen. Others put one between two real hyphens.
_DRAWN_HYPHEN = re.compile("(?<!-)\xad")
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHENS}]+[{_LINE_END_HYPHENS}]?")
_BEFORE_LOST_SPACE = re.compile(r"[a-z](?=[A-Z][a-z])|\d\.?(?=[a-z]{3})")
_ENDS_IN_MARK = re.compile(r"[\w)][1-9]$")
_SYMBOLS = {0xF000 + code: sign for code, sign in SYMBOL_FONT.items()}
_FILL_AND_STROKE = 2  # how word processors embolden a font that has no bold
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18


class _Font(NamedTuple):
    face: str
    style: int
    weight: int  # as the font states it, which some do wrongly


def read_words(sheet: pdfium.PdfPage, cropped: set[bytes]) -> list[Word]:
    """In the file's order. Each is placed as if the sheet were turned to set that word upright.

    Those in the `cropped` text objects are left out: a figure may be cut from a larger drawing with labels.
    """
    return _without_letter_spacing(_whole_words(_Reader(sheet).words(cropped)))


def _whole_words(pieces: Iterator[tuple[Word, bool]]) -> list[Word]:
    """Joins the letters of a page that PDFium takes for vertical writing, where it ends a line after each.

    With each piece comes whether it starts a line.
    """
    words: list[Word] = []
    for piece, starts_line in pieces:
        reach = LETTER_GAP * piece.type.size
        if (words and _is_spaced_out(words[-1], piece)) or (
            words
            and (starts_line or words[-1].text.endswith(("fi", "fl")))  # a ligature may bring a false space
            and -3 * reach < piece.left - words[-1].right < reach
            and abs(piece.baseline - words[-1].baseline) < reach
        ):
            words[-1].text += piece.text
            words[-1].right = piece.right
        elif len(words) > 1 and _is_fraction(words[-2], words[-1], piece):
            over = words[-1]
            over.text = f"{unicodedata.normalize('NFKC', over.text)}/{piece.text}"
            over.baseline, over.type = words[-2].baseline, words[-2].type
            over.attached &= not words[-2].text[-1].isdigit()
        else:
            if words and _is_superscript(piece, words[-1]):
                piece.attached, piece.text = True, raised(piece.text)
            elif piece.attached and words and piece.left - words[-1].right > reach:
                # Where the font changes, PDFium misses a narrow space.
                piece.attached = not (words[-1].text[-1].isalpha() and piece.text[0].isalpha())
            words.append(piece)
    return words


def _is_spaced_out(word: Word, digit: Word) -> bool:
    """PDFium puts a space between the digits of a number that is set a little wide."""
    if len(digit.text) > 1 or not (word.text.lstrip("$") + digit.text).isdecimal():
        return False
    is_next = digit.type == word.type and digit.baseline == word.baseline
    return is_next and 0 <= digit.left - word.right < MIN_SPACE * (digit.right - digit.left)


def _without_letter_spacing(words: list[Word]) -> list[Word]:
    """The banner "O P T I O N A L  R U L E" is two words. A table's lettered columns are further apart."""
    result: list[Word] = []
    for (is_letter, _, _), group in groupby(
        words, lambda word: (_is_capital(word.text), word.baseline, word.type)
    ):
        run = list(group)
        gaps = [after.left - before.right for before, after in pairwise(run)] if is_letter else []
        letters = [word.text for word in run]
        if (
            len(gaps) < MIN_SPACED
            or median(gaps) > run[0].type.size
            or letters == sorted(letters)
            or len(set(letters)) < 4
        ):
            result += run
            continue
        text = letters[0]
        for gap, letter in zip(gaps, letters[1:], strict=True):
            text += f" {letter}" if gap > 1.6 * median(gaps) else letter
        result.append(replace(run[0], text=text, right=run[-1].right))
    return result


def _is_capital(text: str) -> bool:
    return len(text) == 1 and "A" <= text <= "Z"


def _is_fraction(before: Word, over: Word, under: Word) -> bool:
    """Two small numbers, one above the other, that follow a word in its line."""
    em = before.type.size
    if not (over.text.isdigit() and under.text.isdigit() and under.type.size < 0.85 * em):
        return False
    is_stacked = (
        abs(over.box.centre[0] - under.box.centre[0]) < 1 and under.baseline - over.baseline < 1.1 * em
    )
    return is_stacked and over.baseline < before.baseline < under.baseline and over.left - before.right < em


def _is_superscript(word: Word, before: Word) -> bool:
    em = before.type.size
    is_raised = 0.2 * em < before.baseline - word.baseline < 0.6 * em
    return is_raised and word.type.size < SUPERSCRIPT * em and abs(word.left - before.right) < LETTER_GAP * em


class _Reader:
    def __init__(self, sheet: pdfium.PdfPage) -> None:
        self.textpage = sheet.get_textpage()
        self.handle = self.textpage.raw
        self.edges = sheet.get_bbox()
        self.types: dict[bytes, Type] = {}  # by text object
        self.fonts: dict[bytes, _Font] = {}
        self.box, self.x, self.y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        count = self.textpage.count_chars()
        self.text: str = self.textpage.get_text_range()
        if len(self.text) != count:  # it leaves some characters out, but places go by index
            codes = (raw.FPDFText_GetUnicode(self.handle, index) for index in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        self.text = _DRAWN_HYPHEN.sub("-", with_unmapped_letters(self.text, self.handle))

    def words(self, cropped: set[bytes]) -> Iterator[tuple[Word, bool]]:
        for match in _WORD.finditer(self.text):
            start, end = match.span()
            if cropped and bytes(raw.FPDFText_GetTextObject(self.handle, start)) in cropped:
                continue
            for part, part_end in pairwise([start, *self._lost_spaces(start, end), end]):
                for first, text, kind in self._pieces(part, part_end):
                    if word := self._word(first, text, kind):
                        word.attached = first > part
                        yield word, first == start and self.text[start - 1] == "\n"

    def _lost_spaces(self, start: int, end: int) -> Iterator[int]:
        """PDFium misses the narrow spaces of a condensed font, as in "SmallArms". "McClellan" has no gap."""
        for match in _BEFORE_LOST_SPACE.finditer(self.text, start, end):
            raw.FPDFText_GetLooseCharBox(self.handle, match.end() - 1, self.box)
            raw.FPDFText_GetCharOrigin(self.handle, match.end(), self.x, self.y)
            if self.x.value - self.box.right > LETTER_GAP / 2 * self._type_at(start).size:
                yield match.end()

    def _pieces(self, start: int, end: int) -> list[tuple[int, str, Type]]:
        """The parts of a word that differ in type, each with the index of its first character."""
        kind, last = self._type_at(start), self._type_at(end - 1)
        is_number = end - start > 1 and not kind.turns and self.text[start:end].isdecimal()
        if is_number and self._height_of(start) - self._height_of(end - 1) > kind.size:
            # PDFium joins a column of single digits into one number.
            lines = [list(line) for _, line in groupby(range(start, end), self._height_of)]
            return [(line[0], self.text[line[0] : line[-1] + 1], kind) for line in lines]
        if kind is last or (kind == last and self.text[start].isalnum()):
            return [(start, self.text[start:end], kind)]
        pieces: list[tuple[int, str, Type]] = []
        for kind, group in groupby(range(start, end), self._type_at):
            indexes = list(group)
            text = self.text[indexes[0] : indexes[-1] + 1]
            if not pieces:
                pieces.append((start, text, kind))
                continue
            first, before, before_kind = pieces[-1]
            if text[0].isdigit() and kind.size < SUPERSCRIPT * before_kind.size and "/" not in before + text:
                pieces[-1] = first, before + raised(text), before_kind
            elif len(before) == 1 and before_kind.size > DROP_CAP * kind.size:
                pieces[-1] = first, before + text, kind
            elif (kind.face, kind.style) == (before_kind.face, before_kind.style):  # as with small capitals
                pieces[-1] = first, before + text, before_kind
            else:
                pieces.append((indexes[0], text, kind))
        return pieces

    def _height_of(self, index: int) -> int:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return round(self.y.value)

    def _word(self, first: int, text: str, kind: Type) -> Word | None:
        box = self.box
        raw.FPDFText_GetCharOrigin(self.handle, first, self.x, self.y)
        raw.FPDFText_GetLooseCharBox(self.handle, first + len(text) - 1, box)
        x, y = self.x.value, self.y.value
        if not kind.turns:
            # Letters that stand in for a drawn glyph (a ligature, a tab and a digit) have no true place.
            reach = (box.left - x) / kind.size
            widest = MAX_DIGIT if text[0].isdigit() else MAX_LETTER
            if reach > widest * (len(text) - 1) + 0.5:
                x = box.right - USUAL_LETTER * kind.size * len(text)
            elif reach < -1:
                box.right = x + USUAL_LETTER * kind.size * len(text)
        west, south, east, north = self.edges
        if not (west - 5 <= x <= east and south <= y <= north):
            return None  # left on the pasteboard, or on the facing page of a spread
        if kind.turns == 0:
            left, right, baseline = x - west, box.right - west, north - y
        elif kind.turns == 1:
            left, right, baseline = y - south, box.top - south, x - west
        elif kind.turns == 2:
            left, right, baseline = east - x, east - box.left, y - south
        else:
            left, right, baseline = north - y, north - box.bottom, east - x
        may_be_marked = not kind.turns and _ENDS_IN_MARK.search(text)
        if may_be_marked and self._rise(first + len(text) - 1) > MIN_RISE * kind.size:
            text = text[:-1] + raised(text[-1])
        if text[-1] in _LINE_END_HYPHENS:
            text = text[:-1] + "-"
        if "Symbol" in kind.face:
            text = text.translate(_SYMBOLS)
        text = with_accents(printable(text))
        return Word(text, left, max(right, left), baseline, kind, index=first) if text else None

    def _rise(self, index: int) -> float:
        """Of a shape's foot over that of the one before. A file may store raised digits as plain ones."""
        foot: float = self.textpage.get_charbox(index)[1]
        return foot - max(self._height_of(index - 1), float(self.textpage.get_charbox(index - 1)[1]))

    def _type_at(self, index: int) -> Type:
        run = raw.FPDFText_GetTextObject(self.handle, index)
        key = bytes(run)
        if key not in self.types:
            self.types[key] = self._type(index, run)
        return self.types[key]

    def _type(self, index: int, run: object) -> Type:
        key = bytes(raw.FPDFTextObj_GetFont(run))
        if key not in self.fonts:
            self.fonts[key] = self._font(index)
        font = self.fonts[key]
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self.handle, index)) * math.hypot(matrix.c, matrix.d)
        style = font.style
        if raw.FPDFTextObj_GetTextRenderMode(run) == _FILL_AND_STROKE:
            style |= BOLD
        if not matrix.b and abs(matrix.c) > 0.1 * abs(matrix.d):  # slanted, for a font that has no italic
            style |= ITALIC
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        raw.FPDFPageObj_GetFillColor(run, red, green, blue, alpha)
        # Headings that are set at 45 degrees count as running up the page.
        turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2) + 0.1) % 4
        return Type(
            font.face, max(round(size, 1), 1), style, (red.value, green.value, blue.value), turns, font.weight
        )

    def _font(self, index: int) -> _Font:
        name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), flags)
        face = name.value.decode("latin-1").rpartition("+")[2]
        weight = raw.FPDFText_GetFontWeight(self.handle, index)
        style = PLAIN
        if _BOLD.search(face) or flags.value & _FORCE_BOLD_FLAG:
            style |= BOLD
        if _ITALIC.search(face) or flags.value & _ITALIC_FLAG:
            style |= ITALIC
        return _Font(face, style, weight)
