import hashlib


def draw(*keys: int | str) -> int:
    """A 64-bit number that looks random, and is the same for these keys on every machine."""
    return int.from_bytes(hashlib.blake2b("/".join(map(str, keys)).encode(), digest_size=8).digest())
