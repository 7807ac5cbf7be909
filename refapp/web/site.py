"""What every view works with: the library, the templates, and the shape of a reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from refapp.engine import values
from refapp.library import Library
from refapp.packs.model import Entry, Pack, Problem
from refapp.web import assets, chances, wording
from refapp.web.charts import Table

Query = MultiDict[str, str]
# A game of more entries is stored for offline use only when the player asks.
SMALL_GAME = 300


@dataclass(frozen=True)
class Reply:
    body: bytes
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    type: str = "text/html"


def redirect(url: str) -> Reply:
    """307 keeps a request's body, in which revealed secrets travel."""
    return Reply(b"", 307, {"Location": url, "Cache-Control": "no-store"})


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("refapp.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "show": values.show,
        "signed": values.signed,
        "shift": values.show_shift,
        "percent": chances.percent,
        "decimal": chances.decimal,
        "kinds": wording.kinds,
        "gist": wording.gist,
        "name": wording.name,
        "initials": wording.initials,
        "outputs": wording.outputs,
        "rolls": wording.rolls,
        "tally": wording.tally,
        "listed": wording.listed,
        "upper_first": wording.upper_first,
    }
    environment.globals |= {"bars": chances.bars, "factor": wording.factor, "tones": chances.tones}
    return environment


@dataclass(frozen=True)
class Site:
    library: Library

    def asset(self, name: str) -> str:
        return self.library.urls.page("assets", assets.edition(), name)

    def render(self, template: str, pack: Pack | None = None, **context: object) -> str:
        shared = {"library": self.library, "urls": self.library.urls, "site": self, "small_game": SMALL_GAME}
        return templates().get_template(template).render(shared, pack=pack, **context)

    def page(self, template: str, pack: Pack | None = None, status: int = 200, **context: object) -> Reply:
        return Reply(self.render(template, pack, **context).encode(), status)

    def prose(self, entry: Entry) -> Markup:
        return Markup(self.library.html(entry))

    def column_url(self, pack: Pack, table: Table, column: int, modifier: int = 0) -> str:
        query = {"chart": table.index, "column": column, "modifier": modifier or None}
        return self.library.urls.page(
            "games", pack.id, "calculators", table.calculator.id, "columns", query=query
        )

    def can_combine(self, pack: Pack) -> bool:
        return sum(1 for entry in pack.entries.values() if entry.effects) > 1

    def file_name(self, problem: Problem) -> str:
        """From the pack's folder on: visitors need not learn the host's paths."""
        parts = PurePath(problem.file).parts
        starts = [at for at, part in enumerate(parts) if part == problem.game]
        return "/".join(parts[starts[-1] if starts else -1 :])

    def entry_url(self, pack: Pack, id: str) -> str:
        return self.library.urls.entry(pack.id, id)

    def icon_url(self, name: str) -> str:
        return f"{self.asset('symbols.svg')}#{name}"

    def turn_url(self, pack: Pack) -> str:
        """Where a game's position is kept: its first turn, or a page of its own."""
        if pack.turns and pack.turns.has_turns:
            return self.library.urls.turn(pack.id, 1)
        return self.library.urls.page("games", pack.id, "position")
