"""How well anchors would have placed a quarter of the models (RAVEN-Eval, table 3)."""

from collections.abc import Iterator, Mapping

import numpy as np

from ranking.comparisons import Floats
from ranking.correlation import srcc
from ranking.design.insertion import ADDED, SPLITS, Trial, split_trials
from reports import sources
from reports.data import NothingToShow, ProjectData
from reports.document import Column, Document, Kind, Table
from reports.items import anchors
from reports.items.references import matched
from reports.options import Options
from reports.selection import Selection

Experiment = tuple[list[str], Floats, list[Trial]]  # The pool, its scores from every pair, and the trials.


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    raise NothingToShow("It takes some hundreds of fits. See its page, or `vidjury results anchor-splits`.")


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.judges(data, options)
    pool, full, trials = _experiment(chosen, None)
    found = {Column("full", "Every pair", Kind.RATIO, group="SRCC with"): _means(trials, full)}
    study, notes = "", chosen.notes
    if options.study or data.first_study:
        human = sources.people(data, options.but(aspect=""))
        study, notes = human.options.study, [*notes, *human.notes]
        if len(shared := tuple(sorted(set(human.votes.tasks) & set(chosen.votes.tasks)))) > 1:
            theirs = _experiment(chosen, None if shared == chosen.votes.tasks else shared)
            people = _aligned(human.ordering(shared).by_model, theirs[0])
            found[Column("people", "People, on their tasks", Kind.RATIO, group="SRCC with")] = _means(
                theirs[2], people
            )
    for name, reference in data.references.items():
        outside = _aligned({model: -entry.rank for model, entry in matched(data, reference).items()}, pool)
        found[Column(f"outside: {name}", name, Kind.RATIO, group="SRCC with")] = _means(trials, outside)
    columns = [
        Column("k", "K", Kind.COUNT),
        Column("judges", "Judges", Kind.COUNT),
        Column("anchors", "Anchors"),
    ]
    rows = [
        [
            *(trial.each, trial.judges, "most reliable" if trial.by_reliability else "by lot", trial.pairs),
            *(means.get(_setting(trial)) for means in found.values()),
        ]
        for trial in trials
    ]
    added = round(ADDED * len(pool))
    caption = (
        f"The mean of {SPLITS} random splits into {len(pool) - added} models that have all met, and {added} "
        "that meet only K anchors from each tier. No call is made: it uses the verdicts at hand."
    )
    table = Table("splits", "Splits", [*columns, Column("pairs", "Pairs", Kind.SHARE), *found], rows, caption)
    summary = f"From {chosen.description}. Method: {chosen.options.method}."
    options = chosen.options.but(study=study)
    return Document(
        "Anchor experiment", options, summary, (), [table], list(dict.fromkeys(notes)), choices=chosen.choices
    )


def _experiment(chosen: Selection, tasks: tuple[str, ...] | None) -> Experiment:
    def run() -> Experiment:
        jury = anchors.jury_of(chosen, tasks)
        pool = jury.pool()
        trials = split_trials(jury, pool)
        return [jury.verdicts.models[model] for model in pool], jury.scores(jury.together.among(pool)), trials

    return chosen.computed(("anchor splits", tasks), run, "method")


def _aligned(scores: Mapping[str, float], models: list[str]) -> Floats:
    return np.array([scores.get(model, np.nan) for model in models])


def _setting(trial: Trial) -> tuple[int, int, bool]:
    return trial.each, trial.judges, trial.by_reliability


def _means(trials: list[Trial], yardstick: Floats) -> dict[tuple[int, int, bool], float]:
    return {_setting(trial): float(srcc(trial.scores, yardstick).mean()) for trial in trials}
