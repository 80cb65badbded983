from catalog.clips import keep_best, set_excluded
from catalog.editing import merge_model, rename, set_hidden
from catalog.models import Sampling
from catalog.names import model_names
from catalog.revision import revision
from catalog.selection import lineups, usable_clips
from tests.support.catalog import fill_project


def chosen(project, *arguments, **filters):
    return {clip for lineup in lineups(project, *arguments, **filters) for clip in lineup.clips.values()}


def test_the_seed_picks_one_sample_and_another_model_moves_no_choice(project):
    filled = fill_project(project, 3, 20, samples=3)
    two = chosen(project, models=[model.pk for model in filled.models[:2]])
    assert (len(two), {clip.sample for clip in two}) == (40, {0, 1, 2})
    assert two < chosen(project) != chosen(project, Sampling.SEEDED, 1)


def test_matched_samples_meet_their_own_index(project):
    fill_project(project, 2, 1, samples=3)
    found = lineups(project, Sampling.MATCHED)
    assert [[clip.sample for clip in lineup.clips.values()] for lineup in found] == [[0, 0], [1, 1], [2, 2]]


def test_the_best_sample_counts_only_when_asked_for(project):
    clips = fill_project(project, 1, 1, samples=3).clips
    (drawn,) = chosen(project)
    earlier, later = (clip for clip in clips if clip.pk != drawn.id)
    keep_best(earlier, 3, "expert-1")
    keep_best(later, 3, "expert-2")
    assert [clip.id for clip in chosen(project, Sampling.BEST)] == [later.pk]
    assert chosen(project) == {drawn}


def test_hiding_excluding_and_merging_are_undone_and_each_moves_the_stamp(project):
    filled = fill_project(project, 3, 2)
    first, second, _ = filled.models
    before, stamps = chosen(project), {revision(project.pk)}
    for change, left in (
        (lambda on: set_hidden(first, on), 4),
        (lambda on: set_hidden(filled.tasks[0], on), 3),
        (lambda on: set_excluded(filled.clips[0], on, "blank", "expert-1"), 5),
        (lambda on: merge_model(first, second if on else None), 4),
    ):
        change(True)
        stamps.add(revision(project.pk))
        assert len(chosen(project)) == left
        change(False)
        assert chosen(project) == before
    assert len(stamps) == 5


def test_a_merged_model_is_shown_and_chosen_as_its_target(project):
    first, second = fill_project(project, 2, 1).models
    merge_model(first, second)
    rename(second, "Both")
    assert model_names(project) == {first.pk: "Both", second.pk: "Both"}
    assert [clip.model_id for clip in usable_clips(project, models=[first.pk])] == [second.pk] * 2
