"""Open the zip archive that an Office file is, unless it would unpack to far more than can be read."""

import io
import zipfile
from contextlib import suppress

from relook.errors import InputError

MAX_UNPACKED_BYTES = 1 << 30
# Parsed XML takes some tens of times its size.
MAX_XML_BYTES = 40 << 20
MAX_PARTS = 20_000


def names_in(data: bytes) -> list[str]:
    """The names of an archive's parts. It is empty for anything else."""
    with suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(b"PK") else []
    return []


def open_archive(data: bytes, name: str, max_xml_bytes: int = MAX_XML_BYTES) -> zipfile.ZipFile:
    """Nothing is unpacked to check it. `zipfile` never unpacks more than the sizes that are checked here."""
    if not names_in(data):
        raise InputError(f"{name} is damaged, or has a password. Save it again without one.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    xml_bytes = sum(part.file_size for part in parts if part.filename.lower().endswith((".xml", ".rels")))
    if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB or {MAX_PARTS} parts. Split it up.")
    if xml_bytes > max_xml_bytes:
        raise InputError(f"{name} unpacks to over the limit of {max_xml_bytes >> 20} MB of text. Split it up.")
    return archive
