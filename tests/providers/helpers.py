import asyncio
import hashlib
import io
from dataclasses import replace

import numpy as np
import PIL.Image
import PIL.ImageFilter

from judging.providers import CachePoint, Image, Request, Text, connect, connect_batches


def picture(image, video=0):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=90)
    data = buffer.getvalue()
    return Image(hashlib.sha256(data).hexdigest(), *image.size, lambda: data, video=video)


def frames(video, *, blur=0.0, flicker=0, step=3, count=4, size=(160, 96), seed=0):
    """A chequered scene that pans `step` pixels a frame."""
    width, height = size
    cells = np.random.default_rng(seed).integers(60, 200, (height // 8 + 1, width // 8 + count * 2))
    scene = np.kron(cells, np.ones((8, 8)))
    pictures = []
    for index in range(count):
        pixels = scene[:height, index * step : index * step + width] + flicker * (-1) ** index
        image = PIL.Image.fromarray(pixels.astype(np.uint8)).convert("RGB")
        pictures.append(picture(image.filter(PIL.ImageFilter.GaussianBlur(blur)), video))
    return pictures


def pair(first=None, second=None, *, instructions="Compare the clips.", **options):
    """By default the first video is the sharper one."""
    parts = (
        *(Text(instructions), CachePoint()),
        *(Text("First video:"), *(first or frames(1)), CachePoint()),
        *(Text("Second video:"), *(second or frames(2, blur=2)), Text("Answer in one word.")),
    )
    return Request(parts, system="You judge videos.", **options)


def ask_all(endpoint, requests, **options):
    async def run():
        async with connect(endpoint, **options) as provider:
            return [await provider.complete(request) for request in requests]

    return asyncio.run(run())


def ask(endpoint, request=None, **options):
    return ask_all(endpoint, [request or pair()], **options)[0]


def with_batches(endpoint, work):
    """Each use is a new connection, as after a restart."""

    async def run():
        async with connect_batches(endpoint) as batches:
            return await work(batches)

    return asyncio.run(run())


def submit(endpoint, requests, label="label"):
    async def work(batches):
        return await batches.submit(label, await batches.pack(requests.items()))

    return with_batches(endpoint, work)


def unmarked(request):
    return replace(request, parts=tuple(part for part in request.parts if part != CachePoint()))
