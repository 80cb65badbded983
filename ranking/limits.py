"""The largest problems that are fitted. Time and memory grow with the square of the models."""

from ranking.comparisons import Comparisons, Ints
from ranking.errors import RankingError

MAX_MODELS = 1_000
MAX_TASK_ENTRIES = 60_000_000  # The sum over tasks of (models + 1)²: 200 models on 1,400 tasks.
MAX_THIN_ENTRIES = 10_000_000  # Tasks × models²: twice what an efficient design takes.


def check_models(comparisons: Comparisons) -> None:
    if len(comparisons.models) > MAX_MODELS:
        raise RankingError(
            f"The votes name {len(comparisons.models):,} models, and the limit is {MAX_MODELS:,}. "
            "Do the model columns hold the names of clips?"
        )


def check_task_sizes(places: list[Ints]) -> None:
    if sum(block.size * block.shape[1] for block in places) > MAX_TASK_ENTRIES:
        raise RankingError(
            "Too many tasks hold too many models for one fit: the limit is about 200 models on each of "
            "1,400 tasks. Rank fewer of either, or use the method `raven`."
        )


def check_thin_size(tasks: int, models: int) -> None:
    if tasks * models**2 > MAX_THIN_ENTRIES:
        raise RankingError(
            f"Votes of an efficient design are fitted on at most {MAX_THIN_ENTRIES // models**2:,} tasks of "
            f"{models:,} models, and these name {tasks:,}. Rank fewer of either."
        )
