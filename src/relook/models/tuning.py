"""What marks a folder of weights as the work of `relook train`, and says how to ask them."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, PositiveInt, ValidationError

from relook.errors import InputError

TUNING_FILE = "relook-tuning.json"

Target = Literal["answer", "cot", "vcot"]
"""What a model learns to write: the answer, a chain of thought, or a visual one with boxes."""


class Tuning(BaseModel):
    version: Literal[1, 2] = 2
    """A model of version 1 writes its boxes in pixels, and one of version 2 in hundredths of the picture."""
    base: str
    target: Target
    steps: int
    max_reply_tokens: PositiveInt
    """A little over the longer targets. Small models repeat themselves until they are stopped."""


def tuning_in(source: str) -> Tuning | None:
    path = Path(source) / TUNING_FILE
    if not path.is_file():
        return None
    try:
        return Tuning.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise InputError(f"{path} is damaged, or from a later relook. Train again, or upgrade relook.") from None


def tuning_of(model: object) -> Tuning | None:
    tuning = getattr(model, "tuning", None)
    return tuning if isinstance(tuning, Tuning) else None
