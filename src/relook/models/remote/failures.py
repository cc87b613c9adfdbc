"""Work out why a request failed and whether to try again, and say so in one line with the fix.

The SDKs' own retries go by status alone, with one count for every cause. They would retry an exhausted quota, which is
a 429 too, and a text-only model that answers 500. They would miss a failure that a gateway reports inside a 200, and
hide a rate limit from the throttle. Google's ignores the wait that the server asks for.
"""

import json
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from http import HTTPStatus

import httpx2
from pydantic_ai import exceptions as ai

from relook.errors import ModelError, RelookError, TextOnlyError
from relook.models.remote.endpoint import Endpoint

# Enough for a provider's explanation; not for an error page or an echo of the request.
MAX_QUOTE_CHARACTERS = 300
FIRST_PAUSE_SECONDS = 0.5
# Pauses only ever grow by chance, so that parallel callers spread out and none comes back early.
MAX_JITTER = 0.25
# Past this much waiting for one reply, the user would rather be told.
MAX_TOTAL_PAUSE_SECONDS = 120


class Cause(Enum):
    """Why a request failed. The value is what the user is told."""

    TEXT_ONLY = "{name} does not take pictures. Choose a vision model with --model."
    REFUSED = "{name} refused the request. Reword the question, crop the picture, or choose another model."
    WRONG_KEY = "{name} did not accept the key. Set {key_variable} to a valid key for {address}."
    FORBIDDEN = "{name} denied access. Check that the key in {key_variable} may use this model."
    UNKNOWN_MODEL = "{name} was not found at {address}. Check the name, and {url_variable}."
    NO_QUOTA = "{name} has no quota or credit left. Check the account's billing, or choose another model."
    TOO_LARGE = "The request is too large for {name}. Use a smaller picture, or raise the server's limit."
    TOO_MANY_PICTURES = "{name} takes fewer pictures a request. Raise the server's limit, or use --strategy plain."
    TOO_LONG = "The conversation is too long for {name}. Use a smaller picture, or a model with a longer context."
    REJECTED = "{name} rejected the request. Check that it is a chat model that takes pictures."
    RATE_LIMITED = "{name} is rate limited. Try again {when}, or ask fewer questions at once."
    SERVER_FAULT = "{name} keeps failing on the server's side. Try again {when}, or choose another model."
    TIMED_OUT = "{name} timed out after {timeout:g} seconds. Try again, or choose a faster model."
    UNREACHABLE = "Cannot reach {name} at {address}. Start the server, or correct {url_variable}."
    CUT_OFF = "The reply of {name} was cut off in transit. Try again, and check any proxy and the server's log."
    GARBLED = "{name} sent a reply that cannot be read. Check that {url_variable} points at its API."


# A rate limit lifts within a minute, which seven pauses add up to. A server that is not running should be
# reported in a moment, and each timeout has already cost a long wait.
_ATTEMPTS = {Cause.RATE_LIMITED: 8, Cause.SERVER_FAULT: 5, Cause.UNREACHABLE: 3, Cause.CUT_OFF: 3, Cause.TIMED_OUT: 2}
# These say nothing of the request, so every other request would fail too.
_LASTING = (Cause.TEXT_ONLY, Cause.WRONG_KEY, Cause.FORBIDDEN, Cause.UNKNOWN_MODEL, Cause.NO_QUOTA, Cause.UNREACHABLE)


@dataclass(frozen=True, slots=True)
class Failure:
    cause: Cause
    said: str = ""
    """The server's own words, which may hold a key until they are redacted."""
    retry_after: float | None = None

    def pause_after(self, pauses: Sequence[float]) -> float | None:
        """Return the seconds to wait before another attempt, or None if it is not worth one."""
        least = FIRST_PAUSE_SECONDS * 2 ** len(pauses) if self.retry_after is None else self.retry_after
        pause = least * random.uniform(1, 1 + MAX_JITTER)
        has_attempts = len(pauses) + 1 < _ATTEMPTS.get(self.cause, 1)
        return pause if has_attempts and sum(pauses) + pause <= MAX_TOTAL_PAUSE_SECONDS else None


