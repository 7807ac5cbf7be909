"""Holding what a game's imported charts assume against its rules, whichever was imported first."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from refapp.importers.chart_text import assumptions
from refapp.importers.chart_text.assumptions import Sentence
from refapp.importers.store.clashes import entries_by_file
from refapp.importers.store.manifest import read_settings
from refapp.packs.files.folders import CALCULATORS


def read_rules(game: Mapping[str, bytes]) -> list[Sentence]:
    """The game's sentences that may be about its charts. With no calculator, they are not needed."""
    if not any(name.startswith(f"{CALCULATORS}/") for name in game):
        return []
    return assumptions.sentences_of(chain.from_iterable(entries_by_file(game).values()))


def with_rules(
    game: Mapping[str, bytes], ours: Collection[str], rules: Sequence[Sentence]
) -> tuple[dict[str, bytes], list[str]]:
    """Those of `ours` that the rules change, and the report's lines on them."""
    calculators = {name: data for name, data in game.items() if name.startswith(f"{CALCULATORS}/")}
    heading = assumptions.HEADING.encode()
    texts = {
        name: assumptions.without_rules(data.decode())
        for name, data in calculators.items()
        if name in ours and heading in data
    }
    if not texts:
        return {}, []
    calculators |= {name: text.encode() for name, text in texts.items()}
    settings = {name: read_settings(data) or {} for name, data in calculators.items()}
    changed, found = {}, []
    for name, text in texts.items():
        others = [keys for other, keys in settings.items() if other != name]
        text, lines = assumptions.with_rules(text, settings[name], rules, others)
        if text.encode() != game[name]:
            changed[name] = text.encode()
            found += lines
    return changed, found
