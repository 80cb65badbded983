"""How near an `efficient` study is to its end."""

from dataclasses import dataclass
from functools import lru_cache

from annotation.dealing import read_table
from annotation.layout import Layout
from annotation.models import Protocol, Study
from annotation.plans import Plan, plan_of
from annotation.records import revisions
from ranking.design.goal import Aim
from ranking.design.stopping import STOP_WORDS, Stop
from ranking.phrases import counted

TO_GO_ON = {
    Stop.PRECISE: "To go on, set a finer precision.",
    Stop.SETTLED: "To go on, add tasks or set a budget.",
    Stop.OUT_OF_REACH: "To go on anyway, set a budget and no precision.",
    Stop.BUDGET: "To go on, raise the budget.",
    Stop.EXHAUSTED: "To go on, add tasks or invite more annotators.",
}


@dataclass(frozen=True)
class Nearness:
    votes: int
    votes_needed: int  # In all. A forecast, unless it is the budget.
    precision: float | None  # ± Elo. None while some model has too few votes.
    stop: Stop | None
    is_budget: bool

    @property
    def text(self) -> str:
        reached = f", ±{self.precision:.0f} Elo" if self.precision else ""
        if self.stop:
            why = f"No more pairs are dealt, since {STOP_WORDS[self.stop]}."
            return f"{self.votes:,} votes{reached}. {why} {TO_GO_ON[self.stop]}"
        return f"{self.votes:,} of {'about ' * (not self.is_budget)}{self.votes_needed:,} votes{reached}."


def goal_text(study: Study) -> str:
    """What an efficient study aims at, and when it is to stop."""
    aim = {
        Aim.LEADERBOARD: "the whole leaderboard",
        Aim.TOP: f"the top {study.top}",
        Aim.MODEL: f"{study.aim_model.name} against the rest" if study.aim_model else "the whole leaderboard",
        Aim.TASKS: "the ranking within each task",
    }[Aim(study.aim)]
    limits = [f"±{study.precision:g} Elo"] if study.precision else []
    limits += [counted(study.vote_budget, "vote")] if study.vote_budget else []
    stop = f"at {' or '.join(limits)}" if limits else "when more votes from those invited would help little"
    return f"It aims at {aim}, and stops {stop}."


def nearness(study: Study) -> Nearness | None:
    if study.protocol != Protocol.EFFICIENT or not (plan := plan_of(study.pk, study.stamp)).live:
        return None
    return _nearness(
        plan, study.annotators.filter(excluded=False).count(), revisions(study.project)[study.pk]
    )


@lru_cache(maxsize=16)
def _nearness(plan: Plan, people: int, revision: str) -> Nearness | None:
    if not (layout := Layout(plan)).field.entered.any():
        return None
    table = read_table(layout, people)()
    precision, capacity = table.dealer.precision, int(table.dealer.field.pairs.sum())
    stop = table.stop or (Stop.EXHAUSTED if table.votes >= capacity * people > 0 else None)
    needed = min(table.votes_needed, capacity * people or table.votes_needed)
    return Nearness(
        table.votes, needed, precision.reached if precision else None, stop, needed == plan.study.vote_budget
    )
