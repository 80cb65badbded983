"""The calls that `adaptive` needs, beside a full run and beside anchors."""

from dataclasses import replace

import numpy as np

from benchmarks.efficiency import common as c
from ranking.correlation import srcc
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.insertion import Jury
from ranking.design.record import Record
from ranking.design.trials import Oracle, adaptive_run
from ranking.world import World, WorldSettings, make_world

SHARES = np.array([0.02, 0.03, 0.045, 0.067, 0.1, 0.14, 0.2, 0.3])
OF_ANCHORS = np.array([0.125, 0.25, 0.35, 0.5, 0.7, 1.0])
SEEDS, NEWCOMER_SEEDS = 10, 30
ENDLESS = 1e-6  # A precision that is never reached, to draw the whole curve.


def full_run(world: World, seed: int) -> tuple[Field, Record, Oracle]:
    """Every design gets the full run's own answer to a question, as it would from the ledger."""
    verdicts, field = world.verdicts(seed), Field.complete(*world.skills.shape)
    record = Record(verdicts.rater, verdicts.task, verdicts.first, verdicts.second, verdicts.outcome)
    answers = np.zeros((len(verdicts.raters), *field.pairs.shape), np.int64)
    answers[record.rater, record.lineup, record.first, record.second] = record.outcome
    return field, record, lambda *question: answers[question]


def _curve(rounds, field: Field, start: int, sizes: np.ndarray, loss) -> np.ndarray:
    """The loss at the end of the first round past each size, read off between them. After a stop it stays."""
    kept = []
    for record in rounds:
        kept.append(record)
        if len(record) - start >= sizes[-1]:
            break
    calls = np.array([len(record) - start for record in kept])
    ends = np.unique(np.minimum([0, *np.searchsorted(calls, sizes)], len(kept) - 1))
    found = c.fits(kept[-1], field, start + calls[ends], both_orders=True)
    return np.interp(np.log(sizes), np.log(calls[ends]), [loss(fit.scores) for fit in found])


def _leaderboard(settings: WorldSettings, seed: int) -> tuple[np.ndarray, np.ndarray]:
    field, full, oracle = full_run(make_world(seed, settings), seed)
    (reference,), sizes = c.fits(full, field, [len(full)], both_orders=True, thin=False), SHARES * len(full)
    rounds = adaptive_run(field, np.ones(settings.judges), oracle, seed, Goal(precision=ENDLESS))
    random = c.random_pairs(field, settings.judges, oracle, seed, round(sizes[-1]), orders=2)
    return (
        _curve(rounds, field, 0, sizes, lambda scores: srcc(scores, reference.scores)),
        srcc([fit.scores for fit in c.fits(random, field, sizes, both_orders=True)], reference.scores),
    )


def leaderboard() -> None:
    header = [
        "World",
        "Seeds",
        "Design",
        *(f"{x:.1%}" for x in SHARES),
        "Calls for 0.99",
        "Must 20%, aim 10%",
    ]
    c.table("SRCC with the full run, by share of its calls", header)
    for name, settings in (c.REFERENCE | c.JUDGE_WORLDS).items():
        trials = c.over_seeds(c.seeds_for(settings, SEEDS), _leaderboard, settings)
        for design, curves in zip(("`adaptive`", "random"), zip(*trials, strict=True), strict=True):
            needed = c.with_error(lambda x: c.reached_at(SHARES, 1 + 1e-9 - x.mean(axis=0), 0.01), curves)
            judged = c.verdict(needed[0], 1 / 5, 1 / 10) if design != "random" else ""
            c.row(name, len(trials), design, *np.mean(curves, axis=0), c.share(*needed, SHARES), judged)


def _insertion(seed: int) -> tuple[int, list[float], np.ndarray]:
    world, new = make_world(seed), 0
    field, full, oracle = full_run(world, seed)
    involved, truth = (full.first == new) | (full.second == new), world.skills.mean(axis=0)
    before, old = full.select(~involved), np.arange(field.n_models) != new

    def error(scores: np.ndarray) -> float:
        return abs(np.polyval(np.polyfit(scores[old], truth[old], 1), scores[new]) - truth[new])

    jury, rival = (
        Jury(before.comparisons(field, both_orders=True, thin=False)),
        full.first + full.second - new,
    )
    anchors = jury.anchors(1, field.on_task)
    runs = [full.select(~involved | np.isin(rival, replace(anchors, each=k).on())) for k in (1, 2)]
    calls = len(runs[0]) - len(before)
    fixed = [
        error(c.fits(run, field, [len(run)], both_orders=True, thin=False)[0].scores) for run in (*runs, full)
    ]
    rounds = adaptive_run(
        field, np.ones(3), oracle, seed, Goal(Aim.MODEL, model=new, precision=ENDLESS), before
    )
    return calls, fixed, _curve(rounds, field, len(before), OF_ANCHORS * calls, error)


def new_model() -> None:
    calls, fixed, curves = zip(*c.over_seeds(NEWCOMER_SEEDS, _insertion), strict=True)
    header = ["Anchors, K = 1", "K = 2", "Every pair", *(f"`adaptive`, {x:.0%}" for x in OF_ANCHORS)]
    title = f"Error of one new model's score, by share of the {calls[0]:,} calls of anchors with K = 1"
    c.table(title, header, [[*c.rms(fixed), *c.rms(curves)]])
    needed = c.with_error(lambda x, y: c.reached_at(OF_ANCHORS, c.rms(x), c.rms(y)[0]), curves, fixed)
    judged = c.verdict(needed[0], 1, 1 / 2)
    print(f"\nEqual error: {c.share(*needed, OF_ANCHORS)} (must 100%, aim 50%), {judged}.")
