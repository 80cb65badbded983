"""Writing a report to a folder, without harming anything else that is in it."""

import json
import tempfile
from pathlib import Path

from accounts.errors import UserError
from accounts.models import Project
from reports.folder.contents import Progress, report_files
from reports.options import Options

MANIFEST = "report-files.json"


def write_report(project: Project, folder: Path, options: Options, progress: Progress) -> list[str]:
    """Replaces an earlier report once the new one is whole. Other files stay. Gives the new files."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = _earlier_files(folder)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".new-") as staging:
        names = []
        for name, content in report_files(project, options, progress):
            Path(staging, name).parent.mkdir(exist_ok=True)
            Path(staging, name).write_bytes(content)
            names.append(name)
        if taken := [name for name in sorted(set(names) - earlier) if (folder / name).exists()]:
            raise UserError(
                f"{folder / taken[0]} is not from a report, and would be overwritten. Pick another folder."
            )
        (folder / MANIFEST).write_text(json.dumps(sorted({*names, *earlier})))
        for name in earlier - set(names):
            (folder / name).unlink()
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            Path(staging, name).replace(folder / name)
    (folder / MANIFEST).write_text(json.dumps(sorted(names), indent=1))
    return sorted(names)


def _earlier_files(folder: Path) -> set[str]:
    """Only files that really lie inside the folder, whatever its list says."""
    if not (folder / MANIFEST).exists():
        return set()
    try:
        listed = set(json.loads((folder / MANIFEST).read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"{folder / MANIFEST} is damaged. Pick another folder.") from None
    return listed & {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
