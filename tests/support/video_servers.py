"""Stand-ins for OpenRouter's video API and fal's queue, on loopback. They speak the real wire formats.

with video_stand_in() as studio:
    monkeypatch.setenv("OPENROUTER_BASE_URL", studio.environment["OPENROUTER_BASE_URL"])

A clip's brightness tells its model's quality, and it begins and ends on the frames that were sent. Files
come from a second origin, which notes any key that reaches it.
"""

import asyncio
import base64
import io
import socket
import tempfile
import threading
import uuid
from collections import deque
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import uvicorn
from PIL import Image
from starlette.applications import Starlette
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from tests.support.catalog import DARKEST, SPAN, encode

KEYS = {"openrouter": "sk-or-v1-stand-in-key", "fal": "fal-stand-in:key"}
QUALITY = {"strong": 0.9, "middle": 0.5, "weak": 0.1}
LISTED = [
    {
        "id": "acme/strong",
        "supported_aspect_ratios": ["16:9", "9:16", "1:1"],
        "supported_resolutions": ["720p", "1080p"],
        "supported_durations": [4, 6, 8],
        "supported_frame_images": ["first_frame", "last_frame"],
        "required_input_modalities": ["text"],
        "pricing_skus": {"duration_seconds_with_audio": "0.40", "duration_seconds_without_audio": "0.20"},
    },
    {
        "id": "acme/weak",
        "supported_aspect_ratios": None,
        "supported_resolutions": ["480p"],
        "supported_durations": [-1, 5],
        "supported_frame_images": ["first_frame"],
        "required_input_modalities": ["text"],
        "pricing_skus": {"cents_per_video_output_second_480p": "4"},
    },
]
FAL_MODEL = """
[middle]
service = "fal"
price_per_second = 0.1
durations = ["5", "10"]
endpoints = { t2v = "acme/middle/v1/text", kft = "acme/middle/v1/image", flt = "acme/middle/v1/image" }
[middle.input]
prompt = "{prompt}"
duration = "{duration}"
image_url = "{first_frame}"
tail_image_url = "{last_frame}"
generate_audio = false
"""


@dataclass
class Job:
    model: str
    body: dict
    frames: list
    fault: str | None
    cost: float
    id: str = field(default_factory=lambda: f"gen-vid-1-{uuid.uuid4().hex[:20]}")


def film(job, number):
    pictures = np.full((6, 64, 96, 3), round(DARKEST + SPAN * QUALITY[job.model]), np.uint8)
    for bit in range(number.bit_length()):
        pictures[:, :8, bit * 8 : bit * 8 + 8] = 255 * (number >> bit & 1)
    for place, url in zip((0, -1), [] if job.fault == "ignore_frames" else job.frames, strict=False):
        picture = Image.open(io.BytesIO(base64.b64decode(url.removeprefix("data:image/jpeg;base64,"))))
        pictures[place] = picture.convert("RGB").resize((96, 64))
    with tempfile.TemporaryDirectory() as folder:
        return encode(Path(folder, "clip.mp4"), pictures, options={"preset": "ultrafast"}).read_bytes()


def error(status, message):
    return JSONResponse({"error": {"code": status, "message": message}}, status)


