"""Set up pydantic-ai for one endpoint. Each SDK is imported only when its provider is used.

Keys and addresses are always passed in, so that no SDK looks for its own, and every SDK's retries are off:
`failures` has one policy for all of them.
"""

import asyncio
import os
import re
import threading
from collections.abc import Coroutine
from concurrent.futures import wait
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from relook.models.remote.endpoint import Endpoint

if TYPE_CHECKING:
    from openai import AsyncOpenAI

# Reasoning counts against the limit, and can take thousands of tokens before the first word of the reply.
MAX_REPLY_TOKENS = 16_384
# Self-hosted models have short contexts, and small ones repeat themselves until they are stopped.
MAX_SELF_HOSTED_REPLY_TOKENS = 4096
# The default version of the Messages API rejects a temperature even for the models that have one.
ANTHROPIC_VERSION_WITH_TEMPERATURE = "2023-06-01"
# Enough for every model a process compares, yet bounded for a server whose keys rotate.
CLIENTS_KEPT = 32
# The OpenAI SDK will not start without a key. Keyless servers ignore it.
PLACEHOLDER_KEY = "none"

_PLAIN_HEADERS = {"accept", "accept-encoding", "authorization", "content-length", "content-type", "host", "user-agent"}

# Google's guide says that Gemini, from version 3 on, may loop or reason worse below its default temperature.
# The "latest" names lead to those versions too, and gateways put their own prefix before a name.
_KEEPS_ITS_TEMPERATURE = re.compile(r"\bgemini-(?![12]\b)", re.IGNORECASE)

# On Windows, Ctrl-C is only noticed between waits.
INTERRUPT_CHECK_SECONDS = 0.2

T = TypeVar("T")
Client = tuple[Model, ModelSettings]

_building = threading.Lock()


def client_for(endpoint: Endpoint, timeout: float) -> Client:
    """Built once, so that a model opened for each question, on any thread, still reuses its connections."""
    with _building:
        return _build(endpoint, timeout)


@lru_cache(CLIENTS_KEPT)
def _build(endpoint: Endpoint, timeout: float) -> Client:
    http = httpx2.AsyncClient(
        timeout=httpx2.Timeout(timeout, pool=None),
        limits=httpx2.Limits(max_connections=None),
        # A proxy from the environment must not carry a picture off the machine on its way to a local server.
        trust_env=not endpoint.is_loopback,
    )
    build = {"openai": _openai, "anthropic": _anthropic, "google": _google, "ollama": _ollama}[endpoint.provider]
    model, settings = build(endpoint, http)
    if _KEEPS_ITS_TEMPERATURE.search(endpoint.model):
        settings.pop("temperature", None)
    return model, settings


def _openai(endpoint: Endpoint, http: httpx2.AsyncClient) -> Client:
    # Azure reads a key from this header, and an Entra token from the usual one.
    headers = {"api-key": endpoint.key} if endpoint.is_azure and endpoint.key.count(".") != 2 else None
    if not (endpoint.is_official or endpoint.uses_responses):
        return _openai_compatible(endpoint, http, headers)

    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    model: Model
    settings = ModelSettings(max_tokens=MAX_REPLY_TOKENS)
    if endpoint.uses_responses:
        # On Azure, this API takes the deployment as the model's name, not in the path.
        resource, _, deployment = endpoint.url.partition("/openai/deployments/")
        address = replace(endpoint, url=f"{resource}/openai/v1", query=()) if deployment else endpoint
        provider = OpenAIProvider(openai_client=_openai_sdk(address, http, headers))
        model = OpenAIResponsesModel(deployment or endpoint.model, provider=provider)
        # Unlike chat completions, it keeps the pictures and replies unless told not to.
        settings = OpenAIResponsesModelSettings(max_tokens=MAX_REPLY_TOKENS, openai_store=False)
    else:
        model = OpenAIChatModel(endpoint.model, provider=OpenAIProvider(openai_client=_openai_sdk(endpoint, http)))
    if not (model.profile.get("thinking_enabled_by_default") or model.profile.get("thinking_always_enabled")):
        settings["temperature"] = 0
    return model, settings


def _openai_compatible(endpoint: Endpoint, http: httpx2.AsyncClient, headers: dict[str, str] | None) -> Client:
    from relook.models.remote.compatible import CompatibleModel

    model = CompatibleModel.reached_through(_openai_sdk(endpoint, http, headers), endpoint.model)
    limit = MAX_REPLY_TOKENS if endpoint.is_cloud else MAX_SELF_HOSTED_REPLY_TOKENS
    return model, ModelSettings(temperature=0, max_tokens=limit)


def _openai_sdk(endpoint: Endpoint, http: httpx2.AsyncClient, headers: dict[str, str] | None = None) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    return AsyncOpenAI(**_connection(endpoint, http), default_headers=headers)


def _connection(endpoint: Endpoint, http: httpx2.AsyncClient) -> dict[str, Any]:
    """OpenAI's SDK and Anthropic's take the same settings."""
    address = {"base_url": endpoint.url, "default_query": dict(endpoint.query)}
    return {**address, "api_key": endpoint.key or PLACEHOLDER_KEY, "http_client": http, "max_retries": 0}


def _ollama(endpoint: Endpoint, http: httpx2.AsyncClient) -> Client:
    # The SDK fills headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like, which are not Ollama's to see.
    async def keep_plain_headers(request: httpx2.Request) -> None:
        for header in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[header]

    http.event_hooks["request"].append(keep_plain_headers)
    return _openai_compatible(endpoint, http, {"Authorization": f"Bearer {endpoint.key or PLACEHOLDER_KEY}"})


def _anthropic(endpoint: Endpoint, http: httpx2.AsyncClient) -> Client:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    sdk = AsyncAnthropic(**_connection(endpoint, http))
    model = AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=sdk))
    # Other providers cache the start of a request by themselves.
    settings = AnthropicModelSettings(max_tokens=MAX_REPLY_TOKENS, anthropic_cache_instructions=True)
    if not model.profile.get("anthropic_disallows_sampling_settings"):
        settings["temperature"] = 0
        settings["extra_headers"] = {"anthropic-version": ANTHROPIC_VERSION_WITH_TEMPERATURE}
    return model, settings


def _google(endpoint: Endpoint, http: httpx2.AsyncClient) -> Client:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(base_url=endpoint.url, api_key=endpoint.key, http_client=http)
    settings = ModelSettings(temperature=0, max_tokens=MAX_REPLY_TOKENS)
    return GoogleModel(endpoint.model, provider=provider), settings


def wait_for(request: Coroutine[object, object, T]) -> T:
    """Run the request on the background loop, from any thread."""
    with _building:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(request, loop)
    try:
        while not future.done():
            wait([future], INTERRUPT_CHECK_SECONDS)
        return future.result()
    finally:
        # After Ctrl-C this hangs up, so the server can stop generating.
        future.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """pydantic-ai is asynchronous. A loop of our own lets threads share connections, and lets Jupyter block on it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="relook-models", daemon=True).start()
    return loop


if hasattr(os, "register_at_fork"):
    # A forked worker must not write to its parent's connections, and inherits the loop but not the thread that runs it.
    os.register_at_fork(before=_building.acquire, after_in_parent=_building.release, after_in_child=_building.release)
    os.register_at_fork(after_in_child=_build.cache_clear)
    os.register_at_fork(after_in_child=_loop.cache_clear)
