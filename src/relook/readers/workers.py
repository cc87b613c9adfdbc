"""Processes that read pages. One that has worked too long on a task, or whose work is no longer wanted, is killed.

They are plain subprocesses, so a script needs no `__main__` guard, and each keeps its latest file open.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any

import psutil

from relook.errors import RelookError
from relook.readers.threads import cores

if TYPE_CHECKING:
    from relook.files.loading import File

# Processor time, not the clock's, so that a busy machine reads the same pages as a quiet one.
SECONDS_A_TASK = 120.0
# A worker that has had no processor time at all for this long is stuck.
SECONDS_WITHOUT_WORK = 600.0
POLL_SECONDS = 0.2
# When no worker has come free for this long, they are on slow pages, and one more is started.
SECONDS_WAITED_FOR_A_WORKER = 2.0
# PDFium and the allocator keep some of what each page used, so a worker is replaced past either of these.
TASKS_A_WORKER, MEGABYTES_A_WORKER = 500, 600
# A worker's first line, with its process id. Python may print anything before it, as it starts.
GREETING = b"relook worker "

Task = tuple[str, tuple[Any, ...]]
"""A method of `formats.OpenFile`, and its arguments."""


class _StoppedError(RelookError):
    """The worker's process ended."""


class _Worker:
    def __init__(self) -> None:
        # Its threads are spent on OCR. With small matrices, those of BLAS would only spin.
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", "relook.readers.tasks", str(os.getpid())]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        self.process = psutil.Process(self._child.pid)
        self.holds, self.tasks_done, self._replies = ("", ""), 0, SimpleQueue[object]()
        threading.Thread(target=self._listen, args=(self._child.stdout,), daemon=True).start()

    def run(self, file: "File", task: Task, cancelled: threading.Event) -> object:
        """Return what the task gives, or the error that it met."""
        assert self._child.stdin
        try:
            request = (None if self.holds == (file.name, file.digest) else file, *task)
            pickle.dump(request, self._child.stdin, pickle.HIGHEST_PROTOCOL)
            self._child.stdin.flush()
            self.holds, self.tasks_done = (file.name, file.digest), self.tasks_done + 1
            return self._reply(cancelled)
        except (OSError, ValueError, psutil.Error):
            self.close()
            return _StoppedError("the reader stopped on it, or ran out of memory")

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    @property
    def is_fresh(self) -> bool:
        with suppress(psutil.Error):
            megabytes = self.process.memory_info().rss / 2**20
            return self.is_alive and self.tasks_done < TASKS_A_WORKER and megabytes < MEGABYTES_A_WORKER
        return False

    def close(self) -> None:
        with suppress(psutil.Error):
            self.process.kill()
        self._child.kill()
        self._child.wait()
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.close()

    def _reply(self, cancelled: threading.Event) -> object:
        started = latest = self._seconds_worked()
        worked_at = time.monotonic()
        while not cancelled.is_set():
            with suppress(Empty):
                if isinstance(reply := self._replies.get(timeout=POLL_SECONDS), EOFError):
                    raise BrokenPipeError
                return reply
            if (worked := self._seconds_worked()) > latest + POLL_SECONDS:
                latest, worked_at = worked, time.monotonic()
            if worked - started > SECONDS_A_TASK or time.monotonic() - worked_at > SECONDS_WITHOUT_WORK:
                break
        self.close()
        return RelookError(f"it needs over {SECONDS_A_TASK:g} seconds of work")

    def _seconds_worked(self) -> float:
        times = self.process.cpu_times()
        return float(times.user + times.system)

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, suppress(Exception):  # a reply that is cut off can raise anything
            greeting = next(line for line in replies if line.startswith(GREETING))
            # In a virtual environment on Windows, the child is only a launcher of the process that works.
            self.process = psutil.Process(int(greeting.removeprefix(GREETING)))
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(EOFError())


class _Pool:
    """Many callers share a few workers. The caller with the least to do goes first."""

    def __init__(self) -> None:
        self.idle: list[_Worker] = []
        self.all: set[_Worker] = set()
        self._changed, self._waiting, self._tickets = threading.Condition(), set[tuple[int, int]](), count()

    def start(self, wanted: int) -> None:
        with self._changed:
            self.idle += [self._new() for _ in range(min(wanted, cores()) - len(self.idle))]

    def take_spare(self, file: "File") -> _Worker | None:
        """Take a free worker, if there is one, for a caller that has a task running already."""
        with self._changed:
            return None if self._waiting else self._free(file, cores())

    def take(self, file: "File", tasks: int, on_wait: Callable[[], object]) -> _Worker:
        with self._changed:
            self._waiting.add(ticket := (tasks, next(self._tickets)))
        try:
            since = time.monotonic()
            while True:
                with self._changed:
                    if ticket != min(self._waiting):
                        since = time.monotonic()
                    elif worker := self._free(file, cores() + (tasks == 1)):
                        return worker
                    elif time.monotonic() - since > SECONDS_WAITED_FOR_A_WORKER:
                        return self._new()
                    self._changed.wait(POLL_SECONDS)
                on_wait()
        finally:
            with self._changed:
                self._waiting.remove(ticket)
                self._changed.notify_all()

    def give_back(self, worker: _Worker) -> None:
        with self._changed:
            if is_kept := worker.is_fresh and len(self.idle) < max(cores(), 4):
                self.idle.append(worker)
            else:
                self.all.discard(worker)
            self._changed.notify_all()
        if not is_kept:
            worker.close()

    def _free(self, file: "File", most: int) -> _Worker | None:
        for worker in sorted(self.idle, key=lambda each: (each.holds != (file.name, file.digest), -each.tasks_done)):
            self.idle.remove(worker)
            if worker.is_alive:
                return worker
            self.all.discard(worker)
            worker.close()
        return self._new() if len(self.all) < most else None

    def _new(self) -> _Worker:
        self.all.add(worker := _Worker())
        return worker


_pool = _Pool()
# After a fork, the parent's pipes must not be closed by the collector: a thread that is gone holds their locks.
_inherited: list[_Pool] = []


def run_tasks(file: "File", tasks: Iterable[Task], on_wait: Callable[[], object] = tuple) -> Iterator[tuple[Task, Any]]:
    """Yield each task with its result or `RelookError`, as they finish. `on_wait` may raise, to cancel the rest.

    A task whose worker is killed from outside is tried once more.
    """
    waiting, finished, cancelled = deque(tasks), SimpleQueue[tuple[Task, object]](), threading.Event()
    pool, running, retried = _pool, 0, set[Task]()

    def run(worker: _Worker, task: Task) -> None:
        result: object = RelookError("the reader failed on it")
        try:
            result = worker.run(file, task, cancelled)
        finally:
            pool.give_back(worker)
            finished.put((task, result))

    try:
        while waiting or running:
            while waiting and running < cores():
                if not (worker := pool.take_spare(file) if running else pool.take(file, len(waiting), on_wait)):
                    break
                threading.Thread(target=run, args=(worker, waiting.popleft()), daemon=True).start()
                running += 1
            on_wait()
            try:
                task, result = finished.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            running -= 1
            if isinstance(result, _StoppedError) and task not in retried:
                retried.add(task)
                waiting.appendleft(task)
            else:
                yield task, result
    finally:
        cancelled.set()


def start_early(count: int = 1) -> None:
    """Have workers load their libraries while this process loads its own."""
    _pool.start(count)


@atexit.register
def _close_all() -> None:
    for worker in list(_pool.all):
        worker.close()


def _leave_workers_to_the_parent() -> None:
    global _pool
    _inherited.append(_pool)
    _pool = _Pool()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_workers_to_the_parent)
