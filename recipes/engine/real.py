"""Model-written questions on files from public repositories, which are read by relook itself.

`questions.txt` and the lists in `held_out` name each file as `# owner/repository path`, under `DATA`:

    question = answer | another wording          `-` if the file does not say
    question = ~42                               for a value that is measured on a chart
    question ? sentence | its gist               for a "why" or a "how"
    question = answer <- intent: figure, figure  for arithmetic, with the base last
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from recipes.engine.lessons import NOWHERE, Lesson, Source
from recipes.engine.printing import as_pdf
from relook.document.document import Document
from relook.document.elements import Text
from relook.engine.facts import Passage
from relook.engine.passages import passages_of
from relook.readers.source import open_document
from relook.retrieval.shortlist import Shortlist
from relook.text.conventions import Convention

HELD_OUT_LISTS = {
    "real": "everyday.txt",
    "real forms": "forms.txt",
    "real long files": "long_files.txt",
    "real charts": "charts.txt",
}


@dataclass(frozen=True)
class Asked:
    corpus: str
    document: Document
    question: str
    answers: tuple[str, ...]
    intent: str = "value"
    operands: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    """The elements that print any of these are left out."""
    is_measured: bool = False


def blocks_of(name: str) -> list[list[str]]:
    text = (Path(__file__).parent / name).read_text(encoding="utf-8")
    return [block.splitlines() for block in text.removeprefix("# ").split("\n# ")]


def asked_of_files(data: Path, *, held_out: bool) -> Iterator[Asked]:
    """Every other file of `questions.txt` is held out from the ranker, and so are all of those in `held_out`."""
    yield from _asked(data, "real", blocks_of("questions.txt")[held_out::2])
    for corpus, name in HELD_OUT_LISTS.items() if held_out else ():
        yield from _asked(data, corpus, blocks_of(f"held_out/{name}"))


def _asked(data: Path, corpus: str, blocks: list[list[str]]) -> Iterator[Asked]:
    for name, *lines in blocks:
        document = _opened(next(data.glob(name.replace(" ", "/", 1))))
        for line in lines:
            question, mark, rest = re.split(r" ([=?]) (?!=)", line, maxsplit=1)
            answers, _, working = rest.partition(" <- ")
            intent, _, operands = working.partition(": ")
            yield Asked(
                corpus,
                document,
                question,
                () if answers == "-" else tuple(answers.removeprefix("~").split(" | ")),
                intent or ("sentence" if mark == "?" else "value"),
                tuple(filter(None, operands.split(", "))),
                is_measured=answers.startswith("~"),
            )


def lessons(data: Path) -> Iterator[Lesson]:
    """Where an answer is printed more than once, the place that is most like the question is its source."""
    for asked in asked_of_files(data, held_out=False):
        elements = tuple(element for element in asked.document.elements if getattr(element, "role", "") != "running")
        passages = passages_of(elements, Convention())
        order = Shortlist(passage.text for passage in passages).best(asked.question, 10**9)
        sources: list[Source] = []
        for wordings in [(operand,) for operand in asked.operands] or [asked.answers] * bool(asked.answers):
            found = (source for at in order for text in wordings for source in _printing(passages[at], text))
            sources += islice((operand for operand in found if operand not in sources), 1)
        if len(sources) == (len(asked.operands) or bool(asked.answers)):
            answer = asked.answers[0] if asked.answers else None
            yield Lesson("real", asked.question, elements, answer, (asked.intent,), tuple(sources))


def _printing(passage: Passage, text: str) -> Iterator[Source]:
    pattern = re.compile(rf"(?<![\w.,/-]){re.escape(text)}(?![\w/-]|[.,]\d)")
    if passage.kind in ("row", "field"):
        yield from (Source(passage.element, cell=fact.cell) for fact in passage.facts if pattern.search(fact.text))
    elif pattern.search(passage.body):
        yield Source(passage.element, text)


def _opened(path: Path) -> Document:
    if path.suffix != ".md":
        return open_document(path)
    text = re.sub(r'\]\(http[^)]*\)|[\["_]|\*(?! )|\{\{.*?\}\}', "", path.read_text(encoding="utf-8"))
    blocks = filter(str.strip, re.split(r"\n\s*\n|\n(?=\* |#)|(?<=^#)\n", text))
    roles = ("paragraph", "heading")
    return open_document(
        as_pdf([Text(box=NOWHERE, text=b.strip("#\n "), role=roles[b.startswith("#")]) for b in blocks])
    )
