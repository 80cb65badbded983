"""How near an `efficient` study is to its end."""

from dataclasses import dataclass
from functools import lru_cache

from annotation.dealing import read_table
from annotation.layout import Layout
from annotation.models import Protocol, Study
from annotation.plans import Plan, plan_of
from annotation.records import revisions
from ranking.design.stopping import STOP_WORDS, Stop


@dataclass(frozen=True)
class Nearness:
    votes: int
    votes_needed: int  # In all. A forecast, unless it is the budget.
    precision: float | None  # ± Elo. None while some model has too few votes.
    stop: Stop | None

    @property
    def text(self) -> str:
        reached = f", ±{self.precision:.0f} Elo" if self.precision else ""
        if self.stop:
            return f"{self.votes:,} votes{reached}. No more pairs are dealt: {STOP_WORDS[self.stop]}."
        return f"{self.votes:,} of about {self.votes_needed:,} votes{reached}."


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
    return Nearness(table.votes, needed, precision.reached if precision else None, stop)
