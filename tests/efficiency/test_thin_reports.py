"""What pages and reports say of votes and verdicts that were chosen adaptively."""

import pytest

from judging.designs import Scope
from reports.data import ProjectData
from reports.folder.editions import Editions
from reports.items import ITEMS
from reports.options import Options
from tests.judging.helpers import by_quality, judge_at, run
from tests.support.catalog import fill_project
from tests.support.lmm_servers import stand_in
from tests.support.studies import Voter


@pytest.fixture
def study(make_study):
    study = make_study(models=4, tasks=5, vote_budget=24)
    Voter(study, "expert-1").finish()
    return study


def test_a_report_by_pairs_keeps_the_leaderboard_that_cannot_have_them(study, project):
    editions = Editions()
    (board,) = editions.add(ProjectData(project), ITEMS["leaderboard"], Options(bootstrap="pairs"))
    assert len(board.document.data["models"]) == 4
    assert list(editions.missing) == ["Intervals by pairs (main)"]


def test_the_page_offers_the_pair_bootstrap_only_where_it_works(study, project, owner_client):
    page = f"/projects/{project.pk}/results/"
    assert "Intervals by" not in owner_client.get(page).text
    assert "Intervals by" in owner_client.get(f"{page}?method=flat").text
    assert "Use the default intervals" in owner_client.get(f"{page}?bootstrap=pairs").text


def test_the_methods_tell_how_the_pairs_were_chosen_and_fitted(project, cli):
    fill_project(project, 6, 5, distinct=True)
    with stand_in(decide=by_quality) as server:
        judge = judge_at(server, price_input=1, price_output=1)
        run(project, judge, scope=Scope("adaptive"), budget=0.1)

    def said(*options):
        text = " ".join(cli("results", "methods", "trial", *options).stdout.split())
        return [words in text for words in ("chosen in rounds", "expectation propagation", "is weighted by")]

    assert said() == [True, True, False]
    assert said("--method", "flat") == [True, False, True]
