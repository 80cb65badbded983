"""Design `anchors`: each model that the judges' complete run lacks meets only a few of its models."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Exists, OuterRef

from accounts.errors import UserError
from accounts.models import Project
from catalog.models import Clip, VideoModel
from judging.designs.layout import lay_out
from judging.designs.stage import Chosen, Stage
from judging.models import Gives, Judge, Verdict
from judging.results import designs_of, judge_verdicts
from ranking.design.anchors import FEWEST_JUDGES, staleness
from ranking.design.insertion import Jury
from ranking.errors import RankingError
from ranking.phrases import listed

NO_FULL_RUN = (
    "Anchors come from a full run, and these judges have had only adaptive ones. "
    "Add a model with the adaptive design, or make a full run first."
)


def only_adaptive(project: Project, judges: Sequence[Judge]) -> bool:
    """Such runs leave gaps, but fill in the pairs among some close models, which would pass for a pool."""
    return (
        designs_of(project, judges) == {"adaptive"}
        and all(judge.gives == Gives.VERDICTS and not judge.is_imported for judge in judges)
        and any("efficient" in judge_verdicts(project, judge)["phase"] for judge in judges)
    )


def anchors(stage: Stage) -> Chosen:
    """The anchors rest on the complete pool alone, so asking again gives the same calls, which are stored."""
    if only_adaptive(stage.project, stage.judges):
        raise UserError(NO_FULL_RUN)
    layout, verdicts = lay_out(stage)
    field, names = layout.field, layout.names
    jury = Jury(verdicts.comparisons(field, both_orders=True, thin=False))
    try:
        chosen = jury.anchors(stage.spec["anchors"], field.on_task)
    except RankingError as error:
        raise UserError(str(error)) from None
    added, scores = sorted(set(range(len(names))) - set(chosen.pool)), jury.scores(jury.together)
    stale = staleness(chosen, scores, names, joining=int(np.isnan(scores[added]).sum()))
    if stage.earlier:
        return Chosen({}, stale)
    if not added:
        return Chosen({}, "Every model has already met every other, so there is none to add.")
    pairs = []
    for lineup in np.flatnonzero(
        np.isin(field.task, jury.together.among(np.sort(chosen.pool)).cell)
    ).tolist():
        present = field.present[lineup]
        pairs += layout.clip_pairs(lineup, ((a, b) for a in added if present[a] for b in chosen.on(present)))
    if not pairs:
        raise UserError(f"There is no clip of {listed([names[m] for m in added])} on a task that was judged.")
    how = "the most reliable" if chosen.reliability is not None else "drawn by lot"
    why = f", since reliability takes {FEWEST_JUDGES} judges" * (chosen.reliability is None)
    note = (
        f"Adding {listed([names[model] for model in added], 20)} through the anchors "
        f"{listed([names[model] for model in chosen.on()], 20)} (in each tier {how}{why})."
    )
    return Chosen(dict.fromkeys((judge.pk for judge in stage.judges), pairs), f"{note} {stale}".strip())


def newcomers(project: Project) -> list[VideoModel]:
    """The models with clips that no judge here has seen."""
    clips = Clip.objects.filter(model=OuterRef("pk"), replaced=False)
    seen = Verdict.objects.filter(clip_a__model=OuterRef("pk"))
    return list(project.video_models.filter(Exists(clips), ~Exists(seen), hidden=False, merged_into=None))
