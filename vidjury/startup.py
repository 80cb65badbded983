"""What every command that uses the data folder does first."""

import gc
import os

from accounts.errors import UserError


def set_up_django() -> None:
    import django
    from django.apps import apps
    from django.core.exceptions import ImproperlyConfigured

    if apps.ready:
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "vidjury.settings"
    gc.disable()  # What start-up makes lasts, so looking for garbage in it is wasted, now and later.
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise UserError(str(error)) from error
    finally:
        gc.freeze()
        gc.enable()


def start() -> None:
    """Makes the data folder and its secret, and brings the database up to date."""
    set_up_django()

    from vidjury.upgrade import migrate

    migrate()
