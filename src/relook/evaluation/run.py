"""Run every arm as a batch on the same questions, then grade the results."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from relook.answering.asker import Asker
from relook.answering.options import Options
from relook.batch.ledger import Result, read_results
from relook.batch.limits import Limits
from relook.batch.questions import Question
from relook.batch.run import Watcher, require_finished, run_batch
from relook.batch.scoring import JUDGE
from relook.batch.suite import LAYOUTS_FILE, Suite, has_answer, score, truths_of
from relook.batch.worker import BatchJob
from relook.errors import InputError, RelookError
from relook.evaluation.arms import Arm, file_name
from relook.evaluation.layouts import read_layouts
from relook.evaluation.summary import Grade
from relook.models import Message, Model
from relook.retrieval.library import Library

Watchers = Callable[[str], Watcher]
"""From the name of a part of the work."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    suite: Suite
    """With only the questions that every arm could be given."""
    left_out: int
    judge: str | None
    grades: dict[str, list[Grade]]
    """By arm, the baseline first."""


@dataclass(slots=True)
class _Batches:
    """They share one limit on cost."""

    out: Path
    limits: Limits
    watchers: Watchers
    spent: float = 0.0

    def run(
        self, name: str, questions: Iterable[Question], options: Options, job: BatchJob, **inputs: Any
    ) -> dict[str, Result]:
        left = self.limits.max_cost and self.limits.max_cost - self.spent
        if left is not None and left <= 0:
            raise RelookError(f"Stopped at --max-cost before '{name}'. Raise it and rerun to carry on.")
        path, limits = self.out / results_file(name), replace(self.limits, max_cost=left)
        tally = run_batch(questions, path, options, limits, job, self.watchers(name), **inputs)
        require_finished(tally, limits)
        self.spent += tally.cost
        return {str(result["id"]): result for result in read_results(path)}


def evaluate(
    suite: Suite,
    arms: Sequence[Arm],
    options: Options,
    out: Path,
    *,
    limits: Limits | None = None,
    judge: str | Model | None = None,
    watchers: Watchers = lambda _: lambda *_: None,
) -> Evaluation:
    judging = _judge_for(suite, judge)
    for arm in arms:  # a mistake in the last must not wait for the first to be paid for
        Asker(arm.options(options))
    needs_truth = [arm for arm in arms if arm.needs_truth]
    layouts = read_layouts(suite.folder / LAYOUTS_FILE) if needs_truth else {}
    questions = tuple(each for each in suite.questions if all(arm.given(each, layouts) for arm in needs_truth))
    if not questions:
        wanted = " and ".join(dict.fromkeys(arm.ablation for arm in needs_truth))
        raise InputError(f"No question has what {wanted} needs. Add its picture's true layout to {LAYOUTS_FILE}.")
    batches, grades = _Batches(out.resolve(), limits or Limits(), watchers), dict[str, list[Grade]]()
    for arm in sorted(arms, key=lambda arm: arm.editor is not None):
        job = partial(arm.attempt, suite.metric, batches.out, layouts)
        given = [suite.folder / LAYOUTS_FILE] if layouts and arm.needs_truth else []
        settings = {"ablation": arm.ablation} if arm.ablation else {}
        results = batches.run(arm.name, questions, arm.options(options), job, given=given, job_settings=settings)
        pairs = [(each, results[str(each.id)]) for each in questions]
        graded = [Grade(q, result, score(suite.metric, q, result["answer"], result["status"])) for q, result in pairs]
        grades[arm.name] = _judged(graded, arm, judging, batches) if judging else graded
    left_out, in_order = len(suite.questions) - len(questions), {arm.name: grades[arm.name] for arm in arms}
    return Evaluation(replace(suite, questions=questions), left_out, judging.model_name if judging else None, in_order)


def results_file(name: str) -> str:
    return f"{file_name(name)}.jsonl"


def _judge_for(suite: Suite, judge: str | Model | None) -> Asker | None:
    if (judge is None) == (suite.metric == JUDGE):
        raise InputError(f"{suite.name} is marked by a model. Name one with --judge, or choose another --metric.")
    if (asker := None if judge is None else Asker(Options(model=judge))) and not asker.answerers[0].models:
        raise InputError("builtin cannot judge. Give --judge a chat model, such as openai:gpt-4o.")
    return asker


def _judged(grades: list[Grade], arm: Arm, judge: Asker, batches: _Batches) -> list[Grade]:
    answered = [grade for grade in grades if grade.result["answer"] and has_answer(grade.question)]
    name = f"{arm.name} judged by {judge.model_name}"
    verdicts = batches.run(name, map(_case_for, answered), judge.options, _judge_case) if answered else {}
    found = [verdicts.get(str(grade.question.id)) for grade in grades]
    return [
        replace(grade, verdict=verdict, score=float(verdict["answer"] == "right")) if verdict else grade
        for grade, verdict in zip(grades, found, strict=True)
    ]


def _case_for(grade: Grade) -> Question:
    """Put the case as JSON, so that no answer can pass for a part of the instructions."""
    question, answer = grade.question, grade.result["answer"]
    case = {"question": question.text, "reference": list(dict.fromkeys(truths_of(question))), "candidate": answer}
    return replace(question, text=json.dumps(case, ensure_ascii=False))


def _judge_case(asker: Asker, case: Question, _: Library) -> Result:
    """The judge sees the question, the right answer and the one given, and never the picture."""
    (model,) = asker.answerers[0].models
    instructions = files(__package__).joinpath("judge.txt").read_text(encoding="utf-8")
    completion = model.complete([Message("user", (f"{instructions}\n{case.text}",))])
    verdict = _verdict(completion.text)
    outcome = {"answer": verdict, "status": "answered" if verdict else "unanswered", "explanation": completion.text}
    return {"version": 1, "question": case.text, **outcome, "usage": asdict(completion.usage)}


def _verdict(reply: str) -> str | None:
    words = r"(right|wrong|correct|incorrect)\b"
    said = re.findall(rf"verdict\W*{words}", reply.lower()) or re.findall(rf"^\W*{words}", reply.lower())
    return None if not said else "right" if said[-1] in ("right", "correct") else "wrong"
