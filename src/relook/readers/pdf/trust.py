"""Find out when a page's text layer does not say what is printed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from relook.readers.pdf import calls
from relook.readers.pdf.shown import ShownPage
from relook.readers.pdf.words import Piece
from relook.readers.printed import Word

# Of a font's words. In a sound font nearly none has a letter of the wrong height, and in a scrambled one most do.
MAX_MISFIT_SHARE, MAX_UNPRINTABLE_SHARE = 0.25, 0.3
MIN_WORDS_OF_A_FONT, WORDS_CHECKED, MIN_AGREEMENT = 3, 8, 0.6
# A stray symbol in a broken font does not send its whole page to OCR.
MAX_GARBLED_SHARE, MAX_LONE_SIGNS = 0.1, 20
MAX_WORDS_MENDED = 100

_LOST_IN_A_WORD = re.compile(r"(?<=[a-zA-Z])[\x00-\x1f\ue000-\uefff]|[\x00-\x1f\ue000-\uefff](?=[a-z])")


def is_garbled(pieces: Sequence[Piece], shown: ShownPage, verdicts: dict[bytes, bool]) -> bool:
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
                verdicts[name] = _disagrees_with_print(in_font, shown)
            garbled += len(in_font) if verdicts[name] else 0
    return garbled > MAX_GARBLED_SHARE * len(pieces)


def with_lost_letters(words: Sequence[Word], shown: ShownPage) -> list[Word]:
    """A font often has no code for a ligature such as "fi". OCR then supplies those letters, and no others."""
    words = [w if w.text.isprintable() else w._replace(text=_LOST_IN_A_WORD.sub("\ufffd", w.text)) for w in words]
    holed = {word.text: word for word in words if "\ufffd" in word.text and any(map(str.isalpha, word.text))}
    if not holed:
        return words
    mended = {}
    for word, printed in _read_by_ocr(list(holed.values())[:MAX_WORDS_MENDED], shown):
        if re.fullmatch(re.escape(word.text).replace("\ufffd", ".{1,3}"), text := printed.replace(" ", "")):
            mended[word.text] = text
    return [word._replace(text=mended[word.text]) if word.text in mended else word for word in words]


def _is_doubtful(pieces: Sequence[Piece]) -> bool:
    return sum(bool(piece.misfits) for piece in pieces) > MAX_MISFIT_SHARE * len(pieces)


def _is_printable(text: str) -> bool:
    return text.isprintable() and "\ufffd" not in text


def _disagrees_with_print(pieces: Sequence[Piece], shown: ShownPage) -> bool:
    words = sorted((piece.word for piece in pieces), key=lambda word: -min(len(word.text), 8))[:WORDS_CHECKED]
    read = _read_by_ocr(words, shown)
    likenesses = [Levenshtein.normalized_similarity(word.text, text, processor=str.casefold) for word, text in read]
    return bool(likenesses) and fmean(likenesses) < MIN_AGREEMENT


def _read_by_ocr(words: Sequence[Word], shown: ShownPage) -> list[tuple[Word, str]]:
    from relook.readers.pictures.ocr import recognise

    crops = {word: crop for word in words if (crop := shown.pixels[word.box.grown(3, 3).slices]).size}
    return [(word, reading.text) for word, reading in zip(crops, recognise(list(crops.values())), strict=True)]
