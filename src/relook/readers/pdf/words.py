"""The words of a PDF's text layer. Only each word's first and last letters are measured, which is far quicker."""

import ctypes
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from relook.geometry import Box
from relook.readers.pdf import calls
from relook.readers.printed import LEFTWARDS, Word, in_writing_order

MAX_LETTERS, MAX_LATE_MARKS = 200_000, 300
CAPITAL_IN_EMS = 0.7
# A word wider than this for each letter has a gap in it, which PDFium did not mark.
MAX_LETTER_IN_TEXT_HEIGHTS, MAX_LETTER_GAP_IN_TEXT_HEIGHTS = 1.5, 0.9
MAX_SKEW_DEGREES = 12
MAX_MARK_SIZE = 0.87  # of its line's

_LEADERS = re.compile(r"(?:[.·…] ?){4,}|…{2,}")
_WORD = re.compile(r"[-_=─━]{4,}|[☐☑☒◉⦿◯]|[^\s\x02☐☑☒◉⦿◯]+\x02?")
_HYPHENS = str.maketrans("\x02\xad", "--")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0b7": "•", "\uf0a7": "▪"})
_RAISED = str.maketrans("0123456789abcde()−-", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉ⁽⁾⁻⁻")
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi|CMBX|SFBX|-Medi)|[-.](?:Bd|B|Sb|Blk)(?:It|I|Cn)?$")
_ITALIC = re.compile(rb"(?i:ital|obli|CMTI|CMMI|SFTI)|[a-z-]It$|[-.]B?I$")
_MONO = re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|code|CMTT|SFTT|NimbusMon")
# By their codes. Such a font has no Unicode for its boxes and bullets.
_WINGDINGS = dict(zip(b"o\xa8prx\xfd\xfe\xa7lnq\xd8v\xfc", "☐☐☐☐☒☒☑▪●■❑➢❖✓", strict=True))
_BOXES = frozenset("☐☑☒◉⦿◯")
TALL, SHORT, HANGING = frozenset("ABDEFHIKLMNPRTUVWXYZ0123456789bdhkl"), frozenset("acemnorsuvwxz"), frozenset("gpqy")


class Face(NamedTuple):
    """What a font's name says of it."""

    name: bytes
    is_bold: bool
    is_italic: bool
    is_mono: bool
    is_wingdings: bool

    @classmethod
    def of(cls, name: bytes) -> "Face":
        name = name.rpartition(b"+")[2]
        is_bold, is_italic, is_mono = (bool(kind.search(name)) for kind in (_BOLD, _ITALIC, _MONO))
        return cls(name, is_bold, is_italic, is_mono, b"wingdings" in name.lower() and b"2" not in name)


class Style(NamedTuple):
    """What the letters of one text object share."""

    thing: int
    font: int
    size: float
    quarters: int | None
    """How far it is turned clockwise from level; None if it slants, as a watermark does."""
    colour: tuple[int, ...]


class LetterRun(NamedTuple):
    """Letters of one style, by their places in the layer."""

    start: int
    stop: int
    style: Style


class Piece(NamedTuple):
    """A word as the layer has it."""

    word: Word
    style: Style
    misfits: int
    """How many of its end letters have not the height that their codes should give them."""
    is_attached: bool
    """No space parts it from the piece before."""
    is_blank: bool
    """Its font has no ink for its first letter."""
    start: int
    stop: int
    """Its letters' places in the layer."""


