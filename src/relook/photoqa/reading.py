"""Read the answer to a question out of retrieved passages: from a named value, or else from prose.

In prose, a reranker finds the passage and an extractive reader the span. The reader takes any name of about the right
sort for one, so what the text calls that name counts too: "the city Porto" is no answer to "Which country?".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from relook.knowledge.facts import facts_in
from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in, plain_words, title_key
from relook.models.local.sentences import embed, relevance
from relook.models.reader import AnswerSpan, find_spans
from relook.photoqa.english import FUNCTION_WORDS
from relook.photoqa.fields import fields_for
from relook.photoqa.labels import Labelled, labelled_in
from relook.photoqa.question import PhotoQuestion
from relook.photoqa.wants import Wants, wants_of
from relook.text.sentences import sentence_around, sentence_spans
from relook.text.words import is_one_word

MAX_PASSAGES_READ = 3
# After a label, more than this is prose.
MAX_WORDS_IN_A_VALUE = 12
# In the reader's log odds. Barely over even, it is more often wrong than right.
MIN_MARGIN, SURE_MARGIN = 1.0, 6.0
# The reader denies any answer when the wording differs from the text's. If the reranker is this sure of the passage,
# a span that is denied no more than this is taken all the same.
SURE_FIT, MIN_MARGIN_IF_FITTING = 4.0, -11.0
# In the reranker's log odds: how much worse than the best a passage may be to count as its equal, and to be read.
SAME_FIT, MAX_FIT_BEHIND = 0.75, 4.0
# What a fitting label adds to the reader's log odds, and the least that such an answer is worth.
LABEL_BONUS, LEAST_IF_LABELLED, LEAST_IF_LOOSELY_LABELLED = 8.0, 4.0, 1.0
# The chance that the text was read rightly: from a named value, and from prose by the reader's margin.
CHANCE_IF_LABELLED, CHANCE_IF_SURE, CHANCE_IF_LIKELY, CHANCE_IF_DENIED = 0.98, 0.9, 0.75, 0.6
# Cosines of two labels with one head that may mean the same, and that surely do.
MAYBE_SAME, SAME = 0.38, 0.58
# Cosines of two heads such as "cost" and "price", and of a kind with a common noun of that kind, "material" and "oak".
RELATED, OF_THE_KIND = 0.45, 0.28
# What a thing is part of, or a kind of, passes its facts on to it. A thing that is merely mentioned does not.
_BELONGING = re.compile(r"\b(?:(?:member|part|kind|type|one|form|variety) of|from|belongs? to|within|in|under)\b", re.I)


@dataclass(frozen=True, slots=True)
class Excerpt:
    passage: Passage
    sentence: str

    @classmethod
    def at(cls, passage: Passage, start: int, stop: int) -> "Excerpt":
        return cls(passage, sentence_around(passage.text, start, stop))


@dataclass(frozen=True, slots=True)
class Extraction:
    answer: str
    score: float
    """Log odds, against there being no answer."""
    evidence: tuple[Excerpt, ...]
    """The sentences that lead from the subject to the answer, and last the one that holds it."""
    is_labelled: bool = False
    """The text calls it what the question does."""
    is_complete: bool = True
    """Its evidence speaks of everything that the question does."""
    caveat: str = ""

    @property
    def is_sure(self) -> bool:
        return self.is_labelled or self.score >= SURE_MARGIN

    @property
    def chance(self) -> float:
        if self.is_sure:
            return CHANCE_IF_LABELLED if self.is_labelled else CHANCE_IF_SURE
        return CHANCE_IF_LIKELY if self.score >= MIN_MARGIN else CHANCE_IF_DENIED

    def replaces(self, earlier: "Extraction", *, is_a_bridge: bool) -> bool:
        if title_key(self.answer) == title_key(earlier.answer):
            return False
        return is_a_bridge or (self.is_complete, self.score) > (earlier.is_complete, earlier.score)

    def is_about(self, title: str) -> bool:
        return is_named_in(title, self.answer) or is_named_in(self.answer, title)


def read(
    question: PhotoQuestion, name: str, passages: Sequence[Passage], way: Sequence[Excerpt] = ()
) -> Extraction | None:
    """`passages` are about the thing called `name`; or, if a `way` leads from it to something else, about that."""
    reading, asks_for_field = (None, False) if way else read_fields(question, name, passages)
    if reading is None:
        reading = read_prose(question, name, passages, way)
        # The reader would take the stock for the weight, or one of two prices for the price.
        if reading and asks_for_field and facts_in(reading.evidence[-1].sentence):
            return None
    return reading


def read_fields(question: PhotoQuestion, name: str, passages: Sequence[Passage]) -> tuple[Extraction | None, bool]:
    """The value, unless entries of one name disagree on it; and whether a named value is what is asked for."""
    homes = {
        fact: passage
        for passage in reversed(passages)
        for fact in facts_in(passage.text)
        if len(fact.value.split()) <= MAX_WORDS_IN_A_VALUE
    }
    facts = fields_for(question, name, list(homes)[::-1])
    if not facts or len({fact.value for fact in facts}) > 1:
        return None, facts is not None
    fact = facts[0]
    evidence = Excerpt.at(homes[fact], fact.start, fact.start + len(fact.value))
    return Extraction(wants_of(question).trimmed(fact.value), LABEL_BONUS, (evidence,), is_labelled=True), True


def read_prose(
    question: PhotoQuestion, name: str, passages: Sequence[Passage], way: Sequence[Excerpt] = ()
) -> Extraction | None:
    named, wants, found = question.for_prose(_as_called(name, passages)), wants_of(question), list[Extraction]()
    for asked, passage, least in _attempts(named, named if way else question.text, passages):
        found += _Page(passage, tuple(way), wants).readings(asked, least)
        if any(reading.is_sure for reading in found):
            break
    return max(found, key=lambda reading: (reading.is_sure, reading.score), default=None)


def _attempts(named: str, as_asked: str, passages: Sequence[Passage]) -> Iterator[tuple[str, Passage, float]]:
    """Each is a wording, a text, and the margin that an answer needs. The likeliest to succeed come first."""
    passages = _with_fits(named, [passage for passage in passages if passage.text])
    if not passages:
        return
    top = max(passage.fit or 0 for passage in passages)
    # An entry gives its main facts before its side issues, such as an invention before its improvements.
    best = next(passage for passage in passages if top - (passage.fit or 0) <= SAME_FIT)
    least = MIN_MARGIN_IF_FITTING if top >= SURE_FIT else MIN_MARGIN
    yield named, best, least
    if top > 0 and len(sentences := [best.text[a:b].strip() for a, b in sentence_spans(best.text)]) > 2:
        fits = relevance(named, [f"{best.title}: {sentence}" for sentence in sentences])
        yield named, replace(best, text=sentences[fits.index(max(fits))]), least
    if as_asked != named:  # the text may share the asker's own words
        yield as_asked, best, least
    others = sorted((passage for passage in passages if passage is not best), key=lambda passage: -(passage.fit or 0))
    yield from ((named, p, MIN_MARGIN) for p in others[: MAX_PASSAGES_READ - 1] if top - (p.fit or 0) <= MAX_FIT_BEHIND)


def _with_fits(question: str, passages: Sequence[Passage]) -> list[Passage]:
    if len(passages) > 1 and (unranked := [passage for passage in passages if passage.fit is None]):
        fits = dict(zip(unranked, relevance(question, [f"{p.title}: {p.text}" for p in unranked]), strict=True))
        passages = [replace(passage, fit=fits.get(passage, passage.fit)) for passage in passages]
    return list(passages)


@dataclass(frozen=True, slots=True)
class _Page:
    passage: Passage
    way: tuple[Excerpt, ...]
    wants: Wants

    def readings(self, asked: str, least: float) -> Iterator[Extraction]:
        lead_in = "".join(f"{_titled(step.passage.title, step.sentence)} " for step in self.way)
        text = lead_in + _titled(self.passage.title, self.passage.text)
        offset = len(text) - len(self.passage.text)
        on_the_way, found = find_spans(asked, text, [(0, len(lead_in)), (offset, len(text))])
        spans = [AnswerSpan(span.start - offset, span.stop - offset, span.margin) for span in found]
        labels = list(labelled_in(self.passage.text))
        for label in labels:
            yield from self._by_label(label, [span.margin for span in spans if _touches(span, label)])
        # After a link, an answer must beat the link itself, since "Who makes this?" is settled by the maker's name;
        # unless only this passage speaks of what is asked, as of "born" in "Where was its maker born?".
        to_beat = max([least, *(span.margin for span in on_the_way if not self._says_more())])
        refused: list[tuple[int, int]] = []
        for span in takewhile(lambda span: span.margin > to_beat, spans):
            touched = [label for label in labels if _touches(span, label)]
            start = next((label.start for label in touched if label.is_a_field), span.start)  # "Brand: X" gives X
            reading = self._reading(max(start, span.start), span.stop, span.margin)
            elsewhere = [
                label for label in labels if reading and reading.answer == text[offset:][label.start : label.stop]
            ]
            is_new = reading and (self.way or not is_named_in(reading.answer, self.passage.title))
            if reading and is_new and not any(span.start < stop and start < span.stop for start, stop in refused):
                if self._is_of_the_kind(
                    reading, [label for label in touched + elsewhere if _says_the_kind(label, span)]
                ):
                    yield reading
                    return
                refused.append((span.start, span.stop))

    def _by_label(self, label: Labelled, margins: Sequence[float]) -> Iterator[Extraction]:
        head, margin = self.wants.head, max(margins, default=-LABEL_BONUS)
        if not (head and label.is_called(head)):
            return
        if self.way and margin <= 0 and not self._is_inherited():
            return
        least, caveat = LEAST_IF_LABELLED, ""
        if label.qualifier and self.wants.qualifier and not _holds(self.wants.words, label.qualifier):
            said, asked = f"{label.qualifier} {label.label}", f"{self.wants.qualifier} {head}"
            if (likeness := _likeness(said, asked)) < MAYBE_SAME:
                return
            if likeness < SAME:
                least, caveat = LEAST_IF_LOOSELY_LABELLED, f'The source\'s "{said}" is taken for "{asked}".'
        if reading := self._reading(label.start, label.stop, max(least, margin + LABEL_BONUS * (not caveat))):
            yield replace(reading, is_labelled=True, caveat=caveat)

    def _says_more(self) -> bool:
        earlier, here = plain_words(" ".join(step.passage.text for step in self.way)), plain_words(self.passage.text)
        return any(_holds(here, word) and not _holds(earlier, word) for word in self.wants.words)

    def _is_inherited(self) -> bool:
        """Some sentence of the passage before says that its subject belongs to this one's."""
        text = self.way[-1].passage.text
        sentences = (text[start:stop] for start, stop in sentence_spans(text))
        return any(is_named_in(self.passage.title, s) and _BELONGING.search(s) for s in sentences)

    def _is_of_the_kind(self, reading: Extraction, labels: Sequence[Labelled]) -> bool:
        answer, head = reading.answer, self.wants.head
        is_a_field = any(label.is_a_field for label in labels)
        if head is None or not (answer[0].isalpha() or is_a_field):
            return True
        if labels and (is_a_field or answer != answer.lower()):
            names = [head, *filter(None, [self.wants.qualifier])] if not answer[0].isalpha() else [head]
            return any(label.is_called(n) or _likeness(label.label, n) >= RELATED for label in labels for n in names)
        return (
            answer[0].isupper()
            or reading.is_sure
            or _holds(plain_words(self.passage.text), head)
            or _likeness(answer, head) >= OF_THE_KIND
        )

    def _reading(self, start: int, stop: int, score: float) -> Extraction | None:
        text, words = self.passage.text, self.wants.words
        stop += len(" ago") * text.startswith(" ago", stop)
        answer, sentence = text[start:stop].strip(" \n.,;:"), sentence_around(text, start, stop)
        is_an_echo = all(word in FUNCTION_WORDS or _holds(words, word) for word in plain_words(answer))
        if is_an_echo or not self.wants.fits(answer) or len(sentence_spans(answer)) > 1:
            return None
        said = plain_words(" ".join([text, *(step.sentence for step in self.way)]))
        evidence = (*self.way, Excerpt(self.passage, sentence))
        return Extraction(self.wants.trimmed(answer), score, evidence, is_complete=all(_holds(said, w) for w in words))


def _says_the_kind(label: Labelled, span: AnswerSpan) -> bool:
    """A line that is named for its topic says nothing of each word in it."""
    return label.says_the_kind and (not label.is_a_field or 3 * (span.stop - span.start) >= label.stop - label.start)


def _touches(span: AnswerSpan, label: Labelled) -> bool:
    return span.start < label.stop and label.start < span.stop


def _likeness(one: str, other: str) -> float:
    first, second = embed([one, other])
    return float(first @ second)


def _holds(words: Sequence[str], word: str) -> bool:
    return any(is_one_word(word, other) for other in words)


def _titled(title: str, text: str) -> str:
    """A passage may speak of its subject only as "it"."""
    return text if is_named_in(title, text[: len(title) + 20]) else f"{title}: {text}"


def _as_called(name: str, passages: Sequence[Passage]) -> str:
    """ "The banjo" if the text uses it as a common noun, and otherwise the name as it is."""
    name = re.sub(r" \([^()]*\)$", "", name)
    is_common = any(re.search(rf"\b{re.escape(name.lower())}s?\b", passage.text) for passage in passages)
    return f"the {name.lower()}" if is_common and not name.lower().startswith("the ") else name
