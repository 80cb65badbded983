"""People's decisions about candidates. Only these change the catalog."""

import itertools
from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from accounts.errors import UserError
from accounts.models import Project
from catalog.briefs import brief_fields, plain_text, save_task
from catalog.editing import set_hidden
from catalog.files.names import name_key
from catalog.models import Task
from catalog.names import by_name
from catalog.revision import changing
from curation.findings import CHECKS, WRITTEN
from curation.models import Candidate, Standing, Verdict
from curation.rubrics import compose, quotes, with_outcome


def candidates_of(project: Project) -> QuerySet[Candidate]:
    return project.candidates.select_related("source").prefetch_related("findings").order_by("pk")


def find_candidates(project: Project, names: Iterable[str]) -> list[Candidate]:
    """One that is in the catalog also answers to its task's name."""
    rows = list(candidates_of(project).select_related("task"))
    known = {name_key(each.task.name): each for each in rows if each.task}
    known |= {name_key(each.name): each for each in rows}
    if unknown := [name for name in names if name_key(name) not in known]:
        raise UserError(f"There is no candidate {unknown[0]!r}.")
    return list({known[name_key(name)]: None for name in names})


def reference_frame(candidate: Candidate, which: str) -> str:
    """Its name in the storage."""
    if not (name := {"first": candidate.first_frame, "last": candidate.last_frame}.get(which)):
        raise Http404
    return name


def fresh_names(project: Project, prefix: str) -> Iterator[str]:
    taken = {*by_name(project.tasks.all()), *map(name_key, project.candidates.values_list("name", flat=True))}
    return (name for number in itertools.count(1) if name_key(name := f"{prefix}-{number:04}") not in taken)


def _locked(candidate: Candidate) -> Candidate:
    return Candidate.objects.select_for_update().get(pk=candidate.pk)


def _save(candidate: Candidate, standing: str, username: str = "") -> None:
    candidate.standing, candidate.decided_by = standing, username
    candidate.version += 1
    candidate.save()


def take_in(project: Project, tasks: Iterable[Task] | None = None) -> int:
    """Copies tasks from the catalog, so that steps can work on them. Those under review stay as they are."""
    count = 0
    for task in tasks or project.tasks.filter(hidden=False).select_related("brief").order_by("pk"):
        if not (brief := task.brief) or not (brief.prompt or brief.first_frame):
            continue
        with transaction.atomic():
            Project.objects.select_for_update(no_key=True).get(pk=project.pk)
            if not (candidate := project.candidates.filter(task=task).first()):
                clash = project.candidates.filter(name=task.name).exists()
                name = f"{task.name} (task {task.pk})" if clash else task.name
                candidate = Candidate(project=project, name=name, task=task)
            elif candidate.standing != Standing.ACCEPTED:
                continue
            elif candidate.prompt != brief.prompt:
                candidate.findings.filter(step__in=CHECKS).delete()
            if candidate.base != brief:
                texts = [name for name in ("prompt", "rubric") if getattr(brief, name) and brief.written_by]
                candidate.authors = dict.fromkeys(texts, brief.written_by) | candidate.authors
            for field, value in brief_fields(brief).items():
                setattr(candidate, field, value)
            candidate.type, candidate.tags, candidate.base = task.type, task.tags, brief
            _save(candidate, Standing.OPEN)
            count += 1
    return count


def edit(candidate: Candidate, username: str, **texts: str) -> None:
    """The LMM keeps its credit for a text that a person has changed, and the change is noted."""
    with transaction.atomic():
        candidate = _locked(candidate)
        new = {name: plain_text(texts[name]) for name in WRITTEN if name in texts}
        if not (new := {name: text for name, text in new.items() if text != getattr(candidate, name)}):
            return
        if candidate.rubric and "outcome" in new and "rubric" not in new:
            candidate.rubric = with_outcome(candidate.rubric, candidate.outcome, new["outcome"])
        if candidate.prompt and new.get("prompt") and "rubric" not in new:
            line = f". {candidate.prompt}\n"  # Where the prompt is its own criterion.
            candidate.rubric = candidate.rubric.replace(line, f". {new['prompt']}\n")
        for name, text in new.items():
            setattr(candidate, name, text)
        if quotes(candidate.prompt, candidate.outcome):
            raise UserError("The prompt holds the hidden outcome, so generators would be told the answer.")
        stale = ["edit", *CHECKS] if new.keys() - {"rubric"} else ["edit"]
        candidate.findings.filter(step__in=stale).delete()
        reason = f"{username} changed the {' and the '.join(new)}."
        found = {"step": "edit", "result": Verdict.PASSED, "reason": reason}
        candidate.findings.create(project_id=candidate.project_id, subject=candidate.name, **found)
        reopened = candidate.standing == Standing.ACCEPTED or not candidate.setback
        _save(candidate, Standing.OPEN if reopened else candidate.standing)


def _overrule(candidate: Candidate) -> None:
    candidate.findings.filter(result=Verdict.DROPPED).update(result=Verdict.OVERRULED)
    if candidate.task and candidate.standing == Standing.REJECTED:
        set_hidden(candidate.task, False)


def _accept(candidate: Candidate, catalog: dict[str, Task], username: str) -> None:
    if not candidate.prompt:
        raise UserError(f"{candidate.name} has no prompt yet, so it cannot be accepted.")
    if candidate.source_id and not candidate.first_frame:
        raise UserError(f"{candidate.name} has no reference frames yet, so it cannot be accepted.")
    if candidate.outcome and not candidate.rubric:
        candidate.rubric = compose([candidate.prompt], candidate.outcome)
    fields = {name: getattr(candidate, name) for name in brief_fields(None)}
    name, tags, kind = candidate.name, candidate.tags, candidate.type
    if task := candidate.task:  # What was changed in the catalog meanwhile is kept.
        fields = {key: text for key, text in fields.items() if text != brief_fields(candidate.base)[key]}
        name, tags, kind = task.name, tags | task.tags, task.type
    elif name_key(name) in catalog:
        raise UserError(f"The catalog has another task named {name!r}. Rename that one first.")
    author = candidate.written_by[:200]
    task = save_task(candidate.project, name, type=kind, tags=tags, written_by=author, **fields)
    for field, value in brief_fields(task.brief).items():
        setattr(candidate, field, value)
    candidate.task, candidate.base = task, task.brief
    _overrule(candidate)
    _save(candidate, Standing.ACCEPTED, username)


def _reject(candidate: Candidate, catalog: dict[str, Task], username: str) -> None:
    if candidate.task:
        set_hidden(candidate.task, True)
    _save(candidate, Standing.REJECTED, username)


def _restore(candidate: Candidate, catalog: dict[str, Task], username: str) -> None:
    _overrule(candidate)
    candidate.findings.filter(result=Verdict.FAILED).delete()
    _save(candidate, Standing.OPEN)


DECISIONS = {"accept": _accept, "reject": _reject, "restore": _restore}


def decide(project: Project, candidates: Iterable[Candidate], decision: str, username: str) -> None:
    """All or none. Rejecting hides a candidate's task, and restoring sends it on through the steps."""
    with changing(project.pk):
        catalog = by_name(project.tasks.all())
        for candidate in candidates:
            DECISIONS[decision](_locked(candidate), catalog, username)


def ready(project: Project) -> list[Candidate]:
    """Those that "accept all" takes. A written or mined one must be through the steps that made it."""
    pool = candidates_of(project).filter(standing=Standing.OPEN).exclude(prompt="")
    return [each for each in pool if each.task_id or "safety" in each.passed or "edit" in each.passed]
