"""From each arm's graded results to its summary."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

from relook.batch.ledger import Result
from relook.batch.questions import Question
from relook.batch.scoring.infoseek import SPLITS
from relook.batch.suite import tags_of
from relook.evaluation.intervals import Estimate, accuracy, difference
from relook.focus.workbench import EDIT_TOOLS
from relook.geometry import Box
from relook.trace.usage import Usage


@dataclass(frozen=True, slots=True)
class Grade:
    question: Question
    result: Result
    score: float
    verdict: Result | None = None
    """The judge's."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """With the baseline, question by question."""

    difference: Estimate
    better: int
    worse: int


@dataclass(frozen=True, slots=True)
class Summary:
    name: str
    results: str
    accuracy: Estimate
    comparison: Comparison | None
    by_tag: dict[str, Estimate]
    split_mean: float | None
    """InfoSeek's own score: the harmonic mean of its two splits."""
    overlap: float | None
    """Where questions list their true `boxes`: the mean IoU of each with the best of those that were drawn."""
    statuses: dict[str, int]
    edited: float
    tools: dict[str, float]
    """The percentage of questions in which any edit, and each tool, was used."""
    usage: Usage
    judge_usage: Usage
    unjudged: int
    seconds: float
    """The mean for a question, waiting included."""


def summary_of(name: str, results: str, grades: Sequence[Grade], baseline: Sequence[Grade] | None) -> Summary:
    tagged = defaultdict[str, list[Grade]](list)
    for grade in grades:
        for tag in set(tags_of(grade.question)):
            tagged[tag].append(grade)
    by_tag = {tag: _accuracy(graded) for tag, graded in sorted(tagged.items())}
    # A mark with no code is relook's own, of the evidence that it checked.
    used = [{s["tool"] for s in grade.result["steps"] if s["tool"] != "mark" or s.get("code")} for grade in grades]
    counts = Counter(tool for tools in used for tool in tools)
    verdicts = [grade.verdict for grade in grades if grade.verdict]
    return Summary(
        name=name,
        results=results,
        accuracy=_accuracy(grades),
        comparison=_compare(grades, baseline) if baseline else None,
        by_tag=by_tag,
        split_mean=harmonic_mean([by_tag[split].value for split in SPLITS]) if set(SPLITS) <= set(by_tag) else None,
        overlap=fmean(overlaps) if (overlaps := [each for grade in grades for each in _overlaps(grade)]) else None,
        statuses=dict(Counter(grade.result["status"] for grade in grades)),
        edited=100 * fmean(bool(tools & {*EDIT_TOOLS, "zoom", "draw_boxes"}) for tools in used),
        tools={tool: 100 * count / len(grades) for tool, count in sorted(counts.items())},
        usage=sum((Usage(**grade.result["usage"]) for grade in grades), Usage()),
        judge_usage=sum((Usage(**verdict["usage"]) for verdict in verdicts), Usage()),
        unjudged=sum(verdict["status"] != "answered" for verdict in verdicts),
        seconds=fmean(grade.result["seconds"] for grade in grades),
    )


def _overlaps(grade: Grade) -> list[float]:
    """Divided by the number of spare boxes, so that drawing all of them gains nothing."""
    true, drawn = (
        _boxes(grade.question.row.get("boxes")),
        {b for s in grade.result["steps"] for b in _boxes(s.get("boxes"))},
    )
    shares = ([(met := box.clip(other).area) / max(box.area + other.area - met, 1) for other in drawn] for box in true)
    return [max(share, default=0) * len(true) / max(len(true), len(drawn)) for share in shares]


def _boxes(given: object) -> list[Box]:
    listed = (
        [edges for edges in given if isinstance(edges, list) and len(edges) == 4] if isinstance(given, list) else []
    )
    return [Box.rounded(*edges) for edges in listed if all(isinstance(at, int | float) for at in edges)]


def _accuracy(grades: Sequence[Grade]) -> Estimate:
    return accuracy([grade.score for grade in grades], [grade.question.image for grade in grades])


def _compare(grades: Sequence[Grade], baseline: Sequence[Grade]) -> Comparison:
    gains = [grade.score - other.score for grade, other in zip(grades, baseline, strict=True)]
    pictures = [grade.question.image for grade in grades]
    return Comparison(difference(gains, pictures), sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains))
