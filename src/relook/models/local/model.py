"""A model that runs in this process."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from PIL.Image import Image

from relook.errors import ModelError, RelookError, TextOnlyError, reason_of
from relook.models.interface import Completion, Message, in_turns, without_reasoning, without_system_role
from relook.models.local.hub import VisionWeights
from relook.trace.usage import Usage

# A thought and a few lines of code take a few hundred. Small models repeat themselves until they are stopped.
MAX_REPLY_TOKENS = 1024


@dataclass(eq=False)
class LocalModel:
    name: str
    weights: VisionWeights
    max_reply_tokens: int = MAX_REPLY_TOKENS
    is_glance: bool = False
    """Look at a picture as one tile, not as a grid of them: many times quicker, and enough for a photo."""

    def complete(self, messages: Sequence[Message]) -> Completion:
        with self.failures_explained(), self.weights.in_use, torch.inference_mode():
            prompt, network = self.prompt(messages), self.weights.network
            length = prompt["input_ids"].shape[1]
            tokens = network.generate(**prompt, do_sample=False, num_beams=1, max_new_tokens=self.room_after(length))
            return self.completion(tokens[0].tolist()[1 if network.config.is_encoder_decoder else length :], length)

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        try:
            yield
        except RelookError:
            raise
        except (MemoryError, torch.OutOfMemoryError) as error:
            raise ModelError(f"{self.name} ran out of memory. Use a smaller picture or a smaller model.") from error
        except Exception as error:  # Templates and architectures each raise their own.
            raise ModelError(f"{self.name} failed to reply. Try another model. ({reason_of(error)})") from error

    def shrink_factor(self, width: int, height: int) -> float:
        return shrink_factor(getattr(self.weights.processor, "image_processor", None), width, height)

    def prompt(self, messages: Sequence[Message]) -> Any:
        tiling = {"processor_kwargs": {"do_image_splitting": False}} if self.is_glance else {}
        form = {"add_generation_prompt": True, "tokenize": True, "return_dict": True, "return_tensors": "pt"}
        prompt = self.weights.processor.apply_chat_template(self.chat(messages), **form, **tiling)
        network = self.weights.network
        return prompt.to(device=network.device, dtype=network.dtype) if self.weights.sees else prompt.to(network.device)

    def chat(self, messages: Sequence[Message]) -> list[dict[str, object]]:
        # Templates reject a system turn, drop it, or print it for a model that was never trained on one.
        # Every model reads the user's turn.
        turns = in_turns(without_system_role(messages))
        contents = [[self._content(part) for part in turn.parts] for turn in turns]
        if self.weights.sees:
            return [{"role": turn.role, "content": parts} for turn, parts in zip(turns, contents, strict=True)]
        if any("image" in part for content in contents for part in content):
            raise TextOnlyError(f"{self.name} does not take pictures. Choose a vision model with --model.")
        texts = ("\n\n".join(str(part["text"]) for part in content) for content in contents)
        return [{"role": turn.role, "content": text} for turn, text in zip(turns, texts, strict=True)]

    def room_after(self, length: int) -> int:
        context = getattr(self.weights.network.config.get_text_config(), "max_position_embeddings", None)
        room = min(self.max_reply_tokens, context - length) if context else self.max_reply_tokens
        if room < 1:
            fault = f"The conversation is too long for {self.name}: {length} tokens, where it takes {context}."
            raise ModelError(f"{fault} Use a smaller picture, or a model with a longer context.")
        return room

    @property
    def endings(self) -> list[int]:
        tokens = self.weights.network.generation_config.eos_token_id
        return tokens if isinstance(tokens, list) else [tokens]

    def completion(self, reply: list[int], prompt_length: int) -> Completion:
        end = next((place for place, token in enumerate(reply, 1) if token in self.endings), None)
        text = self.weights.processor.decode(reply[:end], skip_special_tokens=True)
        usage = Usage(1, prompt_length, end or len(reply), cost=0.0)
        return Completion(without_reasoning(text), usage, cut_short=end is None)

    def _content(self, part: str | Image) -> dict[str, str | Image]:
        if not isinstance(part, str):
            return {"type": "image", "image": part}
        # Text such as "<image>" in a question or a table cell must stay text, not become a control token.
        for token in getattr(self.weights.processor, "tokenizer", self.weights.processor).added_tokens_decoder.values():
            if token.special:
                part = part.replace(token.content, f"{token.content[0]} {token.content[1:]}")
        return {"type": "text", "text": part}


def shrink_factor(processor: Any, width: int, height: int) -> float:
    """Read it from an image processor's settings. If the sides differ, the smaller factor limits what is legible."""
    return min(1.0, _scale(processor, max(width, 1), max(height, 1)))


def _scale(processor: Any, width: int, height: int) -> float:
    def setting(name: str) -> Any:
        return getattr(processor, name, None)

    size = {key: value for key, value in dict(setting("size") or {}).items() if value}
    if setting("do_resize") is False:
        return 1.0
    if setting("do_image_splitting") is False and setting("max_image_size"):  # SmolVLM with one tile
        size = dict(setting("max_image_size"))
    if setting("merge_size") and "shortest_edge" in size:  # Qwen-VL, whose "edges" are areas
        return math.sqrt(size["longest_edge"] / (width * height))
    if "longest_edge" in size:  # SmolVLM, Idefics, Pixtral
        return float(size["longest_edge"] / max(width, height))
    if grids := setting("image_grid_pinpoints"):  # LLaVA-NeXT
        return float(max(min(across / width, down / height) for down, across in grids))
    if "shortest_edge" in size:  # LLaVA
        return float(size["shortest_edge"] / min(width, height))
    if "width" in size:  # one square for Gemma 3; a grid of them for InternVL and Llama
        tiles = setting("max_image_tiles") or (setting("crop_to_patches") and setting("max_patches")) or 1
        grids = [(tiles // columns * size["height"], columns * size["width"]) for columns in range(1, tiles + 1)]
        return float(max(min(across / width, down / height) for down, across in grids))
    return 1.0
