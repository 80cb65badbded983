"""The Huey consumer, which runs the tasks in each app's `tasks` module."""

from django.utils.module_loading import autodiscover_modules
from huey.consumer import Consumer
from huey.contrib.djhuey import HUEY

from vidjury.running import running

THREADS = 6


class EmbeddedConsumer(Consumer):
    def _set_signal_handlers(self) -> None:
        """Stop signals belong to the web server."""


def _create(kind: type[Consumer]) -> Consumer:
    autodiscover_modules("tasks")
    return kind(HUEY, workers=THREADS, max_delay=0.5, shutdown_timeout=10)


def run_worker() -> None:
    with running():
        _create(Consumer).run()


def start_embedded_worker() -> None:
    _create(EmbeddedConsumer).start()
