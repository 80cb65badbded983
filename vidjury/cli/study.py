"""Human studies, and the export of their votes."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from accounts.errors import UserError
from ranking.design.goal import Goal
from vidjury.cli.goals import AimModelOption, AimOption, PrecisionOption, TopOption, read_goal
from vidjury.cli.output import Format, FormatOption, note, print_json, print_result, print_table
from vidjury.cli.project import ProjectName, start_in

if TYPE_CHECKING:
    from annotation.models import Study

commands = typer.Typer()
studies = typer.Typer(help="Run a study in which people vote on blind pairs.", no_args_is_help=True)
exports = typer.Typer(help="Write a project's data to standard output.", no_args_is_help=True)
commands.add_typer(studies, name="study")
commands.add_typer(exports, name="export")

StudyName = Annotated[str, typer.Argument(metavar="STUDY")]
AnnotatorName = Annotated[str, typer.Argument(metavar="ANNOTATOR")]
Tasks = Annotated[list[str] | None, typer.Option("--task", help="Repeat for each task. Default: all.")]
Models = Annotated[list[str] | None, typer.Option("--model", help="Repeat for each model. Default: all.")]
VoteBudget = Annotated[int | None, typer.Option(metavar="VOTES", min=1, help="Stop at this many votes.")]


def _goal_fields(goal: Goal, budget: int | None) -> dict[str, Any]:
    aim = {"aim": str(goal.aim), "top": goal.top, "aim_model_id": goal.model}
    return aim | {"precision": goal.precision, "vote_budget": budget}


def _open(project: str, study: str) -> "Study":
    opened = start_in(project)
    from annotation.studies import find_study

    return find_study(opened, study)


def _describe(study: "Study", format: Format) -> None:
    from annotation.api.study_serializers import StudySerializer
    from annotation.giveaways import giveaways
    from annotation.precision import goal_text

    for warning in giveaways(study):
        note(f"Warning: {warning}")
    document = StudySerializer(study).data
    size = f"{len(document['tasks'])} tasks and {len(document['models'])} models"
    text = f"Study {study.name!r} is {study.status}: {size}, protocol {study.protocol}."
    print_result(format, document, f"{text} {goal_text(study)}" if study.protocol == "efficient" else text)


@studies.command()
def create(
    project: ProjectName,
    study: StudyName,
    protocol: Annotated[str, typer.Option(help="raven, efficient or all-pairs.")] = "raven",
    aim: AimOption = None,
    top: TopOption = None,
    aim_model: AimModelOption = None,
    precision: PrecisionOption = None,
    budget: VoteBudget = None,
    min_watch: Annotated[float, typer.Option(metavar="SECONDS", help="No vote comes sooner.")] = 1.0,
    task: Tasks = None,
    model: Models = None,
    tag: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only tasks with it.")] = None,
    sample: Annotated[int | None, typer.Option(help="A stratified sample of this many tasks.")] = None,
    sampling: Annotated[
        str, typer.Option(help="Of a model's several clips: seeded, matched or best.")
    ] = "seeded",
    aspect: Annotated[
        list[str] | None, typer.Option(help="Ask about this, not overall. Repeat for more; the first steers.")
    ] = None,
    four_choices: Annotated[
        bool, typer.Option("--four-choices", help="Both good and both bad, for tie.")
    ] = False,
    instructions: Annotated[str, typer.Option(help="Shown before the first pair.")] = "",
    repeat_every: Annotated[int, typer.Option(help="One check, a repeated pair, per this many votes.")] = 0,
    constant: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Of the protocol.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Make a study of the project's clips."""
    opened = start_in(project)
    from annotation.choosing import choose_tasks, named
    from annotation.studies import create_study

    created = create_study(
        opened,
        study,
        tasks=choose_tasks(opened, named(opened.tasks.all(), task or [], "task"), tag or [], sample),
        models=named(opened.video_models.all(), model, "model") if model else None,
        protocol=protocol,
        **_goal_fields(read_goal(opened, aim, top, aim_model, precision), budget),
        min_watch=min_watch,
        sampling=sampling,
        aspects=aspect or [],
        four_choices=four_choices,
        instructions=instructions,
        repeat_every=repeat_every,
        constants={
            name.strip(): value for name, _, value in (text.partition("=") for text in constant or [])
        },
    )
    if created.protocol != "efficient":
        note("--protocol efficient needs far fewer votes. `vidjury simulate` shows what each would take.")
    _describe(created, format)


