"""What has become of a project's candidates and clips."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet

from accounts.models import Project
from catalog.models import Clip
from curation.models import Finding, Generation, Standing, Verdict
from curation.steps import STEPS
from curation.steps.check import standing_exclusions


@dataclass(frozen=True)
class Stage:
    step: str
    title: str
    models: list[str]
    seen: int
    passed: int  # With those that a person let through.
    dropped: int
    failed: int


def stages(project: Project) -> list[Stage]:
    findings = project.findings.exclude(candidate=None).order_by()
    rows = list(findings.values_list("step", "result", "model").annotate(Count("pk")))
    found = []
    for step in STEPS.values():
        counts = Counter[str]()
        for name, result, _, count in rows:
            counts[result] += count * (name == step.name)
        if seen := counts.total():
            models = sorted({model for name, _, model, _ in rows if name == step.name and model})
            dropped, failed = counts[Verdict.DROPPED], counts[Verdict.FAILED]
            found.append(Stage(step.name, step.title, models, seen, seen - dropped - failed, dropped, failed))
    return found


def standings(project: Project) -> dict[str, int]:
    counts = dict(project.candidates.values_list("standing").annotate(Count("pk")))
    return {standing: counts.get(standing, 0) for standing in Standing.values}


def other_failures(project: Project) -> QuerySet[Finding]:
    """Stretches of a source that were not mined, and samples among which no best was chosen."""
    return project.findings.filter(candidate=None, result=Verdict.FAILED)


def failed_generations(project: Project) -> QuerySet[Generation]:
    """But for those whose place has been filled since, as by an import."""
    place = {"task": OuterRef("task"), "model__name": OuterRef("generator"), "sample": OuterRef("sample")}
    failed = project.generations.exclude(failure="").exclude(Exists(Clip.objects.filter(**place)))
    return failed.select_related("task", "candidate").order_by("-unconfirmed", "pk")


def overview(project: Project) -> dict[str, object]:
    return {
        "stages": stages(project),
        "candidates": standings(project),
        "failures": other_failures(project),
        "not_generated": failed_generations(project),
        "excluded": standing_exclusions(project).filter(excluded=True),
    }
