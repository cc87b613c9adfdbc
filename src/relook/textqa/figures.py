"""The amounts that a sentence states, each with the year that it is for and the words that say what it is."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from relook.text.numbers import CURRENCY, read_quantity
from relook.text.words import CARDINALS, MONTHS

Kind = Literal["money", "percent", "duration", "number"]
Span = tuple[int, int]

_MONTH = rf"(?:{'|'.join(month.title() for month in MONTHS)}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)"
DATE = re.compile(
    rf"\b(?:\d\d?(?:st|nd|rd|th)? {_MONTH},?(?: \d{{4}})?|{_MONTH} (?:\d\d?(?:st|nd|rd|th)?\b(?:,? ?\d{{4}})?|\d{{4}})|"
    r"\d\d?[/.-]\d\d?[/.-]\d{4}|\d{4}-\d\d-\d\d)\b"
)
YEAR = re.compile(r"(?<![\d$€£.])(?<!\d,(?=\d{3}\b))(?:19|20)\d\d(?![\d%]|[.,]\d{1,3}\b)|(?<=\bFY)\d\d\b")
_AMOUNT = re.compile(
    rf"(?<![\w.,/-])(?:(?P<currency>{CURRENCY}) ?)?(?P<digits>\(?-?\d+(?:[.,]\d+)*\)?|(?i:{'|'.join(CARDINALS[1:])})\b)"
    r"(?P<multiple> ?(?:thousand|million|billion|trillion)\b|(?:k|m|M|bn|B)\b)?"
    r"(?:(?P<percent> ?%| per ?cent\b| percentage points?| basis points?)|(?P<duration>[ -](?:year|month|"
    r"week|day|hour)s?\b))?"
    r"(?![\w])"
)
_CLAUSE_END = re.compile(r"[;:]|, (?:and|while|whereas|but|of which|which|including)\b")
_PAUSE = re.compile(r"[;,] | and (?=\w+ \w+)| and $")
_CHANGE = re.compile(
    r"\b(?:(?:increas|decreas|declin)e[ds]?|grew|rose|fell|up|down|by|or)(?: of)?(?: approximately)? $"
)
_SAYS_LITTLE = frozenset(
    "in for from to and or compared with as of at the year years ended fiscal "
    "up down versus was were respectively".split()
)
MAX_WORDS_AFTER = 8


@dataclass(frozen=True, slots=True)
class StatedFigure:
    text: str
    span: Span
    kind: Kind
    value: float | None
    multiple: float
    year: int | None
    run: int
    """Figures that are listed together have the same."""
    label: str
    clause: str
    """The words on either side, as far as the next figure or comma."""
    is_change: bool
    """As in `rose by 5%`."""


@lru_cache(maxsize=4096)
def figures_in(sentence: str) -> tuple[StatedFigure, ...]:
    dated = [found.span() for pattern in (DATE, YEAR) for found in pattern.finditer(sentence)]
    amounts = [
        found
        for found in _AMOUNT.finditer(sentence)
        if not any(start <= found.start("digits") + (found["digits"][0] == "(") < end for start, end in dated)
        if not re.fullmatch(r"\(\d\)", found[0])
    ]
    years = [(int(found[0]) + 2000 * (len(found[0]) == 2), found.span()) for found in YEAR.finditer(sentence)]
    figures: list[StatedFigure] = []
    runs = _runs([found.span() for found in amounts], sentence)
    for rank, run in enumerate(runs):
        start, end = run[0][0], run[-1][1]
        before = sentence[runs[rank - 1][-1][1] if rank else 0 : start]
        after = sentence[end : runs[rank + 1][0][0] if rank + 1 < len(runs) else len(sentence)]
        label = _label(before, after, figures[0].label if figures else "")
        clause = f"{_PAUSE.split(before)[-1]} {_PAUSE.split(after)[0]}"
        for span, year in zip(run, _years_of(run, years, sentence), strict=True):
            found = next(own for own in amounts if own.span() == span)
            figures.append(StatedFigure(*_amount(found), year, rank, label, clause, bool(_CHANGE.search(before))))
    return tuple(figures)


def _amount(found: re.Match[str]) -> tuple[str, Span, Kind, float | None, float]:
    text, (start, end) = found[0], found.span()
    if text.count("(") != text.count(")"):
        start, end = start + text.startswith("("), end - text.endswith(")")
        text = text.replace("(", "").replace(")", "")
    kind: Kind = "percent" if found["percent"] else "duration" if found["duration"] else "number"
    quantity, word = read_quantity(text), found["digits"].lower()
    value = quantity.value() if quantity else float(CARDINALS.index(word)) if word in CARDINALS else None
    multiple = abs(quantity.factor) if quantity else 1.0
    return text, (start, end), "money" if found["currency"] else kind, value, multiple


def _runs(spans: list[Span], sentence: str) -> list[list[Span]]:
    """Those that are listed together, as in `$5, $6 and $7`."""
    runs: list[list[Span]] = []
    for span in spans:
        if runs and re.fullmatch(r",? (?:and )?(?:approximately )?", sentence[runs[-1][-1][1] : span[0]]):
            runs[-1].append(span)
        else:
            runs.append([span])
    return runs


def _years_of(run: list[Span], years: list[tuple[int, Span]], sentence: str) -> list[int | None]:
    """A list of amounts goes with a list of as many years. One amount goes with the year that follows it closely."""
    start, end = run[0][0], run[-1][1]
    if len(run) > 1:
        lists = [years[at : at + len(run)] for at in range(len(years) - len(run) + 1)]
        lists = [own for own in lists if own[0][1][0] > end or own[-1][1][1] < start]
        if lists:
            nearest = min(lists, key=lambda own: own[-1][1][1] - own[0][1][0] + abs(own[0][1][0] - start) / 20)
            return [year for year, _ in nearest]
    for year, span in years:
        between = sentence[end : span[0]]
        if (
            span[0] > end
            and len(between) < 50
            and not re.search(r"compared|\bfrom\b|\bover\b|than|[$%;(]|\d{3}", between)
        ):
            return [year] * len(run)
    earlier = [year for year, span in years if span[1] <= start]
    is_bracketed = bool(re.search(r"\d{4}: ?$", sentence[:start]))
    return [earlier[-1 if is_bracketed else 0] if earlier else years[0][0] if years else None] * len(run)


def _label(before: str, after: str, subject: str) -> str:
    """`Compared with $5` is about what the sentence's first amount is about."""
    own = re.findall(r"[^\W\d]+", DATE.sub("", _CLAUSE_END.split(before)[-1]))
    tail = re.match(r" (?:of|in|for|on|related to) (?!the (?:fiscal )?year|fiscal|\d)([^,.;\d]*)", after)
    words = [*own, *(tail[1].split()[:MAX_WORDS_AFTER] if tail else ())]
    says_little = {word.lower() for word in words} <= _SAYS_LITTLE
    return subject if says_little and subject else " ".join(words)
