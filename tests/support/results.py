"""A project whose clips are real, and whose votes and verdicts come from a simulated world."""

import numpy as np
import polars as pl
from django.db import connection, transaction

from annotation.people import invite
from annotation.simulation import simulate_votes
from annotation.studies import create_study
from catalog.models import Task
from catalog.revision import changing
from judging.imported import store_imported
from judging.judges import add_judge
from judging.models import Call, CallState, Verdict
from ranking.world import WorldSettings, make_world
from tests.support.catalog import fill_project

CHOICES, WINNERS = ("left", "right", "tie"), ("model_a", "model_b", "tie")
REPLIES = ("better", "worse", "similar")


class Scene:
    """Tasks are t2v, kft and flt as 3 to 1 to 1. Later judges are more careless, and cheaper."""

    def __init__(self, project, models=8, tasks=10, annotators=3, judges=3):
        self.project, self.rng = project, np.random.default_rng(0)
        self.world = make_world(0, WorldSettings(models, tasks, annotators, judges))
        for index, views in enumerate(self.world.judges.views):
            views += self.rng.normal(0, 2 * index / judges, models)
        sizes = {"t2v": tasks - 2 * (tasks // 5), "kft": tasks // 5, "flt": tasks // 5}
        parts = [fill_project(project, models, size, type=kind) for kind, size in sizes.items()]
        self.models, self.tasks = parts[0].models, [task for part in parts for task in part.tasks]
        self.clips = np.array([clip.pk for part in parts for clip in part.clips]).reshape(tasks, models)
        for index, task in enumerate(self.tasks):
            task.tags |= {"D": str(index % 2), "K": str(index // 2 % 2), "reasoning": str(index % 5 == 0)}
        with changing(project.pk):
            Task.objects.bulk_update(self.tasks, ["tags"])

    def answer(self, annotator):
        tasks, models = ({row.name: i for i, row in enumerate(rows)} for rows in (self.tasks, self.models))
        panel = self.world.annotators
        return lambda t, a, b: CHOICES[panel.answer(annotator, tasks[t], models[a], models[b], self.rng)]

    def study(self, name="experts", tasks=None, limit=None, **settings):
        study = create_study(self.project, name, tasks=tasks, min_watch=0, **settings)
        for index in range(len(self.world.annotators.names)):
            simulate_votes(invite(study, f"expert-{index + 1}"), self.answer(index), limit)
        return study

    def judge(self, index, name=None, **settings):
        """Stored as a run stores it, on every pair in both orders. Calls with the same reply are shared."""
        judge = add_judge(name or f"judge-{index + 1:02}", model=f"openai:simulated-{index}", **settings)
        calls = [f"{judge.pk}-{reply}" for reply in REPLIES]
        Call.objects.bulk_create(
            Call(key=key, state=CallState.ANSWERED, text=text)
            for key, text in zip(calls, REPLIES, strict=True)
        )
        task, a, b = np.nonzero(np.tile(~np.eye(len(self.models), dtype=bool), (len(self.tasks), 1, 1)))
        outcome, cost = self.world.judges.answer(index, task, a, b, self.rng), 0.02 / 1.5**index
        costs = (cost * np.bincount(outcome, minlength=len(REPLIES))).tolist()  # Of each shared call.
        columns = (task, self.clips[task, a], self.clips[task, b], outcome)
        rows = [
            (
                self.project.pk,
                judge.pk,
                calls[won],
                self.tasks[t].brief_id,
                first,
                second,
                WINNERS[won],
                costs[won],
                "",
            )
            for t, first, second, won in zip(*(column.tolist() for column in columns), strict=True)
        ]
        names = "project_id, judge_id, call_id, brief_id, clip_a_id, clip_b_id, winner, cost, aspect"
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {Verdict._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * 9)})", rows
            )
        return judge

    def scorer(self, name="scorer"):
        rows = [
            (task.name, model.name, "", aspect, scale * (self.world.skills[t, m] + self.rng.normal()))
            for t, task in enumerate(self.tasks)
            for m, model in enumerate(self.models)
            for aspect, scale in (("look", 1), ("motion", 100))
        ]
        frame = pl.DataFrame(rows, ["task", "model", "clip", "aspect", "score"], orient="row")
        return store_imported(self.project, name, frame, source="scores.csv")[0]
