"""Load a path, URL, bytes or PIL image, within limits."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property

from PIL.Image import Image, frombytes

from relook.errors import InputError
from relook.files import raster
from relook.files.formats import FORMATS, RASTER, FileFormat
from relook.files.paths import read_bytes


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    size: tuple[int, int] | None = None
    """If given, the data is bare RGB pixels."""

    @property
    def format(self) -> FileFormat:
        return RASTER if self.size else next(each for each in FORMATS if each.matches(self.data))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest() + (f" {self.size}" if self.size else "")

    def frame(self, number: int) -> Image:
        """Decode one page of a picture file, as a viewer shows it."""
        return frombytes("RGB", self.size, self.data) if self.size else raster.decode(self.data, self.name, number)

    def count_frames(self) -> int:
        return 1 if self.size else raster.count_pages(self.data, self.name)


Source = str | os.PathLike[str] | bytes | Image | File


def read_file(source: Source) -> File:
    if isinstance(source, Image):
        shown = raster.as_shown(source, "The picture")
        return File("The picture", shown.tobytes(), shown.size)
    file = source if isinstance(source, File) else File(*read_bytes(source))
    if not file.data:
        raise InputError(f"{file.name} is empty. Save or export it again.")
    return file


def load_picture(source: Source) -> Image:
    """Load the first page of a picture file. The readers draw the pages of other formats."""
    return raster.as_shown(source, "The picture") if isinstance(source, Image) else read_file(source).frame(1)
