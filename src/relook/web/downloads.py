"""Files for a client to save."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal
from urllib.parse import quote

from fastapi import Response

Format = Literal["xlsx", "csv", "md", "html"]

MAX_NAME_LENGTH = 120
MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "md": "text/markdown",
    "html": "text/html",
}


def download(content: str | bytes, named: Sequence[str], suffix: str) -> Response:
    """`named` is the source file's name, and then what was taken from it."""
    name = " - ".join(filter(None, [PurePath(named[0]).stem, *named[1:]]))
    name = " ".join(re.sub(r"[^\w .,()&%$#+-]", " ", name).split())[:MAX_NAME_LENGTH].strip(" .") or "relook"
    disposition = f"attachment; filename*=UTF-8''{quote(name, errors='replace')}.{suffix}"
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return Response(data, media_type=MEDIA_TYPES[suffix], headers={"Content-Disposition": disposition})
