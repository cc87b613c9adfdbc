"""Whether a failed request is worth another attempt, and after how long.

The SDKs' own retries go by status alone, with one count for every cause. They would retry an exhausted quota, which is
a 429 too, and a text-only model that answers 500. They would miss a failure that a gateway reports inside a 200, and
hide a rate limit from the throttle. Google's ignores the wait that the server asks for.
"""

from collections.abc import Callable
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_result, wait_exponential, wait_random

from relook.models.remote.failures import Cause, Failure

# A rate limit lifts within a minute, which seven pauses add up to. A server that is not running should be
# reported in a moment, and each timeout has already cost a long wait.
MAX_ATTEMPTS = {
    Cause.RATE_LIMITED: 8,
    Cause.SERVER_FAULT: 5,
    Cause.UNREACHABLE: 3,
    Cause.CUT_OFF: 3,
    Cause.TIMED_OUT: 2,
}
FIRST_PAUSE_SECONDS = 0.5
# Pauses only ever grow by chance, so that parallel callers spread out and none comes back early.
MAX_JITTER = 0.25
# Past this much waiting for one reply, the user would rather be told.
MAX_TOTAL_PAUSE_SECONDS = 120

T = TypeVar("T")


def retried(attempt: Callable[[], T | Failure], sleep: Callable[[float], None]) -> T | Failure:
    """The first success, or the failure at which to give up."""
    retrying = Retrying(
        retry=retry_if_result(lambda outcome: isinstance(outcome, Failure)),
        wait=_pause,
        stop=_is_hopeless,
        sleep=sleep,
        retry_error_callback=_failure,
    )
    return retrying(attempt)


def _pause(state: RetryCallState) -> float:
    asked = _failure(state).retry_after
    least = wait_exponential(FIRST_PAUSE_SECONDS)(state) if asked is None else asked
    return wait_random(least, least * (1 + MAX_JITTER))(state)


def _is_hopeless(state: RetryCallState) -> bool:
    is_too_long = state.idle_for + state.upcoming_sleep > MAX_TOTAL_PAUSE_SECONDS
    return is_too_long or state.attempt_number >= MAX_ATTEMPTS.get(_failure(state).cause, 1)


def _failure(state: RetryCallState) -> Failure:
    assert state.outcome is not None
    failure: Failure = state.outcome.result()
    return failure
