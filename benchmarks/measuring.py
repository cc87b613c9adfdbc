"""The time and the memory of a whole process, with its workers. Linux only."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RELOOK = [sys.executable, "-m", "relook"]


class Measure(NamedTuple):
    seconds: float
    megabytes: int
    """The most that it and its workers held at one time, with shared pages counted once."""
    said: str


def measured(command: list, cache: str | Path) -> Measure:
    with tempfile.TemporaryFile("w+") as output:
        settings, started, peak = os.environ | {"RELOOK_CACHE": str(cache)}, time.perf_counter(), 0
        process = subprocess.Popen(command, env=settings, stdout=output, stderr=output)
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode:
            sys.exit(f"{command[:4]} failed:\n{output.read()[-2000:]}")
        return Measure(seconds, peak >> 10, output.read())


def _kilobytes(process: int) -> int:
    folder = Path(f"/proc/{process}")
    try:
        share = re.search(r"^Pss: +(\d+)", (folder / "smaps_rollup").read_text(), re.M)
        children = [int(child) for task in folder.glob("task/*/children") for child in task.read_text().split()]
    except OSError:  # it has just ended
        return 0
    return int(share[1] if share else 0) + sum(map(_kilobytes, children))
