"""How often the check of a chat model's answer confirms right replies, and wrong ones. No model is called.

    python benchmarks/checker.py SUITE...

A suite has `questions.jsonl`. With the true tables in `layouts.jsonl`, replies are made from those, as a model that
reads perfectly would write them; without, from the fields, cells and sentences that print the answer. They are then
spoilt in each way that applies, and checked against what relook reads in the file. The suites name no evidence, so a
question counts only if its answer is printed, or is one step of arithmetic on the cells of a row or a column.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random
from typing import NamedTuple

import relook
from relook.engine.checking.verdict import verify
from relook.engine.facts import value_spans
from relook.engine.weighing import weigh
from relook.retrieval.library import Library
from relook.tableqa.answers import key_of
from relook.text.numbers import parse_number
from relook.text.search import terms
from relook.text.sentences import sentence_spans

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
MAX_FILES = 60


class Cell(NamedTuple):
    row: str
    column: str
    text: str


class Reply(NamedTuple):
    answer: str
    cells: tuple[Cell, ...]
    form: str = ""
    cited: int | None = None
    """Only so many of the cells are cited."""

    def on(self, cells: tuple[Cell, ...]) -> "Reply":
        """The same arithmetic on other cells."""
        return Reply(f"{FORMS[self.form](*(parse_number(cell.text) or 1 for cell in cells)):.2f}", cells, self.form)

    @property
    def working(self) -> str:
        return self.form.format(*(f"({parse_number(cell.text):.10g})" for cell in self.cells)) if self.form else ""


def cells_of(rows: list[list[str]]) -> list[Cell]:
    """The header ends at the first row with a label and a number that is not a year."""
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
    replies = replies or [
        Reply(answer, (c,)) for c in cells if not c.row and re.search(rf"(?<!\w){re.escape(answer)}(?!\w)", c.text)
    ]
    numbers = [
        (c, number) for c in cells if (number := parse_number(c.text)) and asked & {*terms(f"{c.row} {c.column}")}
    ]
    for (one, a), (other, b) in permutations(numbers, 2) if value and not replies else ():
        if one.row == other.row or one.column == other.column:
            replies += [
                Reply(answer, (one, other), form) for form, of in FORMS.items() if abs(of(a, b) - value) < 0.005
            ]
    return max(
        replies,
        key=lambda r: sum(len(asked & {*terms(f"{c.row} {c.column}" if c.row else c.text)}) for c in r.cells),
        default=None,
    )


def changed(text: str, chance: Random) -> str:
    """One of its first three digits."""
    at = chance.choice([found.start() for found in re.finditer(r"\d", text)][:3])
    return text[:at] + chance.choice([digit for digit in "123456789" if digit != text[at]]) + text[at + 1 :]


def wrong_replies(question: str, right: Reply, cells: list[Cell], chance: Random) -> Iterator[tuple[str, str, Reply]]:
    """Each with its kind, and the question that it is given to."""
    for kind, reply in (*_spoilt_numbers(right, chance), *_other_cells(right, cells, chance)):
        if key_of(reply.answer) != key_of(right.answer):
            yield kind, question, reply
    absent = re.sub(r"20[012]\d", "1987", question, count=1)
    absent = absent if absent != question else question.replace(right.cells[0].row or "\0", "Quenby Marsh")
    if absent != question and not any("1987" in " ".join(cell) for cell in cells):
        yield "a year or a name that is not there", absent, right


def _spoilt_numbers(right: Reply, chance: Random) -> Iterator[tuple[str, Reply]]:
    (first, *others), value = right.cells, parse_number(right.answer)
    if not value or not re.search(r"\d", first.text) or not re.search(r"\d", right.answer):
        return
    yield "a digit of the answer changed", right._replace(answer=changed(right.answer, chance))
    yield "the sign changed", right._replace(answer=f"{-value:+.2f}")
    unit = chance.choice(["${} billion", "€{} trillion", "{} billion"] + ["{}%"] * (abs(value) > 1000))
    yield "another unit or scale", right._replace(answer=unit.format(f"{value:,.2f}"))
    misread = (first._replace(text=changed(first.text, chance)), *others)
    if not right.form:
        yield "a cell misread", Reply(changed(right.answer, chance) if not first.row else misread[0].text, misread)
        return
    yield "a cell misread", right.on(misread)
    yield "a slip in the arithmetic", right._replace(answer=f"{value + chance.choice([-10, -1, 1, 10]):.2f}")
    stray = right.on((first, others[0]._replace(text=changed(others[0].text, chance))))
    yield "a number that is printed nowhere", stray._replace(cited=1)
    if right.form.endswith("* 100"):
        yield "a fraction given as a percentage", right._replace(answer=f"{value / 100:.2f}%")
    yield (
        "the wrong operation",
        right._replace(form=chance.choice([form for form in FORMS if form != right.form])).on(right.cells),
    )


def _other_cells(right: Reply, cells: list[Cell], chance: Random) -> Iterator[tuple[str, Reply]]:
    first, *others = right.cells
    if not first.row:
        numbers = [first.text[slice(*span)] for span in value_spans(first.text)]
        if numbers := [number for number in numbers if number not in right.answer and right.answer not in number]:
            yield "another number of the sentence", right._replace(answer=chance.choice(numbers))
        return
    is_number = parse_number(first.text) is not None
    near = [
        c
        for c in cells
        if ((c.row == first.row) != (c.column == first.column) and c not in others and c.text != c.row)
        or c.column == first.column
    ]
    near = [
        c
        for c in near
        if bool(parse_number(c.text)) == is_number and key_of(c.text) != key_of(first.text) and c not in others
    ]
    if near and right.form:
        yield "a neighbouring cell", right.on((chance.choice(near), *others))
    elif near:
        yield "a neighbouring cell", Reply((other := chance.choice(near)).text, (other,))
        yield "a neighbour, cited with the right cell", Reply(other.text, (first, other))


def on_columns(cells: list[Cell], chance: Random) -> Iterator[tuple[str, str, Reply]]:
    """Questions made here, on a short column of different numbers: its largest, its sum, and a comparison."""
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.column].append(cell)
    key, *rest = columns
    for column in (columns[name] for name in rest):
        values = [parse_number(cell.text) for cell in column]
        is_plain = (
            key
            and not any(re.search(r"total|^\d+$", cell.row, re.I) for cell in column)
            and len({c.row for c in column}) == len(column)
        )
        if (
            is_plain
            and 2 < len(column) <= 15
            and None not in values
            and len(set(values)) == len(column)
            and max(values) < 1900
        ):
            name, (low, *_, high) = column[0].column, sorted(column, key=lambda cell: parse_number(cell.text))
            asked = f"Which {key} has the highest {name}?"
            yield "right", asked, Reply(high.row, tuple(column))
            yield "the lowest for the highest", asked, Reply(low.row, chance.choice([tuple(column), (low,)]))
            for kind, used in (
                ("right", column),
                ("a row left out of a sum", [cell for cell in column if cell is not high]),
            ):
                total = f"{sum(parse_number(cell.text) for cell in used):.10g}"
                yield (
                    kind,
                    f"What is the sum of {name} over all rows?",
                    Reply(total, tuple(used), " + ".join(["{}"] * len(used))),
                )
            asked = f"Does {low.row} have more {name} than {high.row}?"
            yield "right", asked, Reply("no", (low, high), "{} > {}")
            yield "a comparison the other way round", asked, Reply("yes", (high, low), "{} > {}")
            return


def printed_cells(document: relook.Document) -> list[Cell]:
    """A sentence is a cell with no row."""
    cells = [
        cell for table in document.tables for cell in cells_of([list(table.data.columns), *map(list, table.data.rows)])
    ]
    cells += [Cell(field.label, "", field.text) for field in document.fields]
    texts = [element.text for element in document.elements if element.kind == "text"]
    return cells + [Cell("", "", text[slice(*span)].strip()) for text in texts for span in sentence_spans(text)]


def measure(suite: Path) -> None:
    def lines(name: str) -> list[dict]:
        path = suite / name
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.is_file() else []

    questions, tallies, chance = lines("questions.jsonl"), defaultdict(Counter), Random(0)
    truths = {truth["image"]: truth for truth in lines("layouts.jsonl")}
    for image in list(dict.fromkeys(question["image"] for question in questions))[:MAX_FILES]:
        library = Library([document := relook.read(suite / image)])
        if truth := truths.get(image):
            cells = cells_of(
                truth["tables"][0]["rows"] if "tables" in truth else [truth["data"]["columns"], *truth["data"]["rows"]]
            )
        else:
            cells = printed_cells(document)
        replies = list(on_columns(cells, chance)) if truth and cells else []
        for question, answer in ((q["question"], q["answers"][0]) for q in questions if q["image"] == image):
            if right := right_reply(question, answer, cells):
                replies += [("right", question, right), *wrong_replies(question, right, cells, chance)]
        # The engine's part of the check is the same for every reply to a question.
        weighed = cache(lambda question, library=library: weigh(question, library, library.find(question).hits))
        for kind, question, reply in replies:
            cited = [" | ".join(filter(None, cell)) for cell in reply.cells[: reply.cited]]
            tallies[kind][verify(weighed(question), reply.answer, cited, reply.working, library).check] += 1
    for kind, tally in tallies.items():
        shares = (f"{100 * tally[check] / tally.total():.1f}" for check in ("confirmed", "contradicted", "unchecked"))
        print("|", " | ".join([suite.name, kind, str(tally.total()), *shares]), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| suite | reply | count | confirmed | contradicted | unchecked |\n" + "|---" * 6 + "|")
    for folder in sys.argv[1:]:
        measure(Path(folder))
