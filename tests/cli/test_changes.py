import json
import shlex

import pytest


@pytest.fixture
def undo_command(refapp, home, tmp_path):
    """Imports a second book into a game in a folder of its own, and gives the command that undoes it."""
    for name, text in (("rules", "# 1.0 Movement\nUnits move."), ("wrong", "# 2.0 Baking\nKnead well.")):
        (tmp_path / f"{name}.md").write_text(text)
        printed = refapp(
            "import --game g --as rules", tmp_path / f"{name}.md", "--into", tmp_path / "my games"
        )
    return shlex.split(printed.output.split("Wrong file? Run: refapp ")[1].splitlines()[0])


def test_an_import_is_undone_once_by_the_command_that_it_prints(refapp, undo_command):
    content = undo_command[-2:]
    assert "Knead well" in refapp("show g 2.0", *content).output
    assert refapp(*undo_command).output == refapp(*undo_command).output
    refapp("show g 2.0", *content, status=1)
    assert "Units move" in refapp("show g 1.0", *content).output

    undoing, imported = json.loads(refapp("changes g --json", *content).output)["changes"]
    assert (undoing["is_undone"], imported["is_undone"]) == (False, True)
    assert refapp("changes g", *content).output.splitlines()[1].endswith("wrong.md (undone)")

    assert refapp("undo g", undoing["id"], *content).output.startswith("Redid: ")
    assert "Knead well" in refapp("show g 2.0", *content).output


def test_an_unknown_change_or_game_is_named(refapp, undo_command):
    assert "no such change" in refapp("undo g 123", *undo_command[-2:], status=1).output
    assert "vichy" in refapp("changes vichi", status=1).output
    assert refapp("changes vichy").output == "No changes.\n"
