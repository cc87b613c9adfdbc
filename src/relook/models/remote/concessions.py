"""Parts of a request that some models reject, and that can be given up."""

import re
from enum import Enum

from relook.models.remote.failures import Cause, Failure


class Concession(Enum):
    """Each value matches the way servers word the complaint."""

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
