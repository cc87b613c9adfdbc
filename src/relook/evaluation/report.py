"""An evaluation's scores as JSON, as tables in Markdown, and as a page that adds each failure."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from relook.batch.suite import tags_of, truths_of
from relook.errors import InputError, disk_errors
from relook.evaluation.run import Evaluation, results_file
from relook.evaluation.summary import Estimate, Summary, summary_of
from relook.files.disk import write_json, write_whole
from relook.text.templates import render
from relook.trace.usage import Usage

FORMAT_VERSION = 1
SUMMARY_FILE, TABLE_FILE, REPORT_FILE = "summary.json", "table.md", "report.html"

Rows = list[list[str]]
"""The header comes first."""


def check_report_folder(out: Path) -> None:
    """Refuse a folder in which the report would overwrite a file that is not part of an earlier one."""
    with suppress(OSError, ValueError, AttributeError):
        summary = json.loads((out / SUMMARY_FILE).read_bytes())
        page = (out / REPORT_FILE).read_bytes() if (out / REPORT_FILE).exists() else b""
        if {"version", "suite", "arms"} <= summary.keys() and (not page or b": evaluation</title>" in page):
            return
    for path in (out / REPORT_FILE, out / SUMMARY_FILE, out / TABLE_FILE):
        if path.is_file() and path.stat().st_size:
            raise InputError(f"The report would overwrite {path}, which is not an evaluation's. Choose another --out.")


def write_report(evaluation: Evaluation, out: Path) -> str:
    """Returns the Markdown."""
    suite, baseline = evaluation.suite, next(iter(evaluation.grades.values()))
    arms = [
        summary_of(name, results_file(name), grades, None if grades is baseline else baseline)
        for name, grades in evaluation.grades.items()
    ]
    tags = Counter(tag for question in suite.questions for tag in set(tags_of(question)))
    titles = ("Accuracy", "By tag", "Share of questions that used each tool", "Spent")
    titled = zip(titles, (_scores(arms), _by_tag(arms, tags), _tools(arms), _spent(arms)), strict=True)
    tables = {title: rows for title, rows in titled if rows[1:]}
    notes = _notes(evaluation, arms)
    markdown = "\n\n".join([*notes, *map(_as_markdown, tables, tables.values())]) + "\n"
    failures = {name: [grade for grade in grades if grade.score < 1] for name, grades in evaluation.grades.items()}
    about = {"suite": suite.name, "metric": suite.metric, "judge": evaluation.judge, "questions": len(suite.questions)}
    summary = {"version": FORMAT_VERSION, **about, "tags": tags, "arms": list(map(asdict, arms))}
    shown = {"title": suite.name, "notes": notes, "tables": tables, "failures": failures, "truths": truths_of}
    with disk_errors(f"Cannot write to {out}", "The answers are kept; fix it and rerun."):
        write_json(out / SUMMARY_FILE, summary)
        write_whole(out / TABLE_FILE, markdown)
        write_whole(out / REPORT_FILE, render(__package__, REPORT_FILE, **shown))
    return markdown


def _notes(evaluation: Evaluation, arms: Sequence[Summary]) -> list[str]:
    suite = evaluation.suite
    how = f"judged by {evaluation.judge}" if evaluation.judge else f"scored by the metric {suite.metric}"
    notes = [f"{suite.name}: {len(suite.questions)} questions, {how}. Numbers are percentages, with 95% intervals."]
    if evaluation.left_out:
        notes.append(f"{evaluation.left_out} more were left out of every run, for lack of a true layout or table.")
    if failed := sum(arm.statuses.get("error", 0) for arm in arms):
        notes.append(f"{failed} answers failed with an error, and count as wrong. A rerun tries them again.")
    if unjudged := sum(arm.unjudged for arm in arms):
        notes.append(f"The judge gave no verdict on {unjudged} answers, which count as wrong.")
    return notes


def _scores(arms: Sequence[Summary]) -> Rows:
    rows = [["run", "accuracy", "against the first", "better / worse", "unanswered", "errors"]]
    for arm in arms:
        pair = arm.comparison
        compared = [_told(pair.difference, "+"), f"{pair.better} / {pair.worse}"] if pair else ["", ""]
        counts = [str(arm.statuses.get(status, 0)) for status in ("unanswered", "error")]
        overlap = [] if arm.overlap is None else [f"{arm.overlap:.2f}"]
        rows.append([arm.name, _told(arm.accuracy), *compared, *counts, *overlap])
    if arms[0].overlap is not None:
        rows[0].append("mean IoU of the boxes")
    return rows


def _by_tag(arms: Sequence[Summary], tags: Counter[str]) -> Rows:
    rows = [[tag, str(tags[tag]), *(_told(arm.by_tag[tag]) for arm in arms)] for tag in sorted(tags)]
    if arms[0].split_mean is not None:
        rows.append(["harmonic mean of the splits", "", *(f"{arm.split_mean:.1f}" for arm in arms)])
    return [["tag", "questions", *(arm.name for arm in arms)], *rows]


def _tools(arms: Sequence[Summary]) -> Rows:
    used = sorted({tool for arm in arms for tool in arm.tools})
    rows = [[tool, *(f"{arm.tools.get(tool, 0):.1f}" for arm in arms)] for tool in used]
    edited = ["any edit", *(f"{arm.edited:.1f}" for arm in arms)]
    return [["tool", *(arm.name for arm in arms)], edited, *rows]


def _spent(arms: Sequence[Summary]) -> Rows:
    def row(name: str, usage: Usage, seconds: str) -> list[str]:
        counts = [f"{count:,}" for count in (usage.model_calls, usage.input_tokens, usage.output_tokens)]
        return [name, *counts, "unknown" if usage.cost is None else f"${usage.cost:.4f}", seconds]

    rows = [row(arm.name, arm.usage, f"{arm.seconds:.2f}") for arm in arms]
    if (judging := sum((arm.judge_usage for arm in arms), Usage())).model_calls:
        rows.append(row("the judge", judging, ""))
    return [["run", "calls", "tokens in", "tokens out", "cost", "seconds a question"], *rows]


def _told(estimate: Estimate, sign: str = "") -> str:
    return f"{estimate.value:{sign}.1f} ({estimate.low:{sign}.1f} to {estimate.high:{sign}.1f})"


def _as_markdown(title: str, table: Rows) -> str:
    escapes = str.maketrans({sign: f"\\{sign}" for sign in "|<[\\"})
    rows = [[" ".join(cell.split()).translate(escapes) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    return "\n".join([f"## {title}", "", *lines])
