"""A command for each result, and one for the whole report."""

from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reports.items import ITEMS, WHOLE_REPORT, Item
from reports.options import HELP, REPEATED, Options
from vidjury.cli.output import Format, FormatOption, note, print_json, print_result, print_table, progress
from vidjury.cli.project import ProjectName, start_in

if TYPE_CHECKING:
    from reports.document import Document

commands = typer.Typer()
results = typer.Typer(help="Show any of the tables that the report holds.", no_args_is_help=True)
commands.add_typer(results, name="results")


def _with_options(names: tuple[str, ...]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Shows Typer a command's `**options` as these fields of `Options`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        *parameters, _ = Signature.from_callable(command).parameters.values()
        for option in (option for option in fields(Options) if option.name in names):
            kind, default = (list[str], []) if option.name in REPEATED else (option.type, option.default)
            typed = Annotated[kind, typer.Option(help=HELP[option.name], show_default=False)]  # type: ignore[valid-type]
            parameters.append(
                Parameter(option.name, Parameter.KEYWORD_ONLY, default=default, annotation=typed)
            )
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command

    return decorate


def _print(document: "Document") -> None:
    from reports.document import Table, Text

    print(f"{document.title}\n{document.summary}\n")
    for fact in document.facts:
        print(f"{fact.label}: {fact.cell.text(fact.kind)}")
    for block in document.blocks:
        if isinstance(block, Text):
            print(f"\n{block.title}\n{block.text}")
        elif isinstance(block, Table) and not block.download_only:
            block = block.without_blank_columns()
            print(flush=True)
            header = [f"{column.group}\n{column.label}".strip() for column in block.columns]
            print_table(
                block.title, header, ([c.text(column.kind) for column, c in row] for row in block.cells())
            )
            print(block.caption, flush=True)
    for text in document.notes:
        note(f"Note: {text}")


def _command(item: Item) -> Callable[..., None]:
    @_with_options(item.takes)
    def show(project: ProjectName, format: FormatOption = Format.TEXT, **options: Any) -> None:
        opened = start_in(project)
        from reports.data import ProjectData
        from reports.formats.data import document_json
        from reports.results import result

        document = result(ProjectData(opened), item, Options.of(options))
        if format is Format.JSON:
            print_json(document_json(document))
        else:
            _print(document)

    return show


for _item in ITEMS.values():
    results.command(_item.name, help=_item.help)(_command(_item))
for _item in (ITEMS["leaderboard"], ITEMS["judges"]):
    commands.command(_item.name, help=_item.help)(_command(_item))


@commands.command()
@_with_options(WHOLE_REPORT)
def report(
    project: ProjectName,
    out: Annotated[Path, typer.Option(help="A new or empty folder, or an earlier report to replace.")],
    format: FormatOption = Format.TEXT,
    **options: Any,
) -> None:
    """Write every table and figure, and the votes, as a folder that opens offline."""
    opened = start_in(project)
    from reports.folder.writing import write_report

    with progress("Writing the report") as advance:
        files = write_report(opened, out, Options.of(options), advance)
    index = (out / "index.html").resolve()
    print_result(format, {"index": str(index), "files": files}, f"Wrote {len(files):,} files. Open {index}")
