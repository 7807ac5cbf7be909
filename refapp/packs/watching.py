"""Noticing edits to packs."""

import atexit
import logging
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

_GLANCE = 1.0  # seconds between looks for folders that have appeared or gone
_log = logging.getLogger(__name__)


def watch(folders: Callable[[], Sequence[Path]], changed: Callable[[], object]) -> Callable[[], None]:
    """Calls `changed` from a daemon thread after each edit within `folders()`. Returns what stops it."""
    stopped = threading.Event()
    thread = threading.Thread(target=_run, args=(folders, changed, stopped), name="watch packs", daemon=True)

    def stop() -> None:
        stopped.set()
        thread.join(timeout=2)

    # A thread that is still inside the native watcher when Python ends aborts the process.
    atexit.register(stop)
    thread.start()
    return stop


def _run(
    folders: Callable[[], Sequence[Path]], changed: Callable[[], object], stopped: threading.Event
) -> None:
    polling = None
    while not stopped.is_set():
        try:
            _watch_until_folders_change(folders, changed, stopped, polling)
        except Exception as error:  # such as the system's limit on watches; edits must still be picked up
            _log.warning("Watching the packs failed (%s); looking at their files instead.", error)
            polling = True
            stopped.wait(_GLANCE)


def _watch_until_folders_change(
    folders: Callable[[], Sequence[Path]],
    changed: Callable[[], object],
    stopped: threading.Event,
    polling: bool | None,
) -> None:
    import watchfiles

    def present() -> dict[Path, int]:
        return {folder: folder.stat().st_ino for folder in folders() if folder.is_dir()}

    watched = present()
    batches = watchfiles.watch(
        *watched,
        watch_filter=None,
        debounce=500,
        stop_event=stopped,
        rust_timeout=int(_GLANCE * 1000),
        yield_on_timeout=True,
        force_polling=polling,
        recursive=False,
    )
    for count, edits in enumerate(batches):
        if edits or count == 0:  # the first look covers the time when nothing was watching
            changed()
        if present() != watched:
            return
