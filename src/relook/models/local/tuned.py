"""A model from `relook train`. Questions that wait for it are answered together, which costs little more than one."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from relook.files.cache import keeping_nothing
from relook.models.interface import Completion, Message, pictures_in
from relook.models.local.hub import VisionWeights
from relook.models.local.model import LocalModel
from relook.models.local.sight import Sight
from relook.models.tuning import Tuning

MAX_TOGETHER = 16


class TunedModel(LocalModel):
    def __init__(self, name: str, weights: VisionWeights, tuning: Tuning) -> None:
        super().__init__(name, weights, tuning.max_reply_tokens)
        self.tuning, self._sight = tuning, Sight.of(weights.network)
        self._waiting: deque[tuple[Sequence[Message], Future[Completion]]] = deque()

    def complete(self, messages: Sequence[Message]) -> Completion:
        if self._sight is None or not pictures_in(messages):
            return super().complete(messages)
        reply: Future[Completion] = Future()
        self._waiting.append((messages, reply))
        with self.failures_explained(), self.weights.in_use:
            while not reply.done():
                self._serve(self._sight)
            return reply.result()

    def _serve(self, sight: Sight) -> None:
        prompts, replies = list[Any](), list[Future[Completion]]()
        # What users ask about is theirs, so only training keeps its pictures' features.
        with torch.inference_mode(), keeping_nothing():
            # More arrive while each picture is prepared.
            while self._waiting and len(prompts) < MAX_TOGETHER:
                messages, reply = self._waiting.popleft()
                try:
                    prompt = self.prompt(messages)
                    self.room_after(prompt["input_ids"].shape[1])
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
        network, pad = self.weights.network, self.weights.processor.tokenizer.pad_token_id
        ids = [prompt["input_ids"][0] for prompt in prompts]
        longest = max(map(len, ids))
        room = self.room_after(longest)
        tokens = network.generate(
            input_ids=pad_sequence(ids, batch_first=True, padding_value=pad, padding_side="left"),
            attention_mask=pad_sequence(list(map(torch.ones_like, ids)), batch_first=True, padding_side="left"),
            **sight.inputs(prompts),
            do_sample=False,
            num_beams=1,
            max_new_tokens=room,
        )
        return list(map(self.completion, tokens[:, longest:].tolist(), map(len, ids)))
