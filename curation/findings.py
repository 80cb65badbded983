"""Writing down what a step found."""

from typing import Any

from django.db import transaction
from django.db.models import F

from accounts.models import Project
from curation.models import Candidate, Finding, Standing, Verdict

WRITTEN = ("prompt", "outcome", "rubric")
CHECKS = ("giveaway", "solver", "safety")  # They speak of one wording, and are due again after a change.


def note(project: Project, step: str, subject: str, result: str, reason: str, model: str) -> None:
    found = {"result": result, "reason": reason, "model": model}
    Finding.objects.update_or_create(project=project, step=step, subject=subject, defaults=found)


def record(
    candidate: Candidate, step: str, model: str, reason: str = "", *, result: str = Verdict.PASSED, **new: Any
) -> None:
    """Does nothing if the candidate has moved on since it was read: a person's edit beats a late reply."""
    if model:
        new["authors"] = candidate.authors | {name: model for name in WRITTEN if new.get(name)}
    if result != Verdict.PASSED:
        new["standing"] = result
    unchanged = Candidate.objects.filter(pk=candidate.pk, version=candidate.version, standing=Standing.OPEN)
    with transaction.atomic():
        if unchanged.update(version=F("version") + 1, **new):
            stale = [step, *CHECKS] if "prompt" in new else [step]
            Finding.objects.filter(candidate=candidate, step__in=stale).delete()
            found = {"step": step, "result": result, "reason": reason, "model": model}
            candidate.findings.create(project_id=candidate.project_id, subject=candidate.name, **found)


def judge(candidate: Candidate, step: str, model: str, keep: bool, reason: str, **new: Any) -> None:
    record(candidate, step, model, reason, result=Verdict.PASSED if keep else Verdict.DROPPED, **new)


def fail(candidate: Candidate, step: str, model: str, reason: str) -> None:
    record(candidate, step, model, reason, result=Verdict.FAILED)
