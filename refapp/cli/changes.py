"""`refapp changes` and `undo`."""

from datetime import datetime
from pathlib import Path

import click

from refapp.cli.options import content_option, json_option
from refapp.cli.terminal import print_json, say
from refapp.library import Library, editing


@click.command()
@click.argument("game")
@json_option
@content_option
def changes(game: str, as_json: bool, content: tuple[Path, ...]) -> None:
    """List the imports and edits that a game has had, newest first."""
    listed = editing.changes(Library(content).for_owner(), game)
    if as_json:
        print_json({"changes": [change.model_dump() for change in listed]})
        return
    for change in listed:
        time = datetime.fromisoformat(change.time).astimezone()
        undone = " (undone)" if change.is_undone else ""
        say((change.id, "bold"), f"  {time:%Y-%m-%d %H:%M}  {change.label}{undone}")
    if not listed:
        say("No changes.")


@click.command()
@click.argument("game")
@click.argument("change")
@json_option
@content_option
def undo(game: str, change: str, as_json: bool, content: tuple[Path, ...]) -> None:
    """Take back one import or edit, and keep the later ones. `refapp changes` lists their ids."""
    undoing = editing.undo(Library(content).for_owner(), game, change)
    if as_json:
        print_json({"change": undoing.model_dump()})
    else:
        say(undoing.label)
