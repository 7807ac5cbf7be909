"""Rulebook import: rule numbers, broken sentences, table rows, figures and time, beside pymupdf4llm.

A folder holds rulebooks. Its `expected` folder may hold each one's rule numbers, in NAME.ids.txt, and
some rows of its tables, in NAME.rows.txt with | between the cells. With no folder, an invented book is used.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from importlib.util import find_spec
from pathlib import Path

import pypdfium2

from benchmarks.invented_book import WRITERS, invent
from benchmarks.report import at_least, row, title
from refapp.importers.draft import Draft, ImportRefused
from refapp.importers.job import Job
from refapp.importers.rulebooks import SUFFIXES, import_rulebook
from refapp.packs.markdown.sections import read_sections

MIN_SENTENCE_WORDS = 8
SPEED_TARGET = 4

_PEER = """
import json, sys, time, pymupdf4llm
start = time.process_time()
markdown = pymupdf4llm.to_markdown(sys.argv[1], use_ocr=False)
print(json.dumps([markdown, time.process_time() - start]))
"""
_SENTENCE_END = re.compile(r"(?<=[a-z)][.?!])\s+(?=[A-Z])")
# A ligature that the file does not name. An importer that restores it would seem to break the sentence.
_UNNAMED_LETTER = re.compile(r"[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff]|[¿À][a-z]")
_CITES_FIGURE = re.compile(
    r"\b(?:see|in|per|the) (?:the )?(?:fig(?:ure|\.) ?#?\d|illus\.|illustration\b|diagram\b)"
    r"|(?:illustrated|pictured) (?:below|above)",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)|</?\w+>|<!--.*?-->")


def _timed_import(path: Path) -> tuple[Draft, float]:
    start = time.process_time()
    draft = import_rulebook(Job(path, "book"))
    return draft, time.process_time() - start


def _letters(text: str) -> str:
    """Without lone capitals, as which icon fonts store pictures, and the Roman numerals of an outline."""
    text = re.sub(r"(?<![A-Za-z])(?:[A-Z]|[IVX]+)(?![A-Za-z])", "", unicodedata.normalize("NFKC", text))
    return re.sub(r"[^a-z]", "", text.lower())


def printed_sentences(path: Path) -> list[str]:
    """The sentences that lie whole on one page, in the order of the file. Neither importer decides them."""
    with pypdfium2.PdfDocument(path) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    sentences = [sentence for page in pages for sentence in _SENTENCE_END.split(page)[1:-1]]
    sentences = [sentence for sentence in sentences if not _UNNAMED_LETTER.search(sentence)]
    return [sentence for sentence in sentences if MIN_SENTENCE_WORDS <= len(sentence.split()) <= 80]


def broken_sentences(sentences: list[str], markdown: str) -> tuple[list[str], list[str]]:
    """The sentences whose letters do not follow each other, and the paragraphs that start in mid-sentence."""
    text = _PICTURE.sub("", markdown)
    letters = _letters(text)
    spliced = [sentence for sentence in sentences if _letters(sentence) not in letters]
    return spliced, re.findall(r"\n\n[>*_ ]*([a-z]{2,} [^\n]{20,})", text)


def _whole_rows(expected: list[str], markdown: str) -> int:
    def cells(line: str) -> list[str]:
        texts = (re.sub(r"[\W_]", "", cell) for cell in _PICTURE.sub("", line).lower().split("|"))
        return [text for text in texts if text]

    found = [cells(line) for line in markdown.splitlines() if line.startswith("|")]
    return sum(cells(line) in found for line in expected)


def as_markdown(draft: Draft) -> tuple[str, set[str]]:
    """All that the import shows or searches, in order, and its rule numbers."""
    files = {name: text for name, text in draft.files.items() if name.endswith(".md")}
    sections = [section for name, text in files.items() for section in read_sections(str(text), name, [])]
    blocks = [f"# {' '.join(section.numbers)} {section.title}\n\n# \n{section.text}" for section in sections]
    blocks += [f"# {card.name}\n{card.text}" for card in draft.cards]
    blocks += [f"# {section.details.picture_text}" for section in sections]
    return "\n\n".join(blocks), {number for section in sections for number in section.numbers}


def _cited_figures(markdown: str) -> tuple[int, int]:
    """How many entries that speak of a figure show one, and how many speak of one."""
    citing = [entry for entry in markdown.split("\n\n# ") if _CITES_FIGURE.search(_PICTURE.sub("", entry))]
    return sum(bool(re.search(r"!\[(?:Figure|Table)", entry)) for entry in citing), len(citing)


def _command(*arguments: str) -> tuple[str, float]:
    """What a new Python process prints, and its CPU time from start to exit."""
    before = os.times()
    printed = subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout
    after = os.times()
    seconds = after.children_user - before.children_user + after.children_system - before.children_system
    return printed.decode(), seconds


def _peer(path: Path) -> tuple[str, float, float]:
    """Its Markdown, and its CPU time without and with its start-up."""
    printed, whole = _command("-c", _PEER, str(path))
    markdown, seconds = json.loads(printed.splitlines()[-1])
    return markdown, seconds, whole


def _whole_import(path: Path) -> float:
    """The command's CPU time, with its start-up and the checking and writing of the pack."""
    with tempfile.TemporaryDirectory() as folder:
        return _command("-m", "refapp", "import", str(path), "--game=book", "--as=rules", "--into", folder)[1]


