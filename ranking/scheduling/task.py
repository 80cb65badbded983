"""One annotator's state on one task. It never changes: an answer gives a new state."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ranking.comparisons import Floats, Ints, Mask, Outcome
from ranking.correlation import srcc
from ranking.davidson import fit_votes
from ranking.round_robin import Pair
from ranking.scheduling.acquisition import acquisition, best_pair
from ranking.scheduling.chance import draw
from ranking.scheduling.constants import Constants
from ranking.scheduling.ratings import rate

RANKINGS_COMPARED = 3
VOTES_PER_MODEL = 5.3  # What the default constants take to converge in the reference world.


class Stop(StrEnum):
    CONVERGED = "converged"
    EXHAUSTED = "exhausted"


class Answer(NamedTuple):
    first: int
    second: int
    outcome: Outcome  # UNANSWERED uses the pair up, and teaches nothing.
    cold_start: bool = False
    broken: tuple[int, ...] = ()  # Models whose clips this annotator cannot see.


@dataclass(frozen=True)
class Checkpoint:
    """A refit. It is made only if someone asks, and the stop rule does not while σ is high."""

    answers: tuple[Answer, ...]
    n_models: int

    @cached_property
    def scores(self) -> Floats:
        first, second, outcome, *_ = zip(*self.answers, strict=True)
        return fit_votes(first, second, outcome, self.n_models)


@dataclass(frozen=True, eq=False)
class TaskState:
    constants: Constants
    seed: int
    adaptive: bool  # Otherwise the opening is all that is asked.
    opening: tuple[Pair, ...]
    visible: Mask  # Of each model.
    opened: int  # The opening's pairs before this one are used up.
    mu: Floats
    sigma: Floats
    votes: Ints  # Of each model.
    unasked: Mask  # Of each pair (low, high).
    answers: tuple[Answer, ...] = ()
    since_refit: int = 0
    checkpoints: tuple[Checkpoint, ...] = ()  # The latest few.

    @property
    def in_opening(self) -> bool:
        return self.opened < len(self.opening)

    @property
    def mean_sigma(self) -> float:
        return float(self.sigma[self.visible].mean() if self.visible.any() else self.sigma.mean())

    @cached_property
    def stop(self) -> Stop | None:
        if self.in_opening:
            return None
        if self.adaptive and self._has_converged():
            return Stop.CONVERGED
        return None if self.unasked.any() else Stop.EXHAUSTED

    @cached_property
    def next_pair(self) -> Pair | None:
        if self.stop:
            return None
        if self.in_opening:
            return self.opening[self.opened]
        previous = self.answers[-1][:2] if self.answers else ()
        scores = acquisition(self.mu, self.sigma, self.votes, previous, self.constants)
        return best_pair(scores, self.unasked, self.seed)

    @property
    def votes_left(self) -> int:
        """Exact where the pairs will run out, and otherwise an estimate."""
        if self.stop:
            return 0
        unasked = int(self.unasked.sum())
        if not self.adaptive:
            return unasked
        usual = usual_votes(len(self.mu), len(self.opening), self.constants) - len(self.answers)
        return min(unasked, max(usual, self.constants.refit_every - self.since_refit))

    def after(self, answer: Answer) -> "TaskState":
        a, b = answer.first, answer.second
        unasked = self.unasked.copy()
        unasked[min(a, b), max(a, b)] = False
        opened, answers = self._opened(unasked), (*self.answers, answer)
        if answer.outcome == Outcome.UNANSWERED:
            return replace(self, unasked=unasked, opened=opened, answers=answers).without(answer.broken)

        mu, sigma, votes = self.mu.copy(), self.sigma.copy(), self.votes.copy()
        winner, loser = (b, a) if answer.outcome == Outcome.SECOND else (a, b)
        before = ((mu.item(model), sigma.item(model)) for model in (winner, loser))
        (mu[winner], sigma[winner]), (mu[loser], sigma[loser]) = rate(
            next(before), next(before), answer.outcome >= Outcome.TIE, self.constants
        )
        votes[a] += 1
        votes[b] += 1
        # A model that joins midway brings a new cold start, and rankings without it prove nothing.
        since_refit, checkpoints = (0, ()) if answer.cold_start else (self.since_refit + 1, self.checkpoints)
        if since_refit == self.constants.refit_every:
            since_refit, checkpoints = 0, (*checkpoints, Checkpoint(answers, len(mu)))[-RANKINGS_COMPARED:]
        setup = self.constants, self.seed, self.adaptive, self.opening, self.visible
        return TaskState(*setup, opened, mu, sigma, votes, unasked, answers, since_refit, checkpoints)

    def without(self, models: Sequence[int]) -> "TaskState":
        """Asks no more about these models. What their votes taught about the others is kept."""
        unasked, visible = self.unasked.copy(), self.visible.copy()
        for model in models:
            unasked[model, :] = unasked[:, model] = visible[model] = False
        return replace(self, unasked=unasked, visible=visible, opened=self._opened(unasked))

    def _opened(self, unasked: Mask) -> int:
        opened = self.opened
        while opened < len(self.opening) and not unasked[self.opening[opened]]:
            opened += 1
        return opened

    def _has_converged(self) -> bool:
        if self.since_refit or len(self.checkpoints) < RANKINGS_COMPARED:
            return False
        return self.mean_sigma <= self.constants.stop_sigma and all(
            srcc(a.scores, b.scores) > self.constants.stop_srcc for a, b in combinations(self.checkpoints, 2)
        )


def start(n_models: int, cold_start: Sequence[Pair] | None, constants: Constants, seed: int) -> TaskState:
    """A task before any vote. With no cold start, every pair is asked. The seed orders the pairs."""
    pairs = combinations(range(n_models), 2) if cold_start is None else cold_start
    opening = sorted(((min(pair), max(pair)) for pair in pairs), key=lambda pair: draw(seed, "order", *pair))
    return TaskState(
        constants,
        seed,
        adaptive=cold_start is not None,
        opening=tuple(opening),
        opened=0,
        mu=np.full(n_models, constants.mu),
        sigma=np.full(n_models, constants.sigma),
        votes=np.zeros(n_models, dtype=np.int64),
        visible=np.ones(n_models, dtype=bool),
        unasked=np.triu(np.ones((n_models, n_models), dtype=bool), 1),
    )


def replay(state: TaskState, answers: Iterable[Answer]) -> TaskState:
    for answer in answers:
        state = state.after(answer)
    return state


def usual_votes(n_models: int, n_cold_start: int, constants: Constants) -> int:
    """About how many votes an adaptive task takes."""
    fewest = n_cold_start + RANKINGS_COMPARED * constants.refit_every
    return min(n_models * (n_models - 1) // 2, max(fewest, round(VOTES_PER_MODEL * n_models)))
