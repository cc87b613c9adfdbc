"""A model from `relook train`. Questions that wait for it are answered together, which costs little more than one."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from relook.files.cache import keeping_nothing
from relook.models.interface import Completion, Message
from relook.models.local.model import LocalModel
from relook.models.local.sight import Sight
from relook.models.local.weights import VisionWeights
from relook.models.tuning import Tuning

MAX_TOGETHER = 16


class TunedModel:
    def __init__(self, name: str, weights: VisionWeights, tuning: Tuning) -> None:
        self.name, self.tuning = name, tuning
        self._alone = LocalModel(name, weights, tuning.max_reply_tokens)
        self._sight = Sight.of(weights.network)
        self._waiting: deque[tuple[Sequence[Message], Future[Completion]]] = deque()

    def complete(self, messages: Sequence[Message]) -> Completion:
        if self._sight is None:
            return self._alone.complete(messages)
        reply: Future[Completion] = Future()
        self._waiting.append((messages, reply))
        with self._alone.weights.in_use:
            while not reply.done():
                self._serve(self._sight)
        with self._alone.failures_explained():
            return reply.result()

    def shrink_factor(self, width: int, height: int) -> float:
        return self._alone.shrink_factor(width, height)

    def _serve(self, sight: Sight) -> None:
        prompts, replies = list[Any](), list[Future[Completion]]()
        # What users ask about is theirs, so only training keeps its pictures' features.
        with torch.inference_mode(), keeping_nothing():
            # More arrive while each picture is prepared.
            while self._waiting and len(prompts) < MAX_TOGETHER:
                messages, reply = self._waiting.popleft()
                try:
                    prompt = self._alone.prompt(messages)
                    self._alone.room_after(prompt["input_ids"].shape[1])
                    if "pixel_values" not in prompt:
                        reply.set_result(self._alone.generate(prompt))
                        continue
                except Exception as error:
                    reply.set_exception(error)
                else:
                    prompts.append(prompt)
                    replies.append(reply)
            try:
                for reply, completion in zip(replies, self._generate(prompts, sight) if prompts else (), strict=True):
                    reply.set_result(completion)
            except Exception as error:
                for reply in replies:
                    reply.set_exception(error)

    def _generate(self, prompts: Sequence[Any], sight: Sight) -> list[Completion]:
        network, pad = self._alone.weights.network, self._alone.weights.processor.tokenizer.pad_token_id
        ids = [prompt["input_ids"][0] for prompt in prompts]
        longest = max(map(len, ids))
        room = self._alone.room_after(longest)
        tokens = network.generate(
            input_ids=pad_sequence(ids, batch_first=True, padding_value=pad, padding_side="left"),
            attention_mask=pad_sequence(list(map(torch.ones_like, ids)), batch_first=True, padding_side="left"),
            **sight.inputs(prompts),
            do_sample=False,
            num_beams=1,
            max_new_tokens=room,
        )
        return [
            self._alone.completion(row[longest:], len(prompt_ids))
            for row, prompt_ids in zip(tokens.tolist(), ids, strict=True)
        ]
