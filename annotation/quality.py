"""How fast, even-handed, accurate and consistent each annotator is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from annotation.models import Choice, Phase, Study
from annotation.questions import CHECK_PHASES, OUTCOMES
from annotation.records import catalog_reasons, endings_of, revisions, vote_rows
from catalog.names import merged_ids

# A fair coin strays this many standard errors about 3 times in 1,000.
BIAS_ERRORS = 3


@dataclass(frozen=True)
class Share:
    hits: int
    total: int

    @property
    def share(self) -> float | None:
        return self.hits / self.total if self.total else None

    def __str__(self) -> str:
        return f"{self.share:.0%} of {self.total:,}" if self.total else "–"


@dataclass(frozen=True)
class Quality:
    id: int
    name: str
    excluded: bool
    votes: int
    reports: int  # Skips and broken clips.
    tasks_done: int
    seconds: float | None  # The median.
    watched: float | None  # The mean share.
    left: Share  # Of the votes that prefer a side.
    ties: Share
    gold: Share
    repeats: Share  # Answered as before, with the sides swapped.
    agreement: Share  # With each vote on the same pair by anyone else who is not excluded.

    @property
    def side_biased(self) -> bool:
        return abs(2 * self.left.hits - self.left.total) > BIAS_ERRORS * self.left.total**0.5


def quality_table(study: Study) -> list[Quality]:
    return _quality_table(study, revisions(study.project)[study.pk])


@lru_cache(maxsize=8)
def _quality_table(study: Study, revision: str) -> list[Quality]:
    people = list(study.annotators.order_by("pk"))
    left_out = pl.any_horizontal(*catalog_reasons(study.project).values())
    answers = vote_rows(study, details=True).filter(pl.col("undo").is_null(), ~left_out)
    ranks, is_check = pl.col("choice").is_in(_text(OUTCOMES)), pl.col("phase").is_in(_text(CHECK_PHASES))
    verdicts = _oriented(answers.filter(ranks))
    left, right = (pl.col(f"{side}_model").replace(merged_ids(study.project)) for side in ("left", "right"))
    votes = verdicts.filter(~is_check, left != right)
    timing = votes.group_by("annotator").agg(pl.col("seconds").median().round(1), pl.col("watched").mean())
    times = {who: rest for who, *rest in timing.iter_rows()}
    reports = dict(answers.filter(~ranks).group_by("annotator").len().iter_rows())
    done = Counter(who for who, _ in endings_of(study))
    shares = [
        _shares(votes.filter(pl.col("side") != 0), pl.col("side") > 0),
        ties := _shares(votes, pl.col("side") == 0),
        _gold(study, verdicts),
        _repeats(verdicts),
        _agreement(votes, [person.pk for person in people if person.excluded]),
    ]
    nothing = Share(0, 0)
    return [
        Quality(
            person.pk,
            person.name,
            person.excluded,
            ties.get(person.pk, nothing).total,
            reports.get(person.pk, 0),
            done[person.pk],
            *times.get(person.pk, (None, None)),
            *(share.get(person.pk, nothing) for share in shares),
        )
        for person in people
    ]


def _text(choices: Iterable[str]) -> list[str]:
    return [str(choice) for choice in choices]


def _oriented(verdicts: pl.DataFrame) -> pl.DataFrame:
    """Adds `side` (1 for left, −1 for right, 0 for a tie), and a `unit` and `lean` that ignore the sides."""
    side = pl.col("choice").replace_strict({Choice.LEFT.value: 1, Choice.RIGHT.value: -1}, default=0)
    left, right = (pl.struct(m=f"{s}_model", c=f"{s}_clip", n=f"{s}_name").hash() for s in ("left", "right"))
    ordered = pl.col("left_model") < pl.col("right_model")
    low, high = pl.when(ordered).then(left).otherwise(right), pl.when(ordered).then(right).otherwise(left)
    unit = pl.struct("task", "aspect", low=low, high=high).hash()
    return verdicts.with_columns(side=side, lean=pl.when(ordered).then(side).otherwise(-side), unit=unit)


def _shares(rows: pl.DataFrame, hits: pl.Expr, total: pl.Expr | None = None) -> dict[int, Share]:
    sums = rows.group_by("annotator").agg(hits=hits.sum(), total=pl.len() if total is None else total.sum())
    return {who: Share(*counts) for who, *counts in sums.iter_rows()}


def _gold(study: Study, verdicts: pl.DataFrame) -> dict[int, Share]:
    """A withdrawn gold pair counts for nobody."""
    pairs = study.check_pairs.filter(kind=Phase.GOLD, retired=False).values_list("pk", "better", "tie")
    schema = pl.Schema({"check_pair": pl.Int64(), "better": pl.Int64(), "tie": pl.Boolean()})
    expected = pl.when("tie").then(0).when(pl.col("better") == pl.col("left_clip")).then(1).otherwise(-1)
    answers = verdicts.join(pl.DataFrame(list(pairs), schema, orient="row"), on="check_pair")
    return _shares(answers, pl.col("side") == expected)


def _repeats(verdicts: pl.DataFrame) -> dict[int, Share]:
    first = verdicts.select("annotator", repeats="position", before="lean")
    return _shares(verdicts.join(first, on=["annotator", "repeats"]), pl.col("lean") == pl.col("before"))


def _agreement(votes: pl.DataFrame, excluded: list[int]) -> dict[int, Share]:
    def others(*same: str) -> pl.Expr:
        counted = pl.col("counted").sum()
        return counted.over(*same) - counted.over("annotator", *same)

    votes = votes.with_columns(counted=(~pl.col("annotator").is_in(excluded)).cast(pl.Int64))
    votes = votes.with_columns(alike=others("unit", "lean"), met=others("unit"))
    return _shares(votes, pl.col("alike"), pl.col("met"))
