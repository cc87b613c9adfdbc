"""Model-written questions on files from public repositories, which are read by relook itself.

`questions.txt` names each file as `# owner/repository path`, and it is looked for at `DATA/owner/repository/path`:

    question = answer | another wording          `-` if the file does not say
    question ? sentence | its gist               for a "why" or a "how"
    question = answer <- intent: figure, figure  for arithmetic, with the base last
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from recipes.engine.lessons import NOWHERE
from recipes.engine.printing import as_pdf
from relook.document.document import Document
from relook.document.elements import Text
from relook.readers.source import open_document


@dataclass(frozen=True)
class Asked:
    corpus: str
    document: Document
    question: str
    answers: tuple[str, ...]
    intent: str = "value"
    operands: tuple[str, ...] = ()


def asked_of_files(data: Path, *, held_out: bool) -> Iterator[Asked]:
    """Every other file is held out from the ranker."""
    blocks = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").removeprefix("# ").split("\n# ")
    for name, *lines in (block.splitlines() for block in blocks[held_out::2]):
        document = _opened(data / name.replace(" ", "/", 1))
        for line in lines:
            question, mark, rest = re.split(r" ([=?]) (?!=)", line, maxsplit=1)
            answers, _, working = rest.partition(" <- ")
            intent, _, operands = working.partition(": ")
            yield Asked(
                "real",
                document,
                question,
                () if answers == "-" else tuple(answers.split(" | ")),
                intent or ("sentence" if mark == "?" else "value"),
                tuple(filter(None, operands.split(", "))),
            )


def _opened(path: Path) -> Document:
    if path.suffix != ".md":
        return open_document(path)
    text = re.sub(r'\]\(http[^)]*\)|[\["_]|\*(?! )|\{\{.*?\}\}', "", path.read_text(encoding="utf-8"))
    blocks = filter(str.strip, re.split(r"\n\s*\n|\n(?=\* |#)|(?<=^#)\n", text))
    roles = ("paragraph", "heading")
    return open_document(as_pdf([Text(box=NOWHERE, text=b.strip("#\n "), role=roles[b.startswith("#")]) for b in blocks]))
