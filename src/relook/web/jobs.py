"""Heavy work runs on a few threads, off the event loop, behind a queue that refuses when it is full."""

import asyncio
import math
import queue
import threading
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from starlette.exceptions import HTTPException
from starlette.requests import Request

T = TypeVar("T")
Emit = Callable[[Any], None]

# Proxies drop a stream that is silent for long.
SECONDS_BETWEEN_HEARTBEATS = 15
SECONDS_GIVEN_TO_STOP, MAX_ABANDONED = 0.5, 64


class CancelledError(BaseException):
    """Raised within a job, when it next reports, once nobody is listening."""


@dataclass(frozen=True, slots=True)
class _End:
    result: object = None
    error: Exception | None = None


class Job(Generic[T]):
    def __init__(self, work: Callable[[Emit], T]) -> None:
        self._work, self._loop = work, asyncio.get_running_loop()
        self._inbox: asyncio.Queue[object] = asyncio.Queue()
        self._is_cancelled = False
        self._end, self.is_over = _End(), threading.Event()

    def run(self) -> None:
        try:
            self._emit(None)
            self._emit(_End(self._work(self._emit)))
        except CancelledError:
            pass
        except Exception as error:
            self._post(_End(error=error))
        finally:
            self.is_over.set()

    def cancel(self) -> None:
        self._is_cancelled = True
        self.is_over.set()

    async def progress(self) -> AsyncGenerator[Any, None]:
        """What the work emits, and None as a heartbeat. Raises what the work raises; leaving early cancels it."""
        try:
            while True:
                try:
                    item = await asyncio.wait_for(self._inbox.get(), SECONDS_BETWEEN_HEARTBEATS)
                except TimeoutError:
                    item = None
                if isinstance(item, _End):
                    self._end = item
                    if item.error:
                        raise item.error
                    return
                yield item
        finally:
            self.cancel()

    async def outcome(self, request: Request) -> T:
        """Its result. If the client hangs up first, the work is cancelled."""
        async with aclosing(self.progress()) as progress:
            async for _ in progress:
                if await request.is_disconnected():
                    raise HTTPException(499, "The client closed the connection.")
        return self.result

    @property
    def result(self) -> T:
        """Once `progress` has ended."""
        return cast(T, self._end.result)

    def _emit(self, item: object) -> None:
        if self._is_cancelled:
            raise CancelledError
        self._post(item)

    def _post(self, item: object) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, item)


class Jobs:
    def __init__(self, workers: int, waiting: int) -> None:
        self.capacity, self.count = workers + waiting, 0
        self._workers, self._usual_seconds = workers, 1.0
        self._queue: queue.SimpleQueue[Job[Any]] = queue.SimpleQueue()
        self._lock, self._abandoned = threading.Lock(), list[threading.Thread]()
        for _ in range(workers):  # daemons, so that Ctrl-C does not wait for a model
            threading.Thread(target=self._serve, daemon=True).start()

    def check_room(self) -> None:
        if self.count >= self.capacity:
            wait = min(math.ceil(self._usual_seconds * self.count / self._workers / 2), 60)
            raise HTTPException(429, "The server is busy. Try again shortly.", {"Retry-After": str(max(wait, 1))})

    def start(self, work: Callable[[Emit], T]) -> Job[T]:
        with self._lock:
            self.check_room()
            self.count += 1
        self._queue.put(job := Job(work))
        return job

    async def run(self, work: Callable[[], T]) -> T:
        job = self.start(lambda _: work())
        async for _ in job.progress():
            pass
        return job.result

    def _serve(self) -> None:
        while True:
            job = self._queue.get()
            started = time.monotonic()
            # A call to a model cannot be interrupted, so a cancelled job is left to end on its own thread.
            (thread := threading.Thread(target=job.run, daemon=True)).start()
            job.is_over.wait()
            thread.join(SECONDS_GIVEN_TO_STOP)
            with self._lock:
                self._abandoned = [other for other in (*self._abandoned, thread) if other.is_alive()]
                is_crowded = len(self._abandoned) > MAX_ABANDONED
            if is_crowded:
                thread.join()
            del job, thread  # its pictures must not be held while the thread waits
            with self._lock:
                self.count -= 1
                self._usual_seconds += (time.monotonic() - started - self._usual_seconds) / 5
