from catalog.models import Brief, TaskType
from curation.models import Candidate


def binding_frames(kind: str, brief: Brief | Candidate | None) -> dict[str, str]:
    """The stored frames that a clip must begin and end on. A keyframe task's ending is open."""
    ends = ["first_frame"] if kind == TaskType.KFT else ["first_frame", "last_frame"]
    return {end: name for end in ends if (name := getattr(brief, end, ""))}
