"""Which part of a path names the model."""

import re
from collections.abc import Collection, Sequence

from catalog.files.layouts.known import NUMBER, SAMPLE_NAME, SAMPLE_SUFFIX, KnownTasks
from catalog.files.layouts.terms import Choices, Layout, Named, Question
from catalog.files.names import name_key
from catalog.files.prompts import Prompt

Parts = dict[str, list[str]]  # Each path, as its folders and then its name without the extension.

# Folders that sort one model's clips: task types, and the dimensions of VBench and T2V-CompBench.
GROUPS = """t2v i2v kft flt subject_consistency background_consistency temporal_flickering motion_smoothness
    dynamic_degree aesthetic_quality imaging_quality object_class multiple_objects human_action color
    spatial_relationship scene temporal_style appearance_style overall_consistency consistent_attr
    dynamic_attr motion_binding action_binding interaction numeracy"""
LIKE_A_MODEL = re.compile(
    r"(model|baseline|ours|ckpt|checkpoint|step|epoch|cogvideo|open.?sora|hunyuan|zeroscope|videocrafter"
    r"|animatediff|seedance|hailuo|minimax|runway|kling|mochi|lavie)\S*"
    r"|(sora|veo|wan|pika|luma|ltx|vidu|gen)([-_ .\d].{0,20})?|[mv]\d+",
    re.IGNORECASE,
)
LIKE_A_TASK = re.compile(r"(task|prompt|scene).*|[tpq][-_]?\d.*|(.*[-_])?0\d\d+|(\S+ ){3,}.*", re.IGNORECASE)
NUMBERED = re.compile(r".*\d{3}([-_]\d+)?")


def group_key(folder: str) -> str:
    """T2V-CompBench numbers its categories before or after their names."""
    return re.sub(r"^\d+[-_](?=\D)|(?<=\D)[-_]\d+$|[-_]", "", name_key(folder))


def group_names(prompts: Sequence[Prompt]) -> set[str]:
    tags = {
        text for prompt in prompts for key, text in prompt.tags.items() if key in ("category", "dimension")
    }
    return {group_key(name) for name in (*GROUPS.split(), *", ".join(tags).split(", "))} - {""}


def _named(path: str, model: str, rest: list[str]) -> Named:
    """A folder or file called `seed3` or `sample_1` gives the sample, and nothing else."""
    for position, part in enumerate(rest):
        if len(rest) > 1 and (sample := SAMPLE_NAME.fullmatch(part)):
            *folders, stem = rest[:position] + rest[position + 1 :]
            return Named(path, model, stem, tuple(folders), int(sample[1]))
    return Named(path, model, rest[-1], tuple(rest[:-1]))


def _models_first(paths: Parts, level: int) -> list[Named]:
    named = []
    for path, parts in paths.items():
        if len(parts) > level + 1:
            named.append(_named(path, parts[level], parts[:level] + parts[level + 1 :]))
    return named


def _tasks_first(paths: Parts, level: int) -> list[Named]:
    deep = {path: parts[level:] for path, parts in paths.items() if len(parts) > level + 1}
    splits = {parts[-1]: SAMPLE_SUFFIX.fullmatch(parts[-1]) for parts in deep.values()}
    # `wan-0` and `wan-1` are samples of `wan`, but `gen-2` and `gen-3` are two models.
    sampled = {split[1] for split in splits.values() if split and (int(split[2]) == 0 or "seed" in split[0])}
    named = []
    for path, (task, *rest) in deep.items():
        number = NUMBER.fullmatch(rest[-1]) or SAMPLE_NAME.fullmatch(rest[-1])
        if len(rest) > 1 and number:
            named.append(Named(path, rest[-2], task, sample=int(number[number.lastindex or 0])))
        elif (split := splits[rest[-1]]) and split[1] in sampled:
            named.append(Named(path, split[1], task, sample=int(split[2])))
        else:
            named.append(Named(path, rest[0], task, sample=0))
    return named


def _share(names: Collection[str], form: re.Pattern[str]) -> float:
    return sum(bool(form.fullmatch(name)) for name in names) / len(names)


