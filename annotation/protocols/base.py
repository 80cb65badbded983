from collections.abc import Mapping
from typing import NamedTuple, Protocol

from annotation.questions import Question


class Outlook(NamedTuple):
    pairs_left: int  # An estimate, where the protocol stops by a rule.
    tasks_done: int
    tasks: int


class Schedule(Protocol):
    """What a protocol knows for one annotator.

    `after` writes nothing and leaves it as it was, since the room tries each choice in advance.
    It hears only of the first aspect, and nothing of practice, gold pairs or repeats.
    """

    @property
    def endings(self) -> Mapping[int, str]:
        """Why the work stopped, by lineup id."""

    def question(self) -> Question | None:
        """What to ask now, sides included, or None when the annotator is done."""

    def after(self, question: Question, choice: str) -> "Schedule":
        """The schedule once this is answered. It need not be what `question` gave."""

    def outlook(self) -> Outlook: ...

    def stocked(self) -> "Schedule":
        """With more pairs, where it is dealt them and runs low. This alone may write, under the lock."""
