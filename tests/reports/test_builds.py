"""The report as a ZIP file, asked for on a page or through the API."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.storage import local_path, store
from reports.builds import recover
from reports.models import Build


def test_one_build_at_a_time_and_mistakes_are_refused_at_once(project, small, api):
    address = f"/api/v1/projects/{project.pk}/reports"
    assert "no votes" in api.post(address, {}).json()["detail"]
    small.study(limit=3)
    assert api.post(address, {"options": {"method": "best"}}).status_code == 400
    asked = api.post(address, {"options": {"study": "experts"}})
    assert (asked.status_code, asked.json()["state"]) == (202, "waiting")
    assert "being built" in api.post(address, {}).json()["detail"]
    assert api.get(f"{address}/{asked.json()['id']}/zip").status_code == 404


def test_a_build_whose_worker_died_fails_and_one_never_taken_is_retried(project):
    ages = [timezone.now() - timedelta(minutes=10), timezone.now()]
    dead, alive = (Build.objects.create(project=project, options={}, state="running", seen=at) for at in ages)
    waiting = Build.objects.create(project=project, options={})
    assert recover() == [waiting.pk]
    states = dict(Build.objects.values_list("pk", "state"))
    assert (states[dead.pk], states[alive.pk]) == ("failed", "running")


def test_the_file_goes_with_its_project(project, django_capture_on_commit_callbacks):
    path = local_path(name := store(b"a report", ".zip"))
    Build.objects.create(project=project, options={}, state="done", file=name)
    with django_capture_on_commit_callbacks(execute=True):
        project.delete()
    assert not path.exists()


@pytest.mark.slow
def test_a_researcher_builds_and_downloads_the_report(site, new_page, tmp_path):
    (votes := tmp_path / "votes.csv").write_text("task,model_a,model_b,winner\nt,a,b,model_a\nu,a,b,tie\n")
    site.run("import", "votes", "trial", votes, "--as", "experts")
    site.serve()
    page = new_page()
    page.goto(site.link)
    page.fill("[name=username]", "owner")
    for field in page.locator("[type=password]").all():
        field.fill("a long enough phrase")
    page.keyboard.press("Enter")
    for name in ("trial", "Results", "Report and publish"):
        page.get_by_role("link", name=name).first.click()
    page.get_by_role("button", name="Build the report").click()
    with page.expect_download(timeout=180_000) as download:
        page.get_by_role("link", name="Download report.zip").click(timeout=180_000)
    archive = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes()))
    site.run("report", "trial", "--out", tmp_path / "report")
    assert "report/index.html" in archive.namelist()
    assert all(archive.read(name) == (tmp_path / name).read_bytes() for name in archive.namelist())
