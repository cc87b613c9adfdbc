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

from relook.readers.source import Progress

T = TypeVar("T")
Emit = Callable[[Any], None]
"""It takes a step to send on, the `Progress` of a read, or None. It raises once the job is cancelled."""

# Proxies drop a stream that is silent for long.
SECONDS_BETWEEN_HEARTBEATS = 15
# A read is long if it has taken this long, and has more pages than this still to do.
SECONDS_OF_A_SHORT_READ, PAGES_OF_A_SHORT_READ = 1.0, 8
SECONDS_GIVEN_TO_STOP, MAX_ABANDONED = 0.5, 64


class CancelledError(BaseException):
    """Raised within a job, when it next reports, once nobody is listening."""


@dataclass(frozen=True, slots=True)
class _End:
    result: object = None
    error: Exception | None = None


class Job(Generic[T]):
    def __init__(self, work: Callable[[Emit], T], long_turns: threading.Semaphore) -> None:
        self._work, self._long_turns, self._loop = work, long_turns, asyncio.get_running_loop()
        self._inbox: asyncio.Queue[object] = asyncio.Queue()
        self._is_cancelled = self._has_long_turn = False
        self._end, self._started = _End(), 0.0
        self.is_over, self.leaves_its_turn = threading.Event(), threading.Event()

    def run(self) -> None:
        self._started = time.monotonic()
        try:
            self._emit(None)
            self._emit(_End(self._work(self._emit)))
        except CancelledError:
            pass
        except Exception as error:
            self._post(_End(error=error))
        finally:
            if self._has_long_turn:
                self._long_turns.release()
            self.cancel()

    def cancel(self) -> None:
        self._is_cancelled = True
        self.is_over.set()
        self.leaves_its_turn.set()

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
        """It is known once `progress` has ended."""
        return cast(T, self._end.result)

    def _emit(self, item: object) -> None:
        if isinstance(item, Progress):
            is_slow = time.monotonic() - self._started > SECONDS_OF_A_SHORT_READ
            if is_slow and item.total - item.done > PAGES_OF_A_SHORT_READ:
                self._wait_for_long_turn()
            item = None
        if self._is_cancelled:
            raise CancelledError
        self._post(item)

    def _wait_for_long_turn(self) -> None:
        """A long read goes on in a queue of its own, so that a small question need not wait behind it."""
        self.leaves_its_turn.set()
        while not self._has_long_turn:
            self._emit(None)
            self._has_long_turn = self._long_turns.acquire(timeout=SECONDS_GIVEN_TO_STOP)

    def _post(self, item: object) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, item)


class Jobs:
    def __init__(self, workers: int, waiting: int) -> None:
        self.capacity, self.count = workers + waiting, 0
        self._workers, self._usual_seconds = workers, 1.0
        self._queue: queue.SimpleQueue[Job[Any]] = queue.SimpleQueue()
        self._lock, self._abandoned = threading.Lock(), list[threading.Thread]()
        self._long_turns = threading.Semaphore(workers)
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
        self._queue.put(job := Job(work, self._long_turns))
        return job

    async def run(self, work: Callable[[], T]) -> T:
        job = self.start(lambda _: work())
        async for _ in job.progress():
            pass
        return job.result

    def _serve(self) -> None:
        while True:
            self._give_turn(self._queue.get())

    def _give_turn(self, job: Job[Any]) -> None:
        started = time.monotonic()
        (thread := threading.Thread(target=job.run, daemon=True)).start()
        job.leaves_its_turn.wait()
        if job.is_over.is_set():
            self._see_out(job, thread, started)
        else:
            threading.Thread(target=self._see_out, args=(job, thread, started), daemon=True).start()

    def _see_out(self, job: Job[Any], thread: threading.Thread, started: float) -> None:
        """A call to a model cannot be interrupted, so a cancelled job is left to end on its own thread."""
        job.is_over.wait()
        thread.join(SECONDS_GIVEN_TO_STOP)
        with self._lock:
            self._abandoned = [other for other in (*self._abandoned, thread) if other.is_alive()]
            is_crowded = len(self._abandoned) > MAX_ABANDONED
        if is_crowded:
            thread.join()
        with self._lock:
            self.count -= 1
            self._usual_seconds += (time.monotonic() - started - self._usual_seconds) / 5
