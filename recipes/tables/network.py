"""The ranker. It reads the question once, lets each step look at the words, and scores a program from its steps."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from relook.retrieval.vectors import DIMENSIONS

WIDTH, HIDDEN = 96, 192
# Ways in which a step can bear on a word: see `_alignments`.
ALIGNMENTS = 8
# Kinds of word that a program may leave unexplained, or explain twice; what they mean is learned.
NEEDS = 8
DROPOUT = 0.25


class Batch(NamedTuple):
    """`Features`, stacked for questions of one length, with symbols as rows of the embedding."""

    word_vectors: Tensor
    word_symbols: Tensor
    likeness: Tensor
    meanings: Tensor
    step_symbols: Tensor
    step_columns: Tensor
    step_words: Tensor
    programs: Tensor


class EncodedQuestion(NamedTuple):
    steps: Tensor
    """Each step's vector, then how far it explains each word."""
    needs: Tensor
    gist: Tensor


class Network(nn.Module):
    def __init__(self, symbols: int) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(symbols, WIDTH) * 0.1)
        self.word = nn.Linear(DIMENSIONS, WIDTH)
        self.reader = nn.GRU(WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.context = nn.Linear(3 * WIDTH, WIDTH)
        self.column = nn.Linear(2 * DIMENSIONS, WIDTH, bias=False)
        self.anchors = nn.Linear(2 * WIDTH + ALIGNMENTS, WIDTH)
        self.keys = nn.Linear(WIDTH, WIDTH)
        self.query = nn.Linear(WIDTH, WIDTH + ALIGNMENTS + 1)
        self.step = nn.Sequential(nn.Linear(3 * WIDTH + ALIGNMENTS, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, WIDTH + 1))
        self.needs = nn.Linear(WIDTH, 2 * NEEDS)
        self.gist = nn.Linear(2 * WIDTH, WIDTH + 1)
        self.coverage = nn.Linear(2 * NEEDS, WIDTH)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, batch: Batch) -> Tensor:
        """A score for each program, and last, the score of having no answer."""
        return self.rank(self.read(batch), batch.programs)

    def read(self, batch: Batch) -> EncodedQuestion:
        words = self.dropout(_bag(self.symbols, batch.word_symbols) + self.word(batch.word_vectors * 4))
        words = self.dropout(self.context(torch.cat([self.reader(words)[0], words], -1)))

        aligned = _alignments(batch)
        anchored = aligned[:, :, :2].flatten(1, 2)
        anchored = (anchored / anchored.sum(-1, keepdim=True).clamp(min=1)) @ words
        anchored = anchored.reshape(aligned.shape[0], -1, 2 * WIDTH)
        steps = _bag(self.symbols, batch.step_symbols) + self.anchors(torch.cat([anchored, aligned.amax(-1)], -1))
        steps = steps + _rows(self.column(self.dropout(batch.meanings * 2)), batch.step_columns[..., 0])

        query, weights, bias = self.query(steps).split([WIDTH, ALIGNMENTS, 1], -1)
        affinity = query @ self.keys(words).transpose(1, 2) / WIDTH**0.5 + (weights.unsqueeze(-1) * aligned).sum(2) * 2
        affinity = affinity + 4 * (aligned[:, :, 0] + aligned[:, :, 1])
        attention = affinity.softmax(-1)
        seen, how = attention @ words, (aligned * attention.unsqueeze(2)).sum(-1)
        vectors = self.step(torch.cat([steps, seen, steps * seen, how], -1))
        is_real = (batch.step_symbols[..., :1] > 0).to(vectors.dtype)
        explained = torch.sigmoid(affinity + bias - 3)
        gist = self.gist(torch.cat([words.mean(1), words.amax(1)], -1))
        return EncodedQuestion(
            torch.cat([vectors, explained], -1) * is_real, functional.softplus(self.needs(words)), gist
        )

    def rank(self, reading: EncodedQuestion, programs: Tensor) -> Tensor:
        count, length, width = reading.steps.shape
        offsets = torch.arange(count).reshape(-1, 1, 1) * length
        sums = _bag(reading.steps.reshape(-1, width), programs + offsets)
        vectors, merits, explained = sums[..., :WIDTH], sums[..., WIDTH], sums[..., WIDTH + 1 :]
        missed = (1 - explained).relu() @ reading.needs[..., :NEEDS]
        doubled = (explained - 1).relu() @ reading.needs[..., NEEDS:]
        mixed = vectors + self.coverage(torch.cat([missed, doubled], -1) * 0.3) + reading.gist[:, None, :WIDTH]
        scores = self.score(mixed).squeeze(-1) + merits - missed[..., 0]
        return torch.cat([scores, reading.gist[:, WIDTH:] - reading.needs[..., 0].sum(1, keepdim=True) / 2], 1)


def _alignments(batch: Batch) -> Tensor:
    """For each step and word: states its value; is in its header, or like it, or like its cells; or is nearby."""
    likeness = batch.likeness.flatten(2)
    first, second = (_rows(likeness, batch.step_columns[..., at]) for at in (0, 1))
    header, value, other, spot = first[..., 0::3], batch.step_words.relu(), second[..., 0::3], batch.step_words.abs()
    places = torch.arange(value.shape[-1]).to(value.dtype)
    distance = places[:, None] - places[None, :]
    before = torch.exp(-0.5 * (distance.abs() - 1)) * (distance > 0)
    nearby = [(spot @ before).clamp(max=1), (spot @ before.T).clamp(max=1), ((header + other) @ before).clamp(max=1)]
    return torch.stack([value, torch.maximum(header, other), first[..., 1::3], first[..., 2::3], other, *nearby], 2)


def _rows(table: Tensor, places: Tensor) -> Tensor:
    return table.gather(1, places.unsqueeze(-1).expand(-1, -1, table.shape[-1]))


def _bag(table: Tensor, places: Tensor) -> Tensor:
    """The sum of the rows named along the last axis, but for row 0. The fast way has no ONNX counterpart."""
    if torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
        return functional.embedding(places, torch.cat([table[:1] * 0, table[1:]])).sum(-2)
    is_used = places > 0
    starts = functional.pad(is_used.sum(-1).flatten().cumsum(0)[:-1], (1, 0))
    return functional.embedding_bag(places[is_used], table, starts, mode="sum").reshape(*places.shape[:-1], -1)
