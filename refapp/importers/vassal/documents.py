"""The rulebooks and charts that a module shows, each passed to its own importer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from PIL import Image

from refapp.errors import PackError
from refapp.importers.draft import Draft, ImportRefused, Note
from refapp.importers.job import Job, Options
from refapp.importers.markup import entry_markdown, escape
from refapp.importers.names import file_stem
from refapp.importers.phrases import some
from refapp.importers.store.card_merge import combine_cards
from refapp.importers.store.clashes import with_free_ids
from refapp.importers.vassal.archive import Archive
from refapp.importers.vassal.faces import Faces, as_webp
from refapp.importers.vassal.slots import MAPS, class_name, tidy_name, walk
from refapp.packs.files.archive import open_zip
from refapp.packs.files.folders import PICTURES
from refapp.packs.ids import is_reserved_on_windows

MAX_DOCUMENTS = 100
MAX_SAMPLE_BYTES = 100_000
MAX_CHART_SIDE = 4000  # pixels
MAX_COMPUTER_WORDS = 0.008  # of all words. Help on a module has several times as many, and rules hardly any

ReadFile = Callable[[Job], Draft]

_ABOUT_THE_MODULE = re.compile(
    r"module|vassal|how.?to.?(?:play|use)|quick.?start|change.?(?:list|log)|release.?notes|version"
    r"|credits|thanks|read.?me|licen[cs]e|^about",
    re.IGNORECASE,
)
_COMPUTER_WORD = re.compile(
    r"\b(?:vassal|vasl|modules?|ctrl|click\w*|menus?|toolbar|buttons?|windows?|mouse|drag\w*)\b",
    re.IGNORECASE,
)
_HOLDING_BOX = re.compile(r"dead|eliminat|grave|remov|discard|casualt|pool|reinforce", re.IGNORECASE)
_RULES = re.compile(r"rule|r[eè]gle|regel|reglas|regolamento", re.IGNORECASE)
_AID = re.compile(
    r"\baids?\b|chart|tables?\b|\breference|sequence.of.play|\b(?:pac|crt|tec)\d?\b", re.IGNORECASE
)
_PLAIN_PICTURE_NAME = re.compile(r"\w[\w .-]{0,50}\.(?i:png|jpe?g|gif|webp)")
_PICTURE_SOURCE = re.compile(rf"""(?i:src)=["']({_PLAIN_PICTURE_NAME.pattern})["']""")
_TEXT_SUFFIXES = (".pdf", ".html", ".htm", ".txt")


@dataclass(frozen=True)
class Document:
    title: str
    file: str
    kind: str  # as --as names it
    is_picture: bool = False
    site: str | None = None  # the ZIP within the module that holds `file` and its pictures


def find_documents(module: Element, archive: Archive) -> tuple[list[Document], list[str]]:
    """Those about the game, rules first, and the titles of those about the module itself."""
    listed = {(document.site, document.file): document for document in reversed(list(_listed(module)))}
    if len(listed) > MAX_DOCUMENTS:
        raise ImportRefused(f"It has more than {MAX_DOCUMENTS} charts and books. Add --as cards.")
    documents, left_out = [], []
    for document in reversed(listed.values()):
        if _is_about_the_module(document, archive):
            left_out.append(document.title)
        else:
            documents.append(document)
    return sorted(documents, key=lambda document: not _RULES.search(document.title)), left_out


def _is_about_the_module(document: Document, archive: Archive) -> bool:
    if document.is_picture or _RULES.search(document.title):
        return False
    if document.file.lower().endswith(".pdf"):  # a title may be left over from the editor's template
        return _ABOUT_THE_MODULE.search(document.file) is not None
    data = archive.read(document.file, f"help/{document.file}") or b""
    text = re.sub(r"<[^<>]*>", " ", data[:MAX_SAMPLE_BYTES].decode("latin-1"))
    has_computer_words = len(_COMPUTER_WORD.findall(text)) > MAX_COMPUTER_WORDS * len(text.split())
    return has_computer_words or _ABOUT_THE_MODULE.search(f"{document.title} {document.file}") is not None


def _listed(module: Element) -> Iterator[Document]:
    titles = Counter(element.get("chartName") for element in module.iter())
    for element, place in walk(module):
        kind = class_name(element)
        if kind.endswith(MAPS):
            yield from _aids_in_window(element)
        file = element.get("fileName") or element.get("pdfFile") or element.get("startingPage") or ""
        given_title = element.get("chartName") or element.get("title") or ""
        title = tidy_name(given_title)
        if place.tabs and (not title or titles[given_title] > 1):  # then its tab tells it from the others
            title = f"{place.tabs[-1]} {title}".strip()
        title = title or tidy_name(PurePosixPath(file).stem)
        if not (file and title) or element.get("fileType") == "resource":  # a part of VASSAL itself
            continue
        if kind == "Chart":
            yield Document(title, file, "chart", is_picture=True)
        elif kind == "BrowserHelpFile":
            yield Document(title, file, "rules", site=f"help/{given_title.replace(' ', '_')}")
        elif kind == "BrowserPDFFile" and _AID.search(title) and not _RULES.search(title):
            yield Document(title, file, "chart")
        elif kind in ("BrowserPDFFile", "HtmlChart", "HelpFile"):
            yield Document(title, file, "rules")


def _aids_in_window(window: Element) -> Iterator[Document]:
    """Many modules show an aid as the board of a map window, since that can be zoomed."""
    title = tidy_name(window.get("mapName", ""))
    parts = {class_name(part) for part in window.iter()}
    is_opened_at_will = window.get("launch") == "true" or class_name(window) == "WidgetMap"
    if not is_opened_at_will or "DrawPile" in parts or _HOLDING_BOX.search(title):
        return
    holds_pieces = "PieceSlot" in parts
    has_grid = any(part.endswith("Grid") for part in parts)
    boards = [part for part in window.iter() if class_name(part) == "Board" and part.get("image")]
    for board in boards:
        image = board.get("image", "")
        is_only_looked_at = not holds_pieces and (_AID.search(tidy_name(image)) or not has_grid)
        if title and (_AID.search(title) or (is_only_looked_at and len(boards) == 1)):
            name = title if len(boards) == 1 else f"{title}: {tidy_name(board.get('name', ''))}"
            yield Document(name, image, "chart", is_picture=True)


class DocumentReader:
    def __init__(self, archive: Archive, faces: Faces, scratch: Path, read_file: ReadFile) -> None:
        self.archive, self.faces = archive, faces
        self.scratch, self.read_file = scratch, read_file
        self.ids: set[str] = set()

    def add_to(self, draft: Draft, document: Document, job: Job) -> None:
        """One that cannot be imported is reported, and does not stop the rest."""
        id = file_stem(f"{job.id} {document.title}")
        while id in self.ids:
            id = file_stem(f"{id} {len(self.ids)}")
        self.ids.add(id)
        folder = self.scratch / id
        folder.mkdir()
        job = replace(
            job, id=id, path=folder, options=Options(kind=document.kind, answers=job.options.answers)
        )
        try:
            part = self._chart(document, job) if document.is_picture else self._text(document, job)
            part = with_free_ids(part, draft, id)
            found = some((line.removesuffix(".") for line in part.found), "; ")
            part.found = [f"{document.title}: {found}."] if found else []
            prefix = f"{document.title}: "
            part.worth_a_look = [
                replace(note, text=prefix + note.text.removeprefix(prefix)) for note in part.notes
            ]
            draft.cards, part.cards = combine_cards(part.cards, draft.cards), []
            draft.add(part)
        except (ImportRefused, PackError) as refusal:
            draft.add(Draft(worth_a_look=[Note(f'"{document.title}" was left out. {refusal}')]))

    def _text(self, document: Document, job: Job) -> Draft:
        suffix = PurePosixPath(document.file).suffix.lower()
        if suffix not in _TEXT_SUFFIXES:
            raise ImportRefused(f"Its format ({suffix}) is not read.")
        if document.site:
            data = self._unpack_site(document, job.path)
        else:
            data = self.archive.read(document.file, f"help/{document.file}")
        if data is None:
            raise ImportRefused(f'The module lacks its file, "{document.file}".')
        for name in {match[1] for match in _PICTURE_SOURCE.finditer(data.decode("latin-1"))}:
            if not document.site and not is_reserved_on_windows(name):
                (job.path / name).write_bytes(self.archive.read_image(name) or b"")
        path = job.path / f"{job.id}{suffix}"
        path.write_bytes(data)
        return self.read_file(replace(job, path=path))

    def _unpack_site(self, document: Document, folder: Path) -> bytes | None:
        """Returns the starting page, and puts the pictures that lie beside it into `folder`."""
        data = self.archive.read(document.site or "")
        if data is None:
            return None
        (folder / "site.zip").write_bytes(data)
        with open_zip(folder / "site.zip") as opened:
            site = Archive(opened)
            for name in site.names():
                if _PLAIN_PICTURE_NAME.fullmatch(name) and not is_reserved_on_windows(name):
                    (folder / name).write_bytes(site.read(name) or b"")
            return site.read(document.file)

    def _chart(self, document: Document, job: Job) -> Draft:
        picture = self.faces.open(document.file)
        if picture is None:
            raise ImportRefused(f'Its picture, "{document.file}", is missing or cannot be read.')
        sheet = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
        sheet.thumbnail((MAX_CHART_SIDE, MAX_CHART_SIDE))
        path = job.path / f"{job.id}.png"
        sheet.save(path, compress_level=1)
        try:
            return self.read_file(replace(job, path=path, options=replace(job.options, title=document.title)))
        except ImportRefused as refusal:
            name = f"{PICTURES}/{job.id}.webp"
            details = {"id": job.id, "kind": "chart", "autolink": "no"}
            entry = entry_markdown(document.title, details, f"![{_alt_text(document.title)}]({name})")
            note = Note(f"It is shown as a picture, and was not read. {refusal}", entry=job.id)
            return Draft({f"{job.id}.md": entry, name: as_webp(sheet)}, worth_a_look=[note])


def _alt_text(title: str) -> str:
    return escape(re.sub(r"[\[\]]", "", title))
