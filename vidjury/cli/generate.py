"""`vidjury generate`: making the clips."""

from pathlib import Path
from typing import Annotated

import typer

from accounts.errors import UserError
from vidjury.cli import curate_runs as shared
from vidjury.cli.output import Format, FormatOption, print_result
from vidjury.cli.project import ProjectName, start_in
from vidjury.cli.running import Budget, Concurrency, Yes

group = typer.Typer(help="Make the clips for a project's tasks.", no_args_is_help=True)


@group.command()
def run(
    project: ProjectName,
    models: Annotated[
        list[str], typer.Option("--model", help="openrouter:VENDOR/MODEL, or a name from generators.toml.")
    ],
    samples: Annotated[int, typer.Option(help="Of each task, by each model.")] = 3,
    tasks: shared.Tasks = None,
    aspect_ratios: shared.Ratios = None,
    resolutions: shared.Resolutions = None,
    durations: shared.Durations = None,
    resubmit: shared.Resubmit = False,
    plan: shared.PlanOnly = False,
    budget: Budget = None,
    concurrency: Concurrency = 8,
    retry_failed: shared.Retry = False,
    yes: Yes = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Generate the samples that are missing, and check them against their reference frames."""
    spending = shared.Spending(
        plan_only=plan, budget=budget, concurrency=concurrency, retry_failed=retry_failed, yes=yes
    )
    shared.carry_out(
        "generate",
        project,
        format,
        spending,
        models=models,
        samples=samples,
        tasks=tasks,
        aspect_ratios=aspect_ratios,
        resolutions=resolutions,
        durations=durations,
        resubmit=resubmit,
    )


@group.command()
def export(
    project: ProjectName,
    file: Annotated[Path, typer.Argument(help="The zip to write.")],
    tasks: shared.Tasks = None,
    aspect_ratios: shared.Ratios = None,
    resolutions: shared.Resolutions = None,
    durations: shared.Durations = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Write the work list for any other generator. Bring its clips back with `vidjury import clips`."""
    opened = start_in(project)
    from curation.generation.worklist import write_worklist
    from curation.runs import make_order

    shapes = {"aspect_ratios": aspect_ratios, "resolutions": resolutions, "durations": durations}
    order = make_order(opened, "generate", None, tasks=tasks, **shapes)
    count = shared.write_new(file, lambda target: write_worklist(order, target))
    print_result(format, {"tasks": count}, f"Wrote {file}. Tasks: {count:,}.")


@group.command()
def attach(
    project: ProjectName,
    generation: Annotated[int, typer.Argument(help="Its id in `vidjury curate status`.")],
    job: Annotated[str, typer.Argument(help="The id on the service's dashboard.")],
    format: FormatOption = Format.TEXT,
) -> None:
    """Name the job behind an unconfirmed submission, so that the next run fetches it."""
    opened = start_in(project)
    from curation.generation import shots

    if not (found := opened.generations.filter(pk=generation).first()):
        raise UserError(f"The project has no generation {generation}.")
    shots.attach(found, job)
    print_result(format, {"generation": generation, "job": job}, "Run the same command again to fetch it.")
