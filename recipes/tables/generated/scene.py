"""A generated table or chart, seen as one run of labelled values that a question is about."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from relook.document.layout import Data, Series
from relook.text.words import MONTHS, ORDINALS

_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionScene:
    data: Data
    kind: str = "table"
    series: tuple[Series, ...] = ()
    labels: Sequence[str]
    spoken: Sequence[str]
    """The labels as a question says them."""
    values: Sequence[float]
    others: Sequence[float] = ()
    """Those of a second measure."""
    sums: Sequence[float] = ()
    """Of each row, across its periods or its series."""
    groups: Sequence[str] = ()
    dates: Sequence[date] = ()
    date_cells: Sequence[str] = ()
    slots: dict[str, str] = field(default_factory=dict)
    """What the wordings may name."""


@dataclass(frozen=True, slots=True)
class Borrowed:
    """Text from the real data, so that no list of ours can be learned by heart."""

    labels: Sequence[list[str]]
    words: Sequence[str]

    def phrase(self, chance: Random) -> str:
        return " ".join(chance.choices(self.words or listed("things"), k=chance.choice([1, 1, 2, 2, 3])))


@cache
def written(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def listed(name: str) -> list[str]:
    return items(written("subjects")["words"][name])


def chosen(text: str, chance: Random) -> str:
    """With one of each `(a|b)`."""
    while (simpler := _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), text)) != text:
        text = simpler
    return text


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def graded(measure: dict[str, Any]) -> dict[str, str]:
    """Slots for a measure's own superlatives and comparatives, such as "cheapest"."""
    names = ("adjest up", "adjest down", "adjer up", "adjer down")
    return dict(zip(names, (f"({item})" for item in items(measure.get("graded", ""))), strict=False))


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeo":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "ch")) else "s")


def short(label: str, chance: Random) -> str:
    """Now and then by its initials, or another everyday name."""
    others = written("subjects")["other names"].get(label)
    return chance.choice(items(others)) if others and chance.random() < 0.6 else label


def some(chance: Random, choices: Sequence[str], count: int) -> list[str]:
    return chance.sample(choices, min(count, len(choices)))


def draw_periods(chance: Random, count: int) -> tuple[str, list[str], list[str]]:
    """What a period is called; then some in order, as printed and as said."""
    start, style = chance.randint(1990, 2024 - count // 2), chance.random()
    if style < 0.62:
        step = chance.choice([1, 1, 1, 1, 2, 5]) if count < 8 else 1
        years = [str(start + step * place) for place in range(count)]
        shape = chance.choice(["{0}"] * 9 + ["FY {0}", "FY{0}", "'{1}", "{0}*"])
        return "year", [shape.format(year, year[2:]) for year in years], years
    if style < 0.7:
        seasons = [f"{year}/{(year + 1) % 100:02}" for year in range(start, start + count)]
        return chance.choice(["year", "season"]), seasons, seasons
    if style < 0.85:
        quarters = [(place % 4 + 1, start + place // 4) for place in range(count)]
        shape = "Q{0}" if count <= 4 else chance.choice(["Q{0} {1}", "Q{0} '{2:02}", "{1} Q{0}"])
        said = chance.choice(["Q{0}", "the {2} quarter"]) + ("" if count <= 4 else chance.choice([" {1}", " of {1}"]))
        printed = [shape.format(quarter, year, year % 100) for quarter, year in quarters]
        return "quarter", printed, [said.format(quarter, year, ORDINALS[quarter - 1]) for quarter, year in quarters]
    months = [(MONTHS[place % 12].title(), start + place // 12) for place in range(count)]
    shape = chance.choice(["{0:.3} {1}", "{0:.3} '{2:02}", *(["{0}", "{0:.3}"] * 2 if count <= 12 else [])])
    printed = [shape.format(month, year, year % 100) for month, year in months]
    return "month", printed, [f"{month} {year}" if " " in shape else month for month, year in months]


def draw_steps(chance: Random, count: int) -> tuple[str, list[str], list[str]]:
    """The same for an axis of numbers."""
    noun, step = chance.choice(listed("steps")), chance.choice([1, 1, 2, 5, 10, 25, 100, 500, 0])
    start = chance.choice([0, 1])
    labels = [str(step * (start + place) or (0 if step else 2 ** (place + 3))) for place in range(count)]
    shape = chance.choice(["{0} {1}", "{0} {1}", "a {0} of {1}", "{1} {0}s", "{1}"])
    return noun, labels, [shape.format(noun, label) for label in labels]


def draw_values(chance: Random, count: int, size: float, decimals: int) -> list[float]:
    return [round(size * chance.uniform(0.08, 1.9), decimals) for _ in range(count)]
