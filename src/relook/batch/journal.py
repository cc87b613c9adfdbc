"""Pay for a call once. Each reply is on disk as soon as it comes, until its question has a line of results."""

import hashlib
import json
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from relook.errors import disk_errors
from relook.models import Completion, Message, Model
from relook.trace.usage import Usage

FORMAT_VERSION = 1


class Journal:
    """One question's calls."""

    def __init__(self, folder: Path, id: object) -> None:
        self._path, self._id, self._lock = path_of(folder, id), id, threading.Lock()
        self._earlier: defaultdict[str, deque[Completion]] = defaultdict(deque)
        self.usage = Usage()
        """Of every call, in this run or an earlier one."""
        for _, request, completion in _entries(self._path):
            self._earlier[request].append(completion)
            self.usage += completion.usage

    def reply(self, model: str, messages: Sequence[Message], call: Callable[[], Completion]) -> Completion:
        request = _digest(model, messages)
        with suppress(IndexError):
            return self._earlier[request].popleft()
        completion = call()
        entry = {"version": FORMAT_VERSION, "id": self._id, "request": request, **asdict(completion)}
        with self._lock:
            self.usage += completion.usage
            with disk_errors(f"Cannot write to {self._path.parent}", "Fix it and rerun."):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="ascii") as file:
                    file.write(f"\n{json.dumps(entry)}")  # the break comes first, in case a kill cut off the last one
        return completion


@dataclass(frozen=True, slots=True)
class Journalled:
    model: Model
    journal: Journal
    wait_for_turn: Callable[[], None]
    price: tuple[float, float] | None
    """US dollars for a million tokens in, and out, in place of the list price."""

    @property
    def name(self) -> str:
        return self.model.name

    def complete(self, messages: Sequence[Message]) -> Completion:
        return self._priced(self.journal.reply(self.name, messages, lambda: self._call(messages)))

    def shrink_factor(self, width: int, height: int) -> float:
        return self.model.shrink_factor(width, height)

    def _call(self, messages: Sequence[Message]) -> Completion:
        self.wait_for_turn()
        return self._priced(self.model.complete(messages))

    def _priced(self, completion: Completion) -> Completion:
        if self.price is None:
            return completion
        usage = completion.usage
        cost = (usage.input_tokens * self.price[0] + usage.output_tokens * self.price[1]) / 1e6
        return replace(completion, usage=replace(usage, cost=cost))


def path_of(folder: Path, id: object) -> Path:
    return folder / f"{hashlib.sha256(ascii(str(id)).encode()).hexdigest()[:32]}.jsonl"


def costs_in(folder: Path) -> dict[str, float]:
    """What was paid towards each question that has a journal."""
    costs: defaultdict[str, float] = defaultdict(float)
    for path in folder.glob("*.jsonl"):
        for id, _, completion in _entries(path):
            costs[str(id)] += completion.usage.cost or 0
    return dict(costs)


def _entries(path: Path) -> Iterator[tuple[object, str, Completion]]:
    with suppress(FileNotFoundError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if entry["version"] == FORMAT_VERSION:
                    completion = Completion(entry["text"], Usage(**entry["usage"]), entry["cut_short"])
                    yield entry["id"], entry["request"], completion


def _digest(model: str, messages: Sequence[Message]) -> str:
    digest = hashlib.sha256(ascii(model).encode())
    for message in messages:
        for part in message.parts:
            digest.update(ascii((message.role, part if isinstance(part, str) else (part.mode, part.size))).encode())
            digest.update(b"" if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()
