"""Heavy work runs on a few threads, off the event loop, behind a queue that refuses when it is full."""

import asyncio
import inspect
import math
import threading
import time
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import aclosing
from functools import partial, update_wrapper
from typing import Any, Generic, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from relook.readers.source import Progress
from relook.runtime.background import in_background

T = TypeVar("T")
Emit = Callable[[Any], None]
"""It takes a step to send on, the `Progress` of a read, or None. It raises once the job is cancelled."""

# Proxies drop a stream that is silent for long.
SECONDS_BETWEEN_HEARTBEATS = 15
# A read is long if it has taken this long, and has more pages than this still to do.
SECONDS_OF_A_SHORT_READ, PAGES_OF_A_SHORT_READ = 1.0, 8
SECONDS_GIVEN_TO_STOP = 0.5
# While more cancelled jobs than this are still running, no new one starts.
MAX_ABANDONED = 64

_END = object()


class CancelledError(BaseException):
    """Raised within a job, when it next reports, once nobody is listening."""


class Job(Generic[T]):
    def __init__(self, work: Callable[[Emit], T], long_turns: threading.Semaphore) -> None:
        self._work, self._long_turns, self._loop = work, long_turns, asyncio.get_running_loop()
        self._inbox, self._outcome = asyncio.Queue[object](), Future[T]()
        self._has_long_turn, self._started = False, 0.0
        self.is_over, self.leaves_its_turn = threading.Event(), threading.Event()

    def run(self) -> None:
        self._started = time.monotonic()
        try:
            self._emit(None)
            self._outcome.set_result(self._work(self._emit))
        except (Exception, CancelledError) as error:
            self._outcome.set_exception(error)
        finally:
            if self._has_long_turn:
                self._long_turns.release()
            self._post(_END)
            self.cancel()

    def cancel(self) -> None:
        self.is_over.set()
        self.leaves_its_turn.set()

    async def progress(self) -> AsyncGenerator[Any, None]:
        """Yield what the work emits, and None as a heartbeat, until it ends. Leaving early cancels it."""
        try:
            while True:
                try:
                    item = await asyncio.wait_for(self._inbox.get(), SECONDS_BETWEEN_HEARTBEATS)
                except TimeoutError:
                    item = None
                if item is _END:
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
        """It is known once `progress` has ended. It raises what the work raised."""
        return self._outcome.result()

    def _emit(self, item: object) -> None:
        if isinstance(item, Progress):
            is_slow = time.monotonic() - self._started > SECONDS_OF_A_SHORT_READ
            if is_slow and item.total - item.done > PAGES_OF_A_SHORT_READ:
                self._wait_for_long_turn()
            item = None
        if self.is_over.is_set():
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
        self._lock, self._abandoned = threading.Lock(), list[threading.Thread]()
        self._turns, self._long_turns = threading.Semaphore(workers), threading.Semaphore(workers)

    def check_room(self) -> None:
        if self.count >= self.capacity:
            wait = min(math.ceil(self._usual_seconds * self.count / self._workers / 2), 60)
            raise HTTPException(429, "The server is busy. Try again shortly.", {"Retry-After": str(max(wait, 1))})

    def start(self, work: Callable[[Emit], T]) -> Job[T]:
        with self._lock:
            self.check_room()
            self.count += 1
        in_background(self._see_through, job := Job(work, self._long_turns))
        return job

    def queued(self, route: Callable[..., T]) -> Callable[..., Any]:
        """Make a route run as a job. One that takes `emit` is given it, and is cancelled if its client hangs up."""
        signature = inspect.signature(route)

        async def in_turn(request: Request, **given: Any) -> T:
            if "emit" in signature.parameters:
                return await self.start(lambda emit: route(emit=emit, **given)).outcome(request)
            return await self.run(partial(route, **given))

        # FastAPI reads from the signature what to take from the request.
        taken = [inspect.signature(in_turn).parameters["request"]]
        taken += [parameter for name, parameter in signature.parameters.items() if name != "emit"]
        update_wrapper(in_turn, route).__dict__["__signature__"] = signature.replace(parameters=taken)
        return in_turn

    async def run(self, work: Callable[[], T]) -> T:
        job = self.start(lambda _: work())
        async for _ in job.progress():
            pass
        return job.result

    def _see_through(self, job: Job[Any]) -> None:
        """A call to a model cannot be interrupted, so a cancelled job is left to end on its own thread."""
        with self._turns:
            for other in self._abandoned[:-MAX_ABANDONED]:
                other.join()
            started, thread = time.monotonic(), threading.Thread(target=job.run, daemon=True)
            thread.start()
            job.leaves_its_turn.wait()
        job.is_over.wait()
        with self._lock:
            self._abandoned = [other for other in (*self._abandoned, thread) if other.is_alive()]
        thread.join(SECONDS_GIVEN_TO_STOP)
        with self._lock:
            self.count -= 1
            self._usual_seconds += (time.monotonic() - started - self._usual_seconds) / 5
