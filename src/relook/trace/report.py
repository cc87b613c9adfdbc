"""A run as one HTML page that needs no other file, no script and no network."""

import base64
import io
from collections.abc import Mapping
from typing import Any

from PIL.Image import Image

from relook.text.templates import render


def render_report(trace: Mapping[str, Any], pictures: Mapping[str, bytes]) -> str:
    """`pictures` holds the PNG of each file that the trace names."""
    urls = {name: data_url(png) for name, png in pictures.items()}
    return render(__package__, "report.html", run=trace, urls=urls, marked=marked_pages(trace))


def marked_pages(trace: Mapping[str, Any]) -> dict[int, str]:
    """The last picture that was made of each page."""
    return {step.get("page") or trace.get("page") or 1: step["image"] for step in trace["steps"] if step["image"]}


def is_report(page: bytes) -> bool:
    """Every report opens with this policy. One that a full disk left empty counts too."""
    return not page or b"default-src 'none'; img-src data:;" in page[:1024]


def as_png(picture: Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
