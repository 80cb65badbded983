"""The schedulers, with simulated raters."""

from collections import Counter

import numpy as np
import pytest

from ranking.comparisons import Outcome
from ranking.design.adaptive import next_round
from ranking.design.belief import Belief, gaps_of, of_gaps
from ranking.design.efficient import Table
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.overlap import set_aside
from ranking.design.record import Record
from ranking.design.shares import judge_shares
from ranking.design.stopping import Stop
from ranking.design.trials import adaptive_run, efficient_study, oracle_of
from ranking.elo import ELO_PER_UNIT
from ranking.estimators import gather
from ranking.methods import Method
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.thin.layers import Sheets
from ranking.thin.propagation import propagate
from ranking.world import WorldSettings, make_world

WORLD, FIELD = make_world(0, WorldSettings(8, 20)), Field.complete(20, 8)


def study(goal=None, budget=None, field=FIELD):
    return efficient_study(field, 3, oracle_of(WORLD.annotators, 0), 0, goal or Goal(), budget)


def table(votes, goal):
    return Table(FIELD, goal, None, 0, 3, votes, [])


def test_counting_on_answers_leaves_the_doubt_that_a_fit_with_them_would():
    tally = study(budget=300).tally(FIELD)
    posterior = propagate(tally)
    belief, row = Belief(tally, posterior), 100
    rater, task, pair = tally.raters.rater[row], tally.cell[row], (tally.low[row], tally.high[row])
    seen = belief.outlook(rater, task)
    assert gaps_of(seen.views)[pair] == pytest.approx(posterior.solution.gaps[row])
    assert of_gaps(seen.view_covariance)[pair] == pytest.approx(posterior.solution.doubts[row])

    belief.expect(rater, task, [pair], np.array([0.7]))
    more = posterior.precision + 0.7 * (np.arange(len(tally.cell)) == row)
    refit = Sheets(tally, tally.raters.rater).solve(more, 0 * more, posterior.solution.variances)
    assert belief.covariance == pytest.approx(refit.covariance)
    assert of_gaps(belief.outlook(rater, task).view_covariance)[pair] == pytest.approx(refit.doubts[row])


def test_each_annotator_gets_the_pairs_that_are_close_in_their_own_view():
    world, field = make_world(0, WorldSettings(12, 6, annotators=3, annotator_sd=1.5)), Field.complete(6, 12)
    votes = efficient_study(field, 3, oracle_of(world.annotators, 0), 0, Goal(), 650).select(slice(350, None))
    views = world.annotators.views[(votes.rater + np.arange(3)[:, None]) % 3, votes.lineup]
    rows = np.arange(len(votes))
    own, *others = np.abs(views[:, rows, votes.first] - views[:, rows, votes.second]).mean(axis=1)
    assert own < 0.85 * min(others)


def test_a_budget_is_spent_exactly_over_all_tasks_and_only_the_overlap_is_shared():
    votes, aside = study(budget=200), set_aside(FIELD, 0).pairs
    assert (len(votes), len(set(votes.lineup))) == (200, 20)
    assert len(set(zip(votes.rater, votes.lineup, votes.first, votes.second, strict=True))) == 200
    overlap = votes.select(aside[votes.lineup, votes.first, votes.second])
    readers = Counter(zip(overlap.lineup, overlap.first, overlap.second, strict=True))
    assert 15 <= len(overlap) <= 30
    assert list(readers.values()).count(2) >= len(readers) - 3


def test_hands_that_are_out_at_once_share_no_chosen_pair():
    dealing, nothing = table(Record.of([]), Goal()), np.zeros_like(FIELD.pairs)
    had_overlap = set_aside(FIELD, 0).pairs
    hands = [dealing.deal(rater, had_overlap, nothing) for rater in range(60)]
    pairs = [(hand.lineup, pair) for hand in hands for pair in hand.pairs]
    assert len(set(pairs)) == len(pairs) > 150


def test_it_stops_at_the_precision_and_says_when_that_is_out_of_reach():
    rough, fine, default = Goal(precision=260), Goal(precision=5), Goal()
    votes = {goal: study(goal) for goal in (rough, default, fine)}
    assert len(votes[rough]) < len(votes[default]) < len(votes[fine])
    assert table(votes[rough], rough).dealer.precision.reached <= 260
    assert table(votes[default], default).stop == Stop.SETTLED
    assert table(Record.of([]), fine).stop is None
    assert table(votes[fine], fine).stop == Stop.OUT_OF_REACH
    assert Table(FIELD, default, None, 0, 30, votes[default], []).stop is None  # More people could add much.


