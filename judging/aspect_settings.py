"""Which aspects a judge asks about. A judge serves every project, so a run checks that its own has them."""

from accounts.errors import UserError
from catalog.aspects.built_in import BUILT_IN
from catalog.aspects.finding import aspect_keys, in_order
from judging.aspect_modes import ASPECT_MODES
from judging.models import Judge, Mode


def settle_aspects(judge: Judge, *, typed: bool) -> None:
    """Fills in an unsaved judge's aspects. `typed` says that they were just asked for, not inherited."""
    if judge.mode not in ASPECT_MODES:
        if typed:
            raise UserError(f"Aspects are asked in the modes {', '.join(ASPECT_MODES)}. Choose one of them.")
        judge.aspects, judge.short_guidelines = [], False
        return
    if judge.rationale and ASPECT_MODES[judge.mode].probabilities:
        raise UserError(
            f"The mode {judge.mode} reads the reply's first word, so no rationale can come before it. "
            f"The mode {Mode.WRITTEN} can have one."
        )
    judge.aspects = in_order(aspect_keys(judge.aspects))
    if judge.is_baseline:
        from judging.baseline.scores import SCORES

        measured = in_order(filter(None, SCORES))
        if not set(judge.aspects) <= set(measured):
            raise UserError(f"Pixels tell the baseline only about these aspects: {', '.join(measured)}.")
        judge.aspects = judge.aspects or measured
    judge.aspects = judge.aspects or list(BUILT_IN)
