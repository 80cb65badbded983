"""The whole report, a public leaderboard, and the names in outside rankings."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from accounts.errors import UserError
from reports.items import RANKED, WHOLE_REPORT
from reports.options import Options
from vidjury.cli.output import Format, FormatOption, print_json, print_result, print_table, progress
from vidjury.cli.project import ProjectName, start_in
from vidjury.cli.result_options import with_options

commands = typer.Typer()


@commands.command()
@with_options(WHOLE_REPORT)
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


@commands.command()
@with_options(RANKED)
def publish(
    project: ProjectName,
    title: Annotated[str, typer.Option(help="The public page's heading.")],
    format: FormatOption = Format.TEXT,
    **options: Any,
) -> None:
    """Freeze a leaderboard at a link that needs no account. Withdraw it under Results."""
    opened = start_in(project)
    from reports import publishing

    link = publishing.public_link(publishing.publish(opened, title, Options.of(options)))
    print_result(format, {"link": link}, link)


@commands.command()
def match(
    project: ProjectName,
    reference: Annotated[str, typer.Argument(help="The outside ranking.")],
    alias: Annotated[
        list[str] | None,
        typer.Option(metavar="THEIRS=OURS", help="Confirm a name. `THEIRS=` says that it is none of ours."),
    ] = None,
    suggested: Annotated[bool, typer.Option("--accept-suggested", help="Confirm every suggestion.")] = False,
    type: Annotated[str | None, typer.Option(help="The task type that it ranks; '' for all.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Show how an outside ranking's names match the project's models, and confirm those that differ."""
    opened = start_in(project)
    from reports import references
    from reports.data import named

    saved = {one.name: one for one in opened.references.all()}
    chosen = saved[named(reference, list(saved), "outside ranking")]
    aliases: dict[str, str | None] = {}
    for text in alias or ():
        theirs, equals, ours = text.partition("=")
        if not equals:
            raise UserError(f"An alias reads THEIRS=OURS, not {text!r}.")
        aliases[named(theirs, [entry["model"] for entry in chosen.entries], "entry")] = ours.strip() or None
    if suggested:
        aliases = {
            entry.name: entry.suggested for entry in references.review(chosen) if entry.suggested
        } | aliases
    references.save_aliases(opened, aliases)
    if type is not None:
        references.set_task_type(chosen, type)
    entries = references.review(chosen)
    if format is Format.JSON:
        print_json({"entries": list(map(asdict, entries))})
    else:
        rows = ([f"{e.rank:g}", e.name, e.model or "", e.suggested or ""] for e in entries)
        print_table(chosen.name, ["Rank", "Their name", "Our model", "Suggested"], rows)
