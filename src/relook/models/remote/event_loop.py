"""One background event loop, on which any thread can wait for a request.

pydantic-ai is asynchronous. A loop of our own lets threads share connections, and lets a caller that is
already inside a loop, as in Jupyter, block on it.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import wait
from functools import cache
from typing import TypeVar

# On Windows, Ctrl-C is only noticed between waits.
INTERRUPT_CHECK_SECONDS = 0.2

T = TypeVar("T")

_starting = threading.Lock()


def wait_for(request: Coroutine[object, object, T]) -> T:
    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(request, loop)
    try:
        while not future.done():
            wait([future], INTERRUPT_CHECK_SECONDS)
        return future.result()
    finally:
        # After Ctrl-C this hangs up, so the server can stop generating.
        future.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="relook-models", daemon=True).start()
    return loop


if hasattr(os, "register_at_fork"):
    # A forked worker inherits the loop but not the thread that runs it.
    os.register_at_fork(before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_starting.release)
    os.register_at_fork(after_in_child=_loop.cache_clear)
