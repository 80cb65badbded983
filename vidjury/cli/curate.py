"""`vidjury curate`: the steps that write and filter tasks, and that check and choose clips."""

from pathlib import Path
from typing import Annotated

import typer

from vidjury.cli import curate_review, generate
from vidjury.cli import curate_runs as shared
from vidjury.cli.output import Format, FormatOption, print_result
from vidjury.cli.project import ProjectName, start_in
from vidjury.cli.running import Budget, Concurrency, Yes

group = typer.Typer(help="Write, filter and review a benchmark's tasks.", no_args_is_help=True)
commands = typer.Typer()
commands.add_typer(group, name="curate")
commands.add_typer(generate.group, name="generate")
Reasoning = Annotated[float, typer.Option(help="The share of reasoning tasks.")]
SINGLE_STEPS = {
    "levels": "Label tasks that have no levels, and drop S0 and S1-D0.",
    "enrich": "Add checkable details to the prompts of tasks that have no clips.",
    "describe": "Write prompts for tasks that have only reference frames.",
    "giveaway": "Drop reasoning tasks whose prompt tells the answer.",
    "rubrics": "Write rubrics for tasks that have none.",
    "safety": "Drop tasks with harmful or protected content.",
}


@group.command()
def write(
    project: ProjectName,
    lmm: shared.Lmm,
    theme: str = "",
    count: Annotated[
        int, typer.Option(help="The size of the theme's pool. The level filter keeps half.")
    ] = 60,
    reasoning: Reasoning = 0.2,
    plan: shared.PlanOnly = False,
    budget: Budget = None,
    concurrency: Concurrency = 8,
    retry_failed: shared.Retry = False,
    yes: Yes = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Write text-to-video tasks, filter and enrich them, and give them rubrics."""
    spending = shared.Spending(
        plan_only=plan, budget=budget, concurrency=concurrency, retry_failed=retry_failed, yes=yes
    )
    shared.carry_out(
        "write", project, format, spending, lmm=lmm, theme=theme, count=count, reasoning=reasoning
    )


@group.command()
def source(
    project: ProjectName,
    videos: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, metavar="VIDEO...")],
    origin: Annotated[str, typer.Option(help="Their maker or their address.")],
    licence: Annotated[str, typer.Option("--licence", "--license")],
    format: FormatOption = Format.TEXT,
) -> None:
    """Add videos to mine."""
    opened = start_in(project)
    from curation.api.serializers import SourceSerializer
    from curation.sources import add_source

    added = [add_source(opened, path, path.name, origin, licence) for path in videos]
    text = "\n".join(f"Added {each.name}, {each.duration:,.0f} s." for each in added)
    print_result(format, {"sources": SourceSerializer(added, many=True).data}, text)


@group.command()
def mine(
    project: ProjectName,
    lmm: shared.Lmm,
    type: Annotated[str, typer.Option(help="kft or flt. By default, each in turn.")] = "",
    reasoning: Reasoning = 0.2,
    plan: shared.PlanOnly = False,
    budget: Budget = None,
    concurrency: Concurrency = 8,
    retry_failed: shared.Retry = False,
    yes: Yes = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Cut image-to-video tasks from the source videos."""
    spending = shared.Spending(
        plan_only=plan, budget=budget, concurrency=concurrency, retry_failed=retry_failed, yes=yes
    )
    shared.carry_out("mine", project, format, spending, lmm=lmm, type=type, reasoning=reasoning)


def _add_step(recipe: str) -> None:
    @group.command(recipe, help=SINGLE_STEPS[recipe])
    def command(
        project: ProjectName,
        lmm: shared.Lmm = "",
        imported: shared.Imported = False,
        tasks: shared.Tasks = None,
        plan: shared.PlanOnly = False,
        budget: Budget = None,
        concurrency: Concurrency = 8,
        retry_failed: shared.Retry = False,
        yes: Yes = False,
        format: FormatOption = Format.TEXT,
    ) -> None:
        spending = shared.Spending(
            plan_only=plan, budget=budget, concurrency=concurrency, retry_failed=retry_failed, yes=yes
        )
        shared.carry_out(recipe, project, format, spending, imported=imported, lmm=lmm, tasks=tasks)


for _recipe in SINGLE_STEPS:
    _add_step(_recipe)


@group.command()
def duplicates(
    project: ProjectName,
    imported: shared.Imported = False,
    tasks: shared.Tasks = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Drop prompts that repeat another. It needs no LMM."""
    shared.carry_out("duplicates", project, format, imported=imported, tasks=tasks)


@group.command()
def solver(
    project: ProjectName,
    lmm: shared.Lmm,
    strong: Annotated[str, typer.Option(help="openrouter:VENDOR/MODEL, or a name from generators.toml.")],
    weak: Annotated[str, typer.Option()],
    imported: shared.Imported = False,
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
    """Keep the tasks that a strong generator can do and a weak one cannot."""
    spending = shared.Spending(
        plan_only=plan, budget=budget, concurrency=concurrency, retry_failed=retry_failed, yes=yes
    )
    shared.carry_out(
        "solver",
        project,
        format,
        spending,
        imported=imported,
        lmm=lmm,
        strong=strong,
        weak=weak,
        tasks=tasks,
        aspect_ratios=aspect_ratios,
        resolutions=resolutions,
        durations=durations,
        resubmit=resubmit,
    )


@group.command()
def check(project: ProjectName, tasks: shared.Tasks = None, format: FormatOption = Format.TEXT) -> None:
    """Exclude clips that do not match their reference frames. It needs no LMM."""
    shared.carry_out("check", project, format, tasks=tasks)


@group.command()
def best(
    project: ProjectName,
    lmm: shared.Lmm,
    tasks: shared.Tasks = None,
    plan: shared.PlanOnly = False,
    budget: Budget = None,
    concurrency: Concurrency = 8,
    retry_failed: shared.Retry = False,
    yes: Yes = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Keep the best of each model's samples, for studies and judges whose sampling is `best`."""
    spending = shared.Spending(
        plan_only=plan, budget=budget, concurrency=concurrency, retry_failed=retry_failed, yes=yes
    )
    shared.carry_out("best", project, format, spending, lmm=lmm, tasks=tasks)


group.add_typer(curate_review.commands)
