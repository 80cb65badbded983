from pathlib import Path
from typing import Annotated

import typer

from vidjury.cli.output import Format, FormatOption, note, print_result, progress
from vidjury.startup import start

commands = typer.Typer()


@commands.command()
def backup(file: Path, format: FormatOption = Format.TEXT) -> None:
    """Write everything to one zip file. People can go on voting."""
    start()
    from vidjury.backup.writing import back_up

    with progress("Backing up") as advance:
        files = back_up(file, progress=advance)
    print_result(
        format, {"file": str(file), "files": files}, f"Wrote the database and {files:,} files to {file}."
    )


@commands.command()
def restore(
    file: Path,
    replace: Annotated[
        bool, typer.Option("--replace", help="Back up the data here, then replace it.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Bring back a backup, into SQLite or PostgreSQL."""
    start()
    from vidjury.backup import restoring
    from vidjury.running import refuse_while_running

    refuse_while_running()
    with progress("Restoring") as advance:
        restored = restoring.restore(file, replace=replace, progress=advance)
    if restored.earlier_data:
        note(f"The data that was here is in {restored.earlier_data}.")
    if restored.files is None:
        note("This backup holds no clips. It needs the `files` folder of the data folder that it came from.")
    document = {"projects": restored.projects, "files": restored.files or 0}
    print_result(
        format, document, f"Restored {restored.projects} projects and {restored.files or 0:,} files."
    )
