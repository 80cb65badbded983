"""A table that says which file is which, such as the clip list of RAVEN's release."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import polars as pl

from catalog.files.layouts.terms import Match
from catalog.files.table import ROW
from catalog.files.tables import read_table

FIELDS = {
    "video": ("video_path", "video", "path", "file"),
    "model": ("model",),
    "task": ("task", "task_id"),
    "version": ("model_version",),
    "sample": ("sample",),
    "selected": ("selected",),
}


class PathEnds:
    """Finds a file by a path that may start higher up or further down than the folder that was given."""

    def __init__(self, paths: Collection[str]) -> None:
        self.paths = paths
        self.ends: dict[str, str] = {}
        for path in paths:
            for end in self._ends(path):
                self.ends[end] = "" if end in self.ends else path

    @staticmethod
    def _ends(path: str) -> list[str]:
        parts = path.replace("\\", "/").removeprefix("./").split("/")
        return ["/".join(parts[start:]) for start in range(len(parts))]

    def find(self, written: str) -> str:
        ends = self._ends(written)
        return next((end for end in ends if end in self.paths), "") or self.ends.get(ends[0], "")


def read_manifest(source: Path, name: str, paths: Collection[str]) -> tuple[dict[str, Match], list[str]]:
    """The match of each listed file, and the listed files that are not there."""
    table = read_table(source, FIELDS, name=name)
    found = table.find(FIELDS, {})
    table.require(found, "video", "model", "task")
    frame = table.select(found)
    table.refuse_empty(frame, "video", "model", "task")
    table.refuse_long(frame, "model", "task")
    if "version" in found:
        several = pl.col("version").n_unique().over("model") > 1
        versioned = pl.concat_str("model", "version", separator=" ")
        frame = frame.with_columns(model=pl.when(several).then(versioned).otherwise("model"))
    files, counts = PathEnds(paths), defaultdict[tuple[str, str], int](int)
    matches, absent = {}, []
    for row in frame.iter_rows(named=True):
        sample = row.get("sample", "").removesuffix(".0") or str(counts[row["model"], row["task"]])
        counts[row["model"], row["task"]] += 1
        if not sample.isdecimal() or len(sample) > 18:
            raise table.error(row[ROW], f"the sample {sample!r} is not a whole number.")
        if not (path := files.find(row["video"])):
            absent.append(row["video"])
        elif path in matches:
            raise table.error(row[ROW], f"{path} is listed twice.")
        else:
            best = row.get("selected", "").lower() in ("true", "1", "yes")
            matches[path] = Match(row["model"], row["task"], int(sample), best)
    return matches, absent
