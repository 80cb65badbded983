from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from curation.generation.configurations import Choices

MANIFEST = "benchmark.json"
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]
Short = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=200)]
Count = Annotated[int, Field(ge=0, le=10**6)]


class SetupEntry(BaseModel):
    aspect_ratio: str
    resolution: str
    duration: int

    def model_post_init(self, context: object) -> None:
        Choices([self.aspect_ratio], [self.resolution], [self.duration])


class ExclusionEntry(BaseModel):
    excluded: bool
    reason: Text
    decided_by: Short


class BestEntry(BaseModel):
    out_of: Count
    chosen_by: Short


class ClipEntry(BaseModel):
    model: Short
    sample: Count
    file: str  # Like the frames' names, it is looked up among the zip's entries and never opened as a path.
    source: Text = ""
    exclusion: ExclusionEntry | None = None
    best: BestEntry | None = None


class TaskEntry(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00]*$")]
    type: Literal["t2v", "kft", "flt"]
    tags: dict[Text, Text] = {}
    prompt: Text = ""
    rubric: Text = ""
    first_frame: str = ""
    last_frame: str = ""
    written_by: Short = ""
    setup: SetupEntry | None = None
    clips: list[ClipEntry] = []


class Manifest(BaseModel):
    format: Literal[1]
    tasks: list[TaskEntry]

    @property
    def counts(self) -> dict[str, int]:
        return {"tasks": len(self.tasks), "clips": sum(len(task.clips) for task in self.tasks)}
