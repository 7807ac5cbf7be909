"""Users' text, written into Markdown and YAML so that it stays text."""

import json
import re

_MARKUP = re.compile(r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|~(?=~)")
_BLOCK_START = re.compile(r"\A(?:[#>+=|-]|:(?=-)|\d+[.)](?=\s|$))")
_PLAIN_SCALAR = re.compile(r"[^\W_](?:[\w .'’/()-]*[\w.'’)])?")


def escape(text: str) -> str:
    """The text as Markdown that shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", text)


def escape_start(text: str) -> str:
    """Keeps a line from being read as a heading, a list or a quotation."""
    return _BLOCK_START.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", text)


def yaml_value(value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(yaml_value, value))}]"
    return value if _PLAIN_SCALAR.fullmatch(value) else json.dumps(value, ensure_ascii=False)
