"""People's leaderboard over all tasks, with judges filling in for the tasks that people did not see."""

from collections.abc import Iterator

import numpy as np

from annotation.choosing import choose_tasks, with_clips
from ranking.correlation import ranks
from ranking.design.correction import Correction, Scores, correct
from ranking.elo import elo
from ranking.phrases import counted, listed
from ranking.uncertainty import rank_ranges
from reports import sources
from reports.cells import ELO, MODEL, RANK, series
from reports.charts import Intervals
from reports.data import ProjectData
from reports.document import Cell, Column, Document, Fact, Figure, Kind, Table
from reports.formats.data import table_rows
from reports.options import Options
from reports.selection import Selection


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    """Only where the judges have seen tasks that people have not."""
    for human in sources.each_study(data, options) if data.judges else ():
        jury = data.jury(options.judge, alike=True)
        if set(sources.beside(human, jury).votes.tasks) - set(human.votes.tasks):
            yield human.options.but(judge=tuple(judge.name for judge in jury))


def build(data: ProjectData, options: Options) -> Document:
    human = sources.people(data, options)
    jury = sources.beside(human, data.jury(options.judge))
    found = human.computed("corrected", lambda: correct(human.votes, jury.votes), also=jury.judges)
    scores = found.corrected.values
    order = np.argsort(-scores, kind="stable")
    best, worst = rank_ranges(found.corrected.uncertainty.probability_above(scores))
    corrected, alone, by_judges = _cells(found.corrected), _cells(found.people), ranks(found.judges)
    rows = [
        [
            1 + int((scores > scores[i]).sum()),
            found.models[i],
            corrected[i],
            f"{best[i]}–{worst[i]}" if best[i] < worst[i] else str(best[i]),
            alone[i],
            by_judges[i],
        ]
        for i in order
    ]
    columns = [RANK, MODEL, ELO, Column("rank_range", "Rank range")]
    columns += [
        Column("people", "People alone", Kind.ELO, True),
        Column("judges_rank", "Judges' rank", Kind.RANK),
    ]
    caption = (
        "The 95% intervals are for people's own ranking on tasks like these, whatever the judges' bias. "
        "The judge leaderboard never uses these scores."
    )
    table = Table("models", "Models", columns, rows, caption)
    both = [
        series("Corrected", [corrected[i] for i in order]),
        series("People alone", [alone[i] for i in order]),
    ]
    plot = Intervals([found.models[i] for i in order], both, "Elo, with 95% interval")
    known = _is_random_sample(human, found)
    return Document(
        "Corrected by people",
        human.options.but(judge=jury.options.judge),
        f"From {human.description} on {counted(len(found.sampled), 'task')}, and {jury.source} on "
        f"{found.tasks:,}. Method: prediction-powered inference on the pooled fit.",
        [
            Fact(
                "worth", "As precise as people on this many tasks", Cell(found.worth * len(human.votes.tasks))
            ),
            Fact("weight", "Weight of the judges", Cell(found.weight), Kind.RATIO),
        ],
        [table, Figure("intervals", "With and without the judges", plot)],
        list(dict.fromkeys([*_notes(human, found, known), *human.notes, *jury.notes])),
        {"method": "corrected", "random_sample": known, "models": table_rows(table)},
        human.choices,
    )


def _cells(scores: Scores) -> list[Cell]:
    margins = zip(scores.values, *scores.uncertainty.margins(), strict=True)
    return [Cell(elo(score), elo(score - down), elo(score + up)) for score, down, up in margins]


def _is_random_sample(human: Selection, found: Correction) -> bool:
    """A study's sample is seeded, so drawing it again shows whether these are its tasks."""
    project, voted = human.data.project, set(human.but(type="", tag=()).votes.tasks)
    if len(found.sampled) == found.tasks:
        return True
    if len(voted) > with_clips(project.tasks.all()).count():
        return False
    return voted == {task.name for task in choose_tasks(project, sample=len(voted))}


def _notes(human: Selection, found: Correction, known: bool) -> Iterator[str]:
    if not known:
        yield (
            "The correction is valid only if people's tasks are a random sample of all tasks, and these are "
            "not known to be one. They are when a study draws a sample of all tasks, and has votes on each."
        )
    if len(found.sampled) == found.tasks:
        yield "People voted on every task that the judges saw, so the judges add nothing."
    elif not found.weight:
        yield "These judges do not follow people from task to task, so they get no weight."
    if missing := sorted(set(human.votes.models) - set(found.models)):
        yield f"Left out, since people and judges have not both placed them: {listed(missing, 20)}."
