"""A command for each result."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import typer

from reports.items import ITEMS, Item
from reports.options import Options
from vidjury.cli import sharing
from vidjury.cli.output import Format, FormatOption, note, print_json, print_table
from vidjury.cli.project import ProjectName, start_in
from vidjury.cli.result_options import with_options
from vidjury.cli.study import exports

if TYPE_CHECKING:
    from reports.document import Document

commands = typer.Typer()
results = typer.Typer(help="Show any of the tables that the report holds.", no_args_is_help=True)
commands.add_typer(results, name="results")
commands.add_typer(sharing.commands)


@exports.command()
@with_options(tuple(name for name in ITEMS["ratings"].takes if name != "page"))
def ratings(project: ProjectName, format: FormatOption = Format.TEXT, **options: Any) -> None:
    """Write a judge's ratings on one aspect as a scores file, sorted and filtered."""
    opened = start_in(project)
    from reports.data import NothingToShow, ProjectData
    from reports.formats.data import table_csv
    from reports.results import result

    document = result(ProjectData(opened), ITEMS["ratings"], Options.of(options))
    if not document.tables:
        raise NothingToShow(f"No clip has such a rating: {document.summary}")
    table = document.tables[-1]
    if format is Format.JSON:
        keys = [column.key for column in table.columns]
        print_json({"ratings": [dict(zip(keys, row, strict=True)) for row in table.rows]})
    else:
        sys.stdout.buffer.write(table_csv(table, document).encode())


def print_document(document: "Document", format: Format) -> None:
    from reports.document import Table, Text
    from reports.formats.data import document_json

    if format is Format.JSON:
        print_json(document_json(document))
        return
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
    @with_options(item.takes)
    def show(project: ProjectName, format: FormatOption = Format.TEXT, **options: Any) -> None:
        opened = start_in(project)
        from reports.data import ProjectData
        from reports.results import result

        print_document(result(ProjectData(opened), item, Options.of(options)), format)

    return show


for _item in ITEMS.values():
    results.command(_item.name, help=_item.help)(_command(_item))
for _item in (ITEMS["leaderboard"], ITEMS["judges"]):
    commands.command(_item.name, help=_item.help)(_command(_item))
