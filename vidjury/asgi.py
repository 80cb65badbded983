"""The ASGI application, for running under a server of your own: `uvicorn vidjury.asgi:application`."""

from django.utils.module_loading import import_string

from vidjury.startup import set_up_django

set_up_django()
application = import_string("vidjury.handler.Handler")()  # It imports models, so only now.
