"""What a question may want done with the facts that it is about.

The ranker gives each a chance, beside a passage. So does a small network that sees only the wording.
"""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from relook.retrieval.vectors import WEIGHTS, Floats, load_vectors
from relook.text.words import words_of

WEIGHTS_FILE = WEIGHTS / "intents.npz"

ON_NUMBERS = "total", "gap", "change", "percentage change", "average", "ratio", "share", "highest", "lowest", "times"
ON_COLUMNS = "highest of all", "lowest of all", "total of all", "count of all"
ON_TICKS = "ticked", "unticked", "count ticked", "count unticked", "both ticked"
INTENTS = ("value", "sentence", *ON_NUMBERS, "each", "days", "hours", *ON_COLUMNS, *ON_TICKS, "claim", "program")
"""In the order of the networks' outputs."""
OTHER_INTENTS = ("value", "sentence", "claim", "program")
"""These name no operation."""


def phrases_of(question: str) -> list[str]:
    """Return the words and pairs of words. All years count as one word, and so do all other numbers."""
    text = re.sub(r"\d[\d,.]*", " 0 ", re.sub(r"(?:19|20)\d\d", " yyyy ", question.lower()))
    words = ["^", *re.findall(r"\w+|[%+]", text), "$"]
    return [*words[1:-1], *map(" ".join, pairwise(words))]


def by_wording(question: str) -> Floats:
    """Return the chance of each of `INTENTS`."""
    places, weights = _loaded()
    hidden = weights["phrases"][[places[phrase] for phrase in {*phrases_of(question)} & places.keys()]].sum(axis=0)
    hidden += (load_vectors().of(words_of(question)) @ weights["words"]).max(axis=0, initial=0)
    odds = np.exp(np.tanh(hidden) @ weights["output"] + weights["bias"])
    chances: Floats = odds / odds.sum()
    return chances


@cache
def _loaded() -> tuple[dict[str, int], dict[str, Floats]]:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as stored:
        places = {name: at for at, name in enumerate(stored["names"].tobytes().decode().split("\n"))}
        return places, {name: stored[name].astype(np.float32) for name in stored if name != "names"}