class Layer:
    def __init__(self, layer: Any, to_pixels: np.ndarray) -> None:
        self._handle, self._to_pixels = calls.address(layer.raw), to_pixels
        self._styles: dict[int, Style] = {}
        self._floats, self._colour = calls.Slots(ctypes.c_float, 6), calls.Slots(ctypes.c_uint, 4)
        self._linear = to_pixels[:2, :2].ravel().tolist()
        count = min(layer.count_chars(), MAX_LETTERS)
        self.is_cut_short = layer.count_chars() > MAX_LETTERS
        text = layer.get_text_range(0, count, errors="replace") if count else ""
        if len(text) != count:
            codes = (calls.char_code(self._handle, at) for at in range(count))
            text = "".join(chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd" for code in codes)
        elif "\ufffe" in text:  # it stands both for a hyphen that ends a line and for a glyph that has no code
            text = re.sub("\ufffe", lambda at: "\x02" if calls.is_hyphen(self._handle, at.start()) else "\ufffd", text)
        self._text = _LEADERS.sub(lambda found: " " * len(found[0]), text)
        self._spans = [found.span() for found in _WORD.finditer(self._text)]

    def usual_quarters(self) -> int:
        sample = (self._style(start).quarters for start, _ in self._spans[:: len(self._spans) // 40 + 1])
        return next((quarters for quarters, _ in Counter(sample).most_common() if quarters is not None), 0)

    def pieces(self) -> list[Piece]:
        runs = [run for span in self._spans for run in self._by_style(*span) if run.style.quarters is not None]
        pieces = self._measured(runs)
        if not any(map(_is_loose, pieces)):
            return pieces
        parts = (self._by_gaps(run, p) if _is_loose(p) else [run] for run, p in zip(runs, pieces, strict=True))
        return self._measured(list(chain.from_iterable(parts)))

    def letters(self, piece: Piece) -> list[tuple[str, Box]]:
        """Return each letter of a piece, with the box of that letter's ink."""
        boxes, _ = self._measure_letters(range(piece.start, piece.stop))
        return [(self._text[at], Box.rounded(*box)) for at, box in enumerate(boxes, piece.start)]

    def part(self, piece: Piece, start: int, stop: int) -> Piece:
        """Some of its letters, counted from its first."""
        return self._measured([LetterRun(piece.start + start, piece.start + stop, piece.style)])[0]

    def _style(self, at: int) -> Style:
        thing = calls.char_object(self._handle, at) or 0
        if (style := self._styles.get(thing)) is None:
            calls.char_matrix(self._handle, at, self._floats.at[0])
            (a, b, c, d), (g, h, i, j) = self._floats.values[:4], self._linear
            size = calls.char_size(self._handle, at)
            turns = math.atan2(size * (i * a + j * b), size * (g * a + h * b)) / (math.pi / 2)
            quarters = round(turns) % 4 if 90 * abs(turns - round(turns)) < MAX_SKEW_DEGREES else None
            size = abs(size) * math.hypot(g * c + h * d, i * c + j * d) * CAPITAL_IN_EMS
            calls.fill_colour(thing, *self._colour.at)
            font, colour = calls.text_font(thing) or 0, tuple(self._colour.values)
            style = self._styles[thing] = Style(thing, font, round(size, 1), quarters, colour)
        return style

    def _by_style(self, start: int, stop: int) -> Iterator[LetterRun]:
        """A word is parted where its size or look changes, as at a footnote mark or at text typed over it."""
        style = self._style(start)
        if stop - start > 1 and style is not self._style(stop - 1) and not LEFTWARDS.search(self._text, start, stop):
            for at in range(start + 1, stop):
                if (next_style := self._style(at)) is not style:
                    yield LetterRun(start, at, style)
                    start, style = at, next_style
        yield LetterRun(start, stop, style)

    def _by_gaps(self, run: LetterRun, piece: Piece) -> Iterator[LetterRun]:
        start, stop, style = run
        (boxes, _), first = self._measure_letters(range(start, stop)), start
        for at, (before, after) in enumerate(pairwise(boxes), start + 1):
            if abs(after[0] - before[2]) > MAX_LETTER_GAP_IN_TEXT_HEIGHTS * piece.word.size and after[0] > before[0]:
                yield LetterRun(first, at, style)
                first = at
        yield LetterRun(first, stop, style)

    def _measure_letters(self, letters: Sequence[int]) -> tuple[list[list[float]], list[float]]:
        """Return their boxes and their baselines, in pixels."""
        found = np.zeros((len(letters), 6))
        for at, row in zip(letters, range(found.ctypes.data, found.ctypes.data + found.nbytes, 48), strict=True):
            calls.char_box(self._handle, at, row, row + 16, row + 8, row + 24)
            calls.char_origin(self._handle, at, row + 32, row + 40)
        points = np.nan_to_num(found.reshape(-1, 3, 2) @ self._to_pixels[:2, :2].T + self._to_pixels[:2, 2])
        boxes = np.hstack([points[:, :2].min(axis=1), points[:, :2].max(axis=1)]).clip(-1e6, 1e6)
        return boxes.tolist(), points[:, 2, 1].clip(-1e6, 1e6).tolist()

    def _measured(self, runs: Sequence[LetterRun]) -> list[Piece]:
        letters = [at for start, stop, _ in runs for at in (start, stop - 1)]
        (boxes, baselines), styles = self._measure_letters(letters), [run.style for run in runs]
        sizes = self._sizes(letters, [y - box[1] for box, y in zip(boxes, baselines, strict=True)], styles)
        faces = {font: Face.of(calls.name_of(font)) for font, _ in sizes}
        looks = {style: hash((faces[style.font].name, style.size, style.colour)) for style in set(styles)}
        pieces, stopped = [], -1
        for at, (start, stop, style) in enumerate(runs):
            first, last, baseline = boxes[2 * at], boxes[2 * at + 1], baselines[2 * at]
            text, size, face = self._text[start:stop], sizes[style.font, style.size], faces[style.font]
            x1, x2 = first[0] if first[0] < last[0] else last[0], last[2] if last[2] > first[2] else first[2]
            if style.quarters:
                y1, y2, misfits = min(first[1], last[1]), max(first[3], last[3]), 0
            else:
                y1, y2 = baseline - 1.05 * size, baseline + 0.25 * size
                misfits = _misfits(text[0], first, baseline, size) + _misfits(text[-1], last, baseline, size)
            if face.is_wingdings:
                text = "".join(_WINGDINGS.get(ord(c) & 0xFF, c) if ord(c) >> 8 in (0, 0xF0) else c for c in text)
            elif not text.isascii() or text[-1] == "\x02":
                if LEFTWARDS.search(text) and not style.quarters:
                    text, x1, x2 = self._leftwards(start, stop)
                text = text.translate(_HYPHENS).translate(_LIGATURES)
            box = Box(left := round(x1), round(y1), max(round(x2), left + 1), round(y2))
            word = Word(text, box, baseline, size, face.is_bold, 1.0, 1.0, face.is_italic, face.is_mono, looks[style])
            pieces.append(Piece(word, style, misfits, stopped == start, first[3] - first[1] < 0.1, start, stop))
            stopped = stop
        return pieces

    def _leftwards(self, start: int, stop: int) -> tuple[str, float, float]:
        """An Arabic or Hebrew word, with its left and right edges. Files store its letters in either order."""
        boxes, _ = self._measure_letters(range(start, stop))
        glyphs: dict[float, str] = defaultdict(str)  # the letters of a ligature share a box
        for letter, box in zip(self._text[start:stop], boxes, strict=True):
            glyphs[(box[0] + box[2]) / 2] += letter
        text = unicodedata.normalize("NFKC", "".join(in_writing_order([glyphs[x] for x in sorted(glyphs)])))
        return text, min(box[0] for box in boxes), max(box[2] for box in boxes)

    def _sizes(self, letters: list[int], rises: list[float], styles: list[Style]) -> dict[tuple[int, float], float]:
        """The height of each font's capitals, as drawn: some fonts' own units have nothing to do with their size."""
        heights: dict[tuple[int, float], list[float]] = defaultdict(list)
        for place, at in enumerate(letters):
            style, letter = styles[place // 2], self._text[at]
            samples = heights[style.font, style.size]
            if len(samples) < 9 and not style.quarters and (letter in TALL or letter in SHORT):
                samples.append(rises[place] * (1 if letter in TALL else 1.42))
        drawn = {key: median(samples) if samples else key[1] for key, samples in heights.items()}
        return {key: max(key[1] if 0.75 < size / max(key[1], 0.1) < 1.3 else size, 1.0) for key, size in drawn.items()}


def _is_loose(piece: Piece) -> bool:
    word = piece.word
    return not piece.style.quarters and word.box.width > MAX_LETTER_IN_TEXT_HEIGHTS * word.size * len(word.text) > 2


def _misfits(letter: str, box: list[float], baseline: float, size: float) -> bool:
    rise, drop = (baseline - box[1]) / size, (box[3] - baseline) / size
    if letter in TALL or letter in SHORT:
        return drop > 0.15 or (rise > 0.88) != (letter in TALL)
    return letter in HANGING and drop < 0.12


def words_of(pieces: Sequence[Piece]) -> list[Word]:
    """The parts of a word are joined, a raised mark stays raised, and a line that is printed sideways is one word."""
    words: list[Word] = []
    last: Piece | None = None
    for piece in _without_overprint(pieces):
        word, before = piece.word, words[-1] if words else None
        if piece.style.quarters and piece.style.quarters % 2:
            word = word._replace(baseline=word.box.y2)
            if before and last and last.style.quarters == piece.style.quarters and _is_stacked(before, word):
                box, space = Box.around([words.pop().box, word.box]), "" if piece.is_attached else " "
                word = word._replace(text=before.text + space + word.text, box=box, baseline=box.y2)
        elif before and last and not last.style.quarters and (joined := _joined(before, word, piece.is_attached)):
            word = joined
            words.pop()
        words.append(word)
        last = piece
    return _with_late_marks(words)


def _with_late_marks(words: list[Word]) -> list[Word]:
    """A footnote mark may be written long after the word that it stands by."""
    usual = median(word.size for word in words) if words else 0
    marks = [at for at, word in enumerate(words) if len(word.text) < 4 and word.size < MAX_MARK_SIZE * usual]
    ends = np.array([(word.box.x2, word.baseline, word.size) for word in words]).T if marks else np.zeros((3, 0))
    for at in marks[:MAX_LATE_MARKS]:
        mark = words[at]
        gaps, rises = (mark.box.x1 - ends[0]) / ends[2], (ends[1] - mark.baseline) / ends[2]
        for owner in np.flatnonzero((abs(gaps) < 0.4) & (rises > 0.12) & (rises < 0.9)).tolist():
            if mark.size < MAX_MARK_SIZE * words[owner].size and (joined := _joined(words[owner], mark, False)):
                words[owner], words[at] = joined, mark._replace(text="")
                break
    return [word for word in words if word.text]


def _without_overprint(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Some programs make bold type by printing a word again, a hair to the side."""
    seen: dict[tuple[str, int], list[Box]] = defaultdict(list)
    for piece in pieces:
        box, slack = piece.word.box, 0.2 * piece.word.size
        earlier = seen[piece.word.text, round(piece.word.baseline / 64)]
        if not any(abs(box.x1 - other.x1) <= slack and abs(box.y1 - other.y1) <= slack for other in earlier):
            earlier.append(box)
            yield piece


def _is_stacked(before: Word, word: Word) -> bool:
    return before.box.x_overlap(word.box) > 0.3 * word.size and before.box.y_overlap(word.box) > -word.size


def _joined(before: Word, word: Word, is_attached: bool) -> Word | None:
    size, gap = max(before.size, word.size), word.box.x1 - before.box.x2
    rise = (before.baseline - word.baseline) / size
    if not -0.4 * size < gap < 0.6 * size or abs(rise) > 0.9:
        return None
    # Some programs put a space under the second half of a ligature.
    is_attached |= gap < 0.15 * size and before.text.endswith(("ff", "fi", "fl")) and word.text[0].islower()
    if (not is_attached and abs(rise) <= 0.12) or _BOXES & {before.text, word.text}:
        return None
    box = Box.around([before.box, word.box])
    if word.size < MAX_MARK_SIZE * before.size and abs(rise) > 0.12:
        return before._replace(text=before.text + (word.text.translate(_RAISED) if rise > 0 else word.text), box=box)
    if before.size < MAX_MARK_SIZE * word.size and rise < -0.12:
        space = " " if gap > 0.3 * size else ""
        return word._replace(text=before.text.translate(_RAISED) + space + word.text, box=box)
    return before._replace(text=before.text + word.text, box=box) if is_attached and abs(rise) < 0.3 else None
