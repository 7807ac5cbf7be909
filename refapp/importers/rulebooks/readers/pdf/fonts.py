"""What a book's fonts are for: which is the body's, which stand out from it, and which draw icons."""

import re
from collections import Counter, defaultdict
from statistics import fmean

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.page_layout.model import Sheet, Type, Word, family
from refapp.importers.rulebooks.paragraphs import Icons
from refapp.importers.rulebooks.styled_text import ACCENT, BOLD

MIN_ICON_WIDTH = 0.8  # in ems, on average: wider than capital letters
MIN_MIXED_CASE = 0.25  # of a font's words; in a font with small letters only a few names are so
MIN_MISREAD_WORDS = 3  # different ones: one or two may be foreign names
COLOUR_DIFFERENCE = 90  # in red, green or blue, of 255

_ICON_FACE = re.compile("icon|dingbat|wingding|webding|sorts|ornament|awesome|dice|glyph", re.IGNORECASE)
_TEXT_FACE = re.compile("arial|helvet|times|myriad|minion|calibri|cambria|verdana|^cm|math", re.IGNORECASE)
_MIXED_CASE = re.compile("[a-z][A-Z]")
# A Windows font's ’ “ ” come out as í ì î if their codes are looked up in the Macintosh's table.
_MISREAD_APOSTROPHE = re.compile(r"([A-Za-z]{3,})í[st]\b")
_WINDOWS_SIGNS = "‘’“”•–—…"
_FROM_MACINTOSH = str.maketrans(_WINDOWS_SIGNS.encode("cp1252").decode("mac_roman"), _WINDOWS_SIGNS)
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]+")


def mark_emphasis(words: list[Word]) -> None:
    """Adds the styles that can only be told by comparing a word's type with the body's."""
    letters: Counter[Type] = Counter()
    for word in words:
        letters[word.type] += len(word.text)
    if not letters:
        return
    body = letters.most_common(1)[0][0]
    marked = {}
    for kind in letters:
        style = kind.style
        if kind.weight >= max(600, 1.4 * body.weight):
            style |= BOLD
        difference = max(abs(a - b) for a, b in zip(kind.colour, body.colour, strict=True))
        if difference > COLOUR_DIFFERENCE or family(kind.face) != family(body.face):
            style |= ACCENT
        marked[kind] = kind._replace(style=style)
    for word in words:
        word.type = marked[word.type]


def restore_capitals(words: list[Word]) -> None:
    """A font that has only capitals may be stored in any case, as in "IntRoDUCtIon"."""
    total: Counter[str] = Counter()
    mixed: dict[str, set[str]] = defaultdict(set)
    spellings = {(word.type.face, word.text) for word in words}
    for face, text in spellings:
        if len(text) > 3 and not text.isupper():
            total[face] += 1
            if _MIXED_CASE.search(text):
                mixed[face].add(text)
    faces = {face for face, texts in mixed.items() if len(texts) >= max(3, MIN_MIXED_CASE * total[face])}
    for word in words if faces else ():
        if word.type.face in faces:
            word.text = word.text.upper()


def restore_punctuation(words: list[Word]) -> None:
    """Mends "companyís" in the fonts that have it. Spanish has "país", but most of its í stand elsewhere."""
    accented = [word for word in words if not word.text.isascii()]
    with_accent = Counter(family(word.type.face) for word in accented if "í" in word.text)
    stems = defaultdict(list)
    for word in accented:
        if match := _MISREAD_APOSTROPHE.search(word.text):
            stems[family(word.type.face)].append(match[1])
    misread = {
        name
        for name, found in stems.items()
        if len(set(found)) >= MIN_MISREAD_WORDS and len(found) > with_accent[name] / 2
    }
    misread -= {family(word.type.face) for word in accented if "’" in word.text}
    for word in accented:
        if family(word.type.face) in misread:
            word.text = word.text.translate(_FROM_MACINTOSH)


def icon_faces(words: list[Word]) -> set[str]:
    """The fonts that draw pictures: by their names, or because their letters are wide and spell nothing."""
    by_face = defaultdict(list)
    for word in words:
        by_face[word.type.face].append(word)
    spelling = {family(face) for face, used in by_face.items() if any(map(_is_word, used))}
    faces = {face for face in by_face if _ICON_FACE.search(face) and family(face) not in spelling}
    for face, used in by_face.items():
        if family(face) in spelling or _TEXT_FACE.search(face) or len(used) < 3:
            continue
        width = fmean((word.right - word.left) / word.type.size / len(word.text) for word in used)
        if width >= MIN_ICON_WIDTH and all(word.text.isascii() for word in used):
            faces.add(face)
    return faces


def _is_word(word: Word) -> bool:
    return len(word.text) > 3 and re.search("[aeiou][b-df-hj-np-tv-z]|[AEIOU][NRST]", word.text) is not None


def replace_icons(sheets: list[tuple[Sheet, list[Word]]], faces: set[str], icons: Icons) -> None:
    """Gives each icon a picture in place of its letter. One that mostly starts lines is a bullet."""
    uses: dict[tuple[str, str, tuple[int, int, int]], list[tuple[Sheet, Word, bool]]] = defaultdict(list)
    for sheet, words in sheets:
        for index, word in enumerate(words):
            if _PRIVATE_USE.fullmatch(word.text) or (word.type.face in faces and max(word.text) < "\u0100"):
                uses[word.type.face, word.text, word.type.colour].append(
                    (sheet, word, _is_bullet(words, index))
                )
    for (_, letters, _), used in uses.items():
        bullets = sum(is_bullet for _, _, is_bullet in used)
        is_list_mark = len(letters) == 1 and bullets >= max(2, 0.8 * len(used))
        sheet, word, _ = used[0]
        text = "♦"
        if not is_list_mark and not word.type.turns:
            size = word.type.size
            box = Box(word.left, word.baseline - 0.9 * size, word.right, word.baseline + 0.27 * size)
            text = icons.add(sheet.picture(box))
        for _, word, _ in used:
            word.text = text


def _is_bullet(words: list[Word], index: int) -> bool:
    """Whether the word starts a line that goes on."""
    word = words[index]

    def in_line(other: int) -> bool:
        return 0 <= other < len(words) and abs(words[other].baseline - word.baseline) < word.type.size / 2

    return in_line(index + 1) and not in_line(index - 1)
