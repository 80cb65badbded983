"""`local:MODEL_OR_FOLDER` behind the provider interface."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal
from judging.providers.limits import check_request
from judging.providers.messages import Reply, Request

if TYPE_CHECKING:
    from judging.providers.local.model import LocalModel

# A model answers one call at a time, in order of arrival, which keeps calls with one prefix together.
_thread = ThreadPoolExecutor(1)


class LocalProvider:
    def __init__(self, endpoint: Endpoint, model: "LocalModel") -> None:
        self._endpoint = endpoint
        self._model = model

    async def complete(self, request: Request) -> Reply:
        check_request(self._endpoint, request)
        return await asyncio.wrap_future(_thread.submit(self._model.answer, request, self._endpoint))

    def preview(self, request: Request) -> dict[str, Any]:
        return {
            "prompt": self._model.prompter.text(request),
            "images": [item.digest for item in request.media],
        }


async def open_local(endpoint: Endpoint) -> LocalProvider:
    return LocalProvider(endpoint, await asyncio.wrap_future(_thread.submit(_load, endpoint.model)))


@lru_cache(maxsize=1)  # The last model stays in memory, for the run that follows a test call.
def _load(name: str) -> "LocalModel":
    try:
        from judging.providers.local.model import LocalModel
    except ImportError as error:
        raise Fatal(f'A local judge needs the extra `local`: pip install ".[local]" ({error}).') from error
    try:
        return LocalModel.load(str(Path(name).expanduser()) if name.startswith("~") else name)
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        cause = " ".join(str(error).split())[:400]
        raise Fatal(f"Could not load {name} as an image-text model: {cause}") from error
