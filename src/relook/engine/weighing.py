"""The engine's stages in turn: retrieve, propose, rank and calibrate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from relook.document.elements import Chart
from relook.document.layout import Layout
from relook.engine.arithmetic import from_operations
from relook.engine.calibrator import Pool, chances, pools_of, says_the_same
from relook.engine.candidates import Candidate, from_facts, from_parts, from_reading, passages_to_read
from relook.engine.measures import from_formulas
from relook.engine.programs import from_programs
from relook.engine.question import Question
from relook.engine.retrieve import Ranking, passages_in, rank
from relook.models import reader
from relook.retrieval.library import Hit, Library
from relook.retrieval.subjects import without_subject
from relook.tableqa.forms import in_form


@dataclass(frozen=True)
class Weighing:
    question: Question
    ranking: Ranking
    candidates: Sequence[Candidate]
    """With those that have only a reason why there is no answer."""
    lacks_reader: bool

    @cached_property
    def pools(self) -> list[Pool]:
        was_read = any(own.kind == "span" for own in self.candidates)
        return pools_of(self.question, self.ranking, self.candidates, was_read=was_read)

    @cached_property
    def answers(self) -> list[tuple[float, Candidate]]:
        """Each with its chance of being right, the likeliest first."""
        found = list(zip(chances(self.pools), (pool.lead for pool in self.pools), strict=True)) if self.pools else []
        answers: list[tuple[float, Candidate]] = []
        wants_a_sentence = self.ranking.intents["sentence"] > 0.5
        for chance, own in sorted(
            found, key=lambda one: (not (wants_a_sentence and one[1].kind == "sentence"), -one[0])
        ):
            same = (
                at
                for at, (_, kept) in enumerate(answers)
                if says_the_same(kept, own) or (wants_a_sentence and _holds(kept, own))
            )
            if (at := next(same, None)) is None:
                answers.append((chance, own))
            else:
                answers[at] = (answers[at][0] + chance, answers[at][1])
        return sorted(answers, key=lambda one: -one[0])


def weigh(typed: str, library: Library, hits: Sequence[Hit], given: Layout | None = None) -> Weighing | None:
    """None if nothing was read. `given` is a layout to use in place of the first hit's."""
    if given and hits:
        hits = [replace(hits[0], element=replace(Chart.of(given), page=hits[0].place.page))] if given.data else []
    if not (every := passages_in(hits)):
        return None
    question, document = Question.of(typed), hits[0].place.document
    subject = library.subject_of(document) if len(library.places) > 1 else frozenset()
    # Among a report's pages, its company's name only draws the ranker to those that happen to print it.
    tables = " ".join(passage.body for _, passage in every if passage.kind == "row")
    bare = replace(question, text=without_subject(question.text, subject, tables))
    ranking = rank(bare.text, every)

    def search(label: str) -> Sequence[Hit]:
        return library.find(label, printed_in=document).hits

    passages = passages_to_read(ranking)
    found = [
        *from_facts(bare, ranking),
        *from_parts(ranking),
        *from_reading(bare, passages),
        *from_operations(bare, ranking),
    ]
    found += () if given else from_formulas(bare, ranking, search, subject)
    candidates = [*(_in_form(own, question) for own in found), *from_programs(question, ranking, subject, given)]
    if question.form.multiple:
        candidates = [replace(own, scale=own.scale and question.form.multiple) for own in candidates]
    return Weighing(bare, ranking, candidates, bool(passages) and not reader.is_available())


def _holds(sentence: Candidate, part: Candidate) -> bool:
    return sentence.kind == "sentence" and part.kind == "span" and part.answer in sentence.answer


def _in_form(candidate: Candidate, question: Question) -> Candidate:
    return replace(candidate, outcome=in_form(candidate.outcome, question.form, candidate.scale))
