"""The protocols that choose pairs. To add one, name it in `models.Protocol` and give its opener here."""

from collections.abc import Callable, Mapping, Sequence

from annotation.models import Annotator, Protocol
from annotation.plans import Plan
from annotation.protocols.base import Schedule
from annotation.protocols.efficient import open_hands
from annotation.protocols.task_by_task import open_task_by_task
from annotation.questions import Answered

# Each is given the annotator's standing answers, and the endings on record.
Opener = Callable[[Plan, Annotator, Sequence[Answered], Mapping[int, str]], Schedule]
OPENERS: dict[str, Opener] = {
    Protocol.RAVEN: open_task_by_task,
    Protocol.EFFICIENT: open_hands,
    Protocol.ALL_PAIRS: open_task_by_task,
}
