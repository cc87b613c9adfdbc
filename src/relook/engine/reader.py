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

from relook.disk import write_whole
from relook.engine.facts import Span
from relook.errors import ModelError
from relook.models.catalogue import READER
from relook.networks import session_of
from relook.settings import cache_folder

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
MAX_QUESTION_LENGTH, MAX_TOKENS, MAX_ANSWER_TOKENS, KEPT = 400, 384, 48, 3
UNAVAILABLE = (
    f"The model that reads prose, {READER.source}, could not be downloaded, so only figures and whole sentences were "
    "tried. Run relook doctor --download where there is a network."
)

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Pick:
    text: int
    span: Span
    chance: float
    """Among all the spans of all the texts."""
    margin: float
    """The log odds of this one against there being no answer."""


def read(question: str, texts: Sequence[str], skipped: Sequence[int]) -> list[Pick]:
    """The likeliest first. So many characters at the start of each text are only its heading."""
    if not (loaded := _reader()):
        return []
    tokenizer, session = loaded
    coded = tokenizer.encode(question[:MAX_QUESTION_LENGTH], "\n".join(texts))
    starts, ends = session.run(None, {"ids": np.array(coded.ids, np.int64)})[0].T
    bounds, offsets = np.cumsum([0, *(len(text) + 1 for text in texts)]), np.array(coded.offsets)
    owners = np.searchsorted(bounds, offsets[:, 0], "right") - 1
    is_text = np.array([side == 1 for side in coded.sequence_ids])
    is_text &= offsets[:, 0] >= (bounds[:-1] + skipped)[owners.clip(max=len(texts) - 1)]
    is_span = np.tril(np.triu(np.outer(is_text, is_text) & (owners[:, None] == owners)), MAX_ANSWER_TOKENS)
    margins = np.where(is_span, starts[:, None] + ends - starts[0] - ends[0], -1e4)
    odds = np.exp(margins - margins.max())
    picks = []
    for first, last in zip(*np.unravel_index((-margins).argsort(axis=None)[:KEPT], margins.shape), strict=True):
        start, stop = (int(at - bounds[owners[first]]) for at in (offsets[first, 0], offsets[last, 1]))
        chance = float(odds[first, last] / odds.sum())
        picks += [Pick(int(owners[first]), (start, stop), chance, float(margins[first, last]))] * is_span[
            first, last
        ].item()
    return picks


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
    kept = (home := cache_folder()) and home / f"reader-{folder.name[:12]}.onnx"
    if kept and kept.is_file():
        return tokenizer, session_of(kept)
    from relook.engine.roberta import as_onnx

    network = as_onnx(folder)
    with suppress(OSError):
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            write_whole(kept, network)
    return tokenizer, session_of(network)
