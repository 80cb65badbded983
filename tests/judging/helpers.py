from collections import Counter

from judging.designs import Scope
from judging.judges import add_judge
from judging.ledger.runs import Terms
from judging.ledger.session import drive
from judging.plans import make_plan
from judging.results import judge_verdicts
from judging.runs import start_judging
from tests.support.catalog import quality_of
from tests.support.lmm_servers import MODELS


def by_quality(call):
    """Decides from the frames that arrive, as `fill_project` drew them."""
    first, second = (quality_of(frames[0].data) for frames in call.videos())
    return "better" if first > second else "worse"


def judge_at(server, name="judge", provider="openai", **settings):
    settings = {"model": f"{provider}:{MODELS[provider]}", "frames": 2, **settings}
    return add_judge(name, base_url=server.base_url(provider), **settings)


def plan(project, *judges, scope=None, **terms):
    return make_plan(project, list(judges), scope or Scope(), Terms(**terms))


def run(project, *judges, **terms):
    return drive(start_judging(plan(project, *judges, **terms)))


def verdicts(project, judge):
    return sorted(judge_verdicts(project, judge).select("task", "model_a", "model_b", "winner").rows())


def repeats(server):
    """How many billed calls asked what an earlier one had."""
    return sum(count - 1 for count in Counter(call.fingerprint for call in list(server.calls)).values())
