"""Answer the questions that a results file does not hold yet, adding a line as each one finishes."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from relook.answering.asker import Asker
from relook.answering.options import Options
from relook.batch import journal
from relook.batch.cluster import answer_on_ray
from relook.batch.inputs import digest_of_files, shared_inputs
from relook.batch.ledger import Ledger, Result, Tally, is_provisional
from relook.batch.limits import Gate, Limits
from relook.batch.questions import Question
from relook.batch.worker import IS_LASTING, BatchJob, Worker, just_ask
from relook.errors import InputError, RelookError

# So many failures in a row, such as a refused key, show that the other questions would fail too.
MAX_LASTING_FAILURES = 5

Watcher = Callable[[Tally, Result | None], None]
"""Called once before the work, and then with each new result."""


def run_batch(
    questions: Iterable[Question],
    out: Path,
    options: Options,
    limits: Limits | None = None,
    job: BatchJob = just_ask,
    watch: Watcher = lambda *_: None,
    given: Sequence[Path] = (),
    job_settings: Mapping[str, object] | None = None,
) -> Tally:
    """Provisional results are tried again. Questions are left over only if the limit on cost was reached.

    `given` holds other files that the job reads. Neither they nor `job_settings` may change between runs.
    """
    limits, asker = limits or Limits(), Asker(options)
    settings = {**asker.settings, **(job_settings or {})}
    inputs = shared_inputs(asker) | {path.name: digest_of_files([path]) for path in given}
    try:
        with _workplace(out) as (out, work), closing(Ledger(questions, out, work / "draft")) as ledger:
            ledger.resume(settings, inputs)
            watch(ledger.tally, None)
            paid = journal.costs_in(work)
            for id in [id for id in paid if ledger.is_done(id)]:
                del paid[id]
                journal.path_of(work, id).unlink()
            worker = Worker(asker, job, limits, Gate(limits, ledger.tally, paid), work)
            answers = answer_on_ray(worker, ledger, paid) if limits.ray else worker.answer(ledger.pending())
            with closing(answers) as results:
                for result in _until_hopeless(result for result in results if ledger.is_pending(result["id"])):
                    ledger.add({**result, "settings": settings, "inputs": result.get("inputs", {}) | inputs})
                    if not is_provisional(result):
                        journal.path_of(work, result["id"]).unlink(missing_ok=True)
                    watch(ledger.tally, result)
            ledger.tidy()
            return ledger.tally
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write to {out}: {reason}. Finished answers are kept; fix it and rerun.") from None


def require_finished(tally: Tally, limits: Limits) -> None:
    if tally.left and not (tally.is_cost_known or limits.price):
        raise InputError("--max-cost needs the model's price, which is not known. Give it with --price IN,OUT.")
    if tally.left:
        left = f"{tally.left} of {tally.total} questions left"
        raise RelookError(f"Stopped at --max-cost with {left}. Raise it and rerun to carry on.")
    if tally.statuses["error"] == tally.total:
        raise RelookError("Every question failed. Fix the cause above and rerun.")


def _until_hopeless(results: Iterable[Result]) -> Iterator[Result]:
    in_a_row = 0
    for result in results:
        is_lasting = result.pop(IS_LASTING, False)
        in_a_row = in_a_row + is_lasting if result["status"] == "error" else 0
        yield result
        if in_a_row == MAX_LASTING_FAILURES:
            why = result["error"]
            raise RelookError(f"Stopped, since {in_a_row} questions in a row failed. {why} Then rerun to carry on.")


@contextmanager
def _workplace(out: Path) -> Iterator[tuple[Path, Path]]:
    """The file itself, and a folder beside it for unfinished work, which one run holds at a time."""
    if out.is_dir():
        raise InputError(f"--out needs a file, and {out} is a folder. Try {out / 'results.jsonl'}.")
    if out.exists() and not out.is_file():  # such as /dev/stdout
        with tempfile.TemporaryDirectory(prefix="relook-") as folder:
            yield out, Path(folder)
        return
    out = out.resolve()
    work = out.with_name(f".{out.name}.work")
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing to {out}. Wait for it, or choose another --out.") from None
    try:
        yield out, work
    finally:
        lock.release()
        with suppress(OSError):
            if not any(work.glob("*.jsonl")):
                (work / "lock").unlink(missing_ok=True)
                work.rmdir()
