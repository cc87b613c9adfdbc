"""Read generated charts whose values are known, and fit the share of right cells on each reading's faults."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from difflib import SequenceMatcher
from random import Random

import numpy as np
from PIL import Image

from recipes.charts.drawings import Drawing
from recipes.charts.plans import Plan
from relook.document.elements import Chart
from relook.readers.charts import MIN_SHAPE_PROBABILITY, READERS, find_plots, readings_of
from relook.readers.charts.check import Faults, faults_of
from relook.readers.charts.numerals import value_of
from relook.readers.charts.plot import Plot
from relook.readers.charts.scene import ChartScene
from relook.readers.pictures.ink import Pixels
from relook.readers.pictures.sheet import Sheet

# A value is right within this share of its series' largest.
TOLERANCE = 0.03
MIN_LIKENESS_OF_NAMES, MIN_SHOWN_LETTERS = 0.8, 3
# Each weight is drawn towards this, so a fault that is rare in generated charts still counts.
USUAL_WEIGHT, RIDGE = 2.0, 0.15
FACTORS = {"K": 1e3, "M": 1e6}


@dataclass(frozen=True, slots=True)
class Sample:
    program: str
    kind: str
    number: int
    """Of its drawing, which may have several readings."""
    faults: Faults
    right_share: float
    is_spoiled: bool


def scene_of(drawing: Drawing, seed: int) -> ChartScene:
    """One picture in four is a JPEG."""
    chance, image = Random(seed), drawing.image
    if chance.random() < 0.25:
        image.save(file := io.BytesIO(), "JPEG", quality=chance.randint(60, 92))
        image = Image.open(file)
    sheet = Sheet.of(np.asarray(image), np.eye(3))
    return ChartScene.of(sheet)


def samples_of(drawings: Iterable[Drawing]) -> Iterator[Sample]:
    """Some charts are also read wrongly on purpose, since the reader makes too few such mistakes to learn from."""
    for number, drawing in enumerate(drawings):
        for plot in find_plots(scene_of(drawing, number)) if len(drawing.plans) == 1 else ():
            readings = [(*found, False) for found in readings_of(plot)]
            readings += [(*found, True) for found in (_spoiled(plot) if number % 5 == 0 else ())]
            for chart, faults, is_spoiled in readings:
                (plan,) = drawing.plans
                yield Sample(drawing.program, plan.kind, number, faults, right_share(chart, plan), is_spoiled)


def _spoiled(plot: Plot) -> Iterator[tuple[Chart, Faults]]:
    """Its readings as another shape, and with its printed values moved to other rows."""
    for shape, read in READERS.items():
        if not (reading := read(plot)):
            continue
        chart, rows = reading.chart, reading.chart.data.rows
        if plot.lettering.shapes[shape] < MIN_SHAPE_PROBABILITY:
            yield chart, faults_of(reading, plot, shape)
        elif chart.chart in ("vbar", "hbar") and not chart.estimates:
            moved = tuple((row[0], *other[1:]) for row, other in zip(rows, (*rows[1:], rows[0]), strict=True))
            chart = replace(chart, data=replace(chart.data, rows=moved))
            yield chart, faults_of(replace(reading, chart=chart), plot, shape)


def _are_alike(read: str, true: str) -> bool:
    if None not in (numbers := (value_of(read), value_of(true))):
        return numbers[0] == numbers[1]
    true = true[: max(len(read), MIN_SHOWN_LETTERS)]  # a program may cut a name short
    return SequenceMatcher(None, read.lower(), true.lower()).ratio() >= MIN_LIKENESS_OF_NAMES


def right_share(chart: Chart, plan: Plan) -> float:
    """The mean of the share of the read cells that are right, and the share of the true cells that were read.

    A curve need not be read at every point, so there it is only the share of its series that were read.
    """
    rows, columns = chart.data.rows, chart.data.columns
    if plan.kind == "heat" and chart.chart == "heatmap":
        rows, columns = tuple(zip(columns, *rows, strict=True))[1:], ("", *(row[0] for row in rows))
    if plan.kind == "scatter":
        return _points_right(chart, plan) if chart.chart == "scatter" else 0.0
    if plan.kind == "boxes" and "Median" in columns:
        rows, columns = tuple((row[0], row[columns.index("Median")]) for row in rows), ("", "")
    found: dict[str, int] = defaultdict(int)
    for column, read_name in enumerate(columns[1:], 1):
        # With no legend, a series may go by any name.
        is_named = len(plan.series) > 1 and (plan.legend or plan.kind == "heat")
        names = [name for name in plan.series if not is_named or _are_alike(read_name, name)]
        counts = {name: sum(_is_right(row[0], row[column], plan.series[name], plan) for row in rows) for name in names}
        if best := max(counts, key=counts.__getitem__, default=None):
            found[best] = max(found[best], counts[best])
    right, read = sum(found.values()), sum(bool(cell) for row in rows for cell in row[1:])
    wanted = len(plan.series) * (len(rows) if plan.kind == "curves" else len(plan.categories))
    return (right / read + min(right / wanted, 1)) / 2 if right else 0.0


def _is_right(label: str, cell: str, values: Sequence[float], plan: Plan) -> bool:
    if (value := value_of(cell)) is None:
        return False
    if plan.xs:
        place = value_of(label.partition("–")[0])
        wanted = [] if place is None else [float(np.interp(place, plan.xs, values))]
    else:
        wanted = [true for name, true in zip(plan.categories, values, strict=True) if _are_alike(label, name)]
    # A value may be given with its suffix's factor, or as a share of the whole or of the largest.
    units = [1, FACTORS.get(plan.suffix, 1)]
    units += [100 / sum(values), 100 / max(values)] if plan.kind in ("pie", "treemap", "funnel") else []
    slack = TOLERANCE * max(map(abs, values))
    return any(abs(value / unit - true) <= slack for true in wanted for unit in units)


def _points_right(chart: Chart, plan: Plan) -> float:
    true = np.array([point for values in plan.series.values() for point in zip(plan.xs, values, strict=True)])
    read = np.array([[value_of(cell) for cell in row[1:]] for row in chart.data.rows], float)
    misses = (np.abs(read[:, None] / (1, factor) - true) for factor in (1, FACTORS.get(plan.suffix, 1)))
    hits = max(((miss <= TOLERANCE * np.ptp(true, axis=0)).all(axis=2) for miss in misses), key=np.sum)
    return float(hits.any(axis=0).mean() + hits.any(axis=1).mean()) / 2


def _features(samples: Sequence[Sample]) -> Pixels:
    return np.array([(1, *np.negative(astuple(sample.faults))) for sample in samples])


def fit(samples: Sequence[Sample]) -> Pixels:
    """Logistic regression, in which no fault may raise the confidence."""
    features, shares = _features(samples), np.array([sample.right_share for sample in samples])
    weights = np.zeros(features.shape[1])
    for _ in range(20_000):
        errors = 1 / (1 + np.exp(-features @ weights)) - shares
        weights = np.maximum(weights - 2 * (features.T @ errors + RIDGE * (weights - USUAL_WEIGHT)) / len(shares), 0)
    return weights


def report(samples: Sequence[Sample]) -> Iterator[str]:
    """Each program is scored by a fit on the others."""
    scored: list[tuple[float, float]] = []
    for program in dict.fromkeys(sample.program for sample in samples):
        unseen = [sample for sample in samples if sample.program == program and not sample.is_spoiled]
        weights = fit([sample for sample in samples if sample.program != program])
        predicted = 1 / (1 + np.exp(-_features(unseen) @ weights))
        scored += zip(predicted.tolist(), (sample.right_share for sample in unseen), strict=True)
    confidences, shares = np.array(scored).T
    yield f"{len(scored)} readings; mean squared error {np.mean((confidences - shares) ** 2):.3f}"
    for low, high in ((0, 0.25), (0.25, 0.5), (0.5, 0.8), (0.8, 1)):
        if (within := (low <= confidences) & (confidences < high)).any():
            yield f"confidence {low} to {high}: {within.sum()} readings, {shares[within].mean():.0%} of the cells right"
