"""Each operation that a question may ask for, on each selection, with the features by which it is ranked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean

from relook.models.loglinear import Traits, Weights
from relook.tableqa.answers import SEPARATOR, Key, key_of, rounded
from relook.tableqa.columns import members, union
from relook.tableqa.operations import FALL, OPERATIONS, RISE, Operands, Operation, Result
from relook.tableqa.statements.entries import LineEntry
from relook.tableqa.statements.reading import Reading
from relook.tableqa.statements.selections import Selection, find_selections
from relook.text.numbers import format_number
from relook.text.words import stems_of

# Selections that leave this much more of the question unexplained than the best one are not tried.
MAX_SHORTFALL = 2.0
# Words that shape a question without asking for an operation.
_SHAPING = frozenset(
    stems_of(
        "which what how why when who where much many year period of to from as by and or between than respectively "
        "respective both over compared absolute point net cause reason due explain represent include mean define"
    )
)
_ASKS_FOR_LABEL = re.compile(
    r"\b(?:wh(?:ich|at)(?: (?:are|were|is|was|of) the)?|how many) (?:fiscal |financial |\w+ (?=\w+s\b))?"
    r"(?:years?|periods?|quarters?|months?|dates?|fy)\b|^when\b"
)


@dataclass(frozen=True, slots=True)
class Candidate:
    selection: Selection
    operation: Operation
    result: Result
    traits: Traits

    @property
    def answer(self) -> str:
        value, unit = self.result.value, self.operation.unit
        if isinstance(value, tuple):
            return SEPARATOR.join(value)
        of_percentages = unit == "same" and all(entry.is_percent for entry in self.selection.entries)
        is_exact = abs(value - round(value, 4)) < 1e-9 and unit in ("same", "difference")
        digits = format_number(value if is_exact else rounded(value))
        return f"{digits}%" if unit == "percent" or of_percentages else digits


def choose(reading: Reading, weights: Weights) -> tuple[Candidate | None, float]:
    """Return the best candidate, and the pooled chance of all those that give its answer."""
    if not reading.stems or not (candidates := find_candidates(reading)):
        return None, 0.0
    chances = weights.chances([*(candidate.traits for candidate in candidates), no_answer_traits(reading)])
    pools: dict[Key, list[int]] = {}
    for at, candidate in enumerate(candidates):
        pools.setdefault(key_of(candidate.answer), []).append(at)
    best = max(pools.values(), key=lambda pool: sum(chances[at] for at in pool))
    return candidates[max(best, key=chances.__getitem__)], sum(chances[at] for at in best)


def find_candidates(reading: Reading) -> list[Candidate]:
    cues = {operation: _cue_words(reading, operation) for operation in OPERATIONS}
    cued = [operation for operation in OPERATIONS if cues[operation] or not operation.cue]
    special = [operation for operation in cued if operation.is_special and cues[operation] & ~reading.known]
    every_cue, years = union(cues.values()), set(reading.years)
    has_its_years = len(years) > 1 and years <= set(reading.statement.years)
    selections = {selection: reading.words_of(*selection.entries) for selection in find_selections(reading)}
    best = max(map(reading.weight_of, selections.values()))
    best_fit = max(map(reading.fit, reading.statement.entries))
    found = []
    for selection, covered in selections.items():
        if reading.weight_of(covered) < best - MAX_SHORTFALL:
            continue
        shared, operands = _selection_traits(reading, selection, covered, best_fit), _operands(reading, selection)
        if has_its_years and shared.get("years unasked"):
            continue
        left = reading.content & ~covered & ~every_cue
        shared["known words left"] = reading.weight_of(left & reading.known)
        shared["other words left"] = min(3, reading.weight_of(left & ~_anywhere(reading)))
        for operation in special or cued:
            if _fits(operation, selection) and (result := operation.compute(operands)):
                names = _operation_traits(reading, selection, operation, result, every_cue, covered)
                traits = shared | dict.fromkeys(names, 1.0)
                traits["cue is outside the labels"] = bool(cues[operation] & ~covered)
                traits["cue is inside a label"] = bool(cues[operation] and not cues[operation] & ~covered)
                traits["cues left"] = (every_cue & ~covered & ~cues[operation]).bit_count()
                found.append(Candidate(selection, operation, result, traits))
    return found


def no_answer_traits(reading: Reading) -> Traits:
    """Return the features of the choice that the table does not answer the question."""
    cues = union(_cue_words(reading, operation) for operation in OPERATIONS)
    unknown = reading.weight_of(reading.content & ~_anywhere(reading) & ~cues)
    traits = {f"none, word {word}": 1.0 for word in reading.stems if word in _SHAPING}
    traits[f"none, opens {' '.join(reading.stems[:2]) if reading.stems[0] in _SHAPING else ''}"] = 1.0
    traits["none, unknown share"] = unknown / max(reading.weight_of(reading.content), 1)
    return traits | {"none": 1.0, "none, has no year": not reading.years}


def _anywhere(reading: Reading) -> int:
    return reading.known | reading.links[reading.statement.heading].words


def _cue_words(reading: Reading, operation: Operation) -> int:
    matches = operation.cue.finditer(reading.text) if operation.cue else ()
    return union(reading.words_at(found.span()) for found in matches)


def _fits(operation: Operation, selection: Selection) -> bool:
    count = len(selection.entries)
    if selection.series == 2:
        return operation.takes == "two series" or operation.name.startswith("each")
    return operation.takes in (("one",) if count == 1 else ("two", "several") if count == 2 else ("several",))


def _operands(reading: Reading, selection: Selection) -> Operands:
    entries, stated = selection.entries, reading.threshold
    bound = stated.value if stated else None
    if stated and stated.multiple > 1:
        size = max(abs(entry.value or 0) for entry in entries)
        in_units = stated.value * stated.multiple / (reading.statement.scale or 1)
        bound = in_units if reading.statement.scale or size > 100 * stated.value else stated.value
    years = (entries[-1].year or 0) - (entries[0].year or 0) if selection.axis == "periods" else 0
    values = [entry.value or 0.0 for entry in entries]
    asked = [reading.years.index(entry.year) if entry.year in reading.years else 0 for entry in entries]
    is_inclusive = "at least" in reading.text or "at most" in reading.text
    return Operands(values, selection.labels, [entry.text for entry in entries], bound, years, asked, is_inclusive)


def _selection_traits(reading: Reading, selection: Selection, covered: int, best_fit: float) -> Traits:
    entries, links = selection.entries, reading.links
    is_gathered = selection.how not in ("named", "with total", "parts with total")
    named = entries[:-1] if selection.how.endswith("with total") else entries
    traits: Traits = {"fit": max(map(reading.fit, entries)) - best_fit}
    for side in ("row", "column"):
        linked = [links[label] for entry in named if (label := getattr(entry, side)).kind]
        name = f"gathered {side}" if is_gathered and selection.axis == f"{side}s" else side
        if linked:
            traits[f"{name} share"] = fmean(link.share for link in linked)
            traits[f"{name} least share"] = min(link.share for link in linked)
            traits[f"{name} phrase"] = fmean(link.phrase for link in linked)
            traits[f"{name} missing"] = min(3, fmean(link.missing for link in linked))
            traits[f"{name} is whole"] = all(link.missing < 0.6 and link.words for link in linked)
            traits[f"{name} is unnamed"] = any(link.weight < 0.5 and not _is_total(named, side) for link in linked)
    sections = [links[entry.section] for entry in named if entry.section.kind]
    traits["section share"] = fmean(link.share for link in sections) if sections else 0.0
    traits["section is unnamed"] = any(not link.words for link in sections)
    traits["is a total"] = all(entry.row.is_total for entry in entries)
    traits["is an unnamed total"] = all(f.row.is_total and not links[f.row].words for f in entries)
    traits["is the last row"] = all(f.row is reading.statement.entries[-1].row for f in entries)
    traits["is the first column"] = all(f.column.place == reading.statement.entries[0].column.place for f in entries)
    traits["is in a column of totals"] = all(entry.column.is_total for entry in entries)
    traits["heading words"] = reading.weight_of(links[reading.statement.heading].words & ~covered)
    traits["mixes percentages with amounts"] = len({entry.is_rate for entry in entries}) > 1
    traits["is an unasked percentage"] = entries[0].is_rate and "percent" not in reading.stems
    traits["is blank"] = not any(entry.value for entry in entries)
    if selection.axis == "periods":
        traits["periods of unlike things"] = len({(f.row.kind, f.column.kind) for f in entries}) > selection.series
    elif selection.how == "named" and len(entries) > 1 and selection.series == 1:
        words = [reading.words_of(entry) for entry in entries]
        traits["one has no word of its own"] = any(not one & ~other for one, other in permutations(words, 2))
    return {name: value for name, value in (traits | _year_traits(reading, selection)).items() if value}


def _is_total(entries: tuple[LineEntry, ...], side: str) -> bool:
    return all(getattr(entry, side).is_total for entry in entries)


def _year_traits(reading: Reading, selection: Selection) -> Traits:
    years, asked = {year for entry in selection.entries for year in entry.years}, set(reading.years)
    printed = set(reading.statement.years)
    if not asked:
        return {"latest year": bool(years) and max(years) == max(printed)}
    return {
        "years left": len(asked & printed - years),
        "years that are not there": len(asked - printed) if printed else 0,
        "years unasked": 0 if selection.how in ("range", "year before") else min(2, len(years - asked)),
        "years agree": years == asked,
    }


def _operation_traits(
    reading: Reading, selection: Selection, operation: Operation, result: Result, cues: int, covered: int
) -> Iterator[str]:
    # The special ones share what is learned of them, so that a new one needs no training.
    name, entries = "special" if operation.is_special else operation.name, selection.entries
    yield name
    yield f"{name} of {selection.axis}"
    yield f"{name} of {selection.axis} {selection.how}"
    yield f"{selection.axis} {selection.how} {selection.series}, {min(len(reading.years), 3)} years {reading.is_range}"
    yield f"{name}, {min(len(reading.years), 3)} years"
    yield f"{name}, asks for a period {bool(_ASKS_FOR_LABEL.search(reading.text))} {selection.axis == 'periods'}"
    if _ASKS_FOR_LABEL.search(reading.text) and selection.axis != "periods":
        yield "asks for a period, and has none"
    yield f"{name}, rises {bool(re.search(RISE, reading.text))}, falls {bool(re.search(FALL, reading.text))}"
    if isinstance(result.value, tuple) and re.search(r"^(?:\w+ )?(?:which|who)\b", reading.text):
        yield f"asks which, and gives {'cells' if set(result.value) <= {entry.text for entry in entries} else 'labels'}"
    yield f"{name}, bound {reading.threshold is not None}"
    is_percent = all(entry.is_rate for entry in entries)
    yield f"{name} of percentages {is_percent}, asked {'percent' in reading.stems}"
    if any(entry.column.is_change for entry in entries):
        yield f"{name} of changes"
    if entries[-1].row.is_total and not entries[0].row.is_total:
        yield f"{name} ending in a total"
    if len({entry.row.is_total for entry in entries}) > 1 or len({f.column.is_total for f in entries}) > 1:
        yield f"{name} mixing totals with items"
    if selection.axis == "periods" and len(reading.years) == 2:
        yield f"{name}, later year first {reading.years[0] > reading.years[1]}"
    if not isinstance(result.value, tuple):
        yield f"{name} is {'negative' if result.value < 0 else 'positive' if result.value else 'zero'}"
        yield f"{name} over 100 {abs(result.value) > 100}" if operation.unit == "percent" else name
    for at in members(~covered & (1 << len(reading.stems)) - 1):
        if cues >> at & 1 or reading.stems[at] in _SHAPING:
            yield f"{name}, word {reading.stems[at]}"
