"""What the results by aspect share: their sources, each model's standing on each aspect, and accuracies."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from catalog.aspects.finding import in_order, title_of
from catalog.files.rated_votes import on_aspect, on_unit_scale, rate_votes
from judging.models import Judge
from ranking.aspect_accuracy import Answers, AspectAccuracy, Rated, aspect_accuracies
from ranking.aspects import measures_amount
from ranking.comparisons import Comparisons
from ranking.errors import RankingError
from ranking.standings import Leaderboard
from reports import sources
from reports.caveats import data_notes, judge_notes
from reports.data import NothingToShow, ProjectData
from reports.document import Column
from reports.options import Options
from reports.selection import Selection

ASPECT = Column("aspect", "Aspect")
AMOUNTS = "An amount says how much, not how well. It never enters an overall score."


def label(aspect: str) -> str:
    return title_of(aspect) + " (amount)" * measures_amount(aspect) if aspect else "Overall"


def has_aspects(data: ProjectData, judge: Judge) -> bool:
    answers = data.of_judge(judge).answers
    return any(answers.aspects if isinstance(answers, Comparisons) else answers["aspect"].unique())


def aspect_studies(data: ProjectData) -> list[str]:
    return [name for name, study in data.studies.items() if any(data.of_study(study).votes.aspects)]


def aspect_source(data: ProjectData, options: Options) -> Selection:
    """The chosen study or judges if they have aspects, and otherwise the first source that has."""
    studies = aspect_studies(data)
    if options.study and data.study(options.study).name not in studies:
        raise NothingToShow("This study asks about no aspects. Choose another, or the judges.")
    if studies and not options.judge:
        return sources.people(data, options.but(study=options.study or studies[0]))
    named = (
        [judge for judge in data.named_judges(options.judge) if has_aspects(data, judge)]
        if options.judge
        else []
    )
    if not (found := named or default_first([j for j in data.judges.values() if has_aspects(data, j)])[:1]):
        raise NothingToShow("No one has answered by aspect yet. Open a study, or run a judge, with aspects.")
    return sources.judges(data, options, found)


def default_first(judges: Sequence[Judge]) -> list[Judge]:
    return sorted(judges, key=lambda judge: (judge.is_baseline, not judge.rates, judge.pk))


def each_aspect_source(data: ProjectData, options: Options) -> Iterator[Options]:
    """For a report."""
    studies = [data.study(options.study).name] if options.study else aspect_studies(data)
    yield from (options.but(study=name, judge=()) for name in studies)
    for judge in data.named_judges(options.judge) if data.judges else ():
        if has_aspects(data, judge):
            yield options.but(study="", judge=(judge.name,))


def source_notes(chosen: Selection) -> list[str]:
    notes = data_notes(chosen.data, chosen.study) + judge_notes(chosen.data, chosen.judges)
    return (
        notes
        + scale_notes(chosen.data, chosen.judges)
        + [AMOUNTS] * any(map(measures_amount, chosen.aspects))
    )


def scale_notes(data: ProjectData, judges: Sequence[Judge]) -> list[str]:
    frames = {judge.name: data.of_judge(judge).answers for judge in judges}
    return [
        f"{name} has scores outside 0 to 1, so each aspect's lowest counts as 0 and its highest as 1."
        for name, frame in frames.items()
        if isinstance(frame, pl.DataFrame) and on_unit_scale(frame)[1]
    ]


def ratings(chosen: Selection) -> dict[str, pl.DataFrame]:
    """For each aspect, `task, model, clip, score` from 0 to 1. Several judges' are averaged."""

    def read() -> dict[str, pl.DataFrame]:
        frames = (chosen.data.of_judge(judge).answers for judge in chosen.judges)
        frame = pl.concat(on_unit_scale(each)[0] for each in frames if isinstance(each, pl.DataFrame))
        if chosen.tasks is not None:
            frame = frame.filter(pl.col("task").is_in(list(chosen.tasks)))
        each = {aspect: on_aspect(frame, aspect) for aspect in in_order({"", *frame["aspect"].unique()})}
        return {aspect: rows for aspect, rows in each.items() if len(rows)}

    if not (found := chosen.but(aspect="").computed("ratings", read)):
        raise NothingToShow(f"There are no ratings from {chosen.description}.")
    return found


def boards(chosen: Selection) -> dict[str, Leaderboard]:
    """Of each aspect that can be ranked."""
    found = {}
    for aspect in in_order(chosen.aspects):
        with suppress(RankingError):
            found[aspect] = chosen.but(aspect=aspect).board
    if not found:
        raise NothingToShow(f"No aspect has enough {chosen.noun}s from {chosen.source} to rank models.")
    return found


@dataclass(frozen=True)
class Labelled:
    """A study's votes on all its aspects, within the slice, and some judges' answers to them."""

    human: Selection
    votes: Comparisons
    answers: dict[str, Answers]
    accuracies: list[AspectAccuracy]


def labelled(data: ProjectData, options: Options, judges: Sequence[Judge]) -> Labelled:
    study = options.study or next(iter(aspect_studies(data)), "")
    human = sources.people(data, options.but(study=study)).but(aspect="")

    def measure() -> tuple[Comparisons, dict[str, Answers], list[AspectAccuracy]]:
        votes = data.of_study(data.study(human.options.study)).votes.only(tasks=human.tasks)
        answers = {judge.name: _answers_to(data, votes, judge) for judge in judges}
        return votes, answers, [row for row in aspect_accuracies(votes, answers) if row.a_pair]

    found = Labelled(human, *human.computed("aspect accuracy", measure, also=judges))
    if not found.accuracies:
        raise NothingToShow(f"No judge has answered a pair and aspect that {human.description} has votes on.")
    return found


def rated_votes(data: ProjectData, votes: Comparisons, scorer: Judge) -> Rated:
    scores = data.of_judge(scorer).answers
    assert isinstance(scores, pl.DataFrame)
    return rate_votes(votes, on_unit_scale(scores)[0], {})


def _answers_to(data: ProjectData, votes: Comparisons, judge: Judge) -> Answers:
    answers = data.of_judge(judge).answers
    return answers if isinstance(answers, Comparisons) else rated_votes(data, votes, judge)
