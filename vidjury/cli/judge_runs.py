"""`vidjury judge plan`, `run`, and the commands for runs that are under way."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from accounts.errors import UserError
from vidjury.cli.goals import AimModelOption, AimOption, PrecisionOption, TopOption, read_goal
from vidjury.cli.output import Format, FormatOption, note, print_json, print_result, print_table
from vidjury.cli.project import ProjectName, start_in
from vidjury.cli.running import Budget, Concurrency, Yes, confirm_spending, drive_here, exit_for

if TYPE_CHECKING:
    from judging.models import Run
    from judging.plans import Plan

commands = typer.Typer()
MANY_CALLS = 2_000
RunId = Annotated[int, typer.Argument(metavar="RUN", help="Its number in `vidjury judge runs`.")]


def _ids(rows: Any, names: list[str] | None, kind: str) -> list[int] | None:
    from catalog.files.names import name_key
    from catalog.names import by_name

    known = by_name(rows) if names else {}
    if unknown := [name for name in names or [] if name_key(name) not in known]:
        raise UserError(f"The project has no {kind} named {unknown[0]!r}.")
    return [known[name_key(name)].pk for name in names] if names else None


def _plan_text(plan: "Plan") -> str:
    from judging.wording import dollars, duration

    lines = []
    for each in plan.judges:
        kept = f"{each.stored:,} are stored"
        kept += f", {each.failed:,} failed before (see --retry-failed)" * bool(each.failed)
        lines.append(f"{each.judge.name}: {each.calls:,} of {each.total:,} calls to make; {kept}")
        if each.calls:
            guess = " (assumed)" * (each.seconds is not None and not each.timed)
            tokens = f"{each.input_tokens:,} tokens in, {each.output_tokens:,} out; " * (
                not each.judge.is_baseline
            )
            lines.append(f"  {tokens}time: {duration(each.seconds)}{guess}")
            cost = f"{dollars(each.cost)} ({each.price_source})"
            if each.cost is None:
                cost = "unknown. Enter a price with `vidjury judge edit --price-input --price-output`."
            elif each.relies_on_cache:
                cost += f", or {dollars(each.cost_uncached)} if the provider's cache never hits"
            lines.append(f"  cost: {cost}")
        for choice in each.cheaper:
            lines.append(
                f"  with {choice.choice}: {choice.input_tokens:,} tokens in, cost {dollars(choice.cost)}"
            )
        lines += (f"  It {text}." for text in each.notes)
    if plan.spec["design"] == "full" and plan.calls > MANY_CALLS:
        lines.append("--design adaptive ranks the models with far fewer calls, and anchors adds new ones.")
    return "\n".join(
        [
            *lines,
            *plan.notes,
            f"In all: {'about ' * bool(plan.later_calls)}{plan.calls:,} calls. Cost: {dollars(plan.cost)}",
        ]
    )


def _show_run(run: "Run", format: Format) -> None:
    from judging.api.serializers import RunDetailSerializer
    from judging.wording import dollars, share

    document = RunDetailSerializer(run).data
    spent = dollars(run.spent) + f", and {run.unpriced:,} replies of unknown price" * bool(run.unpriced)
    lines = [
        f"Run {run.pk}: {run.get_state_display().lower()}. Spent {spent}.",
        f"{run.answered:,} calls answered, {run.failed:,} failed.",
    ]
    lines += [run.message] * (run.state == "finished" and bool(run.message))
    for each in document["judges"]:
        confident = f", {share(each['confident'])} of pairs confident" * bool(each["pairs"])
        lines.append(f"{each['judge']}: {each['answered']:,} answers, {each['failed']:,} failures{confident}")
        lines += [f"  It {each['warning']}."] * bool(each["warning"])
    if run.failed:
        lines += (
            f"{t['count']:,} attempts {t['result']}, such as: {t['latest'][:200]!r}"
            for t in document["troubles"]
        )
        lines.append("Failures are left out of results. --retry-failed asks them again.")
    print_result(format, document, "\n".join(lines))


def _plan_or_run(
    context: typer.Context,
    project: ProjectName,
    judge: Annotated[list[str], typer.Option(help="Repeat it for each judge.")],
    design: Annotated[str, typer.Option(help="full, anchors (to add models) or adaptive.")] = "full",
    anchors: Annotated[int, typer.Option(metavar="K", help="Anchors from each of the five tiers.")] = 1,
    aim: AimOption = None,
    top: TopOption = None,
    aim_model: AimModelOption = None,
    precision: PrecisionOption = None,
    task: Annotated[list[str] | None, typer.Option(help="Only this task. Can be repeated.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Only this video model. Can be repeated.")] = None,
    first_tasks: Annotated[int | None, typer.Option(metavar="N", help="Only the first N tasks.")] = None,
    concurrency: Concurrency = 8,
    budget: Budget = None,
    batch: Annotated[bool, typer.Option("--batch", help="Use batch APIs: cheaper, within a day.")] = False,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Ask failed calls again.")] = False,
    background: Annotated[
        bool, typer.Option("--background", help="Leave it to the server or workers.")
    ] = False,
    yes: Yes = False,
    format: FormatOption = Format.TEXT,
) -> None:
    opened = start_in(project)
    from judging.api.serializers import PlanSerializer
    from judging.designs import Scope
    from judging.finding import find_judge
    from judging.ledger.runs import Terms
    from judging.plans import make_plan
    from judging.runs import check_price, start_judging
    from judging.wording import dollars

    tasks, models = _ids(opened.tasks.all(), task, "task"), _ids(opened.video_models.all(), model, "model")
    scope, terms = (
        Scope(design, tasks, models, first_tasks, anchors, read_goal(opened, aim, top, aim_model, precision)),
        Terms(budget, concurrency, batch, retry_failed, background),
    )
    plan = make_plan(opened, [find_judge(opened, name) for name in judge], scope, terms)
    if context.info_name == "plan":
        return print_result(format, PlanSerializer(plan).data, _plan_text(plan))
    note(_plan_text(plan))
    check_price(plan)
    confirm_spending(yes or plan.is_free)
    run = start_judging(plan)
    if run.spent:
        note(f"Taking up run {run.pk}, which has spent {dollars(run.spent)} so far.")
    uninterrupted = background or drive_here(run)
    _show_run(run, format)
    return exit_for(run, uninterrupted)


commands.command("plan", help="Show a run's calls, tokens, dollars and time. Nothing is spent.")(_plan_or_run)
commands.command(
    "run", help="Judge pairs in both orders: by default, all. A stopped run goes on where it was."
)(_plan_or_run)


@commands.command()
def runs(project: ProjectName, format: FormatOption = Format.TEXT) -> None:
    """List a project's runs."""
    found = start_in(project).runs.defer("spec").order_by("pk")
    from judging.api.serializers import RunSerializer
    from judging.wording import dollars

    if format is Format.JSON:
        return print_json({"runs": RunSerializer(found, many=True).data})
    rows = [
        (r.pk, r.title, r.get_state_display(), r.planned, r.answered, r.failed, dollars(r.spent))
        for r in found
    ]
    return print_table("Runs", ["Run", "Of", "State", "Calls", "Answered", "Failed", "Spent"], rows)


def _find_run(project: str, run_id: int) -> "Run":
    if run := start_in(project).runs.filter(pk=run_id).first():
        return run
    raise UserError(f"The project has no run {run_id}.")


@commands.command()
def pause(project: ProjectName, run_id: RunId, format: FormatOption = Format.TEXT) -> None:
    """Pause a run on every worker."""
    run = _find_run(project, run_id)
    from judging.ledger.runs import pause_run

    pause_run(run)
    _show_run(run, format)


@commands.command()
def cancel(project: ProjectName, run_id: RunId, format: FormatOption = Format.TEXT) -> None:
    """End a run and its batches. Its answers are kept."""
    run = _find_run(project, run_id)
    from judging.ledger.runs import cancel_run

    cancel_run(run)
    uninterrupted = not run.batch or drive_here(run)
    _show_run(run, format)
    exit_for(run, uninterrupted)
