"""The event loop on which calls are made. It has its own thread, and never touches the database."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, TypeVar

MOST_HELPERS = 8
T = TypeVar("T")


class Network:
    def __init__(self) -> None:
        self.woken = threading.Event()  # Set whenever something that was started ends.
        self.helpers = ThreadPoolExecutor(min(MOST_HELPERS, os.cpu_count() or 1))
        self._connections = AsyncExitStack()
        started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(started)), daemon=True)
        self._thread.start()
        self._loop, self._closing = started.result()

    async def _serve(self, started: Future) -> None:
        closing = asyncio.Event()
        started.set_result((asyncio.get_running_loop(), closing))
        async with self._connections:
            await closing.wait()

    def start(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        future.add_done_callback(lambda _: self.woken.set())
        return future

    def open(self, connect: Callable[[], AbstractAsyncContextManager[T]]) -> Future[T]:
        """The connection lasts until `close`."""
        return self.start(self._connections.enter_async_context(connect()))

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self.helpers.shutdown(cancel_futures=True)
