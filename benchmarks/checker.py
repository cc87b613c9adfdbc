"""How often the check of a chat model's answer confirms right replies, and wrong ones. No model is called.

    python benchmarks/checker.py SUITE...

A suite has `questions.jsonl`, and the true tables in `layouts.jsonl`. Replies are made from the true tables, as a model
that reads perfectly would write them, and are checked against what relook reads in the file. The suites name no
evidence, so a question counts only if its answer is a cell, or one step of arithmetic on the cells of a row or column.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from random import Random
from typing import NamedTuple

import relook
from relook.checking.verdict import verify
from relook.text.numbers import parse_number
from relook.text.search import terms

FORMS = {
    "{} - {}": lambda a, b: a - b,
    "({} + {}) / 2": lambda a, b: (a + b) / 2,
    "{} + {}": lambda a, b: a + b,
    "({0} - {1}) / {1} * 100": lambda a, b: (a - b) / b * 100,
    "{} / {} * 100": lambda a, b: a / b * 100,
    "{} / {}": lambda a, b: a / b,
}
# A smaller whole number is likely a count, which some cell or difference equals by chance.
LEAST_WHOLE_NUMBER = 20


class Cell(NamedTuple):
    row: str
    column: str
    text: str


class Reply(NamedTuple):
    answer: str
    cells: tuple[Cell, ...]
    form: str = ""

    @property
    def working(self) -> str:
        return self.form.format(*(f"({parse_number(cell.text):.10g})" for cell in self.cells)) if self.form else ""


def cells_of(rows: list[list[str]]) -> list[Cell]:
    """The header ends at the first row with a label and a figure that is not a year."""
    starts = (
        at
        for at, row in enumerate(rows)
        if at and row[0] and any(parse_number(text) is not None and not re.fullmatch(r"20\d\d", text) for text in row)
    )
    first = 1 if all(rows[0]) else next(starts, 1)
    # Of several levels, a model names the lowest that tells the columns apart.
    levels = sorted(rows[:first], key=lambda row: len(set(filter(None, row[1:]))))[::-1]
    headers = [next(filter(None, texts), "") for texts in zip(*levels, strict=True)]
    return [
        Cell(row[0], header, text) for row in rows[first:] for header, text in zip(headers, row, strict=True) if text
    ]


def right_reply(question: str, answer: str, cells: list[Cell]) -> Reply | None:
    value, asked = parse_number(answer), set(terms(question))
    if value is not None and value.is_integer() and abs(value) < LEAST_WHOLE_NUMBER:
        return None
    replies = [
        Reply(answer, (c,)) for c in cells if c.text == answer or (value is not None and parse_number(c.text) == value)
    ]
    figures = [
        (c, number) for c in cells if (number := parse_number(c.text)) and asked & {*terms(f"{c.row} {c.column}")}
    ]
    for (one, a), (other, b) in permutations(figures, 2) if value and not replies else ():
        if one.row == other.row or one.column == other.column:
            replies += [
                Reply(answer, (one, other), form) for form, of in FORMS.items() if abs(of(a, b) - value) < 0.005
            ]
    return max(replies, key=lambda r: sum(len(asked & {*terms(f"{c.row} {c.column}")}) for c in r.cells), default=None)


def changed(text: str, chance: Random) -> str:
    """One of its first three digits."""
    at = chance.choice([found.start() for found in re.finditer(r"\d", text)][:3])
    return text[:at] + chance.choice([digit for digit in "123456789" if digit != text[at]]) + text[at + 1 :]


def wrong_replies(right: Reply, chance: Random) -> Iterator[tuple[str, Reply]]:
    if parse_number(right.answer) is None or not re.search(r"\d", right.answer + right.cells[0].text):
        return
    first, *others = right.cells
    misread = (first._replace(text=changed(first.text, chance)), *others)
    yield "a digit of the answer changed", right._replace(answer=changed(right.answer, chance))
    if right.form:
        followed = FORMS[right.form](*(parse_number(cell.text) for cell in misread))
        yield "a cell misread", Reply(f"{followed:.2f}", misread, right.form)
        slipped = parse_number(right.answer) + chance.choice([-10, -1, 1, 10])  # a carry
        yield "a slip in the arithmetic", right._replace(answer=f"{slipped:.2f}")
    else:
        yield "a cell misread", Reply(misread[0].text, misread)


def measure(suite: Path) -> None:
    def lines(name: str) -> list[dict]:
        return [json.loads(line) for line in (suite / name).read_text(encoding="utf-8").splitlines()]

    questions, tallies, chance = lines("questions.jsonl"), defaultdict(Counter), Random(0)
    for truth in lines("layouts.jsonl"):
        rows = truth["tables"][0]["rows"] if "tables" in truth else [truth["data"]["columns"], *truth["data"]["rows"]]
        asked = [(q["question"], q["answers"][0]) for q in questions if q["image"] == truth["image"]]
        replies = [
            (question, reply) for question, answer in asked if (reply := right_reply(question, answer, cells_of(rows)))
        ]
        elements = [("", element) for element in relook.read(suite / truth["image"]).elements] if replies else []
        for question, right in replies:
            for kind, reply in (("right", right), *wrong_replies(right, chance)):
                cited = [" | ".join(cell) for cell in reply.cells]
                tallies[kind][verify(question, reply.answer, cited, reply.working, elements).check] += 1
    for kind, tally in tallies.items():
        shares = (f"{100 * tally[check] / tally.total():.1f}" for check in ("confirmed", "contradicted", "unchecked"))
        print("|", " | ".join([suite.name, kind, str(tally.total()), *shares]), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| suite | reply | count | confirmed | contradicted | unchecked |\n" + "|---" * 6 + "|")
    for folder in sys.argv[1:]:
        measure(Path(folder))
