"""The engine's stages in turn: retrieve, propose, rank and calibrate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from relook.document.elements import Chart
from relook.document.layout import Layout
from relook.engine.arithmetic import from_operations
from relook.engine.calibrator import Pool, chances, pools_of
from relook.engine.candidates import Candidate, from_facts, from_parts, from_sentences
from relook.engine.measures import from_formulas
from relook.engine.programs import from_programs
from relook.engine.question import Question
from relook.engine.reading import Opinion, from_reading, opinion_on
from relook.engine.retrieve import Ranking, passages_in, rank
from relook.engine.unit_prices import for_one
from relook.models import reader
from relook.retrieval.library import Hit, Library
from relook.retrieval.subjects import names_in, without_subject
from relook.tableqa.forms import in_form

# The reader doubles the time that a question takes, and it has to be downloaded.
SURE_WITHOUT_READING, LIKELY_WORKED_OUT, MIN_WISH_TO_READ = 0.9, 0.4, 0.08
MAX_PAGES_OF_A_SHORT_FILE = 12


@dataclass(frozen=True)
class Weighing:
    question: Question
    ranking: Ranking
    candidates: Sequence[Candidate]
    """With those that have only a reason why there is no answer."""
    pages: int
    """How many were searched."""
    opinion: Opinion | None = None
    lacks_reader: bool = False

    @cached_property
    def pools(self) -> list[Pool]:
        candidates = [candidate for candidate in self.candidates if not _is_of_another_year(candidate, self.question)]
        candidates = [for_one(candidate, self.question) for candidate in candidates]
        return pools_of(self.question, self.ranking, candidates, self.opinion, self.pages)

    @cached_property
    def answers(self) -> list[tuple[float, Candidate]]:
        """The answers with their chances of being right, the likeliest first."""
        weighed = zip(chances(self.pools) if self.pools else (), self.pools, strict=True)
        return sorted(((chance, pool.lead) for chance, pool in weighed), key=lambda one: -one[0])

    def with_reading(self) -> "Weighing":
        """The reader cannot calculate, and is no help on a table of numbers that stands alone."""
        question, ranking = self.question, self.ranking
        wish = sum(ranking.intents[intent] for intent in ("value", "sentence"))
        first = ranking.every[0][1].element
        is_one_table = all(passage.kind == "row" and passage.element is first for _, passage in ranking.every)
        chance, best = self.answers[0] if self.answers else (0.0, None)
        is_worked_out = best and best.outcome.exact is not None and chance > LIKELY_WORKED_OUT
        if is_one_table or is_worked_out or (wish < MIN_WISH_TO_READ and not question.wants_yes_or_no):
            return self
        if not reader.is_available():
            return replace(self, lacks_reader=True)
        order = {"fact": 0, "part": 1}
        ordered = sorted(self.candidates, key=lambda candidate: order.get(candidate.kind, 2))
        answers = (candidate.answer for candidate in ordered if candidate.answer and candidate.kind != "sentence")
        opinion = opinion_on(question, ranking, list(dict.fromkeys(answers)))
        found = (_in_form(candidate, question) for candidate in from_reading(question, ranking, opinion))
        return replace(self, candidates=[*self.candidates, *found], opinion=opinion)


def weigh(typed: str, library: Library, hits: Sequence[Hit], given: Layout | None = None) -> Weighing | None:
    """Return None if nothing was read. `given` is a layout to use in place of the first hit's."""
    weighing = first_weighing(typed, library, hits, given)
    if weighing is None or (weighing.answers and weighing.answers[0][0] >= SURE_WITHOUT_READING):
        return weighing
    return weighing.with_reading()


def first_weighing(typed: str, library: Library, hits: Sequence[Hit], given: Layout | None = None) -> Weighing | None:
    if given and hits:
        hits = [replace(hits[0], element=replace(Chart.of(given), page=hits[0].place.page))] if given.data else []
    if not (every := passages_in(hits)):
        return None
    question, document = Question.of(typed), hits[0].place.document
    subject = library.subject_of(document) if len(library.places) > 1 else frozenset()
    # Among a report's pages, its company's name only draws the ranker to those that happen to print it.
    is_long = len(library.places) > MAX_PAGES_OF_A_SHORT_FILE
    tables = " ".join(passage.body for _, passage in every if passage.kind == "row")
    cover = document.texts(document.numbers[:1])[0].text.lower() if is_long else ""
    for name in (found[0] for found in names_in(question.text) if found[0].lower() in cover):
        tables = tables.replace(name, "")  # some table of a long report is sure to print it
    bare = replace(question, text=without_subject(question.text, subject, tables))
    ranking = rank(bare.text, every)

    def search(label: str) -> Sequence[Hit]:
        return library.find(label, printed_in=document).hits

    found = [*from_facts(bare, ranking), *from_parts(ranking), *from_sentences(ranking)]
    found += from_operations(bare, ranking)
    found += () if given else from_formulas(bare, ranking, search, subject)
    programs = (_rescaled(candidate, question) for candidate in from_programs(question, ranking, subject, given))
    candidates = [*(_in_form(candidate, question) for candidate in found), *programs]
    return Weighing(bare, ranking, candidates, len(library.places))


def _is_of_another_year(candidate: Candidate, question: Question) -> bool:
    """Whether the candidate's sentence or row has another value for the one year that is asked about."""
    if candidate.kind not in ("fact", "span") or len(question.years) != 1 or len(candidate.facts) != 1:
        return False
    beside = {fact.year for fact in candidate.sources[0].passage.facts}
    return candidate.facts[0].year not in (None, *question.years) and question.years[0] in beside


def _in_form(candidate: Candidate, question: Question) -> Candidate:
    return _rescaled(replace(candidate, outcome=in_form(candidate.outcome, question.form, candidate.scale)), question)


def _rescaled(candidate: Candidate, question: Question) -> Candidate:
    return replace(candidate, scale=candidate.scale and (question.form.multiple or candidate.scale))
