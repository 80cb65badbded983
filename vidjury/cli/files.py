"""Commands that work on files alone, with no database and no Django start-up."""

from pathlib import Path
from typing import Annotated

import typer

import vidjury
from ranking.methods import Bootstrap, Method
from vidjury.cli.mapping import ColumnOption, LabelOption, column_pairs, label_pairs
from vidjury.cli.output import Format, FormatOption, note
from vidjury.cli.render import show_agreement, show_judges, show_leaderboard

commands = typer.Typer()

VotesArgument = Annotated[Path, typer.Argument(help="A table with `model_a`, `model_b` and `winner`.")]
MethodOption = Annotated[
    Method, typer.Option(help="The estimator. `paper` is `raven` for judges and `consensus` for people.")
]
BootstrapOption = Annotated[
    Bootstrap, typer.Option(help="What the intervals treat as the sample. `pairs` replicates the paper.")
]
BothOrdersOption = Annotated[
    bool, typer.Option("--both-orders", help="Judges saw each pair in both orders, and each order is a row.")
]
AspectOption = Annotated[str | None, typer.Option(help="Use only the votes on this aspect.")]


@commands.command()
def rank(
    file: VotesArgument,
    both_orders: BothOrdersOption = False,
    method: MethodOption = Method.POOLED,
    bootstrap: BootstrapOption = Bootstrap.TASKS,
    aspect: AspectOption = None,
    raters: Annotated[
        list[str] | None,
        typer.Option(
            "--judge", "--annotator", metavar="NAME", help="Use only this one's votes. Repeat for more."
        ),
    ] = None,
    column: ColumnOption = None,
    label: LabelOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Rank the models in a file of votes or verdicts."""
    board = vidjury.rank(
        file,
        method=method,
        both_orders=both_orders,
        bootstrap=bootstrap,
        aspect=aspect,
        raters=raters,
        columns=column_pairs(column),
        labels=label_pairs(label),
    )
    show_leaderboard(board, format)


@commands.command()
def agreement(
    file: VotesArgument,
    aspect: AspectOption = None,
    matrix: Annotated[
        Path | None, typer.Option(help="Also write the table behind α to this new CSV file.")
    ] = None,
    column: ColumnOption = None,
    label: LabelOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Measure how far the annotators in a file of votes agree."""
    columns, labels = column_pairs(column), label_pairs(label)
    result = vidjury.agreement(file, aspect=aspect, columns=columns, labels=labels)
    if matrix:
        from catalog.files.writing import write_csv

        table = write_csv(*vidjury.alpha_matrix(file, aspect=aspect, columns=columns, labels=labels))
        with matrix.open("x", encoding="utf-8", newline="") as output:
            output.write(table)
        note(f"Wrote {matrix}.")
    show_agreement(result, format)


@commands.command()
def compare(
    human_file: VotesArgument,
    judge_files: Annotated[
        list[Path],
        typer.Argument(help="Verdicts, with one judge a file or a `judge` column, or clips' scores."),
    ],
    both_orders: BothOrdersOption = False,
    method: MethodOption = Method.POOLED,
    aspect: AspectOption = None,
    column: ColumnOption = None,
    label: LabelOption = None,
    judge_column: Annotated[
        list[str] | None,
        typer.Option(metavar="OURS=YOURS", help="In place of --column, for the judges' files."),
    ] = None,
    judge_label: Annotated[
        list[str] | None,
        typer.Option(metavar="YOURS=OURS", help="In place of --label, for the judges' files."),
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Rank judges by how well they agree with human votes."""
    board = vidjury.compare(
        human_file,
        *judge_files,
        method=method,
        both_orders=both_orders,
        aspect=aspect,
        columns=column_pairs(column),
        labels=label_pairs(label),
        judge_columns=column_pairs(judge_column),
        judge_labels=label_pairs(judge_label),
    )
    show_judges(board, format)
