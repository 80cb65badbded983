from pathlib import Path
from typing import Annotated

import typer

from accounts.errors import UserError
from vidjury.cli.output import Format, FormatOption, note, print_result, progress
from vidjury.startup import start

commands = typer.Typer()
MOST_NAMED = 5


@commands.command()
def backup(file: Path, format: FormatOption = Format.TEXT) -> None:
    """Write everything to one zip file. People can go on voting."""
    start()
    from vidjury.backup.writing import back_up

    with progress("Backing up") as advance:
        written = back_up(file, progress=advance)
    if written.reports_gone:
        note(f"Reports left out, since their files are gone: {written.reports_gone:,}. Build them again.")
    document = {"file": str(file), "files": written.files, "missing": written.missing}
    print_result(format, document, f"Wrote the database and {written.files:,} files to {file}.")
    if missing := written.missing:
        more = f" and {len(missing) - MOST_NAMED:,} more" * (len(missing) > MOST_NAMED)
        raise UserError(
            f"{file} is incomplete. The database refers to files that are missing from the storage: "
            f"{', '.join(missing[:MOST_NAMED])}{more}. Copy them back from `files/` in an earlier backup."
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
