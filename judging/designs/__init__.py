"""Which pairs each judge is asked about, round by round."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from typing import Any

from accounts.errors import UserError
from accounts.models import Project
from catalog.aspects.finding import require_aspects, version_ids
from catalog.selection import lineups
from judging.designs.adaptive import adaptive
from judging.designs.anchors import anchors
from judging.designs.stage import Chosen, Design, Stage
from judging.models import Judge
from judging.questions import Lineups
from ranking.design.goal import Goal


def full(stage: Stage) -> Chosen:
    return Chosen({} if stage.earlier else dict.fromkeys(judge.pk for judge in stage.judges))


DESIGNS: dict[str, Design] = {"full": full, "anchors": anchors, "adaptive": adaptive}
MOST_ANCHORS = 10


@dataclass(frozen=True)
class Scope:
    """What a run covers. `tasks` and `models` are ids, and None is all of them."""

    design: str = "full"
    tasks: Collection[int] | None = None
    models: Collection[int] | None = None
    first_tasks: int | None = None  # For a pilot.
    anchors: int = 1  # From each tier.
    goal: Goal = field(default_factory=Goal)

    def __post_init__(self) -> None:
        if self.design not in DESIGNS:
            raise UserError(f"The design is one of {', '.join(DESIGNS)}, not {self.design!r}.")
        if self.first_tasks is not None and self.first_tasks < 1:
            raise UserError("A run needs at least one task.")
        if not 1 <= self.anchors <= MOST_ANCHORS:
            raise UserError(f"Take from 1 to {MOST_ANCHORS} anchors from each tier.")
        if self.anchors != 1 and self.design != "anchors":
            raise UserError("A number of anchors needs the design anchors.")
        if self.goal != Goal() and self.design != "adaptive":
            raise UserError("An aim and a precision need the design adaptive.")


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
    require_aspects(project, [key for judge in judges for key in judge.aspects])
    spec = {"design": scope.design, "judges": sorted({judge.pk for judge in judges}), "lineups": chosen}
    return spec | {"anchors": scope.anchors, "goal": asdict(scope.goal), "wordings": version_ids(project)}
