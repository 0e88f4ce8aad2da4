"""The `manasci` command.

A *command* is a function that reads its options, calls one of the other packages, and prints. Its
*result* goes to standard output, as text or with --json as JSON. *Progress* and warnings go to
standard error.

`main` passes the command line to Typer, which calls the command. Each file here holds one command
or a few related ones, and `_output.py` has what they share. A command imports its heavy libraries
only when it runs, so that `manasci --help` is quick.
"""

import functools
import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from manasci._errors import AmbiguousInputError, InputError
from manasci._files import user_path
from manasci.cli import _advise, _cost, _course, _fetch, _homework, _puzzle, _solve, _study

__all__ = ["main"]


def _with_user_paths(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command, with `~` expanded in each of its arguments that is a path."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        paths = {name: user_path(path) for name, path in given.items() if isinstance(path, Path)}
        return command(**given | paths)

    return run


app = typer.Typer(
    help="A mage-duel puzzle and a course on why a model of the mechanism beats a black box.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _module in (_course, _fetch, _puzzle, _solve, _study, _homework, _advise):
    app.add_typer(_module.app)
app.add_typer(_cost.app, name="cost")
for _group in app.registered_groups:
    for _command in _group.typer_instance.registered_commands if _group.typer_instance else ():
        _command.callback = _command.callback and _with_user_paths(_command.callback)


def main(args: list[str] | None = None) -> None:
    """Run the command line, turning bad input into a short message and exit status 2.

    Args:
        args: The words after `manasci`. By default they come from `sys.argv`.
    """
    for stream in (sys.stdout, sys.stderr):
        # A cp1252 terminal cannot show every name that a user's file holds.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(args, prog_name="manasci", windows_expand_args=False)
    except AmbiguousInputError as error:
        command = ["manasci", *(sys.argv[1:] if args is None else args)]
        print(f"Error: {error.with_commands(command)}", file=sys.stderr)
        sys.exit(2)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
