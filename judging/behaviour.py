"""How a judge's two orders agree: the early signs of one that is not worth paying for."""

from dataclasses import dataclass

import polars as pl

from accounts.models import Project
from judging.models import Gives, Judge, Winner
from judging.results import judge_verdicts

FEWEST_PAIRS = 6
ONE_SIDED = 0.9


@dataclass(frozen=True)
class Behaviour:
    """Shares of the pairs that were answered in both orders. None where there is no such pair."""

    pairs: int = 0
    confident: float | None = None
    always_first: float | None = None
    always_second: float | None = None

    @property
    def warning(self) -> str:
        for side, share in (("first", self.always_first), ("second", self.always_second)):
            if self.pairs >= FEWEST_PAIRS and share and share >= ONE_SIDED:
                return (
                    f"picked the {side} video in both orders on {share:.0%} of {self.pairs:,} pairs, "
                    "so its verdicts say little about the videos"
                )
        return ""


def behaviour(project: Project, judge: Judge, verdicts: pl.DataFrame | None = None) -> Behaviour:
    """Pass the judge's `verdicts` if they have been read already."""
    if judge.gives != Gives.VERDICTS or not judge.both_orders:
        return Behaviour()
    verdicts = judge_verdicts(project, judge) if verdicts is None else verdicts
    first, second = Winner.MODEL_A.value, Winner.MODEL_B.value
    verdicts = verdicts.filter(pl.col("winner") != Winner.UNANSWERED.value)
    verdicts = verdicts.with_columns(side=pl.col("winner").replace_strict({first: 1, second: -1}, default=0))
    both = verdicts.filter(pl.col("model_a") < pl.col("model_b")).join(
        verdicts,
        left_on=["task", "aspect", "model_a", "model_b", "clip_a", "clip_b"],
        right_on=["task", "aspect", "model_b", "model_a", "clip_b", "clip_a"],
    )
    sides = pl.col("side") + pl.col("side_right")
    shares = both.select((sides == total).mean().alias(str(total)) for total in (0, 2, -2))
    return Behaviour(len(both), *shares.row(0))
