"""OWL-ViT: find the things in a picture that go by any given names."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import torch
from PIL.Image import Image

from relook.geometry import Box, Region
from relook.models.catalogue import DETECTOR
from relook.models.local.hub import HubOptions, library, load_network, stock

# The scores are low even for plain objects, so a box is judged beside the best one too.
MIN_SCORE, MIN_SHARE_OF_BEST_SCORE = 0.03, 0.2
MAX_OVERLAP = 0.7
MAX_OBJECTS = 10
LISTS_OF_NAMES_KEPT = 200


@dataclass(frozen=True, slots=True, eq=False)
class Detector:
    network: Any
    processor: Any
    in_use: threading.Lock = field(default_factory=threading.Lock)

    def detect(self, picture: Image, names: Sequence[str]) -> list[Region]:
        """Surest first, each thing once."""
        with self.in_use, torch.inference_mode():
            pixels = self.processor.image_processor(picture, input_data_format="channels_last", return_tensors="pt")
            grid, _ = self.network.image_embedder(pixels.pixel_values.to(self.network.device, self.network.dtype))
            patches = grid.flatten(1, 2)
            logits, _ = self.network.class_predictor(patches, _vectors(self, tuple(names))[None])
            scores, labels = logits[0].float().sigmoid().max(dim=1)
            boxes = self.network.box_predictor(patches, grid)[0].float().tolist()
        found: list[Region] = []
        least = max(MIN_SCORE, MIN_SHARE_OF_BEST_SCORE * float(scores.max()))
        for patch in scores.argsort(descending=True)[: int((scores >= least).sum())].tolist():
            box = _in_pixels(boxes[patch], picture)
            if box.area and len(found) < MAX_OBJECTS and not any(box.overlaps(f.box, MAX_OVERLAP) for f in found):
                found.append(Region(names[labels[patch]], box))
        return found


@lru_cache(LISTS_OF_NAMES_KEPT)
def _vectors(model: Detector, names: tuple[str, ...]) -> Any:
    """They are kept, since a long list costs more than the picture does."""
    captions, encoders = [f"a photo of a {name}" for name in names], model.network.owlvit
    tokens = model.processor.tokenizer(captions, padding="max_length", truncation=True, return_tensors="pt")
    return encoders.text_projection(encoders.text_model(**tokens.to(model.network.device)).pooler_output)


def _in_pixels(shares: Sequence[float], picture: Image) -> Box:
    (x, y, across, down), (width, height) = shares, picture.size
    left, top, right, bottom = x - across / 2, y - down / 2, x + across / 2, y + down / 2
    return Box.rounded(left * width, top * height, right * width, bottom * height).clip(Box(0, 0, width, height))


@stock(DETECTOR)
def detector(source: str, options: HubOptions) -> Detector:
    network = load_network("AutoModelForZeroShotObjectDetection", source, options)
    return Detector(network, library.AutoProcessor.from_pretrained(source, **options))
