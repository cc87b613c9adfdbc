"""Chat completions as vLLM, llama.cpp, Ollama and gateways speak them, which is not quite as OpenAI does."""

from typing import Any, Self

from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

# The status assumed for a failure that is reported without one.
BAD_GATEWAY = 502


class CompatibleModel(OpenAIChatModel):
    @classmethod
    def reached_through(cls, sdk: AsyncOpenAI, model: str) -> Self:
        # Nothing is inferred from the model's name, which a server's owner chooses freely. Every server reads
        # `max_tokens`; Ollama and older servers ignore `max_completion_tokens`.
        profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False)
        return cls(model, provider=OpenAICompatibleProvider("compatible", openai_client=sdk, profile=lambda _: profile))

    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        """Keep the few fields that are read, so that a missing or odd one elsewhere does no harm."""
        reply = response.model_dump(warnings=False)
        if (error := reply.get("error")) and not reply.get("choices"):
            # Gateways report a failure upstream inside a 200.
            code = error.get("code") if isinstance(error, dict) else None
            raise ModelHTTPError(code if isinstance(code, int) else BAD_GATEWAY, self.model_name, error)
        if any(choice["finish_reason"] == "error" for choice in reply["choices"] or ()):
            raise ModelHTTPError(BAD_GATEWAY, self.model_name, reply["choices"][0].get("error"))
        choices = [_plain_choice(choice) for choice in reply["choices"] or ()]
        if usage := reply["usage"]:
            usage |= {count: usage[count] or 0 for count in ("prompt_tokens", "completion_tokens", "total_tokens")}
        head = {"id": "", "object": "chat.completion", "created": 0, "model": reply["model"] or self.model_name}
        return LenientChatCompletion.model_validate({**head, "choices": choices, "usage": usage})


def _plain_choice(choice: dict[str, Any]) -> dict[str, Any]:
    message = choice["message"] and {**choice["message"], "role": "assistant", "tool_calls": None}
    return {"index": 0, "finish_reason": choice["finish_reason"] or "stop", "message": message}
