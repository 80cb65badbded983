"""Prompts: a table, a plain list with one on each line, VBench's JSON, or RAVEN's task files."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.delimited import has_header
from catalog.files.names import name_key, word_key
from catalog.files.records import Document
from catalog.files.sources import Source, source_path
from catalog.files.table import ROW, Table
from catalog.files.tables import Text, as_table, known_titles, read_content

FIELDS = {
    "task": ("task", "task_id", "prompt_id", "id"),
    "prompt": ("prompt", "prompt_en", "prompts", "text", "caption"),
    "type": ("type", "task_type"),
    "rubric": ("rubric", "scoring_criteria"),
    "first_frame": ("first_frame", "references.first"),
    "last_frame": ("last_frame", "references.last"),
}
TYPES = {"t2v": "t2v", "texttovideo": "t2v", "kft": "kft", "keyframe": "kft", "i2v": "kft"}
TYPES |= {"imagetovideo": "kft", "flt": "flt", "firstlast": "flt"}
TABLE_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class Prompt:
    """`task` and `type` are "" when the file has none. Frame paths are as written, relative to the file."""

    task: str
    prompt: str
    type: str = ""
    rubric: str = ""
    first_frame: str = ""
    last_frame: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    place: str = field(default="", compare=False)  # Such as "prompts.csv, row 7", for errors.


def read_prompts(
    source: Source, *, columns: Mapping[str, str] | None = None, name: str | None = None
) -> list[Prompt]:
    """In the file's order. Without ids, repeats are kept, because clips may be matched by position."""
    if (path := source_path(source)) and path.is_dir():
        return _distinct(
            [prompt for file in _task_files(path) for prompt in read_prompts(file, columns=columns)]
        )
    known = known_titles(FIELDS, columns or {})
    content = read_content(source, known, name)
    if isinstance(content, Text) and not content.name.lower().endswith(TABLE_SUFFIXES):
        titles = known_titles({"prompt": FIELDS["prompt"][:2]}, columns or {})
        if not has_header(content.text, titles):
            return _listed(
                content.name, re.split(r"\r\n?|\n", content.text, maxsplit=limits.MAX_ROWS), "line"
            )
    items = content.value if isinstance(content, Document) else None
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return _listed(content.name, items, "item")
    return _distinct(_from_table(as_table(content, known), columns or {}))


def _task_files(folder: Path) -> list[Path]:
    if files := sorted(path for path in folder.rglob("*.json") if not path.name.startswith(".")):
        return files
    raise UserError(f"{folder} is a folder with no JSON task files. Name a file of prompts instead.")


def _listed(name: str, lines: list[str], unit: str) -> list[Prompt]:
    limits.check_shape(name, len(lines), 1)
    prompts = [
        Prompt("", unicodedata.normalize("NFC", line.strip()), place=f"{name}, {unit} {number}")
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]
    if not prompts:
        raise UserError(f"{name} is empty.")
    return prompts


def _from_table(table: Table, columns: Mapping[str, str]) -> list[Prompt]:
    found = table.find(FIELDS, columns)
    table.require(found, "prompt")
    parents = {title.rpartition(".")[0] for title in table.header}
    tags = [title for title in dict.fromkeys(table.header) if title not in {*found.values(), *parents}]
    frame = table.select(found | {f"tag {index}": title for index, title in enumerate(tags)})
    table.refuse_empty(frame, *(name for name in ("task", "prompt") if name in found))
    prompts = []
    for row in frame.iter_rows(named=True):
        prompt = Prompt(
            **{name: row.get(name, "") for name in FIELDS},
            tags={
                title.removeprefix("snapshot_sdk."): _joined(value, ", ")
                for index, title in enumerate(tags)
                if (value := row[f"tag {index}"])
            },
            place=f"{table.name}, {table.place(row[ROW])}",
        )
        if prompt.type and word_key(prompt.type) not in TYPES:
            raise table.error(
                row[ROW],
                f"the type {prompt.type!r} is not t2v, kft or flt. "
                "To keep that column as a tag, rename it or pass --column type=.",
            )
        prompts.append(
            replace(prompt, type=TYPES.get(word_key(prompt.type), ""), rubric=_joined(prompt.rubric, "\n"))
        )
    return prompts


def _joined(text: str, separator: str) -> str:
    """A JSON list of strings, such as VBench's dimensions, as plain text."""
    if re.fullmatch(r'\[("([^"\\]|\\.)*+"(, )?)*+\]', text):
        try:
            return separator.join(json.loads(text))
        except json.JSONDecodeError:
            return text
    return text


def _distinct(prompts: list[Prompt]) -> list[Prompt]:
    kept: dict[str | int, Prompt] = {}
    for position, prompt in enumerate(prompts):
        earlier = kept.setdefault(name_key(prompt.task) or position, prompt)
        if replace(earlier, task=prompt.task) != prompt:
            raise UserError(
                f"{prompt.place}: the task {prompt.task!r} is given differently in {earlier.place}."
            )
    return list(kept.values())
