"""One aspect, as people and judges are told about it."""

from dataclasses import dataclass

from ranking.aspects import measures_amount


@dataclass(frozen=True)
class Guideline:
    key: str
    title: str
    description: str
    question: str  # Worded so that yes is good or, for an amount, much.
    group: str = ""  # The key of its group. A group is its own.
    reads_prompt: bool = False  # Judges see the task's prompt only where the aspect is about it.
    good_bad: bool = False  # In the mode `per-aspect`, whether it is rated by good and bad, or by yes and no.
    version_id: int | None = None  # Of the project's own row. None for a built-in one.

    @property
    def amount(self) -> bool:
        return measures_amount(self.key)


OVERALL = Guideline("", "Overall", "", "", reads_prompt=True)
