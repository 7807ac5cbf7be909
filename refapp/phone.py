"""refapp inside a browser, under Pyodide. The scripts in tools/phone/app/ call this module, and only this."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

from flask import Flask
from werkzeug.test import EnvironBuilder, run_wsgi_app

from refapp import web
from refapp.errors import BadInput, NotFound
from refapp.library import Library, phone
from refapp.server.gate import MAX_SAVED_GAME_BYTES, Gate
from refapp.web import assets, templating

GAMES = Path("/games")  # holds a folder of packs for each of the player's own games
MAX_FILE_BYTES = phone.MAX_DEVICE_BYTES
# Between them they take each way through search: a word, a slip, a question and a calculation.
_SAMPLE_QUERIES = ("move", "suplpy", "how far can my units move in the rain", "12 vs 4 roll 3")


class App:
    """The pages, without the API and the owner's."""

    def __init__(self, library: Library, build: phone.PhoneApp) -> None:
        app = Flask("refapp", static_folder=None)
        app.config["MAX_FORM_MEMORY_SIZE"] = MAX_SAVED_GAME_BYTES
        web.register(app, library, build)
        self._wsgi = Gate(app, library.urls.prefix, hosts=(), access=None)
        self._library = library
        self._warming: dict[str, Iterator[bool]] = {}

    def respond(
        self, path: str, query: str, body: str | None = None
    ) -> tuple[int, list[tuple[str, str]], bytes]:
        """A GET, or with `body` a POST of JSON. Gives the status, the headers and the body."""
        if body is None:
            request = EnvironBuilder(path, query_string=query)
        else:
            request = EnvironBuilder(
                path, query_string=query, method="POST", data=body, content_type="application/json"
            )
        chunks, status, headers = run_wsgi_app(self._wsgi, request.get_environ(), buffered=True)
        return int(status[:3]), list(headers), b"".join(chunks)

    def warm_up(self, game: str) -> bool:
        """Does one more step of what the first taps in a game would have to. False when none is left."""
        return next(self._warming.setdefault(game, self._warm_up_steps(game)), False)

    def _warm_up_steps(self, game: str) -> Iterator[bool]:
        for module in ("numpy", "refapp.search.service", "rapidfuzz.process"):
            import_module(module)
            yield True
        with suppress(NotFound):
            self._library.finder(game).warm()
        for query in _SAMPLE_QUERIES:
            yield True
            self.respond(self._library.urls.page("search", "results"), urlencode({"q": query, "game": game}))


def clear_games() -> None:
    shutil.rmtree(GAMES, ignore_errors=True)
    GAMES.mkdir()


def open_app(root: str, settings: str) -> App:
    """`settings` is JSON: the `build`, the `dates` of the player's games, and the games to do `without`."""
    given = json.loads(settings)
    for game in given["without"]:
        phone.withhold_bundled(game, game not in given["dates"])
    library = Library(sorted(GAMES.iterdir()), root.rstrip("/"))
    dates = dict.fromkeys(library.folders(), given["build"]["date"]) | given["dates"]
    return App(library, phone.PhoneApp(given["build"]["version"], dates=dates))


def unpack_game(path: str, name: str) -> str:
    """Checks and unpacks the file that a player chose. Gives, as JSON, what the browser must store."""

    def unpack() -> dict[str, object]:
        clear_games()
        # Messages name it, and it may give the game's id.
        file = Path(path).rename(Path(path).with_name(name))
        pack, notes = phone.unpack_game(file, GAMES)
        file.unlink()
        return {
            "id": pack.id,
            "title": pack.title,
            "notes": notes,
            "pictures": [
                (picture.name, str(picture.path), picture.is_pdf) for picture in pack.pictures.values()
            ],
            "sheetSize": phone.SHEET_SIZE,
        }

    return _as_json(unpack)


def shorten_pictures(game: str) -> None:
    phone.shorten_pictures(GAMES / game)


def compile_game(game: str) -> str:
    return _as_json(lambda: {"folders": list(map(str, phone.compile_game(GAMES / game)))})


def _as_json(job: Callable[[], dict[str, object]]) -> str:
    try:
        return json.dumps(job())
    except BadInput as error:
        return json.dumps({"refusal": " ".join(error.errors.values())})


def precompile() -> None:
    """At build time: compiles the templates and the bundled games, and minifies the static files."""
    templating.precompile()
    assets.precompile()
    library = Library()
    if broken := [problem for problem in library.problems() if problem.blocking]:
        raise BadInput({"content": f"A bundled game is broken: {broken[0]}"})
    phone.compile_games(library)
    _try_pages(library)


def _try_pages(library: Library) -> None:
    """The libraries are trimmed, so a module that pages have come to need must stop the build."""
    urls = [library.urls.home(), *(library.urls.search(query) for query in _SAMPLE_QUERIES)]
    for pack in library.games():
        urls += [library.urls.game(pack.id), library.urls.turn(pack.id, 1), library.urls.effects(pack.id)]
        urls += [library.urls.entry(pack.id, id) for id in pack.entries]
        urls += [library.urls.calculator(pack.id, id) for id in pack.calculators]
    app = App(library, phone.PhoneApp("", dates=dict.fromkeys(library.folders(), 0)))
    for url in urls:
        path, _, query = url.partition("?")
        if app.respond(path, query)[0] >= 500:
            raise RuntimeError(f"{url} fails under Pyodide, for the reason printed above.")
