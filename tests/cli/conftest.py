import pytest
from click.testing import CliRunner

from refapp.cli import main


@pytest.fixture
def refapp():
    """refapp("calc vichy navy", "names=a b") runs a command. Only the first argument is split."""

    def run(words, *more, status=0):
        result = CliRunner().invoke(main, [*words.split(), *map(str, more)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
