from typing import TYPE_CHECKING, Annotated

import typer

from vidjury.startup import start

if TYPE_CHECKING:
    from accounts.models import Project

ProjectName = Annotated[str, typer.Argument(metavar="PROJECT", help="Made if it is new.")]


def start_in(name: str) -> "Project":
    """Starts Django, and opens the project. Import models only after this."""
    start()
    from accounts.projects import open_project

    return open_project(name)
