"""A passage with its matches marked, as HTML that holds no tag but <mark>."""

import html
import re

_MARK = re.compile(r"</?mark>")


def snippet(passage: str, marks: list[tuple[int, int]]) -> str:
    # A passage holds no control characters, so two of them can stand for the tags while it is escaped.
    marked, at = "", 0
    for start, end in sorted(marks):
        if start >= at:
            marked += f"{passage[at:start]}\x02{passage[start:end]}\x03"
        elif end > at:
            marked = f"{marked[:-1]}{passage[at:end]}\x03"
        else:
            continue
        at = end
    escaped = html.escape(marked + passage[at:], quote=False).replace("\x03 \x02", " ")
    return escaped.replace("\x02", "<mark>").replace("\x03", "</mark>")


def parts(snippet: str) -> list[tuple[str, bool]]:
    """A snippet as plain text again: each run, and whether it is a match."""
    return [(html.unescape(text), bool(at % 2)) for at, text in enumerate(_MARK.split(snippet)) if text]
