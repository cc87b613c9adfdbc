"""OWL-ViT: find the things in a picture that go by any given names."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers
from PIL.Image import Image

from relook.geometry import Box
from relook.models.catalogue import DETECTOR
from relook.models.local.hub import HubOptions, load_network, load_stock

# The scores are low even for plain objects, so a box is judged beside the best one too.
MIN_SCORE, MIN_SHARE_OF_BEST_SCORE = 0.03, 0.2
MAX_OVERLAP = 0.7
MAX_OBJECTS = 10
MAX_NAMES_KEPT = 2000


@dataclass(frozen=True, slots=True)
class Detection:
    label: str
    box: Box
    score: float


@dataclass(frozen=True, slots=True)
class Detector:
    network: Any
    processor: Any
    in_use: threading.Lock = field(default_factory=threading.Lock)
    known: dict[str, Any] = field(default_factory=dict)
    """The vectors of names already asked for: a long list costs more than the picture does."""

    def detect(self, picture: Image, names: Sequence[str]) -> list[Detection]:
        """Surest first, each thing once."""
        with self.in_use, torch.inference_mode():
            pixels = self.processor.image_processor(picture, input_data_format="channels_last", return_tensors="pt")
            grid, _ = self.network.image_embedder(pixels.pixel_values.to(self.network.device, self.network.dtype))
            patches = grid.flatten(1, 2)
            logits, _ = self.network.class_predictor(patches, self._vectors(names)[None])
            scores, labels = logits[0].float().sigmoid().max(dim=1)
            boxes = self.network.box_predictor(patches, grid)[0].float().tolist()
        found: list[Detection] = []
        least = max(MIN_SCORE, MIN_SHARE_OF_BEST_SCORE * float(scores.max()))
        for patch in scores.argsort(descending=True)[: int((scores >= least).sum())].tolist():
            box = _in_pixels(boxes[patch], picture)
            if box.area and len(found) < MAX_OBJECTS and not any(box.overlaps(f.box, MAX_OVERLAP) for f in found):
                found.append(Detection(names[labels[patch]], box, float(scores[patch])))
        return found

    def _vectors(self, names: Sequence[str]) -> Any:
        if len(self.known) > MAX_NAMES_KEPT:
            self.known.clear()
        if new := [name for name in names if name not in self.known]:
            captions = [f"a photo of a {name}" for name in new]
            tokens = self.processor.tokenizer(captions, padding="max_length", truncation=True, return_tensors="pt")
            encoders = self.network.owlvit
            vectors = encoders.text_projection(encoders.text_model(**tokens.to(self.network.device)).pooler_output)
            self.known.update(zip(new, vectors, strict=True))
        return torch.stack([self.known[name] for name in names])


def detector() -> Detector:
    return load_stock(_load, DETECTOR)


def _in_pixels(shares: Sequence[float], picture: Image) -> Box:
    (x, y, across, down), (width, height) = shares, picture.size
    box = Box.rounded(
        (x - across / 2) * width, (y - down / 2) * height, (x + across / 2) * width, (y + down / 2) * height
    )
    return box.clip(Box(0, 0, width, height))


def _load(source: str, options: HubOptions) -> Detector:
    auto: Any = transformers
    network = load_network("AutoModelForZeroShotObjectDetection", source, options)
    return Detector(network, auto.AutoProcessor.from_pretrained(source, **options))
