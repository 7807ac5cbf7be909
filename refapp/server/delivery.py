"""Finishes every reply: security headers, an ETag, and compression."""

import gzip
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import sha1
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import brotli
from werkzeug.http import parse_accept_header

Headers = list[tuple[str, str]]

# A reply that sets one of these keeps its own.
DEFAULT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
SMALLEST_COMPRESSED = 1024  # less fits one packet anyway
LARGEST_SQUEEZED = 200_000  # brotli's best level would hold up the worker for seconds on more
_TEXT = ("text/", "application/json", "application/javascript", "application/manifest", "image/svg")


class Delivery:
    """WSGI middleware. It hands the server one block of bytes, which is also granian's quickest path."""

    def __init__(self, app: WSGIApplication) -> None:
        self.app = app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        method = environ["REQUEST_METHOD"]
        if method == "HEAD":
            environ = {**environ, "REQUEST_METHOD": "GET"}  # its headers depend on the body
        status, given, body = _collect(self.app, environ)
        headers = DEFAULT_HEADERS | dict(given)
        if status.startswith("200"):
            status, body = _finish(environ, status, headers, body)
        start_response(status, list(headers.items()))
        return [b"" if method == "HEAD" else body]


def _collect(app: WSGIApplication, environ: WSGIEnvironment) -> tuple[str, Headers, bytes]:
    started: list[Any] = []
    chunks: list[bytes] = []

    def start(status: str, headers: Headers, exc_info: object = None, /) -> Callable[[bytes], None]:
        started[:] = status, headers
        return chunks.append

    reply = app(environ, start)
    try:
        chunks += reply
    finally:
        if close := getattr(reply, "close", None):
            close()
    return started[0], started[1], b"".join(chunks)


def _finish(environ: WSGIEnvironment, status: str, headers: dict[str, str], body: bytes) -> tuple[str, bytes]:
    compressible = len(body) >= SMALLEST_COMPRESSED and headers.get("Content-Type", "").startswith(_TEXT)
    if compressible:
        headers["Vary"] = f"{headers['Vary']}, Accept-Encoding" if "Vary" in headers else "Accept-Encoding"
    if environ["REQUEST_METHOD"] == "GET":
        # Made from the bytes alone, so that every worker and every copy behind a proxy agrees.
        tag = f'"{sha1(body, usedforsecurity=False).hexdigest()[:20]}"'
        headers["ETag"] = f"W/{tag}"
        if tag in environ.get("HTTP_IF_NONE_MATCH", ""):
            headers.pop("Content-Length", None)
            headers.pop("Content-Type", None)
            return "304 Not Modified", b""
    if compressible and (coding := _coding(environ.get("HTTP_ACCEPT_ENCODING", ""))):
        a_file = "immutable" in headers["Cache-Control"] or environ["PATH_INFO"].endswith("/offline.html")
        lasting = a_file and len(body) <= LARGEST_SQUEEZED
        body = _squeezed(body, coding) if lasting else _compressed(body, coding)
        headers["Content-Encoding"] = coding
        headers["Content-Length"] = str(len(body))
    return status, body


@lru_cache(maxsize=16)
def _coding(accepted: str) -> str | None:
    return parse_accept_header(accepted).best_match(("br", "gzip"))


def _compressed(body: bytes, coding: str) -> bytes:
    return brotli.compress(body, quality=4) if coding == "br" else gzip.compress(body, 5, mtime=0)


@lru_cache(maxsize=64)
def _squeezed(body: bytes, coding: str) -> bytes:
    """A static file is compressed once, as far as it will go."""
    return brotli.compress(body, quality=11) if coding == "br" else gzip.compress(body, 9, mtime=0)