@studies.command()
def invite(
    project: ProjectName, study: StudyName, annotator: AnnotatorName, format: FormatOption = Format.TEXT
) -> None:
    """Print an annotator's personal link. With `--format json`, also their API token."""
    found = _open(project, study)
    from annotation import people
    from annotation.keys import key_of

    invited = people.invite(found, annotator)
    link = people.link_of(invited)
    print_result(format, {"annotator": invited.name, "link": link, "token": key_of(invited)}, link)


@studies.command()
def revoke(
    project: ProjectName, study: StudyName, annotator: AnnotatorName, format: FormatOption = Format.TEXT
) -> None:
    """Stop an annotator's link from working. Their votes stay."""
    found = _open(project, study)
    from annotation.people import change_annotator, find_annotator

    change_annotator(person := find_annotator(found, annotator), revoked=True)
    print_result(
        format, {"annotator": person.name, "revoked": True}, f"The link of {person.name} is revoked."
    )


@studies.command()
def add(
    project: ProjectName,
    study: StudyName,
    task: Annotated[list[str] | None, typer.Option(help="Repeat for each task.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Repeat for each model.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Add tasks or models to a study that has begun."""
    if not (task or model):
        raise UserError("Name what to add, with --task or --model.")
    found = _open(project, study)
    from annotation.choosing import named
    from annotation.studies import change_study

    tasks = [*found.tasks.all(), *named(found.project.tasks.all(), task or [], "task")]
    models = [*found.video_models.all(), *named(found.project.video_models.all(), model or [], "model")]
    change_study(found, tasks=tasks, models=models)
    _describe(found, format)


@studies.command("aim")
def change_aim(
    project: ProjectName,
    study: StudyName,
    aim: AimOption = None,
    top: TopOption = None,
    aim_model: AimModelOption = None,
    precision: PrecisionOption = None,
    budget: VoteBudget = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Give an efficient study a new aim, precision and budget. What is left out returns to its default."""
    found = _open(project, study)
    from annotation.studies import change_study

    change_study(found, **_goal_fields(read_goal(found.project, aim, top, aim_model, precision), budget))
    _describe(found, format)


def _add_status_command(name: str, status: str, help: str) -> None:
    @studies.command(name, help=help)
    def set_status(project: ProjectName, study: StudyName, format: FormatOption = Format.TEXT) -> None:
        found = _open(project, study)
        from annotation.studies import change_study

        change_study(found, status=status)
        _describe(found, format)


_add_status_command("pause", "paused", "Serve no new pairs. Votes on their way are still stored.")
_add_status_command("close", "closed", "Take no more votes.")
_add_status_command("resume", "open", "Open a paused or closed study again.")


@studies.command()
def status(project: ProjectName, study: StudyName, format: FormatOption = Format.TEXT) -> None:
    """Show each annotator's progress and quality."""
    found = _open(project, study)
    from annotation.api.study_serializers import NearnessSerializer, QualitySerializer
    from annotation.precision import goal_text, nearness
    from annotation.quality import quality_table

    rows, near = quality_table(found), nearness(found)
    if format is Format.JSON:
        print_json(
            {
                "study": found.name,
                "status": found.status,
                "simulated": found.simulated,
                "precision": near and NearnessSerializer(near).data,
                "annotators": QualitySerializer(rows, many=True).data,
            }
        )
        return
    header: list[Any] = [
        "Annotator",
        "Votes",
        "Tasks done",
        "Median s",
        "Left",
        "Gold",
        "Repeats",
        "Agreement",
    ]
    cells = [
        [
            row.name,
            row.votes,
            row.tasks_done,
            row.seconds or "–",
            row.left,
            row.gold,
            row.repeats,
            row.agreement,
        ]
        for row in rows
    ]
    if near:  # Nobody finishes a task.
        header, *cells = ([*row[:2], *row[3:]] for row in (header, *cells))
    print_table(f"{found.name} ({found.status}{', simulated' * found.simulated})", header, cells)
    if near:
        print(near.text, goal_text(found), sep="\n")


@exports.command()
def votes(
    project: ProjectName,
    study: Annotated[str, typer.Option()],
    everything: Annotated[
        bool,
        typer.Option("--all", help="Also checks, skips, undone and excluded votes, with times and notes."),
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Write a study's votes as CSV, which `vidjury rank` reads."""
    found = _open(project, study)
    from annotation.exports import export_csv, export_frame

    if found.simulated:
        note("This study's votes are simulated.")
    if format is Format.JSON:
        print_json(export_frame(found, everything).rename({"rater": "annotator"}).to_dicts())
    else:
        sys.stdout.buffer.write(export_csv(found, everything).encode())
