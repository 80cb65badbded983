"""How much a table may hold. Each limit is checked before the memory that it guards is taken."""

from accounts.errors import UserError

MAX_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_NESTING = 32
MAX_JSON_CONTAINERS = 10_000_000
MAX_NAME_LENGTH = 2_000


def check_limit(name: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UserError(f"{name} has more than {limit:,} {what}, which is the limit.")


def check_shape(name: str, rows: int, columns: int) -> None:
    check_limit(name, rows, MAX_ROWS, "rows")
    check_limit(name, columns, MAX_COLUMNS, "columns")
    check_limit(name, rows * columns, MAX_CELLS, "cells")
