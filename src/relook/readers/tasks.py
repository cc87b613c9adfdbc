"""A worker process: `python -m relook.readers.tasks PARENT_ID`."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

from relook.errors import RelookError
from relook.readers.formats import OpenFile, open_file
from relook.readers.workers import GREETING


def serve(parent: int) -> None:
    """Serve until the pipe closes. A request is a file, if it is new, a task's name, and its arguments."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing which a library prints is taken for a reply
    replies.write(b"\n%b%d\n" % (GREETING, os.getpid()))
    replies.flush()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.set_threshold(50_000)  # a page makes many small tuples, and hardly any cycles
    file = None
    opened: OpenFile | None = None
    while requests.peek(1):  # type: ignore[union-attr]
        new, name, arguments = pickle.load(requests)
        if new is not None:
            if opened:
                opened.close()
            file, opened = new, None
        assert file is not None
        try:
            opened = opened or open_file(file)
            reply = getattr(opened, name)(*arguments)
        except Exception as error:
            if os.environ.get("RELOOK_DEBUG") and not isinstance(error, RelookError):
                sys.excepthook(type(error), error, error.__traceback__)
            reply = error if isinstance(error, RelookError) else RelookError(f"{type(error).__name__}: {error}")
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
        del new, reply


def _end_with(parent: int) -> None:
    """Windows gives an orphan no new parent, so the process itself is watched."""
    with suppress(psutil.NoSuchProcess):
        watched = psutil.Process(parent)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        serve(int(sys.argv[1]))
    os._exit(0)
