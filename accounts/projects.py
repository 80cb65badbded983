from django.db import transaction

from accounts.deletion import confirm_deletion
from accounts.errors import UserError
from accounts.models import Membership, Project, Role, User
from accounts.names import clean_name


def open_project(name: str) -> Project:
    """The project that a command names, made if it is new."""
    return Project.objects.get_or_create(name=clean_name(name, "project"))[0]


def _free_name(name: str, project: Project | None = None) -> str:
    name = clean_name(name, "project")
    if Project.objects.filter(name=name).exclude(pk=project.pk if project else 0).exists():
        raise UserError(f"There is already a project called {name!r}.")
    return name


@transaction.atomic
def create_project(name: str, owner: User) -> Project:
    project = Project.objects.create(name=_free_name(name))
    project.memberships.create(user=owner, role=Role.OWNER)
    return project


@transaction.atomic
def rename_project(project: Project, name: str) -> None:
    project.name = _free_name(name, project)
    project.save(update_fields=["name"])


def hide_project(project: Project, hidden: bool) -> None:
    project.hidden = hidden
    project.save(update_fields=["hidden"])


def delete_project(project: Project, typed_name: str) -> None:
    confirm_deletion(project.name, typed_name)
    project.delete()


@transaction.atomic
def set_role(membership: Membership, role: Role | None) -> None:
    """Changes a member's role, or with None removes the member."""
    other_owners = membership.project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk)
    if membership.role == Role.OWNER and role is not Role.OWNER and not other_owners.exists():
        raise UserError("A project needs an owner. Make someone else an owner first.")
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save(update_fields=["role"])
