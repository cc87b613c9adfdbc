"""The model in training: which of its weights learn, and its loss on one lesson."""

from typing import Any

import torch

from relook.errors import InputError
from relook.files.loading import load_picture
from relook.focus.taught import request_for
from relook.models import Message
from relook.models.local.hub import load_weights
from relook.models.local.model import LocalModel
from relook.models.local.sight import PIXELS, Sight, tower_of
from relook.models.names import find_source
from relook.training.dataset import Lesson
from relook.training.recipe import Recipe


class Student:
    def __init__(self, recipe: Recipe) -> None:
        source = find_source(recipe.base.removeprefix("local:"))
        self._recipe, self._model = recipe, LocalModel(f"local:{source}", load_weights(source, is_shared=False))
        self.processor, network = self._model.weights.processor, self._model.weights.network
        if network.config.is_encoder_decoder:
            raise InputError(f"{recipe.base} is an encoder-decoder model. Choose one that is a decoder only.")
        if recipe.one_tile:
            self._use_one_tile()
        self._sight = None if recipe.train_vision else Sight.of(network)
        self.network = self._trainable(network)

    def encode(self, lesson: Lesson) -> dict[str, Any]:
        """The prompt just as it will be in use, then the reply, which alone is in `labels`."""
        pictures = list(map(load_picture, lesson.pictures))
        prompt = dict(self._model.prompt(request_for(self._recipe.target, lesson.question, pictures)))
        reply = torch.tensor([self.reply_tokens(lesson)], device=prompt["input_ids"].device)
        shape = prompt["input_ids"].shape
        for name, value in prompt.items():
            if value.shape == shape:  # the tokens, their mask, and in some models their types
                more = {"input_ids": reply, "attention_mask": torch.ones_like(reply)}.get(name, torch.zeros_like(reply))
                prompt[name] = torch.cat([value, more], dim=1)
        return {**prompt, "labels": reply}

    def reply_tokens(self, lesson: Lesson) -> list[int]:
        """Tokenize the reply as the chat template writes it, up to the token that ends it."""
        chat = self._model.chat([Message("user", ("?",)), Message("assistant", (lesson.reply,))])
        opening = self.processor.apply_chat_template(chat[:1], add_generation_prompt=True, tokenize=False)
        whole = self.processor.apply_chat_template(chat, tokenize=False)
        text = whole.removeprefix(opening) if whole.startswith(opening) else lesson.reply
        tokens, endings = self.processor.tokenizer(text, add_special_tokens=False)["input_ids"], self._model.endings
        end = next((place for place, token in enumerate(tokens, 1) if token in endings), None)
        return list(tokens[:end] if end else [*tokens, endings[0]])

    def loss(self, network: Any, encoded: dict[str, Any]) -> torch.Tensor:
        """`network` is this one, as the trainer wrapped it."""
        inputs = dict(encoded)
        reply = inputs.pop("labels")[0]
        if self._sight:
            inputs |= self._sight.inputs([{name: inputs.pop(name) for name in PIXELS}])
        logits = network(**inputs, use_cache=False, logits_to_keep=len(reply) + 1).logits
        return torch.nn.functional.cross_entropy(logits[0, -len(reply) - 1 : -1].float(), reply)

    def _use_one_tile(self) -> None:
        tiler = self.processor.image_processor
        if not hasattr(tiler, "do_image_splitting"):
            raise InputError(f"{self._recipe.base} does not cut pictures into tiles. Give --all-tiles.")
        tiler.do_image_splitting, tiler.size = False, tiler.max_image_size

    def _trainable(self, network: Any) -> Any:
        recipe = self._recipe
        frozen = set() if recipe.train_vision else set(map(id, tower_of(network)))
        if recipe.full:
            # Small updates vanish in 16 bits.
            for weight in network.float().parameters():
                weight.requires_grad_(id(weight) not in frozen)
            return network
        import peft

        linear = [(name, layer) for name, layer in network.named_modules() if isinstance(layer, torch.nn.Linear)]
        head = network.get_output_embeddings()
        layers = [name for name, layer in linear if layer is not head and id(layer.weight) not in frozen]
        adapters = peft.LoraConfig(r=recipe.lora_rank, lora_alpha=2 * recipe.lora_rank, target_modules=layers)
        adapted = peft.get_peft_model(network, adapters)
        # Otherwise, PEFT asks the hub about the base model at every checkpoint.
        adapted.active_peft_config.base_model_name_or_path = ""
        return adapted
