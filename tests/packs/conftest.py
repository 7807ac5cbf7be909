import pytest

from refapp.library import Library


@pytest.fixture
def load(write_pack, home):
    """load(files) gives a library that holds them as my-game."""
    return lambda files: Library([write_pack(files)])


@pytest.fixture
def pack(load):
    """pack(files) gives the Pack, and fails on any problem."""

    def sound(files):
        library = load(files)
        assert library.problems("my-game") == []
        return library.game("my-game")

    return sound
