"""Add a game: send files, follow their import, answer its questions, and see what is worth a look."""

import json
from functools import partial
from typing import NamedTuple

from flask import Request

from refapp.errors import BadInput
from refapp.library import Library, editing, jobs
from refapp.library.calculators import Calculator
from refapp.library.entries import Pack
from refapp.library.imports import Report, ReportItem
from refapp.web.owner.entries import passages
from refapp.web.owner.replies import see_other, without_command_line_advice
from refapp.web.site import Reply, Site

PREVIEW_ROWS = 5


class Look(NamedTuple):
    """Something worth a look, with the link to its place."""

    text: str
    url: str | None
    question: object
    preview: list[list[str]]  # of the table that the question is about


def add(site: Site, request: Request) -> Reply:
    pack = site.library.game(request.args["game"]) if request.args.get("game") else None
    return site.page("owner/add.html", pack)


def start(site: Site, request: Request) -> Reply:
    # A file field that was left empty still sends a part, without a name.
    sent = [file for file in request.files.getlist("files") if file.filename]
    files = [jobs.SentFile(file.filename or "", file.stream) for file in sent]
    job = jobs.start(site.library, files, request.form.get("game", ""), request.form.get("title", ""))
    return _back_to(site, job)


def job(site: Site, request: Request, id: str) -> Reply:
    library = site.library
    found = jobs.read(library, id)
    added = {upload.report["game"] for upload in found.files if upload.report}
    return site.page(
        "owner/import.html",
        job=found,
        games=[pack for pack in library.games() if pack.id in added],
        looks=lambda report: [_look(library, report, item) for item in report["items"]],
        to_check=partial(_new_calculators, job=found),
        unfinished=editing.unfinished_combats,
        passages=partial(passages, site),
        in_page_words=without_command_line_advice,
        as_json=json.dumps,
        undo=partial(_undo, library),
    )


def answer(site: Site, request: Request, id: str, index: int) -> Reply:
    """A choice's button sends its options as JSON. Typed answers come as fields of their own."""
    typed = {name: text for name, text in request.form.items() if name != "choice" and text.strip()}
    try:
        options = {**typed, **json.loads(request.form.get("choice", "{}"))}
    except (ValueError, TypeError):
        raise BadInput({"choice": "Choose one of the answers on the page."}) from None
    return _back_to(site, jobs.answer(site.library, id, index, options))


def cancel(site: Site, request: Request, id: str, index: int | None = None) -> Reply:
    return _back_to(site, jobs.cancel(site.library, id, index))


def _back_to(site: Site, job: jobs.ImportJob) -> Reply:
    return see_other(site.library.urls.page("owner", "imports", job.id))


def _undo(library: Library, report: Report, is_read_again: bool) -> str | None:
    """The URL that takes an import back, or None if that has been done."""
    game = report["game"]
    if game not in library.folders():
        return None
    if report["change"] and not is_read_again:  # whose undoing would only bring the first reading back
        stands = any(
            one.id == report["change"] and not one.is_undone for one in editing.changes(library, game)
        )
        path = ["changes", report["change"], "undo"]
    elif report["imported_as"]:
        stands = any(one.id == report["imported_as"] for one in editing.imported_files(library, game))
        path = ["imported-files", "remove"]
    else:
        stands, path = True, ["remove"]
    return library.urls.page("owner", "games", game, *path) if stands else None


def _look(library: Library, report: Report, item: ReportItem) -> Look:
    pack = _pack(library, report)
    entry = pack.entries.get(item["entry"] or "") if pack and item["question"] else None
    preview = editing.table_cells(entry)[:PREVIEW_ROWS] if entry else []
    text = without_command_line_advice(item["text"])
    return Look(text, _place(library, report, item), item["question"], preview)


def _pack(library: Library, report: Report) -> Pack | None:
    """None if the game has been removed since."""
    return next((pack for pack in library.games() if pack.id == report["game"]), None)


def _new_calculators(pack: Pack, job: jobs.ImportJob) -> list[Calculator]:
    """Those that this job brought, and that are still to be checked."""
    written = {name for upload in job.files if upload.report for name in upload.report["written"]}
    charts = editing.charts_to_check(pack)
    return [calculator for calculator in charts if f"calculators/{calculator.id}.yaml" in written]


def _calculator_url(library: Library, pack: Pack, id: str) -> str:
    return library.urls.page("owner", "games", pack.id, "charts", id)


def _place(library: Library, report: Report, item: ReportItem) -> str | None:
    pack = _pack(library, report)
    if pack is None:
        return None
    if item["calculator"] and item["calculator"] in pack.calculators:
        return _calculator_url(library, pack, item["calculator"])
    if item["entry"] and item["entry"] in pack.entries:
        return library.urls.page("owner", "games", pack.id, "entries", item["entry"])
    for entry in pack.entries.values() if item["page"] else ():
        if entry.page == item["page"]:
            return library.urls.page("owner", "games", pack.id, "entries", entry.id)
    return None
