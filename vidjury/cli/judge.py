"""`vidjury judge`: setting judges up. Planning and running are in `judge_runs`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from accounts.errors import UserError
from vidjury.cli import judge_runs
from vidjury.cli.output import Format, FormatOption, note, print_json, print_result, print_table
from vidjury.cli.project import ProjectName, start_in
from vidjury.startup import start

if TYPE_CHECKING:
    from judging.models import Judge

commands = typer.Typer()
group = typer.Typer(help="Set up LMM judges, and plan and run them.", no_args_is_help=True)
commands.add_typer(group, name="judge")

JudgeName = Annotated[str, typer.Argument(metavar="JUDGE")]
ProjectOption = Annotated[
    str | None, typer.Option(help="Needed for a judge that was imported into a project.")
]


def _option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, show_default=False)


def _save(
    context: typer.Context,
    judge: JudgeName,
    model: Annotated[
        str | None,
        _option("Of openai, anthropic, gemini, openrouter or local; or baseline:pixels.", "PROVIDER:MODEL"),
    ] = None,
    base_url: Annotated[str | None, _option("With openai:MODEL, any Chat Completions server.", "URL")] = None,
    mode: Annotated[
        str | None,
        _option(
            "rubric (the default), no-rubric, or absolute for 0-5 scores. By aspect: yes-no, good-bad, "
            "per-aspect and written rate each clip, and four-way compares pairs."
        ),
    ] = None,
    aspects: Annotated[
        list[str] | None,
        typer.Option("--aspect", help="Repeat for each. Default: all, the 15 built-in ones."),
    ] = None,
    short_guidelines: Annotated[bool | None, _option("Ask each aspect without its description.")] = None,
    frames: Annotated[
        int | None, _option("Of each video; 8 by default, 16 for ratings, 12 for four-way.")
    ] = None,
    frame_size: Annotated[int | None, _option("The longer side at most; native by default.", "PX")] = None,
    rationale: Annotated[bool | None, _option("Ask for a few sentences before the answer.")] = None,
    native_video: Annotated[bool | None, _option("Send whole clips in place of frames.")] = None,
    sampling: Annotated[str | None, _option("Among several samples: seeded, matched or best.")] = None,
    instructions: Annotated[
        Path | None, _option("A UTF-8 text file in place of the built-in prompt.")
    ] = None,
    temperature: Annotated[float | None, _option("0 by default, where the model takes one.")] = None,
    reasoning: Annotated[str | None, _option("lowest (the default), low, medium or high.")] = None,
    price_input: Annotated[float | None, _option("Dollars per million tokens.", "USD")] = None,
    price_output: Annotated[float | None, _option("Dollars per million tokens.", "USD")] = None,
    price_cached: Annotated[float | None, _option("Dollars per million cached input tokens.", "USD")] = None,
    requests_per_minute: Annotated[int | None, _option("A limit across all workers.")] = None,
    tokens_per_minute: Annotated[int | None, _option("A limit across all workers.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    start()
    from judging.api.serializers import JudgeSerializer
    from judging.finding import find_judge
    from judging.judges import add_judge, edit_judge

    settings = {
        k: v for k, v in context.params.items() if v not in (None, ()) and k not in ("judge", "format")
    }
    if instructions:
        try:
            settings["instructions"] = instructions.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise UserError(f"{instructions} is not UTF-8 text. Save it as UTF-8.") from None
    if context.info_name == "add":
        saved = add_judge(judge, **settings)
    elif (saved := edit_judge(old := find_judge(None, judge), **settings)) != old:
        note(f"{old.name!r} has run, so it stays as it is, and the changes are a new version.")
    print_result(format, JudgeSerializer(saved).data, f"Judge {saved.name!r}: {_summary(saved)}")


group.command("add", help="Add a judge for all projects. Keys come from the environment.")(_save)
group.command(
    "edit", help="Change a judge. Once it has run, what could change an answer makes a new version."
)(_save)


def _summary(judge: "Judge") -> str:
    from judging.wording import settings_line

    return ", ".join(filter(None, [judge.model_id, settings_line(judge)]))


@group.command("list")
def list_judges(project: ProjectOption = None, format: FormatOption = Format.TEXT) -> None:
    """List the judges."""
    start()
    within = start_in(project) if project else None
    from judging.api.serializers import JudgeSerializer
    from judging.finding import judges_of

    if format is Format.JSON:
        return print_json({"judges": JudgeSerializer(judges_of(within), many=True).data})
    return print_table("Judges", ["Name", "Settings"], [(j.name, _summary(j)) for j in judges_of(within)])


@group.command()
def sweep(
    judge: JudgeName,
    frames: Annotated[list[int] | None, typer.Option(help="A frame count to try. Repeat for each.")] = None,
    guidelines: Annotated[bool, typer.Option("--guidelines", help="Try both full and short ones.")] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Add copies of an aspect judge that differ in one setting. `vidjury results sweeps` compares them."""
    start()
    from judging.finding import find_judge
    from judging.sweeps import sweep_judges

    names = [each.name for each in sweep_judges(find_judge(None, judge), frames or [], guidelines=guidelines)]
    chosen = shlex.join(word for name in names for word in ("--judge", name))
    print_result(format, {"judges": names}, f"Next: vidjury judge run PROJECT {chosen}")


@group.command()
def prompt(judge: JudgeName, format: FormatOption = Format.TEXT) -> None:
    """Print a judge's instructions, to edit and give to --instructions."""
    start()
    from judging.finding import find_judge

    instructions = find_judge(None, judge).instructions
    print_result(format, {"instructions": instructions}, instructions)


@group.command()
def delete(
    judge: JudgeName,
    confirm: Annotated[str, typer.Option(help="The judge's name again.")] = "",
    project: ProjectOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Delete a judge and its results, after a backup. Its replies stay in the ledger."""
    start()
    within = start_in(project) if project else None
    from judging.finding import find_judge
    from judging.judges import delete_judge

    delete_judge(found := find_judge(within, judge), confirm)
    print_result(format, {"deleted": found.name}, f"Deleted {found.name!r}.")


@group.command("test")
def try_out(
    project: ProjectName,
    judge: Annotated[str, typer.Option(help="The judge to call.")],
    format: FormatOption = Format.TEXT,
) -> None:
    """Make one call, and show the exact request and the reply."""
    opened = start_in(project)
    from judging.api.serializers import TrialSerializer
    from judging.finding import find_judge
    from judging.trial import try_judge
    from judging.wording import dollars

    trial = try_judge(opened, find_judge(opened, judge))
    print_json(
        TrialSerializer(trial).data if format is Format.JSON else trial.body or trial.request.identity()
    )
    if format is Format.TEXT and (attempt := trial.attempt):
        print(f"\nReply{' (from the ledger)' * trial.from_ledger}: {attempt.text}")
        print(f"Read as: {trial.reading or 'nothing'}")
        print(f"Tokens: {attempt.input_tokens:,} in, {attempt.output_tokens:,} out")
        print(f"Cost: {dollars(attempt.cost)}")
    if trial.problem:
        raise UserError(trial.problem)


group.add_typer(judge_runs.commands)
