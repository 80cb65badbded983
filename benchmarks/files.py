"""Reading simulated votes in each format, beside pandas: `python -m benchmarks.files`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from catalog.files.votes import read_votes, to_comparisons

SIZES = (285_000, 1_000_000)
TARGET_SECONDS_PER_ROW = 0.2 / 285_000
WRITERS = {
    "csv": pl.DataFrame.write_csv,
    "parquet": pl.DataFrame.write_parquet,
    "jsonl": pl.DataFrame.write_ndjson,
    "json": pl.DataFrame.write_json,
}
# pandas reads Parquet only with a further package, so it has no figure there.
PANDAS = {
    "csv": partial(pd.read_csv, dtype=str, keep_default_na=False),
    "jsonl": partial(pd.read_json, dtype=False, lines=True),
    "json": partial(pd.read_json, dtype=False),
}


def simulated_votes(rows: int) -> pl.DataFrame:
    rng = np.random.default_rng(0)
    first = rng.integers(0, 20, rows)
    numbers = {
        "task": rng.integers(0, 250, rows),
        "model_a": first,
        "model_b": (first + rng.integers(1, 20, rows)) % 20,
        "judge": rng.integers(0, 3, rows),
    }
    names = (pl.format(f"{column.partition('_')[0]}-{{}}", column).alias(column) for column in numbers)
    winners = pl.Series(["model_a", "model_b", "tie"]).gather(rng.integers(0, 3, rows))
    return pl.DataFrame(numbers).select(names).with_columns(winner=winners)


def with_vidjury(path: Path) -> object:
    return to_comparisons(read_votes(path))


def with_pandas(path: Path) -> object:
    return [pd.factorize(column) for _, column in PANDAS[path.suffix[1:]](path).items()]


def best_seconds(read: Callable[[Path], object], path: Path) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    print("| Format | Rows | VidJury, s | pandas, s | Target, s | |\n| --- | --: | --: | --: | --: | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in WRITERS.items():
            for rows in SIZES:
                write(simulated_votes(rows), path := Path(folder, f"votes.{suffix}"))
                ours, target = best_seconds(with_vidjury, path), rows * TARGET_SECONDS_PER_ROW
                peer = f"{best_seconds(with_pandas, path):.2f}" if suffix in PANDAS else ""
                verdict = "met" if ours <= target else "missed"
                print(f"| {suffix} | {rows:,} | {ours:.2f} | {peer} | {target:.2f} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
