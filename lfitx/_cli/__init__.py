"""The command line. Each command is a module with a function ``run``.

Command modules import the library inside ``run``, so that ``--help`` answers at once.
"""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from lfitx._cli import status, terminal
from lfitx._cli.command import guarded
from lfitx._version import __version__

COMMANDS = (
    "demo",
    "learn",
    "audit",
    "review",
    "repair",
    "balance",
    "predict",
    "explain",
    "check",
    "verify",
    "query",
    "export",
    "facts",
    "compare",
    "groups",
    "doctor",
)
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _show_version(asked: bool) -> None:
    if asked:
        terminal.say(f"lfitx {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn a table of decisions into a logic program, and see where the decisions are biased.

    The exit status is 0 for success, 1 if a check that you asked for failed, 2 if the input or an
    option was refused, 3 if a worker died or memory ran out, and 4 for a fault in lfitx itself.

    Example: lfitx demo
    """


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    """Assemble some commands."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        command = guarded(import_module(f"lfitx._cli.{name}"))
        # Left to itself, typer cuts a summary off at the end of the line.
        app.command(name, short_help=str(command.__doc__).partition("\n")[0])(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and exit with one of the statuses in :mod:`lfitx._cli.status`."""
    if arguments is None:
        _collect_seldom()
    # Only the list of commands, in the help or in an error, needs them all.
    first = sys.argv[1:2] if arguments is None else arguments[:1]
    names = [name for name in first if name in COMMANDS] or COMMANDS
    try:
        with status.reported(), status.tidy_on_sigterm(), terminal.attached():
            build_app(names)(arguments, prog_name="lfitx")
    except SystemExit as stop:
        # typer gives status 1 when the reader of --help leaves early.
        if stop.code == status.FAILED_CHECK and isinstance(stop.__context__, BrokenPipeError):
            sys.exit(0)
        raise


def _collect_seldom() -> None:
    """Spare a process that only runs this command most of Python's garbage collection.

    The libraries make many lasting objects as they load, which it would search many times
    over, and again on the way out.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
