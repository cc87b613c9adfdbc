"""Lessons from TAT-QA, XQuAD, WikiTableQuestions and TabFact. They give answers, so the sources are found here."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from recipes.engine.lessons import NOWHERE, Lesson, Source, paragraphs_from, table_from
from recipes.tables.examples import Example
from relook.document.elements import Element, Table, Text
from relook.document.layout import Data
from relook.tableqa.answers import SEPARATOR, key_of
from relook.tableqa.cues import cues_in
from relook.text.words import FILLER, words_of

MIN_SENTENCE_WORDS = 10
_NUMBER = r"\d[\d,]*\.?\d*"
_FORMULAS = {
    "change": r"n-n",
    "percentage change": r"n-n/n|n/n-n",
    "average": r"n(\+n)+/n",
    "total": r"n(\+n)+",
    "ratio": r"n/n",
}
_CUED = {
    "extreme": ("highest of all", "lowest of all", "highest", "lowest"),
    "alternative": ("highest", "lowest"),
    "difference": ("gap", "change"),
    "sum": ("total", "total of all", "count of all"),
    "mean": ("average",),
    "ratio": ("ratio",),
    "percent": ("share", "percentage change"),
    "change": ("change", "percentage change"),
}


def filings(path: Path) -> Iterator[list[Lesson]]:
    """For each page of TAT-QA."""
    for page in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        header, *rows = (tuple(" ".join(cell.split()) for cell in row) for row in page["grid"])
        table, texts = table_from(Data(header, tuple(rows))), paragraphs_from(page["paragraphs"])
        yield [_filing(asked, table, texts) for asked in page["questions"]]


def _filing(asked: dict, table: Table, texts: list[Text]) -> Lesson:
    items = list(map(str, asked["answer"] if isinstance(asked["answer"], list) else [asked["answer"]]))
    question, elements = asked["question"].strip(), (*texts[:2], table, *texts[2:])
    places: tuple[Element, ...] = (*texts,) if asked["answer_from"] == "text" else (table, *texts)
    intents, wanted = ("value" if len(items) == 1 else "each",), items
    if asked["answer_type"] == "arithmetic":
        formula = re.sub(
            r"[^n+*/-]|(?<![n)])-",
            "",
            re.sub(r"[^n+*/()-]", "", re.sub(_NUMBER, "N", asked["derivation"]).replace("n", "").replace("N", "n")),
        )
        name = next((name for name, form in _FORMULAS.items() if re.fullmatch(form, formula)), "program")
        wanted = list(dict.fromkeys(re.findall(_NUMBER, asked["derivation"])))
        wanted = {"average": wanted[:-1], "percentage change": wanted[:2], "program": []}.get(name, wanted)
        intents = ("share" if name == "ratio" and asked["scale"] == "percent" else name,)
    elif asked["answer_type"] == "count" or re.search("[<>]", asked["derivation"]):
        intents, wanted = ("program", *_CUED["extreme"]), []
    elif len(items[0].split()) >= MIN_SENTENCE_WORDS and len(items) == 1:
        intents = ("sentence",)
    sources = [_find(text, places, question) for text in wanted]
    if not sources or None in sources:
        sources, intents = [Source(table)], (*intents, "program")
    return Lesson("filings", question, elements, SEPARATOR.join(items), intents, tuple(filter(None, sources)))


def _find(text: str, places: Iterable[Element], question: str) -> Source | None:
    def bare(cell: str) -> str:
        return re.sub(r"[\s$€£,()%-]|million|thousand", "", cell)

    for place in places:
        if isinstance(place, Text) and re.search(rf"(?<![\d.,]){re.escape(text)}(?![.,]?\d)", place.text):
            return Source(place, text)
        if isinstance(place, Table) and (cells := [c for c in place.cells if c.column and bare(c.text) == bare(text)]):
            if cells[0].row < 0 or re.fullmatch(r"(19|20)\d\d", text):
                return None
            asked = set(words_of(question))
            best = max(cells, key=lambda cell: len(asked.intersection(words_of(place.data.rows[cell.row][0]))))
            return Source(place, cell=(best.row, best.column))
    return None


def articles(path: Path) -> Iterator[list[Lesson]]:
    """For each article of a file in SQuAD's format. One question in six has its paragraph left out."""
    for article in json.loads(path.read_text(encoding="utf-8"))["data"]:
        title = Text(box=NOWHERE, text=article["title"].replace("_", " "), role="heading")
        texts, found = paragraphs_from([paragraph["context"] for paragraph in article["paragraphs"]]), []
        for text, paragraph in zip(texts, article["paragraphs"], strict=True):
            for asked in paragraph["qas"]:
                answer = asked["answers"][0]["text"]
                intents = ("sentence",) if asked["question"].startswith("Why") else ("value",)
                if len(found) % 6:
                    found.append(
                        Lesson("articles", asked["question"], (title, *texts), answer, intents, (Source(text, answer),))
                    )
                else:
                    found.append(
                        Lesson("articles", asked["question"], (title, *(t for t in texts if t is not text)), None)
                    )
        yield found


def tables(examples: Iterable[Example]) -> Iterator[Lesson]:
    """A question that only looks a cell up teaches that cell. Any other teaches that it needs a program."""
    for example in examples:
        table, asked = table_from(example.data), words_of(example.question)
        corpus = {"questions": "wtq", "statements": "tabfact"}.get(example.source, "generated")
        if example.answer is None:
            yield Lesson(corpus, example.question, (table,), None, ())
        elif example.answer in ("True", "False", "Yes", "No"):
            yield Lesson(corpus, example.question, (table,), example.answer, ("claim",), (Source(table),))
        elif cell := _looked_up(table, asked, example.answer):
            yield Lesson(corpus, example.question, (table,), example.answer, ("value",), (Source(table, cell=cell),))
        else:
            intents = ("program", *(intent for cue in cues_in(asked) for intent in _CUED.get(cue, ())))
            yield Lesson(corpus, example.question, (table,), example.answer, intents, (Source(table),))


def _looked_up(table: Table, asked: list[str], answer: str) -> tuple[int, int] | None:
    data, said, key = table.data, f" {' '.join(asked)} ", key_of(answer)
    found = []
    for cell in table.cells:
        if cell.row >= 0 and key_of(cell.text) == key:
            for at, other in enumerate(data.rows[cell.row]):
                words = words_of(other)
                is_named = at != cell.column and set(words) - FILLER and f" {' '.join(words)} " in said
                if is_named and [row[at] for row in data.rows].count(other) == 1:
                    known = {*words, *words_of(" ".join(data.columns))}
                    if not cues_in([word for word in asked if word not in known]) - {"sum", "percent"}:
                        found.append((cell.row, cell.column))
    return found[0] if len(set(found)) == 1 else None
