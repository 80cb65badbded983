from annotation.check_pairs import add_check_pair, retire_check_pair
from annotation.giveaways import giveaways
from annotation.people import change_annotator
from annotation.quality import Share, quality_table
from annotation.records import study_votes
from annotation.studies import create_study
from catalog.clips import set_excluded
from catalog.editing import merge_model, set_hidden
from catalog.models import Clip
from tests.support.catalog import fill_project, stored_video
from tests.support.studies import Voter


def test_the_table_tells_a_careful_annotator_from_one_who_always_presses_left(make_study):
    study = make_study(tasks=4, gold_every=4, repeat_every=4)
    clips = make_study.filled.clips
    gold = [add_check_pair(study, "gold", clips[first].pk, clips[first + 3].pk) for first in (0, 4, 8)]
    careful, also_careful, lazy = (Voter(study, name) for name in "abc")
    careful.finish(), also_careful.finish(), lazy.finish("left")
    a, _, c = quality_table(study)
    assert (a.votes, a.tasks_done, a.gold, a.repeats.share, a.side_biased) == (24, 4, Share(3, 3), 1, False)
    assert (c.left, c.repeats.share, c.side_biased) == (Share(24, 24), 0, True)
    right_by_luck = sum(x < y for x, y in study_votes(study).filter(rater="c")["model_a", "model_b"].rows())
    assert (a.agreement, c.agreement) == (Share(24 + right_by_luck, 48), Share(2 * right_by_luck, 48))
    assert len(study_votes(study)) == 72

    change_annotator(lazy.annotator, excluded=True)
    assert set(study_votes(study)["rater"]) == {"a", "b"}
    assert quality_table(study)[0].agreement == Share(24, 24)
    change_annotator(lazy.annotator, excluded=False)
    assert len(study_votes(study)) == 72
    retire_check_pair(gold[0])
    assert quality_table(study)[0].gold == Share(2, 2)


def test_votes_that_the_catalog_takes_out_of_the_results_leave_the_table(make_study):
    study, filled = make_study(tasks=3), make_study.filled
    Voter(study, "a").finish(), Voter(study, "b").finish()
    set_excluded(filled.clips[0], True, "Corrupt", "owner")
    assert [(row.votes, row.agreement) for row in quality_table(study)] == [(15, Share(15, 15))] * 2
    set_hidden(filled.tasks[1], True)
    set_hidden(filled.models[3], True)
    assert quality_table(study)[0].votes == len(study_votes(study)) / 2 == 4
    merge_model(filled.models[2], filled.models[1])
    set_excluded(filled.clips[0], False, "", "owner")
    assert quality_table(study)[0].votes == len(study_votes(study)) / 2 == 4


def test_practice_comes_first_with_feedback_and_gold_gives_none(make_study):
    study = make_study(gold_every=1)
    clips = make_study.filled.clips
    add_check_pair(study, "practice", clips[0].pk, clips[3].pk, explanation="The darker wall flickers.")
    add_check_pair(study, "gold", clips[0].pk, clips[2].pk, explanation="Never shown.")
    voter = Voter(study)
    assert voter.shown["practice"]
    expected = voter.better_side()
    voter.vote("tie")
    feedback = {"expected": expected, "correct": False, "explanation": "The darker wall flickers."}
    assert (voter.shown["feedback"], voter.shown["practice"], voter.row.phase) == (feedback, False, "gold")
    voter.vote()
    assert voter.shown["feedback"] is None
    assert study_votes(study).is_empty()


def test_time_and_watched_share_are_kept_and_give_the_time_left(study, voter):
    for seconds in (2, 4, 900):
        voter.vote(seconds=seconds, watched=0.5)
    assert voter.shown["progress"] == {
        "votes": 3,
        "votes_left": 9,
        "tasks_done": 0,
        "tasks": 2,
        "seconds_left": 36,
    }
    assert (quality_table(study)[0].seconds, quality_table(study)[0].watched) == (4, 0.5)


def test_a_model_whose_size_or_length_gives_it_away_is_named(project):
    filled = fill_project(project, 4, 3)
    assert giveaways(create_study(project, "alike")) == []
    Clip.objects.filter(model=filled.models[1]).update(video=stored_video(size=(64, 96)))
    Clip.objects.filter(model=filled.models[2]).update(video=stored_video(frames=24))
    assert giveaways(create_study(project, "unlike")) == [
        "model-01 can be told by its resolution: its clips are 64×96.",
        "model-02 can be told by its length: its clips are about 3 s long.",
    ]


def test_the_progress_moves_alike_after_a_gold_pair_and_after_a_vote(make_study):
    study = make_study(gold_every=4)
    for worse in make_study.filled.clips[1:3]:
        add_check_pair(study, "gold", make_study.filled.clips[0].pk, worse.pk)
    voter, seen = Voter(study), []
    while progress := voter.shown.get("progress"):
        seen.append((progress["votes"], progress["votes_left"]))
        voter.vote()
    assert seen == [(votes, 14 - votes) for votes in range(14)]