class Studio:
    """Faults: refuse, busy, broken_receipt, no_receipt (all on submitting), fail, garbage, ignore_frames."""

    def __init__(self):
        self.jobs = {}  # Those that were accepted, and so billed.
        self.faults = deque()  # For the next submissions, one each. None lets one through.
        self.poll_faults = deque()  # Statuses for the next polls.
        self.holding = False  # While true, no job finishes.
        self.file_keys = []
        self.url = self.files_url = ""

    @property
    def environment(self):
        return {
            "OPENROUTER_BASE_URL": f"{self.url}/api/v1",
            "OPENROUTER_API_KEY": KEYS["openrouter"],
            "VIDJURY_FAL_URL": f"{self.url}/queue",
            "FAL_KEY": KEYS["fal"],
        }

    async def _accept(self, request, model, frames, cost, receipt):
        fault = self.faults.popleft() if self.faults else None
        if fault in ("refuse", "busy"):
            return error(400, "The prompt was flagged.") if fault == "refuse" else error(429, "Slow down.")
        job = Job(model, await request.json(), frames, fault, cost)
        self.jobs[job.id] = job
        while fault == "no_receipt" and not await request.is_disconnected():
            await asyncio.sleep(0.05)
        return error(502, "Bad gateway") if fault == "broken_receipt" else receipt(job)

    async def models(self, request):
        return JSONResponse({"data": LISTED})

    async def submit(self, request):
        body = await request.json()
        listing = next(each for each in LISTED if each["id"] == body["model"])
        for name in ("aspect_ratio", "resolution", "duration"):
            if name in body and body[name] not in (listing[f"supported_{name}s"] or []):
                return error(400, f"Unsupported {name}")
        images = body.get("frame_images", [])
        if any(each["frame_type"] not in listing["supported_frame_images"] for each in images):
            return error(400, "Unsupported frame_type")
        frames, model = [each["image_url"]["url"] for each in images], body["model"].split("/")[1]
        cost = body["duration"] * {"strong": 0.2, "weak": 0.04}[model]
        return await self._accept(request, model, frames, cost, lambda job: self._report(job, "pending", 202))

    def _report(self, job, status, code=200, **more):
        address = f"{self.url}/api/v1/videos/{job.id}"
        return JSONResponse({"id": job.id, "polling_url": address, "status": status, **more}, code)

    async def poll(self, request, job):
        if self.holding:
            return self._report(job, "in_progress")
        if job.fault == "fail":
            return self._report(job, "failed", error="The provider's safety filter stopped it.")
        urls = [f"{self.url}/api/v1/videos/{job.id}/content?index=0"]
        return self._report(job, "completed", unsigned_urls=urls, usage={"cost": job.cost, "is_byok": False})

    async def content(self, request, job):
        return RedirectResponse(f"{self.files_url}/{job.id}.mp4", 302)

    async def fal_submit(self, request):
        body = await request.json()
        frames = [body[name] for name in ("image_url", "tail_image_url") if name in body]
        if body["duration"] not in ("5", "10") or bool(frames) != (request.path_params["mode"] == "image"):
            return JSONResponse({"detail": [{"loc": ["body"], "msg": "Invalid input"}]}, 422)

        def receipt(job):
            address = f"{self.url}/queue/acme/middle/requests/{job.id}"
            links = {"response_url": address, "status_url": f"{address}/status"}
            return JSONResponse({"request_id": job.id, "queue_position": 0, **links})

        return await self._accept(request, "middle", frames, int(body["duration"]) * 0.1, receipt)

    async def fal_status(self, request, job):
        if self.holding:
            return JSONResponse({"status": "IN_QUEUE", "queue_position": 0}, 202)
        return JSONResponse({"status": "COMPLETED", "logs": None, "metrics": {}})

    async def fal_result(self, request, job):
        if job.fault == "fail":
            detail = {
                "loc": ["body"],
                "msg": "The safety filter stopped it.",
                "type": "content_policy_violation",
            }
            return JSONResponse({"detail": [detail]}, 422)
        return JSONResponse({"video": {"url": f"{self.files_url}/{job.id}.mp4", "content_type": "video/mp4"}})

    async def file(self, request):
        self.file_keys.append(request.headers.get("authorization"))
        job = self.jobs[name := request.path_params["job"]]
        data = b"not a video" if job.fault == "garbage" else film(job, list(self.jobs).index(name))
        return Response(data, media_type="video/mp4")

    def _route(self, path, handler, method="GET"):
        expected = f"Key {KEYS['fal']}" if path.startswith("/queue") else f"Bearer {KEYS['openrouter']}"

        async def endpoint(request):
            if (given := request.headers.get("authorization")) != expected:
                return error(401, f"Unknown credentials: {given}")
            if "job" not in request.path_params:
                return await handler(request)
            if self.poll_faults:
                return error(self.poll_faults.popleft(), "Not now.")
            job = self.jobs.get(request.path_params["job"])
            return await handler(request, job) if job else error(404, "No such job.")

        return Route(path, endpoint, methods=[method])

    def routes(self):
        return [
            self._route("/api/v1/videos/models", self.models),
            self._route("/api/v1/videos", self.submit, "POST"),
            self._route("/api/v1/videos/{job}", self.poll),
            self._route("/api/v1/videos/{job}/content", self.content),
            self._route("/queue/acme/middle/v1/{mode}", self.fal_submit, "POST"),
            self._route("/queue/acme/middle/requests/{job}/status", self.fal_status),
            self._route("/queue/acme/middle/requests/{job}", self.fal_result),
        ]


@contextmanager
def _serving(routes):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = {"log_config": None, "lifespan": "off", "ws": "none", "timeout_graceful_shutdown": 1}
        server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes), **options))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def video_stand_in():
    studio = Studio()
    with ExitStack() as stack:
        studio.url = stack.enter_context(_serving(studio.routes()))
        studio.files_url = stack.enter_context(_serving([Route("/{job}.mp4", studio.file)]))
        yield studio
