"""Votes and verdicts, from any table or from another tool's export."""

import io
import logging
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from accounts.errors import UserError
from catalog.files.arena import with_flagged_winner
from catalog.files.comparisons import COLUMNS, to_comparisons
from catalog.files.label_studio import is_label_studio, label_studio_table, with_selection
from catalog.files.labels import resolve_winners
from catalog.files.names import word_key
from catalog.files.paths import VIDEO, models_and_tasks
from catalog.files.raven import SUFFIX, folder_documents, is_raven, raven_table, zip_documents
from catalog.files.records import Document
from catalog.files.sources import Source, read_bytes, source_name, source_path
from catalog.files.spellings import unify_spellings
from catalog.files.table import Table
from catalog.files.tables import as_table, known_titles, read_content
from catalog.files.uve import is_uve, uve_table

__all__ = ["COLUMNS", "VoteFile", "load_votes", "read_votes", "to_comparisons"]

FIELDS = {
    "task": ("task", "task_id", "question_id", "prompt_id", "prompt"),
    "model_a": ("model_a", "left_model", "model_left", "model1", "left"),
    "model_b": ("model_b", "right_model", "model_right", "model2", "right"),
    "winner": (
        "winner",
        "vote_type",
        "preference",
        "choice",
        "vote",
        "verdict",
        "outcome",
        "label",
        "result",
    ),
    "rater": ("annotator", "judge", "rater", "worker", "voter", "annotator_id", "worker_id", "rater_id"),
    "aspect": ("aspect", "dimension"),
    "phase": ("phase",),
    "clip_a": ("clip_a", "video_a", "left_video", "video_left", "video1"),
    "clip_b": ("clip_b", "video_b", "right_video", "video_right", "video2"),
    "left_out": ("left_out",),  # In a full export, why a vote does not count.
}
NAMED = {"model": ["model_a", "model_b"], "task": ["task"], "rater": ["rater"], "aspect": ["aspect"]}


@dataclass(frozen=True)
class VoteFile:
    frame: pl.DataFrame
    both_orders: bool  # True for a format that always holds both orders.
    notes: list[str]
    table: Table
    task_title: str

    def prompts(self) -> dict[str, str]:
        """Each task's prompt, where the file has them."""
        found = self.table.find({"prompt": ("prompt",)}, {})
        if not (found and self.task_title):
            return {}
        rows = self.table.select(found | {"task": self.task_title})
        # A column of that name may hold ids, which have no letters.
        rows = rows.filter(pl.col("prompt").str.contains(r"\p{L}")).unique("task", keep="first")
        return dict(rows.select("task", "prompt").iter_rows())


def read_votes(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    name: str | None = None,
) -> pl.DataFrame:
    """A frame of COLUMNS, all text. `columns` maps ours to the file's; `labels` maps the file's to ours."""
    votes = load_votes(source, columns=columns, labels=labels, name=name)
    for note in votes.notes:
        logging.getLogger(__name__).warning(note)
    return votes.frame


def load_votes(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    name: str | None = None,
) -> VoteFile:
    mapping = {"rater" if ours in ("annotator", "judge") else ours: t for ours, t in (columns or {}).items()}
    table, both_orders = _vote_table(source, known_titles(FIELDS, mapping), name)
    found = table.find(FIELDS, mapping)
    frame = _select(table, found, mapping)
    frame, notes = _counted(table, frame)
    table.refuse_empty(frame, "model_a", "model_b")
    table.refuse_long(frame, *(column for column in COLUMNS if column != "winner"))
    if (frame["task"] != "").any():
        cause = "task is empty, and other rows name one. Fill it in, or ignore all tasks with --column task=."
        table.refuse(frame, pl.col("task") == "", cause.format_map)
    for what, group in NAMED.items():
        frame, changes = unify_spellings(frame, group, what)
        notes += changes
    table.refuse(
        frame,
        pl.col("model_a") == pl.col("model_b"),
        lambda row: f"the model {row['model_a']!r} is compared with itself.",
    )
    frame = resolve_winners(table, frame, labels or {})
    if cold := [p for p in frame["phase"].unique() if word_key(p) == "coldstart" and p != "cold_start"]:
        frame = frame.with_columns(pl.col("phase").replace(cold, "cold_start"))
    return VoteFile(frame.select(COLUMNS), both_orders, notes, table, found.get("task", ""))


def _vote_table(source: Source, known: set[str], name: str | None) -> tuple[Table, bool]:
    if (path := source_path(source)) and path.is_dir():
        return raven_table(name or str(path), folder_documents(path)), True
    if path or hasattr(source, "read"):
        name = name or source_name(source)
        data = read_bytes(source, name)
        if data.startswith(b"PK\x03\x04") and SUFFIX.encode() in data:
            return raven_table(name, zip_documents(data, name)), True
        source = io.BytesIO(data)
    content = read_content(source, known, name)
    if isinstance(content, Document):
        if is_raven(content):
            return raven_table(content.name, [content]), True
        if is_uve(content):
            return uve_table(content), False
        if is_label_studio(content):
            return label_studio_table(content), False
    return with_flagged_winner(with_selection(as_table(content, known))), False


def _select(table: Table, found: Mapping[str, str], mapping: Mapping[str, str]) -> pl.DataFrame:
    only_clips = {"clip_a", "clip_b"} <= found.keys() and not {"model_a", "model_b"} & found.keys()
    table.require(found, *(() if only_clips else ("model_a", "model_b")), "winner")
    frame = table.select(found).with_columns(pl.lit("").alias(c) for c in COLUMNS if c not in found)
    if not only_clips and "model_a" not in mapping and frame["model_a"].unique().str.contains(VIDEO).all():
        frame, only_clips = frame.with_columns(clip_a="model_a", clip_b="model_b"), True
    return _named_by_paths(table, frame, "task" not in {*found, *mapping}) if only_clips else frame


def _counted(table: Table, frame: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    if "left_out" not in frame.columns or len(kept := frame.filter(left_out="")) == len(frame):
        return frame, []
    advice = "To count them, pass --column left_out=."
    if kept.is_empty():
        raise UserError(f"{table.name}: every row is marked in the column left_out. {advice}")
    return kept, [f"Rows marked in the column left_out do not count: {len(frame) - len(kept):,}. {advice}"]


def _named_by_paths(table: Table, frame: pl.DataFrame, name_tasks: bool) -> pl.DataFrame:
    named = models_and_tasks(pl.concat([frame["clip_a"], frame["clip_b"]]).unique())

    def part(column: str, index: int) -> pl.Expr:
        return pl.col(column).replace_strict({v: n[index] for v, n in named.items()}, default=pl.lit(""))

    table.refuse(
        frame,
        (part("clip_a", 1) != part("clip_b", 1)) | (part("clip_a", 0) == ""),
        lambda row: (
            f"there are no columns model_a and model_b, and {row['clip_a'][:200]!r} and "
            f"{row['clip_b'][:200]!r} are not one task in two models' folders. "
            "Add the columns, or map them with --column model_a=NAME."
        ),
    )
    task = part("clip_a", 1) if name_tasks else pl.col("task")
    return frame.with_columns(model_a=part("clip_a", 0), model_b=part("clip_b", 0), task=task)
