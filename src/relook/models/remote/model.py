"""A model behind an HTTP API."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from genai_prices import calc_price
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request

from relook.errors import InputError
from relook.models.interface import Completion, Message, in_turns, pictures_in, without_reasoning, without_system_role
from relook.models.remote.clients import Client, client_for, wait_for
from relook.models.remote.endpoint import Endpoint
from relook.models.remote.failures import Cause, Concession, Failure, concession_for, diagnose, explain
from relook.models.remote.pictures import Encoded, encode_pictures, limits_for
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
        pictures = encode_pictures(self.name, turns, limits_for(self.endpoint, len(pictures_in(turns))))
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
        return limits_for(self.endpoint).resolution.shrink_factor(width, height)

    def _persist(self, turns: list[Message], pictures: list[Encoded]) -> ai.ModelResponse:
        """Send until there is a reply, or nothing is left to concede or to wait for."""
        throttle, pauses = _throttles.setdefault(self.endpoint, Throttle()), list[float]()
        conceded = _concessions_that_worked.get(self.endpoint, frozenset())
        with throttle.slot():
            while True:
                client = self._client(conceded)
                try:
                    response = wait_for(self._send(client, turns, pictures, conceded))
                    break
                except Exception as error:  # A reply of the wrong shape can raise anything inside an SDK.
                    failure = diagnose(error)
                if failure.cause is Cause.RATE_LIMITED:
                    throttle.refused()
                if concession := concession_for(failure, conceded):
                    conceded |= {concession}
                elif (pause := failure.pause_after(pauses)) is not None:
                    throttle.pause(pause)
                    pauses.append(pause)
                else:  # Raised out here, so that the SDK's error, which may quote the key, is not attached.
                    raise explain(failure, self.endpoint, self.timeout)
        throttle.served()
        if conceded:
            _concessions_that_worked[self.endpoint] = conceded
        return response

    async def _send(
        self, client: Client, turns: list[Message], pictures: list[Encoded], conceded: frozenset[Concession]
    ) -> ai.ModelResponse:
        model, settings = client[0], client[1].copy()
        if Concession.TEMPERATURE in conceded:
            settings.pop("temperature", None)
        if Concession.REPLY_LIMIT in conceded:
            settings.pop("max_tokens", None)
        if Concession.SYSTEM_ROLE in conceded:
            turns = in_turns(without_system_role(turns))
        is_openai = self.endpoint.is_official and self.endpoint.provider == "openai"
        history = _history(turns, pictures, wants_detail=is_openai)
        # The HTTP client's own timeout is between bytes, which a trickling server would never reach.
        async with asyncio.timeout(self.timeout):
            return await model_request(model, history, model_settings=settings, instrument=False)

    def _client(self, conceded: frozenset[Concession] = frozenset()) -> Client:
        uses_responses = self.endpoint.uses_responses or Concession.CHAT_COMPLETIONS in conceded
        try:
            return client_for(replace(self.endpoint, uses_responses=uses_responses), self.timeout)
        except Exception as error:  # A missing SDK, or a proxy or certificate variable that cannot be used.
            reason = " ".join(self.endpoint.redact(str(error)).split())
        fix = f"Check {self.endpoint.url_variable} and any proxy settings, or run pip install . in the relook checkout."
        raise InputError(f"{self.name} cannot be set up ({reason}). {fix}")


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


def cost_of(response: ai.ModelResponse, endpoint: Endpoint) -> float | None:
    """US dollars by the price list that is installed, or None when that is not known. Nothing is fetched."""
    if endpoint.provider == "ollama":
        return 0.0
    if not response.usage.input_tokens:
        return None
    # The reply names the model that an alias led to; the list may know only one of the two names.
    for model in filter(None, (response.model_name, endpoint.model)):
        with suppress(LookupError, ValueError):
            # By address, because a self-hosted model that is called gpt-4o does not cost what OpenAI's does.
            return float(calc_price(response.usage, model, provider_api_url=endpoint.url).total_price)
    return None
