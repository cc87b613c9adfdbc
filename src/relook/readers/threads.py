"""Share work between the cores. OpenCV, NumPy and the networks all let other threads run."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

MAX_THREADS = 8
CGROUP = Path("/sys/fs/cgroup")

Job = TypeVar("Job")
Result = TypeVar("Result")


def cores() -> int:
    """Count the cores that this process may use. In a container, they are fewer than the host's."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, _quota(CGROUP), MAX_THREADS)


@cache
def _quota(cgroup: Path) -> int:
    """The cores that a limit such as `docker run --cpus` comes to, in either version of Linux's control groups."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in names).split())
            if quota > 0:
                return math.ceil(quota / period)
    return MAX_THREADS


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    with ThreadPoolExecutor(cores()) as threads:
        return list(threads.map(work, jobs))