def _guess(usual: list[Named], turned: list[Named], tasks: KnownTasks, models: Collection[str]) -> Layout:
    """From the known tasks, then the known models, then from what the names look like."""
    folders, files = {file.model for file in usual}, {file.stem for file in usual}
    evidence = [
        (len(tasks.match(usual)), len(tasks.match(turned))),
        tuple(sum(name_key(file.model) in models for file in way) for way in (usual, turned)),
    ]
    for usual_count, turned_count in evidence:
        if usual_count != turned_count and min(usual_count, turned_count) * 2 <= max(
            usual_count, turned_count
        ):
            return Layout.MODEL_TASK if usual_count > turned_count else Layout.TASK_MODEL
    # `kling_00163` is a task under a model's prefix.
    unnumbered = {"" if LIKE_A_TASK.fullmatch(name) else name for name in files}
    for_usual = _share(folders, LIKE_A_MODEL) > 0 or _share(files, LIKE_A_TASK) > 0.25
    for_turned = _share(unnumbered, LIKE_A_MODEL) > 0.25 or _share(folders, LIKE_A_TASK) > 0.5
    if for_turned and not for_usual:
        return Layout.TASK_MODEL
    numbered = _share(files, NUMBERED) == 1 or (not tasks.is_empty and _share(files, NUMBER) == 1)
    if not for_turned and (for_usual or numbered):
        return Layout.MODEL_TASK
    raise Question(
        "layout",
        f"In {usual[0].path}, it is not certain which part is the model.",
        {
            Layout.MODEL_TASK: f"the model is {usual[0].model!r}",
            Layout.TASK_MODEL: f"the model is {turned[0].model!r}",
        },
    )


def _without_shared_folders(
    paths: Parts, groups: set[str], tasks: KnownTasks, keep: bool
) -> tuple[Parts, str]:
    """Drops the folders that wrap everything, and gives the last of them. A lone model's folder stays."""

    def is_inside_a_model(parts: list[str]) -> bool:
        holds_samples = SAMPLE_NAME.fullmatch(parts[-1]) or NUMBER.fullmatch(parts[-1])
        only_groups = all(group_key(name) in groups or SAMPLE_NAME.fullmatch(name) for name in parts[1:-1])
        return bool(only_groups or (len(parts) == 3 and (keep or (holds_samples and tasks.find(parts[1])))))

    wrapper = ""
    while len(tops := {parts[0] for parts in paths.values()}) == 1 and min(map(len, paths.values())) > 2:
        if all(map(is_inside_a_model, paths.values())):
            break
        wrapper, paths = tops.pop(), {path: parts[1:] for path, parts in paths.items()}
    return paths, wrapper


def _without_strays(paths: Parts) -> Parts:
    """A stray video beside the models' folders, or beside the one folder that holds them, is set aside."""
    nested = {path: parts for path, parts in paths.items() if len(parts) > 1}
    deep = {path: parts for path, parts in nested.items() if len(parts) > 2}
    is_wrapped = len({parts[0] for parts in nested.values()}) == 1 and len(deep) * 2 > len(nested)
    return deep if is_wrapped else nested


def name_by_folders(
    files: Sequence[str], choices: Choices, tasks: KnownTasks, models: Collection[str], groups: set[str]
) -> tuple[str, list[Named]]:
    """The layout, and the files that fit it."""
    paths = {path: path.rpartition(".")[0].split("/") for path in files}
    if choices.model:
        return "task", [_named(path, choices.model, parts) for path, parts in paths.items()]
    is_grouped = choices.layout == Layout.MODEL_GROUP_TASK
    paths, wrapper = _without_shared_folders(_without_strays(paths), groups, tasks, is_grouped)
    in_groups = all(group_key(parts[0]) in groups for parts in paths.values())
    level = int(in_groups and (not choices.layout or any(len(parts) > 2 for parts in paths.values())))
    if not (usual := _models_first(paths, level)):
        raise Question("model", f"No folder of {files[0]} names a model. Which model made these clips?")
    turned = _tasks_first(paths, level)
    layout = choices.layout or _guess(usual, turned, tasks, models)
    if layout == Layout.TASK_MODEL:
        return layout, turned
    if wrapper and not choices.layout:
        _check_folders_are_models(usual, wrapper)
    return layout, usual


def _check_folders_are_models(files: list[Named], wrapper: str) -> None:
    """Models answer the same prompts. Folders that share none may be categories of a single model."""
    folders = {file.model for file in files}
    ends = [
        (file.model, found[0] if (found := re.search(r"\d{3,}$", file.stem)) else file.stem) for file in files
    ]
    disjoint = len({end for _, end in ends}) == len(set(ends))
    if len(folders) > 1 and disjoint:
        raise Question(
            "layout",
            f"In {files[0].path}, it is not certain which folder is the model.",
            {
                Layout.MODEL_TASK: f"the model is {files[0].model!r}",
                Layout.MODEL_GROUP_TASK: f"the model is {wrapper!r}",
            },
        )
