from collections import defaultdict
from typing import Any

from vidjury.cli.output import print_table

LINES_SHOWN = 20
DRY_RUN = "Dry run: nothing was imported. Files matched: {files:,}. Tasks: {tasks:,}."
DONE = (
    "Clips: {added:,} added, {replaced:,} replaced, {unchanged:,} unchanged. "
    "Re-encoded to play in browsers: {reencoded:,}. Tasks: {tasks:,}."
)


def show_import(report: dict[str, Any]) -> None:
    if report["dry_run"]:
        rows = (
            (m["file"], m["model"], m["task"][:60], m["sample"], m["prompt"][:60]) for m in report["matched"]
        )
        print("File", "Model", "Task", "Sample", "Prompt", sep="\t")
        for row in rows:
            print(*(" ".join(str(cell).split()) for cell in row), sep="\t")
    missing = defaultdict(list)
    for gap in report["missing"]:
        missing[gap["model"]].append(gap["task"][:60])
    table = []
    for model in report["models"]:
        gaps = missing[model["model"]]
        more = f" and {len(gaps) - 5:,} more" if len(gaps) > 5 else ""
        table.append((model["model"], model["clips"], len(gaps), ", ".join(gaps[:5]) + more))
    print_table(f"Read as {report['layout']}", ("Model", "Clips", "Missing", "Missing for"), table)
    unmatched = report["unmatched"][: None if report["dry_run"] else LINES_SHOWN]
    for kind, problems in (("Unreadable", report["unreadable"]), ("Unmatched", unmatched)):
        for problem in problems:
            print(f"{kind}: {problem['file']}: {problem['reason']}")
    if hidden := len(report["unmatched"]) - len(unmatched):
        print(f"{hidden:,} more are unmatched. --dry-run lists them, and --pattern describes any layout.")
    if bare := report["tasks_without_prompt"]:
        print(f"Tasks with no prompt: {bare:,}. Give their prompts with --prompts FILE.")
    print((DRY_RUN if report["dry_run"] else DONE).format(**report, files=len(report["matched"])))
