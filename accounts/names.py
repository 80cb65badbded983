import unicodedata

from accounts.errors import UserError

MAX_NAME_LENGTH = 200


def clean_name(name: str, kind: str) -> str:
    """A name that a user typed for a project, study, judge or the like, as it is stored."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        raise UserError(f"The {kind} needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f"The {kind}'s name is longer than the limit of {MAX_NAME_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise UserError(f"The {kind}'s name {name!r} holds a character that cannot be shown.")
    return name
