"""Every combination of the best judges against people, and the best for a cost (RAVEN-Eval, table 10)."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ranking.comparisons import Comparisons, Floats, Mask, Outcome
from ranking.correlation import krcc, srcc
from ranking.estimators import Evidence, as_read_by, gather
from ranking.graph import linked_groups
from ranking.methods import Method, resolve
from ranking.pair_bootstrap import bootstrap_scores
from ranking.pairs import join_orders, orient
from ranking.tally import tally_verdicts

BEST = 7
Members = tuple[str, ...]


@dataclass(frozen=True)
class Ensemble:
    members: Members
    srcc: float
    krcc: float

    @property
    def merit(self) -> float:
        return round(self.srcc + self.krcc, 9)


class Jury:
    """Judges' verdicts. Each combination's scores are kept, so new human votes cost no new fit."""

    def __init__(self, verdicts: Comparisons, method: str, *, stabilised: bool = False) -> None:
        self.verdicts, self.stabilised = verdicts, stabilised
        self.method = resolve(method, names_tasks=verdicts.names_tasks, judges=True)
        self._oriented = orient(verdicts)
        fast = verdicts.both_orders and self.method in (Method.POOLED, Method.FLAT, Method.RAVEN)
        self._joined = join_orders(verdicts, self._oriented) if fast else None
        self._scores: dict[Members, Floats] = {}

    def against(self, human: Mapping[str, float], members: Members) -> Ensemble | None:
        """None where the combination gives no order."""
        if members not in self._scores:
            self._scores[members] = self._fit(members)
        people, scores = [human.get(model, np.nan) for model in self.verdicts.models], self._scores[members]
        values = np.array([srcc(people, scores), krcc(people, scores)])
        if np.isnan(values[:, 0]).any():
            return None
        if self.stabilised:
            values[:, 0] = (values[:, 0] + np.nan_to_num(values[:, 1:]).mean(axis=1)) / 2
        return Ensemble(members, *values[:, 0].tolist())

    def combinations(self, human: Mapping[str, float], judges: Sequence[str]) -> list[Ensemble]:
        """Smallest first."""
        subsets = (c for size in range(1, len(judges) + 1) for c in combinations(sorted(judges), size))
        return [ensemble for members in subsets if (ensemble := self.against(human, members))]

    def best_alone(self, human: Mapping[str, float], judges: Sequence[str]) -> list[str]:
        alone = filter(None, (self.against(human, (judge,)) for judge in sorted(judges)))
        return [ensemble.members[0] for ensemble in sorted(alone, key=lambda e: -e.merit)[:BEST]]

    def _fit(self, members: Members) -> Floats:
        """A row of scores for the largest linked group, then one for each bootstrap round if stabilised."""
        evidence = self._evidence(np.array([name in members for name in self.verdicts.raters], dtype=bool))
        if not (groups := linked_groups(evidence.tally)):
            return np.full((1, len(self.verdicts.models)), np.nan)
        evidence = evidence.among(groups[0])
        rows = [evidence.fit().scores, *(bootstrap_scores(evidence) if self.stabilised else ())]
        scores = np.full((len(rows), len(self.verdicts.models)), np.nan)
        scores[:, groups[0]] = rows
        return scores

    def _evidence(self, is_member: Mask) -> Evidence:
        verdicts, joined = self.verdicts, self._joined
        if joined is None:  # The others' rows stay as unanswered, so that the models keep their numbers.
            outcome = np.where(is_member[verdicts.rater], verdicts.outcome, Outcome.UNANSWERED)
            return gather(replace(verdicts, outcome=outcome), self.method)
        joined = joined.take(is_member[verdicts.rater[joined.row]])
        tally = tally_verdicts(as_read_by(verdicts, self.method), self._oriented, joined)
        return Evidence(self.method, tally, np.arange(tally.n_cells), tally.n_cells)


def split_tasks(tasks: Sequence[str]) -> tuple[Members, Members]:
    """Half to choose on and half to score on, by a hash of their names."""
    order = sorted(tasks, key=lambda task: hashlib.sha256(task.encode()).digest())
    return tuple(sorted(order[::2])), tuple(sorted(order[1::2]))


def frontier(ensembles: Sequence[Ensemble], prices: Mapping[str, float]) -> Iterator[Ensemble]:
    """Cheapest first, each ensemble that is better than all that cost no more."""
    best = -np.inf
    for ensemble in sorted(ensembles, key=lambda e: (sum(map(prices.__getitem__, e.members)), -e.merit)):
        if ensemble.merit > best:
            best = ensemble.merit
            yield ensemble
