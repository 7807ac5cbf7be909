"""refapp as a newcomer installs it, away from the checkout. These fetch its dependencies."""

import subprocess
import sys

import pytest
import requests

from benchmarks.servers import ROOT, at_home, started

pytestmark = pytest.mark.soak


def wheel(folder):
    command = [sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT]
    subprocess.run(command, check=True, capture_output=True)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    """What is committed, and nothing else."""
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_serves_the_four_games(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, refapp = (tmp_path / "venv" / "bin" / name for name in ("pip", "refapp"))
    subprocess.run([pip, "install", "--quiet", source(tmp_path)], check=True)
    cache, data = tmp_path / "cache", tmp_path / "data"
    newcomer = at_home(tmp_path) | {"XDG_CACHE_HOME": str(cache), "XDG_DATA_HOME": str(data)}
    for name in ("REFAPP_HOME", "PYTHONPATH"):
        newcomer.pop(name, None)
    (tmp_path / "rules.md").write_text("# 1.0 Fire\n\nArchers shoot.\n\n# 2.0 Melee\n\nPikes fight.\n")
    subprocess.run(
        [refapp, "import", "rules.md", "--game", "my-game"], cwd=tmp_path, env=newcomer, check=True
    )
    with started([refapp, "serve", "--port", 0], tmp_path, cwd=tmp_path, env=newcomer) as server:
        games = [game["id"] for game in requests.get(f"{server.url}/api/v1/games").json()["games"]]
        assert games == ["france-1940", "no-retreat-france", "verdun", "vichy", "my-game"]
        for path, words in {
            "/search?q=no+supply": "No Supply",
            "/api/v1/search?q=14 vs 4 forest roll 5": '"result":"CA"',
            "/games/verdun/offline.html": "Weather",
            "/api/v1/docs.js": "SwaggerUIBundle",
            "/api/v1/swagger.json": "/games/vichy/calculators/navy",
        }.items():
            assert words in requests.get(server.url + path).text
    assert (cache / "refapp" / "index" / "search" / "verdun").is_dir()
