"""VQA accuracy, as OK-VQA v1.1 uses it: its answers are stemmed, so both sides are stemmed here."""

import re
from collections.abc import Sequence

import Stemmer

ENOUGH_VOTES = 3

_NUMERALS = {"none": "0"} | {
    word: str(value) for value, word in enumerate("zero one two three four five six seven eight nine ten".split())
}
_PUNCTUATION = ';/[]"{}()=+\\_-><@`,?!'
_CONTRACTION = re.compile(r"(?<=\wn)'(?=t\b)|(?<=\w)'(?=ve\b|re\b|ll\b)|(?<=\bo)'(?=clock\b)")


def agreement(answer: str, truths: Sequence[str]) -> float:
    """A third for each person who gave this answer, up to 1, averaged over each way of leaving one person out."""
    votes = [_normalised(truth) == _normalised(answer) for truth in truths]
    return sum(min(1, (sum(votes) - vote) / ENOUGH_VOTES) for vote in votes) / len(votes)


def _normalised(answer: str) -> str:
    text = original = " ".join(answer.lower().split())
    for mark in _PUNCTUATION:
        stands_apart = f"{mark} " in original or f" {mark}" in original or re.search(r"\d,\d", original)
        text = text.replace(mark, "" if stands_apart else " ")
    words = _CONTRACTION.sub("", re.sub(r"\.(?!\d)", "", text)).split()
    kept = [_NUMERALS.get(word, word) for word in words if word not in ("a", "an", "the")]
    return " ".join(Stemmer.Stemmer("english", 0).stemWords(kept))
