"""What the server offers, and the answering of one request with the client's choices among it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from relook.answering.asker import Asker
from relook.answering.context import Given
from relook.answering.followups import Exchange
from relook.answering.options import Options
from relook.answering.sources import checked_question
from relook.errors import InputError
from relook.files.urls import without_folders
from relook.models import Model
from relook.models.names import has_local
from relook.models.remote.endpoint import PROVIDERS, find_endpoint
from relook.retrieval.library import Library
from relook.settings import BUILTIN, STRATEGIES, default_model
from relook.trace.answer import Answer, Step
from relook.web.schemas import Choice, Offered, OfferedModel


@dataclass
class Service:
    """A client picks by name from what the operator listed, so it can never name a path, a model or an address."""

    options: Options
    models: dict[str, str | Model]
    """The first is the default."""
    bases: dict[str, Path]
    _askers: dict[tuple[object, ...], Asker] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def offering(cls, options: Options, models: Sequence[str | Model], bases: Sequence[Path]) -> "Service":
        """Everything that is offered is opened now, so that a fault stops the server before it starts."""
        named = {model if isinstance(model, str) else model.name: model for model in models or [default_model()]}
        folders: dict[str, Path] = {}
        for base in bases:
            name = base.resolve().name
            folders[name if name not in folders else f"{name} {len(folders) + 1}"] = base
        service = cls(options, {**named, BUILTIN: BUILTIN}, folders)
        for choice in (*(Choice(model=name) for name in named), *(Choice(kb=name) for name in folders)):
            service.asker(choice)
        return service

    def offered(self) -> Offered:
        fallback = self.options.fallback
        return Offered(
            models=list(map(self._offer, self.models)),
            strategy=self.options.strategy,
            strategies=[name for name in STRATEGIES if any(name in self._strategies(model) for model in self.models)],
            knowledge_bases=list(self.bases),
            web=list(self.options.web_services),
            fallback=self._offer(fallback) if isinstance(fallback, str) else None,
        )

    def _offer(self, model: str) -> OfferedModel:
        return OfferedModel(name=model, sends_to=_destination(model), strategies=self._strategies(model))

    def _strategies(self, model: str) -> list[str]:
        """List the strategies that this install and these sources can run."""
        can_seek = model != BUILTIN or has_local()
        runs = {"seek": can_seek, "pipeline": can_seek and bool(self.bases or self.options.web)}
        return [name for name in STRATEGIES if runs.get(name, True)]

    def asker(self, choice: Choice) -> Asker:
        model = choice.model or next(iter(self.models))
        kb = next(iter(self.bases), "") if choice.kb is None else choice.kb
        kb = "" if kb == "none" and kb not in self.bases else kb
        for what, name, known in (("model", model, self.models), ("kb", kb, ("", *self.bases))):
            if name not in known:
                listed = ", ".join(filter(None, known)) or "none"
                raise InputError(f"This server offers no {what} '{name}'. It has: {listed}. Start it with --{what}.")
        if choice.web and not self.options.web:
            raise InputError("This server does not search the web. Start it with --web.")
        strategy, web = choice.strategy or self.options.strategy, False if choice.web is False else self.options.web
        chosen = replace(self.options, model=self.models[model], strategy=strategy, kb=self.bases.get(kb), web=web)
        with self._lock:
            if (key := (model, strategy, kb, bool(web))) not in self._askers:
                self._askers[key] = Asker(chosen)
            return self._askers[key]

    def answer(
        self,
        library: Library,
        question: str,
        choice: Choice,
        earlier: Sequence[Exchange],
        on_step: Callable[[Step], None],
        shown_page: int | None = None,
    ) -> tuple[Answer, str]:
        """Return the answer, and the question as it was understood, which can stand without those before it."""
        asker, question, given = self.asker(choice), checked_question(question), Given(shown_page=shown_page)
        understood, asked = asker.answerers[0].in_conversation(asker.context(library, question, given), earlier)
        answer = asker.ask(library, asked, None, on_step, given)
        sources = (replace(s, id=without_folders(s.id), url=without_folders(s.url)) for s in answer.sources)
        return replace(answer, question=question, sources=tuple(sources)), understood


def _destination(model: str) -> str | None:
    """Where a picture goes, or None if it stays on the server's machine."""
    provider, _, name = (part.strip() for part in model.partition(":"))
    if provider not in PROVIDERS:
        return None
    endpoint = find_endpoint(provider, name)
    if provider == "ollama" and name.endswith(("-cloud", ":cloud")):  # a local Ollama passes these on
        return "Ollama's cloud"
    return None if endpoint.is_loopback else endpoint.address.split("/")[2]
