import errno
import json
import threading
import zipfile
from unittest.mock import Mock

import pytest

from accounts.errors import UserError
from catalog.briefs import save_task
from catalog.models import Clip
from catalog.pictures import store_picture
from curation.funnel import failed_generations
from curation.generation import shots
from curation.runs import start
from judging.ledger.runs import Terms
from judging.ledger.session import drive
from judging.models import Attempt, Call
from tests.curation.helpers import SECRET, plan_for, run
from tests.support.catalog import draw_video, picture_bytes
from tests.support.video_servers import KEYS

STRONG, WEAK = "openrouter:acme/strong", "openrouter:acme/weak"
SERVICES = pytest.mark.parametrize("model", [STRONG, "middle"])


@pytest.fixture
def kite(project):
    return save_task(project, "kite", prompt="A kite", rubric=SECRET, tags={"answer": SECRET})


def generate(project, *models, terms=None, **options):
    return run(project, "generate", terms, models=list(models), **{"samples": 1} | options)


@pytest.fixture
def three_kinds(project, kite):
    first, last = (store_picture(picture_bytes(quality, (90, 160))) for quality in (0.3, 0.7))
    save_task(project, "key", prompt="It melts", rubric=SECRET, type="kft", first_frame=first)
    save_task(project, "ends", prompt="It turns", type="flt", first_frame=first, last_frame=last)
    save_task(project, "unframed", prompt="It burns", type="kft")


def test_each_model_gets_what_it_can_do_in_its_nearest_configuration(project, studio, three_kinds):
    shapes = {"aspect_ratios": ["4:3"], "resolutions": ["1080p"], "durations": [9], "samples": 2}
    plan = plan_for(project, "generate", models=[STRONG, WEAK, "middle"], **shapes)
    assert "Tasks that weak cannot do (flt), and is not given: 1." in plan.notes
    finished = generate(project, STRONG, WEAK, "middle", **shapes)
    assert plan.calls == len(studio.jobs) == Clip.objects.count() == 16
    assert finished.spent == pytest.approx(plan.cost) == sum(job.cost for job in studio.jobs.values())
    sent = {
        (job.model, len(job.frames), *map(job.body.get, ("aspect_ratio", "resolution", "duration")))
        for job in studio.jobs.values()
    }
    assert sent == {
        *(("strong", n, "9:16" if n else "16:9", "1080p", 8) for n in range(3)),
        *(("weak", n, None, "480p", 5) for n in range(2)),
        *(("middle", n, None, None, "10") for n in range(3)),
    }
    bodies = [job.body for job in studio.jobs.values()]
    assert all(body["generate_audio"] is False for body in bodies)
    assert SECRET not in json.dumps(bodies)
    assert studio.file_keys == [None] * 16
    assert not Clip.objects.filter(exclusions__isnull=False)
    generate(project, STRONG, WEAK, "middle", **shapes)
    assert len(studio.jobs) == 16


def test_a_later_model_gets_the_configuration_that_was_drawn(project, studio, kite):
    generate(project, STRONG, durations=[8])
    generate(project, "middle", durations=[5])
    assert [job.body["duration"] for job in studio.jobs.values()] == [8, "10"]


@SERVICES
def test_a_bad_job_costs_only_its_clip(project, studio, kite, model):
    studio.faults.extend(["refuse", "fail", "garbage", "busy"])
    finished = generate(project, model, samples=4, terms=Terms(concurrency=1))
    assert (finished.state, Clip.objects.get().sample) == ("finished", 3)
    reasons = [each.failure for each in failed_generations(project)]
    for reason, expected in zip(reasons, ["flagged", "safety filter", "not a video"], strict=True):
        assert expected in reason
    assert finished.spent == pytest.approx(2 * next(iter(studio.jobs.values())).cost)
    generate(project, model, samples=4, terms=Terms(retry_failed=True))
    assert (Clip.objects.count(), failed_generations(project).count()) == (4, 0)


@SERVICES
def test_a_submitted_job_outlives_a_stop_failed_polls_and_a_full_disk(
    project, studio, kite, model, monkeypatch
):
    studio.holding, stop = True, threading.Event()
    started = start(plan_for(project, "generate", models=[model], samples=1))
    drive(started, stop, lambda _: Call.objects.exclude(handle="").exists() and stop.set())
    studio.holding = False
    studio.poll_faults.extend([500, 429, 502, 500, 500, 400])
    with monkeypatch.context() as patch:
        patch.setattr(shots, "prepare_video", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
        assert generate(project, model).state == "stopped"
    finished = generate(project, model)
    (job,) = studio.jobs.values()
    assert (finished.state, Clip.objects.count(), finished.spent) == ("finished", 1, pytest.approx(job.cost))


@SERVICES
def test_a_job_with_no_receipt_is_sent_again_only_on_the_users_word(project, studio, kite, model, cli):
    studio.faults.extend(["broken_receipt"] * 2)
    generate(project, model, samples=2)
    for _ in range(2):
        generate(project, model, samples=2, terms=Terms(retry_failed=True))
    first, second = failed_generations(project)
    assert (len(studio.jobs), first.unconfirmed, second.unconfirmed) == (2, True, True)
    assert cli("generate", "attach", "trial", first.pk, "../models").returncode == 1
    assert cli("generate", "attach", "trial", first.pk, next(iter(studio.jobs))).returncode == 0
    generate(project, model, samples=2)
    assert (len(studio.jobs), Clip.objects.count()) == (2, 1)
    generate(project, model, samples=2, resubmit=True)
    assert (len(studio.jobs), Clip.objects.count()) == (3, 2)


def test_the_budget_holds(project, studio, kite):
    stopped = generate(project, "middle", samples=5, durations=[5], terms=Terms(budget=1.2))
    assert (stopped.state, stopped.spent, len(studio.jobs)) == ("out_of_budget", 1.0, 2)


def test_a_wrong_key_stops_the_run_and_is_not_stored(project, studio, kite, monkeypatch):
    monkeypatch.setenv("FAL_KEY", wrong := f"not-{KEYS['fal']}")
    stopped = generate(project, "middle")
    assert (stopped.state, "refused the key" in stopped.message) == ("stopped", True)
    assert wrong not in str([stopped.message, stopped.spec, *Attempt.objects.values()])


def test_an_unknown_model_is_named_with_those_there_are(project, studio, kite):
    with pytest.raises(UserError, match="It has acme/strong, acme/weak"):
        generate(project, "openrouter:acme/none")


def test_the_work_list_holds_no_secret_and_its_clips_come_back(project, three_kinds, cli, tmp_path):
    cli("generate", "export", "trial", path := tmp_path / "work.zip")
    with zipfile.ZipFile(path) as archive:
        assert not any(SECRET.encode() in archive.read(name) for name in archive.namelist())
        rows = {row["task"]: row for row in map(json.loads, archive.read("work.jsonl").splitlines())}
        assert archive.read(rows["ends"]["last_frame"]).startswith(b"\x89PNG")
    assert (rows["kite"]["prompt"], rows["key"]["aspect_ratio"]) == ("A kite", "9:16")
    for task in rows:
        for sample in range(2):
            draw_video(tmp_path / "clips" / "ours" / task / f"{sample}.mp4", variant=sample)
    assert cli("import", "clips", "trial", tmp_path / "clips").returncode == 0
    assert set(Clip.objects.values_list("model__name", "task__name", "sample")) == {
        ("ours", task, sample) for task in rows for sample in range(2)
    }
    assert "exists already" in cli("generate", "export", "trial", path).stderr
