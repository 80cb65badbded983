"""Design `adaptive`: in rounds, the tasks, pairs and judges that teach the most per dollar."""

import math
from dataclasses import replace

import numpy as np
import polars as pl

from accounts.errors import UserError
from catalog.names import model_names
from judging.designs.layout import Layout, lay_out
from judging.designs.stage import Chosen, Stage
from judging.models import Judge
from judging.providers import Usage
from judging.questions import Questions
from ranking.comparisons import Outcome
from ranking.design.adaptive import next_round
from ranking.design.field import check_size
from ranking.design.goal import Goal
from ranking.design.record import Record
from ranking.design.stopping import STOP_WORDS, Stop

PRICED_LINEUPS = 5


def adaptive(stage: Stage) -> Chosen:
    layout, verdicts = lay_out(stage)
    check_size(*layout.field.present.shape)
    prices = [_pair_cost(judge, layout, stage.batch) for judge in stage.judges]
    known = None not in prices
    costs = np.array(prices if known else [0.0] * len(prices))
    budget = math.inf if stage.budget_left is None else max(stage.budget_left, 0)
    asked = verdicts + _asked_in_vain(stage, layout, verdicts)
    chosen = next_round(layout.field, _goal(stage, layout), asked, costs, seed=0, budget_left=budget)
    reached = f" The precision so far is ±{chosen.precision.reached:,.0f} Elo." if chosen.precision else ""
    halves = {} if stage.earlier else _half_asked(stage, layout, verdicts)
    if chosen.stop and not (chosen.stop == Stop.EXHAUSTED and any(halves.values())):
        return Chosen({}, f"No more pairs are asked, since {STOP_WORDS[chosen.stop]}.{reached}")
    pairs = {
        judge.pk: halves.get(judge.pk, [])
        + [pair for hand in hands for pair in layout.clip_pairs(hand.lineup, hand.pairs)]
        for judge, hands in zip(stage.judges, chosen.hands, strict=True)
    }
    sizes = [len(each) for each in pairs.values()]
    each, later = float(np.average(costs, weights=sizes)), chosen.later
    if each:
        later = min(later, int(max(0, min(budget / each, 1e12) - sum(sizes))))
    note = (
        f"Each judge's figures are for the next round. The total adds a forecast of {2 * later:,} calls in "
        f"later rounds, which is no limit: only a budget is. Every pair from every judge would be "
        f"{2 * len(costs) * int(layout.field.pairs.sum()):,} calls.{reached}"
    )
    return Chosen(
        {pk: own for pk, own in pairs.items() if own}, note, 2 * later, later * each if known else None
    )


def _goal(stage: Stage, layout: Layout) -> Goal:
    goal = Goal(**stage.spec["goal"])
    if goal.model is None:
        return goal
    if (name := model_names(stage.project).get(goal.model)) not in layout.names:
        raise UserError("The model to aim at has no clips in this run.")
    return replace(goal, model=layout.names.index(name or ""))


def _pair_cost(judge: Judge, layout: Layout, batch: bool) -> float | None:
    """Of both orders, from a few lineups, with no hit in the provider's cache."""
    questions, rows = Questions(judge, batch=batch), np.flatnonzero(layout.field.present.sum(axis=1) > 1)
    rows = rows[:: -(-len(rows) // PRICED_LINEUPS)]
    sample = [
        (layout.lineups[row][0], layout.clips[row][layout.clips[row] > 0][:2].tolist())
        for row in rows.tolist()
    ]
    asked = [question for lineup in questions.by_lineup(sample) for question in lineup]
    tokens = sum(map(questions.tokens, asked)) // len(asked)
    cost = questions.estimator.cost(Usage(tokens, questions.estimator.usage(asked[0].scene.request).output))
    return None if cost is None else 2 * cost


def _half_asked(stage: Stage, layout: Layout, verdicts: Record) -> dict[int, list[list[int]]]:
    """Pairs that a stopped run left with one order, which counts for nothing until it has the other."""
    found = {}
    for index, judge in enumerate(stage.judges):
        own = verdicts.select(verdicts.rater == index)
        asked = np.zeros(layout.field.pairs.shape, bool)
        asked[own.lineup, own.first, own.second] = True
        lineup, *models = np.nonzero(asked & ~asked.transpose(0, 2, 1))
        found[judge.pk] = layout.clips[lineup, np.sort(models, axis=0)].T.tolist()
    return found


def _asked_in_vain(stage: Stage, layout: Layout, verdicts: Record) -> Record:
    """Pairs of earlier rounds whose verdicts do not count, as after a change of rubric. Once is enough."""
    found = Record.of([])
    for index, judge in enumerate(stage.judges):
        pairs = [pair for chosen in stage.earlier for pair in chosen.get(str(judge.pk)) or ()]
        rows = pl.DataFrame(pairs, {"clip_a": pl.Int64, "clip_b": pl.Int64}, orient="row")
        asked = layout.record(index, rows.with_columns(outcome=int(Outcome.UNANSWERED)))
        answered = verdicts.select(verdicts.rater == index).asked(layout.field)
        found += asked.select(~answered[asked.lineup, asked.first, asked.second])
    return found
