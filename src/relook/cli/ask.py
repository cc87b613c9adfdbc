"""`relook ask` and `relook search`"""

import json
import os
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.options import PageOption, answering
from relook.cli.terminal import page_progress, printable, warn
from relook.errors import InputError
from relook.text.words import counted, plural

if TYPE_CHECKING:
    from relook import Answer, Step
    from relook.answering.options import Options

MAX_OBSERVATION_SHOWN = 400

# Below this confidence, an answer is marked as unsure.
SURE = 0.8


@answering()
def ask(
    files: Annotated[list[str], Argument(help="Documents or pictures: paths, folders, URLs, or - for stdin.")],
    question: Annotated[str, Argument(help="What you want to know, in quotes.")],
    options: "Options",
    page: PageOption = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Save trace.json, the pictures and report.html.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """Answer one question about one or more files."""
    from relook.readers.workers import start_early

    start_early(2 if any(name.lower().endswith(".pdf") for name in files) else 1)
    from relook.answering.asker import Asker
    from relook.answering.sources import checked_question, library_of
    from relook.trace.answer import check_run_folder
    from relook.trace.report import marked_pages

    if out and (blocker := next((path for path in (out, *out.parents) if path.is_file()), None)):
        raise InputError(f"--out needs a folder, and {blocker} is a file. Choose another name.")
    if out:
        check_run_folder(out)
    if len(files) > 1 and not _names_a_file(files[-1]):
        raise InputError(f"{files[-1]} does not exist. Check the path, and put the question in quotes.")
    asker, question = Asker(options), checked_question(question)
    with page_progress() as shown:
        library = library_of(files, page, shown)
        answer = asker.ask(library, question, None, _progress)
    warn(*answer.warnings)
    has_pages = any(document.page_count > 1 for document in library.documents)
    # Printed first, so that an answer that was paid for outlives a full disk.
    print(json.dumps(answer.to_dict(saved=out is not None)) if as_json else printable(_describe(answer, has_pages)))
    if out:
        report = answer.save(out)
        if not as_json:
            pictures = ", ".join(str(out / name) for name in marked_pages(answer.to_dict(saved=True)).values())
            print(f"\nEvidence: {pictures}" if pictures else "", f"Report:   {report}", sep="\n")
    elif not as_json and any(step.image for step in answer.steps):
        print("\nTo save the marked picture and a report, add --out DIR.")


def _names_a_file(name: str) -> bool:
    return name == "-" or "://" in name or os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111


def _progress(step: "Step") -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K… {step.tool}", file=sys.stderr)


def _describe(answer: "Answer", has_pages: bool) -> str:
    about = "about " if answer.is_estimate else ""
    lines = [f"Answer: {about}{answer.shown}" if answer.text else f"Unanswered. {answer.reason}"]
    if answer.best_guess:
        lines.append(f"Best guess: {answer.best_guess}")
    if answer.confidence is not None and (answer.text or answer.best_guess):
        doubt = " (unsure: check the evidence)" if answer.text and answer.confidence < SURE else ""
        lines.append(f"Confidence: {answer.confidence:.0%}{doubt}")
    if answer.file:
        lines.append(f"File: {answer.file}")
    if answer.page and has_pages:
        pages = sorted({each.page for each in answer.evidence}) or [answer.page]
        is_a_run = len(pages) > 2 and pages[-1] - pages[0] == len(pages) - 1
        told = f"{pages[0]} to {pages[-1]}" if is_a_run else ", ".join(map(str, pages))
        lines.append(f"{plural('Page', len(pages))}: {told}")
    if answer.explanation:
        lines.append(answer.explanation)
    if answer.passages and not answer.text:
        lines += ["", "The passages that fit best:"]
        for passage in answer.passages:
            lines.append(f"  page {passage.page}: {textwrap.shorten(passage.text, MAX_OBSERVATION_SHOWN)}")
    if answer.sources:
        lines += ["", "Sources:"]
    for source in answer.sources:
        lines.append(f"  “{' '.join(source.quote.split())}”\n    {source.title}  {source.url}".rstrip())
    if answer.steps:
        lines.append("")
    for number, step in enumerate(answer.steps, 1):
        lines.append(f"{number:>2}. {textwrap.indent(_told(step), '    ').lstrip()}")
    if (usage := answer.usage).model_calls:
        calls = counted(usage.model_calls, "call")
        cost = f", ${usage.cost:.4f}" if usage.cost else ""
        lines.append(f"\n{answer.model}: {calls}, {usage.input_tokens} tokens in, {usage.output_tokens} out{cost}")
    return "\n".join(lines)


def _told(step: "Step") -> str:
    said = step.observation[:MAX_OBSERVATION_SHOWN] + ("…" if len(step.observation) > MAX_OBSERVATION_SHOWN else "")
    asked = f" “{step.input}”" if step.verdict and step.input else ""
    judged = f"{step.verdict.capitalize()}. {step.finding}".strip() if step.verdict else ""
    return "\n".join(filter(None, [step.thought, f"{step.tool}{asked}: {said}", judged]))


def search(
    files: Annotated[list[str], Argument(help="Documents or pictures: paths, folders or URLs.")],
    words: Annotated[str, Argument(help="What to look for, in quotes.")],
    exact: Annotated[bool, Option("--exact", help="List every place that prints these very words.")] = False,
    limit: Annotated[int | None, Option(metavar="N", help="At most this many: 10, or all with --exact.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each passage.")] = False,
) -> None:
    """Find the passages that best fit some words."""
    from relook.answering import searching
    from relook.answering.sources import library_of

    with page_progress() as shown:
        found = searching.search(library_of(files, None, shown), words, exact=exact, limit=limit)
    for passage in found:
        told = f"{passage.file}, page {passage.page}\n  {passage.text}"
        print(json.dumps(passage.to_dict()) if as_json else printable(told))
    if not found:
        print("Nothing was found.", file=sys.stderr)
