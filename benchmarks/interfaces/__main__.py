"""Each main feature through each interface, at the paper's size and with ten times the tasks.

The data is simulated.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks.interfaces.timing import measure
from benchmarks.reports import row

GROWTH = 10
TICK = 0.01  # The least CPU time that can be measured.
NOISE = 1.25  # One timing of linear work can grow by this much more than the data.


def main(tasks):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        small = pool.submit(measure, tasks, small=True).result()
        large = pool.submit(measure, GROWTH * tasks, small=False).result()
    sizes = " | ".join(f"{size:,} tasks: wall, s | CPU, s" for size in (tasks, GROWTH * tasks))
    print(f"| Feature | Interface | {sizes} | Growth of CPU | At most linear |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: | --- |")
    for key, before in small.items():
        after = large.get(key, ())
        cells = [*key, *(f"{seconds:.2f}" for seconds in (*before, *after))]
        if after:
            growth = after[1] / max(before[1], TICK)
            row(*cells, f"{growth:.1f}×", met=growth <= NOISE * GROWTH)
        else:
            row(*cells, "", "", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=250, help="The smaller size.")
    main(parser.parse_args().tasks)
