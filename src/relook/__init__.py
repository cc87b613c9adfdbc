"""Ask a question about a picture or a document; get an answer that can be checked."""

import importlib
from typing import TYPE_CHECKING, Any

from relook.errors import InputError, ModelError, RelookError

if TYPE_CHECKING:
    from relook.answering.searching import search
    from relook.api import ask, ask_async, read, read_layout
    from relook.document.document import Document
    from relook.document.layout import Layout
    from relook.extraction.extractor import extract
    from relook.trace.answer import Answer, Step

__version__ = "0.2.0"
__all__ = [
    "Answer",
    "Document",
    "InputError",
    "Layout",
    "ModelError",
    "RelookError",
    "Step",
    "ask",
    "ask_async",
    "extract",
    "read",
    "read_layout",
    "search",
]

# Imported on first use, so that `relook --help` loads neither NumPy nor OpenCV.
_HOMES = {
    "ask": "api",
    "ask_async": "api",
    "read": "api",
    "read_layout": "api",
    "extract": "extraction.extractor",
    "search": "answering.searching",
    "Document": "document.document",
    "Layout": "document.layout",
    "Answer": "trace.answer",
    "Step": "trace.answer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'relook' has no attribute '{name}'")
    return getattr(importlib.import_module(f"relook.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
