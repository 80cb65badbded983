"""TrueSkill (Herbrich et al. 2006) for one game between two models."""

import math
import warnings
from functools import lru_cache
from typing import Any

from ranking.scheduling.constants import Constants

with warnings.catch_warnings():
    # The package has invalid escape sequences, which Python reports when it compiles them.
    warnings.simplefilter("ignore")
    import trueskill

Rating = tuple[float, float]  # μ and σ
# Further out, the normal tails that the update divides by vanish in floating point.
MAX_SURPRISE = 25.0


@lru_cache(maxsize=64)
def _game(beta: float, draw_probability: float) -> tuple[Any, float]:
    game = trueskill.TrueSkill(beta=beta, draw_probability=draw_probability)
    return game, trueskill.calc_draw_margin(draw_probability, 2, game)


def rate(winner: Rating, loser: Rating, drawn: bool, constants: Constants) -> tuple[Rating, Rating]:
    """The closed form of the package's `rate_1vs1`, which builds a factor graph for each game."""
    game, margin = _game(constants.beta, constants.draw_probability)
    variances = [sigma**2 + constants.tau**2 for _, sigma in (winner, loser)]
    spread = math.sqrt(2 * constants.beta**2 + sum(variances))
    lead = max(-MAX_SURPRISE, min(MAX_SURPRISE, (winner[0] - loser[0]) / spread))
    shift = (game.v_draw if drawn else game.v_win)(lead, margin / spread)
    shrink = game.w_draw(lead, margin / spread) if drawn else shift * (shift + lead - margin / spread)
    shrink = max(0.0, min(1.0, shrink))

    def updated(mu: float, variance: float, sign: int) -> Rating:
        kept = 1 - variance / spread**2 * shrink
        return mu + sign * variance / spread * shift, math.sqrt(variance * kept)

    return updated(winner[0], variances[0], 1), updated(loser[0], variances[1], -1)
