"""`vidjury curate`: reviewing candidates, and bundles."""

from pathlib import Path
from typing import Annotated

import typer

from accounts.errors import UserError
from vidjury.cli.curate_runs import show_status, write_new
from vidjury.cli.output import Format, FormatOption, print_json, print_result, print_table
from vidjury.cli.project import ProjectName, start_in

commands = typer.Typer()
PERSON = "the command line"
DECISIONS = {
    "accept": "Put candidates, or their changes, into the catalog.",
    "reject": "Turn candidates down. One that is in the catalog is hidden there.",
    "restore": "Overrule a drop, and send candidates on through the steps.",
}


@commands.command()
def status(project: ProjectName, format: FormatOption = Format.TEXT) -> None:
    """Show the funnel, what failed and which clips are excluded."""
    show_status(start_in(project), format)


@commands.command("list")
def list_candidates(project: ProjectName, format: FormatOption = Format.TEXT) -> None:
    """List the candidates, with the reason for each that was dropped."""
    opened = start_in(project)
    from curation.api.serializers import CandidateSerializer
    from curation.candidates import candidates_of

    found = candidates_of(opened)
    if format is Format.JSON:
        return print_json({"candidates": CandidateSerializer(found, many=True).data})
    rows = [
        [each.name, each.standing, each.prompt, each.written_by, each.setback.reason if each.setback else ""]
        for each in found
    ]
    return print_table("Candidates", ["name", "standing", "prompt", "written by", "why"], rows)


@commands.command()
def edit(
    project: ProjectName,
    candidate: str,
    prompt: str | None = None,
    outcome: Annotated[str | None, typer.Option(help="A reasoning task's hidden outcome.")] = None,
    rubric: str | None = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Change a candidate's texts."""
    opened = start_in(project)
    from curation import candidates
    from curation.api.serializers import CandidateSerializer

    (found,) = candidates.find_candidates(opened, [candidate])
    texts = {"prompt": prompt, "outcome": outcome, "rubric": rubric}
    candidates.edit(found, PERSON, **{name: text for name, text in texts.items() if text is not None})
    print_result(format, CandidateSerializer(opened.candidates.get(pk=found.pk)).data, f"Saved {found.name}.")


def _add_decision(decision: str) -> None:
    @commands.command(decision, help=DECISIONS[decision])
    def command(
        project: ProjectName,
        names: Annotated[list[str] | None, typer.Argument(metavar="[CANDIDATE]...")] = None,
        every: Annotated[
            bool,
            typer.Option("--all", help="All that are ready; for reject and restore, all that were dropped."),
        ] = False,
        format: FormatOption = Format.TEXT,
    ) -> None:
        if bool(names) == every:
            raise UserError("Name the candidates, or give --all.")
        opened = start_in(project)
        from curation.candidates import decide, find_candidates, ready

        if names:
            chosen = find_candidates(opened, names)
        else:
            chosen = (
                ready(opened) if decision == "accept" else list(opened.candidates.filter(standing="dropped"))
            )
        decide(opened, chosen, decision, PERSON)
        done = {"accept": "Accepted", "reject": "Rejected", "restore": "Restored"}[decision]
        print_result(format, {done.lower(): [each.name for each in chosen]}, f"{done}: {len(chosen):,}.")


for _decision in DECISIONS:
    _add_decision(_decision)


@commands.command()
def export(
    project: ProjectName,
    file: Annotated[Path, typer.Argument(help="The zip to write.")],
    clips: bool = True,
    format: FormatOption = Format.TEXT,
) -> None:
    """Write the benchmark as one bundle: tasks, rubrics, reference frames and clips."""
    opened = start_in(project)
    from curation.bundles.exporting import export_bundle

    counts = write_new(file, lambda target: export_bundle(opened, target, with_clips=clips)).counts
    print_result(format, counts, f"Wrote {file}. Tasks: {counts['tasks']:,}. Clips: {counts['clips']:,}.")


@commands.command("import")
def import_(
    project: ProjectName,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    format: FormatOption = Format.TEXT,
) -> None:
    """Read a bundle, whole or not at all."""
    opened = start_in(project)
    from curation.bundles.importing import import_bundle

    counts = import_bundle(opened, file, file.name).counts
    print_result(format, counts, f"Imported. Tasks: {counts['tasks']:,}. Clips: {counts['clips']:,}.")
