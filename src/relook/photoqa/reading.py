"""Read the answer to a question out of retrieved passages, or out of a passage that they lead to.

An extractive reader puts answers forward. It takes any name of about the right sort for one, so what the text calls
that name counts too: "the city Porto" is no answer to "Which country?".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from relook.knowledge.results import Passage
from relook.knowledge.sentences import sentence_around, sentence_spans
from relook.knowledge.titles import is_named_in, plain_words, title_key
from relook.models.local.reader import Span, find_spans
from relook.models.local.sentences import embed
from relook.photoqa.english import FUNCTION_WORDS
from relook.photoqa.labels import Labelled, labelled_in
from relook.photoqa.question import Question
from relook.photoqa.wants import Wants, wants_of
from relook.text.words import is_one_word

MAX_PASSAGES_READ = 4
# Barely over even odds, the reader is more often wrong than right.
MIN_MARGIN = 1.0
# In the reader's log odds: what a fitting label adds, and the least that such an answer is worth.
LABEL_BONUS, LEAST_IF_LABELLED, LEAST_IF_LOOSELY_LABELLED = 8.0, 4.0, 1.0
# Cosines of two labels with one head that may mean the same, and that surely do.
MAYBE_SAME, SAME = 0.38, 0.58
# Cosines of two heads such as "cost" and "price", and of a kind with a common noun of that kind, "material" and "oak".
RELATED, OF_THE_KIND = 0.45, 0.28
# What a thing is part of, or a kind of, passes its facts on to it. A thing that is merely mentioned does not.
_BELONGING = re.compile(r"\b(?:(?:member|part|kind|type|one|form|variety) of|from|belongs? to|within|in|under)\b", re.I)


@dataclass(frozen=True, slots=True)
class Evidence:
    passage: Passage
    sentence: str


@dataclass(frozen=True, slots=True)
class Reading:
    answer: str
    score: float
    """Log odds; it is taken for an answer above 0."""
    evidence: tuple[Evidence, ...]
    """The sentences that lead from the subject to the answer, and last the one that holds it."""
    is_labelled: bool = False
    """The text calls it what the question does."""
    is_complete: bool = True
    """Its evidence speaks of everything that the question does."""
    caveat: str = ""

    def replaces(self, earlier: "Reading", *, is_a_bridge: bool) -> bool:
        if title_key(self.answer) == title_key(earlier.answer):
            return False
        return is_a_bridge or (self.is_complete, self.score) > (earlier.is_complete, earlier.score)

    def is_about(self, title: str) -> bool:
        return is_named_in(title, self.answer) or is_named_in(self.answer, title)


def read(question: Question, name: str, passages: Sequence[Passage], way: Sequence[Evidence] = ()) -> Reading | None:
    """`passages` are about the thing called `name`; or, if a `way` leads from it to something else, about that."""
    asked, wants = question.about(_definite(name)), wants_of(question)
    pages = [_Page(passage, tuple(way), wants) for passage in passages[:MAX_PASSAGES_READ] if passage.text]
    readings = [reading for page in pages for reading in page.readings(asked) if reading.score > 0]
    best = max(readings, key=lambda reading: reading.score, default=None)
    return None if best is None or any(_contradicts(other, best) for other in readings) else best


def _contradicts(one: Reading, other: Reading) -> bool:
    """Two entries of one name, such as those of two price lists, give the same field different values."""
    first, second = one.evidence[-1], other.evidence[-1]
    is_one_field = ": " in first.sentence and first.sentence.split(": ")[0] == second.sentence.split(": ")[0]
    return is_one_field and first.passage.id != second.passage.id and one.answer != other.answer


@dataclass(frozen=True, slots=True)
class _Page:
    passage: Passage
    way: tuple[Evidence, ...]
    wants: Wants

    def readings(self, asked: str) -> Iterator[Reading]:
        lead_in = "".join(f"{_titled(step.passage.title, step.sentence)} " for step in self.way)
        text = lead_in + _titled(self.passage.title, self.passage.text)
        offset = len(text) - len(self.passage.text)
        on_the_way, found = find_spans(asked, text, [(0, len(lead_in)), (offset, len(text))])
        spans = [Span(span.start - offset, span.stop - offset, span.margin) for span in found]
        labels = list(labelled_in(self.passage.text))
        for label in labels:
            yield from self._by_label(label, [span.margin for span in spans if _touches(span, label)])
        # After a link, an answer must beat the link itself, since "Who makes this?" is settled by the maker's name;
        # unless only this passage speaks of what is asked, as of "born" in "Where was its maker born?".
        to_beat = max([MIN_MARGIN, *(span.margin for span in on_the_way if not self._says_more())])
        for span in takewhile(lambda span: span.margin > to_beat, spans):
            touched = [label for label in labels if _touches(span, label)]
            start = next((label.start for label in touched if label.is_a_field), span.start)  # "Brand: X" gives X
            reading = self._reading(max(start, span.start), span.stop, span.margin)
            elsewhere = [
                label for label in labels if reading and reading.answer == text[offset:][label.start : label.stop]
            ]
            if reading and self._is_of_the_kind(reading.answer, touched + elsewhere):
                yield reading
                return

    def _by_label(self, label: Labelled, margins: Sequence[float]) -> Iterator[Reading]:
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

    def _is_of_the_kind(self, answer: str, labels: Sequence[Labelled]) -> bool:
        head = self.wants.head
        is_a_field = any(label.is_a_field for label in labels)
        if head is None or not (answer[0].isalpha() or is_a_field):
            return True
        if labels and (is_a_field or answer != answer.lower()):
            names = [head, *filter(None, [self.wants.qualifier])] if not answer[0].isalpha() else [head]
            return any(label.is_called(n) or _likeness(label.label, n) >= RELATED for label in labels for n in names)
        return (
            answer[0].isupper()
            or _holds(plain_words(self.passage.text), head)
            or _likeness(answer, head) >= OF_THE_KIND
        )

    def _reading(self, start: int, stop: int, score: float) -> Reading | None:
        text, words = self.passage.text, self.wants.words
        answer, sentence = text[start:stop].strip(" \n.,;:"), sentence_around(text, start, stop)
        is_an_echo = all(word in FUNCTION_WORDS or _holds(words, word) for word in plain_words(answer))
        if is_an_echo or not self.wants.fits(answer) or len(sentence_spans(answer)) > 1:
            return None
        said = plain_words(" ".join([text, *(step.sentence for step in self.way)]))
        evidence = (*self.way, Evidence(self.passage, sentence))
        return Reading(self.wants.trimmed(answer), score, evidence, is_complete=all(_holds(said, w) for w in words))


def _touches(span: Span, label: Labelled) -> bool:
    return span.start < label.stop and label.start < span.stop


def _likeness(one: str, other: str) -> float:
    first, second = embed([one, other])
    return float(first @ second)


def _holds(words: Sequence[str], word: str) -> bool:
    return any(is_one_word(word, other) for other in words)


def _titled(title: str, text: str) -> str:
    """A passage may speak of its subject only as "it"."""
    return text if is_named_in(title, text[: len(title) + 20]) else f"{title}: {text}"


def _definite(name: str) -> str:
    return name if title_key(name) != " ".join(plain_words(name)) else f"the {name}"
