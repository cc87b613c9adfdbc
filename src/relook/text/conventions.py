"""How a document writes its numbers and dates."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Convention:
    """None stands for what nothing has settled."""

    decimal_mark: Literal[".", ","] | None = None
    day_first: bool | None = None
