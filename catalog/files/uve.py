"""UVE-Bench's annotations.json: records by id, each one preference that holds for several aspects."""

import hashlib
from pathlib import PurePosixPath

from accounts.errors import UserError
from catalog.files.records import Document, records_table
from catalog.files.table import Table


def is_uve(document: Document) -> bool:
    first = next(iter(document.value.values()), None) if isinstance(document.value, dict) else None
    return isinstance(first, dict) and {"video_a", "video_b", "preference", "subaspects"} <= first.keys()


def uve_table(document: Document) -> Table:
    """One row per aspect label. The model is a path's first segment."""
    records, keys = [], []
    for key, record in document.value.items():
        try:
            a, b = PurePosixPath(record["video_a"]), PurePosixPath(record["video_b"])
            row = {
                "task": _task(record.get("dataset", "uve"), a, record.get("prompt")),
                "model_a": a.parts[0],
                "model_b": b.parts[0],
                "winner": record["preference"],
                "clip_a": str(a),
                "clip_b": str(b),
                "prompt": record.get("prompt"),
            }
            aspects = list(record["subaspects"] or [record["aspect"]])
        except (KeyError, TypeError, IndexError):
            raise UserError(
                f"{document.name}, record {key!r}: it needs video_a, video_b, preference and subaspects."
            ) from None
        records += [{**row, "aspect": aspect} for aspect in aspects]
        keys += [key] * len(aspects)
    return records_table(document.name, records, lambda row: f"record {keys[row - 1]!r}")


def _task(dataset: str, video: PurePosixPath, prompt: str | None) -> str:
    """Alignment is asked of the same clips under several edited prompts, and each is its own question."""
    task = f"{dataset}-{video.stem.rpartition('_')[2]}"
    return f"{task}-{hashlib.sha256(ascii(prompt).encode()).hexdigest()[:6]}" if prompt else task
