"""MMLongBench-Doc, with its PDFs, and TAT-QA, whose tables and paragraphs are typeset here."""

import ast
import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from relook.errors import require
from relook.evaluation.importers.source import Download, SuiteLine, read_json
from relook.text.numbers import read_quantity

SCALES = {"": "", "percent": "%", "thousand": " thousand", "million": " million", "billion": " billion"}
# In points. The page is A3, so that a wide table fits; the rest is how reportlab sets a cell.
PAGE_SIZE, TEXT_WIDTH = (842, 1191), 680
FONT, FONT_SIZE, PADDING = "Helvetica", 10, 12
LABEL_COLUMN_SHARES = 2.5


def read_mmlongbench(source: Download) -> Iterator[SuiteLine]:
    for place, row in enumerate(read_json(source.file("samples.json"))):
        answer, kind = str(row["answer"]), row["answer_format"].lower()
        pages = [int(page) for page in _listed(row["evidence_pages"])]
        reach = "unanswerable" if answer == "Not answerable" else "several_pages" if len(pages) > 1 else "one_page"
        yield SuiteLine(
            id=place,
            image=source.picture(row["doc_id"].removesuffix(".pdf")),
            question=row["question"],
            answers=[" || ".join(_listed(answer)) if kind == "list" else answer],
            tags=[reach, *_listed(row["evidence_sources"])],
            format=kind,
            pages=pages,
        )


def read_tatqa(source: Download) -> Iterator[SuiteLine]:
    require("TAT-QA has no pictures, and typesetting them", "reportlab")
    for context in read_json(source.file(f"tatqa_dataset_{source.split}.json")):
        if not (asked := [row for row in context["questions"] if "answer" in row]):
            continue
        paragraphs = [each["text"] for each in sorted(context["paragraphs"], key=lambda each: each["order"])]
        document = _typeset(context["table"]["table"], paragraphs, source)
        for row in asked:
            items = row["answer"] if isinstance(row["answer"], list) else [row["answer"]]
            answer = " || ".join(_in_scale(str(item), row["scale"]) for item in items)
            tags = [row["answer_type"], row["answer_from"]]
            yield SuiteLine(id=row["uid"], image=document, question=row["question"], answers=[answer], tags=tags)


def _listed(value: Any) -> list[str]:
    """A list is published as its Python spelling."""
    try:
        value = ast.literal_eval(value) if isinstance(value, str) and value.startswith("[") else value
    except (ValueError, SyntaxError):
        value = value.strip("[]")
    return list(map(str, value if isinstance(value, list) else [value]))


def _in_scale(item: str, scale: str) -> str:
    found = read_quantity(item)
    has_none = found and abs(found.factor) == 1 and not (found.is_percent or found.unit)
    return item + SCALES[scale] if has_none else item


def _typeset(grid: Sequence[Sequence[str]], paragraphs: Sequence[str], source: Download) -> str:
    from reportlab.lib.utils import simpleSplit
    from reportlab.platypus import SimpleDocTemplate, Table

    def wrapped(text: str, width: float) -> str:
        return "\n".join(simpleSplit(text, FONT, FONT_SIZE, width - PADDING))

    name = f"images/{hashlib.sha256(ascii((grid, paragraphs)).encode()).hexdigest()[:16]}.pdf"
    (source.out / "images").mkdir(parents=True, exist_ok=True)
    shares = [LABEL_COLUMN_SHARES, *[1] * (len(grid[0]) - 1)]
    widths = [share * TEXT_WIDTH / sum(shares) for share in shares]
    cells = [list(map(wrapped, row, widths)) for row in grid]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "grey"), ("ALIGN", (1, 0), (-1, -1), "RIGHT")]
    prose = [Table([[wrapped(text, TEXT_WIDTH)]], [TEXT_WIDTH], spaceAfter=FONT_SIZE) for text in paragraphs]
    page = SimpleDocTemplate(str(source.out / name), pagesize=PAGE_SIZE, invariant=True)
    page.build([*prose, Table(cells, widths, style=style)])
    return name
