"""The production server: granian, with one Python thread in each worker."""

import ctypes
import multiprocessing
import os
import platform
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from wsgiref.types import WSGIApplication

from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.net import SocketHolder  # type: ignore[attr-defined]
from granian.server.mp import MPServer, WorkerProcess

BACKLOG = 1024
STOP_SECONDS = 2  # how long a worker may take to finish its requests before it is killed
_M_ARENA_MAX = -8


class _Server(MPServer):
    """Granian on a socket that is already open.

    On Linux granian binds with SO_REUSEPORT, so a second copy would silently take half of the first one's
    requests. An open socket also holds early visitors until a worker is ready.
    """

    listener: socket.socket

    def _init_shared_socket(self) -> None:
        if sys.platform == "linux":
            self._sso = self.listener
            self._shd = SocketHolder(self.listener.fileno(), False, BACKLOG)  # type: ignore[call-arg, assignment]
        else:
            self.listener.close()
            super()._init_shared_socket()


def listen(address: str, port: int) -> socket.socket:
    """Take the port, or raise OSError."""
    listener = socket.create_server((address, port), backlog=BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # A worker waits for a request's body, so a phone that loses its signal must be noticed in seconds.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in ((socket.TCP_KEEPIDLE, 3), (socket.TCP_KEEPINTVL, 1), (socket.TCP_KEEPCNT, 3)):
            listener.setsockopt(socket.IPPROTO_TCP, option, value)
    listener.setblocking(False)
    return listener


def run(load: Callable[[], WSGIApplication], listener: socket.socket, workers: int = 1) -> None:
    """Serve until Ctrl-C or SIGTERM. Each worker calls `load`, which must be picklable."""
    address, port = listener.getsockname()
    server = _Server(
        "refapp",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=workers,
        blocking_threads=1,
        backlog=BACKLOG,
        backpressure=BACKLOG,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
    )
    server.listener = listener
    _share_one_heap()
    if sys.platform == "linux":  # a spawned worker would start Python and import all of this again
        WorkerProcess._spawn_method = "fork"
    server.serve(target_loader=partial(_start_worker, load), wrap_loader=False)


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, so an index freed by one is no room for the next."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _start_worker(load: Callable[[], WSGIApplication]) -> WSGIApplication:
    # Ctrl-C reaches every process of the terminal. The parent alone answers it, by stopping the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has the parent's handler
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    return load()


def _leave_with(parent: BaseProcess) -> None:
    """A worker whose parent was killed must not keep the port."""
    parent.join()
    os._exit(1)
