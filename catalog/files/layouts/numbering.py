"""Files that carry a number in place of a name. A wrong base pairs every clip with its neighbour's prompt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from catalog.files.layouts.folders import group_key
from catalog.files.layouts.known import NUMBER, KnownTasks
from catalog.files.layouts.terms import Match, Named, Question
from catalog.files.prompts import Prompt

PLAIN = re.compile(r"(?P<prefix>|\S*?[^\d\s])(?P<number>[0-9]{1,9})")
WITH_SAMPLE = re.compile(PLAIN.pattern + r"(?:[-_](?:sample|seed|s)?(?P<sample>\d{1,18}))?")
WITH_TEXT = re.compile(r"(?P<prefix>)(?P<number>[0-9]{3,9})[-_ ]\D.*")


@dataclass(frozen=True)
class Numbered:
    file: Named
    prefix: str
    digits: str
    sample: int | None

    @property
    def number(self) -> int:
        return int(self.digits)

    @property
    def is_long(self) -> bool:
        """`Cog5B_00163` reads as an id behind a prefix; `cat1` is as likely a name."""
        return len(self.digits) > 2


def read_numbers(files: Sequence[Named]) -> list[Numbered]:
    """One model's files, if most of them are one prefix and a number, as in `0007` or `Cog5B_00163`."""
    for form in (PLAIN, WITH_SAMPLE, WITH_TEXT):
        found = [(file, parts.groupdict()) for file in files if (parts := form.fullmatch(file.stem))]
        for prefix, count in Counter(parts["prefix"] for _, parts in found).most_common(1):
            # In `0007-0`, the number is 0007 and the rest is the sample.
            short = all(len(parts["number"]) < 3 for _, parts in found)
            if count * 2 > len(files) and not (short and re.fullmatch(r"(\d+|.*\d{3})[-_]\D*", prefix)):
                return [
                    Numbered(
                        file,
                        prefix,
                        parts["number"],
                        int(parts["sample"]) if parts.get("sample") else file.sample,
                    )
                    for file, parts in found
                    if parts["prefix"] == prefix
                ]
    return []


def _ask(clip: Numbered, prompts: Sequence[Prompt]) -> Question:
    def meaning(base: int) -> str:
        position = clip.number - base
        return (
            f"it shows {prompts[position].prompt[:120]!r}"
            if 0 <= position < len(prompts)
            else "it has no prompt"
        )

    text = f"It is not certain whether the number in {clip.file.path} counts the prompts from 0 or from 1."
    return Question("index_base", text, {str(base): meaning(base) for base in (0, 1)})


def ids_fit(clips: Sequence[Numbered], prompts: Sequence[Prompt]) -> bool:
    """False where the files' numbers overshoot the ids by one at one end and fall short at the other."""
    ids = {int(prompt.task) for prompt in prompts if NUMBER.fullmatch(prompt.task)}
    numbers = {clip.number for clip in clips}
    if not ids or not numbers:
        return bool(ids)
    low, high = min(ids), max(ids)
    return not ((low - 1 in numbers and high not in numbers) or (high + 1 in numbers and low not in numbers))


def match_ids(clips: Sequence[Numbered], tasks: KnownTasks) -> dict[str, Match]:
    found = ((clip, tasks.find(clip.digits)) for clip in clips)
    return {clip.file.path: Match(clip.file.model, task, clip.sample or 0) for clip, task in found if task}


def _lists(clips: Sequence[Numbered], prompts: Sequence[Prompt]) -> list[tuple[Numbered, Sequence[Prompt]]]:
    """Each file with the prompts that its number counts: its category's, or else all of them."""
    categories: defaultdict[str, list[Prompt]] = defaultdict(list)
    for prompt in prompts:
        categories[group_key(prompt.tags.get("category", ""))].append(prompt)
    own = [
        (clip, next(filter(None, (categories.get(group_key(name)) for name in clip.file.folders[::-1])), []))
        for clip in clips
    ]
    sorted_into_folders = any(listed for _, listed in own)
    several_files = len({prompt.place.rpartition(", ")[0] for prompt in prompts}) > 1 and "" not in categories
    if several_files or (
        sorted_into_folders and all(clip.number <= len(listed) for clip, listed in own if listed)
    ):
        return [(clip, listed) for clip, listed in own if listed]
    return [(clip, prompts) for clip in clips]


def _bases(counted: list[tuple[Numbered, Sequence[Prompt]]]) -> dict[str, int]:
    """A file numbered 0 proves one base, and a file numbered as the last prompt proves the other."""
    possible: defaultdict[str, set[int]] = defaultdict(lambda: {0, 1})
    for clip, listed in counted:
        possible[clip.file.model] &= {base for base in (0, 1) if 0 <= clip.number - base < len(listed)}
    shared = set.intersection({0, 1}, *possible.values())
    for clip, listed in counted:
        if len(shared or possible[clip.file.model]) != 1:
            raise _ask(clip, listed)
    return {model: min(shared or own) for model, own in possible.items()}


def match_positions(
    clips: Sequence[Numbered], prompts: Sequence[Prompt], base: str, have_ids: bool
) -> dict[str, Match]:
    counted = _lists(clips, prompts)
    if not base and have_ids and counted:
        raise _ask(*counted[0])
    bases = defaultdict(lambda: int(base)) if base else _bases(counted)
    # A prompt that is listed twice is one task, and its second clip is a second sample.
    seen: Counter[str] = Counter()
    repeats = {}
    for prompt in prompts:
        repeats[id(prompt)] = seen[prompt.task]
        seen[prompt.task] += 1
    stride = 1 + max((clip.sample or 0 for clip in clips), default=0)
    matches = {}
    for clip, listed in counted:
        if 0 <= (position := clip.number - bases[clip.file.model]) < len(listed):
            prompt = listed[position]
            sample = (clip.sample or 0) + stride * repeats[id(prompt)]
            matches[clip.file.path] = Match(clip.file.model, prompt.task, sample)
    return matches
