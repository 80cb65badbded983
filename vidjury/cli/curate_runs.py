"""What the `curate` and `generate` commands share: a plan, a run, and an account of what became of things."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from accounts.errors import UserError
from vidjury.cli.output import Format, note, print_json, print_table
from vidjury.cli.project import start_in
from vidjury.cli.running import confirm_spending, drive_here, exit_for

if TYPE_CHECKING:
    from collections.abc import Callable

    from accounts.models import Project
    from curation.runs import Plan

Lmm = Annotated[
    str, typer.Option(help="PROVIDER:MODEL, or a judge's name, which brings its address and its price.")
]
Tasks = Annotated[list[str] | None, typer.Option("--task", help="Only this one. Repeat it for more.")]
Imported = Annotated[
    bool, typer.Option("--imported", help="Take in the catalog's tasks as candidates first.")
]
PlanOnly = Annotated[bool, typer.Option("--plan", help="Show the calls and their cost, and stop.")]
Retry = Annotated[bool, typer.Option("--retry-failed", help="Try again what failed before.")]
Resubmit = Annotated[
    bool, typer.Option("--resubmit", help="Send unconfirmed jobs again, and risk paying twice.")
]
Ratios = Annotated[list[str] | None, typer.Option("--aspect-ratio", help="To draw from [16:9, 9:16].")]
Resolutions = Annotated[list[str] | None, typer.Option("--resolution", help="To draw from [720p, 1080p].")]
Durations = Annotated[list[int] | None, typer.Option("--duration", help="Seconds, to draw from [5, 6, 8].")]
MOST_SHOWN = 20


def _plan_text(plan: "Plan") -> str:
    from judging.wording import dollars

    lines = [
        f"{each.title}, {each.model}: {each.calls:,} calls, {dollars(each.cost)}"
        + f"; {each.stored:,} are stored" * bool(each.stored)
        + f"; {each.failed:,} failed before" * bool(each.failed)
        for each in plan.lines
    ]
    total = f"In all: about {plan.calls:,} calls. Cost: {dollars(plan.cost)}"
    return "\n".join([*lines, *plan.notes, total if plan.calls else "No calls are needed."])


def _list(title: str, header: list[str], rows: list[list[object]]) -> None:
    if rows:
        more = f" (the first {MOST_SHOWN} of {len(rows):,})" * (len(rows) > MOST_SHOWN)
        print_table(title + more, header, rows[:MOST_SHOWN])


def show_status(
    project: "Project", format: Format, *, tasks: bool = True, clips: bool = True, **more: Any
) -> None:
    from curation.api.serializers import FunnelSerializer
    from curation.candidates import candidates_of
    from curation.funnel import overview

    found = FunnelSerializer(overview(project)).data
    if format is Format.JSON:
        return print_json({**found, **more})
    if tasks:
        columns = ["title", "seen", "dropped", "failed", "passed"]
        rows = [[*(each[name] for name in columns), ", ".join(each["models"])] for each in found["stages"]]
        _list("The funnel", ["step", *columns[1:], "by"], rows)
        failed = ((each.name, each.setback) for each in candidates_of(project).filter(standing="failed"))
        _list(
            "Failed", ["candidate", "step", "why"], [[name, by.step, by.reason] for name, by in failed if by]
        )
        print("Candidates: " + ", ".join(f"{count:,} {name}" for name, count in found["candidates"].items()))
    for title, part, columns in (
        ("Failed", "failures", ["subject", "step", "reason"]),
        ("Not generated", "not_generated", ["id", "subject", "generator", "sample", "failure"]),
        ("Excluded", "excluded" * clips, ["task", "model", "sample", "reason"]),
    ):
        _list(title, columns, [[each[name] for name in columns] for each in found.get(part, [])])
    if clips:
        print(f"Clips: {len(found['excluded']):,} excluded, {len(found['not_generated']):,} not generated")
    if any(each["unconfirmed"] for each in found["not_generated"]):
        note(
            "Look for the unconfirmed jobs on the service's dashboard. Give each that is there to "
            "`vidjury generate attach`, and run again with --resubmit for the rest."
        )
    return None


@dataclass(frozen=True, kw_only=True)
class Spending:
    """The options of every command that may cost money."""

    plan_only: bool
    budget: float | None
    concurrency: int
    retry_failed: bool
    yes: bool


def carry_out(
    recipe: str,
    project: str,
    format: Format,
    spending: Spending | None = None,
    *,
    imported: bool = False,
    **options: Any,
) -> None:
    """`options` are exactly those that the recipe reads. One that makes no calls has no `spending`."""
    opened = start_in(project)
    from curation.api.serializers import CurationPlanSerializer
    from curation.candidates import take_in
    from curation.runs import make_order, make_plan, start
    from curation.steps import RECIPES
    from judging.api.serializers import RunSerializer
    from judging.ledger.runs import Terms
    from judging.wording import dollars

    if astray := options.keys() ^ RECIPES[recipe].options:
        raise TypeError(f"The command and the recipe {recipe!r} differ in the options {sorted(astray)}")
    terms = Terms()
    if spending:
        terms = Terms(spending.budget, spending.concurrency, retry_failed=spending.retry_failed)
    order = make_order(opened, recipe, **options)
    if imported:
        note(f"Tasks taken in: {take_in(opened, order.tasks()):,}. To apply the results, accept them.")
    plan = make_plan(order, terms)
    if spending and spending.plan_only:
        return (
            print_json(CurationPlanSerializer(plan).data)
            if format is Format.JSON
            else print(_plan_text(plan))
        )
    if plan.lines or plan.notes:
        note(_plan_text(plan))
    if plan.calls and plan.cost != 0:
        confirm_spending(bool(spending and spending.yes))
    uninterrupted = drive_here(run := start(plan))
    clips = RECIPES[recipe].is_for_clips
    show_status(opened, format, tasks=not clips, clips=clips, run=RunSerializer(run).data)
    if run.answered or run.failed:
        note(f"Calls: {run.answered:,} answered, {run.failed:,} failed. Spent: {dollars(run.spent)}")
    return exit_for(run, uninterrupted)


def write_new(path: Path, write: "Callable[[IO[bytes]], Any]") -> Any:
    if path.exists():
        raise UserError(f"{path} exists already, and an export never overwrites a file.")
    try:
        with path.open("xb") as target:
            return write(target)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
