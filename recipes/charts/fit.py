"""Train the network of roles, and score it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch.nn import functional

from recipes.charts.lessons import UNKNOWN, Lesson
from relook.readers.charts.roles import predict
from relook.readers.charts.roles.features import CHANNELS, PAIR_FEATURES, SURROUNDINGS, pair_features
from relook.readers.charts.roles.network import HEADS, LAYERS, Role, Shape, forward
from relook.readers.pictures.ink import Pixels

LINES_A_BATCH = 420
# So that the network does not lean on the look of any one program's marks.
CHANNEL_DROPOUT, DROPOUT = 0.15, 0.08
WIDTH, PAIR_WIDTH = 80, 24


def shapes(inputs: int) -> dict[str, tuple[int, int]]:
    layer = dict.fromkeys(("q", "k", "v", "heard"), (WIDTH, WIDTH))
    layer |= {"seek": (WIDTH, HEADS * PAIR_WIDTH), "where": (HEADS * PAIR_WIDTH, WIDTH)}
    layer |= {"own": (WIDTH, 2 * WIDTH), "mix": (2 * WIDTH, WIDTH)}
    ends = {"first": (inputs, 2 * WIDTH), "in": (2 * WIDTH, WIDTH), "out": (WIDTH, len(Role) + len(Shape))}
    ends |= {"pair": (PAIR_FEATURES, PAIR_WIDTH), "between": (PAIR_WIDTH, PAIR_WIDTH), "link": (PAIR_WIDTH, 2)}
    ends |= dict.fromkeys(("one", "other", "tag"), (WIDTH, PAIR_WIDTH))
    return ends | {f"{name}{number}": shape for number in range(LAYERS) for name, shape in layer.items()}


def _batches(lessons: Sequence[Lesson], chance: Random) -> list[list[Lesson]]:
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda lesson: len(lesson.roles) * chance.uniform(0.9, 1.1)):
        if len(batches[-1]) * len(lesson.roles) > LINES_A_BATCH:
            batches.append([])
        batches[-1].append(lesson)
    return chance.sample(batches, len(batches))


def _loss(weights: Mapping[str, torch.Tensor], batch: list[Lesson], numbers: np.random.Generator) -> torch.Tensor:
    """Each page loses a few lines at random, so that all have as many."""
    count = min(len(lesson.roles) for lesson in batch)
    kept = [numbers.permutation(len(lesson.roles))[:count] for lesson in batch]
    parts = [
        (lesson.features.lines, lesson.features.places, lesson.roles, lesson.shapes, lesson.charts, lesson.labels)
        for lesson in batch
    ]
    lines, places, *truths = (
        np.stack([part[rows] for part, rows in zip(column, kept, strict=True)]) for column in zip(*parts, strict=True)
    )
    roles, chart_shapes, charts, labels = map(torch.from_numpy, truths)
    strengths = numbers.uniform(0.7, 1.3, (len(batch), 1, CHANNELS))
    strengths *= numbers.random(strengths.shape) > CHANNEL_DROPOUT
    lines[..., -SURROUNDINGS:] *= np.tile(strengths, SURROUNDINGS // CHANNELS)
    lines *= numbers.random(lines.shape, np.float32) > DROPOUT
    inputs = torch.from_numpy(lines), torch.from_numpy(pair_features(places))
    scores, links = forward(weights, *inputs, lambda scores: scores.softmax(-1), torch.relu)
    loss = functional.cross_entropy(scores[..., : len(Role)].flatten(0, 1), roles.flatten(), label_smoothing=0.01)
    is_known = charts != UNKNOWN
    if is_known.any():
        loss = loss + 0.3 * functional.cross_entropy(scores[..., len(Role) :][is_known], chart_shapes[is_known])
    are_known = is_known[:, :, None] & is_known[:, None]
    truth = torch.stack([column[:, :, None] == column[:, None] for column in (charts, labels)], -1).float()
    are_alike = are_known & (roles[:, :, None] == roles[:, None]) & ~torch.eye(count, dtype=torch.bool)
    counted = torch.stack([3 / count * are_known, are_alike], -1)
    return loss + functional.binary_cross_entropy_with_logits(links, truth, counted, reduction="sum") / roles.numel()


def train(lessons: Sequence[Lesson], epochs: int, rate: float, out: Path, *, resume: bool) -> None:
    torch.manual_seed(0)
    chance, numbers, weights = Random(0), np.random.default_rng(0), {}
    for name, (rows, columns) in shapes(lessons[0].features.lines.shape[1]).items():
        weights[name] = torch.randn(rows, columns) * rows**-0.5 * (0.3 if name.startswith(("heard", "where")) else 1)
        weights[f"{name}.bias"] = torch.zeros(columns)
    if resume:
        weights = {name: torch.from_numpy(tensor).float() for name, tensor in np.load(out).items()}
    parameters = [tensor.requires_grad_() for tensor in weights.values()]
    optimiser = torch.optim.AdamW(parameters, rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        batches, losses = _batches(lessons, chance), []
        for at, batch in enumerate(batches):
            done = (epoch + at / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = rate * min(done / 0.02 + 0.01, 1, 1.5 * (1 - done))
            optimiser.zero_grad()
            (loss := _loss(weights, batch, numbers)).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1, foreach=True)
            optimiser.step()
            losses.append(loss.item())
        np.savez_compressed(out, **{name: tensor.detach().half().numpy() for name, tensor in weights.items()})
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)


def report(lessons: Sequence[Lesson], weights: Mapping[str, Pixels]) -> str:
    """The shares of the lines with the right role and shape, and of the pairs that are rightly together or apart."""
    roles, chart_shapes, pairs, truths = [], [], [], np.concatenate([lesson.roles for lesson in lessons])
    for lesson in lessons:
        found, is_known = predict(lesson.features, weights), lesson.charts != UNKNOWN
        roles.append(found.roles.argmax(axis=1) == lesson.roles)
        chart_shapes.append((found.shapes.argmax(axis=1) == lesson.shapes)[is_known])
        if len(set(lesson.charts[is_known])) > 1:
            is_right = (found.together > 0) == (lesson.charts[:, None] == lesson.charts)
            pairs.append(is_right[np.ix_(is_known, is_known)].ravel())
    right, *others = (np.concatenate(column or [[]]) for column in (roles, chart_shapes, pairs))
    by_role = ", ".join(f"{role.name.lower()} {right[truths == role].mean():.1%}" for role in Role if role in truths)
    return f"roles {right.mean():.1%} ({by_role}); shapes {others[0].mean():.1%}; pairs {others[1].mean():.1%}"
