"""Which pairs each judge is asked about, round by round."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from accounts.errors import UserError
from accounts.models import Project
from catalog.selection import lineups
from judging.models import Judge
from judging.questions import Lineups, Pairs


@dataclass(frozen=True)
class Stage:
    """What a design chooses from. The verdicts of earlier rounds are in `judging.results`."""

    project: Project
    judges: list[Judge]
    lineups: dict[str, Lineups]  # By sampling, as they were when the run was planned.
    number: int  # Of the round, from 0.
    budget_left: float | None


# A design gives the pairs for each judge's id, or nothing once it is done. Its choice is stored,
# so it is asked once for each round, however many workers there are and however often they restart.
Design = Callable[[Stage], dict[int, Pairs]]


def full(stage: Stage) -> dict[int, Pairs]:
    return {} if stage.number else dict.fromkeys(judge.pk for judge in stage.judges)


DESIGNS: dict[str, Design] = {"full": full}


@dataclass(frozen=True)
class Scope:
    """What a run covers. `tasks` and `models` are ids, and None is all of them."""

    design: str = "full"
    tasks: Collection[int] | None = None
    models: Collection[int] | None = None
    first_tasks: int | None = None  # For a pilot.

    def __post_init__(self) -> None:
        if self.design not in DESIGNS:
            raise UserError(f"The design is one of {', '.join(DESIGNS)}, not {self.design!r}.")
        if self.first_tasks is not None and self.first_tasks < 1:
            raise UserError("A run needs at least one task.")


def _lineups(project: Project, sampling: str, scope: Scope) -> Lineups:
    found = lineups(project, sampling, tasks=scope.tasks, models=scope.models)
    tasks = set(sorted({lineup.task_id for lineup in found})[: scope.first_tasks])
    briefs = dict(project.tasks.exclude(brief=None).values_list("pk", "brief"))
    return [
        (briefs[lineup.task_id], sorted(clip.id for clip in lineup.clips.values()))
        for lineup in found
        if lineup.task_id in tasks and lineup.task_id in briefs
    ]


def run_spec(project: Project, judges: list[Judge], scope: Scope) -> dict[str, Any]:
    """Names the very clips and briefs, so what is imported during a run cannot add to its bill."""
    if not judges:
        raise UserError("Choose at least one judge.")
    if imported := next((judge for judge in judges if judge.is_imported), None):
        raise UserError(f"The judge {imported.name!r} was imported from a file, and cannot be run.")
    chosen = {sampling: _lineups(project, sampling, scope) for sampling in {str(j.sampling) for j in judges}}
    if not all(chosen.values()):
        raise UserError(f"There are no clips to judge in {project.name!r}. Import some first.")
    return {"design": scope.design, "judges": sorted({judge.pk for judge in judges}), "lineups": chosen}
