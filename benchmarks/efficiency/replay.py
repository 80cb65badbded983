"""LLMFAO's crowd votes, replayed: `efficient` may ask only what was recorded."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.efficiency import common as c
from catalog.files.comparisons import to_comparisons
from catalog.files.votes import read_votes
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.record import Record
from ranking.design.trials import efficient_study
from ranking.keys import group_rows
from ranking.pairs import orient

SHARES = np.array([0.1, 0.15, 0.22, 0.33, 0.5, 0.7])
SEEDS = 10
SEATS = 4  # Seat n gives the nth of a pair's recorded votes, in a shuffled order.


def _trial(recorded: Record, field: Field, seed: int) -> list[list[float]]:
    recorded = recorded.select(np.random.default_rng(seed).permutation(len(recorded)))
    unit, _ = group_rows(recorded.lineup, recorded.first, recorded.second)
    order, seat = np.argsort(unit, kind="stable"), np.empty_like(unit)
    seat[order] = np.arange(len(unit)) - np.searchsorted(unit[order], unit[order])
    everything = c.fits(recorded, field, [len(recorded)])[0].scores
    offered = replace(recorded, rater=seat).select(seat < SEATS)
    offered = offered.select(np.random.default_rng([seed, 1]).permutation(len(offered)))
    answers = np.full((SEATS, *field.pairs.shape), -1)
    answers[offered.rater, offered.lineup, offered.first, offered.second] = offered.outcome
    sizes = SHARES * len(recorded)
    chosen = efficient_study(
        field, SEATS, lambda *at: answers[at], seed, Goal(), round(sizes[-1]), answers < 0
    )
    return [
        [np.sqrt(1 - np.corrcoef(fit.scores, everything)[0, 1] ** 2) for fit in c.fits(record, field, sizes)]
        for record in (chosen, offered)
    ]


def llmfao(path: Path) -> None:
    columns = {"model_a": "left", "model_b": "right", "task": "prompt"}
    votes = to_comparisons(read_votes(path, columns=columns))
    oriented, present = orient(votes), np.zeros((len(votes.tasks), len(votes.models)), bool)
    present[votes.task, votes.first] = present[votes.task, votes.second] = True
    recorded = Record(votes.rater, votes.task, oriented.low, oriented.high, oriented.outcome)
    field = Field(present, np.arange(len(present)))
    ours, random = c.rms(c.over_seeds(SEEDS, _trial, recorded, field))
    shares = [c.reached_at(SHARES, ours, level) / size for size, level in zip(SHARES, random, strict=True)]
    rows = [["efficient", *ours.tolist()], ["random", *random.tolist()]]
    rows.append(["Share of random's votes", *(f"{x:.0%}" if 0 < x < np.inf else "–" for x in shares)])
    title = f"LLMFAO: error against all {len(votes):,} votes, by the share replayed"
    c.table(title, ["", *(f"{x:.0%}" for x in SHARES)], rows)
