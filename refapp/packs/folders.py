"""Finding packs, and reading their files once, as bytes."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from refapp.packs.model import Problem
from refapp.packs.numbers import GAME_ID, slug

MAX_FILE_BYTES = 32_000_000
MAX_PACK_BYTES = 64_000_000
MAX_FILES = 5000
MANIFEST = "pack.yaml"
CALCULATORS = "calculators"

_PACKAGE = Path(__file__).parents[1]
# Found without parsing, so that an overlay with a broken pack.yaml is still known as one.
_OVERLAY = re.compile(rb"""(?m)^[^\w\s#]{0,3}overlay ?: *["']?([a-z0-9-]+)""")


@dataclass(frozen=True)
class Folder:
    """A pack or an overlay as it was on disk at one moment."""

    path: Path
    game: str
    is_overlay: bool  # by its own word; a later folder of the same name is one too
    files: Mapping[str, bytes]  # by path within the folder
    problems: tuple[Problem, ...]


def bundled_packs() -> Path:
    inside = _PACKAGE / "content"
    return inside if inside.is_dir() else _PACKAGE.parent / "content"


def stated_home() -> Path | None:
    home = os.environ.get("REFAPP_HOME")
    return Path(home).expanduser().absolute() if home else None


def user_packs() -> Path:
    """Where `import` and `new` write by default."""
    import platformdirs

    return (stated_home() or platformdirs.user_data_path("refapp", appauthor=False)) / "packs"


def index_folder() -> Path:
    import platformdirs

    if home := stated_home():
        return home / "index"
    if bundled_packs().parent != _PACKAGE:
        return _PACKAGE.parent / "search_index"
    return platformdirs.user_cache_path("refapp", appauthor=False) / "index"


def _visible(folder: Path) -> list[Path]:
    """Editors' and importers' working files start with a dot or ~$."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))


def pack_paths(root: Path, with_manifest: bool = False) -> list[Path]:
    """The packs in a folder, or the folder itself if it is one."""
    if os.path.lexists(root / MANIFEST):
        return [root]
    folders = [path for path in _visible(root) if path.is_dir()]
    signs = [MANIFEST] if with_manifest else ["pack.y*ml*", "*.md", f"{CALCULATORS}/*.y*ml"]
    return [path for path in folders if any(any(path.glob(sign)) for sign in signs)]


def read_folder(path: Path) -> Folder:
    files: dict[str, bytes] = {}
    faults: list[tuple[Path, str, str]] = []
    try:
        faults.extend(_read_files(path, files))
    except OSError as error:
        where = Path(error.filename or path)
        faults.append((where, f"It cannot be read: {error.strerror}.", "Check that you may open it."))
    named = _OVERLAY.search(files.get(MANIFEST, b"").replace(b"\0", b""))
    game = named[1].decode() if named else path.resolve().name if path.name in ("", "..") else path.name
    if not GAME_ID.fullmatch(game):
        fix = f'Use lower-case letters, digits and hyphens, as in "{slug(game)[:80] or "my-game"}".'
        faults.append((path / MANIFEST, f'The folder\'s name "{game}" is not a game id.', fix))
    problems = tuple(Problem(str(file), 1, cause, fix, game) for file, cause, fix in faults)
    return Folder(path, game, bool(named), files, problems)


def _read_files(folder: Path, files: dict[str, bytes]) -> Iterator[tuple[Path, str, str]]:
    """Fills `files`, and yields the file, cause and fix of each that it must leave out."""
    inside, size = folder.resolve(), 0
    for count, path in enumerate(_candidates(folder)):
        name = path.relative_to(folder).as_posix()
        if count >= MAX_FILES or size > MAX_PACK_BYTES:
            limit = f"{MAX_FILES:,} files or {MAX_PACK_BYTES // 10**6} MB"
            yield folder / MANIFEST, f"The pack has more than {limit}.", "Split it into several games."
            return
        if not Path(os.path.realpath(path)).is_relative_to(inside):
            yield path, "This link leads out of the pack's folder.", "Copy the file into the folder."
        elif right := _misnamed(name):
            yield path, "A file of this name is not read.", f"Rename it to {right}."
        elif not path.is_file():
            yield path, "This is not an ordinary file.", "Replace it with one, or remove it."
        elif path.stat().st_size > MAX_FILE_BYTES:
            yield path, f"The file is larger than {MAX_FILE_BYTES // 10**6} MB.", "Split it."
        else:
            files[name] = path.read_bytes()
            size += len(files[name])


def _candidates(folder: Path) -> Iterable[Path]:
    below = _visible(folder / CALCULATORS) if (folder / CALCULATORS).is_dir() else []
    return (
        path for path in [*_visible(folder), *below] if re.search(r"(?i)\.(md|ya?ml)(\.txt)?$", path.name)
    )


def _misnamed(name: str) -> str | None:
    """The right name for a file that would otherwise be passed over in silence."""
    right = re.sub(r"(?i)\.ya?ml$", ".yaml", re.sub(r"(?i)\.txt$", "", name))
    if right.lower() == MANIFEST:
        right = MANIFEST
    elif right.endswith(".yaml") and "/" not in right:
        right = f"{CALCULATORS}/{right}"
    elif not right.endswith(".yaml"):
        right = right.rpartition("/")[2]
    return right if right != name else None


def stack(folders: Iterable[Folder]) -> dict[str, tuple[Folder, ...]]:
    """Each game's folders: the pack itself, then its overlays in the order found."""
    games: dict[str, list[Folder]] = {}
    for folder in folders:
        games.setdefault(folder.game, []).append(folder)
    for layers in games.values():
        base = next((at for at, folder in enumerate(layers) if not folder.is_overlay), 0)
        layers.insert(0, layers.pop(base))
    return {game: tuple(layers) for game, layers in games.items()}


def watched_folders(root: Path, index: Path) -> list[Path]:
    """Every folder in which an edit can change the packs of `root`."""
    try:
        inner = [path for path in _visible(root) if path != index]
    except OSError:
        return []
    return [root, *inner, *(path / CALCULATORS for path in inner)]