# Wording comes before status, because servers disagree on the status: a text-only model is a 400 from
# OpenAI and vLLM, a 404 from OpenRouter and a 500 from llama.cpp.
_WORDINGS = {
    Cause.TEXT_ONLY: (
        r"image_url is only supported|not a multi-?modal|missing data required for image|modality is not enabled"
        r"|(not|n't|no endpoints found that) support (images?\b(?! (format|type|size|url))|vision|multi-?modal)"
        r"|(image inputs?|images|vision) (is|are) not (supported|enabled)"
        r"|(unsupported content part type|unknown variant)\W+image_url"
    ),
    Cause.REFUSED: r"content[_ ](management |filtering )?(policy|filter)|safety system|usage policy|was flagged",
    Cause.WRONG_KEY: r"api key (not valid|expired)",
    Cause.NO_QUOTA: r"credit balance is too low|reached your specified api usage limits",
    Cause.TOO_MANY_PICTURES: r"too many images|at most \d+ image|only supports? one image",
    Cause.TOO_LARGE: r"payload size exceeds|image exceeds|image (is )?too large|request too large for",
    Cause.TOO_LONG: r"context (length|size|window)|max(imum)?.model.len|prompt is too long|input token count",
    Cause.UNKNOWN_MODEL: r"invalid model|unknown model|model \S+ (does not exist|not found)|server is pinned to",
}

# The first match wins, so a subclass comes before its base.
_CATEGORIES = (
    (ai.ModelQuotaExceededError, Cause.NO_QUOTA),
    (ai.ModelContextWindowExceededError, Cause.TOO_LONG),
    (ai.ModelNotFoundError, Cause.UNKNOWN_MODEL),
    (ai.ContentFilterError, Cause.REFUSED),
    ((ai.ModelTimeoutError, TimeoutError), Cause.TIMED_OUT),
    (ai.ModelConnectionError, Cause.UNREACHABLE),
    (ai.ModelEmptyResponseError, Cause.SERVER_FAULT),
)

_STATUSES: dict[int, Cause] = {
    HTTPStatus.UNAUTHORIZED: Cause.WRONG_KEY,
    HTTPStatus.PAYMENT_REQUIRED: Cause.NO_QUOTA,
    HTTPStatus.FORBIDDEN: Cause.FORBIDDEN,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: Cause.TOO_LARGE,
    HTTPStatus.TOO_MANY_REQUESTS: Cause.RATE_LIMITED,
}


def diagnose(error: Exception) -> Failure:
    cause = next((cause for category, cause in _CATEGORIES if isinstance(error, category)), None)
    if not isinstance(error, ai.ModelHTTPError):
        chain = list(_chain(error))
        if any(isinstance(each, httpx2.RemoteProtocolError | httpx2.ReadError) for each in chain):
            cause = Cause.CUT_OFF
        # The SDKs wrap "connection refused" and "certificate expired" alike as "Connection error".
        return Failure(cause or Cause.GARBLED, next(filter(None, map(str, reversed(chain))), ""))
    said = _server_message(error.body) or f"HTTP {error.status_code}"
    clues = f"{said} {error.provider_error_code}".lower()
    worded = next((cause for cause, pattern in _WORDINGS.items() if re.search(pattern, clues)), None)
    if error.status_code == HTTPStatus.TOO_MANY_REQUESTS and worded not in (Cause.NO_QUOTA, Cause.TOO_LARGE):
        # A rate limit's message talks of token counts and usage policies too.
        worded = None
    by_class = Cause.SERVER_FAULT if error.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR else Cause.REJECTED
    return Failure(worded or cause or _STATUSES.get(error.status_code, by_class), said, _retry_after(error))


