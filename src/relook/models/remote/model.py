"""A model behind an HTTP API."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request

from relook.errors import InputError
from relook.models.conversation import in_turns, pictures_in, without_reasoning, without_system_role
from relook.models.interface import Completion, Message
from relook.models.remote.clients import Client, client_for
from relook.models.remote.encoding import Encoded, encode_pictures
from relook.models.remote.endpoint import Endpoint
from relook.models.remote.event_loop import wait_for
from relook.models.remote.failures import Cause, Concession, Failure, concession_for, diagnose, explain
from relook.models.remote.limits import RequestLimits, limits_for
from relook.models.remote.prices import cost_of
from relook.models.remote.retries import retried
from relook.models.remote.throttle import Throttle
from relook.trace.usage import Usage

# Remembered for the process, so that only the first request to such a model is rejected.
_concessions_that_worked: dict[Endpoint, frozenset[Concession]] = {}
_throttles: dict[Endpoint, Throttle] = {}
if hasattr(os, "register_at_fork"):
    # A forked worker has none of the threads that hold slots.
    os.register_at_fork(after_in_child=_throttles.clear)


@dataclass(frozen=True, slots=True)
class RemoteModel:
    name: str
    endpoint: Endpoint
    timeout: float

    def __post_init__(self) -> None:
        self._client()

    def complete(self, messages: Sequence[Message]) -> Completion:
        turns = in_turns(messages)
        pictures = encode_pictures(self.name, turns, self._limits(len(pictures_in(turns))))
        response = self._persist(turns, pictures)
        if response.finish_reason == "content_filter":
            raise explain(Failure(Cause.REFUSED, _refusal(response)), self.endpoint, self.timeout)
        if not (response.parts or response.finish_reason or response.usage.input_tokens):
            # Google's SDK reads any JSON at all as a reply.
            raise explain(Failure(Cause.GARBLED), self.endpoint, self.timeout)
        usage = Usage(1, response.usage.input_tokens, response.usage.output_tokens, cost_of(response, self.endpoint))
        text = "".join(part.content for part in response.parts if isinstance(part, ai.TextPart))
        return Completion(without_reasoning(text), usage, cut_short=response.finish_reason == "length")

    def shrink_factor(self, width: int, height: int) -> float:
        return self._limits(pictures=1).resolution.shrink_factor(width, height)

    def _persist(self, turns: list[Message], pictures: list[Encoded]) -> ai.ModelResponse:
        """Send until there is a reply, or nothing is left to concede or to wait for."""
        throttle = _throttles.setdefault(self.endpoint, Throttle())
        conceded = _concessions_that_worked.get(self.endpoint, frozenset())

        def attempt() -> ai.ModelResponse | Failure:
            nonlocal conceded
            client = self._client(conceded)
            try:
                return wait_for(self._send(client, turns, pictures, conceded))
            except Exception as error:  # A reply of the wrong shape can raise anything inside an SDK.
                failure = diagnose(error)
            if failure.cause is Cause.RATE_LIMITED:
                throttle.refused()
            if concession := concession_for(failure, conceded):
                conceded |= {concession}
                return attempt()
            return failure

        with throttle.slot():
            outcome = retried(attempt, throttle.pause)
        if isinstance(outcome, Failure):
            # Raised out here, so that the SDK's error, which may quote the key, is not attached.
            raise explain(outcome, self.endpoint, self.timeout)
        throttle.served()
        if conceded:
            _concessions_that_worked[self.endpoint] = conceded
        return outcome

    async def _send(
        self, client: Client, turns: list[Message], pictures: list[Encoded], conceded: frozenset[Concession]
    ) -> ai.ModelResponse:
        settings = client.settings.copy()
        if Concession.TEMPERATURE in conceded:
            settings.pop("temperature", None)
        if Concession.REPLY_LIMIT in conceded:
            settings.pop("max_tokens", None)
        if Concession.SYSTEM_ROLE in conceded:
            turns = in_turns(without_system_role(turns))
        history = _history(
            turns, pictures, wants_detail=self.endpoint.is_official and self.endpoint.provider == "openai"
        )
        # The HTTP client's own timeout is between bytes, which a trickling server would never reach.
        async with asyncio.timeout(self.timeout):
            return await model_request(client.model, history, model_settings=settings, instrument=False)

    def _client(self, conceded: frozenset[Concession] = frozenset()) -> Client:
        uses_responses = self.endpoint.uses_responses or Concession.CHAT_COMPLETIONS in conceded
        try:
            return client_for(replace(self.endpoint, uses_responses=uses_responses), self.timeout)
        except Exception as error:  # A missing SDK, or a proxy or certificate variable that cannot be used.
            reason = " ".join(self.endpoint.redact(str(error)).split())
        raise InputError(
            f"{self.name} cannot be set up ({reason}). Check {self.endpoint.url_variable} and any proxy settings, "
            "or run pip install . in the relook checkout."
        )

    def _limits(self, pictures: int) -> RequestLimits:
        endpoint = self.endpoint
        return limits_for(endpoint.provider, endpoint.model, is_official=endpoint.is_official, pictures=pictures)


def _history(turns: list[Message], pictures: list[Encoded], *, wants_detail: bool) -> list[ai.ModelMessage]:
    # What OpenAI's default detail means differs from model to model; `high` has published sizes.
    metadata = {"detail": "high"} if wants_detail else None
    files = (ai.BinaryContent(each.data, media_type=each.media_type, vendor_metadata=metadata) for each in pictures)
    history: list[ai.ModelMessage] = []
    for turn in turns:
        content = [part if isinstance(part, str) else next(files) for part in turn.parts]
        text = "".join(part for part in content if isinstance(part, str))
        if turn.role == "system":
            history.append(ai.ModelRequest([ai.SystemPromptPart(text)]))
        elif turn.role == "assistant":
            history.append(ai.ModelResponse([ai.TextPart(text)]))
        else:
            history.append(ai.ModelRequest([ai.UserPromptPart(text if content == [text] else content)]))
    return history


def _refusal(response: ai.ModelResponse) -> str:
    details = response.provider_details or {}
    return str(details.get("refusal") or details.get("block_reason") or details.get("finish_reason") or "")
