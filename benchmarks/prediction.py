"""How well each estimator predicts held-out votes of the LLMFAO crowd.

python -m benchmarks.prediction crowd-comparisons.csv
"""

import argparse
from pathlib import Path

import numpy as np

from catalog.files.votes import read_votes, to_comparisons
from ranking.blocks import outcome_probabilities
from ranking.comparisons import Outcome
from ranking.davidson import fit_cells
from ranking.pairs import number_units, orient
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task

FOLDS = 10


def estimators(tally):
    """Each estimator's skills (tasks, models) and η by task. An unseen model has its level, or else 0."""
    for name, task_sd in (("`pooled`", None), ("`flat`", 0)):
        fit = fit_pooled(tally, task_sd=task_sd)
        skills = fit.task_scores()
        yield name, np.where(np.isnan(skills), fit.scores, skills), fit.task_tie_weights()
    fits = fit_cells(tally)
    yield "Per-task fits", np.nan_to_num(fits.scores), fits.tie_weights


def log_losses(votes, held_together):
    """Each estimator's loss on every vote, from a fit without that vote's fold."""
    fold = (np.random.default_rng(0).permutation(held_together.max() + 1) % FOLDS)[held_together]
    outcome, losses = np.minimum(votes.outcome, Outcome.TIE), {}
    for number in range(FOLDS):
        held, known = np.flatnonzero(fold == number), votes.select(fold != number)
        if (known.models, known.tasks) != (votes.models, votes.tasks):
            raise SystemExit("A fold holds all the votes of a model or task.")
        task, first, second = votes.task[held], votes.first[held], votes.second[held]
        for name, skills, tie_weights in estimators(tally_by_task(known)):
            chances = outcome_probabilities(skills[task, first] - skills[task, second], tie_weights[task])
            loss = -np.log(chances[np.arange(len(held)), outcome[held]])
            losses.setdefault(name, np.empty(len(votes)))[held] = loss
    return losses


def splits(votes):
    return {"Single votes": np.arange(len(votes)), "Whole pairs": number_units(votes, orient(votes))[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("votes", type=Path, help="crowd-comparisons.csv of dustalov/llmfao")
    votes = to_comparisons(read_votes(parser.parse_args().votes))
    print("| Held out | Estimator | Log-loss | Above `pooled` (± standard error) | `pooled` is lower |")
    print("| --- " * 5 + "|")
    units = splits(votes)["Whole pairs"]
    for split, held_together in splits(votes).items():
        losses = log_losses(votes, held_together)
        for name, loss in losses.items():
            gap = loss - losses["`pooled`"]
            error = np.linalg.norm(np.bincount(units, gap - gap.mean())) / len(gap)
            verdict = f"{gap.mean():+.4f} ± {error:.4f} | {'met' if gap.mean() > 0 else 'missed'}"
            print(f"| {split} | {name} | {loss.mean():.4f} | {verdict if gap.any() else ' | '} |")


if __name__ == "__main__":
    main()
