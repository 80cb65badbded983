"""`vidjury aspect`: what studies and judges can be asked about."""

from typing import Annotated

import typer

from vidjury.cli.output import Format, FormatOption, print_json, print_result, print_table
from vidjury.cli.project import ProjectName, start_in

commands = typer.Typer()
group = typer.Typer(
    help="List the aspects that people and judges can be asked, and write more.", no_args_is_help=True
)
commands.add_typer(group, name="aspect")


@group.command("list")
def list_aspects(project: ProjectName, format: FormatOption = Format.TEXT) -> None:
    """List the built-in aspects and the project's own."""
    opened = start_in(project)
    from catalog.api.aspects import AspectSerializer
    from catalog.aspects.finding import guidelines_of

    aspects = list(guidelines_of(opened).values())
    if format is Format.JSON:
        return print_json({"aspects": [AspectSerializer(each).data for each in aspects]})
    rows = [(each.key, "amount" if each.amount else "quality", each.question) for each in aspects]
    return print_table("Aspects", ["Aspect", "Measures", "Question"], rows)


@group.command()
def save(
    project: ProjectName,
    name: Annotated[str, typer.Argument(metavar="ASPECT")],
    description: Annotated[str | None, typer.Option(help="What to look at, and what is a fault.")] = None,
    question: Annotated[str | None, typer.Option(help="About one video, worded so that yes is good.")] = None,
    reads_prompt: Annotated[bool | None, typer.Option(help="Show judges the task's prompt.")] = None,
    good_bad: Annotated[bool | None, typer.Option(help="In the mode per-aspect, use good and bad.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Add an aspect, or make a new version of one."""
    opened = start_in(project)
    from catalog.api.aspects import AspectSerializer
    from catalog.aspects.writing import save_aspect

    saved = save_aspect(
        opened, name, description=description, question=question, reads_prompt=reads_prompt, good_bad=good_bad
    )
    print_result(format, AspectSerializer(saved).data, f"Saved. Ask about it with --aspect {saved.key}.")
