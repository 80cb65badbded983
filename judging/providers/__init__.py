"""Everything between a request and a model. No Django, no database and no retries.

async with connect(Endpoint.parse("openai:gpt-5.6")) as provider:
    reply = await provider.complete(Request((Text("Which is sharper?"), first, second)))
"""

from judging.providers.endpoint import Endpoint, Price
from judging.providers.errors import Fatal, NoProbabilities, ProviderError, RateLimited, Rejected, Retryable
from judging.providers.estimates import Estimator
from judging.providers.interface import Provider
from judging.providers.limits import check_request, limits_for
from judging.providers.messages import CachePoint, Image, Part, Reply, Request, Stop, Text, Usage, Video
from judging.providers.opening import connect, connect_batches

__all__ = [
    "CachePoint",
    "Endpoint",
    "Estimator",
    "Fatal",
    "Image",
    "NoProbabilities",
    "Part",
    "Price",
    "Provider",
    "ProviderError",
    "RateLimited",
    "Rejected",
    "Reply",
    "Request",
    "Retryable",
    "Stop",
    "Text",
    "Usage",
    "Video",
    "check_request",
    "connect",
    "connect_batches",
    "limits_for",
]
