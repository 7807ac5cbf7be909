import pytest

from refapp.library import Library


@pytest.fixture
def game_of(write_pack, home):
    """game_of(files) gives a search of a pack of those files."""

    def load(files):
        library = Library([write_pack(files)])
        assert library.problems("my-game") == []
        return lambda q, **more: library.search(q, "my-game", **more)

    return load
