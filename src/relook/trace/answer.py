"""An answer, with the steps that led to it."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any, Literal

from PIL.Image import Image

from relook.errors import InputError, disk_errors
from relook.files.disk import write_whole
from relook.geometry import Box
from relook.shapes import Basis, Check
from relook.trace.report import as_png, data_url, is_report, render_report
from relook.trace.usage import Usage

TRACE_FILE, REPORT_FILE, INPUT_FILE = "trace.json", "report.html", "relook-input.png"


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """Words that were checked to stand in their source."""

    id: str
    title: str
    url: str
    quote: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """A cell, a mark, a field or a sentence that an answer rests on."""

    file: str
    page: int
    box: Box
    text: str

    def to_dict(self) -> dict[str, Any]:
        from relook.shapes import answers

        return answers.Evidence.of(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class Conclusion:
    """All that is said about an answer. A loop's `Ending` has it, and the `Answer` takes it over."""

    explanation: str = ""
    reason: str | None = None
    """Why it is unanswered, and what to try."""
    confidence: float | None = None
    """From 0 to 1, of the answer or the best guess. Only the built-in engine gives one."""
    best_guess: str | None = None
    """What was found but not given as the answer, being too unsure."""
    basis: Basis | None = None
    evidence: tuple[Evidence, ...] = ()
    passages: tuple[Evidence, ...] = ()
    """The rows, fields and sentences that fit the question best, even if it is unanswered."""
    sources: tuple[Quote, ...] = ()
    """Quotes from outside the picture."""
    scale: str | None = None
    """What the document says that the number is in, such as "thousands". The text stays as it is printed."""
    is_estimate: bool = False
    """It rests on a value that was measured on a chart, not printed."""
    check: Check | None = None
    """Of a chat model's answer: whether it follows from its evidence."""
    warnings: tuple[str, ...] = ()
    """They name the pages that could not be read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Ending(Conclusion):
    """How a loop ends: with an answer, or with the reason that there is none."""

    answer: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One use of one tool."""

    tool: str
    input: str
    observation: str
    thought: str = ""
    code: str = ""
    """An action's thought and code stand on the first of its steps."""
    boxes: tuple[Box, ...] = ()
    image: Image | None = field(default=None, repr=False)
    state: str | None = None
    verdict: str | None = None
    finding: str = ""
    """In the seek loop: the graph's state before the step, the reasoner's verdict, and what it took from the result."""
    file: str | None = None
    page: int | None = None
    """The page of its picture, in the focus loop."""

    def on(self, file: str, page: int) -> "Step":
        return replace(self, file=file, page=page)

    def to_dict(self, image: str | None) -> dict[str, Any]:
        """`image` stands for its picture: a file's name, or a URL."""
        from relook.shapes import answers

        return answers.Step.of(self, image=image, finding=self.finding if self.verdict else None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Conclusion):
    question: str
    text: str | None
    """Several items are joined by ` || `. None unless the status is `answered`."""
    status: Literal["answered", "unanswered", "error"]
    strategy: str
    model: str
    error: str | None = None
    file: str | None = None
    """The file that it is from, if there are several."""
    page: int | None = None
    """From 1: that of the first evidence, or else the one that ranked first."""
    steps: tuple[Step, ...] = ()
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    original: Image | None = field(default=None, repr=False)

    @property
    def image(self) -> Image | None:
        """Its page with the evidence marked: the last picture made of it, or the original if none was."""
        on_page = (step for step in reversed(self.steps) if self.page is None or step.page in (None, self.page))
        return next((step.image for step in on_page if step.image), self.original)

    @property
    def shown(self) -> str | None:
        """The text with its scale, for people to read: `$ 43,100 (in thousands)`."""
        return f"{self.text} (in {self.scale})" if self.text and self.scale else self.text

    def _repr_png_(self) -> bytes | None:
        """Notebooks show this picture."""
        return as_png(self.image) if self.image else None

    def _repr_html_(self) -> str:
        """Notebooks show the answer over its marked picture."""
        lines = [f"<b>{escape(self.shown or 'Unanswered')}</b>", escape(self.reason or self.error or self.explanation)]
        lines += [f"“{escape(source.quote)}” ({escape(source.title)})" for source in self.sources]
        if png := self._repr_png_():
            lines.append(f'<img alt="The evidence" src="{data_url(png)}">')
        return f'<div class="tex2jax_ignore mathjax_ignore">{"<br>".join(filter(None, lines))}</div>'

    def to_dict(self, *, saved: bool = False) -> dict[str, Any]:
        """The object that `relook ask --json` prints. With `saved`, it names the pictures as `save` writes them."""
        from relook.shapes import answers

        steps = [step.to_dict(_step_file(n) if saved and step.image else None) for n, step in enumerate(self.steps, 1)]
        original = INPUT_FILE if saved and self.original else None
        return answers.Answer.of(self, answer=self.text, steps=steps, original=original)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write `trace.json`, the pictures and `report.html`. Returns the report's path.

        A run that was saved there is replaced. Any other file in the way is an error, and nothing is written.
        """
        folder = Path(folder)
        pictures = {_step_file(number): step.image for number, step in enumerate(self.steps, 1) if step.image}
        if self.original:
            pictures[INPUT_FILE] = self.original
        trace = self.to_dict(saved=True)
        check_run_folder(folder, pictures)
        with disk_errors(f"Cannot save to {folder}", "Choose another folder."):
            folder.mkdir(parents=True, exist_ok=True)
            for name in _files_of_saved_run(folder) - {TRACE_FILE}:
                (folder / name).unlink(missing_ok=True)
            # First and whole, since it is what marks the other files as relook's if the rest fails.
            write_whole(folder / TRACE_FILE, json.dumps(trace, indent=2, ensure_ascii=False) + "\n")
            for name, picture in pictures.items():
                picture.save(folder / name, compress_level=3)
            report = render_report(trace, {name: (folder / name).read_bytes() for name in pictures})
            write_whole(folder / REPORT_FILE, report)
        return folder / REPORT_FILE


def check_run_folder(folder: Path, pictures: Iterable[str] = (INPUT_FILE,)) -> None:
    """Refuse a folder in which saving a run would overwrite a file that is not part of an earlier run."""
    for name in sorted({TRACE_FILE, REPORT_FILE, *pictures} - _files_of_saved_run(folder)):
        if os.path.lexists(path := folder / name):
            raise InputError(f"Saving would overwrite {path}, which relook did not write. Choose another folder.")


def _step_file(number: int) -> str:
    return f"step-{number}.png"


def _files_of_saved_run(folder: Path) -> set[str]:
    try:
        trace = json.loads((folder / TRACE_FILE).read_bytes())
        if not {"version", "question", "status", "strategy"} <= trace.keys():
            return set()
        named = [trace["original"], *(step["image"] for step in trace["steps"])]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return set()
    written = {TRACE_FILE} | {name for name in named if name == INPUT_FILE or re.fullmatch(r"step-\d+\.png", str(name))}
    with suppress(OSError):
        if is_report((folder / REPORT_FILE).read_bytes()):
            written.add(REPORT_FILE)
    return written
