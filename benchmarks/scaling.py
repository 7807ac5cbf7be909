"""Build time and memory as the content grows tenfold, a worker's memory, and what one edit rebuilds."""

import time
from pathlib import Path
from urllib.parse import quote

from benchmarks.corpus import Corpus
from benchmarks.report import at_most, row, title
from benchmarks.servers import Connection, Server, get, serving, wait_for

VISITED = 300  # entries of each game
EDITED = "book-3"


def run(corpus: Corpus) -> None:
    """Must run first, while no index is built."""
    title("`refapp serve` with nothing built, to its first search")
    (small_time, small_memory), (time_taken, memory) = (_build(corpus, copies) for copies in (1, 10))
    row("Time for ten copies of the book, against one", "", at_most(time_taken / small_time, 12))
    row("Memory for ten copies of the book, against one", "", at_most(memory / small_memory, 12))
    title("One worker on ten copies, at its highest")
    with serving(corpus.home(10), "--content", corpus.content(10)) as server:
        pages = _browse(corpus, server)
        row(f"After {pages:,} entry pages and as many searches", "", at_most(_megabytes(server), 400, " MB"))
        seconds, rebuilt = _edit(corpus, server)
        _browse(corpus, server)
        row("After an edit, and all of those again", "", at_most(_megabytes(server), 400, " MB"))
    verdict = f"that pack alone: {'met' if rebuilt == {EDITED} else 'MISSED'}"
    row(
        f"From saving {EDITED} to finding the edit", f"{seconds:.1f} s, rebuilt {', '.join(rebuilt)}", verdict
    )


def _build(corpus: Corpus, copies: int) -> tuple[float, float]:
    content, start = corpus.content(copies), time.perf_counter()
    with serving(corpus.home(copies), "--content", content) as server:
        wait_for(server.port, "/api/v1/search?q=supply")
        seconds, megabytes = time.perf_counter() - start, _megabytes(server)
    row(f"{len(corpus.entries(copies)):,} entries", f"{seconds:.1f} s, {megabytes:.0f} MB at most")
    return seconds, megabytes


def _browse(corpus: Corpus, server: Server) -> int:
    library = corpus.library(10)
    entries = [entry for pack in library.games() for entry in list(pack.entries.values())[:VISITED]]
    with Connection(server.port) as connection:
        for number, entry in enumerate(entries):
            connection.time(get(library.urls.entry(entry.game, entry.id)))
            connection.time(get(f"/search?q={quote(entry.title)}&game={entry.game if number % 2 else ''}"))
    return len(entries)


def _edit(corpus: Corpus, server: Server) -> tuple[float, set[str]]:
    index, added = corpus.home(10) / "index", corpus.content(10) / EDITED / "zz.md"
    before, start = set(index.glob("*/*/*")), time.perf_counter()
    added.write_text(f"# Zeugma\n\nA paragraph of {time.ctime()}.\n")
    try:
        with Connection(server.port) as connection:
            while b'"zeugma"' not in connection.ask(get("/api/v1/search?q=zeugma")):
                time.sleep(0.05)
        return time.perf_counter() - start, {path.parent.name for path in set(index.glob("*/*/*")) - before}
    finally:
        added.unlink()


def _megabytes(server: Server) -> float:
    """The most that the server's worker has held."""
    status = Path(f"/proc/{server.worker}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
