import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from accounts.errors import UserError
from accounts.names import clean_name
from catalog.files.layouts.terms import Answer, Choices, Layout, Question
from vidjury.cli import import_tables
from vidjury.cli.import_report import show_import
from vidjury.cli.mapping import ColumnOption, column_pairs
from vidjury.cli.output import Format, FormatOption, note, print_json, progress
from vidjury.cli.project import ProjectName, start_in
from vidjury.startup import start

commands = typer.Typer()
group = typer.Typer(help="Bring clips, prompts, votes and scores into a project.", no_args_is_help=True)
commands.add_typer(group, name="import")
group.add_typer(import_tables.commands)


def _answered(question: Question, choices: Choices) -> Choices:
    if not sys.stdin.isatty():
        raise question
    note(question.text)
    for answer, meaning in question.answers.items():
        note(f"  {answer}: {meaning}")
    typed = ""
    while not typed or (question.answers and typed not in question.answers):
        typed = typer.prompt(" or ".join(question.answers) or "Name", err=True).strip()
    return replace(choices, **{question.option: typed})  # type: ignore[arg-type]


@group.command()
def clips(
    project: ProjectName,
    source: Annotated[Path, typer.Argument(metavar="DIR", help="A folder or a zip of generated videos.")],
    prompts: Annotated[
        list[Path] | None, typer.Option(help="A table or list of prompts, or a folder of them. Repeatable.")
    ] = None,
    layout: Annotated[Layout | None, typer.Option(help="Which part of a path is the model.")] = None,
    pattern: Annotated[str, typer.Option(help="Any other layout, as in '{task}/{model}_{sample}.mp4'.")] = "",
    model: Annotated[str, typer.Option(help="The one model that made every clip in DIR.")] = "",
    index_base: Annotated[
        int | None, typer.Option(min=0, max=1, help="The number in the name of the first prompt's file.")
    ] = None,
    samples: Annotated[
        Answer | None, typer.Option(help="With no prompts: whether a name's last number counts samples.")
    ] = None,
    manifest: Annotated[Path | None, typer.Option(help="A table of video_path, model and task.")] = None,
    column: ColumnOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what matches, and write nothing.")] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Import generated videos and their prompts, and make every clip playable."""
    start()
    from accounts.models import Project
    from catalog.importing.folders import open_source, picture_beside, prompt_tables
    from catalog.importing.outcomes import describe
    from catalog.importing.plans import make_plan, pictures_among
    from catalog.importing.running import run_import

    # A project is made only when something goes into it. No row has the id 0.
    target = Project.objects.filter(name=clean_name(project, "project")).first() or Project(pk=0)
    choices = Choices(
        layout or "", pattern, model, "" if index_base is None else str(index_base), samples or ""
    )
    with open_source(source) as files:
        tables = prompt_tables(prompts or [], files)
        if tables and not prompts:
            note(f"Prompts are read from {', '.join(list(tables)[:5])}.")
        on_disk = prompts or source.is_dir()
        find = (
            (lambda name, written: picture_beside(tables[name], written))
            if on_disk
            else pictures_among(files)
        )
        listing = (str(manifest), manifest) if manifest else None
        while True:
            try:
                plan = make_plan(
                    target, files, choices, tables, find, manifest=listing, columns=column_pairs(column)
                )
                break
            except Question as question:
                choices = _answered(question, choices)
        outcome = None
        if not dry_run and not plan.is_futile:
            target = start_in(project)
            with progress("Importing") as advance:
                outcome = run_import(target, plan, advance)
    report = describe(target, plan, outcome)
    print_json(report) if format is Format.JSON else show_import(report)
    if plan.is_futile:
        raise UserError(f"No file in {source} was matched to a task. Check the prompts, or give a --pattern.")
    if outcome and outcome.unreadable and len(outcome.unreadable) == len(plan.matching.matches):
        raise UserError(f"No clip in {source} could be read.")
