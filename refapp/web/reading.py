"""The pages for reading: games, entries, rule numbers and search."""

from refapp.packs.model import Entry, Pack
from refapp.packs.numbers import number_order
from refapp.web import charts, listing
from refapp.web.site import SMALL_GAME, Query, Reply, Site

HITS = 20
HITS_AS_YOU_TYPE = 6
# Scripts add the saved position to a search under these names.
_POSITION = "at."


def home(site: Site, query: Query) -> Reply:
    return site.page("home.html", games=site.library.games())


def game(site: Site, query: Query, game: str) -> Reply:
    pack = site.library.game(game)
    return site.page("game.html", pack, procedures=_procedures(pack), whole=len(pack.entries) <= SMALL_GAME)


def calculators(site: Site, query: Query, game: str) -> Reply:
    pack = site.library.game(game)
    return site.page("calculators.html", pack, procedures=_procedures(pack))


def _procedures(pack: Pack) -> list[Entry]:
    return [entry for entry in pack.entries.values() if entry.procedure]


def entries(site: Site, query: Query, game: str) -> Reply:
    pack, kind, under = site.library.game(game), query.get("kind") or None, query.get("under")
    if under is None:
        pool = site.library.entries(game, kind)
    else:
        pool = pack.children(site.library.entry(game, under).id if under else None)
    chosen = listing.chosen(query)
    return site.page(
        "entries.html",
        pack,
        kind=kind,
        under=under,
        filters=listing.filters(pool, chosen) if kind else [],
        shown=listing.leaf([each for each in pool if listing.passes(each, chosen)], query),
    )


def entry(site: Site, query: Query, game: str, id: str) -> Reply:
    pack, found = site.library.game(game), site.library.entry(game, id)
    return site.page("entry.html", pack, entry=found, cards=charts.of_entry(pack, found))


def numbers(site: Site, query: Query, game: str) -> Reply:
    pack = site.library.game(game)
    every = sorted({*pack.numbers, *pack.citations}, key=number_order)
    return site.page("numbers.html", pack, shown=listing.leaf(every, query))


def rule(site: Site, query: Query, game: str, number: str) -> Reply:
    pack, held = site.library.game(game), site.library.rule(game, number)
    holders = [pack.entries[each["id"]] for each in held["entries"]]
    return site.page(
        "rule.html",
        pack,
        number=held["number"],
        holders=[(each, charts.of_entry(pack, each)) for each in holders],
        cited_by=held["cited_by"],
    )


def search(site: Site, query: Query) -> Reply:
    return _search(site, query, "search.html", HITS)


def results(site: Site, query: Query) -> Reply:
    """The search page's middle, for results as you type."""
    return _search(site, query, "parts/results.html", HITS_AS_YOU_TYPE)


def _search(site: Site, query: Query, template: str, limit: int) -> Reply:
    library, q, id = site.library, query.get("q", ""), query.get("game") or None
    pack = library.game(id) if id else None
    position = {key.removeprefix(_POSITION): text for key, text in query.items() if key.startswith(_POSITION)}
    found = library.search(q, id, query.get("kind") or None, limit, position) if q.strip() else None
    cut_short = found and len(found["hits"]) == limit < HITS
    more = library.urls.page("search", query=query.to_dict()) if cut_short else None
    return site.page(template, pack, q=q, found=found, more=more)
