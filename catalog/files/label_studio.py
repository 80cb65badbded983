"""Label Studio's exports of a Pairwise or Choices question: JSON, and the flat JSON-MIN, CSV and TSV."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from accounts.errors import UserError
from catalog.files.records import Document, records_table
from catalog.files.table import Table

SELECTED = r'^\[?\{"selected": ?"(\w+)"\}\]?$'


def is_label_studio(document: Document) -> bool:
    first = document.value[0] if isinstance(document.value, list) and document.value else None
    return isinstance(first, dict) and {"data", "annotations"} <= first.keys()


def label_studio_table(document: Document) -> Table:
    """One row per answer, beside its task's data. Several questions become aspects."""
    records, numbers, questions = [], [], []
    for number, task in enumerate(document.value, 1):
        try:
            for annotator, question, answer in _answers(task):
                records.append({"annotator": annotator, **task["data"], "winner": answer})
                numbers.append(number)
                questions.append(question)
        except (KeyError, TypeError, AttributeError):
            raise UserError(f"{document.name}, record {number}: this is not a Label Studio task.") from None
    if not records:
        raise UserError(f"{document.name} has no answers to a Pairwise or Choices question.")
    if len(set(questions) - {""}) > 1:
        records = [{**record, "aspect": asked} for record, asked in zip(records, questions, strict=True)]
    return records_table(document.name, records, lambda row: f"record {numbers[row - 1]}")


def _answers(task: dict[str, Any]) -> Iterator[tuple[Any, str, str]]:
    for annotation in task["annotations"]:
        who = annotation.get("completed_by")
        who = who.get("email") or who.get("id") if isinstance(who, dict) else who
        results = [] if annotation.get("was_cancelled") else annotation["result"]
        # Beside a Pairwise question, Choices ask something else, such as how sure the annotator is.
        kind = "pairwise" if any(result.get("type") == "pairwise" for result in results) else "choices"
        answers = [result for result in results if result.get("type") == kind]
        for result in answers:
            answer = result["value"].get("selected") or ", ".join(result["value"].get("choices", []))
            yield who, str(result.get("from_name", "")), "unanswered" if answer == "none" else answer
        if not answers:
            yield who, "", "unanswered"


def with_selection(table: Table) -> Table:
    """In a flat export, the answer is a cell such as `[{"selected": "left"}]`, under the question's name."""
    if "annotation_id" not in table.header:
        return table
    sides = {title: column().str.extract(SELECTED) for title, column in table.columns}
    answers = {title: side for title, side in sides.items() if side.is_not_null().any()}
    if not answers:
        return table
    # A task that nobody has annotated yet is exported too, and is no vote.
    annotated = dict(table.columns)["annotation_id"]().fill_null("") != ""

    columns = {title: column() for title, column in table.columns}
    for title, side in answers.items():
        columns[title] = side.fill_null("none").replace("none", "unanswered")
    if len(answers) == 1:
        columns["winner"] = columns[next(iter(answers))]
    kept = [(title, partial(column.filter, annotated)) for title, column in columns.items()]
    return replace(table, columns=kept, rows=table.rows.filter(annotated))
