"""Typeset text as boxes, with no pixels: enough for a network that sees only words and rules. Lengths are in ems."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from random import Random
from typing import NamedTuple

from relook.readers.structure.network import Role

CAPITAL_HEIGHT = 0.7
_WIDTHS = {
    **dict.fromkeys("iljI.,:;'|! ", 0.26),
    **dict.fromkeys("ftr()[]-/", 0.33),
    **dict.fromkeys("ABCDEFGHKNOPQRSTUVXYZ&w", 0.68),
    **dict.fromkeys("mMW%—@", 0.86),
}
_names = count(1)


class Truth(NamedTuple):
    role: Role
    block: int
    cell: int
    rows: tuple[int, int] = (0, 0)
    columns: tuple[int, int] = (0, 0)
    """The first and the last that its cell spans."""
    spans: tuple[bool, bool] | None = None
    """Whether it spans rows, and columns, where the markup's grid is finer than the one that is seen."""
    is_role_known: bool = True
    is_known: bool = True

    @property
    def spanning(self) -> tuple[bool, bool]:
        return self.spans or (self.rows[0] < self.rows[1], self.columns[0] < self.columns[1])


class SetWord(NamedTuple):
    text: str
    x1: float
    x2: float
    baseline: float
    size: float
    is_bold: bool
    truth: Truth
    is_mono: bool = False


def new_name() -> int:
    return next(_names)


def alone(role: Role) -> Truth:
    return Truth(role, new_name(), new_name())


@lru_cache(maxsize=1 << 16)
def _width(text: str) -> float:
    return sum(_WIDTHS.get(letter, 0.53) for letter in text)


@dataclass(frozen=True, slots=True)
class Font:
    size: float = 1.0
    stretch: float = 1.0
    space: float = 0.28
    leading: float = 1.2
    is_mono: bool = False
    is_bold: bool = False

    @classmethod
    def any(cls, chance: Random) -> "Font":
        is_mono = chance.random() < 0.13
        space = 0.62 if is_mono else chance.uniform(0.24, 0.42)
        return cls(1, chance.uniform(0.8, 1.15), space, chance.uniform(1.05, 1.5), is_mono)

    def scaled(self, factor: float = 1.0, is_bold: bool = False) -> "Font":
        return replace(self, size=self.size * factor, is_bold=is_bold)

    @property
    def pitch(self) -> float:
        return self.size * self.leading

    def width(self, text: str) -> float:
        if self.is_mono:
            return 0.6 * len(text) * self.size
        return (_width(text.replace(" ", "")) * self.stretch + self.space * text.count(" ")) * self.size

    def wrap(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for part in text.split("\n"):
            used = width + 1
            for word in part.split():
                used += (word_width := self.width(word)) + self.width(" ")
                if used > width + 0.01:
                    lines.append(word)
                    used = word_width
                else:
                    lines[-1] += f" {word}"
        return lines


@dataclass(slots=True)
class TypesetCanvas:
    words: list[SetWord] = field(default_factory=list)
    across: list[tuple[float, float, float]] = field(default_factory=list)
    down: list[tuple[float, float, float]] = field(default_factory=list)
    height: float = 0.0

    def line(self, text: str, x: float, top: float, font: Font, truth: Truth, spare: float = 0.0) -> None:
        """`spare` is shared among the spaces, to justify the line."""
        words = text.split()
        space, baseline = font.width(" ") + spare / max(len(words) - 1, 1), top + font.pitch / 2 + 0.35 * font.size
        for word in words:
            width = font.width(word)
            self.words.append(SetWord(word, x, x + width, baseline, font.size, font.is_bold, truth, font.is_mono))
            x += width + space
        self.height = max(self.height, top + font.pitch)

    def text(
        self, text: str, x: float, top: float, width: float, font: Font, truth: Truth, align: str = "left"
    ) -> float:
        """Returns where it ends."""
        lines = font.wrap(text, width)
        for number, line in enumerate(lines, 1):
            spare = width - font.width(line)
            is_justified = align == "justify" and number < len(lines)
            shift = spare * {"centre": 0.5, "right": 1.0}.get(align, 0.0)
            self.line(line, x + shift, top, font, truth, spare * is_justified)
            top += font.pitch
        return top

    def frame(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.across += [(y1, x1, x2), (y2, x1, x2)]
        self.down += [(x1, y1, y2), (x2, y1, y2)]
        self.height = max(self.height, y2)

    def paste(self, other: "TypesetCanvas", x: float, y: float) -> None:
        self.words += [SetWord(w.text, w.x1 + x, w.x2 + x, w.baseline + y, *w[4:]) for w in other.words]
        self.across += [(at + y, start + x, stop + x) for at, start, stop in other.across]
        self.down += [(at + x, start + y, stop + y) for at, start, stop in other.down]
        self.height = max(self.height, other.height + y)

    @property
    def width(self) -> float:
        return max([word.x2 for word in self.words] + [stop for _, _, stop in self.across], default=0)
