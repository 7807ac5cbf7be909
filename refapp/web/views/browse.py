"""The list of a game's entries, by kind or by section."""

from refapp.web.components import contents, pagination
from refapp.web.components.filters import filtered, filters_for
from refapp.web.site import Query, Reply, Site


def entries(site: Site, query: Query, game: str) -> Reply:
    pack = site.library.game(game)
    kind = query.get("kind") or None
    under = query.get("under")
    if under is None:
        listed = site.library.entries(game, kind)
    elif under:
        listed = pack.children(site.library.entry(game, under).id)
    else:
        listed = contents.top_level(pack)
    filters = filters_for(listed, query) if kind else []
    shown = pagination.page_of(filtered(listed, filters), query)
    # Pieces that have a face and no words are found by their look, so many must be in sight at once.
    faces_only = [entry for entry in listed if entry.image and not entry.gist]
    is_gallery = len(faces_only) > len(listed) / 2
    return site.page(
        "entries.html", pack, kind=kind, under=under, filters=filters, shown=shown, is_gallery=is_gallery
    )
