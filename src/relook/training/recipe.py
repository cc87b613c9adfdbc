"""The settings of a training run: the defaults, then a settings file, then flags."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from relook.errors import InputError
from relook.files.records import read_text
from relook.models.tuning import Target

SHIPPED = Path(__file__).parent / "settings"
TARGETS: tuple[Target, ...] = get_args(Target)


class Recipe(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    version: Literal[1] = 1
    target: Target
    base: str = "HuggingFaceTB/SmolVLM-256M-Instruct"
    full: bool = False
    lora_rank: PositiveInt = 16
    train_vision: bool = False
    one_tile: bool = False
    edited_image: bool = False
    """In training, the teacher's last picture follows the original."""
    epochs: float = Field(1, ge=0)
    steps: PositiveInt | None = None
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat | None = None
    warmup_steps: NonNegativeInt = 5
    activation_checkpointing: bool = False
    save_every: PositiveInt = 50
    seed: NonNegativeInt = 0

    @property
    def rate(self) -> float:
        """Adapters start from nothing, and take a far higher one."""
        return self.learning_rate or (1e-5 if self.full else 3e-4)


def read_recipe(settings: str | None, target: str, flags: Mapping[str, object]) -> Recipe:
    """A table in the file that is named for a target holds what differs for it."""
    if target not in TARGETS:
        raise InputError(f"There is no target '{target}'. Choose from {', '.join(TARGETS)}.")
    try:
        given = tomllib.loads(read_text(_settings_file(settings))) if settings else {}
        for_target = {name: given.pop(name, {}) for name in TARGETS}[target]
        return Recipe.model_validate({**given, **for_target, **flags, "target": target})
    except ValidationError as error:
        name, why = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        where = f"--{str(name).replace('_', '-')}" if name in flags else f"'{name}' in {settings}"
        raise InputError(f"{where} cannot be used: {why}. Correct it, or leave it out.") from None
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise InputError(f"{settings} is not a settings file: {error}. Correct it.") from None


def _settings_file(name: str) -> Path:
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    if name not in shipped and not Path(name).is_file():
        raise InputError(f"There are no settings '{name}'. Give a TOML file, or one of {', '.join(shipped)}.")
    return shipped.get(name, Path(name))
