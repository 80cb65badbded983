"""The options that say what an efficient study or an adaptive run is for."""

from typing import TYPE_CHECKING, Annotated

import typer

from ranking.design.goal import Aim, Goal

if TYPE_CHECKING:
    from accounts.models import Project

AimOption = Annotated[Aim | None, typer.Option(help="What the pairs should teach. Default: leaderboard.")]
TopOption = Annotated[int | None, typer.Option(metavar="K", help="Aim at the top K models.")]
AimModelOption = Annotated[str | None, typer.Option(metavar="MODEL", help="Aim at this one model.")]
PrecisionOption = Annotated[
    float | None, typer.Option(metavar="ELO", help="Stop when the 95% intervals reach this far either way.")
]


def read_goal(
    project: "Project", aim: Aim | None, top: int | None, model: str | None, precision: float | None
) -> Goal:
    """Naming a model or a top is enough to aim at it."""
    from accounts.errors import UserError
    from annotation.choosing import named

    aims = {each for each, given in {Aim.TOP: top, Aim.MODEL: model}.items() if given is not None}
    if len(aims := aims | ({aim} if aim else set())) > 1:
        raise UserError("--aim, --top and --aim-model name different aims. Choose one.")
    model_id = named(project.video_models.all(), [model], "model")[0].pk if model else None
    return Goal(next(iter(aims), Goal.aim), Goal.top if top is None else top, model_id, precision)
