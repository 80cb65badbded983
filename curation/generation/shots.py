"""Clips to be made, as work for the ledger."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from accounts.errors import UserError
from catalog.clips import file_digest, open_model, prepare_video, save_clips
from catalog.models import Brief, Clip, Task, Video
from catalog.revision import changing
from curation.generation.configurations import Configuration, seconds
from curation.generation.generator import Commission, Generator
from curation.generation.hosted import JOB_ID, UNCONFIRMED
from curation.models import Candidate, Generation, Standing
from curation.references import binding_frames
from judging.ledger.keys import encode, key_of
from judging.ledger.work import Answer, Job, Send, Settled, Ticket, Work
from judging.models import Attempt, Call, CallState, Result
from judging.providers import Fatal, Rejected, Reply, Stop, Usage

VIDEO_FIELDS = [field.name for field in Video._meta.fields if not field.primary_key]


@dataclass(frozen=True)
class Shot:
    owner: Task | Candidate
    generator: Generator
    commission: Commission
    sample: int

    @property
    def is_possible(self) -> bool:
        return self.commission.type in self.generator.types

    @cached_property
    def key(self) -> str:
        return key_of(
            encode([self.generator.identity(self.commission), asdict(self.commission), self.sample])
        )

    def job(self) -> Job:
        return Job(self.key, self, self.generator.cost(self.commission))


def shot_of(
    owner: Task | Candidate,
    brief: Brief | Candidate,
    generator: Generator,
    wanted: Configuration,
    sample: int,
) -> Shot:
    """The frames decide the type, so no generator is sent one that it would ignore."""
    frames = binding_frames(owner.type, brief)
    first, last = frames.get("first_frame", ""), frames.get("last_frame", "")
    kind = "flt" if last else "kft" if first else "t2v"
    if owner.type not in ("t2v", kind) or (last and not first):
        kind = "without its frames"
    seed = int(key_of(encode([brief.prompt, sample]))[:7], 16)
    configuration = generator.choices.nearest(wanted)
    commission = Commission(kind, brief.prompt, first, last, configuration, seed)
    return Shot(owner, generator, commission, sample)


def _request(resubmit: bool, job: Job) -> tuple[Shot, str]:
    """The shot, and why it must not be submitted. A call is lost if its process died with no job id."""
    shot: Shot = job.subject
    latest = Attempt.objects.filter(call=job.key).order_by("pk").last() if shot.generator.is_paid else None
    if latest and latest.result == Result.LOST:
        return shot, f"{UNCONFIRMED} The process ended while the job was being submitted."
    return shot, latest.text if latest and latest.text.startswith(UNCONFIRMED) and not resubmit else ""


async def _send(request: tuple[Shot, str], ticket: Ticket) -> Reply:
    shot, doubt = request
    if doubt and not ticket.handle:
        raise Rejected(doubt)
    try:
        with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
            cost = await shot.generator.make(shot.commission, ticket, path := Path(folder, "clip.mp4"))
            cost = shot.generator.cost(shot.commission) if cost is None else cost
            reply = partial(Reply, raw=ticket.handle, stop=Stop.END, usage=Usage(), cost=cost)
            try:
                video = await asyncio.to_thread(lambda: prepare_video(path, file_digest(path)))
            except UserError as error:
                raise Rejected(f"The clip cannot be used. {error}", reply=reply("")) from None
    except OSError as error:  # Such as a full disk. The run stops, and the job's id is kept.
        raise Fatal(f"The clip could not be stored: {error}") from None
    return reply(json.dumps({name: getattr(video, name) for name in VIDEO_FIELDS}))


@asynccontextmanager
async def _connect() -> AsyncIterator[Send]:
    yield _send


def _read(job: Job, answer: Answer) -> dict[str, object]:
    return dict(json.loads(answer.text))


def _file(task: Task, shot: Shot, video: Video) -> None:
    model = open_model(task.project, shot.generator.name)
    made = shot.commission.configuration
    source = f"generated as {made.aspect_ratio}, {made.resolution}, {seconds(made.duration):g} s"
    with changing(task.project_id):
        if not task.clips.filter(model=model, sample=shot.sample, replaced=False).exists():
            clip = Clip(task=task, model=model, sample=shot.sample, video=video, source=source)
            save_clips(task.project_id, [clip])


def _store(answers: list[Settled]) -> None:
    for job, fields, failure, _ in answers:
        shot: Shot = job.subject
        owner = shot.owner
        if not type(owner).objects.filter(pk=owner.pk).exists():
            continue  # Deleted meanwhile. The ledger keeps the clip.
        video = fields and Video.objects.get_or_create(digest=fields["digest"], defaults=fields)[0]
        if video and isinstance(owner, Task):
            _file(owner, shot, video)
        made = {"key": shot.key, "settings": asdict(shot.commission.configuration), "video": video}
        made |= {"failure": failure, "unconfirmed": failure.startswith(UNCONFIRMED)}
        place: dict[str, Any] = {"task" if isinstance(owner, Task) else "candidate": owner}
        place |= {"project_id": owner.project_id, "generator": shot.generator.name, "sample": shot.sample}
        Generation.objects.filter(**place).exclude(key=shot.key).delete()  # With the score of another clip.
        Generation.objects.update_or_create(made, **place)


def shooting_works(jobs: Sequence[Job], resubmit: bool) -> list[Work]:
    services: dict[str, list[Job]] = {}
    for job in jobs:
        services.setdefault(job.subject.generator.service, []).append(job)
    return [
        Work(
            service,
            own,
            partial(_request, resubmit),
            _read,
            _store,
            _connect,
            concurrency=min(filter(None, (job.subject.generator.concurrency for job in own)), default=None),
        )
        for service, own in services.items()
    ]


def attach(generation: Generation, job: str) -> None:
    """Takes the id that the user found on the service's dashboard. The next run fetches that job."""
    if not JOB_ID.fullmatch(job := job.strip()):
        raise UserError("A job's id consists of letters, digits, dots and dashes.")
    with transaction.atomic():
        doubtful = Call.objects.filter(
            key=generation.key, state=CallState.FAILED, text__startswith=UNCONFIRMED
        )
        if not doubtful.update(state=CallState.WAITING, handle=job, text=""):
            raise UserError("Only a job whose submission is unconfirmed can be given an id.")
        Generation.objects.filter(key=generation.key).update(
            unconfirmed=False, failure=f"Job {job} will be fetched by the next run."
        )
        Candidate.objects.filter(trials__key=generation.key, standing=Standing.FAILED).update(
            standing=Standing.OPEN
        )
