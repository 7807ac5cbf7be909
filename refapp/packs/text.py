"""Bytes into text, for pack files and imports alike."""

import re

_ENCODINGS = ["utf-8", "windows-1252"]
# Almost any bytes pass for Windows-1252. These do not stand in text that really is.
_NOT_WESTERN = re.compile(
    "[ÂÃ][^\0-\x7fÀ-ÿ]|â[€ˆ‰†]"  # UTF-8 with a stray byte in it
    "|[À-ÖØ-öø-ÿ]{4}"  # another alphabet
    "|[a-z][À-ÖØ-ÞŠŽŒŸ]|[A-Z]Ž[a-z]|[A-Za-z][‚ƒ„][a-z]|(?<![A-Z])[ÐÑ](?![A-Za-z])"  # old Mac or DOS
)


class Garbled(UnicodeError):
    """Text that is not in an encoding which can be told for certain."""

    def __init__(self, text: str, at: int) -> None:
        self.line = text.count("\n", 0, at) + 1
        near = " ".join(text[max(at - 15, 0) : at + 15].replace("\0", " ").split())
        super().__init__(f'it is not UTF-8, UTF-16 or Windows-1252 (line {self.line} would read "{near}")')


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in the named encoding, or else by its byte-order mark, as UTF-8 or as Windows-1252.

    Raises Garbled where it is none of these, and UnicodeError or LookupError where a named one does not fit.
    """
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff")
    if data in (b"", b"\xef\xbb\xbf", b"\xff\xfe"):  # an empty file, which the call below takes for a failure
        return ""
    # Statistical detectors misread short files and charts, even valid UTF-8; this call keeps to the order.
    from bs4.dammit import UnicodeDammit

    read = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text, used = read.unicode_markup or "", read.original_encoding
    if read.contains_replacement_characters or used not in (read.detector.sniffed_encoding, *_ENCODINGS):
        text = data.decode(errors="replace")  # what the library guessed is no help in finding the place
        raise Garbled(text, max(text.find("\ufffd"), 0))
    if text.count("\0") * 10 > len(text):  # UTF-16 without its mark, or no text at all
        raise Garbled(text, 0)
    if used == "windows-1252" and (odd := _NOT_WESTERN.search(text)):
        raise Garbled(text, odd.start())
    return text
