"""What the three batch APIs share. A batch runs when it is first looked at while `hold_batches` is false."""

import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.lmm_servers.calls import Invalid, require
from tests.support.lmm_servers.service import ERRORS

PAGE = 3  # Short pages, so that tests turn them.


@dataclass
class Batch:
    id: str
    wire: object
    requests: dict  # Bodies by custom id.
    details: dict
    created: float = field(default_factory=time.time)
    state: str = "running"  # Then "completed" or "cancelled".
    results: dict = field(default_factory=dict)  # (status, body) by custom id, for those that ran.

    @property
    def created_text(self):
        return datetime.fromtimestamp(self.created, UTC).isoformat().replace("+00:00", "Z")


def create(service, wire, prefix, requests, details):
    require(requests, "A batch needs a request.")
    require(len(dict(requests)) == len(requests), "Custom ids must be unique.")
    batch = Batch(f"{prefix}{len(service.batches) + 1}", wire, dict(requests), details)
    service.batches[batch.id] = batch
    return batch


def look(service, batch_id):
    batch = service.batches[batch_id]
    if batch.state == "running" and not service.hold_batches:
        _run(service, batch, len(batch.requests), "completed")
    return batch


def cancel(service, batch_id):
    """Half of it has run by then."""
    batch = service.batches[batch_id]
    require(batch.state == "running", "The batch has ended.")
    _run(service, batch, len(batch.requests) // 2, "cancelled")
    return batch


def page(service, wire, after):
    """Some batches, newest first, and whether more follow."""
    ids = [batch.id for batch in reversed(service.batches.values()) if batch.wire is wire]
    ids = ids[ids.index(after) + 1 :] if after else ids
    return [look(service, batch_id) for batch_id in ids[:PAGE]], len(ids) > PAGE


def store_file(service, prefix, content):
    name = f"{prefix}{len(service.files) + 1}"
    service.files[name] = content
    return name


def read_lines(content):
    return [json.loads(line) for line in content.splitlines()]


def write_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def _run(service, batch, count, state):
    # Results come in any order.
    for custom_id, body in reversed(list(batch.requests.items())[:count]):
        batch.results[custom_id] = _result(service, batch.wire, body)
    batch.state = state


def _result(service, wire, body):
    try:
        call = wire.parse(body)
    except Invalid as error:
        return wire.error("invalid", str(error))
    call.batch = True
    fault = service.next_fault(call)
    if fault in (*ERRORS, "timeout", "not_json", "error_in_200"):
        return wire.error(fault if fault in ERRORS else "server_error")
    return 200, service.answer(wire, call, fault, service.read_cache(wire, call))
