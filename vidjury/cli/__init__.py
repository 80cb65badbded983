"""The `vidjury` command. Its modules import their work inside each command, so `--help` is instant."""

import sys

import typer

from accounts.errors import UserError
from ranking.errors import RankingError
from vidjury.cli import curate, files, imports, judge, results, server, simulate, study
from vidjury.cli.output import note

app = typer.Typer(
    help="Rank AI video generators by blind expert votes and LMM judges.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (server, imports, study, judge, results, curate, files, simulate):
    app.add_typer(module.commands)


def main() -> None:
    try:
        app(prog_name="vidjury")
    except (UserError, RankingError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
