"""A recording: one person's work on one question, as a JSON file."""

import uuid
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from relook.errors import disk_errors
from relook.files.disk import write_whole
from relook.seek.examples import DecisionExample
from relook.seek.files import FORMAT_VERSION, read_versioned
from relook.seek.memory import Memory

PATTERN = "recording-*.json"
MAX_RESULT_LENGTH = 1500


class Recording(BaseModel):
    version: int = FORMAT_VERSION
    image: str
    question: str
    is_finished: bool
    """False if the person was interrupted, so the question is asked again."""
    answer: str | None
    decisions: list[DecisionExample]

    @classmethod
    def of(cls, image: str, memory: Memory, *, is_finished: bool) -> "Recording":
        decisions: list[DecisionExample] = []
        known: list[str] = []
        for event in memory.events:
            action, finding = event.action, event.finding
            if finding.verdict == "refused" or event.result.failed:  # neither says what the person thought of it
                continue
            decisions.append(
                DecisionExample(
                    question=memory.question,
                    state=event.place.state,
                    known=" ".join(known),
                    tool=action.tool,
                    input=action.input,
                    about=action.about,
                    result=event.result.text[:MAX_RESULT_LENGTH],
                    verdict=finding.verdict,
                    note=finding.note,
                    answer=finding.answer,
                    quotes=finding.quotes,
                )
            )
            if finding.verdict == "informative":
                known.append(finding.note or event.result.text[:200])
        answer = decisions[-1].answer if decisions else None
        return cls(image=image, question=memory.question, is_finished=is_finished, answer=answer, decisions=decisions)

    def save(self, path: Path) -> None:
        with disk_errors(f"Cannot save to {path.parent}", "Choose another folder."):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, self.model_dump_json(indent=2) + "\n", mode=0o600)


def new_recording_path(folder: Path) -> Path:
    """Unique, so that several people's folders can be copied into one."""
    return folder / PATTERN.replace("*", f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:8]}")


def read_recordings(place: Path) -> list[Recording]:
    """One file, or all that are in a folder and those below it."""
    files = sorted(place.rglob(PATTERN)) if place.is_dir() else [place]
    return [read_versioned(file, Recording, "a study recording") for file in files]
