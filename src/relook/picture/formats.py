"""The kinds of file that relook reads. To add one, write its reader in `readers/formats` and give it a line here."""

from collections.abc import Callable
from dataclasses import dataclass

UNPAGED_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".avif", ".heic", ".heif")
PICTURE_SUFFIXES = (*UNPAGED_SUFFIXES, ".tif", ".tiff")


@dataclass(frozen=True, slots=True)
class FileFormat:
    suffixes: tuple[str, ...]
    """They choose the files of a folder. What a file is, is told by its bytes alone."""
    matches: Callable[[bytes], bool]
    reader: str
    """The `OpenFile` class that reads it, as `module:name`. It is imported only when such a file is met."""
    is_raster: bool = False
    """Its pages are pixels already, so they are counted and drawn with no worker."""


RASTER = FileFormat(PICTURE_SUFFIXES, lambda _: True, "relook.readers.formats.raster:OpenRaster", is_raster=True)
FORMATS = (
    FileFormat((".pdf",), lambda data: b"%PDF-" in data[:1024], "relook.readers.formats.pdf:OpenPdf"),
    RASTER,
)
SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)
