"""From each arm's graded results to its summary. Intervals are 95% ones, in percentage points."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

from relook.batch.ledger import Result
from relook.batch.questions import Question
from relook.batch.scoring import INFOSEEK_SPLITS
from relook.batch.suite import tags_of
from relook.focus.workbench import EDIT_TOOLS
from relook.geometry import Box
from relook.trace.usage import Usage

Z = 1.959964


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float


def accuracy(scores: Sequence[float], pictures: Sequence[Hashable]) -> Estimate:
    """Wilson's interval."""
    mean, count = fmean(scores), len(scores) / _design_effect(scores, pictures)
    centre = mean + Z**2 / (2 * count)
    reach, scale = Z * math.sqrt(mean * (1 - mean) / count + Z**2 / (4 * count**2)), 100 / (1 + Z**2 / count)
    return Estimate(100 * mean, max(0, scale * (centre - reach)), min(100, scale * (centre + reach)))


def difference(gains: Sequence[float], pictures: Sequence[Hashable]) -> Estimate:
    """Agresti and Min's interval for pairs: as if half a pair more had come out each of the four ways."""
    count = len(gains) + 2
    centre = sum(gains) / count
    variance = (sum(gain**2 for gain in gains) + 1) / count - centre**2
    reach = Z * math.sqrt(variance * _design_effect(gains, pictures) / count)
    return Estimate(100 * fmean(gains), 100 * max(-1, centre - reach), 100 * min(1, centre + reach))


def _design_effect(values: Sequence[float], pictures: Sequence[Hashable]) -> float:
    """Questions about one picture tend to fail together. This is how many times that widens the mean's variance."""
    mean, sums = fmean(values), defaultdict[Hashable, float](float)
    for value, picture in zip(values, pictures, strict=True):
        sums[picture] += value - mean
    alone = sum((value - mean) ** 2 for value in values)
    return max(1.0, sum(total**2 for total in sums.values()) / alone) if alone > 1e-12 else 1.0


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
    splits = [by_tag[split].value for split in INFOSEEK_SPLITS if split in by_tag]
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
        split_mean=harmonic_mean(splits) if len(splits) == len(INFOSEEK_SPLITS) else None,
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
    true = _boxes(grade.question.row.get("boxes"))
    drawn = {box for step in grade.result["steps"] for box in _boxes(step.get("boxes"))}
    shares = ([(met := box.clip(other).area) / max(box.area + other.area - met, 1) for other in drawn] for box in true)
    return [max(share, default=0) * len(true) / max(len(true), len(drawn)) for share in shares]


def _boxes(given: object) -> list[Box]:
    listed = [edges for edges in given if isinstance(edges, list)] if isinstance(given, list) else []
    numeric = [edges for edges in listed if all(isinstance(at, int | float) for at in edges)]
    return [Box.rounded(*edges) for edges in numeric if len(edges) == 4]


def _accuracy(grades: Sequence[Grade]) -> Estimate:
    return accuracy([grade.score for grade in grades], [grade.question.image for grade in grades])


def _compare(grades: Sequence[Grade], baseline: Sequence[Grade]) -> Comparison:
    gains = [grade.score - other.score for grade, other in zip(grades, baseline, strict=True)]
    pictures = [grade.question.image for grade in grades]
    return Comparison(difference(gains, pictures), sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains))
