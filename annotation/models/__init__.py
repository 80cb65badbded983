from annotation.models.record import Assignment, Choice, Ending, Hand, LateStep, Phase, Undo, Vote
from annotation.models.setup import Annotator, CheckPair, Lineup, Protocol, Status, Study

__all__ = [
    "Annotator",
    "Assignment",
    "CheckPair",
    "Choice",
    "Ending",
    "Hand",
    "LateStep",
    "Lineup",
    "Phase",
    "Protocol",
    "Status",
    "Study",
    "Undo",
    "Vote",
]
