"""Give each line of text its role, and gather the lines of each chart. A network decides both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from relook.geometry import Box
from relook.readers.charts.lettering import in_reading_order
from relook.readers.charts.roles.features import Features, features_of, pair_features
from relook.readers.charts.roles.network import WEIGHTS, Role, Shape, forward
from relook.readers.layers import load_weights, softmax
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Pixels

# Memory grows by the square of this. On a fuller page, the longest lines are taken to be prose.
MAX_LINES = 700
# A scrap of a chart joins the rest if it is this likely to be part of it.
MIN_PROBABILITY_FOR_A_SCRAP = 0.03


@dataclass(frozen=True, slots=True)
class Prediction:
    roles: Pixels
    shapes: Pixels
    """For each line, the probability of each role, and of each shape of its chart."""
    together: Pixels
    wrapped: Pixels
    """For each two lines, the log odds that they are in one chart, and that they are lines of one label."""


@dataclass(frozen=True, slots=True)
class Label:
    """One piece of a chart's text, which may be wrapped."""

    role: Role
    lines: tuple[TextLine, ...]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines)


@dataclass(frozen=True, slots=True, eq=False)
class Lettering:
    """The text of one chart."""

    labels: tuple[Label, ...]
    shapes: dict[Shape, float] = field(repr=False)
    """The probability of each."""
    doubt: float
    """The share of its lines that may be expected to have a wrong role."""

    def of(self, *roles: Role) -> list[Label]:
        """Return the labels that have these roles, or all of them if no role is given."""
        return [label for label in self.labels if label.role in roles or not roles]

    def lines(self, *roles: Role) -> list[TextLine]:
        return [line for label in self.of(*roles) for line in label.lines]

    def said(self, role: Role) -> str:
        return " ".join(label.text for label in self.of(role))


def predict(features: Features, weights: Mapping[str, Pixels]) -> Prediction:
    inputs = features.lines[None], pair_features(features.places)[None]
    (scores,), (links,) = forward(weights, *inputs, softmax, lambda values: np.maximum(values, 0))
    return Prediction(softmax(scores[:, : len(Role)]), softmax(scores[:, len(Role) :]), links[..., 0], links[..., 1])


def find_lettering(texts: Sequence[TextLine], pixels: Pixels) -> list[Lettering]:
    """Sort a picture's lines into the lettering of each chart."""
    texts = sorted(texts, key=lambda text: len(text.text))[:MAX_LINES]
    texts.sort(key=lambda text: (text.box.cy, text.box.cx))
    if len(texts) < 2:
        return []
    found = predict(features_of(texts, pixels), load_weights(WEIGHTS))
    roles = np.where(found.roles[:, Role.OTHER] > 0.5, Role.OTHER, 1 + found.roles[:, 1:].argmax(axis=1))
    charts, wraps = [], np.where(roles[:, None] == roles, found.wrapped, -np.inf)
    for members in _with_scraps(_clusters(np.flatnonzero(roles), found.together), roles, found.together):
        labels = (
            Label(Role(roles[chain[0]]), tuple(in_reading_order(texts[at] for at in chain)))
            for chain in _chains(members, wraps)
        )
        shapes = dict(zip(Shape, found.shapes[members].mean(axis=0).tolist(), strict=True))
        charts.append(Lettering(tuple(labels), shapes, 1 - float(found.roles[members, roles[members]].mean())))
    return charts


def _clusters(members: Pixels, log_odds: Pixels) -> list[list[int]]:
    """Two clusters join while their lines are, on average, more likely together than apart."""
    clusters, sizes = [[at] for at in members.tolist()], np.ones(len(members))
    means = np.tanh(log_odds[np.ix_(members, members)] / 2)
    np.fill_diagonal(means, -np.inf)
    while means.size and means.max() > 0:
        one, other = np.unravel_index(means.argmax(), means.shape)
        means[one] = means[:, one] = np.average(means[[one, other]], axis=0, weights=sizes[[one, other]])
        means[other] = means[:, other] = -np.inf
        clusters[one], clusters[other], sizes[one] = clusters[one] + clusters[other], [], sizes[one] + sizes[other]
    return [sorted(cluster) for cluster in clusters if cluster]


def _with_scraps(clusters: list[list[int]], roles: Pixels, log_odds: Pixels) -> list[list[int]]:
    """A cluster is a scrap if its lines, besides a legend and notes, have only one role."""
    wholes = [cluster for cluster in clusters if len({*roles[cluster].tolist()} - {Role.LEGEND, Role.NOTE}) > 1]
    for scrap in [cluster for cluster in clusters if cluster not in wholes]:
        chances = [np.mean(1 + np.tanh(log_odds[np.ix_(scrap, cluster)] / 2)) / 2 for cluster in wholes]
        if max(chances, default=0) > MIN_PROBABILITY_FOR_A_SCRAP:
            wholes[int(np.argmax(chances))] += scrap
            clusters.remove(scrap)
    return list(map(sorted, clusters))


def _chains(members: Sequence[int], log_odds: Pixels) -> list[list[int]]:
    """Each line joins the label that it most likely goes on from, if there is one."""
    chains: list[list[int]] = []
    for at in members:
        best = max(chains, key=lambda chain: log_odds[chain, at].max(), default=None)
        if best and log_odds[best, at].max() > 0:
            best.append(at)
        else:
            chains.append([at])
    return chains
