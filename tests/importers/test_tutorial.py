import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from refapp.cli import main

TUTORIAL = Path(__file__).parents[2] / "docs" / "adding-a-game.md"
# A block, and the file that the paragraph above it names.
STEP = re.compile(r"(?:`([\w/]+\.\w+)`[^`\n]*\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def test_the_tutorial_works_as_written(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = 0
    for name, language, text in STEP.findall(TUTORIAL.read_text(encoding="utf-8")):
        if language == "console":
            command, *expected = text.splitlines()
            result = CliRunner().invoke(main, shlex.split(command.removeprefix("$ refapp")))
            assert result.exit_code == 0, result.output
            assert [line for line in expected if line not in result.output] == [], result.output
            commands += 1
        else:
            folder = tmp_path if language == "csv" else home / "packs" / "border-war"
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(text)
    assert commands == 5
