"""Read a short text and answer a question on it, with a small model that was tuned to follow instructions."""

import math
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rapidfuzz import fuzz
from tokenizers import Tokenizer

from relook.errors import ModelError
from relook.models.catalogue import READER
from relook.models.t5 import END, T5, Floats

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
NO_ANSWER = "unanswerable"
PROMPT = f'Answer the question from this text. Say "{NO_ANSWER}" if it cannot be answered.\n\n{{}}\n\nQuestion: {{}}'
# In characters, and then in tokens.
MAX_QUESTION, MAX_TEXT = 400, 1400
MAX_TOKENS, MAX_ANSWER_TOKENS, MAX_OPTION_TOKENS, TOKENS_GUESSED = 512, 40, 14, 8
# Out of 100. The model has no token for some letters and signs, and may change a word's case or ending.
SAME_WORDS = 85
UNAVAILABLE = (
    f"The model that reads passages, {READER.source}, could not be downloaded. "
    "Run relook doctor --download where there is a network."
)

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Reading:
    answer: str
    """Its best, even if it thinks that there is none. It may be made up, so look for it with `found_in`."""
    chance: float
    chance_of_none: float
    options: tuple[float, ...]
    """The chance of each answer that was put to it."""

    def found_in(self, text: str) -> tuple[int, int] | None:
        """Where the text has the answer, as whole words. Its digits must all be there."""
        lower = "".join(letter.lower()[0] for letter in text)
        wanted = self.answer.lower().strip(" .")
        starts = [at for at in range(len(text)) if lower.startswith(wanted, at)] if wanted else []
        for start in starts:
            if (span := (start, start + len(wanted))) == _widened(text, *span):
                return span
        near = fuzz.partial_ratio_alignment(wanted, lower, score_cutoff=SAME_WORDS) if len(wanted) > 3 else None
        if near is None or len(wanted) > len(text) + 2:
            return None
        span = _widened(text, near.dest_start, near.dest_end)
        return span if [*filter(str.isdigit, wanted)] == [*filter(str.isdigit, text[slice(*span)])] else None


def read(question: str, text: str, options: Sequence[str] = ()) -> Reading:
    tokenizer, model = reader()
    ids = tokenizer.encode(PROMPT.format(text[:MAX_TEXT], question[:MAX_QUESTION])).ids
    # The question comes last, so it is the text that is cut.
    ids = ids if len(ids) <= MAX_TOKENS else ids[: MAX_TOKENS - 128] + ids[-128:]
    encoded = model.encode(ids)
    offered = [tokenizer.encode(option).ids[:MAX_OPTION_TOKENS] for option in (NO_ANSWER, *options)]
    scores = model.decode(encoded, [tokens[:-1] for tokens in offered])
    none, *chances = (math.exp(table[range(len(ids)), ids].sum()) for table, ids in zip(scores, offered, strict=True))
    first = scores[0][0].copy()
    first[offered[0][0]] = math.log(max(math.exp(first[offered[0][0]]) - none, 1e-9))
    first[END] = -math.inf
    answer, chance = _written(model, encoded, ids, first)
    return Reading(tokenizer.decode(answer).strip(), chance, none, tuple(chances))


def _written(model: T5, encoded: dict[str, Floats], source: list[int], first: Floats) -> tuple[list[int], float]:
    """The likeliest token each time. An answer mostly copies the text, so one pass can check several that follow."""
    answer, total = [int(first.argmax())], float(first.max())
    while answer[-1] != END and len(answer) < MAX_ANSWER_TOKENS:
        ends = [at + 1 for at, token in enumerate(source) if token == answer[-1]]
        end = max(ends, key=lambda at: source[at - 2 : at] == answer[-2:], default=len(source))
        guess = source[end : end + TOKENS_GUESSED]
        (scores,) = model.decode(encoded, [answer + guess])
        for row, guessed in zip(scores[len(answer) :], [*guess, None], strict=True):
            answer.append(int(row.argmax()))
            total += float(row.max())
            if answer[-1] == END or answer[-1] != guessed:
                break
    return answer, math.exp(total)


def _widened(text: str, start: int, stop: int) -> tuple[int, int]:
    """To whole words, numbers and addresses."""

    def is_inside(at: int) -> bool:
        before, after = text[max(at - 2, 0) : at], text[at : at + 2]
        if before[-1:].isalnum():
            return after[:1].isalnum() or (after[:1] in (".", ",", "@") and after[1:].isalnum())
        return before[-1:] in (".", ",", "@") and before[:-1].isalnum() and after[:1].isalnum()

    while is_inside(start):
        start -= 1
    while is_inside(stop):
        stop += 1
    part = text[start:stop]
    return start + len(part) - len(part.lstrip()), start + len(part.rstrip())


def reader() -> tuple[Tokenizer, T5]:
    with _loading:
        if not (loaded := _loaded()):
            raise ModelError(UNAVAILABLE)
    return loaded


def is_available() -> bool:
    """It is fetched now, if it has not been."""
    with _loading:
        return _loaded() is not None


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
        advice = "Check the network and the free disk space."
        raise ModelError(f"{READER.source} could not be downloaded. {advice}") from error


@cache
def _loaded() -> tuple[Tokenizer, T5] | None:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    try:
        folder = download()
    except ModelError:
        return None
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True  # "</s>" in a text stays text
    kept = Path(HF_ASSETS_CACHE, "relook", f"reader-{folder.name[:12]}")
    with suppress(OSError):
        kept.mkdir(parents=True, exist_ok=True)
    return tokenizer, T5(folder, kept)
