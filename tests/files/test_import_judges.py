import pytest

from catalog.clips import set_excluded
from catalog.editing import rename
from catalog.revision import changing
from judging.finding import find_judge
from judging.models import Judge
from judging.results import judge_scores, judge_verdicts
from tests.files.helpers import add_clip

VERDICTS = "task,model_a,model_b,winner,judge\nt,x,y,better,j1\nt,y,x,worse,j1\n"
SECOND_JUDGE = "t,x,y,similar,j2\nt,y,x,similar,j2\n"


def test_verdicts_make_one_judge_once(import_text, project):
    assert import_text("verdicts", VERDICTS, "--both-orders").json()["names"] == ["outside"]
    assert not import_text("verdicts", VERDICTS, "--both-orders").json()["created"]
    judge = Judge.objects.get(both_orders=True)
    assert judge_verdicts(project, judge)["winner"].to_list() == ["model_a", "model_b"]
    assert sorted(project.video_models.values_list("name", flat=True)) == ["x", "y"]


def test_several_judges_in_a_file_stay_apart(import_text, project):
    assert import_text("verdicts", VERDICTS + SECOND_JUDGE).json()["names"] == ["outside/j1", "outside/j2"]
    assert judge_verdicts(project, find_judge(project, "outside/j2"))["winner"].to_list() == ["tie", "tie"]


def test_a_taken_name_keeps_out_the_files_other_judges_too(import_text):
    import_text("verdicts", VERDICTS, name="outside/j2")
    assert "already a judge named" in import_text("verdicts", VERDICTS + SECOND_JUDGE).stderr
    assert Judge.objects.get().name == "outside/j2"


def test_the_both_orders_flag_is_checked_against_the_rows(import_text):
    assert (
        "no pair in both orders"
        in import_text("verdicts", "model_a,model_b,winner\nx,y,a", "--both-orders").stderr
    )


@pytest.mark.parametrize(
    ("more", "both_orders"),
    [("", True), ("t,x,y,worse,j1\n", False), ("u,x,y,worse,j1\nv,y,x,worse,j1\n", False)],
    ids=["each order once", "repeats", "mostly one order"],
)
def test_both_orders_are_seen_without_the_flag(import_text, more, both_orders):
    import_text("verdicts", VERDICTS + more).json()
    assert Judge.objects.get().both_orders == both_orders


def test_a_files_name_stands_for_all_its_judges(import_text, project, cli):
    import_text("verdicts", VERDICTS + SECOND_JUDGE).json()
    assert cli("leaderboard", project.name, "--judge", "outside", "--format", "json").json()["votes"] == 4


def test_imported_verdicts_follow_their_models_and_clips(import_text, project):
    clips = [add_clip(project, "t", model, f"{model}/t.mp4") for model in "xyz"]
    rows = "t,x,y,model_a,x/t.mp4,y/t.mp4\nt,x,z,tie,,\n"
    import_text("verdicts", "task,model_a,model_b,winner,clip_a,clip_b\n" + rows).json()

    def pairs():
        return judge_verdicts(project, Judge.objects.get()).select("model_a", "model_b", "clip_a").rows()

    x, y, z = project.video_models.order_by("name")
    for model, name in ((x, "old"), (y, "x"), (x, "y")):
        rename(model, name)
    assert pairs() == [("y", "x", "y/t/0"), ("y", "z", "")]
    set_excluded(clips[1], True, "blank", "expert-1")
    assert pairs() == [("y", "z", "")]
    set_excluded(clips[1], False, "", "expert-1")
    with changing(project.pk):
        z.delete()
    assert pairs() == [("y", "x", "y/t/0")]


@pytest.mark.parametrize("video", ["x_7.mp4", "t7/x_7.mp4", "/elsewhere/out/t7/x_7.mp4"])
def test_scores_find_their_clips_by_path(import_text, project, video):
    add_clip(project, "t7", "x", "out/t7/x_7.mp4")
    import_text("scores", f"video,score\n{video},0.5\n").json()
    assert judge_scores(project, Judge.objects.get()).rows() == [("t7", "x", "x/t7/0", "", 0.5)]


def test_a_score_of_no_known_model_is_refused(import_text):
    assert "'7.mp4' is not one clip of this project" in import_text("scores", "video,score\n7.mp4,1\n").stderr
    assert not Judge.objects.exists()


def test_a_reference_is_imported_once_and_never_replaced(import_text, project):
    assert import_text("reference", "model,elo\nx,1000\ny,1100\n").json()["created"]
    assert not import_text("reference", "model,elo\ny,1100\nx,1000\n").json()["created"]
    assert "another reference named" in import_text("reference", "model,rank\nx,1\ny,2\n").stderr
    assert [entry["model"] for entry in project.references.get().entries] == ["y", "x"]
