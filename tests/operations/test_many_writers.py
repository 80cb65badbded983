from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from accounts.models import Project
from vidjury.sqlite.base import journal_mode


def test_transactions_that_read_then_write_never_meet_a_lock_error(transactional_db):
    def write(thread):
        for number in range(10):
            with transaction.atomic():
                Project.objects.count()
                Project.objects.create(name=f"{thread}-{number}")
                transaction.set_rollback(number == 0)
        connection.close()

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(write, range(16)))
    assert Project.objects.count() == 16 * 9


@pytest.mark.parametrize(
    ("version", "has_wal"),
    [
        ("3.40.1", False),
        ("3.44.6", True),
        ("3.46.1", False),
        ("3.50.7", True),
        ("3.51.2", False),
        ("3.51.3", True),
    ],
)
def test_wal_is_used_only_where_its_reset_fault_is_fixed(version, has_wal):
    assert (journal_mode(tuple(map(int, version.split(".")))) == "WAL") == has_wal
