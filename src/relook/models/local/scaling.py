"""How far a transformers image processor scales a picture down, read from its settings."""

import math
from typing import Any


def shrink_factor(processor: Any, width: int, height: int) -> float:
    """Where the two sides are scaled differently, the smaller factor, since that one limits what is legible."""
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
        return float(
            max(
                min(columns * size["width"] / width, tiles // columns * size["height"] / height)
                for columns in range(1, tiles + 1)
            )
        )
    return 1.0
