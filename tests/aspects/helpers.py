import re

from judging.results import judge_scores
from tests.support.catalog import quality_of
from tests.support.lmm_servers import Answer


def by_aspect(call):
    """Rates a clip by how `fill_project` drew it. On amounts, the worse clips have more."""

    def rating(frames):
        quality = min(max(quality_of(frames[0].data), 0.02), 0.98)
        return 1 - quality if "a lot" in call.text else quality

    if "First video:" in call.parts:
        first, second = map(rating, call.videos())
        return "first" if first > second else "second"
    value = rating(call.images)
    if words := re.search(r"one word, (\w+) or (\w+)", call.text):
        return Answer(words[1], {words[1]: 0.9 * value, words[2].title(): 0.9 * (1 - value), "The": 0.1})
    return str(round(100 * value))


def ratings(project, judge):
    rows = judge_scores(project, judge).select("task", "model", "aspect", "score").rows()
    return {(task, model, aspect): score for task, model, aspect, score in rows}
