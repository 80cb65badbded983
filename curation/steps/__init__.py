"""The steps, one to a module, and the recipes in which users run them."""

from collections.abc import Callable
from dataclasses import dataclass

from curation.models import Candidate
from curation.step import Step
from curation.steps import (
    best,
    check,
    describe,
    duplicates,
    enrich,
    generate,
    giveaway,
    label,
    levels,
    mine,
    refine,
    rubrics,
    safety,
    solver,
    variation,
    write,
)

_TEXT = (write, label, levels, duplicates, enrich)
_IMAGE = (mine, refine, variation, describe)
_SHARED = (giveaway, rubrics, safety)
STEPS = {each.STEP.name: each.STEP for each in (*_TEXT, *_IMAGE, *_SHARED, solver, generate, check, best)}
SHAPES = "aspect_ratios resolutions durations"


@dataclass(frozen=True)
class Recipe:
    title: str
    about: str
    step_names: str
    option_names: str  # The fields of `Options` that it reads.
    covers: Callable[[Candidate], bool] = lambda candidate: True

    @property
    def steps(self) -> list[Step]:
        return [STEPS[name] for name in self.step_names.split()]

    @property
    def options(self) -> list[str]:
        return self.option_names.split()

    @property
    def is_for_clips(self) -> bool:
        return self.steps[0].name in ("generate", "check", "best")


RECIPES = {
    "write": Recipe(
        "Write text-to-video tasks",
        "A pool balanced over scene, dynamics and knowledge; filtered, enriched, given rubrics and checked.",
        "write levels duplicates enrich giveaway rubrics safety",
        "lmm theme count reasoning",
        lambda candidate: candidate.pooled,
    ),
    "mine": Recipe(
        "Mine image-to-video tasks",
        "Whole events are cut from your source videos, and given reference frames, prompts and rubrics.",
        "mine refine variation describe giveaway rubrics safety",
        "lmm type reasoning",
        lambda candidate: bool(candidate.source),
    ),
    "levels": Recipe(
        "Level filter",
        "Labels tasks that have no levels, and drops S0 and S1-D0.",
        "label levels",
        "lmm tasks",
    ),
    "duplicates": Recipe("Near-duplicates", "Drops prompts that repeat another.", "duplicates", "tasks"),
    "enrich": Recipe(
        "Enrich prompts", "Adds checkable details, where a task has no clips.", "enrich giveaway", "lmm tasks"
    ),
    "describe": Recipe(
        "Prompts from frames", "For tasks that have only reference frames.", "describe giveaway", "lmm tasks"
    ),
    "giveaway": Recipe(
        "Give-away check", "Drops reasoning prompts that tell their answer.", "giveaway", "lmm tasks"
    ),
    "rubrics": Recipe("Write rubrics", "For tasks that have none.", "rubrics", "lmm tasks"),
    "safety": Recipe("Safety check", "Drops harmful or protected content.", "safety", "lmm tasks"),
    "solver": Recipe(
        "Solver filter",
        "Keeps tasks on which a strong generator scores 3 or more of 5, and a weak one 2 or less.",
        "giveaway solver",
        f"lmm strong weak tasks {SHAPES} resubmit",
    ),
    "generate": Recipe(
        "Generate clips",
        "Each model makes its samples of the catalog's tasks, and they are checked against the references.",
        "generate check",
        f"models samples tasks {SHAPES} resubmit",
    ),
    "check": Recipe(
        "Reference check", "Excludes clips that ignore their reference frames.", "check", "tasks"
    ),
    "best": Recipe("Best sample", "An LMM keeps the best of each model's samples.", "best", "lmm tasks"),
}
