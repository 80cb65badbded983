"""How often protocol `raven` converges, and at what cost: `python -m benchmarks.convergence`."""

import time
from dataclasses import replace

import numpy as np

from ranking.comparisons import Outcome
from ranking.correlation import srcc
from ranking.scheduling.cold_start import cold_start
from ranking.scheduling.constants import Constants
from ranking.scheduling.task import Answer, Checkpoint, Stop, TaskState, replay, start
from ranking.world import World, WorldSettings, make_world

SEEDS, TARGET = 10, 0.9
REFERENCE, PAPER = WorldSettings(tasks=30), Constants()
FEW_TASKS = replace(REFERENCE, tasks=6)
CASES = {
    "Reference": (REFERENCE, PAPER),
    "Closer models (half the spread)": (replace(FEW_TASKS, level_sd=0.5, task_sd=0.6), PAPER),
    "More ties (η = 2)": (replace(FEW_TASKS, tie_weight=2), PAPER),
    "Careless annotators": (replace(FEW_TASKS, careless_annotators=5), PAPER),
    "6 models": (replace(FEW_TASKS, models=6), PAPER),
    "12 models": (replace(FEW_TASKS, models=12), PAPER),
    "50 models": (replace(FEW_TASKS, models=50), PAPER),
    "Reference, TrueSkill β = 25/6": (FEW_TASKS, replace(PAPER, beta=25 / 6)),
}


def vote_to_the_end(world: World, task: int, constants: Constants, seed: int) -> tuple[TaskState, TaskState]:
    """The first and the last state. The annotators take turns at the tasks."""
    n, rng = len(world.models), np.random.default_rng(seed)
    first = state = start(n, cold_start(range(n), constants.cold_start_rounds, seed), constants, seed)
    while pair := state.next_pair:
        outcome = world.annotators.answer(task % len(world.annotators.names), task, *pair, rng)
        state = state.after(Answer(*pair, Outcome(int(outcome)), state.in_opening))
    return first, state


def measure(settings: WorldSettings, constants: Constants) -> np.ndarray:
    """For each task: converged early, votes, mean σ, SRCC with the truth, and whether a replay matched."""
    rows = []
    for seed in range(SEEDS):
        world = make_world(seed, settings)
        for task in range(settings.tasks):
            first, last = vote_to_the_end(world, task, constants, seed * settings.tasks + task)
            again = replay(first, last.answers)
            same = (again.stop, *again.mu, *again.sigma) == (last.stop, *last.mu, *last.sigma)
            truth = srcc(Checkpoint(last.answers, settings.models).scores, world.skills[task])
            early = last.stop == Stop.CONVERGED and last.unasked.any()
            rows.append((early, len(last.answers), last.mean_sigma, truth, same))
    return np.array(rows, dtype=float)


def main() -> None:
    print("| World | Tasks | Converged | Votes | Pairs | Mean σ | SRCC with truth | Replay equal | Target |")
    print("| --- | --: | --: | --: | --: | --: | --: | --: | --- |")
    began = time.process_time()
    for name, (settings, constants) in CASES.items():
        rows = measure(settings, constants)
        early, votes, sigma, truth, same = np.nanmean(rows, axis=0)
        verdict = f"{TARGET:.0%}: {'met' if early >= TARGET and same == 1 else 'missed'}"
        pairs = settings.models * (settings.models - 1) // 2
        print(
            f"| {name} | {len(rows)} | {early:.1%} | {votes:.0f} | {pairs:,} | {sigma:.2f} | {truth:.3f} "
            f"| {same:.0%} | {verdict if name == 'Reference' else ''} |"
        )
    print(f"\n{time.process_time() - began:.0f} s of CPU")


if __name__ == "__main__":
    main()
