"""Train the network that tells from a question's wording what it wants: `python -m recipes.engine.intents DATA`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch

from recipes.engine.ranker import lessons_in
from recipes.engine.real import blocks_of
from relook.retrieval.intents import INTENTS, WEIGHTS_FILE, phrases_of
from relook.retrieval.vectors import DIMENSIONS, load_vectors
from relook.text.words import words_of

HIDDEN, STEPS, BATCH, MIN_USES, DROPPED = 96, 1500, 128, 3, 0.15
# How often each source is drawn from. Within one, a rare intent is drawn more often than its share.
SHARES = {
    "written": 4,
    "everyday": 4,
    "filings": 2,
    "real": 1,
    "wtq": 2,
    "generated": 1,
    "articles": 0.5,
    "tabfact": 0.3,
}


def written() -> Iterator[tuple[str, tuple[str, ...]]]:
    """Model-written questions that need no document."""
    for intent, *lines in blocks_of("intents.txt"):
        yield from ((question, (intent,)) for line in lines for question in line.split(" ; "))


def fit(sources: dict[str, list[tuple[str, tuple[str, ...]]]]) -> dict[str, np.ndarray]:
    examples, weights = [], []
    for name, questions in sources.items():
        counts = Counter(intents[0] for _, intents in questions)
        whole = sum(count**0.6 for count in counts.values())
        examples += questions
        weights += [SHARES[name] * counts[intents[0]] ** -0.4 / whole for _, intents in questions]
    uses = Counter(phrase for question, _ in examples for phrase in set(phrases_of(question)))
    places = {phrase: at for at, phrase in enumerate(sorted(phrase for phrase in uses if uses[phrase] >= MIN_USES))}
    known = [[places[phrase] for phrase in set(phrases_of(question)) if phrase in places] for question, _ in examples]
    vectors = [torch.tensor(load_vectors().of(words_of(question) or ["_"])) for question, _ in examples]
    right = torch.tensor([[name in intents for name in INTENTS] for _, intents in examples])
    torch.manual_seed(0)
    phrases = torch.nn.EmbeddingBag(len(places), HIDDEN, mode="sum")
    words, output = torch.nn.Linear(DIMENSIONS, HIDDEN, bias=False), torch.nn.Linear(HIDDEN, len(INTENTS))
    torch.nn.init.normal_(phrases.weight, std=0.01)
    optimizer = torch.optim.AdamW([phrases.weight, words.weight, *output.parameters()], weight_decay=0.5, fused=True)
    chance, drawn = Random(0), torch.multinomial(torch.tensor(weights), STEPS * BATCH, True).view(STEPS, BATCH)
    for step, batch in enumerate(drawn.tolist()):
        optimizer.param_groups[0]["lr"] = 5e-3 * (1 - step / STEPS)
        kept = [[place for place in known[at] if chance.random() > DROPPED] for at in batch]
        starts = torch.tensor([0, *map(len, kept[:-1])]).cumsum(0)
        strongest = words(torch.nn.utils.rnn.pad_sequence([vectors[at] for at in batch], True)).relu().amax(1)
        hidden = (phrases(torch.tensor([place for each in kept for place in each]), starts) + strongest).tanh()
        chances = output(torch.nn.functional.dropout(hidden, 0.3)).log_softmax(1)
        optimizer.zero_grad()
        (-chances.masked_fill(~right[batch], -1e4).logsumexp(1).mean()).backward()
        optimizer.step()
    learned = {"phrases": phrases.weight, "words": words.weight.T, "output": output.weight.T, "bias": output.bias}
    stored = {name: tensor.detach().numpy().astype(np.float16) for name, tensor in learned.items()}
    return stored | {"names": np.frombuffer("\n".join(places).encode(), np.uint8)}


if __name__ == "__main__":
    asked = defaultdict(list, written=list(written()))
    for corpus, lessons in lessons_in(Path(sys.argv[1])).items():
        asked[corpus] += dict.fromkeys(
            (lesson.question, lesson.intents) for lesson in lessons if lesson.intents and lesson.answer
        )
    np.savez_compressed(WEIGHTS_FILE, **fit(asked))
