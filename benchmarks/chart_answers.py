"""How often a question's answer is among a chart's extracted labels and values, for charts that have no layout truth.

    python benchmarks/chart_answers.py QUESTIONS.jsonl [TAG]...

Each line has `image`, `answers` and `tags`; only questions that have every given tag count.
"""

import json
import re
import sys
from pathlib import Path

import relook
from relook.text.numbers import parse_number


def matches(cell: str, answer: str, tolerance: float) -> bool:
    found, wanted = parse_number(cell), parse_number(answer)
    if found is None or wanted is None:
        return re.sub(r"\W", "", cell.lower()) == re.sub(r"\W", "", answer.lower())
    return abs(found - wanted) <= (0 if re.fullmatch(r"(19|20)\d\d", answer) else tolerance) * abs(wanted)


def share(questions: list[dict], charts: list[list[str]], tolerance: float) -> str:
    hits = sum(
        any(matches(cell, answer, tolerance) for cell in cells for answer in question["answers"])
        for question, cells in zip(questions, charts, strict=True)
    )
    return f"{hits} of {len(questions)} ({hits / len(questions):.1%})"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    path, tags = Path(sys.argv[1]), set(sys.argv[2:])
    questions = [q for q in map(json.loads, path.read_text(encoding="utf-8").splitlines()) if tags <= set(q["tags"])]
    tables = (relook.read_layout(path.parent / question["image"]).data for question in questions)
    charts = [[cell for row in (data.columns, *data.rows) for cell in row if cell] if data else [] for data in tables]
    middle = len(charts) // 2
    print("within 5%:", share(questions, charts, 0.05))
    print("exactly:", share(questions, charts, 0))
    print("by chance, within 5% on another chart:", share(questions, charts[middle:] + charts[:middle], 0.05))


if __name__ == "__main__":
    main()
