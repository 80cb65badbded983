"""Judges of every kind held against one study."""

from collections.abc import Sequence
from dataclasses import replace

from judging.models import Gives, Judge
from ranking.aspect_accuracy import a_pair, a_single
from ranking.judges import JudgeBoard, JudgeResult, assess_judge, judge_board
from ranking.reference import Reference
from ranking.scorers import assess_scorer
from reports import sources
from reports.aspect_results import rated_votes
from reports.data import NothingToShow, ProjectData
from reports.selection import Selection


def reference_of(human: Selection) -> Reference:
    if not human.votes.answered.any():
        raise NothingToShow(f"There are no votes from {human.description}.")
    return human.computed(
        "reference", lambda: Reference(human.votes, human.options.method, human.finished), "method"
    )


def assess(human: Selection, judge: Judge) -> JudgeResult:
    def measure() -> JudgeResult:
        own = sources.beside(human, [judge])
        if judge.gives == Gives.VERDICTS:
            result = assess_judge(judge.name, reference_of(human), own.votes)
            return replace(result, a_pair=result.accuracy)
        result = assess_scorer(judge.name, reference_of(human), own.scores_of(judge))
        rated, failed = rated_votes(human.data, human.votes, judge), human.data.of_judge(judge).tally.failed
        single, pair = a_single(human.votes, rated), a_pair(human.votes, rated)
        return replace(result, unanswered=failed, a_single=single, a_pair=pair)

    return human.computed("judge", measure, "method", also=[judge])


def rank_judges(human: Selection, judges: Sequence[Judge]) -> JudgeBoard:
    def rank() -> JudgeBoard:
        results = [assess(human, judge) for judge in judges]
        names_tasks = any(result.tasks for result in results)
        return judge_board(results, reference_of(human), names_tasks=names_tasks)

    return human.computed("judges", rank, "method", also=judges)


def price(data: ProjectData, judge: Judge) -> float | None:
    """Dollars for 1,000 pairs in both orders. None where it is unknown, or the judge scores clips."""
    tally = data.of_judge(judge).tally
    if tally.cost is None or judge.gives == Gives.SCORES or not (calls := tally.answered + tally.failed):
        return None
    return 1000 * tally.cost * (1 + judge.both_orders) / calls


def judge_label(judge: Judge) -> str:
    kind = "baseline" if judge.is_baseline else "scores" if judge.gives == Gives.SCORES else ""
    return judge.name if kind in judge.name else f"{judge.name} ({kind})"
