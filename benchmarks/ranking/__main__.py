"""The speed of the fits beside their peers, on simulated votes.

python -m venv PEERS && PEERS/bin/pip install -r benchmarks/ranking/requirements.txt
python -m benchmarks.ranking --peers PEERS
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import polars as pl

import vidjury
from benchmarks.ranking import plain
from catalog.files.labels import WINNERS
from catalog.files.votes import read_votes, to_comparisons
from ranking.correlation import srcc
from ranking.davidson import fit_tasks
from ranking.elo import ELO_PER_UNIT
from ranking.estimators import gather
from ranking.leaderboard import leaderboard
from ranking.methods import Method
from ranking.pair_bootstrap import ROUNDS, bootstrap_scores, draw_rounds
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world

BASELINE_ROUNDS = 20  # Of the 200: all would take minutes, and each costs the same.
# A small parent starts the command, because a child's peak memory starts from its parent's.
MEASURED = """import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))"""


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments):
    """The wall time and peak megabytes of a whole `vidjury` command."""
    line, peaks = [sys.executable, "-S", "-c", MEASURED, sys.executable, "-m", "vidjury", *arguments], []
    taken = seconds(lambda: peaks.append(int(subprocess.check_output(line))))
    return taken, max(peaks) / 1e6


def write(comparisons, path):
    c = comparisons
    columns = {
        "task": (c.tasks, c.task),
        "judge": (c.raters, c.rater),
        "model_a": (c.models, c.first),
        "model_b": (c.models, c.second),
        "winner": (WINNERS, c.outcome),
    }
    frame = pl.DataFrame({title: pl.Series(names).gather(codes) for title, (names, codes) in columns.items()})
    frame = frame.drop(["task", "judge"] if len(c.tasks) == 1 else [])
    frame.write_csv(path)
    return frame


def peer(peers, name, path, ours):
    script = Path(__file__).with_name("peers.py")
    result = json.loads(subprocess.check_output([peers / "bin" / "python", script, name, path]))
    if not srcc(result["scores"], ours) > 0.98:
        raise SystemExit(f"{name} ranks the models differently, so the two did not do the same work.")
    return result["seconds"]


def report(work, ours, theirs, target, met):
    print(f"| {work} | {ours} | {theirs} | {target} | {'met' if met else 'missed'} |", flush=True)


def race(work, ours, name, theirs, target):
    ratio = theirs / ours
    report(work, f"{ours:.3f} s", f"{name}: {theirs:.3f} s ({ratio:.1f}×)", f"{target}×", ratio >= target)


def papers_run(folder):
    verdicts, path = make_world(0, WorldSettings(tasks=250)).verdicts(0), folder / "verdicts.csv"
    write(verdicts, path)
    evidence = gather(verdicts, Method.RAVEN)
    rounds, scores = list(draw_rounds(evidence.tally, BASELINE_ROUNDS)), []
    complete = seconds(lambda: scores.append(plain.raven(evidence.tally)), 1)
    resampled = seconds(lambda: scores.extend(map(plain.raven, rounds)), 1) * ROUNDS / BASELINE_ROUNDS
    our_scores = [evidence.fit().scores, *bootstrap_scores(evidence)[:BASELINE_ROUNDS]]
    if ELO_PER_UNIT * np.abs(np.subtract(scores, our_scores)).max() > 0.5:
        raise SystemExit("The baseline's scores differ from ours by more than 0.5 Elo.")
    ours = seconds(lambda: leaderboard(verdicts, Method.RAVEN, bootstrap="pairs"))
    race(f"The paper's run, {len(verdicts):,} rows: the fits", ours, "L-BFGS-B", complete + resampled, 20)
    taken, peak = command("rank", path, "--both-orders", "--method", "raven", "--bootstrap", "pairs")
    report("The same, as a whole command", f"{taken:.2f} s, {peak:.0f} MB", "", "under 400 MB", peak < 400)
    taken, peak = command("rank", path, "--both-orders")
    report(
        "The whole command with its defaults", f"{taken:.2f} s, {peak:.0f} MB", "", "about 1 s", taken < 1.2
    )


def task_fits(folder, peers):
    path = folder / "tasks.csv"
    frame = write(make_world(0, WorldSettings(tasks=250, annotators=3)).votes(0), path)

    def fit():
        return fit_tasks(to_comparisons(read_votes(frame)))

    theirs = peer(peers, "evalica", path, fit().scores[0])
    race(f"250 per-task fits from {len(frame):,} named votes", seconds(fit), "evalica", theirs, 3)


def million_votes(folder, peers):
    world, rng = make_world(0, WorldSettings(models=100, tasks=1)), np.random.default_rng(0)
    first, path = rng.integers(100, size=1_000_000), folder / "million.csv"
    second = (first + rng.integers(1, 100, len(first))) % 100
    frame = write(world.ask(world.annotators, 0, 0, first, second, rng), path)
    scores, ours = vidjury.rank(frame).groups[0].fit.scores, seconds(lambda: vidjury.rank(frame))
    for name, target in (("arena-rank", 4), ("choix", 2)):
        race(
            "1M named votes, 100 models, with intervals", ours, name, peer(peers, name, path, scores), target
        )


def pooled_growth():
    costs = []
    for tasks in (250, 2500):
        verdicts = make_world(0, WorldSettings(tasks=tasks)).verdicts(0)

        def fit(verdicts=verdicts):
            return fit_pooled(tally_by_task(verdicts)).uncertainty()

        taken = seconds(fit)
        tracemalloc.start()
        fit()
        costs.append((taken, tracemalloc.get_traced_memory()[1] / 1e6))
        tracemalloc.stop()
    (small, large), growth = (f"{t:.3f} s, {mb:.0f} MB" for t, mb in costs), np.divide(costs[1], costs[0])
    report("`pooled` from the paper's rows, with intervals", small, "", "under 0.3 s", costs[0][0] < 0.3)
    large += f" ({growth[0]:.1f}× and {growth[1]:.1f}×)"
    report("The same at ten times the tasks", large, "", "linear: at most 12×", growth.max() <= 12)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peers", type=Path, required=True, help="the virtual environment that holds the peers"
    )
    peers = parser.parse_args().peers
    print("| Work | VidJury | Peer | Target | |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        papers_run(Path(name))
        task_fits(Path(name), peers)
        million_votes(Path(name), peers)
    pooled_growth()


if __name__ == "__main__":
    main()
