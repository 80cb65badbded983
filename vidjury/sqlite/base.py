import sqlite3
import threading
from collections import defaultdict
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

WAIT_SECONDS = 60
_write_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def journal_mode(version: tuple[int, int, int]) -> str:
    """WAL, but only in releases where resetting the log cannot lose a committed write."""
    fixed = version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    return "WAL" if fixed else "TRUNCATE"


class DatabaseWrapper(base.DatabaseWrapper):
    """Transactions queue on one lock per process, since SQLite's own waiting is unfair polling."""

    held_lock: "threading.Lock | None" = None

    def get_connection_params(self) -> dict[str, Any]:
        return {**super().get_connection_params(), "timeout": WAIT_SECONDS}

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        connection.execute(f"PRAGMA journal_mode = {journal_mode(sqlite3.sqlite_version_info)}")
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        lock = _write_locks[self.alias]
        if not lock.acquire(timeout=WAIT_SECONDS):
            raise OperationalError("database is locked")
        self.held_lock = lock
        try:
            self.cursor().execute("BEGIN IMMEDIATE")
        except BaseException:
            self._release()
            raise

    def _release(self) -> None:
        if lock := self.held_lock:
            self.held_lock = None
            lock.release()

    def commit(self) -> None:
        # A commit that fails is followed by a rollback, which releases the lock.
        super().commit()
        self._release()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._release()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._release()
