"""What commands print: the result on standard output, progress and notes on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="`json` prints one JSON document.")]


# A name in someone's file must not be able to recolour or rewrite the terminal.
CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def _printable(text: object) -> str:
    return str(text).replace("\r\n", "\n").translate(CONTROLS)


def note(text: str) -> None:
    print(_printable(text), file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False), flush=True)


def print_result(format: Format, document: object, text: str) -> None:
    if format is Format.JSON:
        print_json(document)
    else:
        print(_printable(text), flush=True)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(_printable(name), overflow="fold") for name in header)
    table = Table(*columns, title=_printable(title), title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_printable, row))
    # Users' names may hold brackets and colons, and a pipe has no width to fold them into.
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 400).print(
        table
    )


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A progress bar, moved by calling the yielded function with (done, total)."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        line = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(line, completed=done, total=total)
