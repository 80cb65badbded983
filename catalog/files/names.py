"""When two spellings are one name."""

import re
import unicodedata


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def word_key(word: str) -> str:
    """For headers and labels, where `Model A`, `model_a` and `model-a` are one word."""
    return re.sub(r"(?<=\w)([-_]+|[.:]$)|[\ufeff\u200b]", "", name_key(word))
