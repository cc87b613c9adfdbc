"""Notice a year, a name, a row or a measure that is asked about, and is not where the answer was found."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from rapidfuzz import fuzz, process

from relook.document.elements import words_in
from relook.engine.candidates import Candidate
from relook.engine.charts import with_points_named
from relook.retrieval.shortlist import words_asked
from relook.retrieval.subjects import capitalised_in
from relook.retrieval.vectors import load_vectors
from relook.tableqa.cues import GENERAL_WORDS
from relook.text.periods import year_matches, years_in
from relook.text.search import terms
from relook.text.words import FILLER, MONTHS, plain, stem, stems_of, words_of

MAX_NAMED = 8
MIN_SPELLING_LIKENESS, MIN_NEAR_LIKENESS = 80, 60
# A word this near to a header may be another name for it.
MIN_KINDRED_COSINE = 0.42
MIN_TITLE_TERMS, MAX_ABBREVIATION_LENGTH = 3, 5

_BOUND = re.compile(
    r"\b(?:before|after|since|until|till|prior to|than|over|under|above|below|least|most|exceed\w*|by) $"
)
_MEASURE = re.compile(
    r"\b(?:(?:high|low|larg|small|bigg|great|few)e(?:st|r)|most|least|maximum|minimum|average|mean|median|total|sum of|"
    r"how (?:many|much)|what(?: is| was| are| were|'s)? the)(?: (?:number|amount) of)?(?: the)?(?=((?: [a-z]+){1,3}))"
)
_NOT_NOUNS = ("ed", "er", "est", "ous", "ful", "ive", "able", "ular")
_NUMERIC_DATE = r"\d[-/.]\d\d?[-/.]"
_MONTHS = frozenset(map(stem, MONTHS))


class Setting:
    """What is printed where an answer was found."""

    def __init__(self, answer: Candidate, taken: frozenset[str]) -> None:
        """`taken` has the terms that need not be printed: the file's subject, and the words that a program explains."""
        self.answer, self.taken = answer, taken
        self._data = data = answer.layout.data if answer.layout else None
        self._is_a_chart = answer.layout is not None and answer.layout.kind != "table"
        self._subject = ("This chart" if self._is_a_chart else "This table") if data else f"P{answer.where[1:]}"
        # A chart that is cut from its page does not say what it is about, so that may be any place or year.
        title = set(terms(data.title)) - set(terms(" ".join(data.axis_names))) if data else set()
        self._has_no_subject = self._is_a_chart and len(title) < MIN_TITLE_TERMS
        # Only a chart's labels are taken, because its values may look like years.
        rows = [data.columns, *(row[:1] if self._is_a_chart else row for row in data.rows)] if data else []
        self._cells = "\n".join(dict.fromkeys(cell for row in rows for cell in row))
        self._page = f"{_text_around(answer)}\n{self._cells}"
        self._known = frozenset(terms(self._page)) | taken

    def lacking(self, question: str) -> str:
        """Return a sentence that names what the question asks about in vain, if there is any such thing."""
        name = "" if self._has_no_subject else self._name(question)
        return self._year(question) or name or self._row(question) or self._measure(question)

    def unknown(self, question: str) -> str:
        """For an answer that is unsure anyway, name the words that may be why."""
        if words := self._unknown_measure(question):
            return self._has_no(" ".join(words))
        return self._year(question) or self._name(question)

    def _year(self, question: str) -> str:
        """A table with no years of its own has those of its page."""
        title, years = self._data.title if self._data else "", sorted(years_in(self._cells))
        is_dated = len(years) > 1 or years_in(title)
        text = f"{title}\n{self._cells}" if is_dated else " ".join([self._page, *self.taken])
        known = {*years_in(text), *(fact.year for fact in self.answer.facts)} - {None}
        if len(years) > 1 and re.search(r"\d{4} ?[-–—/] ?\d\d", text):  # its cells are ranges of years
            known |= set(range(years[0], years[-1] + 2))
        is_a_claim = self.answer.answer in ("True", "False")  # it is false of a year that is not there
        if is_a_claim or (self._has_no_subject and not years) or not (known or self._data):
            return ""
        for year, (start, _) in year_matches(question):
            is_printed = year in known or re.search(rf"(?<!\d){year}(?!\d)|{_NUMERIC_DATE}{year % 100:02}\b", text)
            if not (is_printed or _BOUND.search(plain(question)[:start])):
                return f"{self._subject} has no {year}. {_years_named(years) if self._data else ''}".strip()
        return ""

    def _name(self, question: str) -> str:
        for name in (found[0] for found in capitalised_in(question)):
            words = [word for word in terms(name) if word not in GENERAL_WORDS and len(word) > 1]
            # These may be printed in another form. A table's program has looked for its abbreviations already.
            is_a_month = _MONTHS.issuperset(words) and re.search(rf"{_NUMERIC_DATE}\d|(?:19|20)\d\d", self._page)
            is_short = name.isupper() and len(name) <= MAX_ABBREVIATION_LENGTH and not self._data
            if words and not (is_a_month or is_short) and 2 * sum(map(self._has, words)) <= len(words):
                return self._has_no(name)
        return ""

    def _row(self, question: str) -> str:
        """A header and a number pick a row, as in `at step 200`."""
        if not (self._data and self.answer.layout):
            return ""
        headers = set(stems_of(" ".join(self._data.columns))) - FILLER
        for word, number in pairwise(stems_of(with_points_named(question, self.answer.layout))):
            if word in headers and number.isdigit() and number not in self._known:
                rows = _listed("rows", [row[0] for row in self._data.rows])
                return f'{self._subject} has no "{word} {number}".{rows}'
        return ""

    def _measure(self, question: str) -> str:
        """Notice when the answer comes from a column that the question does not name, and it names another."""
        if not self._data or self._is_a_chart or not (words := self._unknown_measure(question)):
            return ""
        read = [word for fact in self.answer.facts if fact.number is not None for word in words_of(fact.labels[-1])]
        # A header such as `Total`, an abbreviation or a foreign word may stand for anything.
        is_telling = load_vectors().of(word for word in read if len(word) > 2 and word.isalpha()).any()
        if not is_telling or GENERAL_WORDS & {*map(stem, read)} or any(word.endswith(_NOT_NOUNS) for word in words):
            return ""
        strange = [word for word in words_asked(question) if not self._has(stem(word))]
        is_named = {*map(stem, read)} & {*terms(question)} or _are_akin(strange, read)
        # In "how many players", the word names the rows and no measure.
        names_rows = not self.answer.outcome.is_amount and _are_akin(words, words_of(" ".join(self._data.columns)))
        return "" if is_named or names_rows else self._has_no(" ".join(words))

    def _unknown_measure(self, question: str) -> list[str]:
        for found in _MEASURE.finditer(plain(question)):
            phrase = takewhile(lambda word: stem(word) not in FILLER, found[1].split())
            if missing := [word for word in phrase if not self._has(stem(word))]:
                return missing
        return []

    def _has(self, word: str) -> bool:
        """It may be misspelt, or have another ending, or have lost the space beside it."""
        if word in self._known or word in GENERAL_WORDS:
            return True
        if any(len(other) > 2 and word.startswith(other) and len(word) < 2 * len(other) + 4 for other in self._known):
            return True
        nearest = process.extractOne(word, self._known, scorer=fuzz.ratio, score_cutoff=MIN_SPELLING_LIKENESS)
        return len(word) > 3 and (bool(nearest) or any(word in other for other in self._known))

    def _has_no(self, name: str) -> str:
        said = f'{self._subject} has no "{name}".'
        if not self._data:
            return said
        labels = [cell for cell in self._cells.splitlines() if re.search(r"[^\W\d]{2}", cell)]
        near = process.extractOne(name, labels, scorer=fuzz.ratio, processor=str.lower, score_cutoff=MIN_NEAR_LIKENESS)
        if near:
            return f'{said} The nearest is "{near[0]}".'
        rows = [row[0] for row in self._data.rows if row]
        return said + _listed("columns", self._data.columns) + _listed("rows", rows)


def _text_around(answer: Candidate) -> str:
    """Return all that is printed on the pages that the answer rests on."""
    place = answer.hit.place
    numbers = {shown.page for shown in answer.evidence if shown.file == place.document.name} | {place.page}
    elements = [element for number in numbers for element in place.document.elements_on(number)]
    titles = (f"{getattr(e, 'title', '')} {getattr(e, 'unit', '')} {getattr(e, 'notes', '')}" for e in elements)
    return "\n".join([*titles, *map(words_in, elements)])


def _are_akin(words: Sequence[str], others: Sequence[str]) -> bool:
    return bool((load_vectors().of(words) @ load_vectors().of(others).T >= MIN_KINDRED_COSINE).any())


def _years_named(years: Sequence[int]) -> str:
    if len(years) < 2:
        return f"Its year is {years[0]}." if years else "It names no year."
    named = ", ".join(map(str, years)) if len(years) <= MAX_NAMED else f"from {years[0]} to {years[-1]}"
    return f"Its years are {named}."


def _listed(noun: str, labels: Sequence[str]) -> str:
    names = [name[:40] for name in dict.fromkeys(labels) if name]
    more = f", and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return f" Its {noun} are {', '.join(names[:MAX_NAMED])}{more}." if names else ""
