"""InfoSeek's accuracy: exact match for text and time, and a range for a quantity."""

import re
from collections.abc import Sequence

from relook.batch.scoring.forms import plain_answer

SPLITS = ("unseen_question", "unseen_entity")
MIN_OVERLAP = 0.5

_NUMBER = re.compile(r"(?:(?<!\d)-)?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?")


def matches(answer: str, truths: Sequence[str]) -> bool:
    return plain_answer(answer) in map(plain_answer, truths)


def in_range(answer: str, low: float, high: float) -> bool:
    """Two rising numbers are a range, which must lie within the right one or share half of their union."""
    numbers = [float(number.replace(",", "")) for number in _NUMBER.findall(answer)[:2]] or [0.0]
    start, end = numbers[0], max(numbers)
    shared, union = min(end, high) - max(start, low), max(end, high) - min(start, low)
    return low <= start <= end <= high or (union > 0 and shared / union >= MIN_OVERLAP - 1e-12)
