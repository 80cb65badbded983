"""The pairs that every annotator of a task votes on first."""

from collections.abc import Sequence

from ranking.round_robin import Pair, round_robin
from ranking.scheduling.chance import draw


def cold_start(models: Sequence[int], rounds: int, seed: int, earlier: Sequence[Pair] = ()) -> list[Pair]:
    """Pairs in which each model meets `rounds` others.

    When the models change midway, the `earlier` pairs stay, and each newcomer gets its own opponents.
    """
    present = set(models)
    pairs = [(a, b) for a, b in earlier if a in present and b in present]
    if not pairs:
        seats = sorted(models, key=lambda model: draw(seed, model))
        return [(seats[a], seats[b]) for a, b in round_robin(len(seats), rounds)] if len(seats) > 1 else []
    seated = {model for pair in pairs for model in pair}
    for newcomer in sorted(present - seated):
        opponents = sorted(seated, key=lambda model: draw(seed, newcomer, model))[:rounds]
        pairs += [(opponent, newcomer) for opponent in opponents]
        seated.add(newcomer)
    return pairs
