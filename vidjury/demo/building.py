"""Builds the demo by the same functions as a real project. Each step can be repeated after a stop."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from django.conf import settings

from accounts.models import Project
from annotation.models import Annotator, Status, Study
from annotation.people import invite
from annotation.simulation import simulate_votes
from annotation.studies import change_study, create_study
from catalog.files.layouts.terms import Choices
from catalog.importing.bundles import folder_files
from catalog.importing.folders import picture_beside
from catalog.importing.plans import make_plan
from catalog.importing.running import run_import
from judging.judges import add_judge
from judging.runs import run_judges
from ranking.blocks import outcome_probabilities
from vidjury.demo.drawing import draw_benchmark, severity

FINISHED_STUDY, OPEN_STUDY, JUDGE = "simulated-panel", "try-voting", "pixel-baseline"
ANNOTATORS = 3
TASTE_SD, SHARPNESS, TIE_WEIGHT = 0.25, 3.0, 0.5


def build_demo(say: Callable[[str], None]) -> Annotator:
    """Gives a seat in the study that is left open."""
    project = _demo_project()
    if not (open_study := _study(project, OPEN_STUDY)):
        say("Drawing and importing the clips…")
        _import_clips(project)
        say("Letting simulated annotators vote…")
        _simulate_study(project)
        say("Running the baseline judge…")
        run_judges(project, [add_judge(JUDGE, model="baseline:pixels")])
        open_study = create_study(project, OPEN_STUDY)
    return invite(open_study, "you")


def _demo_project() -> Project:
    if project := Project.objects.filter(simulated=True).first():
        return project
    name = "demo"
    while Project.objects.filter(name=name).exists():
        name += "-simulated"
    return Project.objects.create(name=name, simulated=True)


def _study(project: Project, name: str) -> Study | None:
    return project.studies.filter(name=name).first()


def _import_clips(project: Project) -> None:
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
        clips, prompts = draw_benchmark(Path(folder))
        tables = {prompts.name: prompts}
        files = folder_files(clips)
        run_import(
            project, make_plan(project, files, Choices(), tables, lambda _, at: picture_beside(prompts, at))
        )


def _simulate_study(project: Project) -> None:
    study = _study(project, FINISHED_STUDY) or create_study(project, FINISHED_STUDY, seed=0)
    if study.status != Status.CLOSED:
        for number in range(1, ANNOTATORS + 1):
            name = f"simulated-{number}"
            simulate_votes(invite(study, name), _annotator(name))
        change_study(study, status=Status.CLOSED)


def _annotator(name: str) -> Callable[[str, str, str], str]:
    """Prefers the milder defect, as seen through a taste of their own, and answers by Davidson's model."""
    chance = random.Random(name)

    def seen(task: str, model: str) -> float:
        return random.Random(f"{name} {task} {model}").gauss(-severity(model, task), TASTE_SD)

    def answer(task: str, left: str, right: str) -> str:
        gap = np.array(SHARPNESS * (seen(task, left) - seen(task, right)))
        return chance.choices(("left", "right", "tie"), outcome_probabilities(gap, TIE_WEIGHT).tolist())[0]

    return answer
