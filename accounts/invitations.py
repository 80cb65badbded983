"""Links that make the server's owner, bring a researcher into a project, or sign a user in."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.errors import UserError
from accounts.models import Invitation, Project, Role, User
from accounts.tokens import digest_of, new_secret

INVITATION_LIFE = timedelta(days=7)
SIGN_IN_LIFE = timedelta(hours=1)
SPENT = "This link has been used, has expired or was revoked. Ask for a new one."


def _create(life: timedelta, **fields: object) -> str:
    secret = new_secret()
    Invitation.objects.filter(expires__lt=timezone.now()).delete()
    Invitation.objects.create(digest=digest_of(secret), expires=timezone.now() + life, **fields)
    return reverse("accounts:invitation", args=[secret])


def server_owner() -> User | None:
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()


def invite_server_owner() -> str:
    Invitation.objects.filter(user=None, project=None).delete()
    return _create(INVITATION_LIFE)


def invite_member(project: Project, role: Role) -> str:
    return _create(INVITATION_LIFE, project=project, role=role)


def invite_to_sign_in(user: User) -> str:
    return _create(SIGN_IN_LIFE, user=user)


def find_invitation(secret: str) -> Invitation | None:
    invitation = Invitation.objects.filter(digest=digest_of(secret), expires__gt=timezone.now()).first()
    if invitation and not invitation.user and not invitation.project and server_owner():
        return None
    return invitation


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Saves the user, who may be new, with what the invitation grants."""
    # Of two people who open one link together, only one deletes its row.
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise UserError(SPENT)
    user.is_superuser |= invitation.project is None
    user.save()
    if invitation.project:
        member, _ = invitation.project.memberships.get_or_create(
            user=user, defaults={"role": invitation.role}
        )
        if invitation.role == Role.OWNER:
            member.role = Role.OWNER
            member.save()
