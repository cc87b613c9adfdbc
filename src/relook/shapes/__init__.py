"""The JSON that relook prints, stores and serves. Each shape is defined here and nowhere else.

The modules of this package load pydantic, so they are imported only when some JSON is wanted.
"""

from typing import Literal

Basis = Literal["picture", "sources", "memory"]
"""What an answer rests on. `memory` is a model's, with nothing to check it against."""
Check = Literal["confirmed", "contradicted", "unchecked"]
Kind = Literal["table", "hbar", "vbar", "line", "pie", "subplots", "other"]
