"""RAVEN's released verdicts: one `<task>_pairwise_triples.json` per task, each pair in both orders."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.records import Document, parse_json, records_table
from catalog.files.sources import ZIP_ERRORS, Source, decode, read_bytes
from catalog.files.table import Table

TRIPLES = "pairwise_comparison_triples"
SUFFIX = "_pairwise_triples.json"


def is_raven(document: Document) -> bool:
    return isinstance(document.value, dict) and isinstance(document.value.get(TRIPLES), list)


def folder_documents(folder: Path) -> Iterator[Document]:
    paths = sorted(path for path in folder.rglob(f"*{SUFFIX}") if not path.name.startswith("."))
    if not paths:
        raise UserError(f"{folder} is a folder with no *{SUFFIX} files. Name a file of votes instead.")
    for path in paths:
        yield _document(path, str(path.relative_to(folder)))


def zip_documents(data: bytes, name: str) -> Iterator[Document]:
    """A folder of them as it is uploaded. Nothing is written to disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                m for m in archive.infolist() if m.filename.endswith(SUFFIX) and "/." not in f"/{m.filename}"
            ]
            size = sum(member.file_size for member in members)
            limits.check_limit(name, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
            for member in sorted(members, key=lambda member: member.filename):
                with archive.open(member) as file:
                    yield _document(file, member.filename)
    except UserError:
        raise
    except ZIP_ERRORS as error:
        raise UserError(f"{name} cannot be unpacked: {error}.") from None


def _document(source: Source, name: str) -> Document:
    return parse_json(decode(read_bytes(source, name), name), name)


def raven_table(name: str, documents: Iterable[Document]) -> Table:
    records, places = [], []
    files: dict[str, str] = {}
    for document in documents:
        if not is_raven(document):
            raise UserError(f"{document.name} has no list {TRIPLES}.")
        task = str(document.value.get("task_id") or PurePath(document.name).name.removesuffix(SUFFIX))
        if task in files:
            raise UserError(f"{files[task]} and {document.name} both hold the task {task!r}.")
        files[task] = document.name
        prefix = "" if document.name == name else f"{document.name}, "
        for number, triple in enumerate(document.value[TRIPLES], 1):
            place = f"{prefix}pair {number}"
            for record in _verdicts(triple, task, f"{name}, {place}"):
                records.append(record)
                places.append(place)
        limits.check_limit(name, len(records), limits.MAX_ROWS, "verdicts")
    if not records:
        raise UserError(f"{name} lists pairs but no verdicts: no pair has a field <judge>_evaluation.")
    return records_table(name, records, lambda row: places[row - 1])


def _verdicts(triple: Any, task: str, place: str) -> Iterator[dict[str, Any]]:
    try:
        a, b = triple["generated_video_a"]["model"], triple["generated_video_b"]["model"]
    except (KeyError, TypeError):
        raise UserError(f"{place}: generated_video_a and generated_video_b must each name a model.") from None
    for key, answer in triple.items():
        if key.endswith("_evaluation"):
            judge = key.removesuffix("_evaluation")
            first, second = (b, a) if judge.endswith("_reversed") else (a, b)
            if isinstance(answer, dict):
                answer = answer.get("output_text", answer.get("label"))
            yield {
                "task": task,
                "model_a": first,
                "model_b": second,
                "winner": answer or "unanswered",
                "judge": judge.removesuffix("_reversed"),
                "prompt": triple.get("prompt"),
            }
