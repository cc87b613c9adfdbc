"""Fill a prompt from its template, and put it to a model."""

from PIL.Image import Image

from relook.models import Message, Model
from relook.text.templates import render


def consult(model: Model, template: str, picture: Image | None = None, **values: object) -> str:
    prompt = render(__package__, f"prompts/{template}.txt", **values).strip()
    return model.complete([Message("user", (picture, prompt) if picture else (prompt,))]).text.strip()
