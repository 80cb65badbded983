"""The `vidjury` command. Its modules import their work inside each command, so `--help` is instant."""

import atexit
import gc
import os
import sys

import typer

from vidjury.cli import aspects, backup, curate, files, imports, judge, results, server, simulate, study
from vidjury.cli.output import note
from vidjury.failures import explain

app = typer.Typer(
    help="Rank AI video generators by blind expert votes and LMM judges.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (server, imports, aspects, study, judge, results, curate, files, simulate, backup):
    app.add_typer(module.commands)


def _describe(error: Exception) -> str:
    if failure := explain(error):
        return failure.message
    if isinstance(error, OSError):
        return str(error)
    # Each database driver has its own class of this name, and importing them here would slow `--help`.
    if type(error).__name__ == "OperationalError":
        return f"The database cannot be used: {error}"
    return f"Unexpected {type(error).__name__}: {error}. Set VIDJURY_DEBUG=1 to see where."


def main() -> None:
    atexit.register(gc.freeze)  # Python would otherwise search every library for garbage as it exits.
    try:
        app(prog_name="vidjury")
    except Exception as error:
        if os.environ.get("VIDJURY_DEBUG") == "1":
            raise
        note(f"Error: {_describe(error)}")
        sys.exit(1)
