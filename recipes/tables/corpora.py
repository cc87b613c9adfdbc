"""Read WikiTableQuestions and TabFact, as they are published or as one table a line."""

import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.tables.examples import Example
from relook.document.layout import Data
from relook.errors import InputError
from relook.tableqa.answers import SEPARATOR

STATEMENT = "True or false: "
# Never the test splits: relook's benchmarks are drawn from those.
WTQ_QUESTIONS, TABFACT_STATEMENTS = Path("data/training.tsv"), Path("tokenized_data/val_examples.json")


def read_corpus(path: Path) -> list[Example]:
    """`path` is a checkout of either data set, or JSONL of `{columns, rows, questions: [{question, answers}]}`."""
    try:
        if (path / WTQ_QUESTIONS).is_file():
            return list(_wtq(path))
        if (path / TABFACT_STATEMENTS).is_file():
            return list(_tabfact(path))
        if path.is_file():
            return list(_lines(path))
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} could not be read as training data: {error!r}.") from error
    raise InputError(f"{path} is not a JSONL file, and holds neither {WTQ_QUESTIONS} nor {TABFACT_STATEMENTS}.")


def _data(header: Sequence[str], *rows: Sequence[str]) -> Data:
    def tidy(cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(" ".join(str(cell).split()) for cell in cells)

    return Data(tidy(header), tuple(map(tidy, rows)))


def _lines(path: Path) -> Iterator[Example]:
    with path.open(encoding="utf-8") as lines:
        for table in map(json.loads, filter(str.strip, lines)):
            data = _data(table["columns"], *table["rows"])
            # A picture of a table may or may not show its title.
            data = replace(data, title=str(table.get("title", ""))) if len(data.rows) % 2 else data
            for asked in table["questions"]:
                source = "statements" if asked["question"].startswith(STATEMENT) else "questions"
                yield Example(source, data, asked["question"], str(asked["answers"][0]))


def _wtq(folder: Path) -> Iterator[Example]:
    tables: dict[str, list[tuple[str, str]]] = {}
    header, *rows = _tab_separated(folder / WTQ_QUESTIONS)
    for asked in (dict(zip(header, row, strict=True)) for row in rows):
        answer = SEPARATOR.join(map(_unescaped, asked["targetValue"].split("|")))
        tables.setdefault(asked["context"], []).append((_unescaped(asked["utterance"]), answer))
    for name, questions in tables.items():
        data = _data(
            *([_unescaped(cell) for cell in row] for row in _tab_separated((folder / name).with_suffix(".tsv")))
        )
        yield from (Example("questions", data, question, answer) for question, answer in questions)


def _tab_separated(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


def _unescaped(text: str) -> str:
    return "\\".join(part.replace("\\n", " ").replace("\\p", "|") for part in text.split("\\\\"))


def _tabfact(folder: Path) -> Iterator[Example]:
    for name, (statements, labels, _) in json.loads((folder / TABFACT_STATEMENTS).read_text(encoding="utf-8")).items():
        with (folder / "data/all_csv" / name).open(encoding="utf-8", newline="") as lines:
            data = _data(*csv.reader(lines, delimiter="#", quoting=csv.QUOTE_NONE))
        for statement, label in zip(statements, labels, strict=True):
            yield Example("statements", data, STATEMENT + statement, str(bool(label)))
