"""The built-in engine's accuracy and calibration, from pixels and on the true cells.

    python benchmarks/engine.py SUITE_DIR... [--layouts FILE]... [--weights DIR] [--errors]

A suite has `questions.jsonl` ({image, question, answers}) and may have `layouts.jsonl` ({image, data}) with the true
cells. `--layouts` takes the output of `relook layout --json` in place of reading those pictures again. An answer must
match exactly, but for case and punctuation; in a suite of charts, a number that is not a year may be 5% off.
"""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import relook
from relook.batch.scoring.forgiving import matches
from relook.document.layout import TRUSTED, Data, Layout, Series
from relook.tableqa.engine import WEIGHTS
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, Outcome, Solver, load_solver

CHART_TOLERANCE = 0.05
BINS = 5


@dataclass(frozen=True)
class Mark:
    confidence: float
    guessed_right: bool
    seconds: float
    account: str

    @property
    def is_right(self) -> bool:
        return self.guessed_right and self.confidence >= DEFAULT_MIN_CONFIDENCE


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def mark(engine: Solver, asked: dict, layout: dict, tolerance: float) -> Mark:
    started, solution = time.perf_counter(), Outcome()
    if "data" in layout and layout.get("confidence", 1) >= TRUSTED:
        data = Data(tuple(layout["data"]["columns"]), tuple(map(tuple, layout["data"]["rows"])))
        series = tuple(Series(**series) for series in layout.get("series", []))
        solution = engine.solve(asked["question"], Layout(kind=layout["kind"], data=data, series=series))
    seconds, account = time.perf_counter() - started, f"{asked['image']}: {asked['question']} {asked['answers']}"
    if not solution.answer:
        return Mark(0.0, False, seconds, f"{account}\n    no answer")
    account += f"\n    {solution.answer} ({solution.confidence:.2f}). {solution.selection} {solution.working}"
    is_right = matches(solution.answer, asked["answers"], tolerance)
    return Mark(solution.confidence, is_right, seconds, account)


def report(name: str, marks: list[Mark]) -> None:
    surest = sorted(marks, key=lambda m: -m.confidence)[: max(round(0.3 * len(marks)), 1)]
    bins = [own for at in range(BINS) if (own := [m for m in marks if min(int(m.confidence * BINS), BINS - 1) == at])]
    gaps = [abs(sum(m.confidence - m.guessed_right for m in own)) for own in bins]
    print(
        f"{name}: {len(marks)} questions, {fmean(m.guessed_right for m in marks):.1%} found, "
        f"{fmean(m.is_right for m in marks):.1%} given and right, "
        f"{fmean(m.confidence < DEFAULT_MIN_CONFIDENCE for m in marks):.1%} unanswered, "
        f"surest 30% {fmean(m.is_right for m in surest):.1%} right, calibration error {sum(gaps) / len(marks):.1%}, "
        f"median {1000 * median(m.seconds for m in marks):.0f} ms"
    )
    said = (f"{fmean(m.confidence for m in o):.0%} -> {fmean(m.guessed_right for m in o):.0%} ({len(o)})" for o in bins)
    print("    confidence -> right:", ", ".join(said))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", type=Path)
    parser.add_argument("--layouts", action="append", default=[], type=Path)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--errors", action="store_true", help="print each wrong answer with its working")
    options = parser.parse_args()
    engine = load_solver(options.weights)
    known = {Path(line["image"]).resolve(): line for path in options.layouts for line in read_lines(path)}
    for suite in options.suites:
        questions = read_lines(suite / "questions.jsonl")
        pictures = {asked["image"]: (suite / asked["image"]).resolve() for asked in questions}
        read = {name: known.get(path) or relook.read_layout(path).to_dict() for name, path in pictures.items()}
        is_charts = 2 * sum(layout["kind"] == "table" for layout in read.values()) < len(read)
        tolerance = CHART_TOLERANCE * is_charts
        marks = [mark(engine, asked, read[asked["image"]], tolerance) for asked in questions]
        if options.errors:
            print("\n".join(m.account for m in marks if not m.guessed_right))
        report(f"{suite.name}, from pixels", marks)
        truths = read_lines(suite / "layouts.jsonl") if (suite / "layouts.jsonl").exists() else []
        true = {layout["image"]: layout for layout in truths if "data" in layout}
        both = [(asked, own) for asked, own in zip(questions, marks, strict=True) if asked["image"] in true]
        if both:
            report(f"{suite.name}, on the true cells", [mark(engine, q, true[q["image"]], tolerance) for q, _ in both])
            print(f"    the same questions from pixels: {fmean(own.guessed_right for _, own in both):.1%} found")


if __name__ == "__main__":
    main()
