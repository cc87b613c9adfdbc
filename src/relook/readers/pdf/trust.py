"""Keep only the text that a page shows, and find out when its layer does not say what is printed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from relook.readers.pdf import calls
from relook.readers.pdf.paths import MIN_CONTRAST, WHITE, Artwork
from relook.readers.pdf.words import Piece

Draw = Callable[[], NDArray[Any]]

# Of a font's words. In a sound font nearly none has a letter of the wrong height, and in a scrambled one most do.
MAX_MISFIT_SHARE, MAX_UNPRINTABLE_SHARE = 0.25, 0.3
MIN_WORDS_OF_A_FONT, WORDS_CHECKED, MIN_AGREEMENT = 3, 8, 0.6
# A stray symbol in a broken font does not send its whole page to OCR.
MAX_GARBLED_SHARE = 0.1


def visible(pieces: Sequence[Piece], artwork: Artwork, draw: Draw) -> list[Piece]:
    """Text that may be covered, or of its background's colour, counts only if leaving it out changes the page."""
    pieces = [piece for piece in pieces if not piece.style.is_invisible]
    if not (suspects := _suspects(pieces, artwork)):
        return pieces
    things, whole = {pieces[at].style.thing for at in suspects}, draw()
    for thing in things:
        calls.set_active(thing, False)
    without = draw()
    for thing in things:
        calls.set_active(thing, True)

    def shows(piece: Piece) -> bool:
        # A cover seldom fits exactly, so the word's rim does not count.
        box, inset = piece.word.box, round(0.25 * piece.word.size)
        inner = box.grown(-min(inset, (box.width - 1) // 3), -inset).slices
        changes = np.abs(whole[inner].astype(int) - without[inner]).max(axis=2, initial=0) > 2 * MIN_CONTRAST
        return bool(changes.size and changes.any(axis=0).mean() > 0.2) or not any(map(str.isalnum, piece.word.text))

    return [piece for at, piece in enumerate(pieces) if at not in suspects or shows(piece)]


def _suspects(pieces: Sequence[Piece], artwork: Artwork) -> set[int]:
    fills = artwork.fills
    boxes = np.array([fill.box for fill in fills] + [(-1e9, -1e9, 1e9, 1e9)], np.float32)
    orders = np.array([fill.order for fill in fills] + [0])
    colours = np.array([fill.colour or (-999,) * 3 for fill in fills] + [WHITE])
    suspects: set[int] = set()
    for start in range(0, len(pieces), 256):
        some = pieces[start : start + 256]
        known = [
            (p.word.box.cx, p.word.middle, artwork.text_order.get(p.style.thing, 1e9), *p.style.colour) for p in some
        ]
        x, y, order, *colour, opacity = np.array(known, np.float32).T[..., None]
        holds = (boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (boxes[:, 1] <= y) & (y <= boxes[:, 3])
        under = colours[np.where(holds & (orders < order), orders, -1).argmax(axis=1)]
        is_unseen = (np.abs(under - np.hstack(colour)).max(axis=1) < MIN_CONTRAST) | (opacity[:, 0] == 0)
        suspects.update((start + np.flatnonzero(is_unseen | (holds & (orders > order)).any(axis=1))).tolist())
    return suspects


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
