"""People's leaderboard over all tasks, from their votes on a random few and judges' verdicts on all.

Prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023, "PPI++"). The judges
are asked only how the sampled tasks differ from the rest. What they get wrong on both cancels, and judges
that do not follow people get no weight.
"""

from dataclasses import dataclass, replace

import numpy as np

from ranking.comparisons import Comparisons, Floats
from ranking.errors import RankingError
from ranking.graph import linked_groups
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.uncertainty import MIN_TASKS, Uncertainty


@dataclass(frozen=True)
class Scores:
    values: Floats
    uncertainty: Uncertainty

    @property
    def reach(self) -> float:
        """The mean half-width of the 95% intervals."""
        return float(self.uncertainty.margins().mean())


@dataclass(frozen=True)
class Correction:
    models: tuple[str, ...]
    corrected: Scores
    people: Scores  # From the same votes alone.
    judges: Floats
    weight: float  # λ, in people's scale for each unit of the judges'.
    sampled: tuple[str, ...]  # The tasks that both have.
    tasks: int  # That the judges have.

    @property
    def worth(self) -> float:
        """How many times as many tasks people would need, alone, for intervals as narrow."""
        return (self.people.reach / self.corrected.reach) ** 2


def correct(people: Comparisons, judges: Comparisons) -> Correction:
    if not (people.names_tasks and judges.names_tasks):
        raise RankingError("The correction needs votes and verdicts that name their tasks.")
    people, judges, sampled = _shared(people, judges)
    human, everywhere = fit_pooled(tally_by_task(people)), tally_by_task(judges).without_raters()
    in_sample = np.isin(judges.tasks, sampled)
    # One variance for both of the judges' fits keeps them on one scale.
    task_sd = fit_pooled(everywhere).task_sd
    whole, part = (
        fit_pooled(tally, task_sd=task_sd)
        for tally in (everywhere, everywhere.select(in_sample[everywhere.cell]))
    )
    tasks = sorted({*people.tasks, *judges.tasks})
    own, shift = np.zeros((2, len(tasks), len(people.models)))
    own[np.isin(tasks, people.tasks)] = human.influence()
    shift[np.isin(tasks, judges.tasks)] = whole.influence() - part.influence()
    weight = (
        0.0 if in_sample.all() else max(0.0, float(-np.vdot(own, shift) / (np.vdot(shift, shift) + 1e-12)))
    )

    alone, left = human.uncertainty(), own + weight * shift
    assert alone.tasks
    sampling, saved = alone.tasks, own.T @ own - left.T @ left
    borrowed = sampling.borrowed - saved * sampling.adaptive
    uncertainty = replace(
        alone, tasks=replace(sampling, covariance=sampling.covariance - saved, borrowed=borrowed)
    )
    corrected = Scores(human.scores + weight * (whole.scores - part.scores), uncertainty)
    return Correction(
        people.models,
        corrected,
        Scores(human.scores, alone),
        whole.scores,
        weight,
        sampled,
        len(judges.tasks),
    )


def _shared(people: Comparisons, judges: Comparisons) -> tuple[Comparisons, Comparisons, tuple[str, ...]]:
    """Both sides, cut to the models that each of them links on the tasks that they share."""
    people, judges = people.select(people.answered), judges.select(judges.answered)
    while True:
        sampled = tuple(sorted(set(people.tasks) & set(judges.tasks)))
        if len(sampled) < MIN_TASKS:
            raise RankingError(
                f"The correction needs {MIN_TASKS} tasks with both votes and verdicts, not {len(sampled)}."
            )
        models = _linked(people) & _linked(judges.only(tasks=sampled))
        if len(models) < 2:
            raise RankingError("People and these judges have not both compared any two models.")
        if models == set(people.models) == set(judges.models):
            return people, judges, sampled
        people, judges = people.only(models=models), judges.only(models=models)


def _linked(votes: Comparisons) -> set[str]:
    return {votes.models[model] for group in linked_groups(tally_by_task(votes))[:1] for model in group}
