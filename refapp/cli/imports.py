"""`refapp import` and `new`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from refapp.cli import WANTS_JSON
from refapp.cli.options import content_option, json_option
from refapp.cli.terminal import escape_controls, heading, print_json, say, shell_quote
from refapp.library import imports

into_option = click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder that holds the game's folder. Default: where the game is, or your own.",
)


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--game", metavar="GAME", help="The game's id, such as my-game. A game's ZIP file needs none.")
@into_option
@click.option(
    "--as", "kind", type=click.Choice(imports.KINDS), help="What the file holds. Default: detected."
)
@click.option("--title", help="A chart's title; with rules or cards, the game's.")
@click.option("--encoding", help="A text file's, if not UTF-8, UTF-16 or Windows-1252.")
@click.option("--force", is_flag=True, help="Replace a calculator, a game or edited files. Copies are kept.")
@click.option("--keep-both", is_flag=True, help="Add a chart or a game beside yours of the same name.")
@click.option("--replace", "replaces", metavar="FILE", help="An earlier import that this one supersedes.")
@click.option("--sheet", help="One sheet of a workbook. Default: all.")
@click.option("--name", metavar="COLUMN", help="Cards: the column of names.")
@click.option("--number", metavar="COLUMN", help='Cards: the column of numbers, or "" for none.')
@click.option("--text", metavar="COLUMN", multiple=True, help="Cards: a column of text. May be repeated.")
@click.option("--roll", metavar="DICE", help='Charts: the dice, such as 2d6 or "d10 from 0".')
@click.option(
    "--columns", type=click.Choice(imports.COLUMN_KINDS), help="Charts: what the columns stand for."
)
@click.option(
    "--turned/--upright", default=None, help="Charts: the rolls run along the top, or down the side."
)
@click.option("--blank", metavar="TEXT", help="Charts: what an empty cell means.")
@click.option(
    "--answer",
    "answers",
    metavar="TABLE.OPTION=VALUE",
    multiple=True,
    help="One of those four for a single table of an aid or a book: weather.roll=2d6. May be repeated.",
)
@json_option
@content_option
def import_command(
    file: Path, game: str | None, into: Path | None, content: tuple[Path, ...], as_json: bool, **options: Any
) -> None:
    """Turn a rulebook, cards, a chart or a whole game into pack files. FILE may be - for pasted text."""
    answers = {name: value for name, _, value in (text.partition("=") for text in options.pop("answers"))}
    given = replace(imports.read_options({"answers": answers}), **options)
    if imports.is_game_file(file):
        with _refusals("file"):
            report = imports.unpack_game(file, given, game, into, content)
    elif game is None:
        raise click.MissingParameter(param_hint="'--game'", param_type="option")
    else:
        report = _import_file(file, game, into, content, given)
    if as_json:
        print_json(report)
    else:
        _print_report(report)


def _import_file(
    file: Path, game: str, into: Path | None, content: tuple[Path, ...], options: imports.Options
) -> imports.Report:
    is_pasted = str(file) == "-"
    with _refusals("game"):
        target = imports.find_game(game, into, content)
    if is_pasted and sys.stdin.isatty():
        click.echo("Paste the text, then press Ctrl+D on a new line (Windows: Ctrl+Z, Enter).", err=True)
    with _refusals("file"), _progress_bar() as progress:
        return imports.import_file(sys.stdin.buffer if is_pasted else file, target, options, progress)


@click.command("new")
@click.argument("game")
@into_option
@click.option("--title", help="The game's title. Default: made from its id.")
@json_option
def new_command(game: str, into: Path | None, title: str | None, as_json: bool) -> None:
    """Write a small working game, to edit into your own."""
    with _refusals("game"):
        target = imports.find_game(game, into)
        files = imports.new_game(target, title)
    folder = target.folder
    if as_json:
        print_json({"game": game, "folder": str(folder), "written": list(files)})
        return
    say(f"Wrote {', '.join(files)} in {folder}")
    say(f"Edit them, and see each change with: refapp serve{_content_argument(folder)}")


@contextmanager
def _refusals(field: str) -> Iterator[None]:
    try:
        yield
    except imports.ImportRefused as refusal:
        if click.get_current_context().meta.get(WANTS_JSON):
            print_json(refusal.reply(field))
        raise click.ClickException(f"{escape_controls(str(refusal))}\nNothing was written.") from refusal


@contextmanager
def _progress_bar() -> Iterator[imports.Progress]:
    if not sys.stderr.isatty():
        yield imports.ignore_progress
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Importing", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_report(report: imports.Report) -> None:
    for title, lines in (("Found", report["found"]), ("Worth a look", report["worth_a_look"])):
        if lines:
            heading(title)
        for line in "\n".join(lines).splitlines():
            say(line, indent=2)
    say()
    for verb, names in (("Wrote", report["written"]), ("Removed", report["removed"])):
        if names:
            listed = ", ".join(names) if len(names) < 4 else f"{len(names)} files"
            say(f"{verb} {listed} in {report['folder']}")
    content = _content_argument(Path(report["folder"]))
    if report["change"]:
        say(f"Wrong file? Run: refapp undo {report['game']} {report['change']}{content}")
    say(f"To use it, run: refapp serve{content}")


def _content_argument(game_folder: Path) -> str:
    """What a printed command needs in order to find the game."""
    if imports.is_among_own_games(game_folder):
        return ""
    return f" --content {shell_quote(str(game_folder.parent))}"
