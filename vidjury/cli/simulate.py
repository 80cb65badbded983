"""`vidjury simulate`: the planner, with no database."""

from pathlib import Path
from typing import Annotated

import typer

from accounts.errors import UserError
from ranking.design.scenario import Scenario
from vidjury.cli.files import AspectOption
from vidjury.cli.mapping import ColumnOption, LabelOption, column_pairs, label_pairs
from vidjury.cli.output import Format, FormatOption
from vidjury.cli.results import print_document

commands = typer.Typer()


@commands.command()
def simulate(
    models: Annotated[int | None, typer.Option(help="Default: the pilot's, or 20.")] = None,
    tasks: int = Scenario.tasks,
    annotators: int = Scenario.annotators,
    judges: int = Scenario.judges,
    seconds: Annotated[float, typer.Option(help="For one vote.")] = Scenario.seconds,
    hourly_rate: Annotated[float, typer.Option(metavar="USD", help="Of an expert.")] = Scenario.hourly_rate,
    call_price: Annotated[
        float, typer.Option(metavar="USD", help="Of a judge's call.")
    ] = Scenario.call_price,
    pilot: Annotated[Path | None, typer.Option(metavar="FILE", help="Votes that show the spreads.")] = None,
    aspect: AspectOption = None,
    column: ColumnOption = None,
    label: LabelOption = None,
    plot: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the figures here.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Forecast each protocol's precision against votes, expert-hours, calls and dollars."""
    from catalog.files.comparisons import to_comparisons
    from catalog.files.votes import read_votes
    from ranking.aspects import aspect_rows
    from ranking.design.rehearsal import spreads_of
    from reports.formats.files import block_file, formats_of
    from reports.planning import plan_document

    spreads, usual = None, Scenario.models
    if pilot:
        votes = to_comparisons(read_votes(pilot, columns=column_pairs(column), labels=label_pairs(label)))
        votes = votes.select(aspect_rows(votes, aspect)[0])
        spreads, usual = spreads_of(votes), len(votes.models)
    numbers = tasks, annotators, judges, seconds, hourly_rate, call_price
    document = plan_document(Scenario(usual if models is None else models, *numbers), spreads)
    if plot:
        try:
            plot.mkdir(parents=True, exist_ok=True)
            for figure in document.figures:
                for suffix in formats_of(figure):
                    stem = f"planner-{figure.name}"
                    (plot / f"{stem}.{suffix}").write_bytes(block_file(document, figure, suffix, stem))
        except OSError as error:
            raise UserError(f"The figures cannot be written to {plot}: {error.strerror}.") from None
    print_document(document, format)
