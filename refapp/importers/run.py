"""One import from start to finish: pick the importer, make its draft, and save it into the game."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from refapp.importers.detect import detect_kind
from refapp.importers.draft import Draft, ImportRefused, Progress, Report
from refapp.importers.files import MEGABYTE, check_size, encoding_notes
from refapp.importers.job import Job, Options
from refapp.importers.names import file_stem, short_digest, source_id
from refapp.importers.registry import importer_by_kind, importer_by_suffix
from refapp.importers.sheets import WORKBOOKS
from refapp.importers.sheets.cells import MAX_TABLE_BYTES, clean
from refapp.importers.store import save
from refapp.importers.store.games import Target
from refapp.importers.store.record import Source, earlier_files

# How pasted data begins, and the ending that such a file would have.
_SIGNATURES = {
    rb"%PDF-": ".pdf",
    rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*[{\[\"]|\{\s*\")": ".json",
    rb"\s*#+ ": ".md",
}


def import_file(
    path: Path, target: Target, options: Options, progress: Progress, is_pasted: bool = False
) -> Report:
    options = replace(options, title=" ".join(clean(options.title or "").split()) or None)
    importer = importer_by_suffix(path, options.kind)
    if importer is None:
        kind = options.kind or _earlier_kind(path, target, options) or detect_kind(path, options)
        importer = importer_by_suffix(path, kind) or importer_by_kind(kind)
    check_size(path, importer.max_bytes)
    source = _source(path, importer.kind, options, is_pasted)
    earlier = earlier_files(target.folder, source, options.replaces)
    draft = importer.read(Job(path, file_stem(source.id), options, progress, is_pasted, earlier))
    draft.add(_unused_answers(options, draft))
    if not options.encoding:
        draft.worth_a_look = [*encoding_notes(path), *draft.worth_a_look]
    if source.kind == "chart":
        options = replace(options, title=None)  # it was the chart's title, not the game's
        if is_pasted and draft.files:  # identified by its title, so that a corrected paste replaces it
            chart_id = Path(next(iter(draft.files))).stem
            source = Source("chart", chart_id, chart_id)
    return save(draft, source, target, options)


def _earlier_kind(path: Path, target: Target, options: Options) -> str | None:
    """A PDF is read as it was the last time, so that a new import keeps its entries and adds no twins."""
    for kind in ("rules", "chart") if path.suffix.lower() == ".pdf" else ():
        if earlier_files(target.folder, _source(path, kind, options, is_pasted=False), options.replaces):
            return kind
    return None


def _unused_answers(options: Options, draft: Draft) -> Draft:
    written = " ".join([*draft.files, *(note.text for note in draft.notes)])
    unused = [name for name in options.answers if name.rpartition(".")[0] not in written]
    return Draft(
        worth_a_look=[f"No table has the id in “{name}”, so that answer was not used." for name in unused]
    )


def _source(path: Path, kind: str, options: Options, is_pasted: bool) -> Source:
    """What identifies this import. A chart goes by its --title, since two files may share a name."""
    chart_title = options.title if kind == "chart" else None
    if is_pasted:
        name = chart_title or path.stem
        return Source(kind, name, source_id(name))
    stem = path.stem
    if options.sheet and path.suffix.lower() in WORKBOOKS:
        stem = f"{stem} {options.sheet}"
    return Source(kind, clean(path.name), source_id(chart_title or stem))


@contextmanager
def pasted_file(stream: BinaryIO) -> Iterator[Path]:
    """Pasted data as a temporary file. It is named by its content, so one paste never replaces another."""
    data = stream.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise ImportRefused(f"More than {MAX_TABLE_BYTES // MEGABYTE} MB was pasted. Import it as a file.")
    suffix = next((suffix for start, suffix in _SIGNATURES.items() if re.match(start, data)), ".txt")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"pasted-{short_digest(data)}{suffix}"
        path.write_bytes(data)
        yield path
