"""The kinds of file that relook reads. To add one, write its reader in `readers/formats` and give it a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from relook.files.archives import names_in

UNPAGED_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".avif", ".heic", ".heif")
PICTURE_SUFFIXES = (*UNPAGED_SUFFIXES, ".tif", ".tiff")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how .doc, .xls and .ppt files start, and any Office file with a password


@dataclass(frozen=True, slots=True)
class FileFormat:
    suffixes: tuple[str, ...]
    """They choose the files of a folder. What a file is, is told by its bytes alone."""
    matches: Callable[[bytes], bool]
    reader: str
    """The `OpenFile` class that reads it, as `module:name`. It is imported only when such a file is met."""
    is_raster: bool = False
    """Its pages are pixels already, so they are counted and drawn with no worker."""


def _holding(folder: str) -> Callable[[bytes], bool]:
    return lambda data: any(name.startswith(folder) for name in names_in(data))


RASTER = FileFormat(PICTURE_SUFFIXES, lambda _: True, "relook.readers.formats.raster:OpenRaster", is_raster=True)
FORMATS = (
    FileFormat((".docx", ".docm"), _holding("word/"), "relook.readers.formats.office:OpenWord"),
    FileFormat((".xlsx", ".xlsm"), _holding("xl/"), "relook.readers.formats.office:OpenExcel"),
    FileFormat((".pptx", ".pptm", ".ppsx"), _holding("ppt/"), "relook.readers.formats.office:OpenSlides"),
    FileFormat((), lambda data: data.startswith(OLD_OFFICE), "relook.readers.formats.office:refuse_old_or_locked"),
    FileFormat((".pdf",), lambda data: b"%PDF-" in data[:1024], "relook.readers.formats.pdf:OpenPdf"),
    RASTER,
)
SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)
