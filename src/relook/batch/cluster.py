"""Run the same workers on Ray Data. Only the driver writes results, so a worker that dies loses nothing."""

import json
import logging
import os
import pickle
import socket
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any, cast
from unittest.mock import patch
from urllib.parse import urlsplit

from relook.answering.asker import Asker
from relook.answering.options import Options
from relook.batch.ledger import Ledger, Result
from relook.batch.limits import Gate, Limits
from relook.batch.questions import Question
from relook.batch.worker import BatchJob, Worker
from relook.errors import InputError, RelookError, reason_of, require

# A task ends with its slowest question, so it holds a few rounds of them; but a kill loses what it has not returned.
ROUNDS_A_TASK = 4
# Ray would give a picture that kills its worker to the next one for ever.
MAX_TRIES_A_TASK = 3
CONNECT_SECONDS = 10
_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_DISABLE_PROGRESS_BARS": "1", "RAY_BACKEND_LOG_LEVEL": "fatal"}


class _RemoteGate:
    def __init__(self, actor: Any) -> None:
        self._actor = actor

    def __getattr__(self, method: str) -> Any:
        import ray

        return lambda *arguments: ray.get(getattr(self._actor, method).remote(*arguments))


class _RayWorker:
    """Made once in each of Ray's processes, so its models are loaded once."""

    def __init__(self, options: Options, job: BatchJob, limits: Limits, gate: Any, journals: Path, cwd: Path) -> None:
        with suppress(OSError):
            os.chdir(cwd)  # the driver's, which relative paths start from
        self._worker = Worker(Asker(options), job, limits, cast(Gate, _RemoteGate(gate)), journals)

    def __call__(self, row: Mapping[str, Any]) -> dict[str, str]:
        questions: list[Question] = pickle.loads(row["questions"])
        if self._worker.gate.take_up([str(question.id) for question in questions]) > MAX_TRIES_A_TASK:
            why = f"{MAX_TRIES_A_TASK} workers died on this question or one beside it. Give them more memory and rerun."
            return {"results": json.dumps([{"id": q.id, **self._worker.failure(q, why)} for q in questions])}
        return {"results": json.dumps(list(self._worker.answer(questions)))}


def answer_on_ray(worker: Worker, ledger: Ledger, paid: dict[str, float]) -> Generator[Result, None, None]:
    """Each of Ray's workers is set up as `worker` is."""
    if not ledger.tally.left:
        return
    asker, limits = worker.asker, worker.limits
    # Workers must not pick a default model of their own.
    options = replace(asker.options, model=asker.options.model or asker.model_name)
    with _connected(limits) as ray:
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if asker.model_name.startswith("local:") else 0
        workers = limits.workers or gpus or max(1, int(resources.get("CPU", 1)))
        size = max(1, min(ROUNDS_A_TASK * worker.concurrency, ledger.tally.left // workers))
        tasks = [{"questions": pickle.dumps(task)} for task in _tasks(ledger.pending(), size)]
        gate = ray.remote(num_cpus=0)(Gate).remote(limits, ledger.tally, paid)
        most = min(workers, len(tasks))
        pool = ray.data.ActorPoolStrategy(min_size=1, max_size=most, max_tasks_in_flight_per_actor=1)
        answered = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
            _RayWorker,
            fn_constructor_args=(options, worker.job, limits, gate, worker.journals, Path.cwd()),
            compute=pool,
            num_cpus=1,
            num_gpus=min(gpus, 1),
        )
        try:
            for batch in answered.iter_batches(batch_size=None, prefetch_batches=0):
                for results in batch["results"]:
                    yield from json.loads(results)
        except ray.exceptions.RayError as error:
            cause = next(line for line in reversed(str(error).splitlines()) if line.strip())
            advice = "Check that each has relook, the keys and the files. Finished answers are kept."
            raise RelookError(f"Ray's workers failed: {cause} {advice}") from None


def _tasks(questions: Iterator[Question], size: int) -> Iterator[list[Question]]:
    """A picture's questions stay together, so that one worker reads it, unless they would fill several tasks."""
    task: list[Question] = []
    for _, group in groupby(questions, key=lambda question: (question.image, question.page)):
        while part := list(islice(group, ROUNDS_A_TASK * size)):
            task += part
            if len(task) >= size:
                yield task
                task = []
    if task:
        yield task


@contextmanager
def _connected(limits: Limits) -> Iterator[Any]:
    require("--ray", "ray", extra="cluster")
    os.environ.update(_QUIET)
    if limits.ray == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this keeps it to the loopback address
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    if ray.is_initialized():
        yield ray
        return
    _start(ray, limits)
    try:
        yield ray
    finally:
        ray.shutdown()


def _start(ray: Any, limits: Limits) -> None:
    local = {"num_cpus": limits.workers, "include_dashboard": False} if limits.ray == "local" else {}
    try:
        if limits.ray not in ("local", "auto"):  # Ray itself would retry for many minutes
            address = urlsplit(f"//{str(limits.ray).removeprefix('ray://')}")
            socket.create_connection((address.hostname, address.port or 0), CONNECT_SECONDS).close()
        # Even with the dashboard and the usage statistics off, Ray's API server asks cloud metadata services where
        # it is running. Ray Data does not need that server, and no public setting leaves it out.
        with patch("ray._private.services.start_api_server", return_value=(None, None)):
            ray.init(limits.ray, logging_level=logging.ERROR, log_to_driver=False, **local)
    except Exception as error:  # Ray raises many kinds.
        advice = "Check the address, or give --ray alone."
        raise InputError(f"Cannot use Ray at '{limits.ray}' ({reason_of(error)}). {advice}") from None
