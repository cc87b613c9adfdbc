"""What is printed on a page: words and rules. A PDF's text and paths give them, and so do a picture's ink and OCR."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relook.geometry import Box
from relook.readers.grouping import chains_of

# A space is narrower than this in proportional type, and the gap between two columns is wider.
MAX_SPACE_IN_TEXT_HEIGHTS = 0.72
# Words of one line have baselines this close.
BASELINE_SLACK_IN_TEXT_HEIGHTS = 0.45
# A bullet belongs to its item up to this far off.
MAX_HANG_IN_TEXT_HEIGHTS = 3
RULE_SLACK = 2.5  # pixels

TICKED, UNTICKED = "☑", "☐"
BULLETS = frozenset("•●▪■◦○‣⁃∙➢➤►▶❖◆♦❑")

LEFTWARDS = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_RIGHTWARDS = re.compile(r"[A-Za-z]|^[\d.,]$")
_NUMBER = re.compile(r"[-−–+(]?[$€£]?\d[\d.,]*[%)*]*")

Segments = NDArray[Any]
"""A row for each rule: where it lies, where it starts, and where it stops."""


class Word(NamedTuple):
    """A word, or a phrase of several."""

    text: str
    box: Box
    baseline: float
    size: float
    """The height of its capitals, in pixels."""
    is_bold: bool = False
    confidence: float = 1.0
    weakest: float = 1.0
    """OCR's scores: the mean, which says if it is legible, and that of the most doubtful letter."""
    is_italic: bool = False
    is_mono: bool = False
    look: int = 0
    """The same for words of one font, size and colour. It is 0 where those are not known."""
    has_lead: bool = False
    """A phrase starts in another look than it ends in, as a bold label before its value does."""

    @property
    def middle(self) -> float:
        return self.baseline - self.size / 2


@dataclass(frozen=True, slots=True)
class Print:
    phrases: Sequence[Word]
    across: Segments
    down: Segments
    """Lines, and the edges of fills."""

    @classmethod
    def of(cls, words: Sequence[Word], across: Segments, down: Segments) -> "Print":
        ordered = [words[at] for line in lines_of(words) for at in line]
        phrases = [as_phrase([ordered[at] for at in run]) for run in phrase_runs(ordered, down)]
        return cls(sorted(phrases, key=lambda phrase: phrase.middle), across, down)

    @property
    def text_height(self) -> float:
        return float(np.median([phrase.size for phrase in self.phrases]))

    def rule_boxes(self) -> list[Box]:
        level = [Box.rounded(start, at, stop, at + 1) for at, start, stop in self.across.tolist()]
        return level + [Box.rounded(at, start, at + 1, stop) for at, start, stop in self.down.tolist()]


def lines_of(words: Sequence[Word]) -> list[list[int]]:
    """Group the indexes of the words that stand level, top to bottom and then left to right."""

    def is_level(line: list[int], place: int) -> bool:
        return words[place].baseline - words[line[0]].baseline <= BASELINE_SLACK_IN_TEXT_HEIGHTS * words[place].size

    lines = chains_of(sorted(range(len(words)), key=lambda place: words[place].baseline), is_level)
    return [sorted(line, key=lambda place: words[place].box.x1) for line in lines]


def phrase_runs(words: Sequence[Word], down: Segments) -> list[list[int]]:
    """Group the indexes of the words that only spaces part. The words must be in the order of writing."""
    rules = sorted(down.tolist())
    return chains_of(range(len(words)), lambda _, at: _follows(words[at - 1], words[at], rules))


def _follows(left: Word, right: Word, rules: list[list[float]]) -> bool:
    size, gap = max(left.size, right.size), right.box.x1 - left.box.x2
    if abs(left.baseline - right.baseline) > BASELINE_SLACK_IN_TEXT_HEIGHTS * size:
        return False
    if left.text in (TICKED, UNTICKED) or right.text in (TICKED, UNTICKED):
        return False  # which label a check box has is decided later
    if left.text in BULLETS and right.text not in BULLETS and (any(map(str.isalpha, right.text)) or not right.text):
        return 0 < gap < MAX_HANG_IN_TEXT_HEIGHTS * size and not _is_ruled_off(left, right, rules)
    # In a dense table, numbers stand only a space apart. The network decides if they are one.
    is_near = -size < gap < MAX_SPACE_IN_TEXT_HEIGHTS * size and not _is_ruled_off(left, right, rules)
    return is_near and not (_NUMBER.fullmatch(right.text) and _NUMBER.fullmatch(left.text))


def _is_ruled_off(left: Word, right: Word, rules: list[list[float]]) -> bool:
    start, stop, y = left.box.x2 - 1, right.box.x1 + 1, left.middle
    return any(top < y < bottom for _, top, bottom in rules[bisect(rules, [start]) : bisect(rules, [stop])])


def as_phrase(words: Sequence[Word]) -> Word:
    if len(words) == 1:
        return words[0]
    widths: dict[int, int] = {}
    for word in words:
        widths[word.look] = widths.get(word.look, 0) + word.box.width
    main = max(words, key=lambda word: (widths[word.look], word.box.width))
    first = words[words[0].text in BULLETS]
    return main._replace(
        text=" ".join(in_writing_order([word.text for word in words])),
        box=Box.around(word.box for word in words),
        confidence=min(word.confidence for word in words),
        weakest=min(word.weakest for word in words),
        has_lead=first.look != words[-1].look,
    )


def in_writing_order(texts: Sequence[str]) -> Sequence[str]:
    """The texts lie from left to right. Arabic and Hebrew run the other way, but not the Latin words among them."""
    if not LEFTWARDS.search("".join(texts)):
        return texts
    runs = [list(run) for _, run in groupby(texts, lambda text: bool(_RIGHTWARDS.search(text)))]
    return [text for run in reversed(runs) for text in (run if _RIGHTWARDS.search(run[0]) else reversed(run))]


def joined_rules(pieces: Iterable[Sequence[float]]) -> Segments:
    """Pieces that lie on one line and touch are one rule."""
    rules: list[list[float]] = []
    for level in chains_of(sorted(map(tuple, pieces)), lambda level, piece: piece[0] - level[0][0] <= RULE_SLACK):
        first = len(rules)
        for at, start, stop in sorted(level, key=lambda piece: piece[1]):
            if len(rules) > first and start <= rules[-1][2] + RULE_SLACK:
                rules[-1][2] = max(rules[-1][2], stop)
            else:
                rules.append([at, start, stop])
    return np.array(rules, np.float32).reshape(-1, 3)
