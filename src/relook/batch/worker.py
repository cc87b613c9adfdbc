"""Answer a stream of questions on threads, with one set-up. A batch has one worker, or on Ray several."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Protocol

from relook.answering.asker import Asker
from relook.answering.sources import library_of
from relook.batch.inputs import digest, digest_of_address
from relook.batch.journal import Journal, Journalled
from relook.batch.ledger import Result
from relook.batch.limits import Gate, Limits
from relook.batch.questions import Question
from relook.errors import InputError, RelookError
from relook.files.loading import read_file
from relook.models import Model
from relook.models.tuning import tuning_of
from relook.retrieval.library import Library
from relook.trace.answer import Answer

DEFAULT_CONCURRENCY = 8
POLL_SECONDS = 0.1
# Marks a failed result on its way to the ledger, where it is taken off.
IS_LASTING = "is_lasting"


class SharedFile:
    """Fetched, read and indexed once, for all the questions about it."""

    def __init__(self, source: str | Path, page: int | None) -> None:
        self._source, self._page, self._lock = source, page, threading.Lock()
        self._library: Library | None = None
        self.digest = ""

    def library(self) -> Library:
        with self._lock:
            if self._library is None:
                file = read_file(self._source)
                self.digest, self._library = digest(file.data), library_of(file, self._page)
            return self._library


class BatchJob(Protocol):
    """What is done with each question. On Ray, it is copied to every worker."""

    @property
    def settings(self) -> Mapping[str, object]:
        """What a rerun must match, besides the asker's own settings."""

    def __call__(self, asker: Asker, question: Question, library: Library) -> Result: ...


class JustAsk:
    @property
    def settings(self) -> Mapping[str, object]:
        return {}

    def __call__(self, asker: Asker, question: Question, library: Library) -> Result:
        return asker.ask(library, question.text).to_dict()


@dataclass(frozen=True, slots=True)
class Worker:
    asker: Asker
    job: BatchJob
    limits: Limits
    gate: Gate
    journals: Path

    def answer(self, questions: Iterable[Question]) -> Iterator[Result]:
        """Each result as it comes. Once the gate says to stop, the rest of the questions get none."""
        finished, running = SimpleQueue[Result](), 0
        most = self.limits.concurrency or concurrency_for(self.asker)
        for question, file in _with_files(questions):
            verdict = "wait"
            while running >= most or (verdict := self.gate.admit(str(question.id))) == "wait":
                if result := _next(finished):
                    running -= 1
                    yield result
            if verdict == "stop":
                break
            # Daemons, so that Ctrl-C need not wait for a slow server.
            threading.Thread(target=self._answer, args=(question, file, finished), daemon=True).start()
            running += 1
        while running:
            if result := _next(finished):
                running -= 1
                yield result

    def _answer(self, question: Question, file: SharedFile, finished: SimpleQueue[Result]) -> None:
        journal, result = None, {}
        try:
            if question.fault:
                raise InputError(question.fault)
            journal = Journal(self.journals, question.id)
            result = self.job(self.asker.through(partial(self._journalled, journal)), question, file.library())
            if unread := file.library().documents[0].unread_pages:
                result["unread_pages"] = unread
            result["inputs"] = {"file": file.digest, "address": digest_of_address(question.source)}
        except BaseException as error:  # a fault of ours on one picture must not cost the rest
            unexpected = f"relook failed unexpectedly: {type(error).__name__}: {error}"
            result = failure(self.asker, question, str(error) if isinstance(error, RelookError) else unexpected)
            result |= {IS_LASTING: True} if isinstance(error, RelookError) and error.is_lasting else {}
            result |= {"usage": asdict(journal.usage)} if journal else {}
        try:
            self.gate.settle(str(question.id), result["usage"]["cost"])
        finally:
            about = {"image": question.shown_image, **({"page": question.page} if question.page else {})}
            finished.put({"id": question.id, **about, **result})

    def _journalled(self, journal: Journal, model: Model) -> Model:
        if model.name.startswith("local:"):
            return model
        return Journalled(model, journal, self._wait_for_turn, self.limits.price)

    def _wait_for_turn(self) -> None:
        if self.limits.rate:
            time.sleep(self.gate.book_call())


def failure(asker: Asker, question: Question, why: str) -> Result:
    strategy, model = asker.options.strategy, asker.model_name
    return Answer(
        question=question.text, text=None, status="error", error=why, strategy=strategy, model=model
    ).to_dict()


def concurrency_for(asker: Asker) -> int:
    """A model on this machine takes one question at a time, and one that waits for it runs down its own clock."""
    models = asker.answerers[0].models
    takes_many = any(not model.name.startswith(("local:", "ollama:")) or tuning_of(model) for model in models)
    return DEFAULT_CONCURRENCY if takes_many else 1


def _with_files(questions: Iterable[Question]) -> Iterator[tuple[Question, SharedFile]]:
    for source, group in groupby(questions, key=lambda question: (question.source, question.page)):
        file = SharedFile(*source)
        yield from ((question, file) for question in group)


def _next(finished: SimpleQueue[Result]) -> Result | None:
    try:
        return finished.get(timeout=POLL_SECONDS)
    except Empty:
        return None
