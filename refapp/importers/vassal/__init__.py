"""VASSAL modules: their cards and markers with faces, and the charts and rulebooks that they bundle."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from refapp.errors import PackError
from refapp.importers.draft import Draft, ImportRefused, Progress
from refapp.importers.job import Job
from refapp.importers.phrases import some
from refapp.importers.vassal.archive import Archive
from refapp.importers.vassal.documents import DocumentReader, ReadFile, find_documents
from refapp.importers.vassal.entries import components_draft
from refapp.importers.vassal.face_text import FaceLines, read_faces
from refapp.importers.vassal.faces import Face, Faces
from refapp.importers.vassal.pieces import Component, find_components
from refapp.importers.vassal.slots import find_slots, tidy_name
from refapp.packs.files.archive import open_zip

STEPS_A_STAGE = 100


def import_module(job: Job, read_file: ReadFile) -> Draft:
    """`read_file` imports one bundled chart or book. With --as, only that part of the module is taken."""
    try:
        with open_zip(job.path) as opened, TemporaryDirectory() as scratch:
            return _import(job, Archive(opened), Path(scratch), read_file)
    except (PackError, ImportRefused) as error:
        raise ImportRefused(f"{job.path.name} cannot be imported. {error}") from error


def _import(job: Job, archive: Archive, scratch: Path, read_file: ReadFile) -> Draft:
    module, only = archive.build_file(), job.options.kind
    slots = find_slots(module) if only in (None, "cards") else []
    documents, about_the_module = find_documents(module, archive) if only != "cards" else ([], [])
    documents = [document for document in documents if only in (None, document.kind)]
    pictures = {image for slot in slots for image in (*slot.piece.images, slot.piece.back or "")}
    faces = Faces(archive, pictures | {document.file for document in documents}, scratch)
    stages = 2 + len(documents)

    components = find_components(slots, faces, _stage(job.progress, 0, stages))
    lines, notes = _read_faces(components, _stage(job.progress, 1, stages))
    if faces.unreadable:
        notes.append(f"Pictures that are missing or cannot be read: {some(faces.unreadable)}.")
    if faceless := [component.name for component in components if not component.face]:
        notes.append(f"No face could be drawn for: {some(faceless)}.")
    draft = components_draft(components, lines, job.id)
    draft.add(Draft(worth_a_look=notes))
    reader = DocumentReader(archive, faces, scratch, read_file)
    for stage, document in enumerate(documents, 2):
        reader.add_to(draft, document, replace(job, progress=_stage(job.progress, stage, stages)))
    if not (draft.cards or draft.files):
        causes = "".join(f"\n{note.text}" for note in draft.notes)
        raise ImportRefused(f"It has no cards, markers, charts or rules that can be read.{causes}")
    if about_the_module:
        draft.found.append(f"Left out, being about the module itself: {some(about_the_module)}.")
    draft.title = tidy_name(module.get("name", "")) or None
    return draft


def _read_faces(components: list[Component], progress: Progress) -> tuple[dict[Face, FaceLines], list[str]]:
    """With a line for the report if some were not read."""
    cards, counters = [], []
    for component in components:
        faces = [face for face in (component.face, *component.other_sides) if face]
        if component.kind == "card":
            cards += faces
        else:
            counters += [face for face in faces if not face.svg_text]
    try:
        lines = read_faces(cards, counters, progress)
    except ImportRefused as refusal:  # the reader is not installed
        return {}, [f"The words on the faces were not read. {refusal}"]
    unread = len({*cards, *counters}) - len(lines)
    return lines, [f"There are too many faces to read. {unread:,} are found by name only."] if unread else []


def _stage(progress: Progress, stage: int, stages: int) -> Progress:
    """Reports one stage's progress as a part of the whole."""

    def report(done: int, total: int) -> None:
        progress(STEPS_A_STAGE * stage + STEPS_A_STAGE * done // max(total, 1), STEPS_A_STAGE * stages)

    return report
