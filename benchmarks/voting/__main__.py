"""The voting room beside Potato: `python -m benchmarks.voting --potato VENV/bin/potato`."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.voting.browsing import browse
from benchmarks.voting.footage import RATE, lay_out
from benchmarks.voting.loading import latencies_ms, throughput
from benchmarks.voting.ours import set_up
from benchmarks.voting.potato import serve_potato
from tests.support.browser import chromium
from tests.support.site import Site

MODELS, TASKS, CLIENTS, VOTES, SECONDS = 20, 50, 16, 150, 5
CROWD = [f"crowd-{number}" for number in range(CLIENTS)]


def row(work: str, ours: str, theirs: str, target: str, met: bool) -> None:
    print(f"| {work} | {ours} | {theirs} | {target} | {'met' if met else 'missed'} |", flush=True)


def compare(work: Path, potato_command: Path, stack: ExitStack) -> None:
    clips = lay_out(work, MODELS, TASKS)
    site, large_site = (stack.enter_context(Site(work / name)) for name in ("home", "large-home"))
    ours = set_up(site, clips, ["alone", "beside-large", "in-browser", *CROWD])
    wide = set_up(site, lay_out(work, 100, 2), ["alone"], voted=200)
    large = set_up(large_site, clips, ["alone"], voted=2000, stored=1_000_000)
    site.serve()
    large_site.serve()
    potato = stack.enter_context(serve_potato(potato_command, clips, MODELS, TASKS))
    print("| Work | VidJury | Potato | Target | |\n| --- | --- | --- | --- | --- |")

    with chromium() as browser:
        here, there = browse(browser, ours), browse(browser, potato)
    wait, their_wait = here.key_to_play_ms, there.key_to_play_ms
    row(
        "Key press until both next clips play",
        f"{wait:.0f} ms",
        f"{their_wait:.0f} ms",
        "¼",
        wait <= their_wait / 4,
    )
    row(
        "Page without video",
        f"{here.page_kb:.0f} KB",
        f"{there.page_kb:,.0f} KB",
        "under 150 KB",
        here.page_kb < 150,
    )
    drifts = f"{here.worst_drift_ms:.0f} ms", f"{there.worst_drift_ms:.0f} ms"
    row(
        "Worst drift between the clips", *drifts, "under one frame (42 ms)", here.worst_drift_ms < 1000 / RATE
    )

    ways = {"": True, ", Potato without its page": False}
    peers = [potato.voter(f"alone-{loads_page}", loads_page) for loads_page in ways.values()]
    own, *theirs = latencies_ms([ours.voter("alone"), *peers], VOTES)
    for way, their in zip(ways, theirs, strict=True):
        row(f"Vote and next pair, one client{way}", f"{own:.1f} ms", f"{their:.1f} ms", "½", own <= their / 2)

    before = ours.stored_votes()
    crowd = throughput([ours.voter(name) for name in CROWD], SECONDS)
    errors = crowd.errors + abs(ours.stored_votes() - before - crowd.votes)
    for way, loads_page in ways.items():
        peer = throughput([potato.voter(f"{name}-{loads_page}", loads_page) for name in CROWD], SECONDS)
        rates = f"{crowd.per_second:.0f}, {errors} errors", f"{peer.per_second:.0f}, {peer.errors} errors"
        met = crowd.per_second >= 3 * peer.per_second and not errors
        row(f"Votes per second, {CLIENTS} clients{way}", *rates, "3×, no errors", met)

    cases = {f"{large.stored_votes():,} votes stored": large, "100 models in a task": wide}
    small, *others = latencies_ms(
        [ours.voter("beside-large"), *(case.voter("alone") for case in cases.values())], VOTES
    )
    for case, took in zip(cases, others, strict=True):
        row(
            f"Vote with {case}",
            f"{took:.1f} ms",
            "",
            f"2× the small case ({small:.1f} ms)",
            took <= 2 * small,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--potato", type=Path, required=True, help="the `potato` command of its own environment"
    )
    command = parser.parse_args().potato.absolute()
    with tempfile.TemporaryDirectory() as work, ExitStack() as stack:
        compare(Path(work), command, stack)


main()
