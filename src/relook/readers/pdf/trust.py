"""Find out when a page's text layer does not say what is printed."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from relook.readers.pdf import calls
from relook.readers.pdf.words import Piece
from relook.readers.printed import Word

Draw = Callable[[], NDArray[Any]]

# Of a font's words. In a sound font nearly none has a letter of the wrong height, and in a scrambled one most do.
MAX_MISFIT_SHARE, MAX_UNPRINTABLE_SHARE = 0.25, 0.3
MIN_WORDS_OF_A_FONT, WORDS_CHECKED, MIN_AGREEMENT = 3, 8, 0.6
# A stray symbol in a broken font does not send its whole page to OCR.
MAX_GARBLED_SHARE, MAX_LONE_SIGNS = 0.1, 20
MAX_WORDS_MENDED = 100

_LOST_IN_A_WORD = re.compile(r"(?<=[a-zA-Z])[\x00-\x1f\ue000-\uefff]|[\x00-\x1f\ue000-\uefff](?=[a-z])")


def is_garbled(pieces: Sequence[Piece], draw: Draw, verdicts: dict[bytes, bool]) -> bool:
    """A font with a wrong map of codes can give printable nonsense. `verdicts` keeps what OCR said of each font."""
    fonts: dict[int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        fonts[piece.style.font].append(piece)
    garbled = 0
    for font, in_font in fonts.items():
        if sum(not _is_printable(piece.word.text) for piece in in_font) > MAX_UNPRINTABLE_SHARE * len(in_font):
            # Lone signs are bullets or boxes. If they are most of the page, they are words that were cut up.
            is_main = len(in_font) > max(len(pieces) / 2, MAX_LONE_SIGNS)
            garbled += sum(is_main or len(piece.word.text) > 1 for piece in in_font)
        elif len(in_font) > max(MIN_WORDS_OF_A_FONT, MAX_GARBLED_SHARE * len(pieces)) and _is_doubtful(in_font):
            name = calls.name_of(font)
            if not name or name not in verdicts:
                verdicts[name] = _disagrees_with_print(in_font, draw())
            garbled += len(in_font) * verdicts[name]
    return garbled > MAX_GARBLED_SHARE * len(pieces)


def with_lost_letters(words: Sequence[Word], draw: Draw) -> list[Word]:
    """A font often has no code for a ligature such as "fi". OCR then supplies those letters, and no others."""
    words = [w if w.text.isprintable() else w._replace(text=_LOST_IN_A_WORD.sub("\ufffd", w.text)) for w in words]
    holed = {word.text: word for word in words if "\ufffd" in word.text and any(map(str.isalpha, word.text))}
    shown = [(word, draw()[word.box.grown(3, 3).slices]) for word in list(holed.values())[:MAX_WORDS_MENDED]]
    if not (shown := [(word, crop) for word, crop in shown if crop.size]):
        return words
    from relook.readers.ocr import recognise

    mended = {}
    for (word, _), reading in zip(shown, recognise([crop for _, crop in shown]), strict=True):
        if re.fullmatch(re.escape(word.text).replace("\ufffd", ".{1,3}"), text := reading.text.replace(" ", "")):
            mended[word.text] = text
    return [word._replace(text=mended[word.text]) if word.text in mended else word for word in words]


def _is_doubtful(pieces: Sequence[Piece]) -> bool:
    return sum(bool(piece.misfits) for piece in pieces) > MAX_MISFIT_SHARE * len(pieces)


def _is_printable(text: str) -> bool:
    return text.isprintable() and "\ufffd" not in text


def _disagrees_with_print(pieces: Sequence[Piece], pixels: NDArray[Any]) -> bool:
    from relook.readers.ocr import recognise

    words = sorted((piece.word for piece in pieces), key=lambda word: -min(len(word.text), 8))[:WORDS_CHECKED]
    shown = [(word, crop) for word in words if (crop := pixels[word.box.grown(3, 3).slices]).size]
    readings = recognise([crop for _, crop in shown])
    likenesses = [
        Levenshtein.normalized_similarity(word.text.casefold(), reading.text.casefold())
        for (word, _), reading in zip(shown, readings, strict=True)
    ]
    return bool(likenesses) and float(np.mean(likenesses)) < MIN_AGREEMENT
