from django.db.models import Q, QuerySet

from accounts.errors import UserError
from accounts.models import Project
from catalog.files.names import name_key
from judging.models import Judge


def judges_of(project: Project | None) -> QuerySet[Judge]:
    """The server's judges, and those imported into this project."""
    return Judge.objects.filter(Q(project=None) | Q(project=project)).order_by("name")


def judge_named(project: Project | None, name: str) -> Judge | None:
    return next((judge for judge in judges_of(project) if name_key(judge.name) == name_key(name)), None)


def find_judge(project: Project | None, name: str) -> Judge:
    if judge := judge_named(project, name):
        return judge
    known = ", ".join(judges_of(project).values_list("name", flat=True))
    advice = f"The judges are: {known}." if known else "Add one with `vidjury judge add`."
    raise UserError(f"There is no judge named {name!r}. {advice}")
