"""Results kept in this process for as long as the data behind them is unchanged."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

Value = TypeVar("Value")


@dataclass
class _Slot:
    working: threading.Lock = field(default_factory=threading.Lock)
    kept: tuple[Hashable, Any] | None = None


class Memo:
    """One value for each key, replaced when its stamp changes. The least recently used go first."""

    def __init__(self, size: int) -> None:
        self.size, self.slots, self.lock = size, OrderedDict[Hashable, _Slot](), threading.Lock()

    def get(self, key: Hashable, stamp: Hashable, make: Callable[[], Value]) -> Value:
        """Read the stamp before the data, so that a value is never older than its stamp."""
        with self.lock:
            slot = self.slots.setdefault(key, _Slot())
            self.slots.move_to_end(key)
            if len(self.slots) > self.size:
                self.slots.popitem(last=False)
        with slot.working:  # Those who ask at once wait for one answer.
            if slot.kept is None or slot.kept[0] != stamp:
                slot.kept = stamp, make()
            return slot.kept[1]
