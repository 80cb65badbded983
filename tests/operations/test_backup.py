import json
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.conf import settings

from accounts.models import Project
from annotation.studies import create_study
from catalog.models import Video
from catalog.storage import local_path, store
from reports.builds import make_zip
from reports.models import Build
from tests.operations.steps import Annotator, exported, leaderboard, open_study
from tests.support.catalog import fill_project
from tests.support.site import Site
from tests.support.studies import Voter


@pytest.fixture
def voted(transactional_db, project):
    fill_project(project, models=3, tasks=2)
    Voter(create_study(project, "main", min_watch=0)).finish()
    return project


def board(cli):
    return cli("leaderboard", "trial", "--study", "main", "--format", "json").json()


def test_restore_replaces_data_only_when_asked_and_backs_it_up_first(voted, cli, tmp_path):
    before = board(cli)
    cli("backup", tmp_path / "lab.zip")
    Project.objects.create(name="later")

    refused = cli("restore", tmp_path / "lab.zip")
    assert (refused.returncode, Project.objects.count()) == (1, 2)
    assert "--replace" in refused.stderr

    earlier = cli("restore", tmp_path / "lab.zip", "--replace").stderr.split()[-1].rstrip(".")
    assert (Project.objects.count(), board(cli)) == (1, before)
    cli("restore", earlier, "--replace")
    assert Project.objects.filter(name="later").exists()


def test_a_backup_never_overwrites_a_file(db, cli, tmp_path):
    (tmp_path / "lab.zip").write_text("precious")
    assert "never overwrites" in cli("backup", tmp_path / "lab.zip").stderr
    assert (tmp_path / "lab.zip").read_text() == "precious"


@pytest.mark.parametrize("damage", ["cut short", "clip altered", "not a backup"])
def test_a_damaged_backup_changes_nothing(voted, cli, tmp_path, damage):
    whole, damaged = tmp_path / "whole.zip", tmp_path / "damaged.zip"
    cli("backup", whole)
    Project.objects.create(name="later")
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(damaged, "w") as target:
        for name in source.namelist() if damage != "not a backup" else []:
            target.writestr(name, source.read(name) + b"!" * (damage == "clip altered" and "mp4" in name))
    if damage == "cut short":
        damaged.write_bytes(damaged.read_bytes()[:-100])
    assert "damaged.zip is not a whole VidJury backup" in cli("restore", damaged, "--replace").stderr
    assert Project.objects.count() == 2


def test_deleting_a_project_needs_its_name_and_can_be_undone(voted, cli, owner_client):
    before, path = board(cli), f"/projects/{voted.pk}/settings/delete/"
    assert owner_client.post(path, {"confirm": "yes"}).status_code == 400
    assert owner_client.post(path, {"confirm": "trial"}).status_code == 302
    assert not Project.objects.exists()
    cli("restore", max((settings.HOME / "backups").glob("*-deleting.zip")), "--replace")
    assert board(cli) == before


@pytest.mark.slow
def test_a_backup_made_during_voting_moves_to_postgresql_and_back(site, clips_folder, tmp_path, postgres_url):
    token = open_study(site, clips_folder)["token"]
    site.run("judge", "add", "pixels", "--model", "baseline:pixels")
    site.run("judge", "run", "lab", "--judge", "pixels")
    site.serve()
    with Annotator(site, token) as annotator, ThreadPoolExecutor() as pool:
        annotator.vote(5)
        backup = pool.submit(site.run, "backup", tmp_path / "sqlite.zip")
        while not backup.done():
            annotator.vote(1)
        backup.result()
        annotator.vote()
    assert "Stop it first" in site.run("restore", tmp_path / "sqlite.zip", "--replace", check=False).stderr

    with Site(tmp_path / "postgres", VIDJURY_DATABASE_URL=postgres_url) as moved:
        moved.run("restore", tmp_path / "sqlite.zip")
        moved.serve()
        with Annotator(moved, token) as annotator:
            assert annotator.vote() <= 18 - 5
        assert leaderboard(moved) == leaderboard(site)
        moved.run("backup", tmp_path / "postgres.zip")
    with Site(tmp_path / "back") as back:
        back.run("restore", tmp_path / "postgres.zip")
        assert exported(back) == exported(moved)
        judged = ("leaderboard", "lab", "--judge", "pixels")
        assert back.json(*judged) == site.json(*judged)


def test_an_upgrade_backs_up_before_it_migrates(site, tmp_path):
    """The sessions table stands in for whatever a later release adds."""
    site.run("judge", "add", "pixels", "--model", "baseline:pixels")
    with Site(site.home, [sys.executable, "-m", "django"], **site.environment) as admin:
        admin.run("migrate", "sessions", "zero", "--settings", "vidjury.settings")
    earlier = set((site.home / "backups").iterdir())
    site.run("judge", "add", "second", "--model", "baseline:pixels")
    [backup] = set((site.home / "backups").iterdir()) - earlier
    with Site(tmp_path / "restored") as restored:
        restored.run("restore", backup)
        listed = restored.run("judge", "list").stdout
    assert "pixels" in listed
    assert "second" not in listed


def test_a_missing_clip_is_named_and_the_rest_is_still_backed_up(voted, cli, tmp_path):
    video = Video.objects.earliest("pk")
    local_path(video.playable).rename(aside := tmp_path / "aside")
    try:
        ran = cli("backup", tmp_path / "lab.zip", "--format", "json")
    finally:
        aside.rename(Path(settings.MEDIA_ROOT, video.playable))
    assert (ran.returncode, json.loads(ran.stdout)["missing"]) == (1, [video.playable])
    assert "is incomplete" in ran.stderr
    assert video.playable in ran.stderr
    assert cli("restore", tmp_path / "lab.zip", "--replace").returncode == 0


def test_reports_lie_apart_from_clips_and_come_back_with_earlier_ones(voted, cli, api, tmp_path):
    make_zip(new := Build.objects.create(project=voted, options={}))
    new.refresh_from_db()
    assert new.file.startswith("reports/")
    old = Build.objects.create(project=voted, options={}, state="done", file=store(b"Among clips", ".zip"))

    def download(build):
        return api.get(f"/api/v1/projects/{voted.pk}/reports/{build.pk}/zip")

    before = [download(build).getvalue() for build in (old, new)]
    assert cli("backup", tmp_path / "lab.zip").returncode == 0
    for build in (old, new):
        local_path(build.file).unlink()
    assert "Build it again" in download(new).json()["detail"]
    without = cli("backup", tmp_path / "without.zip")
    assert (without.returncode, "Reports left out" in without.stderr) == (0, True)
    cli("restore", tmp_path / "lab.zip", "--replace")
    assert [download(build).getvalue() for build in (old, new)] == before
