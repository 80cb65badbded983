from annotation.models.record import Assignment, Choice, Ending, Phase, Undo, Vote
from annotation.models.setup import Annotator, CheckPair, Lineup, Protocol, Status, Study

__all__ = [
    "Annotator",
    "Assignment",
    "CheckPair",
    "Choice",
    "Ending",
    "Lineup",
    "Phase",
    "Protocol",
    "Status",
    "Study",
    "Undo",
    "Vote",
]
