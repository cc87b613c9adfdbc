"""Notice a year, a name or a measure that a question asks about and the document does not have."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from relook.document.layout import Data
from relook.tableqa.columns import Column, members
from relook.tableqa.language import Node, Op, Program
from relook.tableqa.search.scope import Scope
from relook.text.periods import year_matches, years_in
from relook.text.search import terms
from relook.text.words import CARDINALS, FILLER, MONTHS, ORDINALS, plain, stem, stems_of

MAX_NAMED = 8
MIN_SPELLING_LIKENESS, MIN_NEAR_LIKENESS = 80, 60
# A word this near to a header may be another name for it.
MIN_KINDRED_COSINE = 0.42

_NAME = re.compile(r"(?<![.?!:] )(?<=[ (“\"'‘])[A-Z][^\W\d_]+(?:[ -][A-Z][^\W\d_]+)*")
_BOUND = re.compile(
    r"\b(?:before|after|since|until|till|prior to|than|over|under|above|below|least|most|exceed\w*|by) $"
)
_MEASURE = re.compile(
    r"\b(?:(?:high|low|larg|small|bigg|great|few)e(?:st|r)|most|least|maximum|minimum|average|mean|median|total|sum of|"
    r"how (?:many|much)|what(?: is| was| are| were|'s)? the)(?: (?:number|amount) of)?(?: the)?(?=((?: [a-z]+){1,3}))"
)
# Any table may be asked about in these words.
GENERAL_WORDS = frozenset(
    stems_of(
        "number amount value figure total sum average mean median difference change percent ratio share "
        "count time times "
        "name first last next previous only same top bottom highest lowest largest smallest most least more less other "
        "one overall combined rank place position entry row item table chart graph list listed increase "
        "decrease growth "
        f"year fiscal fy quarter period usd inc ltd find dollar euro recent common {' '.join([*CARDINALS, *ORDINALS])}"
    )
)
_NOT_NOUNS = ("ed", "est", "ous", "ful", "ive", "able", "ular")
_GENERAL_HEADERS = frozenset(stems_of("total value amount number count no sum result score"))


def absent_year(question: str, data: Data, noun: str, context: str) -> str | None:
    """A year that the page gives is the year of a table that has none of its own."""
    said = plain(question)
    asked = [year for year, (start, _) in year_matches(question) if not _BOUND.search(said[:start])]
    text, printed, dated = _printed(data), _years(data), len(_years(data)) > 1
    known = {*printed, *years_in(data.title), *(() if dated or years_in(data.title) else years_in(context))}
    missing = [year for year in asked if year not in known and not re.search(rf"(?<!\d){year}(?!\d)", text)]
    if not missing or (
        dated and re.search(r"\d{4} ?[-–—/] ?\d\d", text) and min(printed) <= missing[0] <= max(printed) + 1
    ):
        return None
    if not printed:
        return f"This {noun} has no {missing[0]}. It names no year."
    years = ", ".join(map(str, printed)) if len(printed) <= MAX_NAMED else f"from {printed[0]} to {printed[-1]}"
    return f"This {noun} has no {missing[0]}. Its year{'s are' if dated else ' is'} {years}."


def absent_name(question: str, data: Data, noun: str, context: str, linked: frozenset[str]) -> str | None:
    """`linked` are the stems that were found in the cells in some other spelling."""
    words = re.findall(r"[^\W\d_]{4,}", question)
    if all(word[0].isupper() for word in words):
        return None
    known = _terms(f"{_printed(data)}\n{data.title}\n{data.unit}") | _terms(context)
    for found in _NAME.finditer(question):
        named = [word for word in terms(found[0]) if word not in GENERAL_WORDS and len(word) > 1]
        lacking = [word for word in named if word not in linked and not _is_among(word, known)]
        if named and 2 * len(lacking) >= len(named):
            if set(named) <= set(map(stem, MONTHS)) and re.search(r"\d[-/.]\d\d?[-/.]\d|(?:19|20)\d\d", _printed(data)):
                continue
            return f'This {noun} has no "{found[0]}". {_nearest(found[0], data)}'
    return None


def absent_label(scope: Scope, program: Program, data: Data, noun: str, context: str) -> str | None:
    """A lookup that passes over a number by which the question picks its row, as in `at step 200`."""
    words, linked = scope.question.words, program.words
    for heading in scope.headings.values():
        linked |= heading.words
    printed = _terms(f"{_printed(data)}\n{data.title}\n{data.unit}") | _terms(context)
    for stated in scope.question.stated if program.step.op in (Op.CELLS, Op.VALUE, Op.SUM) else ():
        at = members(stated.words)[0]
        follows_a_header = at > 0 and bool(linked >> at - 1 & 1) and not program.words >> at - 1 & 1
        if (
            stated.kind == "number"
            and follows_a_header
            and not stated.words & linked
            and stem(words[at]) not in printed
        ):
            return f'This {noun} has no "{words[at - 1]} {stated.text}". {_nearest(stated.text, data)}'
    return None


def absent_measure(question: str, scope: Scope, program: Program, data: Data) -> str | None:
    """The program reads a column of numbers that the question does not name, and the question names another."""
    read = [column for column in dict.fromkeys(measured_by(program)) if column.kind not in ("year", "date")]
    if scope.table.is_chart or not read or not all(_is_unnamed(column, scope) for column in read):
        return None
    words, linked = scope.question.words, 0
    for mention in scope.mentions:
        linked |= mention.words
    known = {scope.question.stems[at] for at in members(linked)} | _terms(f"{data.title} {data.unit}") | GENERAL_WORDS
    for found in _MEASURE.finditer(plain(question)):
        phrase = next(iter(_phrases(found[1].split())), [])
        places = [words.index(word) for word in phrase if word in words and stem(word) not in known]
        is_headed = any(
            heading.likeness[at, :2].max() >= MIN_KINDRED_COSINE for heading in scope.headings.values() for at in places
        )
        if places and not is_headed and not any(words[at].endswith(_NOT_NOUNS) for at in places):
            return f'This table has no "{" ".join(words[at] for at in places)}". {_columns(data)}'
    return None


def unknown_words(question: str, data: Data, noun: str, linked: frozenset[str]) -> str | None:
    """For an answer that is unsure anyway: the words that may be why."""
    known = _terms(f"{_printed(data)}\n{data.title}") | linked | GENERAL_WORDS
    for found in _MEASURE.finditer(plain(question)):
        phrase = next(iter(_phrases(found[1].split())), [])
        if missing := " ".join(word for word in phrase if not _is_among(stem(word), known)):
            return f'This {noun} has no "{missing}". {_nearest(missing, data)}'
    return None


def _phrases(words: Sequence[str]) -> list[list[str]]:
    """The words up to the first small one."""
    end = next((at for at, word in enumerate(words) if stem(word) in FILLER), len(words))
    return [list(words[:end])] if end else []


def measured_by(node: Node[object]) -> list[Column]:
    step = node.step
    read = step.measure.column if step.measure else step.column if step.op is Op.CELLS else None
    return [
        *([read] if read and read.measures else []),
        *(column for one in node.inputs for column in measured_by(one)),
    ]


def _is_unnamed(column: Column, scope: Scope) -> bool:
    """A header of a letter or two, or `Total`, may stand for anything."""
    heading, header = scope.headings[column], [word for word in stems_of(column.name) if word.isalpha()]
    is_telling = any(len(word) > 2 for word in header) and _GENERAL_HEADERS.isdisjoint(header)
    content = [at for at, word in enumerate(scope.question.stems) if word not in FILLER]
    return is_telling and not heading.words and heading.likeness[content, 1].max(initial=0) < MIN_KINDRED_COSINE


def _is_among(word: str, known: frozenset[str]) -> bool:
    if word in known or any(
        len(other) > 2 and word.startswith(other) and len(word) < 2 * len(other) + 4 for other in known
    ):
        return True
    is_glued = len(word) > 3 and any(word in other for other in known)
    return is_glued or bool(
        len(word) > 3 and process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=MIN_SPELLING_LIKENESS)
    )


def _nearest(name: str, data: Data) -> str:
    labels = list(
        dict.fromkeys(cell for row in (data.columns, *data.rows) for cell in row if re.search(r"[^\W\d]{2}", cell))
    )
    near = process.extractOne(name, labels, scorer=fuzz.ratio, processor=str.lower, score_cutoff=MIN_NEAR_LIKENESS)
    if near:
        return f'The nearest is "{near[0]}".'
    rows = list(dict.fromkeys(filter(None, (row[0] for row in data.rows if row))))
    return f"{_columns(data)} Its rows are {_some(rows)}.".strip() if rows else _columns(data)


def _columns(data: Data) -> str:
    names = list(filter(None, data.columns))
    return f"Its columns are {_some(names)}." if names else ""


def _some(names: Sequence[str]) -> str:
    more = f", and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(name[:40] for name in names[:MAX_NAMED]) + more


@lru_cache(maxsize=8)
def _printed(data: Data) -> str:
    return "\n".join(dict.fromkeys(cell for row in (data.columns, *data.rows) for cell in row))


@lru_cache(maxsize=8)
def _years(data: Data) -> list[int]:
    return sorted(years_in(_printed(data)))


@lru_cache(maxsize=32)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