def explain(failure: Failure, endpoint: Endpoint, timeout: float) -> RelookError:
    # Servers echo part of a wrong key, which redaction would not recognise.
    said = "" if failure.cause is Cause.WRONG_KEY else " ".join(endpoint.redact(failure.said).split())
    if len(said) > MAX_QUOTE_CHARACTERS:
        said = said[:MAX_QUOTE_CHARACTERS] + "..."
    said = "".join(filter(str.isprintable, said))
    when = f"in {failure.retry_after:.0f} seconds" if failure.retry_after else "later"
    names = {name: getattr(endpoint, name) for name in ("name", "model", "address", "key_variable", "url_variable")}
    line = _advice(failure.cause, endpoint).format(when=when, timeout=timeout, **names) + (f" ({said})" if said else "")
    error = TextOnlyError(line) if failure.cause is Cause.TEXT_ONLY else ModelError(line)
    error.is_lasting = failure.cause in _LASTING
    return error


def _advice(cause: Cause, endpoint: Endpoint) -> str:
    """Some causes have a better fix at some kinds of endpoint."""
    match cause, "official" if endpoint.is_official else endpoint.provider:
        case Cause.WRONG_KEY, _ if not endpoint.key:
            return "{name} needs a key at {address}. Set {key_variable}."
        case Cause.UNKNOWN_MODEL, "ollama":
            return "{name} was not found at {address}. Check the name, or run: ollama pull {model}"
        case Cause.UNKNOWN_MODEL, "official":
            return "{name} was not found. Check the name against the provider's list of models."
        case Cause.UNKNOWN_MODEL, "openai":
            return "{name} was not found at {address}. Check the name, and {url_variable}, which usually ends in /v1."
        case Cause.UNREACHABLE, "official":
            return "Cannot reach {name} at {address}. Check the network and any proxy settings."
        case Cause.UNREACHABLE, "ollama":
            return "Cannot reach {name} at {address}. Run ollama serve, or correct {url_variable}."
    return cause.value


def _retry_after(error: ai.ModelHTTPError) -> float | None:
    # pydantic-ai reads whole seconds, dates and Google's RetryInfo. Some gateways send a fraction.
    header = (error.headers or {}).get("retry-after", "")
    return float(header) if re.fullmatch(r"\d+\.\d+", header) else error.retry_after


def _server_message(body: object) -> str:
    match body:
        case {"metadata": {"raw": raw}} if raw:  # OpenRouter's own message is only "Provider returned error"
            with suppress(TypeError, ValueError, RecursionError):
                raw = json.loads(raw)
            return _server_message(raw)
        case [only]:  # Vertex AI sends a list of one error
            return _server_message(only)
        case dict():
            inner = body.get("message") or body.get("error") or body.get("detail")
            return _server_message(inner) if inner else str(body)
    return str(body or "")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


class Concession(Enum):
    """A part of a request that some models reject, and that can be given up. Its value matches their complaint."""

    TEMPERATURE = r"temperature"
    # Reasoning models reject `max_tokens`, and vLLM any limit that is more than the context has left.
    REPLY_LIMIT = r"max_?(completion_|new_|output_?)?tokens|in the completion|output tokens"
    SYSTEM_ROLE = r"system (role|messages?|prompts?)|support 'system'|roles must alternate|developer instruction"
    # Some models have only the Responses API.
    CHAT_COMPLETIONS = r"v1/responses|responses api|not a chat model|chatcompletion operation does not work"


def concession_for(failure: Failure, made: frozenset[Concession]) -> Concession | None:
    """What more to give up so that the request may be accepted, if the failure names anything."""
    # A chat template that raises is a 500 from llama.cpp, and the wrong API a 404 from OpenAI.
    if failure.cause not in (Cause.REJECTED, Cause.TOO_LONG, Cause.SERVER_FAULT, Cause.UNKNOWN_MODEL):
        return None
    named = (each for each in Concession if each not in made and re.search(each.value, failure.said.lower()))
    return next(named, None)
