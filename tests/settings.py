"""The product's settings, in a data folder that lasts for one test process."""

import atexit
import os
import shutil
import tempfile

os.environ["VIDJURY_HOME"] = tempfile.mkdtemp(prefix="vidjury-tests-")
atexit.register(shutil.rmtree, os.environ["VIDJURY_HOME"], ignore_errors=True)
# Playwright keeps an event loop in the main thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from vidjury.settings import *  # noqa: F403
from vidjury.settings import DATABASE_URL, DATABASES, HOME

DATABASES["default"]["TEST"] = {
    "NAME": f"vidjury_tests_{os.getpid()}" if DATABASE_URL else str(HOME / "tests.sqlite3")
}
HUEY = {"name": "tests", "huey_class": "huey.MemoryHuey", "immediate": True, "results": False}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
