"""Options for every command that reads a table whose columns or labels are not the usual ones."""

from typing import Annotated

import typer

from catalog.files.mapping import column_pairs, label_pairs

__all__ = ["ColumnOption", "LabelOption", "column_pairs", "label_pairs"]

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="OURS=YOURS",
        help="Which of the file's columns holds what, as in model_a=system_1. `task=` ignores one.",
    ),
]
LabelOption = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="YOURS=OURS",
        help="What a winner label means, as in 1=model_a. `*=unanswered` covers all unknown ones.",
    ),
]
