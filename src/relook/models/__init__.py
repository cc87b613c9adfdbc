"""Messages in, text out."""

from relook.models.interface import Completion, Message, Model
from relook.models.names import open_model

__all__ = ["Completion", "Message", "Model", "open_model"]
