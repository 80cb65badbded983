import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.models import Project
from annotation import importing, studies
from annotation.models import Assignment, Study
from annotation.records import study_votes
from annotation.studies import studies_of
from catalog.files.votes import read_votes
from catalog.files.writing import votes_csv
from tests.files.helpers import add_clip

HEADER = "task,model_a,model_b,winner,annotator,aspect,phase,clip_a,clip_b\n"
ROWS = [
    "007,NA,=x,model_a,expert-1,motion,cold_start,a.mp4,b.mp4\n",
    "007,=x,NA,both_bad,expert-2,motion,adaptive,b.mp4,a.mp4\n",
    "t2,NA,y,unanswered,expert-1,look,,,\n",
    "t2,NA,y,model_b,,look,,,\n",
    "t2,NA,y,tie,,look,,,\n",
]
VOTES = HEADER + "".join(ROWS)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)


def test_a_file_becomes_a_closed_study_that_exports_the_same_votes(import_text):
    receipt = import_text("votes", VOTES).json()
    assert (receipt["created"], receipt["rows"], receipt["models"], receipt["tasks"]) == (True, 5, 3, 2)
    study = Study.objects.get(name="outside", status="closed")
    exported = read_votes(io.StringIO(votes_csv(study_votes(study))))
    assert sorted(exported.rows()) == sorted(read_votes(io.StringIO(VOTES)).rows())


def test_votes_need_no_task_or_annotator(import_text, project):
    assert import_text("votes", "model_a,model_b,winner\nx,y,tie\n").json()["tasks"] == 0
    assert study_votes(Study.objects.get()).select("task", "winner").rows() == [("", "tie")]


def test_a_repeat_changes_nothing_and_other_votes_never_replace_it(import_text):
    import_text("votes", VOTES)
    assert not import_text("votes", HEADER + "".join(reversed(ROWS))).json()["created"]
    assert "already a study named 'outside'" in import_text("votes", HEADER + ROWS[0], name="Outside").stderr
    assert (Study.objects.count(), Assignment.objects.count()) == (1, 5)


def test_a_bad_row_imports_nothing(import_text, project):
    ran = import_text("votes", VOTES + "t3,NA,y,maybe\n")
    assert ran.returncode == 1
    assert "votes.csv, row 7: the winner 'maybe'" in ran.stderr
    assert (Study.objects.count(), project.tasks.count(), project.video_models.count()) == (0, 0, 0)


def test_a_failure_midway_takes_everything_back(import_text, project, monkeypatch):
    add_clip(project, "007", "NA", "NA/007.mp4")
    insert = importing._insert

    def fill_the_disk(defaults, rows):
        if Assignment.objects.count() > 2:
            raise OSError(28, "No space left on device")
        insert(defaults, rows)

    monkeypatch.setattr(importing, "_insert", fill_the_disk)
    assert "The disk is full" in import_text("votes", VOTES).stderr
    assert not Study.objects.exists()
    assert (project.tasks.get().name, project.video_models.get().name) == ("007", "NA")


@pytest.mark.django_db(transaction=True)
def test_between_batches_others_can_write_and_see_no_study(import_text, project, monkeypatch):
    batches, seen = importing._batches, []

    def write_and_look():
        Project.objects.create(name=f"written meanwhile {len(seen)}")
        seen.append((Assignment.objects.count(), studies_of(project).count()))
        connection.close()

    def interleaved(count):
        for batch in batches(count):
            with ThreadPoolExecutor(1) as other:
                other.submit(write_and_look).result()
            yield batch

    monkeypatch.setattr(importing, "_batches", interleaved)
    import_text("votes", VOTES).json()
    assert seen[-3:] == [(0, 0), (2, 0), (4, 0)]


def test_the_next_import_clears_away_one_that_was_killed(import_text, project):
    project.studies.create(name="import 0123", status="importing")
    import_text("votes", VOTES)
    assert Study.objects.get().name == "outside"


def test_votes_are_linked_to_the_one_clip_that_they_can_mean(import_text, project):
    only = add_clip(project, "T1", "Gen 3", "gen/t1.mp4")
    second = [add_clip(project, "T1", "y", f"y/t1-{sample}.mp4", sample) for sample in (0, 1)][1]
    import_text("votes", "task,model_a,model_b,winner,clip_b\nt1,gen3,y,a,\nt1,gen3,y,b,/out/y/t1-1.mp4\n")
    links = Assignment.objects.order_by("pk").values_list("left_clip", "right_clip")
    assert list(links) == [(only.pk, None), (only.pk, second.pk)]
    assert (project.tasks.count(), project.video_models.count()) == (1, 2)


def test_a_bare_file_name_never_relabels_another_models_clip(import_text, project):
    add_clip(project, "t1", "x", "x/t1.mp4")
    import_text("votes", "task,model_a,model_b,winner,clip_a,clip_b\nt1,x,y,a,t1.mp4,t1.mp4\n")
    assert Assignment.objects.values_list("right_model__name", "right_clip").get() == ("y", None)


def test_long_prompts_as_tasks_stay_distinct_and_keep_their_text(import_text, project):
    prompts = ["a very long prompt " * 40 + end for end in "12"]
    import_text(
        "votes", "prompt,left_model,right_model,vote_type\n" + "".join(f"{p},x,y,leftvote\n" for p in prompts)
    )
    assert sorted(project.tasks.values_list("brief__prompt", flat=True)) == prompts


def test_uve_bench_imports_with_only_some_of_its_clips(cli, project, public_data, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2_000)
    clip = add_clip(project, "00000", "Mochi 1", "/videos/mochi/mochi_00000.mp4")
    cli("import", "votes", project.name, public_data / "uve-bench/annotations.json", "--as", "uve")
    votes = study_votes(Study.objects.get())
    assert (len(votes), project.video_models.count()) == (4042, 9)
    assert (
        votes["task"].n_unique() == read_votes(public_data / "uve-bench/annotations.json")["task"].n_unique()
    )
    assert Assignment.objects.filter(left_clip=clip, task=clip.task).exists()


def test_a_deletion_that_was_cut_short_does_not_pass_for_the_import(import_text, project, monkeypatch):
    import_text("votes", VOTES).json()
    with monkeypatch.context() as patch:
        patch.setattr(studies, "confirm_deletion", lambda *names: None)
        patch.setattr(Study, "delete", lambda study: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            studies.delete_study(Study.objects.get(), "outside")
    assert import_text("votes", VOTES).json()["created"]
    assert len(study_votes(Study.objects.get())) == len(ROWS)
