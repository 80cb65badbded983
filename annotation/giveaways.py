"""Warnings about clips whose size or length alone tells an annotator which model made them."""

from collections import Counter, defaultdict
from functools import lru_cache

from annotation.models import Study
from annotation.plans import Plan, plan_of
from catalog.models import Clip
from catalog.names import model_names

MOSTLY = 0.8
TASKS_SAMPLED = 100


def giveaways(study: Study) -> list[str]:
    """A model stands out when most of its clips have a trait that few others have."""
    if study.imported:
        return []
    names = model_names(study.project)
    found = _standing_out(plan_of(study.pk, study.stamp))
    return [
        f"{names[model]} can be told by its {trait}: its clips are {value}." for model, trait, value in found
    ]


@lru_cache(maxsize=32)
def _standing_out(plan: Plan) -> list[tuple[int, str, str]]:
    contests = list(plan.live.values())
    traits: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for contest in contests[:: max(1, len(contests) // TASKS_SAMPLED)]:
        clips = Clip.objects.filter(pk__in=contest.present)
        for model, width, height, seconds in clips.values_list(
            "model", "video__width", "video__height", "video__duration"
        ):
            traits["resolution"][model, f"{width}×{height}"] += 1
            traits["length"][model, f"about {round(2 * seconds) / 2:g} s long"] += 1
    found: list[tuple[int, str, str]] = []
    for trait, counts in traits.items():
        of_model, with_value = Counter[int](), Counter[str]()
        for (model, value), count in counts.items():
            of_model[model] += count
            with_value[value] += count
        found += [
            (model, trait, value)
            for (model, value), count in sorted(counts.items())
            if count >= MOSTLY * max(of_model[model], with_value[value])
        ]
    return found
