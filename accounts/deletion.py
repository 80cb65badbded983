from django.dispatch import Signal

from accounts.errors import UserError

# Backups span every app, so they are made by a receiver further up.
deleting = Signal()


def confirm_deletion(name: str, typed_name: str) -> None:
    """Call outside any transaction, before deleting what may have votes or paid replies."""
    if typed_name.strip() != name:
        raise UserError(f"Nothing was deleted. To confirm, type the name exactly: {name}")
    deleting.send(sender=None)
