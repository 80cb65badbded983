"""Tasks for files that come with no prompts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from catalog.files.layouts.folders import group_key
from catalog.files.layouts.known import NUMBER, SAMPLE_SUFFIX
from catalog.files.layouts.numbering import read_numbers
from catalog.files.layouts.terms import Answer, Match, Named, Question

LONG_NUMBER = re.compile(r"\d{3}$")


def by_model(files: Sequence[Named]) -> list[list[Named]]:
    models = defaultdict(list)
    for file in files:
        models[file.model].append(file)
    return list(models.values())


def _without_prefixes(files: Sequence[Named]) -> Sequence[Named]:
    """In `Cog5B_00163` beside `kling_00163`, only the number is the task."""
    clips = [clip for own in by_model(files) for clip in read_numbers(own) if clip.is_long]
    prefixes, numbered = {clip.prefix for clip in clips}, {clip.file.path for clip in clips}
    long_ids = all(re.search(r"_\d{5}$", clip.file.stem) for clip in clips)
    differ = len(prefixes) > 1 or (long_ids and len(by_model(files)) == 1)
    if not differ or any(file.path not in numbered and LONG_NUMBER.search(file.stem) for file in files):
        return files
    bare = {clip.file.path: replace(clip.file, stem=clip.digits, sample=clip.sample) for clip in clips}
    return [bare.get(file.path, file) for file in files]


def _flattened(file: Named) -> Named:
    """`fox/0` raises the same question as `fox_0`."""
    if file.folders and file.sample is None and re.fullmatch(r"[0-9]{1,2}", file.stem):
        return replace(file, stem=f"{file.folders[-1]}_{file.stem}", folders=file.folders[:-1])
    return file


def _are_samples(splits: list[tuple[Named, re.Match[str]]]) -> bool:
    bases = {split[1] for _, split in splits}
    if any(" " in base for base in bases) and all(split[0][split.end(1)] == "-" for _, split in splits):
        return True  # VBench's `{prompt}-{0..4}`.
    if len(bases) == 1 or len(bases) == len({file.stem for file, _ in splits}):
        return False
    file, split = splits[0]
    raise Question(
        "samples",
        f"It is not certain whether the last number in {file.path} counts samples of one prompt.",
        {"yes": f"it is sample {int(split[2])} of {split[1]!r}", "no": f"{file.stem!r} is a task of its own"},
    )


def match_unlisted(files: Sequence[Named], answer: str, groups: set[str]) -> dict[str, Match]:
    files = [_flattened(file) for file in _without_prefixes(files)]
    splits = [
        (file, split)
        for file in files
        if file.sample is None and (split := SAMPLE_SUFFIX.fullmatch(file.stem))
    ]
    samples = answer == Answer.YES if answer else len(splits) * 2 > len(files) and _are_samples(splits)
    ends = {file.path: (split[1], int(split[2])) for file, split in splits if samples}
    sorted_into_folders = len({file.folders for file in files}) > 1
    matches = {}
    for file in files:
        stem, sample = ends.get(file.path, (file.stem, file.sample or 0))
        # Numbers start again in each category, but VBench repeats one prompt under several dimensions.
        folders = [name for name in file.folders if NUMBER.fullmatch(stem) or group_key(name) not in groups]
        name = "/".join([*folders, stem]) if sorted_into_folders else stem
        matches[file.path] = Match(file.model, " ".join(name.split()) or repr(name), sample)
    return matches
