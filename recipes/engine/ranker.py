"""Fine-tune the ranker, and export it in int8: `python -m recipes.engine.ranker DATA WORK`. It resumes."""

import pickle
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from recipes.engine import everyday, public, real
from recipes.engine.lessons import Lesson, Source
from recipes.tables.corpora import read_corpus
from recipes.tables.generated import generate
from recipes.tables.recipe import is_held_out
from relook.engine.facts import Passage, Span
from relook.engine.passages import passages_of
from relook.retrieval.intents import INTENTS
from relook.retrieval.shortlist import Shortlist
from relook.text.conventions import Convention

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
PASSAGES, QUESTIONS, MAX_TOKENS, RATE = 6, 8, 128, 5e-5
COUNTS = {"everyday": 15000, "wtq": 1200, "tabfact": 150, "generated": 700}
REPEATS = {"filings": 2, "real": 5}
# One page or article in so many is kept for the calibrator.
HELD_OUT = 5
ORDERED = ("change", "percentage change", "ratio", "share")
# The pretrained model gives a passage that answers about this score, and "none" has 0.
OFFSET = 4.0
TUNED, HEAD_STEPS = 0.75, 550


@dataclass
class Group:
    """A question with a few passages. A slot is a passage's number and a span of it."""

    question: str
    texts: list[str]
    slots: list[tuple[int, Span]]
    right: list[int]
    """The slots, with the base last."""
    relevant: list[int]
    intents: list[int]
    corpus: str


