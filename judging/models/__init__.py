from judging.models.judges import Gives, Imported, Judge, Mode, Round, Score, Seat, Verdict, Winner
from judging.models.ledger import Attempt, Batch, Call, CallState, Gate, Holder, Result, Run, RunState

__all__ = [
    "Attempt",
    "Batch",
    "Call",
    "CallState",
    "Gate",
    "Gives",
    "Holder",
    "Imported",
    "Judge",
    "Mode",
    "Result",
    "Round",
    "Run",
    "RunState",
    "Score",
    "Seat",
    "Verdict",
    "Winner",
]
