"""The reference world: simulated models, annotators and judges whose true skills are known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ranking.blocks import outcome_probabilities
from ranking.comparisons import Comparisons, Floats, Ints
from ranking.round_robin import round_robin


@dataclass(frozen=True)
class WorldSettings:
    models: int = 20
    tasks: int = 150
    annotators: int = 5
    judges: int = 3
    level_sd: float = 1.0
    task_sd: float = 1.2
    annotator_sd: float = 0.5
    judge_sd: float = 0.6
    sharpness: float = 1.6  # Multiplies the gap that a rater sees.
    tie_weight: float = 0.5  # η
    judge_first_bonus: float = 0.5  # Added to the skill of the video that a judge sees first.
    careless_annotators: int = 0  # The last ones answer without looking.
    careless_judges: int = 0


@dataclass(frozen=True)
class Panel:
    """Simulated annotators or judges. Each has a fixed view of every model on every task."""

    names: tuple[str, ...]
    views: Floats  # (raters, tasks, models)
    sharpness: float
    tie_weight: float | Floats  # For all raters, or for each.
    first_bonus: float | Floats

    def answer(
        self, rater: ArrayLike, task: ArrayLike, first: ArrayLike, second: ArrayLike, rng: np.random.Generator
    ) -> Ints:
        """`Outcome` values for indices that broadcast together. Single indices give a single value."""
        rater, task, first, second = (np.asarray(index) for index in (rater, task, first, second))
        tie_weight, bonus = (np.take(x, rater, mode="clip") for x in (self.tie_weight, self.first_bonus))
        gap = self.views[rater, task, first] + bonus - self.views[rater, task, second]
        chances = outcome_probabilities(self.sharpness * gap, tie_weight)
        draw = rng.random(np.shape(gap))
        return (draw > chances[..., 0]).astype(np.int64) + (draw > 1 - chances[..., 2])


@dataclass(frozen=True)
class World:
    models: tuple[str, ...]
    tasks: tuple[str, ...]
    levels: Floats
    skills: Floats  # (tasks, models), centred in each task.
    annotators: Panel
    judges: Panel

    def ask(
        self,
        panel: Panel,
        rater: ArrayLike,
        task: ArrayLike,
        first: ArrayLike,
        second: ArrayLike,
        rng: np.random.Generator,
        *,
        both_orders: bool = False,
    ) -> Comparisons:
        """The panel's answers to these questions, indexed by the world's own models and tasks."""
        rater, task, first, second = (x.ravel() for x in np.broadcast_arrays(rater, task, first, second))
        if both_orders:
            rater, task = np.tile(rater, 2), np.tile(task, 2)
            first, second = np.concatenate([first, second]), np.concatenate([second, first])
        outcome = panel.answer(rater, task, first, second, rng)
        names, blank = (self.models, self.tasks, panel.names, ("",), ("",)), np.zeros_like(outcome)
        columns = first, second, outcome, task, rater, blank, blank, blank
        return Comparisons(*names, *columns, cold_start=blank.astype(bool), both_orders=both_orders)

    def votes(self, seed: int, rounds: int | None = None) -> Comparisons:
        """Every annotator's vote on every task, on all pairs or on some round-robin rounds."""
        return self._survey(self.annotators, np.random.default_rng([seed, 1]), rounds, both_orders=False)

    def verdicts(self, seed: int, rounds: int | None = None) -> Comparisons:
        """The same from every judge, in both orders."""
        return self._survey(self.judges, np.random.default_rng([seed, 2]), rounds, both_orders=True)

    def error(self, scores: Floats, tasks: Ints | slice = slice(None)) -> float:
        """√(1 − r²) between scores and the true mean skills over these tasks."""
        r = np.corrcoef(scores, self.skills[tasks].mean(axis=0))[0, 1]
        return float(np.sqrt(max(0.0, 1 - r * r)))

    def _survey(
        self, panel: Panel, rng: np.random.Generator, rounds: int | None, both_orders: bool
    ) -> Comparisons:
        n_raters, n_tasks, n_models = panel.views.shape
        seats = rng.permuted(np.tile(np.arange(n_models), (n_tasks, 1)), axis=1)
        a, b = (seats[:, side] for side in np.array(round_robin(n_models, rounds)).T)
        flip = rng.random((n_raters, *a.shape)) < 0.5
        rater, task = np.arange(n_raters)[:, None, None], np.arange(n_tasks)[:, None]
        first, second = np.where(flip, b, a), np.where(flip, a, b)
        return self.ask(panel, rater, task, first, second, rng, both_orders=both_orders)


def make_world(seed: int, settings: WorldSettings | None = None, levels: Floats | None = None) -> World:
    """A world drawn from the seed. With `levels`, the same models meet new tasks and raters."""
    s, rng = settings or WorldSettings(), np.random.default_rng(seed)
    if levels is None:
        levels = rng.normal(0, s.level_sd, s.models)
    skills = levels + rng.normal(0, s.task_sd, (s.tasks, s.models))
    skills -= skills.mean(axis=1, keepdims=True)

    def panel(kind: str, size: int, noise: float, first_bonus: float) -> Panel:
        views = skills + rng.normal(0, noise, (size, *skills.shape))
        return Panel(_numbered(f"simulated-{kind}", size), views, s.sharpness, s.tie_weight, first_bonus)

    annotators = panel("annotator", s.annotators, s.annotator_sd, 0.0)
    annotators.views[s.annotators - s.careless_annotators :] = 0
    judges = panel("judge", s.judges, s.judge_sd, s.judge_first_bonus)
    judges.views[s.judges - s.careless_judges :] = 0
    return World(_numbered("model", s.models), _numbered("task", s.tasks), levels, skills, annotators, judges)


def _numbered(stem: str, count: int) -> tuple[str, ...]:
    """Names padded so that they sort in the order of their indices."""
    return tuple(f"{stem}-{number:0{len(str(count))}}" for number in range(1, count + 1))
