"""A call's key: a digest of everything that can change its answer."""

import hashlib
import json
from collections.abc import Iterable

from judging.providers import Endpoint, Part, Request


def key_of(*pieces: bytes) -> str:
    return hashlib.sha256(b"".join(pieces)).hexdigest()[:32]


def encode(value: object) -> bytes:
    return json.dumps(value, sort_keys=True).encode()


def encode_parts(parts: Iterable[Part]) -> bytes:
    """Encodings join as the parts do, so a clip's is made once for all the calls that show it."""
    return b"".join(map(encode, Request(tuple(parts)).identity()["parts"]))


def key_opening(endpoint: Endpoint, request: Request, sample: int = 0) -> bytes:
    """Followed by the encodings of further parts, this gives the key of the longer request."""
    settings = request.identity() | {"parts": None}
    return encode([endpoint.identity(), settings, sample]) + encode_parts(request.parts)


def call_key(endpoint: Endpoint, request: Request, sample: int = 0) -> str:
    """Another `sample` asks the same question afresh."""
    return key_of(key_opening(endpoint, request, sample))
