"""Run every arm as a batch on the same questions, then grade the results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from relook.answering.asker import Asker
from relook.answering.options import Options
from relook.batch.ledger import Result, read_results
from relook.batch.limits import Limits
from relook.batch.questions import Question
from relook.batch.run import Watcher, require_finished, run_batch
from relook.batch.scoring import JUDGE
from relook.batch.suite import LAYOUTS_FILE, Suite, has_answer, score
from relook.batch.worker import BatchJob
from relook.document.layout import Layout
from relook.errors import InputError, RelookError
from relook.evaluation.arms import Arm, file_name
from relook.evaluation.judge import Judging, case_for
from relook.evaluation.layouts import read_layouts
from relook.evaluation.summary import Grade
from relook.evaluation.trial import Trial, can_try
from relook.models import Model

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
        self, name: str, questions: Iterable[Question], options: Options, job: BatchJob, given: Sequence[Path] = ()
    ) -> dict[str, Result]:
        left = self.limits.max_cost and self.limits.max_cost - self.spent
        if left is not None and left <= 0:
            raise RelookError(f"Stopped at --max-cost before '{name}'. Raise it and rerun to carry on.")
        path, limits = self.out / results_file(name), replace(self.limits, max_cost=left)
        tally = run_batch(questions, path, options, limits, job, self.watchers(name), given)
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
    needs_truth = [arm for arm in arms if arm.ablation.startswith(("boxes=", "input="))]
    layouts = read_layouts(suite.folder / LAYOUTS_FILE) if needs_truth else {}
    questions = tuple(each for each in suite.questions if all(can_try(arm, each, layouts) for arm in needs_truth))
    if not questions:
        wanted = " and ".join(dict.fromkeys(arm.ablation for arm in needs_truth))
        raise InputError(f"No question has what {wanted} needs. Add its picture's true layout to {LAYOUTS_FILE}.")
    batches, grades = _Batches(out.resolve(), limits or Limits(), watchers), dict[str, list[Grade]]()
    for arm in sorted(arms, key=lambda arm: arm.editor is not None):
        trial = _trial(arm, suite.metric, batches.out, layouts if arm in needs_truth else {})
        given = [suite.folder / LAYOUTS_FILE] if trial.layouts else []
        results = batches.run(arm.name, questions, arm.options(options), trial, given)
        pairs = [(each, results[str(each.id)]) for each in questions]
        grades[arm.name] = [
            Grade(q, result, score(suite.metric, q, result["answer"], result["status"])) for q, result in pairs
        ]
        if judging:
            grades[arm.name] = _judged(grades[arm.name], f"{arm.name} judged by {judging.model_name}", judging, batches)
    return Evaluation(
        replace(suite, questions=questions),
        len(suite.questions) - len(questions),
        judging.model_name if judging else None,
        {arm.name: grades[arm.name] for arm in arms},
    )


def results_file(name: str) -> str:
    return f"{file_name(name)}.jsonl"


def _judge_for(suite: Suite, judge: str | Model | None) -> Asker | None:
    if (judge is None) == (suite.metric == JUDGE):
        raise InputError(f"{suite.name} is marked by a model. Name one with --judge, or choose another --metric.")
    if (asker := None if judge is None else Asker(Options(model=judge))) and not asker.answerers[0].models:
        raise InputError("builtin cannot judge. Give --judge a chat model, such as openai:gpt-4o.")
    return asker


def _trial(arm: Arm, metric: str, out: Path, layouts: dict[str, Layout]) -> Trial:
    # Every whole focus arm keeps its pictures, so that a later run can hand them on without paying again.
    keeps_edits = arm.strategy == "focus" and not arm.ablation
    edits_from = file_name(arm.editor.name) if arm.editor else None
    return Trial(arm.ablation, metric, out, file_name(arm.name), layouts, keeps_edits, edits_from)


def _judged(grades: list[Grade], name: str, judge: Asker, batches: _Batches) -> list[Grade]:
    cases = [
        case_for(grade.question, grade.result["answer"])
        for grade in grades
        if grade.result["answer"] and has_answer(grade.question)
    ]
    verdicts = batches.run(name, cases, judge.options, Judging()) if cases else {}
    found = [verdicts.get(str(grade.question.id)) for grade in grades]
    return [
        replace(grade, verdict=verdict, score=float(verdict["answer"] == "right")) if verdict else grade
        for grade, verdict in zip(grades, found, strict=True)
    ]
