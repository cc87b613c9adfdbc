"""Train a ranker by marginal likelihood: raise the total probability of the programs that give the right answer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from recipes.tables.examples import Searched
from recipes.tables.network import Batch, Network
from relook.retrieval.vectors import Vectors
from relook.tableqa.features import VERDICTS, Hashes, symbol
from relook.tableqa.ranker import symbol_rows

QUESTIONS_A_BATCH = 32
LEARNING_RATE, WEIGHT_DECAY, MAX_GRADIENT = 3e-3, 0.05, 2.0
# A symbol is learned when this many questions have it.
MIN_SYMBOL_USES = 12
# Nearly all the probability is on a few programs, so each update sees a shortlist, drawn by their last scores.
KEPT_RIGHT, KEPT_WRONG, KEPT_AT_RANDOM, TEMPERATURE = 12, 32, 6, 1.5
# Hiding a word's identity teaches the use of its vector and its context, which is all that a new word has.
WORD_DROPOUT = 0.1
# With its verdict hidden, a claim has to win by fitting the sentence, and so it is fit to be shown.
VERDICT_DROPOUT = 0.4
# A right program is often right by chance, so having no answer keeps this much of the credit.
LUCK = 0.02
IMPOSSIBLE = -1e4


@dataclass(frozen=True, slots=True)
class LabelledBatch:
    batch: Batch
    right: Tensor
    is_real: Tensor


def known_symbols(examples: Sequence[Searched]) -> Hashes:
    """Sorted, with the padding first."""
    uses = Counter[int]()
    for example in examples:
        uses.update(np.union1d(example.features.word_symbols, example.features.step_symbols).tolist())
    return np.array(sorted({0, *(hashed for hashed, count in uses.items() if count >= MIN_SYMBOL_USES)}), np.uint32)


def fit(examples: Sequence[Searched], symbols: Hashes, vectors: Vectors, epochs: int, seed: int) -> Network:
    """Each example's `scores` are kept up to date, for the next network too."""
    torch.manual_seed(seed)
    chance, network = np.random.default_rng(seed), Network(len(symbols))
    verdicts = torch.from_numpy(symbol_rows(symbols, np.array(list(map(symbol, VERDICTS)), np.uint32)))
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    updates = epochs * len(batches(examples, chance))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min(20 * (at + 1), updates - at) / updates)
    for epoch in range(epochs):
        for places in batches(examples, chance):
            chosen = [examples[place] for place in places]
            is_due = epoch == epochs // 2 or (epoch == 1 and not seed)
            if is_due or not chosen[0].scores.any():
                _rescore(network.eval(), chosen, symbols, vectors)
            lesson = stack([_shortlist(example, chance) for example in chosen], symbols, vectors)
            optimiser.zero_grad()
            (_loss(network.train(), lesson, verdicts).sum() / QUESTIONS_A_BATCH).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT, foreach=True)
            optimiser.step()
            schedule.step()
    return network.eval()


def _rescore(network: Network, examples: Sequence[Searched], symbols: Hashes, vectors: Vectors) -> None:
    with torch.no_grad():
        scores = network(stack(examples, symbols, vectors).batch).numpy()
    for example, scored in zip(examples, scores, strict=True):
        example.scores[:] = scored[: len(example.scores)]


def _shortlist(example: Searched, chance: np.random.Generator) -> Searched:
    """Some right programs and some wrong ones, the likelier the more often, with only the steps that they use."""
    order = np.argsort(-example.scores - TEMPERATURE * chance.gumbel(size=len(example.scores)))
    is_right = example.right[order]
    wrong = order[~is_right]
    spread = wrong[KEPT_WRONG:][chance.permutation(max(len(wrong) - KEPT_WRONG, 0))[:KEPT_AT_RANDOM]]
    kept, whole = np.concatenate([order[is_right][:KEPT_RIGHT], wrong[:KEPT_WRONG], spread]), example.features
    steps, programs = np.unique(np.append(whole.programs[kept], 0), return_inverse=True)
    features = replace(
        whole,
        step_symbols=whole.step_symbols[steps],
        step_columns=whole.step_columns[steps],
        step_words=whole.step_words[steps],
        programs=programs[:-1].reshape(len(kept), -1).astype(np.int16),
    )
    return replace(example, features=features, right=example.right[kept])


def _loss(network: Network, lesson: LabelledBatch, verdicts: Tensor) -> Tensor:
    scores = network(_blurred(lesson.batch, verdicts))
    chances: Tensor = scores.masked_fill(functional.pad(~lesson.is_real, (0, 1)), IMPOSSIBLE).log_softmax(1)
    nothing = chances[:, -1:] + torch.where(lesson.right.any(1, keepdim=True), np.log(LUCK), 0.0)
    return -torch.cat([chances[:, :-1].masked_fill(~lesson.right, IMPOSSIBLE), nothing], 1).logsumexp(1)


def _blurred(batch: Batch, verdicts: Tensor) -> Batch:
    words, steps = batch.word_symbols.clone(), batch.step_symbols.clone()
    words[..., 0] *= torch.rand(words.shape[:2]) > WORD_DROPOUT
    steps *= ~(torch.isin(steps, verdicts) & (torch.rand(len(steps), 1, 1) < VERDICT_DROPOUT))
    return batch._replace(word_symbols=words, step_symbols=steps)


def batches(examples: Sequence[Searched], chance: np.random.Generator) -> list[list[int]]:
    """Questions of one length need no mask, and those of like size need little padding."""
    lengths = defaultdict(list)
    for place, example in enumerate(examples):
        lengths[len(example.features.word_vectors)].append(place)
    found = []
    for places in lengths.values():
        places.sort(key=lambda place: len(examples[place].right) * chance.uniform(1, 2))
        found += [places[start : start + QUESTIONS_A_BATCH] for start in range(0, len(places), QUESTIONS_A_BATCH)]
    return [found[place] for place in chance.permutation(len(found))]


def stack(examples: Sequence[Searched], symbols: Hashes, vectors: Vectors) -> LabelledBatch:
    def padded(name: str) -> NDArray[np.generic]:
        return _padded([getattr(example.features, name) for example in examples])

    def rows(name: str) -> Tensor:
        return torch.from_numpy(symbol_rows(symbols, padded(name).astype(np.uint32)))

    batch = Batch(
        word_vectors=torch.from_numpy(vectors.table[padded("word_vectors").astype(np.int64)]),
        word_symbols=rows("word_symbols"),
        likeness=torch.from_numpy(padded("likeness")).float(),
        meanings=torch.from_numpy(padded("meanings")).float(),
        step_symbols=rows("step_symbols"),
        step_columns=torch.from_numpy(padded("step_columns")).long(),
        step_words=torch.from_numpy(padded("step_words")).float(),
        programs=torch.from_numpy(padded("programs")).long(),
    )
    right = torch.from_numpy(_padded([example.right for example in examples]))
    return LabelledBatch(batch, right, batch.programs[..., 0] > 0)


def _padded(arrays: Sequence[NDArray[np.generic]]) -> NDArray[np.generic]:
    stacked = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for place, array in enumerate(arrays):
        stacked[place, : len(array)] = array
    return stacked
