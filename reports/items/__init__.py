"""Every result. Each line here is a page, a command, an API resource and a part of the report.

An item's module has `build(data, options) -> Document`, and `in_report(data, options) -> Iterable[Options]`,
which lists the editions that a report holds. This module is light, so that `--help` is instant.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

SLICE = ("type", "tag", "aspect")
VOTES = ("study", "judge", "method", *SLICE)
PLAIN = ("study", "judge", *SLICE)
RANKED = (*VOTES, "bootstrap")
ALL_TASKS = ("study", "judge", "method", "aspect")
PAIRS = ("study", "judge", *SLICE, "model", "against", "task", "page")
EVERY_ASPECT = ("study", "judge", "type", "tag")
RATED = ("judge", *SLICE, "model", "order", "at_least", "at_most", "page")
WHOLE_REPORT = ("study", "judge", "method", "bootstrap")


@dataclass(frozen=True)
class Item:
    name: str
    section: str  # Blank for an item that only links lead to.
    title: str
    takes: tuple[str, ...]  # Fields of `Options`.
    help: str
    either: bool = False  # Whether it reads a study or judges, rather than both.

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name.replace('-', '_')}")


# fmt: off
ITEMS = {item.name: item for item in [
    Item("leaderboard", "Models", "Leaderboard", RANKED, "Rank the models by a study or by judges.", True),
    Item("slices", "Models", "By type and tag", ALL_TASKS, "A leaderboard for each type and tag.", True),
    Item("model", "Models", "One model", (*VOTES, "model"), "Where one model is strong and weak.", True),
    Item("head-to-head", "Models", "Head to head", (*VOTES, "model", "against"), "Which is better?", True),
    Item("failure-cases", "Models", "Failure cases", ALL_TASKS, "Tasks that rank the models oddly.", True),
    Item("references", "Models", "Outside rankings", (*VOTES, "reference"), "Compare with an arena.", True),
    Item("corrected", "Models", "Corrected by people", PLAIN, "People's ranking, with the judges' help."),
    Item("judges", "Judges", "Judge leaderboard", VOTES, "Rank the judges by their agreement with a study."),
    Item("judges-by-type", "Judges", "By task type", ALL_TASKS, "The judge leaderboard of each task type."),
    Item("disagreement", "Judges", "Against people", VOTES, "Where judges and people disagree."),
    Item("ensembles", "Judges", "Ensembles", (*VOTES, "budget"), "Combinations of the best seven judges."),
    Item("ablations", "Judges", "Ablations", ALL_TASKS, "Rubric or none, scores, and other estimators."),
    Item("anchors", "Judges", "Anchors", ("judge", *SLICE), "The models that a new one would meet."),
    Item("anchor-splits", "Judges", "Anchor experiment", VOTES, "How well anchors place new models."),
    Item("profile", "Aspects", "Profiles", (*EVERY_ASPECT, "method", "model"), "Models by aspect.", True),
    Item("change", "Aspects", "Change", (*EVERY_ASPECT, "method", "model", "against"), "What changed.", True),
    Item("ratings", "Aspects", "Clips by rating", RATED, "Clips sorted or filtered by their rating."),
    Item("aspect-accuracy", "Aspects", "Judges by aspect", EVERY_ASPECT, "A_single and A_pair by aspect."),
    Item("sweeps", "Aspects", "Sweeps", EVERY_ASPECT, "Accuracy by thresholds, frames and guidelines."),
    Item("agreement", "People", "Agreement", ("study", *SLICE), "How well a study's annotators agree."),
    Item("convergence", "People", "Convergence", ("study", "task"), "How each annotator's ranking settled."),
    Item("make-up", "Benchmark", "Make-up", (), "The tasks by type and tag, and the prompts' words."),
    Item("pairs", "Benchmark", "Pairs and votes", PAIRS, "The pairs behind a number.", True),
    Item("pair", "", "One pair", ("task", "model", "against"), "Every vote and reply on one pair."),
    Item("methods", "Benchmark", "Methods", WHOLE_REPORT, "A methods paragraph."),
]}
# fmt: on
