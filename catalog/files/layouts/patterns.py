"""A user's own description of a layout, such as `{task}/{model}_seed{sample}.mp4`."""

import re
import unicodedata
from collections.abc import Iterable

from accounts.errors import UserError
from catalog.files.layouts.terms import Named

NUMBERS = {"{index}": r"(?P<index>\d{1,9})", "{sample}": r"(?P<sample>\d{1,18})"}
TEXTS = {
    "{model}": r"(?P<model>[^/]+?)",
    "{task}": r"(?P<task>[^/]+)",
    "{prompt}": r"(?P<task>[^/]+)",
    "{category}": r"(?P<category>[^/]+)",
    "*": r"[^/]*?",
}
FIELDS = {**NUMBERS, **TEXTS, "**/": r"(?:[^/]+/)*"}
TOKEN = re.compile(r"(\{[^{}]*\}|\*\*/|\*)")
MAX_TEXTS_PER_NAME = 3  # Matching takes time to the power of this.


def _compile(pattern: str) -> re.Pattern[str]:
    pattern = unicodedata.normalize("NFC", pattern).strip().removeprefix("./").removesuffix(".{ext}")
    crowded = any(sum(map(name.count, TEXTS)) > MAX_TEXTS_PER_NAME for name in pattern.split("/"))
    if crowded or pattern.count("**") > 1:
        raise UserError(
            f"A pattern may hold one ** and {MAX_TEXTS_PER_NAME} text fields or stars between slashes."
        )
    seen: set[str] = set()
    expression = ""
    for position, token in enumerate(TOKEN.split(pattern)):
        if position % 2 == 0:
            expression += re.escape(token)
        elif token not in FIELDS:
            raise UserError(f"The pattern has the unknown field {token}. It may use {', '.join(FIELDS)}.")
        elif name := re.match(r"\(\?P<(\w+)>", FIELDS[token]):
            expression += f"(?P={name[1]})" if name[1] in seen else FIELDS[token]
            seen.add(name[1])
        else:
            expression += FIELDS[token]
    if len(seen & {"task", "index"}) != 1:
        raise UserError("The pattern needs exactly one of {task}, {prompt} and {index}.")
    return re.compile(expression, re.IGNORECASE)


def name_by_pattern(paths: Iterable[str], pattern: str, model: str) -> list[Named]:
    """The pattern covers a whole path, with or without its extension."""
    expression = _compile(pattern)
    if not model and "model" not in expression.groupindex:
        raise UserError("The pattern has no {model}. Add it, or name the model with --model.")
    named = []
    for path in paths:
        if found := expression.fullmatch(path.rpartition(".")[0]) or expression.fullmatch(path):
            fields = found.groupdict()
            named.append(
                Named(
                    path,
                    model or fields["model"],
                    fields.get("task") or fields["index"],
                    (fields["category"],) if "category" in fields else (),
                    int(fields.get("sample", 0)),
                    is_position="index" in fields,
                )
            )
    return named
