"""What every output must say about where its numbers come from."""

from collections.abc import Sequence

from annotation.models import Study
from catalog.models import Sampling
from judging.models import Gives, Judge
from ranking.phrases import counted, listed
from reports.data import ProjectData


def data_notes(data: ProjectData, study: Study | None = None) -> list[str]:
    notes = []
    if study and study.simulated:
        notes.append("Simulated: a program cast these votes. They say nothing about any real model.")
    elif data.project.simulated:
        notes.append("Simulated: a program drew these clips. They say nothing about any real model.")
    if study and study.sampling == Sampling.BEST:
        notes.append("Best of N: annotators saw only the sample that was kept as each model's best.")
    return notes


def study_notes(data: ProjectData, study: Study | None) -> list[str]:
    thin = bool(study and data.of_study(study).votes.thin)
    return [
        "Efficient: most pairs were chosen for being close, so raw win rates lie nearer one half, and judges "
        "match single votes less often, than on random pairs. The method pooled allows for that."
    ] * thin


def judge_notes(data: ProjectData, judges: Sequence[Judge]) -> list[str]:
    notes = []
    if names := [judge.name for judge in judges if judge.is_baseline]:
        notes.append(
            f"Baseline: {listed(names)} measures the pixels only. It is no LMM, and reads no prompt."
        )
    if names := [judge.name for judge in judges if judge.sampling == Sampling.BEST]:
        notes.append(f"Best of N: {listed(names)} saw only the sample that was kept as each model's best.")
    if names := [judge.name for judge in judges if getattr(data.of_judge(judge).answers, "thin", False)]:
        notes.append(
            f"Adaptive: {listed(names)} saw mostly close pairs, so confident shares and pair accuracy "
            "are lower than after a full run. Only the method pooled estimates a full run's scores."
        )
    tallies = {judge: data.of_judge(judge).tally for judge in judges}
    if outdated := sum(tally.outdated for tally in tallies.values()):
        notes.append(f"Left out {counted(outdated, 'answer')} on a clip or rubric that has since changed.")
    if failed := sum(tally.failed for judge, tally in tallies.items() if judge.gives == Gives.SCORES):
        notes.append(f"Left out {counted(failed, 'call')} that gave no score.")
    return notes