def test_an_aim_draws_the_votes():
    def share(votes, models):
        return (np.isin(votes.first, models) | np.isin(votes.second, models)).mean()

    assert share(study(Goal(Aim.MODEL, model=2), 200), [2]) > 0.5
    world = make_world(0, WorldSettings(8, 60), levels=np.array([2, 2, 0, 0, 0, -1, -1, -1.0]))
    people = Field.complete(60, 8), 3, oracle_of(world.annotators, 0), 0
    top, whole = (efficient_study(*people, goal, 500) for goal in (Goal(Aim.TOP, top=2), Goal()))
    assert share(top, [0, 1]) > 1.3 * share(whole, [0, 1])


def test_models_with_missing_clips_and_parts_that_never_meet_still_end():
    present = np.ones((20, 8), bool)
    present[:10, :4] = present[10:, 4:] = present[:, 7] = present[0] = False
    votes = study(field=Field(present, np.arange(20)))
    assert present[votes.lineup, votes.first].all()
    assert present[votes.lineup, votes.second].all()
    assert 0 < len(votes) <= 3 * (9 * 3 + 10 * 6)


def test_a_round_ends_with_the_pair_that_passes_the_budget():
    chosen = next_round(FIELD, Goal(), Record.of([]), np.array([1.0, 1.0]), 0, budget_left=25.5)
    assert sum(len(hand.pairs) for hands in chosen.hands for hand in hands) == 26


def test_judges_stop_well_short_of_a_full_run_with_its_ranking():
    world, field = make_world(0, WorldSettings(12, 20)), Field.complete(20, 12)
    *_, verdicts = adaptive_run(field, np.ones(3), oracle_of(world.judges, 0), 0, Goal())
    full = world.verdicts(0)
    scores = (fit_pooled(t).scores for t in (verdicts.tally(field, both_orders=True), tally_by_task(full)))
    assert len(verdicts) < 0.4 * len(full)
    assert np.corrcoef(*scores)[0, 1] > 0.95


@pytest.mark.parametrize(
    ("settings", "worst"),
    [({"task_sd": 0, "judge_sd": 0, "sharpness": 100}, -2), ({}, -9)],
    ids=["all", "one"],
)
def test_clean_sweeps_do_not_keep_a_run_going(settings, worst):
    levels, field = np.append(worst, np.linspace(-1.5, 1.5, 9)), Field.complete(20, 10)
    world = make_world(0, WorldSettings(10, 20, judge_first_bonus=0, **settings), levels)
    *_, verdicts = adaptive_run(field, np.ones(3), oracle_of(world.judges, 0), 0, Goal())
    assert len(verdicts) < 0.4 * len(world.verdicts(0))


def test_a_model_whose_calls_always_fail_does_not_keep_a_run_going():
    answer = oracle_of(WORLD.judges, 0)

    def failing(judge, task, first, second):
        return np.where((first == 7) | (second == 7), Outcome.UNANSWERED, answer(judge, task, first, second))

    *_, verdicts = adaptive_run(FIELD, np.ones(3), failing, 0, Goal())
    assert len(verdicts) < 0.4 * len(WORLD.verdicts(0))


def test_the_precision_is_the_leaderboards_with_unlinked_groups_and_a_model_with_no_rival():
    present = np.ones((20, 8), bool)
    present[:10, :4] = present[10:, 4:] = present[:, 7] = False
    field, goal = Field(present, np.arange(20)), Goal(precision=250)
    votes = study(goal, field=field)
    ended = Table(field, goal, None, 0, 3, votes, [])
    fits = gather(votes.comparisons(field), Method.POOLED).fit_groups()
    margins = np.concatenate([fit.uncertainty().margins()[0] for _, fit in fits])
    assert (ended.stop, len(fits)) == (Stop.PRECISE, 2)
    assert ended.dealer.precision.reached == pytest.approx(ELO_PER_UNIT * margins.mean())


def test_a_dear_or_careless_judge_is_asked_less_unless_it_ranks_differently():
    def shares(costs, change=lambda views: None):
        world = make_world(0, WorldSettings(8, 40))
        change(world.judges.views)
        v = world.verdicts(0, rounds=2)
        return judge_shares(
            Field.complete(40, 8), Record(v.rater, v.task, v.first, v.second, v.outcome), costs
        )

    def disagree(views):
        views[2] += 2 * np.array([1, -1] * 4)

    assert shares(np.ones(3)) == pytest.approx(1 / 3, abs=0.12)
    assert shares(np.array([1, 1, 10]))[2] < 0.1
    assert shares(np.ones(3), lambda views: views[2].fill(0))[2] < 0.1
    assert shares(np.array([1, 1, 10]), disagree)[2] > 0.22
