"""Build time and memory as the content grows tenfold, a worker's memory, and what one edit rebuilds."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

from benchmarks.corpus import Corpus
from benchmarks.report import at_most, row, title
from benchmarks.servers import ROOT, at_home


def run(corpus: Corpus) -> None:
    """Leaves the indexes built, so it is best run first."""
    title("Building from nothing")
    small, large = (_in_a_process("build", corpus, copies) for copies in (1, 10))
    for built in (small, large):
        row(f"{built['entries']:,} entries", f"{built['seconds']:.1f} s, {built['megabytes']:.0f} MB at most")
    for measure, label in (("seconds", "Time"), ("megabytes", "Memory")):
        row(
            f"{label} for ten copies of the book, against one",
            "",
            at_most(large[measure] / small[measure], 12),
        )
    worker = _in_a_process("work", corpus, 10)
    row("A worker, after searches and 3,000 entry pages", "", at_most(worker["megabytes"], 400, " MB"))
    edit = _in_a_process("edit", corpus, 10)
    verdict = "met" if edit["rebuilt"] == ["book-3"] else "MISSED"
    row(
        "Editing book-3 of ten",
        f"{edit['seconds']:.1f} s, rebuilt {', '.join(edit['rebuilt'])}",
        f"that pack alone: {verdict}",
    )


def _in_a_process(job: str, corpus: Corpus, copies: int) -> dict:
    command = [sys.executable, "-m", "benchmarks.scaling", job, corpus.content(copies)]
    return json.loads(subprocess.check_output(command, env=at_home(corpus.home(copies)), cwd=ROOT))


def _worker(content: Path):
    from refapp.app import create_app
    from refapp.library import Library

    library = Library([content])
    library.finder().warm()
    return library, create_app(library).test_client()


def _build(content: Path) -> dict:
    start = time.perf_counter()
    library, _ = _worker(content)
    return {
        "seconds": time.perf_counter() - start,
        "entries": sum(len(pack.entries) for pack in library.games()),
    }


def _work(content: Path) -> dict:
    library, client = _worker(content)
    for pack in library.games():
        for number, entry in enumerate(list(pack.entries.values())[:300]):
            game = pack.id if number % 2 else ""
            for path in (
                library.urls.entry(pack.id, entry.id),
                f"/search?q={quote(entry.title)}&game={game}",
            ):
                if client.get(path).status_code != 200:
                    raise RuntimeError(f"{path} failed.")
    return {}


def _edit(content: Path) -> dict:
    library, _ = _worker(content)
    before = set(library.index_folder.glob("*/*/*"))
    (added := content / "book-3" / "zz.md").write_text("# Errata\n\nA new paragraph.\n")
    try:
        start = time.perf_counter()
        library.refresh()
        library.search("errata")
        seconds = time.perf_counter() - start
    finally:
        added.unlink()
    rebuilt = {path.parent.name for path in set(library.index_folder.glob("*/*/*")) - before}
    return {"seconds": seconds, "rebuilt": sorted(rebuilt)}


def _peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # Linux's ru_maxrss would count the parent's memory too
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    found = {"build": _build, "work": _work, "edit": _edit}[sys.argv[1]](Path(sys.argv[2]))
    print(json.dumps(found | {"megabytes": _peak_megabytes()}))
