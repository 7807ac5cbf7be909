"""The search box: entries, a calculation or a turn, for one game or for all."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from refapp.engine.errors import BadInput, NotFound, one_of
from refapp.packs.model import KINDS, Entry, Pack
from refapp.packs.urls import Urls
from refapp.search.index import Index, merge
from refapp.search.query import read_query
from refapp.search.ranking import Found, Ranker
from refapp.search.reply import Hit, Match, SearchReply
from refapp.search.snippets import snippet
from refapp.search.store import index_of
from refapp.search.weights import WEIGHTS, Weights

LONGEST_QUERY = 500


class _Scope:
    """The games that one search covers, with their index."""

    def __init__(self, packs: Sequence[Pack], index_folder: Path, urls: Urls, weights: Weights) -> None:
        self.packs, self.urls = packs, urls
        parts = [index_of(pack, index_folder) for pack in packs]
        self.index: Index = parts[0] if len(parts) == 1 else merge(parts)
        self.ranker = Ranker(self.index, weights)
        self.entries: list[Entry] = [entry for pack in packs for entry in pack.entries.values()]
        self.addresses = {pack.id: urls.entry(pack.id, "") for pack in packs}

    def hit(self, found: Found) -> Hit:
        entry = self.entries[found.entry]
        id = entry.id
        return {
            "game": entry.game,
            "id": id,
            "kind": entry.kind,
            "title": entry.title,
            "numbers": list(entry.numbers),
            "snippet": snippet(self.index.passage(found.passage), found.marks),
            "url": self.addresses[entry.game] + id if id.isascii() else self.urls.entry(entry.game, id),
        }


class Finder:
    """Safe under threads. An index is loaded, or built, when it is first needed."""

    def __init__(
        self, packs: Sequence[Pack], index_folder: Path, urls: Urls, weights: Weights = WEIGHTS
    ) -> None:
        self._packs = {pack.id: pack for pack in packs}
        self._index_folder, self._urls, self._weights = index_folder, urls, weights
        self._scopes: dict[str | None, _Scope] = {}
        self._loading = threading.Lock()

    def warm(self) -> None:
        """Does now what the first search would have to."""
        self.search("warm up the indxe")

    def search(
        self,
        q: str,
        game: str | None = None,
        kind: str | None = None,
        limit: int = 10,
        position: Mapping[str, object] | None = None,
    ) -> SearchReply:
        """A query that ends in a letter may be unfinished. `position` holds the game's trackers."""
        if len(q) > LONGEST_QUERY:
            raise BadInput({"q": f"Must be at most {LONGEST_QUERY} characters."})
        hits: list[Hit] = []
        match: Match = "none"
        if self._packs:
            scope = self._scope(game)
            query = read_query(q, scope.index, self._weights)
            best, confidence = scope.ranker.rank(query, KINDS.index(kind) if kind else None, limit)
            hits = [scope.hit(found) for found in best]
            match = "none" if not hits else "good" if confidence >= self._weights.good else "weak"
        return {
            "match": match,
            "hits": hits,
            "answer": None,
            "reading": None,
            "needs": [],
            "unplaced": [],
            "goto": None,
            "goto_label": None,
        }

    def _scope(self, game: str | None) -> _Scope:
        if game not in self._scopes:
            if game is not None and game not in self._packs:
                raise NotFound({"game": f'There is no game "{game}". {one_of(game, self._packs)}'})
            with self._loading:
                if game not in self._scopes:
                    packs = [self._packs[game]] if game else list(self._packs.values())
                    self._scopes[game] = _Scope(packs, self._index_folder, self._urls, self._weights)
        return self._scopes[game]
