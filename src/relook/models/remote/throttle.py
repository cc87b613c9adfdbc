"""Find how many requests at once a service allows, from its refusals."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Throttle:
    """It works as TCP does: no limit at first, half as many after a refusal, and one more for each good round."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running, self._limit = 0, float("inf")

    @contextmanager
    def slot(self) -> Iterator[None]:
        with self._changed:
            self._take()
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def pause(self, seconds: float) -> None:
        """Within a slot. It is kept meanwhile, so that other threads wait too; then this one queues again."""
        time.sleep(seconds)
        with self._changed:
            self._running -= 1
            self._changed.notify_all()
            self._take()

    def refused(self) -> None:
        with self._changed:
            self._limit = max(1, min(self._limit, self._running / 2))

    def served(self) -> None:
        with self._changed:
            self._limit += 1 / self._limit

    def _take(self) -> None:
        self._changed.wait_for(lambda: self._running + 1 <= self._limit)
        self._running += 1
