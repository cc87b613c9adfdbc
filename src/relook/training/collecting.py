"""Section 5 of ReFocus: keep a teacher's right traces, give a wrong one a second try with a hint, drop the rest."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from PIL.Image import Image

from relook.answering.asker import Asker
from relook.answering.chat import CHECK_LEADS
from relook.answering.context import Given
from relook.answering.options import Options
from relook.batch.ledger import Result, Tally, read_results
from relook.batch.limits import Limits
from relook.batch.questions import Question
from relook.batch.run import Watcher, run_batch
from relook.batch.scoring import JUDGE
from relook.batch.suite import Suite, score, truths_of
from relook.errors import InputError, disk_errors
from relook.files.disk import write_whole
from relook.focus.taught import chain_of_thought
from relook.geometry import Box
from relook.retrieval.library import Library
from relook.trace.answer import Answer
from relook.trace.report import as_png
from relook.training.dataset import RECORDS_FILE, Record, write_records

ATTEMPTS_FILE = "attempts.jsonl"
SOURCES = {"hbar": "h_bar", "vbar": "v_bar"}
# Boxes that leave no more of their hull than this uncovered are written as one.
MAX_SLACK = 0.1

# A student gets no hint, so it must not learn to lean on one.
_OWNS_UP = re.compile(r"\bhint|\b(?:given|provided|expected|told) answer|\bshould come to\b|\bearlier try\b", re.I)


@dataclass(frozen=True, slots=True)
class Teaching:
    metric: str
    out: Path

    def __call__(self, asker: Asker, question: Question, library: Library) -> Result:
        answer = first = asker.ask(library, question.text)
        if not self._is_right(question, first):
            hinted = Given(hint=truths_of(question)[0])
            answer = asker.ask(library, question.text, given=hinted)
        record = None
        if self._is_right(question, answer) and (answer is first or not _OWNS_UP.search(" ".join(_thoughts(answer)))):
            record = self._record(question, answer, library, hinted=answer is not first).model_dump()
        usage = first.usage if answer is first else first.usage + answer.usage
        return {**answer.to_dict(), "usage": asdict(usage), "record": record}

    def _is_right(self, question: Question, answer: Answer) -> bool:
        return score(self.metric, question, answer.text) == 1

    def _record(self, question: Question, answer: Answer, library: Library, *, hinted: bool) -> Record:
        before, after = _thoughts(answer)
        boxes = list(dict.fromkeys(box for step in answer.steps for box in step.boxes))
        kind = library.documents[0].layout(answer.page).kind
        truths = sorted(truths_of(question), key=lambda truth: -score(self.metric, _with(question, truth), answer.text))
        return Record(
            id=str(question.id),
            query=answer.question,
            answer=truths[0],
            source=SOURCES.get(kind, kind),
            images=[self._saved(answer.original, "images")] if answer.original else [],
            response0=before,
            code="\n".join(step.code for step in answer.steps if step.code),
            edited_images=[self._saved(answer.image, "edited")] if boxes and answer.image else [],
            response1=after,
            focus_areas=[box._asdict() for box in boxes],
            vcot_input=chain_of_thought(before, _joined(boxes), after),
            teacher=answer.model,
            hinted=hinted,
        )

    def _saved(self, picture: Image, folder: str) -> str:
        name = f"{folder}/{hashlib.sha256(repr(picture.size).encode() + picture.tobytes()).hexdigest()[:16]}.png"
        if not (path := self.out / name).is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, as_png(picture))
        return name


def collect(
    suite: Suite, out: Path, options: Options, limits: Limits | None = None, watch: Watcher = lambda *_: None
) -> tuple[Tally, Counter[str]]:
    """The counter has `kept`, `hinted`, `edited` and `dropped`, over every run into this folder."""
    if suite.metric == JUDGE:
        raise InputError(f"{suite.name} is marked by a model, which collect does not use. Choose a --metric.")
    attempts, counts = out / ATTEMPTS_FILE, Counter[str]()
    if (out / RECORDS_FILE).exists() and not attempts.exists():
        raise InputError(f"{out / RECORDS_FILE} is not from relook collect, and would be lost. Choose another --out.")
    teaching, options = Teaching(suite.metric, out.resolve()), replace(options, strategy="focus")
    tally = run_batch(suite.questions, attempts, options, limits, teaching, watch, (), {"metric": suite.metric})

    def kept() -> Iterator[Record]:
        for result in read_results(attempts):
            if fields := result.get("record"):
                counts.update(kept=1, hinted=fields["hinted"], edited=bool(fields["focus_areas"]))
                yield Record.model_validate(fields)
            else:
                counts["dropped"] += result["status"] != "error"

    with disk_errors(f"Cannot write to {out}", "The traces are kept; fix it and rerun."):
        write_records(kept(), out)
    return tally, counts


def _thoughts(answer: Answer) -> tuple[str, str]:
    """Before the edits and after them. With no edits, all comes before."""
    before = " ".join(step.thought for step in answer.steps if step.thought)
    # What the check says is not the model's reasoning, and is not to be learned.
    last = answer.explanation.partition(CHECK_LEADS.get(answer.check or "", "\0"))[0].strip()
    return (before, last) if before else (last, "")


def _with(question: Question, truth: str) -> Question:
    return replace(question, row={**question.row, "answers": [truth]})


def _joined(boxes: Sequence[Box]) -> list[Box]:
    """A run of neighbouring bars or rows is one area, which keeps the target short."""
    joined: list[Box] = []
    for box in boxes:
        hull = Box.around([*joined[-1:], box])
        if joined and joined[-1].area + box.area - box.clip(joined[-1]).area >= (1 - MAX_SLACK) * hull.area:
            joined[-1] = hull
        else:
            joined.append(box)
    return joined