def _score(path: Path, numbers: set[str], table_rows: list[str]) -> None:
    print(path.name)
    try:
        draft, seconds = _timed_import(path)
    except ImportRefused as refusal:
        row("  refused", str(refusal))
        return
    markdown, found = as_markdown(draft)
    if numbers:
        recall, false = len(found & numbers) / len(numbers), len(found - numbers) / max(len(found), 1)
        row("  numbers found", f"{recall:.1%} of {len(numbers)}", f"target 98%: {_met(recall >= 0.98)}")
        extra = " ".join(sorted(found - numbers)[:3])
        row("  numbers not expected", f"{false:.1%} {extra}", f"target 2%: {_met(false <= 0.02)}")
    if table_rows:
        share = _whole_rows(table_rows, markdown) / len(table_rows)
        row("  table rows whole", f"{share:.1%} of {len(table_rows)}", f"target 95%: {_met(share >= 0.95)}")
    shown, cited = _cited_figures(markdown)
    if cited and path.suffix in (".pdf", ".docx"):  # the formats that carry their pictures
        row(
            "  entries that show the figure they cite",
            f"{shown} of {cited}",
            f"target all: {_met(shown == cited)}",
        )
    row("  import, CPU time", f"{seconds:.2f} s")
    sentences = printed_sentences(path) if path.suffix == ".pdf" else []
    if not sentences:
        return
    broken = sum(map(len, broken_sentences(sentences, markdown)))
    row("  broken sentences", f"{broken} of {len(sentences)}")
    if not find_spec("pymupdf4llm"):
        row("  pymupdf4llm", "not installed")
        return
    theirs, their_seconds, their_whole = _peer(path)
    their_broken = sum(map(len, broken_sentences(sentences, theirs)))
    row(
        "  pymupdf4llm: broken sentences",
        str(their_broken),
        f"target no more: {_met(broken <= their_broken)}",
    )
    if table_rows:
        row("  pymupdf4llm: table rows whole", f"{_whole_rows(table_rows, theirs) / len(table_rows):.1%}")
    row("  pymupdf4llm: CPU time", f"{their_seconds:.2f} s", at_least(their_seconds / seconds, SPEED_TARGET))
    whole = _whole_import(path)
    row(
        "  whole command, and pymupdf4llm's",
        f"{whole:.2f} s, {their_whole:.2f} s",
        at_least(their_whole / whole, SPEED_TARGET),
    )


def _met(met: bool) -> str:
    return "met" if met else "MISSED"


def _expected(path: Path, kind: str) -> list[str]:
    key = path.parent / "expected" / f"{path.name}.{kind}.txt"
    return [line for line in key.read_text("utf-8").splitlines() if line] if key.exists() else []


def run(folder: Path | None = None) -> None:
    title("Importing rulebooks")
    if folder:
        for path in sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES):
            if path.parent.name != "expected":
                _score(path, set(" ".join(_expected(path, "ids")).split()), _expected(path, "rows"))
        return
    rules = invent(chapters=40)
    with tempfile.TemporaryDirectory() as scratch:
        for suffix, write in WRITERS.items():
            _score(write(Path(scratch) / f"invented{suffix}", rules), {rule.number for rule in rules}, [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="rulebooks, with their numbers in expected/")
    run(parser.parse_args().folder)
