"""Processes that read pages. One that runs past its time, or whose work is no longer wanted, is killed."""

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
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from relook.errors import RelookError
from relook.readers.threads import cores

if TYPE_CHECKING:
    from relook.picture import File

SECONDS_A_TASK = 120.0
POLL_SECONDS = 0.2
# When no worker has come free for this long, they are on slow pages, and one more is started.
SECONDS_WAITED_FOR_A_WORKER = 2.0
# PDFium and the allocator keep some of what each page used, so a worker is replaced past either of these.
TASKS_A_WORKER, MEGABYTES_A_WORKER = 500, 700

Task = tuple[str, tuple[Any, ...]]

_idle: list["_Worker"] = []
_started: "WeakSet[_Worker]" = WeakSet()
_lock = threading.Condition()


class _Worker:
    def __init__(self) -> None:
        # Its threads are spent on OCR. With small matrices, those of BLAS would only spin.
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", "relook.readers.tasks"]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | settings
        )
        self.holds, self.tasks_done, self.megabytes = ("", ""), 0, 0.0
        _started.add(self)

    def run(self, file: "File", task: Task) -> Any:
        """What the task gives, or the error that it met."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            pickle.dump(
                (None if self.holds == (file.name, file.digest) else file, *task), requests, pickle.HIGHEST_PROTOCOL
            )
            requests.flush()
            self.holds, self.tasks_done = (file.name, file.digest), self.tasks_done + 1
            result, self.megabytes = pickle.load(replies)
            return result
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.kill()
            with suppress(OSError):
                replies.close()
                requests.close()
            return RelookError("the reader stopped on it, or ran out of memory")

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._process.communicate()


def run_tasks(file: "File", tasks: Iterable[Task], on_wait: Callable[[], object] = tuple) -> Iterator[tuple[Task, Any]]:
    """Each task with its result or its `RelookError`, as they finish. `on_wait` may raise, to cancel the rest."""
    waiting, finished = deque(tasks), SimpleQueue[tuple[_Worker, Any]]()
    busy: dict[_Worker, tuple[Task, float]] = {}

    def start(worker: _Worker, task: Task) -> None:
        busy[worker] = task, time.monotonic() + SECONDS_A_TASK
        threading.Thread(target=lambda: finished.put((worker, worker.run(file, task))), daemon=True).start()

    try:
        while waiting or busy:
            while waiting and len(busy) < cores() and (free := _take(file, must=not busy)):
                start(free, waiting.popleft())
            on_wait()
            for late in [worker for worker, (_, deadline) in busy.items() if time.monotonic() > deadline]:
                late.kill()
                yield busy.pop(late)[0], RelookError(f"it took over {SECONDS_A_TASK:g} seconds")
            with suppress(Empty):
                worker, result = finished.get(timeout=POLL_SECONDS if busy else 0)
                if worker in busy:
                    task, _ = busy.pop(worker)
                    _give_back(worker)
                    yield task, result
    finally:
        for worker in busy:
            worker.kill()


def start_early(count: int = 1) -> None:
    """Have workers load their libraries while this process loads its own."""
    with _lock:
        _idle.extend(_Worker() for _ in range(min(count, cores()) - len(_idle)))


def _take(file: "File", *, must: bool) -> _Worker | None:
    """Many callers share a few workers, but none waits long behind another's slow page."""
    with _lock:
        while True:
            for worker in sorted(_idle, key=lambda own: (own.holds != (file.name, file.digest), -own.tasks_done)):
                _idle.remove(worker)
                if worker.is_alive:
                    return worker
            if sum(worker.is_alive for worker in _started) <= cores():
                return _Worker()
            if not must:
                return None
            if not _lock.wait(SECONDS_WAITED_FOR_A_WORKER):
                _lock.notify_all()  # so that the others wait afresh, and do not each start one
                return _Worker()


def _give_back(worker: _Worker) -> None:
    with _lock:
        is_fresh = worker.tasks_done < TASKS_A_WORKER and worker.megabytes < MEGABYTES_A_WORKER
        if is_kept := worker.is_alive and is_fresh and len(_idle) < max(cores(), 4):
            _idle.append(worker)
            _lock.notify_all()
    if not is_kept:
        worker.close()


@atexit.register
def _close_all() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_started.clear)
