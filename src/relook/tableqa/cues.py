"""Words that open a family of rare or numerous programs to the search. The ranker, not these lists, chooses."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from relook.text.words import CARDINALS, ORDINALS, is_comparative, stem, stems_of

Cue = Literal[
    "negation", "comparison", "extreme", "difference", "change", "ratio", "percent", "sum", "mean", "median", "product",
    "same", "order", "streak", "alternative", "only", "majority",
]  # fmt: skip

_WORDS: dict[Cue, str] = {
    "negation": "not no non never without other besides except excluding aside apart but neither nor none outside "
    "zero missing blank empty fail else rest",
    "comparison": "than then over under above below before after least most more less since until till within top "
    "exceed surpass prior between from through up beyond past + < > previous minimum maximum reach cross beat behind "
    "ahead miss short negative positive outperform overtake ever better worse following preceding",
    "extreme": "most least top bottom first last maximum minimum max min best worst peak high low left right "
    "leftmost rightmost middle extreme second final initial end start finish",
    "difference": "difference differ more less fewer than then between gap minus subtract deduct apart long after "
    "before exceed ahead behind margin distance compare range spread variance vs versus separate over under",
    "change": "change increase decrease grow growth drop fall rise decline gain jump improve improvement shrink up "
    "down dip shrank reduce reduction spike swing added lost climb move",
    "ratio": "ratio times divide proportion fraction per multiple twice double factor speedup fold",
    "percent": "percent share proportion fraction portion rate growth fastest margin conversion",
    "sum": "sum add total combined together plus + altogether overall both all aggregate cumulative across whole stack",
    "mean": "average mean typical tend usually generally",
    "median": "median",
    "product": "multiply multiplication x",
    "same": "same equal tie also share identical as other besides along like match both",
    "order": "next after before previous prior above below follow precede behind ahead succeed successor predecessor "
    "later earlier under subsequent since until",
    "streak": "consecutive consecutively streak row straight",
    "alternative": "or and vs versus between both either",
    "only": "only sole just",
    "majority": "most majority half mostly",
}
_STEMS = {cue: frozenset(stems_of(words)) for cue, words in _WORDS.items()}
# Any table may be asked about in these words.
GENERAL_WORDS = frozenset(
    stems_of(
        "number amount value figure total sum average mean median difference change percent ratio share count time "
        "times name first last next previous only same top bottom highest lowest largest smallest most least more less "
        "other one overall combined rank place position entry row column bar item table chart graph list listed "
        "increase decrease growth year fiscal fy quarter period usd inc ltd find dollar euro recent common"
    )
).union(map(stem, CARDINALS + ORDINALS))
# `er` and `est` end comparatives and superlatives, and words no shorter than these.
MIN_GRADED_LENGTH = 5


def cues_in(words: Sequence[str]) -> frozenset[Cue]:
    stems = set(map(stem, words))
    cues = {cue for cue, wanted in _STEMS.items() if wanted & stems}
    if ("product", "of") in pairwise(words) and "and" in words:
        cues.add("product")
    graded = [word for word in words if len(word) >= MIN_GRADED_LENGTH]
    if any(word.endswith("est") for word in graded):
        cues.add("extreme")
    if any(map(is_comparative, graded)):
        cues.update(("comparison", "difference"))
    return frozenset(cues)


def opposites_in(words: Sequence[str]) -> tuple[int, int] | None:
    """Return the places of two directions that the question offers, as in `higher or lower`."""
    for place in range(1, len(words) - 1):
        is_offer = words[place] == "or" and words[place - 1] != words[place + 1]
        if is_offer and all(cues_in([words[at]]) & {"comparison", "change"} for at in (place - 1, place + 1)):
            return place - 1, place + 1
    return None
