"""Round-robin rounds, in which every model meets a new opponent."""

Pair = tuple[int, int]


def round_robin(n_models: int, rounds: int | None = None) -> list[Pair]:
    """The pairs (low, high) of the first `rounds` rounds, or of all of them, round by round.

    Each model meets `rounds` others, or all of them when there are fewer, and from two rounds on the
    pairs link all models. With an odd number of both models and rounds, one model meets one more.
    Shuffle the models to vary the pairs.
    """
    rounds = n_models - 1 if rounds is None else min(rounds, n_models - 1)
    pairs = _circle(n_models, rounds) if n_models % 2 == 0 else _rings(n_models, rounds)
    return [(min(pair), max(pair)) for pair in pairs]


def _circle(n_models: int, rounds: int) -> list[Pair]:
    """One model stays in the middle while the others turn around it."""
    rim = n_models - 1
    return [
        ((turn + step) % rim, (turn - step) % rim if step else rim)
        for turn in range(rounds)
        for step in range(n_models // 2)
    ]


def _rings(n_models: int, rounds: int) -> list[Pair]:
    """Byes would leave some models short, so two rounds are one ring of neighbours at a distance."""
    pairs = [(i, (i + reach) % n_models) for reach in range(1, rounds // 2 + 1) for i in range(n_models)]
    half = n_models // 2
    return pairs + [(i, i + half) for i in range(half + 1) if rounds % 2]
