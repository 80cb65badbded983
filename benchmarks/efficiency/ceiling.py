"""How much better any choice of pairs could do on the paper's 30 tasks, with two thirds of its votes.

The errors are the expected ones, from the information in each design's votes. They lack the noise of the
votes themselves, so a few seeds show differences of a tenth of a percent.
"""

import numpy as np

from benchmarks.efficiency import common as c
from ranking.blocks import outcome_probabilities
from ranking.design.belief import gaps_of, of_gaps
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.record import Record
from ranking.design.trials import efficient_study, oracle_of
from ranking.tally import tally_by_task
from ranking.thin.layers import Sheets, Variances
from ranking.thin.sites import flattening
from ranking.world import World, WorldSettings, make_world

S, SEEDS, VOTES = WorldSettings(tasks=c.PAPER_TASKS), 10, 10_350
TASK, VIEW = (S.sharpness * S.task_sd) ** 2, (S.sharpness * S.annotator_sd) ** 2
FIELD = Field.complete(S.tasks, S.models)
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(15)


def _information(gaps: np.ndarray) -> np.ndarray:
    both = 2 * np.cosh(gaps / 2)
    return (4 + both * S.tie_weight) / (4 * (both + S.tie_weight) ** 2)


def _across(scores: np.ndarray) -> np.ndarray:
    """Projects onto the errors that lower the correlation with these scores."""
    centred = scores - scores.mean()
    return np.eye(S.models) - 1 / S.models - np.outer(centred, centred) / (centred @ centred)


def _expected_error(world: World, votes: Record) -> float:
    tally, truth = tally_by_task(votes.comparisons(FIELD)), S.sharpness * world.skills.mean(axis=0)
    views, sheet = S.sharpness * world.annotators.views, (tally.raters.rater, tally.cell)
    precision = tally.total * _information(views[*sheet, tally.low] - views[*sheet, tally.high])
    found = Sheets(tally, tally.raters.rater).solve(precision, 0 * precision, Variances(1e4, TASK, VIEW))
    of_mean_skills = found.covariance - np.eye(S.models) * TASK / S.tasks
    return float(np.sqrt(np.trace(_across(truth) @ of_mean_skills) / (truth @ truth)))


def _vote_by_vote(world: World, seed: int, *, knows_views: bool) -> Record:
    """Told the true levels and spreads, with no hands and no overlap, and updated after every vote."""
    oracle, rows, across = oracle_of(world.annotators, seed), [], _across(world.levels)
    *seats, skills = np.arange((S.annotators + 1) * S.models).reshape(-1, S.models)
    for task in range(S.tasks):
        covariance = np.kron(TASK + np.diag([VIEW] * S.annotators + [0]), np.eye(S.models))
        means = np.tile(S.sharpness * world.levels, S.annotators + 1)
        unasked = np.repeat(FIELD.pairs[:1], S.annotators, axis=0)
        for rater in np.arange(VOTES // S.tasks) % S.annotators:
            own = seats[rater]
            doubts, with_skills = of_gaps(covariance[np.ix_(own, own)]), covariance[np.ix_(own, skills)]
            if knows_views:
                gaps = gaps_of(S.sharpness * world.annotators.views[rater, task])
                worth = 1 / (doubts + 1 / _information(gaps))
            else:
                gaps, flat = gaps_of(means[own]), flattening(doubts, S.tie_weight)
                worth = _information(gaps / np.sqrt(flat)) / flat
            gains = of_gaps(with_skills @ across @ with_skills.T) * worth * unasked[rater]
            pair = np.unravel_index(gains.argmax(), gains.shape)
            unasked[rater][pair], outcome = False, int(oracle(rater, task, *pair))
            rows.append((rater, task, *pair, outcome))
            if knows_views:
                shift, fall = 0, worth[pair] * doubts[pair] ** 2
            else:
                shift, fall = _update(gaps[pair], doubts[pair], outcome)
            slope = (covariance[own[pair[0]]] - covariance[own[pair[1]]]) / doubts[pair]
            means += slope * shift
            covariance -= np.outer(slope, slope) * fall
    return Record.of(rows)


def _update(gap: float, doubt: float, outcome: int) -> tuple[float, float]:
    """How far a vote moves the gap's mean, and lowers its variance."""
    away = NODES * np.sqrt(doubt)
    weights = WEIGHTS * outcome_probabilities(gap + away, S.tie_weight)[:, outcome]
    shift = np.average(away, weights=weights)
    return shift, doubt - np.average((away - shift) ** 2, weights=weights)


def _trial(seed: int) -> list[float]:
    world = make_world(seed, S)
    oracle = oracle_of(world.annotators, seed)
    designs = (
        c.random_pairs(FIELD, S.annotators, oracle, seed, VOTES),
        efficient_study(FIELD, S.annotators, oracle, seed, Goal(), VOTES),
        _vote_by_vote(world, seed, knows_views=False),
        _vote_by_vote(world, seed, knows_views=True),
    )
    return [_expected_error(world, votes) for votes in designs]


def own_tasks() -> None:
    errors = c.rms(c.over_seeds(SEEDS, _trial))
    header = ["Random pairs", "`efficient`", "Vote by vote, told the spreads", "Told every annotator's views"]
    title = f"Expected error on {S.tasks} tasks after {VOTES:,} votes, as a share of `efficient`'s"
    c.table(title, header, [[f"{error / errors[1]:.1%}" for error in errors]])
