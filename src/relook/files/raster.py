"""Decode a picture file to what a viewer shows."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from relook.errors import InputError, reason_of

MAX_PIXELS = 80_000_000
# Pillow can hand some other formats to outside programs, such as Ghostscript.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")


def decode(data: bytes, name: str, page: int) -> Image.Image:
    with _opened(io.BytesIO(data), name) as image:
        image.seek(page - 1)
        return as_shown(image, name)


def count_pages(data: bytes, name: str) -> int:
    """The frames of an animation, and the previews within a phone's photo, are not pages."""
    with _opened(io.BytesIO(data), name) as image:
        check_size(name, *image.size)
        return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def size_of(data: bytes) -> tuple[int, int]:
    with _opened(io.BytesIO(data), "The picture") as image:
        return image.size


def check_picture(path: Path) -> tuple[int, int]:
    """Its size. Raises if the file's header shows that it cannot be loaded. No pixels are decoded."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise InputError(f"{path} does not exist. Check the path.")
    with _opened(path, str(path)) as image:
        check_size(str(path), *image.size)
        return image.size


def check_size(name: str, width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise too_large(name)


def too_large(name: str) -> InputError:
    return InputError(f"{name} is over the limit of {MAX_PIXELS // 10**6} million pixels. Crop it or scale it down.")


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()


@contextmanager
def _opened(file: Path | io.BytesIO, name: str) -> Iterator[Image.Image]:
    _register_heif()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's own size warning, and remarks on odd metadata
            with Image.open(file, formats=FORMATS) as image:
                yield image
    except PermissionError:
        raise InputError(f"{name} cannot be read. Check its permissions.") from None
    except UnidentifiedImageError:
        formats = ", ".join(["PDF", "DOCX", "XLSX", "PPTX", *FORMATS]).replace("HEIF", "HEIC")
        raise InputError(f"{name} is not a picture or document that relook reads. Use {formats}.") from None
    except Image.DecompressionBombError:
        raise too_large(name) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError) as error:
        raise InputError(f"{name} is damaged or cut off ({reason_of(error)}). Save or export it again.") from None


def as_shown(image: Image.Image, name: str) -> Image.Image:
    check_size(name, *image.size)
    if not image.width or not image.height:
        raise InputError(f"{name} has no pixels.")
    image = ImageOps.exif_transpose(image)
    if image.mode == "F":  # from 0 to 1, or from 0 to 255
        shades = np.nan_to_num(np.asarray(image))
        image = Image.fromarray((shades * 255 if shades.max() <= 1 else shades).clip(0, 255).astype(np.uint8))
    if image.mode.startswith("I"):  # converting would clip 16 bits to white, not scale them
        levels = np.asarray(image)
        image = Image.fromarray((levels >> 8 if levels.max() > 255 else levels).clip(0, 255).astype(np.uint8))
    shown = _flatten(image.convert("RGBA")) if image.has_transparency_data else image.convert("RGB")
    shown.info = {}  # a photo's place and time must not travel to a provider or into a report
    return shown


def _flatten(image: Image.Image) -> Image.Image:
    """Put white behind transparent parts, or black where white would hide what is drawn."""
    lightness, opaque = np.asarray(image.convert("L")), np.asarray(image.getchannel("A")) > 127
    only_light_marks = 0 < opaque.mean() < 0.5 and (lightness[opaque] > 200).mean() > 0.5
    backdrop = Image.new("RGBA", image.size, "black" if only_light_marks else "white")
    return Image.alpha_composite(backdrop, image).convert("RGB")
