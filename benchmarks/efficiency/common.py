"""Worlds, baselines and curves that the parts share."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy.optimize import isotonic_regression

from ranking.design.field import Field
from ranking.design.record import Record
from ranking.design.trials import Oracle
from ranking.pooled import PooledFit, fit_pooled
from ranking.world import WorldSettings

FIRST_SEED = 1000  # The constants were chosen on seeds from 100 to 299.
RESAMPLES = 400
PAPER_TASKS = 30
REFERENCE = {"reference": WorldSettings()}
OTHER_WORLDS = {
    "closer models": WorldSettings(level_sd=0.4),
    "more ties": WorldSettings(tie_weight=2.0),
    "a careless annotator": WorldSettings(careless_annotators=1),
    "tasks that hardly differ": WorldSettings(task_sd=0.3),
    "6 models": WorldSettings(models=6),
    "50 models": WorldSettings(models=50),
}
JUDGE_WORLDS = {name: world for name, world in OTHER_WORLDS.items() if not world.careless_annotators} | {
    "a careless judge": WorldSettings(careless_judges=1),
    "nearly deterministic judges": WorldSettings(sharpness=20),
}


def over_seeds(count: int, trial: Callable, *arguments: object) -> list:
    """`trial(*arguments, seed)` for so many seeds, on every core."""
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(trial, *arguments), range(FIRST_SEED, FIRST_SEED + count)))


def seeds_for(settings: WorldSettings, usual: int) -> int:
    """Fewer models need more seeds for the same precision, and take less time."""
    return max(10, round(usual * 20 / settings.models))


def with_error(statistic: Callable[..., float], *by_seed: Sequence) -> tuple[float, float]:
    """The statistic, and its standard error from resampling the seeds, as half the middle 68%."""
    columns = [np.asarray(column) for column in by_seed]
    draws = np.random.default_rng(0).integers(len(columns[0]), size=(RESAMPLES, len(columns[0])))
    values = np.sort([statistic(*(column[rows] for column in columns)) for rows in draws])
    low, high = (float(values[round(RESAMPLES * tail)]) for tail in (0.16, 0.84))
    return statistic(*columns), (high - low) / 2


def random_pairs(field: Field, raters: int, oracle: Oracle, seed: int, size: int, orders: int = 1) -> Record:
    """Tasks in turn, a random pair and rater, and nobody asked the same pair twice."""
    rng, tasks = np.random.default_rng([seed, 4]), len(field.task)
    low, high = np.triu_indices(field.n_models, 1)
    if orders == 1:
        drawn = rng.permuted(np.tile(np.arange(raters * len(low)), (tasks, 1)), axis=1)
    else:  # A second judge on a pair adds little, so the pairs do not repeat at all.
        drawn = rng.permuted(np.tile(np.arange(len(low)), (tasks, 1)), axis=1)
        drawn += len(low) * rng.integers(raters, size=drawn.shape)
    rater, pair = np.divmod(drawn.T.ravel()[: size // orders], len(low))
    task, sides = np.arange(len(pair)) % tasks, np.array([low[pair], high[pair]]).T
    rater, task = np.repeat(rater, orders), np.repeat(task, orders)
    first, second = sides[:, :orders].ravel(), sides[:, ::-1][:, :orders].ravel()
    return Record(rater, task, first, second, oracle(rater, task, first, second))


def fits(record: Record, field: Field, sizes: Iterable[float], **kind: bool) -> list[PooledFit]:
    """The leaderboard's own fit of the first so many answers."""
    return [fit_pooled(record.select(slice(round(n))).tally(field, **kind)) for n in sizes]


def rms(errors: Sequence) -> np.ndarray:
    return np.sqrt(np.mean(np.square(errors), axis=0))


def reached_at(sizes: np.ndarray, losses: np.ndarray, level: float) -> float:
    """Where a falling curve gets down to a level. 0 if it starts below it, and infinity if it never does."""
    smooth = isotonic_regression(np.log(np.maximum(losses, 1e-9)), increasing=False).x
    if not smooth[-1] <= np.log(level) <= smooth[0]:
        return np.inf if np.log(level) < smooth[-1] else 0.0
    return float(np.exp(np.interp(-np.log(level), -smooth, np.log(sizes))))


def share(value: float, error: float, sizes: np.ndarray) -> str:
    if not 0 < value < np.inf:
        return f"over {sizes[-1]:.0%}" if value else f"under {sizes[0]:.0%}"
    return f"{value:.1%} ± {100 * error:.1f}" if error < np.inf else f"{value:.1%} (rough)"


def verdict(value: float, must: float, aim: float) -> str:
    return "aim met" if value <= aim else "met, short of the aim" if value <= must else "missed"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence] = ()) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        row(*cells)


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)
