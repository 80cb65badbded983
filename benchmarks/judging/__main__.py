"""Judge runs through the command line: throughput, the prompt cache, planning and memory."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.support.lmm_servers import stand_in_process

HERE = Path(__file__).parent
NUMBERS = count()


def measure(*command: object) -> tuple[str, float, float]:
    """A command's output, its seconds and its peak memory in MB."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0), errors.seek(0)
        assert process.returncode == 0, errors.read()
        return output.read(), time.perf_counter() - started, usage.ru_maxrss / 1024


def judge(verb: str, project: str, url: str, *options: object, model: str = "") -> tuple[dict, float, float]:
    from judging.judges import add_judge

    name = f"sink-{next(NUMBERS)}"  # Another model each time, so that the ledger has none of its calls.
    add_judge(name, model=f"openai:{model or name}", base_url=f"{url}/v1")
    arguments = ("judge", verb, project, "--judge", name, "--concurrency", 64, "--yes", "--format", "json")
    output, seconds, memory = measure(sys.executable, "-m", "vidjury", *arguments, *options)
    return json.loads(output), seconds, memory


@contextmanager
def sink(latency: float) -> Iterator[str]:
    with subprocess.Popen(
        [sys.executable, HERE / "sink.py", str(latency)], stdout=subprocess.PIPE
    ) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.terminate()


def served(url: str) -> dict[str, float]:
    with urllib.request.urlopen(url) as response:
        counts = json.load(response)
    return counts | {"rate": counts["calls"] / (counts["last"] - counts["first"])}


def run_against_sink(project: str, latency: float, *options: object) -> dict[str, float]:
    with sink(latency) as url:
        run, seconds, memory = judge("run", project, url, *options)
        counts = served(url)
    assert run["answered"] == run["judges"][0]["answered"] == counts["calls"]
    return counts | {"seconds": seconds, "memory": memory}


def row(measured: str, result: str, target: str = "", met: bool | None = None) -> None:
    print(
        f"| {measured} | {result} | {target} | {'' if met is None else 'met' if met else 'missed'} |",
        flush=True,
    )


def throughput(folder: Path, peer: str | None) -> None:
    from benchmarks.judging import worlds

    for frames in ("decoded during the run", "decoded before"):
        slow = run_against_sink("large", 1)
        result = f"{slow['rate']:.1f} calls/s, {slow['rate'] / 64:.1%}"
        label = f"Replies after 1 s, {slow['calls']:,} calls; frames {frames}"
        row(label, result, "90% of 64 calls/s", slow["rate"] >= 0.9 * 64)
    row("Size of a request", f"{slow['bytes'] / slow['calls'] / 1e6:.2f} MB")
    row("Peak memory of that run", f"{slow['memory']:.0f} MB", "under 500 MB", slow["memory"] < 500)
    ours = run_against_sink("large", 0, "--first-tasks", 1)
    row(
        f"Instant replies, {ours['calls']} calls: VidJury",
        f"{ours['rate']:.0f} calls/s; {ours['seconds']:.1f} s in all",
    )
    if not peer:
        return row("Inspect AI", "not run: give --inspect-python")
    requests = worlds.write_requests("large", folder)
    with sink(0) as url:
        _, seconds, _ = measure(peer, HERE / "inspect_peer.py", requests, f"{url}/v1", folder / "logs")
        theirs = served(url)
    assert theirs["calls"] == ours["calls"]
    assert abs(theirs["bytes"] / ours["bytes"] - 1) < 0.01
    row("The same requests: Inspect AI", f"{theirs['rate']:.0f} calls/s; {seconds:.1f} s in all")
    ratio = ours["rate"] / theirs["rate"]
    return row("VidJury against Inspect AI", f"{ratio:.1f}×", "2×", ratio >= 2)


def cache_share() -> None:
    with stand_in_process(latency=0.1) as server:
        judge("run", "large", server.url, "--first-tasks", 1, model="gpt-4o")
        share = server.counts["cached_tokens"] / server.counts["input_tokens"]
    row("Input tokens in a prefix already answered, 20 models", f"{share:.1%}", "40%", share >= 0.4)


def scale(calls: int) -> None:
    from benchmarks.judging import worlds

    worlds.fill_small("wide", 658)
    with sink(0) as url:
        plan, seconds, memory = judge("plan", "wide", url, model="gpt-4o")
    row(
        f"Planning {plan['calls']:,} calls, start-up included", f"{seconds:.1f} s", "under 10 s", seconds < 10
    )
    row("Peak memory of that plan", f"{memory:.0f} MB", "under 500 MB", memory < 500)
    run = run_against_sink("wide", 0, "--first-tasks", -(-calls // 380))
    label = f"Peak memory of {run['calls']:,} calls with tiny frames, at {run['rate']:.0f} calls/s"
    row(label, f"{run['memory']:.0f} MB", "under 500 MB", run["memory"] < 500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect-python", help="A Python with benchmarks/judging/requirements.txt.")
    parser.add_argument("--long-run", type=int, default=5_000, help="Calls in the run that measures memory.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VIDJURY_HOME"] = f"{folder}/home"
        from vidjury.startup import start

        start()
        from benchmarks.judging import worlds

        worlds.draw_large("large", 4, Path(folder))
        print("| Measure | Result | Target | |\n| --- | --- | --- | --- |")
        throughput(Path(folder), options.inspect_python)
        cache_share()
        scale(options.long_run)


if __name__ == "__main__":
    main()
