"""Saving a draft into a game: checked, all or nothing, and losing nothing that a person wrote."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from refapp.importers.draft import Draft, ImportRefused, Note, Report, make_report
from refapp.importers.job import Options
from refapp.importers.store import history
from refapp.importers.store.calculators import with_calculators_fitted
from refapp.importers.store.cards import plan_cards
from refapp.importers.store.checks import check
from refapp.importers.store.clashes import with_free_file_names, without_clashes
from refapp.importers.store.games import Target
from refapp.importers.store.manifest import plan_manifest, with_title
from refapp.importers.store.plan import Plan
from refapp.importers.store.record import Record, Source, read_record
from refapp.importers.store.transaction import Changes, as_bytes, digest, transaction
from refapp.packs.files.folders import EDITS_SUFFIX, IMPORT_RECORD, MANIFEST, read_folder, user_packs
from refapp.packs.loader import load


def save(draft: Draft, source: Source, target: Target, options: Options) -> Report:
    """`options.title` becomes the game's title."""
    with transaction(target.folder) as work:
        plan = Plan(source, target, work, options)
        plan.notes += draft.notes
        plan.take_over(draft.files)
        files = with_free_file_names(plan, draft.files) | plan_cards(plan, draft.cards)
        files = without_clashes(plan, files)
        plan.plan_files(with_calculators_fitted(plan, {name: as_bytes(data) for name, data in files.items()}))
        plan_manifest(plan, draft)
        checker_notes = check(plan.beneath, plan.own, plan.changes)
        change = _commit(plan, f"Imported {source.name}")
    report = make_report(
        target.folder,
        source.kind,
        written=[name for name, data in plan.changes.items() if data is not None],
        removed=[name for name, data in plan.changes.items() if data is None],
        found=[*draft.found, *plan.found],
        notes=[*plan.notes, *checker_notes, *_misfits(target.folder, plan.changes)],
    )
    report["imported_as"], report["change"] = source.key, change.id if change else None
    return report


def remove_import(target: Target, source: Source) -> history.Change | None:
    """Takes out all that one file brought, as a new import of nothing would."""
    with transaction(target.folder) as work:
        plan = Plan(source, target, work, Options())
        files = {name: as_bytes(data) for name, data in plan_cards(plan, []).items()}
        plan.plan_files(with_calculators_fitted(plan, files))
        plan_manifest(plan, Draft())
        if not plan.this.files:  # it may still hold the cards of other files
            del plan.record.imports[source.key]
        check(plan.beneath, plan.own, plan.changes)
        return _commit(plan, f"Took out {source.name}")


def _commit(plan: Plan, label: str) -> history.Change | None:
    """The import that starts a game needs no history, since the game can be removed."""
    changes: Changes = {**plan.changes, IMPORT_RECORD: plan.record.to_bytes()}
    change = history.Change(label=label) if plan.changes and (plan.beneath or plan.own.files) else None
    if change:
        changes = {**changes, **history.record(plan.work, changes, change)}
    plan.work.commit({**plan.backups, **changes})
    return change


def _misfits(folder: Path, changes: Changes) -> Iterator[Note]:
    """Says if the import has changed the game under corrections that were made on the owner's pages."""
    edits = user_packs() / f"{folder.name}{EDITS_SUFFIX}"
    if not (changes and edits.is_dir()):
        return
    beneath, own = Target(folder).read()
    problems = load([*filter(None, [beneath]), own, read_folder(edits)], "import").problems
    if any(problem.misfit for problem in problems):
        yield Note("Some of your own corrections no longer fit. None is lost: the game's page leads to them.")


def start_game(target: Target, files: Mapping[str, str]) -> None:
    """Writes a new game, and refuses an id that is taken."""
    folder = target.folder
    with transaction(folder) as work:
        if folder.exists() and any(folder.iterdir()):
            raise ImportRefused(f"{folder} is there already. Choose another id, or edit that game.")
        beneath, _ = target.read()
        if beneath:
            raise ImportRefused(
                f'"{folder.name}" is a bundled game. Choose another id, or add to it with refapp import.'
            )
        written = {name: text.encode() for name, text in files.items()}
        work.commit(written | {IMPORT_RECORD: Record(manifest=digest(written[MANIFEST])).to_bytes()})


def set_title(folder: Path, title: str) -> None:
    """Renames a game. The rest of its pack.yaml stays as it was written."""
    with transaction(folder) as work:
        before = work.read(MANIFEST) or b""
        changes = {MANIFEST: with_title(before, title)}
        check(*Target(folder).read(), changes)
        record = read_record(folder)
        if record.manifest == digest(before):  # so later imports may still add to the file
            record.manifest = digest(changes[MANIFEST])
            changes[IMPORT_RECORD] = record.to_bytes()
        work.commit(changes)
