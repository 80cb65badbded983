"""What the catalog takes out of every result."""

from dataclasses import dataclass

from accounts.models import Project
from catalog.names import merged_ids, model_names
from catalog.selection import excluded_ids


@dataclass(frozen=True)
class LeftOut:
    """Ids. A vote that touches any of them does not count."""

    tasks: set[int]
    models: set[int]
    clips: set[int]

    def covers(self, task: int, model: int, clip: int) -> bool:
        return task in self.tasks or model in self.models or clip in self.clips


def left_out_of(project: Project) -> LeftOut:
    tasks = set(project.tasks.filter(hidden=True).values_list("pk", flat=True))
    models = merged_ids(project).keys() - model_names(project, hidden=False).keys()
    return LeftOut(tasks, models, excluded_ids(project))
