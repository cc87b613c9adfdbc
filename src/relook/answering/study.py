"""A person as planner and reasoner: the same loop and tools, with every action allowed and each choice recorded."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from relook.answering.asker import Asker, tools_for
from relook.errors import InputError
from relook.models.names import has_local
from relook.retrieval.library import Library
from relook.seek.budget import Budget
from relook.seek.graph import TransitionGraph
from relook.seek.loop import Planner, Reasoner, seek
from relook.seek.memory import Memory
from relook.seek.study.recording import Recording, new_recording_path
from relook.trace.answer import Ending

MAX_STEPS = 100


class Person(Planner, Reasoner, Protocol): ...


class _Untimed(Budget):
    """A person may think for as long as they like; `seconds` then bounds only the tools."""

    @property
    def seconds_left(self) -> float:
        return self.seconds


def study(
    person: Person,
    asker: Asker,
    library: Library,
    image: str,
    question: str,
    folder: Path,
    *,
    keeps_empty: bool = True,
    on_unsaved: Callable[[InputError, Memory], None] | None = None,
) -> Ending:
    """The recording is saved after every step, so an interruption loses nothing. `image` names the picture in it.

    A recording with no decisions marks its question as done, for a run through a file of questions.
    If saving fails, it is tried again once `on_unsaved` has returned.
    """
    run = replace(asker.context(library, question), options=replace(asker.options, min_confidence=0))
    tools, memory = tools_for(asker.answerers[0], run), Memory(run.question, run.picture)
    if not has_local():
        lacking = {"detect_objects"} if asker.answerers[0].models else {"detect_objects", "caption", "vqa", "ask_model"}
        tools = {name: tool for name, tool in tools.items() if name not in lacking}
    path = new_recording_path(folder)

    def save(is_finished: bool) -> None:
        recording = Recording.of(image, memory, is_finished=is_finished)
        try:
            if recording.decisions or keeps_empty:
                recording.save(path)
        except InputError as problem:
            if not on_unsaved:
                raise
            on_unsaved(problem, memory)
            save(is_finished)

    budget = _Untimed(MAX_STEPS, asker.options.max_seconds, asker.options.max_tokens)
    ending = seek(person, person, TransitionGraph.complete(tools), tools, memory, budget, lambda _: save(False))
    save(True)
    return ending
