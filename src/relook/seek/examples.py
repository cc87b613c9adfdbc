"""The pool of example decisions that guides the planner and the reasoner."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from relook.knowledge.titles import plain_words
from relook.seek.files import FORMAT_VERSION, read_versioned, shipped
from relook.seek.memory import START


class DecisionExample(BaseModel, frozen=True):
    """One decision: a choice of action and, if it has a verdict, the judging of its result."""

    question: str
    state: str = START
    known: str = ""
    """What had been found before it."""
    tool: str
    input: str = ""
    about: str | None = None
    result: str = ""
    verdict: Literal["informative", "uninformative", "final"] | None = None
    note: str = ""
    answer: str | None = None
    quotes: tuple[str, ...] = ()


class _File(BaseModel):
    examples: list[DecisionExample]


def load_examples(path: Path | None = None) -> tuple[DecisionExample, ...]:
    return tuple(read_versioned(path or shipped("examples.json"), _File, "a pool of examples").examples)


def examples_json(examples: Iterable[DecisionExample], about: str) -> str:
    listed = [example.model_dump(exclude_defaults=True) for example in examples]
    return json.dumps({"version": FORMAT_VERSION, "about": about, "examples": listed}, indent=2) + "\n"


def for_planner(
    pool: Sequence[DecisionExample], question: str, state: str, tools: Iterable[str], each: int
) -> list[DecisionExample]:
    """Choose examples of each allowed action that helped. Those from this state, on like questions, come first."""
    good = sorted(_nearest(pool, question), key=lambda example: example.state != state)
    good = [example for example in good if example.verdict != "uninformative"]
    return [example for tool in tools for example in [e for e in good if e.tool == tool][:each]]


def for_reasoner(pool: Sequence[DecisionExample], question: str, tool: str) -> list[DecisionExample]:
    """One of each verdict on this tool's results."""
    judged = [example for example in _nearest(pool, question) if example.tool == tool and example.verdict]
    return list({example.verdict: example for example in reversed(judged)}.values())


def _nearest(pool: Sequence[DecisionExample], question: str) -> list[DecisionExample]:
    asked = set(plain_words(question))

    def overlap(example: DecisionExample) -> float:
        words = set(plain_words(example.question))
        return len(asked & words) / max(len(asked | words), 1)

    return sorted(pool, key=overlap, reverse=True)
