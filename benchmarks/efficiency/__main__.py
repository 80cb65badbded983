"""The votes and calls that the efficient designs save, with the schedulers that studies and runs use.

python -m benchmarks.efficiency [PART ...] [--llmfao crowd-comparisons.csv]
"""

import argparse
from pathlib import Path

from benchmarks.efficiency import calls, ceiling, correction, pairs, replay, stopping, votes

PARTS = {
    "all-tasks": votes.on_all_tasks,
    "own-tasks": votes.on_own_tasks,
    "ceiling": ceiling.own_tasks,
    "worlds": votes.other_worlds,
    "tasks": pairs.within_tasks,
    "top": pairs.top_three,
    "calls": calls.leaderboard,
    "new-model": calls.new_model,
    "coverage": stopping.coverage,
    "coverage-worlds": stopping.other_worlds,
    "correction": correction.saving,
    "biased-judges": correction.coverage,
}

if __name__ == "__main__":  # Not in the workers.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--llmfao", type=Path, help="replay this file of LLMFAO's crowd votes")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")
    for part in options.parts or ([] if options.llmfao else PARTS):
        PARTS[part]()
    if options.llmfao:
        replay.llmfao(options.llmfao)
