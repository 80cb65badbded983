"""The ASGI application, for running under a server of your own: `uvicorn vidjury.asgi:application`."""

from vidjury.handler import Handler
from vidjury.startup import set_up_django

set_up_django()
application = Handler()
