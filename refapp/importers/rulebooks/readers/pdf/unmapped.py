"""Letters that a font draws but does not name. PDFium then gives the number of each one's shape."""

import re

import pypdfium2.raw as raw

from refapp.importers.rulebooks.characters import printable

UNKNOWN = "\ufffd"

_SUSPECT = re.compile(r"[\x03-\x08\x0b\x0c\x0e-\x1f]|[¿À¶][a-z]")
_WITH_UNKNOWN = re.compile(rf"\b[A-Za-z]+{UNKNOWN}[a-z]*")
_WITH_LIGATURE = re.compile(r"[A-Za-z]*((?<=[a-zO])\x1b|[\x1b-\x1f](?=[a-z]))[a-z]*")
_FF_STEMS = re.compile(
    "[ae]ffect|effort|(?:^di|[ou])ffer|offens|offset|offee|off$|(?:^di|[eou])ffic|shuffl|staff|cliff",
    re.IGNORECASE,
)
_FL_STEMS = re.compile("fl(?:an|ag|ee|ip|o[aotw]|y|igh|ic|ue|at|am|ak|ex|ec)|rifle")
# The shapes of Times New Roman, Arial and most other TrueType fonts are in this order.
_USUAL_ORDER = {shape: chr(shape + 29) for shape in range(3, 98)}
_USUAL_ORDER |= dict(zip((135, 177, 178, 179, 180, 181, 182, 191, 192), "•–—“”‘’ﬁﬂ", strict=True))


def with_unmapped_letters(text: str, textpage: object) -> str:
    """A sheet's text, with such letters restored if they are in the usual order."""
    if not _SUSPECT.search(text):
        return text
    unmapped = [index for index in range(len(text)) if raw.FPDFText_HasUnicodeMapError(textpage, index) == 1]
    if any("b" <= text[index] <= "z" for index in unmapped):
        return text  # these numbers are no shapes, but the letters' own codes
    letters = list(text)
    for index in unmapped:
        letters[index] = _USUAL_ORDER.get(ord(text[index]), UNKNOWN)
    for match in _WITH_LIGATURE.finditer(text):
        if match.start(1) in unmapped:
            letters[match.start(1)] = _ligature_in(match)
    return _WITH_UNKNOWN.sub(_with_ligature, "".join(letters))


def _ligature_in(word: re.Match[str]) -> str:
    """TeX and others store ligatures at the codes of 8, 9 and the like, which never stand within a word."""
    return _ligature(word[0], word[1]) or ("ﬀ" if word[1] == "\x1b" else "ﬁ")


def _with_ligature(word: re.Match[str]) -> str:
    return word[0].replace(UNKNOWN, _ligature(word[0], UNKNOWN) or UNKNOWN)


def _ligature(word: str, unknown: str) -> str | None:
    """Ligatures have no usual place, but few words hold them."""
    for ligature, stems in (("ﬀ", _FF_STEMS), ("ﬃ", _FF_STEMS), ("ﬄ", _FF_STEMS), ("ﬂ", _FL_STEMS)):
        if stems.search(printable(word.replace(unknown, ligature))):
            return ligature
    return None
