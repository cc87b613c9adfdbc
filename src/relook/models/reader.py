"""Pick the words of a text that answer a question, with a model that was trained on SQuAD 2.0."""

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from relook.errors import ModelError
from relook.files.disk import write_whole
from relook.models.catalogue import READER
from relook.runtime.onnx import session_of
from relook.settings import cache_folder

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
MAX_QUESTION_LENGTH, MAX_TOKENS, MAX_SPAN_TOKENS, SPANS_A_TEXT = 400, 512, 20, 20
MIN_LETTERS_IN_A_PART = 4
UNAVAILABLE = (
    f"The model that reads prose, {READER.source}, could not be downloaded. "
    "Run relook doctor --download where there is a network."
)

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class AnswerSpan:
    start: int
    stop: int
    margin: float
    """The log odds that this is the answer, against there being none."""


def find_spans(
    question: str, text: str, parts: Sequence[tuple[int, int]], longest: int = MAX_SPAN_TOKENS
) -> list[list[AnswerSpan]]:
    """For each part of the text, given by its start and stop, the likeliest answers within it, best first."""
    tokenizer, session = reader()
    coded = tokenizer.encode(question[:MAX_QUESTION_LENGTH], text)
    starts, stops = session.run(None, {"ids": np.array(coded.ids, np.int64)})[0].T
    offsets = np.array(coded.offsets)
    in_text = np.array([side == 1 for side in coded.sequence_ids]) & (offsets[:, 1] > offsets[:, 0])
    # A span keeps to whole words.
    opens, closes = (
        np.array([not (0 < at < len(text) and text[at - 1 : at + 1].isalnum()) for at in own]) for own in offsets.T
    )
    margins = starts[:, None] + stops[None, :] - starts[0] - stops[0]
    found = []
    for first, last in parts:
        within = in_text & (offsets[:, 0] >= first) & (offsets[:, 1] <= last)
        rows, columns = np.nonzero(np.tril(np.triu(np.outer(within & opens, within & closes)), longest))
        best = np.argsort(-margins[rows, columns])[:SPANS_A_TEXT]
        pairs = zip(rows[best], columns[best], strict=True)
        found.append([AnswerSpan(int(offsets[i, 0]), int(offsets[j, 1]), float(margins[i, j])) for i, j in pairs])
    return found


def is_ordinary_word(word: str) -> bool:
    """The tokenizer knows such a word in small letters, or the words that it is made of. It spells a name out."""
    pieces = reader()[0].encode(f" {word.lower()}", add_special_tokens=False).tokens
    return len(pieces) == 1 or all(len(piece.lstrip("Ġ")) >= MIN_LETTERS_IN_A_PART for piece in pieces)


def reader() -> tuple[Any, Any]:
    """Its tokenizer and its network."""
    if not (loaded := _reader()):
        raise ModelError(UNAVAILABLE)
    return loaded


def is_available() -> bool:
    """It is fetched now, if it has not been."""
    return _reader() is not None


def download() -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    with suppress(OSError):
        folder = Path(snapshot_download(READER.source, allow_patterns=FILES, local_files_only=True))
        if all((folder / name).is_file() for name in FILES):
            return folder
    print(f"Downloading {READER.source} ({READER.megabytes} MB). This is needed only once.", file=sys.stderr)
    try:
        return Path(snapshot_download(READER.source, allow_patterns=FILES))
    except Exception as error:  # the hub's client raises those of whichever HTTP library it has
        raise ModelError(
            f"{READER.source} could not be downloaded. Check the network and the free disk space."
        ) from error


def _reader() -> tuple[Any, Any] | None:
    with _loading:
        return _loaded()


@cache
def _loaded() -> tuple[Any, Any] | None:
    try:
        folder = download()
    except ModelError:
        return None
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.encode_special_tokens = True  # "</s>" in a text stays text
    kept = (home := cache_folder()) and home / f"reader-{folder.name[:12]}.onnx"
    if kept and kept.is_file():
        return tokenizer, session_of(kept)
    from relook.models.roberta import as_onnx

    network = as_onnx(folder)
    with suppress(OSError):
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            write_whole(kept, network)
    return tokenizer, session_of(network)
