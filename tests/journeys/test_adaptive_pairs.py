"""Holds what a browser is served to the protocol, worked out here from the trueskill package and SciPy."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import trueskill
from scipy.stats import spearmanr

from annotation.models import Ending
from annotation.people import invite, link_of
from annotation.studies import create_study
from benchmarks.ranking.plain import fit_task
from tests.support.room import enter, vote
from vidjury.demo.drawing import MODELS, draw_benchmark, severity

GAME = trueskill.TrueSkill(mu=5, sigma=5 / 6, beta=5 / 12, tau=5 / 600, draw_probability=0.1)
KEYS = ("ArrowLeft", "ArrowRight", "ArrowDown")


class Protocol:
    def __init__(self):
        self.ratings = dict.fromkeys(MODELS, GAME.create_rating())
        self.unvoted = set(map(frozenset, combinations(MODELS, 2)))
        self.votes, self.counts, self.rankings, self.previous = [], Counter(), [], frozenset()

    def acquisition(self, pair):
        a, b = (self.ratings[model] for model in pair)
        coverage = sum(1 / (1 + self.counts[model]) for model in pair)
        closeness = math.exp(-abs(a.mu - b.mu) / (25 / 6))
        return 1.2 * (a.sigma + b.sigma) + closeness + 0.6 * coverage - 0.8 * len(pair & self.previous) / 2

    def record(self, left, right, outcome):
        winner, loser = (right, left) if outcome == 1 else (left, right)
        after = trueskill.rate_1vs1(self.ratings[winner], self.ratings[loser], outcome == 2, env=GAME)
        self.ratings[winner], self.ratings[loser] = after
        self.previous = frozenset((left, right))
        self.unvoted.remove(self.previous)
        self.counts.update(self.previous)
        self.votes.append((list(MODELS).index(left), list(MODELS).index(right), outcome))

    def refit_has_converged(self):
        left, right, outcome = np.array(self.votes).T
        self.rankings.append(fit_task(left, right, np.eye(3)[outcome], len(outcome), len(MODELS)))
        settled = all(spearmanr(a, b).statistic > 0.95 for a, b in combinations(self.rankings[-3:], 2))
        sigma = np.mean([rating.sigma for rating in self.ratings.values()])
        return len(self.rankings) >= 3 and settled and sigma <= 0.3


@pytest.mark.slow
def test_each_pair_after_the_cold_start_has_the_highest_score(live, project, cli, new_page, tmp_path):
    clips, prompts = draw_benchmark(tmp_path)
    cli("import", "clips", project.name, clips, "--prompts", prompts)
    study = create_study(project, "main", tasks=project.tasks.filter(name="ball"), min_watch=0, seed=1)
    annotator = invite(study, "expert-1")
    page = enter(new_page(), link_of(annotator))

    protocol, cold_start, converged = Protocol(), 2 * len(MODELS), False
    while protocol.unvoted and not converged:
        page.locator("[data-state=ready]").wait_for()
        served = annotator.assignments.latest("position")
        left, right = served.left_model.name, served.right_model.name
        if len(protocol.votes) == cold_start:
            assert set(protocol.counts.values()) == {4}
        if len(protocol.votes) >= cold_start:
            best = max(map(protocol.acquisition, protocol.unvoted))
            assert protocol.acquisition(frozenset((left, right))) == pytest.approx(best, abs=1e-6)
        gap = severity(right, "ball") - severity(left, "ball")
        outcome = 2 if abs(gap) < 0.3 else int(gap < 0)
        vote(page, KEYS[outcome])
        protocol.record(left, right, outcome)
        if (adaptive := len(protocol.votes) - cold_start) > 0 and adaptive % 10 == 0:
            converged = protocol.refit_has_converged()

    page.get_by_text("You are done").wait_for()
    assert converged
    assert protocol.unvoted
    assert Ending.objects.get().reason == "converged"
