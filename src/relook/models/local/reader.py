"""Find the stretch of a text that answers a question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relook.models.catalogue import READER
from relook.models.local.hub import HubOptions, load_stock
from relook.models.local.sentences import TextNetwork

MAX_TOKENS = 512
MAX_SPAN_TOKENS = 20
SPANS_A_TEXT = 20
MIN_LETTERS_IN_A_PART = 4


@dataclass(frozen=True, slots=True)
class AnswerSpan:
    start: int
    stop: int
    margin: float
    """The log odds that this is the answer, against there being none."""


def reader() -> TextNetwork:
    return load_stock(_load, READER)


def find_spans(question: str, text: str, parts: Sequence[tuple[int, int]]) -> list[list[AnswerSpan]]:
    """For each part of the text, given by its start and stop, the likeliest answers within it, best first."""
    tokens, output = reader().run([question], [text], max_tokens=MAX_TOKENS)
    starts, stops = (logits[0].float().cpu().numpy() for logits in (output.start_logits, output.end_logits))
    offsets = np.array(tokens.encodings[0].offsets)
    in_text = np.array([side == 1 for side in tokens.sequence_ids()]) & (offsets[:, 1] > offsets[:, 0])
    # A span keeps to whole words.
    opens = np.array([not (0 < at < len(text) and text[at - 1 : at + 1].isalnum()) for at in offsets[:, 0]])
    closes = np.array([not (0 < at < len(text) and text[at - 1 : at + 1].isalnum()) for at in offsets[:, 1]])
    margins = starts[:, None] + stops[None, :] - starts[0] - stops[0]
    found = []
    for first, last in parts:
        within = in_text & (offsets[:, 0] >= first) & (offsets[:, 1] <= last)
        rows, columns = np.nonzero(np.tril(np.triu(np.outer(within & opens, within & closes)), MAX_SPAN_TOKENS))
        best = np.argsort(-margins[rows, columns])[:SPANS_A_TEXT]
        pairs = zip(rows[best], columns[best], strict=True)
        found.append([AnswerSpan(int(offsets[i, 0]), int(offsets[j, 1]), float(margins[i, j])) for i, j in pairs])
    return found


def is_ordinary_word(word: str) -> bool:
    """The tokenizer knows such a word in small letters, or the words that it is made of. It spells a name out."""
    with (model := reader()).in_use:
        pieces = model.tokenizer.tokenize(f" {word.lower()}")
    return len(pieces) == 1 or all(len(piece.lstrip("Ġ")) >= MIN_LETTERS_IN_A_PART for piece in pieces)


def _load(source: str, options: HubOptions) -> TextNetwork:
    return TextNetwork.load("AutoModelForQuestionAnswering", source, options)
