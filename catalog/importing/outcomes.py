"""What an import matched and did, as the one document that the command, the page and the API show."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from accounts.models import Project
from catalog.importing.plans import Plan
from catalog.names import model_names, task_names


@dataclass
class Outcome:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    reencoded: int = 0
    tasks_changed: int = 0
    unreadable: dict[str, str] = field(default_factory=dict)


def _problems(reasons: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"file": path, "reason": reason} for path, reason in sorted(reasons.items())]


def _missing(project: Project, plan: Plan, unreadable: Mapping[str, str]) -> dict[str, list[str]]:
    """For each model with clips, the tasks that it has none for."""
    tasks, models = task_names(project, hidden=False), model_names(project, hidden=False)
    hidden = set(task_names(project).values()) - set(tasks.values())
    present: dict[str, set[str]] = {}
    for model in project.video_models.filter(pk__in=models):
        if own := set(model.clips.filter(replaced=False).values_list("task", flat=True)):
            present.setdefault(models[model.pk], set()).update(tasks[task] for task in own if task in tasks)
    shown = {name: models.get(pk) for pk, name in project.video_models.values_list("pk", "name")}
    for path, match in plan.matching.matches.items():
        if name := shown.get(match.model, match.model):
            present.setdefault(name, set()).update(() if path in unreadable else [match.task])
    wanted = {match.task for match in plan.matching.matches.values()} | {
        p.task for p in plan.matching.prompts
    }
    wanted = wanted.union(*present.values()) - hidden
    return {model: sorted(wanted - own) for model, own in sorted(present.items())}


def describe(project: Project, plan: Plan, outcome: Outcome | None = None) -> dict[str, Any]:
    """Without an outcome, it describes a dry run."""
    matching, done = plan.matching, outcome or Outcome()
    prompts = dict(project.tasks.exclude(brief=None).values_list("name", "brief__prompt"))
    prompts |= {prompt.task: prompt.prompt for prompt in matching.prompts}
    tasks = {match.task for match in matching.matches.values()}
    counts = Counter(match.model for path, match in matching.matches.items() if path not in done.unreadable)
    missing = _missing(project, plan, done.unreadable)
    return {
        "dry_run": outcome is None,
        "layout": str(matching.layout),
        **asdict(done),
        "tasks": len(tasks | {prompt.task for prompt in matching.prompts}),
        "tasks_without_prompt": sum(not prompts.get(task) for task in tasks),
        "models": [
            {"model": model, "clips": counts[model], "missing": len(missing.get(model, ()))}
            for model in sorted({*counts, *missing})
        ],
        "matched": [
            {
                "file": path,
                "model": m.model,
                "task": m.task,
                "sample": m.sample,
                "prompt": prompts.get(m.task, ""),
            }
            for path, m in sorted(matching.matches.items())
        ],
        "unmatched": _problems(matching.unmatched),
        "unreadable": _problems(
            done.unreadable | dict.fromkeys(plan.absent, "The manifest lists it, but it is not there.")
        ),
        "missing": [{"model": model, "task": task} for model, names in missing.items() for task in names],
    }
