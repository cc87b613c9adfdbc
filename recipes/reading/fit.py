"""Fit the network."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch.nn import functional

from recipes.reading.examples import NOT_IN_A_TABLE, UNKNOWN, PageExample
from relook.readers.layers import load_weights
from relook.readers.structure.features import LINKS, NEIGHBOURS
from relook.readers.structure.network import LAYERS, SPANS, WEIGHTS, Role, Shared, forward

GENERATED_A_STEP, REAL_A_STEP = 4, 2
# A page has few headings among its many lines.
HEADING_WEIGHT = 2
# Steps are padded to a multiple of this many phrases, since a matrix product is compiled anew for each size.
SIZE_STEP = 64

_OUTSIDE_TABLES = [role for role in Role if role not in (Role.HEADER, Role.BODY, Role.FIGURE)]


def shapes(inputs: int, width: int = 96, message: int = 24, hidden: int = 128) -> dict[str, tuple[int, int]]:
    layer = {
        "say": (width, message),
        "heed": (width, NEIGHBOURS),
        "own": (width, hidden),
        "hear": (NEIGHBOURS * message, hidden),
        "mix": (hidden, width),
    }
    outputs = len(Role) + SPANS + LINKS * len(Shared)
    ends = {"first": (inputs, hidden), "in": (hidden, width), "last": (width, hidden), "out": (hidden, outputs)}
    return ends | {f"{name}{number}": shape for number in range(LAYERS) for name, shape in layer.items()}


def fit(
    generated: Sequence[PageExample],
    real: Sequence[PageExample],
    steps: int,
    rate: float,
    out: Path,
    *,
    from_shipped: bool,
    kept: float,
) -> None:
    """`kept` is the share of the starting weights in those that are saved. It keeps what the new pages do not teach."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # tiny gradients would make each step several times slower
    weights = _new_weights(generated[0].features.shape[1])
    if from_shipped:
        weights = {name: torch.tensor(load_weights(WEIGHTS)[name]) for name in weights}
    start = {name: weight.clone() for name, weight in weights.items()}
    optimiser = torch.optim.AdamW([w.requires_grad_() for w in weights.values()], rate, weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.05)
    chance, usual = Random(0), 0.0
    for step in range(1, steps + 1):
        loss = _loss(weights, chance.sample(generated, GENERATED_A_STEP) + chance.sample(real, REAL_A_STEP))
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
        usual += (loss.item() - usual) / min(step, 200)
        if step % 500 == 0 or step == steps:
            print(f"step {step} of {steps}: loss {usual:.4f}", file=sys.stderr, flush=True)
            saved = {name: weight.detach().lerp(start[name], kept).half().numpy() for name, weight in weights.items()}
            np.savez_compressed(out, allow_pickle=False, **saved)


def _new_weights(inputs: int) -> dict[str, torch.Tensor]:
    weights = {}
    for name, (before, after) in shapes(inputs).items():
        weights[name] = torch.randn(before, after) * (0.3 if name.startswith(("mix", "heed")) else 1) / before**0.5
        weights[f"{name}.bias"] = torch.zeros(after)
    return weights


def _loss(weights: dict[str, torch.Tensor], pages: Sequence[PageExample]) -> torch.Tensor:
    counts = [len(page.roles) for page in pages]
    starts, spare = np.cumsum([0, *counts]), -sum(counts) % SIZE_STEP
    total = sum(counts) + spare
    links = [
        np.where(page.neighbours < count, page.neighbours.astype(np.int64) + start, total)
        for page, count, start in zip(pages, counts, starts, strict=False)
    ]
    neighbours = functional.pad(torch.from_numpy(np.concatenate(links)), (0, 0, 0, spare))
    features, roles, flags = (
        torch.from_numpy(np.concatenate([getattr(page, name) for page in pages]))
        for name in ("features", "roles", "flags")
    )

    def gather(said: torch.Tensor) -> torch.Tensor:
        return functional.pad(said, (0, 0, 0, 1)).index_select(0, neighbours.ravel()).view(*neighbours.shape, -1)

    halved = {name: weight.bfloat16() for name, weight in weights.items()}
    scores = forward(halved, functional.pad(features.bfloat16(), (0, 0, 0, spare)), gather, torch.tanh)
    scores = scores[: len(roles)].float()
    likelihoods = scores[:, : len(Role)].log_softmax(dim=1)
    of_roles = -likelihoods.gather(1, roles.clamp(min=0)[:, None])[:, 0] * (roles >= 0)
    of_roles = of_roles - likelihoods[:, _OUTSIDE_TABLES].logsumexp(dim=1) * (roles == NOT_IN_A_TABLE)
    of_roles = of_roles * torch.where(roles == Role.HEADING, HEADING_WEIGHT, 1)
    of_flags = functional.binary_cross_entropy_with_logits(scores[:, len(Role) :], flags.float(), reduction="none")
    losses = of_roles + 0.5 * (of_flags * (flags != UNKNOWN)).sum(dim=1)
    # A small table has as many ways to go wrong as a large one, so its phrases count for more.
    shares = torch.from_numpy(np.repeat(np.maximum(counts, 30) ** -0.5, counts)).float()
    loss: torch.Tensor = (losses * shares).sum() / shares.sum()
    return loss
