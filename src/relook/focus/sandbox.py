"""Run untrusted Python. Text in a picture can steer a model, so its code gets no files, network or environment.

The interpreter is Monty, in a process of its own. It can call only the functions that it is handed.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from pydantic_monty import CollectString, Monty, MontyCrashedError, MontyError, MontyRuntimeError, ResourceLimits

MAX_SECONDS = 3.0
MAX_MEMORY = 128 * 1024 * 1024
MAX_HOST_CALLS = 300
# A model is shown this many characters of what it printed; past the second limit, the code is stopped.
MAX_SHOWN, MAX_PRINTED = 6000, 1_000_000

_LIMITS = ResourceLimits(max_feed_duration_secs=MAX_SECONDS, max_memory=MAX_MEMORY, max_suspensions=MAX_HOST_CALLS)


@dataclass(frozen=True, slots=True)
class Output:
    printed: str = ""
    error: str | None = None


class Sandbox:
    """Variables last from one `run` to the next. Code that hits a limit leaves them as they were before it."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self._functions = dict(functions)
        self._closing = ExitStack()
        self._pool: Monty | None = None
        self._variables: bytes | None = None

    def close(self) -> None:
        self._closing.close()

    def run(self, code: str, inputs: dict[str, Any] | None = None) -> Output:
        if self._pool is None:
            self._pool = self._closing.enter_context(Monty(max_processes=1, request_timeout=10 * MAX_SECONDS))
        printed, error = CollectString(MAX_PRINTED), None
        # A limit stops the interpreter mid-operation, so each run starts a fresh one from the saved variables.
        try:
            with self._pool.checkout(script_name="action.py", limits=_LIMITS, os_policy={"sleep": "zero"}) as session:
                if self._variables:
                    session.load_session(self._variables)
                try:
                    session.feed_run(code, inputs=inputs, external_lookup=self._functions, print_callback=printed)
                except MontyError as failure:
                    if _hit_a_limit(failure):
                        raise
                    error = _describe(failure)
                self._variables = session.dump()
        except (MontyError, RuntimeError, ValueError) as failure:
            limits = f"{MAX_SECONDS:g} seconds, {MAX_MEMORY >> 20} MB of memory and {MAX_PRINTED >> 10} KB of output"
            error = f"{_describe(failure)}\nAn action has {limits}. Its variables were not kept."
        return Output(_shortened(printed.output.rstrip()), error)


def _hit_a_limit(failure: MontyError) -> bool:
    return isinstance(failure, MontyCrashedError) or isinstance(failure.exception(), TimeoutError | MemoryError)


def _describe(failure: Exception) -> str:
    if isinstance(failure, MontyCrashedError):
        return "TimeoutError: the code ran too long." if failure.timed_out else "MemoryError: the interpreter gave out."
    if not isinstance(failure, MontyRuntimeError):
        return _shortened(str(failure))
    line = next((frame.source_line for frame in failure.traceback() if frame.source_line), None)
    return _shortened(failure.display("type-msg")) + (f"\n  in: {line.strip()[:200]}" if line else "")


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}\n[cut: {len(text) - MAX_SHOWN} more characters]"
