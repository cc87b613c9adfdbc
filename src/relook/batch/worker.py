"""Answer a stream of questions on threads, with one set-up. A batch has one worker, or on Ray several."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from queue import Empty, SimpleQueue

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

BatchJob = Callable[[Asker, Question, Library], Result]
"""What is done with each question. On Ray, it is copied to every worker."""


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


def just_ask(asker: Asker, question: Question, library: Library) -> Result:
    return asker.ask(library, question.text).to_dict()


@dataclass(frozen=True, slots=True)
class Worker:
    asker: Asker
    job: BatchJob
    limits: Limits
    gate: Gate
    journals: Path

    @property
    def concurrency(self) -> int:
        """A model on this machine takes one question at a time, and one that waits for it runs down its own clock."""
        models = self.asker.answerers[0].models
        takes_many = any(not model.name.startswith(("local:", "ollama:")) or tuning_of(model) for model in models)
        return self.limits.concurrency or (DEFAULT_CONCURRENCY if takes_many else 1)

    def answer(self, questions: Iterable[Question]) -> Generator[Result, None, None]:
        """Each result as it comes. Once the gate says to stop, the rest of the questions get none."""
        finished, running = SimpleQueue[Result](), 0
        for question, file in _with_files(questions):
            verdict = "wait"
            while running >= self.concurrency or (verdict := self.gate.admit(str(question.id))) == "wait":
                with suppress(Empty):
                    yield finished.get(timeout=POLL_SECONDS)
                    running -= 1
            if verdict == "stop":
                break
            # Daemons, so that Ctrl-C need not wait for a slow server.
            threading.Thread(target=self._answer, args=(question, file, finished), daemon=True).start()
            running += 1
        while running:
            with suppress(Empty):  # on Windows, Ctrl-C is only noticed between waits
                yield finished.get(timeout=POLL_SECONDS)
                running -= 1

    def failure(self, question: Question, why: str) -> Result:
        strategy, model = self.asker.options.strategy, self.asker.model_name
        failed = Answer(question=question.text, text=None, status="error", error=why, strategy=strategy, model=model)
        return failed.to_dict()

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
            result = self.failure(question, str(error) if isinstance(error, RelookError) else unexpected)
            result[IS_LASTING] = isinstance(error, RelookError) and error.is_lasting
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


def _with_files(questions: Iterable[Question]) -> Iterator[tuple[Question, SharedFile]]:
    for source, group in groupby(questions, key=lambda question: (question.source, question.page)):
        file = SharedFile(*source)
        yield from ((question, file) for question in group)
