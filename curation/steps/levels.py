"""Drops S0 and S1-D0, which every strong generator gets right."""

from catalog.models import TaskType
from curation.findings import judge
from curation.models import Candidate
from curation.orders import Order
from curation.step import Pool, Step
from curation.steps.label import is_labelled, level


def is_hard(candidate: Candidate) -> bool:
    scene, dynamics = level(candidate, "S"), level(candidate, "D")
    return scene != "0" and (scene, dynamics) != ("1", "0")


def settle(order: Order, pool: Pool) -> None:
    for each in pool:
        reason = f"S{level(each, 'S')} D{level(each, 'D')} is too easy to tell strong models apart."
        judge(each, "levels", "", is_hard(each), "" if is_hard(each) else reason)


STEP = Step(
    "levels",
    "Level filter",
    lambda each: each.type == TaskType.T2V and bool(each.prompt) and is_labelled(each),
    settle=settle,
    foresee=lambda order, pool: list(filter(is_hard, pool)),
)
