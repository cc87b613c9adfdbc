"""A suite: a folder with `questions.jsonl`, and perhaps `suite.json` to name its metric and true `layouts.jsonl`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from relook.batch.questions import QUESTIONS_FILE, Question, read_questions
from relook.batch.scoring import JUDGE, METRICS, bare, in_range, same_float
from relook.errors import InputError
from relook.files.records import read_text

FORMAT_VERSION = 1
ABOUT_FILE, LAYOUTS_FILE = "suite.json", "layouts.jsonl"
NO_ANSWER = ("unanswerable", "not answerable")


@dataclass(frozen=True, slots=True)
class Suite:
    name: str
    folder: Path
    metric: str
    questions: tuple[Question, ...]

    @classmethod
    def open(cls, path: Path, metric: str | None = None, tags: Sequence[str] = (), limit: int | None = None) -> "Suite":
        """`path` may also be a questions file. Only the first `limit` questions that have all `tags` are kept."""
        if limit is not None and limit < 1:
            raise InputError(f"--limit must be at least 1, not {limit}.")
        folder = (path if path.is_dir() else path.parent).resolve()
        if path.is_dir() and not (path / QUESTIONS_FILE).is_file():
            raise InputError(f"{path} has no {QUESTIONS_FILE}. Give a suite, such as one from relook import.")
        metric = metric or _own_metric(folder)
        if metric not in (*METRICS, JUDGE):
            raise InputError(f"There is no metric '{metric}'. Choose from {', '.join([*METRICS, JUDGE])}.")
        wanted = (each for each in _scorable(path) if set(tags) <= set(tags_of(each)))
        if not (questions := tuple(islice(wanted, limit))):
            raise InputError(f"No question in {path} has the tag {' and '.join(tags)}. Check --tag.")
        return cls(folder.name, folder, metric, questions)


def truths_of(question: Question) -> list[str]:
    return _listed(question.row.get("answers", question.row.get("answer")))


def tags_of(question: Question) -> list[str]:
    return _listed(question.row.get("tags"))


def score(metric: str, question: Question, answer: str | None, status: str = "answered") -> float:
    """Where a judge is to decide, this is only a first sorting."""
    truths = truths_of(question)
    if not has_answer(question):
        return float(status == "unanswered")
    if not answer:
        return 0.0
    if metric == "infoseek" and (bounds := question.row.get("range")):
        return float(in_range(answer, *map(float, bounds)))
    form = question.row.get("format") if metric == "mmlongbench" else None
    answer = bare(answer) if metric == "chartqa" or form in ("int", "float") else answer
    if form == "float":
        return float(any(same_float(answer, truth) for truth in truths))
    return float(METRICS["exact" if metric == JUDGE else metric](answer, truths))


def has_answer(question: Question) -> bool:
    return not any(truth.lower() in NO_ANSWER for truth in truths_of(question))


def _scorable(path: Path) -> Iterator[Question]:
    for question in read_questions(path):
        if question.fault:
            raise InputError(f"{path} cannot be scored. {question.fault}")
        if not truths_of(question):
            raise InputError(f"The question '{question.id}' in {path} has no 'answers'. Give it the right ones.")
        yield question


def _own_metric(folder: Path) -> str:
    path = folder / ABOUT_FILE
    if not path.is_file():
        return "near" if "chartqa" in folder.name.lower() else "exact"
    with suppress(ValueError, KeyError, AttributeError):
        about = json.loads(read_text(path))
        if about.get("version", FORMAT_VERSION) == FORMAT_VERSION:
            return str(about["metric"])
    raise InputError(f'{path} cannot be read. It should hold the like of {{"version": 1, "metric": "exact"}}.')


def _listed(value: object) -> list[str]:
    """Read a list, one value, or a list that a CSV cell holds as JSON."""
    if isinstance(value, str) and value.startswith('["'):
        with suppress(ValueError):
            value = json.loads(value)
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]
