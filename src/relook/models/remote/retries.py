"""Whether a failed request is worth another attempt, and after how long."""

import random

from relook.models.remote.failures import Cause, Failure

# A rate limit lifts within a minute, which seven pauses add up to. A server that is not running should be
# reported in a moment, and each timeout has already cost a long wait.
MAX_ATTEMPTS = {Cause.RATE_LIMITED: 8, Cause.SERVER_FAULT: 5, Cause.UNREACHABLE: 3, Cause.TIMED_OUT: 2}
FIRST_PAUSE_SECONDS = 0.5
# Pauses only ever grow by chance, so that parallel callers spread out and none comes back early.
MAX_JITTER = 0.25
# Past this much waiting for one reply, the user would rather be told.
MAX_TOTAL_PAUSE_SECONDS = 120


def pause_after(failure: Failure, earlier_pauses: list[float]) -> float | None:
    """Seconds to wait before the next attempt, or None to give up."""
    if len(earlier_pauses) + 1 >= MAX_ATTEMPTS.get(failure.cause, 1):
        return None
    pause = FIRST_PAUSE_SECONDS * 2.0 ** len(earlier_pauses) if failure.retry_after is None else failure.retry_after
    if sum(earlier_pauses) + pause > MAX_TOTAL_PAUSE_SECONDS:
        return None
    return pause * random.uniform(1, 1 + MAX_JITTER)
