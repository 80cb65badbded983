"""CSV in which users' text stays text in a spreadsheet, and which our reader reads back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import polars as pl

# Text that begins like a formula gets an apostrophe in front, and the reader takes one off again.
FORMULA = r"'*\s*[=+\-@]"
FORMULA_START = re.compile(FORMULA)


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Pass numbers as numbers: the text "-1" is guarded, and the number -1 is not."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA_START.match(cell) else cell for cell in row]
        for row in chain([header], rows)
    )
    return output.getvalue()


def frame_csv(frame: pl.DataFrame) -> str:
    guarded = pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1").replace("", None)
    return write_csv(frame.columns, []) + frame.with_columns(guarded).write_csv(include_header=False)


def votes_csv(frame: pl.DataFrame, rater: str = "annotator") -> str:
    """A votes file. `rater` titles that column; optional columns that are wholly empty are left out."""
    kept = [c for c in frame.columns if c in ("model_a", "model_b", "winner") or (frame[c] != "").any()]
    return frame_csv(frame.select(kept).rename({"rater": rater}, strict=False))
