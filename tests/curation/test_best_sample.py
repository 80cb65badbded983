from catalog.briefs import save_task
from catalog.clips import add_clip, exclude_by_hand, keep_by_hand, open_model
from catalog.selection import lineups
from curation.funnel import other_failures
from tests.curation.helpers import overriding, run
from tests.support.catalog import draw_video


def test_the_best_of_imported_samples_is_kept_until_things_change(project, lmm, tmp_path):
    def kept():
        return [next(iter(each.clips.values())).sample for each in lineups(project, "best")]

    model, clips = open_model(project, "ours"), {}
    for name, qualities in {"a": (0.2, 0.9, 0.5), "b": (0.8, 0.1, 0.4), "c": (0.3, 0.6), "d": (1,)}.items():
        task = save_task(project, name, prompt=f"Prompt {name}")
        for sample, quality in enumerate(qualities):
            clips[name, sample] = add_clip(
                task, model, draw_video(tmp_path / "x.mp4", quality), sample=sample
            )
    lmm.decide = overriding("best", "Prompt c", '{"reason": "", "best": 3}')
    run(project, "best")
    assert kept()[:2] == [1, 0]
    assert (clips["a", 1].kept.get().chosen_by, clips["a", 1].kept.get().out_of) == ("openai:gpt-4o", 3)
    assert "no such video" in other_failures(project).get(subject="c, ours").reason

    exclude_by_hand(clips["a", 1], True, "A watermark", "expert-1")
    keep_by_hand(clips["b", 2], "expert-1")
    calls = len(lmm.calls)
    run(project, "best")
    assert (kept()[:2], len(lmm.calls)) == ([2, 2], calls + 1)
