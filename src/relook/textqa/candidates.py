"""The spans that may answer a question, with the features by which they are ranked."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from relook.knowledge.sentences import sentence_spans
from relook.loglinear import Traits
from relook.text.periods import years_in
from relook.text.search import terms
from relook.text.words import stems_of
from relook.textqa.figures import Span, figures_in
from relook.textqa.spans import Stretch, clauses_from, stretches_in

MAX_SENTENCES, MAX_SENTENCE_LENGTH = 4, 900
NEAR_WORDS = 6

_TYPES = {
    "verdict": r"^(?:is|are|was|were|do|does|did|has|have|can|true)\b(?! you)",
    "sum": (
        r"^(?!why).*\b(?:average|change|difference|ratio|sum|increase ?/ ?\(?decrease)\b.*\b(?:between|from|and|to|"
        r"over)\b.*\d{4}"
    ),
    "why": r"\bwhy\b|\breasons?\b|\bcaus|\bled to\b|\bdr[oi]ve|\battribut|\bresult(?:ed)? in|\bpurpose",
    "duration": (
        r"\bhow (?:long|often|many (?:years|months|days))|\b(?:duration|useful li\w+|what (?:\w+ "
        r"){0,5}(?:period|term))\b"
    ),
    "when": r"\bwhen\b|\b(?:what|which) (?:is the |was the )?(?:\w+ )?(?:date|month|day)\b",
    "year": r"\b(?:what|which) (?:fiscal )?years?\b",
    "who": r"\bwho(?:m|se)?\b|\b(?:name|symbol|called|title|e-?mail|website|phone)\b|\bwhere\b|\bwhich\b",
    "percent": r"percent|%|\b(?:rate|proportion|margin|share of)\b",
    "count": r"\bhow many\b|\bnumber of\b",
    "amount": r"\bhow much\b|\b(?:amount|value|total|cost|price)\b",
    "content": r"\b(?:includ|consist|compris|compos|compon|exclud|types?\b|made up)",
    "meaning": r"\b(?:represent|refer|mean|defin|stand for|relate)",
    "how": r"\bhow\b",
    "dated": r"\b(?:19|20)\d\d\b",
    "what": "",
}
_CHANGE = frozenset(stems_of("increase decrease change grow growth decline rise fall drop"))


@dataclass(frozen=True, slots=True)
class Sentence:
    passage: int
    text: str
    words: tuple[tuple[str, Span], ...]
    """Its terms, each with its place."""


@dataclass(frozen=True, slots=True)
class SpanCandidate:
    sentence: Sentence
    items: tuple[str, ...]
    traits: Traits


class Search:
    def __init__(self, question: str, passages: Sequence[str]) -> None:
        self.sentences = [
            Sentence(at, text, words) for at, passage in enumerate(passages) for text, words in _sentences(passage)
        ]
        self.type = next(name for name, words in _TYPES.items() if re.search(words, question.lower()))
        self.years, self.terms = years_in(question), terms(question)
        holders = Counter(word for sentence in self.sentences for word in {word for word, _ in sentence.words})
        count = len(self.sentences) + 4
        self.rarity = {word: math.log(count / (max(holders[word], 1) + 0.5)) for word in self.terms}
        self.whole = max(sum(self.rarity.values()), 1e-6)
        self.unknown = sum(rarity for word, rarity in self.rarity.items() if not holders[word]) / self.whole

    def coverage(self, *sentences: Sentence) -> float:
        said = {word for sentence in sentences for word, _ in sentence.words}
        return sum(rarity for word, rarity in self.rarity.items() if word in said) / self.whole

    def candidates(self) -> list[SpanCandidate]:
        fits = [self._fit(at) for at in range(len(self.sentences))]
        best = sorted((at for at, fit in enumerate(fits) if fit), key=lambda at: -fits[at])[:MAX_SENTENCES]
        return [own for at in best for own in self._in_sentence(at, fits[at] - fits[best[0]])]

    def no_answer_traits(self) -> Traits:
        return {"none": 1.0, f"none, {self.type}": 1.0, "none, unknown": self.unknown}

    def _fit(self, at: int) -> float:
        own = self.coverage(self.sentences[at])
        return own + 0.4 * (self.coverage(*self.sentences[max(at - 1, 0) : at + 1]) - own) + 0.3 * self._phrase(at)

    def _phrase(self, at: int) -> float:
        asked = set(pairwise(self.terms))
        return len(asked & set(pairwise(word for word, _ in self.sentences[at].words))) / max(len(asked), 1)

    def _in_sentence(self, at: int, shortfall: float) -> Iterator[SpanCandidate]:
        sentence = self.sentences[at]
        text, coverage = sentence.text, self.coverage(sentence)
        passage = [own for own in self.sentences if own.passage == sentence.passage]
        shared: Traits = {
            "coverage": coverage,
            "coverage with the one before": self.coverage(*self.sentences[max(at - 1, 0) : at + 1]),
            "coverage of the passage": self.coverage(*passage),
            "phrase": self._phrase(at),
            "shortfall": shortfall,
            "is a heading": len(sentence.words) < 8 and not text.endswith("."),
            "leads to a table": text.endswith(":") or "table" in text,
            "lacks the year": bool(self.years) and not set(self.years) & set(years_in(text)),
        }
        stretches = {own.span: own for own in stretches_in(text)}
        matched = [span for word, span in sentence.words if word in self.rarity]
        for span in matched[-1:] + [span for span, later in pairwise(matched) if later[0] - span[1] > 25]:
            start = span[1] + len(re.match(r"\W*(?:(?:is|are|was|were|of|by|as) )?", text[span[1] :])[0])  # type: ignore[index]
            for own in clauses_from(text, start, "rest") if start < len(text) - 2 else ():
                stretches.setdefault(own.span, own)
        for stretch in (own for own in stretches.values() if not (own.figure and self.type == "why")):
            yield SpanCandidate(sentence, (text[slice(*stretch.span)],), shared | self._traits(sentence, stretch))
        for keys in dict.fromkeys(key for f in figures_in(text) for key in ((f.label, f.kind), (f.run, f.kind))):
            each = [
                f for f in figures_in(text) if keys in ((f.label, f.kind), (f.run, f.kind)) and f.year in self.years
            ]
            if len(each) == len(self.years) > 1:
                own_traits = self._traits(sentence, Stretch((each[0].span[0], each[-1].span[1]), "each year"))
                yield SpanCandidate(sentence, tuple(figure.text for figure in each), shared | own_traits)

    def _traits(self, sentence: Sentence, stretch: Stretch) -> Traits:
        (start, end), kind, figure = stretch.span, stretch.kind, stretch.figure
        before = [word for word, span in sentence.words if span[1] <= start]
        after = [word for word, span in sentence.words if span[0] >= end]
        inside = [word for word, span in sentence.words if start < span[1] and span[0] < end]
        group = "figure" if figure or kind == "each year" else kind if kind in ("sentence", "name") else "words"
        echo = sum(word in self.rarity for word in inside) / max(len(inside), 1)

        def share(words: Sequence[str]) -> float:
            return sum(self.rarity.get(word, 0) for word in set(words)) / self.whole

        traits: Traits = {
            kind: 1.0,
            f"{kind}, {self.type}": 1.0,
            f"{group}, {self.type}": 1.0,
            f"{group} to the {stretch.ending}, {self.type}": 1.0,
            f"{group} of length {min(len(inside).bit_length(), 5)}": 1.0,
            f"{group} echoes": echo,
            "only echoes": echo == 1 or not inside,
            f"{group} holds the question": share(inside),
            f"{group} near before": share(before[-NEAR_WORDS:]),
            f"{group} near after": share(after[:NEAR_WORDS]),
            f"{group} before": share(before),
            f"{group} just after a match": any(word in self.rarity for word in before[-1:]),
            f"{group} just before a match": any(word in self.rarity for word in after[:1]),
            f"{group} after the last word": bool(before) and before[-1] in self.terms[-2:],
        }
        if self.type in ("why", "content", "meaning", "who", "how") and group == "figure":
            traits["a figure where words are asked for"] = 1.0
        if figure:
            label = terms(figure.label)
            traits["label is asked"] = share(label)
            clauses = {own: share(terms(own.clause)) for own in figures_in(sentence.text) if own.kind == figure.kind}
            traits["clause is asked"] = clauses[figure]
            traits["clause falls short"] = max(clauses.values()) - clauses[figure]
            traits["label is whole"] = sum(word in self.rarity for word in label) / max(len(label), 1)
            traits[f"is a change {figure.is_change}, asked {not _CHANGE.isdisjoint(self.terms)}"] = 1.0
            traits["is the first figure"] = figure is figures_in(sentence.text)[0]
            traits[f"one figure, {min(len(self.years), 2)} years"] = 1.0
            if self.years and figure.year:
                traits["year agrees" if figure.year == max(self.years) else "year differs"] = 1.0
        return traits


@lru_cache(maxsize=512)
def _sentences(passage: str) -> list[tuple[str, tuple[tuple[str, Span], ...]]]:
    flat = " ".join(passage.split())
    texts = (flat[start:stop].strip()[:MAX_SENTENCE_LENGTH] for start, stop in sentence_spans(flat))
    return [
        (text, tuple((term, found.span()) for found in re.finditer(r"[^\s/]+", text) for term in terms(found[0])))
        for text in texts
    ]