class Ranker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = AutoModelForSequenceClassification.from_pretrained(BASE, attn_implementation="eager")
        self.encoder, self.relevance, width = base.bert, base.classifier, base.config.hidden_size
        self.intents, self.tokens = nn.Linear(width, len(INTENTS)), nn.Linear(width, 2)
        self.encoder.embeddings.word_embeddings.requires_grad_(False)

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The passage's score, the intents', and for each token: is it asked for, and is it a base."""
        states = self.encoder.embeddings(input_ids=ids, token_type_ids=types)
        hidden = (1 - mask[:, None, None, :].to(states.dtype)) * -1e4
        for layer in self.encoder.encoder.layer:
            states = layer(states, hidden)
        asked = (mask * (1 - types)).to(states.dtype)[..., None]
        question = (states * asked).sum(1) / asked.sum(1)
        relevance = self.relevance(self.encoder.pooler(states))[:, 0] + OFFSET
        return relevance, self.intents(question), self.tokens(states)


def lessons_in(data: Path) -> dict[str, list[Lesson]]:
    def kept(groups: Iterator[list[Lesson]]) -> list[Lesson]:
        return [lesson for at, group in enumerate(groups) if at % HELD_OUT for lesson in group]

    chance, found = Random(1), {}
    tables = {name: read_corpus(data / f"{name}.jsonl") for name in ("wtq", "tabfact")}
    for name, examples in (*tables.items(), ("generated", generate(tables["wtq"][:2000], seed=7))):
        found[name] = list(
            public.tables(chance.sample([example for example in examples if not is_held_out(example)], COUNTS[name]))
        )
    found["filings"] = kept(public.filings(data / "tatqa.jsonl"))
    found["articles"] = kept(public.articles(data / "xquad.en.json"))
    return found | {"everyday": list(everyday.lessons(COUNTS["everyday"], 1)), "real": list(real.lessons(data))}


def _slot(source: Source, passages: Sequence[Passage]) -> tuple[Passage, Span] | None:
    for passage in (passage for passage in passages if passage.element is source.element):
        if source.cell or not source.text:
            if fact := next((fact for fact in passage.facts if fact.cell == source.cell), None):
                return passage, fact.span
        elif (at := passage.body.find(source.text[:120])) >= 0:
            span = (passage.start + at, min(passage.start + at + len(source.text), len(passage.text)))
            near = (
                fact.span for fact in passage.facts if fact.span[0] <= span[0] < span[1] <= fact.span[1] < span[1] + 9
            )
            return passage, span if any(fact.span == span for fact in passage.facts) else next(near, span)
    return None


def group_of(lesson: Lesson, passages: list[Passage], foreign: list[Passage], chance: Random) -> Group | None:
    is_whole = bool(lesson.sources) and lesson.sources[0].element.kind == "table" and not lesson.sources[0].cell
    sources = lesson.sources if len(lesson.sources) < 5 else chance.sample(lesson.sources, 3)
    right = [] if is_whole else [_slot(source, passages) for source in sources]
    if None in right:
        return None
    order = [
        passages[at] for at in _shortlist(tuple(passage.text for passage in passages)).best(lesson.question, 10**9)
    ]

    def likest(among: list[Passage]) -> list[Passage]:
        """Mostly those that the engine would try first."""
        kept = set(among)
        return [
            passage
            for at, passage in sorted(enumerate(order), key=lambda pair: pair[0] * chance.random() ** 2)
            if passage in kept
        ]

    relevant = list(dict.fromkeys(slot[0] for slot in right if slot))
    if is_whole or len(lesson.sources) >= 5:
        rows = [passage for passage in passages if passage.element is lesson.sources[0].element]
        relevant, passages = relevant or likest(rows)[:2], [passage for passage in passages if passage not in rows]
    repeats = [
        passage for passage in passages if lesson.corpus == "real" and lesson.answer and lesson.answer in passage.text
    ]
    others = likest([passage for passage in passages if passage not in (*relevant, *repeats)])
    size = 3 if is_whole else 4 if lesson.corpus in ("articles", "wtq") else PASSAGES
    shown = [*relevant, *others, *foreign][: max(size, len(relevant) + 1)]
    slots = [(shown.index(slot[0]), slot[1]) for slot in right if slot]
    for at, passage in enumerate(shown * (not is_whole)):
        spans = [fact.span for fact in passage.facts] + list(_phrases(passage, chance))
        # Part of the answer is neither right nor wrong, but a line that holds more than the answer is wrong.
        parts = [span for passage, span in slots[: len(right)] if passage == at]
        slots += [(at, span) for span in spans if not any(a <= span[0] and span[1] <= b for a, b in parts)]
    intents = [INTENTS.index(intent) for intent in lesson.intents] * bool(relevant)
    texts = [passage.text for passage in shown]
    return Group(
        lesson.question, texts, slots, list(range(len(right))), list(range(len(relevant))), intents, lesson.corpus
    )


@lru_cache(maxsize=2000)
def _shortlist(texts: tuple[str, ...]) -> Shortlist:
    return Shortlist(texts)


def _phrases(passage: Passage, chance: Random) -> Iterator[Span]:
    gaps = [passage.start - 1, *(at for at, letter in enumerate(passage.text) if letter == " " and at > passage.start)]
    for _ in range(6 if passage.kind == "prose" and len(gaps) > 6 else 0):
        first = chance.randrange(len(gaps) - 4)
        yield gaps[first] + 1, gaps[first + chance.randint(1, 4)]


def groups_of(data: Path) -> list[Group]:
    chance, found = Random(0), lessons_in(data)
    lessons = [lesson for name, lessons in found.items() for lesson in lessons * REPEATS.get(name, 1)]
    cut: dict[tuple[int, ...], list[Passage]] = {}
    for lesson in lessons:
        if (key := tuple(map(id, lesson.elements))) not in cut:
            cut[key] = passages_of(lesson.elements, Convention(), is_first_page=lesson.corpus in ("everyday", "real"))
    everything = [passage for passages in cut.values() for passage in passages[:12]]
    groups = [
        group_of(lesson, cut[tuple(map(id, lesson.elements))], chance.sample(everything, 2), chance)
        for lesson in lessons
    ]
    return chance.sample(groups := [group for group in groups if group], len(groups))


def loss_of(model: Ranker, tokenizer, groups: Sequence[Group]) -> Tensor:
    pairs = [(group.question[:300], text) for group in groups for text in group.texts]
    coded = tokenizer(pairs, truncation="longest_first", max_length=MAX_TOKENS, return_offsets_mapping=True)
    order = sorted(range(len(pairs)), key=lambda at: len(coded["input_ids"][at]))
    outputs = {}
    # Passages of like length go together, so that little is padding.
    for batch in (order[at : at + 12] for at in range(0, len(order), 12)):
        names = ("input_ids", "token_type_ids", "attention_mask")
        inputs = [nn.utils.rnn.pad_sequence([torch.tensor(coded[name][at]) for at in batch], True) for name in names]
        with torch.autocast("cpu", torch.bfloat16):
            outputs.update(zip(batch, zip(*(output.float() for output in model(*inputs)), strict=True), strict=True))
    losses, first, none = [], 0, torch.zeros(1)
    for group in groups:
        relevance, intents, tokens = zip(*(outputs[first + at] for at in range(len(group.texts))), strict=True)
        losses.append(_chosen(torch.cat([torch.stack(relevance), none]), group.relevant))
        if group.intents:
            chances = torch.stack([intents[at] for at in group.relevant]).log_softmax(1)
            losses.append(-0.5 * chances[:, group.intents].logsumexp(1).mean())
        scores, kept = [], []
        for number, (at, (start, stop)) in enumerate(group.slots):
            places = zip(coded["offset_mapping"][first + at], coded["token_type_ids"][first + at], strict=True)
            if inside := [token for token, ((a, b), side) in enumerate(places) if side and a < stop and start < b]:
                mean = tokens[at][inside[0] : inside[-1] + 1].mean(0)
                scores.append(torch.stack([relevance[at] + mean[0], mean[1]]))
                kept.append(number)
        if scores and kept[: len(group.right)] == group.right:
            table = torch.stack(scores)
            losses.append(_chosen(torch.cat([table[:, 0], none]), group.right))
            if len(group.right) == 2 and INTENTS[group.intents[0]] in ORDERED:
                losses.append(-0.5 * table[:2, 1].log_softmax(0)[1])
        first += len(group.texts)
    return torch.stack(losses).sum() / len(groups)


def _chosen(scores: Tensor, right: list[int]) -> Tensor:
    """Each right one must beat the wrong ones and "none", which comes last. "None" must beat the wrong ones too."""
    wrong = scores[len(right) :].logsumexp(0)
    if not right:
        return wrong
    return nn.functional.softplus(wrong - scores[: len(right)]).mean() + 0.15 * wrong


def train(data: Path, work: Path) -> Ranker:
    if not (work / "groups.pickle").exists():
        (work / "groups.pickle").write_bytes(pickle.dumps([vars(group) for group in groups_of(data)]))
    groups = [Group(**group) for group in pickle.loads((work / "groups.pickle").read_bytes())]
    torch.manual_seed(0)
    model, tokenizer, steps = Ranker(), AutoTokenizer.from_pretrained(BASE), len(groups) // QUESTIONS
    heads = [*model.intents.parameters(), *model.tokens.parameters()]
    body = [
        parameter
        for parameter in (*model.encoder.parameters(), *model.relevance.parameters())
        if parameter.requires_grad
    ]
    optimizer, done = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True), 0
    if (saved := work / "ranker.pt").exists():
        state = torch.load(saved)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]
    # Dropout costs a third of the time on a CPU, and one pass over the data needs none.
    model.eval()
    recent, start = [], time.process_time()
    for step in range(done, steps):
        for group, rate in zip(optimizer.param_groups, (RATE, 40 * RATE), strict=True):
            group["lr"] = rate * min((step + 1) / 60, 1 - step / steps)
        loss = loss_of(model, tokenizer, groups[step * QUESTIONS : (step + 1) * QUESTIONS])
        loss.backward()
        nn.utils.clip_grad_norm_(body, 3.0)
        optimizer.step()
        optimizer.zero_grad()
        recent.append(loss.item())
        if step % 100 == 20 or step == steps - 1:
            print(
                f"{step}/{steps}: loss {sum(recent) / len(recent):.3f}, {time.process_time() - start:.0f} s", flush=True
            )
            torch.save(
                {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "done": step + 1}, work / "new"
            )
            (work / "new").replace(saved)
            recent = []
    return model


def blended(model: Ranker, work: Path) -> Ranker:
    """Moved part of the way back to the pretrained weights, it does better on real files. Its heads are refitted."""
    pretrained = {
        name: tensor for name, tensor in Ranker().state_dict().items() if name.startswith(("encoder", "relevance"))
    }
    model.load_state_dict(
        {name: pretrained.get(name, tensor).lerp(tensor, TUNED) for name, tensor in model.state_dict().items()}
    )
    model.encoder.requires_grad_(False)
    tokenizer, chance = AutoTokenizer.from_pretrained(BASE), Random(0)
    groups = [Group(**group) for group in pickle.loads((work / "groups.pickle").read_bytes())]
    # Plain lookups are by far the commonest, and need the least practice.
    groups = [group for group in groups if group.intents[:1] not in ([], [0]) or chance.random() < 0.4]
    optimizer = torch.optim.Adam([parameter for parameter in model.parameters() if parameter.requires_grad])
    for step in range(HEAD_STEPS):
        optimizer.param_groups[0]["lr"] = 3e-3 * (1 - step / HEAD_STEPS)
        loss_of(model, tokenizer, chance.sample(groups, QUESTIONS)).backward()
        optimizer.step()
        optimizer.zero_grad()
    return model


def export(model: Ranker, work: Path) -> None:
    inputs, outputs = ["ids", "types", "mask"], ["relevance", "intents", "tokens"]
    axes = {name: {0: "passages", 1: "tokens"} for name in (*inputs, "tokens")}
    axes |= {name: {0: "passages"} for name in outputs[:2]}
    sample = (
        torch.ones(2, 9, dtype=torch.long),
        torch.zeros(2, 9, dtype=torch.long),
        torch.ones(2, 9, dtype=torch.long),
    )
    full = work / "full.onnx"
    torch.onnx.export(model, sample, full, input_names=inputs, output_names=outputs, dynamic_axes=axes, dynamo=False)
    # Seven bits keep the sums of older processors from overflowing, so that every machine gives the same scores.
    quantize_dynamic(full, work / "passages.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
    vocabulary = AutoTokenizer.from_pretrained(BASE).get_vocab()
    (work / "passages.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    export(blended(train(*map(Path, sys.argv[1:])), Path(sys.argv[2])), Path(sys.argv[2]))
