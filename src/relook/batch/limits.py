"""How fast a batch may go and what it may spend, and the one gate that holds every worker to that."""

import math
import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from relook.batch.ledger import Tally
from relook.errors import InputError

Admission = Literal["go", "wait", "stop"]

# Sums of prices are not exact.
ROUNDING_IN_DOLLARS = 1e-9


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    concurrency: int | None = None
    """Questions at once; on Ray, in each worker."""
    rate: float | None = None
    """Requests a minute."""
    max_cost: float | None = None
    price: tuple[float, float] | None = None
    ray: str | None = None
    """The address of a cluster, or `local` to start one."""
    workers: int | None = None

    def __post_init__(self) -> None:
        for name in ("concurrency", "rate", "max_cost", "workers"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"--{name.replace('_', '-')} must be more than 0, not {value:g}.")
        if self.workers and not self.ray:
            raise InputError("--workers counts Ray's workers. Add --ray, or use --concurrency.")


class Gate:
    """No method blocks, so that on Ray one actor can serve every worker."""

    def __init__(self, limits: Limits, done: Tally, paid: Mapping[str, float]) -> None:
        """`paid` is what earlier runs paid towards unfinished questions."""
        self._limits, self._lock = limits, threading.Lock()
        self._paid, self._running = dict(paid), set[str]()
        self._spent, self._dearest, self._is_known = done.cost + sum(paid.values()), done.dearest, True
        self._next_call, self._begun = 0.0, Counter[str]()

    def admit(self, id: str) -> Admission:
        """A question starts only if it, and each one under way, could cost as much as the dearest so far."""
        if (most := self._limits.max_cost) is None:
            return "go"
        with self._lock:
            fits = self._spent + (len(self._running) + 1) * self._dearest <= most + ROUNDING_IN_DOLLARS
            if self._running and not (fits and self._dearest):
                return "wait"
            if not (fits and self._is_known):
                return "stop"
            self._running.add(id)
            return "go"

    def settle(self, id: str, cost: float | None) -> None:
        with self._lock:
            self._running.discard(id)
            self._spent += (cost or 0) - self._paid.pop(id, 0)
            self._dearest, self._is_known = max(self._dearest, cost or 0), self._is_known and cost is not None

    def take_up(self, ids: Sequence[str]) -> int:
        """How often a task of these questions has been begun. If before, its worker died, and holds no places."""
        with self._lock:
            self._running.difference_update(ids)
            self._begun[ids[0]] += 1
            return self._begun[ids[0]]

    def book_call(self) -> float:
        """The seconds to wait before making it."""
        with self._lock:
            now = time.monotonic()
            start = max(now, self._next_call)
            self._next_call = start + (60 / self._limits.rate if self._limits.rate else 0)
            return start - now
