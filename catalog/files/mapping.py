"""Column and label mappings as users type them. Only the user's half may hold an equals sign."""

from collections.abc import Callable, Iterable

from accounts.errors import UserError


def column_pairs(entries: Iterable[str] | None) -> dict[str, str]:
    return _pairs(entries, str.partition, "model_a=system_1")


def label_pairs(entries: Iterable[str] | None) -> dict[str, str]:
    return _pairs(entries, str.rpartition, "1=model_a")


def _pairs(
    entries: Iterable[str] | None, split: Callable[[str, str], tuple[str, str, str]], example: str
) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in filter(str.strip, entries or ()):
        key, sign, value = (part.strip() for part in split(entry, "="))
        if not sign:
            raise UserError(f"The mapping {entry!r} needs an equals sign, as in {example}.")
        if pairs.setdefault(key, value) != value:
            raise UserError(f"{key!r} is mapped twice: to {pairs[key]!r} and to {value!r}.")
    return pairs
