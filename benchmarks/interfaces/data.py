"""A simulated project, and the files that a lab would bring to it. Import this after Django has started."""

from pathlib import Path

import polars as pl

from accounts.projects import open_project
from annotation.people import invite
from annotation.simulation import simulate_votes
from annotation.studies import create_study
from benchmarks.voting.seeding import multiply_votes
from catalog.files.writing import votes_csv
from tests.support.catalog import video_bytes
from tests.support.results import WINNERS, Scene

MODELS, ANNOTATORS = 20, 5
ROUNDS = 11  # 110 pairs a task: about what protocol raven asks of an annotator.
TASKS_PER_IMPORTED_TASK = 50


def fill(tasks):
    """One judge has seen every pair in both orders, and a running study a fifth of the tasks."""
    scene = Scene(open_project("paper"), MODELS, tasks, ANNOTATORS, judges=1)
    study = create_study(scene.project, "running", tasks=scene.tasks[::5], min_watch=0, gold_every=0)
    first, *others = (invite(study, f"expert-{number + 1}") for number in range(ANNOTATORS))
    simulate_votes(first, scene.answer(0))
    multiply_votes(first.pk, [other.pk for other in others])
    scene.judge(0, "stored")
    return scene, study


def write_tables(scene, folder: Path):
    votes = scene.world.votes(0, ROUNDS).only(tasks=scene.world.tasks[::5])
    models, tasks = ([row.name for row in rows] for rows in (scene.models, scene.tasks))
    named = dict(zip(scene.world.tasks, tasks, strict=True))
    for name, rater, rows in (("votes", "annotator", votes), ("verdicts", "judge", scene.world.verdicts(0))):
        columns = {
            "task": ([named[task] for task in rows.tasks], rows.task),
            "model_a": (models, rows.first),
            "model_b": (models, rows.second),
            "winner": (WINNERS, rows.outcome),
            "rater": (rows.raters, rows.rater),
        }
        frame = pl.DataFrame({key: pl.Series(names).gather(codes) for key, (names, codes) in columns.items()})
        (folder / f"{name}.csv").write_text(votes_csv(frame, rater))
    return folder / "votes.csv", folder / "verdicts.csv"


def write_clips(tasks, folder: Path):
    """Each file ends in a padding box that holds its path, so the server has seen none of them before."""
    for model in range(MODELS):
        (own := folder / f"model-{model:02}").mkdir(parents=True)
        for task in range(max(1, tasks // TASKS_PER_IMPORTED_TASK)):
            mark = bytes(path := own / f"scene{task}a.mp4")
            path.write_bytes(video_bytes(model / MODELS) + (8 + len(mark)).to_bytes(4) + b"free" + mark)
    return folder
