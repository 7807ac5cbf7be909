"""The `refapp` command. A subcommand's module is imported only when it is called, for a quick start."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from refapp.cli.terminal import escape_controls, print_json
from refapp.errors import BadInput, one_of

COMMANDS = {  # each name's module and function
    "serve": "serve:serve",
    "search": "search:search",
    "show": "search:show",
    "games": "search:games",
    "calc": "calc:calc",
    "odds": "calc:odds",
    "turn": "turn:turn",
    "effects": "turn:effects",
    "play": "play:play",
    "export": "export:export",
    "check": "check:check",
    "new": "imports:new_command",
    "import": "imports:import_command",
    "changes": "changes:changes",
    "undo": "changes:undo",
    "pack": "export:pack",
}
WANTS_JSON = "refapp.json"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(escape_controls(f'There is no command "{cmd_name}". {one_of(cmd_name, COMMANDS)}'))
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"refapp.cli.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Reports a refusal or an I/O error as a message, never as a traceback."""
        try:
            return super().invoke(ctx)
        except BadInput as refusal:
            if ctx.meta.get(WANTS_JSON):
                print_json(refusal.reply())
            lines = [f"{field}: {why}" for field, why in refusal.errors.items()]
            raise click.ClickException(escape_controls("\n".join(lines))) from refusal
        except BrokenPipeError:
            raise  # `| head`: click ends quietly
        except OSError as failure:
            where = f"{failure.filename}: " if failure.filename else ""
            raise click.ClickException(escape_controls(f"{where}{failure.strerror or failure}")) from failure


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="refapp")
def main() -> None:
    """The reference that board wargamers keep beside the map."""


def start() -> None:
    """The console entry point: tunes the process for a quick start, then runs `main`."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start an unused thread for each core
    gc.set_threshold(50_000)  # start-up makes many objects but no garbage
    atexit.register(gc.freeze)  # nor need they be searched for any on the way out
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows a pipe's encoding lacks a chart's "≥"
        sys.stdout.reconfigure(errors="backslashreplace")
    main(prog_name="refapp", windows_expand_args=False)  # or `--cors "*"` would become a list of files
