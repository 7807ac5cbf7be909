"""Bytes into text, for pack files and imports alike."""


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in the named encoding, or else by its byte-order mark, as UTF-8 or as Windows-1252.

    Raises UnicodeError or LookupError where a named encoding does not fit.
    """
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff")
    if data in (b"", b"\xef\xbb\xbf", b"\xff\xfe"):  # an empty file, which the call below takes for a failure
        return ""
    # Statistical detectors misread short files and charts, even valid UTF-8; this call keeps to the order.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
