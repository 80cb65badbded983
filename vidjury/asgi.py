"""The ASGI application, for running under a server of your own: `uvicorn vidjury.asgi:application`."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.utils.module_loading import import_string

from accounts.errors import UserError
from vidjury.startup import set_up_django


def _check_database() -> None:
    from vidjury.upgrade import refuse_newer_database

    try:
        refuse_newer_database()
    except UserError as error:
        raise SystemExit(f"Error: {error}") from None
    finally:
        connection.close()


set_up_django()
with ThreadPoolExecutor(1) as apart:  # A server may import this in its event loop, where Django bars queries.
    apart.submit(_check_database).result()
application = import_string("vidjury.handler.Handler")()  # It imports models, so only now.
