"""Find out when a page's text layer does not say what is printed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from relook.readers.pdf import calls
from relook.readers.pdf.words import Piece

Draw = Callable[[], NDArray[Any]]

# Of a font's words. In a sound font nearly none has a letter of the wrong height, and in a scrambled one most do.
MAX_MISFIT_SHARE, MAX_UNPRINTABLE_SHARE = 0.25, 0.3
MIN_WORDS_OF_A_FONT, WORDS_CHECKED, MIN_AGREEMENT = 3, 8, 0.6
# A stray symbol in a broken font does not send its whole page to OCR.
MAX_GARBLED_SHARE = 0.1


def is_garbled(pieces: Sequence[Piece], draw: Draw, verdicts: dict[bytes, bool]) -> bool:
    """A font with a wrong map of codes can give printable nonsense. `verdicts` keeps what OCR said of each font."""
    fonts: dict[int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        fonts[piece.style.font].append(piece)
    garbled = 0
    for font, own in fonts.items():
        if sum(not _is_printable(piece.word.text) for piece in own) > MAX_UNPRINTABLE_SHARE * len(own):
            garbled += sum(len(piece.word.text) > 1 for piece in own)
        elif len(own) > max(MIN_WORDS_OF_A_FONT, MAX_GARBLED_SHARE * len(pieces)) and _is_doubtful(own):
            name = calls.name_of(font)
            if not name or name not in verdicts:
                verdicts[name] = _disagrees_with_print(own, draw())
            garbled += len(own) * verdicts[name]
    return garbled > MAX_GARBLED_SHARE * len(pieces)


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
