"""Rank a statement's candidates, and print the best one's answer."""

from dataclasses import dataclass

from relook.models.loglinear import Weights
from relook.tableqa.answers import SEPARATOR, Key, key_of, rounded
from relook.tableqa.phrases import listing
from relook.tableqa.statements.candidates import Candidate, find_candidates, no_answer_traits
from relook.tableqa.statements.reading import Reading
from relook.text.numbers import format_number


@dataclass(frozen=True, slots=True)
class Choice:
    candidate: Candidate
    chance: float
    """Of all the candidates that give its answer."""


def choose(reading: Reading, weights: Weights) -> Choice | None:
    if not reading.stems or not (candidates := find_candidates(reading)):
        return None
    chances = weights.chances([*(candidate.traits for candidate in candidates), no_answer_traits(reading)])
    pools: dict[Key, list[int]] = {}
    for at, candidate in enumerate(candidates):
        pools.setdefault(key_of(printed(candidate)), []).append(at)
    best = max(pools.values(), key=lambda pool: sum(chances[at] for at in pool))
    return Choice(candidates[max(best, key=chances.__getitem__)], sum(chances[at] for at in best))


def printed(candidate: Candidate) -> str:
    value, unit = candidate.result.value, candidate.operation.unit
    if isinstance(value, tuple):
        return SEPARATOR.join(value)
    of_percentages = unit == "same" and all(entry.is_percent for entry in candidate.selection.entries)
    is_exact = abs(value - round(value, 4)) < 1e-9 and unit in ("same", "difference")
    return format_number(value if is_exact else rounded(value)) + "%" * (unit == "percent" or of_percentages)


def working(candidate: Candidate) -> str:
    read = listing([f"{entry.name} is {entry.text}" for entry in candidate.selection.entries], "figures are read")
    told, answer = candidate.result.working, printed(candidate).replace(SEPARATOR, ", ")
    link = " =" if told[-1:].isdigit() or told.endswith(")") else ":"
    return (
        f"{read}. {told}{':' if told.startswith(('Over', 'Under', 'The')) else link} {answer}." if told else f"{read}."
    )
