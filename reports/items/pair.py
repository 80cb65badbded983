"""Two models on one task: the clips, and every vote, verdict, score and reply."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from django.db.models import Q

from accounts.errors import UserError
from annotation.models import Assignment
from catalog.models import Clip
from catalog.names import model_names
from judging.models import Verdict
from ranking.comparisons import Comparisons, Outcome
from ranking.phrases import counted
from reports.caveats import data_notes, judge_notes
from reports.cells import JUDGE, MODEL
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Clips, Column, Document, Kind, Table, Text
from reports.options import Options

MOST_PLAYERS = 6
MOST_ROWS = 2000
ANSWERS = {Outcome.TIE: "Tie", Outcome.BOTH_GOOD: "Both good", Outcome.BOTH_BAD: "Both bad"}
ASPECT, WINNER = Column("aspect", "Aspect"), Column("winner", "Preferred")


def in_report(data: ProjectData, options: Options) -> list[Options]:
    return []


def build(data: ProjectData, options: Options) -> Document:
    if not options.model or not options.against or options.model == options.against:
        raise UserError("A pair takes two different models, `model` and `against`, and its `task`.")
    votes = [
        [study.name, *row[:4]]
        for study in data.studies.values()
        for row in _answers(data.of_study(study).votes, options, "Skipped")
    ]
    clips, verdicts, scores = _clips(data, options), [], []
    replies = _replies(clips)
    for judge in data.judges.values():
        if isinstance(answers := data.of_judge(judge).answers, Comparisons):
            for row in _answers(answers, options, "No answer"):
                verdicts.append([*row[:4], replies.get((judge.pk, row[1], row[4], row[5]))])
        else:
            own = pl.col("model").is_in([options.model, options.against]) & (pl.col("task") == options.task)
            scores += [
                [judge.name, *row] for row in answers.filter(own).select("model", "aspect", "score").rows()
            ]
    if not (votes or verdicts or scores or clips):
        raise NothingToShow(f"Nothing compares {options.model} with {options.against} on this task.")
    people = [
        Column("study", "Study"),
        Column("annotator", "Annotator"),
        ASPECT,
        Column("left", "On the left"),
        WINNER,
    ]
    tables = [
        Table("votes", "Votes", people, votes[:MOST_ROWS]),
        Table(
            "verdicts",
            "Verdicts",
            [JUDGE, ASPECT, Column("first", "Shown first"), WINNER, Column("reply", "Reply")],
            verdicts[:MOST_ROWS],
        ),
        Table("scores", "Scores", [JUDGE, MODEL, ASPECT, Column("score", "Score", Kind.RATIO)], scores),
    ]
    notes = [*data_notes(data), *judge_notes(data, [j for j in data.judges.values() if j.is_baseline])]
    notes += [
        f"Simulated: a program cast the votes of “{s.name}”." for s in data.studies.values() if s.simulated
    ]
    if earlier := len(replies) - sum(row[-1] is not None for row in verdicts):
        notes.append(
            f"Not shown: {counted(earlier, 'verdict')} on an earlier rubric, or on a clip that is excluded."
        )
    if max(len(votes), len(verdicts)) > MOST_ROWS:
        notes.append(f"Only the first {MOST_ROWS:,} rows of a table are shown.")
    return Document(
        f"{options.model} and {options.against}",
        options,
        f"On the task “{options.task}”." * bool(options.task)
        + " The project has no clips for this pair." * (not clips),
        blocks=[*_brief(data, options.task), *_players(clips, options), *tables],
        notes=notes,
    )


def _answers(votes: Comparisons, options: Options, unanswered: str) -> Iterator[list[str]]:
    """Who, the aspect, the first model, the answer, and the two clips' names."""
    for i in np.flatnonzero(votes.rows_within(models=(options.model, options.against), tasks=[options.task])):
        first, second = votes.models[votes.first[i]], votes.models[votes.second[i]]
        words = {Outcome.FIRST: first, Outcome.SECOND: second, Outcome.UNANSWERED: unanswered, **ANSWERS}
        who, aspect = votes.raters[votes.rater[i]], votes.aspects[votes.aspect[i]]
        clips = votes.clips[votes.first_clip[i]], votes.clips[votes.second_clip[i]]
        yield [who, aspect, first, words[Outcome(votes.outcome[i])], *clips]


def _clips(data: ProjectData, options: Options) -> dict[int, tuple[str, Clip]]:
    """The two models' clips on the task, replaced ones too, with the names that they are ranked under."""
    names = {
        pk: name for pk, name in model_names(data.project).items() if name in (options.model, options.against)
    }
    clips = Clip.objects.filter(task__project=data.project, task__name=options.task, model__in=names)
    ordered = clips.select_related("model", "task").order_by("replaced", "sample", "pk")
    return {clip.pk: (names[clip.model_id], clip) for clip in ordered}


def _replies(clips: dict[int, tuple[str, Clip]]) -> dict[tuple[int, str, str, str], str]:
    """The newest on current clips, by judge, aspect and the clips' names."""
    names = {pk: f"{c.model.name}/{c.task.name}/{c.sample}" for pk, (_, c) in clips.items() if not c.replaced}
    rows = Verdict.objects.filter(clip_a__in=names, clip_b__in=names).order_by("pk")
    columns = "judge", "aspect", "clip_a", "clip_b", "call__text"
    return {
        (judge, aspect, names[a], names[b]): text for judge, aspect, a, b, text in rows.values_list(*columns)
    }


def _players(clips: dict[int, tuple[str, Clip]], options: Options) -> list[Block]:
    """The pairs of clips that were really compared, or else each model's first sample."""
    sides = [
        [pk for pk, (name, _) in clips.items() if name == model] for model in (options.model, options.against)
    ]
    pairs = [(left, right) for left in sides[0] for right in sides[1]]
    if len(pairs) > 1:
        both = Q(left_clip__in=clips, right_clip__in=clips, vote__isnull=False)
        seen = set(Assignment.objects.filter(both).values_list("left_clip", "right_clip"))
        seen |= set(
            Verdict.objects.filter(clip_a__in=clips, clip_b__in=clips).values_list("clip_a", "clip_b")
        )
        pairs = [pair for pair in pairs if pair in seen or pair[::-1] in seen] or pairs[:1]

    def label(pk: int) -> str:
        name, clip = clips[pk]
        return name + f", sample {clip.sample}" * (len(clips) > 2) + " (since replaced)" * clip.replaced

    return [Clips(left, right, label(left), label(right)) for left, right in pairs[:MOST_PLAYERS]]


def _brief(data: ProjectData, task: str) -> list[Block]:
    found = data.project.tasks.filter(name=task).values_list("brief__prompt", "brief__rubric").first() or (
        "",
        "",
    )
    return [Text(title, text) for title, text in zip(("Prompt", "Rubric"), found, strict=True) if text]
