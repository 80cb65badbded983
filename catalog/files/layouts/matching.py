from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from accounts.errors import UserError
from accounts.names import clean_name
from catalog.files.layouts.folders import group_names, name_by_folders
from catalog.files.layouts.known import NUMBER, KnownTasks, with_names
from catalog.files.layouts.numbering import ids_fit, match_ids, match_positions, read_numbers
from catalog.files.layouts.patterns import name_by_pattern
from catalog.files.layouts.terms import VIDEO_SUFFIXES, Choices, Match, Named
from catalog.files.layouts.unlisted import by_model, match_unlisted
from catalog.files.names import name_key
from catalog.files.prompts import Prompt

MAX_SAMPLE = 2**31 - 1


@dataclass(frozen=True)
class Held:
    """What a project holds already. Names are by `name_key`, earlier names included."""

    tasks: Sequence[Prompt]
    task_names: Mapping[str, str]
    model_names: Mapping[str, str]


@dataclass(frozen=True)
class Matching:
    layout: str
    prompts: list[Prompt]  # Each with the name of its task.
    matches: dict[str, Match]  # By path.
    unmatched: dict[str, str]  # The reason, by path.


def is_video(path: str) -> bool:
    return path.lower().endswith(VIDEO_SUFFIXES)


def _match_tasks(
    files: list[Named], listed: list[Prompt], tasks: KnownTasks, choices: Choices, have_ids: bool
) -> dict[str, Match]:
    """Each model's files are matched in one way: by name, by the id in their names, or by position."""
    matches, counted = dict[str, Match](), []
    for own in by_model(files):
        named, clips = tasks.match(own), read_numbers(own)
        by_id = match_ids(clips, tasks)
        is_told = own[0].is_position or (choices.index_base and (by_id or not named))
        is_shifted = bool(by_id) and not ids_fit(clips, listed)
        is_nameless = not (named or by_id) and not (have_ids and any(clip.prefix for clip in clips))
        if listed and clips and (is_told or is_shifted or is_nameless):
            counted += clips
        else:
            matches |= named or by_id
    return matches | match_positions(counted, listed, choices.index_base, have_ids)


def _settled(
    paths: Sequence[str], found: dict[str, Match], reason: str, held: Held
) -> tuple[dict[str, Match], dict[str, str]]:
    """One spelling for each name, and one file for each place."""
    matches: dict[str, Match] = {}
    unmatched, places = {}, dict[tuple[str, str, int], str]()
    models, tasks = dict(held.model_names), dict(held.task_names)
    # Of `a.mp4` and `a.gif`, the first is the clip and the second its preview.
    for path in sorted(paths, key=lambda path: VIDEO_SUFFIXES.index(path[path.rfind(".") :].lower())):
        try:
            if not (match := found.get(path)):
                raise UserError(reason)
            model = models.get(key := name_key(match.model)) or models.setdefault(
                key, clean_name(match.model, "model")
            )
            task = tasks.setdefault(name_key(match.task), match.task)
            if match.sample > MAX_SAMPLE:
                raise UserError(f"Its sample number is larger than the limit of {MAX_SAMPLE:,}.")
            if (first := places.setdefault((model, task, match.sample), path)) != path:
                raise UserError(f"It has the same model, task and sample as {first}.")
            matches[path] = replace(match, model=model, task=task)
        except UserError as error:
            unmatched[path] = str(error)
    return matches, unmatched


def _match_existing(files: list[Named], existing: Sequence[Prompt], choices: Choices) -> dict[str, Match]:
    """With no prompts file, the project's own tasks are the list."""
    tasks, found = KnownTasks(existing), dict[str, Match]()
    numbered = sorted(
        (task for task in existing if NUMBER.fullmatch(task.task)), key=lambda task: int(task.task)
    )
    for own in by_model(files):
        if match_ids([clip for clip in read_numbers(own) if clip.is_long or not clip.prefix], tasks):
            found |= _match_tasks(own, numbered, tasks, choices, have_ids=True)
        else:
            found |= tasks.match(own)
    return found


def match_files(
    paths: Sequence[str],
    prompts: Sequence[Prompt],
    choices: Choices,
    held: Held,
    manifest: Mapping[str, Match] | None = None,
) -> Matching:
    """Raises Question where it would have to guess."""
    existing = held.tasks
    listed = with_names(prompts, existing)
    renamed = [
        replace(prompt, task=held.task_names.get(name_key(prompt.task), prompt.task)) for prompt in listed
    ]
    tasks, groups = KnownTasks(listed or existing), group_names([*listed, *existing])
    if manifest is not None or not paths:
        found = {path: replace(m, task=tasks.find(m.task) or m.task) for path, m in (manifest or {}).items()}
        settled = _settled(paths, {**found, **choices.fixes}, "The manifest does not list it.", held)
        return Matching("manifest" if paths else "prompts alone", renamed, *settled)
    if choices.pattern:
        layout, files = choices.pattern, name_by_pattern(paths, choices.pattern, choices.model)
    else:
        layout, files = name_by_folders(paths, choices, tasks, held.model_names, groups)
    if listed:
        found = _match_tasks(files, listed, tasks, choices, any(prompt.task for prompt in prompts))
        if rest := [file for file in files if file.path not in found]:
            found |= KnownTasks([task for task in existing if task.prompt]).match(rest)
    else:
        found = _match_existing(files, existing, choices)
        found |= match_unlisted([file for file in files if file.path not in found], choices.samples, groups)
    matches, unmatched = _settled(paths, {**found, **choices.fixes}, "No prompt matches its name.", held)
    misfits = set(paths) - {file.path for file in files} - set(choices.fixes)
    unmatched |= dict.fromkeys(misfits, f"Its path does not fit {layout}.")
    return Matching(layout, renamed, matches, unmatched)
