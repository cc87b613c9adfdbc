"""Tools that put something to a model: a picture to describe, a question to answer, or one to split."""

from collections.abc import Callable

from relook.models import Model
from relook.seek.chat import consult, fields_of, text_of
from relook.seek.memory import Action, Memory, ToolResult
from relook.seek.tools.marks import marked
from relook.seek.tools.tool import Tool

Splitter = Callable[[str], tuple[str, str]]
"""From a question to the part for the picture, and the part for outside knowledge, which may be empty."""


def caption(model: Model, prepare: Callable[[], object]) -> Tool:
    def run(_: Action, memory: Memory) -> ToolResult:
        return _said(consult(model, "caption", memory.view), memory)

    return Tool(name="caption", description="Describe the picture in a sentence.", run=run, prepare=prepare)


def vqa(model: Model, prepare: Callable[[], object]) -> Tool:
    def run(action: Action, memory: Memory) -> ToolResult:
        return _said(consult(model, "vqa", memory.view, question=action.input), memory)

    description = "Ask a vision model about what can be seen in the picture; not for facts that it does not show."
    return Tool(name="vqa", description=description, takes="a question", run=run, prepare=prepare)


def ask_model(model: Model, prepare: Callable[[], object]) -> Tool:
    def run(action: Action, _: Memory) -> ToolResult:
        reply = consult(model, "recall", question=action.input)
        return ToolResult(reply or "The model said nothing.", failed=not reply, basis="memory", value=reply)

    description = "Ask a language model, which cannot see the picture. It answers from memory, with no source."
    takes = "a question that names its subject"
    return Tool(name="ask_model", description=description, takes=takes, looks=False, run=run, prepare=prepare)


def decompose(split: Splitter) -> Tool:
    def run(_: Action, memory: Memory) -> ToolResult:
        visual, outside = split(memory.question)
        return ToolResult(f"From the picture: {visual}" + (f" Then, with # for that: {outside}" if outside else ""))

    description = "Split the question into a part for the picture and a part for outside knowledge."
    return Tool(name="decompose", description=description, looks=False, run=run)


def split_by(model: Model) -> Splitter:
    def split(question: str) -> tuple[str, str]:
        fields = fields_of(consult(model, "decompose", question=question), "picture")
        return text_of(fields.get("picture")) or question, text_of(fields.get("knowledge"))

    return split


def _said(reply: str, memory: Memory) -> ToolResult:
    if not reply:
        return ToolResult("The model said nothing.", failed=True)
    image = marked(memory.picture, [memory.place.region]) if memory.place.region else None
    return ToolResult(reply, basis="picture", value=reply, image=image)
