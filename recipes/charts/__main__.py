"""`python -m recipes.charts`"""

import json
from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import numpy as np
import typer

from recipes.charts.drawing import STYLES, Example, random_chart
from relook.document.elements import Chart
from relook.readers.charts import readings_of
from relook.readers.charts.check import CHECKED_KINDS, WEIGHTS, Check, Faults
from relook.readers.charts.frames import find_frames
from relook.readers.charts.numerals import value_of
from relook.readers.charts.scene import ChartScene
from relook.readers.charts.swatches import find_swatches
from relook.readers.charts.titles import find_titles
from relook.readers.ink import Pixels
from relook.readers.sheet import Sheet

# A value is right within this share of its series' largest.
TOLERANCE = 0.03
RIDGE = 0.02


@dataclass(frozen=True, slots=True)
class Reading:
    seed: int
    style: str
    faults: Faults
    right_share: float


def train(charts: int = 300, out: Path = WEIGHTS) -> None:
    """Fit the share of right cells on a reading's faults, and score the fit on styles that it has not seen."""
    readings = [reading for seed in range(charts) for reading in _readings(seed)]
    report(readings)
    bias, *weights = fit(readings).round(3).tolist()
    named = dict(zip((field.name for field in fields(Faults)), weights, strict=True))
    out.write_text(json.dumps({"bias": bias, "weights": named}, indent=2) + "\n", encoding="utf-8")


def _readings(seed: int) -> Iterator[Reading]:
    example = random_chart(seed)
    charts, check = read(example)
    for chart in (chart for chart in charts if chart.chart in CHECKED_KINDS):
        yield Reading(seed, example.style, check.faults(chart), right_share(chart, example))


def read(example: Example) -> tuple[list[Chart], Check]:
    sheet = Sheet.of(example.pixels, np.eye(3))
    scene = ChartScene.of(sheet.ink, sheet.rules, sheet.marks)
    frame = max(find_frames(scene.texts, scene.ink), key=lambda frame: frame.area.area, default=None)
    free = [text for text in scene.texts if not frame or text not in frame.texts]
    titles = find_titles(frame.box, free) if frame else None
    return readings_of(scene, scene.ink.frame, frame, find_swatches(free, scene.ink.pixels), titles)


def right_share(chart: Chart, example: Example) -> float:
    """The mean of the share of the read cells that are right, and the share of the true cells that were read."""
    truth, names = example.cells, sorted({name for _, name in example.cells})
    largest = {name: max(value for (_, own), value in truth.items() if own == name) for name in names}
    cells = [
        (row[0].removesuffix(".0"), column, value)
        for row in chart.data.rows
        for column, text in enumerate(row[1:], 1)
        if (value := value_of(text)) is not None
    ]

    def matches(column: int, name: str) -> set[tuple[str, str]]:
        known = ((label, value) for label, own, value in cells if own == column and (label, name) in truth)
        return {(label, name) for label, value in known if abs(value - truth[label, name]) <= TOLERANCE * largest[name]}

    right: set[tuple[str, str]] = set()
    for column, read_name in enumerate(chart.data.columns[1:], 1):
        # With no legend, a series may go by any name.
        choices = [read_name] if example.has_legend else names
        right |= max((matches(column, name) for name in choices), key=len, default=set())
    return (len(right) / len(cells) + len(right) / len(truth)) / 2 if right else 0.0


def _features(readings: list[Reading]) -> Pixels:
    return np.array([(1, *np.negative(astuple(reading.faults))) for reading in readings])


def _predicted(readings: list[Reading], weights: Pixels) -> Pixels:
    probabilities: Pixels = 1 / (1 + np.exp(-_features(readings) @ weights))
    return probabilities


def fit(readings: list[Reading]) -> Pixels:
    """Logistic regression, in which no fault may raise the confidence."""
    features, shares = _features(readings), np.array([reading.right_share for reading in readings])
    weights = np.zeros(features.shape[1])
    for _ in range(20_000):
        errors = 1 / (1 + np.exp(-features @ weights)) - shares
        weights = np.maximum(weights - 2 * (features.T @ errors + RIDGE * weights) / len(shares), 0)
    return weights


def report(readings: list[Reading]) -> None:
    """Each style is scored by a fit on the others."""
    scored: list[tuple[float, float]] = []
    for style in STYLES:
        if unseen := [reading for reading in readings if reading.style == style]:
            predicted = _predicted(unseen, fit([reading for reading in readings if reading.style != style]))
            scored += zip(predicted.tolist(), (reading.right_share for reading in unseen), strict=True)
    confidences, shares = np.array(scored).T
    print(f"{len(scored)} readings; mean squared error {np.mean((confidences - shares) ** 2):.3f}")
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 1)):
        if (own := (low <= confidences) & (confidences < high)).any():
            print(f"confidence {low} to {high}: {own.sum()} readings, {shares[own].mean():.0%} of the cells right")


if __name__ == "__main__":
    typer.run(train)
