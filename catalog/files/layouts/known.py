"""Finding the task that a file name stands for."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from catalog.files.layouts.terms import Match, Named
from catalog.files.names import name_key
from catalog.files.prompts import Prompt

CUT = 180  # VBench 2.0 cuts a prompt here to make a file name.
SAMPLE_SUFFIX = re.compile(r"(.+?)(?:[-_ .](?:sample|seed|take|run|s)[-_]?|[-_])(\d{1,18})", re.IGNORECASE)
SAMPLE_NAME = re.compile(r"(?:sample|seed|take|run)[-_ ]?(\d{1,18})", re.IGNORECASE)
NUMBER = re.compile(r"[0-9]{1,18}")


def _loose(text: str) -> str:
    """Scripts drop or replace punctuation to make a file name. `12-0` must still not become `120`."""
    return re.sub(r"[^\w|]+|_", "", re.sub(r"(?<=\d)[\W_]+(?=\d)", "|", name_key(text)))


def _unpadded(text: str) -> str:
    return str(int(text)) if NUMBER.fullmatch(text) else ""


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A key that fits two tasks finds neither."""
    found: dict[str, str] = {}
    for key, task in pairs:
        found[key] = task if found.get(key, task) == task else ""
    return {key: task for key, task in found.items() if key and task}


def with_names(prompts: Sequence[Prompt], existing: Sequence[Prompt]) -> list[Prompt]:
    """A prompt with no id is known by its text, so that the order of a file cannot change its task."""
    by_text = _unique((name_key(task.prompt), task.task) for task in existing)
    named = []
    for prompt in prompts:
        text = " ".join(prompt.prompt.split())
        if len(text) > CUT:
            text = f"{text[: CUT - 10]}… {hashlib.sha256(name_key(text).encode()).hexdigest()[:8]}"
        named.append(replace(prompt, task=prompt.task or by_text.setdefault(name_key(prompt.prompt), text)))
    return named


class KnownTasks:
    """Tasks by id, by prompt, or by a prompt as it was changed to fit a file name."""

    def __init__(self, tasks: Sequence[Prompt]) -> None:
        ids = [(task.task, task.task) for task in tasks]
        texts = [(text, task.task) for task in tasks for text in {task.prompt, task.prompt[:CUT]}]
        self.indexes = [
            (key, _unique((key(text), task) for text, task in pairs))
            for key, pairs in ((name_key, ids), (_unpadded, ids), (name_key, texts), (_loose, texts))
        ]
        self.is_empty = not tasks
        self.found: dict[str, str] = {}

    def find(self, text: str) -> str:
        if text not in self.found:
            hits = (index.get(key(text)) for key, index in self.indexes)
            self.found[text] = next(filter(None, hits), "")
        return self.found[text]

    def _readings(self, file: Named) -> tuple[Match | None, Match | None]:
        """What the file is if its whole name is the task, and if its last number counts samples."""

        def read(text: str, sample: int) -> Match | None:
            task = (file.folders and self.find("/".join((*file.folders, text)))) or self.find(text)
            return Match(file.model, task, sample) if task else None

        is_sample_file = file.sample is None and file.folders and NUMBER.fullmatch(file.stem)
        if is_sample_file and (task := self.find(file.folders[-1])):
            return None, Match(file.model, task, int(file.stem))
        split = SAMPLE_SUFFIX.fullmatch(file.stem) if file.sample is None else None
        return read(file.stem, file.sample or 0), read(split[1], int(split[2])) if split else None

    def match(self, files: Sequence[Named]) -> dict[str, Match]:
        """`shot-1` may be a task or a sample of `shot`. The reading that fits more of the files decides."""
        readings = {file.path: self._readings(file) for file in files}
        prefer_split = sum(bool(split) - bool(whole) for whole, split in readings.values()) > 0
        return {
            path: match
            for path, (whole, split) in readings.items()
            if (match := (split or whole) if prefer_split else (whole or split))
        }
