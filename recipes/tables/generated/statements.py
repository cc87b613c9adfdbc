"""Questions in other words on the tables of real filings, and questions on items that a table does not have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from recipes.tables.filings import Filing
from recipes.tables.generated.scene import written
from relook.document.layout import Data
from relook.tableqa.answers import SEPARATOR
from relook.tableqa.statements.entries import LineEntry, Statement, statement_of
from relook.text.numbers import format_number
from relook.text.search import terms

QUESTIONS_A_TABLE = 9
UNANSWERABLE_SHARE = 0.12
TURNED_SHARE = 0.2
# Real wordings count for more.
WEIGHT = 0.5
MAX_LABEL_WORDS = 7

_CHOICE = re.compile(r"\(([^()]*)\)")
Item = list[LineEntry]


def reworded(filings: Sequence[Filing], seed: int = 0) -> Iterator[Filing]:
    chance, wordings = Random(seed), written("statements")
    pages = {filing.data: filing for filing in filings}
    items = {data: entries for data in pages if (found := statement_of(data)) and len(entries := _items(found)) > 1}
    names = [item[0].row.name for entries in items.values() for item in entries]
    for data, entries in items.items():
        printed = set(terms(" ".join(" ".join(row) for row in (data.columns, *data.rows))))
        for _ in range(QUESTIONS_A_TABLE):
            a, b = sorted(chance.sample(entries, 2), key=lambda item: -(item[-1].value or 0))
            slots, answers = _answers(a, b, chance)
            kind = chance.choice(
                [*answers, "value", "value", "growth", "share"] if "share" in answers else list(answers)
            )
            wording, answer = chance.choice(wordings[kind]), answers.get(kind)
            foreign = chance.choice(names)
            is_foreign = (
                "{a}" in wording and kind != "years" and 2 * len(printed & {*terms(foreign)}) <= len(terms(foreign))
            )
            if is_foreign and chance.random() < 2 * UNANSWERABLE_SHARE:
                slots["a"], answer = foreign.lower(), None
            while (chosen := _CHOICE.sub(lambda found: chance.choice(found[1].split("|")), wording)) != wording:
                wording = chosen
            question = wording.replace("years?", chance.choice(["year", "years"])).format(**slots) + "?"
            table = _turned(entries) if chance.random() < TURNED_SHARE else data
            yield replace(pages[data], data=table, question=question, answer=answer, is_from_prose=False, weight=WEIGHT)


def _turned(items: Sequence[Item]) -> Data:
    """With the years down the side, as in a chart."""
    rows = ((str(entries[0].year), *(entry.text for entry in entries)) for entries in zip(*items, strict=True))
    return Data(("Year", *(item[0].row.name for item in items)), tuple(rows))


def _items(statement: Statement) -> list[Item]:
    """Rows with a label of their own, and one positive amount for each of the table's years."""
    uses = Counter(label.kind for label in statement.rows)
    return [
        sorted(row, key=lambda entry: entry.year or 0)
        for label, row in statement.rows.items()
        if uses[label.kind] == 1 and label.kind - {"total"} and len(label.stems) <= MAX_LABEL_WORDS and not label.years
        if sorted(entry.year or 0 for entry in row) == statement.years and len(row) > 1
        if all((entry.value or 0) > 0 and not entry.is_rate for entry in row)
        if len({entry.value for entry in row}) == len(row)
    ]


def _answers(a: Item, b: Item, chance: Random) -> tuple[dict[str, object], dict[str, str]]:
    """Worked out apart from the engine's operations. The first item is the larger in the last year."""
    values, years = [entry.value or 0.0 for entry in a], [str(entry.year) for entry in a]
    old, new, mine, theirs = values[-2], values[-1], values[-1], b[-1].value or 0.0
    bound, at = float(f"{(max(values) + min(values)) / 2:.3g}"), chance.randrange(len(a))
    above, below = (
        [year for year, value in zip(years, values, strict=True) if s * (value - bound) > 0] for s in (1, -1)
    )
    answers: dict[str, str | float] = {
        "each": a[-2].text + SEPARATOR + a[-1].text,
        "both": a[-1].text + SEPARATOR + b[-1].text,
        "change": new - old,
        "rise" if new > old else "fall": abs(new - old),
        "growth": 100 * (new - old) / old,
        "average": (new + old) / 2,
        "total": new + old,
        "plus": mine + theirs,
        "gap": mine - theirs,
        "minus": mine - theirs,
        "ratio": mine / theirs,
        "share": 100 * theirs / mine,
        "highest": years[values.index(max(values))],
        "lowest": years[values.index(min(values))],
        "peak": max(values),
        "larger": a[0].row.name,
        "smaller": b[0].row.name,
        "years": SEPARATOR.join(years),
    }
    if values in (sorted(values), sorted(values, reverse=True)):
        answers["trend"] = "increasing" if new > old else "decreasing"
    answers["compound"] = 100 * ((new / values[0]) ** (1 / (int(years[-1]) - int(years[0]))) - 1)
    if above and below:
        answers |= {"above": SEPARATOR.join(above), "below": SEPARATOR.join(below)}
        answers |= {"count_above": len(above), "count_below": len(below)}
    if chance.random() < 0.1:
        answers, years = {}, [*years, years[at]]
    answers["value"] = a[at if not answers else -1].text
    labels = [re.sub(r" ?\([^()]*\)", "", item[0].row.name) for item in (a, b)]
    names = [chance.choice([label, label.lower()]) for label in labels]
    slots: dict[str, object] = {"a": names[0], "b": names[1], "n": f"{bound:,.10g}"}
    slots |= {"y": years[-1], "y1": years[-2], "y2": years[-1]}
    return slots, {
        kind: listed if isinstance(listed, str) else format_number(listed) for kind, listed in answers.items()
    }
