"""The built-in engine's eyes: a small vision-language model, loaded when it is first needed."""

from collections.abc import Sequence

from PIL.Image import Image

from relook.models import Completion, Message, Model
from relook.models.catalogue import vision_model
from relook.models.names import require_local
from relook.seek.chat import consult
from relook.settings import BUILTIN
from relook.trace.answer import Ending

# Enough for a caption. The model is too small to be worth a longer hearing.
MAX_REPLY_TOKENS = 40


class Glance:
    name = BUILTIN

    def prepare(self) -> Model:
        require_local("Looking at a photo with the built-in engine")
        from relook.models.local.hub import load_weights
        from relook.models.local.model import LocalModel
        from relook.models.names import find_source

        source = vision_model().source
        return LocalModel(f"local:{source}", load_weights(find_source(source)), MAX_REPLY_TOKENS, is_glance=True)

    def complete(self, messages: Sequence[Message]) -> Completion:
        return self.prepare().complete(messages)

    def shrink_factor(self, width: int, height: int) -> float:
        return self.prepare().shrink_factor(width, height)


def look_once(model: Model, picture: Image, question: str) -> Ending:
    if answer := bare(consult(model, "vqa", picture, question=question)):
        said = "One look by a small vision model, which may also draw on its memory. Nothing was computed or looked up."
        return Ending(answer=answer, explanation=said, basis="picture")
    return Ending(reason="The vision model said nothing. Try a larger one, with --model.")


def bare(reply: str) -> str:
    return reply.strip().removeprefix("Answer:").strip().removesuffix(".")
