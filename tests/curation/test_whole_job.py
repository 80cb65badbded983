import pytest

from tests.curation.helpers import SECRET, answer, draw_source, step_of
from tests.support.lmm_servers import stand_in
from tests.support.site import wait_until
from tests.support.video_servers import FAL_MODEL, video_stand_in

STRONG, WEAK = "openrouter:acme/strong", "openrouter:acme/weak"


def kill_when(site, command, condition):
    process = site.start(*command)
    wait_until(lambda: condition() or process.poll() is not None)
    assert process.poll() is None
    process.kill()
    process.wait()


@pytest.mark.slow
def test_from_a_theme_and_a_source_video_to_a_leaderboard_through_three_kills(site, tmp_path):
    with stand_in(decide=answer, latency=0.1) as lmm, video_stand_in() as studio:
        site.environment |= studio.environment
        (site.home / "generators.toml").write_text(FAL_MODEL)
        address = lmm.base_url("anthropic")
        site.run(
            "judge",
            "add",
            "j",
            "--model=anthropic:claude-haiku-4-5",
            "--base-url",
            address,
            "--sampling=best",
        )
        ask = ["bench", "--lmm", "j", "--yes"]

        write = ["curate", "write", *ask, "--theme", "Workshops", "--count", 12, "--concurrency", 2]
        kill_when(site, write, lambda: any(step_of(call) == "enrich" for call in lmm.calls))
        assert site.json(*write)["candidates"]["open"] == 6
        assert len(lmm.calls) - len({call.fingerprint for call in lmm.calls}) <= 2  # Those in flight.
        lmm.latency = 0

        video = draw_source(tmp_path / "press.mp4", 40, [(5, 12), (25, 31)])
        site.run("curate", "source", "bench", video, "--origin", "Our lab", "--licence", "CC0")
        assert site.json("curate", "mine", *ask)["candidates"]["open"] == 8
        site.run("curate", "solver", *ask, "--strong", STRONG, "--weak", WEAK)
        assert len(studio.jobs) == 14  # The weak solver takes no last frame.
        assert len(site.json("curate", "accept", "bench", "--all")["accepted"]) == 8

        # The first job's receipt never comes. A job is submitted only once the one before it is stored.
        generate = ["generate", "run", "bench", "--yes", "--concurrency", 1, "--model", STRONG]
        studio.faults.append("no_receipt")
        kill_when(site, generate, lambda: len(studio.jobs) == 15)
        studio.holding = True
        studio.poll_faults.append(500)
        kill_when(site, generate, lambda: not studio.poll_faults)
        assert len(studio.jobs) == 16
        studio.holding = False
        generate += ["--model", WEAK, "--model", "middle", "--concurrency", 8]
        (doubtful,) = site.json(*generate)["not_generated"]
        assert doubtful["unconfirmed"]
        site.run("generate", "attach", "bench", doubtful["id"], list(studio.jobs)[14])
        finished = site.json(*generate)
        assert (finished["not_generated"], finished["excluded"]) == ([], [])
        assert len(studio.jobs) == 14 + 3 * (8 + 8 + 7)
        assert not any(SECRET in str(job.body) for job in studio.jobs.values())

        assert site.json("curate", "best", *ask)["run"]["answered"] == 8 + 8 + 7
        site.run("judge", "run", "bench", "--judge", "j", "--yes")
        assert any(SECRET in call.text for call in lmm.calls if step_of(call) == "judge")
        board = site.json("leaderboard", "bench", "--judge", "j")
        assert [each["model"] for each in board["models"]] == ["strong", "middle", "weak"]
