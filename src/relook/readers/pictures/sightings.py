"""Join two readings of a page. Words cut from the ink are exact in clean print. The detector finds any size of text."""

from collections.abc import Sequence

from relook.geometry import Box
from relook.readers.pictures.detection import TextLine
from relook.readers.printed import Word

MIN_SCORE = 0.7
# Of a line's box as the detector gives it.
CAPITAL_SHARE = 0.6


def as_word(line: TextLine) -> Word:
    size, margin = CAPITAL_SHARE * line.height, round(0.12 * line.height)
    return Word(line.text, line.box.grown(-margin, -margin), line.box.cy + size / 2, size, confidence=line.score)


def as_line(word: Word) -> TextLine:
    margin = round(0.33 * word.size)
    if word.box.height > 2 * word.size and len(word.text) > 2:  # printed sideways
        box = word.box.grown(margin, margin)
        return TextLine(word.text, 1.0, box, (box.cx, box.y2), (box.cx, box.y1), box.width)
    box = Box.rounded(word.box.x1, word.baseline - word.size, word.box.x2, word.baseline).grown(margin, margin)
    return TextLine.level(word.text, word.confidence, box)


def with_detected(words: Sequence[Word], lines: Sequence[TextLine]) -> list[Word]:
    """A detected line takes the place of the words within it, unless they were read as fully and as surely."""
    kept, covered = [], set()
    for line in (line for line in lines if line.is_level and line.score > MIN_SCORE and line.text):
        within = [word for word in words if line.box.holds_centre_of(word.box) and word not in covered]
        cut = "".join(word.text for word in sorted(within, key=lambda word: word.box.x1)).replace(" ", "")
        detected = line.text.replace(" ", "")
        is_sure = cut == detected or all(word.confidence >= line.score for word in within if word.text)
        is_scattered = len(within) > len(line.text.split())
        if not (cut and abs(len(cut) - len(detected)) <= len(detected) // 12 and is_sure) or is_scattered:
            word = as_word(line)
            has_lost_bullet = any(part.text.startswith("•") for part in within) and word.text[0].isalnum()
            kept.append(word._replace(text=f"• {word.text}") if has_lost_bullet else word)
            covered.update(within)
    rest = (word for word in words if word not in covered and word.confidence > MIN_SCORE)
    return sorted([*kept, *rest], key=lambda word: word.middle)
