"""The schedulers that studies and runs use, driven by simulated raters."""

from collections.abc import Callable, Iterator

import numpy as np

from ranking.comparisons import Floats, Ints, Mask, Outcome
from ranking.design.adaptive import next_round
from ranking.design.efficient import Table
from ranking.design.field import Field, Hand
from ranking.design.goal import Goal
from ranking.design.record import Record
from ranking.scheduling.chance import draw
from ranking.scheduling.cold_start import cold_start
from ranking.scheduling.constants import Constants
from ranking.scheduling.task import Answer, start
from ranking.world import Panel

Oracle = Callable[[int, int, Ints, Ints], Ints]  # A rater's outcomes on a lineup's first and second models.


def oracle_of(panel: Panel, seed: int) -> Oracle:
    rng = np.random.default_rng([seed, 3])
    return lambda rater, task, first, second: panel.answer(rater, task, first, second, rng)


def task_by_task_study(field: Field, annotators: int, oracle: Oracle, seed: int, *, adaptive: bool) -> Record:
    """Protocol `raven`, or `all-pairs`. The rows are in the order of the lineups."""
    rows, constants = [], Constants()
    first, second = np.indices((field.n_models,) * 2)
    for lineup in range(len(field.task)):
        opening = cold_start(range(field.n_models), constants.cold_start_rounds, draw(seed, lineup))
        for rater in range(annotators):
            outcomes = oracle(rater, lineup, first, second)
            state = start(field.n_models, opening if adaptive else None, constants, draw(seed, rater, lineup))
            while pair := state.next_pair:
                rows.append((rater, lineup, *pair, outcomes[pair]))
                state = state.after(Answer(*pair, Outcome(outcomes[pair]), state.in_opening))
    return Record.of(rows)


def efficient_study(
    field: Field,
    annotators: int,
    oracle: Oracle,
    seed: int,
    goal: Goal,
    budget: int | None = None,
    barred: Mask | None = None,
) -> Record:
    """All annotators work at once: each holds a hand while the others are dealt theirs."""
    rows: list[tuple[int, ...]] = []
    held: dict[int, Hand] = {}
    asked = np.zeros((annotators, *field.pairs.shape), bool)
    barred = np.zeros_like(asked) if barred is None else barred
    table, working = None, list(range(annotators))
    while working:
        for rater in list(working):
            if hand := held.pop(rater, None):
                low, high = np.array(hand.pairs).T
                asked[rater, hand.lineup, low, high] = True
                outcomes = oracle(rater, hand.lineup, low, high).tolist()
                rows += [(rater, hand.lineup, *pair, x) for pair, x in zip(hand.pairs, outcomes, strict=True)]
            if not table or table.stale or table.stop:
                table = Table(field, goal, budget, seed, annotators, Record.of(rows), held.items())
            if hand := table.deal(rater, asked[rater], barred[rater]):
                held[rater] = hand
            else:
                working.remove(rater)
    return Record.of(rows)


def adaptive_run(
    field: Field, costs: Floats, oracle: Oracle, seed: int, goal: Goal, before: Record | None = None
) -> Iterator[Record]:
    """All verdicts after each round."""
    verdicts = before or Record.of([])
    while not (chosen := next_round(field, goal, verdicts, costs, seed)).stop:
        rows = []
        for judge, hands in enumerate(chosen.hands):
            for hand in hands:
                first, second = np.array([*hand.pairs, *(pair[::-1] for pair in hand.pairs)]).T
                answers = zip(first, second, oracle(judge, hand.lineup, first, second), strict=True)
                rows += [(judge, hand.lineup, *answer) for answer in answers]
        yield (verdicts := verdicts + Record.of(rows))
