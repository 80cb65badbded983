import pytest
from django.urls import reverse

from catalog.files.votes import read_votes
from judging.imported import store_imported
from judging.models import Run, Score
from tests.judging.helpers import judge_at, run
from tests.support.catalog import fill_project


def test_a_plan_that_has_changed_is_shown_again_and_not_started(owner_client, project, server):
    fill_project(project, models=3, tasks=1)
    url, choices = reverse("judging:plan", args=[project.pk]), {"judge": judge_at(server).pk}
    assert "Start 6 calls" in owner_client.post(url, choices).text
    fill_project(project, models=3, tasks=1)
    assert "The plan has changed" in owner_client.post(url, choices | {"calls": 6}).text
    assert not Run.objects.exists()


def test_a_researchers_form_cannot_carry_an_address(owner_client, project, server):
    fields = {"name": "mine", "model": "openai:gpt-4o", "mode": "rubric", "frames": 8, "sampling": "seeded"}
    fields |= {"reasoning": "lowest", "base_url": server.base_url()}
    page = owner_client.post(reverse("judging:new-judge", args=[project.pk]), fields, follow=True)
    assert page.context["judge"].base_url == ""


def test_imported_scoring_and_one_sided_judges_are_shown(owner_client, project, server):
    fill_project(project, models=4, tasks=1)
    votes = read_votes([{"model_a": "a", "model_b": "b", "winner": "tie"}])
    imported, _ = store_imported(project, "<b>old</b>", votes, source="old.csv")
    server.decide = lambda call: "better" if len(call.images) == 4 else "0"
    run(project, judge_at(server), scorer := judge_at(server, "scorer", mode="absolute"))
    listing = owner_client.get(reverse("judging:judges", args=[project.pk])).text
    assert "&lt;b&gt;old" in listing
    assert "picked the first video in both orders on 100% of 6 pairs" in listing
    assert "old.csv" in owner_client.get(reverse("judging:judge", args=[project.pk, imported.pk])).text
    assert (
        "Score 0" in owner_client.get(reverse("judging:calls", args=[project.pk]), {"judge": scorer.pk}).text
    )
    call = reverse("judging:call", args=[project.pk, "scores", Score.objects.first().pk])
    assert "What score" in owner_client.get(call).text


@pytest.mark.slow
def test_from_an_empty_page_to_the_frames_of_one_call(owner_page, owner, project, server):
    fill_project(project, models=3, tasks=2, type="kft")
    owner.is_superuser = True
    owner.save()
    page = owner_page
    page.goto(reverse("judging:judges", args=[project.pk]))
    page.get_by_role("link", name="Add an LMM").click()
    for label, text in {"Name": "gpt", "Model": "openai:gpt-4o", "Base URL": server.base_url()}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Add the judge").click()
    page.get_by_role("button", name="Test with one call").click()
    page.get_by_text("The judge answers").wait_for()
    page.get_by_role("link", name="Plan a run").click()
    page.get_by_label("Budget, $").fill("0.04")
    page.keyboard.press("Tab")
    page.get_by_text("The run stops at $0.04").wait_for()
    page.get_by_role("button", name="Start 11 calls").click()
    page.get_by_text("Stopped at its budget").wait_for()
    page.get_by_label("Budget, $").fill("5")
    page.get_by_role("button", name="Resume").click()
    page.get_by_role("link", name="12", exact=True).click()
    page.get_by_role("link", name="task-001").first.click()
    page.wait_for_load_state()
    assert page.locator(".strip img").evaluate_all("all => all.map(each => each.naturalWidth)") == [96] * 17
    assert len(server.calls) == 12
