"""`vidjury import votes|verdicts|scores|reference`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from vidjury.cli.mapping import ColumnOption, LabelOption, column_pairs, label_pairs
from vidjury.cli.output import Format, FormatOption, note, print_result
from vidjury.cli.project import ProjectName, start_in

commands = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx, JSON, JSON Lines or Parquet.")]
Name = Annotated[str, typer.Option("--as", metavar="NAME", help="What to call it in the project.")]
BothOrders = Annotated[bool, typer.Option("--both-orders", help="Each pair has a row for each order.")]


@commands.command()
def votes(
    project: ProjectName,
    file: File,
    name: Name,
    column: ColumnOption = None,
    label: LabelOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Make a closed study from a file of people's votes."""
    _import("votes", project, file, name, format, column, label)


@commands.command()
def verdicts(
    project: ProjectName,
    file: File,
    name: Name,
    both_orders: BothOrders = False,
    column: ColumnOption = None,
    label: LabelOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Make a judge from a file of verdicts, or from a folder of RAVEN's.

    A file that names several judges makes one for each, called NAME/JUDGE.
    """
    _import("verdicts", project, file, name, format, column, label, both_orders)


@commands.command()
def scores(
    project: ProjectName,
    file: File,
    name: Name,
    ratings: Annotated[
        bool, typer.Option("--ratings", help="They rate aspects from 0 to 1: keep the scale, as UVE does.")
    ] = False,
    column: ColumnOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Make a judge from a file of scores for single clips."""
    _import("scores", project, file, name, format, column, ratings=ratings)


@commands.command()
def reference(
    project: ProjectName,
    file: File,
    name: Name,
    column: ColumnOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Add a ranking made elsewhere, to compare the project's with."""
    _import("reference", project, file, name, format, column)


def _import(
    kind: str,
    project_name: str,
    file: Path,
    name: str,
    format: Format,
    columns: list[str] | None,
    labels: list[str] | None = None,
    both_orders: bool = False,
    ratings: bool = False,
) -> None:
    project = start_in(project_name)
    from vidjury.uploads.importing import Kind, Upload, import_table

    upload = Upload(Kind(kind), file, name, column_pairs(columns), label_pairs(labels), both_orders, ratings)
    receipt = import_table(project, upload)
    for text in receipt.notes:
        note(text)
    print_result(format, asdict(receipt), receipt.summary)
