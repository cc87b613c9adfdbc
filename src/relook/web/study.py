"""The study page's routes: a person at a browser fills the seek loop's roles."""

import queue
import threading
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from relook.answering.sources import checked_question
from relook.answering.study import study
from relook.errors import InputError
from relook.retrieval.library import Library
from relook.seek.endings import quote_holding
from relook.seek.memory import Action, Judgement, Memory, ToolResult
from relook.seek.offers import Offer, objection
from relook.seek.study import building
from relook.seek.study.recording import PATTERN, Recording, read_recordings
from relook.trace.answer import Ending
from relook.web.documents import AskRequest
from relook.web.history import History
from relook.web.jobs import CancelledError, Jobs
from relook.web.replies import picture_url
from relook.web.schemas import Choice
from relook.web.service import Service

MAX_SESSIONS = 16
IDLE_SECONDS = 3600


class Start(AskRequest):
    document: str


class Move(BaseModel):
    turn: int | None = None
    """The turn that it answers. A move that is sent twice, or late, only fetches the current turn."""
    tool: str = ""
    input: str = Field("", max_length=1000)
    verdict: Literal["informative", "uninformative", "final"] | None = None
    note: str = Field("", max_length=1000)
    answer: str = Field("", max_length=1000)


class Session:
    """The loop runs on a thread of its own, and each request is one turn of it."""

    def __init__(self) -> None:
        self._decisions: queue.SimpleQueue[Move | None] = queue.SimpleQueue()
        self._prompts: queue.SimpleQueue[dict[str, Any] | Exception] = queue.SimpleQueue()
        self._in_turn, self.is_over, self._has_judged = threading.Lock(), False, False
        self._prompt: dict[str, Any] = {"turn": 0}

    def begin(self, run: Callable[[], Ending]) -> dict[str, Any]:
        def work() -> None:
            outcome: dict[str, Any] | Exception
            try:
                outcome = {"awaiting": "nothing", "answer": run().answer, "is_saved": self._has_judged}
            except CancelledError:
                outcome = _over()
            except Exception as error:
                outcome = error
            self._prompts.put(outcome)

        threading.Thread(target=work, daemon=True).start()
        return self.turn(None)

    def turn(self, decision: Move | None) -> dict[str, Any]:
        with self._in_turn:
            if decision and decision.turn not in (None, self._prompt["turn"]):
                return self._prompt
            if self.is_over:
                raise _over()
            if decision:
                self._decisions.put(decision)
            prompt = self._prompts.get()
            self.is_over = isinstance(prompt, Exception) or prompt["awaiting"] == "nothing"
            if isinstance(prompt, Exception):
                raise prompt
            self._prompt = prompt | {"turn": self._prompt["turn"] + 1}
            return self._prompt

    def abandon(self) -> None:
        self._decisions.put(None)

    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action:
        tools = [
            {"name": t.name, "description": t.description, "takes": t.takes and t.takes.partition(";")[0]}
            for t in (offer.tool for offer in offers)
        ]
        problem = memory.events[-1].result.text if memory.events and memory.events[-1].result.failed else None
        choices = {"awaiting": "action", "tools": tools, "can_go_back": len(memory.path) > 1}
        while True:
            decision = self._ask(memory, **choices, problem=problem)
            action = Action(decision.tool, decision.input.strip())
            if not (problem := objection(action, offers, memory)):
                return action

    def judge(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        self._has_judged = True
        if result.chosen:
            return Judgement("informative")
        image = result.last_image
        shown = {"tool": action.tool, "result": result.text, "image": picture_url(image) if image else None}
        while True:
            decision = self._ask(memory, awaiting="verdict", **shown)
            if decision.verdict == "final" and (answer := decision.answer.strip()):
                quote = quote_holding(answer, result.passages)
                return Judgement("final", decision.note, answer, (quote.quote,) if quote else ())
            if decision.verdict in ("informative", "uninformative"):
                return Judgement(decision.verdict, decision.note)

    def wait_to_save(self, problem: InputError, memory: Memory) -> None:
        self._ask(memory, awaiting="saving", problem=str(problem))

    def _ask(self, memory: Memory, **prompt: object) -> Move:
        steps = [
            {"tool": e.action.tool, "input": e.action.input, "state": e.place.state, "verdict": e.finding.verdict}
            | {"observation": e.result.text, "finding": e.finding.note}
            for e in memory.events
            if not e.result.failed
        ]
        self._prompts.put({**prompt, "steps": steps, "region": memory.place.region and memory.frame})
        with suppress(queue.Empty):
            if decision := self._decisions.get(timeout=IDLE_SECONDS):
                return decision
        raise CancelledError


def _over() -> HTTPException:
    return HTTPException(404, "That recording has ended. The choices that you had judged are saved. Start another.")


def study_routes(service: Service, jobs: Jobs, history: History, folder: Path) -> APIRouter:
    router, sessions = APIRouter(prefix="/app", include_in_schema=False), dict[str, Session]()

    def readable() -> dict[Path, Recording | None]:
        """None for one that is damaged."""
        found: dict[Path, Recording | None] = dict.fromkeys(sorted(folder.rglob(PATTERN), reverse=True))
        for path in found:
            with suppress(InputError):
                (found[path],) = read_recordings(path)
        return found

    @router.get("/graph")
    def graph() -> dict[str, Any]:
        return {"states": service.asker(Choice()).toolkit.graph.states}

    @router.get("/study")
    def recorded() -> dict[str, Any]:
        found = readable()
        made = list(filter(None, reversed(found.values())))
        listed = [
            {"name": path.name, "created": datetime.fromtimestamp(path.stat().st_mtime, UTC)}
            | (recording.model_dump(include={"question", "answer", "is_finished"}) if recording else {})
            for path, recording in found.items()
        ]
        return {
            "recordings": [item for item in listed if "question" in item],
            "skipped": [item for item in listed if "question" not in item],
            "states": building.graph_from(made).states if any(recording.decisions for recording in made) else {},
        }

    @router.delete("/recordings/{name}", status_code=204)
    def delete(name: str) -> None:
        if not (path := next((path for path in folder.rglob(PATTERN) if path.name == name), None)):
            raise HTTPException(404, "That recording has been deleted.")
        recording = readable().get(path)
        history.trash.discard([path], recording.question if recording else name, "recordings")

    @router.get("/study/{name}")
    def built(name: str) -> Response:
        files = building.files_from(list(filter(None, reversed(readable().values()))))
        if name not in files:
            raise InputError(f"There is no {name}. Ask for {' or '.join(files)}.")
        return Response(files[name], media_type="application/json", headers={"Content-Disposition": "attachment"})

    @router.post("/study")
    async def start(asked: Start) -> dict[str, Any]:
        session, id = Session(), uuid.uuid4().hex

        def begin() -> dict[str, Any]:
            asker, question = service.asker(asked), checked_question(asked.question)
            library = Library([history.open(asked.document, asked.file)], asked.page)
            run = partial(study, session, asker, library, library.documents[0].name, question, folder)
            return session.begin(partial(run, keeps_empty=False, on_unsaved=session.wait_to_save))

        prompt = await jobs.run(begin)
        sessions[id] = session
        if len(sessions) > MAX_SESSIONS:
            sessions.pop(max(sessions, key=lambda id: sessions[id].is_over)).abandon()
        return {"session": id, **prompt}

    @router.post("/study/{id}")
    async def decide(id: str, decision: Move) -> dict[str, Any]:
        if not (session := sessions.get(id)):
            raise _over()
        return {"session": id, **await jobs.run(lambda: session.turn(decision))}

    return router
